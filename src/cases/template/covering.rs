//! Few rows in which every pair of values of two columns appears: a covering array of strength 2.
//!
//! No array is shorter than the product of the two largest columns. Two constructions aim at that,
//! and the shorter result is kept. Lines in the plane over a prime field are nearly perfect for a
//! few large columns, at any size. Growing a column at a time (IPOG, Lei et al. 2007) suits columns
//! that are many or uneven.

use itertools::Itertools;

use crate::base::random::Stream;
use crate::base::sorting::Rank;

/// A cell that no pair needs yet.
const FREE: u32 = u32::MAX;
/// A pair that is left over looks for room in this many of the last rows.
const ROWS_SEARCHED: usize = 4096;
/// The cells that growing may compare: a few seconds' work.
const MOST_WORK: usize = 100_000_000;
/// Small arrays are grown again, for luck, while the work stays under this.
const SPARE_WORK: usize = 400_000;
const MOST_TRIES: usize = 40;

type Row = Vec<u32>;

/// One slot of a template.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub values: usize,
    /// Columns of one family hold different values in each row. There are enough for that.
    pub family: usize,
}

/// The pairs of the two columns that have most, and those of all columns.
pub(super) fn pairs(columns: &[Column]) -> (usize, usize) {
    let of_two =
        |(a, b): (&Column, &Column)| a.values * (b.values - usize::from(a.family == b.family));
    let counts: Vec<_> = columns.iter().tuple_combinations().map(of_two).collect();
    let alone = columns.first().map_or(1, |column| column.values);
    (counts.iter().copied().max().unwrap_or(alone), counts.iter().sum())
}

/// Distinct rows, with a value for each of `columns`, in which every possible pair appears.
pub(super) fn rows(columns: &[Column], stream: &mut Stream) -> Vec<Vec<u32>> {
    match columns {
        [] => return vec![Vec::new()],
        [only] => return (0..only.values as u32).map(|value| vec![value]).collect(),
        _ => {}
    }
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.rank_by_key(|&column| std::cmp::Reverse(columns[column].values));
    let sorted: Vec<_> = order.iter().map(|&column| columns[column]).collect();

    let least = pairs(&sorted).0;
    let compared = sorted.iter().enumerate().skip(2).map(|(before, column)| before * column.values);
    let work = least.saturating_mul(compared.sum::<usize>().max(1));
    let mut best = Array::of_lines(&sorted).finish(stream);
    let tries = if work > MOST_WORK { 0 } else { (SPARE_WORK / work).clamp(1, MOST_TRIES) };
    for _ in 0..tries {
        // On a large array, the last twentieth is not worth the wait.
        if best.len() <= least + if work > SPARE_WORK { least / 20 } else { 0 } {
            break;
        }
        let grown = Array::grown(&sorted, stream).finish(stream);
        best = std::cmp::min_by_key(best, grown, Vec::len);
    }

    // Each family's values are renamed at random, so that the seed decides which of them meet.
    let mut names: Vec<Vec<u32>> =
        columns.iter().map(|column| (0..column.values as u32).collect()).collect();
    names.iter_mut().for_each(|names| stream.shuffle(names));
    let first_of_family = |column: &Column| columns.iter().position(|c| c.family == column.family);
    let names: Vec<_> = sorted.iter().filter_map(first_of_family).map(|c| &names[c]).collect();
    let as_given = |row: Row| {
        let mut given = vec![0; row.len()];
        for (column, value) in row.into_iter().enumerate() {
            given[order[column]] = names[column][value as usize];
        }
        given
    };
    best.into_iter().map(as_given).collect()
}

/// Rows in the making. The columns are sorted, the largest first.
struct Array<'a> {
    columns: &'a [Column],
    rows: Vec<Row>,
    /// For each column, and each column before it: how many rows hold each pair of their values.
    counts: Vec<Vec<Vec<u32>>>,
}

