//! The lexicons, packs and suites embedded in the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

/// The name and the contents of each [`Shelf`].
static FOLDERS: [(&str, Dir<'_>); 3] = [
    ("lexicons", include_dir!("$CARGO_MANIFEST_DIR/lexicons")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
    ("suites", include_dir!("$CARGO_MANIFEST_DIR/suites")),
];

/// One of the embedded folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Lexicons,
    Templates,
    Suites,
}

impl Shelf {
    fn dir(self) -> &'static Dir<'static> {
        &FOLDERS[self as usize].1
    }

    pub fn folder(self) -> &'static str {
        FOLDERS[self as usize].0
    }

    pub fn bytes(self, path: &Path) -> Option<&'static [u8]> {
        self.dir().get_file(path).map(|file| file.contents())
    }

    /// The names, without `.yaml`, of the documents at the top of the folder, in order.
    pub fn names(self) -> Vec<&'static str> {
        let paths = self.dir().files().filter_map(|file| file.path().to_str());
        paths.filter_map(|path| path.strip_suffix(".yaml")).sorted().collect()
    }

    /// The path of the document called `name`, if there is one.
    pub fn find(self, name: &str) -> Option<PathBuf> {
        self.names().contains(&name).then(|| PathBuf::from(format!("{name}.yaml")))
    }
}
