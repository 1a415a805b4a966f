//! Which lexicon a name means, and the reading of a `lexicons:` block.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use regex::Regex;

use super::Masking;
use super::lexicon::{Entry, Lexicon, entries_of_file};
use super::side::Side;
use crate::base::error::{Declared, Error, Result, collect_all};
use crate::cases::language::Language;
use crate::io::data::{self, Layout};
use crate::io::source::shipped::Shelf;
use crate::io::source::{File, Place, limits};
use crate::io::yaml::{self, Node};

/// Blocks of lexicons, from the outermost (the shipped ones) to the nearest, which wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    blocks: Vec<Arc<IndexMap<String, Arc<Lexicon>>>>,
    /// What gives `{mask}` its words.
    masking: Option<Masking>,
    language: Language,
    /// The part of the templates and fillers that is drawn from, if not all are.
    side: Option<Side>,
}

/// What it takes to read the files that definitions name.
pub(crate) struct Reader<'a> {
    /// Reads the file whose path is written at a node.
    pub read: &'a dyn Fn(&Node) -> Result<File>,
    pub notices: &'a mut Vec<String>,
    /// Takes an error and the lexicons that it spoils. Unless it fails, the others are still read.
    pub on_error: &'a dyn Fn(Error, &[&str]) -> Result<()>,
}

static SHIPPED: LazyLock<Scope> = LazyLock::new(|| {
    read_shipped().unwrap_or_else(|error| panic!("the shipped lexicons are valid: {error}"))
});

fn read_shipped() -> Result<Scope> {
    let mut definitions = Vec::new();
    for name in Shelf::Lexicons.names() {
        let file = Place::Shipped(Shelf::Lexicons, format!("{name}.yaml").into()).read()?;
        definitions.extend_from_slice(yaml::parse(&file.name, data::decode(&file)?)?.entries()?);
    }
    Scope::default().define_shipped(&definitions)
}

/// Under its plain name, each lexicon that `language` has. Those of a language or an origin, such as
/// `city_de` and `male_arabic`, serve any text. The rest are English.
fn shipped_in(language: &Language) -> Arc<IndexMap<String, Arc<Lexicon>>> {
    let all = &SHIPPED.blocks[0];
    if language.is_english() {
        return all.clone();
    }
    let entry = |(name, lexicon): (&String, &Arc<Lexicon>)| {
        let serves_any = name
            .rsplit_once('_')
            .is_some_and(|(_, code)| Language::shipped_codes().any(|it| it == code))
            || ["male_", "female_", "last_name_", "city_"].iter().any(|it| name.starts_with(it));
        let own = all.get(&format!("{name}_{language}")).or(serves_any.then_some(lexicon))?;
        Some((name.clone(), own.clone()))
    };
    Arc::new(all.iter().filter_map(entry).collect())
}

impl Scope {
    /// The lexicons of `lexicons/`, which every suite sees.
    pub fn shipped() -> &'static Scope {
        &SHIPPED
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Lexicon>> {
        self.find(name).inspect(|lexicon| lexicon.mark_read())
    }

    /// Like [`Scope::get`], but it does not count as a use of the lexicon.
    pub fn find(&self, name: &str) -> Option<&Arc<Lexicon>> {
        self.blocks.iter().rev().find_map(|block| block.get(name))
    }

