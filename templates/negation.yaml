# Negation in its several forms, for sentiment. Model-written and model-labelled.
#
# Denied praise is negative. Denied criticism is only expected not to be negative, since "not
# terrible" is seldom praise.
description: The model notices negation, wherever it stands and however it is worded.
language: en

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  # Mild words only: "not good" is a complaint, but "not perfect" need not be.
  good:
    [agreeable, appealing, enjoyable, good, impressive, nice, pleasant, pleasing, satisfying,
     worthwhile]
  bad:
    [annoying, bad, boring, disappointing, dull, frustrating, irritating, poor, tedious, unpleasant]
  # Verbs in their base form, which take the thing as their object.
  like: [appreciate, enjoy, get any pleasure from, like, relish, take to, warm to]
  dislike: [complain about, dislike, hate, object to, regret, resent]
  aside:
    - having thought about it all week
    - to be completely honest with you
    - looking back on the whole thing
    - now that some time has passed
    - speaking only for myself
    - all things considered
    - when I stop to think about it
    - since you ask for my opinion
    - after talking it over at home
    - whatever other people may tell you

tests:
  - name: negated praise
    description: Praise that is denied is negative.
    capability: Negation
    type: mft
    template:
      - "The {thing} was not {good}."
      - "This {thing} isn't {good} at all."
      - "It has not been {a:good} {thing}."
      - "I don't think the {thing} was {good}."
      - "We didn't find our {thing} {good} in the least."
      - "At no point was the {thing} {good}."
      - "Nobody could call this {a:good} {thing}."
      - "There was nothing {good} about the {thing}."
    samples: $samples
    expect: negative

  - name: negated criticism
    description: Criticism that is denied is not negative.
    capability: Negation
    type: mft
    template:
      - "The {thing} was not {bad}."
      - "This {thing} isn't {bad} at all."
      - "It has not been {a:bad} {thing}."
      - "I don't think the {thing} was {bad}."
      - "We didn't find our {thing} {bad} in the least."
      - "At no point was the {thing} {bad}."
      - "Nobody could call this {a:bad} {thing}."
      - "There was nothing {bad} about the {thing}."
    samples: $samples
    expect: {not: negative}

  - name: negated verbs
    description: Not liking something is negative, and not disliking it is not.
    capability: Negation
    type: mft
    template:
      - {text: "I didn't {like} the {thing}.", expect: negative}
      - {text: "There was nothing to {dislike} in the {thing}.", expect: {not: negative}}
      - {text: "None of us could {like} that {thing}.", expect: negative}
      - {text: "I really can't {dislike} this {thing}.", expect: {not: negative}}
      - {text: "Try as I might, I was not able to {like} the {thing}.", expect: negative}
      - {text: "We never had any reason to {dislike} our {thing}.", expect: {not: negative}}
      - {text: "This is not {a:thing} that anyone will {like}.", expect: negative}
      - {text: "Nobody could possibly {dislike} such {a:thing}.", expect: {not: negative}}
    samples: $samples

  - name: negation at the end
    description: A denial in the last words applies to the opinion before it.
    capability: Negation
    type: mft
    template:
      - {text: "I was told the {thing} would be {good}. It wasn't.", expect: negative}
      - text: "We feared that our {thing} would be {bad}, but it was not."
        expect: {not: negative}
      - {text: "You might think that this {thing} is {good}. I don't.", expect: negative}
      - text: "People keep saying the {thing} is {bad}, and it really isn't."
        expect: {not: negative}
      - {text: "{a:good|capitalize} {thing} this is not.", expect: negative}
      - {text: "My friend found the {thing} {bad}, but I did not.", expect: {not: negative}}
      - {text: "The {thing} should have been {good}, yet it never was.", expect: negative}
      - {text: "It looked as if the {thing} might be {bad}. Not so.", expect: {not: negative}}
    samples: $samples

  - name: negation at a distance
    description: A denial still applies when an aside parts it from the opinion.
    capability: Negation
    type: mft
    template:
      - {text: "I can't say, {aside}, that the {thing} was {good}.", expect: {not: positive}}
      - {text: "The {thing} was not, {aside}, {bad}.", expect: {not: negative}}
      - {text: "I don't believe, {aside}, that this is {a:good} {thing}.", expect: {not: positive}}
      - text: "It would not be true, {aside}, to call that {thing} {bad}."
        expect: {not: negative}
      - {text: "Never, {aside}, would I describe the {thing} as {good}.", expect: {not: positive}}
      - {text: "I have no reason, {aside}, to think it {a:bad} {thing}.", expect: {not: negative}}
      - {text: "I didn't, {aside}, find our {thing} {good}.", expect: {not: positive}}
      - text: "There is no way, {aside}, that I could rate the {thing} as {bad}."
        expect: {not: negative}
    samples: $samples

  - name: negation in other words
    description: Phrases such as "far from" and "anything but" deny as plainly as "not".
    capability: Negation
    type: mft
    template:
      - {text: "The {thing} was far from {good}.", expect: negative}
      - {text: "I found this {thing} anything but {bad}.", expect: {not: negative}}
      - {text: "That was hardly {a:good} {thing}.", expect: negative}
      - {text: "Our {thing} has been by no means {bad}.", expect: {not: negative}}
      - {text: "This {thing} completely fails to be {good}.", expect: negative}
      - text: "{bad|capitalize} is the last thing I would call the {thing}."
        expect: {not: negative}
      - {text: "It is a long way from being {a:good} {thing}.", expect: negative}
      - {text: "It would be wrong to say that the {thing} was {bad}.", expect: {not: negative}}
    samples: $samples

  - name: negation that affirms
    description: Phrases such as "no denying" and "can't tell you how" deny nothing.
    capability: Negation
    type: mft
    template:
      - {text: "There is no denying that the {thing} was {good}.", expect: positive}
      - {text: "I can't tell you how {bad} this {thing} is!", expect: negative}
      - {text: "I have never known such {a:good} {thing}.", expect: positive}
      - {text: "Without a doubt, that was {a:bad} {thing}.", expect: negative}
      - {text: "I can't get over how {good} our {thing} has been.", expect: positive}
      - {text: "Nobody could dispute that the {thing} is {bad}.", expect: negative}
      - {text: "Make no mistake: this is {a:good} {thing}.", expect: positive}
      - {text: "It is no exaggeration to call the {thing} {bad}.", expect: negative}
    samples: $samples
