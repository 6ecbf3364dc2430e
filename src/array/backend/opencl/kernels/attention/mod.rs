//! Attention: in one kernel where that suits the device and the heads, and otherwise from matmuls and a softmax.

mod decomposed;
mod flash;
mod job;

use crate::array::ir::{Array, ArrayType};
use crate::cl::Result;
use job::Job;
use std::rc::Rc;

/// See `Primitive::Attention`.
pub fn attention(operands: &[Rc<Array>], is_causal: bool, scale: f64, result: &ArrayType) -> Result<Rc<Array>> {
    let job = Job::new(operands, is_causal, scale, result)?;
    let attended = if flash::supports(&job) { flash::attend(&job)? } else { decomposed::attend(&job)? };
    attended.reshaped(&result.shape)?.astype(result.dtype)
}
