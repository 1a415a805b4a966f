# Cities, countries and US states. Model-written.
#
# Each reads right after "in" or "to" with no article. None is readily taken for a word or a first
# name (so no Nice, Phoenix, Charlotte, Turkey or Jordan): perturbations recognise places in real
# text by these lists.

city: {from: [city_us, city_americas, city_europe, city_africa, city_asia, city_oceania]}

city_us:
  [Albany, Albuquerque, Anaheim, Atlanta, Bakersfield, Baltimore, Baton Rouge, Boise, Boston,
   Burbank, Charleston, Chattanooga, Chicago, Cincinnati, Cleveland, Colorado Springs, Dallas,
   Denver, Des Moines, Detroit, El Paso, Fort Lauderdale, Fort Myers, Fort Worth, Fresno,
   Grand Rapids, Greensboro, Hartford, Honolulu, Houston, Indianapolis, Jacksonville, Kansas City,
   Knoxville, Las Vegas, Lexington, Little Rock, Long Beach, Los Angeles, Louisville, Memphis,
   Miami, Milwaukee, Minneapolis, Nashville, New Orleans, New York, Newark, Norfolk, Oakland,
   Oklahoma City, Omaha, Orlando, Palm Springs, Pensacola, Philadelphia, Pittsburgh, Portland,
   Raleigh, Reno, Richmond, Rochester, Sacramento, Salt Lake City, San Antonio, San Diego,
   San Francisco, San Jose, Sarasota, Scottsdale, Seattle, Spokane, Syracuse, Tallahassee, Tampa,
   Tucson, Tulsa, West Palm Beach, Wichita]

# The Americas outside the United States.
city_americas:
  [Acapulco, Asunción, Barranquilla, Belo Horizonte, Bogotá, Brasília, Buenos Aires, Calgary,
   Cancun, Caracas, Cartagena, Curitiba, Cusco, Edmonton, Fortaleza, Guadalajara, Guayaquil,
   Halifax, Havana, La Paz, Lima, Managua, Manaus, Medellín, Mexico City, Monterrey, Montevideo,
   Montreal, Nassau, Oaxaca, Ottawa, Panama City, Porto Alegre, Puebla, Quebec City, Quito, Recife,
   Rio de Janeiro, San Juan, Santo Domingo, São Paulo, Saskatoon, Tegucigalpa, Tijuana, Toronto,
   Valparaíso, Vancouver, Winnipeg]

city_europe:
  [Aberdeen, Amsterdam, Antwerp, Athens, Barcelona, Basel, Belfast, Belgrade, Bergen, Berlin,
   Bilbao, Birmingham, Bratislava, Bristol, Brussels, Bucharest, Budapest, Cardiff, Copenhagen,
   Dresden, Dublin, Düsseldorf, Edinburgh, Frankfurt, Gdansk, Geneva, Genoa, Ghent, Glasgow,
   Gothenburg, Hamburg, Helsinki, Istanbul, Krakow, Kyiv, Leeds, Leipzig, Lisbon, Liverpool,
   Ljubljana, London, Lviv, Lyon, Madrid, Manchester, Marseille, Milan, Minsk, Moscow, Munich,
   Nantes, Naples, Oslo, Palermo, Paris, Porto, Prague, Reykjavik, Riga, Rome, Rotterdam, Salzburg,
   Sarajevo, Seville, Sheffield, Skopje, Stockholm, Strasbourg, Stuttgart, Tallinn, Thessaloniki,
   Tirana, Toulouse, Turin, Utrecht, Valencia, Venice, Vienna, Vilnius, Warsaw, Zagreb, Zurich]

city_africa:
  [Abidjan, Abuja, Accra, Addis Ababa, Algiers, Antananarivo, Bamako, Cairo, Cape Town, Casablanca,
   Dakar, Dar es Salaam, Douala, Durban, Freetown, Gaborone, Harare, Ibadan, Johannesburg, Kampala,
   Khartoum, Kigali, Kinshasa, Kumasi, Lagos, Lilongwe, Luanda, Lusaka, Maputo, Marrakesh, Mombasa,
   Nairobi, Ouagadougou, Pretoria, Rabat, Tripoli, Tunis, Windhoek]