    /// Every name, the nearest block's first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().rev().flat_map(|block| block.keys()).map(String::as_str)
    }

    /// This scope with the nearest block of `other` inside it.
    pub fn with_nearest_of(&self, other: &Scope) -> Scope {
        let blocks = self.blocks.iter().chain(other.blocks.last()).cloned().collect();
        Scope { blocks, ..self.clone() }
    }

    /// This scope, in which `masking` fills `{mask}`.
    pub fn with_masking(&self, masking: Masking) -> Scope {
        Scope { masking: Some(masking), ..self.clone() }
    }

    /// This scope, in which a shipped name such as `city` means the lexicon of `language`.
    pub fn in_language(&self, language: &Language) -> Scope {
        let blocks = [shipped_in(language)].into_iter().chain(self.blocks.iter().skip(1).cloned());
        Scope { blocks: blocks.collect(), language: language.clone(), ..self.clone() }
    }

    /// The shipped lexicons alone, with the language and the side of this scope.
    pub fn outermost(&self) -> Scope {
        Scope { blocks: self.blocks[..1].to_vec(), ..self.clone() }
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    pub fn on_side(&self, side: Option<Side>) -> Scope {
        Scope { side, ..self.clone() }
    }

    /// This scope, whose side has not yet divided anything.
    pub fn afresh(&self) -> Scope {
        self.on_side(self.side.as_ref().map(Side::afresh))
    }

    pub fn side(&self) -> Option<&Side> {
        self.side.as_ref()
    }

    /// Whether a suite or a pack has defined `name` for itself.
    pub fn defines(&self, name: &str) -> bool {
        self.blocks.iter().skip(1).any(|block| block.contains_key(name))
    }

    /// The entries of `lexicon` that are drawn from. Each side gets two, so that they can be compared.
    pub fn drawn(&self, lexicon: &Arc<Lexicon>) -> Arc<Lexicon> {
        let of = |side: &Side| Lexicon::new(side.of(lexicon.entries.clone(), 2, Entry::summary));
        self.side.as_ref().map_or(lexicon.clone(), |side| Arc::new(of(side)))
    }

    /// Reads each of `templates` that is on this side.
    pub fn each_drawn<T>(
        &self,
        templates: &[Node],
        mut read: impl FnMut(&Node, &Scope) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Some(side) = &self.side else {
            return templates.iter().map(|node| read(node, self)).collect();
        };
        // Several tests may have one wording, each with its own slot.
        static SLOT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"\{[^{}"]*\}"#).expect("it is valid"));
        let wording =
            |it: &&Node| SLOT.replace_all(&it.to_json(&[]).to_string(), "{}").into_owned();
        let own = side.of(templates.iter().collect(), 1, wording);
        // A template may need more entries than one side has.
        let read = |node| read(node, self).or_else(|_| read(node, &self.on_side(None)));
        own.into_iter().map(read).collect()
    }

    /// The error for a lexicon that is not among `known`.
    pub(super) fn unknown<'a>(&self, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        let (error, language) = (Error::undeclared(Declared::Lexicon, name, known), &self.language);
        match SHIPPED.find(name).filter(|_| self.find(name).is_none()) {
            Some(_) => error.with_help(format!(
                "the shipped one is English, and the `language` is `{language}`: define it under `lexicons`"
            )),
            None => error,
        }
    }

    pub(super) fn masking(&self) -> Result<&Masking> {
        self.masking.as_ref().ok_or_else(|| {
            Error::input("there is no masked language model here")
                .with_help("use `{mask}` in the template of a test")
        })
    }

    /// This scope with a block inside it whose files, if it names any, are shipped.
    pub fn define_shipped(&self, definitions: &[(Node, Node)]) -> Result<Scope> {
        let read = |path: &Node| Place::Shipped(Shelf::Lexicons, path.text()?.into()).read();
        let reader =
            &mut Reader { read: &read, notices: &mut Vec::new(), on_error: &|error, _| Err(error) };
        self.define_over(definitions, &Scope::default(), reader)
    }

    /// This scope with a block of definitions inside it.
    ///
    /// They may name each other in any order. One that names itself means the outer lexicon.
    /// The nearest block of `fixed` stands in for like-named definitions.
    pub fn define_over(
        &self,
        definitions: &[(Node, Node)],
        fixed: &Scope,
        reader: &mut Reader<'_>,
    ) -> Result<Scope> {
        let done = fixed.blocks.last().map(|block| (**block).clone()).unwrap_or_default();
        let mut block =
            Block { outer: self, definitions: IndexMap::new(), done, open: Vec::new(), reader };
        for (key, definition) in definitions {
            match checked_name(key) {
                Ok(name) => drop(block.definitions.insert(name, definition)),
                Err(error) => (block.reader.on_error)(error, key.as_text().as_slice())?,
            }
        }
        for (key, _) in definitions {
            if key.as_text().is_some_and(|name| block.definitions.contains_key(name))
                && let Err(error) = block.resolve(key)
            {
                let spoilt = std::mem::take(&mut block.open);
                block.definitions.retain(|name, _| !spoilt.contains(name));
                (block.reader.on_error)(error, &spoilt)?;
            }
        }
        let blocks = self.blocks.iter().cloned().chain([Arc::new(block.done)]).collect();
        Ok(Scope { blocks, ..self.clone() })
    }
}

