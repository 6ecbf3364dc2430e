//! The axes that a reduction runs over, and the recording of one reduce op along them.

use crate::array::ir::shape::{self, Shape};
use crate::array::ir::{Array, Axes, Op, Operands, ReduceOp};
use crate::array::schedule::needs_wide_index;
use crate::cl::Result;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

/// A checked set of axes of one array, with the sizes that follow from it.
pub(super) struct ReducedAxes {
    pub axes: Axes,
    pub result_shape: Shape,
    /// The number of elements that go into each result.
    pub count: usize,
}

impl ReducedAxes {
    pub fn new(array: &Array, axes: Axes, keepdims: bool) -> Self {
        let mut result_shape = Shape::new();
        let mut count = 1;
        for (axis, &length) in array.shape.iter().enumerate() {
            if !axes.has(axis) {
                result_shape.push(length);
                continue;
            }
            count *= length;
            if keepdims {
                result_shape.push(1);
            }
        }
        Self { axes, result_shape, count }
    }

    /// Checks the axes that a script names. `None` stands for all of them.
    pub fn checked(array: &Array, given: Option<&[i64]>, keepdims: bool) -> Result<Self> {
        let axes = match given {
            None => Axes::ALL,
            // As in NumPy, an array without axes still has a first and a last one.
            Some([0 | -1]) if array.shape.is_empty() => Axes::ALL,
            Some(given) => Axes::of(&shape::axes("axis", given, array.shape.len())?),
        };
        Ok(Self::new(array, axes, keepdims))
    }

    /// The same axes, for a result that keeps them with a length of 1.
    pub fn with_keepdims(&self, array: &Array) -> Self {
        Self::new(array, self.axes, true)
    }

    /// The numbers of the axes, in rising order.
    pub fn list(&self, array: &Array) -> Shape {
        (0..array.shape.len()).filter(|axis| self.axes.has(*axis)).collect()
    }

    /// Records a reduce op in the array's own type.
    pub fn reduce(&self, op: ReduceOp, values: &Rc<Array>) -> Result<Rc<Array>> {
        self.reduce_state(op, smallvec![values.clone()])
    }

    /// Records a reduce op whose state has several parts. The result has the type of the last.
    pub fn reduce_state(&self, op: ReduceOp, state: Operands) -> Result<Rc<Array>> {
        let first = &state[0];
        let dtype = state[state.len() - 1].dtype;
        if first.size() == 0 {
            // A minimum of no values is only ever taken of bools, for `all()`.
            let identity = if matches!(op, ReduceOp::Product | ReduceOp::Min) { 1 } else { 0 };
            return Array::constant(&first.session, dtype, &self.result_shape, Number::Int(identity));
        }
        Array::record(Op::Reduce { op, axes: self.axes }, dtype, self.result_shape.clone(), state)
    }

    /// A sum or a product as `dtype`. Short floats and bools are accumulated in a wider type.
    pub fn accumulate(&self, op: ReduceOp, values: &Rc<Array>, dtype: Scalar) -> Result<Rc<Array>> {
        let accumulator = match dtype {
            Scalar::Half | Scalar::BFloat => Scalar::Float,
            Scalar::Bool => Scalar::ULong,
            other => other,
        };
        self.reduce(op, &values.astype(accumulator)?)?.astype(dtype)
    }

    /// The first position that holds the extreme value, or a NaN. `op` is `ArgMin` or `ArgMax`.
    pub fn arg_reduce(&self, op: ReduceOp, values: &Rc<Array>) -> Result<Rc<Array>> {
        // Positions count through the reduced axes in C order, and broadcast along the others.
        let mut lengths = values.shape.clone();
        for (axis, length) in lengths.iter_mut().enumerate() {
            if !self.axes.has(axis) {
                *length = 1;
            }
        }
        let index_type = if needs_wide_index(self.count) { Scalar::Long } else { Scalar::Int };
        let positions = Array::iota(&values.session, &lengths, &shape::contiguous(&lengths)).astype(index_type)?;
        let best = self.reduce_state(op, smallvec![values.clone(), positions])?;
        best.with_bounds(Some([0, self.count as i64 - 1])).astype(Scalar::Long)
    }
}
