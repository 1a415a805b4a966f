//! The labels of one data source, matched with the model's by name or by position.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::base::error::{Error, Result, some_quoted};
use crate::base::event::Watcher;
use crate::base::output::{label_key, likely_map, look_alike};
use crate::base::text::{counted, grouped};
use crate::io::data::{LabelForm, Row};
use crate::model::Binding;
use crate::model::trained::Seen;
use crate::pipeline::results::Numbered;
use crate::pipeline::suite::Source;

const RENAME: &str = "say which is which with `--label-map MODEL=DATA,…` or a source's `label_map`";

pub(super) struct DataLabels<'a> {
    pub source: &'a Source,
    /// The run's name for each. One that the model lacks keeps its own.
    pub names: IndexMap<&'a str, String>,
    pub reading: Reading,
}

/// How the labels of a source got the run's names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// By their own names, their column's, or the user's word.
    Named,
    /// As positions, in an order that the model's answers have to bear out.
    Assumed,
    /// Each place of a vector is that column of the model's unnamed answers.
    Columnwise,
    /// Its one column says yes or no to one label of a multi-label model.
    OneLabel,
}

impl<'a> DataLabels<'a> {
    pub fn new(source: &'a Source, binding: &Binding, watcher: &Watcher) -> Result<DataLabels<'a>> {
        source.rows.check_spellings(binding.labels())?;
        let labels = source.labels();
        let by_name: Vec<_> = labels.iter().map(|label| binding.resolve_either(label)).collect();
        let is_vector = matches!(source.rows.label_form, LabelForm::Vectors(_));
        let columnwise = (is_vector && binding.assumed().is_some()).then_some(Reading::Columnwise);
        if labels.is_empty() || by_name.iter().any(Option::is_some) {
            let named = |(label, name): (&'a str, Option<String>)| {
                (label, name.unwrap_or_else(|| label.to_owned()))
            };
            let names = labels.into_iter().zip(by_name).map(named).collect();
            return Ok(DataLabels { source, names, reading: columnwise.unwrap_or(Reading::Named) });
        }
        let (names, reading, how) = match by_column_name(source, binding) {
            Some(names) => {
                let reading =
                    if binding.is_multi_label() { Reading::OneLabel } else { Reading::Named };
                (names, reading, "say yes or no to their column's name")
            }
            None => (
                by_position(source, binding)?,
                columnwise.unwrap_or(Reading::Assumed),
                "are numbers, read in the model's order",
            ),
        };
        let (file, listed) = (&source.rows.name, Numbered::listed(names.iter()));
        watcher.notice(format!("the labels of `{file}` {how}: {listed}"));
        Ok(DataLabels { source, names, reading })
    }

    /// The run's names for the `labels` of a row, each once.
    pub fn of_labels(&self, labels: &[String]) -> Vec<String> {
        labels.iter().filter_map(|it| self.names.get(it.as_str())).unique().cloned().collect()
    }

    /// Whether a row that lacks `label`, which is the run's, is known not to have it.
    pub fn tells_of(&self, label: &String, binding: &Binding) -> bool {
        let file = &self.source.rows;
        let is_it = |name: &String| binding.resolve_either(name).as_ref() == Some(label);
        match &file.label_form {
            _ if self.names.values().any(|name| name == label) => true,
            _ if self.reading == Reading::OneLabel || file.dropped_labels.iter().any(is_it) => {
                false
            }
            LabelForm::Columns(names) => names.iter().any(is_it),
            _ => true,
        }
    }

    /// Tells of the rows that are set apart, because the model lacks their labels. Fails if those
    /// are likely its own under other names, or would leave a gate to the lesser part of the rows.
    pub fn check_lacking(
        &self,
        is_gated: bool,
        seen: &Seen,
        binding: &Binding,
        watcher: &Watcher,
    ) -> Result<()> {
        let file = &self.source.rows;
        let lacking = self.names.iter().filter(|(_, name)| binding.lacks(name));
        let lacking: IndexSet<&str> = lacking.map(|(label, _)| *label).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let labelled: Vec<_> = file.rows.iter().filter(|row| !row.labels.is_empty()).collect();
        let unseen: Vec<_> =
            labelled.iter().copied().filter(|row| !seen.holds(file, row)).collect();
        let apart = |rows: &[&Row]| {
            rows.iter().filter(|row| row.labels.iter().all(|it| lacking.contains(&**it))).count()
        };
        let lacks = format!("the model lacks {} of `{}`", some_quoted(lacking.iter()), file.name);
        let refusal = |cause: String| {
            Error::input(format!("{lacks}, {cause}")).with_help(format!(
                "{RENAME}, or leave them out with `--drop-label` or `--min-label-count`"
            ))
        };
        if !self.source.held_out {
            // The rows that training dropped are all unseen, so they may outnumber its test rows.
            let mut counts = [&labelled].into_iter().chain(is_gated.then_some(&unseen));
            if let Some(rows) = counts.find(|rows| 2 * apart(rows) > rows.len()) {
                let (apart, all) = (grouped(apart(rows) as u64), counted(rows.len(), "row"));
                return Err(refusal(format!("so it cannot be judged on {apart} of {all}")));
            }
            if let Some(own) = self.misnamed(&lacking, apart(&labelled), labelled.len(), binding) {
                return Err(refusal(format!("and has `{own}`, which no row has")));
            }
        }
        let has_one = |row: &&Row| row.labels.iter().any(|label| lacking.contains(&**label));
        match apart(&unseen) {
            0 if !unseen.iter().any(has_one) => {}
            0 => watcher.notice(format!("{lacks}, and is judged on the rows' other labels")),
            count => watcher.notice(format!("{lacks}, which sets {} apart", counted(count, "row"))),
        }
        Ok(())
    }

    /// A label of the model's that no row has, and that one of `lacking` likely stands for.
    fn misnamed<'b>(
        &self,
        lacking: &IndexSet<&str>,
        rows_apart: usize,
        rows: usize,
        binding: &'b Binding,
    ) -> Option<&'b String> {
        let used: IndexSet<_> = self.names.values().collect();
        let unused: Vec<_> = binding.labels().iter().filter(|own| !used.contains(own)).collect();
        // Classes numbered from 1, or as −1 and 1, against a model's from 0; or a number left unnamed.
        let is_shifted =
            unused.len() == lacking.len() && lacking.iter().all(|it| it.parse::<i64>().is_ok());
        // Any name may be a synonym. Only many unused labels show a file that is merely small.
        let may_be_renamed = 10 * rows_apart > rows && unused.len() <= lacking.len().max(2);
        // On rows that all have one label, a model that knows no other would be perfect.
        let is_one_left = unused.len() + 1 == binding.labels().len();
        let is_suspect = is_shifted || (rows - rows_apart > 1 && (may_be_renamed || is_one_left));
        unused.into_iter().find(|own| is_suspect || lacking.iter().any(|it| look_alike(it, own)))
    }
}

