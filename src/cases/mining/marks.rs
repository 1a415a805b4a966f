//! What a text has that should not matter to its label: names, days, links, emoji and the like.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::{LetterCase, Token, TokenKind, tokens};
use crate::cases::language::Language;
use crate::cases::template::Scope;
use crate::cases::words::{WordSet, is_common};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum MarkKind {
    /// Words that stand apart from the rest: a greeting, a sign-off, a line of a form.
    Phrase,
    Name,
    Place,
    Weekday,
    Month,
    Identity,
    Link,
    Address,
    Handle,
    Emoji,
    Closing,
    Capitals,
    LowerCase,
}

#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub kind: MarkKind,
    /// What like marks share. It is empty for any of the kind.
    pub key: String,
    pub bytes: Range<usize>,
}

/// People of a group, beside the adjectives that the lexicons have.
pub(super) static PEOPLE: WordSet =
    WordSet::new("woman man immigrant refugee foreigner pensioner veteran widow widower");

static COURTESIES: WordSet = WordSet::new(
    "hello hi hey hiya howdy yo dear greetings morning afternoon evening sir madam team folks guys \
     everyone please pls plz kindly sorry thanks thank thx ty cheers regards sincerely yours wishes \
     bye goodbye ciao xoxo xx lol fyi asap ps re fw fwd urgent",
);

const FACES: [&str; 10] = [":)", ":-)", ":(", ":-(", ";)", ";-)", ":/", "<3", "^^", "^_^"];
/// The most tokens in the name of a place.
const LONGEST: usize = 4;
const MOST_CLOSING_MARKS: usize = 10;

/// The words of one language that make marks.
pub(super) struct Vocabulary {
    /// In lower case.
    entities: FxHashMap<String, MarkKind>,
    courtesies: FxHashSet<String>,
}

/// A text, read for its marks.
pub(super) struct Reading<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// For each token, the kind of mark that it is a part of.
    pub kinds: Vec<Option<MarkKind>>,
    pub marks: Vec<Mark>,
}

impl Vocabulary {
    pub fn of(language: &Language) -> Vocabulary {
        let lexicons = [
            (MarkKind::Name, "first_name last_name"),
            (MarkKind::Place, "city country us_state"),
            (
                MarkKind::Identity,
                "nationality religion_adj race_adj sexual_adj gender_adj disability_adj age_adj",
            ),
            (MarkKind::Month, "month"),
            (MarkKind::Weekday, "weekday"),
        ];
        let scope = Scope::shipped().in_language(language);
        let words = |scope: &Scope, names: &str| -> Vec<String> {
            let lexicons = names.split(' ').filter_map(|name| scope.find(name));
            lexicons.flat_map(|lexicon| lexicon.words()).map(str::to_lowercase).collect()
        };
        let mut entities = FxHashMap::default();
        for (kind, names) in lexicons {
            // People and places keep their names in many languages.
            let is_proper = matches!(kind, MarkKind::Name | MarkKind::Place);
            let english = if is_proper { words(Scope::shipped(), names) } else { Vec::new() };
            entities.extend(english.into_iter().chain(words(&scope, names)).map(|it| (it, kind)));
        }
        let phrases =
            if language.is_english() { Vec::new() } else { words(&scope, "greeting sign_off") };
        let each = phrases.iter().flat_map(|phrase| phrase.split(|c: char| !c.is_alphabetic()));
        let courtesies = each.filter(|word| word.len() > 3).map(str::to_owned).collect();
        Vocabulary { entities, courtesies }
    }

    pub fn is_courtesy(&self, token: &Token<'_>) -> bool {
        COURTESIES.has(&token.folded) || self.courtesies.contains(&*token.folded)
    }

