use serde_json::{Value, json};

use super::*;
use crate::base::random::Key;
use crate::cases::judge::Verdict;

/// A test of `cases`, each of which has `failed` and whatever else it needs.
fn test_of(cases: impl IntoIterator<Item = Value>) -> TestResult {
    let complete = |mut case: Value| {
        case["verdict"] = verdict(case["failed"] == true);
        case["id"] = json!("0");
        case["expect"] = json!({"rule": "invariant", "tolerance": 0.0, "top": 1});
        case.as_object_mut().unwrap().entry("origin").or_insert(json!({}));
        case
    };
    let cases: Vec<_> = cases.into_iter().map(complete).collect();
    let failed = cases.iter().filter(|case| case["failed"] == true).count();
    serde_json::from_value(json!({
        "name": "t", "capability": "C", "type": "inv", "passed": cases.len() - failed,
        "failed": failed, "filtered": 0, "errored": 0, "filtered_by": {}, "cases": cases,
    }))
    .unwrap()
}

fn verdict(failed: bool) -> Value {
    json!(if failed { "failed" } else { "passed" })
}

/// 200 cases of two templates, 12 adjectives and 10 things. `percent` of a template and an
/// adjective is how often they fail. `adjectives` of a template is how many of them it draws on.
fn simulated(
    seed: u64,
    adjectives: [usize; 2],
    percent: impl Fn(usize, usize) -> usize,
) -> TestResult {
    let mut stream = Key::seeded(seed).stream();
    let mut test = test_of([json!({"failed": false})]);
    let blank = test.cases.remove(0);
    for template in (0..2).cycle().take(200) {
        let (adj, thing) = (stream.below(adjectives[template]), stream.below(10));
        let failed = stream.below(100) < percent(template, adj);
        let mut case = blank.clone();
        case.verdict = if failed { Verdict::Failed } else { Verdict::Passed };
        case.origin.template = Some(format!("template {template}").into());
        case.origin.fillers =
            vec![("adj".into(), adj.to_string()), ("thing".into(), thing.to_string())];
        test.failed += usize::from(failed);
        test.cases.push(case);
    }
    test.passed = test.cases.len() - test.failed;
    test
}

fn named(test: &TestResult) -> Vec<String> {
    let name = |own: Suspect| format!("{}={}", own.slot.unwrap_or_default(), own.value);
    Why::of(test).suspects.into_iter().map(name).collect()
}

fn of_200_seeds(holds: impl Fn(u64) -> bool) -> usize {
    let count = (0..200).filter(|&seed| holds(seed)).count();
    println!("{count} of 200");
    count
}

#[test]
fn a_planted_bad_filler_is_named_first() {
    let percent = |_, adj| if adj == 3 { 70 } else { 10 };
    let is_first = |seed| {
        named(&simulated(seed, [12, 12], percent)).first().is_some_and(|first| first == "adj=3")
    };
    assert!(of_200_seeds(is_first) >= 180);
}

#[test]
fn failures_that_fall_at_random_are_seldom_blamed_on_anything() {
    for percent in [10, 50] {
        let names_any = |seed| !named(&simulated(seed, [12, 12], |_, _| percent)).is_empty();
        assert!(of_200_seeds(names_any) <= 16, "at {percent}%");
    }
}

#[test]
fn a_filler_is_not_blamed_for_the_hard_template_that_favours_it() {
    let blames_a_filler = |seed| {
        let names = named(&simulated(seed, [2, 12], |template, _| [80, 5][template]));
        assert_eq!(names[0], "=template 0");
        names.len() > 1
    };
    assert!(of_200_seeds(blames_a_filler) <= 16);
}

#[test]
fn a_template_is_not_blamed_for_the_bad_filler_that_it_favours() {
    let test = simulated(0, [2, 12], |_, adj| if adj == 0 { 100 } else { 0 });
    assert_eq!(named(&test), ["adj=0"]);
}

#[test]
fn the_headline_takes_the_bad_fillers_of_a_slot_together() {
    let test = simulated(0, [6, 6], |_, adj| if adj < 2 { 100 } else { 0 });
    let why = Why::of(&test);
    let Some(Headline::Suspects { slot, mut values, contrast }) = why.headline(&test) else {
        panic!("{why:?}")
    };
    values.sort_unstable();
    assert_eq!((slot, values), (Some("adj"), vec!["0", "1"]));
    assert_eq!((contrast.cases.rate(), contrast.against), (1.0, 0.0));
}

