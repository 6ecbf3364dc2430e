//! The largest or the smallest few values along an axis, with their positions.

use super::blockwise::Blocks;
use crate::array::ir::ElementwiseOp::{BitwiseNot, Greater, Negative};
use crate::array::ir::{Array, ArrayType, Primitive, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    /// The `k` largest values, largest first, and their positions. NaN counts as the largest.
    pub fn topk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        let axis = self.sorted_axis(axis)?;
        let length = self.shape[axis];
        if k > length {
            return Err(Error::value("k", format!("must be between 0 and {length}, {k} given")));
        }
        // Blocks along the axis itself pay only where each gives up most of its values.
        if let Some(blocks) = Blocks::of(self)
            && k > 0
            && (blocks.axis != axis || 4 * k < blocks.length)
        {
            return blocks.best(axis, |part| part.topk(k.min(part.shape[axis]), axis as i64));
        }
        self.by_rows(axis, |rows| {
            let shape = rows.resized(1, k);
            let results = [ArrayType::new(rows.dtype, &shape), ArrayType::new(Scalar::Long, &shape)];
            let [values, positions] = Self::call(Primitive::TopK, &[&rows], results)?;
            Ok([values, positions.with_bounds(Some([0, length as i64 - 1]))])
        })
    }

    /// As `topk`, but NaN comes after every number.
    pub fn topk_of_numbers(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        if !dtype::is_float(self.dtype) {
            return self.topk(k, axis);
        }
        let along = self.sorted_axis(axis)?;
        let [values, positions] = self.replace_nan_if(true, f64::NEG_INFINITY)?.topk(k, axis)?;
        if values.scalar_op(Greater, Number::Float(f64::NEG_INFINITY))?.is_all_true()? {
            return Ok([values, positions]);
        }
        // A row has run out of greater numbers, and only a sort puts its -INF before its NaN.
        let order = self.unary_op(Negative)?.argsort(axis, false)?;
        let positions = order.sliced(along, 0..k)?;
        Ok([self.gathered_along(along, &positions)?, positions])
    }

    /// The `k` smallest values, smallest first, and their positions. NaN comes after every number.
    pub fn bottomk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        self.sorted_axis(axis)?;
        // Either op reverses the order of all values of its types, and is its own inverse.
        let reversal = if dtype::is_float(self.dtype) { Negative } else { BitwiseNot };
        let [values, positions] = self.unary(reversal)?.topk_of_numbers(k, axis)?;
        Ok([values.unary(reversal)?, positions])
    }
}
