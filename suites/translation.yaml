# Metamorphic tests of translation from English, which need no reference translations. They suit a
# target language that is written in Latin letters, with spaces, and does not inflect names. The
# tests are model-written.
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
  person: [Amina, Carlos, Kenji, Laura, Mei, Nadia, Nina, Omar, Priya, Tariq]
  town: [Atlanta, Boston, Chicago, Dallas, Denver, Houston, Miami, Oslo, Seattle, Toronto]
  worker: [teacher, doctor, farmer, driver, student, lawyer, painter, waiter, baker, dentist]
  item: [book, camera, key, ticket, bag, bottle, picture, newspaper, lamp, map]
  place: [kitchen, garden, office, library, hotel, car, cellar, shop, school, village]
  # Too large to be written out in words, and too small for a separator of thousands.
  amount: ["137", "248", "365", "419", "572", "683", "794", "851", "926", "957"]
  deed:
    - {base: open the window, past: opened the window}
    - {base: pay the bill, past: paid the bill}
    - {base: answer the question, past: answered the question}
    - {base: sell the house, past: sold the house}
    - {base: sign the contract, past: signed the contract}
    - {base: understand the problem, past: understood the problem}
    - {base: close the door, past: closed the door}
    - {base: write the report, past: wrote the report}
    - {base: buy the flowers, past: bought the flowers}
    - {base: wash the dishes, past: washed the dishes}

