//! A suite's `model:`: which model it tests, and how that model is served.

use super::frame::written_at;
use super::loader::{self, Loader};
use super::readers::Readers;
use crate::base::error::Result;
use crate::io::source::Place;
use crate::io::yaml::{Mapping, Node};
use crate::model::{Join, Preprocess, Rename, Settings};

const KEYS: &[&str] = &["use", "max_length", "label_map", "preprocess"];

#[derive(Clone, Debug)]
pub(crate) struct Served {
    /// Its spec is empty if the suite names no model.
    pub settings: Settings,
    pub preprocess: Preprocess,
    pub readers: Readers,
}

impl Served {
    /// No model yet, reading its fields by `join`.
    pub fn unnamed(join: Join) -> Served {
        Served {
            settings: Settings { join, ..Settings::new("") },
            preprocess: Preprocess::default(),
            readers: Readers::default(),
        }
    }

    pub fn names_a_model(&self) -> bool {
        !self.settings.spec.is_empty()
    }

    /// Reads `model:`, and gives its `label_map` too.
    pub(super) fn read(
        node: Option<&Node>,
        place: &Place,
        loader: &Loader,
    ) -> Result<(Served, Vec<Rename>)> {
        let (mut served, mut map) = (Served::unnamed(loader.join), Vec::new());
        served.settings.trust = loader.trust.clone();
        let mut spec = node.cloned();
        if let Some(node) = node.filter(|node| node.as_map().is_some()) {
            let errors = &loader.errors;
            let keys =
                Mapping { node: &errors.mapping(node, &[KEYS, Settings::OPTION_KEYS].concat())? };
            spec = keys.get("use").cloned();
            served.settings.max_length = errors.read(keys, "max_length", Node::count)?;
            errors.keep(served.settings.read_options(keys))?;
            served.preprocess = errors.or_default(keys, "preprocess", Preprocess::read)?;
            for (from, to) in keys.read("label_map", Node::entries)?.unwrap_or_default() {
                let location = Some(from.location.clone());
                let (from, to) = (from.text()?.to_owned(), loader::name(to)?.to_owned());
                map.push(Rename { from, to, location, optional: false });
            }
        }
        if let Some(spec) = &spec {
            served.settings.spec = loader::name(spec)?.to_owned();
            written_at(&mut served.settings, spec, place);
        }
        Ok((served, map))
    }
}
