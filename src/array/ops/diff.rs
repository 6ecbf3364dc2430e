//! The differences of neighbours along an axis.

use super::operand::Operand;
use crate::array::ir::Array;
use crate::array::ir::ElementwiseOp::{NotEqual, Subtract};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// Each round doubles the reads of a fused expression, so it is stored after this many.
const MAX_FUSED_ROUNDS: usize = 3;

impl Array {
    /// Takes the differences `order` times, after `ends` have been put before and after the array.
    pub fn diff(self: &Rc<Self>, axis: i64, order: usize, ends: [Option<Operand>; 2]) -> Result<Rc<Self>> {
        let axis = self.axis(axis)?;
        if order == 0 {
            return Self::concat(std::slice::from_ref(self), axis as i64);
        }
        let mut values = self.with_ends(axis, ends)?;
        let op = if values.dtype == Scalar::Bool { NotEqual } else { Subtract };
        for round in 0..order.min(values.shape[axis]) {
            if round > 0 && round.is_multiple_of(MAX_FUSED_ROUNDS) {
                values.evaluate()?;
            }
            let length = values.shape[axis];
            let later = values.sliced(axis, 1..length)?;
            let earlier = values.sliced(axis, 0..length - 1)?;
            values = later.binary_op(op, &earlier)?;
        }
        Ok(values)
    }

    fn with_ends(self: &Rc<Self>, axis: usize, [before, after]: [Option<Operand>; 2]) -> Result<Rc<Self>> {
        let mut parts = Vec::new();
        if let Some(before) = before {
            parts.push(self.as_end(axis, &before)?);
        }
        parts.push(self.clone());
        if let Some(after) = after {
            parts.push(self.as_end(axis, &after)?);
        }
        Self::concat(&parts, axis as i64)
    }

    /// Makes an end ready to be joined to this array. A single value fills one position along the axis.
    fn as_end(self: &Rc<Self>, axis: usize, end: &Operand) -> Result<Rc<Self>> {
        let common = Operand::common_type(&[&Operand::Array(self.clone()), end]);
        let end = end.typed(&self.session, common)?;
        if end.shape.is_empty() { end.broadcast_to(&self.resized(axis, 1)) } else { Ok(end) }
    }
}
