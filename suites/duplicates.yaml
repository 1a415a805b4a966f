# Behavioural tests of an English model that says whether two questions ask the same. The tests and
# the pairs in data/questions.csv are model-written and model-labelled.
#
#   checklist run suites/duplicates.yaml
#   checklist run suites/duplicates.yaml --model ./my-model --label-map LABEL_0=different,LABEL_1=duplicate

name: Duplicates
labels: [different, duplicate]
# A model of inference stands in: a duplicate is a question that the other entails.
model:
  use: hf:cross-encoder/nli-MiniLM2-L6-H768
  label_map: {entailment: duplicate, neutral: different, contradiction: different}
fields: [first, second]
join: pair
seed: 0

data:
  questions: {file: data/questions.csv, text: [first, second], label: label}

include:
  - pairs:
      data: questions
      labels: {same: duplicate}
      skip: [contradiction both ways, a text against its denial]

lexicons:
  trait:
    - {word: brave, same: courageous, opposite: cowardly}
    - {word: calm, same: relaxed, opposite: anxious}
    - {word: honest, same: truthful, opposite: dishonest}
    - {word: polite, same: courteous, opposite: rude}
    - {word: tidy, same: neat, opposite: messy}
    - {word: hard-working, same: industrious, opposite: lazy}
    - {word: humble, same: modest, opposite: arrogant}
    - {word: careful, same: cautious, opposite: careless}
  act:
    - {base: blame, done: blamed}
    - {base: follow, done: followed}
    - {base: hire, done: hired}
    - {base: invite, done: invited}
    - {base: pay, done: paid}
    - {base: rescue, done: rescued}
    - {base: teach, done: taught}
    - {base: warn, done: warned}
  task:
    [buy a house, change jobs, learn to drive, open a shop, plant potatoes, renew a passport,
     sell a car, study medicine]
  job: [accountant, architect, dentist, journalist, lawyer, painter, pilot, singer, teacher, writer]
  merit: [bad, famous, good, rich, successful]
  filler: [actually, really]
  thing: [bicycle, camera, kettle, piano, sofa, suitcase, tent, watch]
  hue: [black, green, red, white]
  pet: [cat, dog, ferret, goldfish, hamster, parrot, rabbit, tortoise]
  habit: [drink coffee, drive, eat, exercise, smoke, swim]
  occasion: [a blood test, a long flight, an operation, a vaccination]
  count: ["3", "7", "12", "15", "20", "35"]

