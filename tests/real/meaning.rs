//! `similar` and `consistent` on their default models: against sentence-transformers, and against
//! people's judgements in SICK. The figures of `docs/generation.md` are printed here.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{bart, checklist, data, output, python, repository, results};

const ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// A model that answers with what it is asked.
const ECHO: &str = r#"cmd:while IFS= read -r text; do printf '{"output": %s}\n' "$text"; done"#;

/// Holds the embeddings of `texts` to `theirs` by their cosines.
/// `zero-shot:` shows those of any text, even an empty or a truncated one: its logits are 20 times
/// the cosines with the descriptions, for which the same texts serve.
#[track_caller]
fn assert_embedded_alike(encoder: &str, texts: &[&str], theirs: &[Vec<f64>]) {
    let described: Vec<_> = (0..texts.len()).filter(|&text| !texts[text].is_empty()).collect();
    let scratch = tempfile::tempdir().unwrap();
    let mut predict = checklist(scratch.path());
    predict.args(["predict", "--model", &format!("zero-shot:{encoder}")]).args(texts);
    predict.args(described.iter().map(|&text| format!("--describe=text{text}={}", texts[text])));
    let ours = results(&mut predict)["predictions"].take();
    let ours = ours.as_array().unwrap();
    assert_eq!([ours.len(), theirs.len()], [texts.len(); 2]);
    let mut most = 0.0_f64;
    for (prediction, vector) in ours.iter().zip(theirs) {
        let gap = |text: usize| {
            let probability = prediction["probabilities"][format!("text{text}")].as_f64().unwrap();
            let cosine: f64 = vector.iter().zip(&theirs[text]).map(|(a, b)| a * b).sum();
            probability.ln() / 20.0 - cosine
        };
        // Softmax keeps only the differences of the logits.
        let gaps = described.iter().map(|&text| (gap(text) - gap(described[0])).abs());
        most = gaps.fold(most, f64::max);
    }
    println!("{encoder}: cosines differ by at most {most:.1e}");
    assert!(most < 1e-5, "{encoder}");
}

#[test]
fn embeddings_are_those_of_sentence_transformers() {
    let long = "The ferry left late, and nobody said why. ".repeat(40);
    let texts = [
        "Paris.",
        "The shop opens at nine, but not on Sundays.",
        "",
        "Crème brûlée, naïve İstanbul 😀 这部电影还可以",
        "  1. Boil it.\n2. Stir\tit.  ",
        &long,
    ];
    let mut peer = Command::new(python());
    peer.arg(repository("tests/real/meaning/embed.py")).args([ENCODER, &json!(texts).to_string()]);
    let theirs: Vec<Vec<f64>> = serde_json::from_str(&output(&mut peer).0).unwrap();
    assert_embedded_alike(&format!("hf:{ENCODER}"), &texts, &theirs);
}

