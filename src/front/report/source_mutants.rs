//! What became of the mutants of a learner's source.

use super::page::{BAD, DIM, PLAIN, Page, STRONG, percent};
use super::relations::NAME_WIDTH;
use crate::base::metrics::rate;
use crate::base::sorting::Rank;
use crate::base::text::{counted, grouped};
use crate::tools::audit::source::{Outcome, SourceAudit, SourceMutant};

/// How many mutants of one kind are shown.
const MOST_SHOWN: usize = 5;

pub(crate) fn terminal(findings: &SourceAudit) -> String {
    let mut page = Page::default();
    page.paragraph(0, STRONG, &format!("Mutants of {}", findings.source));
    page.prose(0, &format!("learner  {}", findings.learner));
    let family = findings.family.map_or("not known; `--family` declares it", |it| it.name());
    page.prose(0, &format!("family   {family}"));
    let (all, possible) = (findings.mutants.len(), findings.possible);
    let sample =
        if all < possible { format!("{} of the ", grouped(all as u64)) } else { String::new() };
    let (mutants, tool) = (counted(possible, "mutant"), &findings.tool);
    let limit = findings.time_limit_seconds;
    page.prose(0, &format!("{sample}{mutants} by {tool}; a training may take {limit:.1} s."));
    outcomes(&mut page, findings);
    data_sets(&mut page, findings);
    kills(&mut page, findings);

    let dangerous = findings.mutants.iter().filter(|it| it.outcome == Outcome::Dangerous);
    list(&mut page, findings, "Dangerous", dangerous.collect());
    let missed = findings.mutants.iter().filter(|it| it.outcome == Outcome::Different);
    let missed = missed.filter(|mutant| mutant.killed_by.is_empty());
    list(&mut page, findings, "Different, and killed by no relation", missed.collect());
    page.finish()
}

/// The mutants that gave predictions on every data set.
fn running(findings: &SourceAudit) -> impl Iterator<Item = &SourceMutant> {
    findings.mutants.iter().filter(|mutant| mutant.outcome.has_run())
}

fn outcomes(page: &mut Page, findings: &SourceAudit) {
    let titles =
        format!("{:>9}{:>9}{:>19}{:>9}", "mutants", "of all", "of those that run", "killed");
    page.titles("Outcome", NAME_WIDTH, &titles);
    for (outcome, name) in [
        (Outcome::NotExecuted, "not executed"),
        (Outcome::Crashed, "crashed"),
        (Outcome::Same, "same"),
        (Outcome::Different, "different"),
        (Outcome::Dangerous, "dangerous"),
    ] {
        let mutants = || findings.mutants.iter().filter(|mutant| mutant.outcome == outcome);
        let count = mutants().count();
        let mut cells = format!("{count:>9}{:>9}", percent(rate(count, findings.mutants.len())));
        if outcome.has_run() {
            let killed = mutants().filter(|mutant| !mutant.killed_by.is_empty()).count();
            cells += &format!("{:>19}{killed:>9}", percent(rate(count, running(findings).count())));
        }
        let style = if outcome == Outcome::Dangerous && count > 0 { BAD } else { PLAIN };
        page.row(2, name, NAME_WIDTH, style, &cells);
    }
}

fn data_sets(page: &mut Page, findings: &SourceAudit) {
    let titles = format!("{:>9}{:>9}{:>11}{:>9}", "accuracy", "same", "different", "crashed");
    page.titles("Data set", NAME_WIDTH, &titles);
    for (place, data) in findings.data_sets.iter().enumerate() {
        let effects = || findings.mutants.iter().filter_map(|mutant| mutant.data_sets.get(place));
        let [same, different, crashed] = [Outcome::Same, Outcome::Different, Outcome::Crashed]
            .map(|outcome| effects().filter(|effect| effect.outcome == outcome).count());
        let accuracy = percent(Some(data.accuracy));
        let cells = format!("{accuracy:>9}{same:>9}{different:>11}{crashed:>9}");
        page.row(2, &data.name, NAME_WIDTH, PLAIN, &cells);
    }
}

fn kills(page: &mut Page, findings: &SourceAudit) {
    let cells = |necessary: &str, kept: &str, kills: usize| {
        let share = percent(rate(kills, running(findings).count()));
        format!("{necessary:>9}{kept:>9}{kills:>9}{share:>19}")
    };
    let titles =
        format!("{:>9}{:>9}{:>9}{:>19}", "necessary", "kept on", "kills", "of those that run");
    page.titles("Relation", NAME_WIDTH, &titles);
    for relation in &findings.relations {
        let necessary =
            findings.family.map_or("?", |_| if relation.necessary { "yes" } else { "no" });
        let kept = format!("{} of {}", relation.kept_on.len(), findings.data_sets.len());
        let name = format!("{:<7}{}", relation.id, relation.name);
        let style = if relation.kept_on.is_empty() { DIM } else { PLAIN };
        page.row(2, &name, NAME_WIDTH, style, &cells(necessary, &kept, relation.kills));
    }
    let is_necessary = |id: &&str| findings.relations.iter().any(|it| it.necessary && it.id == *id);
    let by_necessary = running(findings).filter(|it| it.killed_by.iter().any(is_necessary)).count();
    if findings.family.is_some() {
        page.row(2, "any that is necessary", NAME_WIDTH, STRONG, &cells("", "", by_necessary));
    }
    let by_any = running(findings).filter(|mutant| !mutant.killed_by.is_empty()).count();
    page.row(2, "any", NAME_WIDTH, STRONG, &cells("", "", by_any));
}

/// The mutants that lose the most accuracy on some data set, first.
fn list(page: &mut Page, findings: &SourceAudit, title: &str, mut mutants: Vec<&SourceMutant>) {
    let worst = |mutant: &SourceMutant| {
        let pairs = findings.data_sets.iter().zip(&mutant.data_sets);
        let losses = pairs.filter_map(|(data, it)| Some((data.accuracy - it.accuracy?, data)));
        losses.max_by(|a, b| a.0.total_cmp(&b.0)).expect("it ran on every data set")
    };
    if mutants.is_empty() {
        return;
    }
    mutants.rank_by(|a, b| worst(b).0.total_cmp(&worst(a).0));
    page.heading(title);
    for &mutant in mutants.iter().take(MOST_SHOWN) {
        let (loss, data) = worst(mutant);
        let [before, after] = [data.accuracy, data.accuracy - loss].map(|it| percent(Some(it)));
        let killed = match mutant.killed_by.join(", ") {
            ids if ids.is_empty() => ids,
            ids => format!("; killed by {ids}"),
        };
        page.item(&format!("line {}: {before} → {after} on {}{killed}", mutant.line, data.name));
        page.paragraph(4, DIM, &format!("- {}", mutant.before));
        let after = mutant.after.iter().filter(|line| !line.is_empty());
        after.for_each(|line| page.prose(4, &format!("+ {line}")));
    }
    if let more @ 1.. = mutants.len().saturating_sub(MOST_SHOWN) {
        page.paragraph(2, DIM, &format!("and {} more, which `--json` lists", grouped(more as u64)));
    }
}
