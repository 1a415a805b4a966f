//! Templates compiled against their lexicons. Those that share a [`Slots`] share their fillers.

use std::collections::HashMap;
use std::sync::Arc;

use super::lexicon::{Entry, Lexicon};
use super::mask_tags::Masks;
use super::scope::Scope;
use super::space::{Filling, Slot, Space};
use super::syntax::{self, Step, Style, Tag, Token};
use crate::base::error::{Error, Location, Result, collect_all, suggestion};
use crate::io::yaml::Node;

/// A template that is ready to fill. Every part that it names is known to exist.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
enum Piece {
    Literal(String),
    /// The finished text for each entry of the slot's lexicon.
    Slot {
        slot: usize,
        texts: Arc<[String]>,
    },
    Cell {
        column: usize,
        style: Style,
    },
}

/// Finds the column that `{row.NAME}` means.
pub(crate) type FindColumn<'a> = &'a dyn Fn(&str) -> Result<usize>;

/// The slots of the templates compiled so far.
pub(crate) struct Slots<'a> {
    pub(super) scope: &'a Scope,
    pub(super) find_column: Option<FindColumn<'a>>,
    slots: Vec<Slot>,
    pub(super) masks: Masks,
    /// The piece of each tag of a lexicon, so that a repeated tag costs no more memory.
    compiled: HashMap<String, Piece>,
}

impl Pattern {
    /// The text for one filling and, with `{row.…}`, one row's `cells`.
    pub fn render(&self, filling: &Filling, cells: &[String]) -> String {
        let mut text = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Literal(literal) => text.push_str(literal),
                Piece::Slot { slot, texts } => text.push_str(&texts[filling.entry(*slot)]),
                Piece::Cell { column, style } => text.push_str(&style.apply(&cells[*column])),
            }
        }
        text
    }

    /// The text, if it has no tag.
    pub fn as_literal(&self) -> Option<&str> {
        if let [Piece::Literal(text)] = self.pieces.as_slice() { Some(text) } else { None }
    }

    /// Every text that this can become, if it is one slot or none.
    pub fn alternatives(&self) -> Option<Vec<String>> {
        match self.pieces.as_slice() {
            [Piece::Literal(text)] => Some(vec![text.clone()]),
            [Piece::Literal(before), Piece::Slot { texts, .. }, Piece::Literal(after)] => {
                Some(texts.iter().map(|text| format!("{before}{text}{after}")).collect())
            }
            _ => None,
        }
    }

    /// The texts that each piece can be: a literal, then a slot and a literal in turns. A cell has none.
    pub fn pieces(&self) -> Vec<&[String]> {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => std::slice::from_ref(text),
            Piece::Slot { texts, .. } => &**texts,
            Piece::Cell { .. } => &[],
        });
        texts.collect()
    }

    /// The column of each cell that it reads.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Cell { column, .. } => Some(*column),
            _ => None,
        })
    }

    pub fn reads_row(&self) -> bool {
        self.columns().next().is_some()
    }

    /// Whether a slot in here differs between the variants of a `vary` case.
    pub fn varies_in(&self, space: &Space) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Slot { slot, .. } if space.is_varied(*slot)))
    }
}

