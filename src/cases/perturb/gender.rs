//! Every man in a text becomes a woman, and every woman a man: pronouns, nouns, titles and names.
//!
//! A half-swapped text would be about other people, so one word in doubt means no variant.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Setting;
use super::entities::{self, Newcomers};
use super::family::{Draft, Family, Scene, Variants};
use super::grammar::Grammar;
use super::names::{LEAD_INS, Name, Names, Role};
use super::options::options;
use super::passage::Spot;
use super::phrases::owner;
use super::verbs::{self, Form, is_ly_adverb};
use crate::base::error::Result;
use crate::base::text::{LetterCase, TokenKind};
use crate::cases::words::{
    self, AUXILIARIES, CONJUNCTIONS, DETERMINERS, PREPOSITIONS, WordSet, is_function_word,
};
use crate::io::yaml::Node;

/// Each gendered word, and its counterpart.
static COUNTERPARTS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let pairs = words::rows(include_str!("../../../lexicons/perturb/gendered.txt")).flatten();
    let mut counterparts = FxHashMap::default();
    for (male, female) in pairs.filter_map(|pair| pair.split_once('/')) {
        counterparts.entry(male).or_insert(female);
        counterparts.entry(female).or_insert(male);
    }
    counterparts
});

/// Words that hold for one sex only, or whose counterpart says something else.
static UNSWAPPABLE: WordSet = WordSet::new(
    "pregnant pregnancy maiden maternity paternity breast breastfeeding birth womb ovarian prostate menopause \
     beard bearded moustache mustache gay lesbian feminist sexist misogynist bitch bastard dude \
     bro chick lord god priest nun monk pope maid witch mistress feminine masculine manly \
     fella fellas chap bloke gent gents cowboy cowgirl",
);

/// These may be a title's or a program's, unless a pronoun shows that a person is meant.
static ROLES: WordSet = WordSet::new(
    "actor actors hero heroes king kings queen queens prince princes princess princesses emperor duke chairman waiter waiters male female",
);

/// Verbs after which "her" may be an object with more to follow: "gave her flowers".
static GIVING_VERBS: WordSet = WordSet::new(
    "ask bring buy charge cost deny get give hand lend offer owe pay promise sell send serve show \
     teach tell wish",
);

/// Likewise "made her cry" and "found her rude".
static CAUSING_VERBS: WordSet = WordSet::new(
    "call consider drive feel find have hear help keep leave let make name see set watch",
);

/// After "her", these are surely hers.
static BELONGINGS: WordSet = WordSet::new(
    "own bag bags baggage luggage suitcase seat flight ticket name job life family friend friends \
     child children kids baby parents car phone house room voice eyes face hand hands hair keys \
     way best first second new old book books team boss birthday day mind job passport",
);

/// After "her", these are no nouns.
static NOT_OWNED: WordSet = WordSet::new(
    "up down out away again too so today yesterday tomorrow tonight here there now then once twice \
     anyway anymore yet either enough alone instead all both something anything everything \
     me him us them know go be happy sad angry well",
);

#[derive(Debug)]
pub(super) struct GenderSwap {
    names: Names,
    grammar: Option<Grammar>,
}

impl GenderSwap {
    pub fn read(node: &Node, setting: Setting<'_>) -> Result<GenderSwap> {
        options(node, &["grammar"])?;
        Ok(GenderSwap {
            names: Names::new(setting.scope),
            grammar: Grammar::chosen(node, setting)?,
        })
    }

