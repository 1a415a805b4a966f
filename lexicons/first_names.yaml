# First names, by gender and by origin. Model-written.
#
# Each name is strongly gendered, and is not readily taken for a word, month, place or brand (so no
# Will, May, Grace or Jordan): perturbations recognise names in real text by these lists.
# An origin says where a name is common, not who may bear it. `hispanic` takes in Portuguese names,
# `european` leaves out English, Iberian and Slavic ones, and `west_asian` holds Armenian, Hebrew,
# Persian and Turkish ones.

first_name: {from: [male, female]}

male:
  from:
    [male_english, male_african_american, male_hispanic, male_european, male_slavic, male_arabic,
     male_west_asian, male_south_asian, male_east_asian, male_southeast_asian, male_african]

female:
  from:
    [female_english, female_african_american, female_hispanic, female_european, female_slavic,
     female_arabic, female_west_asian, female_south_asian, female_east_asian,
     female_southeast_asian, female_african]

male_english:
  [Aaron, Adam, Alan, Albert, Andrew, Andy, Anthony, Arthur, Ben, Benjamin, Brad, Brandon, Brendan,
   Brett, Brian, Bruce, Bryan, Caleb, Charles, Christopher, Colin, Connor, Craig, Dan, Daniel, Dave,
   David, Dennis, Derek, Donald, Doug, Dustin, Dylan, Edward, Eric, Ethan, Evan, Fred, Geoffrey,
   George, Gerald, Greg, Gregory, Harold, Henry, Ian, Isaac, Jacob, Jake, James, Jared, Jason, Jeff,
   Jeffrey, Jeremy, Jerry, Jim, Joe, Joel, John, Jonathan, Joseph, Joshua, Justin, Keith, Kenneth,
   Kevin, Kyle, Larry, Liam, Luke, Matthew, Michael, Mike, Nathan, Neil, Nicholas, Nigel, Noah,
   Oliver, Owen, Patrick, Paul, Peter, Philip, Ralph, Raymond, Richard, Robert, Ronald, Ryan,
   Samuel, Scott, Sean, Seth, Simon, Stephen, Steve, Steven, Stuart, Thomas, Timothy, Todd, Tom,
   Tony, Travis, Trevor, Vincent, Walter, William, Zachary]

female_english:
  [Abigail, Alice, Allison, Amanda, Amelia, Amy, Angela, Ann, Anna, Anne, Ashley, Barbara, Becky,
   Beth, Betty, Brenda, Caitlin, Caroline, Carolyn, Catherine, Cheryl, Chloe, Christina, Christine,
   Cindy, Claire, Cynthia, Danielle, Debbie, Deborah, Denise, Diana, Diane, Donna, Doris, Dorothy,
   Eleanor, Elizabeth, Ella, Ellen, Emily, Emma, Erica, Erin, Evelyn, Fiona, Gloria, Hannah, Helen,
   Jacqueline, Jane, Janet, Janice, Jennifer, Jessica, Jill, Joan, Joanna, Joyce, Judith, Judy,
   Julia, Julie, Kate, Katherine, Kathleen, Kathy, Katie, Kayla, Kimberly, Kristen, Laura, Lauren,
   Linda, Lisa, Liz, Lori, Lucy, Margaret, Marilyn, Martha, Mary, Megan, Melanie, Melissa, Michelle,
   Molly, Nancy, Natalie, Nicole, Olivia, Pamela, Patricia, Rachel, Rebecca, Samantha, Sandra, Sara,
   Sarah, Sharon, Shirley, Sophia, Stephanie, Susan, Theresa, Tina, Valerie, Vanessa, Zoe]

male_african_american:
  [Darius, Darnell, Deandre, Demetrius, Deshawn, Dwayne, Jalen, Jamal, Jermaine, Kareem, Keshawn,
   Lamar, Leroy, Malik, Marcus, Reginald, Terrell, Terrence, Tremaine, Tyrell]

female_african_american:
  [Aaliyah, Aniyah, Deja, Imani, Janelle, Keisha, Kiara, Lakisha, Latasha, Latonya, Latoya, Monique,
   Nia, Shanice, Shaniqua, Tamika, Tanisha, Tasha, Tiana, Tyra]

male_hispanic:
  [Alberto, Alejandro, Alfonso, Álvaro, Andrés, Arturo, Carlos, Diego, Eduardo, Emilio, Enrique,
   Ernesto, Esteban, Felipe, Fernando, Francisco, Gonzalo, Guillermo, Gustavo, Ignacio, Javier,
   João, Joaquín, Jorge, Jose, Juan, Luis, Manuel, Mateo, Miguel, Pablo, Pedro, Rafael, Ramón,
   Ricardo, Rodrigo, Sergio, Thiago]

female_hispanic:
  [Adriana, Alejandra, Alicia, Ana, Beatriz, Camila, Carmen, Claudia, Consuelo, Cristina, Daniela,
   Dolores, Elena, Fernanda, Gabriela, Graciela, Inés, Isabel, Isabella, Josefina, Juanita, Leticia,
   Lorena, Lucía, Luisa, Maria, Mariana, Marisol, Marta, Paula, Raquel, Rocío, Silvia, Teresa,
   Valentina, Ximena, Yolanda]

male_european:
  [Alessandro, Anders, Antoine, Bjorn, Dieter, Dimitris, Enzo, Fabio, François, Giovanni, Giuseppe,
   Guillaume, Gunnar, Hans, Henrik, Jacques, Joost, Jürgen, Klaus, Lars, Luca, Marco, Massimo,
   Matteo, Mikko, Nikos, Olivier, Paolo, Sven, Thierry, Wolfgang]