impl<'a> Slots<'a> {
    /// `find_column` is given when the test has data.
    pub fn new(scope: &'a Scope, find_column: Option<FindColumn<'a>>) -> Slots<'a> {
        let (slots, masks, compiled) = Default::default();
        Slots { scope, find_column, slots, masks, compiled }
    }

    /// Compiles the template written at `node`.
    pub fn compile(&mut self, node: &Node) -> Result<Pattern> {
        self.masks.start_text();
        self.compile_tokens(syntax::tokens(node.text()?, &node.location)?, node)
    }

    pub(super) fn compile_tokens(
        &mut self,
        tokens: Vec<Result<Token<'_>>>,
        node: &Node,
    ) -> Result<Pattern> {
        let piece = |token: Result<Token<'_>>| match token? {
            Token::Literal(text) => Ok(Piece::Literal(text)),
            Token::Tag(tag) => {
                self.piece(&tag, node).map_err(|error| error.at(&node.location.narrow(tag.written)))
            }
        };
        Ok(Pattern { pieces: collect_all(tokens.into_iter().map(piece))? })
    }

    /// How many slots the templates have so far.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// The fillings of the slots. `vary` names those that differ within a case.
    pub fn finish(self, distinct: bool, vary: &[Node]) -> Result<Space> {
        Space::new(self.slots, distinct, vary)
    }

    fn piece(&mut self, tag: &Tag<'_>, node: &Node) -> Result<Piece> {
        if tag.name == "row" {
            let find_column = self.find_column.ok_or_else(|| {
                Error::input("`{row.…}` has no row here")
                    .with_help("use it in the `template` of a test that has `data`")
                    .of_combination()
            })?;
            let column = tag.path.strip_prefix('.').ok_or_else(|| {
                Error::input("`{row}` needs a column").with_help("name one, as in `{row.text}`")
            })?;
            return Ok(Piece::Cell { column: find_column(column)?, style: tag.style.clone() });
        }
        if let Some(piece) = self.compiled.get(tag.written) {
            return Ok(piece.clone());
        }
        let location = node.location.narrow(tag.written);
        if let Some(mask) = self.masks.number(tag, self.scope)? {
            let (lexicon, words) = self.masks.words(mask)?;
            let texts = words.into_iter().map(|word| tag.style.apply(word)).collect();
            let slot = self.slot("mask", ("mask", &lexicon), location);
            return Ok(Piece::Slot { slot, texts });
        }
        let (family, lexicon) = self.lexicon(tag.name)?;
        let slot = self.slot(tag.name, (family, &self.scope.drawn(lexicon)), location);
        let steps = syntax::steps(tag.path).expect("the tag was parsed");
        let text = |entry| Ok(tag.style.apply(part(entry, &steps, tag)?));
        let texts = self.slots[slot].lexicon.entries.iter().map(text).collect::<Result<_>>()?;
        let piece = Piece::Slot { slot, texts };
        self.compiled.insert(tag.written.to_owned(), piece.clone());
        Ok(piece)
    }

    /// The number of the slot called `name`, which is added if it is new.
    fn slot(
        &mut self,
        name: &str,
        (family, lexicon): (&str, &Arc<Lexicon>),
        location: Location,
    ) -> usize {
        self.slots.iter().position(|slot| slot.name == name).unwrap_or_else(|| {
            let (name, family) = (name.to_owned(), family.to_owned());
            self.slots.push(Slot { name, family, lexicon: lexicon.clone(), location });
            self.slots.len() - 1
        })
    }

    /// `{x2}` means the lexicon `x2` if there is one, and else a further entry of `x`.
    fn lexicon<'n>(&self, name: &'n str) -> Result<(&'n str, &'a Arc<Lexicon>)> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut candidates = (stem.len()..=name.len()).rev().map(|end| &name[..end]);
        candidates
            .find_map(|family| Some((family, self.scope.get(family)?)))
            .ok_or_else(|| self.scope.unknown(name, self.scope.names().chain(["mask"])))
    }
}

/// The text at the end of `steps`.
fn part<'e>(whole: &'e Entry, steps: &[Step<'_>], tag: &Tag<'_>) -> Result<&'e str> {
    let fault = |problem: String, help: String| {
        Error::input(format!("the entry `{}` of `{}` {problem}", whole.summary(), tag.name))
            .with_help(help)
    };
    let mut entry = whole;
    for step in steps {
        entry = match (step, entry) {
            (Step::Attribute(name), Entry::Parts(parts)) => {
                let found = parts.iter().find(|(key, _)| key == name).map(|(_, part)| part);
                let names = parts.iter().map(|(key, _)| key);
                found.ok_or_else(|| {
                    fault(format!("has no part `{name}`"), suggestion(name, names))
                })?
            }
            (Step::Index(index), Entry::List(items)) => items.get(*index).ok_or_else(|| {
                let help = format!("it has {}, counted from 0", items.len());
                fault(format!("has no item {index}"), help)
            })?,
            _ => return Err(fault(format!("has no `{}`", tag.path), how_to_name(entry, tag.name))),
        };
    }
    entry
        .as_text()
        .ok_or_else(|| fault("has several parts".to_owned(), how_to_name(entry, tag.name)))
}

fn how_to_name(entry: &Entry, name: &str) -> String {
    match entry {
        Entry::Text(_) => format!("it is plain text, so write `{{{name}}}`"),
        Entry::List(_) => format!("it is a list, so write `{{{name}[0]}}`"),
        Entry::Parts(parts) => {
            let part = parts.first().map_or("part", |(key, _)| key);
            format!("name a part, as in `{{{name}.{part}}}`")
        }
    }
}

#[cfg(test)]
mod tests;
