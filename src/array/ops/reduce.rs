//! Sums, products, extremes and their positions, and tests of truth, along any axes.

use super::blockwise::Blocks;
use super::reduced_axes::ReducedAxes;
use crate::array::ir::ElementwiseOp::{Equal, IsNan, Less, LogicalNot};
use crate::array::ir::{Array, Axes, ReduceOp, dtype, shape};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// The arguments that NumPy's reductions share.
#[derive(Clone, Copy)]
pub struct ReduceOptions<'a> {
    /// The axes to reduce, or `None` for all of them.
    pub axes: Option<&'a [i64]>,
    pub keepdims: bool,
    pub dtype: Option<Scalar>,
    pub skips_nan: bool,
    /// A variance divides by the count minus this.
    pub ddof: f64,
}

impl<'a> ReduceOptions<'a> {
    pub const ALL_AXES: Self = Self { axes: None, keepdims: false, dtype: None, skips_nan: false, ddof: 0.0 };

    pub fn along(axes: &'a [i64]) -> Self {
        Self { axes: Some(axes), ..Self::ALL_AXES }
    }

    pub fn keepdims(self) -> Self {
        Self { keepdims: true, ..self }
    }

    pub(super) fn axes_of(&self, array: &Array) -> Result<ReducedAxes> {
        ReducedAxes::checked(array, self.axes, self.keepdims)
    }

    /// Whether there may be any NaN to skip in the array.
    pub(super) fn skips_nan_in(&self, array: &Array) -> bool {
        self.skips_nan && dtype::is_inexact(array.dtype)
    }
}

impl Array {
    pub fn sum(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        let reduced = options.axes_of(self)?;
        let dtype = options.dtype.unwrap_or(dtype::total(self.dtype));
        let values = self.replace_nan_if(options.skips_nan, 0.0)?.astype(dtype)?;
        reduced.accumulate(ReduceOp::Sum, &values, dtype)
    }

    pub fn prod(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        let reduced = options.axes_of(self)?;
        let dtype = options.dtype.unwrap_or(dtype::total(self.dtype));
        let values = self.replace_nan_if(options.skips_nan, 1.0)?.astype(dtype)?;
        if dtype::is_complex(dtype) {
            let rows = values.rows_over(&reduced.list(self))?;
            return rows.complex_row_products()?.reshaped(&reduced.result_shape);
        }
        reduced.accumulate(ReduceOp::Product, &values, dtype)
    }

    pub fn min(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        self.extreme(ReduceOp::Min, options)
    }

    pub fn max(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        self.extreme(ReduceOp::Max, options)
    }

    pub fn argmin(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        self.extreme(ReduceOp::ArgMin, options)
    }

    pub fn argmax(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        self.extreme(ReduceOp::ArgMax, options)
    }

    pub fn any(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        options.axes_of(self)?.reduce(ReduceOp::Max, &self.astype(Scalar::Bool)?)
    }

    pub fn all(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        options.axes_of(self)?.reduce(ReduceOp::Min, &self.astype(Scalar::Bool)?)
    }

    pub fn count_nonzero(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        options.axes_of(self)?.accumulate(ReduceOp::Sum, &self.astype(Scalar::Bool)?, Scalar::Long)
    }

    /// The maximum of values that are not negative, which is 0 where there are none.
    pub(super) fn max_or_zero(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        if self.size() == 0 { self.sum(options) } else { self.max(options) }
    }

    /// Reads whether no element is false or 0. It waits for the device.
    pub fn is_all_true(self: &Rc<Self>) -> Result<bool> {
        Ok(self.all(ReduceOptions::ALL_AXES)?.item()? == Number::Bool(true))
    }

    /// Reads the least and the greatest value, from one pass over memory.
    pub(in crate::array) fn read_min_max(self: &Rc<Self>) -> Result<[Number; 2]> {
        self.evaluate()?;
        let least = self.min(ReduceOptions::ALL_AXES)?;
        let greatest = self.max(ReduceOptions::ALL_AXES)?;
        // The kernel for an op on both stores each of them too.
        least.binary_op(Less, &greatest)?.evaluate()?;
        Ok([least.item()?, greatest.item()?])
    }

    /// The sum along a valid axis, as `dtype`.
    pub(in crate::array) fn sum_as(self: &Rc<Self>, axis: usize, dtype: Scalar) -> Result<Rc<Self>> {
        ReducedAxes::new(self, Axes::one(axis), false).accumulate(ReduceOp::Sum, self, dtype)
    }

    /// One reduce op along a valid axis, in this array's own type.
    pub(in crate::array) fn reduce_axis(self: &Rc<Self>, op: ReduceOp, axis: usize) -> Result<Rc<Self>> {
        ReducedAxes::new(self, Axes::one(axis), false).reduce(op, self)
    }

