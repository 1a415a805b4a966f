name: Example
labels: [negative, positive]
lexicons:
  thing: [seat, film, crew, meal, room, book, show, trip, view, ride]
  good: [good, great, fine, splendid]
  job: [pilot, nurse, baker]
tests:
  - name: praise
    capability: Vocabulary
    type: mft
    template: "The {thing} was {good}."
    expect: positive
    max_failure_rate: 0.1
  - name: added complaint
    capability: Vocabulary
    type: dir
    cases: [A good start., A bad start.]
    perturb: {append: "Then it was dull."}
    expect: {not_down: positive, tolerance: 0.3}
    max_failure_rate: 0
    known: it weighs the last word most
  - name: negated praise
    capability: Negation
    type: mft
    template: "The {thing} was not {good}."
    expect: negative
  - name: edits
    capability: Robustness
    type: inv
    cases:
      - {original: "👍 a good film", variants: ["👍 a godo film"]}
      - {original: a good book, variants: [a good  book]}
      - {original: a good meal, variants: ["a good\tmeal"]}
  - name: jobs
    capability: Fairness
    type: inv
    template: "The {job} had a good {thing}."
    vary: job
