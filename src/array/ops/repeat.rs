//! Repeating an array's elements, or the whole array.

use super::operand::Operand;
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Repeats every element the same number of times. With no axis, the array is flattened first.
    pub fn repeat_each(self: &Rc<Self>, times: usize, axis: Option<i64>) -> Result<Rc<Self>> {
        let (array, axis) = self.along_or_flat(axis)?;
        array.repeat_by_broadcast(axis, axis + 1, times)
    }

    /// Repeats each element as often as its count says. With no axis, the array is flattened first.
    pub fn repeat(self: &Rc<Self>, counts: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        self.check_same_context(counts)?;
        let (array, axis) = self.along_or_flat(axis)?;
        let length = array.shape[axis];
        if counts.size() > 0 && dtype::is_inexact(counts.dtype) {
            return Err(dtype::unsupported("a count", counts.dtype, "; the repeats must be integers"));
        }
        if counts.shape.len() > 1 || counts.size() != 1 && counts.size() != length {
            let message = format!("must be one count or {length}, the shape {} given", describe(&counts.shape));
            return Err(Error::value("repeats", message));
        }
        let counts = counts.flatten()?;
        let largest = counts.count_of_labels("repeats")?.saturating_sub(1);
        if counts.size() <= 1 {
            return array.repeat_by_broadcast(axis, axis + 1, largest);
        }
        let total_could_wrap = largest.checked_mul(length).is_none_or(|bound| bound > 1 << 62);
        if total_could_wrap {
            return Err(Error::value("repeats", format!("must not be as large as {largest}")));
        }
        let ends = counts.cumsum(None, Some(Scalar::Long), false)?;
        let total = ends.read_last_integer()? as usize;
        shape::check("", &array.resized(axis, total))?;
        // Each place in the result finds its element among the running counts.
        let sources = ends.search_sorted(&Operand::Array(self.arange_like(total)), true, None)?;
        array.gathered(axis, &sources)
    }

    /// Repeats the whole array. `times` is for the last axes, and adds leading ones if it is longer than the shape.
    pub fn tile(self: &Rc<Self>, times: &[usize]) -> Result<Rc<Self>> {
        let rank = self.shape.len().max(times.len());
        let mut shape = Shape::from_elem(1, rank - self.shape.len());
        shape.extend_from_slice(&self.shape);
        let mut tiled = self.reshaped(&shape)?;
        for (axis, &times) in (rank - times.len()..).zip(times) {
            if times != 1 {
                tiled = tiled.repeat_by_broadcast(axis, axis, times)?;
            }
        }
        Ok(tiled)
    }

    /// Inserts an axis of `times` copies at `new_axis`, and merges it with `axis`. Just after `axis` that repeats each
    /// element, and just before it the whole axis.
    fn repeat_by_broadcast(self: &Rc<Self>, axis: usize, new_axis: usize, times: usize) -> Result<Rc<Self>> {
        let shape = self.resized(axis, self.shape[axis].saturating_mul(times));
        shape::check("", &shape)?;
        let expanded = self.with_axis(new_axis)?;
        expanded.broadcast_to(&expanded.resized(new_axis, times))?.reshaped(&shape)
    }
}
