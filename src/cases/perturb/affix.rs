//! Text added at the start or the end: a phrase, a link, a handle or an emoji.

use super::family::{Draft, Family, Scene, Variants};
use super::options::options;
use super::passage::Passage;
use crate::base::error::Result;
use crate::base::random::Stream;
use crate::cases::template::{Phrase, Scope};
use crate::io::yaml::Node;

/// Things and signs that show no feeling.
const NEUTRAL_EMOJI: [&str; 20] = [
    "📎", "📌", "📍", "📄", "📁", "📋", "📝", "📅", "🔹", "🔸", "🔷", "🔶", "🔵", "⚪", "🟦", "🔘",
    "📐", "📏", "🧷", "🪑",
];

/// With no vowel among them, these spell no word.
const MEANINGLESS: &[u8] = b"bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ23456789";

#[derive(Clone, Copy, Debug)]
enum End {
    Start,
    Finish,
}

#[derive(Debug)]
enum Addition {
    Phrase(Phrase),
    Url,
    Handle,
    Emoji,
}

#[derive(Debug)]
pub(super) struct Affix {
    addition: Addition,
    ends: &'static [End],
}

impl Affix {
    pub fn append(node: &Node, scope: &Scope) -> Result<Affix> {
        Ok(Affix { addition: phrase(node, scope, "append")?, ends: &[End::Finish] })
    }

    pub fn prepend(node: &Node, scope: &Scope) -> Result<Affix> {
        Ok(Affix { addition: phrase(node, scope, "prepend")?, ends: &[End::Start] })
    }

    pub fn urls(node: &Node) -> Result<Affix> {
        Affix::noise(node, Addition::Url)
    }

    pub fn handles(node: &Node) -> Result<Affix> {
        Affix::noise(node, Addition::Handle)
    }

    pub fn emoji(node: &Node) -> Result<Affix> {
        Affix::noise(node, Addition::Emoji)
    }

    fn noise(node: &Node, addition: Addition) -> Result<Affix> {
        let places: [(&str, &'static [End]); 2] =
            [("start", &[End::Start]), ("end", &[End::Finish])];
        let ends = options(node, &["at"])?.read("at", |at| at.choice("place", &places))?;
        Ok(Affix { addition, ends: ends.unwrap_or(&[End::Start, End::Finish]) })
    }

    fn draw(&self, stream: &mut Stream) -> String {
        match &self.addition {
            Addition::Phrase(phrase) => phrase.draw(stream),
            Addition::Url => format!("https://t.co/{}", meaningless(10, stream)),
            Addition::Handle => format!("@{}", meaningless(6, stream)),
            Addition::Emoji => NEUTRAL_EMOJI[stream.below(NEUTRAL_EMOJI.len())].to_owned(),
        }
    }
}

impl Family for Affix {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        // An empty field stays empty, unless there is no other to add to.
        let is_blank = |passage: &&Passage<'_>| passage.text.trim().is_empty();
        let mut passages: Vec<_> = scene.passages.iter().filter(|p| !is_blank(p)).collect();
        if passages.is_empty() {
            passages.extend(scene.passages.first());
        }
        variants.draw(|stream| {
            let addition = Some(self.draw(stream)).filter(|addition| !addition.is_empty())?;
            let end = *stream.choose(self.ends)?;
            let mut draft = Draft::default();
            for passage in &passages {
                let (offset, added) = match end {
                    End::Start => (0, [&addition, space_between(&addition, passage.text)].concat()),
                    End::Finish => {
                        let space = space_between(passage.text, &addition);
                        (passage.text.len(), [space, &addition].concat())
                    }
                };
                let clings = matches!(end, End::Finish) && clings(&addition, passage);
                draft.put(passage, offset..offset, if clings { addition.clone() } else { added });
            }
            Some(draft)
        });
    }
}

fn phrase(node: &Node, scope: &Scope, name: &str) -> Result<Addition> {
    let templates = match node.get("text") {
        Some(_) => options(node, &["text"])?.require("text", "\"Thanks.\"")?,
        None => node,
    };
    if templates.is_empty() || templates.as_text() == Some("") || templates.as_map().is_some() {
        return Err(templates
            .error(format!("`{name}` needs the text to add"))
            .with_help(format!("give it in quotes, as in `{{{name}: \"Thanks.\"}}`")));
    }
    Ok(Addition::Phrase(Phrase::compile(templates, scope)?))
}

fn space_between(left: &str, right: &str) -> &'static str {
    let is_open = |edge: Option<char>| edge.is_none_or(char::is_whitespace);
    if is_open(left.chars().next_back()) || is_open(right.chars().next()) { "" } else { " " }
}

/// Whether `addition` starts with a mark that follows a word directly. After a link it would
/// become part of the address.
fn clings(addition: &str, passage: &Passage<'_>) -> bool {
    (addition.starts_with(['.', ',', '!', '?', '…']) || addition.starts_with("; "))
        && passage.spots().next_back().is_some_and(|last| !last.text().contains("://"))
}

fn meaningless(length: u32, stream: &mut Stream) -> String {
    let radix = MEANINGLESS.len() as u128;
    let number = stream.below_u128(radix.pow(length));
    let digit = |place| char::from(MEANINGLESS[(number / radix.pow(place) % radix) as usize]);
    (0..length).map(digit).collect()
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, check_with, variants};

    #[test]
    fn a_phrase_is_filled_and_set_off_by_one_space() {
        check_with(
            "x: [odd, big]",
            "append: 'What {a:x} day!'",
            "Hi. => Hi. What an odd day! | Hi. What a big day!",
        );
        check("prepend: ['Well,', 'So ']", "it broke => Well, it broke | So it broke");
        check("append: [', really', ':)']", "Fine => Fine, really | Fine :)");
        check("append: '!'", "See http://a.example/b => See http://a.example/b !");
    }

    #[test]
    fn noise_goes_at_either_end_unless_one_is_named() {
        for (yaml, pattern) in [
            ("urls", r"^(Hi https://t\.co/\w{10}|https://t\.co/\w{10} Hi)$"),
            ("handles: {at: start}", r"^@\w{6} Hi$"),
            ("emoji: {at: end}", r"^Hi \p{Emoji}$"),
        ] {
            let (found, pattern) = (variants(yaml, "Hi"), regex::Regex::new(pattern).unwrap());
            assert!(found.len() >= 20 && found.iter().all(|v| pattern.is_match(v)), "{found:?}");
        }
    }
}
