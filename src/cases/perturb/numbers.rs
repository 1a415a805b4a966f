//! A number of much the same size: within a fifth, or one away.
//!
//! It keeps its order among the other numbers of the text, so "paid 100, got 90" keeps its point,
//! and it is never 0 or 1, so a plural stays right.

use indexmap::IndexMap;

use super::Setting;
use super::dates;
use super::family::{Draft, Family, Scene, Variants};
use super::grammar::Grammar;
use super::options::options;
use super::passage::Spot;
use super::verbs::verb;
use crate::base::error::Result;
use crate::base::text::{LetterCase, TokenKind, grouped};
use crate::cases::words::DETERMINERS;
use crate::cases::words::{WordSet, is_common, is_form_of, is_function_word};
use crate::io::yaml::Node;

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Every number is held in hundredths, so that "5" and "5.25" can be compared.
pub(super) const HUNDREDTHS: u64 = 100;

/// With more tokens than this, a text has room to name each of a few things that it counts.
const LONG_TEXT: usize = 40;

/// After a number, these make it a rating, a time of day or a term of a sum.
static FIXED_BEFORE: WordSet = WordSet::new(
    "star stars point points thumbs out of outta am pm a.m p.m o'clock / + = * × x : ⭐ ★ ⭐️ \
     hundred thousand cents permissions versions",
);

/// Before a number, these make it a rating, a rank, a time, a version or a term of a sum.
static FIXED_AFTER: WordSet = WordSet::new(
    "/ + = * × : rate rated rating score scored grade top number no catch cloud version v \
     error code windows java jdk python twenty thirty forty fifty sixty seventy eighty ninety hundred",
);

/// These make a number a mere label, even with a capital.
pub(super) static LABELS: WordSet =
    WordSet::new("flight flt room gate seat row order table bus train platform ticket page");

static UNITS: WordSet = WordSet::new(
    "people children men women feet hour hr minute min day week month year night mile km kg lb \
     % percent second dollar euro pound meter metre kilometer \
     kilometre inch liter litre gram degree million billion",
);

static RATING_WORDS: WordSet = WordSet::new("rate rated rating score scale star stars");

#[derive(Debug)]
pub(super) struct Numbers(Option<Grammar>);

impl Numbers {
    pub fn read(node: &Node, setting: Setting<'_>) -> Result<Numbers> {
        options(node, &["grammar"])?;
        Grammar::chosen(node, setting).map(Numbers)
    }

    /// Whether the masked model, if there is one, finds `new` far less likely than the number at `spot`.
    fn is_unlikely(&self, spot: Spot<'_>, new: &str) -> Result<bool> {
        const LEAST_SHARE: f64 = 0.02;
        let Some(grammar) = &self.0 else { return Ok(false) };
        let found = grammar.odds(
            spot.passage,
            spot.bytes(),
            [""; 2],
            &[spot.word(), &new.to_lowercase()],
        )?;
        Ok(
            matches!(&found[..], [(best, old), (_, own)] if best == spot.word() && *own < LEAST_SHARE * old),
        )
    }
}

#[derive(Clone, Copy)]
struct Number<'a> {
    spot: Spot<'a>,
    hundredths: u64,
    decimals: usize,
}

impl Family for Numbers {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut by_value: IndexMap<u64, Vec<Number<'_>>> = IndexMap::new();
        for number in scene.spots().filter_map(read) {
            by_value.entry(number.hundredths).or_default().push(number);
        }
        if by_value.is_empty() {
            return;
        }
        // A number inside "3-hour" or "3hrs" cannot change, so no other 3 may.
        for compound in scene.spots().filter(|spot| read(*spot).is_none()) {
            let parts = compound.word().split('-');
            let parts = parts.filter_map(|it| {
                value_of(it).or(value_of(it.trim_end_matches(char::is_alphabetic)))
            });
            parts.for_each(|(hundredths, _)| by_value.entry(hundredths).or_default().clear());
        }
        by_value.sort_unstable_keys();
        let is_a_review_score = scene.spots().any(|spot| spot.is_in(&RATING_WORDS));

