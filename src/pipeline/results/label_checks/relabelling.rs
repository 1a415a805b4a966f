//! Whether predictions fit their labels far better once the labels trade places.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::sorting::Rank;

/// In standard errors. A change of half the rows or more is believed from a one-sided p of 0.05, which
/// three rows can reach. One of a few labels is picked among many, and needs a p of 0.001.
const EVIDENCE: [f64; 2] = [1.7, 3.1];

/// For each true label, its rows by their predicted label.
type Confusion<'a> = BTreeMap<&'a str, BTreeMap<&'a str, usize>>;

/// The label that each of some true ones seems to stand for, if `pairs` of a true and a predicted
/// label show that. Only those among `labels` trade places.
///
/// Every label weighs the same, so a model that always says one thing favours no order.
pub(super) fn relabelling<'a>(
    pairs: &[(&'a str, &'a str)],
    labels: &[&'a str],
) -> Option<BTreeMap<&'a str, &'a str>> {
    let labels: BTreeSet<_> = labels.iter().copied().collect();
    let mut confusion = Confusion::new();
    for (truth, predicted) in pairs.iter().filter(|(truth, _)| labels.contains(truth)) {
        *confusion.entry(truth).or_default().entry(predicted).or_default() += 1;
    }
    // With one true label, every mistake looks like another order.
    if confusion.len() < 2 {
        return None;
    }
    let share = |truth: &str, predicted: &str| {
        let Some(row) = confusion.get(truth) else { return 0.0 };
        *row.get(predicted).unwrap_or(&0) as f64 / row.values().sum::<usize>() as f64
    };
    let mut cells: Vec<_> = (confusion.iter())
        .flat_map(|(&truth, row)| row.keys().map(move |&predicted| (truth, predicted)))
        .filter(|(_, predicted)| labels.contains(predicted))
        .map(|(truth, predicted)| (share(truth, predicted), truth, predicted))
        .collect();
    cells.rank_by(|a, b| b.0.total_cmp(&a.0).then((b.1 == b.2).cmp(&(a.1 == a.2))));

    // The largest shares first: not always the best order, but near it.
    let (mut greedy, mut free) = (BTreeMap::new(), labels.clone());
    for &(_, truth, predicted) in &cells {
        if !greedy.contains_key(truth) && free.remove(predicted) {
            greedy.insert(truth, predicted);
        }
    }
    for &label in &labels {
        if !greedy.contains_key(label) && free.remove(label) {
            greedy.insert(label, label);
        }
    }
    let left: Vec<_> = labels.iter().copied().filter(|it| !greedy.contains_key(it)).collect();
    greedy.extend(left.into_iter().zip(free));
    greedy.retain(|truth, predicted| truth != predicted);

    let swaps = cells.iter().filter(|&&(own, a, b)| a != b && own > 0.5 && share(b, b) < 0.5);
    let swaps = swaps.map(|&(_, a, b)| BTreeMap::from([(a, b), (b, a)]));
    [greedy].into_iter().chain(swaps).find(|moves| is_better(&confusion, moves))
}

/// Whether the `moves` gain rows, and more recall than chance explains.
fn is_better(confusion: &Confusion<'_>, moves: &BTreeMap<&str, &str>) -> bool {
    let (mut gain, mut variance, mut gained_rows, mut moved_rows) = (0.0, 0.0, 0.0, 0.0);
    for (truth, other) in moves {
        let Some(row) = confusion.get(truth) else { continue };
        let [before, after] = [truth, other].map(|label| *row.get(label).unwrap_or(&0) as f64);
        let rows = row.values().sum::<usize>() as f64;
        gain += (after - before) / rows;
        variance += (after + before) / (rows * rows);
        gained_rows += after - before;
        moved_rows += rows;
    }
    let all = confusion.values().flat_map(BTreeMap::values).sum::<usize>() as f64;
    gained_rows > 0.0 && gain >= EVIDENCE[usize::from(2.0 * moved_rows < all)] * variance.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `counts` has a row for each true label of `a`, `b`…, and a column for each predicted one.
    fn moves(counts: &[&[usize]]) -> String {
        const LABELS: [&str; 5] = ["a", "b", "c", "d", "e"];
        let cells = LABELS.into_iter().zip(counts).flat_map(|(truth, row)| {
            LABELS.into_iter().zip(*row).flat_map(move |(said, &count)| vec![(truth, said); count])
        });
        let found = relabelling(&Vec::from_iter(cells), &LABELS[..counts[0].len()]);
        found.into_iter().flatten().map(|(from, to)| format!("{from}{to} ")).collect()
    }

    #[test]
    fn labels_trade_places_only_on_evidence() {
        for (why, counts, expected) in [
            ("right", &[&[9, 1][..], &[2, 8]][..], ""),
            ("inverted", &[&[1, 9], &[8, 2]], "ab ba "),
            ("weak and inverted", &[&[420, 580], &[580, 420]], "ab ba "),
            ("skewed and inverted", &[&[45, 855], &[40, 60]], "ab ba "),
            ("three rows, turned", &[&[0, 1, 0], &[0, 0, 1], &[1, 0, 0]], "ab bc ca "),
            ("two rows", &[&[0, 1], &[1, 0]], ""),
            ("chance", &[&[48, 52], &[53, 47]], ""),
            ("always the rare label", &[&[0, 90], &[0, 10]], ""),
            ("one true label", &[&[0, 90]], ""),
            ("a label that no row has", &[&[9, 0, 1], &[1, 0, 9]], "bc cb "),
            ("a rare label, lost in a common one", &[&[90, 9, 1], &[9, 90, 1], &[20, 0, 0]], ""),
            (
                "two of five",
                &[
                    &[30, 0, 0, 0, 0],
                    &[0, 30, 0, 0, 0],
                    &[0, 0, 30, 0, 0],
                    &[0, 0, 0, 1, 9],
                    &[0, 0, 0, 9, 1],
                ],
                "de ed ",
            ),
        ] {
            assert_eq!(moves(counts), expected, "{why}");
        }
    }
}
