//! Letters as a scanner misreads them: "rn" for "m", "1" for "l".

use super::family::{Family, Scene, Variants};
use super::passage::Spot;
use super::typos::{kept_ends, respell};
use crate::base::text::{folded, graphemes};
use crate::cases::language::Language;
use crate::cases::words::is_common;

/// What is printed, and what is read.
#[rustfmt::skip]
const MISREADINGS: &[(&str, &str)] = &[
    ("m", "rn"), ("rn", "m"), ("d", "cl"), ("cl", "d"), ("w", "vv"), ("h", "li"), ("n", "ri"),
    ("l", "1"), ("l", "I"), ("i", "l"), ("o", "0"), ("e", "c"), ("c", "e"), ("h", "b"), ("t", "f"),
    ("g", "9"), ("s", "5"), ("u", "v"), ("O", "0"), ("I", "l"), ("I", "1"), ("S", "5"), ("B", "8"),
    ("Z", "2"), ("G", "6"), ("E", "F"), ("D", "O"),
];

#[derive(Debug)]
pub(super) struct Ocr {
    pub count: usize,
    pub language: Language,
}

impl Family for Ocr {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        respell(scene, self.count, &self.language, variants, |word, stream| {
            stream.choose(&misreadings(word)).cloned()
        });
    }
}

/// Every form of `word` with one slip that is no other word. It keeps the ends that a typo keeps.
fn misreadings(word: Spot<'_>) -> Vec<String> {
    let text = word.text();
    let bounds: Vec<_> = graphemes(text).map(|(offset, _)| offset).chain([text.len()]).collect();
    let (before, after) = kept_ends(word.word());
    let open = bounds.get(before..bounds.len().saturating_sub(after)).unwrap_or_default();
    let mut readings = Vec::new();
    for &start in open {
        for (printed, read) in MISREADINGS {
            let end = start + printed.len();
            if text[start..].starts_with(printed) && open.contains(&end) {
                readings.push([&text[..start], read, &text[end..]].concat());
            }
        }
    }
    readings.retain(|reading| !is_common(&folded(reading)));
    readings
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;

    #[test]
    fn a_slip_makes_no_other_word_and_spares_accents_codes_and_negations() {
        check(
            "ocr",
            "warm => warrn
             yarn => yarri
             BAD => BAO
             car\u{301}e\u{301} not JFK @home",
        );
        check("ocr", "seat => scat | seaf\noften => offen | oftcn | ofteri");
        check("ocr: {count: 2}", "warm jam => warrn jarn\nwarm");
    }
}
