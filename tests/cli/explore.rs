//! `checklist explore`.

use serde_json::Value;

use crate::support::{Project, Ran, counts, each};
use crate::tiny_model::TinyModel;

const SUITE: &str = "
name: Trips
model: model
data: {trips: trips.csv}
tests:
  - {name: typos, capability: Robustness, type: inv, data: trips, perturb: typos}
  - {name: links, capability: Robustness, type: inv, data: trips, perturb: urls}
evaluate: [{data: trips}]
";

/// The model counts words, so it is wrong wherever "hardly" turns praise around.
fn project() -> Project {
    let project = Project::with_suite(SUITE);
    TinyModel::sentiment().save(project.path("model"));
    let rows = (0..160).map(|n| {
        let (words, label) = [
            ("was wonderful", "positive"),
            ("was terrible", "negative"),
            ("was wonderful and great", "positive"),
            ("was hardly wonderful", "negative"),
            ("was late", "negative"),
            ("was hardly great", "negative"),
            ("was awful", "negative"),
        ][n % 7];
        format!("Trip {n} {words} on the whole,{label}\n")
    });
    project.write("trips.csv", format!("text,label\n{}", rows.collect::<String>()));
    project
}

fn explore(project: &Project, flags: &[&str]) -> Ran {
    project.run(&[&["explore", "suite.yaml"], flags].concat())
}

/// Asserts that every case of a saved suite fails, and gives the names of its tests.
#[track_caller]
fn all_fail(project: &Project, suite: &str) -> Vec<String> {
    let results = project.run(&["run", suite, "--json", "-", "--trust"]).exits(0).json();
    let tests = results["tests"].as_array().unwrap();
    for test in tests {
        assert!(matches!(counts(test), [0, (1..), 0, 0]), "{test}");
    }
    each(tests, "name").into_iter().map(str::to_owned).collect()
}

#[test]
fn it_reports_flips_slices_and_anchors_and_saves_them_as_a_suite_that_fails() {
    let project = project();
    std::fs::create_dir(project.path("kept")).unwrap();
    explore(&project, &["--budget", "5000", "--samples", "160", "--save", "kept/found.yaml"])
        .exits(0)
        .shows("typos: ")
        .shows("- [wonderful] + [w")
        .shows("has \"hardly\" Wrong on")
        .shows("POSITIVE: wonderful (20/20), great (20/20)")
        .says("checklist run kept/found.yaml");
    let saved = std::fs::read_to_string(project.path("kept/found.yaml")).unwrap();
    assert!(saved.starts_with("# yaml-language-server: $schema="), "{saved}");
    let names = all_fail(&project, "kept/found.yaml");
    assert_eq!(names[..4], ["typos", "trips: has \"hardly\"", "adding wonderful", "adding great"]);
}

#[test]
fn the_same_seed_gives_the_same_findings_whatever_the_cache_or_threads() {
    let project = project();
    let found = |flags: &[&str]| {
        explore(&project, &[&["--budget", "300", "--json"], flags].concat()).exits(0).stdout
    };
    let first = found(&["--threads", "1"]);
    assert_eq!(found(&["--threads", "3"]), first);
    assert_eq!(found(&["--no-cache"]), first);
    let other: Value = serde_json::from_str(&found(&["--seed", "1"])).unwrap();
    assert_ne!(other["flips"], serde_json::from_str::<Value>(&first).unwrap()["flips"]);
}

#[cfg(unix)]
#[test]
fn a_process_that_gives_only_labels_is_never_asked_past_the_budget() {
    let project = project();
    project.write(
        "model.sh",
        r#"while read -r line; do
  echo "$line" >> asked
  case "$line" in *wonderful*) echo '{"label": "positive"}';; *) echo '{"label": "negative"}';; esac
done"#,
    );
    let flags = ["--model", "cmd:sh model.sh", "--budget", "250", "--json", "--save", "found.yaml"];
    let found = explore(&project, &flags).exits(0).says("found.yaml --trust").json();
    let asked = std::fs::read_to_string(project.path("asked")).unwrap().lines().count();
    assert!(asked <= 250 && found["predictions"]["total"] == asked, "{asked}");
    assert_eq!(found["flips"]["groups"][0]["failures"][0]["shortest"]["original"], "wonderful");
    all_fail(&project, "found.yaml");
}

