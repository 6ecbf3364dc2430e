//! The largest few of each row.
//!
//! A row is cut into chunks. Its k largest values lie in the k chunks with the largest maxima, so one pass over memory
//! leaves two far shorter problems of the same kind.

use super::sort::SortOptions;
use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, ElementwiseOp, dtype};
use crate::array::ops::{Blocks, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Number;
use std::rc::Rc;

impl Array {
    /// The `k` largest values, largest first, and their positions. NaN counts as the largest.
    pub fn topk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        let axis = self.sorted_axis(axis)?;
        if k > self.shape[axis] {
            return Err(Error::value("k", format!("must be between 0 and {}, {k} given", self.shape[axis])));
        }
        if let Some(blocks) = Blocks::of(self).filter(|blocks| k > 0 && (blocks.axis != axis || 4 * k < blocks.length))
        {
            return blocks.best(axis, |part| part.topk(k.min(part.shape[axis]), axis as i64));
        }
        self.by_rows(axis, |rows| Self::with_retry(&self.session, || rows.largest(k, true)))
    }

    /// As `topk`, but NaN comes after every number.
    pub fn topk_of_numbers(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        if !dtype::is_float(self.dtype) {
            return self.topk(k, axis);
        }
        let along = self.sorted_axis(axis)?;
        let least = self.scalar(Number::Float(f64::NEG_INFINITY))?;
        let [values, positions] = self.unary_op(ElementwiseOp::IsNan)?.select(&least, self)?.topk(k, axis)?;
        if values.binary_op(ElementwiseOp::Greater, &least)?.is_all_true()? {
            return Ok([values, positions]);
        }
        // A row has run out of greater numbers, and only a sort puts its -INF before its NaN.
        let positions = self.unary_op(ElementwiseOp::Negative)?.argsort(axis, false)?.sliced(along, 0..k)?;
        Ok([self.picked(along, &positions)?, positions])
    }

    /// The `k` smallest values, smallest first, and their positions. NaN comes after every number.
    pub fn bottomk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        self.sorted_axis(axis)?;
        let reversal = if dtype::is_float(self.dtype) { ElementwiseOp::Negative } else { ElementwiseOp::BitwiseNot };
        let [values, positions] = self.unary(reversal)?.topk_of_numbers(k, axis)?;
        Ok([values.unary(reversal)?, positions])
    }

    /// The positions in each row of a matrix, after the values if those are wanted. Of equal values the first wins.
    fn largest(self: &Rc<Self>, k: usize, values: bool) -> Result<[Rc<Self>; 2]> {
        let (session, [rows, length], target) =
            (&self.session, [self.shape[0], self.shape[1]], target_of(&self.session));
        // A lone work-group sorts four short rows sooner than one that is four times as long.
        let is_latency = target.is_gpu && rows < target.compute_units && k < 32 && length > self.network_size();
        let network = self.network_size().min(if is_latency { 1024 } else { usize::MAX });
        let wanted = SortOptions { is_descending: true, values, positions: true, keep: k, among: None };
        // So little is sorted in the time of the further launches.
        let is_little = length <= network && self.size() <= if target.is_gpu { 1 << 20 } else { 1 << 12 };
        if k == 0 || is_little || length < 12 * k {
            return self.sort_rows(wanted);
        }
        self.dense()?;
        // Both problems are as short as can be, unless the second would then outgrow the network.
        let fitting = if (k + 1) * 4 <= network { network / (k + 1) } else { usize::MAX };
        let chunk = 1 << ((length / k).isqrt() * 3 / 2).min(fitting).max(4).ilog2();
        let whole = length / chunk;
        let chunks = self.sliced(1, 0..whole * chunk)?.reshaped(&[rows, whole, chunk])?;
        let [_, best] = chunks.max(ReduceOptions::along(&[2]))?.largest(k, false)?;
        if (k + 1) * chunk <= network {
            return self.sort_rows(SortOptions { among: Some((&best, chunk)), ..wanted });
        }
        let best = best.sort(1, false)?;
        // The candidates keep their order, and the row's last few, which fill no chunk, are always among them.
        let position = |candidate: &Rc<Self>, shape: &[usize]| {
            let slot = candidate.scalar_op(ElementwiseOp::ShiftRight, Number::Int(chunk.ilog2().into()))?;
            let own =
                best.picked(1, &slot.scalar_op(ElementwiseOp::Minimum, Number::Int(k as i64 - 1))?.broadcast(shape))?;
            let is_listed = slot.scalar_op(ElementwiseOp::Less, Number::Int(k as i64))?;
            let start = is_listed.select(&own, &own.scalar(Number::Int(whole as i64))?)?;
            start
                .binary_op(ElementwiseOp::Subtract, &slot)?
                .scalar_op(ElementwiseOp::Multiply, Number::Int(chunk as i64))?
                .binary_op(ElementwiseOp::Add, candidate)
        };
        let shape = [rows, k * chunk + length % chunk];
        let candidates = self.picked(1, &position(&Self::iota(session, &shape[1..], &[1]), &shape)?)?;
        let [values, places] = candidates.largest(k, values)?;
        Ok([values, position(&places, &[rows, k])?.within(Some([0, length as i64 - 1]))])
    }
}
