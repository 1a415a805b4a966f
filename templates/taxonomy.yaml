# Synonyms, opposites and broader terms, for sentiment. Model-written and model-labelled.
description: The model knows which words mean the same, the opposite, or a kind of something.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  alike:
    [[amazing, astounding], [annoying, irritating], [appalling, atrocious], [awful, dreadful],
     [bad, poor], [boring, tedious], [delightful, charming], [disappointing, underwhelming],
     [dull, uninteresting], [enjoyable, pleasurable], [excellent, superb], [exciting, thrilling],
     [fantastic, fabulous], [great, terrific], [horrible, ghastly], [nice, pleasant],
     [terrible, abysmal], [unpleasant, disagreeable], [wonderful, marvellous], [flawless, perfect]]
  # The favourable word comes first.
  opposite:
    [[enjoyable, unpleasant], [excellent, awful], [exciting, dull], [good, bad],
     [impressive, unimpressive], [interesting, boring], [memorable, forgettable],
     [pleasant, unpleasant], [satisfying, unsatisfying], [wonderful, terrible]]
  # A noun and a broader term for it.
  kind:
    [[ballet, performance], [biography, book], [blender, appliance], [cello, instrument],
     [cheesecake, dessert], [documentary, film], [espresso, drink], [laptop, computer],
     [lunch, meal], [novel, book], [parka, coat], [risotto, dish], [seminar, class],
     [sitcom, show], [van, vehicle]]
  opinion: [awful, disappointing, dreadful, excellent, fantastic, good, great, lousy, terrible]

tests:
  - name: synonymous opinions
    description: An adjective of the same meaning does not change the label.
    capability: Taxonomy
    type: inv
    template:
      original: "The {thing} was {alike[0]}."
      variants: ["The {thing} was {alike[1]}."]
    samples: $samples

  - name: opposite opinions
    description: An adjective of the opposite meaning turns praise into criticism.
    capability: Taxonomy
    type: dir
    template:
      original: "I thought the {thing} was {opposite[0]}."
      variants: ["I thought the {thing} was {opposite[1]}."]
    samples: $samples
    expect: {becomes: {positive: negative}}

  - name: opposites named
    description: The opposite of praise is criticism, and the opposite of criticism is not.
    capability: Taxonomy
    type: mft
    template:
      - {text: "The {thing} was the opposite of {opposite[0]}.", expect: negative}
      - {text: "The {thing} was the opposite of {opposite[1]}.", expect: {not: negative}}
    samples: $samples

  - name: broader terms
    description: Calling a novel a book, or a risotto a dish, does not change the label.
    capability: Taxonomy
    type: inv
    template:
      original: "The {kind[0]} was {opinion}."
      variants: ["The {kind[1]} was {opinion}."]
    samples: $samples
