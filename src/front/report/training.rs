//! How a training went: its curves, and the spread over its folds and repeats.

use std::collections::BTreeMap;

use super::page::{DIM, PLAIN, Page, percent};
use crate::base::text::counted;
use crate::pipeline::results::{Epoch, Spread, Training};

const NAME_WIDTH: usize = 20;
/// A curve of more epochs shows every so-manyth.
const MOST_BARS: usize = 30;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub(super) fn draw(page: &mut Page, training: &Training) {
    let epochs = counted(training.epochs.len(), "epoch");
    let title = format!("Training: {}, {epochs}, {:.1} s", training.arch.name(), training.seconds);
    page.heading(&title);
    let kept = format!("kept ({})", training.kept_epoch);
    let titles = format!("{DIM}{:>8}{kept:>11}{:>8}   by epoch{DIM:#}", "first", "last");
    page.row(2, "", NAME_WIDTH, PLAIN, &titles);
    let loss = |value: f64| format!("{value:.3}");
    curve(page, training, "training loss", |epoch| Some(epoch.loss), loss);
    curve(page, training, "validation loss", |epoch| epoch.valid_loss, loss);
    curve(page, training, "validation top-1", |epoch| epoch.valid_accuracy, |v| percent(Some(v)));

    if let Some(first) = training.folds.first() {
        let spread = |k: &usize| {
            let shares: Vec<_> =
                training.folds.iter().flat_map(|fold| fold.get(k).copied()).collect();
            Some((*k, Spread::of(&shares)?))
        };
        titles_of_spreads(page, &counted(training.folds.len(), "fold"));
        spreads(page, "test", &first.keys().filter_map(spread).collect());
    }
    if training.repeats.len() > 1 {
        titles_of_spreads(page, &counted(training.repeats.len(), "repeat"));
        training.spread.iter().for_each(|(part, top_k)| spreads(page, part.name(), top_k));
    }
}

fn curve(
    page: &mut Page,
    training: &Training,
    name: &str,
    value: fn(&Epoch) -> Option<f64>,
    words: impl Fn(f64) -> String,
) {
    let values: Vec<_> = training.epochs.iter().filter_map(value).collect();
    let Some(Spread { min, max, .. }) = Spread::of(&values) else { return };
    let [first, kept, last] = [1, training.kept_epoch, values.len()].map(|epoch| {
        values.get(epoch.wrapping_sub(1)).map_or(String::new(), |&value| words(value))
    });
    let bar = |value: &f64| {
        let height = (value - min) / (max - min).max(f64::EPSILON) * (BARS.len() - 1) as f64;
        BARS[(height.round() as usize).min(BARS.len() - 1)]
    };
    let bars: String = values.iter().step_by(values.len().div_ceil(MOST_BARS)).map(bar).collect();
    page.row(2, name, NAME_WIDTH, PLAIN, &format!("{first:>8}{kept:>11}{last:>8}   {bars}"));
}

fn titles_of_spreads(page: &mut Page, over: &str) {
    let titles = format!("{:>9}{:>11}{:>9}{:>9}", "mean", "deviation", "lowest", "highest");
    page.titles(&format!("Over {over}"), NAME_WIDTH, &titles);
}

fn spreads(page: &mut Page, part: &str, top_k: &BTreeMap<usize, Spread>) {
    for (k, spread) in top_k {
        let [mean, min, max] = [spread.mean, spread.min, spread.max].map(Some).map(percent);
        let cells = format!("{mean:>9}{:>11}{min:>9}{max:>9}", percent(spread.deviation));
        page.row(2, &format!("{part} top-{k}"), NAME_WIDTH, PLAIN, &cells);
    }
}
