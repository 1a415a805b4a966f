//! The relations between lists, and between numbers. They follow the output patterns of Segura et
//! al., "Metamorphic Testing of RESTful Web APIs". An item that is listed twice counts once.

use indexmap::IndexSet;

use super::check::Gap;
use super::pair::Pair;
use super::prose;
use super::quoting::{listed, quoted};
use super::reading::{Misfit, as_items, as_number, items};
use crate::base::output::Written;
use crate::base::text::counted;
use crate::cases::judge::direction::Direction;
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::{ROUNDING, Reason};

type Set = IndexSet<String>;

fn set(answer: &Written, name: &str) -> Result<Set, Misfit> {
    Ok(items(answer, name)?.iter().cloned().collect())
}

/// The original's items and the variant's.
fn sets(pair: Pair<'_>, name: &str) -> Result<(Set, Set), Misfit> {
    Ok((set(pair.original.answer, name)?, set(pair.variant.answer, name)?))
}

fn numbers(pair: Pair<'_>) -> Option<(f64, f64)> {
    as_number(pair.original.answer).zip(as_number(pair.variant.answer))
}

/// Whether `excess` is nothing but the rounding of numbers as large as `a` and `b`.
fn is_nothing(excess: f64, a: f64, b: f64) -> bool {
    excess <= ROUNDING.max(4.0 * f64::EPSILON * a.abs().max(b.abs()))
}

fn moved(before: f64, after: f64) -> String {
    match before == after {
        true => format!("the number stays {before}"),
        false => format!("the number goes from {before} to {after}"),
    }
}

/// `verb`, and the items of `own` that `other` lacks, if there are any.
fn beyond(verb: &str, own: &Set, other: &Set) -> Option<String> {
    (!own.is_subset(other)).then(|| format!("{verb} {}", listed(own.difference(other))))
}

/// How `after` differs from `before`, if it does.
fn changes(before: &Set, after: &Set) -> Option<String> {
    let parts = [beyond("adds", after, before), beyond("lacks", before, after)];
    let parts = parts.into_iter().flatten().reduce(|added, lost| format!("{added}, and {lost}"));
    parts.map(|parts| format!("the list {parts}"))
}

pub(super) fn equivalent(pair: Pair<'_>, name: &str) -> Result<Ruling, Misfit> {
    if let Some((before, after)) = numbers(pair) {
        let is_equal = is_nothing((after - before).abs(), before, after);
        return Ok(Ruling::of(is_equal, moved(before, after)));
    }
    let (before, after) = sets(pair, name)?;
    Ok(Ruling::unless(changes(&before, &after), "the two lists have the same items"))
}

pub(super) fn equal(pair: Pair<'_>) -> Result<Ruling, Misfit> {
    let Some((before, after)) = as_items(pair.original.answer).zip(as_items(pair.variant.answer))
    else {
        return numbers(pair)
            .map_or_else(|| Ok(prose::same(false, pair)), |_| equivalent(pair, ""));
    };
    let (old, new) = sets(pair, "`equal`")?;
    let reordered = || {
        let place = (0..before.len().max(after.len())).find(|&n| before.get(n) != after.get(n))?;
        let [was, is] = [&before, &after].map(|items| listed(items.get(place)));
        Some(format!("item {} is {is}, and was {was}", place + 1))
    };
    Ok(Ruling::unless(changes(&old, &new).or_else(reordered), "the two lists are equal"))
}

pub(super) fn subset(pair: Pair<'_>) -> Result<Ruling, Misfit> {
    let (before, after) = sets(pair, "`subset`")?;
    Ok(match after.is_empty() {
        true => Ruling::filtered(Reason::Empty),
        false => Ruling::unless(beyond("the list adds", &after, &before), "the list adds nothing"),
    })
}

pub(super) fn superset(pair: Pair<'_>) -> Result<Ruling, Misfit> {
    let (before, after) = sets(pair, "`superset`")?;
    Ok(match before.is_empty() {
        true => Ruling::filtered(Reason::Empty),
        false => {
            Ruling::unless(beyond("the list lacks", &before, &after), "the list lacks nothing")
        }
    })
}

