//! The fillers and templates that carry a test's failures.

use std::collections::{BTreeMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::exact::{ALPHA, Count, Evidence, Stratum, threshold};
use crate::base::sorting::Rank;
use crate::cases::judge::Verdict;
use crate::pipeline::results::{CaseResult, TestResult};

/// A filler, or a template, whose cases fail more than chance explains.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Suspect {
    /// The slot that `value` fills, or nothing if `value` is a template.
    pub slot: Option<String>,
    pub value: String,
    #[serde(flatten)]
    pub contrast: Contrast,
    /// One-sided and exact, before the correction for the number looked at.
    pub p_value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Contrast {
    #[serde(flatten)]
    pub cases: Count,
    /// The failure rate of the other cases: for a filler, of those in the same templates.
    pub against: f64,
}

type Trait<'a> = (Option<&'a str>, &'a str);

/// The suspects, the strongest first, and the number of fillers and templates looked at.
///
/// A filler is compared only within its templates, so that it is not blamed for a hard one. A
/// template is named only if it stands out without the cases of the named fillers too.
pub(super) fn suspects(test: &TestResult) -> (Vec<Suspect>, usize) {
    let cases = Cases::of(test);
    let mut found = cases.by_filler();
    found.extend(cases.by_template(|_| true));
    let evidence: Vec<_> =
        found.values().map(|strata| Evidence::of(strata.iter().copied())).collect();
    let (looked_at, bound) = (found.len(), threshold(&evidence, ALPHA));
    let mut named: Vec<_> =
        found.into_iter().zip(evidence).filter(|(_, evidence)| evidence.p_value <= bound).collect();

    let blamed: HashSet<_> = named.iter().map(|((name, _), _)| *name).collect();
    let rest = cases.by_template(|case| !fillers(case).any(|filler| blamed.contains(&filler)));
    named.retain(|((name, _), _)| {
        let stands_out = |strata: &Vec<_>| Evidence::of(strata.iter().copied()).p_value <= bound;
        name.0.is_some() || rest.get(name).is_some_and(stands_out)
    });
    named.rank_by(|a, b| a.1.order(&b.1));
    let suspect = |(((slot, value), strata), evidence): ((Trait<'_>, Vec<_>), Evidence)| Suspect {
        slot: slot.map(str::to_owned),
        value: value.to_owned(),
        contrast: contrast(&strata),
        p_value: evidence.p_value,
    };
    (named.into_iter().map(suspect).collect(), looked_at)
}

/// The cases that have any of `values` in `slot`, against the others.
pub(super) fn together(test: &TestResult, slot: Option<&str>, values: &[&str]) -> Contrast {
    let cases = Cases::of(test);
    let wanted: HashSet<Trait<'_>> = values.iter().map(|value| (slot, *value)).collect();
    let mut parts = vec![Count::default(); cases.templates.len()];
    for &(template, case) in &cases.judged {
        let mut traits = fillers(case).chain([(None, cases.templates[template])]);
        if traits.any(|own| wanted.contains(&own)) {
            parts[template].add(case.verdict == Verdict::Failed);
        }
    }
    let strata = parts.into_iter().zip(cases.totals(|_| true));
    let strata = strata.map(|(part, all)| Stratum { part, all });
    let pooled =
        |a: Stratum, b: Stratum| Stratum { part: a.part.plus(b.part), all: a.all.plus(b.all) };
    contrast(&if slot.is_some() { strata.collect() } else { Vec::from_iter(strata.reduce(pooled)) })
}

/// Each stratum's other cases weigh as much as its part does, so both rates have one mix of templates.
fn contrast(strata: &[Stratum]) -> Contrast {
    let (mut cases, mut expected) = (Count::default(), 0.0);
    for Stratum { part, all } in strata.iter().filter(|each| each.part.judged < each.all.judged) {
        cases = cases.plus(*part);
        expected += part.judged as f64 * all.minus(*part).rate();
    }
    Contrast { cases, against: expected / cases.judged.max(1) as f64 }
}

fn fillers(case: &CaseResult) -> impl Iterator<Item = Trait<'_>> {
    case.origin.fillers.iter().map(|(slot, filler)| (Some(slot.as_str()), filler.as_str()))
}

/// The judged cases that come from templates, each with its template's position.
struct Cases<'a> {
    templates: IndexSet<&'a str>,
    judged: Vec<(usize, &'a CaseResult)>,
}

impl<'a> Cases<'a> {
    fn of(test: &'a TestResult) -> Cases<'a> {
        let mut templates = IndexSet::new();
        let judged = test.cases.iter().filter(|case| case.verdict.is_judged());
        let judged = judged
            .filter_map(|case| {
                Some((templates.insert_full(case.origin.template.as_deref()?).0, case))
            })
            .collect();
        Cases { templates, judged }
    }

    fn totals(&self, counts: impl Fn(&CaseResult) -> bool) -> Vec<Count> {
        let mut totals = vec![Count::default(); self.templates.len()];
        for (template, case) in self.judged.iter().filter(|(_, case)| counts(case)) {
            totals[*template].add(case.verdict == Verdict::Failed);
        }
        totals
    }

    fn by_filler(&self) -> IndexMap<Trait<'a>, Vec<Stratum>> {
        let mut parts: IndexMap<_, BTreeMap<usize, Count>> = IndexMap::new();
        for &(template, case) in &self.judged {
            for filler in fillers(case) {
                let part = parts.entry(filler).or_default().entry(template).or_default();
                part.add(case.verdict == Verdict::Failed);
            }
        }
        let totals = self.totals(|_| true);
        let stratum = |(template, part): (usize, Count)| Stratum { part, all: totals[template] };
        let strata = |parts: BTreeMap<_, _>| parts.into_iter().map(stratum).collect();
        parts.into_iter().map(|(filler, parts)| (filler, strata(parts))).collect()
    }

    fn by_template(
        &self,
        counts: impl Fn(&CaseResult) -> bool,
    ) -> IndexMap<Trait<'a>, Vec<Stratum>> {
        let totals = self.totals(counts);
        let all = totals.iter().copied().fold(Count::default(), Count::plus);
        let parts = self.templates.iter().zip(totals).filter(|(_, part)| part.judged < all.judged);
        parts.map(|(template, part)| ((None, *template), vec![Stratum { part, all }])).collect()
    }
}
