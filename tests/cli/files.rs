//! Users' files, through the binary. The table of each format's variants is beside the reader.

mod doubts;

use std::io::Write;

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

const SUITE: &str = "\
lexicons:
  thing: [café, crew]
tests:
  - &praise
    name: praise
    capability: Vocabulary
    type: mft
    template: >-
      The {thing}
      was good.
    expect: positive
  - <<: *praise
    name: blame
    template: The {thing} was bad.
";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_suite_gives_the_same_cases_however_it_was_saved() {
    let crlf = SUITE.replace('\n', "\r\n");
    for (why, bytes) in [
        ("plain", SUITE.into()),
        ("byte-order mark and CRLF", format!("\u{feff}{crlf}").into_bytes()),
        ("bare CR", SUITE.replace('\n', "\r").into()),
        ("UTF-16", utf16(&crlf)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(SUITE).0.into()),
        ("document marks", format!("%YAML 1.2\n---\n{SUITE}...\n").into()),
        ("a tab after a colon", SUITE.replace("type: ", "type:\t").into()),
    ] {
        let cases = Project::new().write("suite.yaml", bytes).cases(&[]);
        let mut texts = each(&cases, "text");
        texts.sort_unstable();
        assert_eq!(
            texts,
            ["The café was bad.", "The café was good.", "The crew was bad.", "The crew was good."],
            "{why}"
        );
    }
}

#[test]
fn indenting_with_a_tab_gets_a_plain_message() {
    let project = Project::with_suite(&SUITE.replace("  thing", "\tthing"));
    project.run(&["expand", "suite.yaml"]).exits(2).says("suite.yaml:2").says("indent with spaces");
}

#[test]
fn data_cases_and_lexicons_share_one_reader() {
    let project = Project::with_suite(
        "lexicons: {word: {file: words.csv}}\n\
         data: {rows: {file: rows.csv.gz}}\n\
         tests:\n\
         - {name: a, capability: A, type: mft, template: '{word.many}', expect: positive}\n\
         - {name: b, capability: A, type: mft, cases: {file: cases.txt}, expect: positive}\n\
         - {name: c, capability: A, type: mft, data: rows}",
    );
    project.write("words.csv", b"one;many\r\ncaf\xe9;caf\xe9s\r\n");
    project.write("cases.txt", utf16("Well, yes\r\n"));
    project.write("rows.csv.gz", gzip("Our rows\n\n TEXT ,Label\n\"two\r\nlines\", Positive\n"));
    assert_eq!(each(&project.cases(&[]), "text"), ["cafés", "Well, yes", "two\r\nlines"]);
}

#[test]
fn eval_reads_an_export_from_standard_input_and_takes_any_of_a_rows_labels() {
    let project = Project::new();
    TinyModel::keywords(&[("ui", &["button"]), ("net", &["proxy"])]).save(project.path("model"));
    let issues = r#"[
        {"number": 1, "title": "button", "body": null, "labels": [{"name": "net"}, {"name": "UI"}]},
        {"number": 2, "title": "the", "body": "proxy", "labels": [{"name": "ui"}]},
        {"number": 3, "title": "button", "labels": [{"name": "net"}], "pull_request": {"url": ""}}]"#;
    let ran =
        project.run_with_input(&["eval", "-", "--model", "model", "--json", "-"], gzip(issues));
    let results = ran.exits(0).says("skipped 1 pull request (line 4)").json();
    assert_eq!(results["evaluations"][0]["rows"], 2);
    assert_eq!(results["evaluations"][0]["top_k"]["1"], 0.5);
}

#[test]
fn an_ambiguous_file_is_refused_before_the_model_is_loaded() {
    let project = Project::new();
    project.write("rows.csv", "text,label\ngood,positive\nbad, really,negative\n");
    project
        .run(&["eval", "rows.csv", "--model", "hf:owner/absent"])
        .exits(2)
        .says("rows.csv:3: this row has 3 cells");
}

#[test]
fn a_detected_encoding_gets_a_notice_in_a_suite_a_pack_and_a_file_of_lines() {
    let project = Project::new();
    let suite = b"# caf\xe9
include: [pack.yaml]
lexicons: {word: {file: words.txt}}
tests:
  - {name: a, capability: C, type: mft, expect: a, template: '{word}'}
  - {name: b, capability: C, type: mft, expect: a, cases: {file: cases.txt}}";
    let pack = b"tests: [{name: c, capability: C, type: mft, expect: a, cases: [caf\xe9]}]";
    project.write("suite.yaml", suite).write("pack.yaml", pack);
    project.write("words.txt", b"caf\xe9\n").write("cases.txt", b"caf\xe9\n");
    let mut ran = project.run(&["expand", "suite.yaml"]).exits(0);
    for file in ["suite.yaml", "pack.yaml", "words.txt", "cases.txt"] {
        ran = ran.says(&format!("{file}: read as windows-1252, which gives `"));
    }
}
