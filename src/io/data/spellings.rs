//! Whether like spellings are one label, and whether a word such as `N/A` is a label at all.
//!
//! `Positive` and `positive` are one label, but `IT` and `it` may be two. The file, the suite or a
//! flag may settle that here. Otherwise the spellings stay as written, and the model's labels
//! have to settle it; with no model in sight, that is an error.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::names;
use super::selection::{Selection, Spellings};
use crate::base::error::{Error, Result, quoted};
use crate::base::output::{find_label, label_key};

/// What databases, spreadsheets and pandas write for no value. `None` and `NA` may be labels.
const MISSING: [&str; 6] = ["nan", "null", "n/a", "#n/a", "<na>", "\\n"];
/// A spelling is a slip if it is on one row, or on at most one in this many of its label's.
const ROWS_FOR_A_SLIP: usize = 10;
/// In words up to this long, case tells acronyms from words: `WHO`, `who`.
const LONGEST_ACRONYM: usize = 3;

/// Several spellings that may be one label, or a single word that may mean no label.
#[derive(Clone, Debug)]
pub(crate) struct Alike {
    spellings: Vec<String>,
    /// `None` while it is in doubt. They are then kept as written.
    read_as: Option<Spellings>,
}

impl Alike {
    /// Fails unless `known`, the labels of a run, bear out the reading. They may be none.
    pub(super) fn check(&self, file: &str, known: &[String]) -> Result<()> {
        let spellings = self.spellings.iter();
        let exact = spellings.clone().filter(|&it| known.contains(it)).count();
        let found = spellings.filter(|it| find_label(known, it).is_some()).count();
        let all = self.spellings.len();
        match self.read_as {
            Some(Spellings::Merge) if exact > 1 || (all == 1 && found == 1) => {
                let message = format!("{file}: {}, but not by the model", self.merged());
                Err(Error::input(message).with_help(
                    "pass `--spellings keep`, or give the suite's source `spellings: keep`",
                ))
            }
            None if known.is_empty() || (0 < found && found < all) => Err(self.doubt(file)),
            _ => Ok(()),
        }
    }

    /// The spellings, if they are kept apart though only their case differs.
    pub(super) fn apart_by_case(&self) -> Option<&[String]> {
        let has_twins = !self.spellings.iter().map(|it| label_key(it)).all_unique();
        (has_twins && self.read_as != Some(Spellings::Merge)).then_some(&self.spellings)
    }

    /// What the user should hear.
    pub(super) fn notice(&self) -> Option<String> {
        (self.read_as == Some(Spellings::Merge)).then(|| self.merged())
    }

    fn merged(&self) -> String {
        match &self.spellings[..] {
            [word] => format!("`{word}` is read as no label"),
            spellings => format!("{} are read as one label", quoted(spellings)),
        }
    }

    fn doubt(&self, file: &str) -> Error {
        let (question, merged) = match &self.spellings[..] {
            [word] => (format!("`{word}` is a label or means none"), "it means none"),
            spellings => (format!("{} are one label", quoted(spellings)), "they are one"),
        };
        Error::input(format!("{file}: cannot tell whether {question}")).with_help(format!(
            "pass `--spellings merge` if {merged}, or `--spellings keep` to read labels as they are written; a suite's source has the key `spellings`"
        ))
    }
}

/// Whether a cell is a program's word for no value.
pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A number without its `+`, and a whole one without the `.0` that pandas gives it.
pub(super) fn plain_number(label: &str) -> &str {
    let label = label.strip_prefix('+').filter(|rest| rest.parse::<f64>().is_ok()).unwrap_or(label);
    let is_whole = |(whole, zeros): &(&str, &str)| {
        whole.parse::<i64>().is_ok() && matches!(*zeros, "0" | "00")
    };
    label.split_once(['.', ',']).filter(is_whole).map_or(label, |(whole, _)| whole)
}

/// Respells the labels of one column of `file`, and takes out those that mean none.
pub(super) fn settle(
    file: &str,
    rows: &mut [Vec<String>],
    selection: &Selection,
) -> Result<Vec<Alike>> {
    let mut counts = BTreeMap::<String, usize>::new();
    rows.iter().flatten().for_each(|label| *counts.entry(label.clone()).or_default() += 1);
    let column = LabelColumn { counts, selection };
    let (mut respelt, mut found) = (HashMap::new(), Vec::new());
    for spellings in column.groups() {
        let means_none = is_missing(&spellings[0]);
        if let ([only], false) = (&spellings[..], means_none) {
            respelt.insert(only.clone(), Some(column.plain(only).to_owned()));
            continue;
        }
        let read_as = selection.spellings.or_else(|| match means_none {
            true => column.read_missing(&spellings[0]),
            false => column.read_several(&spellings),
        });
        let alike = Alike { spellings, read_as };
        if read_as.is_none() && !column.can_wait(&alike.spellings) {
            return Err(alike.doubt(file));
        } else if read_as == Some(Spellings::Merge) {
            let one = (!means_none).then(|| column.best(&alike.spellings).to_owned());
            respelt.extend(alike.spellings.iter().map(|it| (it.clone(), one.clone())));
        }
        found.push(alike);
    }
    for labels in rows {
        let respell = |label: String| respelt.get(&label).cloned().unwrap_or(Some(label));
        *labels = std::mem::take(labels).into_iter().filter_map(respell).collect();
    }
    Ok(found)
}

