//! What perturbations and checks know of English: its closed classes and common words.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// Words in lower case with white space between them, made into a set on first use.
#[derive(Debug)]
pub(super) struct WordSet {
    source: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl WordSet {
    pub const fn new(source: &'static str) -> WordSet {
        WordSet { source, set: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| rows(self.source).flatten().collect()).contains(word)
    }
}

/// The words of each line of a list in `lexicons/perturb/`, without its comments.
pub(super) fn rows(source: &str) -> impl Iterator<Item = std::str::SplitWhitespace<'_>> {
    let lines = source.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(str::split_whitespace)
}

static NEGATIONS: WordSet = WordSet::new(
    "no not never none nor neither nothing nobody nowhere without cannot hardly barely scarcely \
     rarely seldom nope aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt \
     wasnt werent wont wouldnt",
);

/// Pronouns that can only be a subject, or that often are.
pub(super) static SUBJECTS: WordSet = WordSet::new("i you he she it we they");

pub(super) static DETERMINERS: WordSet = WordSet::new(
    "a an the this that these those my your his her its our their some any no each every another",
);

pub(super) static PREPOSITIONS: WordSet = WordSet::new(
    "about above across after against along among around at before behind below beside between by \
     despite during for from in inside into near of off on onto outside over through to toward \
     towards under until upon via with within without",
);

pub(super) static AUXILIARIES: WordSet = WordSet::new(
    "am is are was were has have had do does did can could will would shall should may might must",
);

/// Words that join clauses.
pub(super) static CONJUNCTIONS: WordSet = WordSet::new(
    "and or but nor because although though while whereas if unless whether since as than when \
     whenever where why how what which who whom whose",
);

static COMMON: WordSet = WordSet::new(include_str!("../../lexicons/perturb/common_words.txt"));

pub(crate) fn is_negation(word: &str) -> bool {
    NEGATIONS.has(word) || word.ends_with("n't")
}

/// Whether `word` is of a closed class, and so neither a noun, an adjective nor a full verb.
pub(super) fn is_function_word(word: &str) -> bool {
    let stem = word.split('\'').next().unwrap_or(word);
    [&SUBJECTS, &DETERMINERS, &PREPOSITIONS, &CONJUNCTIONS, &AUXILIARIES]
        .iter()
        .any(|class| class.has(stem))
        || is_negation(word)
}

/// Whether `word` is a common English word, or a regular form of one.
pub(super) fn is_common(word: &str) -> bool {
    COMMON.has(word) || is_negation(word) || is_form_of(word, &COMMON)
}

/// Whether `word` is one of `stems` with a regular ending.
pub(super) fn is_form_of(word: &str, stems: &WordSet) -> bool {
    ["s", "es", "ed", "ing", "er", "ers", "est", "ly"].iter().any(|ending| {
        let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() > 1) else {
            return false;
        };
        let undoubled = match stem.as_bytes() {
            [.., before, last] if before == last && last.is_ascii() => &stem[..stem.len() - 1],
            _ => stem,
        };
        stems.has(stem)
            || (!matches!(*ending, "s" | "ly")
                && (stems.has(undoubled) || stems.has(&format!("{stem}e"))))
            || stem.strip_suffix('i').is_some_and(|stem| stems.has(&format!("{stem}y")))
    })
}
