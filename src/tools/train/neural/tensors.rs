//! Tensors to and from safetensors.

use std::borrow::Cow;
use std::collections::HashMap;

use safetensors::{Dtype, SafeTensors, View};
use tch::{Device, Kind, Tensor};

use crate::base::error::{Error, Result};
use crate::model::engine::Checkpoint;

/// An f32 tensor that is copied out only while it is written.
struct Saved<'a>(&'a Tensor, Vec<usize>);

impl View for Saved<'_> {
    fn dtype(&self) -> Dtype {
        Dtype::F32
    }

    fn shape(&self) -> &[usize] {
        &self.1
    }

    fn data(&self) -> Cow<'_, [u8]> {
        let mut bytes = vec![0; self.data_len()];
        self.0.to_device(Device::Cpu).contiguous().copy_data_u8(&mut bytes, self.0.numel());
        bytes.into()
    }

    fn data_len(&self) -> usize {
        self.0.numel() * size_of::<f32>()
    }
}

pub(super) fn serialize(tensors: &[(String, Tensor)]) -> Vec<u8> {
    let shape = |tensor: &Tensor| tensor.size().iter().map(|&size| size as usize).collect();
    let views = tensors.iter().map(|(name, tensor)| (name, Saved(tensor, shape(tensor))));
    // Transformers asks which framework's layout this is.
    let metadata = HashMap::from([("format".to_owned(), "pt".to_owned())]);
    safetensors::serialize(views, Some(metadata)).expect("each tensor has the bytes of its shape")
}

/// Overwrites each of `tensors` with what [`serialize`] wrote of it.
pub(super) fn restore(tensors: Vec<(String, Tensor)>, bytes: &[u8]) -> Result<()> {
    let damaged = |why: String| {
        Error::model(format!("the checkpoint is damaged: {why}")).with_help("delete it")
    };
    let saved = SafeTensors::deserialize(bytes).map_err(|error| damaged(error.to_string()))?;
    for (name, mut tensor) in tensors {
        let size = tensor.size();
        let view = saved.tensor(&name).ok().filter(|view| {
            let shape = view.shape().iter().map(|&size| size as i64);
            view.dtype() == Dtype::F32 && shape.eq(size.iter().copied())
        });
        let view = view.ok_or_else(|| damaged(format!("it has no `{name}` of shape {size:?}")))?;
        tch::no_grad(|| tensor.copy_(&Tensor::from_data_size(view.data(), &size, Kind::Float)));
    }
    Ok(())
}

/// The tensor called `name` of the pretrained model called `model`, as f32.
pub(super) fn read(checkpoint: &Checkpoint, name: &str, model: &str) -> Result<Tensor> {
    let (shape, values) = checkpoint.read(name, model)?;
    if !values.iter().all(|value| value.is_finite()) {
        return Err(Error::model(format!(
            "`{name}` of `{model}` holds a number that is not finite"
        ))
        .with_help("its weights are damaged, or its training diverged"));
    }
    let shape: Vec<i64> = shape.iter().map(|&size| size as i64).collect();
    Ok(Tensor::from_slice(&values).view(&shape[..]))
}
