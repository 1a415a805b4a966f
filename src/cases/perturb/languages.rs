//! The languages besides English whose names and places are shipped, and their few rules.

use super::entities::{Entities, entries};
use super::family::Scene;
use crate::base::text::unaccented;
use crate::cases::language::Language;
use crate::cases::template::Scope;

#[derive(Debug)]
pub(super) struct NameRules {
    /// The ending of its lexicons' names: `city_de`.
    pub code: &'static str,
    /// What stands before a last name.
    pub titles: &'static str,
    /// A word that opens with one of these would change the one before it: "de Marie", "d'Anne".
    awkward_initials: &'static str,
    pub capitalizes_nouns: bool,
}

const fn language(
    code: &'static str,
    titles: &'static str,
    awkward_initials: &'static str,
) -> NameRules {
    NameRules { code, titles, awkward_initials, capitalizes_nouns: false }
}

static LANGUAGES: [NameRules; 7] = [
    NameRules { capitalizes_nouns: true, ..language("de", "herr herrn frau dr prof", "") },
    language("es", "señor señora señorita sr sra srta doctor doctora dr dra", "i"),
    language("fr", "monsieur madame m mme mlle docteur dr", "aeiouyh"),
    language("it", "signor signora sig dottor dottoressa dott", ""),
    language("nl", "meneer mevrouw heer dhr mevr dokter dr", ""),
    language("pt", "senhor senhora sr sra doutor doutora dr dra", ""),
    language("sv", "herr fru doktor dr", ""),
];

impl NameRules {
    /// English, which has rules of its own, has none of these.
    pub fn of(language: &Language) -> Option<&'static NameRules> {
        LANGUAGES.iter().find(|rules| rules.code == language.code())
    }

    /// The entries of this language's lexicon of `kind` that can be put in.
    pub fn pool(&self, scope: &Scope, kind: &str) -> Vec<String> {
        let is_suites = scope.language().code() == self.code && scope.defines(kind);
        let name = if is_suites { kind.to_owned() } else { format!("{kind}_{}", self.code) };
        let mut pool = entries(scope, &name);
        let is_awkward =
            |initial: char| self.awkward_initials.contains(initial.to_ascii_lowercase());
        pool.retain(|entry| !unaccented(entry).starts_with(is_awkward));
        pool
    }

    /// The entries that are recognised: the suite's, and the shipped ones.
    pub fn known(&self, scope: &Scope, kind: &str) -> Vec<String> {
        let name = format!("{kind}_{}", self.code);
        [entries(scope, &name), entries(Scope::shipped(), &name)].concat()
    }
}

/// Drops the entities that also stand in a form that cannot be replaced: "Annas", "d'Anne".
pub(super) fn drop_inflected<T>(entities: &mut Entities<'_, T>, scene: &Scene<'_>) {
    for spot in scene.spots().filter(|spot| spot.is_word()) {
        let word = unaccented(spot.word());
        let stems = [word.strip_suffix('s'), word.split_once('\'').map(|(_, stem)| stem)];
        for stem in stems.into_iter().flatten() {
            entities.shift_remove(stem);
        }
    }
}
