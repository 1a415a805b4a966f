//! Imports run one way: between the folders of `src/`, and among the files of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Each uses only those before it.
const FOLDERS: [&str; 7] = ["base", "io", "cases", "model", "pipeline", "tools", "front"];

/// By their own paths, such as `cases::judge`.
struct Modules(BTreeMap<String, Module>);

struct Module {
    /// Every path that it names, such as `crate::base::text::Input`.
    paths: BTreeSet<String>,
    /// Those in a `use`, through which another module can reach them.
    uses: BTreeSet<String>,
}

impl Module {
    fn new(source: &str) -> Module {
        static USE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^(pub\S* )?use [^;]*;").unwrap());
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let uses = USE.find_iter(code).flat_map(|found| paths(found.as_str())).collect();
        Module { paths: paths(code), uses }
    }
}

static OURS: LazyLock<Modules> = LazyLock::new(|| {
    let mut modules = Modules(BTreeMap::new());
    modules.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    modules
});

impl Modules {
    fn read(&mut self, folder: &Path, parent: &str) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let module = match path.file_stem().unwrap().to_str().unwrap() {
                "tests" | "main" => continue,
                "lib" | "mod" => parent.to_owned(),
                name => join(parent, name),
            };
            if path.is_dir() {
                self.read(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(module, Module::new(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what `path` names in `module`, past any re-export. None if it is another crate's.
    fn home(&self, module: &str, path: &str) -> Option<String> {
        let mut at = module.to_owned();
        for (index, name) in path.split("::").enumerate() {
            match name {
                "crate" => at.clear(),
                "self" => {}
                "super" => at = at.rsplit_once("::").map_or("", |(parent, _)| parent).to_owned(),
                _ if self.0.contains_key(&join(&at, name)) => at = join(&at, name),
                _ if index == 0 => return None,
                _ => {
                    let named = |path: &&String| path.ends_with(&format!("::{name}"));
                    let mut exports =
                        self.0[&at].uses.iter().filter(named).filter(|_| at != module);
                    return exports.find_map(|path| self.home(&at, path)).or(Some(at.clone()));
                }
            }
        }
        Some(at)
    }

    /// Each module, with each module that it uses.
    fn imports(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().flat_map(|(module, Module { paths, .. })| {
            paths.iter().filter_map(|path| Some((&**module, self.home(module, path)?)))
        })
    }

    /// The imports between siblings that lie on a circle. A folder stands for all its files, and may use its `mod.rs`.
    fn circles(&self) -> Vec<String> {
        let mut uses = BTreeSet::new();
        for (from, to) in self.imports() {
            let (from, to): (Vec<_>, Vec<_>) =
                (from.split("::").collect(), to.split("::").collect());
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                uses.insert((from[..=fork].join("::"), to[..=fork].join("::")));
            }
        }
        let leads_back = |(from, to): &&(String, String)| {
            let (mut reached, mut next) = (BTreeSet::new(), vec![to]);
            while let Some(at) = next.pop() {
                next.extend(
                    uses.iter().filter(|(a, b)| a == at && reached.insert(b)).map(|(_, b)| b),
                );
            }
            reached.contains(from)
        };
        uses.iter().filter(leads_back).map(|(from, to)| format!("{from} uses {to}")).collect()
    }
}

fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}::{name}") }
}

fn is_within(module: &str, folder: &str) -> bool {
    format!("{module}::").starts_with(&format!("{folder}::"))
}

/// Every path in `code` outside its comments, with the braces of `use` multiplied out.
fn paths(code: &str) -> BTreeSet<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"//.*|\w+|::\{|::|\S").unwrap());
    let (mut found, mut groups, mut path) = (BTreeSet::new(), Vec::new(), String::new());
    for token in TOKEN.find_iter(code).map(|token| token.as_str()) {
        let is_word = token.starts_with(|first: char| first.is_alphanumeric() || first == '_');
        if token == "::{" {
            path += "::";
            groups.push(path.clone());
        } else if token == "::" || (is_word && path.ends_with("::")) {
            path += token;
        } else {
            if path.contains("::") && !path.ends_with("::") {
                found.insert(path.trim_end_matches("::self").to_owned());
            }
            path = match token {
                "," => groups.last().cloned().unwrap_or_default(),
                "}" => groups.pop().map(|_| String::new()).unwrap_or_default(),
                _ if is_word => token.to_owned(),
                _ => String::new(),
            };
        }
    }
    found
}

#[test]
fn a_circle_is_found_through_braces_and_re_exports() {
    let sources = [
        ("", "mod a;"),
        ("a", "pub use b::B;\npub use c::{inner::{C, D}};"),
        ("a::b", "use super::{self, C};"),
        ("a::c", "// use crate::a::e::E;"),
        ("a::c::inner", "fn f() { crate::a::B::new(); }"),
        ("a::e", "use super::b::B;"),
    ];
    let modules = Modules(
        sources
            .into_iter()
            .map(|(module, source)| (module.to_owned(), Module::new(source)))
            .collect(),
    );
    assert_eq!(modules.circles(), ["a::b uses a::c", "a::c uses a::b"]);
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let rank = |module: &str| FOLDERS.iter().position(|folder| is_within(module, folder));
    let unplaced: Vec<_> = OURS.0.keys().filter(|module| rank(module).is_none()).collect();
    assert_eq!(unplaced, [""], "only lib.rs lies outside the folders");
    let upward: Vec<_> =
        OURS.imports().filter(|(from, to)| !from.is_empty() && rank(to) > rank(from)).collect();
    assert_eq!(upward, []);
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let circles = OURS.circles();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn saved_results_need_no_model_and_judging_makes_no_cases() {
    for (user, barred) in [
        ("pipeline::results", "model"),
        ("cases::judge", "cases::perturb"),
        ("cases::judge", "cases::template"),
    ] {
        assert!(OURS.0.contains_key(user) && OURS.0.contains_key(barred));
        let found: Vec<_> = OURS
            .imports()
            .filter(|(from, to)| is_within(from, user) && is_within(to, barred))
            .collect();
        assert_eq!(found, []);
    }
}

#[test]
fn the_parsers_of_arguments_and_of_yaml_each_have_one_home() {
    for (library, home) in [("clap", "front::cli"), ("granit_parser", "io::yaml")] {
        let users = OURS
            .0
            .iter()
            .filter(|(_, module)| module.paths.iter().any(|path| is_within(path, library)));
        let (inside, outside): (Vec<_>, Vec<_>) =
            users.map(|(module, _)| module).partition(|module| is_within(module, home));
        assert!(!inside.is_empty() && outside.is_empty(), "{library} is used in {outside:?}");
    }
}

#[test]
fn the_files_that_the_architecture_page_names_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let mut named = Vec::new();
    for span in page.split('`').skip(1).step_by(2).filter(|span| span.contains('/')) {
        let (start, rest) = span.split_once('{').unwrap_or((span, "}"));
        let (choices, end) = rest.split_once('}').unwrap();
        named.extend(choices.split(',').map(|choice| format!("{start}{choice}{end}")));
    }
    assert!(named.len() > 50);
    let exists = |path: &String| {
        let homes = ["", "src", "src/pipeline"].map(|home| root.join(home).join(path));
        homes.iter().any(|path| path.exists() || path.with_extension("rs").exists())
    };
    named.retain(|path| !exists(path));
    assert!(named.is_empty(), "{named:?}");
}
