//! `run --coverage` against coverage that is computed from PyTorch's hidden states.

use std::process::Command;

use serde_json::json;

use crate::support::{SST2, checklist, output, python, repository, results};

const TEXTS: [&str; 8] = [
    "The download panel hides a pinned tab",
    "Closing a bookmark folder",
    "saved files and folders lose their tags after a restart",
    "A new window",
    "The crew was not unkind, but the flight was four hours late.",
    "I adore this café 🙂",
    "Worst. Tab. Ever.",
    "Nobody who has seen the star in the download window would call it a bookmark, or would they?",
];

#[test]
fn each_layer_reaches_what_its_hidden_states_in_pytorch_do() {
    let scratch = tempfile::tempdir().unwrap();
    let lstm = repository("tests/fixtures/lstm-1/model").to_str().unwrap().to_owned();
    let texts = scratch.path().join("texts.json");
    std::fs::write(&texts, json!(TEXTS).to_string()).unwrap();
    let mut peer = Command::new(python());
    peer.args(
        ["tests/real/coverage/reference.py", "src/model/coverage/reference.txt"].map(repository),
    );
    let expected: Vec<Vec<[f64; 3]>> =
        serde_json::from_str(&output(peer.arg(texts).args([SST2, &lstm])).0).unwrap();

    // Rounding may move a few of DistilBERT's 6,144 values in a layer across an edge.
    let models = [(format!("hf:{SST2}"), "positive", 2.5), (lstm, "Tabs", 0.5)];
    assert_eq!(expected.len(), models.len());
    for ((model, label, leeway), expected) in models.into_iter().zip(expected) {
        let test =
            json!({"name": "t", "capability": "C", "type": "mft", "expect": label, "cases": TEXTS});
        let suite = json!({"name": "Texts", "tests": [test]});
        std::fs::write(scratch.path().join("suite.yaml"), suite.to_string()).unwrap();
        let flags = ["run", "suite.yaml", "--coverage", "--model", &model];
        let ran = results(checklist(scratch.path()).args(flags));
        let layers = ran["coverage"]["layers"].as_array().unwrap();
        assert_eq!(layers.len(), expected.len());
        let marks =
            [("neuron_coverage", 1.0), ("section_coverage", 10.0), ("boundary_coverage", 2.0)];
        for (layer, expected) in layers.iter().zip(expected) {
            for ((key, each), expected) in marks.into_iter().zip(expected) {
                let reached =
                    layer[key].as_f64().unwrap() * layer["neurons"].as_f64().unwrap() * each;
                assert!((reached - expected).abs() < leeway, "{key}: not {expected} in {layer}");
            }
        }
    }
}
