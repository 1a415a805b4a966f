# Synonyms, opposites and broader terms, for sentiment. Model-written and model-labelled.
description: The model knows which words mean the same, the opposite, or a kind of something.
language: en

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
  opinion:
    [awful, brilliant, disappointing, dreadful, excellent, fantastic, good, great, horrible, lousy,
     terrible, wonderful]

tests:
  - name: synonymous opinions
    description: An adjective of the same meaning does not change the label.
    capability: Taxonomy
    type: inv
    template:
      - original: "The {thing} was {alike[0]}."
        variants: ["The {thing} was {alike[1]}."]
      - original: "That was {a:alike[0]} {thing}."
        variants: ["That was {a:alike[1]} {thing}."]
      - original: "I found the whole {thing} {alike[0]}."
        variants: ["I found the whole {thing} {alike[1]}."]
      - original: "If you ask me, this {thing} is {alike[0]}."
        variants: ["If you ask me, this {thing} is {alike[1]}."]
      - original: "My verdict on the {thing}: {alike[0]}."
        variants: ["My verdict on the {thing}: {alike[1]}."]
      - original: "We all agreed that it had been {a:alike[0]} {thing}."
        variants: ["We all agreed that it had been {a:alike[1]} {thing}."]
    samples: $samples

  - name: opposite opinions
    description: An adjective of the opposite meaning turns praise into criticism.
    capability: Taxonomy
    type: dir
    template:
      - original: "I thought the {thing} was {opposite[0]}."
        variants: ["I thought the {thing} was {opposite[1]}."]
      - original: "What {a:opposite[0]} {thing} that was!"
        variants: ["What {a:opposite[1]} {thing} that was!"]
      - original: "This {thing} struck me as {opposite[0]}."
        variants: ["This {thing} struck me as {opposite[1]}."]
      - original: "In a word, our {thing} has been {opposite[0]}."
        variants: ["In a word, our {thing} has been {opposite[1]}."]
      - original: "Looking back, I would call it {a:opposite[0]} {thing}."
        variants: ["Looking back, I would call it {a:opposite[1]} {thing}."]
      - original: "The {thing} turned out to be {opposite[0]}."
        variants: ["The {thing} turned out to be {opposite[1]}."]
    samples: $samples
    expect: {becomes: {positive: negative}}

  - name: opposites named
    description: The opposite of praise is criticism, and the opposite of criticism is not.
    capability: Taxonomy
    type: mft
    template:
      - {text: "The {thing} was the opposite of {opposite[0]}.", expect: negative}
      - text: "I found this {thing} to be the very reverse of {opposite[1]}."
        expect: {not: negative}
      - {text: "They call it {a:opposite[0]} {thing}, but the reverse is true.", expect: negative}
      - text: "{opposite[1]|capitalize}? The {thing} was quite the opposite."
        expect: {not: negative}
      - {text: "Some say that the {thing} is {opposite[0]}. On the contrary!", expect: negative}
      - text: "Whatever the opposite of {opposite[1]} is, that describes our {thing}."
        expect: {not: negative}
    samples: $samples

  - name: broader terms
    description: Calling a novel a book, or a risotto a dish, does not change the label.
    capability: Taxonomy
    type: inv
    template:
      - original: "The {kind[0]} was {opinion}."
        variants: ["The {kind[1]} was {opinion}."]
      - original: "What {a:opinion} {kind[0]}!"
        variants: ["What {a:opinion} {kind[1]}!"]
      - original: "I found this {kind[0]} {opinion}."
        variants: ["I found this {kind[1]} {opinion}."]
      - original: "My verdict on the {kind[0]}: {opinion}."
        variants: ["My verdict on the {kind[1]}: {opinion}."]
      - original: "If you ask me, that is {a:opinion} {kind[0]}."
        variants: ["If you ask me, that is {a:opinion} {kind[1]}."]
      - original: "We all agreed that our {kind[0]} had been {opinion}."
        variants: ["We all agreed that our {kind[1]} had been {opinion}."]
    samples: $samples
