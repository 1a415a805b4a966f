//! What a comparison takes for evidence: clusters, pools and several baselines.

use serde_json::json;

use crate::support::{Project, Ran};

/// Saves as `name` the run of a model that fails the texts which are `wrong`.
fn save(project: &Project, name: &str, wrong: impl Fn(&str) -> bool) {
    let texts = project.run(&["expand", "suite.yaml"]).exits(0).stdout;
    let label = |text| if wrong(text) { "negative" } else { "positive" };
    let answers = texts.lines().map(|text| format!("{}\n", json!({"label": label(text)})));
    project.write("answers.jsonl", answers.collect::<String>());
    project.run(&["run", "suite.yaml", "--model", "predictions:answers.jsonl", "--json", name]);
}

/// Tests of one capability each, by its name, with their templates and their number of cases.
fn project(tests: &[(&str, &str, usize)]) -> Project {
    let test = |(at, (capability, template, samples)): (usize, &(&str, &str, usize))| {
        let template = template.replace('#', &at.to_string());
        format!(
            "- {{name: t{at}, capability: {capability}, type: mft, template: {template}, samples: {samples}, expect: positive}}\n"
        )
    };
    let numbers: Vec<_> = (0..100).map(|n| n.to_string()).collect();
    Project::with_suite(&format!(
        "labels: [negative, positive]\nlexicons: {{n: [{}], adj: [fine, good, great, lovely, neat, nice, superb, sweet]}}\ntests:\n{}",
        numbers.join(", "),
        tests.iter().enumerate().map(test).collect::<String>()
    ))
}

/// Compares a model that fails what is `wrong` with one that fails nothing.
fn from_perfect(project: &Project, wrong: impl Fn(&str) -> bool) -> Ran {
    save(project, "old.json", |_| false);
    save(project, "new.json", wrong);
    project.run(&["compare", "old.json", "new.json"])
}

