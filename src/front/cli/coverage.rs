//! The flags of coverage, and `expand --minimize`.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::console;
use super::values::number;
use crate::base::error::{Error, Result};
use crate::base::metrics::neurons::Criteria;
use crate::base::text::{counted, grouped};
use crate::cases::case::Case;
use crate::model::trained::Seen;
use crate::model::{Caching, Settings};
use crate::pipeline::run::{Minimized, Options, minimize};
use crate::pipeline::suite::Suite;

/// The flag that asks for coverage has the id `coverage`.
#[derive(clap::Args)]
#[command(next_help_heading = "Coverage")]
pub(super) struct CriteriaFlags {
    /// The equal parts into which each neuron's range is cut
    #[arg(
        long,
        value_name = "K",
        requires = "coverage",
        default_value_t = Criteria::DEFAULT.sections,
        value_parser = clap::value_parser!(u16).range(1..=i64::from(Criteria::MOST_SECTIONS))
    )]
    sections: u16,
    /// The activation above which a neuron counts as covered
    #[arg(
        long,
        value_name = "T",
        requires = "coverage",
        default_value_t = Criteria::DEFAULT.threshold,
        value_parser = number(|it: &f64| it.is_finite(), "give a number, such as 0.5"),
        allow_negative_numbers = true
    )]
    neuron_threshold: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Coverage")]
pub(super) struct MinimizeFlags {
    /// Keeps nearly the fewest cases that cover as much of the model's neurons as all do
    #[arg(id = "coverage", long = "minimize", conflicts_with = "evaluations")]
    is_wanted: bool,
    /// The model whose neurons count, in place of the suite's
    #[arg(long, value_name = "SPEC", requires = "coverage")]
    pub model: Option<String>,
    /// The most tokens that the model reads
    #[arg(long, value_name = "N", requires = "coverage")]
    max_length: Option<NonZeroUsize>,
    /// Keeps the rows that a model made by `train` has seen
    #[arg(long, requires = "coverage")]
    include_seen: bool,
    #[command(flatten)]
    criteria: CriteriaFlags,
}

impl MinimizeFlags {
    /// What is kept of each test that `options` selects. Nothing, without `--minimize`.
    pub fn cases(&self, suite: &Suite, options: &Options) -> Result<Option<Vec<Vec<Case>>>> {
        if !self.is_wanted {
            return Ok(None);
        }
        let max_length = self.max_length.map(NonZeroUsize::get);
        let adjust = move |settings: &mut Settings| {
            settings.max_length = max_length.or(settings.max_length);
            settings.cache = Caching::Off;
            Ok(())
        };
        let options = Options {
            spec: self.model.clone(),
            adjust: Some(Arc::new(adjust)),
            seen: self.include_seen.then(Seen::default),
            watcher: console::interruptible_watcher(),
            ..options.clone()
        };
        let minimized = minimize(suite, &options, self.criteria.criteria())?;
        if minimized.unread > 0 {
            let unread = counted(minimized.unread, "input");
            let message = format!("{unread} got no valid answer, so what they reach is not known");
            return Err(Error::model(message).with_help("`checklist run` says why"));
        }
        tell(&minimized);
        Ok(Some(minimized.tests))
    }
}

impl CriteriaFlags {
    pub fn criteria(&self) -> Criteria {
        Criteria { threshold: self.neuron_threshold, sections: self.sections }
    }
}

/// Says what was kept, and what was lost.
fn tell(minimized: &Minimized) {
    let Minimized { tests, drawn, essential, reach, .. } = minimized;
    let kept: usize = tests.iter().map(Vec::len).sum();
    let [neuron, section, boundary] = reach.shares.each().map(|share| 100.0 * share);
    let fewest = match kept == *essential {
        true => "no fewer would do".to_owned(),
        false => format!("near-minimal, as at least {} are needed", grouped(*essential as u64)),
    };
    console::clear();
    console::notice(&format!(
        "kept {} of {} ({fewest})\nthey have the same coverage: neuron {neuron:.1}%, section \
         {section:.1}%, boundary {boundary:.1}%\nthey are no random sample, so their failure \
         rates are not the suite's",
        grouped(kept as u64),
        counted(*drawn, "case"),
    ));
    if let emptied @ 1.. = tests.iter().filter(|cases| cases.is_empty()).count() {
        console::notice(&format!("no case is left of {}", counted(emptied, "test")));
    }
}