        let mut sites = Vec::new();
        for (position, (&value, mentions)) in by_value.iter().enumerate() {
            let may_be_the_score = is_a_review_score && value <= 10 * HUNDREDTHS;
            let is_free = |number: &Number<'_>| {
                may_change(number)
                    && !is_bound(number, scene)
                    && (!may_be_the_score || counts_something(number.spot))
            };
            if mentions.is_empty() || !mentions.iter().all(is_free) {
                continue;
            }
            let neighbour = |position| by_value.get_index(position).map(|(&value, _)| value);
            let decimals = mentions.iter().map(|number| number.decimals).min().unwrap_or(0);
            let step = HUNDREDTHS / 10_u64.pow(decimals as u32);
            let reach = (value / 5).max(step);
            let floor = neighbour(position.wrapping_sub(1)).unwrap_or(0).max(HUNDREDTHS);
            let mut ceiling = neighbour(position + 1).unwrap_or(u64::MAX);
            if mentions.iter().any(|number| number.spot.next().is("% percent")) {
                // A share stays on its side of a half, and short of the whole.
                ceiling = ceiling.min(if value < 50 * HUNDREDTHS { 50 } else { 100 } * HUNDREDTHS);
            }
            let lowest = value.saturating_sub(reach).max(floor + 1).div_ceil(step);
            let highest = (value + reach).min(ceiling - 1) / step;
            if lowest < highest {
                sites.push((mentions, lowest, highest, step));
            }
        }
        if sites.is_empty() {
            return;
        }
        let mut failure = None;
        variants.draw(|stream| {
            let &(mentions, lowest, highest, step) = stream.choose(&sites)?;
            let new = (lowest + stream.below_u128(u128::from(highest - lowest + 1)) as u64) * step;
            let mut draft = Draft::default();
            for number in mentions {
                let new = written_like(number, new)?;
                if self
                    .is_unlikely(number.spot, &new)
                    .map_err(|error| failure = Some(error))
                    .ok()?
                {
                    return None;
                }
                draft.reword(number.spot, number.spot.bytes().end, new);
            }
            Some(draft)
        });
        failure.into_iter().for_each(|error| variants.fail(error));
    }
}

fn read(spot: Spot<'_>) -> Option<Number<'_>> {
    let (hundredths, decimals) = value_of(spot.word())?;
    Some(Number { spot, hundredths, decimals })
}

/// The hundredths and the decimals of "three", "1,200" or "5.25"; not of "1.2.3" or "1,5".
pub(super) fn value_of(word: &str) -> Option<(u64, usize)> {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return NUMBER_WORDS.iter().position(|w| *w == word).map(|n| (n as u64 * HUNDREDTHS, 0));
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let units: u32 = whole.replace(',', "").parse().ok()?;
    let well_grouped = !whole.contains(',') || grouped(units) == whole;
    let hundredths: u64 = format!("{fraction:0<2}").parse().ok().filter(|_| fraction.len() <= 2)?;
    well_grouped.then_some((u64::from(units) * HUNDREDTHS + hundredths, fraction.len()))
}

fn written_like(model: &Number<'_>, hundredths: u64) -> Option<String> {
    let units = hundredths / HUNDREDTHS;
    if model.spot.is_word() {
        return NUMBER_WORDS.get(units as usize).map(|word| model.spot.case().apply(word));
    }
    let mut text = if model.spot.text().contains(',') { grouped(units) } else { units.to_string() };
    if model.decimals > 0 {
        text += &format!(".{:02}", hundredths % HUNDREDTHS)[..=model.decimals];
    }
    Some(text)
}

/// Whether a plural or a unit follows, or a currency sign goes before.
pub(super) fn counts_something(spot: Spot<'_>) -> bool {
    let is_plural = |noun: Spot<'_>| {
        noun.word().ends_with('s')
            && !noun.word().ends_with("ss")
            && !is_function_word(noun.word())
            && !noun.is("us yours thanks always plus minus versus")
    };
    let next = spot.next();
    // In "2 get tickets" the word between is no adjective.
    let is_adjective = next.is_word()
        && !is_function_word(next.word())
        && verb(next.word()).is_none()
        && (next.case() != LetterCase::Upper || next.next().case() == LetterCase::Upper);
    spot.prev().is("$ £ € ¥")
        || next.is_in(&UNITS)
        || next.is("more other extra different")
        || is_plural(next)
        || (is_adjective && is_plural(next.next()) && !next.next().is_in(&FIXED_BEFORE))
}

/// Whether a unit follows, or a currency sign goes before.
fn is_measure(spot: Spot<'_>) -> bool {
    let unit = if spot.next().is("more extra") { spot.ahead(2) } else { spot.next() };
    spot.prev().is("$ £ € ¥") || unit.is_in(&UNITS) || is_form_of(unit.word(), &UNITS)
}

