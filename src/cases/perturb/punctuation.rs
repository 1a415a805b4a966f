//! Punctuation that a writer may as well add or leave out.

use super::family::{Draft, Family, Scene, Variants};
use super::passage::{Passage, Spot};
use crate::base::text::TokenKind;
use crate::cases::words::{AUXILIARIES, SUBJECTS};

const CLOSING_MARKS: &str = ". ! ? 。 ！ ？";

#[derive(Debug)]
pub(super) struct Punctuation;

impl Family for Punctuation {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut sites = Vec::new();
        for passage in scene.passages {
            if let Some((bytes, endings)) = endings(passage) {
                sites.extend(endings.iter().map(|ending| (passage, bytes.clone(), *ending)));
            }
            let commas = passage.spots().filter(|spot| is_optional_comma(*spot));
            sites.extend(commas.map(|comma| (passage, comma.bytes(), "")));
        }
        variants.each(&sites, |(passage, bytes, to)| Draft::of(passage, bytes.clone(), *to));
    }
}

/// The marks that close the text, before any trailing links, tags and emoji, and what may stand
/// in their place.
fn endings(passage: &Passage<'_>) -> Option<(std::ops::Range<usize>, &'static [&'static str])> {
    let trails = |spot: &Spot<'_>| match spot.kind() {
        Some(TokenKind::Verbatim) => true,
        Some(TokenKind::Sign) => {
            spot.text().starts_with(|c| c >= '\u{2600}') && !spot.is(CLOSING_MARKS)
        }
        _ => spot.text().starts_with('#'),
    };
    let last = passage.spots().rev().find(|spot| !trails(spot))?;
    let mut word = last;
    while word.is(CLOSING_MARKS) {
        word = word.prev();
    }
    let marks = word.bytes().end..last.bytes().end;
    // A trailing link or tag may be the sentence's last word, so no stop is put before one.
    let ends_the_text = !last.next().exists() || last.next().kind() == Some(TokenKind::Sign);
    let is_abbreviation = word.is("etc mr mrs ms dr inc ltd jr sr st vs")
        || (word.kind() == Some(TokenKind::Compound) && word.text().contains('.'));
    let asks = || {
        let opener = passage.spots().rev().find(|spot| spot.is_word() && spot.opens_sentence());
        // A question that has had its mark is over, whatever follows.
        let is_open = |it: Spot<'_>| {
            !it.onwards().any(|it| it.is("?") && it.bytes().start < word.bytes().start)
        };
        opener.is_some_and(|it| opens_a_question(it) && is_open(it))
    };
    let endings: &[&str] = match passage.text.get(marks.clone()).filter(|_| word.exists())?.trim() {
        _ if last.next().exists() && last.next().gap().is_empty() && !ends_the_text => &[],
        "" if !ends_the_text || word.is_protected() || word.kind() == Some(TokenKind::Sign) => &[],
        "" if word.kind() == Some(TokenKind::Unspaced) => &["。"],
        "" if asks() => &["?"],
        "" => &["."],
        "." if is_abbreviation => &[],
        "." | "。" => &[""],
        "！" => &["", "。"],
        "？" => &["？？"],
        "?" if asks() => &["", "??"],
        "?" => &["??"],
        marks if marks.bytes().all(|mark| mark == b'!') => &["", ".", "!", "!!"],
        marks if marks.contains('?') => &["?"],
        _ => &[],
    };
    Some((marks, endings))
}

/// Whether a sentence that starts at `spot` is a question even without its mark.
fn opens_a_question(spot: Spot<'_>) -> bool {
    let next = spot.next();
    (spot.is("why where when who what how") && next.is_in(&AUXILIARIES))
        || (spot.is("is are was were does did can could will would") && next.is_in(&SUBJECTS))
}

/// A comma before a conjunction. Others can carry meaning: "no, thanks".
fn is_optional_comma(spot: Spot<'_>) -> bool {
    spot.text() == ","
        && spot.next().is("and but")
        && !spot.next().gap().is_empty()
        && spot.gap().is_empty()
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;

    #[test]
    fn only_marks_that_carry_no_meaning_come_and_go() {
        check(
            "punctuation",
            "It was fine. => It was fine
             It was fine => It was fine.
             it was fine . => it was fine
             Great! 👍 => Great 👍 | Great. 👍 | Great!! 👍
             Fine. https://a.example/b => Fine https://a.example/b
             Slow, but fine. => Slow but fine. | Slow, but fine
             No, thanks. => No, thanks
             Why is it late? => Why is it late | Why is it late??
             When it works => When it works.
             You call that good? => You call that good??
             很好。 => 很好
             See https://a.example/b
             Made in the U.S.
             It stops in getBlockSize
             Well...
             Nice :)
             ?!",
        );
    }
}
