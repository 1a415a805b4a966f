//! `transformers:`: any model that transformers loads, in the user's Python.
//!
//! `pretrained.py` computes only logits, and the heads of the built-in engine read them. So labels,
//! windows and spans follow the same rules here as there.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::interpreter::absolute;
use super::python::{DEFAULT_IMPORT_LIMIT, Python, by_length};
use super::reply::{Replies, Reply};
use super::respondent::{self, Respondent};
use super::supervisor::Supervisor;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::random::Key;
use crate::base::task::Task;
use crate::io::source::{ModelFiles, Trust};
use crate::model::backend::Heard;
use crate::model::card::read_config;
use crate::model::engine::Sequence;
use crate::model::heads::{
    SequenceHead, SpanHead, SpanModel, TokenNetwork, check_adapter, check_checkpoint,
};
use crate::model::options::Device;
use crate::model::packaging::Packaging;
use crate::model::spec::{Home, hub_id};
use crate::model::tokenizer::Tokenizer;
use crate::model::{
    Answer, Backend, Join, Model, ModelInfo, Precision, Request, Settings, checked, scratch,
};

const SCRIPT: &str = include_str!("pretrained.py");

pub(in crate::model) fn load(
    home: &Home,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Arc<dyn Backend>> {
    let (files, task) = (home.files(&settings.trust, watcher)?, settings.task);
    let (name, packaging) = (files.to_string(), files.load(Packaging::of)?);
    files.load(|files| match packaging {
        Packaging::Plain => check_checkpoint(&read_config(files)?, &name, task),
        Packaging::Adapter | Packaging::SetFit => check_adapter(files, task),
    })?;
    let job = json!({
        "model": match home {
            Home::Hub(name) => hub_id(name).into(),
            Home::Disk(folder) => absolute(folder).to_string_lossy().into_owned(),
        },
        "revision": files.commit(),
        "packaging": packaging,
        "task": task.name(),
        "device": if settings.options.device == Device::Cuda { "cuda" } else { "cpu" },
        "max_length": settings.max_length,
        "threads": rayon::current_num_threads(),
        "parameters": settings.options.parameters,
    });
    let script = Script::start(&job, settings, watcher)?;
    if task.writes() {
        return respondent::model(script, &[], settings, watcher);
    }
    let saved = ModelFiles::folder(script.folder.path(), &Trust::Full)?;
    let (config, commit) = (read_config(&saved)?, files.commit());
    // The Python and its packages decide the answers too, so there is no fingerprint.
    let (script, fingerprint) = (Mutex::new(script), None);
    if matches!(task, Task::Qa | Task::Ner) {
        let head = SpanHead::read(&config, &name, settings)?;
        let tokenizer = Tokenizer::load(&saved, &config, settings, watcher)?;
        let mut model =
            SpanModel::new(&settings.spec, head, OfTokens { script, tokenizer }, fingerprint);
        model.info.commit = commit;
        return Ok(checked(Arc::new(model)));
    }
    let head = files.load(|files| SequenceHead::read(&config, files, settings))?;
    if packaging == Packaging::SetFit
        && config["problem_type"].is_null()
        && head.classes.multi_label
    {
        return Err(settings.single_label("its head chooses one label"));
    }
    let info = ModelInfo { commit, ..head.info(&settings.spec, fingerprint) };
    Ok(checked(Arc::new(OfTexts { info, script, head, join: settings.join })))
}

struct Script {
    python: Python,
    /// Holds the script and its job, and then the config and the tokenizer that it has loaded.
    folder: TempDir,
}

impl Script {
    fn start(job: &Value, settings: &Settings, watcher: &Watcher) -> Result<Script> {
        let file = "checklist_pretrained.py";
        let job = job.to_string();
        let folder = scratch::folder([("job.json", job.as_bytes()), (file, SCRIPT.as_bytes())])?;
        // A batch of long texts can take a large model minutes.
        let mut settings = settings.clone();
        settings.options.timeout.get_or_insert(DEFAULT_IMPORT_LIMIT);
        let (python, _) = Python::open(&folder.path().join(file), "answer", &settings, watcher)?;
        Ok(Script { python, folder })
    }

    /// The row of each of `inputs`.
    fn rows<T: DeserializeOwned>(
        own: &Mutex<Script>,
        inputs: Vec<Value>,
        cancel: &Cancel,
    ) -> Vec<Result<T>> {
        let python = &mut own.lock().unwrap_or_else(PoisonError::into_inner).python;
        let read = |rows: &Value, _| {
            let rows = Vec::<T>::deserialize(rows)
                .map_err(|_| Error::model("the model gave a logit that is not a finite number"))?;
            Ok(rows.into_iter().map(Ok).collect())
        };
        let length = |input: &Value| input.to_string().len();
        by_length(inputs, length, &|_, _| {}, |left| python.next_batch(left, cancel, &read))
    }
}

impl Respondent for Script {
    fn ask(&mut self, requests: &[Request<'_>], cancel: &Cancel, heard: Heard<Reply>) -> Replies {
        self.python.ask(requests, cancel, heard)
    }

    fn supervisor(&mut self) -> Option<&mut Supervisor> {
        self.python.supervisor()
    }
}

/// A head on the whole sequence. Python makes the tokens, since some tokenizers exist only there.
struct OfTexts {
    info: ModelInfo,
    script: Mutex<Script>,
    head: SequenceHead,
    join: Join,
}

#[derive(Deserialize)]
struct Row {
    logits: Vec<f32>,
    /// The tokens that were read, of an input that was cut.
    kept: Option<Vec<u32>>,
}

impl Model for OfTexts {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let sent = |request: &Request<'_>| match self.join {
            Join::Pair => json!(request.input.texts()),
            _ => json!([request.input.joined()]),
        };
        let rows = Script::rows::<Row>(&self.script, requests.iter().map(sent).collect(), cancel);
        let answer = |(row, request): (Result<Row>, _)| {
            let Row { logits, kept } = row?;
            let read = kept.as_ref().map_or_else(|| sent(request), |kept| json!(kept));
            let digest = Key::default().text(&read.to_string()).digest() as u64;
            Ok(Answer::of_reading(self.head.output(&logits)?, kept.is_some(), digest))
        };
        rows.into_iter().zip(requests).map(answer).collect()
    }
}

/// A head on each token.
struct OfTokens {
    script: Mutex<Script>,
    tokenizer: Tokenizer,
}

impl TokenNetwork for OfTokens {
    fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    fn check(&self, _: &Sequence) -> Result<()> {
        Ok(())
    }

    fn logits(
        &self,
        sequences: &[&Sequence],
        _: Precision,
        cancel: &Cancel,
    ) -> Result<(Vec<Vec<f32>>, f64)> {
        let sent =
            sequences.iter().map(|it| json!({"input_ids": it.ids, "token_type_ids": it.type_ids}));
        let rows = Script::rows(&self.script, sent.collect(), cancel);
        Ok((rows.into_iter().collect::<Result<_>>()?, 0.0))
    }
}
