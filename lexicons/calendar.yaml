# The days and the months in seven more languages. Model-written.

# German days of the week.
weekday_de: [Montag, Dienstag, Mittwoch, Donnerstag, Freitag, Samstag, Sonntag]
# German months.
month_de: [Januar, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November, Dezember]

# Spanish days of the week.
weekday_es: [lunes, martes, miércoles, jueves, viernes, sábado, domingo]
# Spanish months.
month_es: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre]

# French days of the week.
weekday_fr: [lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche]
# French months.
month_fr: [janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre]

# Italian days of the week.
weekday_it: [lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica]
# Italian months.
month_it: [gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre]

# Dutch days of the week.
weekday_nl: [maandag, dinsdag, woensdag, donderdag, vrijdag, zaterdag, zondag]
# Dutch months.
month_nl: [januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december]

# Portuguese days of the week.
weekday_pt: [segunda-feira, terça-feira, quarta-feira, quinta-feira, sexta-feira, sábado, domingo]
# Portuguese months.
month_pt: [janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro]

# Swedish days of the week.
weekday_sv: [måndag, tisdag, onsdag, torsdag, fredag, lördag, söndag]
# Swedish months.
month_sv: [januari, februari, mars, april, maj, juni, juli, augusti, september, oktober, november, december]
