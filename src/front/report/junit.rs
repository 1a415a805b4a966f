//! [`Results`] → JUnit XML, by the schema `junit-10.xsd`: a suite for each capability, and a test
//! case for each test and evaluation.

use std::fmt::Write;

use indexmap::IndexMap;

use super::page::{Page, interval, percent};
use super::{comparison, evaluations, examples, gates, rates, usage, why};
use crate::base::text::{counted, excerpt, grouped, visible};
use crate::pipeline::results::{EvaluationResult, Measure, Results, TestResult, Unpaired};
use crate::pipeline::suite::Gate;
use crate::pipeline::suite::capability::{last_part, lineage};

const EXAMPLES: usize = 3;
const EVALUATIONS: &str = "Evaluations";

/// A `testcase`. Its texts are not yet escaped.
#[derive(Default)]
struct Case {
    name: String,
    /// Why the model gave no valid answer.
    error: Option<String>,
    /// What fails the build.
    failures: Vec<String>,
    /// Why it neither passes nor fails.
    skips: Vec<String>,
    output: Page,
}

pub(crate) fn junit(results: &Results, examples: Option<usize>) -> String {
    let capabilities = results.capabilities.iter().map(|capability| (&*capability.name, vec![]));
    let mut suites: IndexMap<&str, Vec<Case>> = capabilities.collect();
    for test in &results.tests {
        let case = of_test(results, test, examples.unwrap_or(EXAMPLES));
        suites.entry(&test.capability).or_default().push(case);
    }
    for evaluation in &results.evaluations {
        let case = of_evaluation(results, evaluation, examples);
        suites.entry(EVALUATIONS).or_default().push(case);
    }
    // A gated test that is gone fails the build, so it must show.
    let changes = results.comparison.iter().flat_map(|comparison| comparison.changes());
    for change in changes.filter(|change| change.unpaired == Some(Unpaired::Removed)) {
        let mut case = Case::new(&change.title());
        let fails = results.comparison.iter().any(|comparison| comparison.is_failed_by(change));
        let list = if fails { &mut case.failures } else { &mut case.skips };
        list.push("the baseline has it, and this run does not".to_owned());
        suites.entry(change.capability.as_deref().unwrap_or(EVALUATIONS)).or_default().push(case);
    }
    // Readers know nothing of partial results, and would show them as a pass.
    if let error @ Some(_) = super::partial(results) {
        suites.entry("Run").or_default().push(Case { error, ..Case::new("partial results") });
    }
    suites.retain(|_, cases| !cases.is_empty());
    document(results, suites)
}

impl Results {
    /// For another test runner: how each test, and then each evaluation, stands in a build.
    pub(crate) fn standings(&self, examples: Option<usize>) -> Vec<serde_json::Value> {
        let tests = self.tests.iter().map(|it| of_test(self, it, examples.unwrap_or(EXAMPLES)));
        let evaluations = self.evaluations.iter().map(|it| of_evaluation(self, it, examples));
        let standing = |case: Case| {
            let (outcome, message) = case.outcome().unwrap_or(("passed", String::new()));
            let (message, output) = (visible(&message), case.output.plain());
            serde_json::json!({"outcome": outcome, "message": message, "output": output})
        };
        tests.chain(evaluations).map(standing).collect()
    }
}

fn of_evaluation(
    results: &Results,
    evaluation: &EvaluationResult,
    examples: Option<usize>,
) -> Case {
    let mut case = Case::new(&evaluation.name);
    evaluations::in_full(&mut case.output, evaluation, examples);
    case.errors(evaluation.cases.iter().map(|row| row.first_error().as_deref()), "row");
    case.lacks(results.unjudged.evaluations.get(&evaluation.name), "row");
    case.standing(results, |measure| *measure != Measure::FailureRate);
    case.awaits_merge(results, &evaluation.gate);
    case
}

