# Words of praise, criticism and degree, for sentiment. Model-written and model-labelled.
description: The model knows the words that carry sentiment, and those that strengthen or soften it.
language: en

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good: {from: [positive_adj]}
  bad: {from: [negative_adj]}
  gradable_good: {from: [positive_adj_gradable]}
  gradable_bad: {from: [negative_adj_gradable]}
  pleasing:
    [appealing, charming, engaging, enjoyable, entertaining, impressive, pleasant, pleasing,
     rewarding, satisfying]
  displeasing:
    [annoying, boring, disappointing, dull, frustrating, irritating, tedious, tiresome,
     underwhelming, unpleasant]
  loved:
    [admired, adored, appreciated, cherished, delighted in, enjoyed, liked, loved, relished,
     savoured]
  hated:
    [abhorred, couldn't stand, deplored, despised, detested, disliked, hated, loathed, resented,
     suffered through]
  success: {from: [positive_noun]}
  failure: {from: [negative_noun]}
  intensifier: {from: [intensifier]}
  reducer: {from: [reducer], except: [slightly]}

tests:
  - name: adjectives of praise
    description: A sentence whose only opinion is an adjective of praise is positive.
    capability: Vocabulary
    type: mft
    template:
      - "The {thing} was {good}."
      - "That was {a:good} {thing}."
      - "I found the whole {thing} {good}."
      - "What {a:good} {thing}!"
      - "If you ask me, this {thing} is {good}."
      - "{good|capitalize} is the word for this {thing}."
      - "My verdict on the {thing}: {good}."
      - "We all agreed that it had been {a:good} {thing}."
    samples: $samples
    expect: positive

  - name: adjectives of criticism
    description: A sentence whose only opinion is an adjective of criticism is negative.
    capability: Vocabulary
    type: mft
    template:
      - "The {thing} was {bad}."
      - "That was {a:bad} {thing}."
      - "I found the whole {thing} {bad}."
      - "What {a:bad} {thing}!"
      - "If you ask me, this {thing} is {bad}."
      - "{bad|capitalize} is the word for this {thing}."
      - "My verdict on the {thing}: {bad}."
      - "We all agreed that it had been {a:bad} {thing}."
    samples: $samples
    expect: negative

  - name: verbs and nouns of opinion
    description: A verb or a noun carries an opinion as well as an adjective does.
    capability: Vocabulary
    type: mft
    template:
      - {text: "We {loved} the {thing}.", expect: positive}
      - {text: "The {thing} was {a:failure}.", expect: negative}
      - {text: "What {a:success} this {thing} has been!", expect: positive}
      - {text: "Honestly, I {hated} that {thing}.", expect: negative}
      - {text: "This is one {thing} that I {loved}.", expect: positive}
      - {text: "I can only describe the {thing} as {a:failure}.", expect: negative}
      - {text: "In my view the {thing} turned out to be {a:success}.", expect: positive}
      - {text: "My friends and I {hated} the whole {thing}.", expect: negative}
    samples: $samples

  - name: intensified praise
    description: An intensifier does not make praise less positive.
    capability: Vocabulary
    type: dir
    template:
      - original: "The {thing} was {gradable_good}."
        variants: ["The {thing} was {intensifier} {gradable_good}."]
      - original: "That was {a:gradable_good} {thing}."
        variants: ["That was {a:intensifier} {gradable_good} {thing}."]
      - original: "I found the whole {thing} {gradable_good}."
        variants: ["I found the whole {thing} {intensifier} {gradable_good}."]
      - original: "If you ask me, this {thing} is {gradable_good}."
        variants: ["If you ask me, this {thing} is {intensifier} {gradable_good}."]
      - original: "My verdict on the {thing}: {gradable_good}."
        variants: ["My verdict on the {thing}: {intensifier} {gradable_good}."]
      - original: "We all agreed that it had been {a:gradable_good} {thing}."
        variants: ["We all agreed that it had been {a:intensifier} {gradable_good} {thing}."]
    samples: $samples
    expect: {not_down: positive, tolerance: 0.1}

  - name: intensified criticism
    description: An intensifier does not make criticism less negative.
    capability: Vocabulary
    type: dir
    template:
      - original: "The {thing} was {gradable_bad}."
        variants: ["The {thing} was {intensifier} {gradable_bad}."]
      - original: "That was {a:gradable_bad} {thing}."
        variants: ["That was {a:intensifier} {gradable_bad} {thing}."]
      - original: "I found the whole {thing} {gradable_bad}."
        variants: ["I found the whole {thing} {intensifier} {gradable_bad}."]
      - original: "If you ask me, this {thing} is {gradable_bad}."
        variants: ["If you ask me, this {thing} is {intensifier} {gradable_bad}."]
      - original: "My verdict on the {thing}: {gradable_bad}."
        variants: ["My verdict on the {thing}: {intensifier} {gradable_bad}."]
      - original: "We all agreed that it had been {a:gradable_bad} {thing}."
        variants: ["We all agreed that it had been {a:intensifier} {gradable_bad} {thing}."]
    samples: $samples
    expect: {not_down: negative, tolerance: 0.1}

  - name: softened opinions
    description: A word such as "somewhat" weakens an opinion but does not reverse it.
    capability: Vocabulary
    type: mft
    template:
      - {text: "The {thing} was {reducer} {pleasing}.", expect: {not: negative}}
      - {text: "I found this {thing} {reducer} {displeasing}.", expect: {not: positive}}
      - {text: "If you ask me, that {thing} is {reducer} {pleasing}.", expect: {not: negative}}
      - {text: "My verdict on the {thing}: {reducer} {displeasing}.", expect: {not: positive}}
      - text: "We all agreed that the {thing} had been {reducer} {pleasing}."
        expect: {not: negative}
      - {text: "The whole {thing} struck me as {reducer} {displeasing}.", expect: {not: positive}}
      - text: "On the whole, the {thing} turned out to be {reducer} {pleasing}."
        expect: {not: negative}
      - {text: "Our {thing} ended up being {reducer} {displeasing}.", expect: {not: positive}}
    samples: $samples
