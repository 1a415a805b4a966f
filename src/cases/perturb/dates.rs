//! Other weekdays, months and years.
//!
//! All those of one kind move by the same step, so "promised for Monday, came on Friday" is still
//! four days late.

use std::ops::Range;

use super::family::{Draft, Family, Scene, Variants};
use super::passage::Spot;
use crate::base::random::Stream;
use crate::base::text::{LetterCase, TokenKind};
use crate::cases::words::{WordSet, is_function_word};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Each month, and the days that it has in every year.
#[rustfmt::skip]
const MONTHS: [(&str, u32); 12] = [
    ("january", 31), ("february", 28), ("march", 31), ("april", 30), ("may", 31), ("june", 30),
    ("july", 31), ("august", 31), ("september", 30), ("october", 31), ("november", 30),
    ("december", 31),
];

/// Years move back, so that the past stays the past.
const MOST_YEARS_BACK: usize = 3;

/// With one of these in a text, its weekdays are tied to something that would not move.
static TIES_WEEKDAYS: WordSet = WordSet::new(
    "weekend weekends wknd weekday weekdays midweek sabbath easter thanksgiving mon tue tues weds thu \
     thur thurs fri",
);

static TIES_MONTHS: WordSet = WordSet::new(
    "spring summer autumn winter christmas xmas easter halloween thanksgiving valentine's snow \
     fool fools fool's",
);

#[derive(Debug)]
pub(super) struct Dates;

/// A weekday or a month in the text.
struct Named<'a> {
    spot: Spot<'a>,
    /// Counted from Monday or January.
    number: usize,
    /// The bytes of the name, without any "s" or "'s".
    length: usize,
}

impl Family for Dates {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut weekdays: Vec<_> = scene.spots().filter_map(weekday).collect();
        let mut months: Vec<_> = scene.spots().filter_map(month).collect();
        let mut years: Vec<_> = scene.spots().filter_map(|s| Some((s, year(s)?))).collect();
        if weekdays.is_empty() && months.is_empty() && years.is_empty() {
            return;
        }
        if months.iter().any(|month| names_its_weekday(month.spot))
            || (!weekdays.is_empty() && scene.spots().any(may_be_a_date_in_figures))
        {
            return;
        }
        let is_tied = |ties: &WordSet, is_name: &dyn Fn(&str) -> bool| {
            scene.spots().any(|spot| {
                let mut parts = spot.word().split(|c: char| !c.is_alphabetic());
                spot.is_in(ties) || (spot.kind() == Some(TokenKind::Compound) && parts.any(is_name))
            })
        };
        if !weekdays.is_empty()
            && (weekdays.iter().any(|day| is_fixed(day.spot))
                || scene.spots().any(|it| it.is("wed sat sun") && it.case() != LetterCase::Lower)
                || is_tied(&TIES_WEEKDAYS, &|part| {
                    part.len() > 2 && WEEKDAYS.iter().any(|day| day.starts_with(part))
                }))
        {
            weekdays.clear();
        }
        if !months.is_empty()
            && (months.iter().any(|month| is_fixed(month.spot))
                || is_tied(&TIES_MONTHS, &|part| MONTHS.iter().any(|(name, _)| *name == part))
                || scene.spots().any(may_be_an_unread_month))
        {
            months.clear();
        }
        let is_unread_year = |spot: Spot<'_>| {
            spot.word().split(|c: char| !c.is_ascii_digit()).any(is_year) && year(spot).is_none()
        };
        if years.iter().any(|(spot, _)| spot.is_protected() || spot.word().contains("29"))
            || months.iter().any(|month| month.number == 1 && day_of(month.spot) == Some(29))
            || (!years.is_empty()
                && scene.spots().any(|it| is_unread_year(it) || it.is("ago old age")))
        {
            years.clear();
        }
        let month_steps = month_steps(&months);
        variants.draw(|stream| {
            let mut draft = Draft::default();
            move_weekdays(&weekdays, &mut draft, stream);
            if let Some(step) = stream.choose(&month_steps) {
                for month in &months {
                    rename(month, MONTHS[(month.number + step) % 12].0, &mut draft);
                }
            }
            let back = 1 + stream.below(MOST_YEARS_BACK);
            for (spot, bytes) in &years {
                let year: usize = spot.passage.text[bytes.clone()].parse().ok()?;
                draft.put(spot.passage, bytes.clone(), (year - back).to_string());
            }
            Some(draft)
        });
    }
}

