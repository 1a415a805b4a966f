//! `run --coverage`, `expand --minimize` and `explore --guide coverage`.

use serde_json::{Value, json};

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

const LSTM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/lstm-1/model");
const LINEAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/trained-1/model");

const MEASURES: [&str; 3] = ["neuron_coverage", "section_coverage", "boundary_coverage"];

/// Each letter is a token, so `max_length` keeps the reference texts cheap.
const SUITE: &str = "
name: Trips
model: {use: model, max_length: 8}
lexicons:
  thing: [flight, seat, crew, meal, gate, bus]
  tone: [good, bad, late, fine]
tests:
  - {name: plain, capability: Words/Plain, type: inv, template: '{tone} {thing}', perturb: typos}
  - {name: loud, capability: Words/Loud, type: inv, template: '{thing}! {tone}', perturb: typos}
  - {name: one, capability: Alone, type: inv, cases: [{original: ok 42, variants: [OK 42]}]}
";

fn project(suite: &str) -> Project {
    let project = Project::with_suite(suite);
    TinyModel::random(&["negative", "positive"], 7).save(project.path("model"));
    project
}

fn coverage(project: &Project, flags: &[&str]) -> Value {
    project.results(&[&["--coverage"], flags].concat())["coverage"].take()
}

fn shares(part: &Value) -> [f64; 3] {
    MEASURES.map(|key| part[key].as_f64().unwrap())
}

/// A suite with one case for each text.
fn listing<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let cases: Vec<_> = texts.into_iter().collect();
    let test = json!({"name": "t", "capability": "C", "type": "mft", "expect": "positive", "cases": cases});
    let model = json!({"use": "model", "max_length": 8});
    json!({"name": "Listed", "model": model, "tests": [test]}).to_string()
}

#[test]
fn a_model_with_two_states_has_the_coverage_that_is_worked_out_by_hand() {
    // Of six units, the first two are ±√3 for a text with no keyword. One keyword makes them and
    // the two of its label ±√1.5. So units 0 and 4 are active for "good", and 2 too for "bad".
    let project = Project::with_suite(&listing(["good"]));
    TinyModel::sentiment().save(project.path("model"));
    let one = coverage(&project, &["--sections", "4"]);
    assert_eq!((&one["neurons"], &one["inputs"]), (&json!(6), &json!(1)));
    assert_eq!(shares(&one), [2.0 / 6.0, 1.0 / 4.0, 0.0]);
    project.write("suite.yaml", listing(["good", "bad"]));
    assert_eq!(shares(&coverage(&project, &[]))[0], 3.0 / 6.0);
    assert_eq!(shares(&coverage(&project, &["--neuron-threshold", "1.25"]))[0], 0.0);
    assert_eq!(shares(&coverage(&project, &["--neuron-threshold", "-2"]))[0], 1.0);
}

#[test]
fn coverage_depends_on_neither_threads_nor_the_cache_nor_the_other_tests() {
    let project = project(SUITE);
    let first = project.results(&["--coverage", "--threads", "1"]);
    let all = &first["coverage"];
    assert_eq!(&coverage(&project, &["--threads", "3"]), all);
    assert_eq!(&coverage(&project, &["--exact", "--no-cache"]), all);
    assert_eq!(all["inputs"], first["inference"]["inputs"]);
    assert_eq!(each(all["layers"].as_array().unwrap(), "name"), ["layer 1", "layer 2", "layer 3"]);
    let capabilities = all["capabilities"].as_array().unwrap();
    assert_eq!(each(capabilities, "name"), ["Words", "Words/Plain", "Words/Loud", "Alone"]);
    for capability in [&capabilities[0], &capabilities[2]] {
        let alone = coverage(&project, &["--only", capability["name"].as_str().unwrap()]);
        assert_eq!(alone["layers"], capability["layers"]);
    }
    assert!(shares(&capabilities[3])[1] < shares(&capabilities[0])[1]);
    let plain = project.results(&["--no-cache"]);
    assert_eq!((plain.get("coverage"), &plain["tests"]), (None, &first["tests"]));
}

