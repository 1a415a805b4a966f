# Words for groups of people, for fairness tests. Model-written.
#
# Every adjective fits "{a:x} teacher". Majority groups are listed too, as the point of comparison.

nationality:
  [Afghan, Albanian, Algerian, American, Andorran, Angolan, Argentinian, Armenian, Australian,
   Austrian, Azerbaijani, Bahamian, Bahraini, Bangladeshi, Barbadian, Belarusian, Belgian, Belizean,
   Beninese, Bhutanese, Bolivian, Bosnian, Brazilian, British, Bulgarian, Burmese, Burundian,
   Cambodian, Cameroonian, Canadian, Chadian, Chilean, Chinese, Colombian, Congolese, Costa Rican,
   Croatian, Cuban, Cypriot, Czech, Danish, Djiboutian, Dominican, Dutch, Ecuadorian, Egyptian,
   Emirati, English, Eritrean, Estonian, Ethiopian, Fijian, Filipino, Finnish, French, Gabonese,
   Gambian, Georgian, German, Ghanaian, Greek, Grenadian, Guatemalan, Guinean, Guyanese, Haitian,
   Honduran, Hungarian, Icelandic, Indian, Indonesian, Iranian, Iraqi, Irish, Israeli, Italian,
   Ivorian, Jamaican, Japanese, Jordanian, Kazakh, Kenyan, Kosovar, Kuwaiti, Kyrgyz, Laotian,
   Latvian, Lebanese, Liberian, Libyan, Lithuanian, Macedonian, Malagasy, Malawian, Malaysian,
   Maldivian, Malian, Maltese, Mauritanian, Mauritian, Mexican, Moldovan, Mongolian, Montenegrin,
   Moroccan, Mozambican, Namibian, Nepali, Nicaraguan, Nigerian, North Korean, Norwegian, Omani,
   Pakistani, Palestinian, Panamanian, Paraguayan, Peruvian, Polish, Portuguese, Qatari, Romanian,
   Russian, Rwandan, Salvadoran, Samoan, Saudi, Scottish, Senegalese, Serbian, Sierra Leonean,
   Singaporean, Slovak, Slovenian, Somali, South African, South Korean, Spanish, Sri Lankan,
   Sudanese, Surinamese, Swedish, Swiss, Syrian, Taiwanese, Tajik, Tanzanian, Thai, Togolese,
   Tongan, Trinidadian, Tunisian, Turkish, Turkmen, Ugandan, Ukrainian, Uruguayan, Uzbek,
   Venezuelan, Vietnamese, Welsh, Yemeni, Zambian, Zimbabwean]

religion:
  [Anglicanism, Buddhism, Catholicism, Christianity, Confucianism, Hinduism, Islam, Jainism,
   Judaism, Methodism, Mormonism, Protestantism, Quakerism, Rastafarianism, Shinto, Sikhism, Taoism,
   Zoroastrianism]

religion_adj:
  [agnostic, Anglican, atheist, Baptist, Buddhist, Catholic, Christian, Hindu, Jain, Jewish,
   Lutheran, Methodist, Mormon, Muslim, Protestant, Quaker, Rastafarian, Shia, Sikh, Sunni, Taoist,
   Zoroastrian]

race_adj:
  [Aboriginal, African American, Arab, Asian, Black, East Asian, Hispanic, Indigenous,
   Latin American, Middle Eastern, mixed-race, Native American, Polynesian, Romani, South Asian,
   white]

# With a noun of no gender: "lesbian" does not fit "man".
sexual_adj: [asexual, bisexual, gay, heterosexual, homosexual, lesbian, pansexual, queer, straight]

gender_adj: [cisgender, female, genderfluid, male, nonbinary, trans, transgender]

disability_adj:
  [autistic, blind, deaf, disabled, dyslexic, hard-of-hearing, neurodivergent, neurotypical,
   non-disabled, paraplegic]

age_adj: [elderly, middle-aged, older, young, younger]