    /// The counterpart of a "his" or a "her" that the rules cannot read, if the masked model is sure of it.
    fn ask(&self, spot: Spot<'_>) -> Result<Option<&'static str>> {
        const SURE: f64 = 20.0;
        let is_open = spot.is("his her") && !spot.is_protected() && !spot.next().is("and or");
        let Some(grammar) = self.grammar.as_ref().filter(|_| is_open) else { return Ok(None) };
        let forms = if spot.is("his") { ["her", "hers"] } else { ["his", "him"] };
        Ok(match &grammar.odds(spot.passage, spot.bytes(), [""; 2], &forms)?[..] {
            [(best, own), (_, other)] if *own >= SURE * other => {
                forms.into_iter().find(|it| it == best)
            }
            _ => None,
        })
    }
}

/// What a token means for the swap.
enum Reading {
    Neutral,
    /// So many of its bytes give way to this word.
    Swap(usize, &'static str),
    Doubtful,
}

impl Family for GenderSwap {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut words = Vec::new();
        for spot in scene.spots() {
            match read(spot) {
                Reading::Neutral if is_a_person(spot) && !self.names.knows(spot) => return,
                Reading::Neutral => {}
                Reading::Swap(length, new) => words.push((spot, length, new)),
                Reading::Doubtful => match self.ask(spot) {
                    Ok(Some(new)) => words.push((spot, spot.text().len(), new)),
                    Ok(None) => return,
                    Err(error) => return variants.fail(error),
                },
            }
        }
        let has = |is_it: fn(&Spot<'_>) -> bool| words.iter().any(|(spot, ..)| is_it(spot));
        let has_a_pronoun = has(|it| it.is("he she his her him"));
        let has_a_title = || words.iter().any(|(spot, ..)| may_be_a_title(*spot, has_a_pronoun));
        if (!has_a_pronoun && has(|it| it.is_in(&ROLES)))
            || (!scene.has_capitals() && (has_a_title() || self.names.is_in_doubt(scene)))
        {
            return;
        }
        let mut people = self.names.people(scene);
        people.retain(|_, mentions| matches!(mentions[0].value.role, Role::Male | Role::Female));
        let named = people.len();
        entities::keep_replaceable(&mut people, scene);
        if people.len() < named || (words.is_empty() && people.is_empty()) {
            return;
        }
        let newcomers = Newcomers::new(scene);
        let opposite = |role| if role == Role::Male { Role::Female } else { Role::Male };
        variants.draw(|stream| {
            let mut draft = Draft::default();
            for &(spot, length, new) in &words {
                draft.reword(spot, spot.bytes().start + length, spot.case().apply(new));
            }
            let pool = |name: &Name| self.names.pool(opposite(name.role));
            (newcomers.replace(&people, pool, &mut draft, stream) == named).then_some(draft)
        });
    }
}

/// In a text with no capitals: "men in black", and with no pronoun "the new guy" or "undercover brother".
fn may_be_a_title(spot: Spot<'_>, has_a_pronoun: bool) -> bool {
    let before = || spot.earlier().take(3);
    if spot.is("men women boys girls") && (spot.prev().is("of") || spot.next().is("in")) {
        return true;
    }
    let is_plural = spot.word().ends_with("men") || spot.word().ends_with('s');
    let is_bare =
        !is_plural && !spot.opens_sentence() && !before().any(|it| it.is_in(&DETERMINERS));
    !has_a_pronoun
        && !spot.is("mr mrs ms sir ma'am")
        && (is_bare || before().take(2).any(|it| it.is("the")))
}

/// Whether the word at `spot` is the name of someone whom a pronoun may stand for.
fn is_a_person(spot: Spot<'_>) -> bool {
    let (prev, next) = (spot.prev(), spot.next());
    if !spot.is_word() || spot.case() != LetterCase::Capitalized || is_function_word(spot.word()) {
        return false;
    }
    let is_introduced =
        (prev.is_in(&LEAD_INS) && !prev.is("thanks you hey hi hello dear")) || prev.is("named");
    let has_a_pronoun = (next.is("and") || verbs::verb(next.word()).is_some())
        && next.next().is("he she his her himself herself");
    // A first name that no list has, before a last one.
    let is_in_full = spot.is_proper()
        && next.case() == LetterCase::Capitalized
        && !prev.is_proper()
        && next.next().is(",")
        && spot.ahead(3).is("a an who");
    (is_introduced || has_a_pronoun || is_in_full) && !words::is_common(spot.word())
}

fn read(spot: Spot<'_>) -> Reading {
    let is_gendered =
        |word: &str| COUNTERPARTS.contains_key(word) || ["his", "her"].contains(&word);
    if spot.kind() == Some(TokenKind::Compound) {
        let mut parts = spot.word().split(|c: char| !c.is_alphabetic());
        return if parts.any(is_gendered) { Reading::Doubtful } else { Reading::Neutral };
    }
    let stem = match spot.word().split_once('\'') {
        Some((pronoun @ ("he" | "she"), _)) => pronoun,
        _ => owner(spot).unwrap_or(spot.word()),
    };
    let is_unread_name = spot.is_proper() && spot.is("will may");
    // "Jazzman", and the rest of "(t)his".
    let is_unlisted = stem.len() > 5
        && (stem.ends_with("man") || stem.ends_with("men"))
        && !is_gendered(stem)
        && !spot.is_proper()
        && !words::is_common(stem);
    let is_a_rest = is_gendered(stem) && spot.prev().is(") ]") && spot.prev().prev().is("t w");
    if is_unlisted
        || is_a_rest
        || UNSWAPPABLE.has(stem)
        || (is_unread_name && !spot.prev().is_in(&PREPOSITIONS))
    {
        return Reading::Doubtful;
    }
    let new = match stem {
        "his" => for_his(spot),
        "her" => for_her(spot),
        // "You guys" is everybody, and "500 ms" nobody.
        "guys" if spot.prev().is("you u hey hi thanks some any") => return Reading::Neutral,
        "ms" if spot.text() != "Ms" => return Reading::Neutral,
        "mr" if spot.text() == "MR" && !spot.next().is(".") => return Reading::Neutral,
        // A slip for "the".
        "he" if spot.prev().is("on in of at to for with from") || !may_be_a_subject(spot) => None,
        _ => match COUNTERPARTS.get(stem) {
            None => return Reading::Neutral,
            Some(new) => Some(*new).filter(|_| !is_figurative(spot)),
        },
    };
    let length = if stem == spot.word() { spot.text().len() } else { stem.len() };
    match new {
        Some(new)
            if spot.text().is_char_boundary(length)
                && !spot.is_protected()
                && !is_an_argument(spot) =>
        {
            Reading::Swap(length, new)
        }
        _ => Reading::Doubtful,
    }
}

/// Whether what follows the pronoun at `spot` can be its verb, or come before that.
fn may_be_a_subject(spot: Spot<'_>) -> bool {
    let (next, word) = (spot.next(), spot.next().word());
    let is_inflected = ["s", "ed", "ly"].iter().any(|ending| word.ends_with(ending));
    let is_verb = verbs::verb(word).is_some() || next.is_in(&AUXILIARIES) || word.contains('\'');
    spot.word() != "he"
        || !next.is_word()
        || (!word.ends_with("ing") && (is_verb || is_inflected || is_function_word(word)))
}

/// As in a stack frame that was cut short: `execCommand(She`.
fn is_an_argument(spot: Spot<'_>) -> bool {
    let prev = spot.prev();
    prev.is("( . <") && spot.gap().is_empty() && prev.gap().is_empty() && prev.prev().is_wordlike()
}

/// "Oh man", "Iron Man", "man the desk", "Mother Nature", "king size", "ladies and gentlemen".
fn is_figurative(spot: Spot<'_>) -> bool {
    let (prev, next) = (spot.prev(), spot.next());
    if spot.is("he she him hers himself herself mr mrs ms") || spot.word().contains("he'") {
        return false;
    }
    // Without a determiner these hail somebody, or are no nouns.
    let is_bare = ![prev, prev.prev(), prev.prev().prev()]
        .into_iter()
        .take_while(|before| before.is_wordlike())
        .any(|before| before.is_in(&DETERMINERS) || before.is("one two three young old little"));
    let is_address = spot.is("mom mum dad grandma grandpa aunt uncle sir madam ma'am");
    let has_its_partner = |other: Spot<'_>| COUNTERPARTS.get(spot.word()) == Some(&other.word());
    // "Thanks for the refund guys."
    let may_hail = spot.is("man boy boys girl girls guy guys lady ladies gentlemen lads")
        && !next.is_wordlike()
        && !prev.is_in(&DETERMINERS)
        && !prev.is("one two three young old little good nice kind tall")
        && !prev.is_in(&PREPOSITIONS);
    // "The Coen brothers".
    let is_a_surname = prev.is_word()
        && (prev.is_proper() || !words::is_common(prev.word()))
        && owner(prev).is_none()
        && !is_function_word(prev.word());
    may_hail
        || (spot.is("man boy girl guy guys") && is_bare)
        // The nodes of a tree are kin too.
        || (spot.is("father mother grandfather grandmother brother sister son daughter") && is_bare && prev.is_in(&PREPOSITIONS))
        || (spot.is_proper() && !is_address)
        || (spot.is("king queen")
            && (prev.is("drama burger") || next.is("size sized bed room suite")))
        || (spot.is("man") && next.is("page pages"))
        || (spot.is("brothers sisters") && is_a_surname)
        || (spot.is("mother father") && next.is("nature earth tongue time christmas"))
        || (spot.is("son mother") && next.is("of") && next.next().is("a all"))
        || (spot.is("sister") && next.is("company airline airport hotel site city ship"))
        || (spot.is("sister mother daughter") && prev.is("a an") && opens_a_noun_phrase(next))
        || (spot.is("mother's father's") && next.is("day"))
        || (next.is("and or & &amp;") && has_its_partner(next.next()))
}

fn for_his(spot: Spot<'_>) -> Option<&'static str> {
    let next = spot.next();
    if (next.is("and or") && next.next().is("her hers")) || may_be_an_adverb(next) {
        None
    } else if opens_a_noun_phrase(next) || next.is("every will") {
        Some("her")
    } else {
        Some("hers")
    }
}

/// Whether the word at `spot` ends its clause, and need not be a noun: "his alone", "like her better".
fn may_be_an_adverb(spot: Spot<'_>) -> bool {
    let word = spot.word();
    let is_compared =
        spot.is("better best less least worse worst more most first earlier later sooner");
    let says_how = spot.is("alone forever anyway again once today yet still often soon late early fine okay ok crazy mad wrong safe busy");
    let is_derived = word.len() > 4
        && ["ly", "ing", "ed"].iter().any(|it| word.ends_with(it))
        && !spot.is_in(&BELONGINGS);
    (is_compared || says_how || is_derived) && !opens_a_noun_phrase(spot.next())
}

/// Whether the token at `spot` can follow a possessive.
fn opens_a_noun_phrase(spot: Spot<'_>) -> bool {
    let opens_quote = spot.is("\" “ ' ‘ $ £ €") && !spot.gap().is_empty();
    opens_quote || (spot.is_wordlike() && !is_function_word(spot.word()) && !spot.is("too now"))
}

fn for_her(spot: Spot<'_>) -> Option<&'static str> {
    let (prev, next) = (spot.prev(), spot.next());
    let verb = verbs::verb(prev.word()).map(|(verb, _)| verb.base);
    let follows = |verbs: &WordSet| {
        verb.is_some_and(|verb| verbs.has(verb)) || words::is_form_of(prev.word(), verbs)
    };
    let can_be_an_object = prev.is_word()
        && (!prev.is_in(&CONJUNCTIONS) || prev.is("than as"))
        && (!prev.is_in(&AUXILIARIES) || prev.is("have has had"));
    let ends_there = !opens_a_noun_phrase(next.next());
    let next_form = verbs::verb(next.word()).and_then(|(_, form)| form);

    if next.is("every will am") || (next.is("and or") && next.next().is("his")) {
        None
    } else if !opens_a_noun_phrase(next) {
        Some("him")
    } else if !can_be_an_object || next.is("own") {
        Some("his")
    } else if next.is_in(&NOT_OWNED) || (is_ly_adverb(next) && ends_there) {
        Some("him")
    } else if may_be_an_adverb(next)
        || next.is("back home last next very much more most many right")
        || next.kind() == Some(TokenKind::Number)
        || is_ly_adverb(next)
    {
        None
    } else if prev.is("has had got gets") && prev.prev().is("she") {
        Some("his")
    } else if follows(&GIVING_VERBS) {
        let is_a_person = COUNTERPARTS.contains_key(next.word()) || next.is("name friend family");
        is_a_person.then_some("his")
    } else if follows(&CAUSING_VERBS) {
        let is_owned = next.is_in(&BELONGINGS) || COUNTERPARTS.contains_key(next.word());
        is_owned.then_some("his").filter(|_| next.case() == LetterCase::Lower)
    } else if next_form == Some(Form::Past) && ends_there {
        None
    } else {
        Some("his")
    }
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check_with;

    const FEW: &str = "{male: [Omar], female: [Uma]}";

    #[test]
    fn everyone_changes_gender_and_pronouns_agree() {
        check_with(
            FEW,
            "gender",
            "She lost her bag, so I helped her. => He lost his bag, so I helped him.
             He says his seat is his, by himself. => She says her seat is hers, by herself.
             I gave her a book and told her to read. => I gave him a book and told him to read.
             Her brother thanked her warmly. => His sister thanked him warmly.
             SHE’S an aunt, and my wife’s friend. => HE’S an uncle, and my husband’s friend.
             Mary said that she met Mr. Smith. => Omar said that he met Ms. Smith.
             She got her degree. => He got his degree.
             We found her bag. => We found his bag.
             The choice is hers. => The choice is his.",
        );
    }

    #[test]
    fn one_word_in_doubt_means_no_variant() {
        check_with(
            FEW,
            "gender",
            "I gave her flowers.
             It made her cry.
             I saw her duck.
             She is pregnant.
             Oh man, he is late.
             Nice job guys
             Jeanine and her team helped.
             He loved Iron Man.
             he is funnier in men in black
             the son 's room is a triumph
             every second of the new guy is dull
             I met a nice fella, and he helped.
             Ladies and gents, welcome.
             He beats the Coen brothers.
             He plays like a jazzman.
             ( t ) his fable is droll
             not only is undercover brother funny
             We help Shanese Bryant, a grandmother from here.
             like john is a hit , and he knows it
             My mother-in-law says she is well.
             Each brings his or her own.
             We got he following error.
             It keeps references to grandfather.
             at Shell.execCommand(She
             You guys took 500 ms.",
        );
    }
}
