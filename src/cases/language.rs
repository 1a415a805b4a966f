//! The language of a suite's texts.

use std::fmt;

use whatlang::Lang;

use super::words;
use crate::base::error::{Error, Result};
use crate::base::text::{TokenKind, tokens};
use crate::io::yaml::Node;

/// Those that have lexicons of their own: the code that ends their names, and their negations.
const SHIPPED: [(Lang, &str, &str); 8] = [
    (Lang::Eng, "en", ""),
    (
        Lang::Deu,
        "de",
        "nicht nichts nie niemals niemand niemandem niemanden nirgends nirgendwo nein kein keine \
         keinem keinen keiner keines keinerlei keinesfalls keineswegs weder ohne kaum",
    ),
    (
        Lang::Spa,
        "es",
        "no ni nunca jamás jamas nada nadie ningún ningun ninguna ninguno tampoco sin apenas",
    ),
    (Lang::Fra, "fr", "ne non pas plus jamais rien personne aucun aucune ni nul nulle guère sans"),
    (
        Lang::Ita,
        "it",
        "no non né mai niente nulla nessun nessuna nessuno neanche nemmeno neppure mica senza",
    ),
    (Lang::Nld, "nl", "niet niets niks nooit niemand nergens nee geen noch zonder nauwelijks"),
    (Lang::Por, "pt", "não nao nem nunca jamais nada ninguém ninguem nenhum nenhuma tampouco sem"),
    (
        Lang::Swe,
        "sv",
        "inte icke ej nej aldrig ingen inget inga ingenting ingenstans varken utan knappast",
    ),
];

/// By its code if it is shipped, and else as a suite names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Language(String);

impl Default for Language {
    fn default() -> Language {
        Language("en".to_owned())
    }
}

impl Language {
    /// Reads a code such as `de` or `pt-BR`, or an English name.
    pub fn named(name: &str) -> Result<Language> {
        let own = name.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        let is_it = |it: &&Lang| it.code() == own || it.eng_name().eq_ignore_ascii_case(&own);
        match Lang::all().iter().find(is_it) {
            Some(&known) => Ok(Language::of(known)),
            None if own.len() == 2 && own.chars().all(|c| c.is_ascii_lowercase()) => {
                Ok(Language(own))
            }
            None => {
                let names = Lang::all().iter().map(|it| it.eng_name());
                Err(Error::unknown("language", name, Language::shipped_codes().chain(names)))
            }
        }
    }

    pub fn read(node: &Node) -> Result<Language> {
        Language::named(node.text()?).map_err(|error| error.at(&node.location))
    }

    fn of(known: Lang) -> Language {
        let shipped = SHIPPED.iter().find(|(own, ..)| *own == known);
        Language(shipped.map_or(known.eng_name().to_lowercase(), |it| it.1.to_owned()))
    }

    /// That of most of `texts`, unless they are too few to tell.
    pub fn of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Language> {
        // Links, codes and stack frames are in no language, and no one long text should decide.
        const WORDS_OF_A_TEXT: usize = 40;
        let is_word = |kind| matches!(kind, TokenKind::Word | TokenKind::Unspaced);
        let of_text = |text: &'a str| {
            let start = tokens(&text[..text.floor_char_boundary(1000)]).into_iter();
            start.filter(|token| is_word(token.kind)).take(WORDS_OF_A_TEXT)
        };
        let all: Vec<_> = texts.flat_map(of_text).collect();
        if 2 * all.iter().filter(|word| words::is_common(&word.folded)).count() >= all.len() {
            return Some(Language::default());
        }
        let text = Vec::from_iter(all.iter().map(|word| word.text)).join(" ");
        match whatlang::detect(&text).filter(whatlang::Info::is_reliable) {
            Some(found) => Some(Language::of(found.lang())),
            None => text.is_ascii().then(Language::default),
        }
    }

    pub fn shipped_codes() -> impl Iterator<Item = &'static str> {
        SHIPPED.iter().map(|(_, code, _)| *code)
    }

    pub fn is_english(&self) -> bool {
        self.0 == "en"
    }

    pub fn is_shipped(&self) -> bool {
        Language::shipped_codes().any(|code| code == self.0)
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    /// Whether `word`, in lower case, negates in this language or in English, which any text may quote.
    pub fn is_negation(&self, word: &str) -> bool {
        let own = SHIPPED.iter().find(|(_, code, _)| *code == self.0);
        words::is_negation(word) || own.is_some_and(|it| it.2.split(' ').any(|own| own == word))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_has_one_name_however_it_is_written() {
        for (names, code) in
            [("de German deu de-AT", "de"), ("pt_BR portuguese", "pt"), ("Polish pol", "polish")]
        {
            for name in names.split(' ') {
                assert_eq!(Language::named(name).unwrap().code(), code, "{name}");
            }
        }
        assert!(Language::named("Germn").unwrap_err().to_string().contains("German"));
    }

    #[test]
    fn the_language_of_rows_is_found_past_their_links_and_codes() {
        let of = |texts: &[&str]| Language::of_texts(texts.iter().copied()).map(|it| it.0);
        let german = [
            "Meine Rechnung ist zu hoch, siehe https://example.com/the/invoice/is/wrong",
            "Ich kann mich nicht mehr anmelden und brauche ein neues Passwort.",
            "Wann kommt das Paket, das ich am Montag bestellt habe?",
        ];
        assert_eq!(of(&german).unwrap(), "de");
        assert_eq!(of(&["my card is lost", "NPE in o.a.h.Foo"]).unwrap(), "en");
        assert_eq!(
            of(&["パスワードを忘れました", "荷物がまだ届いていません"]).unwrap(),
            "japanese"
        );
    }
}
