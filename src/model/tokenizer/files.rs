//! A model's files → its tokenizer: `tokenizer.json`, `vocab.txt`, or `vocab.json` and `merges.txt`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::processors::roberta::RobertaProcessing;
use tokenizers::{AddedToken, Tokenizer, TruncationDirection};

use super::class::{Amendment, Class, family};
use crate::base::error::{Error, Result};
use crate::io::source::ModelFiles;
use crate::model::card::{damaged, parse_json, read_file};
use crate::model::packaging::in_python;

/// The tokenizers that the older files describe. Others, such as the Japanese ones, use the same
/// files and split words in Python.
const PLAIN_CLASSES: &[&str] =
    &["Bert", "DistilBert", "Electra", "MobileBert", "Roberta", "Bart", "Longformer"];

/// More than any vocabulary has that is only special tokens.
const FEW_TOKENS: usize = 1000;

const SAVE_FAST: &str =
    "write a `tokenizer.json` with `AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER)`";

const SAVE_THAT_OF_THE_BASE: &str = "save that of the model that it was fine-tuned from: \
    `AutoTokenizer.from_pretrained(BASE).save_pretrained(FOLDER)`";

/// The special tokens of BERT and of RoBERTa, under their keys in `tokenizer_config.json`.
const SPECIAL: [(&str, &str, &str); 5] = [
    ("unk_token", "[UNK]", "<unk>"),
    ("sep_token", "[SEP]", "</s>"),
    ("cls_token", "[CLS]", "<s>"),
    ("pad_token", "[PAD]", "<pad>"),
    ("mask_token", "[MASK]", "<mask>"),
];

pub(super) struct Loaded {
    /// It neither pads nor truncates.
    pub tokenizer: Tokenizer,
    /// `tokenizer_config.json`.
    pub options: Value,
    /// Whether its class marks the second text of a pair.
    pub gives_types: bool,
    /// The side of the truncation that `tokenizer.json` was saved with.
    pub saved_side: Option<TruncationDirection>,
    pub digest: blake3::Hash,
}

pub(super) fn load(files: &ModelFiles, config: &Value) -> Result<Loaded> {
    let mut reader = Reader { files, hasher: blake3::Hasher::new() };
    let mut options = reader.object("tokenizer_config.json")?;
    let mut tokenizer = if let Some(path) = files.get("tokenizer.json")? {
        let saved = Tokenizer::from_bytes(reader.read(&path)?);
        reader.complete(saved.map_err(|error| damaged(&path, error))?, &options)?
    } else {
        if !options.contains_key("added_tokens_decoder") {
            options.extend(reader.object("special_tokens_map.json")?);
        }
        reader.assemble(&options, config)?
    };
    let options = Value::Object(options);
    let saved_side = tokenizer.get_truncation().map(|truncation| truncation.direction);
    let class = Class::of(&options, config);
    if let Some(key) = class.contradiction(&tokenizer).map_err(|error| reader.unusable(error))? {
        let why = format!("`tokenizer_config.json` and `tokenizer.json` disagree on `{key}`");
        let help = format!(
            "if the model was trained as the second says, delete that key; else {SAVE_FAST}"
        );
        return Err(reader.unusable(why).with_help(help));
    }
    if class.amend(&mut tokenizer).map_err(|error| reader.unusable(error))? == Amendment::Ignored {
        // Caches may hold answers for these same files, read with the amendment.
        reader.hasher.update(b"as saved");
    }
    let gives_types = class.gives_types();
    apply(&options, &mut tokenizer).map_err(|error| reader.unusable(error))?;
    Ok(Loaded { tokenizer, options, gives_types, saved_side, digest: reader.hasher.finalize() })
}

/// As in transformers, `tokenizer_config.json` has the last word on these.
fn apply(options: &Value, tokenizer: &mut Tokenizer) -> tokenizers::Result<()> {
    tokenizer.with_padding(None).with_truncation(None)?;
    tokenizer.set_encode_special_tokens(options["split_special_tokens"] == true);
    // Transformers registers these again, and the config's flags, such as `lstrip`, win.
    let described = options["added_tokens_decoder"].as_object().into_iter().flat_map(Map::values);
    let known = described.filter_map(|token| added_token(token, false));
    let known: Vec<_> = known.filter(|t| tokenizer.token_to_id(&t.content).is_some()).collect();
    tokenizer.add_tokens(known).map(drop)
}