/// The name of a lexicon, if a template can write it.
pub(crate) fn checked_name(key: &Node) -> Result<&str> {
    match key.text()? {
        name @ ("row" | "mask") => Err(key
            .error(format!("`{name}` has a meaning of its own in templates"))
            .with_help("rename the lexicon")),
        name if name.is_empty() || !name.chars().all(super::syntax::is_name_character) => Err(key
            .error(format!("a template could not name the lexicon `{name}`"))
            .with_help("use only letters, digits, `_` and `-`")),
        name => Ok(name),
    }
}

/// A block of definitions, part of which is resolved.
struct Block<'a, 'r> {
    outer: &'a Scope,
    definitions: IndexMap<&'a str, &'a Node>,
    done: IndexMap<String, Arc<Lexicon>>,
    /// The definitions being resolved, the innermost last. An error leaves those that it spoils.
    open: Vec<&'a str>,
    reader: &'a mut Reader<'r>,
}

impl<'a> Block<'a, '_> {
    fn resolve(&mut self, mention: &'a Node) -> Result<Arc<Lexicon>> {
        let name = mention.text()?;
        if let Some(lexicon) = self.done.get(name) {
            return Ok(lexicon.clone());
        }
        let Some(&definition) =
            self.definitions.get(name).filter(|_| self.open.last() != Some(&name))
        else {
            let siblings = self.definitions.keys().copied().filter(|sibling| *sibling != name);
            let unknown = || {
                self.outer.unknown(name, siblings.chain(self.outer.names())).at(&mention.location)
            };
            return self.outer.get(name).cloned().ok_or_else(unknown);
        };
        let depth = limits::FROM_DEPTH.check(self.open.len(), "a chain of `from` is longer");
        depth.map_err(|error| error.at(&mention.location))?;
        if self.open.contains(&name) {
            let message = format!(
                "lexicons are made from each other without end: {} → {name}",
                self.open.join(" → ")
            );
            return Err(mention.error(message).with_help("list the entries of one of them"));
        }
        self.open.push(name);
        let lexicon = Arc::new(Lexicon::new(self.entries(definition)?));
        if lexicon.entries.is_empty() {
            return Err(definition
                .error(format!("the lexicon `{name}` is empty"))
                .with_help("give it an entry"));
        }
        self.open.pop();
        self.done.insert(name.to_owned(), lexicon.clone());
        Ok(lexicon)
    }

    fn entries(&mut self, definition: &'a Node) -> Result<Vec<Entry>> {
        if let Some(items) = definition.as_list() {
            return collect_all(items.iter().map(Entry::from_node));
        }
        if definition.as_text().is_some() {
            return Err(definition
                .expected("a list of entries")
                .with_help("write `[one, two]`, `{file: words.txt}` or `{from: [other]}`"));
        }
        let keys =
            definition.mapping(&[["file", "column", "from", "except"], Layout::KEYS].concat())?;
        let mut entries = Vec::new();
        if let Some(path) = keys.get("file") {
            let (file, layout) = ((self.reader.read)(path), Layout::from_keys(keys)?);
            let read = file.and_then(|file| {
                entries_of_file(&file, &layout, keys.get("column"), self.reader.notices)
            });
            entries = read.map_err(|error| error.at(&path.location))?;
        } else {
            keys.forbid("column", "it names a column of a `file`")?;
            Layout::KEYS.iter().try_for_each(|key| keys.forbid(key, "it is about a `file`"))?;
        }
        let mut joined = HashSet::new();
        for name in keys.read("from", Node::one_or_more)?.unwrap_or_default() {
            let lexicon = self.resolve(name)?;
            lexicon.mark_read();
            if joined.insert(name.text()?) {
                entries.extend_from_slice(&lexicon.entries);
            }
        }
        let exceptions =
            keys.get("except").filter(|except| !except.as_list().is_some_and(<[_]>::is_empty));
        let mut kept = entries.clone();
        for exception in exceptions.map(Node::one_or_more).transpose()?.unwrap_or_default() {
            let unwanted = Entry::from_node(exception)?;
            let matches = |entry: &Entry| {
                *entry == unwanted
                    || unwanted.as_text().is_some_and(|word| entry.texts().contains(&word))
            };
            if !entries.iter().any(matches) {
                let known = entries.iter().flat_map(Entry::texts);
                return Err(
                    Error::unknown("entry", &unwanted.summary(), known).at(&exception.location)
                );
            }
            kept.retain(|entry| !matches(entry));
        }
        Ok(kept)
    }
}

