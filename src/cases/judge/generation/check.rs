//! What a case of a generation suite expects. `L` is a value: a template in a suite, and a text in
//! a case. The JSON form is hashed into case ids, so a new field must be skipped at its default.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::compiled::{Pattern, Schema};
use super::quoting::listed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Check<L = String> {
    All(Vec<Check<L>>),
    Any(Vec<Check<L>>),
    Not(Box<Check<L>>),
    #[serde(untagged)]
    Property(Property<L>),
    #[serde(untagged)]
    Relation(Relation<L>),
}

/// What holds of one answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Property<L = String> {
    /// A text is one of the `values`; a list is all of them, in order.
    Equals {
        values: Vec<L>,
        ignore_case: bool,
    },
    Contains {
        values: Vec<L>,
        ignore_case: bool,
    },
    Keywords {
        words: Vec<L>,
        share: f64,
    },
    Matches(Pattern),
    Json {
        schema: Option<Schema>,
        fenced: bool,
    },
    /// With no `unit`, a text has words and a list has items.
    Length {
        min: usize,
        max: Option<usize>,
        unit: Option<Unit>,
    },
}

/// What holds between the original's answer and a variant's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Relation<L = String> {
    Similar {
        at_least: f64,
    },
    Consistent {
        at_most: f64,
    },
    Keeps {
        kinds: Vec<Kept>,
        words: Vec<L>,
        share: f64,
    },
    /// With no number of `words`, it follows from how many changed in the input.
    SameStructure {
        words: Option<usize>,
    },
    Same {
        ignore_case: bool,
    },
    Differs {
        ignore_case: bool,
    },
    Equivalent,
    Equal,
    Subset,
    Superset,
    Disjoint,
    /// The variants share no item with each other.
    DisjointVariants,
    Complete,
    Difference(Gap<L>),
    NotUp {
        tolerance: f64,
    },
    NotDown {
        tolerance: f64,
    },
}

/// How two answers are to differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gap<L = String> {
    Any,
    /// These items are in just one of the two, and no others are.
    Items(Vec<L>),
    Changes {
        added: Vec<L>,
        removed: Vec<L>,
    },
    /// The variant's number minus the original's, or how many items are in just one of two lists.
    Amount {
        by: f64,
        tolerance: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unit {
    Words,
    Characters,
    Sentences,
    Lines,
    Items,
}

/// What `keeps` finds in the original's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kept {
    Numbers,
    Names,
    Keywords,
}

impl Unit {
    pub const NAMES: [(&str, Unit); 5] = [
        ("words", Unit::Words),
        ("characters", Unit::Characters),
        ("sentences", Unit::Sentences),
        ("lines", Unit::Lines),
        ("items", Unit::Items),
    ];

    pub fn name(self) -> &'static str {
        Unit::NAMES[self as usize].0
    }
}

impl Kept {
    pub const NAMES: [(&str, Kept); 3] =
        [("numbers", Kept::Numbers), ("names", Kept::Names), ("keywords", Kept::Keywords)];
}

impl<L> Check<L> {
    /// Whether any part of it compares two answers.
    pub fn is_relation(&self) -> bool {
        match self {
            Check::All(parts) | Check::Any(parts) => parts.iter().any(Check::is_relation),
            Check::Not(part) => part.is_relation(),
            Check::Property(_) => false,
            Check::Relation(_) => true,
        }
    }

    /// Whether any part of it needs a model of meaning.
    pub fn is_scored(&self) -> bool {
        match self {
            Check::All(parts) | Check::Any(parts) => parts.iter().any(Check::is_scored),
            Check::Not(part) => part.is_scored(),
            Check::Relation(Relation::Similar { .. } | Relation::Consistent { .. }) => true,
            Check::Property(_) | Check::Relation(_) => false,
        }
    }

    /// The same check with each value turned by `turn`.
    pub fn try_map<M, E>(&self, turn: &mut impl FnMut(&L) -> Result<M, E>) -> Result<Check<M>, E> {
        let mut each = |parts: &[Check<L>]| -> Result<_, E> {
            parts.iter().map(|part| part.try_map(turn)).collect()
        };
        Ok(match self {
            Check::All(parts) => Check::All(each(parts)?),
            Check::Any(parts) => Check::Any(each(parts)?),
            Check::Not(part) => Check::Not(Box::new(part.try_map(turn)?)),
            Check::Property(property) => {
                Check::Property(property.try_map(|values| values.iter().map(&mut *turn).collect())?)
            }
            Check::Relation(relation) => {
                Check::Relation(relation.try_map(|values| values.iter().map(&mut *turn).collect())?)
            }
        })
    }
}

impl<L> Property<L> {
    fn try_map<M, E>(
        &self,
        mut turn: impl FnMut(&[L]) -> Result<Vec<M>, E>,
    ) -> Result<Property<M>, E> {
        Ok(match *self {
            Property::Equals { ref values, ignore_case } => {
                Property::Equals { values: turn(values)?, ignore_case }
            }
            Property::Contains { ref values, ignore_case } => {
                Property::Contains { values: turn(values)?, ignore_case }
            }
            Property::Keywords { ref words, share } => {
                Property::Keywords { words: turn(words)?, share }
            }
            Property::Matches(ref pattern) => Property::Matches(pattern.clone()),
            Property::Json { ref schema, fenced } => {
                Property::Json { schema: schema.clone(), fenced }
            }
            Property::Length { min, max, unit } => Property::Length { min, max, unit },
        })
    }
}