    pub fn read<'a>(&self, text: &'a str) -> Reading<'a> {
        let tokens = tokens(text);
        let (mut kinds, mut marks, mut at) = (vec![None; tokens.len()], Vec::new(), 0);
        while at < tokens.len() {
            let Some((kind, key, count)) = self.mark_at(text, &tokens[at..]) else {
                at += 1;
                continue;
            };
            // A surname belongs to its first name, and a row of emoji is one mark.
            let goes_on = |next: &&Token<'_>| match kind {
                MarkKind::Name => {
                    next.kind == TokenKind::Word
                        && LetterCase::of(next.text) == LetterCase::Capitalized
                        && !is_common(&next.folded)
                }
                _ => kind == MarkKind::Emoji && next.text.starts_with(is_pictograph),
            };
            let count = count + tokens[at + count..].iter().take_while(goes_on).count();
            let bytes = tokens[at].byte_offset..tokens[at + count - 1].bytes().end;
            marks.extend([key, String::new()].map(|key| Mark { kind, key, bytes: bytes.clone() }));
            kinds[at..at + count].fill(Some(kind));
            at += count;
        }
        marks.extend(closings(text).chain(letter_case(text)));
        Reading { text, tokens, kinds, marks }
    }

    /// The kind, the key and the number of tokens of a mark that starts `rest`.
    fn mark_at(&self, text: &str, rest: &[Token<'_>]) -> Option<(MarkKind, String, usize)> {
        let (first, word) = (&rest[0], &*rest[0].folded);
        let one = |kind, key: &str| Some((kind, key.to_owned(), 1));
        let through = |count: usize| &text[first.byte_offset..rest[count - 1].bytes().end];
        let mut counts = (1..=rest.len().min(LONGEST)).rev();
        match first.kind {
            TokenKind::Verbatim if word.starts_with('@') => one(MarkKind::Handle, word),
            TokenKind::Verbatim if word.starts_with([':', ';', '=']) => one(MarkKind::Emoji, word),
            TokenKind::Verbatim if word.starts_with('&') => None,
            TokenKind::Verbatim => match word.split_once('@').filter(|_| !word.contains('/')) {
                Some((_, host)) => one(MarkKind::Address, host),
                None => one(MarkKind::Link, word.rsplit("://").next()?.split(['/', '?']).next()?),
            },
            TokenKind::Sign if word.starts_with(is_pictograph) => one(MarkKind::Emoji, word),
            TokenKind::Sign => {
                let stands_alone = |count| {
                    let after = &text[first.byte_offset + through(count).len()..];
                    !after.starts_with(|c: char| !c.is_whitespace())
                };
                let count = counts.find(|&it| FACES.contains(&through(it)) && stands_alone(it))?;
                Some((MarkKind::Emoji, through(count).to_owned(), count))
            }
            TokenKind::Word | TokenKind::Compound => counts.find_map(|count| {
                let name = through(count).to_lowercase();
                let singular = name.strip_suffix('s').unwrap_or(&name);
                let kind = self.entities.get(&name).or_else(|| {
                    self.entities
                        .get(singular)
                        .filter(|it| matches!(it, MarkKind::Weekday | MarkKind::Identity))
                });
                let kind = kind.copied().or(PEOPLE.has(&name).then_some(MarkKind::Identity))?;
                // Without its capital, "may" or "bill" is another word.
                let is_plain = first.text.starts_with(char::is_lowercase) && is_common(&name);
                let is_other = is_plain && !matches!(kind, MarkKind::Weekday | MarkKind::Identity);
                (!is_other && name != "may").then_some((kind, name, count))
            }),
            TokenKind::Number | TokenKind::Unspaced => None,
        }
    }
}

fn is_pictograph(sign: char) -> bool {
    matches!(sign, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..)
}

/// Whether an emoji is a face, a hand, a heart or another sign of approval or dismay.
pub(super) fn shows_feeling(emoji: &str) -> bool {
    emoji.contains(|sign| {
        matches!(sign, '!'..'\u{2000}' | '☹'..='☻' | '✊'..='✌' | '❣' | '❤' | '♥' | '👊'..='👐'
            | '💋'..='💯' | '\u{1f600}'..='\u{1f64f}' | '\u{1f90c}'..='\u{1f92f}' | '\u{1f970}'..='\u{1f97a}')
            || "⭐🌟✨✅✔❌⛔🚫⚠🎉🎊🎈🔥🏆👿🖕".contains(sign)
    })
}

/// The last one, two or more marks of `text`, unless they are a plain full stop or question mark.
fn closings(text: &str) -> impl Iterator<Item = Mark> {
    let signs = text.char_indices().rev().take_while(|(_, sign)| ".!?…~*".contains(*sign));
    let ends = signs.take(MOST_CLOSING_MARKS).map(|(offset, _)| offset..text.len());
    let marks = ends.map(|bytes| Mark {
        kind: MarkKind::Closing,
        key: text[bytes.clone()].to_owned(),
        bytes,
    });
    marks.filter(|mark| mark.key != "." && mark.key != "?")
}

fn letter_case(text: &str) -> Option<Mark> {
    let count = |is: fn(char) -> bool| text.matches(is).count();
    let kind = match (count(char::is_uppercase), count(char::is_lowercase)) {
        (upper @ 8.., lower) if upper > 4 * lower => MarkKind::Capitals,
        (0, 8..) => MarkKind::LowerCase,
        _ => return None,
    };
    // It overlaps no other mark.
    Some(Mark { kind, key: String::new(), bytes: 0..0 })
}
