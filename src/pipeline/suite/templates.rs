//! A test's `template`: entries compiled against their lexicons.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use super::entry::{self, Entry, Texts};
use super::kind::Expecting;
use super::loader::Loader;
use super::mention::Renames;
use super::row_cells::{ColumnFinder, DerivedCells};
use super::{Mention, Source, expect};
use crate::base::error::{Result, collect_all};
use crate::cases::judge::{Expectation, Labels, Rule};
use crate::cases::template::{Filling, FindColumn, Pattern, Scope, Slots, Space};
use crate::io::data::Row;
use crate::io::yaml::Node;

#[derive(Clone, Debug)]
pub(crate) struct Template {
    /// As written. It names the template in results, and keys its random stream.
    pub text: Arc<str>,
    /// A pattern for each field.
    pub original: Vec<Pattern>,
    pub shape: Shape,
    pub space: Space,
    /// Whether its cases are just enough for every pair of fillers to appear.
    pub covering: bool,
    /// Whether it expects the row's label, by default or by naming the cell.
    pub expects_row: bool,
    pub derived: DerivedCells,
    /// Its own `expect`, as written.
    pub expect: Option<Node>,
    expected: Expected,
}

/// What stands beside the original.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Nothing, or what the test's perturbation makes.
    Alone,
    Variants(Vec<Vec<Pattern>>),
    /// There is no original: its fillings are the variants.
    Varied,
}

#[derive(Clone, Debug)]
enum Expected {
    Fixed(Arc<Expectation>),
    Filled(Expectation<(Pattern, Renames)>),
}

impl Template {
    /// `cells` are those of [`DerivedCells::cells`], and `row` comes with the columns of its label.
    pub fn expectation(
        &self,
        filling: &Filling,
        cells: &[String],
        row: Option<(&Row, &[usize])>,
    ) -> Arc<Expectation> {
        let mut cells = Cow::Borrowed(cells);
        if let (Some((row, &[column])), Expected::Filled(_), true) =
            (row, &self.expected, self.expects_row)
        {
            // The label as its source gives it: tidied, renamed, or absent.
            let Some(label) = row.labels.first() else { return Arc::new(unlabelled()) };
            cells.to_mut()[column].clone_from(label);
        }
        let cells = &*cells;
        match &self.expected {
            Expected::Fixed(expectation) => expectation.clone(),
            Expected::Filled(expectation) => Arc::new(
                expectation.map(|(pattern, renames)| renames.apply(pattern.render(filling, cells))),
            ),
        }
    }
}

/// What filters a case for want of a label.
pub(crate) fn unlabelled() -> Expectation {
    Expectation { rule: Rule::Label { allowed: Labels::AnyOf(Vec::new()), top: 1 }, only_if: None }
}

pub(super) fn read(
    node: &Node,
    scope: &Scope,
    source: Option<&Source>,
    expecting: Expecting<'_>,
    loader: &mut Loader,
) -> Result<Vec<Template>> {
    let read = |node: &Node, scope: &Scope| {
        let read = template(node, scope, source, expecting, loader);
        Ok(loader.errors.keep(read)?.flatten())
    };
    Ok(scope.each_drawn(node.one_or_more()?, read)?.into_iter().flatten().collect())
}