impl<L> Relation<L> {
    fn try_map<M, E>(
        &self,
        mut turn: impl FnMut(&[L]) -> Result<Vec<M>, E>,
    ) -> Result<Relation<M>, E> {
        Ok(match *self {
            Relation::Similar { at_least } => Relation::Similar { at_least },
            Relation::Consistent { at_most } => Relation::Consistent { at_most },
            Relation::Keeps { ref kinds, ref words, share } => {
                Relation::Keeps { kinds: kinds.clone(), words: turn(words)?, share }
            }
            Relation::SameStructure { words } => Relation::SameStructure { words },
            Relation::Same { ignore_case } => Relation::Same { ignore_case },
            Relation::Differs { ignore_case } => Relation::Differs { ignore_case },
            Relation::Equivalent => Relation::Equivalent,
            Relation::Equal => Relation::Equal,
            Relation::Subset => Relation::Subset,
            Relation::Superset => Relation::Superset,
            Relation::Disjoint => Relation::Disjoint,
            Relation::DisjointVariants => Relation::DisjointVariants,
            Relation::Complete => Relation::Complete,
            Relation::Difference(ref gap) => Relation::Difference(match *gap {
                Gap::Any => Gap::Any,
                Gap::Items(ref items) => Gap::Items(turn(items)?),
                Gap::Changes { ref added, ref removed } => {
                    Gap::Changes { added: turn(added)?, removed: turn(removed)? }
                }
                Gap::Amount { by, tolerance } => Gap::Amount { by, tolerance },
            }),
            Relation::NotUp { tolerance } => Relation::NotUp { tolerance },
            Relation::NotDown { tolerance } => Relation::NotDown { tolerance },
        })
    }
}

/// Completes "expected …".
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: &Check| match part {
            Check::All(_) | Check::Any(_) => format!("({part})"),
            _ => part.to_string(),
        };
        let joined = |parts: &[Check], word| parts.iter().map(part).collect::<Vec<_>>().join(word);
        match self {
            Check::All(parts) => f.write_str(&joined(parts, ", and ")),
            Check::Any(parts) => f.write_str(&joined(parts, ", or ")),
            Check::Not(inner) => write!(f, "anything but {}", part(inner)),
            Check::Property(property) => property.fmt(f),
            Check::Relation(relation) => relation.fmt(f),
        }
    }
}

fn share_of(share: f64) -> String {
    if share < 1.0 { format!("{}% of ", (share * 1000.0).round() / 10.0) } else { String::new() }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Property::Equals { values, .. } => write!(f, "the answer {}", listed(values)),
            Property::Contains { values, .. } => write!(f, "an answer with {}", listed(values)),
            Property::Keywords { words, share } => {
                write!(f, "an answer with {}the keywords {}", share_of(*share), listed(words))
            }
            Property::Matches(pattern) => write!(f, "an answer that matches `{pattern}`"),
            Property::Json { schema: None, .. } => f.write_str("valid JSON"),
            Property::Json { .. } => f.write_str("JSON that fits the schema"),
            Property::Length { min, max, unit } => {
                match (min, max) {
                    (min, Some(max)) if min == max => write!(f, "a length of {max}"),
                    (0, Some(max)) => write!(f, "a length of at most {max}"),
                    (min, Some(max)) => write!(f, "a length of {min} to {max}"),
                    (min, None) => write!(f, "a length of at least {min}"),
                }?;
                unit.map_or(Ok(()), |unit| write!(f, " {}", unit.name()))
            }
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let beyond = |tolerance: f64| {
            if tolerance > 0.0 { format!(" by more than {tolerance}") } else { String::new() }
        };
        match self {
            Relation::Similar { at_least } => write!(f, "a similar answer ({at_least} or more)"),
            Relation::Consistent { .. } => f.write_str("an answer consistent with the original's"),
            Relation::Keeps { kinds, words, share } => {
                let kinds =
                    kinds.iter().map(|kind| format!("the {}", Kept::NAMES[*kind as usize].0));
                let all = kinds.chain((!words.is_empty()).then(|| listed(words))).join(" and ");
                write!(f, "an answer that keeps {}{all}", share_of(*share))
            }
            Relation::SameStructure { .. } => f.write_str("an answer of the same structure"),
            Relation::Same { .. } => f.write_str("the same answer"),
            Relation::Differs { .. } => f.write_str("a different answer"),
            Relation::Equivalent => f.write_str("the same items"),
            Relation::Equal => f.write_str("an equal answer, in the same order"),
            Relation::Subset => f.write_str("a subset of the original's items"),
            Relation::Superset => f.write_str("a superset of the original's items"),
            Relation::Disjoint => f.write_str("none of the original's items"),
            Relation::DisjointVariants => f.write_str("variants that share no item"),
            Relation::Complete => f.write_str("variants that together give the original's answer"),
            Relation::Difference(Gap::Any) => f.write_str("a difference"),
            Relation::Difference(Gap::Items(items)) => {
                write!(f, "a difference of just {}", listed(items))
            }
            Relation::Difference(Gap::Changes { added, removed }) => {
                write!(f, "{} added and {} removed", listed(added), listed(removed))
            }
            Relation::Difference(Gap::Amount { by, .. }) => write!(f, "a difference of {by}"),
            Relation::NotUp { tolerance } => write!(f, "no rise{}", beyond(*tolerance)),
            Relation::NotDown { tolerance } => write!(f, "no fall{}", beyond(*tolerance)),
        }
    }
}
