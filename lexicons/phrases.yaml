# What people write around a request, and that asks for nothing. Model-written.
#
# No phrase names a product or a task, so that none gives ground for another label. The ending of a
# name is the code of its language.

# Words that open a message.
greeting:
  [Hello., "Hi,", Hi there., Good morning., Good afternoon., Good evening., "Dear team,",
   "Dear Sir or Madam,", "Hello everyone,", "Hey folks,", Greetings., Sorry to trouble you.,
   Sorry to bother you with this., I hope you are well., "To whom it may concern:",
   Excuse me for writing., "Hi all,", "Hello again,", Good day to you., Pardon the interruption.]
# Polite words that close a message.
sign_off:
  [Thank you., Thanks., Thanks in advance., Many thanks., Thanks a lot., Kind regards., Best wishes.,
   Cheers., Have a good day., Yours sincerely., Much obliged., All the best., Thank you for your time.,
   I appreciate it., Take care., Yours faithfully., Warm regards., I would be grateful.,
   Thanks for reading., With best regards.]
# Outbursts that say nothing of their cause.
anger:
  [This is ridiculous., I am very annoyed., This is unacceptable., I am fed up with this.,
   What a mess., I have had enough., This is driving me mad!, Unbelievable., I am furious.,
   What a joke., I am sick of it., You should be ashamed., Get your act together!,
   This is a disgrace., I am losing my patience., For goodness' sake!, How infuriating.,
   Extremely disappointing., I am so angry right now., What a nightmare.]
# Remarks that show no feeling.
small_talk:
  [I am writing this at my kitchen table., I have just had lunch., It is about noon here.,
   My neighbour is mowing the lawn., I am sitting in the garden., I have put the kettle on.,
   My cat is sitting next to me., I walked the dog earlier., It is evening where I am.,
   I am having a cup of tea., We painted the fence last week., My sister is reading in the next room.,
   There is some soup on the stove., I got up at seven today., The children are at school.,
   I am in the library at the moment., We have planted some tomatoes., My uncle keeps bees.,
   I had toast for breakfast., The radio is on.]

# German greetings.
greeting_de: [Hallo., Guten Tag., Guten Morgen., Guten Abend., "Sehr geehrte Damen und Herren,", "Liebes Team,", Entschuldigen Sie die Störung.]
# German sign-offs.
sign_off_de: [Danke., Vielen Dank., Danke im Voraus., Mit freundlichen Grüßen, Viele Grüße, Beste Grüße, Einen schönen Tag noch.]
# German outbursts.
anger_de: [Das ist lächerlich., Ich bin sehr verärgert., Das ist eine Frechheit., Mir reicht es., Unglaublich!, So ein Ärger.]
# German remarks.
small_talk_de: [Ich sitze gerade in der Küche., Ich habe eben zu Mittag gegessen., Meine Katze liegt neben mir., Der Nachbar mäht den Rasen., Ich trinke gerade einen Tee., Das Radio läuft.]

# Spanish greetings.
greeting_es: [Hola., Buenos días., Buenas tardes., Buenas noches., "Estimados señores:", "Hola a todos,", Disculpen la molestia.]
# Spanish sign-offs.
sign_off_es: [Gracias., Muchas gracias., Gracias de antemano., Un saludo., Saludos cordiales., Atentamente., Que tengan buen día.]
# Spanish outbursts.
anger_es: [Esto es ridículo., Esto es inaceptable., ¡Qué vergüenza!, Ya está bien., Se me acaba la paciencia., ¡Qué desastre!]
# Spanish remarks.
small_talk_es: [Escribo desde la cocina., Acabo de comer., Mi gato está a mi lado., El vecino está cortando el césped., Estoy tomando un té., La radio está encendida.]

# French greetings.
greeting_fr: [Bonjour., Bonsoir., Salut., "Madame, Monsieur,", "Bonjour à tous,", "Chère équipe,", Pardon de vous déranger.]
# French sign-offs.
sign_off_fr: [Merci., Merci beaucoup., Merci d'avance., Cordialement., Bien à vous., Bonne journée., Meilleures salutations.]
# French outbursts.
anger_fr: [C'est ridicule., C'est inadmissible., J'en ai assez., Quelle honte !, Je suis en colère., Quel cauchemar.]
# French remarks.
small_talk_fr: [J'écris depuis ma cuisine., Je viens de déjeuner., Mon chat est à côté de moi., Le voisin tond sa pelouse., Je bois un thé., La radio est allumée.]

# Italian greetings.
greeting_it: [Ciao., Buongiorno., Buonasera., Salve., "Gentili signori,", "Ciao a tutti,", Scusate il disturbo.]
# Italian sign-offs.
sign_off_it: [Grazie., Grazie mille., Grazie in anticipo., Cordiali saluti., Distinti saluti., Buona giornata., Un saluto.]
# Italian outbursts.
anger_it: [È ridicolo., È inaccettabile., Ne ho abbastanza., Che vergogna!, Sto perdendo la pazienza., Che disastro.]
# Italian remarks.
small_talk_it: [Scrivo dalla cucina., Ho appena pranzato., Il mio gatto è accanto a me., Il vicino sta tagliando l'erba., Sto bevendo un tè., La radio è accesa.]

# Dutch greetings.
greeting_nl: [Hallo., Goedemorgen., Goedemiddag., Goedenavond., "Geachte heer of mevrouw,", "Beste team,", Sorry voor het storen.]
# Dutch sign-offs.
sign_off_nl: [Bedankt., Dank u wel., Alvast bedankt., Met vriendelijke groet., Groeten., Fijne dag verder., Hartelijk dank.]
# Dutch outbursts.
anger_nl: [Dit is belachelijk., Dit is onacceptabel., Ik ben het zat., Wat een schande!, Ik ben woedend., Wat een puinhoop.]
# Dutch remarks.
small_talk_nl: [Ik zit aan de keukentafel., Ik heb net geluncht., Mijn kat ligt naast me., De buurman maait het gras., Ik drink een kopje thee., De radio staat aan.]

# Portuguese greetings.
greeting_pt: [Olá., Bom dia., Boa tarde., Boa noite., "Prezados senhores,", "Olá a todos,", Desculpem o incómodo.]
# Portuguese sign-offs.
sign_off_pt: [Obrigado., Muito obrigada., Agradeço desde já., Atenciosamente., Cumprimentos., Um abraço., Tenham um bom dia.]
# Portuguese outbursts.
anger_pt: [Isto é ridículo., Isto é inaceitável., Já chega., Que vergonha!, Perdi a paciência., Que desastre.]
# Portuguese remarks.
small_talk_pt: [Escrevo da cozinha., Acabei de almoçar., O meu gato está ao meu lado., O vizinho está no jardim., Fiz um chá., O rádio está ligado.]

# Swedish greetings.
greeting_sv: [Hej., Hejsan., God morgon., God kväll., God dag., "Hej allihop,", Ursäkta att jag stör.]
# Swedish sign-offs.
sign_off_sv: [Tack., Tack så mycket., Tack på förhand., Med vänliga hälsningar, Hälsningar, Ha en fin dag., Allt gott.]
# Swedish outbursts.
anger_sv: [Det här är löjligt., Det här är oacceptabelt., Nu får det vara nog., Så pinsamt!, Jag är rasande., Vilken röra.]
# Swedish remarks.
small_talk_sv: [Jag sitter vid köksbordet., Jag har precis ätit lunch., Min katt ligger bredvid mig., Grannen klipper gräset., Jag dricker en kopp te., Radion är på.]
