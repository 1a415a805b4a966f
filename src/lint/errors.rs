//! Every error of a suite, from a loader that stops at the first.
//!
//! Each error is mended in a copy of the YAML, which is then loaded again: a misspelt name becomes
//! the nearest one, a bad slot is cut from its template, and anything else is taken out. So the
//! loader stays the one judge of what is valid. Mending can cause errors of its own, such as a test
//! with no inputs, and those are mended without a word.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, json};

use super::tree::{Step, holds, path_to, replaced};
use crate::error::{Error, ErrorKind, Location, nearest};
use crate::suite::{Loading, Suite};
use crate::yaml::{self, Node, Value};

/// Each error costs a loading or a few, data and all.
const MOST_ERRORS: usize = 100;
const MOST_LOADINGS: usize = 1000;

/// How the errors start that are about one value alone, which no mending of another can cause.
const OF_ONE_VALUE: &[&str] = &[
    "expected ",
    "bad ",
    "cannot read ",
    "this `",
    "the entry ",
    "unknown column ",
    "the test name ",
    "the suite may not ",
];

/// The outcome of loading a suite to its end.
pub(crate) struct Loaded {
    /// After errors it is what was left, if anything was, and is not fit to be run.
    pub suite: Option<Suite>,
    /// By file and line.
    pub errors: Vec<Error>,
    /// The tests, includes, lexicons and so on that were mended.
    mended: Vec<Location>,
}

/// Loads the suite at `path`, and goes on past its errors.
pub(crate) fn load(path: &Path, loading: &Loading) -> Loaded {
    let mut mender = Mender::default();
    let mut suite = None;
    for _ in 0..MOST_LOADINGS {
        loading.survey.lexicons.take();
        let Err(error) = Suite::load_with(path, loading).map(|loaded| suite = Some(loaded)) else {
            break;
        };
        if error.kind() != ErrorKind::Input {
            // A model that makes cases has failed, or Ctrl-C was pressed: no mending helps.
            mender.errors.retain(|_| error.kind() != ErrorKind::Interrupted);
            mender.errors.push(error);
            break;
        }
        let is_mended = mender.take(error, &mut loading.survey.documents.borrow_mut());
        if !is_mended || mender.errors.len() == MOST_ERRORS {
            break;
        }
    }
    let Mender { mut errors, mended, .. } = mender;
    sort(&mut errors);
    Loaded { suite, errors, mended }
}

/// Puts errors in the order of their files and lines.
pub(crate) fn sort(errors: &mut [Error]) {
    errors
        .sort_by_key(|error| error.location().map(|at| (at.document.name.clone(), at.bytes.start)));
}

impl Loaded {
    /// Whether what is written at `location` is still as its author left it.
    pub(super) fn is_intact(&self, location: &Location) -> bool {
        !is_invented(location) && !self.mended.iter().any(|part| holds(part, location))
    }
}

#[derive(Default)]
struct Mender {
    errors: Vec<Error>,
    mended: Vec<Location>,
    /// The misspelt names that were replaced.
    guessed: Vec<Location>,
    /// Each test, by its place, with a key that was given a stand-in.
    stood_in: HashSet<(String, String)>,
    /// The lexicons, sources, tests and capabilities that are gone, and may yet be named.
    lost_names: HashSet<String>,
    /// The kinds of name of which any may be gone.
    lost_kinds: HashSet<&'static str>,
}

fn is_invented(location: &Location) -> bool {
    location.document.name.is_empty()
}

impl Mender {
    /// Keeps `error` unless mending caused it, and says whether it could be mended.
    fn take(&mut self, error: Error, documents: &mut [Node]) -> bool {
        let found = error.location().and_then(|at| locate(at, documents));
        if self.is_the_authors(&error, found.as_ref().and_then(|(_, path)| path.last())) {
            self.errors.push(error.clone());
        }
        let Some((root, path)) = found else { return false };
        // Without its `mask`, the suite would fetch and run the default model.
        if path.iter().any(|step| step.name() == "mask") {
            return false;
        }
        documents[root] = self.mend(&documents[root], &path, &error);
        // A test, an include, a lexicon or a source; else a key at the top.
        self.mended.push(path.get(1).unwrap_or(&path[0]).value.location.clone());
        true
    }

    fn is_the_authors(&self, error: &Error, step: Option<&Step>) -> bool {
        let Some(at) = error.location() else { return true };
        let is_said = self.errors.iter().any(|said| said.to_string() == error.to_string());
        if is_said || is_invented(at) || self.guessed.iter().any(|guess| holds(guess, at)) {
            return false;
        }
        let is_intact = !self.mended.iter().any(|part| holds(part, at) || holds(at, part));
        if let Some(unknown) = error.unknown_name() {
            return match &*unknown.what {
                what if self.lost_kinds.contains(what) => false,
                "lexicon" | "data source" | "test" | "capability" => {
                    !self.lost_names.contains(&unknown.name.to_lowercase())
                }
                "slot" => is_intact,
                _ => true,
            };
        }
        let message = error.message();
        let is_alone = step.is_some_and(|step| step.value.as_text().is_some())
            && OF_ONE_VALUE.iter().any(|start| message.starts_with(start));
        let lacks_own_key = matches!(missing_key(error), Some("name" | "capability" | "type"));
        !self.lost_kinds.contains("field") && (is_intact || is_alone || lacks_own_key)
    }