city_asia:
  [Abu Dhabi, Ahmedabad, Almaty, Amman, Ankara, Baghdad, Baku, Bandung, Bangalore, Bangkok, Beijing,
   Beirut, Busan, Cebu, Chengdu, Chennai, Chiang Mai, Chongqing, Colombo, Damascus, Delhi, Dhaka,
   Doha, Dubai, Fukuoka, Guangzhou, Hangzhou, Hanoi, Ho Chi Minh City, Hong Kong, Hyderabad,
   Isfahan, Islamabad, Izmir, Jaipur, Jakarta, Jeddah, Jerusalem, Kabul, Karachi, Kathmandu,
   Kolkata, Kuala Lumpur, Kyoto, Lahore, Manila, Mumbai, Nagoya, Nanjing, Osaka, Phnom Penh, Pune,
   Riyadh, Samarkand, Sapporo, Seoul, Shanghai, Shenzhen, Surabaya, Taipei, Tashkent, Tbilisi,
   Tehran, Tel Aviv, Tianjin, Tokyo, Ulaanbaatar, Vientiane, Yangon, Yerevan, Yokohama]

city_oceania:
  [Auckland, Brisbane, Canberra, Christchurch, Dunedin, Hobart, Melbourne, Perth, Port Moresby,
   Suva]

# Countries in the everyday sense, which takes no side on statehood.
country:
  [Afghanistan, Albania, Algeria, Andorra, Angola, Argentina, Armenia, Australia, Austria,
   Azerbaijan, Bahrain, Bangladesh, Barbados, Belarus, Belgium, Belize, Benin, Bhutan, Bolivia,
   Bosnia and Herzegovina, Botswana, Brazil, Brunei, Bulgaria, Burkina Faso, Burundi, Cambodia,
   Cameroon, Canada, Cape Verde, Chile, China, Colombia, Costa Rica, Croatia, Cuba, Cyprus, Czechia,
   Denmark, Djibouti, Ecuador, Egypt, El Salvador, England, Equatorial Guinea, Eritrea, Estonia,
   Eswatini, Ethiopia, Fiji, Finland, France, Gabon, Germany, Ghana, Greece, Grenada, Guatemala,
   Guyana, Haiti, Honduras, Hungary, Iceland, India, Indonesia, Iran, Iraq, Ireland, Israel, Italy,
   Jamaica, Japan, Kazakhstan, Kenya, Kiribati, Kosovo, Kuwait, Kyrgyzstan, Laos, Latvia, Lebanon,
   Lesotho, Liberia, Libya, Liechtenstein, Lithuania, Luxembourg, Madagascar, Malawi, Malaysia,
   Mali, Malta, Mauritania, Mauritius, Mexico, Moldova, Monaco, Mongolia, Montenegro, Morocco,
   Mozambique, Myanmar, Namibia, Nauru, Nepal, New Zealand, Nicaragua, Niger, Nigeria, North Korea,
   North Macedonia, Norway, Oman, Pakistan, Palau, Palestine, Panama, Papua New Guinea, Paraguay,
   Peru, Poland, Portugal, Qatar, Romania, Russia, Rwanda, Samoa, San Marino, Saudi Arabia,
   Scotland, Senegal, Serbia, Sierra Leone, Singapore, Slovakia, Slovenia, Somalia, South Africa,
   South Korea, South Sudan, Spain, Sri Lanka, Sudan, Suriname, Sweden, Switzerland, Syria, Taiwan,
   Tajikistan, Tanzania, Thailand, Togo, Tonga, Trinidad and Tobago, Tunisia, Türkiye, Turkmenistan,
   Tuvalu, Uganda, Ukraine, Uruguay, Uzbekistan, Vanuatu, Venezuela, Vietnam, Wales, Yemen, Zambia,
   Zimbabwe]

# Without Georgia, New York, Virginia and Washington, which also name a country, a city or a person.
us_state:
  [Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii,
   Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts,
   Michigan, Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey,
   New Mexico, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island,
   South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, West Virginia, Wisconsin, Wyoming]
