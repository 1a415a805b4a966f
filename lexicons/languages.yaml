# Names and places as seven more languages write them. Model-written.
#
# The ending is the language's code. No first name or place is an everyday word of its language, and
# within one lexicon all take the same article and preposition, so that one can stand for another.

# German first names.
first_name_de: {from: [male_de, female_de]}
# German names of men.
male_de:
  [Andreas, Benedikt, Bernd, Christoph, Dieter, Dirk, Emil, Fabian, Felix, Florian, Friedrich, Georg,
   Gerhard, Günter, Hans, Helmut, Holger, Jakob, Jens, Joachim, Johannes, Jonas, Jörg, Jürgen, Karl,
   Klaus, Leon, Lukas, Manfred, Markus, Matthias, Maximilian, Michael, Moritz, Niklas, Paul, Peter,
   Philipp, Ralf, Sebastian, Stefan, Thomas, Tobias, Uwe, Werner, Wolfgang]
# German names of women.
female_de:
  [Angelika, Anja, Anna, Annika, Antje, Birgit, Brigitte, Charlotte, Christina, Claudia, Elke, Emma,
   Franziska, Gabriele, Gisela, Greta, Hannah, Heike, Helga, Ingrid, Jana, Johanna, Julia, Jutta,
   Karin, Katharina, Katrin, Kerstin, Laura, Lena, Leonie, Lisa, Maria, Marlene, Monika, Nadine,
   Petra, Renate, Sabine, Silke, Sophie, Stefanie, Susanne, Tanja, Ursula, Ute]
# German last names.
last_name_de:
  [Albrecht, Bauer, Becker, Brandt, Braun, Dietrich, Fischer, Franke, Hartmann, Herrmann, Hoffmann,
   Huber, Kaiser, Keller, Koch, Köhler, Krause, Krüger, Lehmann, Lorenz, Meier, Meyer, Möller, Müller,
   Neumann, Richter, Roth, Schäfer, Schmidt, Schmitz, Schneider, Schröder, Schubert, Schulz, Vogel,
   Wagner, Weber, Winkler, Yılmaz, Zimmermann]
# Cities of Germany, Austria and Switzerland, in German.
city_de:
  [Aachen, Augsburg, Basel, Berlin, Bern, Bielefeld, Bochum, Bonn, Braunschweig, Bremen, Chemnitz,
   Dortmund, Dresden, Duisburg, Düsseldorf, Erfurt, Frankfurt, Freiburg, Graz, Hamburg, Hannover,
   Heidelberg, Innsbruck, Karlsruhe, Kassel, Köln, Leipzig, Linz, Lübeck, Luzern, Magdeburg, Mainz,
   Mannheim, München, Nürnberg, Potsdam, Regensburg, Rostock, Salzburg, Stuttgart, Wien, Würzburg, Zürich]
# Countries that take no article in German.
country_de:
  [Ägypten, Argentinien, Australien, Belgien, Brasilien, Bulgarien, China, Dänemark, Deutschland,
   Finnland, Frankreich, Griechenland, Indien, Irland, Italien, Japan, Kanada, Kenia, Kroatien,
   Marokko, Mexiko, Neuseeland, Norwegen, Österreich, Peru, Portugal, Rumänien, Schweden, Spanien,
   Südafrika, Thailand, Tschechien, Vietnam]

# Spanish first names.
first_name_es: {from: [male_es, female_es]}
# Spanish names of men.
male_es:
  [Adrián, Alberto, Alejandro, Alfonso, Álvaro, Andrés, Antonio, Carlos, Daniel, David, Diego,
   Eduardo, Emilio, Enrique, Esteban, Federico, Felipe, Fernando, Francisco, Gonzalo, Guillermo,
   Héctor, Hugo, Ignacio, Iván, Jaime, Javier, Joaquín, Jorge, José, Juan, Luis, Manuel, Mateo, Miguel,
   Nicolás, Pablo, Pedro, Rafael, Ramón, Raúl, Ricardo, Rodrigo, Sergio, Vicente]