impl<'a> Array<'a> {
    fn new(columns: &'a [Column]) -> Array<'a> {
        let tables = |late: usize| {
            let table = |early: &Column| vec![0; early.values * columns[late].values];
            columns[..late].iter().map(table).collect()
        };
        Array { columns, rows: Vec::new(), counts: (0..columns.len()).map(tables).collect() }
    }

    /// Column `c` of row `(slope, start)` holds `start + c · slope`, modulo a prime. Two points fix
    /// a line, so each pair appears once; and on a sloping line all values differ.
    fn of_lines(columns: &'a [Column]) -> Array<'a> {
        let is_prime = |n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let prime = (columns[1].values.max(columns.len())..).find(is_prime).expect("primes go on");
        let mut array = Array::new(columns);
        // A value of the first column past the prime needs only to meet each value of the others.
        let rank = |c: usize| columns[..c].iter().filter(|o| o.family == columns[c].family).count();
        let ranks: Vec<_> = (0..columns.len()).map(rank).collect();
        for first in prime..columns[0].values {
            for turn in first..first + columns[1].values {
                array.push(|c| if c == 0 { first } else { (turn + ranks[c]) % columns[c].values });
            }
        }
        for slope in (0..prime).rev() {
            (0..prime).for_each(|start| array.push(|c| (start + c * slope) % prime));
        }
        (1..columns.len()).for_each(|late| array.place_leftovers(late));
        array
    }

    fn grown(columns: &'a [Column], stream: &mut Stream) -> Array<'a> {
        let mut array = Array::new(columns);
        for (first, second) in (0..columns[0].values).cartesian_product(0..columns[1].values) {
            array.push(|c| [first, second].get(c).copied().unwrap_or(usize::MAX));
        }
        for (late, column) in columns.iter().enumerate().skip(2) {
            // In order, even columns fall into a Latin square; shuffled, odd ones escape a bad habit.
            if stream.below(2) == 0 {
                stream.shuffle(&mut array.rows);
            }
            let (values, mut start) = (column.values, 0);
            for row in 0..array.rows.len() {
                start = if stream.below(2) == 0 { start + 1 } else { stream.below(values) };
                let choices = (start..start + values).map(|value| (value % values) as u32);
                let allowed = choices.filter(|&value| array.fits(row, late, value));
                let best = allowed.map(|value| (array.gain(row, late, value), value)).rev();
                if let Some((1.., value)) = best.max_by_key(|(gain, _)| *gain) {
                    array.set(row, late, value);
                }
            }
            array.place_leftovers(late);
        }
        array
    }

    /// Adds a row, with a free cell wherever `value_of` gives one that cannot stand there.
    fn push(&mut self, value_of: impl Fn(usize) -> usize) {
        self.rows.push(vec![FREE; self.columns.len()]);
        let row = self.rows.len() - 1;
        for column in 0..self.columns.len() {
            let value = value_of(column);
            if value < self.columns[column].values && self.fits(row, column, value as u32) {
                self.set(row, column, value as u32);
            }
        }
        if self.rows[row].iter().filter(|&&value| value != FREE).count() < 2 {
            self.rows.pop();
        }
    }

    /// Whether the cell holds `value`, or is free to.
    fn fits(&self, row: usize, column: usize, value: u32) -> bool {
        let (cells, family) = (&self.rows[row], self.columns[column].family);
        let is_rival = |(&held, other): (&u32, &Column)| held == value && other.family == family;
        cells[column] == value
            || (cells[column] == FREE && !cells.iter().zip(self.columns).any(is_rival))
    }

    /// Where the pair of two cells, each a column and its value, is counted.
    fn place(&self, a: (usize, u32), b: (usize, u32)) -> (usize, usize, usize) {
        let ((early, first), (late, second)) = (a.min(b), a.max(b));
        (late, early, first as usize * self.columns[late].values + second as usize)
    }

    fn count(&self, a: (usize, u32), b: (usize, u32)) -> u32 {
        let (late, early, pair) = self.place(a, b);
        self.counts[late][early][pair]
    }

    /// The new pairs that `value` would make with the cells before it.
    fn gain(&self, row: usize, late: usize, value: u32) -> usize {
        let held = self.rows[row][..late].iter().enumerate().filter(|(_, held)| **held != FREE);
        held.filter(|&(early, &held)| self.count((early, held), (late, value)) == 0).count()
    }

    /// Puts `value`, which may be [`FREE`], in a cell.
    fn set(&mut self, row: usize, column: usize, value: u32) {
        let before = std::mem::replace(&mut self.rows[row][column], value);
        for other in (0..self.columns.len()).filter(|&other| other != column) {
            let held = self.rows[row][other];
            for (value, change) in [(before, -1), (value, 1)] {
                if held != FREE && value != FREE {
                    let (late, early, pair) = self.place((other, held), (column, value));
                    let count = &mut self.counts[late][early][pair];
                    *count = count.wrapping_add_signed(change);
                }
            }
        }
    }

    /// Finds room for each missing pair of `late` with a column before it, or makes a row.
    fn place_leftovers(&mut self, late: usize) {
        for early in 0..late {
            let (one, other) = (self.columns[early], self.columns[late]);
            for a in 0..one.values as u32 {
                for b in (0..other.values as u32).filter(|&b| a != b || one.family != other.family)
                {
                    if self.count((early, a), (late, b)) > 0 {
                        continue;
                    }
                    let mut last = (0..self.rows.len()).rev().take(ROWS_SEARCHED);
                    let room = last.find(|&r| self.fits(r, early, a) && self.fits(r, late, b));
                    let row = room.unwrap_or_else(|| {
                        self.rows.push(vec![FREE; self.columns.len()]);
                        self.rows.len() - 1
                    });
                    self.set(row, early, a);
                    self.set(row, late, b);
                }
            }
        }
    }

    /// Fills the free cells, and drops each row whose pairs all appear in others.
    fn finish(mut self, stream: &mut Stream) -> Vec<Row> {
        let width = self.columns.len();
        for row in 0..self.rows.len() {
            for column in 0..width {
                while self.rows[row][column] == FREE {
                    let value = stream.below(self.columns[column].values) as u32;
                    if self.fits(row, column, value) {
                        self.set(row, column, value);
                    }
                }
            }
        }
        for row in (0..self.rows.len()).rev() {
            let cell = |column: usize| (column, self.rows[row][column]);
            if (0..width).all(|late| (0..late).all(|early| self.count(cell(early), cell(late)) > 1))
            {
                (0..width).for_each(|column| self.set(row, column, FREE));
                self.rows.swap_remove(row);
            }
        }
        self.rows
    }
}

#[cfg(test)]
mod tests;
