//! The largest few of each row.
//!
//! A row is cut into chunks. Its k largest values lie in the k chunks with the largest maxima, so one pass over memory
//! leaves two far shorter problems of the same kind.

use super::bitonic::{self, Chunks, SortOptions, Sorted};
use super::rows::{sort, sort_rows};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::ElementwiseOp::{Less, Minimum, Multiply, ShiftRight};
use crate::array::ir::{Array, Operands, ReduceOp};
use crate::cl::Result;
use crate::types::Number::Int;
use std::rc::Rc;

/// See `Primitive::TopK`.
pub fn topk(rows: &Rc<Array>, k: usize) -> Result<Operands> {
    let Sorted { values, positions } = largest(rows, k, true)?;
    Ok(values.into_iter().chain(positions).collect())
}

/// The positions of the `k` largest values of each row, and those values if they are wanted.
fn largest(rows: &Rc<Array>, k: usize, wants_values: bool) -> Result<Sorted> {
    let target = target_of(&rows.session);
    let [row_count, length] = rows.dims();
    let options = SortOptions { is_descending: true, wants_values, wants_positions: true, keep: k };
    let mut network = bitonic::network_size(rows);
    // A lone work-group sorts four short rows sooner than one that is four times as long.
    if target.is_gpu && row_count < target.compute_units && k < 32 && length > network {
        network = network.min(1024);
    }
    // So little is sorted in the time that the further launches would take.
    let is_small = length <= network && rows.size() <= if target.is_gpu { 1 << 20 } else { 1 << 12 };
    if is_small || length < 12 * k {
        return sort_rows(rows, options);
    }

    rows.dense()?;
    let chunk_length = chunk_length(length, k, network);
    let chunk_count = length / chunk_length;
    let chunks = rows.sliced(1, 0..chunk_count * chunk_length)?.reshaped(&[row_count, chunk_count, chunk_length])?;
    let best_chunks = largest(&chunks.reduce_axis(ReduceOp::Max, 2)?, k, false)?.positions.expect("they are wanted");
    if (k + 1) * chunk_length <= network {
        return bitonic::sort(rows, Some(Chunks { chosen: &best_chunks, length: chunk_length }), options);
    }

    // The candidates are too many for the network, so they are gathered into shorter rows. They keep their order, so
    // that the first of equal values wins.
    let candidates = Candidates { chunks: sort(&best_chunks, false)?, chunk_length, chunk_count };
    let candidate_count = k * chunk_length + length % chunk_length;
    let shorter_rows = rows.gathered_along(1, &candidates.positions_in_row(&rows.arange_like(candidate_count))?)?;
    let Sorted { values, positions } = largest(&shorter_rows, k, wants_values)?;
    let positions = candidates.positions_in_row(&positions.expect("they are wanted"))?;
    Ok(Sorted { values, positions: Some(positions) })
}

/// A power of two that makes both problems as short as can be, unless the second would then outgrow the network.
fn chunk_length(length: usize, k: usize, network: usize) -> usize {
    let balanced = (length / k).isqrt() * 3 / 2;
    let fitting = if (k + 1) * 4 <= network { network / (k + 1) } else { usize::MAX };
    1 << balanced.min(fitting).max(4).ilog2()
}

/// The values that may be among a row's largest: its best chunks, and then its last few values, which fill no chunk.
struct Candidates {
    /// The numbers of each row's best chunks, in rising order.
    chunks: Rc<Array>,
    chunk_length: usize,
    /// The number of whole chunks in a row.
    chunk_count: usize,
}

impl Candidates {
    /// Turns positions among the candidates into positions in their row.
    fn positions_in_row(&self, candidates: &Rc<Array>) -> Result<Rc<Array>> {
        let [row_count, k] = self.chunks.dims();
        let shape = [row_count, candidates.shape[candidates.shape.len() - 1]];
        let slot = candidates.scalar_op(ShiftRight, Int(self.chunk_length.ilog2().into()))?;
        let valid_slot = slot.scalar_op(Minimum, Int(k as i64 - 1))?.broadcast(&shape);
        let best_chunk = self.chunks.gathered_along(1, &valid_slot)?;
        let is_in_best_chunk = slot.scalar_op(Less, Int(k as i64))?;
        let chunk = is_in_best_chunk.select(&best_chunk, &best_chunk.scalar(Int(self.chunk_count as i64))?)?;
        let skipped = chunk.minus(&slot)?.scalar_op(Multiply, Int(self.chunk_length as i64))?;
        skipped.plus(candidates)
    }
}
