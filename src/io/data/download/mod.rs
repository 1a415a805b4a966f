//! Every bug of a search, page by page, each once.

mod journal;

use std::collections::HashSet;
use std::time::{Duration, Instant};

pub(crate) use self::journal::{Heading, Journal};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::counted;
use crate::io::source::server::bugzilla::{Bug, BugSearch, Bugzilla, Cursor};

/// The bugs whose comments are asked for at once, and so the most that an interruption loses.
const BUGS_IN_A_BATCH: usize = 25;
const TELL_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Download<'a> {
    pub site: Bugzilla,
    pub search: &'a BugSearch,
    pub page_size: usize,
    pub most_bugs: usize,
    pub watcher: &'a Watcher,
}

impl Download<'_> {
    /// Adds to `journal` the bugs that it lacks. Servers cap their pages, so only an empty page
    /// is the last.
    pub fn complete(&mut self, journal: &mut Journal) -> Result<()> {
        let mut known: HashSet<_> = journal.bugs.iter().map(|bug| bug.id).collect();
        // The server's word on order and on `Cursor::After` is taken only while its pages bear it out.
        let mut is_orderly = journal.bugs.is_sorted_by_key(|bug| bug.id);
        let (mut offset, mut earlier_ids, mut told) = (known.len(), Vec::new(), Instant::now());
        while journal.bugs.len() < self.most_bugs {
            let last = journal.bugs.last().map(|bug| bug.id).filter(|_| is_orderly);
            let cursor = last.map_or(Cursor::Offset(offset), Cursor::After);
            let mut page = self.site.page(self.search, cursor, self.page_size)?;
            let ids: Vec<_> = page.iter().map(|bug| bug.id).collect();
            if ids.is_empty() {
                break;
            }
            is_orderly &= last.iter().chain(&ids).is_sorted_by(|a, b| a < b);
            if last.is_some() && !is_orderly {
                continue;
            } else if ids == earlier_ids {
                return Err(Error::input("the server gives the same page whatever the offset")
                    .with_help("export the bugs from its search page instead"));
            }
            (offset, earlier_ids) = (offset + ids.len(), ids);
            page.retain(|bug| known.insert(bug.id));
            page.truncate(self.most_bugs - journal.bugs.len());
            for batch in page.chunks(BUGS_IN_A_BATCH) {
                journal.add(self.described(batch.to_vec())?)?;
                if told.elapsed() >= TELL_EVERY {
                    told = Instant::now();
                    self.watcher.notice(format!("{} so far", counted(journal.bugs.len(), "bug")));
                }
            }
        }
        Ok(())
    }

    fn described(&mut self, mut bugs: Vec<Bug>) -> Result<Vec<Bug>> {
        let mut lacking: Vec<_> = bugs.iter_mut().filter(|bug| bug.description.is_none()).collect();
        let mut found =
            self.site.descriptions(&Vec::from_iter(lacking.iter().map(|bug| bug.id)))?;
        lacking.iter_mut().for_each(|bug| bug.description = found.remove(&bug.id));
        Ok(bugs)
    }
}
