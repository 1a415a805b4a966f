# Behavioural tests of a model that suggests the component of a bug report, for any tracker.
# The labels are the model's, or else the data's. The reports in data/bugs.csv, about an imagined
# browser's faults, are model-written and model-labelled.
#
# The default model needs no training: it is a sentence encoder that picks the nearest label.
#
#   checklist run suites/triage.yaml
#   checklist run suites/triage.yaml --data bugs=export.csv --model FOLDER

name: Triage
fields: [summary, description]
model: zero-shot:hf:sentence-transformers/all-MiniLM-L6-v2
seed: 0

data:
  bugs: {file: data/bugs.csv, label: component}

include:
  - triage: {data: bugs}

evaluate:
  - {name: suggestions, data: bugs, top_k: [1, 3, 5]}
