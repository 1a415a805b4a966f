//! All of `train`: a file's rows → a folder, and results.

use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use itertools::Itertools;
use serde_json::json;

use super::augmenting::{self, Prepared};
use super::fit::Fitted;
use super::folder::Folder;
use super::job::Augmenting;
use super::split::{Division, Partition, key_of};
use super::trial::{self, Trained, Trial};
use super::{Job, Progress, Splitting};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::event::Watcher;
use crate::base::text::{counted, grouped};
use crate::io::data::{Row, Rows, Split};
use crate::io::training::History;
use crate::model::Settings;
use crate::model::trained::{Columns, Files, Manifest, Memory, Seen};
use crate::pipeline::results::{Augmentation, Repeat, Results, Spread, Training};

/// Trains on the rows of `file`, saves the first repeat's model, and gives its evaluations.
pub(crate) fn train(
    job: &Job,
    mut file: Rows,
    watcher: &Watcher,
    tell: &mut dyn FnMut(Progress<'_>),
) -> Result<Results> {
    let (start, mut notices) = (Instant::now(), std::mem::take(&mut file.notices));
    if let count @ 1.. = file.rows.extract_if(.., |row| row.labels.is_empty()).count() {
        notices.push(format!("{}: skipped {} with no label", file.name, counted(count, "row")));
    }
    notices.iter().for_each(|notice| watcher.notice(notice));
    if file.rows.is_empty() {
        return Err(Error::input(format!("no row that is left of {} has a label", file.name))
            .with_help("check `--label` and `--where`"));
    }
    let division = job.splitting.divide(&file, job.seed)?;
    let earlier = Seen::by(&Vec::from_iter(job.recipe.foundations().map(Settings::new)))?;
    trial::check(&file, &division, &earlier)?;
    let tested: Vec<_> =
        division.parts.test.iter().copied().filter(|row| !earlier.holds(&file, row)).collect();
    let prepare = |it: &Augmenting| it.prepare(&file, &division.parts, &tested, job.seed, watcher);
    let prepared = job.augmenting.as_ref().map(prepare).transpose()?;
    let folder = Folder::claim(&job.out, job.restart)?;
    for warning in warnings(job, &file, &division, &earlier) {
        watcher.notice(&warning);
        notices.push(warning);
    }
    if folder.holds_a_model() {
        let out = job.out.display();
        watcher.notice(format!("the model in `{out}` will be replaced once the new one is ready"));
    }

    let first = Trial {
        job,
        file: &file,
        folder: &folder,
        division: &division,
        repeat: 0,
        earlier: &earlier,
        added: &[],
        watcher,
    };
    let (Trained { fitted, mut results, folds }, repeats) = repeat(first, prepared.as_ref(), tell)
        .inspect_err(|error| {
            if error.kind() == ErrorKind::Interrupted && folder.holds_checkpoints() {
                watcher.notice("the training so far is saved: the same command resumes it");
            }
        })?;
    let Partition { train, valid, test } = &division.parts;
    let counts = [(Split::Train, train), (Split::Valid, valid), (Split::Test, test)];
    let training = Training {
        arch: fitted.arch,
        settings: fitted.settings.clone(),
        rows: counts.map(|(part, rows)| (part, rows.len())).into(),
        epochs: fitted.log.epochs.clone(),
        kept_epoch: fitted.log.kept,
        folds,
        spread: Spread::of_each(&repeats),
        repeats,
        seconds: start.elapsed().as_secs_f64(),
        augmentation: prepared.map(|it| it.summary),
    };
    let state = format!("{:#}\n", fitted.log.trainer_state());
    results.model.training = History::parse(History::FILE, &state)?;
    results.suite.name = format!("Trained on {}", file.name);
    results.suite.description = Some(description(&training, &division, fitted.labels.len()));

    let memory = Memory::new(&file, &[&train[..], valid].concat(), test, &earlier);
    let mut files = files_of(job, &file, &division, &training, fitted, &memory);
    files.add(History::FILE, state);
    folder.save(&files)?;
    results.notices.splice(..0, notices);
    (results.seed, results.training) = (job.seed, Some(training));
    Ok(results)
}

/// What `first` finds, and the scores of it and of every further repeat.
fn repeat(
    first: Trial<'_>,
    prepared: Option<&Prepared>,
    tell: &mut dyn FnMut(Progress<'_>),
) -> Result<(Trained, Vec<Repeat>)> {
    let Trial { job, file, watcher, .. } = first;
    let scores = |repeat, Trained { results, .. }: &Trained| {
        let parts = results.evaluations.iter();
        let top_k = parts.filter_map(|it| Some((Split::named(&it.name)?, it.top_k.clone())));
        Repeat { seed: job.seed_of(repeat), top_k: top_k.collect() }
    };
    let mut findings = first.run(tell)?;
    if let Some(prepared) = prepared {
        prepared.test(&mut findings, "the model without the new rows", watcher)?;
        let quiet = &watcher.keeping_notices(|_| false);
        let mut augmented = Trial { added: &prepared.rows, watcher: quiet, ..first }.run(tell)?;
        prepared.test(&mut augmented, &job.out.display().to_string(), quiet)?;
        augmented.results.comparison = augmenting::comparison(&findings, &augmented);
        findings = augmented;
    }
    let mut repeats = vec![scores(0, &findings)];
    // Further repeats have nothing new to say.
    let watcher = &watcher.keeping_notices(|_| false);
    for repeat in 1..job.repeats {
        let division = &job.splitting.divide(file, job.seed_of(repeat))?;
        trial::check(file, division, first.earlier)?;
        repeats.push(scores(repeat, &Trial { division, repeat, watcher, ..first }.run(tell)?));
    }
    Ok((findings, repeats))
}

/// What could make the figures mean less than they seem to.
fn warnings(job: &Job, file: &Rows, division: &Division<'_>, earlier: &Seen) -> Vec<String> {
    /// Below this, a 95% interval is wider than 10 points either way.
    const FEW_TEST_ROWS: usize = 100;

    let (Partition { train, valid, test }, name) = (&division.parts, &file.name);
    let mut warnings = Vec::new();
    let shown: HashSet<_> = train.iter().chain(valid).map(|row| key_of(file, row)).collect();
    if let count @ 1.. = test.iter().filter(|row| shown.contains(&key_of(file, row))).count() {
        warnings.push(format!(
            "{name}: a training or validation row has the same text as {}, which the test still counts",
            counted(count, "test row")
        ));
    }
    let tested = test.iter().chain(division.folds.iter().flat_map(|fold| &fold.test));
    if let count @ 1.. = tested.filter(|row| earlier.holds(file, row)).count() {
        let rows = counted(count, "test row");
        warnings.push(format!(
            "the model that this one builds on was trained on {rows}, which the test leaves out"
        ));
    }
    if valid.is_empty() {
        warnings
            .push(format!("{name} has no validation rows: nothing stops or calibrates the model"));
    }
    let is_stratified = matches!(job.splitting, Splitting::Stratified);
    let names_parts = |&column: &usize| {
        let part = |row: &Row| Split::named(&row.cells[column]);
        file.rows.iter().map(part).collect::<Option<HashSet<_>>>().is_some_and(|all| all.len() > 1)
    };
    if let Some(column) = (0..file.columns.len()).find(names_parts).filter(|_| is_stratified) {
        let column = &file.columns[column];
        warnings.push(format!(
            "{name}: `{column}` is not used; `--split-column {column}` splits by it"
        ));
    }
    if is_stratified && test.len() < FEW_TEST_ROWS {
        let rows = counted(test.len(), "test row");
        warnings.push(format!("a figure from {rows} is rough; `--folds 5` tests on every row"));
    }
    warnings
}

fn description(training: &Training, division: &Division<'_>, labels: usize) -> String {
    let [train, valid, test] =
        [Split::Train, Split::Valid, Split::Test].map(|part| training.rows[&part]);
    let (train, valid) = (counted(train, "row"), grouped(valid as u64));
    let (labels, manner) = (counted(labels, "label"), &division.manner);
    let mut text = match division.folds.len() {
        0 => format!(
            "Split {manner}: {train} of {labels} for training, {valid} for validation and {} for the test.",
            grouped(test as u64)
        ),
        _ => format!(
            "Split {manner}. In `test`, each row is scored by a model that did not see it. \
             The saved model has seen them all: {train} of {labels} for training and {valid} for validation."
        ),
    };
    if training.settings.contains_key("refit") {
        text += " A last fit learnt from the validation rows too, so `valid` is of the model before it.";
    }
    if let count @ 2.. = training.repeats.len() {
        text += &format!(
            " The saved model and the evaluations are those of the first of {count} repeats."
        );
    }
    text
}

/// All that the folder holds but the curves. Nothing in it depends on the clock or on a score.
fn files_of(
    job: &Job,
    file: &Rows,
    division: &Division<'_>,
    training: &Training,
    fitted: Fitted,
    memory: &Memory,
) -> Files {
    let names = |columns: &[usize]| columns.iter().map(|&it| file.columns[it].clone()).collect();
    let columns = Columns {
        text: names(&file.text_columns),
        label: names(&file.label_columns),
        ..job.reading.clone()
    };
    let labels = division.parts.train.iter().flat_map(|row| &row.labels);
    let rows_of_labels = BTreeMap::from_iter(labels.counts());
    let mut record = json!({
        "data": std::path::Path::new(&file.name).file_name().map(|name| name.to_string_lossy()),
        "split": division.manner,
        "seed": job.seed,
        "rows": training.rows,
        "training_rows_of_labels": rows_of_labels,
        "settings": training.settings,
        "epochs_run": training.epochs.len(),
        "kept_epoch": training.kept_epoch,
        "kept": fitted.log.best(),
    });
    if let Some(Augmentation { suite, rows, kept_back, .. }) = &training.augmentation {
        record["augmented"] = json!({"suite": suite, "rows": rows, "kept_back": kept_back});
    }
    let mut files = fitted.files;
    files.add(Memory::FILE, memory.to_bytes());
    let manifest = Manifest::new(fitted.arch, fitted.labels, columns, &files, record);
    files.add(Manifest::FILE, format!("{:#}\n", json!(manifest)));
    files
}
