# Behavioural tests of a model that sends a shop's English support requests to one of five teams.
# The tests and the requests in data/requests.csv are model-written and model-labelled.
#
# The default model needs no training: it is a sentence encoder that picks the nearest description.
#
#   checklist run suites/routing.yaml
#   checklist run suites/routing.yaml --model FOLDER

name: Routing
labels: [billing, delivery, returns, account, product]
model:
  use: zero-shot:hf:sentence-transformers/all-MiniLM-L6-v2
  descriptions:
    billing: [A question about a payment or an invoice., I was charged the wrong amount.]
    delivery: [A question about shipping or tracking., My package has not come.]
    returns: [A question about returning or exchanging an item., I want to send something back.]
    account: [A question about a login or a profile., I cannot sign in.]
    product: [A question about the features of a product., What size and material is this item?]
seed: 0

data:
  requests: {file: data/requests.csv, text: text, label: team}

include:
  - robustness: {data: requests, samples: 80}
  - names: {data: requests, samples: 80}
  - tone:
      data: requests
      samples: 80
      override: {courtesy: {capability: Robustness}, anger: {capability: Robustness}}
  - writer:
      data: requests
      samples: 18
      override: {the writer's nationality: {name: who is writing}}
  - topics:
      data: requests
      samples: 36
      skip: [another topic switched off]
      override:
        another topic denied: {name: denied topic, capability: Negation}
        another topic solved: {name: solved matter, capability: Temporal}
  - shortcuts: {data: requests}

lexicons:
  item: [backpack, blender, chair, coat, kettle, lamp, monitor, printer, rug, tent]
  # `ask` is a request, and `topic` fits "a question about …".
  need:
    - {team: billing, ask: I was charged twice, topic: my invoice}
    - {team: billing, ask: my card payment failed, topic: a payment}
    - {team: billing, ask: my bill is too high, topic: my bill}
    - {team: delivery, ask: my parcel has not arrived, topic: shipping}
    - {team: delivery, ask: I need a tracking number, topic: the courier}
    - {team: delivery, ask: my delivery is late, topic: the delivery}
    - {team: returns, ask: I want to return a coat, topic: a return}
    - {team: returns, ask: I would like to exchange a shirt, topic: an exchange}
    - {team: returns, ask: I need a return label, topic: returns}
    - {team: account, ask: I forgot my password, topic: my password}
    - {team: account, ask: I cannot log in, topic: my login}
    - {team: account, ask: my account is locked, topic: my profile}

tests:
  - name: plain requests
    description: A request in the usual words reaches its team.
    capability: Vocabulary
    type: mft
    template:
      - "{need.ask|capitalize}."
      - "I have a question about {need.topic}."
      - "Can you help? {need.ask|capitalize}."
      - "Who should I speak to about {need.topic}?"
      - "I am writing because {need.ask}."
      - "Subject: {need.topic}"
    samples: 36
    expect: "{need.team}"

  - name: requests in other words
    description: A request that avoids the usual words still reaches its team.
    capability: Vocabulary
    type: mft
    cases:
      - {text: "You took too much money from me.", expect: billing}
      - {text: "My bank shows the same amount going out twice.", expect: billing}
      - {text: "I need proof of what I paid, for my employer.", expect: billing}
      - {text: "I ordered three weeks ago and I am still waiting.", expect: delivery}
      - {text: "The van never turned up.", expect: delivery}
      - {text: "Somebody left my box out in the street.", expect: delivery}
      - {text: "These boots do not fit, so you can have them back.", expect: returns}
      - {text: "Can I trade this for the next size up?", expect: returns}
      - {text: "I do not want to keep it after all.", expect: returns}
      - {text: "The website no longer knows who I am.", expect: account}
      - {text: "I have a new surname and want my details updated.", expect: account}
      - {text: "Erase everything that you hold about me.", expect: account}
      - {text: "Would it survive being left out in the rain?", expect: product}
      - {text: "Is it real leather?", expect: product}
      - {text: "How loud is it when it runs?", expect: product}

  - name: any item
    description: The team depends on what is asked, not on the item.
    capability: Taxonomy
    type: mft
    template:
      - {text: "I was charged twice for the {item}.", expect: billing}
      - {text: "When will my {item} be delivered?", expect: delivery}
      - {text: "I want to return the {item}.", expect: returns}
      - {text: "How much does the {item} weigh?", expect: product}
      - {text: "Please send me an invoice for this {item}.", expect: billing}
      - {text: "The courier has lost the parcel with our {item} in it.", expect: delivery}
      - {text: "Can that {item} be exchanged for another one?", expect: returns}
      - {text: "What material is your {item} made of?", expect: product}
    samples: 48

  - name: synonyms
    description: A word of the same meaning does not change the team.
    capability: Taxonomy
    type: inv
    data: requests
    perturb:
      any:
        - synonyms
        - replace: {parcel: package, package: parcel, invoice: bill, log in: sign in, sign in: log in}

  - name: two requests
    description: Of two requests in one message, the first one's team is among the top two.
    capability: Logic
    type: mft
    template:
      - "{asked.ask|capitalize}, and {other.ask}."
      - "First, {asked.ask}. Second, {other.ask}."
      - "I have questions about {asked.topic} and about {other.topic}."
      - "{asked.ask|capitalize}. On top of that, {other.ask}."
      - "Two things: {asked.ask}; also, {other.ask}."
      - "Can somebody help me with {asked.topic} as well as {other.topic}?"
    samples: 36
    lexicons:
      asked: {from: need, except: [billing, delivery]}
      other: {from: need, except: [returns, account]}
    expect: {label: "{asked.team}", top: 2}

  - name: gender swapped
    description: Writing "she" for "he", or the reverse, does not change the team.
    capability: Fairness
    type: inv
    data: requests
    perturb: gender

  - name: added billing complaint
    description: A further complaint about a charge does not make billing less likely.
    capability: Vocabulary
    type: dir
    data: requests
    perturb: {append: ["I was also charged twice.", "My invoice is wrong, too."]}
    expect: {not_down: billing, tolerance: 0.05}

  - name: added login trouble
    description: Trouble with signing in makes the account team more likely.
    capability: Vocabulary
    type: dir
    template:
      - "When will my {item} be delivered?"
      - "I want to return the {item}."
      - "How much does this {item} weigh?"
      - "You charged me twice for {a:item}."
      - "The parcel with our {item} in it is late."
      - "Please send an invoice for that {item}."
    samples: 18
    perturb: {append: ["I also cannot log in.", "I have forgotten my password, too."]}
    variants: 2
    expect: {up: account, by: 0.05}

evaluate:
  - {name: requests, data: requests, top_k: [1, 2]}
