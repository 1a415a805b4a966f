//! `expect`, as written → an expectation; and the labels that it names.

use super::frame::Frame;
use super::loader::Loader;
use super::{Kind, check, own};
use crate::error::{Error, Location, Result};
use crate::judge::{Direction, Expectation, Labels, Rule, Target};
use crate::output::{find_label, label_key};
use crate::yaml::{Mapping, Node};

/// How far the original's label may move in an invariance test, as in CheckList.
const DEFAULT_TOLERANCE: f64 = 0.1;

const DIRECTIONAL: &[&str] = &["not_down", "not_up", "up", "down", "becomes"];

/// A label that a test names.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub label: String,
    pub location: Location,
    /// Whether it stands in a pack, whose labels its includer can rename.
    pub in_pack: bool,
}

/// The `labels` of the includes around a label, from the nearest.
#[derive(Clone, Debug)]
pub(super) struct Renames(Vec<Vec<(String, String)>>);

/// The keys of a test that bear on every expectation in it.
#[derive(Clone, Copy)]
pub(super) struct Expecting<'a> {
    pub kind: Kind,
    pub test: Mapping<'a>,
    pub frame: &'a Frame,
}

impl Renames {
    pub fn around(label: &Node, frame: &Frame) -> Renames {
        Renames(frame.author_of(label).outwards().map(|frame| frame.renames.clone()).collect())
    }

    pub fn apply(&self, label: String) -> String {
        self.0.iter().fold(label, |label, renames| {
            let renamed = renames.iter().find(|(from, _)| label_key(from) == label_key(&label));
            renamed.map_or(label, |(_, to)| to.clone())
        })
    }
}

impl Mention {
    /// `written` is what `node` says, or one of the things that it can say as a template.
    pub(super) fn new(written: &str, node: &Node, frame: &Frame) -> Mention {
        Mention {
            label: Renames::around(node, frame).apply(written.to_owned()),
            location: node.location.clone(),
            in_pack: frame.author_of(node).includer.is_some(),
        }
    }

    /// Fails unless the label is one of `labels`.
    pub fn check(&self, labels: &[String]) -> Result<()> {
        if find_label(labels, &self.label).is_some() {
            return Ok(());
        }
        let error = Error::unknown("label", &self.label, labels).at(&self.location);
        if !self.in_pack {
            return Err(error);
        }
        let help = format!(
            "{} (an include renames a pack's labels with `labels: {{{}: YOURS}}`)",
            error.help().unwrap_or_default(),
            self.label
        );
        Err(error.with_help(help))
    }
}

pub(super) fn check_mentions(mentions: &[Mention], labels: &[String]) -> Result<()> {
    mentions.iter().try_for_each(|mention| mention.check(labels))
}

