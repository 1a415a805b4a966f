//! What a model wrote, with what differs marked.

use std::collections::HashSet;

use itertools::Itertools;

use super::difference::{Marked, compare};
use super::page::{Page, WARNING, WIDTH, head};
use crate::base::output::Written;
use crate::base::sorting::Ranked;
use crate::base::text::counted;
use crate::cases::judge::{Finding, Generation, Prediction};

/// How many items of a list, and how many columns of each, a terminal is shown.
const MOST_ITEMS: usize = 6;
const ITEM_WIDTH: usize = 48;
/// How many of an input's different answers are shown.
const MOST_REPEATS: usize = 3;

/// The answer that `finding` is about, or else the first.
pub(super) fn judged<'a>(
    prediction: Option<&'a Prediction>,
    finding: Option<&Finding>,
) -> Option<&'a Written> {
    let all = prediction?.generation()?;
    all.answers().nth(finding.map_or(0, |it| it.repeat)).or(Some(&all.output))
}

/// Those of `all` that differ from `shown` and from each other.
pub(super) fn others<'a>(all: &'a Generation, shown: &Written) -> Vec<&'a Written> {
    let mut others = Vec::new();
    for answer in all.answers() {
        if answer != shown && !others.contains(&answer) {
            others.push(answer);
        }
    }
    others
}

/// Two texts with their changed words marked, unless so few are shared that marks would be clutter.
pub(super) fn changed_words(before: &str, after: &str) -> [Marked; 2] {
    let sides = compare(before, after);
    let shared = sides[0].0.iter().filter(|(_, changed)| !changed).map(|(text, _)| text.len());
    if 2 * shared.sum::<usize>() >= before.len().min(after.len()) {
        return sides;
    }
    [before, after].map(Marked::unchanged)
}

/// For each item of two lists, whether the other lacks it or, if neither lacks any, has it elsewhere.
pub(super) fn changed_items(before: &[String], after: &[String]) -> [Vec<bool>; 2] {
    let sides = [(before, after), (after, before)];
    let lacking = sides.map(|(own, other)| {
        let other: HashSet<_> = other.iter().collect();
        own.iter().map(|item| !other.contains(item)).collect::<Vec<_>>()
    });
    if lacking.iter().flatten().any(|lacks| *lacks) {
        return lacking;
    }
    sides.map(|(own, other)| (0..own.len()).map(|at| other.get(at) != own.get(at)).collect())
}

fn difference(before: &Written, after: &Written) -> [Marked; 2] {
    match (before, after) {
        (Written::Text(before), Written::Text(after)) => changed_words(before, after),
        (Written::List(before), Written::List(after)) => {
            let [lost, gained] = changed_items(before, after);
            [list(before, &lost), list(after, &gained)]
        }
        _ => [before, after].map(alone),
    }
}

fn alone(answer: &Written) -> Marked {
    match answer {
        Written::List(items) => list(items, &vec![false; items.len()]),
        _ => Marked::unchanged(&answer.to_string()),
    }
}

/// A count and a few items, of which the changed ones are chosen first.
fn list(items: &[String], changed: &[bool]) -> Marked {
    let changed_first = (0..items.len()).ranked_by_key(|&position| !changed[position]);
    let mut marked = Marked::unchanged(&counted(items.len(), "item"));
    let mut next = 0;
    for position in changed_first.take(MOST_ITEMS).sorted() {
        marked.push(if next == 0 { ": " } else { "; " }, false);
        marked.push(if position > next { "…; " } else { "" }, false);
        let start = head(&items[position], ITEM_WIDTH);
        let cut = if start.len() < items[position].len() { "…" } else { "" };
        marked.push(&format!("{start}{cut}"), changed[position]);
        next = position + 1;
    }
    marked.push(if next < items.len() { "; …" } else { "" }, false);
    marked
}

/// The answers to an original and to a variant. Of each, the judged one comes first, marked where
/// it differs from the other's, and then what else the model wrote when it was asked again.
pub(super) fn answers(
    sides: [Option<&Prediction>; 2],
    finding: Option<&Finding>,
) -> [Vec<Marked>; 2] {
    let shown = [judged(sides[0], None), judged(sides[1], finding)];
    let [before, after] = match shown {
        [Some(before), Some(after)] => difference(before, after).map(Some),
        _ => shown.map(|answer| answer.map(alone)),
    };
    [(0, before), (1, after)].map(|(side, first)| {
        let all = sides[side].and_then(Prediction::generation).zip(shown[side]);
        let repeats = all.into_iter().flat_map(|(all, shown)| {
            others(all, shown).into_iter().map(move |other| {
                let [_, marked] = difference(shown, other);
                marked
            })
        });
        first.into_iter().chain(repeats).take(MOST_REPEATS).collect()
    })
}

/// Draws one side of [`answers`].
pub(super) fn draw(page: &mut Page, indent: usize, answers: &[Marked]) {
    for (repeat, answer) in answers.iter().enumerate() {
        let (mut lead, width) = if repeat == 0 { ("→", 1) } else { ("or", 2) };
        for line in answer.lines(WIDTH - indent - width - 1, WARNING.bold()) {
            page.line(&format!("{:indent$}{:width$} {line}", "", std::mem::take(&mut lead)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front::report::page::PLAIN;

    fn shown(before: Written, after: Written) -> [String; 2] {
        difference(&before, &after).map(|side| side.lines(200, PLAIN).join("\n"))
    }

    fn items(items: &str) -> Written {
        Written::List(items.chars().map(String::from).collect())
    }

    #[test]
    fn a_list_shows_what_the_other_lacks_or_else_what_moved() {
        for (before, after, expected) in [
            ("ab", "bc", ["2 items: [a]; b", "2 items: b; [c]"]),
            ("abc", "acb", ["3 items: a; [b]; [c]", "3 items: a; [c]; [b]"]),
            ("", "a", ["0 items", "1 item: [a]"]),
            (
                "abcdefg",
                "abcdefgz",
                ["7 items: a; b; c; d; e; f; …", "8 items: a; b; c; d; e; …; [z]"],
            ),
        ] {
            assert_eq!(shown(items(before), items(after)), expected);
        }
    }

    #[test]
    fn words_are_marked_only_in_answers_that_share_most_of_them() {
        let text = |text: &str| Written::Text(text.to_owned());
        assert_eq!(
            shown(text("It opens at nine."), text("It opens at ten."))[1],
            "It opens at [ten]."
        );
        assert_eq!(
            shown(text("It opens at nine."), text("Nobody is at home"))[1],
            "Nobody is at home"
        );
    }
}
