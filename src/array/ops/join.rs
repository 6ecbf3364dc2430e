//! Joining arrays along an axis, and splitting one.

use crate::array::ir::Array;
use crate::array::ir::shape::{self, Shape, describe};
use crate::cl::{Error, Result};
use crate::types::Number;
use std::rc::Rc;

/// The most arrays that one split gives.
const MAX_PARTS: usize = 1 << 20;

impl Array {
    pub fn concat(arrays: &[Rc<Self>], axis: i64) -> Result<Rc<Self>> {
        let first = first_of(arrays)?;
        let axis = first.axis(axis)?;
        let shape = concatenated_shape(arrays, axis)?;
        // A list with no values, whose type nobody named, has no say in the result's.
        let typed = arrays.iter().filter(|array| !array.is_untyped.get());
        let Some(first_typed) = typed.clone().next() else {
            let empty = first.filled_like(&shape, Number::Int(0))?;
            empty.is_untyped.set(true);
            return Ok(empty);
        };
        let dtype = first_typed.common_type(typed);
        let mut parts = Vec::new();
        for array in arrays {
            if array.size() > 0 {
                parts.push(array.astype(dtype)?);
            }
        }
        if parts.is_empty() {
            return Self::constant(&first.session, dtype, &shape, Number::Int(0));
        }
        Self::concat_parts(&parts, axis, shape)
    }

    /// Joins arrays of one shape along a new axis.
    pub fn stack(arrays: &[Rc<Self>], axis: i64) -> Result<Rc<Self>> {
        let first = first_of(arrays)?;
        let new_axis = shape::axis("axis", axis, first.shape.len() + 1)?;
        let mut parts = Vec::new();
        for array in arrays {
            if array.shape != first.shape {
                return Err(shape_mismatch(first, array, "that are the same"));
            }
            parts.push(array.with_axis(new_axis)?);
        }
        Self::concat(&parts, new_axis as i64)
    }

    /// One array for each position along an axis, without that axis.
    pub fn unstack(self: &Rc<Self>, axis: i64) -> Result<Vec<Rc<Self>>> {
        let length = self.shape[self.axis(axis)?];
        if length == 0 {
            return Ok(Vec::new());
        }
        self.split_evenly(length, axis)?.iter().map(|part| part.squeeze(Some(&[axis]))).collect()
    }

    pub fn split_evenly(self: &Rc<Self>, count: usize, axis: i64) -> Result<Vec<Rc<Self>>> {
        let length = self.shape[self.axis(axis)?];
        if count == 0 || !length.is_multiple_of(count) {
            return Err(Error::value("sections", format!("must divide the axis's length of {length}, {count} given")));
        }
        if count > MAX_PARTS {
            return Err(Error::value(
                "",
                format!("the result must have at most {MAX_PARTS} arrays, {count} asked for"),
            ));
        }
        let part_length = length / count;
        let cuts: Vec<i64> = (1..count).map(|part| (part * part_length) as i64).collect();
        self.split_at(&cuts, axis)
    }

    /// The slices between the cuts, which count as the ends of a slice do in Python.
    pub fn split_at(self: &Rc<Self>, cuts: &[i64], axis: i64) -> Result<Vec<Rc<Self>>> {
        let axis = self.axis(axis)?;
        let length = self.shape[axis] as i64;
        let mut parts = Vec::new();
        let mut start = 0;
        for &cut in cuts.iter().chain([&length]) {
            let from_start = if cut < 0 { cut + length } else { cut };
            let end = from_start.clamp(0, length) as usize;
            parts.push(self.sliced(axis, start..end.max(start))?);
            start = end;
        }
        Ok(parts)
    }
}

/// Checks that the arrays agree in all but their length along `axis`, and adds those lengths up.
fn concatenated_shape(arrays: &[Rc<Array>], axis: usize) -> Result<Shape> {
    let first = &arrays[0];
    let rank = first.shape.len();
    let mut shape = first.resized(axis, 0);
    for array in arrays {
        first.check_same_context(array)?;
        let agrees =
            array.shape.len() == rank && (0..rank).all(|other| other == axis || array.shape[other] == shape[other]);
        if !agrees {
            return Err(shape_mismatch(first, array, &format!("that differ only along axis {axis}")));
        }
        shape[axis] += array.shape[axis];
        shape::check("", &shape)?;
    }
    Ok(shape)
}

fn first_of(arrays: &[Rc<Array>]) -> Result<&Rc<Array>> {
    arrays.first().ok_or_else(|| Error::value("arrays", "must not be empty"))
}

fn shape_mismatch(a: &Array, b: &Array, rule: &str) -> Error {
    Error::value("arrays", format!("must have shapes {rule}, {} and {} given", describe(&a.shape), describe(&b.shape)))
}
