//! Attention: in one kernel where that suits the device and the heads, and otherwise from matmuls and a softmax.

mod decomposed;
mod flash;
mod key_parts;

use crate::array::backend::attention_job::Job;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType, dtype};
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::Attention`.
pub fn attention(operands: &[Rc<Array>], is_causal: bool, scale: f64, result: &ArrayType) -> Result<Rc<Array>> {
    // A CPU would convert each short float once for every few queries.
    let dtype = if target_of(&operands[0].session).is_gpu { result.dtype } else { dtype::computed_as(result.dtype) };
    let job = Job::new(operands, is_causal, scale, dtype, &result.shape)?;
    let attended = if flash::supports(&job) { flash::attend(&job)? } else { decomposed::attend(&job)? };
    attended.reshaped(&result.shape)?.astype(result.dtype)
}
