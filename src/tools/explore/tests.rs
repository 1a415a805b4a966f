//! The whole search, on models that are a line of code.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::{Answer, Cancel, ErrorKind, Model, ModelInfo, Output, Precision, Request};

/// Gives the logit of `positive`.
type Score = fn(&str) -> f64;

struct Fake {
    info: ModelInfo,
    score: Score,
    labels_only: bool,
    /// How far a fast answer may be off.
    logit_error: f64,
    asked: Arc<AtomicUsize>,
}

impl Fake {
    fn new(score: Score) -> Fake {
        let info = ModelInfo::new("fake", ["negative", "positive"]);
        Fake { info, score, labels_only: false, logit_error: 0.0, asked: Arc::default() }
    }
}

impl Model for Fake {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], _: &Cancel) -> Vec<Result<Answer>> {
        self.asked.fetch_add(requests.len(), Relaxed);
        let answer = |request: &Request<'_>| {
            let p = 1.0 / (1.0 + (-(self.score)(&request.input.joined())).exp());
            let output = match self.labels_only {
                true => Output::label(&self.info.labels[usize::from(p > 0.5)]),
                false => Output::probabilities(&self.info.labels, vec![1.0 - p, p]),
            };
            let logit_error =
                if request.precision == Precision::Fast { self.logit_error } else { 0.0 };
            Ok(Answer { logit_error, ..Answer::new(output) })
        };
        requests.iter().map(answer).collect()
    }
}

fn has(text: &str, word: &str) -> f64 {
    f64::from(text.split(|c: char| !c.is_alphanumeric()).any(|own| own == word))
}

fn quest(budget: usize, parts: &[SearchKind]) -> Quest {
    Quest { budget, parts: parts.to_vec(), guidance: Guidance::Margin, most_edits: 4, mix: false }
}

fn for_flips(budget: usize) -> Quest {
    quest(budget, &[SearchKind::Flips])
}

fn with_rows(model: Fake, quest: &Quest) -> Exploration {
    run(WITH_ROWS, Options::default().model(model), quest).unwrap()
}

fn run(suite: &str, options: Options, quest: &Quest) -> Result<Exploration> {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..60).map(|n| {
        let (word, label) =
            [("good", "positive"), ("bad", "negative"), ("good", "negative")][n % 3];
        format!("on day {n} the crew was {word} and the seat was narrow,{label}\n")
    });
    let table = format!("text,label\n{}", rows.collect::<String>());
    std::fs::write(folder.path().join("rows.csv"), table).unwrap();
    std::fs::write(folder.path().join("suite.yaml"), suite).unwrap();
    explore(&Suite::load(folder.path().join("suite.yaml"))?, &options, quest)
}

fn flips(tests: &str, model: Fake, quest: &Quest) -> Flips {
    run(&format!("tests:\n{tests}"), Options::default().model(model), quest).unwrap().flips.unwrap()
}

fn test(name: &str, text: &str, rest: &str) -> String {
    format!("  - {{name: {name}, capability: C, type: inv, cases: ['{text}'], perturb: {rest}}}\n")
}

fn texts(pair: &Pair) -> [String; 2] {
    [&pair.original, &pair.variant].map(|input| input.joined().into_owned())
}

const TRIP: &str = "Well, the film was good and the crew was great, all in all.";

/// Two tests whose edits are harmless alone, and two whose edits do nothing.
fn two_needed() -> String {
    test("film", TRIP, "{replace: {film: movie}}")
        + &test("crew", TRIP, "{replace: {crew: staff}}")
        + &test("links", TRIP, "urls")
        + &test("marks", TRIP, "punctuation")
}

fn dislikes_both(text: &str) -> f64 {
    3.0 * has(text, "good") - 2.0 * has(text, "movie") - 2.0 * has(text, "staff")
}

#[test]
fn a_failure_shrinks_to_the_two_edits_and_three_words_that_it_needs() {
    for (guidance, labels_only) in
        [(Guidance::Margin, false), (Guidance::Margin, true), (Guidance::Random, false)]
    {
        let model = Fake { labels_only, ..Fake::new(dislikes_both) };
        let found = flips(&two_needed(), model, &Quest { guidance, ..for_flips(500) });
        assert_eq!((found.texts, found.flipped, found.chained), (1, 1, 1));
        let (group, failure) = (&found.groups[0], &found.groups[0].failures[0]);
        assert_eq!(group.tests, ["film", "crew"]);
        assert_eq!(
            texts(&failure.fewest.pair)[1],
            "Well, the movie was good and the staff was great, all in all."
        );
        assert_eq!(texts(&failure.shortest.pair), ["film good crew", "movie good staff"]);
        assert_eq!(failure.shrunk, Shrunk::Fully);
    }
}

