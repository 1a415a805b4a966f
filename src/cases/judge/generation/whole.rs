//! Finding a text in an answer, as whole words and whole numbers.

use unicode_normalization::char::is_combining_mark;

use crate::base::text::{TokenKind, tokens};

/// What may follow a number with no space, and leave it that number.
const UNITS: &str = "mg g kg oz lb lbs mm cm m km ft mi ml l mph kph ms s min h hr hrs am pm \
    kb mb gb tb";
const ENDINGS: [&str; 7] = ["s", "t", "d", "m", "re", "ve", "ll"];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ONES: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
/// No more than this is read on either side of a match, so that a long run costs no more.
const NEARBY_CHARS: usize = 32;

/// Whether `phrase` stands in `text` with neither of its ends inside a word or a number.
pub(super) fn has_whole(text: &str, phrase: &str) -> bool {
    let Some(first) = phrase.chars().next() else { return false };
    let mut from = 0;
    while let Some(start) = text[from..].find(phrase).map(|offset| from + offset) {
        let (before, after) = (&text[..start], &text[start + phrase.len()..]);
        // In `3-4` there is no −4.
        let is_dash = is_minus(first) && before.ends_with(char::is_numeric);
        if !is_dash
            && !is_inside(before, &text[start..])
            && !is_inside(&text[..start + phrase.len()], past_zeros(phrase, after))
        {
            return true;
        }
        from = start + first.len_utf8();
    }
    false
}

/// `4.0` and `4.00` are 4, but in German `4.000` is not.
fn past_zeros<'a>(phrase: &str, after: &'a str) -> &'a str {
    let is_integer = phrase.ends_with(char::is_numeric) && !phrase.contains('.');
    let rest = after.strip_prefix(".00").or(after.strip_prefix(".0"));
    rest.filter(|_| is_integer).unwrap_or(after)
}

/// Whether the place between `before` and `after` lies inside a word or a number.
fn is_inside(before: &str, after: &str) -> bool {
    let before: Vec<_> = before.chars().rev().take(NEARBY_CHARS).collect();
    let after: Vec<_> = after.chars().take(NEARBY_CHARS).collect();
    is_inside_number(&before, &after) || is_inside_word(&before, &after)
}

/// Both sides are read away from the place.
fn is_inside_number(before: &[char], after: &[char]) -> bool {
    let sign = match (before, after) {
        ([last, ..], [sign, next, ..]) if last.is_numeric() && next.is_numeric() => *sign,
        ([sign, last, ..], [next, ..]) if last.is_numeric() && next.is_numeric() => *sign,
        // `-4` and `.4`, but not `COVID-19`, `5%-10%` or `No.4`.
        ([sign, rest @ ..], [next, ..]) if next.is_numeric() => {
            let opens = |c: &char| c.is_whitespace() || "([{=:,*`\"'$€£~≈".contains(*c);
            return match rest.first() {
                _ if *sign == '.' => rest.first().is_none_or(|c| opens(c) || is_minus(*c)),
                Some(c) if c.is_alphabetic() => is_minus(*sign) && !is_letter(*c),
                earlier => is_minus(*sign) && earlier.is_none_or(opens),
            };
        }
        _ => return false,
    };
    let is_part = |c: &&char| c.is_numeric() || **c == sign;
    let mut run: Vec<_> = before.iter().take_while(is_part).collect();
    run.reverse();
    let run: String = run.into_iter().chain(after.iter().take_while(is_part)).collect();
    let groups: Vec<_> = run.trim_matches(sign).split(sign).collect();
    let ends_in_thousands = groups.last().is_some_and(|last| last.chars().count() == 3);
    match sign {
        '.' | ':' | '٫' | '٬' => true,
        // A fraction, and not a date.
        '/' => groups.len() == 2,
        // `4,5` and `1,234,567`, but not the list `1,2,3`.
        ',' => groups.len() == 2 || ends_in_thousands,
        '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}' => ends_in_thousands,
        _ => false,
    }
}