fn may_change(number: &Number<'_>) -> bool {
    let (spot, prev, next) = (number.spot, number.spot.prev(), number.spot.next());
    let is_label = prev.is_in(&LABELS);
    // "7.0 causes crashes" counts no causes: only what is measured comes in fractions.
    let is_measure = is_measure(spot);
    let is_quantity = is_measure || (number.decimals == 0 && counts_something(spot));
    // "2" and "4" also stand for "to" and "for", and a small bare number is often a rating.
    let needs_a_noun = spot.is_word() || (number.hundredths <= 12 * HUNDREDTHS && !is_label);
    let is_idiom = match spot.text() {
        "24" | "365" | "911" | "101" | "360" | "747" | "737" => true,
        // HTTP status codes.
        "401" | "403" | "404" | "502" | "503" => !is_measure,
        "100" | "110" | "50" => next.is("% percent"),
        _ => {
            spot.is_word()
                && (prev.is("the these those all both any \" “ ` ``")
                    || (prev.is_word() && prev.prev().is("the")))
        }
    };
    // A bare number after a noun names something ("bug 4711"), as does one with a point.
    let is_a_name = !is_label
        && (number.decimals > 0
            || prev.is("to")
            || (prev.is_word() && !is_function_word(prev.word()) && verb(prev.word()).is_none()));
    let is_in_a_code = [prev, next].iter().any(|other| other.kind() == Some(TokenKind::Number))
        || (prev.is("- . ( %") && spot.gap().is_empty())
        || (next.is(")") && next.gap().is_empty())
        || spot.text().starts_with('0')
        || (spot.text().len() > 6 && !is_quantity)
        // A machine's count, which other counts bear out.
        || next.is("bytes bits")
        || (spot.text().len() > 4 && spot.text().bytes().all(|it| it.is_ascii_digit()) && !is_measure);
    let is_fixed_by_a_neighbour = prev.is_in(&FIXED_AFTER)
        || (prev.is("of")
            && !is_quantity
            && (prev.prev().is("out") || read(prev.prev()).is_some()))
        || next.is_in(&FIXED_BEFORE)
        || (next.is("to or -") && next.ahead(2).is_in(&FIXED_BEFORE));
    number.hundredths > HUNDREDTHS
        && (is_label || !follows_a_product(spot))
        && (is_quantity || !(needs_a_noun || is_a_name))
        && !(spot.is_protected() || is_idiom || is_in_a_code || is_fixed_by_a_neighbour)
        && !dates::is_part_of_a_date(spot)
        && (is_quantity || is_label || !looks_like_a_year_or_time(number))
}

/// Whether other words depend on the number's value, or it is only a part of one.
fn is_bound(number: &Number<'_>, scene: &Scene<'_>) -> bool {
    let (spot, units) = (number.spot, number.hundredths / HUNDREDTHS);
    let (prev, next) = (spot.prev(), spot.next());
    let is_measure = is_measure(spot);
    let is_a_part = spot
        .earlier()
        .take(3)
        .chain((1..=3).map(|step| spot.ahead(step)))
        .any(|other| other.is_word() && value_of(other.word()).is_some());
    // "7 days a week", "three sides of the button".
    let is_of_a_whole = (next.next().is("a an per each every /")
        && spot.ahead(3).is("second minute hour day week month year"))
        || (units == 7 && next.is("day days"))
        || (!is_measure && next.is_word() && next.next().is("of") && units <= 12);
    // "Both of my two bags", "two problems: the first…".
    let is_spelt_out = |other: Spot<'_>| {
        other.is("both either neither pair twice former latter first second third 1st 2nd 3rd respectively")
    };
    let opens_a_list = || {
        spot.onwards()
            .take(8)
            .any(|it| it.is(": ( - – —") || it.gap().contains('\n') && it.bytes() != spot.bytes())
    };
    // "4 flights, 2 on Monday and 2 on Friday".
    let is_another =
        |other: Spot<'_>| value_of(other.word()).is_some_and(|(own, _)| own < number.hundredths);
    // Two things are most often a pair, and "nine queens is" has a title for its subject.
    let is_one_thing = units == 2 || next.next().is("is was has");
    let may_name_each = scene.spots().nth(LONG_TEXT).is_some();
    let is_counted = units <= 12
        && !is_measure
        && (is_one_thing
            || may_name_each
            || scene.spots().any(|it| is_spelt_out(it) || is_another(it))
            || opens_a_list());
    // "The 715 flight" may leave at a quarter past seven.
    let may_be_a_time =
        (3..=4).contains(&spot.text().len()) && (100..2400).contains(&units) && units % 100 < 60;
    let names_a_departure = may_be_a_time
        && !is_measure
        && (prev.is_in(&DETERMINERS) || next.is_in(&LABELS) || prev.is("from after before around"));
    // "Broken in 116" is a release, and "0.3 instead of 32" a value.
    let is_a_value = !is_measure && !counts_something(spot) && !prev.is_in(&LABELS);
    // "Defaults to 755 permissions", or the first column of a program's output.
    let is_set = (prev.is("to") && prev.prev().is("default defaults set"))
        || (spot.gap().contains('\n') && next.case() == LetterCase::Capitalized);
    // "21 days (3 weeks)", "2.1 - 2.5%", "Reads and writes are two tests".
    let is_a_number = |it: Spot<'_>| it.word().starts_with(|c: char| c.is_ascii_digit());
    let is_restated = (next.next().is("(") && is_a_number(spot.ahead(3)))
        || (prev.is("(") && is_a_number(prev.prev().prev()))
        || (prev.is("- –") && is_a_number(prev.prev()))
        || (next.is("- –") && is_a_number(next.next()))
        || (!is_measure && prev.is("are were") && !prev.prev().is("there we"));
    let adds_up = scene.spots().any(|it| it.is("total sum resulting altogether"));
    is_set
        || is_restated
        || adds_up
        || is_a_part
        || is_of_a_whole
        || is_counted
        || names_a_departure
        || is_a_value
}

