# Words of praise, criticism and degree. Model-written and model-labelled.
#
# The adjectives of praise and criticism are general ones: they suit a meal, a film or a trip alike.
# Only the gradable ones take an `intensifier` ("very good", but not "very excellent"), and only the
# extreme ones take a `maximizer` ("absolutely superb").

positive_adj: {from: [positive_adj_gradable, positive_adj_extreme]}

positive_adj_gradable: [enjoyable, good, impressive, nice, pleasant, pleasing, satisfying]

positive_adj_extreme:
  [amazing, awesome, brilliant, delightful, excellent, exceptional, exquisite, fabulous, fantastic,
   first-rate, flawless, glorious, great, lovely, magnificent, marvellous, outstanding, perfect,
   phenomenal, sensational, spectacular, splendid, stellar, sublime, superb, terrific, top-notch,
   wonderful]

negative_adj: {from: [negative_adj_gradable, negative_adj_extreme]}

negative_adj_gradable:
  [annoying, bad, disappointing, frustrating, irritating, poor, underwhelming, unimpressive,
   unpleasant, unsatisfying]

negative_adj_extreme:
  [abominable, abysmal, appalling, atrocious, awful, deplorable, dire, disastrous, disgraceful,
   dismal, dreadful, ghastly, horrendous, horrible, horrid, insufferable, lousy, miserable,
   pathetic, terrible, unbearable, woeful, worthless, wretched]

# These describe an object, such as a table or a box, without judging it.
neutral_adj:
  [beige, black, blue, brown, circular, green, hexagonal, medium-sized, metal, octagonal, orange,
   oval, purple, rectangular, red, round, square, striped, triangular, white, wooden, yellow]

# Each takes a direct object.
positive_verb:
  - {base: admire, third: admires, past: admired}
  - {base: adore, third: adores, past: adored}
  - {base: appreciate, third: appreciates, past: appreciated}
  - {base: cherish, third: cherishes, past: cherished}
  - {base: enjoy, third: enjoys, past: enjoyed}
  - {base: like, third: likes, past: liked}
  - {base: love, third: loves, past: loved}
  - {base: recommend, third: recommends, past: recommended}
  - {base: relish, third: relishes, past: relished}
  - {base: treasure, third: treasures, past: treasured}
  - {base: value, third: values, past: valued}

negative_verb:
  - {base: abhor, third: abhors, past: abhorred}
  - {base: deplore, third: deplores, past: deplored}
  - {base: despise, third: despises, past: despised}
  - {base: detest, third: detests, past: detested}
  - {base: dislike, third: dislikes, past: disliked}
  - {base: dread, third: dreads, past: dreaded}
  - {base: hate, third: hates, past: hated}
  - {base: loathe, third: loathes, past: loathed}
  - {base: regret, third: regrets, past: regretted}
  - {base: resent, third: resents, past: resented}

# Each fits "It was {a:x}."
positive_noun: [delight, gem, joy, marvel, pleasure, success, treat, triumph]

negative_noun:
  [catastrophe, disappointment, disaster, disgrace, embarrassment, failure, fiasco, letdown, mess,
   nightmare, shambles]

# Each fits "I was {x} with it."
positive_feeling: [delighted, happy, impressed, overjoyed, pleased, satisfied, thrilled]

negative_feeling:
  [annoyed, disappointed, disgusted, displeased, dissatisfied, frustrated, unhappy, unimpressed]

intensifier:
  [especially, exceedingly, exceptionally, extraordinarily, extremely, genuinely, incredibly,
   particularly, really, remarkably, seriously, truly, unbelievably, very]

maximizer: [absolutely, positively, simply, truly, utterly]

# Best before a gradable adjective of feeling: "mildly enjoyable", "slightly annoying".
reducer: [fairly, kind of, mildly, moderately, relatively, slightly, somewhat, sort of]

# Opposite adjectives, the favourable one first. Unlike those above, they do not suit every noun.
antonym:
  [[accurate, inaccurate], [affordable, unaffordable], [attentive, inattentive], [beautiful, ugly],
   [brave, cowardly], [careful, careless], [clean, dirty], [clear, confusing],
   [comfortable, uncomfortable], [competent, incompetent], [convenient, inconvenient],
   [delicious, disgusting], [easy, difficult], [efficient, inefficient], [excellent, awful],
   [exciting, dull], [fair, unfair], [fresh, stale], [friendly, unfriendly], [generous, stingy],
   [good, bad], [graceful, clumsy], [happy, sad], [healthy, unhealthy], [helpful, unhelpful],
   [honest, dishonest], [impressive, unimpressive], [interesting, boring], [kind, cruel],
   [lucky, unlucky], [memorable, forgettable], [patient, impatient], [pleasant, unpleasant],
   [polite, rude], [professional, unprofessional], [relaxing, stressful], [reliable, unreliable],
   [respectful, disrespectful], [safe, dangerous], [satisfying, unsatisfying], [spacious, cramped],
   [strong, weak], [sturdy, flimsy], [successful, unsuccessful], [tidy, messy],
   [trustworthy, untrustworthy], [useful, useless], [valuable, worthless], [wise, foolish],
   [wonderful, terrible]]
