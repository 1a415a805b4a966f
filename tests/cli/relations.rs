//! `relations` with the built-in learner, and what it and `mutate --source` refuse.

use serde_json::Value;

use crate::support::{Project, each};

fn project() -> Project {
    let (mut texts, mut numbers) = ("text,label\n".to_owned(), "size,coat,kind\n".to_owned());
    for row in 0..30 {
        let (word, label) = [("sun", "dry"), ("rain", "wet"), ("ice", "cold")][row % 3];
        texts += &format!("{word} {},{label}\n", ["now", "soon", "here", "again"][row % 4]);
        let size = if row == 7 { "?".to_owned() } else { (100 * (row % 3) + row).to_string() };
        numbers += &format!("{size},{word},{label}\n");
    }
    let project = Project::new();
    project.write("texts.csv", texts).write("numbers.csv", numbers);
    project
}

fn relations<'a>(file: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["relations", file, "--learner", "linear", "--epochs", "3", "--seeds", "2"], flags].concat()
}

#[test]
fn the_linear_learner_keeps_what_it_must_and_a_text_has_no_affine_map() {
    let found = project().run(&relations("texts.csv", &["--json"])).exits(0).json();
    let all = found["relations"].as_array().unwrap();
    let numbers = ["0", "1.1", "1.2", "2.1", "2.2", "3.1", "3.2", "4.1", "4.2", "5.1", "5.2"];
    assert_eq!(each(all, "id"), numbers.map(|number| format!("MR-{number}")));
    assert_eq!(all[0]["verdict"], "not_applicable");
    let necessary: Vec<&Value> = all.iter().filter(|it| it["necessary"] == true).collect();
    assert_eq!(each(necessary.clone(), "id"), ["MR-1.1", "MR-1.2"]);
    assert_eq!(each(necessary, "verdict"), ["kept", "kept"]);
    // Three of each label's ten rows are held out, and its word gives each of them away.
    assert_eq!([&found["data"]["held_out_rows"], &found["noise"]["settled"]], [9, 9]);
    assert_eq!(found["data"]["accuracy"], 1.0);
    assert_eq!(all[1]["judged"], 3 * 9);
}

#[test]
fn a_run_with_no_necessary_relation_is_no_pass() {
    for flags in [["--only", "2.1"], ["--only", "0"]] {
        project().run(&relations("texts.csv", &flags)).exits(2).says("could not fail");
    }
}

#[test]
fn a_table_of_numbers_reaches_a_learner_of_texts_as_words() {
    let ran = project().run(&relations("numbers.csv", &["--only", "permuted labels"])).exits(0);
    ran.says("taking the label from `kind`")
        .says("each attribute is written as a word")
        .shows("MR-1.1 permuted labels yes 27 0 kept")
        .shows("It keeps 1 of 1 necessary relation.");
}

#[test]
fn a_column_of_rare_comments_does_not_make_a_table_of_numbers_a_text() {
    let row =
        |row: usize| format!("{row}.5,{}.5,{},{}\n", row % 7, ["", "odd one"][row / 28], row % 2);
    let project = project();
    let rows: String = (0..30).map(row).collect();
    project.write("noted.csv", format!("width,height,comment,class\n{rows}"));
    let data =
        project.run(&relations("noted.csv", &["--only", "1.1", "--json"])).json()["data"].take();
    assert_eq!(
        [&data["training_rows"], &data["held_out_rows"]]
            .map(|it| it.as_u64().unwrap())
            .iter()
            .sum::<u64>(),
        30
    );
}

#[test]
fn bad_arguments_and_data_are_refused_with_a_cure() {
    let project = project();
    project.write("one.csv", "text,label\nsun,dry\nmore sun,dry\n");
    let sizes: String = (0..20).map(|row| format!("{row}.5,{}\n", row % 2)).collect();
    project.write("slip.csv", format!("size,class\n{sizes}4.O,1\n"));
    for (file, flags, expected) in [
        ("texts.csv", "--learner liner", "did you mean `linear`?"),
        ("texts.csv", "--learner python:model.py", "python:FILE.py:NAME"),
        ("texts.csv", "--learner python:absent.py:Model", "cannot read `absent.py`"),
        ("texts.csv", "--learner python:sklearn.svm:SVC --epochs 2", "`--parameter NAME=VALUE`"),
        ("texts.csv", "--learner linear --parameter k=1", "only to `python:`"),
        ("texts.csv", "--learner linear --only 6.1", "unknown relation `6.1`"),
        ("texts.csv", "--learner linear --json texts.csv", "texts.csv"),
        ("one.csv", "--learner linear", "one.csv has 1 label on 2 rows"),
        ("slip.csv", "--learner linear", "slip.csv:22: cannot read `4.O` in `size`"),
        ("numbers.csv", "--learner linear --label kind --attributes kind", "both the label"),
    ] {
        let arguments: Vec<_> = ["relations", file].into_iter().chain(flags.split(' ')).collect();
        project.run(&arguments).exits(2).says(expected);
    }
}

#[test]
fn a_missing_python_is_a_failure_of_the_model() {
    let flags = "relations numbers.csv --learner python:sklearn.svm:SVC --python ./absent";
    project().run(&Vec::from_iter(flags.split(' '))).exits(3).says("name the interpreter");
}

#[test]
fn mutants_of_a_source_need_a_python_learner_and_data_but_no_suite() {
    let project = project();
    project.write("model.py", "");
    for (flags, expected) in [
        ("--source model.py", "--learner"),
        ("sentiment --clouds 2", "cannot be used with"),
        ("sentiment --source model.py --learner python:model.py:M", "cannot be used with"),
        ("--source model.py --learner python:model.py:M --max-length 9", "cannot be used with"),
        ("--source model.py --learner python:model.py:M --only 1.1,7", "unknown relation `7`"),
        ("--source model.py --learner linear", "`--learner python:model.py:NAME`"),
        ("--source other.py --learner python:model.py:M", "cannot read `other.py`"),
        ("--source model.py --learner python:model.py:M --clouds 0", "there is no data set"),
        ("--source model.py --learner python:model.py:M --data sort=numbers.csv", "column `sort`"),
    ] {
        let arguments: Vec<_> = ["mutate"].into_iter().chain(flags.split(' ')).collect();
        project.run(&arguments).exits(2).says(expected);
    }
}