/// Reads files, and hashes all that it reads.
struct Reader<'a> {
    files: &'a ModelFiles,
    hasher: blake3::Hasher,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> Result<String> {
        let text = read_file(path)?;
        self.hasher.update(blake3::hash(text.as_bytes()).as_bytes());
        Ok(text)
    }

    /// A JSON file that the model may lack.
    fn object(&mut self, name: &str) -> Result<Map<String, Value>> {
        self.hasher.update(name.as_bytes());
        match self.files.get(name)? {
            Some(path) => parse_json(&path, &self.read(&path)?),
            None => Ok(Map::new()),
        }
    }

    fn unusable(&self, why: impl std::fmt::Display) -> Error {
        Error::model(format!("cannot use the tokenizer of `{}`: {why}", self.files))
            .with_help(SAVE_FAST)
    }

    fn has_older_vocabulary(&self) -> Result<bool> {
        let names =
            ["vocab.txt", "vocab.json", "spm.model", "spiece.model", "sentencepiece.bpe.model"];
        itertools::process_results(names.iter().map(|name| self.files.get(name)), |mut found| {
            found.any(|path| path.is_some())
        })
    }

    /// Gives `tokenizer.json` the tokens that only the other files add, as transformers does.
    fn complete(
        &mut self,
        mut saved: Tokenizer,
        options: &Map<String, Value>,
    ) -> Result<Tokenizer> {
        let added = saved.get_added_vocabulary().get_vocab();
        let is_word = |token: &String| !added.contains_key(token) && token != "▁";
        if saved.get_vocab_size(false) < FEW_TOKENS && !saved.get_vocab(false).keys().any(is_word) {
            let why = "it knows no word, like the one that transformers makes up for a folder that has none";
            return Err(self.unusable(why).with_help(SAVE_THAT_OF_THE_BASE));
        }
        // The hash of a model to which this adds nothing stays as caches know it.
        let mut aside = Reader { files: self.files, hasher: blake3::Hasher::new() };
        let described = options.get("added_tokens_decoder").unwrap_or(&Value::Null);
        let older =
            if described.is_null() { aside.object("special_tokens_map.json")? } else { Map::new() };
        let listed = aside
            .listed_tokens(described)?
            .into_values()
            .chain(special_tokens(options))
            .chain(special_tokens(&older));
        let lacking = Vec::from_iter(listed.filter(|token| !added.contains_key(&token.content)));
        for token in &lacking {
            self.hasher.update(blake3::hash(token.content.as_bytes()).as_bytes());
        }
        saved.add_tokens(lacking).map_err(|error| self.unusable(error))?;
        Ok(saved)
    }

    /// Builds the tokenizer of a model that has no `tokenizer.json`.
    fn assemble(&mut self, options: &Map<String, Value>, config: &Value) -> Result<Tokenizer> {
        let option = |key: &str| options.get(key).unwrap_or(&Value::Null);
        let class = option("tokenizer_class").as_str().or(config["tokenizer_class"].as_str());
        // With no class, transformers takes the architecture's own.
        let class = class.or(match config["model_type"].as_str() {
            Some("mpnet") => Some("MPNetTokenizer"),
            Some("albert") => Some("AlbertTokenizer"),
            Some("deberta-v2") => Some("DebertaV2Tokenizer"),
            _ => None,
        });
        if let Some(class) = class
            && !PLAIN_CLASSES.contains(&family(class))
            && (!options.is_empty() || self.has_older_vocabulary()?)
        {
            return Err(self
                .unusable(format!("it is a `{class}`, with no `tokenizer.json`"))
                .with_help(format!(
                    "{}; or {SAVE_FAST}",
                    in_python(&self.files.to_string(), " sentencepiece protobuf")
                )));
        }
        let word_list = self.files.get("vocab.txt")?;
        let is_bert = word_list.is_some();
        let special = SPECIAL.map(|(key, bert, roberta)| {
            let usual = AddedToken::from(if is_bert { bert } else { roberta }, true);
            added_token(option(key), true).unwrap_or(usual)
        });
        let [unknown, separator, first, ..] = &special;
        let mut tokenizer = match word_list {
            Some(path) => self.word_pieces(&path, &unknown.content)?,
            None => self.byte_pairs()?,
        };

        self.add_tokens(&mut tokenizer, option("added_tokens_decoder"))?;
        let find = |token: &AddedToken| match tokenizer.token_to_id(&token.content) {
            Some(id) => Ok((token.content.clone(), id)),
            None => Err(self.unusable(format!("its vocabulary has no `{}`", token.content))),
        };
        let (separator, first) = (find(separator)?, find(first)?);
        if is_bert {
            find(unknown)?;
            tokenizer.with_post_processor(Some(BertProcessing::new(separator, first)));
        } else {
            tokenizer.with_post_processor(Some(RobertaProcessing::new(separator, first)));
        }
        let special = special.into_iter().chain(special_tokens(options));
        let known: Vec<_> =
            special.filter(|t| tokenizer.token_to_id(&t.content).is_some()).collect();
        tokenizer.add_special_tokens(known).map_err(|error| self.unusable(error))?;
        Ok(tokenizer)
    }

    fn word_pieces(&mut self, path: &Path, unknown: &str) -> Result<Tokenizer> {
        let vocabulary: Vocab = self.read(path)?.lines().map(str::to_owned).zip(0..).collect();
        let model = WordPiece::builder().vocab(vocabulary).unk_token(unknown.to_owned()).build();
        let mut tokenizer = Tokenizer::new(model.map_err(|error| damaged(path, error))?);
        tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
        tokenizer.with_normalizer(Some(BertNormalizer::default())).map_err(|e| self.unusable(e))?;
        Ok(tokenizer)
    }

    fn byte_pairs(&mut self) -> Result<Tokenizer> {
        let Some(path) = self.files.get("vocab.json")? else {
            return Err(Error::model(format!(
                "the model `{}` has no `tokenizer.json`, `vocab.txt` or `vocab.json`",
                self.files
            ))
            .with_help(SAVE_THAT_OF_THE_BASE));
        };
        let vocabulary: Vocab = parse_json(&path, &self.read(&path)?)?;
        let path = self.files.require("merges.txt")?;
        let text = self.read(&path)?;
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("#version"));
        let merges = lines.map(|line| match line.split_once(' ') {
            Some((left, right)) => Ok((left.to_owned(), right.to_owned())),
            None => Err(damaged(&path, format!("`{line}` is not a pair of tokens"))),
        });
        let model = BPE::builder().vocab_and_merges(vocabulary, merges.collect::<Result<_>>()?);
        let mut tokenizer = Tokenizer::new(model.build().map_err(|error| damaged(&path, error))?);
        tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(false)));
        Ok(tokenizer)
    }

    /// The tokens that fine-tuning added, by their ids: those `described`, or else those of the older file.
    fn listed_tokens(&mut self, described: &Value) -> Result<BTreeMap<u64, AddedToken>> {
        Ok(match described.as_object() {
            Some(tokens) => (tokens.iter())
                .filter_map(|(id, token)| id.parse().ok().zip(added_token(token, false)))
                .collect(),
            None => (self.object("added_tokens.json")?.into_iter())
                .filter_map(|(text, id)| Some((id.as_u64()?, AddedToken::from(text, false))))
                .collect(),
        })
    }

    /// Adds those, which must get the ids that they had then.
    fn add_tokens(&mut self, tokenizer: &mut Tokenizer, described: &Value) -> Result<()> {
        let by_id = self.listed_tokens(described)?;
        tokenizer.add_tokens(by_id.values().cloned()).map_err(|error| self.unusable(error))?;
        let moved = |(id, token): &(&u64, &AddedToken)| {
            tokenizer.token_to_id(&token.content).map(u64::from) != Some(**id)
        };
        match by_id.iter().find(moved) {
            Some((id, token)) => Err(self.unusable(format!(
                "its vocabulary does not put the added token `{}` at {id}",
                token.content
            ))),
            None => Ok(()),
        }
    }
}

/// The tokens that `options` name, as `bos_token` does, and then those that they list.
fn special_tokens(options: &Map<String, Value>) -> impl Iterator<Item = AddedToken> {
    let named = options.iter().filter(|(key, _)| key.ends_with("_token")).map(|(_, token)| token);
    let lists = ["additional_special_tokens", "extra_special_tokens"].into_iter();
    let listed = lists.filter_map(|key| options.get(key)).flat_map(|list| {
        list.as_array()
            .into_iter()
            .flatten()
            .chain(list.as_object().into_iter().flat_map(Map::values))
    });
    named.chain(listed).filter_map(|token| added_token(token, true))
}

/// A token written as a string, or as an object with its flags.
fn added_token(value: &Value, special: bool) -> Option<AddedToken> {
    let content = value.as_str().or(value["content"].as_str())?;
    let special = special || value["special"] == true;
    let token = AddedToken::from(content, special)
        .lstrip(value["lstrip"] == true)
        .rstrip(value["rstrip"] == true)
        .single_word(value["single_word"] == true);
    Some(token.normalized(value["normalized"].as_bool().unwrap_or(!special)))
}
