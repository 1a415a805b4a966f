//! `data`, and the suite `triage` on any tracker's rows.

use serde_json::{Value, json};

use crate::support::{Project, counts, each};

const BUGS: &str = "\
id,created,component,summary,description,split
1,2020-01-15,Mail,Cannot send,It hangs for a minute,train
2,2020-03-02,Mail,Cannot  SEND,it hangs for a minute,test
3,2023-12-30,Calendar,Wrong week,,train
4,,Untriaged,Wrong week,,train
5,2023-01-01,Calendar,Alarm is late,,valid
6,2023-06-01,,No component,,test
7,2023-06-01,Mail,,,test
";

#[test]
fn data_counts_labels_dates_empty_cells_and_repeats() {
    let project = Project::new();
    project.write("bugs.csv", BUGS);
    let profile = project.run(&["data", "bugs.csv", "--rare-below", "2", "--json"]).exits(0).json();
    assert_eq!([&profile["rows"], &profile["rows_in_file"], &profile["unlabelled"]], [6, 7, 1]);
    assert_eq!([&profile["empty"]["summary"], &profile["empty"]["description"]], [1, 5]);
    assert_eq!(profile["text"][0]["words"], json!({"min": 2, "median": 2, "p95": 3, "max": 3}));
    assert_eq!(
        profile["labels"],
        json!([
            {"label": "Calendar", "count": 2, "share": 0.4, "first": "2023-01-01", "last": "2023-12-30", "months": {"2023-01": 1, "2023-12": 1}, "flags": []},
            {"label": "Mail", "count": 2, "share": 0.4, "first": "2020-01-15", "last": "2020-03-02", "months": {"2020-01": 1, "2020-03": 1}, "flags": ["dormant"]},
            {"label": "Untriaged", "count": 1, "share": 0.2, "first": null, "last": null, "months": {}, "flags": ["placeholder", "rare"]},
        ])
    );
    assert_eq!(profile["duplicates"]["texts"], 2);
    assert_eq!(profile["conflicts"]["groups"][0]["ids"], json!(["3", "4"]));
    assert_eq!(profile["splits"]["shared"]["groups"][0]["ids"], json!(["1", "2"]));
    project
        .run(&["data", "bugs.csv"])
        .shows("Mail 2 40.0% 2020-01 2020-03 █··········· dormant")
        .shows("Shared across splits: 1 text, on 2 rows.");
}

#[test]
fn a_column_of_dates_is_read_one_way_or_refused_at_its_line() {
    let data = |dates: [&str; 2]| {
        let project = Project::new();
        project.write("a.csv", format!("text,label,on\na,x,{}\nb,x,{}\n", dates[0], dates[1]));
        project.run(&["data", "a.csv", "--date-column", "on", "--json"])
    };
    assert_eq!(data(["01/02/2024", "13/02/2024"]).json()["dates"]["first"], "2024-02-01");
    assert_eq!(data(["01/02/2024", "02/13/2024"]).json()["dates"]["first"], "2024-01-02");
    data(["01/01/2024", "01/02/2024"]).exits(2).says("a.csv:3: `01/02/2024` in `on` could have");
    data(["2024-01-01", "soon"]).exits(2).says("a.csv:3: `soon` in `on` is not a date");
}

fn cases(project: &Project, flags: &[&str]) -> Vec<Value> {
    project.run(&[&["expand", "triage", "--format", "jsonl"], flags].concat()).exits(0).lines()
}

#[test]
fn every_test_applies_to_some_of_the_shipped_reports() {
    let summary = Project::new().run(&["validate", "triage", "--json"]).exits(0).json();
    for test in summary["tests"].as_array().unwrap() {
        let changed = test["cases"].as_u64().unwrap() - test["without_variant"].as_u64().unwrap();
        assert!(changed >= 8, "{test}");
    }
}

#[test]
fn an_export_with_other_columns_and_no_description_serves() {
    let project = Project::new();
    project.write("a.csv", "Title,Team\nCannot send mail,Post\nThe week is wrong,Time\n");
    let flags = ["--data", "bugs=a.csv", "--label", "Team", "--only", "ruling a component out"];
    let cases = cases(&project, &flags);
    let mut variants = each(cases.iter().map(|case| &case["variants"][0]), "summary");
    variants.retain(|text| text.starts_with("This is not about"));
    variants.sort_unstable();
    assert_eq!(
        variants,
        ["This is not about Post. The week is wrong", "This is not about Time. Cannot send mail"]
    );
}