    /// The position of the first greatest value along a valid axis. NaN counts as the greatest.
    pub(in crate::array) fn argmax_along(self: &Rc<Self>, axis: usize) -> Result<Rc<Self>> {
        ReducedAxes::new(self, Axes::one(axis), false).arg_reduce(ReduceOp::ArgMax, self)
    }

    /// One reduce op over all axes from `axis` on, in this array's own type.
    pub(in crate::array) fn fold_from(self: &Rc<Self>, axis: usize, op: ReduceOp) -> Result<Rc<Self>> {
        ReducedAxes::new(self, Axes::from(axis), false).reduce(op, self)
    }

    /// Puts `filler` in the place of each NaN, if NaNs are skipped and the type can hold any.
    pub(super) fn replace_nan_if(self: &Rc<Self>, skips_nan: bool, filler: f64) -> Result<Rc<Self>> {
        if !skips_nan || !dtype::is_inexact(self.dtype) {
            return Ok(self.clone());
        }
        self.unary_op(IsNan)?.select(&self.scalar(Number::Float(filler))?, self)
    }

    /// The least or the greatest value, or its position. `op` is `Min`, `Max`, `ArgMin` or `ArgMax`.
    pub(super) fn extreme(self: &Rc<Self>, op: ReduceOp, options: ReduceOptions) -> Result<Rc<Self>> {
        let reduced = options.axes_of(self)?;
        if reduced.count == 0 {
            let shape = shape::describe(&self.shape);
            return Err(Error::value("", format!("there is no element to pick along an empty axis of shape {shape}")));
        }
        if options.skips_nan_in(self) {
            return self.extreme_skipping_nan(op, &reduced);
        }
        if let Some([_]) = options.axes
            && let [axis] = reduced.list(self)[..]
            && let Some(blocks) = Blocks::of(self)
        {
            return extreme_in_blocks(&blocks, op, axis)?.reshaped(&reduced.result_shape);
        }
        if gives_position(op) { reduced.arg_reduce(op, self) } else { reduced.reduce(op, self) }
    }

    /// Where all values are NaN, the extreme is NaN and its position is an error.
    fn extreme_skipping_nan(self: &Rc<Self>, op: ReduceOp, reduced: &ReducedAxes) -> Result<Rc<Self>> {
        let value_op = without_position(op);
        let never_wins = if value_op == ReduceOp::Min { f64::INFINITY } else { f64::NEG_INFINITY };
        let numbers = self.replace_nan_if(true, never_wins)?;
        let is_all_nan = reduced.reduce(ReduceOp::Min, &self.unary(IsNan)?)?;
        if !gives_position(op) {
            let nan = self.scalar(Number::Float(f64::NAN))?;
            return is_all_nan.select(&nan, &reduced.reduce(value_op, &numbers)?);
        }
        if !is_all_nan.unary(LogicalNot)?.is_all_true()? {
            return Err(Error::value("", "there is no position to pick where all values are NaN"));
        }
        let extreme = reduced.with_keepdims(self).reduce(value_op, &numbers)?;
        reduced.arg_reduce(ReduceOp::ArgMax, &self.binary_op(Equal, &extreme)?)
    }

    /// The product of each row of a complex matrix. No reduce op multiplies complex values, so the rows are halved
    /// until one column is left.
    fn complex_row_products(self: &Rc<Self>) -> Result<Rc<Self>> {
        let length = self.shape[1];
        if length == 0 {
            return self.filled_like(&self.resized(1, 1), Number::Int(1));
        }
        if length == 1 {
            return Ok(self.clone());
        }
        let half = length / 2;
        let pairs = self.sliced(1, 0..half)?.times(&self.sliced(1, half..2 * half)?)?;
        let shorter = Self::concat(&[pairs, self.sliced(1, 2 * half..length)?], 1)?;
        shorter.evaluate()?;
        shorter.complex_row_products()
    }
}

fn gives_position(op: ReduceOp) -> bool {
    matches!(op, ReduceOp::ArgMin | ReduceOp::ArgMax)
}

/// The op that gives the extreme value itself.
fn without_position(op: ReduceOp) -> ReduceOp {
    match op {
        ReduceOp::ArgMin => ReduceOp::Min,
        ReduceOp::ArgMax => ReduceOp::Max,
        other => other,
    }
}

/// An extreme of a large pending matmul, which is computed a block at a time. The result keeps `axis`.
fn extreme_in_blocks(blocks: &Blocks, op: ReduceOp, axis: usize) -> Result<Rc<Array>> {
    let axes = [axis as i64];
    let options = ReduceOptions::along(&axes).keepdims();
    let is_axis_split = blocks.axis == axis;
    if is_axis_split && gives_position(op) {
        let value_op = without_position(op);
        let [_, positions] =
            blocks.best(axis, |part| Ok([part.extreme(value_op, options)?, part.extreme(op, options)?]))?;
        return Ok(positions);
    }
    let [joined] = blocks.each(axis, |block, _| Ok([block.extreme(op, options)?]))?;
    if is_axis_split { joined.extreme(op, options) } else { Ok(joined) }
}
