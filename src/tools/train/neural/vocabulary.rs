//! A tokenizer made from the words of the training rows, for an LSTM that is given none.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use tokenizers::models::bpe::Vocab;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{
    NormalizedString, Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    Tokenizer,
};

use crate::base::cancel::Cancel;
use crate::base::error::Result;

const SPECIAL: [&str; 3] = ["[UNK]", "[CLS]", "[SEP]"];

/// The most words that are taken from the rows.
const MOST_WORDS: usize = 50_000;

/// An ending is a token once it follows this many different words.
const LEAST_STEMS: usize = 3;

/// No word that is read lies further into a text than this many bytes for each token.
const BYTES_PER_TOKEN: usize = 64;

/// How often each word occurs in the part of the texts that is read.
pub(super) struct Counts(BTreeMap<String, usize>);

impl Counts {
    pub fn of<'a>(
        texts: impl Iterator<Item = &'a str>,
        max_length: usize,
        cancel: &Cancel,
    ) -> Result<Counts> {
        let mut counts = BTreeMap::new();
        for text in texts {
            cancel.check()?;
            let end = text.floor_char_boundary(max_length.saturating_mul(BYTES_PER_TOKEN));
            for word in words(&text[..end]).into_iter().take(max_length) {
                *counts.entry(word).or_default() += 1;
            }
        }
        Ok(Counts(counts))
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains_key(word)
    }

    pub fn distinct(&self) -> usize {
        self.0.len()
    }

    /// The `given` words, which differ, and then the rows' own tokens. A word that occurs once is
    /// left out, so that training meets unknown words too. Common endings let `crashes` be read as
    /// `crash` and `##es`.
    pub fn tokens(&self, given: &[String]) -> IndexSet<String> {
        let mut repeated: Vec<_> = self.0.iter().filter(|(_, count)| **count > 1).collect();
        repeated.sort_by_key(|(_, count)| Reverse(**count));
        let mut tokens: IndexSet<String> = given.iter().cloned().collect();
        tokens.extend(SPECIAL.map(str::to_owned));
        tokens.extend(repeated.into_iter().take(MOST_WORDS).map(|(word, _)| word.clone()));
        let mut endings = BTreeMap::<&str, usize>::new();
        for word in self.0.keys() {
            // Stems have at least three letters, and endings at most four.
            let cuts: Vec<usize> = word.char_indices().skip(3).map(|(at, _)| at).collect();
            for &cut in cuts.iter().rev().take(4).filter(|&&cut| tokens.contains(&word[..cut])) {
                *endings.entry(&word[cut..]).or_default() += 1;
            }
        }
        let common = endings.into_iter().filter(|&(_, stems)| stems >= LEAST_STEMS);
        tokens.extend(common.map(|(ending, _)| format!("##{ending}")));
        tokens
    }
}

/// The words of `text` as BERT splits them: in lower case, without accents, each mark by itself.
pub(super) fn words(text: &str) -> Vec<String> {
    // Nearly every one of a GloVe file's millions of words is of this kind.
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return vec![text.to_ascii_lowercase()];
    }
    let mut text = NormalizedString::from(text);
    BertNormalizer::default().normalize(&mut text).expect("it normalises any text");
    let mut text = PreTokenizedString::from(text);
    BertPreTokenizer.pre_tokenize(&mut text).expect("it splits any text");
    let splits = text.get_splits(OffsetReferential::Normalized, OffsetType::None);
    splits.into_iter().map(|(word, ..)| word.to_owned()).collect()
}

/// `tokens` come from [`Counts::tokens`], and their positions are their ids.
pub(super) fn tokenizer(tokens: IndexSet<String>) -> Tokenizer {
    let [unknown, first, last] = SPECIAL
        .map(|token| (token.to_owned(), tokens.get_index_of(token).expect("it was added") as u32));
    let vocabulary: Vocab = tokens.into_iter().zip(0..).collect();
    let model = WordPiece::builder().vocab(vocabulary).unk_token(unknown.0).build();
    let mut tokenizer = Tokenizer::new(model.expect("it reads no file"));
    tokenizer.with_normalizer(Some(BertNormalizer::default())).expect("no token is added");
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
    tokenizer.with_post_processor(Some(BertProcessing::new(last, first)));
    tokenizer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_read_whole_or_as_a_stem_and_an_ending_or_as_unknown() {
        let texts =
            ["Tab tabs menu menus page pages", "tab menu page café CAFE once", "a b c d e f g g"];
        let counts = Counts::of(texts.into_iter(), 7, &Cancel::default()).unwrap();
        assert!(counts.has("once") && !counts.has("Tab"));
        assert_eq!(counts.distinct(), 15);
        let tokenizer = tokenizer(counts.tokens(&["given".to_owned()]));
        assert_eq!(tokenizer.token_to_id("given"), Some(0));
        let read = tokenizer.encode("Cafés given once g", true).unwrap();
        assert_eq!(read.get_tokens(), ["[CLS]", "cafe", "##s", "given", "[UNK]", "[UNK]", "[SEP]"]);
    }
}