fn of_test(results: &Results, test: &TestResult, examples: usize) -> Case {
    let mut case = Case::new(&test.name);
    let page = &mut case.output;
    test.description.iter().for_each(|description| page.prose(0, description.trim()));
    if test.failure_rate.is_some() {
        let (failed, judged) = (grouped(test.failed as u64), counted(test.judged(), "case"));
        let (rate, interval) = (percent(test.failure_rate), interval(test.interval));
        let kind = test.kind.name().to_uppercase();
        page.prose(
            0,
            &format!("{kind}: {failed} of {judged} failed: {rate} (95% interval {interval})"),
        );
    }
    super::derived::remark(results, test).iter().for_each(|line| page.prose(0, line));
    why::line(test).iter().chain(&rates::remarks(test)).for_each(|line| page.prose(0, line));
    case.errors(test.cases.iter().map(|case| case.error.as_deref()), "case");
    case.standing(results, |measure| *measure == Measure::FailureRate);
    case.awaits_merge(results, &test.gate);
    case.lacks(results.unjudged.tests.get(&test.name), "case");
    if let Some(why) = &test.unrated {
        case.skips.push(why.clone());
    } else if test.judged() == 0 {
        case.skips.push("no case was judged".to_owned());
    }
    case.output.blank();
    examples::of_test(&mut case.output, test, examples);
    case
}

impl Case {
    fn new(name: &str) -> Case {
        Case { name: name.to_owned(), ..Case::default() }
    }

    fn lacks(&mut self, unjudged: Option<&usize>, noun: &str) {
        let why = |&left: &usize| format!("interrupted with {} left", counted(left, noun));
        self.skips.extend(unjudged.map(why));
    }

    /// A shard checks no gate, which must not look like a pass.
    fn awaits_merge(&mut self, results: &Results, gate: &Gate) {
        let shard = results.options.shard.filter(|_| gate.has_limit());
        self.skips.extend(shard.map(|shard| format!("shard {shard}: `merge` checks its gate")));
    }

    fn errors<'a>(&mut self, errors: impl Iterator<Item = Option<&'a str>>, noun: &str) {
        let errors: Vec<_> = errors.flatten().collect();
        self.error = errors.first().map(|first| {
            let count = counted(errors.len(), noun);
            format!("{count} got no valid answer, the first because {}", excerpt(first))
        });
    }

    /// Adds how it stands to its gates and to the baseline. A test and an evaluation may have one
    /// name, so `is_own` tells its measures from the other's.
    fn standing(&mut self, results: &Results, is_own: impl Fn(&Measure) -> bool) {
        for gate in results.gates.iter().filter(|it| it.scope == self.name && is_own(&it.measure)) {
            let standing = format!("{}: {}", gate.title(), gates::standing(gate));
            match (&gate.known, gate.met) {
                (None, false) => self.failures.push(standing),
                (Some(reason), false) => self.skips.push(format!("{standing}; known: {reason}")),
                (None, true) => self.output.prose(0, &format!("Gate met. {standing}")),
                (Some(_), true) => {
                    self.output.prose(0, &format!("Marked `known`, but now passing. {standing}"));
                }
            }
        }
        let Some(compared) = &results.comparison else { return };
        self.failures.extend(compared.inconclusive.map(comparison::why_inconclusive));
        for change in compared.changes().filter(|it| it.name == self.name && is_own(&it.measure)) {
            let title = change.title();
            if change.is_regression() {
                let regression = comparison::regression(change);
                self.failures.push(format!("{title} regressed: {regression}"));
            } else if let Some(why) = change.unpaired.filter(|_| compared.is_failed_by(change)) {
                let why = comparison::why_unpaired(why);
                self.failures.push(format!("{title} could not be paired: {why}"));
            }
            // Test runners know only tests, so each that got worse fails for its pool.
            let is_worse =
                change.capability.is_some() && change.newly_failing > change.newly_passing;
            let pools = compared.pooled_regressions();
            for pool in pools.filter(|pool| is_worse && pool.tests.contains(&self.name)) {
                let regression = comparison::pooled_regression(pool);
                self.failures.push(format!("{} regressed: {regression}", pool.title()));
            }
            let moved = (change.paired > 0).then(|| {
                let [before, after] = [change.before, change.after].map(percent);
                let (failing, passing) = (change.newly_failing, change.newly_passing);
                format!("{before} → {after}, {failing} newly failing, {passing} newly passing")
            });
            for line in moved.into_iter().chain(comparison::remark(change)) {
                self.output.prose(0, &format!("Against the baseline, {}: {line}", change.measure));
            }
        }
    }

    /// The element that says how it went, unless it passed, and its message. Readers take only one.
    fn outcome(&self) -> Option<(&'static str, String)> {
        let faults: Vec<_> = self.error.iter().chain(&self.failures).map(String::as_str).collect();
        match self.error {
            Some(_) => Some(("error", faults.join("; "))),
            None if !faults.is_empty() => Some(("failure", faults.join("; "))),
            None => (!self.skips.is_empty()).then(|| ("skipped", self.skips.join("; "))),
        }
    }
}