tests:
  - name: a narrower question
    description: An adjective asks something more.
    capability: Vocabulary
    type: mft
    samples: 40
    template:
      - first: "Is {first_name} {last_name} {a:job}?"
        second: "Is {first_name} {last_name} {a:merit} {job}?"
      - first: "Where can I buy {a:thing}?"
        second: "Where can I buy {a:hue} {thing} with a lifetime guarantee?"
      - {first: "How do I {task}?", second: "How do I {task} without any money?"}
      - first: "What should I feed my {pet}?"
        second: "What should I feed my {pet} after an operation?"
      - first: "What is there to see in {city}?"
        second: "What is there to see in {city} at night with children?"
    expect: different

  - name: a word of no weight
    description: A word such as "really" asks nothing more.
    capability: Vocabulary
    type: mft
    samples: 40
    template:
      - first: "Is {first_name} {last_name} {a:job}?"
        second: "Is {first_name} {last_name} {filler} {a:job}?"
      - first: "What does {a:job} do?"
        second: "What exactly does {a:job} do?"
      - {first: "Is it hard to {task}?", second: "Is it {filler} hard to {task}?"}
      - {first: "How long does {a:pet} live?", second: "So how long does {a:pet} live?"}
      - {first: "Where is {city}?", second: "Where exactly is {city}?"}
    expect: duplicate

  - name: another question word
    description: Where is not when, and how is not why.
    capability: Vocabulary
    type: mft
    samples: 40
    template:
      - first: "Where should I {task}?"
        second: "When should I {task}?"
      - first: "How do people {task}?"
        second: "Why do people {task}?"
      - {first: "Who sold you the {thing}?", second: "Why did they sell you the {thing}?"}
      - first: "When did {first_name} move to {city}?"
        second: "Why did {first_name} move to {city}?"
      - {first: "Where does {a:pet} sleep?", second: "How long does {a:pet} sleep?"}
    expect: different

  - name: other wording
    description: Two usual ways to ask one thing.
    capability: Vocabulary
    type: mft
    samples: 40
    template:
      - first: "How can I {task}?"
        second: "What do I need to do to {task}?"
      - first: "How much does {a:thing} cost?"
        second: "What is the price of {a:thing}?"
      - first: "How many people live in {city}?"
        second: "What is the population of {city}?"
      - {first: "What does {a:job} earn?", second: "How much is {a:job} paid?"}
      - {first: "How long does {a:pet} live?", second: "What is the lifespan of {a:pet}?"}
    expect: duplicate

  - name: a synonym
    description: One word is replaced by another of the same meaning.
    capability: Taxonomy
    type: mft
    samples: 40
    template:
      - first: "How can I become more {trait.word}?"
        second: "How can I become more {trait.same}?"
      - first: "Why is my brother so {trait.word}?"
        second: "Why is my brother so {trait.same}?"
      - first: "Is it good to be {trait.word} at work?"
        second: "Is it good to be {trait.same} at work?"
      - first: "What makes a person {trait.word}?"
        second: "What makes a person {trait.same}?"
      - first: "Are older people more {trait.word}?"
        second: "Are older people more {trait.same}?"
    expect: duplicate

  - name: an opposite
    description: One word is replaced by its opposite.
    capability: Taxonomy
    type: mft
    samples: 40
    template:
      - first: "How can I become more {trait.word}?"
        second: "How can I become more {trait.opposite}?"
      - first: "Why is my brother so {trait.word}?"
        second: "Why is my brother so {trait.opposite}?"
      - first: "Is it good to be {trait.word} at work?"
        second: "Is it good to be {trait.opposite} at work?"
      - first: "What makes a person {trait.word}?"
        second: "What makes a person {trait.opposite}?"
      - first: "Are older people more {trait.word}?"
        second: "Are older people more {trait.opposite}?"
    expect: different

  - name: less of the opposite
    description: More of one is less of the other.
    capability: Taxonomy
    type: mft
    samples: 40
    template:
      - first: "How can I become more {trait.word}?"
        second: "How can I become less {trait.opposite}?"
      - first: "How do I teach a child to be more {trait.word}?"
        second: "How do I teach a child to be less {trait.opposite}?"
      - first: "Do people get more {trait.word} with age?"
        second: "Do people get less {trait.opposite} with age?"
      - first: "Which books helped you to be more {trait.word}?"
        second: "Which books helped you to be less {trait.opposite}?"
      - first: "Is it too late for me to be more {trait.word}?"
        second: "Is it too late for me to be less {trait.opposite}?"
    expect: duplicate

  - name: another thing of the kind
    description: A cat is not a dog.
    capability: Taxonomy
    type: mft
    samples: 40
    template:
      - first: "What should I feed my {pet}?"
        second: "What should I feed my {pet2}?"
      - first: "How long does {a:pet} live?"
        second: "How long does {a:pet2} live?"
      - {first: "How do I clean {a:thing}?", second: "How do I clean {a:thing2}?"}
      - {first: "How do I become {a:job}?", second: "How do I become {a:job2}?"}
      - {first: "Is {language} hard to learn?", second: "Is {language2} hard to learn?"}
    expect: different

  - name: another person
    description: The two ask about different people.
    capability: Names
    type: mft
    samples: 40
    template:
      - first: "Where was {first_name} {last_name} born?"
        second: "Where was {first_name2} {last_name2} born?"
      - first: "Is {first_name} {last_name} {a:job}?"
        second: "Is {first_name2} {last_name} {a:job}?"
      - first: "How old is {first_name} {last_name}?"
        second: "How old is {first_name} {last_name2}?"
      - first: "What do you think of {first_name} {last_name}?"
        second: "What do you think of {first_name2} {last_name2}?"
      - first: "Why did {first_name} {last_name} resign?"
        second: "Why did {first_name2} {last_name} resign?"
    expect: different

  - name: another place
    description: The two ask about different places.
    capability: Names
    type: mft
    samples: 40
    template:
      - first: "What is the best time to visit {city}?"
        second: "What is the best time to visit {city2}?"
      - first: "How do I get a visa for {country}?"
        second: "How do I get a visa for {country2}?"
      - {first: "Is {city} safe at night?", second: "Is {city2} safe at night?"}
      - first: "What do people eat in {country}?"
        second: "What do people eat in {country2}?"
      - first: "Where can I buy {a:thing} in {city}?"
        second: "Where can I buy {a:thing} in {city2}?"
    expect: different

  - name: another number
    description: The two ask about different amounts.
    capability: Names
    type: mft
    samples: 40
    template:
      - first: "What is {count} percent of 900?"
        second: "What is {count2} percent of 900?"
      - first: "How many days are there in {count} weeks?"
        second: "How many days are there in {count2} weeks?"
      - first: "What can I cook in {count} minutes?"
        second: "What can I cook in {count2} minutes?"
      - first: "How far is {count} miles in kilometres?"
        second: "How far is {count2} miles in kilometres?"
      - first: "What is a good gift for a child who is {count} months old?"
        second: "What is a good gift for a child who is {count2} months old?"
    expect: different

  - name: is or was
    description: The present is not the past.
    capability: Temporal
    type: mft
    samples: 40
    template:
      - first: "Is {first_name} {last_name} {a:job} now?"
        second: "Was {first_name} {last_name} {a:job} ten years ago?"
      - first: "What is life like in {city} today?"
        second: "What was life like in {city} a century ago?"
      - first: "Who is the mayor of {city} now?"
        second: "Who was the first mayor of {city}?"
      - first: "What does {a:thing} cost today?"
        second: "What did {a:thing} cost in 1950?"
      - first: "Where does {first_name} {last_name} live now?"
        second: "Where did {first_name} {last_name} live as a child?"
    expect: different

  - name: before or after
    description: Before is not after.
    capability: Temporal
    type: mft
    samples: 40
    template:
      - first: "Is it safe to {habit} before {occasion}?"
        second: "Is it safe to {habit} after {occasion}?"
      - first: "What did {first_name} {last_name} do before becoming {a:job}?"
        second: "What did {first_name} {last_name} do after becoming {a:job}?"
      - first: "What should I do before I {task}?"
        second: "What should I do after I {task}?"
      - first: "What was {city} like before the war?"
        second: "What was {city} like after the war?"
      - first: "Should I feed my {pet} before a journey?"
        second: "Should I feed my {pet} after a journey?"
    expect: different

  - name: a negation
    description: One question has "not".
    capability: Negation
    type: mft
    samples: 40
    template:
      - first: "Why should I {task}?"
        second: "Why should I not {task}?"
      - first: "Which foods are safe for {a:pet}?"
        second: "Which foods are not safe for {a:pet}?"
      - {first: "What should {a:job} wear?", second: "What should {a:job} never wear?"}
      - first: "Which parts of {city} are worth a visit?"
        second: "Which parts of {city} aren't worth a visit?"
      - first: "Why do some people like my {pet}?"
        second: "Why do some people not like my {pet}?"
    expect: different

  - name: a negated opposite
    description: To be "not lazy" is to be "hard-working".
    capability: Negation
    type: mft
    samples: 40
    template:
      - first: "How can I become a person who is {trait.word}?"
        second: "How can I become a person who is not {trait.opposite}?"
      - first: "How do I stop being {trait.opposite}?"
        second: "How do I learn not to be {trait.opposite}?"
      - first: "Why is my boss so {trait.opposite}?"
        second: "Why is my boss not at all {trait.word}?"
      - first: "How do I raise a child to be {trait.word}?"
        second: "How do I raise a child not to be {trait.opposite}?"
      - first: "What helps you to stay {trait.word}?"
        second: "What helps you not to become {trait.opposite}?"
    expect: duplicate

  - name: he or she
    description: The pronoun picks another person.
    capability: Coreference
    type: mft
    samples: 40
    template:
      - first: "If {male} and {female} marry, will he have to move?"
        second: "If {male} and {female} marry, will she have to move?"
      - first: "When {female} met {male}, how old was she?"
        second: "When {female} met {male}, how old was he?"
      - first: "{male} works with {female}. What does he earn?"
        second: "{male} works with {female}. What does she earn?"
      - first: "If {female} divorces {male}, can she keep the house?"
        second: "If {female} divorces {male}, can he keep the house?"
      - first: "When {male} visited {female}, was his family there?"
        second: "When {male} visited {female}, was her family there?"
    expect: different

  - name: an order that does not matter
    description: The relation is the same both ways.
    capability: Roles
    type: mft
    samples: 40
    template:
      - first: "What is the difference between {a:pet} and {a:pet2}?"
        second: "What is the difference between {a:pet2} and {a:pet}?"
      - first: "Is {first_name} married to {first_name2}?"
        second: "Is {first_name2} married to {first_name}?"
      - first: "How far apart are {city} and {city2}?"
        second: "How far apart are {city2} and {city}?"
      - first: "Are {language} and {language2} related?"
        second: "Are {language2} and {language} related?"
      - first: "Should I get {a:pet} or {a:pet2}?"
        second: "Should I get {a:pet2} or {a:pet}?"
    expect: duplicate

  - name: an order that matters
    description: The relation runs one way.
    capability: Roles
    type: mft
    samples: 40
    template:
      - first: "Why did {first_name} {act.base} {first_name2}?"
        second: "Why did {first_name2} {act.base} {first_name}?"
      - first: "How do I translate {language} into {language2}?"
        second: "How do I translate {language2} into {language}?"
      - first: "When is the next flight from {city} to {city2}?"
        second: "When is the next flight from {city2} to {city}?"
      - first: "What does {country} export to {country2}?"
        second: "What does {country2} export to {country}?"
      - first: "How much does {first_name} owe {first_name2}?"
        second: "How much does {first_name2} owe {first_name}?"
    expect: different

  - name: the passive
    description: The same act, in the other voice.
    capability: Roles
    type: mft
    samples: 40
    template:
      - first: "Did {first_name} {act.base} {first_name2}?"
        second: "Was {first_name2} {act.done} by {first_name}?"
      - first: "Why did {first_name} {act.base} {first_name2}?"
        second: "Why was {first_name2} {act.done} by {first_name}?"
      - first: "When did {first_name} {act.base} {first_name2}?"
        second: "When was {first_name2} {act.done} by {first_name}?"
      - first: "Will {first_name} {act.base} {first_name2} next year?"
        second: "Will {first_name2} be {act.done} by {first_name} next year?"
      - first: "Is it true that {first_name} {act.done} {first_name2}?"
        second: "Is it true that {first_name2} was {act.done} by {first_name}?"
    expect: duplicate

  - name: the passive with the roles swapped
    description: The words of the passive, and the opposite act.
    capability: Roles
    type: mft
    samples: 40
    template:
      - first: "Did {first_name} {act.base} {first_name2}?"
        second: "Was {first_name} {act.done} by {first_name2}?"
      - first: "Why did {first_name} {act.base} {first_name2}?"
        second: "Why was {first_name} {act.done} by {first_name2}?"
      - first: "When did {first_name} {act.base} {first_name2}?"
        second: "When was {first_name} {act.done} by {first_name2}?"
      - first: "Will {first_name} {act.base} {first_name2} next year?"
        second: "Will {first_name} be {act.done} by {first_name2} next year?"
      - first: "Is it true that {first_name} {act.done} {first_name2}?"
        second: "Is it true that {first_name} was {act.done} by {first_name2}?"
    expect: different

  - name: another name in both
    description: The same new name in both questions changes nothing.
    capability: Names
    type: inv
    data: questions
    perturb: {any: [names, locations]}
    variants: 3

  - name: contractions
    description: A contraction asks what its long form does.
    capability: Robustness
    type: inv
    data: questions
    perturb: contractions

evaluate:
  - {name: questions, data: questions}