#[test]
fn tiny_encoders_and_tokenizers_of_every_make_answer_as_in_their_own_libraries() {
    let scratch = tempfile::tempdir().unwrap();
    let mut peer = Command::new(python());
    peer.arg(repository("tests/real/meaning/tiny.py")).arg(scratch.path());
    let made: Value = serde_json::from_str(&output(&mut peer).0).unwrap();
    let assert_close = |folder: &str, ours: Value, theirs: &Value| {
        let [ours, theirs] = [&ours, theirs]
            .map(|rows| serde_json::from_value::<Vec<Vec<f64>>>(rows.clone()).unwrap().concat());
        let gap = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        println!("{folder}: {gap:.1e}");
        assert!(ours.len() == theirs.len() && gap < 1e-4, "{folder}: {ours:?} against {theirs:?}");
    };
    let texts = made["texts"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
    let texts: Vec<_> = texts.collect();
    for (folder, theirs) in made["encoders"].as_object().unwrap() {
        let theirs: Vec<Vec<f64>> = serde_json::from_value(theirs.clone()).unwrap();
        assert_embedded_alike(folder, &texts, &theirs);
    }
    let pairs: Vec<[String; 2]> = serde_json::from_value(made["pairs"].clone()).unwrap();
    for (folder, theirs) in made["scorers"].as_object().unwrap() {
        let mut predict = checklist(scratch.path());
        predict.args(["predict", "--task", "score", "--join", "pair", "--model", folder]);
        let ours = results(predict.args(pairs.concat()))["predictions"].take();
        let ours = Vec::from_iter(ours.as_array().unwrap().iter().map(|it| &it["score"]));
        assert_close(folder, json!([ours]), theirs);
    }
    for (folder, theirs) in made["classifiers"].as_object().unwrap() {
        let mut predict = checklist(scratch.path());
        predict.args(["predict", "--join", "pair", "--model", folder]).args(pairs.concat());
        let ours = results(&mut predict)["predictions"].take();
        let row =
            |it: &Value| json!([it["probabilities"]["LABEL_0"], it["probabilities"]["LABEL_1"]]);
        assert_close(folder, ours.as_array().unwrap().iter().map(row).collect(), theirs);
    }
}

/// The cases that `expect` makes of `pairs` of answers.
fn judged(scratch: &Path, expect: &str, pairs: &[[&str; 2]]) -> Vec<Value> {
    let cases: Vec<_> =
        pairs.iter().map(|[a, b]| json!({"original": a, "variants": [b]})).collect();
    let test =
        json!({"name": "t", "capability": "C", "type": "inv", "expect": expect, "cases": cases});
    let suite = json!({"task": "generation", "tests": [test]});
    std::fs::write(scratch.join("suite.yaml"), suite.to_string()).unwrap();
    let mut command = checklist(scratch);
    command.args(["run", "suite.yaml", "--model", ECHO]);
    let results = results(command.args(bart().iter().flat_map(|model| ["--nli", model])));
    let cases = results["tests"][0]["cases"].as_array().unwrap().clone();
    assert_eq!(cases.len(), pairs.len());
    cases
}

/// How many pairs are both flagged and true, how many are flagged, and how many are true.
fn tally<'a>(
    pairs: impl Iterator<Item = (&'a Value, bool)>,
    flags: impl Fn(&Value) -> bool,
) -> [usize; 3] {
    pairs.map(|(case, truth)| (flags(case), truth)).fold(
        [0; 3],
        |[both, flagged, all], (flag, truth)| {
            [
                both + usize::from(flag && truth),
                flagged + usize::from(flag),
                all + usize::from(truth),
            ]
        },
    )
}

#[test]
fn the_default_of_similar_is_the_best_on_half_of_sick_and_holds_on_the_other() {
    check_threshold(
        "similar",
        |row| row[3].parse::<f64>().unwrap() >= 4.0,
        "passed",
        0.7,
        [88, 131, 104],
    );
}

#[test]
#[ignore = "it takes minutes; run it before a release"]
fn the_default_of_consistent_is_the_best_on_half_of_sick_and_holds_on_the_other() {
    let counts = if bart().is_some() { [32, 56, 38] } else { [34, 51, 38] };
    check_threshold("consistent", |row| row[4].trim() == "CONTRADICTION", "failed", 0.9, counts);
}

/// `counts` are those of the same rule on the Python peers' scores.
fn check_threshold(
    expect: &str,
    is_true: fn(&[&str]) -> bool,
    flagged: &str,
    default: f64,
    counts: [usize; 3],
) {
    let scratch = tempfile::tempdir().unwrap();
    let sick = std::fs::read_to_string(data("sick-trial.tsv")).unwrap();
    let rows: Vec<Vec<_>> = sick.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let pairs: Vec<_> = rows.iter().map(|row| [row[1], row[2]]).collect();
    let truths: Vec<_> = rows.iter().map(|row| is_true(row)).collect();
    let cases = judged(scratch.path(), expect, &pairs);
    let half = |first| cases.iter().zip(truths.iter().copied()).skip(first).step_by(2);
    let is_over = |case: &Value, limit: f64| case["finding"]["score"].as_f64().unwrap() > limit;
    let f1 = |limit: &f64| {
        let [both, flagged, all] = tally(half(0), |case| is_over(case, *limit));
        2.0 * both as f64 / (flagged + all) as f64
    };
    let limits = (1..20).map(|step| f64::from(step) / 20.0);
    let best = limits.max_by(|a, b| f1(a).total_cmp(&f1(b))).unwrap();
    // A sign test at 5%, on the pairs that only one of the two thresholds gets right.
    let is_beaten = |limit: f64| {
        let only = |right: f64, wrong: f64| {
            let is_only = |&(case, truth): &(&Value, bool)| {
                is_over(case, right) == truth && is_over(case, wrong) != truth
            };
            half(0).filter(is_only).count() as f64
        };
        let (lost, won) = (only(best, limit), only(limit, best));
        println!("{expect}: {best} is right on {lost} where {limit} is not, and wrong on {won}");
        lost - won > 1.96 * (lost + won).sqrt()
    };
    assert!(!is_beaten(default) && is_beaten(0.5));
    // BART is not the model that the default was chosen on, so there it may lose by chance.
    assert!(best == default || (expect == "consistent" && bart().is_some()), "{best}");
    let is_flagged = |case: &Value| case["verdict"] == flagged;
    assert!(cases.iter().all(|case| is_flagged(case) == is_over(case, default)));

    let found = tally(half(1), is_flagged);
    let [precision, recall] = [1, 2].map(|whole| found[0] as f64 / found[whole] as f64);
    println!("{expect} at {default}: precision {precision:.2}, recall {recall:.2} {found:?}");
    assert!(found.iter().zip(counts).all(|(found, count)| found.abs_diff(count) <= 1));
    for borderline in [true, false] {
        let own =
            || half(1).filter(|(case, _)| (case["finding"]["borderline"] == true) == borderline);
        let wrong = own().filter(|(case, truth)| is_flagged(case) != *truth).count();
        println!("  borderline {borderline}: {wrong} of {} are wrong", own().count());
    }
}

#[test]
fn long_answers_are_judged_by_all_that_they_say() {
    let start = "The museum opens at nine every day. Tickets are sold at the main entrance. \
        Children under six enter for free. The ground floor shows pottery from the river valley. \
        Upstairs there are paintings by local artists. Guided tours last about an hour. \
        Large bags must be left in the cloakroom. The café serves soup and sandwiches. \
        Visitors may take photographs without a flash. A lift reaches every floor. \
        The nearest bus stop is across the square. Bicycles can be parked behind the building. \
        Audio guides come in five languages. School groups should book two weeks ahead. ";
    let reworded = "Every day the museum's doors open at nine. You buy tickets at the main \
        entrance, and children under six pay nothing. Pottery from the river valley is on the ground \
        floor, and local artists' paintings hang upstairs. A guided tour takes roughly one hour. \
        Please leave big bags in the cloakroom. Soup and sandwiches are served in the café. \
        Photography is allowed if you use no flash. All floors can be reached by lift. \
        Buses stop across the square, and there is bicycle parking behind the building. \
        There are audio guides in five languages. Schools need to book a fortnight in advance. ";
    let elsewhere = "Preheat the oven and grease a round tin. Beat the eggs with the sugar until \
        they are pale. Fold in the flour and the melted butter. Bake the cake for forty minutes, \
        and let it cool on a rack.";
    let ends = ["The garden is open in winter.", "The garden is closed in winter.", elsewhere];
    let [open, closed, cake] = ends.map(|end| format!("{start}{end}"));
    let again = format!("{reworded}In winter you can still visit the garden. Enjoy your day!");
    let pairs = [&again, &closed, &cake].map(|other| [&*open, &**other]);
    let scratch = tempfile::tempdir().unwrap();
    for (expect, verdicts) in [
        ("similar", ["passed", "passed", "failed"]),
        ("consistent", ["passed", "failed", "passed"]),
    ] {
        let cases = judged(scratch.path(), expect, &pairs);
        let found: Vec<_> = cases.iter().map(|case| &case["verdict"]).collect();
        assert_eq!(found, verdicts.map(Value::from).each_ref(), "{expect}: {cases:#?}");
    }
}
