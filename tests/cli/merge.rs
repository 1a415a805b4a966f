//! `run --shard` and `merge`, held to the results of one run.

mod models;
mod refusals;

use serde_json::{Value, json};

use crate::fake::{Fake, respond};
use crate::support::{Project, Ran};
use crate::tiny_model::TinyModel;

/// Every type of test, cases that share inputs, a test of one case, gates, and an evaluation.
const SUITE: &str = "
name: Shops
labels: [negative, neutral, positive]
neutral: band
model: model
max_failure_rate: 0.9
lexicons: {thing: [seat, crew, meal, film], good: [good, great, odd]}
data: {rows: {file: rows.csv, text: text, label: label, id: id}}
tests:
- {name: praise, capability: Words/Plain, type: mft, template: 'The {thing} was {good}.', expect: positive}
- {name: denial, capability: Words/Denied, type: mft, template: 'not {good} {thing}', samples: 7, expect: negative, max_failure_rate: 0.1}
- {name: lone, capability: Words, type: mft, cases: [good bad], expect: neutral}
- {name: typos, capability: Noise, type: inv, data: rows, perturb: typos, variants: 2}
- {name: things, capability: Noise, type: inv, template: '{good} {thing}', vary: thing}
- {name: blame, capability: Noise, type: dir, data: rows, perturb: {append: awful}, expect: {not_up: positive}}
evaluate:
- {name: held-out, data: rows, top_k: [1, 2], slices: [shop], perturb: {each: [typos, {append: bad}]}, min_top_k: {1: 0.3}}
";

/// Some rows repeat a text, and some run past the 64 tokens that the model reads.
fn rows(labels: [&str; 2]) -> String {
    let row = |row: usize| {
        let (word, label) = (["good", "bad", "so so"][row % 3], labels[row % 4 / 3]);
        let tail = " and".repeat(if row.is_multiple_of(7) { 70 } else { row % 5 });
        format!("r{row},shop {},a {word} visit{tail},{label}\n", row % 4)
    };
    "id,shop,text,label\n".to_owned() + &(0..24).map(row).collect::<String>()
}

fn project() -> Project {
    let project = Project::with_suite(SUITE);
    project.write("rows.csv", rows(["positive", "negative"]));
    TinyModel::sentiment().save(project.path("model"));
    project
}

/// Runs shard `part`, and saves it as `name`.
fn shard(project: &Project, part: &str, name: &str, flags: &[&str]) -> Ran {
    project.run(&[&["run", "suite.yaml", "--shard", part, "--json", name], flags].concat())
}

/// The names of the files of every shard, the last first.
fn shards(project: &Project, of: usize, flags: &[&str]) -> Vec<String> {
    let save = |number| {
        let name = format!("{number}.json");
        let ran = shard(project, &format!("{number}/{of}"), &name, flags);
        assert!(matches!(ran.code, Some(0 | 3)), "{ran:?}");
        name
    };
    (1..=of).rev().map(save).collect()
}

fn merge(project: &Project, files: &[impl AsRef<str>], flags: &[&str]) -> Ran {
    let files: Vec<_> = files.iter().map(AsRef::as_ref).collect();
    project.run(&[&["merge"], &files[..], flags].concat())
}

fn untimed(ran: &Ran) -> Value {
    let mut results = ran.json();
    results["timing"].take();
    results.pointer_mut("/usage/latency").map(Value::take);
    results
}

/// Asserts that `of` shards merge into the JSON and the exit code of one run, and gives that JSON.
#[track_caller]
fn same_as_one_run(project: &Project, of: usize, flags: &[&str]) -> Value {
    let one = project.run(&[&["run", "suite.yaml", "--json", "-"], flags].concat());
    let merged = merge(project, &shards(project, of, flags), &["--json"]);
    assert_eq!(merged.code, one.code, "{}", merged.stderr);
    let (mut merged, whole) = (untimed(&merged), untimed(&one));
    // Each shard of a model that writes also pays for six shared inputs, three times over.
    if let Some(calls) = whole["usage"]["calls"].as_u64() {
        for key in ["calls", "input_tokens", "output_tokens"] {
            let spent = whole["usage"][key].as_u64().unwrap();
            assert_eq!(merged["usage"][key], spent + spent / calls * 18 * of as u64, "{key}");
            merged["usage"][key] = json!(spent);
        }
    }
    // As text, so that the order of the keys counts too.
    assert_eq!(merged.to_string(), whole.to_string());
    one.json()
}

