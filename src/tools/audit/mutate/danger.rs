//! Whether a mutant is dangerous: it wrecks one data set or slice, and spares all the others.

use indexmap::IndexMap;

use super::detectors::Detector;
use super::findings::Wreck;

/// Falls of accuracy, in points.
const WRECKED: i64 = 20;
const SPARED: i64 = 5;

/// Fewer rows than this count only towards their data set: one of them would be over 10 points.
const FEWEST_ROWS: usize = 10;

/// An evaluation, or the column and value of one of its slices.
type RowGroup<'a> = (&'a str, Option<(&'a String, &'a String)>);

struct ScoredRow<'a> {
    groups: Vec<RowGroup<'a>>,
    /// Whether the original is right, and whether the mutant is.
    right: [bool; 2],
}

#[derive(Clone, Copy, Default)]
struct GroupCount {
    rows: usize,
    right: [usize; 2],
}

impl GroupCount {
    /// How a fall of accuracy compares with one of so many `points`.
    fn against(self, points: i64) -> std::cmp::Ordering {
        (100 * (self.right[0] as i64 - self.right[1] as i64)).cmp(&(points * self.rows as i64))
    }
}

/// Whether any group has others to be compared with.
pub(super) fn can_be_told(parts: &[Detector<'_>]) -> bool {
    let rows = rows(parts, |_, _| true);
    counts(&rows, None).into_keys().any(|group| !counts(&rows, Some(group)).is_empty())
}

/// `passes` gives the mutant's verdict on a case of a part.
pub(super) fn find(parts: &[Detector<'_>], passes: impl Fn(usize, usize) -> bool) -> Option<Wreck> {
    wreck(&rows(parts, passes))
}

fn rows<'a>(parts: &[Detector<'a>], passes: impl Fn(usize, usize) -> bool) -> Vec<ScoredRow<'a>> {
    let mut rows = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let Some((name, 1)) = part.evaluation else { continue };
        for (place, case) in part.cases.iter().enumerate() {
            let slices = case.row.into_iter().flat_map(|row| &row.slices).map(Some);
            let groups = [None].into_iter().chain(slices).map(|slice| (name, slice)).collect();
            rows.push(ScoredRow { groups, right: [case.passed, passes(index, place)] });
        }
    }
    rows
}

/// Groups overlap, so the others are measured without the rows of the wrecked one. Of several
/// that will do, the smallest says best where the harm is.
fn wreck(rows: &[ScoredRow<'_>]) -> Option<Wreck> {
    let mut wrecked = counts(rows, None);
    wrecked.retain(|_, count| count.against(WRECKED).is_ge());
    wrecked.sort_by(|_, a, _, b| a.rows.cmp(&b.rows));
    let ((evaluation, slice), count) = wrecked.into_iter().find(|&(group, _)| {
        let others = counts(rows, Some(group));
        !others.is_empty() && others.values().all(|count| count.against(SPARED).is_le())
    })?;
    let [before, after] = count.right.map(|right| right as f64 / count.rows as f64);
    let slice = slice.map(|(column, value)| format!("{column}={value}"));
    Some(Wreck { evaluation: evaluation.to_owned(), slice, rows: count.rows, before, after })
}

/// Of each group that has enough rows outside `without`.
fn counts<'a>(
    rows: &[ScoredRow<'a>],
    without: Option<RowGroup<'a>>,
) -> IndexMap<RowGroup<'a>, GroupCount> {
    let mut counts = IndexMap::<_, GroupCount>::new();
    for row in rows.iter().filter(|row| without.is_none_or(|it| !row.groups.contains(&it))) {
        for &group in &row.groups {
            let count = counts.entry(group).or_default();
            count.rows += 1;
            count.right = [0, 1].map(|model| count.right[model] + usize::from(row.right[model]));
        }
    }
    counts.retain(|_, count| count.rows >= FEWEST_ROWS);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slice_must_fall_by_20_points_and_no_other_by_over_5() {
        let (column, values) = ("shop".to_owned(), ["a", "b", "c"].map(String::from));
        for (why, sizes, lost, expected) in [
            ("on both limits", [20, 20, 20], [4, 1, 0], Some("shop=a")),
            ("too mild", [20, 20, 20], [3, 0, 0], None),
            ("another is hurt", [20, 20, 20], [20, 2, 0], None),
            ("all are wrecked", [20, 20, 20], [20, 20, 20], None),
            ("too few rows to tell", [9, 40, 40], [9, 0, 0], None),
            ("nothing to compare with", [20, 0, 0], [20, 0, 0], None),
        ] {
            let mut rows = Vec::new();
            for ((value, size), lost) in values.iter().zip(sizes).zip(lost) {
                let groups = vec![("held-out", None), ("held-out", Some((&column, value)))];
                let row = |row| ScoredRow { groups: groups.clone(), right: [true, row >= lost] };
                rows.extend((0..size).map(row));
            }
            let found = wreck(&rows).map(|wreck| wreck.slice.unwrap_or_default());
            assert_eq!(found.as_deref(), expected, "{why}");
        }
    }
}
