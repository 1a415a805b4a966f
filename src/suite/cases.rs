//! A test's `cases`: written out in the suite, or in a file. They are never read as templates.

use std::sync::Arc;

use super::entry::{Entry, Texts};
use super::expect::Expecting;
use super::loader::Loader;
use super::{case_file, test};
use crate::error::Result;
use crate::judge::Expectation;
use crate::text::Input;
use crate::yaml::Node;

#[derive(Debug)]
pub(crate) struct Listed {
    pub original: Input,
    pub variants: Option<Vec<Input>>,
    pub expectation: Arc<Expectation>,
    /// Its place in the list, or its line in the file, counted from 1.
    pub number: usize,
}

pub(super) fn read(
    node: &Node,
    expecting: Expecting<'_>,
    loader: &mut Loader,
) -> Result<Vec<Listed>> {
    let nodes = if node.as_map().is_some() {
        let path = node.mapping(&["file"])?.require("file", "cases.jsonl")?;
        let file = loader.read_file(path, expecting.frame)?;
        case_file::read(&file, expecting, loader).map_err(|error| error.at(&path.location))?
    } else {
        node.list()
            .map_err(|error| error.with_help("list the cases, or write `{file: cases.txt}`"))?;
        (1..).zip(node.one_or_more()?.iter().cloned()).collect()
    };
    let mut shared = None;
    let mut listed = Vec::with_capacity(nodes.len());
    for (number, node) in &nodes {
        let entry = Entry::read(node, expecting.frame, loader)?;
        let mut own = None;
        let (written, expectation) =
            match if entry.expect.is_none() { &mut shared } else { &mut own } {
                Some(read) => read,
                unread => {
                    let written = expecting.read(entry.expect, loader)?;
                    let expectation = Arc::new(test::literal(&written, expecting, loader)?);
                    unread.insert((written, expectation))
                }
            };
        test::check_entry(Some(&entry), node, written, None, expecting)?;
        let input = |texts: &Texts| {
            Input::shaped(
                loader.fields.clone(),
                texts.iter().filter_map(Node::as_text).map(str::to_owned).collect(),
            )
        };
        let variants = entry.variants.map(|variants| variants.iter().map(input).collect());
        listed.push(Listed {
            original: input(&entry.original),
            variants,
            expectation: expectation.clone(),
            number: *number,
        });
    }
    Ok(listed)
}
