//! The tokens and the embeddings that an LSTM starts from.

use std::path::Path;

use tch::{Device, Kind, Tensor};

use super::vocabulary::{self, Counts};
use super::{glove, tensors};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::model::{Pretrained, Tokenizer};
use crate::tools::train::Lesson;

/// What architectures call their table of tokens, after any prefix.
const TABLES: &[&str] =
    &["word_embeddings.weight", "wte.weight", "shared.weight", "embed_tokens.weight"];

/// The root mean square to which given embeddings are scaled, so that one learning rate suits
/// every source: BERT's are a tenth as long as GloVe's.
const GIVEN_SPREAD: f64 = 0.3;

/// That of random embeddings. It is smaller, so that what is learnt soon outweighs it.
const RANDOM_SPREAD: f64 = 0.1;

pub(super) struct Embeddings {
    pub tokenizer: Tokenizer,
    pub table: Tensor,
}

impl Embeddings {
    /// Those that the recipe names, or else random ones of `width` numbers.
    pub fn new(lesson: Lesson<'_>, width: usize, max_length: usize) -> Result<Embeddings> {
        let source = lesson.recipe.embeddings.as_deref();
        if let Some(spec) = source.filter(|s| s.starts_with("hf:") || Path::new(s).is_dir()) {
            let model = Pretrained::open(spec, lesson.watcher)?;
            let tokenizer = model.tokenizer(None, lesson.watcher)?.into_plain(max_length)?;
            return Ok(Embeddings { tokenizer, table: table_of(&model)? });
        }
        let texts = lesson.train.iter().map(|example| example.text);
        let counts = Counts::of(texts, max_length, &lesson.watcher.cancel)?;
        let (words, given) = match source {
            Some(path) => vectors_of(Path::new(path), &counts, lesson.watcher)?,
            None => (Vec::new(), random(0, width as i64)),
        };
        let tokens = counts.tokens(&words);
        let others = random(tokens.len() - words.len(), given.size()[1]);
        let tokenizer = Tokenizer::plain(vocabulary::tokenizer(tokens), max_length)?;
        Ok(Embeddings { tokenizer, table: Tensor::cat(&[given, others], 0) })
    }
}

fn table_of(model: &Pretrained) -> Result<Tensor> {
    let (checkpoint, name) = (model.weights()?, model.to_string());
    let names = checkpoint.names().filter(|name| TABLES.iter().any(|end| name.ends_with(end)));
    let table = names.min().map(|table| tensors::read(&checkpoint, table, &name)).transpose()?;
    let table = table.filter(|table| table.dim() == 2 && table.numel() > 0).ok_or_else(|| {
        Error::model(format!("`{name}` has no table of word embeddings"))
            .with_help("name a text model, such as `hf:sentence-transformers/all-MiniLM-L6-v2`")
    })?;
    Ok(standardized(&table))
}

/// The words that are kept of a GloVe file, and their vectors.
fn vectors_of(path: &Path, counts: &Counts, watcher: &Watcher) -> Result<(Vec<String>, Tensor)> {
    let vectors = glove::read(path, |word| counts.has(word), &watcher.cancel)?;
    let covered = vectors.words.iter().filter(|word| counts.has(word)).count();
    let (name, distinct) = (path.display(), counts.distinct());
    if covered == 0 {
        return Err(Error::input(format!("`{name}` has no word of the training rows"))
            .with_help("use vectors of the rows' language, or leave `--embeddings` out"));
    }
    watcher.notice(format!(
        "`{name}` has vectors for {covered} of the {distinct} words of the training rows"
    ));
    let table = Tensor::from_slice(&vectors.values).view([-1, vectors.width as i64]);
    Ok((vectors.words, standardized(&table)))
}

fn random(rows: usize, width: i64) -> Tensor {
    Tensor::randn([rows as i64, width], (Kind::Float, Device::Cpu)) * RANDOM_SPREAD
}

/// `table` without the direction that all its rows share, at [`GIVEN_SPREAD`].
fn standardized(table: &Tensor) -> Tensor {
    let centred = table - table.mean_dim(0, true, Kind::Float);
    let spread = centred.square().mean(Kind::Float).double_value(&[]).sqrt();
    centred * (GIVEN_SPREAD / spread.max(1e-12))
}