/// The shipped lexicons with a block written in a test.
#[cfg(test)]
pub(crate) fn test_scope(block: &str) -> Result<Scope> {
    Scope::shipped().define_shipped(yaml::test_node(block).entries()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(block: &str, name: &str) -> Vec<String> {
        test_scope(block).unwrap().get(name).unwrap().entries.iter().map(Entry::summary).collect()
    }

    #[test]
    fn from_joins_lexicons_in_any_order_and_except_removes() {
        let block = "c: {from: [a, b], except: [y]}\na: [x, y]\nb: [y, z, x]";
        assert_eq!(words(block, "c"), ["x", "z"]);
    }

    #[test]
    fn a_lexicon_that_names_itself_narrows_the_outer_one() {
        let all = words("{}", "city");
        assert_eq!(words(&format!("city: {{from: city, except: {}}}", all[0]), "city"), all[1..]);
    }

    #[test]
    fn no_two_shipped_files_define_one_name() {
        let mut seen = std::collections::HashSet::new();
        for name in Shelf::Lexicons.names() {
            let file =
                Place::Shipped(Shelf::Lexicons, format!("{name}.yaml").into()).read().unwrap();
            for (key, _) in yaml::test_node(&data::decode(&file).unwrap()).entries().unwrap() {
                assert!(seen.insert(key.text().unwrap().to_owned()), "{:?}", key.location);
            }
        }
    }

    #[test]
    fn bad_definitions_are_refused() {
        for (block, expected) in [
            ("a: []", "the lexicon `a` is empty"),
            ("a:", "the lexicon `a` is empty"),
            ("a: [x]\nb: {from: a, except: x}", "the lexicon `b` is empty"),
            ("a: {from: b}\nb: {from: a}", "a → b → a"),
            ("a: [crew]\nb: {from: a, except: crow}", "unknown entry `crow`; did you mean `crew`?"),
            ("thing: [x]\nb: {from: thng}", "unknown lexicon `thng`; did you mean `thing`?"),
            ("a b: [x]", "a template could not name the lexicon `a b`"),
            ("row: [x]", "has a meaning of its own"),
        ] {
            let error = test_scope(block).unwrap_err().to_string();
            assert!(error.contains(expected), "{block}: {error}");
        }
    }

    #[test]
    fn except_names_an_entry_by_any_of_its_parts() {
        let block = "a: [[hot, cold], [wet, dry]]\nb: {from: a, except: cold}";
        assert_eq!(words(block, "b"), ["wet/dry"]);
    }

    #[test]
    fn the_nearest_block_of_another_scope_wins_and_hides_nothing_else() {
        let [outer, inner] = ["{a: [x], b: [y]}", "a: [z]"].map(|it| test_scope(it).unwrap());
        let both = outer.with_nearest_of(&inner);
        let entries = ["a", "b"].map(|name| Vec::from_iter(both.find(name).unwrap().words()));
        assert_eq!(entries, [["z"], ["y"]]);
    }

    #[test]
    fn a_lexicon_counts_as_read_once_it_is_got_or_joined() {
        let scope = test_scope("{a: [x], b: {from: a}, c: [y]}").unwrap();
        scope.get("c");
        let read = ["a", "b", "c"].map(|name| scope.find(name).unwrap().is_read());
        assert_eq!(read, [true, false, true]);
    }
}
