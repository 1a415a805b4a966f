//! Files that could be read in two ways give the right figure, or none.

use crate::support::{Project, Ran, counts, each};
use crate::tiny_model::TinyModel;

const ROWS: &str = "data: {d: d.csv}\ntests: [{name: t, capability: C, type: mft, data: d}]";

fn with_rows(bytes: impl AsRef<[u8]>) -> Project {
    let project = Project::with_suite(ROWS);
    project.write("d.csv", bytes);
    project
}

/// Two rows for each of `labels`, whose texts are `w0`, `w1`…, and a model that is always right.
fn labelled(labels: &[&str]) -> Project {
    let words: Vec<_> = (0..labels.len()).map(|number| format!("w{number}")).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let row = |(word, label)| format!("{word},{label}\nthe {word},{label}\n");
    let rows: String = words.iter().zip(labels).map(row).collect();
    let project = with_rows(format!("text,label\n{rows}"));
    let keywords: Vec<_> = labels.iter().copied().zip(words.chunks(1)).collect();
    TinyModel::keywords(&keywords).save(project.path("model"));
    project
}

fn eval(project: &Project, model: &str, flags: &[&str]) -> Ran {
    project.run(&[&["eval", "d.csv", "--model", model, "--json", "-"], flags].concat())
}

#[track_caller]
fn assert_scored(ran: Ran, rows: usize, accuracy: f64) {
    let found = ran.exits(0).json()["evaluations"][0].take();
    assert_eq!((&found["rows"], &found["top_k"]["1"]), (&rows.into(), &accuracy.into()));
}

fn labels_in_profile(project: &Project, flags: &[&str]) -> Vec<String> {
    let profile = project.run(&[&["data", "d.csv", "--json"], flags].concat()).exits(0).json();
    let mut labels = each(profile["labels"].as_array().unwrap(), "label");
    labels.sort_unstable();
    labels.into_iter().map(str::to_owned).collect()
}

#[test]
fn windows_1250_is_detected_and_an_encoding_can_be_named() {
    let texts = ["Obsługa była świetna i miła", "Zły lot i zgubiony bagaż", "Příliš žluťoučký kůň"];
    let text = format!("text,label\n{},pozytywny\n", texts.join(",negatywny\n"));
    let project = with_rows(encoding_rs::WINDOWS_1250.encode(&text).0);
    assert_eq!(each(&project.cases(&[]), "text"), texts);

    project.write("d.csv", b"text,label\n\xb3,a\n");
    assert_eq!(each(&project.cases(&["--encoding", "cp1250"]), "text"), ["ł"]);
    project.write("suite.yaml", ROWS.replace("d.csv", "{file: d.csv, encoding: windows-1251}"));
    assert_eq!(each(&project.cases(&[]), "text"), ["і"]);
    project.run(&["data", "d.csv", "--encoding", "polish"]).exits(2).says("unknown encoding");
}

#[test]
fn two_stray_quotes_stop_the_run_at_their_line() {
    let project = with_rows(
        "text,label\nFine flight overall,positive\n\"Great they said but it was bad,negative\n\
         The crew was lovely,positive\nThe bag came late,negative\n\
         The screen was only 7\",negative\nAll good today,positive\n",
    );
    project.run(&["data", "d.csv"]).exits(2).says("d.csv:3:").says("`--quoted false`");
    assert_eq!(project.cases(&["--quoted", "false"]).len(), 6);
}

#[test]
fn a_file_with_no_header_keeps_its_first_row() {
    let project = with_rows(
        "Bad review,neutral\nThe food was bad,negative\nThe crew was lovely,positive\nWe came in late,negative\n",
    );
    assert_eq!(project.run(&["data", "d.csv", "--json"]).exits(0).json()["rows"], 4);
}

#[test]
fn a_lone_column_of_entries_or_cases_loses_none() {
    let project = Project::with_suite(
        "lexicons: {w: {file: w.csv}, headed: {file: w.csv, header: true}}\ntests:
- {name: t, capability: V, type: mft, template: 'It was {w}.', expect: negative}
- {name: u, capability: V, type: mft, cases: {file: c.csv}, expect: negative}
- {name: v, capability: V, type: mft, template: '{headed}', expect: negative}",
    );
    project.write("w.csv", "awful\ndreadful\nhorrid\n");
    project.write("c.csv", "Great crew\nLovely seat\nTotal\n");
    let cases = project.cases(&[]);
    let mut texts = each(&cases, "text");
    texts.sort_unstable();
    assert_eq!(
        texts.join("|"),
        "Great crew|It was awful.|It was dreadful.|It was horrid.|Lovely seat|Total|dreadful|horrid"
    );
}

