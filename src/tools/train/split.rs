//! Which rows train a model, which validate it and which test it.

use std::collections::HashMap;

use itertools::Itertools;

use super::order;
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::base::text::{counted, excerpt};
use crate::io::data::{Row, Rows, Split};
use crate::model::trained::text_key;

/// Of training, validation and test rows.
const SHARES: [usize; 3] = [7, 2, 1];

/// Of training and validation rows, where the test rows are already set aside.
const SHARES_WITHOUT_TEST: [usize; 2] = [4, 1];

#[derive(Clone, Debug)]
pub(crate) enum Splitting {
    /// Seeded, with each label's rows shared in the same way.
    Stratified,
    Column(String),
    /// The oldest rows train and the newest test, by their dates or by this column.
    Time(Option<String>),
    Folds(usize),
}

/// Rows in the order of their file.
#[derive(Clone, Debug, Default)]
pub(super) struct Partition<'a> {
    pub train: Vec<&'a Row>,
    pub valid: Vec<&'a Row>,
    pub test: Vec<&'a Row>,
}

pub(super) struct Division<'a> {
    /// For the model that is saved. With folds it has no test rows.
    pub parts: Partition<'a>,
    pub folds: Vec<Partition<'a>>,
    /// Completes "split …".
    pub manner: String,
}

impl Splitting {
    /// Every row of `file` has a label.
    pub(super) fn divide<'a>(&self, file: &'a Rows, seed: u64) -> Result<Division<'a>> {
        let (all, mut folds): (Vec<_>, _) = (file.rows.iter().collect(), Vec::new());
        let (parts, manner) = match self {
            Splitting::Stratified => {
                let places = deal(file, &all, &SHARES, Key::seeded(seed).text("split"), true);
                let manner = format!("at random within each label, with seed {seed}");
                (Partition::of(&all, places), manner)
            }
            Splitting::Column(name) => {
                let column = file.column(name)?;
                let mut parts = Partition::of(&all, named_in(file, column)?);
                let mut manner = format!("by the column `{}`", file.columns[column]);
                if parts.valid.is_empty() {
                    parts = Partition::around(file, &parts.train, parts.test, seed);
                    manner.push_str(", with a fifth of its training rows taken for validation");
                }
                (parts, manner)
            }
            Splitting::Time(order_by) => {
                let (column, moments) = order::moments(file, order_by.as_deref())?;
                let (parts, name) = (Partition::of(&all, by_age(&moments)), &file.columns[column]);
                if parts.test.is_empty() {
                    let file = &file.name;
                    let message =
                        format!("{file} has too few distinct values in `{name}` to split by them");
                    let help = "name a finer column with `--order-by COLUMN`";
                    return Err(Error::input(message).with_help(help));
                }
                (parts, format!("by `{name}`, with the newest rows for the test"))
            }
            Splitting::Folds(count) => {
                folds = folds_of(file, &all, *count, seed)?;
                let manner = format!("into {count} folds within each label, with seed {seed}");
                (Partition::around(file, &all, Vec::new(), seed), manner)
            }
        };
        Ok(Division { parts, folds, manner })
    }
}

