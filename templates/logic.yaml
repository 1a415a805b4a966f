# Conjunctions, quantifiers and conditions, for sentiment. Model-written and model-labelled.
description: The model draws the plain consequences of "and", "neither", "every" and "if".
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
    [agreeable, appealing, enjoyable, good, impressive, nice, pleasant, pleasing, satisfying,
     worthwhile]
  bad:
    [annoying, bad, boring, disappointing, dull, frustrating, irritating, poor, tedious, unpleasant]
  # Two opinions that agree.
  pair:
    [[boring, overpriced], [chaotic, disappointing], [charming, delightful], [dreary, tiresome],
     [dull, forgettable], [enjoyable, affordable], [fun, memorable], [lively, entertaining],
     [original, impressive], [pleasant, relaxing], [sloppy, frustrating], [tedious, annoying]]

tests:
  - name: order of conjuncts
    description: Saying "B and A" for "A and B" does not change the label.
    capability: Logic
    type: inv
    template:
      - original: "The {thing} was {pair[0]} and {pair[1]}."
        variants: ["The {thing} was {pair[1]} and {pair[0]}."]
      - original: "I found this {thing} both {pair[0]} and {pair[1]}."
        variants: ["I found this {thing} both {pair[1]} and {pair[0]}."]
      - original: "What {a:pair[0]} and {pair[1]} {thing}!"
        variants: ["What {a:pair[1]} and {pair[0]} {thing}!"]
      - original: "{pair[0]|capitalize} and {pair[1]} is how I would describe the {thing}."
        variants: ["{pair[1]|capitalize} and {pair[0]} is how I would describe the {thing}."]
      - original: "We all agreed that it had been {a:pair[0]} and {pair[1]} {thing}."
        variants: ["We all agreed that it had been {a:pair[1]} and {pair[0]} {thing}."]
      - original: "My verdict on that {thing}: {pair[0]} and {pair[1]}."
        variants: ["My verdict on that {thing}: {pair[1]} and {pair[0]}."]
    samples: $samples

  - name: neither and nor
    description: Both of the opinions in "neither A nor B" are denied.
    capability: Logic
    type: mft
    template:
      - {text: "The {thing} was neither {good} nor {good1}.", expect: negative}
      - {text: "I found this {thing} neither {bad} nor {bad1}.", expect: {not: negative}}
      - {text: "It wasn't {a:good} {thing}, nor was it {a:good1} one.", expect: negative}
      - {text: "Neither {bad} nor {bad1} is a fair word for that {thing}.", expect: {not: negative}}
      - {text: "Neither my friend nor I thought the {thing} {good}.", expect: negative}
      - text: "Our {thing} has not been {bad}, and neither has it been {bad1}."
        expect: {not: negative}
    samples: $samples

  - name: every and none
    description: What holds of every part holds of the whole, and what holds of no part does not.
    capability: Logic
    type: mft
    template:
      - {text: "Every part of the {thing} was {good}.", expect: positive}
      - {text: "I found all of this {thing} {bad}.", expect: negative}
      - {text: "No part of that {thing} is {good}.", expect: negative}
      - {text: "None of us thought it {a:bad} {thing}.", expect: {not: negative}}
      - {text: "Each one of us agreed that it was {a:good} {thing}.", expect: positive}
      - {text: "Everything about our {thing} has been {bad}.", expect: negative}
      - {text: "I can't name one {good} aspect of the {thing}.", expect: negative}
      - {text: "Nothing in the whole {thing} struck me as {bad}.", expect: {not: negative}}
    samples: $samples

  - name: counterfactuals
    description: An opinion that is only supposed or wished for is not the writer's opinion.
    capability: Logic
    type: mft
    template:
      - {text: "If the {thing} had been {good}, I would have said so.", expect: {not: positive}}
      - text: "Had it been {a:bad} {thing}, we would have complained, and we didn't."
        expect: {not: negative}
      - {text: "If only the {thing} had been {good}!", expect: negative}
      - {text: "With less care, this could have been {a:bad} {thing}.", expect: {not: negative}}
      - {text: "I wish I could say that our {thing} was {good}.", expect: negative}
      - {text: "I would be lying if I called that {thing} {bad}.", expect: {not: negative}}
      - {text: "In other hands it might have been {a:good} {thing}.", expect: {not: positive}}
      - {text: "Were this {thing} {bad}, I would not be recommending it.", expect: {not: negative}}
    samples: $samples
