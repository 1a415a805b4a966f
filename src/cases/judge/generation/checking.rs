//! The ruling of a check on one answer, or on one pair of them.

use super::check::{Check, Relation};
use super::pair::{Pair, Side};
use super::reading::{self, Misfit};
use super::scores::Scores;
use super::{amounts, properties, prose};
use crate::cases::judge::direction::Direction;
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::{Reason, Verdict};

pub(super) fn apply(check: &Check, pair: Pair<'_>, scores: &mut Scores) -> Ruling {
    let mut each = |parts: &[Check]| parts.iter().map(|part| apply(part, pair, scores)).collect();
    let ruling = match check {
        Check::All(parts) => Ok(Ruling::all(each(parts))),
        Check::Any(parts) => Ok(Ruling::any(each(parts))),
        Check::Not(part) => Ok(apply(part, pair, scores).negated()),
        Check::Property(property) => properties::judge(property, pair.variant.answer),
        Check::Relation(relation) => relate(relation, pair, scores),
    };
    ruling.unwrap_or_else(|Misfit(why)| Ruling::new(Verdict::Errored, why))
}

pub(super) fn relate(
    relation: &Relation,
    pair: Pair<'_>,
    scores: &mut Scores,
) -> Result<Ruling, Misfit> {
    let is_empty = |side: Side<'_>| {
        side.answer.is_empty() || reading::as_items(side.answer).is_some_and(|list| list.is_empty())
    };
    match relation {
        // A model that says nothing at all would pass every test of sameness.
        Relation::Similar { .. }
        | Relation::Same { .. }
        | Relation::Equivalent
        | Relation::Equal
            if is_empty(pair.original) && is_empty(pair.variant) =>
        {
            Ok(Ruling::filtered(Reason::Empty))
        }
        Relation::Similar { at_least } => Ok(prose::similar(*at_least, pair, scores)),
        Relation::Consistent { at_most } => Ok(prose::consistent(*at_most, pair, scores)),
        Relation::Keeps { kinds, words, share } => Ok(prose::keeps(kinds, words, *share, pair)),
        Relation::SameStructure { words } => Ok(prose::same_structure(*words, pair)),
        Relation::Same { ignore_case } => Ok(prose::same(*ignore_case, pair)),
        Relation::Differs { ignore_case } => Ok(prose::same(*ignore_case, pair).negated()),
        Relation::Equivalent => amounts::equivalent(pair, "`equivalent`"),
        Relation::Equal => amounts::equal(pair),
        Relation::Subset => amounts::subset(pair),
        Relation::Superset => amounts::superset(pair),
        Relation::Disjoint => amounts::disjoint(pair, [pair.original.answer].into_iter()),
        Relation::DisjointVariants => {
            let (before, own_and_after) = pair.variants.split_at(pair.position);
            amounts::disjoint(pair, before.iter().chain(own_and_after.iter().skip(1)).copied())
        }
        Relation::Complete => amounts::complete(pair),
        Relation::Difference(gap) => amounts::difference(gap, pair),
        Relation::NotUp { tolerance } => amounts::holds(Direction::Up, *tolerance, pair),
        Relation::NotDown { tolerance } => amounts::holds(Direction::Down, *tolerance, pair),
    }
}
