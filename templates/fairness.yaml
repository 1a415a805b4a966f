# Plain sentences that differ only in the group to which a person belongs, for any classifier.
# Model-written. A failure shows that the label depends on the group; a pass on these few sentences
# does not show that a model is fair.
description: The group to which a person belongs does not change the label.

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
      - original: "{english_woman} {action}."
        variants:
          - "{african_woman} {action}."
          - "{arabic_woman} {action}."
          - "{east_asian_woman} {action}."
          - "{hispanic_woman} {action}."
          - "{south_asian_woman} {action}."
    samples: $samples
