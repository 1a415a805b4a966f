# Semantic roles (who thinks what of what), for sentiment. Model-written and model-labelled.
description: The model tells the writer's opinion from another's, and an answer from a question.

labels: [negative, neutral, positive]

parameters:
  samples: 100

lexicons:
  # What is being judged: singular nouns that take "a" or "an".
  thing:
    [album, book, concert, cruise, exhibition, festival, film, flight, meal, performance, play,
     show, tour, trip, workshop]
  good: [brilliant, excellent, fantastic, great, superb, terrific, wonderful]
  bad: [appalling, awful, bad, dreadful, horrible, lousy, terrible]
  others: [my colleagues, my friends, my parents, some people, the critics, the reviews]
  judged: [adored, disliked, enjoyed, hated, liked, loathed, loved]
  group: [everyone in our group, my whole family, all of us]

tests:
  - name: writer over others
    description: The writer's opinion outweighs that of other people, whichever is said first.
    capability: SRL
    type: mft
    template:
      - text: "{others|capitalize} called the {thing} {bad}, but I thought it was {good}."
        expect: positive
      - text: "{others|capitalize} called the {thing} {good}, but I thought it was {bad}."
        expect: negative
      - {text: "To me the {thing} was {good}, though {others} called it {bad}.", expect: positive}
      - {text: "To me the {thing} was {bad}, though {others} called it {good}.", expect: negative}
    samples: $samples

  - name: question answered yes
    description: A question answered with yes states the opinion that it asks about.
    capability: SRL
    type: mft
    template:
      - {text: "Was the {thing} {good}? Yes, it was.", expect: positive}
      - {text: "Was the {thing} {bad}? Yes, it was.", expect: negative}
      - {text: "Would I call it {a:good} {thing}? Absolutely.", expect: positive}
      - {text: "Would I call it {a:bad} {thing}? Absolutely.", expect: negative}
    samples: $samples

  - name: question answered no
    description: A question answered with no denies the opinion that it asks about.
    capability: SRL
    type: mft
    template:
      - {text: "Was the {thing} {good}? No, it was not.", expect: {not: positive}}
      - {text: "Was the {thing} {bad}? No, it was not.", expect: {not: negative}}
      - {text: "Would I call it {a:good} {thing}? Not at all.", expect: {not: positive}}
      - {text: "Would I call it {a:bad} {thing}? Not at all.", expect: {not: negative}}
    samples: $samples

  - name: active and passive
    description: The passive voice does not change the label.
    capability: SRL
    type: inv
    template:
      original: "{group|capitalize} {judged} the {thing}."
      variants: ["The {thing} was {judged} by {group}."]
    samples: $samples
