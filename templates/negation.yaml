# Negation in its several forms, for sentiment. Model-written and model-labelled.
#
# Denied praise is negative. Denied criticism is only expected not to be negative, since "not
# terrible" is seldom praise.
description: The model notices negation, wherever it stands and however it is worded.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  # Mild words only: "not good" is a complaint, but "not perfect" need not be.
  good: [enjoyable, good, pleasant, satisfying, worthwhile]
  bad: [annoying, bad, boring, disappointing, unpleasant]
  like: [enjoy, like]
  dislike: [dislike, hate]
  aside:
    - having thought about it all week
    - to be completely honest with you
    - looking back on the whole thing
    - now that some time has passed
    - speaking only for myself
    - all things considered

tests:
  - name: negated praise
    description: Praise that is denied is negative.
    capability: Negation
    type: mft
    template:
      - "The {thing} was not {good}."
      - "The {thing} wasn't {good} at all."
      - "That was not {a:good} {thing}."
      - "I don't think the {thing} was {good}."
    samples: $samples
    expect: negative

  - name: negated criticism
    description: Criticism that is denied is not negative.
    capability: Negation
    type: mft
    template:
      - "The {thing} was not {bad}."
      - "The {thing} wasn't {bad} at all."
      - "That was not {a:bad} {thing}."
      - "I don't think the {thing} was {bad}."
    samples: $samples
    expect: {not: negative}

  - name: negated verbs
    description: Not liking something is negative, and not disliking it is not.
    capability: Negation
    type: mft
    template:
      - {text: "I didn't {like} the {thing}.", expect: negative}
      - {text: "None of us could {like} the {thing}.", expect: negative}
      - {text: "I didn't {dislike} the {thing} at all.", expect: {not: negative}}
      - {text: "There was nothing to {dislike} about the {thing}.", expect: {not: negative}}
    samples: $samples

  - name: negation at the end
    description: A denial in the last words applies to the opinion before it.
    capability: Negation
    type: mft
    template:
      - {text: "I was told the {thing} would be {good}. It wasn't.", expect: negative}
      - {text: "I was told the {thing} would be {bad}. It wasn't.", expect: {not: negative}}
    samples: $samples

  - name: negation at a distance
    description: A denial still applies when an aside parts it from the opinion.
    capability: Negation
    type: mft
    template:
      - {text: "I can't say, {aside}, that the {thing} was {good}.", expect: {not: positive}}
      - {text: "I can't say, {aside}, that the {thing} was {bad}.", expect: {not: negative}}
    samples: $samples

  - name: negation in other words
    description: Phrases such as "far from" and "anything but" deny as plainly as "not".
    capability: Negation
    type: mft
    template:
      - {text: "The {thing} was far from {good}.", expect: negative}
      - {text: "The {thing} was anything but {good}.", expect: negative}
      - {text: "The {thing} was far from {bad}.", expect: {not: negative}}
      - {text: "The {thing} was anything but {bad}.", expect: {not: negative}}
    samples: $samples

  - name: negation that affirms
    description: Phrases such as "no denying" and "can't tell you how" deny nothing.
    capability: Negation
    type: mft
    template:
      - {text: "There is no denying that the {thing} was {good}.", expect: positive}
      - {text: "There is no denying that the {thing} was {bad}.", expect: negative}
      - {text: "I can't tell you how {good} the {thing} was!", expect: positive}
      - {text: "I can't tell you how {bad} the {thing} was!", expect: negative}
    samples: $samples
