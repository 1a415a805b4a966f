//! Arrays of numbers to and from safetensors, in memory.

use bytemuck::Pod;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

/// A type of number that safetensors can hold. The format is little-endian, like every CPU that
/// this program runs on.
pub(crate) trait Element: Pod {
    const DTYPE: Dtype;
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for u64 {
    const DTYPE: Dtype = Dtype::U64;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

/// `values` as rows of `width`.
pub(crate) fn matrix<T: Element>(values: &[T], width: usize) -> TensorView<'_> {
    shaped(values, vec![values.len() / width, width])
}

pub(crate) fn vector<T: Element>(values: &[T]) -> TensorView<'_> {
    shaped(values, vec![values.len()])
}

fn shaped<T: Element>(values: &[T], shape: Vec<usize>) -> TensorView<'_> {
    TensorView::new(T::DTYPE, shape, bytemuck::cast_slice(values)).expect("the shape fits")
}

pub(crate) fn write<'a>(tensors: impl IntoIterator<Item = (&'a str, TensorView<'a>)>) -> Vec<u8> {
    safetensors::serialize(tensors, None).expect("the tensors are sound")
}

/// The numbers of the tensor called `name`, or what is wrong with `file`.
pub(crate) fn read<T: Element>(file: &[u8], name: &str) -> Result<Vec<T>, String> {
    let tensors = SafeTensors::deserialize(file).map_err(|error| error.to_string())?;
    let tensor = tensors.tensor(name).map_err(|_| format!("it has no `{name}`"))?;
    if tensor.dtype() != T::DTYPE {
        return Err(format!("`{name}` is not of type {}", T::DTYPE));
    }
    Ok(tensor.data().chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}
