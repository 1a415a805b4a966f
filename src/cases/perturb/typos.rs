//! Slips of the keyboard that leave a word readable as itself.

use super::family::{Family, Scene, Variants};
use super::options::options;
use super::passage::Spot;
use crate::base::error::Result;
use crate::base::random::Stream;
use crate::base::text::{LetterCase, apostrophe_of, folded, graphemes};
use crate::cases::language::Language;
use crate::cases::words::is_common;
use crate::io::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    Swap,
    Keyboard,
    Drop,
    Double,
}

const SLIPS: [(&str, Slip); 4] = [
    ("swap", Slip::Swap),
    ("keyboard", Slip::Keyboard),
    ("drop", Slip::Drop),
    ("double", Slip::Double),
];

/// The keys that touch each letter, from a to z, on a QWERTY keyboard.
const NEIGHBOURS: [&str; 26] = [
    "qwsz", "vghn", "xdfv", "serfcx", "wsdr", "drtgvc", "ftyhbv", "gyujnb", "ujko", "huikmn",
    "jiolm", "kop", "njk", "bhjm", "iklp", "ol", "wa", "edft", "awedxz", "rfgy", "yhji", "cfgb",
    "qase", "zsdc", "tghu", "asx",
];

/// No word is longer, and a run of letters that is would make each try slow.
const LONGEST_WORD_BYTES: usize = 64;

#[derive(Debug)]
pub(super) struct Typos {
    count: usize,
    slips: Vec<Slip>,
    language: Language,
}

impl Typos {
    pub fn read(node: &Node, language: &Language) -> Result<Typos> {
        let keys = options(node, &["count", "kinds"])?;
        let kinds = |list: &Node| {
            list.one_or_more()?.iter().map(|kind| kind.choice("kind of typo", &SLIPS)).collect()
        };
        Ok(Typos {
            language: language.clone(),
            count: keys.read("count", Node::count)?.unwrap_or(1),
            slips: keys.read("kinds", kinds)?.unwrap_or_else(|| SLIPS.map(|(_, slip)| slip).into()),
        })
    }

    /// `word` with one slip, unless a few tries give only other words.
    fn misspell(&self, word: Spot<'_>, stream: &mut Stream) -> Option<String> {
        const TRIES: usize = 4;
        let letters: Vec<&str> = graphemes(word.text()).map(|(_, letter)| letter).collect();
        let (kept_before, kept_after) = kept_ends(word.word());
        let places = letters.len().checked_sub(kept_before + kept_after).filter(|&n| n > 0)?;
        (0..TRIES).find_map(|_| {
            // One draw chooses the slip, the place and the key: every count of keys divides 60.
            let draw = stream.below(self.slips.len() * places * 60);
            let (slip, draw) = (self.slips[draw % self.slips.len()], draw / self.slips.len());
            let typo = slipped(&letters, slip, kept_before + draw % places, draw / places)?;
            let plain = folded(&typo);
            (plain != word.word() && !is_common(&plain)).then(|| typo.clone())
        })
    }
}

impl Family for Typos {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        respell(scene, self.count, &self.language, variants, |word, stream| {
            self.misspell(word, stream)
        });
    }
}

