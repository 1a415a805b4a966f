//! Changes to a bug report that leave the bug as it is.
//!
//! Of several fields, the first is taken as the summary and the last as the description.

mod addition;
mod markup;
mod references;
mod summary;
mod systems;
mod versions;

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub(super) use self::addition::{Addition, UserAgent};
pub(super) use self::markup::Markup;
pub(super) use self::references::{BugNumbers, Links};
pub(super) use self::summary::SummaryOnly;
pub(super) use self::systems::Systems;
pub(super) use self::versions::Versions;
use super::family::Scene;
use super::passage::Passage;
use crate::base::text::TokenKind;

/// A browser's user-agent string, to the end of its line.
static USER_AGENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"Mozilla/[45]\.0 \([^()\n]*\)(?: +(?:\([^()\n]*\)|like Gecko|[\w.-]+/[\w.+-]*\w))*")
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The group `it` of a match, in running text.
struct Found<'a> {
    passage: &'a Passage<'a>,
    bytes: Range<usize>,
    groups: Captures<'a>,
}

impl<'a> Found<'a> {
    /// Every match but those in a link, a user-agent string or protected text.
    fn all(scene: &Scene<'a>, regex: &Regex) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        for passage in scene.passages {
            let agents: Vec<_> = USER_AGENT.find_iter(passage.text).map(|m| m.range()).collect();
            for groups in regex.captures_iter(passage.text) {
                let bytes = groups.name("it").expect("the pattern has the group").range();
                let agent = agents.get(agents.partition_point(|agent| agent.end <= bytes.start));
                let is_free = agent.is_none_or(|agent| agent.start >= bytes.end)
                    && passage.spot_from(bytes.start).kind() != Some(TokenKind::Verbatim)
                    && !passage.protects(&bytes);
                if is_free {
                    found.push(Found { passage, bytes, groups });
                }
            }
        }
        found
    }

    fn text(&self) -> &'a str {
        &self.passage.text[self.bytes.clone()]
    }

    fn before(&self) -> &'a str {
        &self.passage.text[..self.bytes.start]
    }

    fn after(&self) -> &'a str {
        &self.passage.text[self.bytes.end..]
    }

    fn has(&self, group: &str) -> bool {
        self.groups.name(group).is_some()
    }
}