/// Whether the variant shares no item with any of `others`.
pub(super) fn disjoint<'a>(
    pair: Pair<'_>,
    others: impl Iterator<Item = &'a Written>,
) -> Result<Ruling, Misfit> {
    let (own, theirs) = (set(pair.variant.answer, "`disjoint`")?, union(others, "`disjoint`")?);
    if own.is_empty() || theirs.is_empty() {
        return Ok(Ruling::filtered(Reason::Empty));
    }
    let why = format!("the lists share {}", listed(own.intersection(&theirs)));
    Ok(Ruling::of(own.is_disjoint(&theirs), why))
}

fn union<'a>(answers: impl Iterator<Item = &'a Written>, name: &str) -> Result<Set, Misfit> {
    let sets = answers.map(|answer| set(answer, name)).collect::<Result<Vec<_>, _>>()?;
    Ok(sets.into_iter().flatten().collect())
}

pub(super) fn complete(pair: Pair<'_>) -> Result<Ruling, Misfit> {
    let parts: Option<Vec<f64>> = pair.variants.iter().map(|answer| as_number(answer)).collect();
    if let Some((whole, parts)) = as_number(pair.original.answer).zip(parts) {
        if whole == 0.0 && parts.iter().all(|part| *part == 0.0) {
            return Ok(Ruling::filtered(Reason::Empty));
        }
        let sum: f64 = parts.iter().sum();
        let why = format!("the variants add up to {sum}, and the original is {whole}");
        return Ok(Ruling::of(is_nothing((sum - whole).abs(), sum, whole), why));
    }
    let whole = set(pair.original.answer, "`complete`")?;
    let parts = union(pair.variants.iter().copied(), "`complete`")?;
    if whole.is_empty() && parts.is_empty() {
        return Ok(Ruling::filtered(Reason::Empty));
    }
    let faults =
        [beyond("no variant has", &whole, &parts), beyond("the original lacks", &parts, &whole)];
    let fault = faults.into_iter().flatten().reduce(|lost, added| format!("{lost}, and {added}"));
    Ok(Ruling::unless(fault, "the variants together give the original's items"))
}

pub(super) fn difference(gap: &Gap, pair: Pair<'_>) -> Result<Ruling, Misfit> {
    match (gap, numbers(pair)) {
        (Gap::Any, _) => return Ok(equivalent(pair, "`difference`")?.negated()),
        (Gap::Amount { by, tolerance }, Some((before, after))) => {
            let excess = (after - before - by).abs() - tolerance;
            return Ok(Ruling::of(is_nothing(excess, before, after), moved(before, after)));
        }
        _ => {}
    }
    let (before, after) = sets(pair, "`difference`")?;
    let (gained, lost) = (&after - &before, &before - &after);
    let are = |found: &Set, wanted: &[String]| *found == wanted.iter().cloned().collect::<Set>();
    let passed = match gap {
        Gap::Items(items) => are(&(&gained | &lost), items),
        Gap::Changes { added, removed } => are(&gained, added) && are(&lost, removed),
        Gap::Amount { by, tolerance } => {
            ((gained.len() + lost.len()) as f64 - by).abs() <= *tolerance
        }
        Gap::Any => before != after,
    };
    let why = changes(&before, &after);
    Ok(Ruling::of(passed, why.unwrap_or_else(|| "the two lists have the same items".to_owned())))
}

/// Judges `not_up` and `not_down`, of a number or of the length of a list.
pub(super) fn holds(against: Direction, tolerance: f64, pair: Pair<'_>) -> Result<Ruling, Misfit> {
    let lists = as_items(pair.original.answer).zip(as_items(pair.variant.answer));
    let (before, after, why) = match (numbers(pair), lists) {
        (Some((before, after)), _) => (before, after, moved(before, after)),
        (_, Some((before, after))) => {
            let (before, after) = (before.len(), after.len());
            match against {
                Direction::Down if before as f64 <= tolerance => {
                    return Ok(Ruling::filtered(Reason::NoRoom));
                }
                Direction::Up if after == 0 => return Ok(Ruling::filtered(Reason::Empty)),
                _ => {}
            }
            let why = format!("the list has {}, and had {before}", counted(after, "item"));
            (before as f64, after as f64, why)
        }
        _ => {
            let answers = [pair.original.answer, pair.variant.answer];
            let [first, second] = answers.map(|answer| quoted(&answer.to_string()));
            return Err(Misfit(format!(
                "`not_up` and `not_down` compare two numbers or two lists, and the model answered {first} and {second}"
            )));
        }
    };
    let wrong_way = if against == Direction::Up { after - before } else { before - after };
    Ok(Ruling::of(is_nothing(wrong_way - tolerance, before, after), why))
}
