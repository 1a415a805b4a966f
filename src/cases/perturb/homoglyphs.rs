//! A Cyrillic or Greek letter in the place of the Latin one that it looks like.

use super::family::{Family, Scene, Variants};
use crate::base::text::graphemes;

#[derive(Debug)]
pub(super) struct Homoglyphs {
    pub count: usize,
}

impl Family for Homoglyphs {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut sites = Vec::new();
        for word in scene.spots().filter(|spot| spot.is_free_word()) {
            sites.extend(graphemes(word.text()).filter_map(|(offset, letter)| {
                Some((word.passage, word.bytes().start + offset, look_alike(letter)?))
            }));
        }
        variants.draw_at(&mut sites, self.count, |&(passage, offset, twin), draft, _| {
            draft.put(passage, offset..offset + 1, twin);
            true
        });
    }
}

#[rustfmt::skip]
fn look_alike(letter: &str) -> Option<char> {
    Some(match letter {
        "a" => '\u{430}', "c" => '\u{441}', "e" => '\u{435}', "i" => '\u{456}', "j" => '\u{458}',
        "o" => '\u{43e}', "p" => '\u{440}', "s" => '\u{455}', "x" => '\u{445}', "y" => '\u{443}',
        "A" => '\u{410}', "B" => '\u{412}', "C" => '\u{421}', "E" => '\u{415}', "H" => '\u{41d}',
        "I" => '\u{406}', "J" => '\u{408}', "K" => '\u{39a}', "M" => '\u{41c}', "N" => '\u{39d}',
        "O" => '\u{41e}', "P" => '\u{420}', "S" => '\u{405}', "T" => '\u{422}', "X" => '\u{425}',
        "Y" => '\u{3a5}', "Z" => '\u{396}',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;

    #[test]
    fn plain_letters_of_plain_words_get_their_twins() {
        check(
            "homoglyphs",
            "Tube @ace e\u{301} => \u{422}ube @ace e\u{301} | Tub\u{435} @ace e\u{301}",
        );
        check("homoglyphs: {count: 2}", "Tube => \u{422}ub\u{435}\nTub");
    }
}