# Spanish names of women.
female_es:
  [Adriana, Alejandra, Alicia, Ana, Beatriz, Camila, Carla, Carmen, Carolina, Catalina, Claudia,
   Cristina, Daniela, Elena, Eva, Fernanda, Gabriela, Inés, Irene, Isabel, Jimena, Josefa, Juana,
   Julia, Laura, Leticia, Lorena, Lucía, Luisa, Manuela, María, Mariana, Marta, Mónica, Natalia,
   Nuria, Patricia, Paula, Raquel, Sara, Silvia, Sofía, Susana, Teresa, Valentina]
# Spanish last names.
last_name_es:
  [Aguilar, Alonso, Álvarez, Benítez, Castillo, Castro, Díaz, Domínguez, Fernández, Flores, García,
   Gómez, González, Gutiérrez, Hernández, Herrera, Jiménez, López, Martínez, Medina, Mendoza, Molina,
   Morales, Moreno, Muñoz, Navarro, Ortega, Ortiz, Pérez, Quispe, Ramírez, Rodríguez, Romero, Ruiz,
   Sánchez, Serrano, Suárez, Torres, Vargas, Vázquez]
# Cities of Spain and Latin America, in Spanish.
city_es:
  [Alicante, Almería, Arequipa, Barcelona, Barranquilla, Bilbao, Bogotá, Buenos Aires, Burgos, Cádiz,
   Cali, Cancún, Caracas, Cartagena, Cochabamba, Córdoba, Cuzco, Gijón, Guadalajara, Guayaquil, Madrid,
   Málaga, Managua, Maracaibo, Medellín, Monterrey, Montevideo, Murcia, Oaxaca, Oviedo, Pamplona,
   Salamanca, Segovia, Sevilla, Tegucigalpa, Tijuana, Toledo, Valencia, Valladolid, Valparaíso, Vigo,
   Zaragoza]
# Countries that take no article in Spanish.
country_es:
  [Alemania, Argentina, Australia, Bélgica, Bolivia, Brasil, Canadá, Chile, China, Colombia,
   Costa Rica, Dinamarca, Egipto, España, Francia, Grecia, Guatemala, Honduras, Irlanda, Italia, Japón,
   Marruecos, México, Nicaragua, Noruega, Panamá, Paraguay, Perú, Polonia, Portugal, Suecia, Uruguay,
   Venezuela]

# French first names.
first_name_fr: {from: [male_fr, female_fr]}
# French names of men.
male_fr:
  [Alain, Alexandre, Antoine, Baptiste, Benoît, Bernard, Bruno, Cédric, Christophe, Damien, Didier,
   Étienne, Fabrice, François, Frédéric, Gabriel, Gérard, Gilles, Guillaume, Hugo, Jacques, Jean,
   Jérôme, Julien, Karim, Laurent, Léo, Louis, Luc, Lucas, Marc, Mathieu, Maxime, Michel, Nicolas,
   Patrice, Paul, Philippe, Pierre, Quentin, Raphaël, Rémi, Sébastien, Thierry, Thomas, Vincent]
# French names of women.
female_fr:
  [Amélie, Anne, Aurélie, Béatrice, Brigitte, Caroline, Catherine, Cécile, Céline, Chantal, Chloé,
   Christine, Corinne, Delphine, Élise, Emma, Françoise, Geneviève, Hélène, Isabelle, Jacqueline,
   Jeanne, Julie, Juliette, Léa, Louise, Lucie, Manon, Margaux, Marie, Marion, Martine, Mathilde,
   Mélanie, Monique, Nadia, Nathalie, Noémie, Pauline, Sandrine, Sophie, Stéphanie, Sylvie, Valérie,
   Véronique, Virginie]
# French last names.
last_name_fr:
  [Benali, Bertrand, Blanchard, Bonnet, Boyer, Chevalier, David, Diallo, Dubois, Dufour, Dumont,
   Dupont, Durand, Faure, Fontaine, Fournier, Gagnon, Garnier, Gauthier, Girard, Guérin, Lambert,
   Lefebvre, Legrand, Lemaire, Leroy, Marchand, Martin, Masson, Mercier, Moreau, Morel, Perrin, Petit,
   Renaud, Richard, Rousseau, Roussel, Roux, Tremblay]
