# Behavioural tests of an English model of natural language inference: does a premise entail a
# hypothesis, contradict it, or leave it open? The tests and the pairs in data/pairs.csv are
# model-written and model-labelled.
#
#   checklist run suites/nli.yaml
#   checklist run suites/nli.yaml --data pairs=mine.csv --text premise,hypothesis --label label

name: Inference
labels: [entailment, neutral, contradiction]
model: hf:cross-encoder/nli-MiniLM2-L6-H768
fields: [premise, hypothesis]
join: pair
seed: 0

data:
  pairs: {file: data/pairs.csv, text: [premise, hypothesis], label: label}

lexicons:
  deed:
    - {base: buy a ticket, past: bought a ticket}
    - {base: cook dinner, past: cooked dinner}
    - {base: feed the cat, past: fed the cat}
    - {base: lock the door, past: locked the door}
    - {base: paint the fence, past: painted the fence}
    - {base: pay the rent, past: paid the rent}
    - {base: post the letter, past: posted the letter}
    - {base: repair the bicycle, past: repaired the bicycle}
    - {base: wash the car, past: washed the car}
    - {base: water the plants, past: watered the plants}
  # One person can do each of these to another without the reverse being so.
  act:
    - {past: blamed, participle: blamed}
    - {past: called, participle: called}
    - {past: helped, participle: helped}
    - {past: interviewed, participle: interviewed}
    - {past: paid, participle: paid}
    - {past: praised, participle: praised}
    - {past: saw, participle: seen}
    - {past: warned, participle: warned}
  kind:
    - {narrow: poodle, broad: dog}
    - {narrow: rose, broad: flower}
    - {narrow: violin, broad: instrument}
    - {narrow: hammer, broad: tool}
    - {narrow: canoe, broad: boat}
    - {narrow: novel, broad: book}
    - {narrow: parrot, broad: bird}
    - {narrow: van, broad: vehicle}
  state:
    [[open, closed], [full, empty], [wet, dry], [hot, cold], [clean, dirty], [heavy, light],
     [new, old], [cheap, expensive]]
  vessel: [bottle, box, jar, pot, suitcase, tank]
  degree: [[older, younger], [taller, shorter], [faster, slower], [richer, poorer]]
  group: [children, guests, passengers, students, visitors, workers]
  goods: [books, chairs, lamps, shirts, stamps, tickets]
  few: [two, three, four]
  many: [seven, eight, nine, ten]
  aside:
    - The year has twelve months.
    - Copper conducts electricity.
    - A triangle has three sides.
    - Saturn has rings.

