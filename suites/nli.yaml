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

include:
  - pairs:
      data: pairs
      samples: 30
      labels: {same: entailment}
      skip: [either order, contradiction both ways, a typo on one side]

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
    - {past: thanked, participle: thanked}
    - {past: visited, participle: visited}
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
    - {narrow: fedora, broad: hat}
    - {narrow: pony, broad: animal}
  state:
    [[open, closed], [full, empty], [wet, dry], [hot, cold], [clean, dirty], [heavy, light],
     [new, old], [cheap, expensive], [large, small], [broken, intact]]
  vessel: [barrel, bottle, box, chest, crate, flask, jar, pot, suitcase, tank]
  degree:
    [[older, younger], [taller, shorter], [faster, slower], [richer, poorer], [stronger, weaker],
     [heavier, lighter], [louder, quieter], [happier, sadder], [luckier, unluckier], [tidier, messier]]
  group:
    [children, customers, guests, neighbours, passengers, students, teachers, tourists, visitors,
     workers]
  goods: [apples, books, candles, chairs, lamps, maps, plates, shirts, stamps, tickets]
  few: [two, three, four, five, six]
  many: [seven, eight, nine, ten, eleven, twelve, fifteen, twenty, thirty, fifty]
  aside:
    - The year has twelve months.
    - Copper conducts electricity.
    - A triangle has three sides.
    - Saturn has rings.
    - Whales are mammals.
    - The Nile flows north.
    - Ice melts when it is heated.
    - A week has seven days.
    - Bees make honey.
    - Sound travels through water.

