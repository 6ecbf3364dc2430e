//! Picking elements by position.

use super::reduce::ReduceOptions;
use crate::array::ir::dtype::{self, unsupported};
use crate::array::ir::{Array, ElementwiseOp, shape};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

/// A few positions are quicker to read than to reduce.
pub(in crate::array) const READ_WHOLE: usize = 4096;

impl Array {
    /// With no axis, from all elements in C order.
    pub fn take(self: &Rc<Self>, indices: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        self.check_same_context(indices)?;
        let (array, axis) = self.along_or_flat(axis)?;
        let (before, length, after) = (&array.shape[..axis], array.shape[axis], &array.shape[axis + 1..]);
        indices.check_positions(length, axis)?;
        // Scattered reads cost more than a pass in order, so an expression of several arrays is stored for them.
        let is_scattered = after.iter().product::<usize>() < 8 && before.is_empty() && indices.size() > length / 4;
        if is_scattered && array.size() > 1 << 20 && array.graph_size().buffers > 1 {
            array.evaluate()?;
        }
        array.gathered(axis, indices)
    }

    /// The indices have as many axes as this array, and broadcast with it on all but `axis`.
    pub fn take_along_axis(self: &Rc<Self>, indices: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        self.check_same_context(indices)?;
        let axis = self.axis(axis)?;
        let both = (indices.shape.len() == self.shape.len())
            .then(|| shape::broadcast(&self.resized(axis, 1), &indices.shape).ok());
        let Some(mut shape) = both.flatten() else {
            let (own, given) = (shape::describe(&self.shape), shape::describe(&indices.shape));
            return Err(Error::value(
                "indices",
                format!("must fit the shape {own} on all axes but {axis}, {given} given"),
            ));
        };
        indices.check_positions(self.shape[axis], axis)?;
        let positions = indices.broadcast_to(&shape)?;
        shape[axis] = self.shape[axis];
        self.broadcast_to(&shape)?.picked(axis, &positions)
    }

    /// It waits for the device only if nothing is known of the values yet.
    pub(in crate::array) fn check_positions(self: &Rc<Self>, length: usize, axis: usize) -> Result<()> {
        if !dtype::is_integer(self.dtype) && self.size() > 0 {
            return Err(unsupported("indexing by an array", self.dtype, "; the indices must be integers"));
        }
        let is_inside =
            |given: &i64| shape::position(*given, length).is_some() && (*given >= 0 || self.dtype != Scalar::ULong);
        let is_valid = |end: &i128| i64::try_from(*end).is_ok_and(|end| is_inside(&end));
        let is_known = || self.known_range().is_some_and(|range| range.iter().all(is_valid));
        if self.size() == 0 || is_known() {
            return Ok(());
        }
        // The positions that are checked must be the very ones that are used.
        self.evaluate()?;
        let mut suspects = self.clone();
        if self.size() > READ_WHOLE {
            // A negative position is inside just if its complement is.
            let folded = if dtype::is_signed(self.dtype) {
                self.binary_op(ElementwiseOp::Maximum, &self.unary(ElementwiseOp::BitwiseNot)?)?
            } else {
                self.clone()
            };
            let most = folded.max(ReduceOptions::ALL_AXES)?.only_integer()?;
            if is_inside(&most) {
                self.bounds.set(Some([if dtype::is_signed(self.dtype) { !most } else { 0 }, most]));
                return Ok(());
            }
            suspects = Self::stack(&[self.min(ReduceOptions::ALL_AXES)?, self.max(ReduceOptions::ALL_AXES)?], 0)?;
        }
        let suspects = suspects.integers()?;
        if let Some(given) = suspects.iter().find(|given| !is_inside(given)) {
            return Err(Error::value("", format!("index {given} is out of range for axis {axis} of length {length}")));
        }
        self.bounds.set(suspects.iter().min().zip(suspects.iter().max()).map(|(least, most)| [*least, *most]));
        Ok(())
    }
}
