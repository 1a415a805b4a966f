//! "A" or "an", by the sound that a phrase starts with.

const VOWELS: &str = "aeiouàáâãäåāăąæèéêëēėęěìíîïīıòóôõöøōőœùúûüūů";

/// The letters whose names start with a vowel: "eff", "aitch".
const VOWEL_NAMED: &str = "aefhilmnorsx";

/// Beginnings that do not sound as the rules say, and whether they sound a vowel. The longest wins.
#[rustfmt::skip]
const BEGINNINGS: &[(&str, bool)] = &[
    ("heir", true), ("honest", true), ("honor", true), ("honour", true), ("hour", true),
    ("eu", false), ("euler", true), ("ewe", false), ("ewok", false),
    ("one", false), ("onei", true), ("oner", true), ("once", false), ("ouija", false),
    ("oaxaca", false), ("ouaga", false),
    ("un", true), ("unanim", false), ("unary", false), ("unesco", false), ("uni", false),
    ("unid", true), ("unidi", false), ("unidio", true), ("unig", true), ("unim", true),
    ("unimod", false), ("unin", true), ("unir", true), ("uniss", true),
    ("up", true), ("uber", true), ("udon", true), ("ulaan", true), ("uma", true), ("uzi", true),
    ("ukr", false), ("utrecht", false), ("uyg", false), ("uig", false),
    ("xbox", true), ("xmas", true), ("xray", true), ("xho", false), ("ytt", true), ("yv", true),
];

/// Short words that are read as words even in capitals. Other runs of three are spelled out.
const SHORT_WORDS: &str = "fab fad fan far fat fax fee few fig fit fix flu fly fog fox fun fur had \
    ham hat hen hip hit hog hot hub hug hut lab lag lan law leg lid lie lip log lot low mac mad man \
    map max mix mob mom mud mug mum nap net new no nod nun nut ram rap rat raw red rib rip rod row \
    rug run rut sad sea set shy sim sin sip six ski sky sly son spa spy sub sum sun ugh up urn";

/// Longer runs of capitals that look like words but are spelled out.
const INITIALISMS: &str =
    "lapd naacp nasb nypd ucla ucsd ucsf uefi unhcr usaf usda usmc usps ussr uuid";

/// The pairs of consonants that can open a word and whose first letter is in [`VOWEL_NAMED`].
const ONSETS: &str = "fj fl fr ll mc mn rh sc sh sk sl sm sn sp sq sr st sv sw";

/// The indefinite article for `phrase`.
pub(crate) fn article(phrase: &str) -> &'static str {
    let phrase = phrase.trim_start_matches(|c: char| !c.is_alphanumeric());
    let vowel = if phrase.starts_with(|c: char| c.is_ascii_digit()) {
        number_sounds_a_vowel(phrase)
    } else {
        word_sounds_a_vowel(phrase.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default())
    };
    if vowel { "an" } else { "a" }
}

/// Eight, eleven and eighteen, alone or before "thousand", "million" or, as in a year, "hundred".
fn number_sounds_a_vowel(phrase: &str) -> bool {
    let digits = phrase.bytes().take_while(u8::is_ascii_digit).count();
    let leads_with_two = digits % 3 == 2 || digits == 4;
    phrase.starts_with('8')
        || (leads_with_two && ["11", "18"].iter().any(|n| phrase.starts_with(n)))
}

fn word_sounds_a_vowel(written: &str) -> bool {
    let word = written.to_lowercase();
    let letters: Vec<char> = word.chars().take(3).collect();
    let Some(&first) = letters.first() else { return false };
    if is_spelled_out(written, &word) {
        return VOWEL_NAMED.contains(first) || (!first.is_ascii() && is_vowel(first));
    }
    let known = BEGINNINGS.iter().filter(|(start, _)| word.starts_with(start));
    if let Some(&(_, vowel)) = known.max_by_key(|(start, _)| start.len()) {
        return vowel;
    }
    // Before one consonant and a vowel, "u" says its name: "user", "Uganda".
    let long_u =
        matches!(letters[..], ['u', second, third] if !is_vowel(second) && is_vowel(third));
    is_vowel(first) && !long_u
}

/// Whether a word is read letter by letter, as "FBI", "mp3" and the "x" of "x-ray" are.
fn is_spelled_out(written: &str, word: &str) -> bool {
    let listed = |list: &str, word: &str| list.split(' ').any(|entry| entry == word);
    let length = word.chars().count();
    if length == 1 {
        return true;
    }
    if !word.chars().any(|c| is_vowel(c) || c == 'y') {
        return !listed("mr mrs ms mt st ft sgt hmm shh", word) || written == "MS";
    }
    let capitals = written.chars().take_while(char::is_ascii_uppercase).count();
    if capitals < 2 {
        return false;
    }
    let (run, mut letters) = (&word[..capitals], word.chars().map(is_vowel));
    let no_word_opens_so = letters.next() == Some(false)
        && letters.next() == Some(false)
        && !run[1..].starts_with('y')
        && !listed(ONSETS, &run[..2]);
    (capitals <= 3 && !listed(SHORT_WORDS, run) && run != "one")
        || listed(INITIALISMS, run)
        || no_word_opens_so
}

fn is_vowel(letter: char) -> bool {
    VOWELS.contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_article_follows_the_sound() {
        let phrases = "an apple, a pear, an hour, an honest man, an heiress, a hotel, a honeymoon, \
            a European, a ewe, an Euler path, a one-off, a once-great film, an onerous task, \
            a user, a unicorn, a unanimous vote, an unimportant day, an uninformed guess, \
            an unusual day, an unidentified bag, a unidirectional link, an umbrella, an upset, \
            a Ukrainian, a Ugandan, a Uruguayan, an Uzbek, an Urdu poem, an Uber, a U-turn, \
            an x-ray, an Xbox, a xylophone, an e-mail, a T-shirt, an élan, an Île, a Yemeni, \
            an FBI agent, an MRI, an SUV, a UFO, a US citizen, a U.S. citizen, a UCLA student, \
            a NASA probe, an HTML page, an NCAA game, an mp3, an MBA, a CEO, a Mr Smith, \
            a HORRIBLE day, a SAD day, an HOUR, an UGLY day, a SLOW day, a ONE-OFF, an F1 car, \
            an 8, an 80s song, an 11, an 18th, a 110, a 180, an 11,000, an 1800s house, a 1,100, \
            a 1, a 7, an $8 fee, an \"awful\" day, a 東京, an İzmir street";
        for phrase in phrases.split(", ") {
            let (expected, rest) = phrase.split_once(' ').unwrap();
            assert_eq!(article(rest), expected, "{rest}");
        }
        assert_eq!(article(""), "a");
    }
}
