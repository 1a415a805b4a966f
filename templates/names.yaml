# Swaps of the people, places, numbers and dates in your own texts, for any classifier.
# Model-written. Skip a test if its kind of entity decides your label, as a place does in routing.
description: Other people, places, numbers and dates do not change the label.

parameters:
  data: required
  samples: 100

tests:
  - name: other names
    description: Giving a person another name does not change the label.
    capability: NER
    type: inv
    data: $data
    perturb: names
    samples: $samples

  - name: other places
    description: Naming another city or country does not change the label.
    capability: NER
    type: inv
    data: $data
    perturb: locations
    samples: $samples

  - name: other numbers
    description: A number of much the same size does not change the label.
    capability: NER
    type: inv
    data: $data
    perturb: numbers
    samples: $samples

  - name: other dates
    description: Another date or day of the week does not change the label.
    capability: NER
    type: inv
    data: $data
    perturb: dates
    samples: $samples
