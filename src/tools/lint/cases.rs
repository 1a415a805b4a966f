//! What only the drawn cases show: too few of them, repeats, and labels that contradict each other.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::templates::{misfit_article, wrong_article};
use super::{Code, Counted, Warning, quotation};
use crate::base::error::{Error, Result, quoted};
use crate::base::metrics::wilson;
use crate::base::output::label_key;
use crate::base::random::Key;
use crate::base::text::{Input, counted, grouped};
use crate::cases::case::Case;
use crate::cases::judge::{Labels, Rule};
use crate::pipeline::expand::{self, Sampling};
use crate::pipeline::suite::{Evaluation, Inputs, Suite, Test};

/// Real data always has a few repeats and disagreements. From this share of its rows they sway a rate.
const SWAYING_SHARE: f64 = 0.05;

/// The cases of the tests so far, by their hashes.
pub(super) struct EarlierCases<'a> {
    suite: &'a Suite,
    /// The first test that has each written case.
    cases: HashMap<u128, &'a Test>,
    /// The labels that each text may still have, and the test that last narrowed them.
    labels: HashMap<u128, (Labels, &'a Test)>,
}

/// How often something was found, and the first example.
struct Occurrences<T> {
    count: usize,
    first: Option<T>,
}

impl<T> Occurrences<T> {
    const NONE: Occurrences<T> = Occurrences { count: 0, first: None };

    fn add(&mut self, example: impl FnOnce() -> T) {
        self.count += 1;
        self.first.get_or_insert_with(example);
    }

    /// The example, if what was found is at least `share` of `whole`.
    fn past_share(&self, share: f64, whole: usize) -> Option<&T> {
        self.first.as_ref().filter(|_| self.count as f64 >= share * whole as f64)
    }
}

