# Small changes to the form of your own texts, for any classifier. Model-written.
description: Typos, punctuation and other noise do not change the label.

parameters:
  data: required
  samples: 100

tests:
  - name: one typo
    description: One slip of the keyboard does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: typos
    samples: $samples

  - name: punctuation
    description: A small change of punctuation does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: punctuation
    samples: $samples

  - name: contractions written out
    description: Writing "do not" for "don't" does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: {contractions: {direction: expand}}
    samples: $samples

  - name: contractions made
    description: Writing "don't" for "do not" does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: {contractions: {direction: contract}}
    samples: $samples

  - name: lower case
    description: Writing the whole text in lower case does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: {case: {to: lower}}
    samples: $samples

  - name: white space
    description: Stray white space does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: whitespace
    samples: $samples

  - name: us and uk spelling
    description: Writing "colour" for "color", or the reverse, does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: spelling
    samples: $samples

  - name: added link
    description: A meaningless link does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: urls
    samples: $samples

  - name: added handle
    description: A meaningless @handle does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: handles
    samples: $samples

  - name: added neutral emoji
    description: An emoji that shows no feeling does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: emoji
    samples: $samples

  - name: look-alike letters
    description: A letter of another alphabet that looks the same does not change the label.
    capability: Robustness
    type: inv
    data: $data
    perturb: homoglyphs
    samples: $samples
