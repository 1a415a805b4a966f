use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Project, each};

fn listed(arguments: &[&str]) -> Vec<Value> {
    let mut json =
        Project::new().run(&[&["list"], arguments, &["--json"]].concat()).exits(0).json();
    serde_json::from_value(json[arguments[0]].take()).unwrap()
}

#[test]
fn every_shipped_pack_and_suite_is_listed_with_a_case_of_each_test() {
    for folder in ["templates", "suites"] {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> =
            names.filter_map(|name| Some(name.strip_suffix(".yaml")?.to_owned())).collect();
        names.sort();
        let items = listed(&[folder]);
        assert_eq!(each(&items, "name"), names);
        for item in &items {
            let tests = item["tests"].as_array().unwrap_or_else(|| panic!("{item}"));
            assert!(
                item["description"] != "" && tests.iter().all(|test| test["example"].is_object()),
                "{item}"
            );
        }
    }
    let shown = Project::new().run(&["list", "packs", "robustness"]).exits(0);
    shown.shows("data (required) samples (100)").shows("one typo (Robustness, inv) - ");
}

#[test]
fn each_perturbation_changes_its_example_as_its_usage_would_in_a_suite() {
    let items = listed(&["perturbations"]);
    let live: Vec<_> = items.iter().filter(|item| item["examples"] != json!([])).collect();
    assert!(live.len() >= 28);
    for item in live {
        let example = &item["examples"][0];
        let variants = example["variants"].as_array().unwrap_or_else(|| panic!("{item}"));
        assert!(!variants.contains(&example["text"]));
        if example["text"].is_string() {
            let (text, usage) = (&example["text"], item["usage"].as_str().unwrap());
            let suite =
                format!("tests: [{{name: t, capability: C, type: inv, cases: [{text}], {usage}}}]");
            assert_ne!(Project::with_suite(&suite).cases(&[])[0]["variants"], json!([]), "{item}");
        }
    }
    let shown = Project::new().run(&["list", "perturbations", "negate"]).exits(0);
    shown.shows("direction (both): add, remove, both").shows("+ The hotel was not good.");
}

#[test]
fn a_lexicon_is_shown_whole_with_the_slots_that_name_its_parts() {
    assert_eq!(
        listed(&["lexicons", "season"])[0]["entries"],
        json!(["spring", "summer", "autumn", "winter"])
    );
    let project = Project::new();
    project.run(&["list", "lexicons", "positive_verb"]).exits(0).shows("{positive_verb.past}");
    project.run(&["list", "lexicons"]).exits(0).shows("weekday 7 Monday, Tuesday");
    project.run(&["list", "lexicons", "citty"]).exits(2).says("did you mean `city`?");
    project.run(&["list"]).exits(0).shows("perturbations (").shows("sentiment");
}
