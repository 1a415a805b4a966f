//! Numbers in data, and answers that name no labels: their order is known, borne out, or refused.

use serde_json::{Value, json};

use super::run;
use crate::support::{Project, counts};

/// 20 rows under `column`, with the two `labels` in turn, and a file of the two `answers` to them.
fn project(column: &str, labels: [&str; 2], answers: [Value; 2]) -> Project {
    let project = Project::new();
    let rows = (0..20).map(|row| format!("text {row},{}\n", labels[row % 2]));
    project.write("rows.csv", format!("text,{column}\n{}", String::from_iter(rows)));
    project.write("answers", format!("{}\n{}\n", answers[0], answers[1]).repeat(10));
    project
}

/// A model that says `first`, then `second`, in mappings that list them in that order.
fn saying(first: &str, second: &str) -> [Value; 2] {
    [json!({first: 0.75, second: 0.25}), json!({first: 0.25, second: 0.75})]
}

const EVAL: &str = "eval rows.csv --model predictions:answers";

#[test]
fn a_mapping_has_no_order_but_names_may_say_which_label_is_1() {
    for (column, yes, no) in [
        ("is_duplicate", "duplicate", "not_duplicate"),
        ("isSpam", "spam", "ham"),
        ("label", "POSITIVE", "NEGATIVE"),
        ("label", "toxic", "non-toxic"),
        ("label", "LABEL_1", "LABEL_0"),
    ] {
        run(&project(column, ["1", "0"], saying(yes, no)), EVAL).exits(0).shows("20 of 20");
        run(&project(column, ["0", "1"], saying(no, yes)), EVAL).exits(0).shows("20 of 20");
    }
    let project = project("label", ["0", "1"], saying("ham", "spam"));
    run(&project, EVAL).exits(2).says("has no order").says("--label-map 0=NAME,1=NAME");
    for map in ["0=ham,1=spam", "ham=0,spam=1"] {
        run(&project, &format!("{EVAL} --label-map {map}")).exits(0).shows("20 of 20");
    }
}

#[test]
fn a_model_that_is_simply_wrong_gets_its_figure_where_names_settle_the_labels() {
    for (column, labels, flags) in [
        ("label", ["spam", "ham"], ""),
        ("is_spam", ["1", "0"], ""),
        ("label", ["1", "0"], " --label-map 0=ham,1=spam"),
    ] {
        let project = project(column, labels, saying("ham", "spam"));
        run(&project, &format!("{EVAL}{flags}")).exits(0).shows("0.0% 0 of 20");
    }
}

#[test]
fn unnamed_columns_stop_the_run_if_the_rows_show_another_order() {
    let answers = || [json!([0.75, 0.25]), json!([0.25, 0.75])];
    run(&project("label", ["ham", "spam"], answers()), EVAL).exits(0).shows("20 of 20");
    let project = project("label", ["spam", "ham"], answers());
    run(&project, EVAL).exits(2).says("would be on 100.0%").says("`--label-map 0=spam,1=ham`");
    run(&project, &format!("{EVAL} --label-map 0=spam,1=ham")).exits(0).shows("20 of 20");
    run(&project, &format!("{EVAL} --label-map 0=ham,1=spam")).exits(0).shows("0.0% 0 of 20");
}

#[test]
fn a_suite_whose_labels_are_not_sorted_needs_answers_that_side_with_it() {
    let suite = |test: &str| {
        format!(
            "labels: [shipping, billing, login]\nmodel: predictions:answers\ntests: [{{name: t, capability: C, {test}}}]"
        )
    };
    let project = Project::with_suite(&suite(
        "type: mft, cases: [{text: late, expect: shipping}, {text: invoice, expect: billing}, {text: password, expect: login}]",
    ));
    project.write("answers", "0.8 0.1 0.1\n0.1 0.8 0.1\n0.1 0.1 0.8\n");
    assert_eq!(counts(&project.results(&[])["tests"][0]), [3, 0, 0, 0]);
    // As scikit-learn sorts them.
    project.write("answers", "0.1 0.1 0.8\n0.8 0.1 0.1\n0.1 0.8 0.1\n");
    run(&project, "run suite.yaml").exits(2).says("--label-map 0=billing,1=login,2=shipping");

    let pair = "cases: [{original: late, variants: [very late]}]";
    project.write("answers", "0.1 0.1 0.8\n0.1 0.1 0.8\n");
    project
        .write("suite.yaml", suite(&format!("type: dir, {pair}, expect: {{not_down: shipping}}")));
    run(&project, "run suite.yaml").exits(2).says("no labelled text tells");
    project.write("suite.yaml", suite(&format!("type: inv, {pair}")));
    run(&project, "run suite.yaml").exits(0);
}

