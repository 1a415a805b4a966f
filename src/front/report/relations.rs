//! Which relations a learner keeps.

use anstyle::Style;

use super::page::{BAD, DIM, GOOD, PLAIN, Page, STRONG, WARNING, head, number, percent};
use crate::base::text::counted;
use crate::tools::audit::relations::{
    ChangedExample, Finding, RelationAudit, RelationVerdict, Sample, Summary,
};

pub(super) const NAME_WIDTH: usize = 34;
const MOST_EXAMPLES: usize = 3;
const EXAMPLE_WIDTH: usize = 50;

pub(crate) fn terminal(findings: &RelationAudit) -> String {
    let mut page = Page::default();
    heading(&mut page, findings);
    page.blank();
    let titles = format!("{:<11}{:>7}{:>9}  verdict", "necessary", "judged", "changed");
    page.row(0, "", NAME_WIDTH, PLAIN, &format!("{DIM}{titles}{DIM:#}"));
    for finding in &findings.relations {
        let (style, verdict) = verdict(finding);
        let [judged, changed] = [finding.tally.judged, finding.tally.changed].map(|count| {
            if finding.tally.follow_ups == 0 { "–".to_owned() } else { number(count) }
        });
        let necessary = if finding.necessary { "yes" } else { "no" };
        let cells = format!("{necessary:<11}{judged:>7}{changed:>9}  {style}{verdict}{style:#}");
        page.row(0, &format!("{:<7}{}", finding.id, finding.name), NAME_WIDTH, PLAIN, &cells);
    }
    let has_more = |it: &&Finding| it.verdict == RelationVerdict::Violated || it.reason.is_some();
    findings.relations.iter().filter(has_more).for_each(|finding| details(&mut page, finding));
    ending(&mut page, findings);
    page.finish()
}

fn heading(page: &mut Page, findings: &RelationAudit) {
    let RelationAudit { data, noise, .. } = findings;
    page.paragraph(0, STRONG, &format!("Relations on {}", data.name));
    page.prose(0, &format!("learner  {}", findings.learner));
    page.prose(0, &format!("family   {}", findings.family.name()));
    page.blank();
    page.prose(0, &description(data));
    let differ = match noise.between_seeds {
        0 => format!("none of {} seeds alone changes any", noise.seeds),
        most => format!("one of {} seeds alone changes up to {}", noise.seeds, number(most)),
    };
    let questions = counted(data.held_out_rows + data.blends, "question");
    let (ties, settled) = (counted(noise.ties, "tie"), number(noise.settled));
    page.prose(0, &format!(
        "Noise: of {questions}, {differ}. With {ties} set aside, {settled} are settled and can be judged."
    ));
}

fn description(data: &Summary) -> String {
    let input = data.attributes.map_or("text".to_owned(), |count| counted(count, "attribute"));
    let blends = match data.blends {
        0 => String::new(),
        count => format!(", and {count} blends of two training rows"),
    };
    format!(
        "It learns {} from {} of {input}. Its questions are {}, on which its accuracy is {}{blends}.",
        counted(data.labels.len(), "label"),
        counted(data.training_rows, "row"),
        counted(data.held_out_rows, "held-out row"),
        percent(Some(data.accuracy)),
    )
}

fn verdict(finding: &Finding) -> (Style, &'static str) {
    match finding.verdict {
        RelationVerdict::Kept => (GOOD, "kept"),
        RelationVerdict::WithinNoise => (PLAIN, "within noise"),
        RelationVerdict::Expected => (PLAIN, "broken, no bug"),
        RelationVerdict::Violated => (BAD, "VIOLATED"),
        RelationVerdict::NotApplicable => (DIM, "does not apply"),
        RelationVerdict::NotJudged => (WARNING, "not judged"),
        RelationVerdict::Errored => (if finding.necessary { BAD } else { WARNING }, "errored"),
    }
}

fn details(page: &mut Page, finding: &Finding) {
    page.heading(&format!("{} {}", finding.id, finding.name));
    if finding.verdict == RelationVerdict::Violated {
        page.prose(2, &format!("A prediction must hold when {}.", finding.meaning));
        finding.examples.iter().take(MOST_EXAMPLES).for_each(|it| page.item(&example(it)));
    }
    let lead = match finding.verdict {
        RelationVerdict::NotApplicable => "It does not apply: ",
        RelationVerdict::Errored | RelationVerdict::Violated => "",
        _ => "It is not necessary here: ",
    };
    finding.reason.iter().for_each(|reason| page.prose(2, &format!("{lead}{reason}")));
}

fn example(ChangedExample { lines, input, before, after }: &ChangedExample) -> String {
    let place = match lines[..] {
        [first, second] => format!("between lines {first} and {second}"),
        _ => format!("line {}", lines[0]),
    };
    let input = match input {
        Sample::Text(text) => text.clone(),
        Sample::Numbers(numbers) => {
            let short =
                |number: &f64| format!("{number:.3e}").parse().unwrap_or(*number).to_string();
            numbers.iter().map(short).collect::<Vec<_>>().join(", ")
        }
    };
    let start = head(&input, EXAMPLE_WIDTH);
    let more = if start.len() < input.len() { "…" } else { "" };
    format!("{before} → {after}: {place} ({start}{more})")
}

fn ending(page: &mut Page, findings: &RelationAudit) {
    page.blank();
    let of = |verdict| findings.necessary(verdict).iter().map(|it| it.id).collect::<Vec<_>>();
    let held = of(RelationVerdict::Kept).len() + of(RelationVerdict::WithinNoise).len();
    let all = findings.relations.iter().filter(|finding| finding.necessary).count();
    if all == 0 {
        page.prose(0, "None of these relations is necessary for this learner.");
    } else {
        let style = if held == all { GOOD } else { PLAIN };
        let all = counted(all, "necessary relation");
        page.paragraph(0, style, &format!("It keeps {held} of {all}."));
    }
    for (verdict, style, lead) in [
        (RelationVerdict::Violated, BAD, "Violated, which shows a bug or another family"),
        (RelationVerdict::Errored, BAD, "The learner failed on"),
        (RelationVerdict::NotJudged, WARNING, "Too few questions were settled to judge"),
    ] {
        if !of(verdict).is_empty() {
            page.paragraph(0, style, &format!("{lead}: {}.", of(verdict).join(", ")));
        }
    }
}
