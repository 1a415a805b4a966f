//! The whole text in lower case, in capitals, or with a capital on each word.

use super::family::{Draft, Family, Scene, Variants};
use super::options::options;
use crate::base::error::Result;
use crate::base::text::{LetterCase, TokenKind};
use crate::io::yaml::Node;

const CASES: [(&str, LetterCase); 3] = [
    ("lower", LetterCase::Lower),
    ("upper", LetterCase::Upper),
    ("title", LetterCase::Capitalized),
];

#[derive(Debug)]
pub(super) struct Recase(Vec<LetterCase>);

impl Recase {
    pub fn read(node: &Node) -> Result<Recase> {
        let cases =
            |to: &Node| to.one_or_more()?.iter().map(|case| case.choice("case", &CASES)).collect();
        let chosen = options(node, &["to"])?.read("to", cases)?;
        Ok(Recase(chosen.unwrap_or_else(|| CASES.map(|(_, case)| case).into())))
    }
}

impl Family for Recase {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        variants.each(&self.0, |case| {
            let mut draft = Draft::default();
            for spot in scene.spots() {
                if matches!(spot.kind(), Some(TokenKind::Word | TokenKind::Compound))
                    && !spot.is_protected()
                {
                    let recased = match case {
                        LetterCase::Upper => spot.text().to_uppercase(),
                        _ => case.apply(&spot.text().to_lowercase()),
                    };
                    if recased != spot.text() {
                        draft.put(spot.passage, spot.bytes(), recased);
                    }
                }
            }
            draft
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;

    #[test]
    fn every_word_changes_but_addresses_and_faces() {
        check(
            "case",
            "it's ÉTÉ :D @Ann http://a.example/Bc => it's été :D @Ann http://a.example/Bc | IT'S ÉTÉ :D @Ann http://a.example/Bc | It's Été :D @Ann http://a.example/Bc
             日本語 42",
        );
        check("case: {to: lower}", "Well-Known => well-known\nalready lower");
    }
}
