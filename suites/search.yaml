# Metamorphic tests of a keyword search. The model answers a query with every match, as a list: one
# page of results is no subset of another. The tests are model-written.
#
#   checklist run search --model python:examples/models/search.py:search
#
# For your own documents, copy this file and put their words in `lexicons`. For a search that has
# no operators, add `--only Narrowing,Form`.

name: Search
description: A narrower query finds a subset, and the form of a query changes nothing.
task: generation
seed: 0

lexicons:
  thing: [car, bicycle, van, scooter, boat, truck]
  quality: [electric, used, new, small, vintage, cheap]
  shade: [red, blue, black, white]

tests:
  - name: an added word
    capability: Narrowing/Words
    type: dir
    template:
      - original: "{thing}"
        variants: ["{quality} {thing}"]
      - original: "{thing}"
        variants: ["{thing} {shade}"]
      - original: "{shade}"
        variants: ["{shade} {thing}"]
      - original: "{quality}"
        variants: ["{quality} {shade}"]
      - original: "{quality}"
        variants: ["{thing} {quality}"]
    samples: 35
    expect: subset
  - name: a third word
    capability: Narrowing/Words
    type: dir
    template:
      - original: "{quality} {thing}"
        variants: ["{quality} {thing} {shade}"]
      - original: "{shade} {thing}"
        variants: ["{quality} {shade} {thing}"]
      - original: "{quality} {shade}"
        variants: ["{thing} {quality} {shade}"]
      - original: "{thing} {shade}"
        variants: ["{thing} {shade} {quality}"]
      - original: "{thing} {quality}"
        variants: ["{shade} {thing} {quality}"]
    samples: 50
    expect: subset
  - name: a dropped word
    capability: Narrowing/Words
    type: dir
    template:
      - original: "{shade} {thing}"
        variants: ["{thing}", "{shade}"]
      - original: "{quality} {thing}"
        variants: ["{thing}", "{quality}"]
      - original: "{quality} {shade} {thing}"
        variants: ["{shade} {thing}", "{quality} {thing}"]
      - original: "{thing} in {shade}"
        variants: ["{thing}"]
      - original: "{quality} {thing} in {shade}"
        variants: ["{thing} in {shade}"]
    samples: 25
    expect: superset
  - name: a quoted phrase
    capability: Narrowing/Phrases
    type: dir
    template:
      - original: "{quality} {thing}"
        variants: ['"{quality} {thing}"']
      - original: "{thing} in {shade}"
        variants: ['"{thing} in {shade}"']
      - original: "{quality} {thing} {shade}"
        variants: ['"{quality} {thing}" {shade}']
      - original: "{quality} {thing} in {shade}"
        variants: ['"{quality} {thing} in {shade}"']
      - original: "{thing} in {shade} {quality}"
        variants: ['"{thing} in {shade}" {quality}']
    samples: 35
    expect: subset

  - name: word order
    capability: Form/Order
    type: inv
    template:
      - original: "{quality} {thing}"
        variants: ["{thing} {quality}"]
      - original: "{shade} {thing}"
        variants: ["{thing} {shade}"]
      - original: "{quality} {shade}"
        variants: ["{shade} {quality}"]
      - original: "{quality} {shade} {thing}"
        variants: ["{thing} {shade} {quality}"]
      - original: "{thing} {quality} {shade}"
        variants: ["{shade} {thing} {quality}"]
    samples: 35
    expect: equivalent
  - name: a repeated word
    capability: Form/Order
    type: inv
    template:
      - original: "{quality} {thing}"
        variants: ["{thing} {quality} {thing}"]
      - original: "{thing}"
        variants: ["{thing} {thing}"]
      - original: "{shade} {thing}"
        variants: ["{shade} {shade} {thing}"]
      - original: "{quality} {shade}"
        variants: ["{quality} {shade} {quality} {shade}"]
      - original: "{quality} {shade} {thing}"
        variants: ["{quality} {shade} {thing} {thing}"]
    samples: 35
    expect: equivalent
  - name: capitals
    capability: Form/Typing
    type: inv
    template:
      - original: "{quality} {thing}"
        variants: ["{quality|capitalize} {thing|upper}"]
      - original: "{thing}"
        variants: ["{thing|upper}"]
      - original: "{shade} {thing}"
        variants: ["{shade|capitalize} {thing}"]
      - original: "{thing} in {shade}"
        variants: ["{thing|upper} in {shade|upper}"]
      - original: "{quality} {shade} {thing}"
        variants: ["{quality|capitalize} {shade|capitalize} {thing|capitalize}"]
    samples: 35
    expect: equal
  - name: extra spaces
    capability: Form/Typing
    type: inv
    template:
      - original: "{quality} {thing}"
        variants: [" {quality}   {thing} "]
      - original: "{thing}"
        variants: ["  {thing}"]
      - original: "{shade} {thing}"
        variants: ["{shade} {thing}  "]
      - original: "{thing} in {shade}"
        variants: ["{thing}  in  {shade}"]
      - original: "{quality} {shade} {thing}"
        variants: ["{quality} {shade}    {thing}"]
    samples: 35
    expect: equal

  - name: AND narrows
    capability: Operators/AND
    type: dir
    template:
      - original: "{thing}"
        variants: ["{thing} AND {shade}"]
      - original: "{quality}"
        variants: ["{thing} AND {quality}"]
      - original: "{quality} {thing}"
        variants: ["{quality} {thing} AND {shade}"]
      - original: "{thing} AND {shade}"
        variants: ["{thing} AND {shade} AND {quality}"]
      - original: "{thing1} OR {thing2}"
        variants: ["({thing1} OR {thing2}) AND {shade}"]
    samples: 25
    expect: subset
  - name: OR finds what either word finds
    capability: Operators/OR
    type: dir
    template:
      - original: "{thing1} OR {thing2}"
        variants: ["{thing1}", "{thing2}"]
      - original: "{quality} OR {shade}"
        variants: ["{quality}", "{shade}"]
      - original: "{thing} OR {quality}"
        variants: ["{thing}", "{quality}"]
      - original: "{thing1} OR {thing2} OR {thing3}"
        variants: ["{thing1}", "{thing2}", "{thing3}"]
      - original: '"{quality} {thing}" OR {shade}'
        variants: ['"{quality} {thing}"', "{shade}"]
    samples: 30
    expect: complete
  - name: NOT finds none of what it excludes
    capability: Operators/NOT
    type: dir
    template:
      - original: "{quality}"
        variants: ["{thing} NOT {quality}"]
      - original: "{thing}"
        variants: ["{shade} NOT {thing}"]
      - original: "{shade}"
        variants: ["{quality} {thing} NOT {shade}"]
      - original: "{shade} {thing}"
        variants: ["{thing} NOT {shade}"]
      - original: '"{quality} {thing}"'
        variants: ['{shade} NOT "{quality} {thing}"']
    samples: 35
    expect: disjoint
  - name: with and without a word
    description: Those that have the word and those that lack it are all there are, and none is both.
    capability: Operators/NOT
    type: dir
    template:
      - original: "{thing}"
        variants: ["{thing} AND {shade}", "{thing} NOT {shade}"]
      - original: "{quality}"
        variants: ["{quality} AND {thing}", "{quality} NOT {thing}"]
      - original: "{shade}"
        variants: ["{quality} AND {shade}", "{shade} NOT {quality}"]
      - original: "{quality} {thing}"
        variants: ["{quality} {thing} {shade}", "{quality} {thing} NOT {shade}"]
      - original: '"{thing} in {shade}"'
        variants: ['"{thing} in {shade}" AND {quality}', '"{thing} in {shade}" NOT {quality}']
    samples: 25
    expect: [complete, {disjoint: variants}]
