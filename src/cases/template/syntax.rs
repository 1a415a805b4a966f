//! The grammar of a template: literal text, and tags such as `{a:job.one|capitalize}`.

use crate::base::error::{Error, Location, Result};
use crate::io::source::limits;

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Literal(String),
    Tag(Tag<'a>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Tag<'a> {
    /// The whole tag with its braces, by which an error finds it in the file.
    pub written: &'a str,
    pub name: &'a str,
    /// What follows the name: `.one`, `[0]`.
    pub path: &'a str,
    pub style: Style,
}

/// What is done to a filler before it is written.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Style {
    article: bool,
    filters: Vec<Filter>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Filter {
    Capitalize,
    Upper,
    Lower,
}

const FILTERS: [(&str, Filter); 3] =
    [("capitalize", Filter::Capitalize), ("upper", Filter::Upper), ("lower", Filter::Lower)];

/// One step from an entry to a part of it.
#[derive(Debug, PartialEq)]
pub(super) enum Step<'a> {
    Attribute(&'a str),
    Index(usize),
}

impl Style {
    /// The article comes first, so that `{a:x|capitalize}` can open a sentence.
    pub fn apply(&self, filler: &str) -> String {
        let phrase = if self.article {
            format!("{} {filler}", crate::base::text::article(filler))
        } else {
            filler.to_owned()
        };
        self.filter(phrase)
    }

    pub fn has_article(&self) -> bool {
        self.article
    }

    /// `phrase` after the filters alone.
    pub fn filter(&self, phrase: String) -> String {
        self.filters.iter().fold(phrase, |phrase, filter| match filter {
            Filter::Upper => phrase.to_uppercase(),
            Filter::Lower => phrase.to_lowercase(),
            Filter::Capitalize => {
                let (first, rest) = phrase.split_at(phrase.ceil_char_boundary(1));
                first.to_uppercase() + rest
            }
        })
    }
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// Splits `template`, which is written at `location`. A malformed tag hides none of the others.
pub(super) fn tokens<'a>(template: &'a str, location: &Location) -> Result<Vec<Result<Token<'a>>>> {
    let mut tokens = Vec::new();
    let mut literal = String::new();
    let mut rest = template;
    while let Some(brace) = rest.find(['{', '}']) {
        literal.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            literal.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let end = rest[1..].find(['{', '}']).map(|offset| offset + 1);
        let Some(end) = end.filter(|&end| rest.starts_with('{') && rest[end..].starts_with('}'))
        else {
            let sign = &rest[..1];
            return Err(Error::input(format!("this `{sign}` has no partner"))
                .with_help(format!(
                    "write a slot as `{{name}}`, and a literal brace as `{sign}{sign}`"
                ))
                .at(&location.narrow(rest)));
        };
        let (written, after) = rest.split_at(end + 1);
        let tag = tag(written).map_err(|error| error.at(&location.narrow(written)));
        tokens.extend([Ok(Token::Literal(std::mem::take(&mut literal))), tag.map(Token::Tag)]);
        limits::TAGS
            .check(tokens.len() / 2, "this template has more")
            .map_err(|error| error.at(location))?;
        rest = after;
    }
    tokens.push(Ok(Token::Literal(literal + rest)));
    Ok(tokens)
}

fn tag(written: &str) -> Result<Tag<'_>> {
    let mut parts = written[1..written.len() - 1].split('|').map(str::trim);
    let slot = parts.next().unwrap_or_default();
    let filter = |name: &str| {
        let found = FILTERS.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, filter)| filter)
            .ok_or_else(|| Error::unknown("filter", name, FILTERS.map(|(known, _)| known)))
    };
    let (article, slot) =
        slot.strip_prefix("a:").map_or((false, slot), |slot| (true, slot.trim_start()));
    let (name, path) = slot.split_at(slot.find(|c| !is_name_character(c)).unwrap_or(slot.len()));
    // A column's name may hold anything, so the path of `row` is not split into steps.
    if name.is_empty() || (name != "row" && steps(path).is_none()) {
        return Err(Error::input(format!("`{written}` is not a slot"))
            .with_help("write `{x}`, `{a:x}`, `{x.part}`, `{x[0]}` or `{x|upper}`, and literal braces as `{{` and `}}`"));
    }
    let filters = parts.map(filter).collect::<Result<_>>()?;
    Ok(Tag { written, name, path, style: Style { article, filters } })
}

/// The steps of a tag's path, unless it is malformed.
pub(super) fn steps(mut path: &str) -> Option<Vec<Step<'_>>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        if let Some(after) = path.strip_prefix('.') {
            let (attribute, rest) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
            steps.push(Step::Attribute(Some(attribute).filter(|name| !name.is_empty())?));
            path = rest;
        } else {
            let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
            steps.push(Step::Index(index.parse().ok()?));
            path = rest;
        }
    }
    Some(steps)
}

/// The lexicons that the tags of `text` name, each once. It need not be a valid template.
pub(crate) fn lexicons_named(text: &str) -> Vec<&str> {
    let tags = text.split('{').skip(1).filter(|rest| rest.contains('}'));
    let names =
        tags.filter_map(|tag| tag.trim_start_matches("a:").split(|c| !is_name_character(c)).next());
    let names = names.map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()));
    itertools::Itertools::unique(names.filter(|name| !name.is_empty())).collect()
}

/// `text` as a template that has no slot.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
