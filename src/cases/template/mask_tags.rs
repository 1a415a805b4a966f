//! The masks of a template. Their words become one more slot, `mask`, with an entry for each set.

use std::sync::Arc;

use indexmap::IndexSet;

use super::lexicon::{Entry, Lexicon};
use super::mask::Suggestion;
use super::scope::Scope;
use super::syntax::{self, Tag, Token};
use crate::base::error::{Error, Result};
use crate::io::yaml::Node;

/// Tells the masks of a template apart. A numbered mask is one word wherever it stands. Each bare
/// `{mask}` of a text is a word of its own, and the first of one text is the first of the others.
#[derive(Debug, Default)]
pub(super) struct Masks {
    pub known: IndexSet<(String, usize)>,
    bare_in_this_text: usize,
    /// What the model gave, the best first.
    pub suggestions: Vec<Suggestion>,
}

impl Masks {
    pub fn start_text(&mut self) {
        self.bare_in_this_text = 0;
    }

    /// The number of the mask that `tag` is, if it is one.
    pub fn number(&mut self, tag: &Tag<'_>, scope: &Scope) -> Result<Option<usize>> {
        let digits =
            tag.name.strip_prefix("mask").filter(|rest| rest.bytes().all(|b| b.is_ascii_digit()));
        let is_a_lexicon = |digits: &str| {
            (1..=digits.len()).any(|end| scope.get(&format!("mask{}", &digits[..end])).is_some())
        };
        let Some(digits) = digits.filter(|digits| !is_a_lexicon(digits)) else { return Ok(None) };
        if !tag.path.is_empty() {
            return Err(Error::input(format!("a mask has no `{}`", tag.path))
                .with_help("it is one word, so write `{mask}`"));
        }
        self.bare_in_this_text += usize::from(digits.is_empty());
        let occurrence = if digits.is_empty() { self.bare_in_this_text } else { 0 };
        Ok(Some(self.known.insert_full((digits.to_owned(), occurrence)).0))
    }

    /// The lexicon of the slot, and the word of each of its entries for the mask numbered `mask`.
    pub fn words(&self, mask: usize) -> Result<(Arc<Lexicon>, Vec<&str>)> {
        if self.suggestions.first().is_none_or(|first| mask >= first.words.len()) {
            return Err(Error::input("this mask is not in the text of a template")
                .with_help("a masked language model fills masks only there"));
        }
        let entry = |set: &Suggestion| match &set.words[..] {
            [word] => Entry::Text(word.clone()),
            words => Entry::List(words.iter().cloned().map(Entry::Text).collect()),
        };
        let lexicon = Lexicon::new(self.suggestions.iter().map(entry));
        Ok((Arc::new(lexicon), self.suggestions.iter().map(|set| &*set.words[mask]).collect()))
    }
}

/// The names of the slots of a template that are no masks, and the number of its masks.
pub(crate) fn tag_names(template: &Node) -> Result<(Vec<String>, usize)> {
    let (mut masks, mut names) = (Masks::default(), IndexSet::new());
    for token in syntax::tokens(template.text()?, &template.location)? {
        if let Token::Tag(tag) = token?
            && masks.number(&tag, &Scope::default())?.is_none()
        {
            names.insert(tag.name.to_owned());
        }
    }
    Ok((names.into_iter().collect(), masks.known.len()))
}
