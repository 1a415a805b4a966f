//! How much each label is used, and when.

use std::collections::BTreeMap;

use chrono::{Datelike, Months, NaiveDate};
use itertools::Itertools;
use serde::Serialize;

use crate::base::sorting::Ranked;
use crate::io::data::names::folded;
use crate::io::data::{Dates, Rows};

/// A label with no row in this many of the file's last months may be dormant.
pub(crate) const DORMANT_MONTHS: u32 = 12;
/// With this many rows to be expected, none comes by chance one time in twenty.
const SURPRISINGLY_ABSENT: f64 = 3.0;

/// What trackers call a ticket that nobody has sorted. `General` and `Other` are choices.
const PLACEHOLDERS: &[&str] = &[
    "untriaged",
    "triage",
    "needstriage",
    "totriage",
    "triageneeded",
    "unassigned",
    "unclassified",
    "uncategorized",
    "uncategorised",
    "unsorted",
    "unspecified",
    "undefined",
    "undetermined",
    "unlabeled",
    "unlabelled",
    "unknown",
    "nocomponent",
    "notset",
    "none",
    "inbox",
    "tbd",
    "na",
];

#[derive(Debug, Serialize)]
pub(crate) struct LabelProfile {
    pub label: String,
    pub count: usize,
    /// Of the rows that have a label.
    pub share: f64,
    pub first: Option<String>,
    pub last: Option<String>,
    /// The rows of each month that has any, such as `2024-02`.
    pub months: BTreeMap<String, usize>,
    pub flags: Vec<Flag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Flag {
    Placeholder,
    Rare,
    Dormant,
}

pub(super) fn of(rows: &Rows, dates: Option<&Dates>, rare_below: usize) -> Vec<LabelProfile> {
    let mut days_of = BTreeMap::<&str, Vec<Option<NaiveDate>>>::new();
    let (mut all_days, mut labelled) = (Vec::new(), 0);
    for (position, row) in rows.rows.iter().enumerate().filter(|(_, row)| !row.labels.is_empty()) {
        let day = dates.and_then(|dates| Some(dates.of_rows[position]?.date()));
        row.labels.iter().for_each(|label| days_of.entry(label).or_default().push(day));
        all_days.extend(day);
        labelled += 1;
    }
    all_days.sort_unstable();
    let profile = |(label, days): (&str, Vec<Option<NaiveDate>>)| {
        let count = days.len();
        let days = days.into_iter().flatten().sorted_unstable().collect_vec();
        let months = days.iter().counts_by(|day| format!("{:04}-{:02}", day.year(), day.month()));
        let flags = [
            (Flag::Placeholder, is_placeholder(label)),
            (Flag::Rare, count < rare_below),
            (Flag::Dormant, is_dormant(count, &days, &all_days)),
        ];
        LabelProfile {
            label: label.to_owned(),
            count,
            share: count as f64 / f64::from(labelled),
            first: days.first().map(NaiveDate::to_string),
            last: days.last().map(NaiveDate::to_string),
            months: months.into_iter().collect(),
            flags: flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect(),
        }
    };
    days_of.into_iter().map(profile).ranked_by_key(|it| std::cmp::Reverse(it.count)).collect()
}

/// The last part counts, as in `Firefox :: Untriaged`; so does Bugzilla's `---`.
pub(crate) fn is_placeholder(label: &str) -> bool {
    let last = label.rsplit([':', '/']).next().unwrap_or(label);
    PLACEHOLDERS.contains(&folded(last).as_str()) || label.chars().all(|c| "-?_".contains(c))
}

/// Both lists are in order. Where most of a label's `count` rows lack a date, recent ones may be
/// among them, and then its absence has to be more than chance.
fn is_dormant(count: usize, days: &[NaiveDate], all_days: &[NaiveDate]) -> bool {
    let cut = all_days.last().and_then(|last| last.checked_sub_months(Months::new(DORMANT_MONTHS)));
    let Some(cut) = cut.filter(|cut| days.last().is_some_and(|last| last < cut)) else {
        return false;
    };
    let earlier = all_days.partition_point(|day| *day < cut);
    let expected = (all_days.len() - earlier) as f64 * days.len() as f64 / earlier as f64;
    2 * days.len() > count || expected >= SURPRISINGLY_ABSENT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_known_in_any_spelling_and_under_a_product() {
        for label in ["Untriaged", "Firefox :: Untriaged", "needs-triage", "status: triage", "---"]
        {
            assert!(is_placeholder(label), "{label}");
        }
        for label in ["General", "Triage Tools", "C/C++", "I/O"] {
            assert!(!is_placeholder(label), "{label}");
        }
    }

    #[test]
    fn a_few_old_dates_among_undated_rows_do_not_make_a_label_dormant() {
        let day = |year| NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
        let all = [vec![day(2020); 100], vec![day(2024); 100]].concat();
        for (count, dated, expected) in [(2, 2, true), (300, 2, false), (300, 3, true)] {
            assert_eq!(is_dormant(count, &all[..dated], &all), expected, "{dated} of {count}");
        }
        assert!(!is_dormant(2, &[day(2020), day(2023)], &all));
    }
}
