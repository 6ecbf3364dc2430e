//! The operands of attention, brought to one type and to four axes.

use crate::array::ir::Array;
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

pub struct Job {
    /// `[batch, heads, queries, depth]`.
    pub q: Rc<Array>,
    /// `[batch, key heads, keys, depth]`. Several heads of the queries may share one of these.
    pub k: Rc<Array>,
    /// `[batch, key heads, keys, width]`.
    pub v: Rc<Array>,
    /// `[batch, heads, queries, keys]`.
    pub mask: Option<Rc<Array>>,
    pub is_causal: bool,
    pub scale: f64,
}

impl Job {
    /// Computes the operands of `Primitive::Attention` as `dtype`, and views them with four axes.
    pub fn new(
        operands: &[Rc<Array>],
        is_causal: bool,
        scale: f64,
        dtype: Scalar,
        result_shape: &[usize],
    ) -> Result<Self> {
        let [q, k, v] = [&operands[0], &operands[1], &operands[2]];
        let [queries, depth] = q.matrix_size()?;
        let [keys, width] = v.matrix_size()?;
        let (&heads, batch) = result_shape[..result_shape.len() - 2].split_last().unwrap_or((&1, &[]));
        let key_heads = head_count(k).max(head_count(v));
        let q = with_four_axes(&q.astype(dtype)?, batch, [heads, queries, depth])?;
        let k = with_four_axes(&k.astype(dtype)?, batch, [key_heads, keys, depth])?;
        let v = with_four_axes(&v.astype(dtype)?, batch, [key_heads, keys, width])?;
        let mask = operands.get(3).map(|mask| with_four_axes(mask, batch, [heads, queries, keys])).transpose()?;
        Ok(Self { q, k, v, mask, is_causal, scale })
    }
}

fn head_count(array: &Array) -> usize {
    array.batch().last().copied().unwrap_or(1)
}

/// Computes an operand, broadcasts it to the axes of `batch` and three more, and merges the former into one.
fn with_four_axes(operand: &Rc<Array>, batch: &[usize], last_axes: [usize; 3]) -> Result<Rc<Array>> {
    // Queries, keys and values are often views of one matmul, which must be computed only once.
    if let Some(whole) = operand.pending_view_source() {
        whole.evaluate()?;
    }
    operand.evaluate()?;
    let [heads, rows, columns] = last_axes;
    let broadcast = operand.broadcast_to(&[batch, &last_axes].concat())?;
    broadcast.reshaped(&[batch.iter().product(), heads, rows, columns])
}
