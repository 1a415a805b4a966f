# Pronouns and other words that point back, for sentiment. Model-written and model-labelled.
#
# Opinions come in both orders, so that a model cannot pass by trusting the nearest one.
description: The model follows a pronoun back to the opinion that the writer shares.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good: [brilliant, excellent, fantastic, great, superb, terrific, wonderful]
  bad: [appalling, awful, bad, dreadful, horrible, lousy, terrible]
  opinion: [awful, brilliant, disappointing, dreadful, excellent, great, terrible, wonderful]
  male: {from: [male]}
  female: {from: [female]}

tests:
  - name: agreeing with him or her
    description: The writer holds the opinion of the person to whom the pronoun points.
    capability: Coreference
    type: mft
    template:
      - {text: "{male} loved the {thing} and {female} hated it. He is right.", expect: positive}
      - {text: "{male} loved the {thing} and {female} hated it. She is right.", expect: negative}
      - {text: "{male} hated the {thing} and {female} loved it. He is right.", expect: negative}
      - {text: "{male} hated the {thing} and {female} loved it. She is right.", expect: positive}
      - {text: "{female} loved the {thing} and {male} hated it. She is right.", expect: positive}
      - {text: "{female} loved the {thing} and {male} hated it. He is right.", expect: negative}
      - {text: "{female} hated the {thing} and {male} loved it. She is right.", expect: negative}
      - {text: "{female} hated the {thing} and {male} loved it. He is right.", expect: positive}
    samples: $samples

  - name: the former and the latter
    description: The writer holds the opinion to which "the former" or "the latter" points.
    capability: Coreference
    type: mft
    template:
      - {text: "Was the {thing} {good} or {bad}? Definitely the former.", expect: positive}
      - {text: "Was the {thing} {good} or {bad}? Definitely the latter.", expect: negative}
      - {text: "Was the {thing} {bad} or {good}? Definitely the former.", expect: negative}
      - {text: "Was the {thing} {bad} or {good}? Definitely the latter.", expect: positive}
    samples: $samples

  - name: pronoun for a noun
    description: Writing "it" for a noun that was just used does not change the label.
    capability: Coreference
    type: inv
    template:
      original: "You asked about the {thing}. The {thing} was {opinion}."
      variants: ["You asked about the {thing}. It was {opinion}."]
    samples: $samples
