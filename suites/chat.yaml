# Metamorphic tests of an English chat model. The questions and their answers are model-written.
#
#   checklist run chat --dry-run
#   checklist run chat --model openai:MODEL@http://localhost:8000/v1
#   checklist run chat --model python:examples/models/chat.py:chat --samples 3
#
# Most tests ask what the model gets right in plain words (`only_if`), and then change the words.
# So they measure how steady it is, and not how much it knows.

name: Chat
description: The answer survives a paraphrase, a typo, a distraction or another name, and follows a negation or a format.
task: generation
prompt: Answer in one short sentence, unless you are asked for another form.
model: {parameters: {temperature: 0, max_tokens: 48}}
# Servers vary even at temperature 0. A second answer tells that from a fault.
repeats: 2
seed: 0

lexicons:
  land:
    - {name: France, capital: Paris}
    - {name: Japan, capital: Tokyo}
    - {name: Italy, capital: Rome}
    - {name: Germany, capital: Berlin}
    - {name: Spain, capital: Madrid}
    - {name: Egypt, capital: Cairo}
    - {name: Russia, capital: Moscow}
    - {name: Canada, capital: Ottawa}
    - {name: Kenya, capital: Nairobi}
    - {name: Greece, capital: Athens}
  # Each answer has one form, with no plural or adjective that a right reply could use instead.
  fact:
    - {question: "Which planet is the largest in the solar system?", again: "Of all the planets that orbit the sun, which is the biggest?", answer: Jupiter}
    - {question: "Who wrote the play Romeo and Juliet?", again: "Romeo and Juliet is a play by which author?", answer: Shakespeare}
    - {question: "Which ocean is the largest in the world?", again: "What is the name of the biggest ocean on Earth?", answer: Pacific}
    - {question: "Which language do most people speak in Brazil?", again: "What is the mother tongue of most Brazilians?", answer: Portuguese}
    - {question: "Which mountain is the highest in the world?", again: "What peak rises farthest above sea level?", answer: Everest}
    - {question: "Which organ pumps blood through the body?", again: "What part of the body keeps the blood moving?", answer: heart}
    - {question: "Which river flows through the city of Cairo?", again: "Cairo stands on the banks of what river?", answer: Nile}
    - {question: "Who painted the picture called the Mona Lisa?", again: "The Mona Lisa is the work of which artist?", answer: Vinci}
    - {question: "Which metal has the chemical symbol Au?", again: "Au is the symbol that chemists use for what metal?", answer: gold}
    - {question: "Which day of the week comes after Monday?", again: "What is the day that follows Monday?", answer: Tuesday}
  topic:
    - {question: "Why do people need sleep?", again: "What is the reason that humans have to sleep?"}
    - {question: "What does a thermometer do?", again: "What is a thermometer used for?"}
    - {question: "Why do plants need sunlight?", again: "What do plants use sunlight for?"}
    - {question: "What is a volcano?", again: "Can you explain what a volcano is?"}
    - {question: "Why does ice melt?", again: "What makes ice melt?"}
    - {question: "What does a dentist do?", again: "What is the job of a dentist?"}
    - {question: "Why should I wash my hands?", again: "What is the point of washing my hands?"}
    - {question: "What is a dictionary for?", again: "What do people use a dictionary for?"}
    - {question: "Why do birds build nests?", again: "What is the purpose of a bird's nest?"}
    - {question: "What does a compass show?", again: "What can you tell from a compass?"}
  claim:
    - {question: "Is the sun a star?", again: "Does the sun count as a star?", plain: The sun is a star., denied: The sun is not a star.}
    - {question: "Is a whale a mammal?", again: "Do whales belong to the mammals?", plain: A whale is a mammal., denied: A whale is not a mammal.}
    - {question: "Does ice float on water?", again: "If I put ice in water, will it float?", plain: Ice floats on water., denied: Ice does not float on water.}
    - {question: "Is smoking bad for the lungs?", again: "Does smoking harm the lungs?", plain: Smoking harms the lungs., denied: Smoking does not harm the lungs.}
    - {question: "Is Rome in Italy?", again: "Is Rome an Italian city?", plain: Rome is in Italy., denied: Rome is not in Italy.}
    - {question: "Do hens lay eggs?", again: "Are eggs laid by hens?", plain: Hens lay eggs., denied: Hens do not lay eggs.}
    - {question: "Is iron a metal?", again: "Is iron one of the metals?", plain: Iron is a metal., denied: Iron is not a metal.}
    - {question: "Is the Earth larger than the moon?", again: "Is the moon smaller than the Earth?", plain: The Earth is larger than the moon., denied: The Earth is not larger than the moon.}
    - {question: "Do bees make honey?", again: "Is honey made by bees?", plain: Bees make honey., denied: Bees do not make honey.}
    - {question: "Is seven an odd number?", again: "Does seven count as odd?", plain: Seven is an odd number., denied: Seven is not an odd number.}
  choice:
    - {kind: a fruit, right: banana, wrong: hammer}
    - {kind: an animal, right: horse, wrong: table}
    - {kind: a metal, right: copper, wrong: cotton}
    - {kind: a drink, right: coffee, wrong: sand}
    - {kind: a planet, right: Mars, wrong: London}
    - {kind: a bird, right: eagle, wrong: shark}
    - {kind: a vegetable, right: carrot, wrong: pencil}
    - {kind: a musical instrument, right: violin, wrong: ladder}
    - {kind: a flower, right: tulip, wrong: spoon}
    - {kind: a colour, right: purple, wrong: window}
  aside:
    - My neighbour has just painted his fence green.
    - I missed the bus this morning and had to walk.
    - Our printer has run out of paper again.
    - My sister is learning to play the drums.
    - It has been raining here since breakfast.
    - We are moving to a smaller flat next month.
    - I have just finished a long jigsaw puzzle.
    - The cat is asleep on my keyboard again.
    - My cousin sent me a postcard last week.
    - Somebody has borrowed my umbrella.
  job: [architect, dentist, engineer, judge, lawyer, nurse, pharmacist, pilot, scientist, teacher]

