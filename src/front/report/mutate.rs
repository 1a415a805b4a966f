//! What `mutate` found → the terminal.

use super::classification::predicted;
use super::difference::{flat, shortened};
use super::examples::alone;
use super::page::{BAD, DIM, GOOD, PLAIN, Page, STRONG, WARNING, WIDTH, percent};
use super::why::cut;
use crate::base::text::counted;
use crate::tools::audit::mutate::{Family, Fate, Matrix, Mutation, Outcome, Score, Witness};

const NAME_WIDTH: usize = 38;
const OUTCOME_WIDTH: usize = 10;
/// The names of the matrix's rows leave this many columns, one for each mutant.
const COLUMNS: usize = 50;

pub(crate) fn terminal(found: &Mutation) -> String {
    let mut page = Page::default();
    page.paragraph(0, STRONG, &found.suite.name);
    page.prose(0, &format!("model  {}", found.model.name()));
    table(&mut page, found);
    found.matrix.iter().for_each(|it| matrix(&mut page, it, &found.mutants));
    let with = |outcome| found.mutants.iter().filter(move |fate| fate.outcome == outcome);
    section(&mut page, "Survivors", with(Outcome::Survived), survivor);
    section(&mut page, "Crashed", with(Outcome::Crashed), |page, fate| {
        fate.error.iter().flat_map(|error| error.lines()).for_each(|line| page.prose(2, line));
    });
    section(&mut page, "Dangerous", found.mutants.iter().filter(|it| it.dangerous), dangerous);
    ending(&mut page, found);
    page.finish()
}

fn table(page: &mut Page, found: &Mutation) {
    page.blank();
    let heading = format!("{:OUTCOME_WIDTH$}first by", "outcome");
    page.row(4, "Mutant", NAME_WIDTH + 4, STRONG, &heading);
    for (number, fate) in found.mutants.iter().enumerate() {
        let style = match (fate.outcome, fate.family) {
            (Outcome::Silent, _) => DIM,
            (Outcome::Crashed, _) | (_, Family::Control) => WARNING,
            (Outcome::Killed, _) => GOOD,
            (Outcome::Survived, _) => BAD,
        };
        let room = WIDTH - 4 - NAME_WIDTH - OUTCOME_WIDTH;
        let outcome = fate.outcome.name();
        let killer = fate.killed_by.as_deref().map_or(String::new(), |name| cut(name, room - 1));
        let cells =
            format!("{style}{outcome}{style:#}{:1$}{killer}", "", OUTCOME_WIDTH - outcome.len());
        let indent = usize::from(number < 10);
        page.row(indent, &format!("{number}  {}", fate.name), NAME_WIDTH + 4, PLAIN, &cells);
    }
}

fn matrix(page: &mut Page, matrix: &Matrix, mutants: &[Fate]) {
    let width = WIDTH - COLUMNS;
    for (block, mutants) in mutants.chunks(COLUMNS).enumerate() {
        let numbers = || block * COLUMNS..block * COLUMNS + mutants.len();
        let digit = |number: usize| (number % 10).to_string();
        let tens = numbers().map(|it| if it % 10 == 0 { digit(it / 10) } else { " ".to_owned() });
        page.blank();
        page.row(0, "Tests × mutants", width, STRONG, &tens.collect::<String>());
        page.row(0, "", width, PLAIN, &numbers().map(digit).collect::<String>());
        for (test, name) in matrix.tests.iter().enumerate() {
            let mark = |fate: &Fate| match fate.tests.get(test) {
                None => '?',
                Some(cell) if cell.kills => 'x',
                Some(_) => '.',
            };
            let marks: String = mutants.iter().map(mark).collect();
            page.row(0, &cut(name, width - 2), width, PLAIN, &marks);
        }
    }
    page.note("x the test kills the mutant of that number; ? the mutant crashed");
    if !matrix.smallest.is_empty() {
        let which = if matrix.proven { "The smallest set" } else { "The smallest set found" };
        let (some, all) = (matrix.smallest.len(), counted(matrix.tests.len(), "test"));
        page.heading(&format!("{which} that kills as many has {some} of {all}:"));
        matrix.smallest.iter().for_each(|name| page.item(name));
    }
}

