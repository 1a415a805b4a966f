//! Two accuracies on the same rows, and whether they differ by more than noise.

use serde::{Deserialize, Serialize};

use super::{mcnemar, rate, tango};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub rows: usize,
    pub before: f64,
    pub after: f64,
    /// `after − before`, and its 95% interval.
    pub change: f64,
    pub interval: [f64; 2],
    /// The rows that are right only before.
    pub lost: usize,
    /// The rows that are right only after.
    pub gained: usize,
    /// Of the two-sided exact McNemar test.
    pub p_value: f64,
}

impl Difference {
    /// From whether each row is right before and after, unless there are no rows.
    pub fn of(pairs: impl IntoIterator<Item = [bool; 2]>) -> Option<Difference> {
        let mut counts = [[0; 2]; 2];
        for [before, after] in pairs {
            counts[usize::from(before)][usize::from(after)] += 1;
        }
        let [[neither, gained], [lost, both]] = counts;
        let rows = neither + gained + lost + both;
        Some(Difference {
            rows,
            before: rate(both + lost, rows)?,
            after: rate(both + gained, rows)?,
            change: (gained as f64 - lost as f64) / rows as f64,
            interval: tango(gained, lost, rows)?,
            lost,
            gained,
            p_value: (2.0 * mcnemar(gained.max(lost), gained.min(lost))).min(1.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rows_that_change_are_evidence() {
        let kinds = [([true, true], 30), ([true, false], 2), ([false, true], 12), ([false; 2], 6)];
        let pairs = kinds.into_iter().flat_map(|(pair, count)| std::iter::repeat_n(pair, count));
        let found = Difference::of(pairs).unwrap();
        assert_eq!((found.before, found.after, found.change), (0.64, 0.84, 0.2));
        // From scipy.stats.binomtest(12, 14).
        assert!((found.p_value - 0.012_939_453_125).abs() < 1e-12);
        assert_eq!(Difference::of([[true; 2]]).unwrap().p_value, 1.0);
        assert_eq!(Difference::of([]), None);
    }
}