fn count<'a>(cases: impl IntoIterator<Item = &'a Case>, element: &str) -> usize {
    cases.into_iter().filter_map(Case::outcome).filter(|(own, _)| *own == element).count()
}

/// The attributes that count `cases`.
fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let [failures, errors] = ["failure", "error"].map(|element| count(cases.clone(), element));
    format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, cases.count())
}

fn document(results: &Results, suites: IndexMap<&str, Vec<Case>>) -> String {
    let (name, model) = (escaped(&results.suite.name), escaped(&results.model.name()));
    let seconds = (results.timing.load_seconds + results.timing.predict_seconds).max(0.0);
    let all = totals(suites.values().flatten());
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!(r#"<testsuites name="{name}" {all} time="{seconds:.3}">"#),
    ];
    for (capability, cases) in suites {
        // Readers nest classes by their dots.
        let class = lineage(capability).into_iter().map(last_part).collect::<Vec<_>>().join(".");
        let class = escaped(&class);
        let (capability, skipped) = (escaped(capability), count(&cases, "skipped"));
        let own = totals(cases.iter());
        lines.extend([
            format!(r#"  <testsuite name="{capability}" {own} skipped="{skipped}" time="0">"#),
            "    <properties>".to_owned(),
            format!(r#"      <property name="model" value="{model}"/>"#),
            format!(r#"      <property name="seed" value="{}"/>"#, results.seed),
        ]);
        lines.extend(results.usage.iter().flat_map(usage::facts).map(|(title, fact)| {
            format!(r#"      <property name="run.{}" value="{fact}"/>"#, title.to_lowercase())
        }));
        lines.push("    </properties>".to_owned());
        for case in cases {
            let (own, outcome) = (escaped(&case.name), case.outcome());
            let output: Vec<_> = case.output.plain().lines().map(escaped).collect();
            // Jenkins and GitLab would attach the file that this marker names.
            let output = output.join("\n").replace("[[ATTACHMENT|", "[[ATTACHMENT |");
            lines.push(format!(
                r#"    <testcase name="{own}" classname="{name}.{class}" time="0">"#
            ));
            lines.extend(outcome.map(|(element, message)| {
                let message = escaped(&message);
                match element {
                    "skipped" => format!(r#"      <skipped message="{message}"/>"#),
                    // Several readers show this text, and not the output.
                    _ => format!("      <{element} message=\"{message}\">{output}</{element}>"),
                }
            }));
            lines.push(format!("      <system-out>{output}</system-out>\n    </testcase>"));
        }
        lines.push("  </testsuite>".to_owned());
    }
    lines.join("\n") + "\n</testsuites>\n"
}

/// One line of text for an attribute or an element.
fn escaped(text: &str) -> String {
    let mut xml = String::with_capacity(text.len());
    for c in visible(text).chars() {
        match c {
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '&' => xml.push_str("&amp;"),
            '"' => xml.push_str("&quot;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => {
                write!(xml, "&lt;U+{:X}&gt;", u32::from(c)).expect("a string takes any text");
            }
            _ => xml.push(c),
        }
    }
    xml
}
