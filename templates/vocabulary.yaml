# Words of praise, criticism and degree, for sentiment. Model-written and model-labelled.
description: The model knows the words that carry sentiment, and those that strengthen or soften it.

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
  pleasing: [enjoyable, impressive, satisfying]
  displeasing: [annoying, disappointing, frustrating, irritating, underwhelming, unpleasant]
  loved: [adored, appreciated, enjoyed, liked, loved, relished]
  hated: [despised, detested, disliked, hated, loathed]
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
      - "I thought the {thing} was {good}."
    samples: $samples
    expect: positive

  - name: adjectives of criticism
    description: A sentence whose only opinion is an adjective of criticism is negative.
    capability: Vocabulary
    type: mft
    template:
      - "The {thing} was {bad}."
      - "That was {a:bad} {thing}."
      - "I thought the {thing} was {bad}."
    samples: $samples
    expect: negative

  - name: verbs and nouns of opinion
    description: A verb or a noun carries an opinion as well as an adjective does.
    capability: Vocabulary
    type: mft
    template:
      - {text: "We {loved} the {thing}.", expect: positive}
      - {text: "We {hated} the {thing}.", expect: negative}
      - {text: "The {thing} was {a:success}.", expect: positive}
      - {text: "The {thing} was {a:failure}.", expect: negative}
    samples: $samples

  - name: intensified praise
    description: An intensifier does not make praise less positive.
    capability: Vocabulary
    type: dir
    template:
      original: "The {thing} was {gradable_good}."
      variants: ["The {thing} was {intensifier} {gradable_good}."]
    samples: $samples
    expect: {not_down: positive, tolerance: 0.1}

  - name: intensified criticism
    description: An intensifier does not make criticism less negative.
    capability: Vocabulary
    type: dir
    template:
      original: "The {thing} was {gradable_bad}."
      variants: ["The {thing} was {intensifier} {gradable_bad}."]
    samples: $samples
    expect: {not_down: negative, tolerance: 0.1}

  - name: softened opinions
    description: A word such as "somewhat" weakens an opinion but does not reverse it.
    capability: Vocabulary
    type: mft
    template:
      - {text: "The {thing} was {reducer} {pleasing}.", expect: {not: negative}}
      - {text: "The {thing} was {reducer} {displeasing}.", expect: {not: positive}}
    samples: $samples
