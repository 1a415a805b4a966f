# Opinions that change over time, for sentiment. Model-written and model-labelled.
description: The present opinion outweighs a past opinion or an expectation.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns for things that last long enough to change.
  thing:
    [airline, app, bakery, gym, hotel, magazine, market, museum, podcast, restaurant, shop, website]
  good: [brilliant, excellent, fantastic, great, superb, terrific, wonderful]
  bad: [appalling, awful, bad, dreadful, horrible, lousy, terrible]
  love: [adore, love, really like]
  hate: [can't stand, detest, hate]
  once: [a year ago, in the past, last summer, years ago]

tests:
  - name: changed for the better
    description: Something that was bad and is now good is positive, whichever is said first.
    capability: Temporal
    type: mft
    template:
      - "This {thing} used to be {bad}, but now it is {good}."
      - "This {thing} is {good} now, although it was {bad} {once}."
      - "{once|capitalize} the {thing} was {bad}. Today it is {good}."
    samples: $samples
    expect: positive

  - name: changed for the worse
    description: Something that was good and is now bad is negative, whichever is said first.
    capability: Temporal
    type: mft
    template:
      - "This {thing} used to be {good}, but now it is {bad}."
      - "This {thing} is {bad} now, although it was {good} {once}."
      - "{once|capitalize} the {thing} was {good}. Today it is {bad}."
    samples: $samples
    expect: negative

  - name: change of heart
    description: What the writer feels now outweighs what the writer once felt.
    capability: Temporal
    type: mft
    template:
      - {text: "I used to hate this {thing}, but these days I {love} it.", expect: positive}
      - {text: "I used to love this {thing}, but these days I {hate} it.", expect: negative}
      - {text: "I {love} this {thing} now, though I hated it at first.", expect: positive}
      - {text: "I {hate} this {thing} now, though I loved it at first.", expect: negative}
    samples: $samples

  - name: outcome over expectation
    description: How something turned out outweighs what was expected of it.
    capability: Temporal
    type: mft
    template:
      - {text: "I expected {a:bad} {thing}, but it turned out to be {good}.", expect: positive}
      - {text: "I expected {a:good} {thing}, but it turned out to be {bad}.", expect: negative}
      - {text: "The {thing} is {good}, though I had expected it to be {bad}.", expect: positive}
      - {text: "The {thing} is {bad}, though I had expected it to be {good}.", expect: negative}
    samples: $samples
