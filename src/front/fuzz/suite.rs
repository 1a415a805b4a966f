//! Suites, from their YAML to their report.

use std::path::Path;
use std::sync::Arc;

use super::is_accepted;
use super::mutator::tree;
use crate::base::random::Key;
use crate::model::Caching;
use crate::pipeline::suite::Loading;
use crate::{Answer, Cancel, Model, ModelInfo, Options, Output, Request, Result, Results, Suite};

/// What lies beside the suite.
const FILES: [(&str, &str); 3] = [
    (
        "rows.csv",
        "text,more,label,created\n\
         \"Anna didn't like Paris, at 5 pm.\",See bug 12345 on Windows 10,negative,2024-01-05\n\
         Her 2 colours are great!! 😀,,positive,2024-03-09\n\
         It is a café,https://example.com/a,neutral,\n",
    ),
    ("words.txt", "fine\nan hour\nÉmile\n"),
    ("cases.jsonl", "{\"text\": \"It was good.\", \"expect\": \"positive\"}\n\"It was bad.\"\n"),
];

/// Loads a suite that is not trusted from a temporary folder, and runs a few cases of each test.
///
/// What it has under `x-pack` is saved beside it as `pack.yaml`.
pub fn suite(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).expect("the folder is writable");
    };
    write("suite.yaml", bytes);
    FILES.iter().for_each(|(name, text)| write(name, text.as_bytes()));
    if let Some(pack) = tree(bytes).as_ref().and_then(|suite| suite.get("x-pack")) {
        write("pack.yaml", pack.to_string().as_bytes());
    }

    let path = folder.path().join("suite.yaml");
    let is_accepted = is_accepted(run(&path));
    if !is_accepted {
        Suite::load_past_errors(&path, &Loading::default());
    }
    is_accepted
}

fn run(path: &Path) -> Result<()> {
    let suite = Suite::load(path)?;
    let has_labels = suite.served.settings.task.has_labels();
    let labels = if has_labels { &["negative", "neutral", "positive"][..] } else { &[] };
    let mut options = Options::default().samples(3);
    options = options.model(Arbitrary(ModelInfo::new("arbitrary", labels.iter().copied())));
    options.adjust = Some(Arc::new(|settings| {
        settings.cache = Caching::Off;
        Ok(())
    }));
    let results = crate::run(&suite, &options)?;
    crate::front::report::terminal(&results, None);
    let saved = serde_json::to_vec(&results).expect("results are JSON");
    serde_json::from_slice::<Results>(&saved).expect("saved results can be read");
    Ok(())
}

/// Answers by a hash of the input. With no labels, it writes the input back.
struct Arbitrary(ModelInfo);

impl Model for Arbitrary {
    fn info(&self) -> &ModelInfo {
        &self.0
    }

    fn predict(&self, requests: &[Request<'_>], _: &Cancel) -> Vec<Result<Answer>> {
        let output = |request: &Request<'_>| {
            let text = request.input.joined();
            let mut probabilities = vec![0.125, 0.25, 0.625];
            Key::default().text(&text).stream().shuffle(&mut probabilities);
            match self.0.labels.is_empty() {
                true => Output::Text(text.into_owned()),
                false => Output::probabilities(&self.0.labels, probabilities),
            }
        };
        requests.iter().map(|request| Ok(Answer::new(output(request)))).collect()
    }
}
