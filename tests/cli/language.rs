//! A suite's `language`.

use serde_json::json;

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

const GERMAN: &str = "\
text,label
Meine Rechnung ist viel zu hoch und ich verstehe nicht warum.,rechnung
Anna Becker hat die Rechnung aus Hamburg noch nicht bezahlt.,rechnung
Das Paket aus Berlin ist immer noch nicht angekommen.,versand
Wann wird meine Bestellung endlich geliefert?,versand
";

#[test]
fn init_finds_the_language_and_names_what_it_leaves_out() {
    let project = Project::new();
    TinyModel::random(&["rechnung", "versand"], 0).save(project.path("model"));
    project.write("rows.csv", GERMAN);
    let ran = project.run(&["init", "--model", "model", "--data", "rows.csv"]).exits(0);
    ran.shows("The rows' language is `de`")
        .shows("the pack `topics`, the pack `writer`")
        .shows("`contractions made`");
    let ran = project
        .run(&["expand", "suite.yaml", "--format", "jsonl"])
        .exits(0)
        .says("left out, because the suite's language is `de`");
    let cases = ran.lines();
    assert!(!each(&cases, "test").contains(&"contractions made"));
    let variants = |name: &str| {
        Vec::from_iter(
            cases
                .iter()
                .filter(|it| it["test"] == name)
                .filter_map(|it| it["variants"][0].as_str()),
        )
    };
    let remarks = include_str!("../../lexicons/phrases.yaml")
        .lines()
        .find(|it| it.starts_with("small_talk_de"))
        .unwrap();
    let added =
        |text: &&str| text.split_inclusive(['.', '?']).any(|part| remarks.contains(part.trim()));
    assert!(variants("small talk").len() == 4 && variants("small talk").iter().all(added));
    let places = variants("other places");
    assert!(places.len() == 2 && places.iter().all(|text| !GERMAN.contains(text)), "{places:?}");
}

#[test]
fn lexicons_are_those_of_the_language_and_an_english_one_is_refused() {
    let suite = |keys: &str| {
        Project::with_suite(&format!(
            "language: German\ntests:\n- {{name: a, capability: A, {keys}}}"
        ))
    };
    let text = |keys| suite(keys).cases(&[])[0]["text"].clone();
    assert_eq!(text("type: mft, template: '{weekday} {country}', expect: x"), "Montag Ägypten");
    assert_eq!(text("type: mft, template: '{weekday}', expect: x, language: en"), "Monday");
    let refusal = |keys| suite(keys).run(&["expand", "suite.yaml"]).exits(2);
    refusal("type: mft, template: '{positive_adj}', expect: x").says("the shipped one is English");
    refusal("type: inv, cases: [gut], perturb: {any: [typos, contractions]}")
        .says("`contractions` is for English");
}

#[test]
fn a_gate_is_not_lost_with_a_test_that_is_left_out() {
    for (pack, test) in [("writer", "the writer's race"), ("robustness", "contractions made")] {
        let include = json!({pack: {"data": "rows", "override": {test: {"max_failure_rate": 0}}}});
        let suite = json!({"language": "de", "data": {"rows": "rows.csv"}, "include": [include]});
        let project = Project::with_suite(&suite.to_string());
        project.write("rows.csv", GERMAN).run(&["expand", "suite.yaml"]).exits(2).says("this gate");
    }
}

#[test]
fn no_typo_touches_or_makes_a_negation_of_a_shipped_language() {
    let texts = [
        ("de", "nicht keine"),
        ("es", "nunca nada"),
        ("fr", "jamais pas"),
        ("it", "non mai"),
        ("nl", "niet geen"),
        ("pt", "não nunca"),
        ("sv", "inte aldrig"),
    ];
    let variants = |language: &str, text: &str| {
        let test = json!({"name": "a", "capability": "A", "type": "inv", "cases": [text], "perturb": {"any": ["typos", "ocr"]}, "variants": 200});
        let suite = json!({"language": language, "tests": [test]});
        Project::with_suite(&suite.to_string()).cases(&[])[0]["variants"]
            .as_array()
            .unwrap()
            .clone()
    };
    for (language, text) in texts {
        assert!(
            variants(language, text).is_empty() && !variants("en", text).is_empty(),
            "{language}"
        );
    }
    assert!(!variants("fr", "saans").contains(&json!("sans")));
    assert!(variants("en", "saans").contains(&json!("sans")));
}
