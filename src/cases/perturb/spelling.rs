//! American spellings for British ones, and back.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::family::{Draft, Family, Scene, Variants};
use super::options::options;
use super::phrases::owner;
use crate::base::error::Result;
use crate::cases::words;
use crate::io::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variety {
    American,
    British,
}

const BOTH: &[Variety] = &[Variety::American, Variety::British];

/// Each word's other spelling, and whose that is.
static RESPELLINGS: LazyLock<FxHashMap<String, (String, Variety)>> = LazyLock::new(|| {
    let mut respellings = FxHashMap::default();
    let mut rule = ("", "", false, Vec::new());
    for row in words::rows(include_str!("../../../lexicons/perturb/spelling.txt")) {
        match row.collect::<Vec<_>>()[..] {
            [american, sign @ ("=" | "<"), british, ref endings @ ..] => {
                rule = (american, british, sign == "=", endings.to_vec());
            }
            ref stems => {
                let (american, british, is_mutual, endings) = &rule;
                for (stem, ending) in stems.iter().cartesian_product(endings) {
                    let [american, british] = [american, british]
                        .map(|part| [*stem, part, ending].concat().replace('-', ""));
                    if *is_mutual {
                        respellings.insert(american.clone(), (british.clone(), Variety::British));
                    }
                    respellings.insert(british, (american, Variety::American));
                }
            }
        }
    }
    respellings
});

#[derive(Debug)]
pub(super) struct Spelling(&'static [Variety]);

impl Spelling {
    pub fn read(node: &Node) -> Result<Spelling> {
        let choices = [("us", &BOTH[..1]), ("uk", &BOTH[1..]), ("both", BOTH)];
        let chosen = options(node, &["to"])?.read("to", |to| to.choice("spelling", &choices))?;
        Ok(Spelling(chosen.unwrap_or(BOTH)))
    }
}

impl Family for Spelling {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut sites = Vec::new();
        for spot in scene.spots() {
            let word = owner(spot).unwrap_or(spot.word());
            let Some((new, variety)) = RESPELLINGS.get(word) else { continue };
            // "Pearl Harbor" and "Labor Day" are spelled one way everywhere.
            let is_name =
                spot.is_proper() || (spot.text() != spot.word() && spot.next().is_proper());
            if spot.is_free_word() && !is_name && spot.text().is_char_boundary(word.len()) {
                sites.push((spot, word.len(), new, variety));
            }
        }
        if sites.is_empty() {
            return;
        }
        variants.each(self.0, |wanted| {
            let mut draft = Draft::default();
            for (spot, length, new, _) in sites.iter().filter(|site| site.3 == wanted) {
                draft.reword(*spot, spot.bytes().start + length, spot.case().apply(new));
            }
            draft
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;

    #[test]
    fn a_text_is_respelled_throughout_but_for_names_and_words_with_two_senses() {
        check(
            "spelling",
            "My favorite COLORS => My favourite COLOURS
             Travelling to the neighbour's theatre => Traveling to the neighbor's theater
             I realize it's grey. => I realise it's grey. | I realize it's gray.
             They centered the catalog. => They centred the catalogue.
             A cheque for the tyres => A check for the tires
             Check the program before it tires you.
             Labor Day at Pearl Harbor
             A humorous prize, to advise on size
             The analyses need emphasis.",
        );
        check("spelling: {to: uk}", "I realize it's grey. => I realise it's grey.");
    }
}
