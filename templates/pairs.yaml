# Your own pairs of texts, for a model of duplicates or of inference. Model-written.
# Rename `same` to your label for two texts that agree. Skip `either order` for inference, and
# `contradiction both ways` for duplicates.
description: A text agrees with itself, and not with its denial.
labels: [same, contradiction]

parameters:
  data: required
  samples: 100

tests:
  - name: a text against itself
    description: A text says the same as itself.
    capability: Logic
    type: mft
    data: $data
    perturb: copy_field
    expect: same
    samples: $samples

  - name: a text against its denial
    description: A text does not say the same as its negation.
    capability: Negation
    type: mft
    data: $data
    perturb: [copy_field, {negate: {field: last}}]
    expect: {not: same}
    samples: $samples

  - name: either order
    description: Which of two texts comes first does not change the label.
    capability: Logic
    type: inv
    data: $data
    perturb: swap_fields
    samples: $samples

  - name: contradiction both ways
    description: If one text contradicts another, the other contradicts it too.
    capability: Logic
    type: inv
    data: $data
    perturb: swap_fields
    only_if: {original: contradiction}
    samples: $samples

  - name: a typo on one side
    description: A slip of the keyboard in only one of the texts does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: typos
    field: each
    samples: $samples
