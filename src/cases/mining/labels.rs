//! What the names of labels say: a subject, a judgement, or nothing.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::corpus::Corpus;
use super::counts::{Counts, stem};
use crate::cases::template::Scope;
use crate::cases::words::{WordSet, is_function_word};
use crate::io::data::profile::is_placeholder;

/// A name that is made of these alone names no subject.
static EMPTY: WordSet = WordSet::new(
    "general other others misc miscellaneous none default fallback oos out of scope rest label \
     class category cluster topic intent type group tag n a na no not non is very",
);

/// In a name, these say how a text is judged, and not what it is about.
static JUDGEMENTS: WordSet = WordSet::new(
    "positive negative neutral pos neg neu mixed good bad star stars toxic toxicity hate hateful \
     offensive abusive abuse insult obscene threat harassment anger angry joy happy sad sadness fear \
     love surprise disgust optimism gratitude praise complaint polite impolite rude sarcasm \
     sarcastic irony satisfied dissatisfied unsatisfied urgent urgency priority high medium low \
     critical blocker major minor trivial normal severe spam ham fake real true false yes safe \
     unsafe positiv negativ positif négatif positivo negativo positief negatief",
);

/// With more labels than this, each is a subject or a kind of request, whatever it is called.
const MOST_JUDGEMENTS: usize = 12;

/// The words of a label's name, of its last part if it is `Product :: Component`.
fn words_of(label: &str) -> Vec<String> {
    let last = label.rsplit("::").next().unwrap_or(label);
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(last.chars()).tuple_windows() {
        if !last.contains(' ') && before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn is_a_judgement(label: &str) -> bool {
    let words = words_of(label);
    let mut telling = words.iter().filter(|word| !EMPTY.has(word) && word.parse::<u64>().is_err());
    telling.clone().next().is_some()
        && 2 * telling.clone().filter(|word| JUDGEMENTS.has(word)).count()
            >= telling.by_ref().count()
}

/// `label` as it can follow "a question about", if it names a subject.
pub(crate) fn name_as_topic(label: &str) -> Option<String> {
    let words = words_of(label);
    let is_a_word = |word: &String| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    if is_placeholder(label) || !words.iter().any(|word| is_a_word(word) && !EMPTY.has(word)) {
        return None;
    }
    let last = label.rsplit("::").next().unwrap_or(label).trim();
    // "card not working" is no noun phrase, but it can be quoted.
    let is_clause =
        words.iter().any(|it| is_function_word(it) && !["and", "or", "of"].contains(&&**it));
    Some(match last.contains('_') {
        true => format!("\"{}\"", words.join(" ")),
        false if is_clause => format!("\"{last}\""),
        false => last.to_owned(),
    })
}

/// The stems of the words of praise and blame.
pub(super) static OPINIONS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let kinds = ["positive", "negative"].into_iter().cartesian_product(["adj", "verb", "feeling"]);
    let lexicons =
        kinds.filter_map(|(side, kind)| Scope::shipped().find(&format!("{side}_{kind}")));
    let words = lexicons.flat_map(|lexicon| &lexicon.entries).flat_map(|entry| entry.texts());
    words.chain(["thanks", "thx", "best", "worst", "great"]).map(stem).collect()
});

/// Whether `labels` may judge a text, as sentiment, abuse and urgency do, and do not say what it is
/// about. Thanks or anger can then rightly change a label. In doubt, they do.
pub(crate) fn are_judgements(labels: &[String], corpus: Option<&Corpus>) -> bool {
    let count = |is: fn(&str) -> bool| labels.iter().filter(|label| is(label)).count();
    let unnamed = count(|label| name_as_topic(label).is_none());
    if labels.len() > MOST_JUDGEMENTS {
        return 4 * count(is_a_judgement) >= labels.len();
    }
    let follows_opinions = |corpus: &Corpus| {
        let counts = Counts::of_stems(corpus);
        let tells =
            |word: &&String| (0..corpus.labels.len()).any(|it| counts.of(word, it).is_telling(3.0));
        OPINIONS.iter().filter(tells).count() >= 6
    };
    2 * unnamed > labels.len()
        || 3 * count(is_a_judgement) >= labels.len()
        || corpus.is_some_and(follows_opinions)
}