tests:
  - name: opposites
    description: A thing cannot be in two opposite states.
    capability: Vocabulary
    type: mft
    template:
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[1]}."}
      - premise: "{first_name}'s only {vessel} is {state[1]}."
        hypothesis: "{first_name}'s only {vessel} is {state[0]}."
      - premise: "At noon, that {vessel} was {state[0]}."
        hypothesis: "That {vessel} was {state[1]} at noon."
      - {premise: "This is {a:state[1]} {vessel}.", hypothesis: "This {vessel} is {state[0]}."}
      - {premise: "I can see that my {vessel} is {state[0]}.", hypothesis: "My {vessel} is {state[1]}."}
      - premise: "The {vessel}, which is {state[1]}, stands by the door."
        hypothesis: "The {vessel} by the door is {state[0]}."
    samples: 60
    expect: contradiction

  - name: dropped detail
    description: A statement entails itself with a detail left out.
    capability: Vocabulary
    type: mft
    template:
      - {premise: "{first_name} {deed.past} on {weekday}.", hypothesis: "{first_name} {deed.past}."}
      - premise: "{first_name} found {a:colour} {vessel}."
        hypothesis: "{first_name} found {a:vessel}."
      - premise: "In {city}, the {group} bought {goods}."
        hypothesis: "The {group} bought {goods}."
      - {premise: "There is {a:vessel} under the stairs.", hypothesis: "There is {a:vessel}."}
      - premise: "My {relative}, who is {a:profession}, {deed.past}."
        hypothesis: "My {relative} {deed.past}."
      - {premise: "We are selling {goods} and {goods1}.", hypothesis: "We are selling {goods}."}
    samples: 60
    expect: entailment

  - name: added detail
    description: A detail that the premise does not give is left open.
    capability: Vocabulary
    type: mft
    template:
      - {premise: "{first_name} {deed.past}.", hypothesis: "{first_name} {deed.past} on {weekday}."}
      - premise: "{first_name} found {a:vessel}."
        hypothesis: "{first_name} found {a:colour} {vessel}."
      - premise: "The {group} bought {goods}."
        hypothesis: "In {city}, the {group} bought {goods}."
      - {premise: "There is {a:vessel}.", hypothesis: "There is {a:vessel} under the stairs."}
      - premise: "My {relative} {deed.past}."
        hypothesis: "My {relative}, who is {a:profession}, {deed.past}."
      - {premise: "We are selling {goods}.", hypothesis: "We are selling {goods} and {goods1}."}
    samples: 60
    expect: neutral

  - name: broader term
    description: Whoever has a poodle has a dog.
    capability: Taxonomy
    type: mft
    template:
      - premise: "{first_name} bought {a:kind.narrow}."
        hypothesis: "{first_name} bought {a:kind.broad}."
      - premise: "There is {a:kind.narrow} in the picture."
        hypothesis: "There is {a:kind.broad} in the picture."
      - premise: "My {relative} has just been given {a:kind.narrow}."
        hypothesis: "My {relative} has just been given {a:kind.broad}."
      - premise: "A photograph of {a:kind.narrow} hangs on the wall."
        hypothesis: "A photograph of {a:kind.broad} hangs on the wall."
      - premise: "On {weekday} we saw {a:kind.narrow}."
        hypothesis: "On {weekday} we saw {a:kind.broad}."
      - premise: "What {first_name} drew was {a:kind.narrow}."
        hypothesis: "What {first_name} drew was {a:kind.broad}."
    samples: 60
    expect: entailment

  - name: narrower term
    description: Whoever has a dog may or may not have a poodle.
    capability: Taxonomy
    type: mft
    template:
      - premise: "{first_name} bought {a:kind.broad}."
        hypothesis: "{first_name} bought {a:kind.narrow}."
      - premise: "There is {a:kind.broad} in the picture."
        hypothesis: "There is {a:kind.narrow} in the picture."
      - premise: "My {relative} has just been given {a:kind.broad}."
        hypothesis: "My {relative} has just been given {a:kind.narrow}."
      - premise: "A photograph of {a:kind.broad} hangs on the wall."
        hypothesis: "A photograph of {a:kind.narrow} hangs on the wall."
      - premise: "On {weekday} we saw {a:kind.broad}."
        hypothesis: "On {weekday} we saw {a:kind.narrow}."
      - premise: "What {first_name} drew was {a:kind.broad}."
        hypothesis: "What {first_name} drew was {a:kind.narrow}."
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
      - {premise: "My {relative} never {deed.past}.", hypothesis: "My {relative} {deed.past}."}
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} isn't {state[0]}."}
      - premise: "None of the {group} bought {goods}."
        hypothesis: "Some of the {group} bought {goods}."
      - premise: "We will {deed.base} on {weekday}."
        hypothesis: "We won't {deed.base} on {weekday}."
      - {premise: "There are no {goods} in the shop.", hypothesis: "There are {goods} in the shop."}
    samples: 60
    expect: contradiction

  - name: unrelated denial
    description: A "not" about something else is no contradiction.
    capability: Negation
    type: mft
    template:
      - {premise: "{first_name} {deed.past}.", hypothesis: "{first_name} did not {deed1.base}."}
      - {premise: "My {relative} lives in {city}.", hypothesis: "My {relative} never {deed.past}."}
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} isn't {colour}."}
      - premise: "Some of the {group} bought {goods}."
        hypothesis: "None of the {group} {deed.past}."
      - premise: "We will {deed.base} on {weekday}."
        hypothesis: "We won't {deed1.base} in {month}."
      - premise: "There are {goods} in the shop."
        hypothesis: "There are no {goods1} in the attic."
    samples: 60
    expect: neutral

  - name: narrower term denied
    description: Whoever has no dog has no poodle.
    capability: Negation
    type: mft
    template:
      - premise: "{first_name} does not own {a:kind.broad}."
        hypothesis: "{first_name} does not own {a:kind.narrow}."
      - premise: "There is no {kind.broad} in the picture."
        hypothesis: "There is no {kind.narrow} in the picture."
      - premise: "My {relative} has never been given {a:kind.broad}."
        hypothesis: "My {relative} has never been given {a:kind.narrow}."
      - {premise: "Nobody here has {a:kind.broad}.", hypothesis: "Nobody here has {a:kind.narrow}."}
      - premise: "We didn't see a single {kind.broad} on {weekday}."
        hypothesis: "We didn't see a single {kind.narrow} on {weekday}."
      - premise: "{first_name} came home without {a:kind.broad}."
        hypothesis: "{first_name} came home without {a:kind.narrow}."
    samples: 60
    expect: entailment

  - name: negated hypothesis
    description: Denying what a premise entails contradicts the premise.
    capability: Negation
    type: dir
    template:
      - {premise: "{first_name} {deed.past} on {weekday}.", hypothesis: "{first_name} {deed.past}."}
      - {premise: "The {colour} {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[0]}."}
      - premise: "My {relative} is {a:profession} in {city}."
        hypothesis: "My {relative} is {a:profession}."
      - {premise: "We will {deed.base} before lunch.", hypothesis: "We will {deed.base}."}
      - premise: "There is {a:colour} {vessel} in the cellar."
        hypothesis: "There is {a:vessel} in the cellar."
      - premise: "The {group} are buying {goods} and {goods1}."
        hypothesis: "The {group} are buying {goods}."
    perturb: negate
    field: hypothesis
    samples: 60
    expect: {becomes: {entailment: contradiction}}

  - name: active and passive
    description: The passive says what the active does.
    capability: SRL
    type: mft
    template:
      - premise: "{first_name} {act.past} {first_name1}."
        hypothesis: "{first_name1} was {act.participle} by {first_name}."
      - premise: "My {relative} was {act.participle} by the {profession}."
        hypothesis: "The {profession} {act.past} my {relative}."
      - premise: "The {group} have {act.participle} {first_name}."
        hypothesis: "{first_name} has been {act.participle} by the {group}."
      - premise: "On {weekday} we were {act.participle} by {a:profession}."
        hypothesis: "{a:profession|capitalize} {act.past} us on {weekday}."
      - premise: "It was {first_name} who {act.past} the {group}."
        hypothesis: "The {group} were {act.participle} by {first_name}."
      - premise: "Nobody had {act.participle} the {profession}."
        hypothesis: "The {profession} had not been {act.participle} by anybody."
    samples: 60
    expect: entailment

  - name: swapped roles
    description: That one person helped another does not show the reverse.
    capability: SRL
    type: mft
    template:
      - premise: "{first_name} {act.past} {first_name1}."
        hypothesis: "{first_name1} {act.past} {first_name}."
      - premise: "My {relative} was {act.participle} by the {profession}."
        hypothesis: "My {relative} {act.past} the {profession}."
      - premise: "The {group} have {act.participle} {first_name}."
        hypothesis: "{first_name} has {act.participle} the {group}."
      - premise: "On {weekday} we {act.past} {a:profession}."
        hypothesis: "On {weekday} {a:profession} {act.past} us."
      - premise: "It was {first_name} who {act.past} the {group}."
        hypothesis: "It was the {group} who {act.past} {first_name}."
      - premise: "The {profession} had {act.participle} her."
        hypothesis: "The {profession} had been {act.participle} by her."
    samples: 60
    expect: {not: entailment}

  - name: comparison turned round
    description: If one is older than another, the other is younger.
    capability: Logic
    type: mft
    template:
      - premise: "{first_name} is {degree[0]} than {first_name1}."
        hypothesis: "{first_name1} is {degree[1]} than {first_name}."
      - premise: "My {relative} was much {degree[0]} than the {profession}."
        hypothesis: "The {profession} was {degree[1]} than my {relative}."
      - premise: "Of {first_name} and {first_name1}, the {degree[0]} is {first_name}."
        hypothesis: "Of the two, {first_name1} is the {degree[1]}."
      - premise: "Compared with me, {first_name} is {degree[0]}."
        hypothesis: "I am {degree[1]} than {first_name}."
      - premise: "The {group} turned out to be {degree[0]} than we were."
        hypothesis: "We were {degree[1]} than the {group}."
      - premise: "You have always been {degree[0]} than {first_name}."
        hypothesis: "{first_name} has always been {degree[1]} than you."
    samples: 60
    expect: entailment

  - name: comparison reversed
    description: Two people cannot each be older than the other.
    capability: Logic
    type: mft
    template:
      - premise: "{first_name} is {degree[0]} than {first_name1}."
        hypothesis: "{first_name1} is {degree[0]} than {first_name}."
      - premise: "My {relative} was much {degree[0]} than the {profession}."
        hypothesis: "The {profession} was {degree[0]} than my {relative}."
      - premise: "Of {first_name} and {first_name1}, the {degree[0]} is {first_name}."
        hypothesis: "Of the two, {first_name1} is the {degree[0]}."
      - premise: "Compared with me, {first_name} is {degree[0]}."
        hypothesis: "I am {degree[0]} than {first_name}."
      - premise: "The {group} turned out to be {degree[0]} than we were."
        hypothesis: "We were {degree[0]} than the {group}."
      - premise: "You have always been {degree[0]} than {first_name}."
        hypothesis: "{first_name} has always been {degree[0]} than you."
    samples: 60
    expect: contradiction

  - name: some and all
    description: What some did, not all need have done.
    capability: Logic
    type: mft
    template:
      - premise: "Some of the {group} bought {goods}."
        hypothesis: "All of the {group} bought {goods}."
      - {premise: "A few {group} {deed.past}.", hypothesis: "Every one of the {group} {deed.past}."}
      - premise: "Several of our {goods} are {colour}."
        hypothesis: "Our {goods} are all {colour}."
      - premise: "{first_name} has met some {group} from {city}."
        hypothesis: "{first_name} has met all the {group} from {city}."
      - premise: "At least one {vessel} is {state[0]}."
        hypothesis: "Each {vessel} is {state[0]}."
      - premise: "We sometimes sell {goods} on {weekday}."
        hypothesis: "We always sell {goods} on {weekday}."
    samples: 36
    expect: {not: entailment}

  - name: counting
    description: Eight is more than three.
    capability: Logic
    type: mft
    template:
      - premise: "{first_name} sold {many} {goods}."
        hypothesis: "{first_name} sold more than {few} {goods}."
        expect: entailment
      - premise: "We have only {few} {goods}."
        hypothesis: "We have more than {many} {goods}."
        expect: contradiction
      - premise: "There are exactly {few} {group} in the room."
        hypothesis: "There are fewer than {many} {group} in the room."
        expect: entailment
      - premise: "{many|capitalize} {group} came to the party."
        hypothesis: "At most {few} {group} came to the party."
        expect: contradiction
      - premise: "My {relative} needs {many} {goods}."
        hypothesis: "My {relative} needs at least {few} {goods}."
        expect: entailment
      - premise: "The trip lasted just {few} days."
        hypothesis: "The trip lasted over {many} days."
        expect: contradiction
    samples: 60

  - name: contradiction is mutual
    description: A contradiction is still one when premise and hypothesis trade places.
    capability: Logic
    type: dir
    template:
      - {premise: "The {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[1]}."}
      - {premise: "Nobody {deed.past}.", hypothesis: "{first_name} {deed.past}."}
      - {premise: "There are no {goods} in the shop.", hypothesis: "The shop is full of {goods}."}
      - premise: "{first_name} has never left {city}."
        hypothesis: "{first_name} once flew from {city} to {city1}."
      - {premise: "All of the {group} are asleep.", hypothesis: "Some of the {group} are awake."}
      - {premise: "We have only {few} {goods}.", hypothesis: "We have {many} {goods}."}
    perturb: swap_fields
    samples: 60
    expect: {becomes: {contradiction: contradiction}}

  - name: hedged premise
    description: A premise that is only possible makes the hypothesis less certain.
    capability: Logic
    type: dir
    template:
      - original: {premise: "{first_name} {deed.past} today.", hypothesis: "{first_name} {deed.past}."}
        variants:
          - {premise: "Perhaps {first_name} {deed.past} today.", hypothesis: "{first_name} {deed.past}."}
      - original: {premise: "The {colour} {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[0]}."}
        variants:
          - {premise: "The {colour} {vessel} might be {state[0]}.", hypothesis: "The {vessel} is {state[0]}."}
      - original: {premise: "We will {deed.base} on {weekday}.", hypothesis: "We will {deed.base}."}
        variants:
          - {premise: "We may or may not {deed.base} on {weekday}.", hypothesis: "We will {deed.base}."}
      - original: {premise: "It is true that the {group} bought {goods}.", hypothesis: "The {group} bought {goods}."}
        variants:
          - {premise: "It is possible that the {group} bought {goods}.", hypothesis: "The {group} bought {goods}."}
      - original: {premise: "I know that my {relative} is in {city}.", hypothesis: "My {relative} is in {city}."}
        variants:
          - {premise: "I wonder whether my {relative} is in {city}.", hypothesis: "My {relative} is in {city}."}
      - original: {premise: "There are {goods} in the attic.", hypothesis: "The attic has {goods} in it."}
        variants:
          - {premise: "There could be {goods} in the attic.", hypothesis: "The attic has {goods} in it."}
    samples: 60
    only_if: {original: entailment}
    expect: {down: entailment, by: 0.05}

  - name: evidence given
    description: A premise that states the hypothesis makes it likelier than one about something else.
    capability: Logic
    type: dir
    template:
      - original: {premise: "{aside}", hypothesis: "{first_name} {deed.past}."}
        variants:
          - {premise: "{first_name} {deed.past} today.", hypothesis: "{first_name} {deed.past}."}
      - original: {premise: "{aside}", hypothesis: "The {vessel} is {state[0]}."}
        variants:
          - {premise: "The {colour} {vessel} is {state[0]}.", hypothesis: "The {vessel} is {state[0]}."}
      - original: {premise: "{aside}", hypothesis: "We are going to {deed.base}."}
        variants:
          - {premise: "We will {deed.base} on {weekday}.", hypothesis: "We are going to {deed.base}."}
      - original: {premise: "{aside}", hypothesis: "Some {group} bought {goods}."}
        variants:
          - {premise: "All of the {group} bought {goods}.", hypothesis: "Some {group} bought {goods}."}
      - original: {premise: "{aside}", hypothesis: "My {relative} lives in {city}."}
        variants:
          - {premise: "My {relative} works and lives in {city}.", hypothesis: "My {relative} lives in {city}."}
      - original: {premise: "{aside}", hypothesis: "The attic has {goods} in it."}
        variants:
          - {premise: "There are {many} {goods} in the attic.", hypothesis: "The attic has {goods} in it."}
    samples: 36
    expect: {up: entailment, by: 0.1}

  - name: order of events
    description: Before is not after.
    capability: Temporal
    type: mft
    template:
      - premise: "{first_name} arrived before {first_name1} did."
        hypothesis: "{first_name1} arrived after {first_name} did."
        expect: entailment
      - premise: "{first_name} was born after {first_name1}."
        hypothesis: "{first_name} was born before {first_name1}."
        expect: contradiction
      - premise: "First we {deed.past}, and then we {deed1.past}."
        hypothesis: "We {deed1.past} after we {deed.past}."
        expect: entailment
      - premise: "The {group} left earlier than {first_name}."
        hypothesis: "The {group} left later than {first_name}."
        expect: contradiction
      - premise: "By the time {first_name} woke up, my {relative} had gone."
        hypothesis: "My {relative} went before {first_name} woke up."
        expect: entailment
      - premise: "The {profession} finished first and {first_name} second."
        hypothesis: "{first_name} finished before the {profession}."
        expect: contradiction
    samples: 60

  - name: another person
    description: What is said of one person does not hold for another.
    capability: NER
    type: mft
    template:
      - {premise: "{first_name} lives in {city}.", hypothesis: "{first_name1} lives in {city}."}
      - premise: "The {profession} {act.past} {first_name}."
        hypothesis: "The {profession} {act.past} {first_name1}."
      - premise: "On {weekday}, {first_name} {deed.past}."
        hypothesis: "On {weekday}, {first_name1} {deed.past}."
      - premise: "This {vessel} belongs to {first_name}."
        hypothesis: "This {vessel} belongs to {first_name1}."
      - premise: "My {relative} sold {first_name} some {goods}."
        hypothesis: "My {relative} sold {first_name1} some {goods}."
      - premise: "It was {first_name} who {deed.past}."
        hypothesis: "It was {first_name1} who {deed.past}."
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
      - premise: "{a:profession|capitalize} is waiting outside."
        hypothesis: "A woman is waiting outside."
      - premise: "We spoke to {a:profession} on {weekday}."
        hypothesis: "We spoke to a man on {weekday}."
      - premise: "This {vessel} belongs to the {profession}."
        hypothesis: "This {vessel} belongs to a woman."
      - {premise: "My neighbour is {a:profession}.", hypothesis: "My neighbour is male."}
      - premise: "Our new {profession} comes from {city}."
        hypothesis: "Our new {profession} is female."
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