/// The labels of a column, each with its number of rows.
struct LabelColumn<'a> {
    counts: BTreeMap<String, usize>,
    selection: &'a Selection,
}

impl LabelColumn<'_> {
    /// Those that differ only by case, width, a last full stop or the way a number is written.
    fn groups(&self) -> Vec<Vec<String>> {
        let mut groups = BTreeMap::<String, Vec<String>>::new();
        for label in self.counts.keys() {
            let key = if is_missing(label) { format!("\n{label}") } else { folded(label) };
            groups.entry(key).or_default().push(label.clone());
        }
        groups.into_values().collect()
    }

    /// Whether its numbers are codes, in which each digit counts: it also has `008.45` or `V10.1`.
    fn has_codes(&self) -> bool {
        self.counts.keys().any(|label| {
            let digits = label.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
            let is_lettered = digits.len() + 1 == label.len() && digits.contains('.');
            digits.parse::<f64>().is_ok() && (is_padded || is_lettered)
        })
    }

    fn plain<'l>(&self, label: &'l str) -> &'l str {
        let is_kept = || {
            self.selection.spellings == Some(Spellings::Keep)
                || self.selection.known_labels.iter().any(|known| known == label)
                || self.has_codes()
        };
        Some(plain_number(label)).filter(|&plain| plain == label || !is_kept()).unwrap_or(label)
    }

    /// The commonest of the plain spellings, whatever the order of the rows.
    fn best<'l>(&self, spellings: &'l [String]) -> &'l str {
        let merit = |label: &&String| (label_key(label) == folded(label), self.counts[*label]);
        plain_number(spellings.iter().max_by_key(merit).expect("a group is not empty"))
    }

    fn read_missing(&self, word: &str) -> Option<Spellings> {
        let known = &self.selection.known_labels;
        if self.names().any(|name| name.eq_ignore_ascii_case(word)) {
            return Some(Spellings::Keep);
        } else if !known.is_empty() {
            return Some(find_label(known, word).map_or(Spellings::Merge, |_| Spellings::Keep));
        }
        // A program has one word for no value, and `N/A` is a person's.
        let words = self.counts.iter().filter(|&(label, &count)| is_missing(label) && count > 1);
        let is_open = word.eq_ignore_ascii_case("n/a") || words.count() > 1;
        let is_among_numbers =
            self.counts.keys().all(|label| is_missing(label) || label.parse::<f64>().is_ok());
        (!is_open || is_among_numbers).then_some(Spellings::Merge)
    }

    fn read_several(&self, spellings: &[String]) -> Option<Spellings> {
        let (known, key) = (&self.selection.known_labels, folded(&spellings[0]));
        let is_named = |it: &&String| known.contains(it) || self.names().any(|name| name == *it);
        let is_number = key.parse::<f64>().is_ok();
        if spellings.iter().filter(is_named).count() > 1 || (is_number && self.has_codes()) {
            return Some(Spellings::Keep);
        }
        let is_one = if is_number {
            // Among whole numbers, `1` and `1.0` come from two programs. `250.00` comes from none.
            let is_fraction = |label: &String| {
                folded(label).parse::<f64>().is_ok_and(|number| number.fract() > 0.0)
            };
            let has = |ending| spellings.iter().any(|label| label.ends_with(ending));
            !(self.counts.keys().any(is_fraction) || (has(".0") && has(".00")))
        } else {
            let counts = || spellings.iter().map(|label| self.counts[label]);
            let (all, most) = (counts().sum::<usize>(), counts().max().unwrap_or(0));
            let is_rare = |count| count == 1 || count * ROWS_FOR_A_SLIP <= all;
            let are_slips = counts().filter(|&count| count < most).all(is_rare)
                && counts().filter(|&count| count == most && count > 1).count() < 2;
            let may_be_acronym = key.chars().count() <= LONGEST_ACRONYM
                && spellings.iter().any(|label| label.chars().all(char::is_uppercase));
            names::is_usual_label(&key) || (are_slips && !may_be_acronym)
        };
        (is_one || known.iter().any(|label| folded(label) == key)).then_some(Spellings::Merge)
    }

    /// The labels that the user renames or drops.
    fn names(&self) -> impl Iterator<Item = &String> {
        self.selection.label_map.iter().map(|(from, _)| from).chain(&self.selection.drop_labels)
    }

    /// Whether a model is to come, and the choice of rows does not depend on the answer.
    fn can_wait(&self, spellings: &[String]) -> bool {
        let rows = || spellings.iter().map(|label| self.counts[label]);
        let is_counted = |least| rows().any(|it| it < least) && rows().sum::<usize>() >= least;
        self.selection.awaits_model
            && !self.selection.min_label_count.is_some_and(is_counted)
            && !self.names().any(|name| folded(name) == folded(&spellings[0]))
    }
}

fn folded(label: &str) -> String {
    label_key(plain_number(label.nfkc().collect::<String>().trim_end_matches('.')))
}
