//! Attention from matmuls and a softmax, for so few queries at a time that their scores stay small.

use crate::array::backend::attention_job::Job;
use crate::array::ir::ElementwiseOp::{Equal, LessOrEqual, Multiply};
use crate::array::ir::{Array, ReduceOp, dtype};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::ops::Range;
use std::rc::Rc;

const MAX_SCORES: usize = 1 << 24;

/// Gives `[batch, key heads, heads for each, queries, width]`.
pub fn attend(job: &Job) -> Result<Rc<Array>> {
    let [batch, heads, queries, _] = job.q.dims();
    let keys = job.k.shape[2];
    let block_length = (MAX_SCORES / (batch * heads * keys)).max(1);
    let mut blocks = Vec::new();
    for start in (0..queries).step_by(block_length) {
        let scores = masked_scores(job, start..queries.min(start + block_length))?;
        scores.evaluate()?;
        let weights = softmax_or_zeros(&scores)?;
        weights.evaluate()?;
        let block = weights.matmul(&job.v.with_axis(2)?, Some(weights.dtype), false)?;
        block.evaluate()?;
        blocks.push(block);
    }
    Array::concat(&blocks, 3)
}

/// The scores of some queries. A key that a query must not see has the score -INF.
fn masked_scores(job: &Job, queries: Range<usize>) -> Result<Rc<Array>> {
    let working = dtype::computed_as(job.q.dtype);
    let q = group_heads(job, &job.q.sliced(2, queries.clone())?)?;
    let k_transposed = job.k.with_axis(2)?.swapped(3, 4)?;
    let mut scores = q.matmul(&k_transposed, Some(working), false)?.scalar_op(Multiply, Float(job.scale))?;
    let barred = scores.scalar(Float(f64::NEG_INFINITY))?;
    if let Some(mask) = &job.mask {
        let mask = group_heads(job, &mask.sliced(2, queries.clone())?)?;
        scores = if mask.dtype == Scalar::Bool {
            mask.select(&scores, &barred)?
        } else {
            scores.plus(&mask.astype(working)?)?
        };
    }
    if job.is_causal {
        let key_numbers = q.arange_like(job.k.shape[2]);
        let query_numbers = q.arange_like(job.q.shape[2]).sliced(0, queries)?.with_axis(1)?;
        let is_seen = key_numbers.binary_op(LessOrEqual, &query_numbers)?;
        scores = is_seen.select(&scores, &barred)?;
    }
    Ok(scores)
}

/// Splits the axis of the heads in two: the heads of the keys, and those that share each.
fn group_heads(job: &Job, array: &Rc<Array>) -> Result<Rc<Array>> {
    let [batch, heads, rows, columns] = array.dims();
    let key_heads = job.k.shape[1];
    array.reshaped(&[batch, key_heads, heads / key_heads, rows, columns])
}

/// The softmax over the keys. A query that sees none gets zeros, where a softmax would give NaN.
fn softmax_or_zeros(scores: &Rc<Array>) -> Result<Rc<Array>> {
    let largest = scores.reduce_axis(ReduceOp::Max, 4)?.with_axis(4)?;
    let sees_nothing = largest.scalar_op(Equal, Float(f64::NEG_INFINITY))?;
    sees_nothing.select(&scores.scalar(Int(0))?, &scores.softmax(-1, false)?)
}
