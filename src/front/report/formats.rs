//! Every format of a run's results, by name.

use std::io::{self, Write};

use super::{csv::csv, html::html, junit::junit, markdown::markdown, terminal};
use crate::base::error::{Error, Result};
use crate::base::text::json;
use crate::pipeline::results::Results;

/// Writes one format, given how many examples to show.
pub(crate) type Draw = fn(&Results, Option<usize>, &mut dyn Write) -> io::Result<()>;

const FORMATS: [(&str, Draw); 6] = [
    ("json", |results, _, out| json::write(results, out).and_then(|()| writeln!(out))),
    ("html", |results, _, out| html(results, out)),
    ("csv", |results, _, out| csv(results, out)),
    ("junit", |results, n, out| out.write_all(junit(results, n).as_bytes())),
    ("markdown", |results, n, out| out.write_all(markdown(results, n).as_bytes())),
    ("text", |results, n, out| {
        write!(out, "{}", anstream::adapter::strip_str(&terminal(results, n)))
    }),
];

pub(crate) fn drawing(format: &str) -> Result<Draw> {
    let found = FORMATS.into_iter().find(|(name, _)| *name == format).map(|(_, draw)| draw);
    found.ok_or_else(|| Error::unknown("format", format, FORMATS.map(|(name, _)| name)))
}
