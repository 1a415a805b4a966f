//! A test → its cases, one at a time, in an order that depends only on the test and the seed.
//!
//! With no cap the order is the one written. Under a cap it is one fixed shuffle, cut short, so a
//! smaller sample is a prefix of a larger one.

mod drafts;
mod rows;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

pub(crate) use rows::{Labelled, rows};

use self::drafts::{Draft, Drafts};
use crate::case::{Case, Changed, Id};
use crate::error::{Error, Result};
use crate::judge::Expectation;
use crate::perturb::Context;
use crate::random::Key;
use crate::suite::{Inputs, Shape, Test};
use crate::template::Size;
use crate::text::{Input, grouped};

/// A run holds every case in memory, at about a kilobyte each.
const MAX_CASES: usize = 5_000_000;
/// Every pair of the variants of a `vary` case is compared.
const MAX_VARIED: usize = 2_000;
/// After this many draws in a row that repeat a case or make no variant, a template has run dry.
const MAX_MISSES: usize = 20_000;

/// Which cases to draw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub seed: u64,
    /// A cap on every test, beside its own.
    pub samples: Option<usize>,
    /// Whether the caller may stop early, so that the order must be random even with no cap.
    pub open_ended: bool,
}

impl Sampling {
    fn cap(self, own: Option<usize>) -> Option<usize> {
        own.into_iter().chain(self.samples).min()
    }
}

/// The cases of one test.
pub(crate) struct Cases<'a> {
    test: &'a Test,
    key: Key,
    /// One for each template. In a sample they take turns.
    sources: VecDeque<Drafts<'a>>,
    sampled: bool,
    left: usize,
    /// In a sample, cases with no variant only fill the places that the others leave.
    spare: VecDeque<Case>,
    drawn: HashSet<u128>,
    ids: Ids,
}

pub(crate) fn cases(test: &Test, sampling: Sampling) -> Result<Cases<'_>> {
    let cap = sampling.cap(test.samples).or(sampling.open_ended.then_some(MAX_CASES));
    check_size(test, cap).map_err(|error| error.at(&test.location))?;
    let key = Key::seeded(sampling.seed).text(&test.name);
    Ok(Cases {
        test,
        sources: drafts::of(test, &key, cap.is_some()).into(),
        key,
        sampled: cap.is_some(),
        left: cap.unwrap_or(usize::MAX),
        spare: VecDeque::new(),
        drawn: HashSet::new(),
        ids: Ids::new(&test.name),
    })
}

fn check_size(test: &Test, cap: Option<usize>) -> Result<()> {
    let Inputs::Templates(templates, source) = &test.inputs else { return Ok(()) };
    let rows = Size::Exact(source.as_ref().map_or(1, |source| source.rows.rows.len() as u128));
    let size = templates
        .iter()
        .fold(Size::Exact(0), |size, template| size.plus(template.space.cases()))
        .times(rows);
    if size.at_most(cap.unwrap_or(usize::MAX)) > MAX_CASES {
        let limit = grouped(MAX_CASES as u64);
        return Err(Error::input(format!(
            "the test `{}` has {size} cases, and the limit is {limit}",
            test.name
        ))
        .with_help("set `samples` on it, as in `samples: 1000`, to draw that many"));
    }
    for template in templates.iter().filter(|template| matches!(template.shape, Shape::Varied)) {
        let size = template.space.variations();
        match size.at_most(test.variants.unwrap_or(usize::MAX)) {
            2..=MAX_VARIED => {}
            0 | 1 => {
                return Err(Error::input(format!(
                    "`vary` gives each case of `{}` one variant, and nothing to compare it with",
                    test.name
                ))
                .with_help(
                    "it needs a lexicon of two entries or more, and `variants` of 2 or more",
                ));
            }
            _ => {
                let limit = grouped(MAX_VARIED as u64);
                return Err(Error::input(format!(
                    "`vary` gives each case of `{}` {size} variants, and the limit is {limit}",
                    test.name
                ))
                .with_help("set `variants` on it, as in `variants: 10`, to draw that many"));
            }
        }
    }
    Ok(())
}

impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        if self.left == 0 {
            return None;
        }
        let mut case = self.draw().or_else(|| self.spare.pop_front())?;
        self.left -= 1;
        case.id = self.ids.next(&case);
        Some(case)
    }
}

impl Cases<'_> {
    fn draw(&mut self) -> Option<Case> {
        while let Some(mut source) = self.sources.pop_front() {
            let case = if self.sampled {
                self.useful(&mut source)
            } else {
                source.next().map(|draft| self.finish(draft))
            };
            if case.is_some() {
                self.sources.insert(if self.sampled { self.sources.len() } else { 0 }, source);
                return case;
            }
        }
        None
    }

    /// The next case of `source` that is new and has something to judge.
    fn useful(&mut self, source: &mut Drafts<'_>) -> Option<Case> {
        let templated = matches!(self.test.inputs, Inputs::Templates(..));
        for draft in source.take(if templated { MAX_MISSES } else { usize::MAX }) {
            // Two rows with one text are two cases; two fillings with one text are one.
            let line = draft.case.origin.row.as_ref().map_or(0, |row| row.line as u64);
            if templated && !self.drawn.insert(self.ids.content(&draft.case).number(line).digest())
            {
                continue;
            }
            let case = self.finish(draft);
            if case.applies() {
                return Some(case);
            }
            if self.spare.len() < self.left {
                self.spare.push_back(case);
            }
        }
        None
    }

    /// Perturbs the original, and drops each variant that repeats it or another.
    fn finish(&self, Draft { mut case, occurrence }: Draft) -> Case {
        if let Some((perturb, original)) = self.test.perturb.as_ref().zip(case.original.as_ref()) {
            let stream =
                original.add_to(self.key.clone().text("perturb")).number(occurrence).stream();
            let variants =
                perturb.apply(original, &mut Context::new(stream, self.test.variants.unwrap_or(1)));
            let changed = variants.into_iter().map(|variant| Changed {
                input: variant.input,
                edits: variant.edits,
                fillers: Vec::new(),
            });
            case.variants = Some(changed.collect());
        }
        if let Some(variants) = &mut case.variants {
            let mut seen: HashSet<&Input> = case.original.iter().collect();
            let new: Vec<_> = variants.iter().map(|variant| seen.insert(&variant.input)).collect();
            let mut new = new.into_iter();
            variants.retain(|_| new.next() == Some(true));
        }
        case
    }
}

/// Gives the cases of one test their ids.
struct Ids {
    name: Key,
    /// The last expectation and its JSON: most cases share one.
    expectation: Option<(Arc<Expectation>, String)>,
    repeats: HashMap<u64, u64>,
}

impl Ids {
    fn new(name: &str) -> Ids {
        Ids { name: Key::default().text(name), expectation: None, repeats: HashMap::new() }
    }

    fn content(&mut self, case: &Case) -> Key {
        self.expectation.take_if(|(last, _)| !Arc::ptr_eq(last, &case.expectation));
        let (_, json) = self.expectation.get_or_insert_with(|| {
            (
                case.expectation.clone(),
                serde_json::to_string(&case.expectation).expect("an expectation is plain data"),
            )
        });
        let key = self.name.clone().text(json).number(u64::from(case.original.is_some()));
        let variants = case.variants.iter().flatten().map(|variant| &variant.input);
        case.original.iter().chain(variants).fold(key, |key, input| input.add_to(key))
    }

    fn next(&mut self, case: &Case) -> Id {
        let content = self.content(case);
        self.of(content)
    }

    fn of(&mut self, content: Key) -> Id {
        let first = content.digest() as u64;
        let occurrence = *self.repeats.entry(first).and_modify(|count| *count += 1).or_insert(0);
        Id(if occurrence == 0 { first } else { content.number(occurrence).digest() as u64 })
    }
}
