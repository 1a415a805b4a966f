//! What loading a suite read and defined, kept for the caller even if the loading fails.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::{Loading, Suite, loader};
use crate::error::Result;
use crate::source::{File, Place};
use crate::template::{Lexicon, Scope};
use crate::yaml::{self, Node};

/// Clones share one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    /// The files on disk that the suite names, missing ones too.
    pub files: Rc<RefCell<Vec<PathBuf>>>,
    /// The suite, then its packs. A later loading reads these in place of the files, so the caller
    /// may change them.
    pub documents: Rc<RefCell<Vec<Node>>>,
    pub lexicons: Rc<RefCell<Vec<Definition>>>,
}

/// A lexicon, and where a suite or a pack defines it.
#[derive(Debug)]
pub(crate) struct Definition {
    pub name: Node,
    pub written: Node,
    pub lexicon: Arc<Lexicon>,
}

impl Survey {
    /// A survey by which `text` is loaded as if it were the file at `place`.
    pub fn of_draft(place: &Place, text: String) -> Result<Survey> {
        let draft = yaml::parse(&place.to_string(), text)?;
        Ok(Survey { documents: Rc::new(vec![draft].into()), ..Survey::default() })
    }

    /// Loads the suite at `place`, which is not trusted.
    pub fn load(self, place: &Place) -> Result<Suite> {
        loader::load(place, &Loading { survey: self, ..Loading::default() })
    }

    /// The YAML at `place`, with no `x-` keys at its top.
    pub(super) fn document(&self, place: &Place, read: impl Fn() -> Result<File>) -> Result<Node> {
        let name = place.to_string();
        let mut documents = self.documents.borrow_mut();
        if let Some(known) = documents.iter().find(|known| known.location.document.name == name) {
            return Ok(loader::without_extensions(known.clone()));
        }
        let document = loader::without_extensions(loader::parse(&read()?)?);
        documents.push(document.clone());
        Ok(document)
    }

    /// Notes the `definitions` that make up the nearest block of `scope`.
    pub(super) fn note(&self, definitions: &[(Node, Node)], scope: &Scope) {
        let definition = |(name, written): &(Node, Node)| {
            let lexicon = scope.find(name.as_text()?)?.clone();
            Some(Definition { name: name.clone(), written: written.clone(), lexicon })
        };
        self.lexicons.borrow_mut().extend(definitions.iter().filter_map(definition));
    }
}