impl<'a> EarlierCases<'a> {
    pub fn new(suite: &'a Suite) -> EarlierCases<'a> {
        EarlierCases { suite, cases: HashMap::new(), labels: HashMap::new() }
    }

    pub fn look_over(
        &mut self,
        test: &'a Test,
        sampling: Sampling,
        warnings: &mut Vec<Warning>,
    ) -> Result<Counted> {
        let (mut cases, mut judged, mut own) = (0, 0, std::collections::HashSet::new());
        let (mut repeats, mut shared, mut conflicts) =
            (Occurrences::NONE, Occurrences::NONE, Occurrences::NONE);
        let mut article = None;
        for case in expand::cases(test, sampling)? {
            cases += 1;
            let Some(first) = case.inputs().next() else { continue };
            judged += 1;
            let expected = serde_json::to_string(&case.expectation).unwrap_or_default();
            let key = case.inputs().fold(Key::default().text(&expected), |key, i| i.add_to(key));
            if !own.insert(key.digest()) {
                repeats.add(|| first.joined().into_owned());
            } else if test.source().is_none() {
                match self.cases.entry(key.digest()) {
                    Entry::Occupied(other) => shared.add(|| *other.get()),
                    Entry::Vacant(place) => drop(place.insert(test)),
                }
            }
            if let Some(conflict) = self.conflict(test, &case) {
                conflicts.add(|| conflict);
            }
            article = article.or_else(|| added_article(test, &case));
        }

        let name = &test.name;
        let mut warn = |code, message, help: &str, text: &str| {
            let warning = Warning::of(test, code, message, help);
            let is_listed = matches!(test.inputs, Inputs::Listed(_)) && !text.is_empty();
            warnings.push(if is_listed { warning.at_next(text) } else { warning });
        };
        if let Some(message) = rarity(test, cases, judged) {
            let help = "give it texts that the change applies to, or leave the test out (`skip`, in an include)";
            warn(Code::RarePerturbation, message, help, "");
        }
        let share = if test.source().is_some() { SWAYING_SHARE } else { 0.0 };
        if let Some(text) = repeats.past_share(share, judged) {
            let (count, example) = (counted(repeats.count, "duplicate case"), quotation(text));
            let help = "each one counts again, and makes the interval too narrow: remove them";
            warn(Code::Duplicate, format!("`{name}` has {count}, such as {example}"), help, text);
        }
        if let Some(other) = shared.past_share(0.5, judged) {
            let count = counted(shared.count, "case");
            let message = format!("`{name}` duplicates {count} of `{}`", other.name);
            let help = "one weakness is counted twice: change or remove one test";
            warn(Code::Duplicate, message, help, "");
        }
        if let Some((text, message)) = &conflicts.first {
            let more = match conflicts.count - 1 {
                0 => String::new(),
                more => format!(" (and {} more)", grouped(more as u64)),
            };
            let help = "no model can pass both: correct a label, or remove the text from one place";
            warn(Code::ConflictingLabels, format!("{message}{more}"), help, text);
        }
        if let Some(least) = test.gate.min_judged.filter(|&least| judged < least) {
            let message =
                format!("`{name}` has {}, so it will miss its gate", counted(judged, "case"));
            warn(Code::TooFewCases, message, &format!("`min_judged` asks for {least}"), "");
        } else if let Some(limit) = test.gate.max_failure_rate
            && let Some((message, help)) = too_few(name, judged, limit)
        {
            warn(Code::TooFewCases, message, &help, "");
        }
        if test.samples == Some(cases)
            && let Some(needed) = expand::covering_size(test, sampling).filter(|&all| cases < all)
        {
            let (drawn, needed) = (grouped(cases as u64), counted(needed, "case"));
            let message =
                format!("`{name}` draws {drawn} of the {needed} in which every pair appears");
            warn(Code::PartialCovering, message, "remove `samples`, or raise it", "");
        }
        warnings.extend(article);
        let (capability, without_variant) = (test.capability.clone(), cases - judged);
        Ok(Counted { name: name.clone(), capability, kind: test.kind, cases, without_variant })
    }

    /// Notes the labels that `case` allows. Gives a text that can then have none, and a message.
    fn conflict(&mut self, test: &'a Test, case: &Case) -> Option<(String, String)> {
        let allowed = match &case.expectation.map(|label| label_key(label)).rule {
            _ if case.expectation.only_if.is_some() => return None,
            _ if self.suite.served.settings.options.multi_label => return None,
            Rule::Label { allowed: Labels::AnyOf(labels), .. } if labels.is_empty() => return None,
            Rule::Label { allowed, top: 1 } => allowed.clone(),
            Rule::Becomes { label } => Labels::AnyOf(vec![label.clone()]),
            _ => return None,
        };
        // Numbers in data get their names from the model, so they are compared only with numbers.
        let (Labels::AnyOf(named) | Labels::NoneOf(named)) = &allowed;
        let are_numbers = named.iter().all(|label| label.parse::<usize>().is_ok());
        let has_variants = case.variants.is_some() && case.original.is_some();
        let mut conflict = None;
        for input in case.inputs().skip(usize::from(has_variants)) {
            let key = input.add_to(Key::default().number(are_numbers.into())).digest();
            let (earlier, other) = self.labels.entry(key).or_insert((allowed.clone(), test));
            match both(earlier, &allowed, &self.suite.naming.labels) {
                Some(left) if left == *earlier => {}
                Some(left) => (*earlier, *other) = (left, test),
                None => {
                    let (text, [was, is]) = (input.joined(), [&*earlier, &allowed].map(described));
                    let message = format!(
                        "the same text is expected to have two labels: {} is {was} in `{}` and {is} in `{}`",
                        quotation(&text),
                        other.name,
                        test.name
                    );
                    conflict = Some((text.into_owned(), message));
                }
            }
        }
        conflict
    }
}

/// The labels that `a` and `b` both allow, if there is any among `all`, which may be unknown.
fn both(a: &Labels, b: &Labels, all: &[String]) -> Option<Labels> {
    let left: Vec<_> = match (a, b) {
        (Labels::AnyOf(a), Labels::AnyOf(b)) => a.iter().filter(|l| b.contains(l)).collect(),
        (Labels::AnyOf(any), Labels::NoneOf(none)) | (Labels::NoneOf(none), Labels::AnyOf(any)) => {
            any.iter().filter(|label| !none.contains(label)).collect()
        }
        (Labels::NoneOf(a), Labels::NoneOf(b)) => {
            let none: Vec<_> =
                a.iter().chain(b.iter().filter(|l| !a.contains(l))).cloned().collect();
            let is_left =
                none == *a || all.is_empty() || all.iter().any(|l| !none.contains(&label_key(l)));
            return is_left.then_some(Labels::NoneOf(none));
        }
    };
    (!left.is_empty()).then(|| Labels::AnyOf(left.into_iter().cloned().collect()))
}

fn described(labels: &Labels) -> String {
    match labels {
        Labels::AnyOf(labels) => quoted(labels).replace("`, `", "` or `"),
        Labels::NoneOf(labels) => format!("not {}", quoted(labels)),
    }
}

/// What to say of a test whose change applies to `judged` of its `cases`, if that is almost none.
fn rarity(test: &Test, cases: usize, judged: usize) -> Option<String> {
    // A sample takes the inputs with a variant first, so one that is not full has them all.
    let (inputs, noun) = match &test.inputs {
        Inputs::Rows(..) => (test.rows().count(), "row"),
        Inputs::Listed(listed) => (listed.len(), "case"),
        Inputs::Templates(..) => (cases, "case"),
    };
    // A hundred cases make a rate of their own, however many inputs were passed over.
    let is_rare = (judged * 20 <= inputs && judged < 100) || (judged * 5 <= inputs && judged < 5);
    let name = &test.name;
    match judged {
        0 if cases == 0 => Some(format!("`{name}` has no case, so it will have no rate")),
        0 => Some(format!("no case of `{name}` has a variant, so it will have no rate")),
        _ if judged < cases && is_rare => Some(format!(
            "the perturbation of `{name}` applies to only {judged} of {}, so its rate says little about the rest",
            counted(inputs, noun)
        )),
        _ => None,
    }
}

/// A message and a cure, if even with no failure the interval of `judged` cases passes `limit`.
fn too_few(name: &str, judged: usize, limit: f64) -> Option<(String, String)> {
    let high = |cases| wilson(0, cases).map_or(1.0, |[_, high]| high);
    // A limit of 0 forbids any failure among these cases, and claims nothing about others.
    if limit <= 0.0 || judged == 0 || high(judged) <= limit {
        return None;
    }
    // The upper end is z² / (n + z²).
    let z_squared = high(1) / (1.0 - high(1));
    let needed = (z_squared * (1.0 - limit) / limit).ceil() as u64;
    let message = format!(
        "`{name}` has too few cases for its gate: if none of its {judged} fails, the 95% interval still reaches {:.1}%, and the gate allows {:.1}%",
        100.0 * high(judged),
        100.0 * limit
    );
    Some((message, format!("give it at least {} cases, or loosen the gate", grouped(needed))))
}

/// A wrong article in text that a perturbation such as `append` adds.
fn added_article(test: &Test, case: &Case) -> Option<Warning> {
    let edits = case.variants.iter().flatten().flat_map(|variant| &variant.edits);
    edits.filter(|edit| edit.from.is_empty()).find_map(|edit| {
        edit.to.match_indices(' ').find_map(|(space, _)| {
            let (before, after) = edit.to.split_at(space + 1);
            let word = after.split(' ').next().unwrap_or_default();
            let article = misfit_article(before, word)?;
            Some(wrong_article(test, article, word).at_next(&format!("{article}{{")))
        })
    })
}

pub(super) fn look_over_rows(
    evaluation: &Evaluation,
    rows: &[expand::Labelled<'_>],
    warnings: &mut Vec<Warning>,
) {
    let name = &evaluation.name;
    let mut warn = |code, message, help: &str| {
        let note = Error::input(message).with_help(help);
        warnings.push(Warning { code, test: Some(name.clone()), note });
    };
    let mut seen: HashMap<&Input, &crate::io::data::Row> = HashMap::new();
    let (mut repeats, mut conflicts) = (Occurrences::NONE, Occurrences::NONE);
    for labelled in rows {
        let (row, first) = (labelled.row, *seen.entry(&labelled.input).or_insert(labelled.row));
        let agrees = row.labels.iter().any(|label| first.labels.contains(label));
        if !std::ptr::eq(row, first) {
            if agrees { &mut repeats } else { &mut conflicts }.add(|| [first.line, row.line]);
        }
    }
    for (code, found, what) in [
        (Code::Duplicate, repeats, "duplicates of another"),
        (Code::ConflictingLabels, conflicts, "the same text as another, with a different label"),
    ] {
        if let Some([a, b]) = found.past_share(SWAYING_SHARE, rows.len()) {
            let (count, all) = (grouped(found.count as u64), counted(rows.len(), "row"));
            let message = format!("{count} of the {all} of the evaluation `{name}` are {what}");
            let file = &evaluation.source.rows.name;
            warn(code, message, &format!("see lines {} and {} of `{file}`", a.min(b), a.max(b)));
        }
    }
    let strictest = evaluation.gate.min_top_k.values().copied().reduce(f64::max);
    if let Some((message, help)) =
        strictest.and_then(|least| too_few(name, rows.len(), 1.0 - least))
    {
        warn(Code::TooFewCases, message, &help);
    }
}
