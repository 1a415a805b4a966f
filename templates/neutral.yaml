# Sentences that hold no opinion, for sentiment with a `neutral` class. Model-written and
# model-labelled.
description: A statement of fact, or its denial, is neutral.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being described: singular nouns for objects.
  thing: [bowl, box, clock, frame, lid, panel, shelf, sign, stool, table, tray]
  # Singular nouns for things that happen at a time and place.
  event: [class, concert, conference, exhibition, lecture, match, meeting, seminar, tour, workshop]
  neutral_adj: {from: [neutral_adj]}
  city: {from: [city]}
  month: {from: [month]}
  weekday: {from: [weekday]}

tests:
  - name: neutral adjectives
    description: An adjective of colour, shape or material holds no opinion.
    capability: Vocabulary
    type: mft
    template:
      - "The {thing} is {neutral_adj}."
      - "It is {a:neutral_adj} {thing}."
    samples: $samples
    expect: neutral

  - name: negated neutral adjectives
    description: Denying a colour, shape or material holds no opinion either.
    capability: Negation
    type: mft
    template:
      - "The {thing} in the picture is not {neutral_adj}."
      - "I mean the {thing} that isn't {neutral_adj}."
    samples: $samples
    expect: neutral

  - name: times and places
    description: Saying when or where something happens holds no opinion.
    capability: NER
    type: mft
    template:
      - "The {event} is in {city} on {weekday}."
      - "The next {event} takes place in {month}."
    samples: $samples
    expect: neutral