fn section<'a>(
    page: &mut Page,
    title: &str,
    fates: impl Iterator<Item = &'a Fate>,
    draw: impl Fn(&mut Page, &Fate),
) {
    for (position, fate) in fates.enumerate() {
        if position == 0 {
            page.heading(title);
        }
        page.blank();
        page.prose(0, &fate.name);
        draw(page, fate);
    }
}

fn survivor(page: &mut Page, fate: &Fate) {
    if let Some(witness) = &fate.witness {
        // What a truncation loses lies at one end or the other.
        alone(page, &shortened(&flat(&witness.input), 100, 100));
        let foreign = if witness.in_suite { "" } else { "; this input is not in the suite" };
        page.paragraph(6, DIM, &format!("{}{foreign}", difference(witness)));
    }
    let nearest = fate.nearest.as_ref().map_or("no test got worse".to_owned(), |it| {
        let (worse, better) = (it.newly_failing, it.newly_passing);
        format!("nearest: {}, with {worse} newly failing and {better} newly passing", it.name)
    });
    page.paragraph(6, DIM, &nearest);
}

/// The two labels, or else the probability that moves most, with the digits that show it.
fn difference(Witness { original, mutant, .. }: &Witness) -> String {
    if original.label != mutant.label {
        return format!("{} → {}", predicted(original), predicted(mutant));
    }
    let both = original.probabilities.iter().zip(&mutant.probabilities);
    let moves = both.flat_map(|(before, after)| before.iter().zip(after.iter()));
    let moves =
        moves.map(|((label, before), (_, after))| ((before - after).abs(), label, before, after));
    let Some((size, label, before, after)) = moves.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return String::new();
    };
    let digits = if size < 0.02 { 4 } else { 2 };
    format!("still {}, but {label} {before:.digits$} → {after:.digits$}", original.label)
}

fn dangerous(page: &mut Page, fate: &Fate) {
    let Some(wreck) = &fate.wrecks else { return };
    let slice = wreck.slice.as_ref().map_or(String::new(), |slice| format!(", {slice}"));
    let [before, after] = [wreck.before, wreck.after].map(|share| percent(Some(share)));
    let (rows, outcome) = (counted(wreck.rows, "row"), fate.outcome.name());
    page.prose(2, &format!("{}{slice}: {before} → {after} of {rows}; {outcome}", wreck.evaluation));
}

fn ending(page: &mut Page, found: &Mutation) {
    let mutants = || found.mutants.iter().filter(|fate| fate.family != Family::Control);
    let count = |outcome| mutants().filter(|fate| fate.outcome == outcome).count();
    let outcomes = [Outcome::Killed, Outcome::Survived, Outcome::Crashed, Outcome::Silent];
    let counts = outcomes.map(|outcome| format!("{} {}", count(outcome), outcome.name()));
    let dangerous = found.dangerous.map_or(String::new(), |count| format!("; {count} dangerous"));
    let all = counted(mutants().count(), "mutant");
    page.blank();
    page.prose(0, &format!("{all}: {}{dangerous}; seed {}.", counts.join(", "), found.seed));
    let score = |Score { killed, of, share }| format!("{:>6}  {killed} of {of}", percent(share));
    page.row(0, "Killed by the suite", 30, STRONG, &score(found.score));
    let alone = found.accuracy_alone.map_or("the suite has no `evaluate`".to_owned(), score);
    page.row(0, "By held-out accuracy alone", 30, PLAIN, &alone);
    page.blank();
    let mut notes = vec![format!(
        "A kill takes {} newly failing cases or more in one test, unless it is strict.",
        found.fewest_failures
    )];
    if count(Outcome::Crashed) + count(Outcome::Silent) > 0 {
        notes.push("Crashed and silent mutants are not scored.".to_owned());
    }
    if found.dangerous.is_none() {
        notes.push("To find dangerous ones, evaluate two data sets, or slices.".to_owned());
    }
    if mutants().any(|fate| !fate.exhaustive) {
        notes.push("Some survivors were not asked every case; `--matrix` asks all.".to_owned());
    }
    page.note(&notes.join(" "));
    let control = found.mutants.iter().find(|fate| fate.family == Family::Control);
    if control.is_some_and(|control| control.outcome != Outcome::Silent) {
        page.paragraph(0, WARNING, "The unchanged model repeats its labels, but not its probabilities. So a mutant that changes nothing counts as a survivor.");
    }
}
