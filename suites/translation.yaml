# Metamorphic tests of translation from English, which need no reference translations. They suit a
# target language that is written in Latin letters, with spaces. The tests are model-written.
#
#   checklist run translation --model python:examples/models/translation.py:translate
#   checklist run translation --model openai:MODEL@URL --prompt "Give only the French for: {text}"
#
# For a service that takes the bare text, pass `--prompt "{text}"`.

name: Translation
description: A small change to a sentence changes little else, and names, numbers and negation get through.
task: generation
prompt: "translate English to German: {text}"
seed: 0

lexicons:
  # Names that are spelt alike in most languages.
  person: [Amina, Carlos, Fatima, Kenji, Laura, Nadia, Omar, Priya, Tariq, Mei]
  town: [Berlin, Boston, Chicago, Madrid, Nairobi, Oslo, Sydney, Toronto]
  worker: [teacher, doctor, farmer, driver, student, lawyer, painter, waiter]
  item: [book, letter, key, ticket, bag, bottle, picture, newspaper]
  place: [kitchen, garden, office, library, hotel, car]
  # Too large to be written out in words, and too small for a separator of thousands.
  amount: ["137", "248", "365", "419", "572", "683", "794", "926"]
  deed:
    - {base: open the window, past: opened the window}
    - {base: pay the bill, past: paid the bill}
    - {base: answer the question, past: answered the question}
    - {base: sell the house, past: sold the house}
    - {base: sign the contract, past: signed the contract}
    - {base: understand the problem, past: understood the problem}

# The sentences of `same_structure` are in the present tense, and say neither when nor where. A
# choice between two past tenses, or between two places for "this morning", is no fault.
tests:
  - name: another object
    capability: Structure/Nouns
    type: inv
    template:
      original: "The {worker} needs the {item1} and a new chair."
      variants: ["The {worker} needs the {item2} and a new chair."]
    samples: 20
    expect: same_structure
  - name: another subject
    capability: Structure/Nouns
    type: inv
    template:
      original: "The {worker1} wants to {deed.base}."
      variants: ["The {worker2} wants to {deed.base}."]
    samples: 20
    expect: same_structure
  - name: another name
    capability: Structure/Names
    type: inv
    template:
      original: "{person1} is a good {worker} and has a large house."
      variants: ["{person2} is a good {worker} and has a large house."]
    samples: 20
    expect: same_structure
  - name: another number
    capability: Structure/Numbers
    type: inv
    template:
      original: "The {item} is very old and costs {amount1} dollars."
      variants: ["The {item} is very old and costs {amount2} dollars."]
    samples: 20
    expect: same_structure

  - name: names get through
    capability: Content/Names
    type: mft
    template: "{person1} met {person2} at the station in {town}."
    samples: 20
    expect: {contains: ["{person1}", "{person2}", "{town}"]}
  - name: numbers get through
    capability: Content/Numbers
    type: mft
    template: "The hotel in {town} has {amount1} rooms and {amount2} beds."
    samples: 20
    expect: {contains: ["{amount1}", "{amount2}"]}
  - name: the last sentence gets through
    capability: Content/Omission
    type: mft
    template: "The {worker} {deed.past}. It was late. Nobody was in the {place}. Then {person} called."
    samples: 20
    expect: {contains: "{person}"}
  - name: an added sentence drops no number
    capability: Content/Omission
    type: dir
    template:
      original: "The {item} costs {amount} dollars."
      variants: ["The {worker} {deed.past}. The {item} costs {amount} dollars."]
    samples: 20
    expect: {keeps: [numbers]}
  - name: nothing is copied untranslated
    capability: Content/Omission
    type: mft
    template: "The {worker} {deed.past} in the {place}."
    samples: 20
    expect: [{length: {min: 3, max: 20}}, {not: {contains: "{deed.past}"}}]

  - name: negation shows
    capability: Meaning/Negation
    type: dir
    template:
      original: "The {worker} did {deed.base}."
      variants: ["The {worker} did not {deed.base}.", "The {worker} never {deed.past}."]
    samples: 20
    expect: differs
  - name: who did it shows
    capability: Meaning/Roles
    type: dir
    template:
      original: "The {worker1} helped the {worker2}."
      variants: ["The {worker2} helped the {worker1}."]
    samples: 20
    expect: differs
  - name: another noun shows
    capability: Meaning/Words
    type: dir
    template:
      original: "I cannot find my {item1}."
      variants: ["I cannot find my {item2}."]
    samples: 20
    expect: differs

  - name: contractions
    capability: Robustness/Contractions
    type: inv
    template:
      original: "The {worker} does not want to {deed.base}."
      variants: ["The {worker} doesn't want to {deed.base}."]
    samples: 20
    expect: same_structure
  - name: no full stop
    capability: Robustness/Punctuation
    type: inv
    template:
      original: "The {worker} has a new {item} and an old chair."
      variants: ["The {worker} has a new {item} and an old chair"]
    samples: 20
    expect: same_structure