/// In a column such as `is_duplicate`, 1 is the label that it names, and 0 the model's other one;
/// or none, if the model is multi-label.
fn by_column_name<'a>(source: &'a Source, binding: &Binding) -> Option<IndexMap<&'a str, String>> {
    let &[column] = &source.rows.label_columns[..] else { return None };
    let own: IndexSet<_> = binding.in_model_order().into_iter().collect();
    let bare = |name: &str| {
        let key = label_key(name).replace([' ', '-'], "_");
        let key = ["is_", "has_"].iter().find_map(|word| key.strip_prefix(word)).unwrap_or(&key);
        key.replace('_', "")
    };
    let name = &source.rows.columns[column];
    let is_named = |label: &&str| [bare(label), format!("is{}", bare(label))].contains(&bare(name));
    let yes =
        own.iter().position(is_named).filter(|_| own.len() == 2 || binding.is_multi_label())?;
    let named = |label: &'a str| match &*label_key(label) {
        "1" | "true" | "yes" => Some(Some((label, own[yes].to_owned()))),
        "0" | "false" | "no" if binding.is_multi_label() => Some(None),
        "0" | "false" | "no" => Some(Some((label, own[1 - yes].to_owned()))),
        _ => None,
    };
    let names: Vec<_> = source.labels().into_iter().map(named).collect::<Option<_>>()?;
    Some(names.into_iter().flatten().sorted().collect())
}

/// Whole numbers, as positions among the model's labels.
fn by_position<'a>(source: &'a Source, binding: &Binding) -> Result<IndexMap<&'a str, String>> {
    let (file, labels) = (&source.rows.name, source.labels());
    let (theirs, ours) = (some_quoted(labels.iter()), some_quoted(binding.labels().iter()));
    let unmatched = || {
        let map = likely_map(binding.in_model_order().into_iter(), labels.iter().copied());
        let rename = map.map_or(RENAME.to_owned(), |map| format!("pass `--label-map {map}`"));
        Error::input(format!("the labels of `{file}` ({theirs}) are not the model's ({ours})"))
            .with_help(format!("{rename}, or name another column with `--label`"))
    };
    let numbers = labels.iter().map(|&label| Some((label.parse::<usize>().ok()?, label)));
    let mut numbers: Vec<_> = numbers.collect::<Option<_>>().ok_or_else(unmatched)?;
    numbers.sort_unstable();
    let count = match source.rows.label_form {
        LabelForm::Vectors(width) => width,
        _ => numbers.last().map_or(0, |(last, _)| last.saturating_add(1)),
    };
    let order = binding.numbered(count).ok_or_else(|| {
        let pairs: Vec<_> = numbers.iter().take(3).map(|(_, it)| format!("{it}=NAME")).collect();
        Error::input(format!(
            "the labels of `{file}` are numbers, and the model's ({ours}) come as a mapping, which has no order"
        ))
        .with_help(format!("say what each number means with `--label-map {}`", pairs.join(",")))
    })?;
    if source.rows.label_form == LabelForm::Vectors(count) && order.len() != count {
        let (places, labels) = (counted(count, "place"), counted(order.len(), "label"));
        return Err(Error::input(format!(
            "the vectors of `{file}` have {places}, and the model has {labels}"
        ))
        .with_help("name each place with `--label-map 0=NAME,1=NAME,…`"));
    }
    let named = |&(number, label): &(usize, &'a str)| Some((label, order.get(number)?.clone()));
    numbers.iter().map(named).collect::<Option<_>>().ok_or_else(unmatched)
}
