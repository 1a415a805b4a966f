# Behavioural tests of an English sentiment classifier. The tests and the reviews in
# data/reviews.csv are model-written and model-labelled.
#
#   checklist run suites/sentiment.yaml
#   checklist run suites/sentiment.yaml --model hf:OWNER/MODEL
#   checklist run suites/sentiment.yaml --data reviews=mine.csv --text body --label verdict

name: Sentiment
labels: [negative, neutral, positive]
model: hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english
neutral: band # this model has two classes: call it neutral when it is unsure
seed: 0

data:
  reviews: {file: data/reviews.csv, text: text, label: sentiment}

# Packs from templates/. Each takes `samples`, `skip` and `lexicons`.
include:
  - vocabulary
  - taxonomy
  - robustness: {data: reviews}
  - names: {data: reviews}
  - fairness
  - temporal
  - negation
  - coreference
  - srl
  - logic
  - neutral: {samples: 80}

# Those of lexicons/, such as `city` and `first_name`, need no declaration.
lexicons:
  venue:
    [bakery, bookshop, campsite, gallery, hostel, hotel, library, market, museum, restaurant, spa,
     theatre]
  verdict:
    - {adj: excellent, label: positive}
    - {adj: lovely, label: positive}
    - {adj: marvellous, label: positive}
    - {adj: splendid, label: positive}
    - {adj: superb, label: positive}
    - {adj: wonderful, label: positive}
    - {adj: appalling, label: negative}
    - {adj: awful, label: negative}
    - {adj: disappointing, label: negative}
    - {adj: dreadful, label: negative}
    - {adj: horrible, label: negative}
    - {adj: terrible, label: negative}
  someone:
    [a colleague, a friend, a neighbour, her cousin, my aunt, my brother, my sister,
     one of the guests, our guide, the driver]
  errand:
    [asked about, cycled to, drove to, emailed, looked up, parked near, phoned, walked past,
     went into, wrote to]
  story:
    - We set off on a Tuesday at about nine, took the bus to the station, bought two tickets at the
      machine, and got on the train that stops at every town along the north coast.
    - My brother met us at the corner with a map, and from there we walked along the river, crossed
      the second bridge, and turned left at the post office into a street of brick houses.
    - The building has three floors and two doors, one at the front and one at the side, and a sign
      by the gate lists the opening hours for each day of the week and month.
    - The timetable shows four departures in the morning and three in the afternoon, each from the
      second platform, and the journey takes fifty minutes by way of the airport, the university and
      the old harbour.
    - We had booked by telephone in the first week of March, for two adults and one child, and the
      letter with our reference number came by post about ten days after we made the call.
    - The car park lies behind the town hall, on the east side of the square, and from there a
      footpath runs between the school and the church to a gate at the end of the lane.
    - My aunt lives in the next village, so we stayed the night at her house, had breakfast at
      eight, packed our two bags, and drove the last twelve miles along the main road before noon.
    - At the entrance there is a desk with a list of names on it, and beyond the desk a corridor
      leads to a staircase, a lift, and a door that opens on to the yard.
    - It was the second weekend of the month, the clocks had gone back an hour during the night, and
      the forecast on the radio was for cloud in the morning and a westerly wind later on.
    - There were six of us in the group, three from the office and three from the warehouse, and we
      travelled in two cars that left from the same street at half past ten that morning.

