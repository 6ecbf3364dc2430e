//! The positions of a mask's true values, and picking rows by a mask.

use crate::array::backend::opencl::target_of;
use crate::array::ir::ElementwiseOp::{FloorDivide, Mod};
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, ArrayType, Primitive};
use crate::array::schedule::needs_wide_index;
use crate::cl::{Error, Result};
use crate::types::Number::Int;
use crate::types::Scalar::{self, Bool, Long};
use std::rc::Rc;

impl Array {
    /// For each axis, the indexes of the values that are not 0.
    pub fn nonzero(self: &Rc<Self>) -> Result<Vec<Rc<Self>>> {
        self.need_axes(1)?;
        let positions = self.true_positions()?;
        let strides = shape::contiguous(&self.shape);
        let mut indexes = Vec::new();
        for (axis, &length) in self.shape.iter().enumerate() {
            let mut index = positions.clone();
            if strides[axis] > 1 {
                index = index.scalar_op(FloorDivide, Int(strides[axis] as i64))?;
            }
            if axis > 0 {
                index = index.scalar_op(Mod, Int(length as i64))?;
            }
            indexes.push(index.astype(Long)?.with_bounds(Some([0, length as i64 - 1])));
        }
        Ok(indexes)
    }

    /// The rows that a mask or a list of positions picks.
    pub fn pick(self: &Rc<Self>, index: &Rc<Self>) -> Result<Rc<Self>> {
        let index = self.mask_or_positions(index)?;
        if index.dtype == Bool {
            return self.rows_under_mask(&index)?.take(&index.true_positions()?, Some(0));
        }
        self.take(&index, Some(0))
    }

    /// The positions in C order of the values that are not 0, in the narrowest index type.
    ///
    /// The result's length depends on the values, so this waits for the device to count them.
    pub(super) fn true_positions(self: &Rc<Self>) -> Result<Rc<Self>> {
        let size = self.size();
        let index_type = if needs_wide_index(size) { Long } else { Scalar::Int };
        if size == 0 {
            return Self::constant(&self.session, index_type, &[0], Int(0));
        }
        let mask = self.astype(Bool)?;
        let block = target_of(&self.session).mask_block_length();
        let blocks = size.div_ceil(block);
        let ends = Self::call_one(Primitive::CountTrue { block }, &[&mask], ArrayType::new(Long, &[blocks]))?;
        let total = ends.read_last_integer()? as usize;
        let result = ArrayType::new(index_type, &[total]);
        let positions = Self::call_one(Primitive::ListTrue { block }, &[&mask, &ends], result)?;
        Ok(positions.with_bounds(Some([0, size as i64 - 1])))
    }

    /// Reads the last of a list of integers, such as the total of a running sum.
    pub(super) fn read_last_integer(self: &Rc<Self>) -> Result<i64> {
        let length = self.shape[0];
        self.sliced(0, length - 1..length)?.only_integer()
    }

    /// Merges the leading axes that a mask covers into one.
    pub(super) fn rows_under_mask(self: &Rc<Self>, mask: &Self) -> Result<Rc<Self>> {
        self.check_same_context(mask)?;
        let Some(row_shape) = self.shape.strip_prefix(&mask.shape[..]) else {
            let given = describe(&mask.shape);
            let message = format!("a mask of shape {given} does not fit the first axes of {}", describe(&self.shape));
            return Err(Error::value("", message));
        };
        let shape = [&[mask.size()], row_shape].concat();
        shape::check("", &shape)?;
        self.reshaped(&shape)
    }

    /// An empty list has no type to tell what it is. It is a mask if it has the shape of this array's first axes.
    pub(super) fn mask_or_positions(&self, index: &Rc<Self>) -> Result<Rc<Self>> {
        let is_empty_mask = index.is_empty_list() && self.shape.starts_with(&index.shape);
        if is_empty_mask { index.astype(Bool) } else { Ok(index.clone()) }
    }
}
