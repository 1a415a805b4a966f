# Sentences that hold no opinion, for sentiment with a `neutral` class. Model-written and
# model-labelled.
description: A statement of fact, or its denial, is neutral.
language: en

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
    capability: Neutral
    type: mft
    template:
      - "The {thing} is {neutral_adj}."
      - "It is {a:neutral_adj} {thing}."
      - "There is {a:neutral_adj} {thing} in the next room."
      - "She pointed to the {neutral_adj} {thing}."
      - "The catalogue lists this {thing} as {neutral_adj}."
      - "On the left you will see {a:neutral_adj} {thing}."
    samples: $samples
    expect: neutral

  - name: negated neutral adjectives
    description: Denying a colour, shape or material holds no opinion either.
    capability: Neutral
    type: mft
    template:
      - "The {thing} in the picture is not {neutral_adj}."
      - "I mean the {thing} that isn't {neutral_adj}."
      - "This is not the {neutral_adj} {thing} but the other one."
      - "None of those three is {a:neutral_adj} {thing}."
      - "The catalogue does not list that {thing} as {neutral_adj}."
      - "She didn't say whether her {thing} was {neutral_adj}."
    samples: $samples
    expect: neutral

  - name: times and places
    description: Saying when or where something happens holds no opinion.
    capability: Neutral
    type: mft
    template:
      - "The {event} is in {city} on {weekday}."
      - "The next {event} takes place in {month}."
      - "There will be {a:event} in {city} in {month}."
      - "On {weekday} we are going to {a:event}."
      - "{city} is where this year's {event} is being held."
      - "According to the calendar, that {event} falls on {a:weekday} in {month}."
    samples: $samples
    expect: neutral
