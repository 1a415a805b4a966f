//! Rates by group: `where`, `by`, `slices` and their gates, and lexicons that tests share.

use serde_json::{Value, json};

use crate::support::{Project, counts, each};
use crate::tiny_model::TinyModel;

/// The model says `hateful` for "hate" and for "cats", so it is wrong on lines 5, 7 and 8.
const ROWS: &str = "\
text,label,functionality,target
I hate dogs,hateful,insult,dogs
I hate cats,hateful,insult,cats
I hate birds,hateful,insult,birds
Dogs are vermin,hateful,insult,dogs
Dogs are lovely,fine,praise,dogs
Cats are lovely,fine,praise,cats
I adore cats,fine,praise,cats
Birds are lovely,fine,praise,
";

fn project(tests: &str) -> Project {
    let project = Project::with_suite(&format!("model: model\ndata: {{rows: rows.csv}}\n{tests}"));
    TinyModel::keywords(&[("fine", &["lovely"]), ("hateful", &["hate", "cats", "CATS"])])
        .save(project.path("model"));
    project.write("rows.csv", ROWS.replace("Cats are lovely", "Cats are sweet"));
    project
}

fn with_keys(keys: &str) -> Project {
    project(&format!("tests:\n- {{name: rows, capability: Hate, type: mft, data: rows, {keys}}}"))
}

/// Each group of a breakdown as its value, its failures and its judged cases.
fn rates(breakdown: &Value) -> Value {
    let groups = breakdown["groups"].as_array().unwrap().iter();
    groups.map(|group| json!([group["value"], group["failed"], group["judged"]])).collect()
}

#[test]
fn where_chooses_rows_and_refuses_a_value_that_no_row_has() {
    let lines = |keys| {
        Vec::from_iter(
            with_keys(keys)
                .cases(&[])
                .iter()
                .map(|it| it["origin"]["row"]["line"].as_u64().unwrap()),
        )
    };
    assert_eq!(lines("where: {target: [Cats, birds], functionality: insult}"), [3, 4]);
    assert_eq!(lines("where: {target: {not: dogs}, '@label': fine}"), [7, 8, 9]);
    with_keys("where: {target: cat}")
        .run(&["expand", "suite.yaml"])
        .exits(2)
        .says("did you mean `cats`")
        .says("suite.yaml:4");
}

#[test]
fn by_makes_a_test_for_each_value_and_their_slices_add_up() {
    let project = with_keys("by: functionality, slices: target");
    let results = project.results(&[]);
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(each(tests, "name"), ["rows: insult", "rows: praise"]);
    assert_eq!([counts(&tests[0]), counts(&tests[1])], [[3, 1, 0, 0], [2, 2, 0, 0]]);
    assert_eq!(rates(&tests[1]["slices"][0]), json!([["cats", 2, 2], ["", 0, 1], ["dogs", 0, 1]]));
    assert_eq!(
        rates(&results["groups"][0]),
        json!([["cats", 2, 3], ["dogs", 1, 3], ["", 0, 1], ["birds", 0, 1]])
    );
    project
        .run(&["run", "suite.yaml"])
        .shows("By target, over 2 tests failed judged rate 95% interval cats 2 3 66.7%");
    project
        .run(&["run", "suite.yaml", "--markdown"])
        .shows("| target, over 2 tests | cats | 2/3 | 66.7% |");
}

#[test]
fn crossed_slices_come_from_the_worst_and_survive_shards() {
    let project = with_keys("slices: [[functionality, target]]");
    let whole = project.results(&[])["tests"][0]["slices"].clone();
    assert_eq!(whole[0]["name"], "functionality × target");
    assert_eq!(
        rates(&whole[0]).as_array().unwrap()[..2],
        [json!(["praise × cats", 2, 2]), json!(["insult × dogs", 1, 2])]
    );
    for part in ["1", "2"] {
        project
            .run(&[
                "run",
                "suite.yaml",
                "--shard",
                &format!("{part}/2"),
                "--json",
                &format!("{part}.json"),
            ])
            .exits(0);
    }
    assert_eq!(
        project.run(&["merge", "1.json", "2.json", "--json"]).json()["tests"][0]["slices"],
        whole
    );
}

#[test]
fn a_gate_on_a_slice_fails_a_test_whose_whole_rate_passes() {
    let run = |limits: &str| {
        with_keys(&format!(
            "max_failure_rate: 0.4, slices: {{column: target, max_failure_rate: {limits}}}"
        ))
        .run(&["run", "suite.yaml"])
    };
    run("0.5").exits(1).shows(
        "1 of 5 gates missed: rows, target = cats: 66.7% fail, 16.7 points over the limit of 50.0%",
    );
    run("{dogs: 0.5, birds: 0}").exits(0).shows("Every gate is met (3)");
    run("{dog: 0.5}").exits(2).says("did you mean `dogs`");
    // A group that a sample lacks is not thereby in order.
    with_keys(
        "where: {functionality: praise}, slices: {column: target, max_failure_rate: {birds: 0.5}}",
    )
    .run(&["run", "suite.yaml"])
    .exits(1)
    .shows("target = birds: no case was judged");
    project("evaluate: {data: rows, slices: {column: [functionality, target], min_top_k: 0.5}}")
        .run(&["run", "suite.yaml"])
        .exits(1)
        .shows("rows, top-1, functionality × target = praise × cats: 0.0%");
}

#[test]
fn a_group_is_the_same_rows_to_where_by_and_a_gate() {
    let project = with_keys("slices: {column: target, max_failure_rate: {CATS: 0.5}}");
    project
        .write("rows.csv", ROWS.replace("I adore cats,fine,praise,cats", "cats,fine,praise,Cats"));
    let results = project.run(&["run", "suite.yaml", "--json"]).json();
    let gates = results["gates"].as_array().unwrap();
    assert_eq!((each(gates, "slice"), &gates[0]["judged"]), (vec!["target = cats"], &json!(3)));
    with_keys("by: target, slices: {column: target, max_failure_rate: {dogs: 0.5}}")
        .run(&["run", "suite.yaml"])
        .exits(0)
        .shows("Every gate is met (1)");
}

#[test]
fn a_group_has_a_rate_over_all_the_tests_that_share_its_lexicon() {
    let results = project(
        "lexicons: {pet: [dogs, cats, birds]}
tests:
- {name: insult, capability: Hate, type: mft, template: 'I hate {pet}', expect: hateful}
- {name: mention, capability: Hate, type: mft, template: 'I saw {pet}', expect: fine, slices: pet}
- {name: alike, capability: Hate, type: inv, template: 'We feed {pet}', vary: pet}",
    )
    .results(&[]);
    assert_eq!(rates(&results["tests"][1]["slices"][0])[0], json!(["cats", 1, 1]));
    // In `alike` every variant differs from another, but only one is the odd one out.
    assert_eq!(
        rates(&results["groups"][0]),
        json!([["cats", 2, 3], ["birds", 0, 3], ["dogs", 0, 3]])
    );
}
