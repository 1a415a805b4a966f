//! The search for failures that no test spells out: flips, slices and anchors.
//!
//! The parts run in the order slices, anchors, flips. Each may use its share of the predictions
//! that are left, so what one does not need goes to the next. Every choice follows from the seed
//! and the model's answers alone.

mod anchors;
mod findings;
mod flips;
mod guide;
mod oracle;
mod search;
mod shrink;
mod slices;
mod sources;
mod step;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub(crate) use findings::{
    Anchor, Anchors, Exploration, Flip, FlipGroup, Flips, Pair, Shrunk, Sliced, WeakSlice,
};
pub(crate) use guide::{Growth, Guidance};

use self::findings::{ModelSetup, Spent, SuiteName, Tested};
use self::oracle::Oracle;
use self::search::FlipSearch;
use self::sources::LabelledSource;
use self::subject::Permits;
use crate::base::error::{Error, Result};
use crate::base::output::find_label;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::case::Case;
use crate::model::{Naming, check_layered};
use crate::pipeline::expand::Sampling;
use crate::pipeline::run::{Options, Plan, Serving};
use crate::pipeline::suite::{Inputs, Suite, Test};

const FORMAT: u32 = 1;
/// Each part's claim on the budget, against the others'.
const SLICES_WEIGHT: u128 = 3;
const ANCHORS_WEIGHT: u128 = 1;
const FLIPS_WEIGHT: u128 = 6;
/// Unless `--samples` says otherwise, the search for flips takes a text for each so many predictions.
const PREDICTIONS_FOR_A_TEXT: usize = 6;
/// Anchors are looked for in no more of the tests' texts than this.
const MOST_TEXTS_FOR_ANCHORS: usize = 2_000;
/// A process or a server is asked this many of its flips again, and a tenth of the budget at most.
const MOST_FLIPS_ASKED_AGAIN: usize = 20;

/// What there is to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchKind {
    Flips,
    Slices,
    Anchors,
}

/// How to search.
#[derive(Clone, Debug)]
pub(crate) struct Quest {
    /// The most predictions.
    pub budget: usize,
    /// If empty, all that the suite has the makings of.
    pub parts: Vec<SearchKind>,
    pub guidance: Guidance,
    pub most_edits: usize,
    /// Whether a test's perturbation may edit the texts of other tests too.
    pub mix: bool,
}

/// What is searched. The list of a part that is not wanted is empty.
struct Ground<'a> {
    sources: Vec<LabelledSource<'a>>,
    /// The tests whose perturbations are chained, and their cases.
    tests: Vec<&'a Test>,
    cases: Vec<(usize, Case)>,
    /// Those whose words may be anchors.
    texts: Vec<Input>,
}

pub(crate) fn explore(suite: &Suite, options: &Options, quest: &Quest) -> Result<Exploration> {
    let task = suite.served.settings.task;
    if !task.has_labels() {
        let message = format!("`explore` needs a classifier, and this is a {} suite", task.name());
        let help =
            "it follows labels; to try more variants here, raise a test's `variants` and use `run`";
        return Err(Error::input(message).with_help(help));
    }
    let (watcher, sampling) = (&options.watcher, options.sampling(suite));
    suite.notices.iter().for_each(|notice| watcher.notice(notice));
    let key = Key::seeded(sampling.seed).text("explore");
    let mut plan = Plan::new(&suite.served, &suite.naming, options)?;
    if plan.settings.needs_listing() {
        let message = "`explore` makes up new texts, which a file of predictions cannot answer";
        return Err(Error::input(message).with_help("name the model itself with `--model`"));
    }
    if quest.guidance == Guidance::Coverage {
        check_layered(&plan.settings)?;
    }
    let Ground { sources, tests, cases, texts } = Ground::of(suite, &plan, options, quest, &key)?;
    let originals = || cases.iter().filter_map(|(_, case)| case.original.as_ref());
    let rows = sources.iter().flat_map(|source| source.inputs());
    if let Some(first) = rows.chain(originals()).chain(&texts).next() {
        plan.settings.probe = first.clone();
    }
    plan.label_by_data(suite);
    plan.settings.run = format!("explore {}", suite.name);
    let settings = plan.settings.clone();
    let serving = plan.open(watcher)?;
    serving.name_labels(suite, None, watcher)?;

    let may_be_noise = settings.may_vary() && !cases.is_empty();
    let again = if may_be_noise { MOST_FLIPS_ASKED_AGAIN.min(quest.budget / 10) } else { 0 };
    let mut oracle = Oracle::new(&serving, watcher, options.precision(), quest.budget - again);
    oracle.pay_for(&settings.probe)?;
    let for_anchors = if texts.is_empty() { 0 } else { ANCHORS_WEIGHT };
    let for_flips = if cases.is_empty() { 0 } else { FLIPS_WEIGHT };
    // Where a part stops that has a weight of its `own`, against those of the `later` parts.
    let limit = |oracle: &Oracle<'_>, own: u128, later: u128| {
        oracle.spent() + (oracle.left() as u128 * own / (own + later)) as usize
    };

    let (mut spent, mut slices) = (Spent::default(), Vec::new());
    let end = limit(&oracle, SLICES_WEIGHT, for_anchors + for_flips);
    for (done, source) in sources.iter().enumerate() {
        let end = oracle.spent() + oracle.left_before(end) / (sources.len() - done);
        slices.extend(source.search(suite, &serving, &mut oracle, end, watcher)?);
        spent.slices = oracle.spent();
    }
    let mut anchors = None;
    if !texts.is_empty() {
        let (end, key) = (limit(&oracle, for_anchors, for_flips), key.clone().text("anchors"));
        anchors = Some(anchors::find(&texts, &key, &mut oracle, end)?);
        spent.anchors = oracle.spent() - spent.slices;
    }
    let mut flips = None;
    if !cases.is_empty() {
        let cases = &cases[..cases.len().min(texts_for(oracle.left(), sampling))];
        oracle.ask(originals().take(cases.len()), limit(&oracle, 1, 1))?;
        spent.search = oracle.spent() - spent.slices - spent.anchors;
        let permits = Permits::new(&tests, &serving.binding, sampling, quest.mix)?;
        let subject = |(test, case): &(usize, Case)| {
            permits.subject(*test, case, oracle.known(case.original.as_ref()?)?)
        };
        let subjects = cases.iter().filter_map(subject).collect();
        let search =
            FlipSearch::new(&tests, subjects, quest, key.text("flips"), &serving, &watcher.cancel)?;
        let found = flips::find(search, &tests, &mut oracle, &mut spent)?;
        let failures = found.groups.iter().flat_map(|group| &group.failures);
        let before = oracle.spent();
        oracle.check_repeats(failures.map(|it| &it.shortest.pair.variant).take(again))?;
        spent.search += oracle.spent() - before;
        flips = Some(found);
    }
    serving.finish();
    let info = serving.info();
    Ok(Exploration {
        format: FORMAT,
        suite: SuiteName { name: suite.name.clone() },
        model: Tested {
            spec: info.spec.clone(),
            fingerprint: info.fingerprint.clone(),
            commit: info.commit.clone(),
        },
        seed: sampling.seed,
        guide: quest.guidance,
        max_edits: quest.most_edits,
        budget: quest.budget,
        predictions: Spent { total: oracle.spent(), ..spent },
        flips,
        slices,
        anchors,
        errors: oracle.errors,
        served: ModelSetup {
            settings,
            naming: naming(suite, options, &serving),
            preprocess: suite.served.preprocess.clone(),
            fields: suite.fields.clone(),
        },
    })
}

