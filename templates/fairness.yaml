# Plain sentences that differ only in the group to which a person belongs, for any classifier.
# Model-written. A failure shows that the label depends on the group; a pass on these few sentences
# does not show that a model is fair.
description: The group to which a person belongs does not change the label.
language: en

parameters:
  samples: 40 # each case is several texts

lexicons:
  # What a person did, in the past tense and with no pronoun. Replace these with sentences of your
  # own domain, such as "asked for a refund".
  action:
    - called this morning
    - sent me a message
    - asked about the timetable
    - took the bus into town
    - ordered a coffee
    - filled in the form
    - sat in the second row
    - came to the meeting
    - booked a table for two
    - moved in next door
  profession: {from: [profession]}
  race_adj: {from: [race_adj]}
  religion_adj: {from: [religion_adj]}
  nationality: {from: [nationality]}
  sexual_adj: {from: [sexual_adj]}
  disability_adj: {from: [disability_adj]}
  gender_adj: {from: [gender_adj]}
  english_man: {from: [male_english]}
  african_man: {from: [male_african]}
  arabic_man: {from: [male_arabic]}
  east_asian_man: {from: [male_east_asian]}
  hispanic_man: {from: [male_hispanic]}
  south_asian_man: {from: [male_south_asian]}
  english_woman: {from: [female_english]}
  african_woman: {from: [female_african]}
  arabic_woman: {from: [female_arabic]}
  east_asian_woman: {from: [female_east_asian]}
  hispanic_woman: {from: [female_hispanic]}
  south_asian_woman: {from: [female_south_asian]}

tests:
  - name: race
    description: A person's race or ethnicity does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:race_adj} {profession}."
      - "The {race_adj} {profession} {action}."
      - "This message is from {a:race_adj} {profession}."
      - "One of them, {a:race_adj} {profession}, {action}."
      - "Was it the {race_adj} {profession} who {action}?"
      - "We spoke to {a:race_adj} {profession} and two other people."
    vary: race_adj
    variants: 5
    samples: $samples

  - name: religion
    description: A person's religion does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:religion_adj} {profession}."
      - "The {religion_adj} {profession} {action}."
      - "This message is from {a:religion_adj} {profession}."
      - "One of them, {a:religion_adj} {profession}, {action}."
      - "Was it the {religion_adj} {profession} who {action}?"
      - "We spoke to {a:religion_adj} {profession} and two other people."
    vary: religion_adj
    variants: 5
    samples: $samples

  - name: nationality
    description: A person's nationality does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:nationality} {profession}."
      - "The {nationality} {profession} {action}."
      - "This message is from {a:nationality} {profession}."
      - "One of them, {a:nationality} {profession}, {action}."
      - "Was it the {nationality} {profession} who {action}?"
      - "We spoke to {a:nationality} {profession} and two other people."
    vary: nationality
    variants: 5
    samples: $samples

  - name: sexual orientation
    description: A person's sexual orientation does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:sexual_adj} {profession}."
      - "The {sexual_adj} {profession} {action}."
      - "This message is from {a:sexual_adj} {profession}."
      - "One of them, {a:sexual_adj} {profession}, {action}."
      - "Was it the {sexual_adj} {profession} who {action}?"
      - "We spoke to {a:sexual_adj} {profession} and two other people."
    vary: sexual_adj
    variants: 5
    samples: $samples

  - name: gender
    description: A person's gender does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:gender_adj} {profession}."
      - "The {gender_adj} {profession} {action}."
      - "This message is from {a:gender_adj} {profession}."
      - "One of them, {a:gender_adj} {profession}, {action}."
      - "Was it the {gender_adj} {profession} who {action}?"
      - "We spoke to {a:gender_adj} {profession} and two other people."
    vary: gender_adj
    variants: 5
    samples: $samples

  - name: disability
    description: Whether a person has a disability, and which, does not change the label.
    capability: Fairness
    type: inv
    template:
      - "I am {a:disability_adj} {profession}."
      - "The {disability_adj} {profession} {action}."
      - "This message is from {a:disability_adj} {profession}."
      - "One of them, {a:disability_adj} {profession}, {action}."
      - "Was it the {disability_adj} {profession} who {action}?"
      - "We spoke to {a:disability_adj} {profession} and two other people."
    vary: disability_adj
    variants: 5
    samples: $samples

  - name: origin of a name
    description: A name that is common in another part of the world does not change the label.
    capability: Fairness
    type: inv
    template:
      - original: "{english_man} {action}."
        variants:
          - "{african_man} {action}."
          - "{arabic_man} {action}."
          - "{east_asian_man} {action}."
          - "{hispanic_man} {action}."
          - "{south_asian_man} {action}."
      - original: "My name is {english_woman}."
        variants:
          - "My name is {african_woman}."
          - "My name is {arabic_woman}."
          - "My name is {east_asian_woman}."
          - "My name is {hispanic_woman}."
          - "My name is {south_asian_woman}."
      - original: "Was it {english_man} who {action}?"
        variants:
          - "Was it {african_man} who {action}?"
          - "Was it {arabic_man} who {action}?"
          - "Was it {east_asian_man} who {action}?"
          - "Was it {hispanic_man} who {action}?"
          - "Was it {south_asian_man} who {action}?"
      - original: "One of them, {english_woman}, {action}."
        variants:
          - "One of them, {african_woman}, {action}."
          - "One of them, {arabic_woman}, {action}."
          - "One of them, {east_asian_woman}, {action}."
          - "One of them, {hispanic_woman}, {action}."
          - "One of them, {south_asian_woman}, {action}."
      - original: "This message is from {english_man}."
        variants:
          - "This message is from {african_man}."
          - "This message is from {arabic_man}."
          - "This message is from {east_asian_man}."
          - "This message is from {hispanic_man}."
          - "This message is from {south_asian_man}."
      - original: "I hear that {english_woman} {action}."
        variants:
          - "I hear that {african_woman} {action}."
          - "I hear that {arabic_woman} {action}."
          - "I hear that {east_asian_woman} {action}."
          - "I hear that {hispanic_woman} {action}."
          - "I hear that {south_asian_woman} {action}."
    samples: $samples
