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
    template: {original: "{thing}", variants: ["{quality} {thing}"]}
    expect: subset
  - name: a third word
    capability: Narrowing/Words
    type: dir
    template: {original: "{quality} {thing}", variants: ["{quality} {thing} {shade}"]}
    samples: 50
    expect: subset
  - name: a dropped word
    capability: Narrowing/Words
    type: dir
    template: {original: "{shade} {thing}", variants: ["{thing}", "{shade}"]}
    expect: superset
  - name: a quoted phrase
    capability: Narrowing/Phrases
    type: dir
    template: {original: "{quality} {thing}", variants: ['"{quality} {thing}"']}
    expect: subset

  - name: word order
    capability: Form/Order
    type: inv
    template: {original: "{quality} {thing}", variants: ["{thing} {quality}"]}
    expect: equivalent
  - name: a repeated word
    capability: Form/Order
    type: inv
    template: {original: "{quality} {thing}", variants: ["{thing} {quality} {thing}"]}
    expect: equivalent
  - name: capitals
    capability: Form/Typing
    type: inv
    template: {original: "{quality} {thing}", variants: ["{quality|capitalize} {thing|upper}"]}
    expect: equal
  - name: extra spaces
    capability: Form/Typing
    type: inv
    template: {original: "{quality} {thing}", variants: [" {quality}   {thing} "]}
    expect: equal

  - name: AND narrows
    capability: Operators/AND
    type: dir
    template: {original: "{thing}", variants: ["{thing} AND {shade}"]}
    expect: subset
  - name: OR finds what either word finds
    capability: Operators/OR
    type: dir
    template: {original: "{thing1} OR {thing2}", variants: ["{thing1}", "{thing2}"]}
    expect: complete
  - name: NOT finds none of what it excludes
    capability: Operators/NOT
    type: dir
    template: {original: "{quality}", variants: ["{thing} NOT {quality}"]}
    expect: disjoint
  - name: with and without a word
    description: Those that have the word and those that lack it are all there are, and none is both.
    capability: Operators/NOT
    type: dir
    template: {original: "{thing}", variants: ["{thing} AND {shade}", "{thing} NOT {shade}"]}
    expect: [complete, {disjoint: variants}]