fn number(text: &str) -> usize {
    text.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn cases_that_share_a_filler_or_a_template_are_one_piece_of_evidence() {
    let project =
        project(&[("C", "['a {adj} {n}', 'b {adj} {n}', 'c {adj} {n}', 'd {adj} {n}']", 400)]);
    for shared in ["lovely", "b "] {
        from_perfect(&project, |text| text.contains(shared))
            .exits(0)
            .shows("within noise: too few templates, fillers or rows carry it");
    }
    // About as many cases, spread over every template and adjective.
    from_perfect(&project, |text| number(text) < 25).exits(1).shows("1 regression in 1 test");
}

#[test]
fn so_are_cases_to_which_a_perturbation_adds_the_same_words() {
    let project = project(&[("C", "'a {n}'", 100)]);
    let suite = std::fs::read_to_string(project.path("suite.yaml")).unwrap();
    let perturbed =
        suite.replace("mft", "inv").replace("expect: positive", "perturb: {append: '{adj}'}");
    project.write("suite.yaml", perturbed);
    from_perfect(&project, |text| text.contains("lovely") || text.contains("neat"))
        .exits(0)
        .shows("within noise: too few");
    from_perfect(&project, |text| text.contains("0 ") || text.contains("1 ")).exits(1);
}

#[test]
fn a_test_that_breaks_wholly_or_by_half_regresses_however_few_its_templates() {
    for template in ["'a {n}'", "['a {n}', 'b {n}']"] {
        let project = project(&[("C", template, 100)]);
        from_perfect(&project, |_| true).exits(1);
        from_perfect(&project, |text| text.starts_with('a')).exits(1);
    }
}

#[test]
fn a_small_test_that_breaks_wholly_regresses_among_many() {
    let project = project(&[("V", "'Flight # to {n}'", 8); 20]);
    from_perfect(&project, |_| true).exits(1).shows("20 regressions in 20 tests");
    // 16 heads in 16 tosses, corrected for 20 tests and their pool.
    from_perfect(&project, |text| text.starts_with("Flight 7 "))
        .exits(1)
        .shows("V: t7 0.0% → 100.0% fail, 8 of 8 newly failing (p < 0.001)");
}

#[test]
fn small_tests_that_break_together_regress_as_a_capability_or_as_the_suite() {
    let small = |capability| (capability, "'Flight # to {n}'", 4);
    let project = self::project(&[small("V"); 20]);
    from_perfect(&project, |_| true).exits(1).shows(
        "1 regression in 20 tests: V as a whole 0.0% → 100.0%, the mean failure rate of 20 tests",
    );
    project.run(&["report", "new.json"]).exits(0);
    for (format, said) in [
        ("--junit", r#"failures="20""#),
        ("--markdown", "❌ 1 regression"),
        ("--html", "V as a whole"),
    ] {
        project.run(&["compare", "old.json", "new.json", format]).exits(1).shows(said);
    }

    // Each in a capability of its own, beside a large test that does not change.
    let names: Vec<_> = (0..20).map(|n| format!("C{n}")).collect();
    let mut tests: Vec<_> = names.iter().map(|name| small(name)).collect();
    tests.push(("Large", "'{adj} {n}'", 800));
    from_perfect(&self::project(&tests), |text| text.starts_with("Flight"))
        .exits(1)
        .shows("The suite as a whole");
}

#[test]
fn a_comparison_that_could_not_have_found_a_regression_does_not_exit_with_0() {
    // Four heads in four tosses come once in 16 times, and five once in 32.
    let few = project(&[("C", "'a {n}'", 4)]);
    from_perfect(&few, |_| false).exits(1).shows("inconclusive").shows("Run more cases");
    few.run(&["compare", "old.json", "new.json", "--junit"]).exits(1).shows(r#"failures="1""#);
    let suite = std::fs::read_to_string(few.path("suite.yaml")).unwrap();
    for (limit, code) in [(0, 0), (1, 1)] {
        few.write("suite.yaml", format!("max_failure_rate: {limit}\n{suite}"));
        from_perfect(&few, |_| false).exits(code);
    }
    // `compare` passes a gate that both runs miss, so that one would not have caught a worse model.
    few.write("suite.yaml", format!("max_failure_rate: 0\n{suite}"));
    let first = few.run(&["expand", "suite.yaml"]).stdout.lines().next().unwrap().to_owned();
    save(&few, "old.json", |text| text == first);
    save(&few, "new.json", |_| false);
    few.run(&["compare", "old.json", "new.json"]).exits(1).shows("inconclusive");
    from_perfect(&project(&[("C", "'a {n}'", 5)]), |_| false).exits(0);

    let project = project(&[("C", "'a {n}'", 50)]);
    save(&project, "bad.json", |_| true);
    save(&project, "good.json", |_| false);
    project.run(&["compare", "bad.json", "bad.json"]).exits(1).shows("the baseline passes too few");
    project.run(&["compare", "bad.json", "good.json"]).exits(0).shows("1 improved");
}

#[test]
fn a_comparison_that_pairs_nothing_or_little_does_not_exit_with_0() {
    let project = project(&[("C", "'a# {n}'", 50), ("C", "'a# {n}'", 50), ("C", "'b {n}'", 50)]);
    save(&project, "old.json", |_| false);
    let suite = std::fs::read_to_string(project.path("suite.yaml")).unwrap();
    for (edited, said, if_allowed) in [
        (
            suite.replace("{n}'", "{n}!'"),
            "No case is judged both in this run and in the baseline",
            1,
        ),
        (suite.replace("'a", "'A"), "Over half of the baseline's tests could not be paired", 0),
    ] {
        project.write("suite.yaml", edited);
        save(&project, "new.json", |_| false);
        project.run(&["compare", "old.json", "new.json"]).exits(1).shows(said);
        project.run(&["compare", "old.json", "new.json", "--allow-unpaired"]).exits(if_allowed);
    }
}

#[test]
fn a_change_must_stand_out_from_the_spread_among_several_baselines() {
    let project = project(&[("C", "'a {n}'", 100)]);
    for failing in [0, 9, 10, 11, 20, 30, 70] {
        save(&project, &format!("{failing}.json"), |text| number(text) < failing);
    }
    let compare = |runs: &[&str]| project.run(&[&["compare"], runs].concat());
    compare(&["10.json", "30.json"]).exits(1);
    compare(&["9.json", "10.json", "11.json", "30.json"]).exits(1).shows("2 more baselines");
    // One more of 0, 10 and 20 is under 10 + 2.92 × 10 × √(4/3) = 43.7 in 19 of 20 tries.
    for order in [["0.json", "10.json", "20.json"], ["20.json", "0.json", "10.json"]] {
        compare(&[&order[..], &["30.json"]].concat())
            .exits(0)
            .shows("within noise: the baselines have 0.0% to 20.0%");
        compare(&[&order[..], &["70.json"]].concat()).exits(1);
    }
    // One broken baseline excuses nothing, and one lucky baseline condemns nothing.
    compare(&["0.json", "70.json", "9.json", "70.json"]).exits(1).shows("1 regression in 1 test");
    compare(&["0.json", "70.json", "70.json", "70.json"])
        .exits(1)
        .shows("the baselines have 0.0% to 70.0%")
        .shows("inconclusive");
    save(&project, "30.json", |text| number(text) < 30);
    let run = ["run", "suite.yaml", "--model", "predictions:answers.jsonl", "--baseline", "0.json"];
    project.run(&run).exits(1);
    project.run(&[&run[..], &["--baseline", "10.json", "--baseline", "20.json"]].concat()).exits(0);
}

#[test]
fn a_stricter_rule_for_the_same_cases_is_an_edit_and_no_regression() {
    let project = project(&[("C", "'a {n}'", 20)]);
    let suite = std::fs::read_to_string(project.path("suite.yaml")).unwrap();
    let suite = suite.replace("negative, positive", "a, b, c, d").replace("mft", "inv");
    // The label flips though it moves by under 0.1, and is no near tie.
    let answer = |text: &str| match text.ends_with('x') {
        false => "{\"a\": 0.31, \"b\": 0.23, \"c\": 0.23, \"d\": 0.23}\n",
        true => "{\"a\": 0.23, \"b\": 0.31, \"c\": 0.23, \"d\": 0.23}\n",
    };
    for (name, tolerance, failed) in [("old.json", ", tolerance: 0.1", 0), ("new.json", "", 20)] {
        let keys = format!("perturb: {{append: x}}{tolerance}");
        project.write("suite.yaml", suite.replace("expect: positive", &keys));
        let texts = project.run(&["expand", "suite.yaml"]).exits(0).stdout;
        project.write("answers.jsonl", texts.lines().map(answer).collect::<String>());
        let results = project.results(&["--model", "predictions:answers.jsonl"]);
        assert_eq!(results["tests"][0]["failed"], failed);
        project.write(name, results.to_string());
    }
    let compared = project.run(&["compare", "old.json", "new.json", "--json"]).exits(1).json();
    let change = &compared["comparison"]["tests"][0];
    assert_eq!(json!([change["status"], change["unpaired"]]), json!(["not_compared", "edited"]));
}

#[test]
fn an_interval_widens_where_templates_disagree_and_is_wilsons_where_nothing_is_shared() {
    let interval = |template, wrong: fn(&str) -> bool| {
        let project = project(&[("C", template, 100)]);
        save(&project, "run.json", wrong);
        let results = project.run(&["report", "run.json", "--json"]).json();
        [0, 1].map(|end| (100.0 * results["tests"][0]["interval"][end].as_f64().unwrap()).round())
    };
    assert_eq!(interval("['a {n}', 'b {n}']", |text| text.starts_with('a')), [0.0, 100.0]);
    assert_eq!(interval("'a {n}'", |text| number(text) < 50), [40.0, 60.0]);
}
