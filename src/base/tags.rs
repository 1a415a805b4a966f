//! Tags such as `B-PER` → entities, under IOB1, IOB2, BIOES, BMES and BILOU alike.

use std::ops::Range;

/// What a tag says of a word that is part of an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tag<'a> {
    pub label: &'a str,
    /// Whether it has a place before its type, as `B-PER` has and `PER` has not.
    pub has_place: bool,
    opens: bool,
    closes: bool,
}

impl<'a> Tag<'a> {
    /// Nothing for `O`.
    pub fn read(tag: &'a str) -> Option<Tag<'a>> {
        let (place, label) = match tag.as_bytes() {
            [] | [b'O' | b'o'] => return None,
            [place, b'-' | b'_', _, ..] if b"BIMELSU".contains(&place.to_ascii_uppercase()) => {
                (Some(place.to_ascii_uppercase()), &tag[2..])
            }
            _ => (None, tag),
        };
        let is = |places: &[u8]| place.is_some_and(|place| places.contains(&place));
        Some(Tag { label, has_place: place.is_some(), opens: is(b"BSU"), closes: is(b"ELSU") })
    }
}

/// Each entity among the `tags` of some words: its type, and the positions of its words.
pub(crate) fn entities<'a>(
    tags: impl IntoIterator<Item = &'a str>,
) -> Vec<(&'a str, Range<usize>)> {
    let (mut found, mut open) = (Vec::<(&str, Range<usize>)>::new(), None);
    for (word, tag) in tags.into_iter().map(Tag::read).enumerate() {
        match (tag, found.last_mut()) {
            (Some(tag), Some((_, words))) if !tag.opens && open == Some(tag.label) => {
                words.end += 1
            }
            (Some(tag), _) => found.push((tag.label, word..word + 1)),
            (None, _) => {}
        }
        open = tag.filter(|tag| !tag.closes).map(|tag| tag.label);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scheme_gives_the_same_entities() {
        let expected = [("PER", 0..2), ("PER", 2..3), ("creative-work", 4..5), ("LOC", 5..8)];
        for tags in [
            "I-PER I-PER B-PER O I-creative-work I-LOC I-LOC I-LOC",
            "B-PER I-PER B-PER O B-creative-work B-LOC I-LOC I-LOC",
            "B-PER E-PER S-PER O S-creative-work B-LOC I-LOC E-LOC",
            "B-PER L-PER U-PER O U-creative-work B-LOC I-LOC L-LOC",
            "B-PER E-PER S-PER O S-creative-work B-LOC M-LOC E-LOC",
            "PER E-PER PER O creative-work LOC LOC LOC",
        ] {
            assert_eq!(entities(tags.split(' ')), expected, "{tags}");
        }
    }
}
