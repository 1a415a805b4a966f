//! The fillings of a set of slots, numbered so that any one can be made without the others.
//!
//! A filling is a number in mixed radix, with a digit for each slot. Slots that must differ have
//! shrinking radices: a digit counts among the entries that earlier slots have left.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::covering::{self, Column};
use super::lexicon::Lexicon;
use crate::base::error::{Error, Location, Result};
use crate::base::random::{Permutation, Stream};
use crate::base::sorting::Ranked;
use crate::base::text::grouped;
use crate::io::source::limits;
use crate::io::yaml::Node;

#[derive(Clone, Debug)]
pub(super) struct Slot {
    /// As written: `x1`.
    pub name: String,
    /// The lexicon's name: `x`.
    pub family: String,
    pub lexicon: Arc<Lexicon>,
    pub location: Location,
}

#[derive(Clone, Debug)]
struct Digit {
    slot: usize,
    radix: usize,
    /// The slots of earlier digits from which this one must differ.
    rivals: Vec<usize>,
}

/// Every way to fill some slots.
#[derive(Clone, Debug)]
pub(crate) struct Space {
    slots: Vec<Slot>,
    /// The slots that tell one case from another.
    case_digits: Vec<Digit>,
    /// The slots named by `vary`, which tell the variants of a case apart.
    varied_digits: Vec<Digit>,
}

/// The entry that each slot holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filling(Vec<usize>);

/// How many fillings there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Exact(u128),
    /// Past 128 bits; this is the logarithm to base 10.
    Vast(f64),
}

impl Filling {
    pub(super) fn entry(&self, slot: usize) -> usize {
        self.0[slot]
    }
}

impl Space {
    pub(super) fn new(slots: Vec<Slot>, distinct: bool, vary: &[Node]) -> Result<Space> {
        let mut varied = Vec::new();
        for name in vary {
            let text = name.text()?;
            let unknown = || {
                Error::unknown("slot", text, slots.iter().map(|slot| &slot.name)).at(&name.location)
            };
            varied.push(slots.iter().position(|slot| slot.name == text).ok_or_else(unknown)?);
        }
        let order = (0..slots.len()).ranked_by_key(|slot| varied.contains(slot)).collect_vec();

        let mut digits = Vec::new();
        for (position, &slot) in order.iter().enumerate() {
            let Slot { family, lexicon, location, .. } = &slots[slot];
            let rival = |earlier: &usize| distinct && slots[*earlier].family == *family;
            let rivals: Vec<usize> = order[..position].iter().copied().filter(rival).collect();
            let (needed, available) = (rivals.len() + 1, lexicon.entries.len());
            if needed > available {
                let message = format!(
                    "the template needs {needed} different entries, but `{family}` has {available}"
                );
                return Err(Error::input(message)
                    .with_help("add entries, or set `distinct: false`")
                    .at(location));
            }
            digits.push(Digit { slot, radix: available - rivals.len(), rivals });
        }
        let varied_digits =
            digits.split_off(digits.partition_point(|digit| !varied.contains(&digit.slot)));
        Ok(Space { slots, case_digits: digits, varied_digits })
    }

    /// The number of cases.
    pub fn cases(&self) -> Size {
        size(&self.case_digits)
    }

    /// The number of variants that `vary` gives each case.
    pub fn variations(&self) -> Size {
        size(&self.varied_digits)
    }

    pub(super) fn is_varied(&self, slot: usize) -> bool {
        self.varied_digits.iter().any(|digit| digit.slot == slot)
    }

    /// The case numbered `index`. The last slot changes fastest.
    pub fn case(&self, index: u128) -> Filling {
        numbered(&self.case_digits, index, self.blank())
    }

    /// The variant of `case` numbered `index`.
    pub fn variation(&self, case: &Filling, index: u128) -> Filling {
        numbered(&self.varied_digits, index, case.clone())
    }

