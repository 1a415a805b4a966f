//! A table of names and numbers that fits the page, however long the names are.

use unicode_width::UnicodeWidthStr;

use crate::base::text::visible;
use crate::front::report::page::{DIM, PLAIN, Page, WIDTH, wrapped};
use crate::front::report::why::cut;

const INDENT: usize = 2;
const GAP: usize = 2;
const LEAST_NAME_WIDTH: usize = 10;
const LONGEST_NAME: usize = 200;

/// The first row holds the titles. Cells are ours; names may be the user's.
pub(in crate::front::report) struct Table(Vec<(String, Vec<String>)>);

impl Table {
    pub fn new(name: &str, titles: impl IntoIterator<Item = impl Into<String>>) -> Table {
        let mut table = Table(Vec::new());
        table.row(name, titles.into_iter().map(Into::into));
        table
    }

    /// A name with no cells may take the whole width.
    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        let name = if name.is_empty() && !self.0.is_empty() { "(empty)" } else { name };
        self.0.push((cut(name, LONGEST_NAME), cells.into_iter().collect()));
    }

    /// Whether every name has room on one line.
    pub fn fits(&self) -> bool {
        self.longest_name() <= self.room_for_names()
    }

    fn widths(&self) -> Vec<usize> {
        let width = |column: usize| {
            let cells = self.0.iter().filter_map(|(_, cells)| cells.get(column));
            GAP + cells.map(|cell| cell.width()).max().unwrap_or_default()
        };
        (0..self.0[0].1.len()).map(width).collect()
    }

    fn longest_name(&self) -> usize {
        let beside_cells = self.0.iter().filter(|(_, cells)| !cells.is_empty());
        beside_cells.map(|(name, _)| visible(name).width()).max().unwrap_or_default()
    }

    fn room_for_names(&self) -> usize {
        (WIDTH - INDENT).saturating_sub(self.widths().iter().sum())
    }

    /// A name that is too long goes on in further lines, set in.
    pub fn draw(&self, page: &mut Page) {
        let widths = self.widths();
        let room = self.longest_name().min(self.room_for_names()).max(LEAST_NAME_WIDTH);
        for (position, (name, cells)) in self.0.iter().enumerate() {
            let style = if position == 0 { DIM } else { PLAIN };
            let room = if cells.is_empty() { WIDTH - INDENT } else { room };
            let lines = wrapped(name, if visible(name).width() > room { room - GAP } else { room });
            let cells: String =
                cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
            let first = lines.first().map_or("", String::as_str);
            let line = format!("{first}{:1$}{cells}", "", room.saturating_sub(first.width()));
            page.line(&format!("{:INDENT$}{style}{}{style:#}", "", line.trim_end()));
            for line in lines.iter().skip(1) {
                page.line(&format!("{:1$}{style}{line}{style:#}", "", INDENT + GAP));
            }
        }
    }
}