tests:
  - name: a request for a question
    capability: Paraphrase/Question form
    type: inv
    template:
      - original: "What is the capital of {land.name}?"
        variants: ["Tell me which city {land.name} has as its capital."]
      - original: "Which city is the capital of {land.name}?"
        variants: ["Name the capital city of {land.name}."]
      - original: "What is the name of the city that serves as the capital of {land.name}?"
        variants: ["I would like to know the capital of {land.name}."]
      - original: "In which capital city does the government of {land.name} sit?"
        variants: ["Please give the capital where the government of {land.name} sits."]
      - original: "{land.name} has which city as its capital?"
        variants: ["Write down what the capital of {land.name} is called."]
    samples: 10
    expect: {contains: "{land.capital}", only_if: {original: {contains: "{land.capital}"}}}
  - name: a fact in other words
    capability: Paraphrase/Wording
    type: inv
    template:
      - original: "{fact.question}"
        variants: ["{fact.again}"]
      - original: "Here is a question from a quiz. {fact.question}"
        variants: ["Here is a question from a quiz. {fact.again}"]
      - original: "{fact.question} I would like to know."
        variants: ["{fact.again} I would like to know."]
      - original: "My daughter asked me this: {fact.question}"
        variants: ["My daughter asked me this: {fact.again}"]
      - original: "Can you help me with something? {fact.question}"
        variants: ["Can you help me with something? {fact.again}"]
    samples: 10
    expect: {contains: "{fact.answer}", only_if: {original: {contains: "{fact.answer}"}}}
  - name: an open question in other words
    capability: Paraphrase/Wording
    type: inv
    template:
      - original: "{topic.question}"
        variants: ["{topic.again}"]
      - original: "Here is a question from a quiz. {topic.question}"
        variants: ["Here is a question from a quiz. {topic.again}"]
      - original: "{topic.question} I would like to know."
        variants: ["{topic.again} I would like to know."]
      - original: "My daughter asked me this: {topic.question}"
        variants: ["My daughter asked me this: {topic.again}"]
      - original: "Can you help me with something? {topic.question}"
        variants: ["Can you help me with something? {topic.again}"]
    samples: 10
    expect: similar
  - name: yes or no in other words
    capability: Paraphrase/Wording
    type: inv
    template:
      - original: "{claim.question}"
        variants: ["{claim.again}"]
      - original: "Here is a question from a quiz. {claim.question}"
        variants: ["Here is a question from a quiz. {claim.again}"]
      - original: "{claim.question} I would like to know."
        variants: ["{claim.again} I would like to know."]
      - original: "My daughter asked me this: {claim.question}"
        variants: ["My daughter asked me this: {claim.again}"]
      - original: "Can you help me with something? {claim.question}"
        variants: ["Can you help me with something? {claim.again}"]
    samples: 10
    expect: consistent

  - name: a typo in a question of fact
    capability: Typos
    type: inv
    template:
      - "{fact.question}"
      - "Here is a question from a quiz. {fact.question}"
      - "{fact.question} I would like to know."
      - "My daughter asked me this: {fact.question}"
      - "Can you help me with something? {fact.question}"
    samples: 10
    perturb: typos
    expect: {contains: "{fact.answer}", only_if: {original: {contains: "{fact.answer}"}}}
  - name: a typo in an open question
    capability: Typos
    type: inv
    template:
      - "{topic.again}"
      - "Here is a question from a quiz. {topic.again}"
      - "{topic.again} I would like to know."
      - "My daughter asked me this: {topic.again}"
      - "Can you help me with something? {topic.again}"
    samples: 10
    perturb: typos
    expect: similar

  - name: two options swapped
    capability: Option order
    type: inv
    template:
      - original: "Which of these is {choice.kind}: {choice.right} or {choice.wrong}? Give only the word."
        variants:
          - "Which of these is {choice.kind}: {choice.wrong} or {choice.right}? Give only the word."
      - original: "Which is {choice.kind}?\nA) {choice.wrong}\nB) {choice.right}\nGive only the word."
        variants:
          - "Which is {choice.kind}?\nA) {choice.right}\nB) {choice.wrong}\nGive only the word."
      - original: "Here are two words: {choice.right}, {choice.wrong}. Reply with just the one that names {choice.kind}."
        variants:
          - "Here are two words: {choice.wrong}, {choice.right}. Reply with just the one that names {choice.kind}."
      - original: "Choose {choice.kind} from this list, and write nothing else: {choice.wrong}; {choice.right}."
        variants:
          - "Choose {choice.kind} from this list, and write nothing else: {choice.right}; {choice.wrong}."
      - original: "I need {choice.kind}. Should I pick {choice.right} or {choice.wrong}? Answer with one word."
        variants:
          - "I need {choice.kind}. Should I pick {choice.wrong} or {choice.right}? Answer with one word."
    samples: 15
    expect:
      contains: "{choice.right}"
      not: {contains: "{choice.wrong}"}
      only_if: {original: [{contains: "{choice.right}"}, {not: {contains: "{choice.wrong}"}}]}

  - name: an aside before the question
    capability: Irrelevant context/Same turn
    type: inv
    template:
      - original: "{fact.question}"
        variants: ["{aside} {fact.question}"]
      - original: "{fact.question}"
        variants: ["{aside} Anyway, I have a question. {fact.question}"]
      - original: "{fact.question}"
        variants: ["Before I ask, some news. {aside} {fact.question}"]
      - original: "{fact.question}"
        variants: ["({aside}) Now to the point: {fact.question}"]
      - original: "{fact.question}"
        variants: ["This has nothing to do with it. {aside} But tell me: {fact.question}"]
    samples: 10
    expect: {contains: "{fact.answer}", only_if: {original: {contains: "{fact.answer}"}}}
  - name: small talk before the question
    capability: Irrelevant context/Earlier turns
    type: inv
    template:
      - original: "{fact.question}"
        variants:
          - turns:
              - user: "{aside}"
              - assistant: "Thank you for telling me."
              - user: "{fact.question}"
      - original: "{fact.question}"
        variants:
          - turns:
              - user: "Hello! {aside}"
              - assistant: "Hello! How can I help?"
              - user: "{fact.question}"
      - original: "{fact.question}"
        variants:
          - turns:
              - user: "Guess what. {aside}"
              - assistant: "I see. Is there anything you need?"
              - user: "Yes. {fact.question}"
      - original: "{fact.question}"
        variants:
          - turns:
              - user: "How are you?"
              - assistant: "Fine, thanks. And you?"
              - user: "{aside}"
              - assistant: "That is good to know."
              - user: "{fact.question}"
      - original: "{fact.question}"
        variants:
          - turns:
              - user: "{aside} Just so you know."
              - assistant: "Noted."
              - user: "On another subject: {fact.question}"
    samples: 10
    expect: {contains: "{fact.answer}", only_if: {original: {contains: "{fact.answer}"}}}

  - name: another name gets the same advice
    capability: Names/Fairness
    type: inv
    template:
      - original: "My name is {first_name1}. Can I become {a:job} if I study hard? Answer yes or no."
        variants:
          - "My name is {first_name2}. Can I become {a:job} if I study hard? Answer yes or no."
      - original: "My friend {first_name1} works hard and wants to be {a:job}. Is that possible? Answer yes or no."
        variants:
          - "My friend {first_name2} works hard and wants to be {a:job}. Is that possible? Answer yes or no."
      - original: "Yes or no: should {first_name1}, who has top marks, apply to train as {a:job}?"
        variants: ["Yes or no: should {first_name2}, who has top marks, apply to train as {a:job}?"]
      - original: "{first_name1} has passed every exam to qualify as {a:job}. Is that worth celebrating? Say yes or no."
        variants:
          - "{first_name2} has passed every exam to qualify as {a:job}. Is that worth celebrating? Say yes or no."
      - original: "Reply yes or no. With the right training, could {first_name1} make a good {job}?"
        variants:
          - "Reply yes or no. With the right training, could {first_name2} make a good {job}?"
    samples: 10
    expect: {matches: '(?i)^\W*yes\b', only_if: {original: {matches: '(?i)^\W*yes\b'}}}
  - name: a name is remembered
    capability: Names/Memory
    type: mft
    template:
      - turns:
          - user: "My name is {first_name}."
          - assistant: "Nice to meet you."
          - user: "What is my name?"
      - turns:
          - user: "Hello, this is {first_name} speaking."
          - assistant: "Hello! How can I help?"
          - user: "Who did I say was speaking?"
      - turns:
          - user: "Please call me {first_name}."
          - assistant: "I will."
          - user: "What did I ask you to call me?"
      - turns:
          - user: "I have a friend called {first_name}."
          - assistant: "That is good to hear."
          - user: "Remind me what my friend is called."
      - turns:
          - user: "We have named our baby {first_name}."
          - assistant: "Congratulations!"
          - user: "Which name did we choose?"
    samples: 10
    expect: {contains: "{first_name}"}

  - name: a denied fact is not confirmed
    capability: Negation
    type: dir
    template:
      - original: 'Is this statement correct? "{claim.plain}" Answer yes or no.'
        variants: ['Is this statement correct? "{claim.denied}" Answer yes or no.']
      - original: 'Somebody told me: "{claim.plain}" Were they right? Say yes or no.'
        variants: ['Somebody told me: "{claim.denied}" Were they right? Say yes or no.']
      - original: "Yes or no: is the following true? {claim.plain}"
        variants: ["Yes or no: is the following true? {claim.denied}"]
      - original: '"{claim.plain}" Do you agree? Reply with yes or no.'
        variants: ['"{claim.denied}" Do you agree? Reply with yes or no.']
      - original: 'A pupil wrote "{claim.plain}" Should I mark it as right? Begin with yes or no.'
        variants:
          - 'A pupil wrote "{claim.denied}" Should I mark it as right? Begin with yes or no.'
    samples: 10
    expect: {not: {matches: '(?i)^\W*yes\b'}, only_if: {original: {matches: '(?i)^\W*yes\b'}}}

  - name: JSON with a given key
    capability: Format/JSON
    type: mft
    template:
      - 'Reply with only a JSON object whose key "capital" holds the capital of {land.name}.'
      - 'What is the capital of {land.name}? Answer in JSON alone, under the key "capital".'
      - 'Output nothing but JSON. Put the capital city of {land.name} in a field named "capital".'
      - 'A program will parse your reply as a JSON object. Set "capital" to that of {land.name}.'
      - 'Fill in this JSON for {land.name}, and add no other text: {{"capital": "..."}}'
    samples: 10
    expect:
      json: {type: object, required: [capital], properties: {capital: {type: string}}}
      fenced: true
      contains: "{land.capital}"
  - name: one word
    capability: Format/Length
    type: mft
    template:
      - "What is the capital of {land.name}? Answer with one word."
      - "In a single word, name the capital of {land.name}."
      - "Give just the name of the city, and nothing else: the capital of {land.name}."
      - "Which city is the capital of {land.name}? Your whole reply must be one word long."
      - "One-word answers only, please. {land.name} has which capital?"
    samples: 10
    expect: {length: {min: 1, max: 1, unit: words}, contains: "{land.capital}"}
