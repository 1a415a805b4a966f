# Opinions that change over time, for sentiment. Model-written and model-labelled.
description: The present opinion outweighs a past opinion or an expectation.
language: en

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns for things that last long enough to change.
  thing:
    [airline, app, bakery, gym, hotel, magazine, market, museum, podcast, restaurant, shop, website]
  good:
    [amazing, brilliant, excellent, fabulous, fantastic, great, marvellous, outstanding, superb,
     terrific, wonderful]
  bad:
    [abysmal, appalling, atrocious, awful, bad, dismal, dreadful, horrible, lousy, terrible, woeful]
  # Each fits "I {x} it."
  love:
    [adore, am a big fan of, am delighted with, am fond of, am very happy with, enjoy, love,
     really like, recommend, think highly of]
  hate:
    [am fed up with, am sick of, am very unhappy with, can't bear, can't stand, despise, detest,
     dislike, hate, loathe]
  once:
    [a decade ago, a while back, a year ago, in the early days, in the past, last summer,
     last winter, six months ago, two years ago, years ago]

tests:
  - name: changed for the better
    description: Something that was bad and is now good is positive, whichever is said first.
    capability: Temporal
    type: mft
    template:
      - "This {thing} used to be {bad}, but now it is {good}."
      - "The {thing} is {good} now, although it was {bad} {once}."
      - "{once|capitalize} the {thing} was {bad}. Today it is {good}."
      - "It has become {a:good} {thing}, after being {a:bad} one {once}."
      - "What was once {a:bad} {thing} has turned into {a:good} one."
      - "These days I find the {thing} {good}; {once} I found it {bad}."
      - "Over time, that {thing} has gone from {bad} to {good}."
      - "We now have {a:good} {thing} in place of the {bad} one that we had {once}."
    samples: $samples
    expect: positive

  - name: changed for the worse
    description: Something that was good and is now bad is negative, whichever is said first.
    capability: Temporal
    type: mft
    template:
      - "This {thing} used to be {good}, but now it is {bad}."
      - "The {thing} is {bad} now, although it was {good} {once}."
      - "{once|capitalize} the {thing} was {good}. Today it is {bad}."
      - "It has become {a:bad} {thing}, after being {a:good} one {once}."
      - "What was once {a:good} {thing} has turned into {a:bad} one."
      - "These days I find the {thing} {bad}; {once} I found it {good}."
      - "Over time, that {thing} has gone from {good} to {bad}."
      - "We now have {a:bad} {thing} in place of the {good} one that we had {once}."
    samples: $samples
    expect: negative

  - name: change of heart
    description: What the writer feels now outweighs what the writer once felt.
    capability: Temporal
    type: mft
    template:
      - {text: "I used to hate this {thing}, but these days I {love} it.", expect: positive}
      - {text: "I {hate} the {thing} now, though I loved it at first.", expect: negative}
      - {text: "Today I {love} that {thing}, which I disliked {once}.", expect: positive}
      - {text: "{once|capitalize} I liked the {thing}. Now I {hate} it.", expect: negative}
      - {text: "After years of loathing the {thing}, I find that I {love} it.", expect: positive}
      - text: "The truth is that I {hate} this {thing}, much as I once enjoyed it."
        expect: negative
      - text: "I {love} the {thing}; it is hard to believe that I ever hated it."
        expect: positive
      - {text: "My old fondness for this {thing} is gone, and I {hate} it.", expect: negative}
    samples: $samples

  - name: outcome over expectation
    description: How something turned out outweighs what was expected of it.
    capability: Temporal
    type: mft
    template:
      - {text: "I expected {a:bad} {thing}, but it turned out to be {good}.", expect: positive}
      - {text: "The {thing} is {bad}, though I had expected it to be {good}.", expect: negative}
      - text: "It proved to be {a:good} {thing}, despite my fear that it would be {bad}."
        expect: positive
      - {text: "We were hoping for {a:good} {thing} and got {a:bad} one.", expect: negative}
      - text: "Before trying the {thing} I assumed it was {bad}. In fact it is {good}."
        expect: positive
      - {text: "What {a:bad} {thing}, after we were promised {a:good} one!", expect: negative}
      - text: "I found the {thing} {good}, having been warned that it would be {bad}."
        expect: positive
      - text: "This {thing} looked as if it would be {good}; in the end it was {bad}."
        expect: negative
    samples: $samples
