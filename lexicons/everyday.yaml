# Everyday nouns and words of time, for filling out a sentence. Model-written.

weekday: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]

month:
  [January, February, March, April, May, June, July, August, September, October, November, December]

season: [spring, summer, autumn, winter]

# Each fits "I went there {x}."
past_time:
  [yesterday, last night, last week, last weekend, last month, last year, two days ago, a week ago,
   a month ago, earlier today]

# From two, so that the noun after it is always plural.
number_word: [two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]

colour:
  [beige, black, blue, brown, crimson, gold, green, grey, indigo, maroon, orange, pink, purple, red,
   silver, turquoise, violet, white, yellow]

relative: {from: [relative_male, relative_female]}

relative_male: [brother, father, grandfather, grandson, husband, nephew, son, uncle]

relative_female: [aunt, daughter, granddaughter, grandmother, mother, niece, sister, wife]

language:
  [Amharic, Arabic, Bengali, Cantonese, Czech, Danish, Dutch, English, Finnish, French, German,
   Greek, Gujarati, Hausa, Hebrew, Hindi, Hungarian, Indonesian, Italian, Japanese, Korean, Malay,
   Mandarin, Marathi, Norwegian, Persian, Polish, Portuguese, Punjabi, Romanian, Russian, Somali,
   Spanish, Swahili, Swedish, Tagalog, Tamil, Telugu, Thai, Turkish, Ukrainian, Urdu, Vietnamese,
   Welsh, Yoruba, Zulu]

# Each fits "The {x} was delicious."
food:
  [bread, burger, burrito, cake, casserole, cheesecake, curry, goulash, hummus, ice cream, lasagne,
   omelette, paella, pasta, pie, pizza, porridge, ramen, rice, risotto, salad, salmon, sandwich,
   soup, steak, stew, sushi, tofu]

animal:
  [bear, camel, cat, chicken, cow, deer, dog, dolphin, donkey, duck, eagle, elephant, fox, frog,
   giraffe, goat, hamster, horse, lion, monkey, mouse, otter, owl, parrot, penguin, pig, rabbit,
   sheep, squirrel, tiger, turtle, whale, wolf, zebra]

sport:
  [archery, badminton, baseball, basketball, boxing, cricket, cycling, fencing, football, golf,
   gymnastics, handball, hockey, judo, rowing, rugby, sailing, skiing, squash, swimming, tennis,
   volleyball]
