//! The languages besides English whose names and places are shipped, and their few rules.

use super::entities::{Entities, entries};
use super::family::Scene;
use crate::base::error::{Error, Result};
use crate::base::text::unaccented;
use crate::cases::template::Scope;
use crate::io::yaml::Node;

#[derive(Debug)]
pub(super) struct Language {
    /// The ending of its lexicons' names: `city_de`.
    pub code: &'static str,
    name: &'static str,
    /// What stands before a last name.
    pub titles: &'static str,
    /// A word that opens with one of these would change the one before it: "de Marie", "d'Anne".
    awkward_initials: &'static str,
    pub capitalizes_nouns: bool,
}

const fn language(
    code: &'static str,
    name: &'static str,
    titles: &'static str,
    awkward_initials: &'static str,
) -> Language {
    Language { code, name, titles, awkward_initials, capitalizes_nouns: false }
}

static LANGUAGES: [Language; 7] = [
    Language { capitalizes_nouns: true, ..language("de", "German", "herr herrn frau dr prof", "") },
    language("es", "Spanish", "señor señora señorita sr sra srta doctor doctora dr dra", "i"),
    language("fr", "French", "monsieur madame m mme mlle docteur dr", "aeiouyh"),
    language("it", "Italian", "signor signora sig dottor dottoressa dott", ""),
    language("nl", "Dutch", "meneer mevrouw heer dhr mevr dokter dr", ""),
    language("pt", "Portuguese", "senhor senhora sr sra doutor doutora dr dra", ""),
    language("sv", "Swedish", "herr fru doktor dr", ""),
];

impl Language {
    /// Reads a code or a name. English, which has rules of its own, is none of these.
    pub fn read(node: &Node) -> Result<Option<&'static Language>> {
        let text = node.text()?;
        let is = |names: [&str; 2]| names.iter().any(|name| name.eq_ignore_ascii_case(text));
        match LANGUAGES.iter().find(|language| is([language.code, language.name])) {
            None if !is(["en", "English"]) => {
                let codes = LANGUAGES.iter().map(|language| language.code).chain(["en"]);
                Err(Error::unknown("language", text, codes).at(&node.location))
            }
            found => Ok(found),
        }
    }

    /// The entries of this language's lexicon of `kind` that can be put in.
    pub fn pool(&self, scope: &Scope, kind: &str) -> Vec<String> {
        let mut pool = entries(scope, &format!("{kind}_{}", self.code));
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
