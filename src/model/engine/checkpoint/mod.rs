//! A model's tensors, read from its files when they are needed.

mod pickle;
mod pytorch;
mod safetensors;
mod shard;
mod tensor;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use self::shard::Shard;
pub(super) use self::tensor::Tensor;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::io::source::limits;

/// Files are hashed in pieces of this size, so that threads share the work. It is part of the hash.
const HASHED_PIECE_BYTES: u64 = 1 << 18;

/// The tensors of one model, in one file or several.
pub(crate) struct Checkpoint {
    shards: Vec<Arc<Shard>>,
    tensors: HashMap<String, Tensor>,
}

impl Checkpoint {
    /// Reads the headers, and checks that the files are as long as those say.
    pub fn open(paths: &[PathBuf]) -> Result<Checkpoint> {
        let mut checkpoint = Checkpoint { shards: Vec::new(), tensors: HashMap::new() };
        for path in paths {
            let shard = Arc::new(Shard::open(path)?);
            let bytes = checkpoint.shards.iter().chain([&shard]).map(|shard| shard.bytes);
            let problem = format_args!("with `{}`, the weights are larger", path.display());
            limits::WEIGHTS.check(bytes.sum::<u64>(), problem)?;
            let is_pickle = path.extension().is_some_and(|extension| extension == "bin");
            let tensors = if is_pickle { pytorch::tensors } else { safetensors::tensors };
            checkpoint
                .tensors
                .extend(tensors(&shard)?.into_iter().map(|(name, it)| (unwrapped(&name), it)));
            checkpoint.shards.push(shard);
        }
        Ok(checkpoint)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Tensor> {
        self.tensors.get(name)
    }

    /// Adds every byte of the files to `hasher`.
    pub fn add_to(&self, hasher: &mut blake3::Hasher, cancel: &Cancel) -> Result<()> {
        for shard in &self.shards {
            let pieces = (0..shard.bytes.div_ceil(HASHED_PIECE_BYTES)).into_par_iter();
            let hashes = pieces.map_init(Vec::new, |bytes, piece| {
                cancel.check()?;
                let start = piece * HASHED_PIECE_BYTES;
                bytes.resize(HASHED_PIECE_BYTES.min(shard.bytes - start) as usize, 0);
                shard.read(start, bytes).map(|()| blake3::hash(bytes))
            });
            for hash in hashes.collect::<Result<Vec<_>>>()? {
                hasher.update(hash.as_bytes());
            }
        }
        Ok(())
    }

    /// Fails if a file has been written to since it was opened, for then what was read from it
    /// may be a mixture of two models, and is not what was fingerprinted.
    pub(super) fn check_unchanged(&self) -> Result<()> {
        self.shards.iter().try_for_each(|shard| shard.check_unchanged())
    }
}

/// A tensor's name without what `torch.compile` and `DataParallel` put before it.
fn unwrapped(name: &str) -> String {
    name.split('.').skip_while(|part| matches!(*part, "_orig_mod" | "module")).join(".")
}

/// For what takes a model's tensors as they are.
impl Checkpoint {
    #[cfg(any(feature = "torch", test, fuzzing))]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.keys().map(String::as_str)
    }

    /// The shape and the values of the tensor called `name`, of the model called `model`.
    pub fn read(&self, name: &str, model: &str) -> Result<(&[usize], Vec<f32>)> {
        let usable = |tensor: &&Tensor| tensor.foreign_type().is_none() && !tensor.shape.is_empty();
        let tensor = self.get(name).filter(usable).ok_or_else(|| {
            Error::model(format!("`{model}` has no `{name}` in f32, f16 or bf16"))
                .with_help("save the whole model again, with `save_pretrained`")
        })?;
        Ok((&tensor.shape, tensor.read()?))
    }
}