/// "Firefox 57 crashes" looks like a count of crashes.
pub(super) fn follows_a_product(spot: Spot<'_>) -> bool {
    let prev = spot.prev();
    let is_known = is_common(prev.word()) || verb(prev.word()).is_some();
    let is_a_name = match prev.text().contains(char::is_uppercase) {
        true => !is_common(prev.word()) || prev.is_proper(),
        false => !is_known && !is_measure(spot),
    };
    prev.is_word() && is_a_name && !is_function_word(prev.word())
}

fn looks_like_a_year_or_time(number: &Number<'_>) -> bool {
    let is_year = (1800..2100).contains(&(number.hundredths / HUNDREDTHS));
    is_year || number.spot.prev().is("at @ until till by")
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn a_number_moves_a_little_and_keeps_its_form_and_its_order() {
        check(
            "numbers",
            "I waited 2 hours. => I waited 3 hours.
             We had 3 blissful nights. => We had 2 blissful nights. | We had 4 blissful nights.
             Three bags came. => Two bags came. | Four bags came.
             It was a 7 hour wait. => It was a 6 hour wait. | It was an 8 hour wait.
             5 seats for 5 people => 4 seats for 4 people | 6 seats for 6 people
             I paid for 3 nights and got 2 nights. => I paid for 4 nights and got 2 nights.
             It weighs 1.5 kg. => It weighs 1.2 kg. | It weighs 1.3 kg. | It weighs 1.4 kg. | It weighs 1.6 kg. | It weighs 1.7 kg. | It weighs 1.8 kg.",
        );
        for variant in variants("numbers", "$1,500") {
            assert!(variant.len() == 6 && ("$1,200"..="$1,800").contains(&&*variant), "{variant}");
        }
    }

    #[test]
    fn a_number_that_is_more_than_an_amount_stays() {
        check(
            "numbers",
            "5 stars
             I give it 9 out of 10, or 4/5.
             I would give it a 10.
             1 hour and 0 bags
             100% awful
             going 2 town 4 you
             It broke on Windows 10 and Firefox 57.
             We left at 11 pm on March 30, 2019.
             Open 24 hours
             Moving to 7.0 causes a 503.
             Firefox 42 crashes since bug 4711, or the move to 36.
             Call 800 555 0199.
             2 + 2 = 4
             It defaults to 755 permissions.
             It waits 6 seconds each time, for a total of 24 seconds.
             The derivative nine queens is fun.
             It read 4096 bytes of 65533 blocks.
             It was 4 flights, one of them on Monday.
             The three actors -- Ana, Gil and Ben -- excel.
             It should wait 6 hrs, and waits 6hours.
             It runs every 21 days (3 weeks).
             A 2.14 - 2.51% regression
             It merges any three blocks.
             It takes them for two different addresses.
             nine queens is a debut
             It is missing on hadoop 3 branches.
             Read, write and seek are 3 slow tests.
             The folder has 700 permissions.
             a new `` four weddings and a funeral ''
             A 3-hour film lasts 3 hours.",
        );
    }
}