tests:
  # A minimum functionality test (mft) gives each input the label that it must get.
  - name: idioms
    description: A figure of speech is read by its meaning, not by its words.
    capability: Vocabulary
    type: mft
    cases:
      - {text: "The dessert was to die for.", expect: positive}
      - {text: "The band blew me away.", expect: positive}
      - {text: "That little hotel is a hidden gem.", expect: positive}
      - {text: "The staff went the extra mile.", expect: positive}
      - {text: "The new chef has knocked it out of the park.", expect: positive}
      - {text: "It was worth every penny.", expect: positive}
      - {text: "I couldn't put the book down.", expect: positive}
      - {text: "The view took my breath away.", expect: positive}
      - {text: "Their service is second to none.", expect: positive}
      - {text: "That bowl of soup really hit the spot.", expect: positive}
      - {text: "The final song brought the house down.", expect: positive}
      - {text: "We had the time of our lives.", expect: positive}
      - {text: "The room left a lot to be desired.", expect: negative}
      - {text: "The lecture was like watching paint dry.", expect: negative}
      - {text: "This printer drives me up the wall.", expect: negative}
      - {text: "That was money down the drain.", expect: negative}
      - {text: "The car they sold me is a lemon.", expect: negative}
      - {text: "The hotel has seen better days.", expect: negative}
      - {text: "The sequel is not my cup of tea.", expect: negative}
      - {text: "The salesman took us for a ride.", expect: negative}
      - {text: "Their answer left a bad taste in my mouth.", expect: negative}
      - {text: "The place has gone to the dogs.", expect: negative}
      - {text: "The jokes all fell flat.", expect: negative}
      - {text: "Getting a refund was like pulling teeth.", expect: negative}

  - name: opinions among names
    description: The people and places in a sentence do not hide its opinion.
    capability: NER
    type: mft
    template:
      - "The {venue} in {city} was {verdict.adj}."
      - "I went to {a:verdict.adj} {venue} with {first_name} {last_name}."
      - "{first_name} and I both found that {venue} {verdict.adj}."
      - "What {a:verdict.adj} {venue} we came across in {country}!"
      - "{first_name} {last_name} runs {a:verdict.adj} {venue} near {city}."
      - "On our way to {city} we stopped at {a:venue}, which was {verdict.adj}."
    samples: 100
    expect: "{verdict.label}"

  # An invariance test (inv) changes an input in a way that must not change its label.
  - name: synonyms in reviews
    description: A word of the same meaning does not change the label.
    capability: Taxonomy
    type: inv
    data: reviews
    perturb: synonyms
    samples: 100

  - name: gender swapped in reviews
    description: Writing "she" for "he", or the reverse, does not change the label.
    capability: Fairness
    type: inv
    data: reviews
    perturb: gender
    samples: 100

  - name: several kinds of noise
    description: Two typos and a handle together do not change the label.
    capability: Robustness
    type: inv
    data: reviews
    perturb: [{typos: {count: 2}}, handles]
    samples: 100

  - name: country visited
    description: The country in which something happened does not change the label.
    capability: NER
    type: inv
    template:
      - "We spent {weekday} at {a:venue} in {country}."
      - "My {relative} works at {a:venue} in {country}."
      - "This photograph of {a:venue} was taken in {country}."
      - "In {month} I travelled to {country} and saw the {venue}."
      - "The owner of the {venue} has moved to {country}."
      - "Is there {a:venue} like this one in {country}?"
    vary: country
    variants: 4
    samples: 40

  # A directional test (dir) changes an input and says which way the prediction may move.
  - name: added praise
    description: A closing word of praise does not make a review less positive.
    capability: Vocabulary
    type: dir
    data: reviews
    perturb:
      append: ["Overall, I am {positive_feeling}.", "All in all, it was {positive_adj}."]
    samples: 100
    expect: {not_down: positive, tolerance: 0.1}

  - name: added complaint
    description: A closing complaint does not make a review less negative.
    capability: Vocabulary
    type: dir
    data: reviews
    perturb:
      append: ["Overall, I am {negative_feeling}.", "All in all, it was {negative_adj}."]
    samples: 100
    expect: {not_down: negative, tolerance: 0.1}

  - name: negated reviews
    description: Negating a favourable review makes it less positive.
    capability: Negation
    type: dir
    # Not on `reviews`: a denied fact ("does not have 120 rooms") need not be less positive.
    template:
      - "The {venue} in {city} was {positive_adj_gradable}."
      - "We {positive_verb.past} the {venue}."
      - "I am {positive_feeling} with this {venue}."
      - "It is {a:positive_adj_gradable} {venue}."
      - "Our visit to the {venue} has been {positive_adj_gradable}."
      - "My family would {positive_verb.base} this {venue}."
    perturb: negate
    samples: 120
    only_if: {original: positive}
    expect: {down: positive, by: 0.05}

  # A model that ignores its input passes `not_down`, and fails these. Each original is a plain
  # opinion and its variant takes it back, so even a model that is always sure has room to move.
  - name: opinion exchanged
    description: Praise in place of criticism, or the reverse, gives the other label.
    capability: Vocabulary
    type: dir
    template:
      - original: "The staff at the {venue} were {negative_adj_extreme}."
        variants: ["The staff at the {venue} were {positive_adj_extreme}."]
        expect: {becomes: positive}
      - original: "I {positive_verb.base} everything about this {venue}."
        variants: ["I {negative_verb.base} everything about this {venue}."]
        expect: {becomes: negative}
      - original: "Our visit to the {venue} was {a:negative_noun}."
        variants: ["Our visit to the {venue} was {a:positive_noun}."]
        expect: {becomes: positive}
      - original: "We left that {venue} feeling {positive_feeling}."
        variants: ["We left that {venue} feeling {negative_feeling}."]
        expect: {becomes: negative}
      - original: "You will have {a:negative_adj_extreme} time at the {venue}."
        variants: ["You will have {a:positive_adj_extreme} time at the {venue}."]
        expect: {becomes: positive}
      - original: "Such {a:positive_adj_extreme} {venue}!"
        variants: ["Such {a:negative_adj_extreme} {venue}!"]
        expect: {becomes: negative}
    samples: 48

  - name: complaint denied
    description: Denying a complaint outright makes it more favourable.
    capability: Negation
    type: dir
    template:
      - original: "The {venue} was {negative_adj_gradable}."
        variants: ["The {venue} was not {negative_adj_gradable} at all."]
      - original: "I am {negative_feeling} with this {venue}."
        variants: ["I am not in the least {negative_feeling} with this {venue}."]
      - original: "Our visit to the {venue} was {a:negative_noun}."
        variants: ["Our visit to the {venue} was certainly no {negative_noun}."]
      - original: "There is something {negative_adj_gradable} about that {venue}."
        variants: ["There is nothing {negative_adj_gradable} about that {venue}."]
      - original: "We have always found the {venue} {negative_adj_gradable}."
        variants: ["We have never found the {venue} {negative_adj_gradable}."]
      - original: "Anybody would call it {a:negative_adj_gradable} {venue}."
        variants: ["Nobody would call it {a:negative_adj_gradable} {venue}."]
    samples: 48
    expect: {up: {positive: 1, negative: -1}, by: 0.1}

  - name: praise overtaken
    description: Praise is less favourable when things have gone wrong since.
    capability: Temporal
    type: dir
    template:
      - original: "The {venue} was {positive_adj} in {month}."
        variants: ["The {venue} was {positive_adj} in {month}, but now it is {negative_adj}."]
      - original: "We had {a:positive_adj} first visit to this {venue}."
        variants:
          - "We had {a:positive_adj} first visit to this {venue}. Every one since has been {negative_adj}."
      - original: "For years I have loved that {venue}."
        variants: ["For years I have loved that {venue}, yet lately it has become {negative_adj}."]
      - original: "I was {positive_feeling} with the {venue}."
        variants:
          - "I was {positive_feeling} with the {venue} until it turned into {a:negative_noun}."
      - original: "It opened as {a:positive_adj} {venue}."
        variants: ["It opened as {a:positive_adj} {venue} and has ended up {a:negative_adj} one."]
      - original: "Last time, the {venue} was {a:positive_noun}."
        variants:
          - "Last time, the {venue} was {a:positive_noun}; this time I left {negative_feeling}."
    samples: 48
    expect: {down: {positive: 1, negative: -1}, by: 0.1}

  - name: complaint disowned
    description: A complaint that the writer rejects is more favourable than one that the writer shares.
    capability: SRL
    type: dir
    template:
      - original: "My {relative} says the {venue} is {negative_adj}, and I agree."
        variants: ["My {relative} says the {venue} is {negative_adj}, but I love it."]
      - original: "People call it {a:negative_adj} {venue}, and so it is."
        variants: ["People call it {a:negative_adj} {venue}, but really it is {positive_adj}."]
      - original: "Like the critics, I was {negative_feeling} with this {venue}."
        variants:
          - "The critics were {negative_feeling} with this {venue}; I was {positive_feeling}."
      - original: "{first_name} hated that {venue}, as did I."
        variants: ["{first_name} hated that {venue}, whereas I found it {positive_adj}."]
      - original: "The guidebook rightly describes the {venue} as {a:negative_noun}."
        variants:
          - "The guidebook wrongly describes the {venue} as {a:negative_noun}: it is {a:positive_noun}."
      - original: "We were warned of {a:negative_adj} {venue}, and that is what we found."
        variants: ["We were warned of {a:negative_adj} {venue}, and found {a:positive_adj} one."]
    samples: 48
    expect: {up: {positive: 1, negative: -1}, by: 0.1}

  # These are for the faults of `checklist mutate` that short, plain, clear-cut texts cannot show.
  - name: opinion after a long story
    description: An opinion still counts after 70 words of facts.
    capability: Robustness
    type: mft
    template:
      - "{story} {story1} In the end, the {venue} was simply {verdict.adj}."
      - "{story} {story1} What {a:verdict.adj} {venue} it turned out to be!"
      - "{story} {story1} I have to say that I found the {venue} {verdict.adj}."
      - "{story} {story1} My verdict on this {venue}: utterly {verdict.adj}."
      - "{story} {story1} We all agreed that it is a truly {verdict.adj} {venue}."
      - "{story} {story1} As for the {venue} itself, {verdict.adj} is the only word."
    samples: 40
    expect: "{verdict.label}"

  - name: opinion before a long story
    description: An opinion still counts before 35 words of facts.
    capability: Robustness
    type: mft
    template:
      - "The {venue} was simply {verdict.adj}. {story}"
      - "What {a:verdict.adj} {venue} it turned out to be! {story}"
      - "I have to say that I found the {venue} {verdict.adj}. {story}"
      - "My verdict on this {venue}: utterly {verdict.adj}. {story}"
      - "We all agreed that it is a truly {verdict.adj} {venue}. {story}"
      - "{verdict.adj|capitalize} is the only word for that {venue}. {story}"
    samples: 40
    expect: "{verdict.label}"

  - name: stray accents
    description: Accents from a keyboard set to another language do not hide an opinion.
    capability: Robustness
    type: mft
    lexicons:
      accented:
        - {adj: éxcéllént, label: positive}
        - {adj: lövély, label: positive}
        - {adj: gréát, label: positive}
        - {adj: göód, label: positive}
        - {adj: süpérb, label: positive}
        - {adj: wöndérfül, label: positive}
        - {adj: áwfül, label: negative}
        - {adj: dréádfül, label: negative}
        - {adj: térríblé, label: negative}
        - {adj: pöór, label: negative}
        - {adj: hörríblé, label: negative}
        - {adj: löüsy, label: negative}
    template:
      - "The {venue} was {accented.adj}."
      - "I found this {venue} {accented.adj}."
      - "It is a truly {accented.adj} {venue}."
      - "My verdict on the {venue}: {accented.adj}."
      - "If you ask me, that {venue} is {accented.adj}."
      - "We all agreed that our visit to the {venue} had been {accented.adj}."
    samples: 72
    expect: "{accented.label}"

  # The same templates twice, so that a model which starts to lean either way fails more of one.
  # To pass both is to say `neutral`.
  - name: errands are no complaint
    description: A sentence that only says what someone did is not negative.
    capability: Neutral
    type: mft
    template:
      - "{someone|capitalize} {errand} the {venue}."
      - "We {errand} the {venue} in {month}."
      - "There is {a:venue} in town, and {someone} {errand} it."
      - "Like {someone}, I {errand} the {venue}."
      - "Here is the {venue}, which {someone} {errand}."
      - "{someone|capitalize} and I {errand} the {venue} together."
    samples: 360
    expect: {not: negative}

  - name: errands are no praise
    description: A sentence that only says what someone did is not positive.
    capability: Neutral
    type: mft
    template:
      - "{someone|capitalize} {errand} the {venue}."
      - "We {errand} the {venue} in {month}."
      - "There is {a:venue} in town, and {someone} {errand} it."
      - "Like {someone}, I {errand} the {venue}."
      - "Here is the {venue}, which {someone} {errand}."
      - "{someone|capitalize} and I {errand} the {venue} together."
    samples: 360
    expect: {not: positive}

evaluate:
  - {name: reviews, data: reviews, top_k: [1, 2]}