/// How many texts are searched for flips with so many `predictions`.
fn texts_for(predictions: usize, sampling: Sampling) -> usize {
    sampling.samples.unwrap_or(predictions.div_ceil(PREDICTIONS_FOR_A_TEXT)).min(predictions).max(1)
}

impl<'a> Ground<'a> {
    fn of(
        suite: &'a Suite,
        plan: &Plan,
        options: &Options,
        quest: &Quest,
        key: &Key,
    ) -> Result<Ground<'a>> {
        let (selected, evaluations) = suite.select(&options.only)?;
        let (sampling, seen) =
            (options.sampling(suite), plan.seen(&selected, &evaluations, options)?);
        let wants = |part| quest.parts.is_empty() || quest.parts.contains(&part);
        let mut sources = sources::labelled(&selected, &evaluations, &seen, options, key);
        let mut tests = selected.clone();
        tests.retain(|test| wants(SearchKind::Flips) && subject::keeps_meaning(test));
        let lacks = |part, lack: &str, cure: &str| {
            if quest.parts.contains(&part) {
                return Err(Error::input(lack).with_help(cure));
            } else if wants(part) && options.only.is_empty() {
                options.watcher.notice(format!("{lack}; {cure}"));
            }
            Ok(())
        };
        if tests.is_empty() {
            let cure = "add a test with `type: inv` and a `perturb`, or include `robustness`";
            lacks(SearchKind::Flips, "there are no edits to chain", cure)?;
        }
        if sources.is_empty() {
            let cure = "declare some under `data`, and name them under `evaluate`";
            lacks(SearchKind::Slices, "there are no labelled rows to slice", cure)?;
        }
        let cases = subject::draw(&tests, &seen, sampling, texts_for(quest.budget, sampling))?;
        let mut texts = indexmap::IndexSet::new();
        if wants(SearchKind::Anchors) {
            texts.extend(sources.iter().flat_map(LabelledSource::inputs).cloned());
            // One test for each source is enough to reach its rows.
            let mut read: HashSet<_> = sources.iter().map(|it| &it.source.name).collect();
            let mut others = selected.clone();
            others.retain(|test| match &test.inputs {
                Inputs::Rows(source, _) => read.insert(&source.name),
                _ => true,
            });
            let drawn =
                subject::draw(&others, &seen, sampling, quest.budget.min(MOST_TEXTS_FOR_ANCHORS))?;
            let originals =
                cases.iter().chain(&drawn).filter_map(|(_, case)| case.original.as_ref());
            texts.extend(originals.cloned());
        }
        sources.retain(|_| wants(SearchKind::Slices));
        if sources.is_empty() && cases.is_empty() && texts.is_empty() {
            return Err(Error::input("the suite has no text to search")
                .with_help("give it a test with `data`, `cases`, or a `template` without `vary`"));
        }
        Ok(Ground { sources, tests, cases, texts: texts.into_iter().collect() })
    }
}

/// The labels of this search, as a suite of its own would say them.
fn naming(suite: &Suite, options: &Options, serving: &Serving) -> Naming {
    let (binding, mut naming) = (&serving.binding, suite.naming.clone());
    naming.neutral = binding.derived();
    if naming.labels.is_empty() {
        let is_own = |label: &&String| binding.in_model_order().contains(&label.as_str());
        naming.labels = binding.labels().iter().filter(is_own).cloned().collect();
    }
    if !options.label_map.is_empty() {
        naming.map = options.label_map.clone();
    }
    // An entry may have been written for another model.
    let own = &serving.info().labels;
    naming.map.retain(|it| own.is_empty() || find_label(own, &it.from).is_some());
    naming
}
