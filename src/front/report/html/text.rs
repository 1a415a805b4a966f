//! An input as the page shows it, and where it differs from another.

use serde::Serialize;

use crate::base::text::Input;
use crate::front::report::difference::{Marked, compare};

/// For each part of a text, the start and the end of each change, in UTF-16 units as scripts count.
pub(super) type Marks = Vec<Vec<[usize; 2]>>;

/// A plain text, or pairs of a name and a text: earlier turns, then fields.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Text<'a> {
    Plain(&'a str),
    Parts(Vec<(&'a str, &'a str)>),
}

impl<'a> Text<'a> {
    pub fn of(input: &'a Input) -> Text<'a> {
        let (turns, names) = (input.earlier_turns(), input.names());
        if turns.is_empty() && names.is_none() {
            return Text::Plain(&input.texts()[0]);
        }
        let name = |field: usize| names.map_or("user", |names| &names[field]);
        let fields = input.texts().iter().enumerate().map(|(field, text)| (name(field), &**text));
        Text::Parts(turns.iter().map(|turn| (&*turn.role, &*turn.text)).chain(fields).collect())
    }

    fn parts(&self) -> Vec<&'a str> {
        match self {
            Text::Plain(text) => vec![text],
            Text::Parts(parts) => parts.iter().map(|(_, text)| *text).collect(),
        }
    }
}

/// Parts are paired from the last, since one side may have earlier turns that the other lacks.
pub(super) fn marks(before: &Text, after: &Text) -> [Marks; 2] {
    let parts = [before, after].map(Text::parts);
    let mut marks = [Marks::new(), Marks::new()];
    for back in (0..parts[0].len().max(parts[1].len())).rev() {
        let [before, after] = parts.each_ref().map(|parts| parts.iter().nth_back(back).copied());
        let sides = compare(before.unwrap_or_default(), after.unwrap_or_default());
        for ((marks, side), part) in marks.iter_mut().zip(sides).zip([before, after]) {
            marks.extend(part.map(|_| ranges(&side)));
        }
    }
    marks
}

pub(super) fn ranges(text: &Marked) -> Vec<[usize; 2]> {
    let mut end = 0;
    let changes = text.0.iter().filter_map(|(text, changed)| {
        let start = end;
        end += text.encode_utf16().count();
        changed.then_some([start, end])
    });
    changes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_count_as_a_script_does_and_keep_to_their_field() {
        let before = Text::Parts(vec![("a", "same"), ("b", "👍 good film")]);
        let after = Text::Parts(vec![("a", "same"), ("b", "👍 bad film")]);
        assert_eq!(marks(&before, &after), [[vec![], vec![[3, 7]]], [vec![], vec![[3, 6]]]]);
    }
}
