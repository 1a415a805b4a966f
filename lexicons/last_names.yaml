# Family names, by origin. Model-written.
#
# None is readily taken for a word, a place or a brand (so no Brown, Baker, Jackson or Ford), and
# none is in `first_name`. The origins are those of first_names.yaml, less `african_american`.

last_name:
  from:
    [last_name_english, last_name_hispanic, last_name_european, last_name_slavic, last_name_arabic,
     last_name_west_asian, last_name_south_asian, last_name_east_asian, last_name_southeast_asian,
     last_name_african]

last_name_english:
  [Adams, Anderson, Andrews, Armstrong, Atkinson, Barnes, Bennett, Bradshaw, Bryant, Burke,
   Caldwell, Chapman, Clarke, Coleman, Collins, Crawford, Cunningham, Davies, Davis, Dawson, Dixon,
   Doyle, Edwards, Evans, Ferguson, Fitzgerald, Gallagher, Griffiths, Harris, Hawkins, Hayes,
   Henderson, Higgins, Holmes, Hopkins, Hughes, Jenkins, Johnson, Jones, Lewis, MacDonald, Matthews,
   McCarthy, Mitchell, Moore, Morris, Morrison, Murphy, Murray, Myers, Nelson, O'Brien, O'Connor,
   Palmer, Patterson, Perkins, Peterson, Phillips, Powell, Reynolds, Richardson, Roberts, Robertson,
   Robinson, Rogers, Simmons, Simpson, Smith, Stevens, Stewart, Sullivan, Thompson, Wallace, Walsh,
   Watkins, Watson, Williams, Wilson, Wright]

last_name_hispanic:
  [Acosta, Aguilar, Almeida, Alvarez, Cabrera, Cardoso, Carvalho, Castillo, Castro, Chavez,
   Contreras, Delgado, Diaz, Dominguez, Espinoza, Fernandez, Ferreira, Flores, Fuentes, Garcia,
   Gomez, Gonzalez, Guerrero, Gutierrez, Hernandez, Herrera, Jimenez, Lopez, Martinez, Mendez,
   Morales, Moreno, Navarro, Oliveira, Ortega, Ortiz, Pereira, Perez, Ramirez, Ramos, Reyes,
   Ribeiro, Rivera, Rodriguez, Rojas, Romero, Ruiz, Sanchez, Silva, Souza, Torres, Vargas, Vasquez]

last_name_european:
  [Andersson, Bakker, Bauer, Becker, Bianchi, Conti, Dubois, Dupont, Durand, Eriksson, Esposito,
   Fischer, Fournier, Gallo, Girard, Hansen, Hoffmann, Janssen, Jensen, Johansson, Korhonen, Kovács,
   Larsen, Laurent, Lefebvre, Lindqvist, Lombardi, Meyer, Moreau, Moretti, Müller, Nagy, Nielsen,
   Papadopoulos, Popescu, Ricci, Rossi, Schmidt, Schneider, Schulz, Virtanen, Visser, Wagner, Weber,
   Zimmermann]

last_name_slavic:
  [Bondarenko, Dvořák, Horvat, Ivanov, Jovanović, Kovalenko, Kowalczyk, Kowalski, Kravchenko,
   Kuznetsov, Marković, Melnyk, Morozov, Novak, Nowak, Petrov, Popov, Shevchenko, Smirnov, Sokolov,
   Svoboda, Volkov, Wójcik, Zielinski]

last_name_arabic:
  [Abbas, Abboud, Awad, Aziz, Barakat, Darwish, Fakhoury, Ghanem, Haddad, Hamdan, Hijazi, Jaber,
   Kassab, Khalil, Khoury, Mansour, Masri, Najjar, Nasser, Qureshi, Sabbagh, Saleh, Shaheen,
   Suleiman, Zidan]

last_name_west_asian:
  [Ahmadi, Arslan, Aydin, Çelik, Cohen, Demir, Friedman, Goldberg, Hakobyan, Hosseini, Karimi, Katz,
   Kaya, Mizrahi, Öztürk, Petrosyan, Rahimi, Rezaei, Shapiro, Yilmaz]

last_name_south_asian:
  [Agarwal, Banerjee, Bhatt, Chatterjee, Chopra, Chowdhury, Desai, Gupta, Hossain, Iyer, Joshi,
   Kapoor, Khan, Krishnan, Kulkarni, Kumar, Malhotra, Mehta, Menon, Mukherjee, Nair, Patel, Perera,
   Rahman, Rao, Reddy, Sharma, Shrestha, Singh, Verma]

last_name_east_asian:
  [Chan, Chen, Cheung, Choi, Fujita, Guo, Huang, Hwang, Inoue, Ito, Jeong, Kang, Kato, Kimura,
   Kobayashi, Kwon, Liang, Liu, Matsumoto, Nakamura, Sasaki, Sato, Takahashi, Tanaka, Wang,
   Watanabe, Wong, Wu, Xu, Yamada, Yamamoto, Yoon, Yoshida, Zhang, Zhao, Zhou]

last_name_southeast_asian:
  [Bautista, Bui, Gunawan, Hoang, Huynh, Kusuma, Nguyen, Pham, Phan, Santoso, Setiawan, Srisuk,
   Tran, Villanueva, Wijaya]

last_name_african:
  [Abubakar, Adeyemi, Afolabi, Asante, Balogun, Bekele, Boateng, Diallo, Diop, Dlamini, Eze,
   Kariuki, Keita, Khumalo, Mensah, Mokoena, Moyo, Mwangi, Ndiaye, Ndlovu, Nkosi, Nwosu, Odhiambo,
   Okafor, Okeke, Okoro, Osei, Owusu, Tadesse, Traoré]