fn is_inside_word(before: &[char], after: &[char]) -> bool {
    let word = |side: &[char]| -> String {
        side.iter().take_while(|c| is_letter(**c)).flat_map(|c| c.to_lowercase()).collect()
    };
    let word_before = |side: &[char]| word(side).chars().rev().collect::<String>();
    let is_number = |tens: &[char], ones: &[char]| {
        TENS.contains(&&*word_before(tens)) && ONES.contains(&&*word(ones))
    };
    match (before, after) {
        ([last, ..], [next, ..]) if is_letter(*last) && is_letter(*next) => {
            !(last.is_numeric() && UNITS.split_whitespace().any(|unit| unit == word(after)))
        }
        ([last, ..], ['_', next, ..]) | (['_', last, ..], [next, ..]) => {
            is_letter(*last) && is_letter(*next)
        }
        // `can't` does not hold `can`, nor `I'd` `d`; `Rome's` and `l'Italie` hold their names.
        ([_, ..], ['\'' | '’', rest @ ..]) => word(rest) == "t",
        (['\'' | '’', last, ..], _) => is_letter(*last) && ENDINGS.contains(&&*word(after)),
        (_, ['-', rest @ ..]) => is_number(before, rest),
        (['-', rest @ ..], _) => is_number(rest, after) || word_before(rest) == "non",
        _ => false,
    }
}

/// Whether `sign` can be part of a word in a script that marks where words end.
///
/// Korean does not: it joins particles to them.
fn is_letter(sign: char) -> bool {
    let is_spaced = || {
        !('가'..='힣').contains(&sign)
            && tokens(sign.encode_utf8(&mut [0; 4])).iter().all(|it| it.kind != TokenKind::Unspaced)
    };
    // Thai's tone marks are no letters, and a variation selector belongs to an emoji.
    let is_mark = is_combining_mark(sign) && sign < '\u{e00}';
    sign.is_ascii_alphanumeric() || is_mark || sign.is_alphanumeric() && is_spaced()
}

fn is_minus(sign: char) -> bool {
    matches!(sign, '-' | '−' | '–')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_only_whole() {
        for (phrase, holding, lacking) in [
            (
                "4",
                "4|4.|(4)|4, 5|$4|4%|3-4|4-5|- 4|No.4|4.0|4.00 €|4kg|4pm|[3,4,5]|3/4/2020|是4个|4개",
                "14|41|4.5|0.4|.4|-4|is −4|x=-4|是-4|4,000|4.000|4.05|4\u{202f}000|4,5|1/4|4:30|4th|A4|4²",
            ),
            ("-4", "-4|is -4.", "3-4|-40|-4.5"),
            ("000", "000", "1,000,000"),
            ("10%", "5%-10%", "110%|-10%"),
            ("4.5", "4.5.|4.5km", "14.5|4.55|4.5.1"),
            (
                "valid",
                "valid.|_valid_|**valid**|'valid'|valid-looking",
                "invalid|not_valid|non-valid",
            ),
            ("no", "know? no", "knows|not|noé|no\u{331}"),
            ("can", "can|can's", "can't|can’t|cannot"),
            ("d", "(d)|'d'", "i'd"),
            ("italie", "l'italie", "italien"),
            ("four", "four-door", "twenty-four|fourteen"),
            ("a a", "ba a a", "ba a"),
            ("c++", "c++17|(c++)", "objc++"),
            ("да", "да, конечно", "когда"),
            ("कम", "कम है", "कमल|कम्पनी"),
            ("東京", "私は東京へ", "京都"),
            ("paris", "首都是paris。|paris입니다", "parisian"),
            ("กรุงเทพ", "อยู่ที่กรุงเทพมหานคร", "กรุง"),
            ("서울", "서울입니다", "부산"),
        ] {
            holding
                .split('|')
                .for_each(|text| assert!(has_whole(text, phrase), "{phrase} in {text}"));
            lacking
                .split('|')
                .for_each(|text| assert!(!has_whole(text, phrase), "{phrase} in {text}"));
        }
    }
}
