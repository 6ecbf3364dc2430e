//! Picking elements by position.

use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::{BitwiseNot, Maximum};
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

/// Up to this many values are quicker to read back than to reduce on the device.
pub(in crate::array) const READ_WHOLE: usize = 4096;

impl Array {
    /// With no axis, the indices count through all elements in C order.
    pub fn take(self: &Rc<Self>, indices: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        self.check_same_context(indices)?;
        let (array, axis) = self.along_or_flat(axis)?;
        let length = array.shape[axis];
        indices.check_positions(length, axis)?;
        // Scattered reads cost more than a pass in order, so a large expression of several arrays is stored for them.
        let run_length: usize = array.shape[axis + 1..].iter().product();
        let is_scattered = axis == 0 && run_length < 8 && indices.size() > length / 4;
        if is_scattered && array.size() > 1 << 20 && array.graph_size().buffers > 1 {
            array.evaluate()?;
        }
        array.gathered(axis, indices)
    }

    /// The indices have as many axes as this array, and broadcast with it on all but `axis`.
    pub fn take_along_axis(self: &Rc<Self>, indices: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        self.check_same_context(indices)?;
        let axis = self.axis(axis)?;
        let mut shape = match shape::broadcast(&self.resized(axis, 1), &indices.shape) {
            Ok(shape) if indices.shape.len() == self.shape.len() => shape,
            _ => {
                let given = describe(&indices.shape);
                let message =
                    format!("must fit the shape {} on all axes but {axis}, {given} given", describe(&self.shape));
                return Err(Error::value("indices", message));
            }
        };
        indices.check_positions(self.shape[axis], axis)?;
        let positions = indices.broadcast_to(&shape)?;
        shape[axis] = self.shape[axis];
        self.broadcast_to(&shape)?.gathered_along(axis, &positions)
    }

    /// Checks that all values are positions along an axis of that length, counted from either end. It waits for the
    /// device only if too little is known of the values, and then notes their bounds.
    pub(in crate::array) fn check_positions(self: &Rc<Self>, length: usize, axis: usize) -> Result<()> {
        if self.size() == 0 {
            return Ok(());
        }
        if !dtype::is_integer(self.dtype) {
            return Err(dtype::unsupported("indexing by an array", self.dtype, "; the indices must be integers"));
        }
        // A `UInt64` past the range of `i64` is read as a negative number.
        let is_valid =
            |given: i64| shape::position(given, length).is_some() && (given >= 0 || self.dtype != Scalar::ULong);
        if let Some(range) = self.known_range()
            && range.into_iter().all(|end| i64::try_from(end).is_ok_and(is_valid))
        {
            return Ok(());
        }
        // The positions that are checked must be the very ones that are used.
        self.evaluate()?;
        let candidates = if self.size() <= READ_WHOLE {
            self.integers()?
        } else {
            let farthest = self.read_farthest_position()?;
            if is_valid(farthest) {
                let least = if dtype::is_signed(self.dtype) { !farthest } else { 0 };
                self.bounds.set(Some([least, farthest]));
                return Ok(());
            }
            let extremes = [self.min(ReduceOptions::ALL_AXES)?, self.max(ReduceOptions::ALL_AXES)?];
            Self::stack(&extremes, 0)?.integers()?
        };

        let mut bounds = [i64::MAX, i64::MIN];
        for given in candidates {
            if !is_valid(given) {
                return Err(Error::value(
                    "",
                    format!("index {given} is out of range for axis {axis} of length {length}"),
                ));
            }
            bounds = [bounds[0].min(given), bounds[1].max(given)];
        }
        self.bounds.set(Some(bounds));
        Ok(())
    }

    /// Reads the largest position, where a negative one counts as its complement: it is valid just if that is.
    fn read_farthest_position(self: &Rc<Self>) -> Result<i64> {
        let distances = if dtype::is_signed(self.dtype) {
            self.binary_op(Maximum, &self.unary(BitwiseNot)?)?
        } else {
            self.clone()
        };
        distances.max(ReduceOptions::ALL_AXES)?.only_integer()
    }
}