/// Proposes variants in which `count` words that can take a typo are each `spelled` otherwise.
pub(super) fn respell(
    scene: &Scene<'_>,
    count: usize,
    language: &Language,
    variants: &mut Variants<'_>,
    spelled: impl Fn(Spot<'_>, &mut Stream) -> Option<String>,
) {
    let mut words: Vec<_> = scene.spots().filter(|spot| takes_a_typo(*spot, language)).collect();
    variants.draw_at(&mut words, count, |word, draft, stream| {
        let typo = spelled(*word, stream).filter(|typo| !language.is_negation(&folded(typo)));
        typo.map(|typo| draft.put(word.passage, word.bytes(), typo)).is_some()
    });
}

fn takes_a_typo(spot: Spot<'_>, language: &Language) -> bool {
    // A slip in "JFK" makes another code, which no reader can mend.
    let is_code =
        || spot.text().len() <= 4 && spot.case() == LetterCase::Upper && !is_common(spot.word());
    spot.is_free_word()
        && spot.text().len() <= LONGEST_WORD_BYTES
        && graphemes(spot.text()).nth(2).is_some()
        && apostrophe_of(spot.text()).is_none()
        && !language.is_negation(spot.word())
        && !is_code()
}

/// How many letters stay at each end: the first, by which a reader finds the word and which its
/// article follows, and any prefix or suffix that negates it.
pub(super) fn kept_ends(word: &str) -> (usize, usize) {
    let prefixes = ["un", "in", "im", "ir", "il", "dis", "non", "mis"];
    let negates = |prefix: &&str| word.starts_with(prefix) && word.len() >= prefix.len() + 4;
    let before = prefixes.into_iter().find(negates).map_or(1, str::len);
    (before, if word.len() > 6 && word.ends_with("less") { "less".len() + 1 } else { 0 })
}

fn slipped(letters: &[&str], slip: Slip, place: usize, key: usize) -> Option<String> {
    let (before, letter, after) = (&letters[..place], letters[place], &letters[place + 1..]);
    let rest = match slip {
        Slip::Swap => [after.first()?, letter].concat() + &after[1..].concat(),
        Slip::Double => letter.repeat(2) + &after.concat(),
        // Without its last letter a word is too often another: "seat" for "seats".
        Slip::Drop if after.is_empty() || letters.len() < 4 => return None,
        Slip::Drop => after.concat(),
        Slip::Keyboard => format!("{}{}", neighbour(letter, key)?, after.concat()),
    };
    Some(before.concat() + &rest)
}

fn neighbour(letter: &str, key: usize) -> Option<char> {
    let &[byte @ (b'a'..=b'z' | b'A'..=b'Z')] = letter.as_bytes() else { return None };
    let keys = NEIGHBOURS[usize::from(byte.to_ascii_lowercase() - b'a')].as_bytes();
    let other = keys[key % keys.len()];
    // One vowel for another is the likeliest way to make a real word: "live" for "love".
    let is_vowel = |byte: u8| b"aeiou".contains(&byte.to_ascii_lowercase());
    let cased = if byte.is_ascii_uppercase() { other.to_ascii_uppercase() } else { other };
    (!(is_vowel(byte) && is_vowel(other))).then_some(char::from(cased))
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn each_kind_makes_its_slip_on_whole_letters() {
        check("typos: {kinds: swap}", "Café => Cfaé | Caéf");
        check("typos: {kinds: drop}", "cre\u{300}me => ce\u{300}me | crme | cre\u{300}e");
        check("typos: {kinds: double}", "ugly => uggly | uglly | uglyy");
        check("typos: {kinds: keyboard}", "ZAP => ZQP | ZWP | ZSP | ZZP | ZAO | ZAL");
    }

    #[test]
    fn no_typo_makes_another_word_or_harms_a_negation() {
        for (word, other) in
            [("form", "from"), ("good", "god"), ("hoping", "hopping"), ("trial", "trail")]
        {
            let found = variants("typos", word);
            assert!(!found.is_empty() && !found.contains(&other.to_owned()), "{word}");
        }
        assert!(variants("typos", "unkind").iter().all(|typo| typo.starts_with("un")));
        assert!(variants("typos", "hopeless").iter().all(|typo| typo.ends_with("less")));
        check("typos", "not never don't JFK well-known 2024 to 日本語 👩‍🚀");
    }

    #[test]
    fn a_count_is_that_many_words() {
        let text = "splendid weather today";
        for variant in variants("typos: {count: 2}", text) {
            assert_eq!(
                variant.split(' ').filter(|word| !text.split(' ').any(|w| w == *word)).count(),
                2
            );
        }
        check("typos: {count: 2}", "splendid");
    }
}