impl Expecting<'_> {
    /// The expectation of one entry of the test, which may have its `own`.
    ///
    /// If no label is named, none is allowed: the row's label is to be put in.
    pub fn read(&self, own: Option<&Node>, loader: &Loader) -> Result<Expectation<Node>> {
        let written = own.or(self.test.get("expect"));
        let code = written.map(|written| own::rule(written, *self, &loader.aids)).transpose()?;
        let rule = match (code.flatten(), loader.task.is_classification()) {
            (None, false) => return check::read(written, *self, loader),
            (Some(rule), false) => {
                for node in written
                    .into_iter()
                    .chain([self.test.node])
                    .filter(|node| node.as_map().is_some())
                {
                    Mapping { node }.forbid(
                        "only_if",
                        "let your expectation return nothing where it does not apply",
                    )?;
                }
                rule
            }
            (Some(rule), true) => rule,
            (None, true) => {
                written.map_or(Ok(()), |written| check::refuse(written, self.kind))?;
                match self.kind {
                    Kind::Mft => self.minimum(written)?,
                    Kind::Inv => self.invariant(written)?,
                    Kind::Dir => self.directional(written)?,
                }
            }
        };
        let only_if = self.option(written, "only_if").map(|node| {
            labels(node.mapping(&["original"])?.require("original", "{not: neutral}")?)
        });
        Ok(Expectation { rule, only_if: only_if.transpose()? })
    }

    /// A key that may stand in `expect` or on the test.
    fn option<'n>(&'n self, written: Option<&'n Node>, key: &str) -> Option<&'n Node> {
        written.and_then(|written| written.get(key)).or(self.test.get(key))
    }

    fn top(&self, written: Option<&Node>) -> Result<usize> {
        self.option(written, "top").map_or(Ok(1), Node::count)
    }

    fn minimum(&self, written: Option<&Node>) -> Result<Rule<Node>> {
        self.test.forbid("tolerance", "it is for `inv` and `dir` tests")?;
        let allowed = match written {
            None => Labels::AnyOf(Vec::new()),
            Some(node) if node.as_map().is_none() => labels(node)?,
            Some(node) => {
                if matches!(node.as_map(), Some([(_, value)]) if value.is_empty()) {
                    // `{word.label}` without quotes is a mapping to YAML.
                    node.text()?;
                }
                for key in DIRECTIONAL {
                    Mapping { node }.forbid(key, "it needs `type: dir`")?;
                }
                let keys = node.mapping(&["label", "not", "top", "only_if"])?;
                match (keys.get("label"), keys.get("not")) {
                    (Some(label), _) => {
                        keys.forbid("not", "give either `label` or `not`")?;
                        Labels::AnyOf(label_list(label)?)
                    }
                    (None, Some(not)) => Labels::NoneOf(label_list(not)?),
                    (None, None) => Labels::AnyOf(Vec::new()),
                }
            }
        };
        Ok(Rule::Label { allowed, top: self.top(written)? })
    }

    fn invariant(&self, written: Option<&Node>) -> Result<Rule<Node>> {
        if let Some(node) = written {
            if node.as_map().is_none() {
                return Err(node
                    .error("an `inv` test expects the label to stay, whatever it is")
                    .with_help("remove `expect`, or use `type: mft`"));
            }
            node.mapping(&["tolerance", "top", "only_if"])?;
        }
        let tolerance = self.option(written, "tolerance").map(Node::fraction).transpose()?;
        Ok(Rule::Invariant {
            tolerance: tolerance.or(self.frame.tolerance).unwrap_or(DEFAULT_TOLERANCE),
            top: self.top(written)?,
        })
    }

    fn directional(&self, written: Option<&Node>) -> Result<Rule<Node>> {
        self.test.forbid("top", "it is for `mft` and `inv` tests")?;
        let node =
            written.map_or_else(|| self.test.require("expect", "{not_down: positive}"), Ok)?;
        let one_of = "give one of `not_down`, `not_up`, `up`, `down` and `becomes`, as in `{becomes: negative}`";
        if node.as_map().is_none() {
            return Err(node.expected("a direction").with_help(one_of));
        }
        let keys = node.mapping(&[DIRECTIONAL, &["tolerance", "by", "only_if"]].concat())?;
        let given: Vec<_> =
            DIRECTIONAL.iter().filter_map(|&key| Some((key, keys.get(key)?))).collect();
        let &[(key, value)] = given.as_slice() else {
            return Err(node.error("a `dir` test expects exactly one direction").with_help(one_of));
        };
        if !matches!(key, "up" | "down") {
            keys.forbid("by", "it goes with `up` and `down`")?;
        }
        if !key.starts_with("not_") {
            for keys in [keys, self.test] {
                keys.forbid("tolerance", "it goes with `not_up` and `not_down`")?;
            }
        }
        if key == "becomes" {
            return becomes(value);
        }
        let (direction, target) =
            (if key.ends_with("up") { Direction::Up } else { Direction::Down }, target(value)?);
        // A weighted sum can move by more than 1.
        let amount = |node: &Node| match node.number() {
            Ok(amount) if amount >= 0.0 && matches!(target, Target::Sum(_)) => Ok(amount),
            _ => node.fraction(),
        };
        let amount = self
            .option(written, if key.starts_with("not_") { "tolerance" } else { "by" })
            .map_or(Ok(0.0), amount)?;
        Ok(if key.starts_with("not_") {
            Rule::Holds { against: direction, target, tolerance: amount }
        } else {
            Rule::Moves { direction, target, by: amount }
        })
    }
}

/// Whether the expectation waits for a row's label.
pub(super) fn names_no_label<L>(expectation: &Expectation<L>) -> bool {
    matches!(&expectation.rule, Rule::Label { allowed: Labels::AnyOf(labels), .. } if labels.is_empty())
}

fn label_list(node: &Node) -> Result<Vec<Node>> {
    node.one_or_more()?.iter().map(|label| label.text().map(|_| label.clone())).collect()
}

fn labels(node: &Node) -> Result<Labels<Node>> {
    if node.as_map().is_none() {
        return label_list(node).map(Labels::AnyOf);
    }
    label_list(node.mapping(&["not"])?.require("not", "neutral")?).map(Labels::NoneOf)
}

fn target(node: &Node) -> Result<Target<Node>> {
    match (node.as_text(), node.as_map()) {
        (Some("predicted"), _) => Ok(Target::Predicted),
        (Some(_), _) => Ok(Target::Label(node.clone())),
        (_, Some(terms @ [_, ..])) => terms
            .iter()
            .map(|(label, weight)| Ok((label.clone(), weight.number()?)))
            .collect::<Result<_>>()
            .map(Target::Sum),
        _ => Err(node
            .expected("a label, `predicted` or a weighted sum")
            .with_help("write a sum as `{positive: 1, negative: -1}`")),
    }
}

fn becomes(node: &Node) -> Result<Rule<Node>> {
    match node.as_map() {
        Some(images @ [_, ..]) => Ok(Rule::Maps { images: images.to_vec() }),
        None if node.as_text().is_some() => Ok(Rule::Becomes { label: node.clone() }),
        _ => Err(node.expected("a label, or a mapping from labels to labels")),
    }
}
