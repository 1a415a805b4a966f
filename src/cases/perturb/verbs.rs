//! The forms of English verbs.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::passage::Spot;
use crate::cases::words::{AUXILIARIES, WordSet, rows};

/// Adverbs that stand between an auxiliary and its verb, beside those in "-ly".
static MID_ADVERBS: WordSet = WordSet::new(
    "not never just already also always still even ever now all long almost often since once so \
     too very much well quite pretty rather somehow sometimes kinda",
);

/// Words in "-ly" that are no adverbs.
static NOT_ADVERBS: WordSet = WordSet::new(
    "ally apply assembly belly bully chilly costly curly daily deadly early elderly family fly \
     friendly ghastly holy italy jolly july likely lively lonely lovely monthly only rally rely \
     reply silly smelly supply timely ugly unfriendly unlikely weekly",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    Third,
    Past,
}

#[derive(Debug)]
pub(super) struct Verb {
    pub base: &'static str,
    pub third: String,
    pub past: String,
}

struct Table {
    verbs: Vec<Verb>,
    /// The verb that a word is a form of. There is no form for "put", which may be either tense.
    forms: FxHashMap<String, (usize, Option<Form>)>,
    irregular_participles: FxHashSet<&'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let (mut verbs, mut irregular_participles) = (Vec::new(), FxHashSet::default());
    for entry in rows(include_str!("../../../lexicons/perturb/verbs.txt")).flatten() {
        let mut parts = entry.split('/');
        let base = parts.next().expect("a split has a first part");
        let past = parts.next();
        irregular_participles.extend(parts.next().or(past));
        let past = past.map_or_else(|| with_ending(base, "ed"), str::to_owned);
        verbs.push(Verb { base, third: with_ending(base, "s"), past });
    }
    let mut forms = FxHashMap::default();
    for (index, verb) in verbs.iter().enumerate() {
        forms.insert(verb.third.clone(), (index, Some(Form::Third)));
        forms.insert(verb.past.clone(), (index, Some(Form::Past)));
        forms.insert(verb.base.to_owned(), (index, (verb.base != verb.past).then_some(Form::Base)));
    }
    Table { verbs, forms, irregular_participles }
});

fn with_ending(base: &str, ending: &str) -> String {
    let hisses = ["s", "sh", "ch", "x", "o"].iter().any(|end| base.ends_with(end));
    match (base.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])), ending) {
        (Some(stem), "s") => format!("{stem}ies"),
        (Some(stem), _) => format!("{stem}ied"),
        (None, "s") if base == "have" => "has".to_owned(),
        (None, "s") if hisses => format!("{base}es"),
        (None, "ed") if base.ends_with('e') => format!("{base}d"),
        (None, _) => format!("{base}{ending}"),
    }
}

/// The listed verb that `word` may be a form of, and which form, if that can be told.
pub(super) fn verb(word: &str) -> Option<(&'static Verb, Option<Form>)> {
    TABLE.forms.get(word).map(|&(index, form)| (&TABLE.verbs[index], form))
}

/// Whether `word` could follow the "has" of a perfect.
pub(super) fn may_be_participle(word: &str) -> bool {
    matches!(word, "been" | "got")
        || (word.len() > 3 && word.ends_with("ed") && word != "need")
        || TABLE.irregular_participles.contains(word)
}

pub(super) fn is_ly_adverb(spot: Spot<'_>) -> bool {
    spot.word().ends_with("ly") && !spot.is_in(&NOT_ADVERBS)
}

/// The first token from `spot` on that is no adverb.
pub(super) fn past_adverbs(mut spot: Spot<'_>) -> Spot<'_> {
    const MOST_IN_A_ROW: usize = 4;
    for _ in 0..MOST_IN_A_ROW {
        if spot.is_in(&MID_ADVERBS) || is_ly_adverb(spot) || spot.is("only") {
            spot = spot.next();
        }
    }
    spot
}

/// The "can" of "can't", and the like.
pub(super) fn without_not(word: &str) -> Option<&str> {
    match word {
        "can't" | "cannot" => Some("can"),
        "won't" => Some("will"),
        "shan't" => Some("shall"),
        _ => word.strip_suffix("n't").filter(|stem| AUXILIARIES.has(stem)),
    }
}
