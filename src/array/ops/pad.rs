//! Extending an array beyond its ends.

use super::operand::Operand;
use crate::array::ir::ElementwiseOp::{Add, Maximum, Minimum, Mod};
use crate::array::ir::{Array, shape};
use crate::cl::{Error, Result};
use crate::types::Number::{self, Int};
use std::rc::Rc;

/// What lies beyond an array's ends, as `numpy.pad()` names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    Constant(Number),
    Edge,
    /// A mirror image that does not repeat the value at the edge.
    Reflect,
    /// A mirror image that does.
    Symmetric,
    Wrap,
}

impl Array {
    /// `widths` holds what goes before and after each axis.
    pub fn pad(self: &Rc<Self>, widths: &[[usize; 2]], margin: Margin) -> Result<Rc<Self>> {
        let mut padded = self.clone();
        for (axis, widths) in widths.iter().enumerate() {
            padded = padded.pad_axis(axis, *widths, margin)?;
        }
        Ok(padded)
    }

    pub(in crate::array) fn pad_with_zeros(self: &Rc<Self>, axis: usize, widths: [usize; 2]) -> Result<Rc<Self>> {
        self.pad_axis(axis, widths, Margin::Constant(Int(0)))
    }

    fn pad_axis(self: &Rc<Self>, axis: usize, [before, after]: [usize; 2], margin: Margin) -> Result<Rc<Self>> {
        if before == 0 && after == 0 {
            return Ok(self.clone());
        }
        let length = self.shape[axis];
        shape::check("", &self.resized(axis, length.saturating_add(before).saturating_add(after)))?;
        let head = self.beyond_ends(axis, -(before as i64), before, margin)?;
        let tail = self.beyond_ends(axis, length as i64, after, margin)?;
        Self::concat(&[head, self.clone(), tail], axis as i64)
    }

    /// The values at `count` positions from `start` on, which lie outside the axis.
    fn beyond_ends(self: &Rc<Self>, axis: usize, start: i64, count: usize, margin: Margin) -> Result<Rc<Self>> {
        if let Margin::Constant(value) = margin {
            let value = Operand::Number(value).written_as(&self.session, self.dtype, "constantValues")?;
            return value.broadcast_to(&self.resized(axis, count));
        }
        let length = self.shape[axis] as i64;
        if length == 0 {
            return Err(Error::value("mode", "must be \"constant\" for an empty axis"));
        }
        let outside = self.arange_like(count).scalar_op(Add, Int(start))?;
        let inside = match margin {
            Margin::Reflect => mirror(&outside, 2 * length - 2, 2 * length - 2)?,
            Margin::Symmetric => mirror(&outside, 2 * length, 2 * length - 1)?,
            Margin::Wrap => outside.scalar_op(Mod, Int(length))?,
            _ => outside.scalar_op(Maximum, Int(0))?.scalar_op(Minimum, Int(length - 1))?,
        };
        self.gathered(axis, &inside)
    }
}

/// Positions that rise and then fall within each `period`. One and its mirror image add up to `pair_sum`.
fn mirror(positions: &Rc<Array>, period: i64, pair_sum: i64) -> Result<Rc<Array>> {
    let rising = positions.scalar_op(Mod, Int(period.max(1)))?;
    let falling = rising.scalar(Int(pair_sum))?.minus(&rising)?;
    rising.binary_op(Minimum, &falling)
}