#[track_caller]
fn assert_notices(results: &Value, expected: &[&str]) {
    let notices = results["notices"].to_string();
    assert!(expected.iter().all(|words| notices.contains(words)), "{notices}");
}

#[test]
fn merged_shards_are_one_run_in_every_key_but_the_times() {
    let project = project();
    let results = same_as_one_run(&project, 3, &["--no-cache"]);
    assert!(results["gates"].as_array().unwrap().iter().any(|gate| gate["met"] == false));
    assert!(results["inference"]["truncated"].as_u64() > Some(0));
    assert!(results["evaluations"][0]["perturbations"][1]["unchanged"].as_u64() > Some(0));
    same_as_one_run(&project, 1, &["--no-cache", "--exact", "--samples", "5", "--seed", "9"]);
}

#[test]
fn shards_may_outnumber_the_cases() {
    let flags = ["--no-cache", "--only", "lone,held-out", "--samples", "2"];
    assert_eq!(same_as_one_run(&project(), 6, &flags)["evaluations"][0]["rows"], 2);
}

#[test]
fn an_answer_counts_as_cached_only_if_no_shard_computed_it() {
    let project = project();
    let inference =
        || merge(&project, &shards(&project, 2, &[]), &["--json"]).json()["inference"].take();
    assert_eq!(inference()["cached"], 0);
    let warm = inference();
    assert_eq!(warm, project.run(&["run", "suite.yaml", "--json"]).json()["inference"]);
    assert!(warm["cached"].as_u64() >= warm["inputs"].as_u64());
}

#[test]
fn a_multi_label_model_merges() {
    let (project, mut model) = (project(), TinyModel::sentiment());
    model.config["problem_type"] = json!("multi_label_classification");
    model.save(project.path("model"));
    let suite = SUITE.replace("neutral: band", "").replace(", neutral,", ",");
    project.write("suite.yaml", suite.replace("expect: neutral", "expect: negative"));
    let results = same_as_one_run(&project, 2, &["--no-cache"]);
    assert_eq!(results["tests"][0]["cases"][0]["prediction"]["multi_label"], true);
}

#[test]
fn the_rows_that_a_model_has_seen_are_skipped_and_counted_once() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/trained-1");
    let project = Project::with_suite(
        "data: {bugs: {file: rows.csv, text: [summary, description], label: component}}\n\
         evaluate: [{name: new, data: bugs}]",
    );
    project.write("rows.csv", std::fs::read(format!("{fixture}/rows.csv")).unwrap());
    let results =
        same_as_one_run(&project, 2, &["--no-cache", "--model", &format!("{fixture}/model")]);
    assert_notices(&results, &["skipped 12 rows"]);
}

#[test]
fn the_order_of_numbered_labels_is_checked_on_the_whole() {
    let project = project();
    project.write(
        "suite.yaml",
        "model: model\ndata: {rows: {file: rows.csv, text: text, label: label}}\n\
         evaluate: [{name: held-out, data: rows, samples: 12}]",
    );
    // The model has `NEGATIVE` first.
    let rows: String = (0..12).map(|row| format!("good {row},0\nbad {row},1\n")).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));
    for shard in ["1", "2"] {
        let flags = ["--shard", &format!("{shard}/2"), "--json", &format!("{shard}.json")];
        project.run(&[&["run", "suite.yaml"], &flags[..]].concat()).exits(0);
    }
    project.run(&["merge", "1.json", "2.json"]).exits(2).says("may be in another order");
}

