//! A suite's `model:`: which model it tests, and how that model is served.

use super::generation::Readers;
use super::loader::{self, Loader};
use crate::error::Result;
use crate::model::{Join, Preprocess, Rename, Settings};
use crate::source::Place;
use crate::yaml::Node;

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
        let mut spec = node;
        if let Some(node) = node.filter(|node| node.as_map().is_some()) {
            let keys = node.mapping(&[KEYS, Settings::OPTION_KEYS].concat())?;
            spec = keys.get("use");
            served.settings.max_length = keys.read("max_length", Node::count)?;
            served.settings.read_options(keys)?;
            served.preprocess = keys.read("preprocess", Preprocess::read)?.unwrap_or_default();
            for (from, to) in keys.read("label_map", Node::entries)?.unwrap_or_default() {
                let location = Some(from.location.clone());
                map.push(Rename {
                    from: from.text()?.to_owned(),
                    to: loader::name(to)?.to_owned(),
                    location,
                    optional: false,
                });
            }
        }
        if let Some(spec) = spec {
            served.settings.spec = loader::name(spec)?.to_owned();
            served.settings.location = Some(spec.location.clone());
            if let Place::Disk(path) = place {
                served.settings.base = path.parent().map(Into::into).unwrap_or_default();
            }
        }
        Ok((served, map))
    }
}