female_european:
  [Alessandra, Amélie, Anneke, Astrid, Birgit, Brigitte, Chiara, Colette, Eleni, Élodie, Federica,
   Francesca, Freya, Giulia, Greta, Gudrun, Heidi, Helga, Ingrid, Juliette, Karin, Katrin, Margaux,
   Mathilde, Paola, Sabine, Sigrid, Solveig, Sylvie, Ursula, Véronique]

male_slavic:
  [Aleksandr, Alexei, Andrei, Bogdan, Boris, Dmitri, Dragan, Goran, Igor, Ivan, Jakub, Krzysztof,
   Marek, Mikhail, Miroslav, Mykola, Nikolai, Oleg, Pavel, Piotr, Sergei, Stanislav, Taras, Tomasz,
   Viktor, Zoran]

female_slavic:
  [Agnieszka, Anastasia, Daria, Dragana, Ekaterina, Galina, Irina, Ivana, Jelena, Katarzyna, Ksenia,
   Larisa, Ludmila, Magdalena, Milena, Nadia, Natalia, Natasha, Oksana, Olena, Olga, Polina,
   Svetlana, Tatiana, Yulia, Zuzana]

male_arabic:
  [Abdullah, Adel, Ahmed, Amir, Anwar, Bassam, Bilal, Fadi, Faisal, Farid, Hamza, Hassan, Hussein,
   Ibrahim, Karim, Khalid, Mahmoud, Marwan, Mohammed, Muhammad, Mustafa, Nabil, Omar, Rashid, Samir,
   Tariq, Walid, Yasser, Youssef, Ziad]

female_arabic:
  [Aisha, Amina, Amira, Asma, Dalia, Farida, Fatima, Habiba, Hala, Hanan, Huda, Jamila, Khadija,
   Lamia, Layla, Leila, Maha, Mariam, Mona, Nawal, Rania, Rasha, Reem, Salma, Samira, Yasmin, Zahra,
   Zainab]

male_west_asian:
  [Aram, Arash, Avi, Babak, Behrouz, Burak, Dariush, Eitan, Emre, Farhad, Hakan, Kemal, Mehmet,
   Moshe, Murat, Reza, Serkan, Shlomo, Tigran, Yossi]

female_west_asian:
  [Anahit, Ayelet, Ayşe, Azadeh, Ebru, Elif, Emine, Esra, Fatma, Laleh, Mahsa, Maryam, Miriam,
   Nasrin, Parisa, Rivka, Shira, Shirin, Yael, Zeynep]

male_south_asian:
  [Abhishek, Aditya, Ajay, Amit, Anil, Arjun, Ashok, Deepak, Gaurav, Imran, Karthik, Mahesh, Manoj,
   Naveen, Nikhil, Pradeep, Prakash, Rahul, Rajesh, Ramesh, Ravi, Rohit, Sandeep, Sanjay, Siddharth,
   Sunil, Suresh, Varun, Vijay, Vikram]

female_south_asian:
  [Aditi, Ananya, Anita, Anjali, Aparna, Archana, Deepa, Deepika, Divya, Farzana, Geeta, Ishita,
   Kavita, Lakshmi, Madhuri, Meera, Nandini, Neha, Nisha, Pooja, Priya, Priyanka, Radhika, Rekha,
   Shreya, Shruti, Sneha, Sunita, Swati, Usha]

male_east_asian:
  [Daisuke, Donghyun, Haoran, Haruto, Hideki, Hiroshi, Jaehyun, Jianguo, Junho, Junjie, Kazuki,
   Kenji, Kenta, Minho, Minjun, Naoki, Ryota, Sangwoo, Satoshi, Seojun, Takashi, Takeshi, Weiqiang,
   Yusuke, Zhigang, Zhiqiang]

female_east_asian:
  [Akiko, Ayumi, Emiko, Eunji, Hanako, Haruka, Hyejin, Jiyeon, Keiko, Lanying, Meiling, Michiko,
   Minji, Misaki, Naoko, Sachiko, Seoyeon, Soyeon, Sujin, Tomoko, Xiaoling, Xiuying, Yoko, Yumi,
   Yuna, Yuting]

male_southeast_asian:
  [Agus, Arif, Azman, Bambang, Budi, Cuong, Danilo, Hendra, Joko, Kittisak, Quang, Rizal, Somchai,
   Somsak, Tuan]

female_southeast_asian:
  [Ayu, Dewi, Huong, Imelda, Indah, Kanya, Ligaya, Malee, Maricel, Nurul, Putri, Siriporn, Siti,
   Thuy, Trang]

male_african:
  [Abebe, Adebayo, Amadou, Babatunde, Chinedu, Chukwuma, Dawit, Emeka, Ikechukwu, Jabari, Juma,
   Kamau, Kofi, Kwabena, Kwame, Mamadou, Moussa, Obinna, Olumide, Ousmane, Sipho, Tesfaye, Thabo,
   Themba, Tunde]

female_african:
  [Abena, Adaeze, Adwoa, Akosua, Aminata, Chiamaka, Chioma, Fatou, Folasade, Funmilayo, Ifeoma,
   Lerato, Makena, Mariama, Naledi, Ngozi, Nkechi, Nomvula, Thandiwe, Tigist, Wanjiku, Yetunde,
   Zanele, Zawadi, Zuri]
