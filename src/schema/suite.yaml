# The JSON Schema (draft 7) of suites and packs, with three short forms:
#
#   is: NAME       the definition of that name
#   keys: {…}      a mapping that has no other key
#   many: SCHEMA   one such value, or a list of them
#
# The perturbations come from perturbations.yaml, and the shipped packs from templates/.
title: checklist suite
description: A suite of behavioural tests for a text model, or a pack of tests for suites to include.
patternProperties:
  ^x-: {description: "Ignored: a place for YAML anchors."}
keys:
  name: {is: text, description: The title of the report. By default the file's name.}
  description: {is: text, description: What the suite or pack is for.}
  labels: {type: array, minItems: 1, items: {is: text}, description: "The classes. By default the model's, else the data's. In a pack, those that an include may rename."}
  model: {anyOf: [{type: string}, {is: model}], description: "The model to test: `hf:OWNER/NAME`, a folder, `onnx:PATH`, `python:FILE.py:FUNCTION`, `cmd:COMMAND`, a URL and so on, or `{use: …}` with settings."}
  neutral: {enum: [band, checklist], description: Gives a two-class model a neutral class where it is unsure. `checklist` is the formula of CheckList's tutorial.}
  seed: {is: whole, default: 0, description: The same seed draws the same cases on any machine.}
  fields: {type: array, minItems: 1, items: {is: text}, description: "Makes each input a mapping with these fields, such as `[summary, description]`."}
  join: {enum: [space, pair], default: space, description: "How the model reads several fields: joined by a space, or two as a sentence pair."}
  tolerance: {is: fraction, default: 0.1, description: "The default for every `inv` test: how far the probability of a flipped label may move and still pass."}
  protect: {many: {is: text}, description: Regular expressions whose matches no perturbation touches.}
  max_failure_rate: &max_failure_rate {is: fraction, description: "A gate: a test whose failure rate is above this fails the run. The nearest of suite, capability and test wins."}
  min_judged: &min_judged {is: count, description: A gate is missed if fewer cases than this are judged.}
  strict: &strict {is: flag, description: "Against a baseline, one newly failing case is a regression."}
  capabilities: {type: [object, "null"], additionalProperties: {is: capability}, description: Gates for the tests of each capability.}
  lexicons: {is: lexicons, description: "Named lists that fill the slots of templates. `checklist list lexicons` shows those that need no definition."}
  data: {type: [object, "null"], additionalProperties: {anyOf: [{type: string}, {is: source}]}, description: "Named tables of rows for tests and evaluations: a path, or `{file: …}` with its columns."}
  include: {many: {is: include}, description: "Packs of tests: a shipped one by its name (`checklist list templates`), or your own by its path."}
  tests: {type: array, items: {is: test}, description: The tests.}
  evaluate: {many: {is: evaluation}, description: Accuracy and other metrics on labelled rows.}
  parameters: {type: [object, "null"], description: "In a pack only: what an include may set, each with its default or `required`. A value written `$name` is replaced by the argument."}

definitions:
  # YAML reads `no`, `null` and `007` as other things, but a suite keeps the text that was typed.
  text: {type: [string, number, boolean, "null"]}
  whole: {type: [integer, string], minimum: 0, pattern: "^[0-9_]+$"}
  count: {type: [integer, string], minimum: 1, pattern: "^[1-9][0-9_]*$"}
  fraction: {type: number, minimum: 0, maximum: 1}
  flag: {enum: [true, false, "yes", "no"]}
  renames: {type: [object, "null"], additionalProperties: {is: text}}

  model:
    keys:
      use: {type: string, description: "The model's spec, such as `hf:OWNER/NAME`."}
      max_length: {is: count, description: The most tokens that the model reads.}
      label_map: {is: renames, description: "Renames the model's labels, as in `{LABEL_0: negative}`. Several may get one name."}
      preprocess: {many: {is: cleaning}, description: "Replacements made, in order, in what the model sees."}
      prompt: {is: text, description: "What a chat model is asked. It may hold `{text}`, a field's name and `{labels}`."}
      descriptions: {type: object, additionalProperties: {many: {is: text}}, description: "For `zero-shot:` and `openai:`, sentences that say what each label means."}
      parameters: {type: object, description: Further fields of each request to a server.}
      timeout: &timeout {type: [number, string], default: 60, description: "The longest wait for one answer of a process or a server, in seconds."}
      concurrency: {is: count, description: How many requests a server gets at once.}
      batch_size: {is: count, description: How many inputs go in one call to a function or a server.}
      format: {enum: [hf, tei, plain, pred_and_softmax, softmax, pred_only, binary_conf], description: "The shape of a server's requests, or of a file of predictions. By default it is found unaided."}
      multi_label: {is: flag, description: "Says that each label has a probability of its own, where the model cannot."}
  cleaning:
    required: [regex, with]
    keys:
      regex: {is: text, description: A regular expression.}
      with: {is: text, description: What replaces each match. `$1` is its first group.}

  capability:
    keys:
      max_failure_rate: *max_failure_rate
      min_judged: *min_judged
      known: &known {type: string, description: "Why this is known to fail. It is reported, but fails no run."}
      strict: *strict

  lexicons:
    type: [object, "null"]
    additionalProperties: {anyOf: [{type: array, minItems: 1}, {is: lexicon}]}
  lexicon:
    keys:
      file: {type: string, description: "Entries from a file: one a line, a YAML list, or a table's rows."}
      column: {is: text, description: The column of the file that holds the entries.}
      from: {many: {is: text}, description: Lexicons whose entries are joined.}
      except: {description: Entries to leave out.}

  source:
    required: [file]
    keys:
      file: {type: string, description: "A table or a tracker's export, relative to this file."}
      text: {many: {is: text}, description: "The column of the text, or one for each field. By default it is found unaided."}
      label: {many: {is: text}, description: The column of the label. Several are joined.}
      id: {is: text, description: The column that identifies a row.}
      label_map: {is: renames, description: Renames the rows' labels.}
      where: {type: [object, "null"], additionalProperties: {many: {is: text}}, description: Keeps the rows that have these values in these columns.}
      drop_labels: {many: {is: text}, description: Leaves out the rows with these labels.}
      min_label_count: {is: count, description: Leaves out the labels that have fewer rows than this in the whole file.}

  arguments:
    type: [object, "null"]
    properties:
      as: {is: text, description: A prefix for the names of the pack's tests.}
      skip: {anyOf: [{is: text}, {type: array, items: {is: text}}], description: Tests of the pack to leave out.}
      override: {type: [object, "null"], additionalProperties: {type: [object, "null"]}, description: "For a test of the pack, keys to set. A key with no value is removed."}
      labels: {is: renames, description: "Renames the pack's labels, as in `{negative: angry}`."}
      lexicons: {is: lexicons, description: Replaces lexicons of the pack.}

  test:
    required: [name, capability, type]
    keys:
      name: {is: text, description: "Unique in the suite. It keys the test's random draws, so another name draws other cases."}
      description: {is: text, description: Shown above the test's failing examples.}
      capability: {is: text, description: "What the test is about, such as `Negation`. `A/B` is a part of `A`."}
      type: {enum: [mft, inv, dir, MFT, INV, DIR], description: "`mft`: the answer is known. `inv`: a change must not alter it. `dir`: a change must move it one way."}
      template: {many: {is: entry}, description: "Text with slots, such as `{thing}`, `{a:job.one}` or `{row.COLUMN}`, or a list of such texts."}
      data: {is: text, description: The name of a source whose rows are the inputs.}
      cases: {anyOf: [{type: array, minItems: 1, items: {is: entry}}, {is: case_file}], description: "Inputs written out, or `{file: …}`. They are never read as templates."}
      lexicons: {is: lexicons, description: Lexicons of this test alone.}
      samples: {is: count, description: The most cases to draw. By default all.}
      covering: {enum: [2], description: Draws just enough of each template's cases for every pair of fillers to appear.}
      distinct: {is: flag, default: true, description: "Whether `{x}` and `{x1}` must hold different entries."}
      vary: {many: {is: text}, description: The slots in which the variants of one case differ.}
      perturb: {is: perturb, description: "How variants are made: a perturbation, a list to chain, or `{any: […]}`. See `checklist list perturbations`."}
      variants: {is: count, description: "How many variants each case gets. By default one from `perturb`, and all from `vary`."}
      field: {is: field, description: "The field that `perturb` changes: a name, `each` or `all`."}
      protect: {many: {is: text}, description: Regular expressions whose matches `perturb` leaves alone.}
      expect: &expect {is: expect, description: "A label, a list of labels, `{not: …}`, or for a `dir` test a direction such as `{not_down: positive}`."}
      only_if: &only_if {is: only_if, description: Judges only the cases whose original gets such an answer.}
      tolerance: &tolerance {type: number, minimum: 0, description: "How far a probability may move: 0.1 by default in an `inv` test, and 0 for `not_up` and `not_down`."}
      top: &top {is: count, default: 1, description: The label may be any of this many most probable.}
      max_failure_rate: *max_failure_rate
      min_judged: *min_judged
      known: *known
      strict: *strict
  field: {is: text}
  case_file:
    required: [file]
    keys:
      file: {type: string, description: "A text a line, entries in JSON Lines, JSON or YAML, or a table."}
  # Any other key is one of the suite's `fields`.
  entry:
    type: [string, number, boolean, object]
    properties:
      text: {description: The input.}
      original: {description: The input with which the variants are compared.}
      variants: {description: "The variants of the original, written out."}
      expect: *expect

  labels: {many: {is: text}}
  target:
    anyOf: [{is: text}, {type: object, additionalProperties: {type: number}}]
  expect: {anyOf: [{is: labels}, {is: expectation}]}
  expectation:
    keys:
      label: {is: labels, description: The labels that pass.}
      not: {is: labels, description: The labels that fail.}
      top: *top
      only_if: *only_if
      tolerance: *tolerance
      not_down: {is: target, description: "This must not fall by more than `tolerance`: a label, `predicted`, or a sum such as `{positive: 1, negative: -1}`."}
      not_up: {is: target, description: "This must not rise by more than `tolerance`: a label, `predicted`, or a weighted sum."}
      up: {is: target, description: "This must rise by at least `by`: a label, `predicted`, or a weighted sum."}
      down: {is: target, description: "This must fall by at least `by`: a label, `predicted`, or a weighted sum."}
      by: {type: number, minimum: 0, description: The least move for `up` and `down`.}
      becomes: {anyOf: [{is: text}, {is: renames}], description: "The variant's label, or a mapping from the original's label to it."}
  only_if:
    required: [original]
    keys:
      original: {is: expect, description: "A label, a list of labels, or `{not: …}`."}

  evaluation:
    required: [data]
    keys:
      name: {is: text, description: By default the source's name.}
      data: {is: text, description: The name of a source with labels.}
      top_k: {many: {is: count}, description: The values of k for top-k accuracy.}
      slices: {many: {anyOf: [{is: text}, {is: slice}]}, description: "What the accuracy is broken down by: a column, `length`, `date`, or a rule such as `{regex: …}`."}
      precision: {many: {is: fraction}, description: Finds the least confidence from which the model's answers are this precise.}
      threshold: {many: {is: fraction}, description: Measures the answers whose confidence is at least this.}
      perturb: {anyOf: [{is: perturb}, {is: each}], description: "A perturbation whose cost in accuracy is measured, or several as `{each: […]}`."}
      field: {is: field, description: "The field that `perturb` changes: a name, `each` or `all`."}
      protect: {many: {is: text}, description: Regular expressions whose matches `perturb` leaves alone.}
      samples: {is: count, description: The most rows to score. By default all.}
      min_top_k: {anyOf: [{is: fraction}, {type: object, additionalProperties: {is: fraction}}], description: "A gate: the least accuracy, or the least for each k."}
      min_recall: {type: object, additionalProperties: {is: fraction}, description: "A gate: the least recall of each label named."}
      min_judged: *min_judged
      known: *known
      strict: *strict
  each:
    required: [each]
    keys:
      each: {is: perturb, description: Perturbations that are measured one by one.}
  slice:
    keys:
      column: {is: text, description: "The column to slice by, or at which the rule looks in place of the text."}
      length: {anyOf: [{enum: [quartiles]}, {many: {is: count}}], description: "The most words of each slice but the last, or `quartiles`."}
      date: {enum: [day, month, quarter, year], description: The period of each slice.}
      regex: {is: text, description: Parts the rows that match this regular expression from the rest.}
      name: {is: text, description: What the report calls these slices.}
