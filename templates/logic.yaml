# Conjunctions, quantifiers and conditions, for sentiment. Model-written and model-labelled.
description: The model draws the plain consequences of "and", "neither", "every" and "if".

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good: [enjoyable, good, pleasant, satisfying, worthwhile]
  bad: [annoying, bad, boring, disappointing, unpleasant]
  # Two opinions that agree.
  pair:
    [[boring, overpriced], [chaotic, disappointing], [dull, forgettable], [enjoyable, affordable],
     [fun, memorable], [original, impressive], [pleasant, relaxing], [tedious, annoying]]

tests:
  - name: order of conjuncts
    description: Saying "B and A" for "A and B" does not change the label.
    capability: Logic
    type: inv
    template:
      original: "The {thing} was {pair[0]} and {pair[1]}."
      variants: ["The {thing} was {pair[1]} and {pair[0]}."]
    samples: $samples

  - name: neither and nor
    description: Both of the opinions in "neither A nor B" are denied.
    capability: Logic
    type: mft
    template:
      - {text: "The {thing} was neither {good} nor {good1}.", expect: negative}
      - {text: "The {thing} was neither {bad} nor {bad1}.", expect: {not: negative}}
    samples: $samples

  - name: every and none
    description: What holds of every part holds of the whole, and what holds of no part does not.
    capability: Logic
    type: mft
    template:
      - {text: "Every part of the {thing} was {good}.", expect: positive}
      - {text: "Every part of the {thing} was {bad}.", expect: negative}
      - {text: "No part of the {thing} was {good}.", expect: negative}
      - {text: "No part of the {thing} was {bad}.", expect: {not: negative}}
    samples: $samples

  - name: counterfactuals
    description: An opinion that is only supposed or wished for is not the writer's opinion.
    capability: Logic
    type: mft
    template:
      - {text: "If the {thing} had been {good}, I would have said so.", expect: {not: positive}}
      - {text: "If the {thing} had been {bad}, I would have said so.", expect: {not: negative}}
      - {text: "If only the {thing} had been {good}!", expect: negative}
    samples: $samples
