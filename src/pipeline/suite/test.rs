//! One test: where its inputs come from, how they are changed, and what is expected.

use std::rc::Rc;
use std::sync::Arc;

use super::aids::Supplier;
use super::frame::{self, Frame};
use super::gate::Gates;
use super::kind::Expecting;
use super::loader::{self, Loader};
use super::{Gate, Kind, Listed, Source, Template, cases, entry, expect, generation, templates};
use crate::base::error::{Declared, Location, Result, collect_all};
use crate::cases::judge::Expectation;
use crate::cases::perturb::{self, Perturb, Setting};
use crate::cases::template::Scope;
use crate::io::yaml::{Mapping, Node};

pub(super) const KEYS: &[&str] = &[
    "name",
    "description",
    "capability",
    "type",
    "template",
    "data",
    "cases",
    "lexicons",
    "mask",
    "samples",
    "repeats",
    "covering",
    "distinct",
    "vary",
    "perturb",
    "variants",
    "field",
    "protect",
    "expect",
    "only_if",
    "tolerance",
    "top",
    "max_failure_rate",
    "min_judged",
    "known",
    "strict",
];

/// A test that has not been read yet.
pub(super) struct UnreadTest {
    /// With the prefixes of the includes around it.
    pub name: String,
    pub name_location: Location,
    pub node: Node,
    pub frame: Rc<Frame>,
}

impl UnreadTest {
    pub fn capability(&self) -> Option<&str> {
        self.node.get("capability")?.as_text()
    }
}

#[derive(Debug)]
pub(crate) struct Test {
    pub name: String,
    pub capability: String,
    pub description: Option<String>,
    pub kind: Kind,
    /// Where its name was written.
    pub location: Location,
    pub inputs: Inputs,
    /// The suite's `fields`.
    pub fields: Option<Arc<[String]>>,
    pub perturb: Option<Arc<dyn Perturb>>,
    /// Whether `perturb` uses a model or a user's code, or could make too much text.
    pub can_fail: bool,
    /// For each case. If absent: one from a perturbation, and all from `vary`.
    pub variants: Option<usize>,
    pub samples: Option<usize>,
    /// How often a generating model is asked each input, if the test or its suite says.
    pub repeats: Option<usize>,
    pub gate: Gate,
}

/// In each of these, an expectation that allows no label stands for the row's.
#[derive(Debug)]
pub(crate) enum Inputs {
    Templates(Vec<Template>, Option<Arc<Source>>),
    Rows(Arc<Source>, Arc<Expectation>),
    Listed(Vec<Listed>),
}

impl Test {
    pub fn source(&self) -> Option<&Arc<Source>> {
        match &self.inputs {
            Inputs::Templates(_, source) => source.as_ref(),
            Inputs::Rows(source, _) => Some(source),
            Inputs::Listed(_) => None,
        }
    }

    /// The source whose labels this test expects, if it does.
    pub fn scored_source(&self) -> Option<&Source> {
        match &self.inputs {
            Inputs::Templates(templates, Some(source))
                if templates.iter().any(|each| each.expects_row || each.derived.reads_labels()) =>
            {
                Some(source)
            }
            Inputs::Rows(source, expectation) if expect::names_no_label(expectation) => {
                Some(source)
            }
            _ => None,
        }
    }
}

