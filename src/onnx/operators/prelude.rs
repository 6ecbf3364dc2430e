//! What every family of operators uses.

pub use crate::array::{Array, CreateOptions, ElementwiseOp, Operand, ReduceOptions, describe_shape, dtype};
pub use crate::onnx::function::*;
pub use crate::onnx::node::{Node, required};
pub use crate::onnx::tensors::lengths;
pub use crate::onnx::value::{Tensor, Value, list_of};
pub use crate::types::{Number, Scalar};
pub use anyhow::{Context, Result, bail, ensure};
pub use std::rc::Rc;

use std::ops::RangeInclusive;

/// An operator's name, how many inputs it may have, and how many outputs at most. The last part reads a node's
/// attributes when a model loads, and makes the function that runs it.
pub struct Operator(pub &'static str, pub RangeInclusive<usize>, pub usize, pub fn(&Node) -> Result<Function>);

/// Any number of inputs or outputs.
pub const MANY: usize = usize::MAX;

/// The lengths of a tensor that must have `N` axes.
pub fn dims<const N: usize>(x: &Tensor) -> Result<[usize; N]> {
    x.shape[..]
        .try_into()
        .ok()
        .with_context(|| format!("it needs a tensor of {N} axes, not {}", describe_shape(&x.shape)))
}

/// All axes of a tensor from `first` on.
pub fn axes_from(first: usize, x: &Tensor) -> Vec<i64> {
    (first as i64..x.shape.len() as i64).collect()
}

/// Reshapes a list so that it broadcasts along one axis of `x`.
pub fn along_axis(list: &Tensor, x: &Tensor, axis: i64) -> Result<Tensor> {
    let axis = x.axis(axis)?;
    Ok(list.flatten()?.with_trailing_axes(x.shape.len() - 1 - axis)?)
}

/// Limits values to a range.
pub fn clamp(x: &Tensor, least: impl Into<Operand>, most: impl Into<Operand>) -> Result<Tensor> {
    Ok(x.maximum(least)?.minimum(most)?)
}
