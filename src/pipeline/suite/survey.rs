//! What loading a suite read and defined, kept for the caller even if the loading fails.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::base::error::Result;
use crate::cases::template::{Lexicon, Scope};
use crate::io::data;
use crate::io::source::{File, Place};
use crate::io::yaml::{self, Node, Value};

/// Clones share one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    /// The files on disk that the suite names, missing ones too.
    pub files: Rc<RefCell<Vec<PathBuf>>>,
    /// The suite, then its packs. One that is here already is read in place of its file.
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

    /// Whether the file called `name` is the suite or a pack, and is not shipped.
    pub fn is_users_yaml(&self, name: &str) -> bool {
        !name.starts_with("<shipped>")
            && self.documents.borrow().iter().any(|root| root.location.document.name == name)
    }

    /// The YAML at `place`, with no `x-` keys at its top.
    pub(super) fn document(
        &self,
        place: &Place,
        read: impl Fn() -> Result<File>,
        notices: &mut Vec<String>,
    ) -> Result<Node> {
        let name = place.to_string();
        let mut documents = self.documents.borrow_mut();
        if let Some(known) = documents.iter().find(|known| known.location.document.name == name) {
            return Ok(without_extensions(known.clone()));
        }
        let text = data::decode_as(&read()?, &data::Layout::default(), notices)?;
        let document = without_extensions(yaml::parse(&name, text)?);
        documents.push(document.clone());
        Ok(document)
    }

    /// Notes the `definitions` that make up the nearest block of `scope`.
    pub(super) fn note<'a>(
        &self,
        definitions: impl Iterator<Item = &'a (Node, Node)>,
        scope: &Scope,
    ) {
        let definition = |(name, written): &(Node, Node)| {
            let lexicon = scope.find(name.as_text()?)?.clone();
            Some(Definition { name: name.clone(), written: written.clone(), lexicon })
        };
        self.lexicons.borrow_mut().extend(definitions.filter_map(definition));
    }
}

/// A key that starts with `x-` is the user's own: a place for anchors.
fn without_extensions(mut top: Node) -> Node {
    if let Some(entries) = top.as_map() {
        let is_users = |key: &Node| key.as_text().is_some_and(|key| key.starts_with("x-"));
        let ours = entries.iter().filter(|(key, _)| !is_users(key));
        top.value = Value::Map(ours.cloned().collect());
    }
    top
}

pub(super) fn parse(file: &File) -> Result<Node> {
    yaml::parse(&file.name, data::decode(file)?)
}