fn move_weekdays(weekdays: &[Named<'_>], draft: &mut Draft, stream: &mut Stream) {
    let step = 1 + stream.below(6);
    for day in weekdays {
        rename(day, WEEKDAYS[(day.number + step) % 7], draft);
    }
}

fn rename(old: &Named<'_>, new: &str, draft: &mut Draft) {
    let is_short = old.length < 5 && !old.spot.is("may june july");
    let new = old.spot.case().apply(if is_short { &new[..3] } else { new });
    draft.reword(old.spot, old.spot.bytes().start + old.length, new);
}

/// The steps forward, modulo 12, that keep the months in order and give each a day that it has.
fn month_steps(months: &[Named<'_>]) -> Vec<usize> {
    let Some(first) = months.first() else { return Vec::new() };
    let suits = |step: &usize| {
        months.iter().all(|month| {
            let (name, days) = MONTHS[(month.number + step) % 12];
            let wraps_alike = (month.number + step >= 12) == (first.number + step >= 12);
            let keeps_its_stop = name != "may" || month.length > 4 || !month.spot.next().is(".");
            wraps_alike && keeps_its_stop && day_of(month.spot).is_none_or(|day| day <= days)
        })
    };
    (1..12).filter(suits).collect()
}

fn weekday(spot: Spot<'_>) -> Option<Named<'_>> {
    let word = spot.word();
    let name = word.strip_suffix("'s").or(word.strip_suffix('s')).unwrap_or(word);
    let number = WEEKDAYS.iter().position(|day| *day == name)?;
    Some(Named { spot, number, length: name.len() })
}

fn month(spot: Spot<'_>) -> Option<Named<'_>> {
    let word = spot.word();
    let is_short = word.len() == 3 || word == "sept";
    let number = MONTHS
        .iter()
        .position(|(name, _)| *name == word || (is_short && name.starts_with(word)))?;
    let is_dated = day_of(spot).is_some() || is_year(spot.next().word());
    let is_capitalized = spot.case() != LetterCase::Lower;
    let is_sure = match word {
        // "All 3 may go" and "the 2 march on".
        "may" | "march" | "mar" if !is_capitalized => {
            spot.prev().is("in since until")
                || (is_dated && spot.next().kind() != Some(TokenKind::Word))
        }
        "march" if spot.next().is("is was") && spot.opens_sentence() => true,
        "may" | "march" | "april" | "june" | "august" => {
            is_dated || spot.prev().is("in since until till last next early late during this every")
        }
        _ if is_short => is_dated || spot.prev().is("in since until"),
        _ => true,
    };
    is_sure.then_some(Named { spot, number, length: word.len() })
}

/// The "June" of "from May to June", or the 3 of "3/19", which would be left behind.
fn may_be_an_unread_month(spot: Spot<'_>) -> bool {
    may_be_a_date_in_figures(spot)
        || (spot.is("may march april june august") && spot.is_proper() && month(spot).is_none())
}

fn may_be_a_date_in_figures(spot: Spot<'_>) -> bool {
    let word = spot.word();
    is_numeric_date(spot) || (word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('/'))
}

/// "Wed June 14" would be false of another day, month or year.
fn names_its_weekday(month: Spot<'_>) -> bool {
    let is_a_day = |it: Spot<'_>| weekday(it).is_some() || it.is("mon tue wed thu fri sat sun");
    day_of(month).is_some() && month.earlier().take(4).any(is_a_day)
}

/// "Black Friday", "Saturday Night Live", "Sunday best", "the Fourth of July".
fn is_fixed(spot: Spot<'_>) -> bool {
    let (prev, next) = (spot.prev(), spot.next());
    let in_a_title = |other: Spot<'_>| {
        other.is_proper()
            && !is_function_word(other.word())
            && month(other).is_none()
            && weekday(other).is_none()
    };
    spot.is_protected()
        || prev.is("black cyber good ash palm taco super throwback")
        || (in_a_title(next) && !next.is("morning afternoon evening"))
        || next.is("best school roast blues funday madness")
        || (next.is("night") && next.next().word().starts_with("live"))
        || (spot.is("friday") && next.is("the") && next.next().is("13th"))
        || (spot.is("july") && (day_of(spot) == Some(4) || prev.prev().is("fourth")))
}

/// The day in "March 3", "Mar. 3rd", "3 March" or "3rd of March".
fn day_of(month: Spot<'_>) -> Option<u32> {
    let (prev, next) = (month.prev(), month.next());
    let after =
        if next.is("the") || (next.is(".") && month.word().len() < 5) { next.next() } else { next };
    day(after).or(day(if prev.is("of") { prev.prev() } else { prev }))
}

fn day(spot: Spot<'_>) -> Option<u32> {
    let word = spot.word();
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    digits.unwrap_or(word).parse().ok().filter(|day| (1..=31).contains(day))
}

fn is_year(digits: &str) -> bool {
    digits.len() == 4 && digits.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

/// "2024-03-05" or "3/5/2024".
fn is_numeric_date(spot: Spot<'_>) -> bool {
    if spot.kind() != Some(TokenKind::Compound) || spot.word().len() > 10 {
        return false;
    }
    let is_small = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|n: u32| n <= 31);
    match spot.word().split(['-', '/']).collect::<Vec<_>>()[..] {
        [a, b, c] => is_small(b) && ((is_year(a) && is_small(c)) || (is_small(a) && is_year(c))),
        _ => false,
    }
}

/// The bytes of the year at `spot`, if it is surely one.
fn year(spot: Spot<'_>) -> Option<Range<usize>> {
    let bytes = spot.bytes();
    if is_numeric_date(spot) {
        let starts = is_year(&spot.word()[..4]);
        return Some(if starts { bytes.start..bytes.start + 4 } else { bytes.end - 4..bytes.end });
    }
    if !is_year(spot.word()) {
        return None;
    }
    let (prev, next) = (spot.prev(), spot.next());
    let before_day = if prev.is(",") { prev.prev().prev() } else { prev.prev() };
    let counts = next.is_word() && !is_function_word(next.word());
    let is_sure = month(prev).is_some()
        || (month(before_day).is_some() && day(before_day.next()).is_some())
        || (prev.is("in since year during from until") && !counts)
        || (prev.is("to and") && is_year(prev.prev().word()) && !counts);
    is_sure.then_some(bytes)
}

/// Whether the number at `spot` is the day or the year of a date.
pub(super) fn is_part_of_a_date(spot: Spot<'_>) -> bool {
    let (prev, next) = (spot.prev(), spot.next());
    let beside = [prev, next, if prev.is(".") { prev.prev() } else { prev }];
    year(spot).is_some() || (day(spot).is_some() && beside.iter().any(|s| month(*s).is_some()))
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn dates_move_together_and_stay_valid() {
        check(
            "dates",
            "Due Monday, came FRIDAY => Due Tuesday, came SATURDAY | Due Wednesday, came SUNDAY | Due Thursday, came MONDAY | Due Friday, came TUESDAY | Due Saturday, came WEDNESDAY | Due Sunday, came THURSDAY
             On May 31 => On January 31 | On March 31 | On July 31 | On August 31 | On October 31 | On December 31
             Paid in January, sent in November => Paid in February, sent in December
             from 2015 to 2019 => from 2014 to 2018 | from 2013 to 2017 | from 2012 to 2016
             Built in 1999. => Built in 1998. | Built in 1997. | Built in 1996.
             2024-03-05 => 2023-03-05 | 2022-03-05 | 2021-03-05",
        );
        assert!(variants("dates", "a Feb 3 flight").contains(&"an Oct 3 flight".to_owned()));
        assert!(variants("dates", "on Mondays").contains(&"on Sundays".to_owned()));
    }

    #[test]
    fn what_only_looks_like_a_date_or_cannot_move_stays() {
        check(
            "dates",
            "May I march with April?
             All 3 may go.
             Black Friday was chaos.
             Saturday Night Live
             It began on Wed June 14 2023.
             I fly on Friday 02/20/15.
             It broke on Tuesday, 2024-03-05.
             Saturday ruined my weekend.
             It snowed in July, in summer!
             It broke in 2000 pieces.
             2024-02-29",
        );
    }
}