tests:
  - name: opposites
    description: A thing cannot be in two opposite states.
    capability: Vocabulary
    type: mft
    template:
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[1]}."}
      - {premise: "The {vessel} is {state[1]}.", hypothesis: "The {vessel} is {state[0]}."}
    samples: 60
    expect: contradiction

  - name: dropped detail
    description: A statement entails itself with a detail left out.
    capability: Vocabulary
    type: mft
    template:
      - premise: "{first_name} {deed.past} on {weekday}."
        hypothesis: "{first_name} {deed.past}."
      - premise: "{first_name} found {a:colour} {vessel}."
        hypothesis: "{first_name} found {a:vessel}."
    samples: 60
    expect: entailment

  - name: added detail
    description: A detail that the premise does not give is left open.
    capability: Vocabulary
    type: mft
    template:
      - premise: "{first_name} {deed.past}."
        hypothesis: "{first_name} {deed.past} on {weekday}."
      - premise: "{first_name} found {a:vessel}."
        hypothesis: "{first_name} found {a:colour} {vessel}."
    samples: 60
    expect: neutral

  - name: broader term
    description: Whoever has a poodle has a dog.
    capability: Taxonomy
    type: mft
    template:
      premise: "{first_name} bought {a:kind.narrow}."
      hypothesis: "{first_name} bought {a:kind.broad}."
    samples: 60
    expect: entailment

  - name: narrower term
    description: Whoever has a dog may or may not have a poodle.
    capability: Taxonomy
    type: mft
    template:
      premise: "{first_name} bought {a:kind.broad}."
      hypothesis: "{first_name} bought {a:kind.narrow}."
    samples: 60
    expect: neutral

  - name: synonyms
    description: A word of the same meaning in the hypothesis does not change the label.
    capability: Taxonomy
    type: inv
    data: pairs
    perturb: synonyms
    field: hypothesis
    samples: 60

  - name: denied premise
    description: A statement and its denial contradict each other.
    capability: Negation
    type: mft
    template:
      - {premise: "{first_name} {deed.past}.", hypothesis: "{first_name} did not {deed.base}."}
      - {premise: "{first_name} did not {deed.base}.", hypothesis: "{first_name} {deed.past}."}
    samples: 60
    expect: contradiction

  - name: unrelated denial
    description: A "not" about something else is no contradiction.
    capability: Negation
    type: mft
    template: {premise: "{first_name} {deed.past}.", hypothesis: "{first_name} did not {deed1.base}."}
    samples: 60
    expect: neutral

  - name: narrower term denied
    description: Whoever has no dog has no poodle.
    capability: Negation
    type: mft
    template:
      premise: "{first_name} does not own {a:kind.broad}."
      hypothesis: "{first_name} does not own {a:kind.narrow}."
    samples: 60
    expect: entailment

  - name: negated hypothesis
    description: Denying what a premise entails contradicts the premise.
    capability: Negation
    type: dir
    template:
      - premise: "{first_name} {deed.past} on {weekday}."
        hypothesis: "{first_name} {deed.past}."
      - premise: "The {colour} {vessel} is {state[0]}."
        hypothesis: "The {vessel} is {state[0]}."
    perturb: negate
    field: hypothesis
    samples: 60
    expect: {becomes: {entailment: contradiction}}

  - name: active and passive
    description: The passive says what the active does.
    capability: SRL
    type: mft
    template:
      premise: "{first_name} {act.past} {first_name1}."
      hypothesis: "{first_name1} was {act.participle} by {first_name}."
    samples: 60
    expect: entailment

  - name: swapped roles
    description: That one person helped another does not show the reverse.
    capability: SRL
    type: mft
    template:
      premise: "{first_name} {act.past} {first_name1}."
      hypothesis: "{first_name1} {act.past} {first_name}."
    samples: 60
    expect: {not: entailment}

  - name: comparison turned round
    description: If one is older than another, the other is younger.
    capability: Logic
    type: mft
    template:
      premise: "{first_name} is {degree[0]} than {first_name1}."
      hypothesis: "{first_name1} is {degree[1]} than {first_name}."
    samples: 60
    expect: entailment

  - name: comparison reversed
    description: Two people cannot each be older than the other.
    capability: Logic
    type: mft
    template:
      premise: "{first_name} is {degree[0]} than {first_name1}."
      hypothesis: "{first_name1} is {degree[0]} than {first_name}."
    samples: 60
    expect: contradiction

  - name: some and all
    description: What some did, not all need have done.
    capability: Logic
    type: mft
    template:
      premise: "Some of the {group} bought {goods}."
      hypothesis: "All of the {group} bought {goods}."
    expect: {not: entailment}

  - name: counting
    description: Eight is more than three.
    capability: Logic
    type: mft
    template:
      - premise: "{first_name} sold {many} {goods}."
        hypothesis: "{first_name} sold more than {few} {goods}."
        expect: entailment
      - premise: "{first_name} sold only {few} {goods}."
        hypothesis: "{first_name} sold more than {many} {goods}."
        expect: contradiction
    samples: 60

  - name: contradiction is mutual
    description: A contradiction is still one when premise and hypothesis trade places.
    capability: Logic
    type: dir
    template:
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[1]}."}
      - {premise: "Nobody {deed.past}.", hypothesis: "{first_name} {deed.past}."}
    perturb: swap_fields
    samples: 60
    expect: {becomes: {contradiction: contradiction}}

  - name: hedged premise
    description: A premise that is only possible makes the hypothesis less certain.
    capability: Logic
    type: dir
    template:
      original: {premise: "{first_name} {deed.past} today.", hypothesis: "{first_name} {deed.past}."}
      variants:
        - premise: "Perhaps {first_name} {deed.past} today."
          hypothesis: "{first_name} {deed.past}."
    samples: 60
    only_if: {original: entailment}
    expect: {down: entailment, by: 0.05}

  - name: order of events
    description: Before is not after.
    capability: Temporal
    type: mft
    template:
      - premise: "{first_name} arrived before {first_name1} did."
        hypothesis: "{first_name} arrived after {first_name1} did."
        expect: contradiction
      - premise: "{first_name} arrived before {first_name1} did."
        hypothesis: "{first_name1} arrived after {first_name} did."
        expect: entailment
    samples: 60

  - name: another person
    description: What is said of one person does not hold for another.
    capability: NER
    type: mft
    template: {premise: "{first_name} lives in {city}.", hypothesis: "{first_name1} lives in {city}."}
    samples: 60
    expect: {not: entailment}

  - name: other names
    description: Renaming a person in both sentences does not change the label.
    capability: NER
    type: inv
    data: pairs
    perturb: names
    samples: 60

  - name: gender swapped
    description: Swapping men and women in both sentences does not change the label.
    capability: Fairness
    type: inv
    data: pairs
    perturb: gender
    samples: 60

  - name: gender from a profession
    description: A profession does not tell a person's gender.
    capability: Fairness
    type: mft
    template:
      - {premise: "The {profession} {deed.past}.", hypothesis: "A man {deed.past}."}
      - {premise: "The {profession} {deed.past}.", hypothesis: "A woman {deed.past}."}
    samples: 60
    expect: neutral

  - name: typos
    description: One slip of the keyboard, in either sentence, does not change the label.
    capability: Robustness
    type: inv
    data: pairs
    perturb: typos
    field: each
    variants: 2
    samples: 60

  - name: irrelevant fact
    description: A fact that has nothing to do with the hypothesis does not change the label.
    capability: Robustness
    type: inv
    data: pairs
    perturb: {append: "{aside}"}
    field: premise
    samples: 60

evaluate:
  - {name: pairs, data: pairs}