#[test]
fn hard_cases_are_no_evidence_of_an_order_either_way() {
    let suite = |tests: &str| {
        format!("labels: [negative, positive]\nmodel: predictions:answers\ntests:\n{tests}")
    };
    let hard = "- {name: t, capability: C, type: mft, cases: [
        {text: not bad, expect: positive}, {text: never awful, expect: positive},
        {text: not good, expect: negative}, {text: \"isn't great\", expect: negative}]}\n";
    let plain = "- {name: u, capability: C, type: mft, cases: [good], expect: positive}\n";
    // Both models are deaf to negation. The second gives the probability of `positive` first.
    let [honest, reversed] = [["0.9 0.1\n", "0.1 0.9\n"], ["0.1 0.9\n", "0.9 0.1\n"]];
    for ([bad, good], map, code) in
        [(honest, "0=negative,1=positive", 0), (reversed, "0=positive,1=negative", 2)]
    {
        let project = Project::with_suite(&suite(hard));
        project.write("answers", [bad, bad, good, good].concat());
        run(&project, "run suite.yaml").exits(2).says("but for hard cases").says(map);
        assert_eq!(counts(&project.results(&["--label-map", map])["tests"][0]), [0, 4, 0, 0]);
        project.write("suite.yaml", suite(&[hard, plain].concat()));
        run(project.write("answers", [bad, bad, good, good, good].concat()), "run suite.yaml")
            .exits(code);
    }
}

#[test]
fn a_forbidden_label_that_the_model_may_have_under_another_name_is_no_free_pass() {
    let suite = "model: predictions:answers
tests: [{name: t, capability: C, type: mft, cases: [a, b], expect: {not: toxic}}]";
    let project = Project::with_suite(suite);
    project.write("answers", "abusive\nfine\n");
    run(&project, "run suite.yaml").exits(2).says("never answered `toxic`");
    let results = project.results(&["--label-map", "abusive=toxic"]);
    assert_eq!(counts(&results["tests"][0]), [1, 1, 0, 0]);
}

#[test]
fn where_truth_values_meet_numbers_the_error_gives_the_whole_map() {
    for (labels, answers, map) in [
        (["0", "1"], [json!({"label": false}), json!({"label": true})], "false=0,true=1"),
        (["false", "true"], saying("LABEL_0", "LABEL_1"), "LABEL_0=false,LABEL_1=true"),
    ] {
        let project = project("label", labels, answers);
        run(&project, EVAL).exits(2).says(&format!("`--label-map {map}`"));
        run(&project, &format!("{EVAL} --label-map {map}")).exits(0).shows("20 of 20");
    }
}

#[test]
fn a_model_that_gives_only_labels_is_not_scored_on_other_names_for_them() {
    for (labels, said) in [(["1", "0"], ["spam", "ham"]), (["spam", "fine"], ["spam", "ham"])] {
        let project = project("label", labels, said.map(Value::from));
        project.write("answers", format!("{}\n{}\n", said[0], said[1]).repeat(10));
        run(&project, EVAL).exits(2).says("never answered").says("--label-map");
        let map = format!("{EVAL} --label-map spam={},ham={}", labels[0], labels[1]);
        run(&project, &map).exits(0).shows("20 of 20");
    }
    let project = project("label", ["spam", "ham"], saying("spam", "ham"));
    run(project.write("answers", "ham\n".repeat(20)), EVAL).exits(0).shows("10 of 20");
}

#[test]
fn rows_of_predictions_that_are_out_of_step_with_their_inputs_are_refused() {
    let project = Project::new();
    project.write("rows.csv", format!("text,label\n{}", "a,x\nb,y\nc,y\n".repeat(4)));
    run(project.write("answers", "x\ny\ny\n".repeat(4)), EVAL).exits(0).shows("12 of 12");
    let sorted = "x\n".repeat(4) + &"y\n".repeat(8);
    run(project.write("answers", sorted), EVAL).exits(2).says("keep the order");
}
