//! What a masked language model is asked, and the search for the words that fit a template's masks.

use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;

use super::syntax::Style;
use crate::base::error::Result;
use crate::base::sorting::Rank;
use crate::base::text::article;

/// With several masks, this many of the best beginnings are tried further.
const BEAM: usize = 24;

/// A masked language model.
pub(crate) trait FillMask: Debug + Send + Sync {
    /// Fetches and checks the model. Call it before [`FillMask::fill`] is used on several threads.
    fn prepare(&self) -> Result<()>;

    /// Whole words for the gap of `texts`, the likeliest first. A word's probability is the
    /// geometric mean of those in each text, so it has to fit them all.
    fn fill(&self, texts: &[Gapped], wanted: Wanted<'_>) -> Result<Vec<(String, f64)>>;
}

/// A text with a gap between each two of its parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Gapped {
    pub parts: Vec<String>,
    /// The gap to fill, counted from 0. The others stay open.
    pub asked: usize,
}

/// Which words to give.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Wanted<'a> {
    Likeliest(usize),
    /// Those of these that the model has as one token.
    Among(&'a [&'a str]),
}

/// How the masks of a test's templates are filled.
#[derive(Clone, Debug)]
pub(crate) struct Masking {
    pub model: Arc<dyn FillMask>,
    /// How many words, or sets of words, are kept.
    pub top: usize,
    /// If given, the only words to consider.
    pub among: Option<Vec<String>>,
}

/// A word for each mask.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Suggestion {
    pub words: Vec<String>,
    /// The probability of them together.
    pub score: f64,
}

/// A stretch of a template whose other slots are filled.
#[derive(Clone, Debug)]
pub(super) enum Stretch {
    Text(String),
    Mask(usize, Style),
}

/// What stands in the place of the article in `{a:mask}` while its word is asked for.
#[derive(Clone, Copy)]
enum Article {
    Asked,
    Given(&'static str),
}

impl Masking {
    /// The best words for the `masks` of `texts`, by a beam search from the first mask to the last.
    pub(super) fn rank(
        &self,
        texts: &[Vec<Stretch>],
        masks: usize,
        distinct: bool,
    ) -> Result<Vec<Suggestion>> {
        let mut best = vec![Suggestion { words: Vec::new(), score: 1.0 }];
        for mask in 0..masks {
            let kept = if mask + 1 == masks { self.top } else { BEAM };
            let mut longer = Vec::new();
            for start in &best {
                for (word, probability) in
                    self.next_words(texts, &start.words, kept.saturating_add(mask))?
                {
                    if !(distinct && start.words.iter().any(|w| w.eq_ignore_ascii_case(&word))) {
                        let words = start.words.iter().cloned().chain([word]).collect();
                        longer.push(Suggestion { words, score: start.score * probability });
                    }
                }
            }
            longer.rank_by(|a, b| b.score.total_cmp(&a.score));
            longer.truncate(kept);
            best = longer;
        }
        Ok(best)
    }

    /// Words for the mask that follows those that `chosen` fills.
    fn next_words(
        &self,
        texts: &[Vec<Stretch>],
        chosen: &[String],
        count: usize,
    ) -> Result<Vec<(String, f64)>> {
        let gapped = |article| -> Vec<Gapped> {
            texts.iter().filter_map(|text| gapped(text, chosen, article)).collect()
        };
        let among: Option<Vec<_>> =
            self.among.as_ref().map(|words| words.iter().map(String::as_str).collect());
        let wanted = |count| among.as_deref().map_or(Wanted::Likeliest(count), Wanted::Among);
        let for_the_article = gapped(Article::Asked);
        if for_the_article.is_empty() {
            return self.model.fill(&gapped(Article::Given("a")), wanted(count));
        }
        // P(article) × P(word | article): after "an" few words are left, and each would look likely.
        let articles = self.model.fill(&for_the_article, Wanted::Among(&["a", "an", "A", "An"]))?;
        let weight = |wanted: &str| -> f64 {
            let own = articles.iter().filter(|(word, _)| word.eq_ignore_ascii_case(wanted));
            own.map(|(_, probability)| probability).sum()
        };
        let mut words = Vec::new();
        for given in ["a", "an"] {
            let total = weight("a") + weight("an");
            let share = if total > 0.0 { weight(given) / total } else { 0.5 };
            let found =
                self.model.fill(&gapped(Article::Given(given)), wanted(count.saturating_mul(4)))?;
            let agreeing = found.into_iter().filter(|(word, _)| article(word) == given);
            words.extend(agreeing.map(|(word, probability)| (word, share * probability)));
        }
        Ok(words)
    }
}

/// `text` as a question about the mask after those that `chosen` fills, if it has that mask, or
/// has its article when that is what is asked.
fn gapped(text: &[Stretch], chosen: &[String], article: Article) -> Option<Gapped> {
    let (mut parts, mut part, mut asked) = (Vec::new(), String::new(), None);
    for stretch in text {
        match stretch {
            Stretch::Text(text) => part.push_str(text),
            Stretch::Mask(mask, style) if *mask < chosen.len() => {
                part.push_str(&style.apply(&chosen[*mask]));
            }
            Stretch::Mask(mask, style) => {
                let is_next = *mask == chosen.len();
                match article {
                    _ if !style.has_article() => {}
                    Article::Given(given) if is_next => {
                        part.push_str(&(style.filter(given.to_owned()) + " "));
                    }
                    _ => {
                        asked = asked.or(is_next.then_some(parts.len()));
                        parts.push(std::mem::replace(&mut part, " ".to_owned()));
                    }
                }
                if is_next && matches!(article, Article::Given(_)) {
                    asked = asked.or(Some(parts.len()));
                }
                parts.push(std::mem::take(&mut part));
            }
        }
    }
    parts.push(part);
    Some(Gapped { parts, asked: asked? })
}