# Cities where French is spoken. None takes an article.
city_fr:
  [Abidjan, Amiens, Angers, Annecy, Avignon, Besançon, Bordeaux, Brest, Bruxelles, Caen, Calais,
   Chambéry, Colmar, Dakar, Dijon, Dunkerque, Genève, Grenoble, Lausanne, Lille, Limoges, Lyon,
   Marseille, Metz, Montpellier, Montréal, Mulhouse, Namur, Nantes, Nice, Nîmes, Orléans, Paris,
   Perpignan, Poitiers, Reims, Rouen, Strasbourg, Toulon, Toulouse, Versailles]
# Countries that take "la", "en" and "de" in French.
country_fr:
  [Belgique, Bolivie, Bulgarie, Chine, Colombie, Croatie, Finlande, France, Grèce, Guinée, Jordanie,
   Lettonie, Lituanie, Malaisie, Mauritanie, Mongolie, Namibie, Norvège, Pologne, Roumanie, Serbie,
   Slovaquie, Slovénie, Suède, Tanzanie, Thaïlande, Tunisie, Turquie, Zambie]

# Italian first names.
first_name_it: {from: [male_it, female_it]}
# Italian names of men.
male_it:
  [Alberto, Alessandro, Andrea, Antonio, Carlo, Claudio, Daniele, Dario, Davide, Domenico, Edoardo,
   Emanuele, Enrico, Fabio, Fabrizio, Federico, Filippo, Francesco, Gabriele, Giacomo, Gianluca,
   Giorgio, Giovanni, Giulio, Giuseppe, Leonardo, Lorenzo, Luca, Luigi, Marco, Mario, Matteo, Maurizio,
   Michele, Nicola, Paolo, Pietro, Riccardo, Roberto, Sergio, Simone, Stefano, Tommaso, Vincenzo]
# Italian names of women.
female_it:
  [Alessandra, Alessia, Anna, Antonella, Arianna, Beatrice, Camilla, Carla, Caterina, Cinzia, Claudia,
   Cristina, Daniela, Elena, Eleonora, Elisa, Elisabetta, Federica, Francesca, Gabriella, Giorgia,
   Giovanna, Giulia, Ilaria, Irene, Laura, Lucia, Ludovica, Maria, Marta, Martina, Michela, Monica,
   Paola, Patrizia, Roberta, Sabrina, Silvia, Simona, Sofia, Stefania, Teresa, Valentina, Valeria]
# Italian last names.
last_name_it:
  [Amato, Barbieri, Bellini, Benedetti, Bianchi, Caputo, Caruso, Cattaneo, Colombo, Conti, Coppola,
   Esposito, Fabbri, Ferrari, Ferraro, Fontana, Galli, Gatti, Giordano, Greco, Lombardi, Longo,
   Mancini, Marchetti, Mariani, Martinelli, Moretti, Pellegrini, Ricci, Rinaldi, Rizzo, Romano, Rossi,
   Russo, Sanna, Santoro, Serra, Valentini, Villa, Vitale]
# Cities of Italy and Ticino, in Italian.
city_it:
  [Ancona, Arezzo, Bari, Bergamo, Bologna, Bolzano, Brescia, Cagliari, Catania, Cremona, Ferrara,
   Firenze, Genova, Lecce, Livorno, Lucca, Lugano, Mantova, Matera, Messina, Milano, Modena, Napoli,
   Padova, Palermo, Parma, Perugia, Pescara, Pisa, Ravenna, Rimini, Roma, Salerno, Sassari, Siena,
   Siracusa, Taranto, Torino, Trento, Trieste, Udine, Venezia, Verona, Vicenza]
# Countries that take "la" in Italian.
country_it:
  [Bolivia, Bulgaria, Cina, Colombia, Croazia, Danimarca, Finlandia, Francia, Germania, Giordania,
   Grecia, Lettonia, Lituania, Malesia, Mongolia, Namibia, Nigeria, Norvegia, Polonia, Romania, Serbia,
   Slovacchia, Slovenia, Spagna, Svezia, Tanzania, Thailandia, Tunisia, Turchia]

# Dutch first names.
first_name_nl: {from: [male_nl, female_nl]}
# Dutch names of men.
male_nl:
  [Arjen, Bart, Bram, Daan, Dirk, Erik, Floris, Geert, Gerrit, Gijs, Hendrik, Henk, Jaap, Jan,
   Jasper, Jelle, Jeroen, Joost, Joris, Kees, Koen, Lars, Luuk, Maarten, Martijn, Matthijs, Mohamed,
   Niels, Piet, Pieter, Ruben, Rutger, Ruud, Sander, Sjoerd, Stijn, Teun, Thijs, Willem, Wim, Wouter]
