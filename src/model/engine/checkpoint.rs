//! Tensors in safetensors files, read when they are needed.
//!
//! The files are read rather than mapped: mapped pages would count towards the process's memory
//! beside their packed copies, and a file that shrank would kill the process.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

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

struct Shard {
    path: PathBuf,
    file: File,
    bytes: u64,
    modified: Option<SystemTime>,
}

/// Where a tensor lies.
#[derive(Clone)]
pub(super) struct Tensor {
    shard: Arc<Shard>,
    byte_offset: u64,
    dtype: Dtype,
    pub shape: Vec<usize>,
    /// What reads it, if it has been given a [`Fault`](super::Fault).
    altered: Option<Arc<Reader>>,
}

/// Fills some values, starting at a row.
type Reader = dyn Fn(usize, &mut [f32]) -> Result<()> + Send + Sync;

impl Checkpoint {
    /// Reads the headers, and checks that the files are as long as those say.
    pub fn open(paths: &[PathBuf]) -> Result<Checkpoint> {
        let mut checkpoint = Checkpoint { shards: Vec::new(), tensors: HashMap::new() };
        for path in paths {
            let shard = Arc::new(Shard::open(path).map_err(|error| unreadable(path, &error))?);
            let bytes = checkpoint.shards.iter().chain([&shard]).map(|shard| shard.bytes);
            let problem = format_args!("with `{}`, the weights are larger", path.display());
            limits::WEIGHTS.check(bytes.sum::<u64>(), problem)?;
            let (data_offset, header) = shard.header()?;
            for (name, info) in header.tensors() {
                let byte_offset = data_offset + info.data_offsets.0 as u64;
                let (dtype, shape) = (info.dtype, info.shape.clone());
                let tensor =
                    Tensor { shard: shard.clone(), byte_offset, dtype, shape, altered: None };
                checkpoint.tensors.insert(name, tensor);
            }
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
        for shard in &self.shards {
            let now = shard.file.metadata().map_err(|error| unreadable(&shard.path, &error))?;
            if (now.len(), now.modified().ok()) != (shard.bytes, shard.modified) {
                let path = shard.path.display();
                return Err(Error::model(format!("`{path}` changed while it was in use"))
                    .with_help("run again once the model has been saved"));
            }
        }
        Ok(())
    }
}

/// For what takes a model's tensors as they are.
impl Checkpoint {
    #[cfg(feature = "torch")]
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

impl Shard {
    fn open(path: &Path) -> io::Result<Shard> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let (bytes, modified) = (metadata.len(), metadata.modified().ok());
        Ok(Shard { path: path.to_owned(), file, bytes, modified })
    }

    /// The offset at which the data starts, and the header.
    fn header(&self) -> Result<(u64, Metadata)> {
        let broken = |why: String| {
            Error::model(format!(
                "`{}` is not a whole safetensors file: {why}",
                self.path.display()
            ))
            .with_help("delete it, and download or save the model again")
        };
        let mut start = [0; 8];
        if self.bytes < 8 {
            return Err(broken(format!("it has only {} bytes", self.bytes)));
        }
        self.read(0, &mut start)?;
        if &start == b"version " {
            return Err(broken("it is a Git LFS pointer".to_owned())
                .with_help("run `git lfs pull` in the model's folder"));
        }
        let header_bytes = u64::from_le_bytes(start);
        if header_bytes > self.bytes - 8 {
            return Err(broken("its header is cut short or is not a header".to_owned()));
        }
        let path = self.path.display();
        limits::HEADER.check(header_bytes, format_args!("the header of `{path}` is larger"))?;
        let mut header = vec![0; header_bytes as usize];
        self.read(8, &mut header)?;
        let header: Metadata = serde_json::from_slice(&header)
            .map_err(|error| broken(format!("its header is damaged ({error})")))?;
        let expected = (8 + header_bytes).saturating_add(header.data_len() as u64);
        if expected != self.bytes {
            return Err(broken(format!("it has {} bytes, and should have {expected}", self.bytes)));
        }
        Ok((8 + header_bytes, header))
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        read_at(&self.file, offset, bytes).map_err(|error| unreadable(&self.path, &error))
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        let position = offset + done as u64;
        match std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], position)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::model(format!("cannot read `{}`: {error}", path.display()))
}

impl Tensor {
    /// The name of the element type, unless it is one that can be read.
    pub fn foreign_type(&self) -> Option<String> {
        let known = matches!(self.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16 | Dtype::F64);
        (!known).then(|| self.dtype.to_string())
    }

    /// From now on `read` stands for [`Tensor::read_from_row`]. It is given the tensor as it was.
    pub fn alter(
        &mut self,
        read: impl Fn(&Tensor, usize, &mut [f32]) -> Result<()> + Send + Sync + 'static,
    ) {
        let whole = self.clone();
        self.altered = Some(Arc::new(move |row, values| read(&whole, row, values)));
    }

    pub fn read(&self) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        self.read_rows(0..self.shape[0], &mut values)?;
        Ok(values)
    }

    /// Replaces `values` with some rows, that is, positions along the first axis.
    pub fn read_rows(&self, rows: Range<usize>, values: &mut Vec<f32>) -> Result<()> {
        values.resize(rows.len() * self.shape[1..].iter().product::<usize>(), 0.0);
        self.read_from_row(rows.start, values)
    }

    /// Fills `values`, starting at `row`.
    pub fn read_from_row(&self, row: usize, values: &mut [f32]) -> Result<()> {
        let width: usize = self.shape[1..].iter().product();
        assert!(row * width + values.len() <= self.shape[0] * width, "the rows are in the tensor");
        if let Some(read) = &self.altered {
            return read(row, values);
        }
        let size = self.dtype.bitsize() / 8;
        let offset = self.byte_offset + (row * width * size) as u64;
        if self.dtype == Dtype::F32 && cfg!(target_endian = "little") {
            return self.shard.read(offset, bytemuck::cast_slice_mut(values));
        }
        let mut bytes = vec![0; values.len() * size];
        self.shard.read(offset, &mut bytes)?;
        match self.dtype {
            Dtype::F16 => convert(&bytes, values, |bytes| {
                rten_simd::f16::from_bits(u16::from_le_bytes(bytes)).to_f32()
            }),
            Dtype::BF16 => convert(&bytes, values, |[a, b]| f32::from_le_bytes([0, 0, a, b])),
            Dtype::F64 => convert(&bytes, values, |bytes| f64::from_le_bytes(bytes) as f32),
            _ => convert(&bytes, values, f32::from_le_bytes),
        }
        Ok(())
    }
}

fn convert<const N: usize>(bytes: &[u8], values: &mut [f32], read: impl Fn([u8; N]) -> f32) {
    for (value, &bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
        *value = read(bytes);
    }
}