    /// The cases in random order.
    pub fn shuffled_cases(&self, stream: Stream) -> Box<dyn Iterator<Item = Filling> + Send + '_> {
        shuffled(&self.case_digits, self.blank(), stream)
    }

    /// The variants of `case` in random order.
    pub fn shuffled_variations(
        &self,
        case: &Filling,
        stream: Stream,
    ) -> impl Iterator<Item = Filling> + '_ {
        shuffled(&self.varied_digits, case.clone(), stream)
    }

    /// Few cases, in random order, among which any two slots hold each pair of their entries.
    pub fn covering(&self, mut stream: Stream) -> Vec<Filling> {
        let mut rows = covering::rows(&self.columns(), &mut stream);
        stream.shuffle(&mut rows);
        let filling = |row: Vec<u32>| {
            let mut filling = self.blank();
            for (digit, entry) in self.case_digits.iter().zip(row) {
                filling.0[digit.slot] = entry as usize;
            }
            filling
        };
        rows.into_iter().map(filling).collect()
    }

    /// No [`Space::covering`] has fewer cases than this.
    pub fn least_covering(&self) -> Size {
        Size::Exact(covering::pairs(&self.columns()).0 as u128)
    }

    /// Fails if a [`Space::covering`], which is made whole, would fill the memory.
    pub fn check_pairs(&self) -> Result<()> {
        let (cases, pairs) = covering::pairs(&self.columns());
        if limits::CASES.allows(cases) && limits::PAIRS.allows(pairs) {
            return Ok(());
        }
        let [cases, pairs] = [cases, pairs].map(|count| Size::Exact(count as u128));
        Err(Error::input(format!(
            "the template has too many pairs of fillers: {pairs}, which take at least {cases} cases; \
             the limits are {} and {}", limits::PAIRS, limits::CASES
        ))
        .with_help(limits::PAIRS.cure))
    }

    fn columns(&self) -> Vec<Column> {
        let column = |digit: &Digit| Column {
            values: self.slots[digit.slot].lexicon.entries.len(),
            family: digit.rivals.first().copied().unwrap_or(digit.slot),
        };
        self.case_digits.iter().map(column).collect()
    }

    /// One case at random.
    pub fn draw(&self, stream: &mut Stream) -> Filling {
        drawn(&self.case_digits, self.blank(), stream)
    }

    /// The name and filler of each slot that is fixed within a case.
    pub fn case_fillers(&self, filling: &Filling) -> impl Iterator<Item = (String, String)> {
        self.fillers(&self.case_digits, filling)
    }

    /// Each slot's name, with its lexicon and that lexicon's name.
    pub fn slots(&self) -> impl Iterator<Item = (&str, &str, &Arc<Lexicon>)> {
        self.slots.iter().map(|slot| (&*slot.name, &*slot.family, &slot.lexicon))
    }

    /// The name and filler of each slot that `vary` names.
    pub fn varied_fillers(&self, filling: &Filling) -> impl Iterator<Item = (String, String)> {
        self.fillers(&self.varied_digits, filling)
    }

    fn fillers(&self, digits: &[Digit], of: &Filling) -> impl Iterator<Item = (String, String)> {
        digits.iter().map(|digit| {
            let slot = &self.slots[digit.slot];
            (slot.name.clone(), slot.lexicon.entries[of.entry(digit.slot)].summary())
        })
    }

    fn blank(&self) -> Filling {
        Filling(vec![0; self.slots.len()])
    }
}

fn size(digits: &[Digit]) -> Size {
    digits.iter().fold(Size::Exact(1), |size, digit| size.times(Size::Exact(digit.radix as u128)))
}

fn numbered(digits: &[Digit], mut index: u128, mut filling: Filling) -> Filling {
    for digit in digits.iter().rev() {
        filling.0[digit.slot] = (index % digit.radix as u128) as usize;
        index /= digit.radix as u128;
    }
    skip_taken(digits, filling)
}

fn drawn(digits: &[Digit], mut filling: Filling, stream: &mut Stream) -> Filling {
    for digit in digits {
        filling.0[digit.slot] = stream.below(digit.radix);
    }
    skip_taken(digits, filling)
}

/// Turns each digit, which counts among the entries left, into a position in the lexicon.
fn skip_taken(digits: &[Digit], mut filling: Filling) -> Filling {
    for digit in digits {
        for entry in digit.rivals.iter().map(|&rival| filling.0[rival]).sorted_unstable() {
            filling.0[digit.slot] += usize::from(entry <= filling.0[digit.slot]);
        }
    }
    filling
}

fn shuffled(
    digits: &[Digit],
    start: Filling,
    mut stream: Stream,
) -> Box<dyn Iterator<Item = Filling> + Send + '_> {
    match size(digits) {
        Size::Exact(size) => Box::new(
            Permutation::new(size, stream).map(move |index| numbered(digits, index, start.clone())),
        ),
        // Among more than 2^128 fillings, independent draws do not meet.
        Size::Vast(_) => {
            Box::new(std::iter::repeat_with(move || drawn(digits, start.clone(), &mut stream)))
        }
    }
}

impl Size {
    fn log10(self) -> f64 {
        match self {
            Size::Exact(size) => (size as f64).log10(),
            Size::Vast(log10) => log10,
        }
    }

    pub fn times(self, other: Size) -> Size {
        match (self, other) {
            (Size::Exact(a), Size::Exact(b)) if a.checked_mul(b).is_some() => Size::Exact(a * b),
            _ => Size::Vast(self.log10() + other.log10()),
        }
    }

    pub fn plus(self, other: Size) -> Size {
        match (self, other) {
            (Size::Exact(a), Size::Exact(b)) if a.checked_add(b).is_some() => Size::Exact(a + b),
            _ => {
                let (low, high) =
                    (self.log10().min(other.log10()), self.log10().max(other.log10()));
                Size::Vast(high + (1.0 + 10_f64.powf(low - high)).log10())
            }
        }
    }

    /// The size, or `cap` if that is less.
    pub fn at_most(self, cap: usize) -> usize {
        match self {
            Size::Exact(size) => size.min(cap as u128) as usize,
            Size::Vast(_) => cap,
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Size::Exact(size) if size < 10_u128.pow(12) => f.write_str(&grouped(size)),
            Size::Exact(size) => write!(f, "{} ({:.1e})", grouped(size), size as f64),
            Size::Vast(log10) => write!(f, "about 10^{log10:.0}"),
        }
    }
}

#[cfg(test)]
mod tests;
