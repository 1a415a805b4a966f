//! How the rows of a training file were read, so that `eval` can read a file in the same way.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::data::{Selection, Table};
use crate::error::{Result, quoted};
use crate::model::Settings;
use crate::text::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub text: Vec<String>,
    pub label: Vec<String>,
    /// The file's labels that were renamed, with their names in the model.
    pub label_map: IndexMap<String, String>,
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
        let choices = choices.join(" and ");
        (!choices.is_empty()).then(|| format!("{}: taking {choices}, as in training", table.name))
    }
}