    /// `root` without the cause of `error`, to which `path` leads.
    fn mend(&mut self, root: &Node, path: &[Step], error: &Error) -> Node {
        let (last, above) = path.split_last().expect("a path has a step");
        let parent = above.last().map_or(root, |step| &step.value);
        let at = error.location().expect("the error was found by its place");
        let key = last.key.as_ref().filter(|key| holds(&key.location, at));
        let word = key.unwrap_or(&last.value);
        let written = word.as_text().unwrap_or_default();
        let retyped = |text: &str| {
            let word = Node { value: Value::Text(text.into()), location: word.location.clone() };
            let entry = match key {
                Some(_) => (Some(word), last.value.clone()),
                None => (last.key.clone(), word),
            };
            replaced(root, path, Some(entry))
        };

        let unknown = error.unknown_name();
        let slip = unknown.filter(|unknown| {
            unknown.name == written && !self.guessed.iter().any(|guess| holds(guess, at))
        });
        let meant = slip.and_then(|unknown| nearest(written, &unknown.known));
        if let Some(meant) = meant.filter(|meant| key.is_none() || parent.get(meant).is_none()) {
            self.guessed.push(word.location.clone());
            return retyped(&meant);
        }
        let tag = &at.document.text[at.bytes.clone()];
        if tag.starts_with('{') && tag.ends_with('}') && written.contains(tag) && written != tag {
            return retyped(&written.replace(tag, "?"));
        }
        match (path[0].name(), path.len(), missing_key(error)) {
            ("tests", 2, Some(missing)) => {
                if let Some(entry) = self.stand_in(missing, &last.value, root) {
                    let entries = last.value.as_map().unwrap_or_default().iter().cloned();
                    let value = Value::Map(entries.chain([entry]).collect());
                    let test = Node { value, location: last.value.location.clone() };
                    return replaced(root, path, Some((None, test)));
                }
            }
            ("tests", 3, _) if key.is_none() => {
                if let Some((key, value)) = self.stand_in(last.name(), parent, root) {
                    return replaced(root, path, Some((Some(key), value)));
                }
            }
            _ => {}
        }
        self.lose(path);
        replaced(root, path, None)
    }

    /// What takes the place of a `key` that `test` cannot do without, so that its rest is still read.
    fn stand_in(&mut self, key: &str, test: &Node, root: &Node) -> Option<(Node, Node)> {
        let place = format!("{}+{}", test.location, test.location.bytes.start);
        let has = |other: &str| other != key && test.get(other).is_some();
        let expects =
            |key: &str| test.get("expect").is_some_and(|expect| expect.get(key).is_some());
        let entry = match key {
            "name" | "capability" => json!({key: place}),
            "type" if ["not_down", "not_up", "up", "down", "becomes"].into_iter().any(expects) => {
                json!({key: "dir"})
            }
            "type" if !has("expect") || expects("tolerance") => json!({key: "inv"}),
            "type" => json!({key: "mft"}),
            "template" | "cases" | "data" if !has("template") && !has("cases") && !has("data") => {
                let fields = root.get("fields").and_then(|fields| fields.texts().ok());
                let input =
                    fields.map(|fields| fields.into_iter().map(|field| (field, json!("?"))));
                json!({"template": input.map_or(json!("?"), |input| Map::from_iter(input).into())})
            }
            "perturb" | "vary" if !has("perturb") => json!({"perturb": "typos"}),
            "expect" => match test.get("type")?.as_text()? {
                "dir" => json!({key: {"not_down": "predicted"}}),
                "mft" => json!({key: "?"}),
                _ => return None,
            },
            _ => return None,
        };
        // A stand-in that is refused in its turn is taken out.
        self.stood_in.insert((place, key.to_owned())).then_some(())?;
        if let Some(own) = test.get(key).and_then(Node::as_text).filter(|_| key == "name") {
            self.lost_names.insert(own.to_lowercase());
        }
        yaml::parse("", entry.to_string()).ok()?.as_map()?.first().cloned()
    }

    /// Notes what can no longer be named once the end of `path` is taken out.
    fn lose(&mut self, path: &[Step]) {
        let last = &path[path.len() - 1];
        let own = ["name", "capability"].into_iter().filter_map(|key| last.value.get(key));
        self.lost_names.extend(own.filter_map(Node::as_text).map(str::to_lowercase));
        if let [.., block, _] = path
            && matches!(block.name(), "lexicons" | "data")
        {
            self.lost_names.insert(last.name().to_lowercase());
        }
        self.lost_kinds.extend::<&[_]>(match (path[0].name(), path.len(), last.name()) {
            (_, _, "lexicons") => &["lexicon"],
            ("data", 1, _) => &["data source"],
            ("include", ..=3, _) | ("tests", 1, _) => &["test", "capability"],
            ("labels" | "neutral", 1, _) => &["label"],
            ("fields" | "task", 1, _) => &["field", "key"],
            _ => &[],
        });
    }
}

/// The key that a "`type` is missing" asks for.
fn missing_key(error: &Error) -> Option<&str> {
    error.message().strip_prefix('`')?.strip_suffix("` is missing")
}

/// The document in which to mend an error at `at`, and the way to it.
///
/// An error in a shipped pack, or in a file of cases or words, is mended where that is named.
fn locate(at: &Location, documents: &[Node]) -> Option<(usize, Vec<Step>)> {
    let file = &at.document.name;
    let search = |wanted: &dyn Fn(&Node) -> bool| {
        let own = |(position, root): &(usize, &Node)| {
            *position == 0 || !root.location.document.name.starts_with("<shipped>")
        };
        let mut roots = documents.iter().enumerate().filter(own);
        roots.find_map(|(position, root)| Some((position, path_to(root, &wanted)?)))
    };
    let names_file = |node: &Node| {
        node.as_text().is_some_and(|text| match file.strip_prefix("<shipped>/templates/") {
            Some(pack) => pack.strip_suffix(".yaml") == Some(text),
            None => text.contains('.') && Path::new(file).ends_with(text.trim_start_matches("./")),
        })
    };
    search(&|node| holds(&node.location, at)).or_else(|| search(&names_file))
}