#[test]
fn no_chain_has_more_edits_than_the_cap_and_a_search_with_nothing_left_to_try_stops() {
    let tests = test("film", TRIP, "{replace: {film: movie}}")
        + &test("crew", TRIP, "{replace: {crew: staff}}");
    let model = Fake::new(dislikes_both);
    let asked = model.asked.clone();
    assert_eq!(flips(&tests, model, &Quest { most_edits: 1, ..for_flips(500) }).flipped, 0);
    // The original, and each edit alone.
    assert_eq!(asked.load(Relaxed), 3);
}

#[test]
fn the_margin_leads_to_four_words_among_thirty_which_chance_does_not_find() {
    let words =
        (0..30_u8).map(|n| format!("zq{}{}w", char::from(b'a' + n / 6), char::from(b'a' + n % 6)));
    let tests = test("typos", &words.collect::<Vec<_>>().join(" "), "typos");
    // 1 chain in 27,405 has a slip in each.
    let score: Score = |text| {
        ["zqabw", "zqbew", "zqdaw", "zqefw"].map(|it| has(text, it)).iter().sum::<f64>() - 0.5
    };
    let found = |guidance| flips(&tests, Fake::new(score), &Quest { guidance, ..for_flips(300) });
    let guided = found(Guidance::Margin);
    assert_eq!(texts(&guided.groups[0].failures[0].shortest.pair)[0], "zqabw zqbew zqdaw zqefw");
    assert_eq!(found(Guidance::Random).flipped, 0);
}

#[test]
fn a_perturbation_edits_only_the_texts_of_its_own_test_unless_they_are_mixed() {
    let tests = test("film", TRIP, "{replace: {film: movie}}")
        + &test("crew", "The crew.", "{replace: {crew: staff}}");
    let flipped =
        |mix| flips(&tests, Fake::new(dislikes_both), &Quest { mix, ..for_flips(100) }).flipped;
    assert_eq!([false, true].map(flipped), [0, 1]);
}

#[test]
fn protect_only_if_and_tolerance_hold_in_a_search() {
    let score: Score = |text| 2.0 * has(text, "good") - 1.0;
    for (keys, expected) in [
        ("typos", 1),
        ("typos, protect: good", 0),
        ("typos, only_if: {original: negative}", 0),
        // From 0.73 to 0.27.
        ("typos, tolerance: 0.5", 0),
    ] {
        let found = flips(&test("t", TRIP, keys), Fake::new(score), &for_flips(200));
        assert_eq!(found.flipped, expected, "{keys}");
    }
}

const WITH_ROWS: &str = "
data: {rows: rows.csv}
tests:
  - {name: typos, capability: C, type: inv, data: rows, perturb: typos}
  - {name: handles, capability: C, type: inv, data: rows, perturb: handles}
evaluate: [{data: rows}]";

fn likes_good(text: &str) -> f64 {
    4.0 * has(text, "good") - has(text, "bad") - 1.0 + text.len() as f64 / 100.0
}

#[test]
fn the_model_is_asked_exactly_as_often_as_is_reported_and_never_past_the_budget() {
    for budget in (1..24).chain([57, 200, 601]) {
        // Many fast answers are in doubt, and cost a second prediction.
        let model = Fake { logit_error: 0.3, ..Fake::new(likes_good) };
        let asked = model.asked.clone();
        let spent = with_rows(model, &quest(budget, &[])).predictions;
        assert!(spent.total == asked.load(Relaxed) && spent.total <= budget, "{budget}: {spent:?}");
        assert_eq!(spent.total, spent.slices + spent.anchors + spent.search + spent.shrinking);
    }
}

#[test]
fn anchors_are_the_words_that_decide_and_not_those_that_go_along() {
    let score: Score = |text| 4.0 * has(text, "good") - 1.0;
    let findings = with_rows(Fake::new(score), &quest(1000, &[SearchKind::Anchors]));
    let anchors = findings.anchors.unwrap().found;
    let found: Vec<_> =
        anchors.iter().map(|it| (&*it.word, &*it.label, it.turned, it.texts)).collect();
    assert_eq!(found, [("good", "positive", 20, 40)]);
}

#[test]
fn a_model_that_stops_answering_ends_the_search_and_a_cancelled_search_gives_nothing() {
    let findings = with_rows(Fake::new(|_| f64::NAN), &quest(5000, &[]));
    assert!(findings.predictions.total < 100 && !findings.errors.is_empty());

    let cancel = Cancel::default();
    let options = Options::default().model(Fake::new(likes_good)).cancel(cancel.clone()).listener(
        move |event| {
            if matches!(event, crate::Event::Progress { done: 300.., .. }) {
                cancel.cancel();
            }
        },
    );
    let error = run(WITH_ROWS, options, &quest(1000, &[])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}
