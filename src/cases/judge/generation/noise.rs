//! Whether a model's answers to one input vary so much that a relation can show nothing.

use super::check::{Check, Gap, Relation};
use super::checking::relate;
use super::pair::Pair;
use super::scores::Scores;
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::Verdict;

/// How two answers to one input differ by the standard of `check`, if they do.
///
/// A relation that wants a change is never broken by a model that repeats itself, and is met by
/// one that answers at random. So its standard is sameness.
pub(super) fn between(check: &Check, repeats: Pair<'_>, scores: &mut Scores) -> Option<Ruling> {
    match check {
        Check::Property(_) => None,
        Check::Not(part) => between(part, repeats, scores),
        // One way of staying the same is enough.
        Check::Any(parts) if parts.iter().any(|part| wants_sameness(part) == Some(true)) => {
            let ways = parts.iter().filter(|part| wants_sameness(part) == Some(true));
            let broken: Option<Vec<_>> = ways.map(|part| between(part, repeats, scores)).collect();
            broken.map(Ruling::any)
        }
        Check::All(parts) | Check::Any(parts) => {
            parts.iter().find_map(|part| between(part, repeats, scores))
        }
        Check::Relation(relation) => {
            let ruling = relate(sameness(relation).as_ref().unwrap_or(relation), repeats, scores);
            ruling.ok().filter(|ruling| ruling.verdict == Verdict::Failed)
        }
    }
}

/// The standard for repeats, if it is not `relation` itself.
fn sameness(relation: &Relation) -> Option<Relation> {
    match *relation {
        Relation::Differs { ignore_case } => Some(Relation::Same { ignore_case }),
        // Repeats are compared both ways round, so this bounds a fall too.
        Relation::Difference(Gap::Amount { tolerance, .. }) if tolerance > 0.0 => {
            Some(Relation::NotUp { tolerance })
        }
        Relation::Disjoint
        | Relation::DisjointVariants
        | Relation::Complete
        | Relation::Difference(_) => Some(Relation::Equivalent),
        _ => None,
    }
}

/// Whether an answer that stays the same meets the relations in `check`, if it has any.
pub(super) fn wants_sameness(check: &Check) -> Option<bool> {
    match check {
        Check::Property(_) => None,
        Check::Relation(relation) => Some(sameness(relation).is_none()),
        Check::Not(part) => wants_sameness(part).map(|wants| !wants),
        Check::All(parts) => parts.iter().filter_map(wants_sameness).reduce(|a, b| a && b),
        Check::Any(parts) => parts.iter().filter_map(wants_sameness).reduce(|a, b| a || b),
    }
}