#[test]
fn a_model_that_counts_words_fails_on_a_denial_and_a_label_that_it_lacks_gives_no_free_pass() {
    let project = Project::with_suite("data: {bugs: a.csv}\ninclude: [{triage: {data: bugs}}]");
    project.write("a.csv", "text,label\nCannot send,Mail\nWrong week,Calendar\nNo idea,\n");
    let only = ["--only", "naming the component,ruling a component out"];
    let mut answers = String::new();
    for case in project.cases(&only) {
        for text in [&case["original"], &case["variants"][0]] {
            let mail = if text.as_str().unwrap().contains("Mail") { 0.9 } else { 0.4 };
            let probabilities = json!({"Mail": mail, "Chat": 1.0 - mail});
            answers += &format!("{}\n", json!({"text": text, "probabilities": probabilities}));
        }
    }
    project.write("answers.jsonl", answers);
    let results = project.results(&[&only[..], &["--model", "predictions:answers.jsonl"]].concat());
    // Only `Mail` can be judged: on its own row when it is named, and on another when it is denied.
    // Each row is put in six templates.
    assert_eq!(counts(&results["tests"][0]), [6, 0, 12, 0]);
    assert_eq!(counts(&results["tests"][1])[0], 0);
    assert!(counts(&results["tests"][1])[1] >= 1);
    let report = [&["run", "suite.yaml", "--model", "predictions:answers.jsonl"], &only[..]];
    project.run(&report.concat()).exits(0).shows("the test watches one that the model lacks");
}

#[test]
fn a_report_whose_component_the_model_lacks_is_not_held_against_it() {
    let project = Project::new();
    let answer = json!({"probabilities": {"Mail": 0.4, "Chat": 0.6}});
    project.write("a.csv", "summary,component\nCannot send,Mail\nWrong week,Calendar\n");
    project.write("model.sh", format!("while read -r _; do echo '{answer}'; done"));
    let flags =
        ["--data", "bugs=a.csv", "--only", "the report is read", "--model", "cmd:sh model.sh"];
    let results =
        project.run(&[&["run", "triage", "--json", "-"], &flags[..]].concat()).exits(0).json();
    // Each row is put in six templates. `Mail` could have risen, and `Calendar` could not.
    assert_eq!(counts(&results["tests"][0]), [0, 6, 6, 0]);
}

/// The tests of `triage` that fail on `rows`, for a model that says `Sync` where `pattern` matches.
fn noticing(rows: &str, pattern: &str) -> Vec<String> {
    let project = Project::new();
    let [sync, other] = [(0.9, 0.1), (0.1, 0.9)]
        .map(|(sync, other)| json!({"probabilities": {"Sync": sync, "Bookmarks": other}}));
    project.write("d.csv", rows).write(
        "model.sh",
        format!(
            "while read -r line; do case $line in {pattern}) echo '{sync}';; *) echo '{other}';; esac; done"
        ),
    );
    let flags = ["run", "triage", "--data", "bugs=d.csv", "--model", "cmd:sh model.sh", "--json"];
    let results = project.run(&flags).exits(0).json();
    let tests = results["tests"].as_array().unwrap().iter();
    let failing = tests.filter(|test| test["capability"] == "Mentions" && test["failed"] != 0);
    each(failing, "name").into_iter().map(str::to_owned).collect()
}

#[test]
fn a_model_that_is_drawn_to_what_is_turned_off_is_noticed() {
    let rows = "summary,description,component
Bookmarks vanish,They are gone after a restart.,Bookmarks
Bookmarks doubled,Each shows twice.,Bookmarks
";
    // No row is labelled `Sync`, so only the pack's own features can show it.
    assert_eq!(noticing(rows, "*'with sync turned off'*"), ["a feature switched off"]);
    assert_eq!(noticing(rows, "*'no such words'*"), [""; 0]);
    let rows = format!("{rows}No tabs from my phone,The list is empty.,Sync\n");
    // This model is also deaf to a second component that is really raised.
    let deaf = "a second component";
    assert_eq!(noticing(&rows, "*'with Sync turned off'*"), [deaf, "a component switched off"]);
    assert_eq!(noticing(&rows, "*'no such words'*"), [deaf]);
}

#[test]
fn the_suite_reads_a_file_with_the_label_columns_and_renames_of_training() {
    let project = Project::new();
    let row = |number: usize| {
        let (component, word) = [("Post", "mail"), ("Mail", "mail"), ("Time", "week")][number % 3];
        format!("App,{component},the {word} is wrong {number}\n")
    };
    project.write(
        "a.csv",
        format!("product,component,summary\n{}", String::from_iter((0..60).map(row))),
    );
    let labels = ["--label", "product,component", "--label-map", "App :: Post=App :: Mail"];
    project.run(&[&["train", "a.csv", "--out", "model"], &labels[..]].concat()).exits(0);
    let flags = ["--model", "model", "--data", "a.csv", "--only", "suggestions", "--include-seen"];
    let results =
        project.run(&[&["run", "triage", "--json", "-"], &flags[..]].concat()).exits(0).json();
    assert_eq!(results["evaluations"][0]["top_k"]["1"], 1.0);
}