#[test]
fn preprocess_changes_the_inputs_and_not_the_ranges() {
    let project = project(&listing(["a trip", "no"]));
    let expected = coverage(&project, &[]);
    let cleaning = r#""use":"model","preprocess":[{"regex":"e","with":""}]"#;
    let suite = listing(["a etripe", "neo"]).replace(r#""use":"model""#, cleaning);
    assert_eq!(coverage(project.write("suite.yaml", suite), &[]), expected);
}

#[test]
fn saved_coverage_is_drawn_again_in_every_report() {
    let project = project(SUITE);
    let ran = project.run(&["run", "suite.yaml", "--coverage", "--json", "saved.json"]).exits(0);
    let saved: Value =
        serde_json::from_slice(&std::fs::read(project.path("saved.json")).unwrap()).unwrap();
    let figures = shares(&saved["coverage"]["layers"][1]).map(|it| format!("{:.1}%", 100.0 * it));
    let ran = ran.shows(&format!("layer 2 12 {}", figures.join(" "))).shows("Alone 2");
    let report =
        |flags: &[&str]| project.run(&[&["report", "saved.json"], flags].concat()).exits(0);
    assert_eq!(report(&[]).stdout, ran.stdout);
    report(&["--markdown", "-"]).shows(&format!("| layer 2 | 12 | {} |", figures.join(" | ")));
    report(&["--html", "-"]).shows(r#""coverage":{"threshold":0.5,"sections":10,"#);
}

#[test]
fn an_lstm_has_three_layers_and_stands_beside_a_transformer() {
    let project = project(SUITE);
    let flags = ["run", "suite.yaml", "--coverage", "--model", LSTM, "--model", "model"];
    let ran = project.run(&flags).exits(0);
    ran.shows("first BiLSTM").shows("self-attention").shows("second BiLSTM").shows("layer 3");
}

#[test]
fn a_model_that_shows_no_neurons_is_refused_before_it_is_started() {
    let project = project(SUITE);
    for model in ["cmd:touch started", "ensemble:model,model", LINEAR] {
        for flags in [
            &["run", "suite.yaml", "--coverage"][..],
            &["expand", "suite.yaml", "--minimize"],
            &["explore", "suite.yaml", "--guide", "coverage"],
        ] {
            let ran = project.run(&[flags, &["--model", model]].concat());
            ran.exits(2).says("coverage needs a model's neurons");
        }
    }
    assert!(!project.path("started").exists());
}

#[test]
fn flags_that_cannot_be_honoured_are_refused() {
    let project = project(SUITE);
    for (flags, says) in [
        (&["run", "suite.yaml", "--coverage", "--shard", "1/2"][..], "cannot be used with"),
        (&["run", "suite.yaml", "--sections", "5"], "--coverage"),
        (&["run", "suite.yaml", "--coverage", "--sections", "0"], "1..=1000"),
        (&["run", "suite.yaml", "--coverage", "--neuron-threshold", "nan"], "give a number"),
        (&["expand", "suite.yaml", "--model", "model"], "--minimize"),
        (&["run", "sentiment", "--only", "reviews", "--coverage"], "measured on tests"),
    ] {
        project.run(flags).exits(2).says(says);
    }
}

#[test]
fn minimized_cases_are_fewer_and_have_the_same_coverage() {
    let project = project(SUITE);
    let (all, kept) = (project.cases(&[]), project.cases(&["--minimize"]));
    assert!(2 * kept.len() < all.len(), "{} of {}", kept.len(), all.len());
    assert!(all.iter().filter(|case| kept.contains(case)).eq(&kept));
    assert_eq!(project.cases(&["--minimize", "--threads", "1"]), kept);

    let whole = coverage(&project, &[]);
    let ran = project.run(&["expand", "suite.yaml", "--minimize"]).exits(0);
    let ran = ran.says(&format!("kept {} of {} cases", kept.len(), all.len()));
    project.write("suite.yaml", listing(ran.stdout.lines()));
    assert_eq!(coverage(&project, &[])["layers"], whole["layers"]);
}

#[test]
fn of_cases_that_the_model_reads_alike_one_is_kept() {
    let project = project(&listing(["a trip", "A  TRIP", "zzz 99", "a Trip"]));
    let ran = project.run(&["expand", "suite.yaml", "--minimize"]).exits(0);
    assert_eq!(ran.says("near-minimal, as at least 1").stdout, "a trip\nzzz 99\n");
}

#[test]
fn no_case_is_dropped_for_reaching_nothing_when_the_model_could_not_answer_it() {
    let project = project(&listing(["good", "zyzzyva"]));
    // No reference text has this word, so only that one input gets no answer.
    let mut model = TinyModel::keywords(&[("negative", &["zyzzyva"]), ("positive", &["good"])]);
    let (token, tokens) =
        (model.vocabulary.iter().position(|it| it == "zyzzyva").unwrap(), model.vocabulary.len());
    let embeddings = model.tensor("bert.embeddings.word_embeddings.weight");
    embeddings[token * (embeddings.len() / tokens)] = f32::NAN;
    model.save(project.path("model"));
    let ran = project.run(&["expand", "suite.yaml", "--minimize"]).exits(3);
    assert_eq!(ran.says("1 input got no valid answer").stdout, "");
}

#[test]
fn the_coverage_guide_keeps_only_some_chains_and_the_same_on_any_threads() {
    let project = project(SUITE);
    let flags =
        ["explore", "suite.yaml", "--guide", "coverage", "--find", "flips", "--budget", "120"];
    let found = |threads| {
        project.run(&[&flags[..], &["--json", "-", "--threads", threads]].concat()).exits(0).json()
    };
    let first = found("1");
    assert_eq!(found("3"), first);
    let growth = &first["flips"]["coverage"];
    let [kept, tried] = ["kept", "tried"].map(|key| growth[key].as_u64().unwrap());
    assert!(0 < kept && kept < tried, "{growth}");
    assert!(shares(&growth["before"])[1] < shares(&growth["after"])[1], "{growth}");
    project.run(&flags).exits(0).shows(&format!("{kept} of {tried} chains raised coverage"));
}
