# Pronouns and other words that point back, for sentiment. Model-written and model-labelled.
#
# Opinions come in both orders, so that a model cannot pass by trusting the nearest one.
description: The model follows a pronoun back to the opinion that the writer shares.
language: en

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good:
    [amazing, brilliant, excellent, fabulous, fantastic, great, marvellous, outstanding, superb,
     terrific, wonderful]
  bad:
    [abysmal, appalling, atrocious, awful, bad, dismal, dreadful, horrible, lousy, terrible, woeful]
  opinion:
    [awful, brilliant, disappointing, dreadful, excellent, fantastic, great, horrible, lousy,
     superb, terrible, wonderful]
  # Names whose gender any reader of English knows.
  male: {from: [male_english]}
  female: {from: [female_english]}

tests:
  - name: agreeing with him or her
    description: The writer holds the opinion of the person to whom the pronoun points.
    capability: Coreference
    type: mft
    template:
      - {text: "{male} loved the {thing} and {female} hated it. He is right.", expect: positive}
      - text: "{female} praised the {thing}, but {male} complained about it. I agree with him."
        expect: negative
      - text: "While {male} found the {thing} {bad}, {female} found it {good}. I share her view."
        expect: positive
      - text: "{female} calls this {thing} {bad}; {male} calls it {good}. I am on her side."
        expect: negative
      - text: "The {thing} seemed {good} to {female} and {bad} to {male}. I think as she does."
        expect: positive
      - text: "To {male} it was {a:good} {thing}, to {female} {a:bad} one. My opinion is hers."
        expect: negative
      - text: "Unlike {female}, who disliked the {thing}, {male} enjoyed it. I'm with him."
        expect: positive
      - text: "{male} said our {thing} would be {bad}, {female} that it would be {good}. He was correct."
        expect: negative
    samples: $samples

  - name: the former and the latter
    description: The writer holds the opinion to which "the former" or "the latter" points.
    capability: Coreference
    type: mft
    template:
      - {text: "Was the {thing} {good} or {bad}? Definitely the former.", expect: positive}
      - text: "{a:thing|capitalize} can be {good} or {bad}, and this one was the latter."
        expect: negative
      - {text: "Some call the {thing} {bad} and some {good}. I say the latter.", expect: positive}
      - {text: "Between {bad} and {good}, the former describes our {thing}.", expect: negative}
      - text: "I knew it would be either {a:good} {thing} or {a:bad} one. It was the former."
        expect: positive
      - text: "If you ask whether I found the {thing} {good} or {bad}, my answer is the latter."
        expect: negative
      - text: "{bad|capitalize} or {good}? For this {thing}, the latter is the right word."
        expect: positive
      - text: "The form let me rate the {thing} as {bad} or as {good}, so I ticked the former."
        expect: negative
    samples: $samples

  - name: pronoun for a noun
    description: Writing "it" for a noun that was just used does not change the label.
    capability: Coreference
    type: inv
    template:
      - original: "You asked about the {thing}. The {thing} was {opinion}."
        variants: ["You asked about the {thing}. It was {opinion}."]
      - original: "As for the {thing}, I found the {thing} {opinion}."
        variants: ["As for the {thing}, I found it {opinion}."]
      - original: "We talked about this {thing} and agreed that this {thing} is {opinion}."
        variants: ["We talked about this {thing} and agreed that it is {opinion}."]
      - original: "I remember that {thing} because that {thing} was so {opinion}."
        variants: ["I remember that {thing} because it was so {opinion}."]
      - original: "How was our {thing}? Our {thing} was {opinion}."
        variants: ["How was our {thing}? It was {opinion}."]
      - original: "I paid for {a:thing}, and the {thing} turned out to be {opinion}."
        variants: ["I paid for {a:thing}, and it turned out to be {opinion}."]
    samples: $samples
