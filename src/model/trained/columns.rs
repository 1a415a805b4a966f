//! How the rows of a training file were read, so that `eval` can read a file in the same way.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, quoted, some_quoted};
use crate::base::output::label_key;
use crate::base::text::counted;
use crate::io::data::{Rows, Selection, Split, Table};
use crate::model::Settings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub text: Vec<String>,
    pub label: Vec<String>,
    /// The file's labels that were renamed, with their names in the model.
    pub label_map: IndexMap<String, String>,
    /// Those that `--drop-label` and `--min-label-count` left out. They are kept by name, since
    /// other labels are rare in another file.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub dropped_labels: BTreeSet<String>,
    /// The columns of `--where`, each with the values that were kept.
    #[serde(default, rename = "where", skip_serializing_if = "IndexMap::is_empty")]
    pub filters: IndexMap<String, Vec<String>>,
}

impl Columns {
    /// What the trained models among `specs` agree on, if there are any.
    pub fn shared_by(specs: &[String]) -> Result<Option<Columns>> {
        let folders = specs.iter().map(|spec| super::folders(&Settings::new(spec)));
        let folders = folders.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        Ok(folders.map(|(_, manifest)| manifest.columns).reduce(|mut shared, other| {
            for (shared, other) in
                [(&mut shared.text, other.text), (&mut shared.label, other.label)]
            {
                if *shared != other {
                    shared.clear();
                }
            }
            shared.label_map.retain(|old, new| other.label_map.get(old) == Some(new));
            shared.dropped_labels.retain(|label| other.dropped_labels.contains(label));
            shared.filters.retain(|column, kept| other.filters.get(column) == Some(kept));
            shared
        }))
    }

    /// Fills what `selection` leaves open, as far as `table` has the columns, and says so.
    pub fn guide(&self, selection: &mut Selection, table: &Table) -> Option<String> {
        let places = |names: &[String]| -> Option<Vec<_>> {
            names.iter().map(|name| table.column(name).ok()).collect()
        };
        let taken = places(&[&selection.text[..], &selection.label].concat()).unwrap_or_default();
        let mut choices = Vec::new();
        for (what, own, chosen) in [
            ("text", &self.text, &mut selection.text),
            ("label", &self.label, &mut selection.label),
        ] {
            let is_free = places(own).is_some_and(|own| !own.iter().any(|it| taken.contains(it)));
            if chosen.is_empty() && !own.is_empty() && is_free {
                chosen.clone_from(own);
                choices.push(format!("the {what} from {}", quoted(own)));
            }
        }
        if !self.label_map.is_empty() {
            selection.label_map.extend(self.label_map.clone());
            choices.push(format!("new names for {}", counted(self.label_map.len(), "label")));
        }
        for (column, kept) in &self.filters {
            if still_selects(column, kept, selection, table) {
                selection.filters.push((column.clone(), kept.clone()));
                choices.push(format!("the rows whose `{column}` is {}", quoted(kept)));
            }
        }
        let choices = choices.join(" and ");
        (!choices.is_empty()).then(|| format!("{}: taking {choices}, as in training", table.name))
    }

    /// Takes from `file` the labels that training left out, and the rows that have no other.
    pub fn drop_labels(&self, file: &mut Rows) {
        let dropped: HashSet<_> = self.dropped_labels.iter().map(|it| label_key(it)).collect();
        let is_dropped = |label: &String| dropped.contains(&label_key(label));
        let goes = |labels: &[String]| !labels.is_empty() && labels.iter().all(is_dropped);
        // A file is never left empty: the run then stops, and names the labels.
        if dropped.is_empty() || file.rows.iter().all(|row| goes(&row.labels)) {
            return;
        }
        let gone: Vec<_> = file.rows.extract_if(.., |row| goes(&row.labels)).collect();
        file.rows.iter_mut().for_each(|row| row.labels.retain(|label| !is_dropped(label)));
        let labels: BTreeSet<_> = gone.iter().flat_map(|row| &row.labels).collect();
        file.notices.extend((!gone.is_empty()).then(|| {
            format!(
                "{}: skipped {} of {} that training left out: {}",
                file.name,
                counted(gone.len(), "row"),
                counted(labels.len(), "label"),
                some_quoted(labels.iter())
            )
        }));
    }
}

/// Whether a filter of training holds for `table`. One on a split chose the rows to learn from, not
/// the kind of row; and a file with none of its values was chosen to differ.
fn still_selects(name: &str, kept: &[String], selection: &Selection, table: &Table) -> bool {
    let Ok(column) = table.column(name) else { return false };
    let keys: Vec<_> = kept.iter().map(|value| label_key(value)).collect();
    let has_one =
        |cell: &str| cell.split(", ").chain([cell]).any(|it| keys.contains(&label_key(it)));
    !selection.filters.iter().any(|(given, _)| table.column(given).ok() == Some(column))
        && !kept.iter().all(|value| Split::named(value).is_some())
        && table.rows.iter().any(|row| has_one(&row.cells[column]))
}
