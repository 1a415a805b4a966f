//! What the model's confidence is good for: assigning rows by itself, and foretelling accuracy.

use super::heading;
use super::table::Table;
use crate::base::error::some_quoted;
use crate::base::metrics::{Assigned, Cut, Target};
use crate::base::sorting::Ranked;
use crate::base::text::counted;
use crate::front::report::page::{Page, interval, number, percent};
use crate::pipeline::results::EvaluationResult;

/// Unless others are asked for, this is the precision of which the summary speaks.
const USUAL_PRECISION: f64 = 0.9;

/// Whole sentences: what could not be measured, and what can be assigned.
pub(in crate::front::report) fn findings(evaluation: &EvaluationResult) -> Vec<String> {
    let (mut findings, lacking) = (Vec::new(), counted(evaluation.lacking, "row"));
    if !evaluation.apart.is_empty() {
        let labels = evaluation.apart.iter().ranked_by_key(|(_, rows)| std::cmp::Reverse(**rows));
        let labels = some_quoted(labels.map(|(label, _)| label));
        findings.push(format!(
            "Set apart, and in no figure: {lacking} whose label the model lacks ({labels})."
        ));
    } else if evaluation.lacking > 0 {
        findings.push(format!(
            "The model lacks the label of {lacking}: counted as wrong, and left out of the loss."
        ));
    }
    let Some(coverage) = &evaluation.coverage else {
        let why = "The model gives only labels. Top-k past 1, loss, calibration, coverage and \
                   the most confident mistakes need probabilities.";
        findings.extend((evaluation.rows > 0).then(|| why.to_owned()));
        return findings;
    };
    if evaluation.multi_label.is_some() {
        let how = "The model predicts each label whose probability is 1/2 or more, and has no loss. \
                   Top-k and confidence are about its most probable labels.";
        findings.push(how.to_owned());
    }
    for Cut { threshold: given, rows, .. } in &coverage.thresholds {
        findings.push(format!("At threshold {} it assigns {}.", threshold(*given), outcome(rows)));
    }
    if coverage.thresholds.is_empty() || !evaluation.asked.precisions.is_empty() {
        findings.extend(chief_targets(evaluation).map(sentences));
    }
    findings
}

pub(super) fn chief_targets(evaluation: &EvaluationResult) -> impl Iterator<Item = &Target> {
    let targets = evaluation.coverage.iter().flat_map(|coverage| &coverage.targets);
    targets.filter(|it| !evaluation.asked.precisions.is_empty() || it.precision == USUAL_PRECISION)
}

fn sentences(target: &Target) -> String {
    let wanted = wanted(target);
    match &target.reached {
        None => format!("No threshold reaches {wanted} precision."),
        Some(cut) if cut.rows.coverage == 1.0 => {
            format!("At {wanted} precision it can assign all of these rows by itself.")
        }
        Some(cut) => format!(
            "At {wanted} precision it can assign {} of the rows by itself, at threshold {}. \
             That is optimistic, as the threshold is picked on these rows; cross-validated, it \
             assigns {}.",
            percent(Some(cut.rows.coverage)),
            threshold(cut.short_threshold),
            outcome(&target.cross_validated),
        ),
    }
}

fn outcome(rows: &Assigned) -> String {
    if rows.assigned == 0 {
        return "no row".to_owned();
    }
    format!("{} at {} precision", percent(Some(rows.coverage)), percent(rows.precision))
}

/// `90%`, `99.95%`.
pub(super) fn wanted(target: &Target) -> String {
    format!("{}%", (target.precision * 1e8).round() / 1e6)
}

/// With all its digits, since fewer would assign other rows.
fn threshold(value: f64) -> String {
    let short = format!("{value:.2}");
    if short.parse() == Ok(value) { short } else { value.to_string() }
}

pub(super) fn coverage(page: &mut Page, evaluation: &EvaluationResult) {
    let Some(coverage) = &evaluation.coverage else { return };
    let hint = "A row is assigned if its confidence is at least the threshold. Recall is the \
                share of all rows, assigned or not, that is assigned rightly.";
    heading(page, "Accuracy against coverage", hint);
    let cells = |threshold: String, rows: &Assigned| {
        let [coverage, recall] = [rows.coverage, rows.recall].map(Some).map(percent);
        [threshold, coverage, percent(rows.precision), interval(rows.interval), recall]
    };
    let of_cut = |cut: &Cut| cells(threshold(cut.short_threshold), &cut.rows);
    let mut table =
        Table::new("", ["threshold", "assigned", "precision", "95% interval", "recall"]);
    coverage.thresholds.iter().for_each(|cut| table.row("as given", of_cut(cut)));
    for target in &coverage.targets {
        let name = format!("for {}", wanted(target));
        match &target.reached {
            Some(cut) => {
                table.row(&name, of_cut(cut));
                table.row("  cross-validated", cells(String::new(), &target.cross_validated));
            }
            None => table.row(&name, ["none".to_owned()]),
        }
    }
    coverage.curve.last().into_iter().for_each(|cut| table.row("every row", of_cut(cut)));
    table.draw(page);
}

pub(super) fn calibration(page: &mut Page, evaluation: &EvaluationResult) {
    let Some(calibration) = &evaluation.calibration else { return };
    heading(page, "Calibration", "");
    let mut table = Table::new("confidence", ["rows", "mean", "accuracy", "95% interval"]);
    for bin in &calibration.bins {
        let [mean, accuracy] = [bin.confidence, bin.accuracy].map(Some).map(percent);
        let cells = [number(bin.rows), mean, accuracy, interval(Some(bin.interval))];
        table.row(&format!("{:.1}–{:.1}", bin.edges[0], bin.edges[1]), cells);
    }
    table.draw(page);
}