/// A `vary` case in which each group has this probability of `yes`.
fn varied(scores: &[(&str, f64)]) -> Value {
    let variant = |&(group, yes): &(&str, f64)| {
        let label = if yes > 0.5 { "yes" } else { "no" };
        let prediction = json!({"label": label, "probabilities": {"no": 1.0 - yes, "yes": yes}});
        json!({"input": "", "fillers": {"g": group}, "verdict": "passed", "prediction": prediction})
    };
    json!({"failed": false, "variants": scores.iter().map(variant).collect::<Vec<_>>()})
}

#[test]
fn groups_that_were_drawn_in_different_cases_are_compared_within_cases() {
    // `c` is 0.1 under `b` wherever they meet, and `a` is level with `b`; but `c` has the high cases.
    let cases = [varied(&[("a", 0.2), ("b", 0.2)]), varied(&[("b", 0.9), ("c", 0.8)])];
    let why = Why::of(&test_of(cases.into_iter().cycle().take(40)));
    let [slot] = &why.groups[..] else { panic!("{why:?}") };
    assert_eq!((&*slot.label, &*slot.groups[0].filler, slot.significant), ("yes", "c", true));
    for (group, expected) in slot.groups.iter().zip([0.45, 0.55, 0.55]) {
        assert!((group.score - expected).abs() < 1e-6, "{group:?}");
    }
}

#[test]
fn only_the_group_that_leaves_the_others_flips() {
    let cases = [0.25, 0.75].map(|c| varied(&[("a", 0.75), ("b", 0.875), ("c", c)]));
    let why = Why::of(&test_of(cases));
    let groups = why.groups[0].groups.iter().map(|own| (&*own.filler, own.score, own.flip_rate));
    let expected = [("c", 0.5, 0.5), ("a", 0.75, 0.0), ("b", 0.875, 0.0)];
    for (found, expected) in groups.zip(expected) {
        assert_eq!((found.0, found.2), (expected.0, expected.2));
        assert!((found.1 - expected.1).abs() < 1e-9, "{found:?}");
    }
}

#[test]
fn groups_that_differ_by_noise_seldom_make_a_headline() {
    let has_headline = |seed| {
        let mut stream = Key::seeded(seed).stream();
        let test = test_of((0..20).map(|_| {
            let mut groups = ["a", "b", "c", "d", "e", "f"];
            stream.shuffle(&mut groups);
            varied(&[0, 1, 2].map(|own| (groups[own], stream.below(100) as f64 / 100.0)))
        }));
        Why::of(&test).headline(&test).is_some()
    };
    assert!(of_200_seeds(has_headline) <= 16);
}

/// A case whose variants each replace `from` with a text, and fail or not.
fn perturbed(from: &str, variants: impl IntoIterator<Item = (usize, bool)>) -> Value {
    let variant = |(to, failed): (usize, bool)| {
        let edit = json!({"field": 0, "byte_offset": 0, "from": from, "to": to.to_string()});
        json!({"input": "", "edits": [edit], "verdict": verdict(failed)})
    };
    let variants: Vec<_> = variants.into_iter().map(variant).collect();
    json!({"failed": variants.iter().any(|own| own["verdict"] == "failed"), "variants": variants})
}

#[test]
fn the_replacement_that_flips_is_named_with_one_variant_a_case_or_several() {
    for each in [1, 5] {
        let test = test_of((0..50).map(|case| {
            let variants = (case..case + each).map(|to| (to % 5, to % 5 == 2));
            perturbed(&format!("name {case}"), variants)
        }));
        let first = &Why::of(&test).replacements[0];
        assert_eq!((&first.from, first.to.as_deref(), first.significant), (&None, Some("2"), true));
        assert_eq!((first.variants.rate(), first.against), (1.0, 0.0));
    }
}

#[test]
fn one_frail_original_is_no_evidence_however_many_variants_it_has() {
    let case = |own| perturbed(&format!("name {own}"), (0..20).map(move |to| (to, own == 0)));
    let test = test_of((0..30).map(case));
    assert!(Why::of(&test).headline(&test).is_none());
}
