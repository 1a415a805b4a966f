//! Putting one person or place for another, at every mention.

use indexmap::IndexMap;

use super::family::{Draft, Scene, Variants};
use super::passage::Spot;
use super::phrases::Mention;
use crate::base::random::Stream;
use crate::base::text::{LetterCase, TokenKind, folded, unaccented};
use crate::cases::template::Scope;
use crate::cases::words::WordSet;

/// What makes the name before it the name of something else.
pub(super) static INSTITUTIONS: WordSet = WordSet::new(
    "air airline airlines airways avenue ave award awards boulevard bridge cathedral college \
     county foundation hospital institute international intl island memorial prize road square \
     street syndrome university",
);

/// The plain entries of the lexicon that `name` means in `scope`.
pub(super) fn entries(scope: &Scope, name: &str) -> Vec<String> {
    let drawn = scope.get(name).map(|lexicon| scope.drawn(lexicon));
    drawn.iter().flat_map(|lexicon| lexicon.words()).map(str::to_owned).collect()
}

/// The form in which two spellings of one name are equal.
fn plain(text: &str) -> String {
    unaccented(&folded(text)).into_owned()
}

/// The mentions of each entity, by its plain name, in order of first mention.
pub(super) type Entities<'a, T> = IndexMap<String, Vec<Mention<'a, T>>>;

pub(super) fn grouped<T>(mentions: Vec<Mention<'_, T>>) -> Entities<'_, T> {
    let mut entities = Entities::new();
    for mention in mentions {
        entities.entry(plain(mention.text())).or_default().push(mention);
    }
    entities
}

/// Draws variants in which each entity that can change is replaced by another from its `pool`.
pub(super) fn swap<'p, T>(
    mut entities: Entities<'_, T>,
    pool: impl Fn(&T) -> &'p [String],
    scene: &Scene<'_>,
    variants: &mut Variants<'_>,
) {
    keep_replaceable(&mut entities, scene);
    if entities.is_empty() {
        return;
    }
    let newcomers = Newcomers::new(scene);
    variants.draw(|stream| {
        let mut draft = Draft::default();
        newcomers.replace(&entities, &pool, &mut draft, stream);
        Some(draft)
    });
}

/// Drops the entities with a mention that cannot change: one that is protected, lies inside a
/// compound ("Boston-based"), or has a bare apostrophe that suits only a final "s" ("James'").
pub(super) fn keep_replaceable<T>(entities: &mut Entities<'_, T>, scene: &Scene<'_>) {
    if entities.is_empty() {
        return;
    }
    for compound in scene.spots().filter(|spot| spot.kind() == Some(TokenKind::Compound)) {
        let parts = compound.word().split(|c: char| !c.is_alphabetic());
        for part in parts.filter(|_| !compound.text().starts_with('#')) {
            entities.shift_remove(&*unaccented(part));
        }
    }
    let is_fixed = |mention: &Mention<'_, T>| {
        let next = mention.last.next();
        let bare_apostrophe =
            next.is("'") && next.gap().is_empty() && !mention.first.prev().is("'");
        mention.is_protected() || (bare_apostrophe && mention.last.word().ends_with('s'))
    };
    entities.retain(|_, mentions| !mentions.iter().any(is_fixed));
}

/// Whether the word at `spot` has a capital that is not owed to the start of a sentence alone, or
/// else is no everyday word: "Air" counts in "on Air Canada", and "Lebron" anywhere.
pub(super) fn is_part_of_a_name(spot: Spot<'_>) -> bool {
    let is_capitalized = spot.is_word() && spot.case() == LetterCase::Capitalized;
    let opens_names = "new north south east west san santa saint st fort ft port lake mount air";
    spot.is_proper() || (is_capitalized && spot.is(opens_names))
}

/// Chooses replacements that are neither in the input nor chosen already.
pub(super) struct Newcomers {
    input: String,
    /// In English. Elsewhere "a" and "an" are other words.
    pub mends_articles: bool,
}

impl Newcomers {
    pub fn new(scene: &Scene<'_>) -> Newcomers {
        Newcomers { input: plain(&scene.input.joined()), mends_articles: true }
    }

    /// Replaces every mention of each entity from its pool. Says how many it could replace.
    pub fn replace<'p, T>(
        &self,
        entities: &Entities<'_, T>,
        pool: impl Fn(&T) -> &'p [String],
        draft: &mut Draft,
        stream: &mut Stream,
    ) -> usize {
        const TRIES: usize = 12;
        let mut chosen: Vec<&String> = Vec::new();
        for mentions in entities.values() {
            let candidates = (0..TRIES).map_while(|_| stream.choose(pool(mentions[0].value)));
            let mut fresh = candidates.filter(|new| !chosen.contains(new) && !self.holds(new));
            let Some(new) = fresh.next() else { continue };
            chosen.push(new);
            for mention in mentions {
                let cased = match LetterCase::of(mention.text()) {
                    LetterCase::Lower if !mention.text().contains(char::is_uppercase) => {
                        new.to_lowercase()
                    }
                    case => case.apply(new),
                };
                if self.mends_articles {
                    draft.mend_article(mention.first, &cased);
                }
                draft.put(mention.first.passage, mention.bytes.clone(), cased);
            }
        }
        chosen.len()
    }

    fn holds(&self, name: &str) -> bool {
        self.input.match_indices(&plain(name)).any(|(start, found)| {
            !self.input[..start].ends_with(char::is_alphabetic)
                && !self.input[start + found.len()..].starts_with(char::is_alphabetic)
        })
    }
}
