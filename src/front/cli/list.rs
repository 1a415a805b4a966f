//! `checklist list`.

use indexmap::IndexMap;

use super::Outcome;
use super::outputs::JsonFlag;
use crate::base::error::Result;
use crate::front::report::catalogue;
use crate::tools::catalogue::Section;

/// Shows the lexicons, packs, perturbations and suites that ship, with parameters and examples
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist list perturbations\n  checklist list templates negation\n  checklist list lexicons city --json"
)]
pub(super) struct List {
    /// What to list [default: the names of everything]
    section: Option<Section>,
    /// Shows all about this one
    name: Option<String>,
    #[command(flatten)]
    json: JsonFlag,
}

impl List {
    pub fn execute(self) -> Result<Outcome> {
        self.json.check([])?;
        let chosen = Section::ALL.into_iter().filter(|own| self.section.is_none_or(|s| s == *own));
        let listed = chosen.map(|section| Ok((section, section.items(self.name.as_deref())?)));
        let listed = listed.collect::<Result<Vec<_>>>()?;
        let json: IndexMap<_, _> =
            listed.iter().map(|(section, items)| (section.name(), items)).collect();
        self.json.write(&json, || match (&listed[..], &self.name) {
            ([(_, items)], Some(_)) => catalogue::item(&items[0]),
            ([(section, items)], None) => catalogue::section(*section, items),
            _ => catalogue::overview(&listed),
        })?;
        Ok(Outcome::Fine)
    }
}