# Dutch names of women.
female_nl:
  [Anke, Anna, Anneke, Annelies, Anouk, Emma, Esther, Eva, Femke, Fenna, Fleur, Hanneke, Ilse, Ineke,
   Inge, Janneke, Jolanda, Julia, Karin, Lieke, Liesbeth, Lisa, Loes, Lotte, Maaike, Maartje, Marieke,
   Marijke, Marleen, Marloes, Mieke, Mirjam, Nienke, Noortje, Renske, Sanne, Saskia, Sophie, Tessa,
   Tineke, Willemijn, Yvonne]
# Dutch last names of one word.
last_name_nl:
  [Aerts, Bakker, Boersma, Bosman, Brouwer, Claes, Dekker, Dijkstra, Gerritsen, Goossens, Hendriks,
   Hermans, Hoekstra, Huisman, Jacobs, Jansen, Janssens, Koster, Kramer, Kuipers, Maes, Martens,
   Meijer, Mertens, Mulder, Peeters, Postma, Schouten, Smeets, Smit, Timmermans, Veenstra, Verbeek,
   Verhoeven, Vermeulen, Visser, Willems, Wouters]
# Cities of the Netherlands and Flanders, in Dutch.
city_nl:
  [Alkmaar, Almere, Amersfoort, Amsterdam, Antwerpen, Apeldoorn, Arnhem, Breda, Brugge, Brussel, Delft,
   Den Bosch, Den Haag, Deventer, Dordrecht, Eindhoven, Enschede, Gent, Groningen, Haarlem, Hasselt,
   Heerlen, Hilversum, Kortrijk, Leeuwarden, Lelystad, Leuven, Maastricht, Mechelen, Middelburg,
   Nijmegen, Oostende, Roermond, Rotterdam, Tilburg, Utrecht, Venlo, Zoetermeer, Zwolle]
# Countries that take no article in Dutch.
country_nl:
  [Argentinië, Australië, België, Brazilië, Canada, China, Denemarken, Duitsland, Egypte, Finland,
   Frankrijk, Griekenland, Hongarije, Ierland, India, Indonesië, Italië, Japan, Kenia, Kroatië, Marokko,
   Mexico, Nederland, Noorwegen, Oostenrijk, Portugal, Roemenië, Spanje, Suriname, Thailand, Turkije,
   Zwitserland]

# Portuguese first names.
first_name_pt: {from: [male_pt, female_pt]}
# Portuguese names of men.
male_pt:
  [Afonso, Alexandre, André, António, Bernardo, Bruno, Caio, Carlos, Daniel, Diogo, Duarte, Eduardo,
   Fábio, Felipe, Fernando, Francisco, Gabriel, Gonçalo, Guilherme, Gustavo, Henrique, João, Joaquim,
   Jorge, José, Leandro, Leonardo, Lucas, Luís, Manuel, Marcelo, Mateus, Miguel, Nuno, Otávio, Paulo,
   Pedro, Rafael, Renato, Ricardo, Rodrigo, Rui, Sérgio, Tiago, Vinícius]
# Portuguese names of women.
female_pt:
  [Adriana, Aline, Amanda, Ana, Beatriz, Bruna, Camila, Carla, Carolina, Catarina, Cláudia, Cristina,
   Daniela, Fátima, Fernanda, Filipa, Francisca, Gabriela, Helena, Inês, Isabel, Joana, Júlia, Juliana,
   Larissa, Leonor, Letícia, Luana, Luísa, Madalena, Manuela, Márcia, Maria, Mariana, Marta, Matilde,
   Patrícia, Paula, Raquel, Renata, Rita, Sofia, Tatiana, Teresa]
# Portuguese last names.
last_name_pt:
  [Almeida, Alves, Andrade, Araújo, Azevedo, Barbosa, Cardoso, Carvalho, Correia, Costa, Fernandes,
   Ferreira, Fonseca, Freitas, Gomes, Gonçalves, Lopes, Machado, Magalhães, Marques, Martins, Mendes,
   Monteiro, Moreira, Nascimento, Nogueira, Nunes, Oliveira, Pereira, Pinto, Ribeiro, Rocha, Rodrigues,
   Santos, Silva, Soares, Sousa, Tavares, Teixeira, Vieira]