#[test]
fn labels_alone_and_errored_cases_merge_with_their_notices_and_exit_code() {
    let server = Fake::start(|asked| match asked.body.to_string() {
        text if text.contains("not odd") => respond("200 OK", json!({"label": "perhaps"})),
        text if text.contains("good") => respond("200 OK", json!({"label": "positive"})),
        _ => respond("200 OK", json!({"label": "negative"})),
    });
    let flags = ["--model", &server.url, "--model-format", "plain", "--samples", "7"];
    let results = same_as_one_run(&project(), 2, &flags);
    assert!(results["tests"][1]["errored"].as_u64() > Some(0));
    assert_notices(
        &results,
        &["has no top-k past 1", "1 test of probabilities", "never said neutral"],
    );
}

#[test]
fn a_model_that_orders_its_labels_by_the_first_answer_has_one_order_in_every_shard() {
    let server = Fake::start(|asked| {
        let is_good = asked.body.to_string().contains("good");
        let [first, second] = if is_good { ["up", "down"] } else { ["down", "up"] };
        respond("200 OK", json!({"label": first, "probabilities": {first: 0.75, second: 0.25}}))
    });
    let project = Project::with_suite(
        "tests: [{name: t, capability: C, type: mft, cases: [good, a, b, c, d, e], expect: up}]",
    );
    same_as_one_run(&project, 3, &["--model", &server.url, "--model-format", "plain"]);
}

#[test]
fn a_generation_suite_merges_with_its_usage_and_counts_the_calls_that_were_made() {
    let server = Fake::start(|asked| {
        let message = asked.body["messages"].as_array().unwrap().last().unwrap();
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 3});
        let choice = json!({"message": message, "finish_reason": "length"});
        respond("200 OK", json!({"choices": [choice], "usage": usage}))
    });
    let suite = "task: generation\nrepeats: 1\nmodel: {parameters: {max_tokens: 3}}\n\
        lexicons: {n: [0, 1, 2, 3, 4, 5, 6, 7]}\ntests:\n\
        - {name: echo, capability: C, type: mft, template: 'a {n}', repeats: 2, expect: {contains: '{n}'}}\n\
        - {name: same, capability: C, type: inv, template: {original: 'b {n}', variants: ['c {n}']}, expect: same}";
    let (project, model) = (Project::with_suite(suite), format!("openai:m@{}", server.url));
    let results = same_as_one_run(&project, 3, &["--model", &model]);
    assert_eq!(results["usage"]["input_tokens"], 320);
    assert_notices(&results, &["32 answers ended at the limit"]);

    // One original for all: each shard pays for it.
    project.write("suite.yaml", suite.replace("'b {n}'", "b"));
    let before = server.asked().len();
    let usage =
        merge(&project, &shards(&project, 3, &["--model", &model]), &["--json"]).json()["usage"]
            .take();
    assert_eq!(usage["answers"], 16 + 1 + 8);
    assert_eq!(usage["calls"], server.asked().len() - before);
}

#[test]
fn merge_writes_every_report_as_run_does_and_compares_with_a_baseline() {
    let project = project();
    let files = shards(&project, 2, &[]);
    let written =
        ["--full", "--markdown", "a.md", "--csv", "a.csv", "--junit", "a.xml", "--html", "a.html"];
    let read =
        || ["a.md", "a.csv"].map(|name| std::fs::read_to_string(project.path(name)).unwrap());
    let merged = (merge(&project, &files, &written).exits(1).stdout, read());
    assert!(project.path("a.xml").exists() && project.path("a.html").exists());
    let one = project.run(&[&["run", "suite.yaml"], &written[..]].concat());
    assert_eq!(merged, (one.stdout, read()));

    TinyModel::keywords(&[("negative", &["not", "bad"]), ("positive", &["was", "visit"])])
        .save(project.path("better"));
    project.run(&["run", "suite.yaml", "--model", "better", "--json", "old.json"]);
    let flags = ["--baseline", "old.json", "--json"];
    let one = project.run(&[&["run", "suite.yaml"], &flags[..]].concat());
    let comparison = merge(&project, &files, &flags).exits(1).json()["comparison"].take();
    assert!(comparison["tests"][0]["newly_failing"].as_u64() > Some(0));
    assert_eq!(comparison, one.json()["comparison"]);
    merge(&project, &files, &["--json", "1.json"]).exits(2).says("the command reads that file");
}