#[cfg(unix)]
#[test]
fn the_noise_of_a_model_is_no_finding() {
    let project = project();
    // Whatever the text, one answer in seven is the other label.
    let script = r#"n=0; while read -r x; do n=$((n + 1))
if [ $((n % 7)) = 0 ]; then echo '{"label": "negative"}'; else echo '{"label": "positive"}'; fi; done"#;
    project.write("model.sh", script);
    let flags = ["--model", "cmd:sh model.sh", "--find", "flips", "--budget", "250"];
    assert_eq!(explore(&project, &flags).exits(3).says("may be noise").stdout, "");
}

#[test]
fn a_search_of_nothing_does_not_exit_with_0() {
    let project = project();
    let test = "{name: t, capability: C, type: inv, cases: [FINE], perturb: {case: {to: upper}}}";
    project.write("suite.yaml", format!("model: model\ntests: [{test}]"));
    explore(&project, &["--find", "flips"]).exits(2).says("nothing could be searched");
}

#[test]
fn a_saved_suite_keeps_any_text_and_how_the_model_was_served() {
    let odd = "{x} $y \"#: \\ \u{1b}[2J\u{85}\u{2028}\u{feff}*a\n- null";
    let project = Project::with_suite(&format!(
        "
name: \"Odd: #1\\nname\"
fields: [text, original]
model: {{use: model, max_length: 40, label_map: {{NEGATIVE: 'no', POSITIVE: '007'}}, preprocess: [{{regex: 'sup\\w+', with: good}}]}}
tests:
  - name: \"a: b\\n#\"
    capability: C
    type: inv
    cases: [{{text: superb, original: it}}]
    perturb: {{replace: {{superb: {}}}}}",
        serde_json::to_string(odd).unwrap().replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028").replace('\u{feff}', "\\ufeff")
    ));
    TinyModel::sentiment().save(project.path("model"));
    let ran =
        explore(&project, &["--find", "flips", "--save", "found.yaml"]).exits(0).shows("007 → no");
    assert!(!ran.stdout.contains('\u{1b}'));
    assert_eq!(all_fail(&project, "found.yaml"), ["a: b\n#"]);
    let cases = project.run(&["expand", "found.yaml", "--format", "jsonl"]).exits(0).lines();
    assert_eq!(cases[0]["variants"][0]["text"], odd);
}

#[test]
fn only_narrows_the_search_and_nothing_is_saved_if_nothing_is_found() {
    let project = project();
    let flags = ["--only", "links", "--find", "flips", "--budget", "100", "--save", "found.yaml"];
    explore(&project, &flags).exits(0).shows("flipped 0 of").says("nothing was found");
    assert!(!project.path("found.yaml").exists());
}

#[test]
fn what_cannot_be_searched_is_refused_with_a_cure() {
    let project = project();
    explore(&project, &["--budget", "0"]).exits(2);
    explore(&project, &["--save", "suite.yaml"]).exits(2).says("the command reads that file");
    explore(&project, &["--model", "predictions:trips.csv"]).exits(2).says("name the model itself");
    explore(&project, &["--only", "trips", "--find", "flips"]).exits(2).says("no edits to chain");
    project.write("suite.yaml", "task: generation\ntests: [{name: t, capability: C, type: inv, cases: [Hello], perturb: typos}]");
    explore(&project, &["--model", "cmd:cat"]).exits(2).says("needs a classifier");
}

#[test]
fn rows_that_a_trained_model_has_seen_are_not_searched() {
    let project = project();
    project.run(&["train", "trips.csv", "--arch", "linear", "--out", "trained"]).exits(0);
    let searched = |more: &[&str]| {
        let flags = ["--model", "trained", "--budget", "600", "--json"];
        let found = explore(&project, &[&flags[..], more].concat()).exits(0).json();
        [&found["slices"][0]["rows"], &found["flips"]["texts"]].map(|it| it.as_u64().unwrap())
    };
    let [rows, texts] = searched(&[]);
    assert!(rows <= 40 && texts <= rows, "{rows}, {texts}");
    assert_eq!(searched(&["--include-seen"])[0], 160);
}
