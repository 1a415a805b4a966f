//! One repeat of a training: a model, one more for each fold, and their scores.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Map;

use super::checkpoint::Checkpoint;
use super::fit::Fitted;
use super::folder::Folder;
use super::score::{OutOfFold, score};
use super::split::{Division, Partition};
use super::{Example, Job, Lesson, Made, Progress, Recipe, fit};
use crate::base::error::{Error, Result, quoted};
use crate::base::event::Watcher;
use crate::io::data::{Row, Rows, Split};
use crate::model::Model;
use crate::model::trained::Seen;
use crate::pipeline::results::Results;
use crate::tools::augment::NewRow;

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub job: &'a Job,
    pub file: &'a Rows,
    pub folder: &'a Folder,
    pub division: &'a Division<'a>,
    /// Counted from 0.
    pub repeat: usize,
    /// What the models that it builds on have seen. No test counts it.
    pub earlier: &'a Seen,
    /// Further training rows.
    pub added: &'a [NewRow],
    pub watcher: &'a Watcher,
}

pub(super) struct Trained {
    pub fitted: Fitted,
    pub results: Results,
    /// The accuracy on each fold, for each k.
    pub folds: Vec<BTreeMap<usize, f64>>,
}

/// The labels of a model are those of its training rows, so that no other row has a say.
fn labels_of(parts: &Partition<'_>) -> Vec<String> {
    let labels: BTreeSet<_> = parts.train.iter().flat_map(|row| &row.labels).collect();
    labels.into_iter().cloned().collect()
}

/// Fails unless `division` has something to learn, and something to score.
pub(super) fn check(file: &Rows, division: &Division<'_>, earlier: &Seen) -> Result<()> {
    let (name, parts) = (&file.name, &division.parts);
    let mut tests = division.folds.iter().chain([parts]).map(|parts| &parts.test);
    if tests.any(|rows| !rows.is_empty() && rows.iter().all(|row| earlier.holds(file, row))) {
        return Err(Error::input(format!(
            "the model that this one builds on was trained on every test row of {name}"
        ))
        .with_help("split the rows as its training did, or build on another model"));
    }
    for labels in division.folds.iter().chain([parts]).map(labels_of) {
        let problem = match &labels[..] {
            [] => format!("{name} has no training rows"),
            [_] => format!("the training rows of {name} have only the label {}", quoted(&labels)),
            _ => continue,
        };
        return Err(Error::input(problem).with_help(
            "a classifier needs two labels or more; check `--label`, `--where` and the split",
        ));
    }
    if parts.valid.is_empty() && parts.test.is_empty() {
        return Err(Error::input(format!("{name} has too few rows of each label to hold any out"))
            .with_help("check that `--label` names the labels' column, or add rows"));
    }
    let labels = labels_of(parts);
    for (part, rows) in [("validation", &parts.valid), ("test", &parts.test)] {
        let is_known = |label| labels.binary_search(label).is_ok();
        if !rows.is_empty() && !rows.iter().flat_map(|row| &row.labels).any(is_known) {
            let message = format!("no {part} row of {name} has a label that is trained");
            let help = "merge renamed labels with `--label-map OLD=NEW`, or split in another way";
            return Err(Error::input(message).with_help(help));
        }
    }
    Ok(())
}