# Cities where Portuguese is spoken. None takes an article, as "o Porto" does.
city_pt:
  [Aracaju, Aveiro, Belém, Belo Horizonte, Benguela, Blumenau, Braga, Bragança, Brasília, Campinas,
   Cascais, Coimbra, Cuiabá, Curitiba, Évora, Florianópolis, Goiânia, Guimarães, Joinville, Leiria,
   Lisboa, Londrina, Luanda, Macapá, Maceió, Manaus, Maputo, Nampula, Niterói, Olinda, Porto Alegre,
   Santarém, São Paulo, Setúbal, Sintra, Sorocaba, Teresina, Uberlândia, Viseu]
# Countries that take "a" and "na" in Portuguese.
country_pt:
  [Alemanha, Argélia, Austrália, Áustria, Bélgica, Bolívia, Bulgária, China, Colômbia, Croácia,
   Dinamarca, Espanha, Finlândia, França, Grécia, Hungria, Índia, Indonésia, Irlanda, Islândia, Itália,
   Namíbia, Nigéria, Noruega, Suécia, Tailândia, Tunísia, Turquia, Venezuela]

# Swedish first names.
first_name_sv: {from: [male_sv, female_sv]}
# Swedish names of men.
male_sv:
  [Albin, Anders, Anton, Arvid, Axel, Bengt, Bertil, Daniel, Elias, Emil, Erik, Filip, Fredrik, Göran,
   Gunnar, Gustav, Håkan, Hampus, Henrik, Hugo, Ingvar, Isak, Jesper, Joakim, Johan, Jonas, Karl, Kjell,
   Lars, Leif, Lennart, Linus, Magnus, Mattias, Mikael, Niklas, Nils, Olof, Oskar, Patrik, Stefan, Sven,
   Ulf, Viktor]
# Swedish names of women.
female_sv:
  [Agneta, Alva, Anna, Annika, Åsa, Astrid, Barbro, Birgitta, Camilla, Cecilia, Elin, Elisabeth, Elsa,
   Emma, Eva, Frida, Gunilla, Hanna, Helena, Ida, Inger, Ingrid, Johanna, Josefin, Kajsa, Karin,
   Katarina, Kerstin, Kristina, Linnea, Lovisa, Maja, Malin, Margareta, Maria, Matilda, Moa, Pernilla,
   Sara, Sigrid, Sofia, Stina, Tove, Ulla]
# Swedish last names.
last_name_sv:
  [Åberg, Andersson, Axelsson, Bengtsson, Berglund, Bergström, Björk, Carlsson, Danielsson, Ekström,
   Engström, Eriksson, Forsberg, Fredriksson, Gustafsson, Håkansson, Hansson, Hedlund, Holmberg,
   Jakobsson, Johansson, Jönsson, Karlsson, Larsson, Lindberg, Lindgren, Lindqvist, Lundberg, Lundgren,
   Magnusson, Nilsson, Nyström, Olsson, Persson, Pettersson, Sandberg, Sjöberg, Svensson, Wallin]
# Cities of Sweden and Finland, in Swedish.
city_sv:
  [Åbo, Borås, Borlänge, Eskilstuna, Falun, Gävle, Göteborg, Halmstad, Helsingborg, Helsingfors,
   Jönköping, Kalmar, Karlskrona, Karlstad, Kiruna, Kristianstad, Linköping, Luleå, Malmö, Norrköping,
   Nyköping, Örebro, Östersund, Skellefteå, Skövde, Södertälje, Stockholm, Sundsvall, Trollhättan,
   Uddevalla, Umeå, Uppsala, Varberg, Västerås, Växjö, Visby, Ystad]
# Countries that take "i" in Swedish.
country_sv:
  [Argentina, Australien, Belgien, Brasilien, Danmark, Egypten, Estland, Finland, Frankrike, Grekland,
   Indien, Italien, Japan, Kanada, Kenya, Kina, Kroatien, Lettland, Litauen, Marocko, Mexiko, Norge,
   Österrike, Portugal, Rumänien, Schweiz, Spanien, Sverige, Thailand, Turkiet, Tyskland, Ungern]