impl<'a> Partition<'a> {
    /// `places` count from 0 for training, one for each of `rows`.
    fn of(rows: &[&'a Row], places: Vec<usize>) -> Partition<'a> {
        let mut parts = Partition::default();
        for (row, place) in rows.iter().zip(places) {
            [&mut parts.train, &mut parts.valid, &mut parts.test][place].push(row);
        }
        parts
    }

    /// `test`, with `others` shared between training and validation.
    fn around(file: &Rows, others: &[&'a Row], test: Vec<&'a Row>, seed: u64) -> Partition<'a> {
        let key = Key::seeded(seed).text("valid");
        let places = deal(file, others, &SHARES_WITHOUT_TEST, key, true);
        Partition { test, ..Partition::of(others, places) }
    }
}

pub(super) fn key_of(file: &Rows, row: &Row) -> u64 {
    text_key(file.texts(row))
}

fn named_in(file: &Rows, column: usize) -> Result<Vec<usize>> {
    let place = |row: &Row| {
        let (name, cell) = (&file.columns[column], &row.cells[column]);
        Split::named(cell).map(|split| split as usize).ok_or_else(|| {
            let value =
                if cell.is_empty() { "empty".into() } else { format!("`{}`", excerpt(cell)) };
            Error::input(format!("{}:{}: `{name}` is {value}", file.name, row.line)).with_help(
                "a split column holds `train`, `valid` or `test`; `--where` leaves other rows out",
            )
        })
    };
    file.rows.iter().map(place).collect()
}

/// Rows of one moment stay together, so that no training row is as new as a test row.
fn by_age(moments: &[i128]) -> Vec<usize> {
    let sorted = moments.iter().copied().sorted_unstable().collect_vec();
    let last_of = |share: usize| sorted[(sorted.len() * share / 10).saturating_sub(1)];
    let ends = [last_of(SHARES[0]), last_of(SHARES[0] + SHARES[1])];
    moments.iter().map(|moment| ends.iter().filter(|end| moment > end).count()).collect()
}

fn folds_of<'a>(
    file: &Rows,
    all: &[&'a Row],
    count: usize,
    seed: u64,
) -> Result<Vec<Partition<'a>>> {
    let too_many = || {
        let rows = counted(all.len(), "row");
        Error::input(format!("the {rows} of {} have too few texts for {count} folds", file.name))
            .with_help("pass a smaller `--folds`")
    };
    if count > all.len() {
        return Err(too_many());
    }
    let places = deal(file, all, &vec![1; count], Key::seeded(seed).text("folds"), false);
    let fold = |fold: usize| {
        let side = |inside: bool| -> Vec<_> {
            let rows = all.iter().zip(&places).filter(|(_, place)| (**place == fold) == inside);
            rows.map(|(row, _)| *row).collect()
        };
        let parts = Partition::around(file, &side(false), side(true), seed);
        if parts.test.is_empty() { Err(too_many()) } else { Ok(parts) }
    };
    (0..count).map(fold).collect()
}

/// A place among `shares` for each of `rows`, whatever their order.
///
/// Rows with one text go together. Label by label, in a seeded order, each text goes to the place
/// that is furthest behind its share. With `leads`, each label's first goes to place 0.
fn deal(file: &Rows, rows: &[&Row], shares: &[usize], key: Key, leads: bool) -> Vec<usize> {
    let texts: Vec<_> = rows.iter().map(|row| key_of(file, row)).collect();
    let mut groups = HashMap::<u64, (&String, usize)>::new();
    for (&text, row) in texts.iter().zip(rows) {
        let (label, size) = groups.entry(text).or_insert((&row.labels[0], 0));
        (*label, *size) = ((*label).min(&row.labels[0]), *size + 1);
    }
    let drawn = |(text, (label, size))| (label, (key.clone().number(text).digest(), text, size));
    let mut labels = groups.into_iter().map(drawn).into_group_map().into_values().collect_vec();
    labels.iter_mut().for_each(|groups| groups.sort_unstable());
    labels.sort_unstable_by_key(|groups| groups[0]);

    let whole: usize = shares.iter().sum();
    // In parts of a row: how far each place is behind its share.
    let mut owed = vec![0_i64; shares.len()];
    let mut places = HashMap::new();
    for groups in labels {
        // A label's only text is left out of the account, or many such would starve the next label.
        if let ([(_, text, _)], true) = (&groups[..], leads) {
            places.insert(*text, 0);
            continue;
        }
        for (position, (_, text, size)) in groups.into_iter().enumerate() {
            owed.iter_mut().zip(shares).for_each(|(owed, share)| *owed += (share * size) as i64);
            let neediest = (0..owed.len()).rev().max_by_key(|&place| owed[place]);
            let place = neediest.filter(|_| !leads || position > 0).unwrap_or(0);
            owed[place] -= (whole * size) as i64;
            places.insert(text, place);
        }
    }
    texts.iter().map(|text| places[text]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file with so many rows of each label.
    fn file(counts: &[usize]) -> Rows {
        let labels = counts.iter().enumerate().flat_map(|(label, &count)| vec![label; count]);
        let row = |(line, label): (usize, usize)| Row {
            line,
            cells: vec![format!("text {line}")],
            labels: vec![label.to_string()],
            ..Row::default()
        };
        let rows = labels.enumerate().map(row).collect();
        Rows { columns: vec!["text".to_owned()], text_columns: vec![0], rows, ..Rows::default() }
    }

    fn count(rows: &[&Row], label: usize) -> usize {
        rows.iter().filter(|row| row.labels[0] == label.to_string()).count()
    }

    fn lines(rows: &[&Row]) -> Vec<usize> {
        rows.iter().map(|row| row.line).sorted().collect()
    }

    #[test]
    fn each_label_is_shared_70_20_10_and_even_the_rarest_trains() {
        let counts = [[200, 100, 30, 2].as_slice(), &[1; 40]].concat();
        let file = file(&counts);
        for seed in 0..20 {
            let Partition { train, valid, test } =
                Splitting::Stratified.divide(&file, seed).unwrap().parts;
            for (label, &all) in counts.iter().enumerate() {
                assert!(count(&train, label) > 0);
                for (rows, share) in [(&train, 0.7), (&valid, 0.2), (&test, 0.1)] {
                    assert!((count(rows, label) as f64 - share * all as f64).abs() < 2.0);
                }
            }
        }
    }

    #[test]
    fn the_split_follows_the_seed_and_not_the_order_of_the_rows() {
        let mut file = file(&[50, 50]);
        let test = |file: &Rows, seed| {
            lines(&Splitting::Stratified.divide(file, seed).unwrap().parts.test)
        };
        let first = test(&file, 1);
        file.rows.reverse();
        assert_eq!(test(&file, 1), first);
        assert_ne!(test(&file, 2), first);
    }

    #[test]
    fn each_row_is_tested_in_one_fold_and_with_any_that_has_its_text() {
        let mut file = file(&[20, 10, 1]);
        file.rows[25].cells[0] = "TEXT, 3".to_owned();
        let folds = Splitting::Folds(5).divide(&file, 0).unwrap().folds;
        let tested: Vec<_> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
        assert_eq!(lines(&tested), Vec::from_iter(0..31));
        for Partition { train, valid, test } in folds {
            assert_eq!(lines(&[&train[..], &valid, &test].concat()), Vec::from_iter(0..31));
            assert_eq!(lines(&test).contains(&3), lines(&test).contains(&25));
        }
    }

    #[test]
    fn rows_of_one_moment_stay_together() {
        assert_eq!(by_age(&[9, 8, 7, 6, 5, 4, 3, 2, 1, 0]), [2, 1, 1, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(by_age(&[0, 1, 2, 3, 4, 5, 6, 6, 8, 9]), [0, 0, 0, 0, 0, 0, 0, 0, 1, 2]);
    }
}