/// Nothing, if the loading goes on past an error in its texts or in its expectation.
fn template(
    node: &Node,
    scope: &Scope,
    source: Option<&Source>,
    expecting: Expecting<'_>,
    loader: &mut Loader,
) -> Result<Option<Template>> {
    let entry = Entry::read(node, expecting.frame, loader)?;
    let mut expectation = loader.errors.keep(expecting.read(entry.expect, loader))?;
    if let (Some(Rule::Label { allowed: Labels::AnyOf(labels), .. }), Some(source)) =
        (expectation.as_mut().map(|it| &mut it.rule), source)
        && matches!(labels.as_slice(), [label] if names_label_column(label, source))
    {
        // This is the default, which also knows rows with several labels.
        labels.clear();
    }
    if let Some(expectation) = &expectation {
        loader.errors.keep(entry::check(Some(&entry), node, expectation, source, expecting))?;
    }
    if entry.variants.as_ref().is_some_and(Vec::is_empty) {
        return Err(node.error("this template lists no variant").with_help("give it at least one"));
    }

    let finder = source.map(|source| ColumnFinder::new(source, scope.language()));
    let find_column = finder.as_ref().map(|finder| |name: &str| finder.column(name));
    let mut slots = Slots::new(scope, find_column.as_ref().map(|find| find as FindColumn<'_>));
    let distinct = loader.errors.read(expecting.test, "distinct", Node::boolean)?.unwrap_or(true);
    let inputs = std::iter::once(&entry.original).chain(entry.variants.iter().flatten());
    let rows = source.map_or(&[][..], |source| &source.rows.rows);
    let texts: Vec<_> = inputs.clone().flatten().collect();
    let patterns = slots.fill_masks(&texts, rows, distinct).map(drop).and_then(|()| {
        collect_all(inputs.map(|texts| collect_all(texts.iter().map(|text| slots.compile(text)))))
    });
    let (Some(mut variants), Some(expectation)) = (loader.errors.keep(patterns)?, &expectation)
    else {
        // A label with no slot can be checked all the same.
        let mut mention = |label: &Node| {
            let plain = label.as_text().filter(|text| !text.contains('{'));
            loader.mentions.extend(plain.map(|text| Mention::new(text, label, expecting.frame)));
            Ok(())
        };
        return expectation.map(|it| it.try_map(&mut mention)).transpose().map(|_| None);
    };
    let original = variants.remove(0);
    if source.is_some() && !original.iter().chain(variants.iter().flatten()).any(Pattern::reads_row)
    {
        return Err(node
            .error("the test has `data`, but this template reads no cell")
            .with_help("name a column, as in `{row.text}`, or remove `data`"));
    }
    let noun = if expectation.is_of_labels() { "label" } else { "value" };
    let slots_in_texts = slots.count();
    let labels = expectation.try_map(&mut |label| {
        let pattern = slots.compile(label)?;
        if slots.count() > slots_in_texts {
            return Err(label
                .error(format!("this {noun} has a slot that the text lacks"))
                .with_help("use a part of an entry that fills the text, as in `{word.label}`"));
        }
        Ok((pattern, label.clone()))
    })?;

    let vary = expecting.test.read("vary", Node::one_or_more)?.unwrap_or_default();
    if let Some(name) = vary.iter().filter_map(Node::as_text).find(|_| slots.count() == 0) {
        return Err(node
            .error(format!("this template has no slot `{name}` to vary"))
            .with_help("give it one, or a test of its own"));
    }
    let space = slots.finish(distinct, vary)?;
    let (mut fixed, mut expects_row) = (true, expect::names_no_label(expectation));
    let labels = labels.try_map(&mut |(pattern, label): &(Pattern, Node)| {
        if pattern.varies_in(&space) {
            return Err(label
                .error(format!("this {noun} differs between the variants of one case"))
                .with_help("`vary` a slot that `expect` does not use"));
        }
        expects_row |= expectation.is_of_labels()
            && pattern.reads_row()
            && source.is_some_and(|source| names_label_column(label, source));
        fixed &= pattern.as_literal().is_some();
        let written = pattern.alternatives().unwrap_or_default();
        let mentions = written.iter().map(|it| Mention::new(it, label, expecting.frame));
        loader.mentions.extend(mentions);
        Ok((pattern.clone(), Renames::around(label, expecting.frame)))
    })?;
    let expected = if fixed {
        let blank = Filling::default();
        let labels = labels.map(|(pattern, renames)| renames.apply(pattern.render(&blank, &[])));
        Expected::Fixed(Arc::new(labels))
    } else {
        Expected::Filled(labels)
    };
    let shape = match (vary.is_empty(), variants.is_empty()) {
        (false, _) => Shape::Varied,
        (true, false) => Shape::Variants(variants),
        (true, true) => Shape::Alone,
    };
    let covering = expecting.test.read("covering", |node| covering(node, &space))?.is_some();
    let text = written(&entry).into();
    let derived = finder.as_ref().map(ColumnFinder::finish).unwrap_or_default();
    Ok(Some(Template {
        text,
        original,
        shape,
        space,
        covering,
        expects_row,
        derived,
        expect: entry.expect.cloned(),
        expected,
    }))
}

fn covering(strength: &Node, space: &Space) -> Result<()> {
    if strength.count().ok() != Some(2) {
        let help = "write `covering: 2`, which draws every pair of fillers; it has no other value";
        return Err(strength.expected("`2`").with_help(help));
    }
    space.check_pairs().map_err(|error| error.at(&strength.location))
}

fn names_label_column(label: &Node, source: &Source) -> bool {
    let column = label.as_text().and_then(|text| text.strip_prefix("{row.")?.strip_suffix('}'));
    column
        .and_then(|column| source.rows.column(column).ok())
        .is_some_and(|column| source.rows.label_columns == [column])
}

/// The entry on one line: fields parted by ` | `, and variants by ` → `.
fn written(entry: &Entry<'_>) -> String {
    let input = |texts: &Texts| texts.iter().filter_map(Node::as_text).join(" | ");
    std::iter::once(&entry.original).chain(entry.variants.iter().flatten()).map(input).join(" → ")
}