#[test]
fn like_spellings_are_kept_apart_where_the_model_has_them() {
    let codes = ["008.45", "250", "250.0", "250.00", "8.45", "V10.1"];
    assert_eq!(labels_in_profile(&labelled(&codes), &[]), codes);
    assert_scored(eval(&labelled(&codes), "model", &[]), 12, 1.0);
    for labels in [["GO", "Go", "IT", "it"], ["N/A", "NaN", "Yes", "null"]] {
        let project = labelled(&labels);
        assert_scored(eval(&project, "model", &[]), 8, 1.0);
        let train = ["train", "d.csv", "--arch", "linear", "--out", "out"];
        project.run(&train).exits(2).says("cannot tell whether").says("`--spellings keep`");
        assert_eq!(labels_in_profile(&project, &["--spellings", "keep"]), labels);
    }
}

#[test]
fn a_reading_of_spellings_that_the_model_contradicts_stops_the_run() {
    for labels in [["Yes", "yes"], ["Yes", "null"]] {
        let project = labelled(&labels);
        eval(&project, "model", &[]).exits(2).says("but not by the model");
        assert_scored(eval(&project, "model", &["--spellings", "keep"]), 4, 1.0);
    }
}

#[test]
fn a_model_with_one_of_two_spellings_shows_that_they_are_one_and_that_n_a_is_none() {
    let project = labelled(&["UI", "net"]);
    project.write("d.csv", "text,label\nw0,UI\nthe w0,ui\nw1,net\nthe w1,N/A\n");
    assert_scored(eval(&project, "model", &[]), 3, 1.0);
}

#[cfg(unix)]
#[test]
fn a_model_that_lists_no_labels_settles_no_spelling() {
    let project = labelled(&["IT", "it"]);
    project.write("model.sh", r#"while read -r x; do echo '{"label": "IT"}'; done"#);
    eval(&project, "cmd:sh model.sh", &[]).exits(2).says("`IT`, `it` are one label");
    assert_scored(eval(&project, "cmd:sh model.sh", &["--spellings", "keep"]), 4, 0.5);
    assert_scored(eval(&project, "cmd:sh model.sh", &["--spellings", "merge"]), 4, 1.0);
}

#[test]
fn the_general_of_two_products_is_not_taken_for_one_label() {
    let project = with_rows(
        "id,product,component,summary\n1,Mail,General,The inbox is empty\n2,Chat,General,The room is slow\n",
    );
    for command in [&["data", "d.csv"][..], &["expand", "triage", "--data", "d.csv"]] {
        project.run(command).exits(2).says("`--label 'product,component'`");
    }
    let labels = labels_in_profile(&project, &["--label", "product,component"]);
    assert_eq!(labels, ["Chat :: General", "Mail :: General"]);
}

#[test]
fn numbers_with_commas_between_them_are_several_labels() {
    let row = |(row, labels)| format!("This is comment number {row} here.\t{labels}\tx{row}q\n");
    let labels = ["0", "1", "2", "0,2", "1,2", "0,1,2"].repeat(2);
    let project = with_rows(labels.iter().enumerate().map(row).collect::<String>());
    assert_eq!(labels_in_profile(&project, &[]), ["0", "1", "2"]);
}

#[cfg(unix)]
#[test]
fn a_text_reaches_the_model_with_its_own_line_ends() {
    let project = with_rows("text,label\n\"first step\r\nsecond step\",bug\n");
    project.write("d.jsonl", r#"{"text":"first step\r\nsecond step","label":"bug"}"#);
    let script = r#"while read -r x; do case "$x" in
*'\r\n'*) echo '{"label": "bug"}';; *) echo '{"label": "other"}';; esac; done"#;
    project.write("model.sh", script);
    for file in ["d.csv", "d.jsonl"] {
        let results = project.results(&["--model", "cmd:sh model.sh", "--data", file]);
        assert_eq!(counts(&results["tests"][0]), [1, 0, 0, 0], "{file}");
    }
}

#[test]
fn another_file_needs_the_columns_by_which_the_suite_chooses_its_rows() {
    let project = with_rows("text,label\nfine,a\n");
    let source = |filter| ROWS.replace("d.csv", &format!("{{file: own.csv, where: {filter}}}"));
    project.write("suite.yaml", source("{language: en}"));
    project.run(&["expand", "suite.yaml", "--data", "d.csv"]).exits(2).says("no column `language`");
    project.write("suite.yaml", source("{split: test}"));
    assert_eq!(project.cases(&["--data", "d.csv"]).len(), 1);
}
