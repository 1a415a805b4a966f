# Semantic roles (who thinks what of what), for sentiment. Model-written and model-labelled.
description: The model tells the writer's opinion from another's, and an answer from a question.
language: en

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good:
    [amazing, brilliant, excellent, fabulous, fantastic, great, marvellous, outstanding, superb,
     terrific, wonderful]
  bad:
    [abysmal, appalling, atrocious, awful, bad, dismal, dreadful, horrible, lousy, terrible, woeful]
  others:
    [a few acquaintances, my classmates, my colleagues, my cousins, my friends, my parents,
     our neighbours, some people, the critics, the reviews]
  judged:
    [admired, adored, appreciated, despised, detested, disliked, enjoyed, hated, liked, loathed,
     loved]
  group:
    [all of us, both of us, everyone I know, everyone in our group, my friends and colleagues,
     my whole family, our entire class, our guests, the children, the whole team]

tests:
  - name: writer over others
    description: The writer's opinion outweighs that of other people, whichever is said first.
    capability: SRL
    type: mft
    template:
      - text: "{others|capitalize} called the {thing} {bad}, but I thought it was {good}."
        expect: positive
      - {text: "To me the {thing} was {bad}, though {others} called it {good}.", expect: negative}
      - text: "I found it {a:good} {thing}, even if {others} described it as {bad}."
        expect: positive
      - text: "According to {others} this {thing} is {good}. In my opinion it is {bad}."
        expect: negative
      - text: "Although {others} rated that {thing} {bad}, my own verdict is: {good}."
        expect: positive
      - text: "What {a:bad} {thing}! I can't see why {others} said it was {good}."
        expect: negative
      - text: "The {thing} is {good}, and {others} were wrong to say that it is {bad}."
        expect: positive
      - text: "I heard from {others} how {good} the {thing} was, yet it struck me as {bad}."
        expect: negative
    samples: $samples

  - name: question answered yes
    description: A question answered with yes states the opinion that it asks about.
    capability: SRL
    type: mft
    template:
      - {text: "Was the {thing} {good}? Yes, it was.", expect: positive}
      - {text: "Would I call it {a:bad} {thing}? Absolutely.", expect: negative}
      - {text: "Did we find our {thing} {good}? We certainly did.", expect: positive}
      - {text: "You ask whether this {thing} is {bad}. The answer is yes.", expect: negative}
      - {text: "Is it fair to describe the {thing} as {good}? Of course.", expect: positive}
      - {text: "{a:bad|capitalize} {thing}? Yes, indeed.", expect: negative}
      - {text: "Do I think that this is {a:good} {thing}? I do.", expect: positive}
      - {text: "Has the {thing} really been {bad}? Oh yes.", expect: negative}
    samples: $samples

  - name: question answered no
    description: A question answered with no denies the opinion that it asks about.
    capability: SRL
    type: mft
    template:
      - {text: "Was the {thing} {good}? No, it was not.", expect: {not: positive}}
      - {text: "Would I call it {a:bad} {thing}? Not at all.", expect: {not: negative}}
      - {text: "Did we find our {thing} {good}? We certainly did not.", expect: {not: positive}}
      - {text: "You ask whether this {thing} is {bad}. The answer is no.", expect: {not: negative}}
      - text: "Is it fair to describe the {thing} as {good}? Of course not."
        expect: {not: positive}
      - {text: "{a:bad|capitalize} {thing}? No, far from it.", expect: {not: negative}}
      - {text: "Do I think that this is {a:good} {thing}? I don't.", expect: {not: positive}}
      - {text: "Has the {thing} really been {bad}? Not in the least.", expect: {not: negative}}
    samples: $samples

  - name: active and passive
    description: The passive voice does not change the label.
    capability: SRL
    type: inv
    template:
      - original: "{group|capitalize} {judged} the {thing}."
        variants: ["The {thing} was {judged} by {group}."]
      - original: "It is {a:thing} that {group} {judged}."
        variants: ["It is {a:thing} that was {judged} by {group}."]
      - original: "I can report that {group} {judged} this {thing}."
        variants: ["I can report that this {thing} was {judged} by {group}."]
      - original: "From the start, {group} {judged} that {thing}."
        variants: ["From the start, that {thing} was {judged} by {group}."]
      - original: "As for the {thing}, {group} simply {judged} it."
        variants: ["As for the {thing}, it was simply {judged} by {group}."]
      - original: "How much {group} {judged} the {thing}!"
        variants: ["How much the {thing} was {judged} by {group}!"]
    samples: $samples