/// Where the loading goes on past an error, the test that comes back lacks what that spoils.
pub(super) fn read(written: &UnreadTest, gates: &Gates<'_>, loader: &mut Loader) -> Result<Test> {
    let (keys, frame) = (Mapping { node: &written.node }, &*written.frame);
    let (errors, earlier_mentions) = (&loader.errors.clone(), loader.mentions.len());
    let capability = keys.require("capability", "Negation").and_then(loader::name);
    let capability = errors.keep(capability)?.unwrap_or_else(|| {
        errors.lose(Declared::Capability, None);
        ""
    });
    let kind = errors.keep(Kind::read(keys))?.unwrap_or_else(|| Kind::likeliest(keys));
    errors.keep(check_keys(keys, kind))?;

    let scope = loader.define(&frame.scope, keys.get("lexicons"), &Scope::default(), frame)?;
    let masking = loader.aids.masking(keys.get("mask"), frame)?;
    let scope = scope.with_masking(masking.clone());
    let inputs = errors.keep(inputs(&scope, Expecting { kind, test: keys, frame }, loader))?;
    if !loader.labels.is_empty() {
        let mentions = &loader.mentions[earlier_mentions..];
        errors.keep(collect_all(mentions.iter().map(|mention| mention.check(&loader.labels))))?;
    }
    let protect = errors.keep(frame::protected(keys, &frame.protect))?.unwrap_or_default();
    let supplier = Supplier { aids: &loader.aids, frame, masking: &masking, is_used: false.into() };
    let setting = Setting {
        fields: loader.fields.as_deref(),
        protect: &protect,
        field: keys.get("field"),
        supply: Some(&supplier),
        ..Setting::plain(&scope)
    };
    Ok(Test {
        name: written.name.clone(),
        capability: capability.to_owned(),
        description: errors.read(keys, "description", Node::text)?.map(str::to_owned),
        kind,
        location: written.name_location.clone(),
        inputs: inputs.unwrap_or(Inputs::Listed(Vec::new())),
        fields: loader.fields.clone(),
        perturb: errors.read(keys, "perturb", |node| perturb::build(node, setting))?,
        can_fail: supplier.is_used.get(),
        variants: errors.read(keys, "variants", |node| match node.as_list() {
            Some(_) => Err(node
                .expected("a number of variants")
                .with_help("list variants beside an `original`, under `template` or `cases`")),
            None => node.count(),
        })?,
        samples: errors.read(keys, "samples", Node::count)?,
        repeats: errors.keep(generation::repeats(keys, loader.task))?.flatten().or(loader.repeats),
        gate: gates.of_test(keys, capability, errors)?,
    })
}

fn inputs(scope: &Scope, expecting: Expecting<'_>, loader: &mut Loader) -> Result<Inputs> {
    let keys = expecting.test;
    let source = loader.errors.read(keys, "data", |name| loader.source(name))?;
    Ok(match (keys.get("template"), keys.get("cases"), source) {
        (Some(node), _, source) => Inputs::Templates(
            templates::read(node, scope, source.as_deref(), expecting, loader)?,
            source,
        ),
        (None, Some(node), _) => Inputs::Listed(cases::read(node, expecting, loader)?),
        (None, None, source) => {
            let expectation = expecting.read(None, loader)?;
            let literal = Arc::new(expect::literal(&expectation, expecting, loader)?);
            let source = source.ok_or_else(|| {
                let error = keys.node.error("the test has no inputs").of_combination();
                error.with_help("give it `template`, `data` or `cases`")
            })?;
            entry::check(None, keys.node, &expectation, Some(&source), expecting)?;
            Inputs::Rows(source, literal)
        }
    })
}

/// Refuses a key that would do nothing beside the others.
fn check_keys(keys: Mapping<'_>, kind: Kind) -> Result<()> {
    let has = |key| keys.get(key).is_some();
    let one_source = "a test takes its inputs from `cases`, or else from `template` and `data`";
    for (key, idle, why) in [
        ("cases", has("template") || has("data"), one_source),
        ("vary", !has("template"), "it names a slot of a `template`"),
        ("vary", has("perturb"), "a test gets its variants from either `vary` or `perturb`"),
        ("vary", kind == Kind::Mft, "it compares variants, so it needs `type: inv` or `type: dir`"),
        ("covering", !has("template"), "it is about the slots of a `template`"),
        ("distinct", !has("template"), "it is about the slots of a `template`"),
        (
            "variants",
            !has("perturb") && !has("vary"),
            "it counts the variants that `perturb` or `vary` makes; list your own beside an `original`, under `template` or `cases`",
        ),
        ("field", !has("perturb"), "it names the field that `perturb` changes"),
        ("protect", !has("perturb"), "it names what `perturb` leaves alone"),
    ] {
        if idle {
            keys.forbid(key, why)?;
        }
    }
    Ok(())
}
