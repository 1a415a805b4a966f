//! Stray white space at the ends of a text and between its words. No word is split or joined.

use super::family::{Draft, Family, Scene, Variants};

const AT_AN_END: [&str; 3] = [" ", "  ", "\n"];
const FOR_A_SPACE: [&str; 5] = ["  ", "   ", "\t", "\n", "\u{a0}"];

#[derive(Debug)]
pub(super) struct Whitespace;

impl Family for Whitespace {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut sites = Vec::new();
        for spot in scene.spots() {
            let bytes = spot.bytes();
            // A space would become the base of a combining mark that opens the text.
            if !spot.prev().exists() && !spot.text().starts_with(joins_a_space) {
                sites.push((spot.passage, 0..0, &AT_AN_END[..]));
            } else if spot.gap() == " " {
                sites.push((spot.passage, bytes.start - 1..bytes.start, &FOR_A_SPACE[..]));
            }
            if !spot.next().exists() {
                sites.push((spot.passage, bytes.end..bytes.end, &AT_AN_END[..]));
            }
        }
        sites.retain(|(passage, bytes, _)| !passage.protects(bytes));
        variants.draw(|stream| {
            let (passage, bytes, choices) = stream.choose(&sites)?;
            Some(Draft::of(passage, bytes.clone(), *stream.choose(choices)?))
        });
    }
}

fn joins_a_space(character: char) -> bool {
    !character.is_ascii() && crate::base::text::graphemes(&format!(" {character}")).count() == 1
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::variants;

    #[test]
    fn the_words_stay_as_they_were() {
        let found = variants("whitespace", "so good");
        assert!(found.contains(&"so  good".to_owned()) && found.contains(&" so good".to_owned()));
        assert!(found.iter().all(|variant| variant.split_whitespace().eq(["so", "good"])));
    }
}
