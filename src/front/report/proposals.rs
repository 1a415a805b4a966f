//! What `propose` found.

use super::evaluations::Table;
use super::page::{Page, STRONG, number};
use crate::base::text::{counted, visible};
use crate::tools::propose::{Idea, Proposed};

const SHOWN: usize = 10;

/// `path` is where the pack was saved.
pub(crate) fn terminal(proposed: &Proposed, path: &str) -> String {
    let mut page = Page::default();
    page.paragraph(0, STRONG, &format!("Proposals for {}", proposed.capability));
    page.prose(0, &format!("writer  {}", proposed.writer));
    page.blank();
    let mut table = Table::new("", ["written", "usable", "failing"]);
    for (position, round) in (1..).zip(&proposed.rounds) {
        table.row(
            &format!("round {position}"),
            [round.written, round.usable, round.failing].map(number),
        );
    }
    table.draw(&mut page);
    let failing: Vec<_> = proposed.proposals.iter().filter(|it| it.failed > 0).collect();
    if !failing.is_empty() {
        page.heading("Those that fail most, if the writer is right about them");
    }
    for proposal in failing.iter().take(SHOWN) {
        page.item(&match &proposal.idea {
            Idea::Template { template, .. } => template.clone(),
            Idea::Lexicon { lexicon, entries } => format!("{{{lexicon}}}: {}", entries.join(", ")),
        });
        page.prose(
            6,
            &format!(
                "{} of {} fail, as cases of \"{}\"",
                proposal.failed, proposal.judged, proposal.test
            ),
        );
    }
    page.blank();
    let count = counted(proposed.proposals.len(), "model-written proposal");
    page.prose(0, &format!("`{path}` has {count}. Read them, and delete what is wrong. None gates anything until you delete its line `proposed`. To run them, add to the suite:"));
    page.line(&format!("  include: [{}]", visible(&crate::base::text::json::flow(&path))));
    page.finish()
}
