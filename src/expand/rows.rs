//! An evaluation → the rows that it scores.

use super::Sampling;
use super::drafts::ordered;
use super::ids::Ids;
use crate::case::Id;
use crate::data::Row;
use crate::random::Key;
use crate::suite::Evaluation;
use crate::text::Input;

/// A row that has a label.
pub(crate) struct Labelled<'a> {
    pub id: Id,
    pub input: Input,
    pub row: &'a Row,
}

/// The labelled rows, in the file's order, or a seeded sample of them.
pub(crate) fn rows(evaluation: &Evaluation, sampling: Sampling) -> Vec<Labelled<'_>> {
    let source = &evaluation.source;
    let rows: Vec<_> = source.rows.rows.iter().filter(|row| !row.labels.is_empty()).collect();
    let cap = sampling.cap(evaluation.samples);
    let key = Key::seeded(sampling.seed).text(&evaluation.name);
    let order = ordered(rows.iter().map(|row| source.input(row)), &key, cap.is_some());
    let (mut ids, name) = (Ids::default(), Key::default().text(&evaluation.name));
    let labelled = |(position, _): (usize, u64)| {
        let (row, input) = (rows[position], source.input(rows[position]));
        let content =
            row.labels.iter().fold(input.add_to(name.clone()), |key, label| key.text(label));
        Labelled { id: ids.of(content.digest() as u64, || content), input, row }
    };
    order.into_iter().take(cap.unwrap_or(usize::MAX)).map(labelled).collect()
}