impl Trial<'_> {
    pub fn run(&self, tell: &mut dyn FnMut(Progress<'_>)) -> Result<Trained> {
        let Trial { job, file, division: Division { parts, folds, .. }, watcher, .. } = *self;
        let fitted = self.fit(parts, None, tell)?;
        let name = job.out.display().to_string();
        let defaults = [1, 3, 5].into_iter().filter(|&k| k == 1 || k < fitted.labels.len());
        let mut top_k = if job.top_k.is_empty() { defaults.collect() } else { job.top_k.clone() };
        let tested = self.unseen(&parts.test);
        let held_out = [(Split::Valid, &parts.valid[..]), (Split::Test, &tested)];
        let score_on =
            |model: Box<dyn Model>, parts| score(model.into(), file, parts, &top_k, watcher);
        let mut results = match fitted.open_before_refit(&name)? {
            None => score_on(fitted.open(&name)?, &held_out[..])?,
            Some(earlier) if tested.is_empty() => score_on(earlier, &held_out[..1])?,
            Some(earlier) => {
                let valid = score_on(earlier, &held_out[..1])?;
                let mut results = score_on(fitted.open(&name)?, &held_out[1..])?;
                results.evaluations.splice(..0, valid.evaluations);
                results.notices.retain(|notice| !valid.notices.contains(notice));
                results.notices.splice(..0, valid.notices);
                results
            }
        };
        if folds.is_empty() {
            return Ok(Trained { fitted, results, folds: Vec::new() });
        }

        let mut pooled = OutOfFold::new(file);
        for (fold, parts) in folds.iter().enumerate() {
            let model = self.fit(parts, Some(fold), tell)?.open(&name)?;
            pooled.add(&*model, file, &parts.test, &watcher.cancel)?;
        }
        top_k.retain(|&k| pooled.reaches(k));
        top_k.extend(top_k.is_empty().then_some(1));
        let pooled: Arc<dyn Model> = Arc::new(pooled);
        let test = |rows: &[&Row]| {
            score(pooled.clone(), file, &[(Split::Test, &self.unseen(rows))], &top_k, watcher)
        };
        let Results { evaluations, model, inference, .. } = test(&Vec::from_iter(&file.rows))?;
        results.evaluations.extend(evaluations);
        (results.model.labels, results.inference) = (model.labels, inference);
        let accuracy = |fold: &Partition<'_>| Ok(test(&fold.test)?.evaluations.remove(0).top_k);
        let folds = folds.iter().map(accuracy).collect::<Result<_>>()?;
        Ok(Trained { fitted, results, folds })
    }

    fn unseen<'r>(&self, rows: &[&'r Row]) -> Vec<&'r Row> {
        rows.iter().copied().filter(|row| !self.earlier.holds(self.file, row)).collect()
    }

    /// The test rows of `parts` are not looked at.
    fn fit(
        &self,
        parts: &Partition<'_>,
        fold: Option<usize>,
        tell: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Fitted> {
        let Trial { job, file, repeat, watcher, .. } = *self;
        let folds = self.division.folds.len();
        let mut title = Vec::new();
        title
            .extend((job.repeats > 1).then(|| format!("repeat {} of {}", repeat + 1, job.repeats)));
        title.extend((folds > 0).then(|| {
            fold.map_or("all rows".to_owned(), |fold| format!("fold {} of {folds}", fold + 1))
        }));
        let stage =
            if self.added.is_empty() { "without the new rows" } else { "with the new rows" };
        title.extend(job.augmenting.as_ref().map(|_| stage.to_owned()));
        tell(Progress::Model(&title.join(", ")));

        let labels = labels_of(parts);
        let sides = [&parts.train, &parts.valid];
        let texts = sides.map(|rows| Vec::from_iter(rows.iter().map(|row| file.text(row))));
        // A row with several labels is an example of each.
        let [mut train, valid] = [0, 1].map(|side| {
            let mut examples = Vec::new();
            for (row, text) in sides[side].iter().zip(&texts[side]) {
                let known = row.labels.iter().filter_map(|label| labels.binary_search(label).ok());
                examples.extend(known.map(|label| Example { text, label, made: Made::InTheFile }));
            }
            examples
        });
        let originals: HashMap<_, _> = parts
            .train
            .iter()
            .map(|row| row.line)
            .zip(texts[0].iter().map(String::as_str))
            .collect();
        let added: Vec<_> = self.added.iter().map(|row| row.input.joined()).collect();
        for (row, text) in self.added.iter().zip(&added) {
            let known = row.labels.iter().filter_map(|label| labels.binary_search(label).ok());
            let original =
                row.line.filter(|_| row.is_harmless).and_then(|line| originals.get(&line));
            let other = row.line.map_or(Made::FromTheSuite, |_| Made::FromARow);
            let made = original.map_or(other, |original| Made::Harmlessly { original });
            train.extend(known.map(|label| Example { text, label, made }));
        }
        let (recipe, seed) = (&job.recipe, job.seed_of(repeat));
        let lesson =
            Lesson { recipe, labels: &labels, train: &train, valid: &valid, seed, watcher };
        let number = fold.map_or(usize::from(!self.added.is_empty()), |fold| fold + 1);

        let asked = [("repeats", job.repeats), ("folds", folds)];
        let asked = Map::from_iter(asked.map(|(name, count)| (name.to_owned(), count.into())));
        let checkpoint = |ending: &str| {
            let path = self.folder.checkpoint(&format!("{repeat}-{number}{ending}"));
            Some(Checkpoint::new(path, asked.clone()))
        };
        let mut fitted = fit(lesson, checkpoint(""), tell)?;
        if job.refits && !valid.is_empty() {
            tell(Progress::Model("last fit, with the validation rows"));
            let (epochs, temperature) =
                (Some(fitted.log.kept), Some(fitted.log.epochs[fitted.log.kept - 1].temperature));
            let recipe = &Recipe { epochs, temperature, ..recipe.clone() };
            let whole =
                Lesson { recipe, train: &[&train[..], &valid].concat(), valid: &[], ..lesson };
            let last = fit(whole, checkpoint("-refit"), tell)?.files;
            fitted.before_refit = Some(std::mem::replace(&mut fitted.files, last));
            fitted.settings.insert("refit".to_owned(), true.into());
        }
        Ok(fitted)
    }
}