# The sentences of `same_structure` are in the present tense, and say neither when nor where. A
# choice between two past tenses, or between two places for "this morning", is no fault. Nor is an
# ending that follows a noun's gender, so no adjective or pronoun agrees with what is exchanged.
tests:
  - name: another object
    capability: Structure/Nouns
    type: inv
    template:
      - original: "The {worker} needs the {item1} and a new chair."
        variants: ["The {worker} needs the {item2} and a new chair."]
      - original: "We have the {item1} and two cups of tea."
        variants: ["We have the {item2} and two cups of tea."]
      - original: "Does my brother know the price of the {item1}?"
        variants: ["Does my brother know the price of the {item2}?"]
      - original: "The {item1} belongs to a friend of my mother."
        variants: ["The {item2} belongs to a friend of my mother."]
      - original: "I like the {item1}, but I have no money."
        variants: ["I like the {item2}, but I have no money."]
    samples: 20
    expect: same_structure
  - name: another subject
    capability: Structure/Nouns
    type: inv
    template:
      - original: "The {worker1} wants to {deed.base}."
        variants: ["The {worker2} wants to {deed.base}."]
      - original: "Does the {worker1} have a car and a garden?"
        variants: ["Does the {worker2} have a car and a garden?"]
      - original: "My sister knows the {worker1} very well."
        variants: ["My sister knows the {worker2} very well."]
      - original: "The {worker1} speaks three languages and plays the piano."
        variants: ["The {worker2} speaks three languages and plays the piano."]
      - original: "If the {worker1} has time, we can {deed.base}."
        variants: ["If the {worker2} has time, we can {deed.base}."]
    samples: 20
    expect: same_structure
  - name: another name
    capability: Structure/Names
    type: inv
    template:
      - original: "{person1} has a large house and a small {item}."
        variants: ["{person2} has a large house and a small {item}."]
      - original: "The {worker} knows {person1} and likes the whole family."
        variants: ["The {worker} knows {person2} and likes the whole family."]
      - original: "Does {person1} want to {deed.base}?"
        variants: ["Does {person2} want to {deed.base}?"]
      - original: "Why does {person1} need a new {item}?"
        variants: ["Why does {person2} need a new {item}?"]
      - original: "My brother works with {person1} and two other people."
        variants: ["My brother works with {person2} and two other people."]
    samples: 20
    expect: same_structure
  - name: another number
    capability: Structure/Numbers
    type: inv
    template:
      - original: "The {item} is very old and costs {amount1} dollars."
        variants: ["The {item} is very old and costs {amount2} dollars."]
      - original: "Our {worker} has {amount1} books and reads a lot."
        variants: ["Our {worker} has {amount2} books and reads a lot."]
      - original: "Do you really need {amount1} chairs for the {place}?"
        variants: ["Do you really need {amount2} chairs for the {place}?"]
      - original: "The list has {amount1} names, but I know none of them."
        variants: ["The list has {amount2} names, but I know none of them."]
      - original: "We want to sell {amount1} bottles of water."
        variants: ["We want to sell {amount2} bottles of water."]
    samples: 20
    expect: same_structure

  - name: names get through
    capability: Content/Names
    type: mft
    template:
      - "{person1} met {person2} at the station in {town}."
      - "Did {person1} fly to {town} with {person2}?"
      - "In {town}, {person1} and {person2} share a small flat."
      - "The parcel that {person1} sent to {person2} came from {town}."
      - "When {person1} left {town}, {person2} was very sad."
    samples: 20
    expect: {contains: ["{person1}", "{person2}", "{town}"]}
  - name: numbers get through
    capability: Content/Numbers
    type: mft
    template:
      - "The hotel in {town} has {amount1} rooms and {amount2} beds."
      - "We ordered {amount1} chairs, but {amount2} arrived."
      - "Does the {item} cost {amount1} or {amount2} dollars?"
      - "{person} walked from house number {amount1} to house number {amount2}."
      - "Last year there were {amount1} students, and this year there are {amount2}."
    samples: 20
    expect: {contains: ["{amount1}", "{amount2}"]}
  - name: the last sentence gets through
    capability: Content/Omission
    type: mft
    template:
      - "The {worker} {deed.past}. It was late. Nobody was in the {place}. Then {person} called."
      - "It rained all day. We stayed in the {place}. I found an old {item}. It belongs to {person}."
      - "Where is the {item}? I need it today. The {worker} does not know. Please ask {person}."
      - "My sister {deed.past}. After that she was tired. She went home. On the way she met {person}."
      - "The {place} is quiet. {a:worker|capitalize} is waiting outside. Soon the bus will come. {person} is on it."
    samples: 20
    expect: {contains: "{person}"}
  - name: an added sentence drops no number
    capability: Content/Omission
    type: dir
    template:
      - original: "The {item} costs {amount} dollars."
        variants: ["The {worker} {deed.past}. The {item} costs {amount} dollars."]
      - original: "We need {amount} chairs."
        variants: ["We need {amount} chairs. They are for the {place}."]
      - original: "Is this room {amount}?"
        variants: ["I am looking for the {worker}. Is this room {amount}?"]
      - original: "{person} has {amount} stamps."
        variants: ["{person} has {amount} stamps. Some of them are very old."]
      - original: "About {amount} people came."
        variants: ["There was a concert in {town}. About {amount} people came."]
    samples: 20
    expect: {keeps: [numbers]}
  - name: nothing is copied untranslated
    capability: Content/Omission
    type: mft
    template:
      - "The {worker} {deed.past} in the {place}."
      - "Yesterday {person} finally {deed.past}."
      - "Do you know who {deed.past}?"
      - "After we {deed.past}, we went to the {place}."
      - "I am glad that my {worker} {deed.past}."
    samples: 20
    expect: [{length: {min: 3, max: 20}}, {not: {contains: "{deed.past}"}}]

  - name: negation shows
    capability: Meaning/Negation
    type: dir
    template:
      - original: "The {worker} {deed.past}."
        variants: ["The {worker} did not {deed.base}.", "The {worker} never {deed.past}."]
      - original: "We can {deed.base}."
        variants: ["We cannot {deed.base}."]
      - original: "There is {a:item} in the {place}."
        variants: ["There is no {item} in the {place}."]
      - original: "Somebody {deed.past} yesterday."
        variants: ["Nobody {deed.past} yesterday."]
      - original: "{person} left with the {item}."
        variants: ["{person} left without the {item}."]
    samples: 20
    expect: differs
  - name: who did it shows
    capability: Meaning/Roles
    type: dir
    template:
      - original: "The {worker1} helped the {worker2}."
        variants: ["The {worker2} helped the {worker1}."]
      - original: "{person1} is waiting for {person2}."
        variants: ["{person2} is waiting for {person1}."]
      - original: "Did the {worker} call {person}?"
        variants: ["Did {person} call the {worker}?"]
      - original: "I gave the {item} to {person}."
        variants: ["{person} gave the {item} to me."]
      - original: "Our {worker} was paid by my sister."
        variants: ["My sister was paid by our {worker}."]
    samples: 20
    expect: differs
  - name: another noun shows
    capability: Meaning/Words
    type: dir
    template:
      - original: "I cannot find my {item1}."
        variants: ["I cannot find my {item2}."]
      - original: "Where did you put the {item1}?"
        variants: ["Where did you put the {item2}?"]
      - original: "The {item1} is lying on the table."
        variants: ["The {item2} is lying on the table."]
      - original: "{person} bought {a:item1} yesterday."
        variants: ["{person} bought {a:item2} yesterday."]
      - original: "Please bring me that {item1}."
        variants: ["Please bring me that {item2}."]
    samples: 20
    expect: differs

  - name: contractions
    capability: Robustness/Contractions
    type: inv
    template:
      - original: "The {worker} does not want to {deed.base}."
        variants: ["The {worker} doesn't want to {deed.base}."]
      - original: "I am looking for the {item} and my coat."
        variants: ["I'm looking for the {item} and my coat."]
      - original: "We cannot {deed.base} without help."
        variants: ["We can't {deed.base} without help."]
      - original: "It is a very old {item}, and I like it."
        variants: ["It's a very old {item}, and I like it."]
      - original: "They are friends of the {worker} and my sister."
        variants: ["They're friends of the {worker} and my sister."]
    samples: 20
    expect: same_structure
  - name: no full stop
    capability: Robustness/Punctuation
    type: inv
    template:
      - original: "The {worker} has a new {item} and an old chair."
        variants: ["The {worker} has a new {item} and an old chair"]
      - original: "We want to {deed.base} together."
        variants: ["We want to {deed.base} together"]
      - original: "{person} knows my sister very well."
        variants: ["{person} knows my sister very well"]
      - original: "This {item} belongs to a friend of my mother."
        variants: ["This {item} belongs to a friend of my mother"]
      - original: "My brother likes the {place}, but he has no time."
        variants: ["My brother likes the {place}, but he has no time"]
    samples: 20
    expect: same_structure
