//! A suite's `meaning:`: the models that tell whether two texts mean the same.

use super::frame::written_at;
use crate::base::error::Result;
use crate::io::source::{Place, Trust};
use crate::io::yaml::Node;
use crate::model::{Meaning, Settings};

/// The sentence encoder of `similar`, and the NLI model of `consistent` and `paraphrase`.
#[derive(Clone, Debug)]
pub(crate) struct Readers {
    pub encoder: Settings,
    pub nli: Settings,
}

impl Default for Readers {
    fn default() -> Readers {
        Readers { encoder: Settings::new(Meaning::ENCODER), nli: Settings::new(Meaning::NLI) }
    }
}

impl Readers {
    /// Those that the `meaning` of the suite at `place` names.
    pub(super) fn read(node: Option<&Node>, place: &Place, trust: &Trust) -> Result<Readers> {
        let mut readers = Readers::default();
        let Some(node) = node else { return Ok(readers) };
        let keys = node.mapping(&["encoder", "nli"])?;
        for (key, settings) in [("encoder", &mut readers.encoder), ("nli", &mut readers.nli)] {
            if let Some(spec) = keys.get(key) {
                *settings = Settings { trust: trust.clone(), ..Settings::new(spec.text()?) };
                written_at(settings, spec, place);
            }
        }
        Ok(readers)
    }
}
