//! Sums that stay in their type's range wherever the answer that is made from them fits it.
//!
//! A sum is taken two or three times in one pass over memory: plainly, and of values that are scaled down or up. The
//! plain one counts unless it has overflowed or vanished. The scales are in `codegen/range.cl`.

use super::reduce::ReduceOptions;
use super::reduced_axes::ReducedAxes;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::dtype::FloatLimits;
use crate::array::ir::{Array, Function, Operands, ReduceOp};
use crate::cl::Result;
use crate::types::Number::{self, Float, Int};
use std::rc::Rc;

impl ReducedAxes {
    /// The mean of floats.
    pub fn scaled_mean(&self, values: &Rc<Array>) -> Result<Rc<Array>> {
        let summands = [values.clone(), values.unary_op(ShrinkSummand)?];
        self.sum_each_and_finish(&summands, MeanInRange, &[Int(self.count as i64)])
    }

    /// The root of the sum of the squares of floats or complex values. `finish` is `Length` or `Divisor`.
    pub fn root_of_squares(&self, values: &Rc<Array>, finish: ElementwiseOp) -> Result<Rc<Array>> {
        let plain = squared_magnitudes(values, None)?;
        let shrunk = squared_magnitudes(values, Some(Shrink))?;
        let grown = squared_magnitudes(values, Some(Grow))?;
        self.sum_each_and_finish(&[plain, shrunk, grown], finish, &[])
    }

    /// Records one op that adds up each of the summands, and applies `finish` to those sums and then the constants.
    fn sum_each_and_finish(
        &self,
        summands: &[Rc<Array>],
        finish: ElementwiseOp,
        constants: &[Number],
    ) -> Result<Rc<Array>> {
        let first = &summands[0];
        let count = summands.len();
        let mut operands = Operands::from(summands);
        for constant in constants {
            operands.push(first.scalar(*constant)?);
        }
        if first.size() == 0 {
            operands[..count].fill(first.filled_like(&self.result_shape, Int(0))?);
            let operands: Vec<_> = operands.iter().collect();
            return Array::apply(Function::Table(finish), first.dtype, &operands);
        }
        self.reduce_state(ReduceOp::Sums { count, finish }, operands)
    }
}

impl Array {
    /// Means of floats, each with a `count` of its own. `sum` adds up the values of each mean.
    pub(super) fn scaled_means(
        self: &Rc<Self>,
        count: &Rc<Self>,
        sum: impl Fn(&Rc<Self>) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        let plain = sum(self)?;
        let shrunk = sum(&self.unary_op(ShrinkSummand)?)?;
        let count = count.astype(plain.dtype)?;
        Self::apply(Function::Table(MeanInRange), plain.dtype, &[&plain, &shrunk, &count])
    }

    /// Computes `1 / sqrt(mean(x²) + eps)` of floats.
    pub(in crate::array) fn inverse_root_mean_square(
        self: &Rc<Self>,
        options: ReduceOptions,
        eps: Number,
    ) -> Result<Rc<Self>> {
        let reduced = options.axes_of(self)?;
        let plain = squared_magnitudes(self, None)?;
        let shrunk = squared_magnitudes(self, Some(Shrink))?;
        reduced.sum_each_and_finish(&[plain, shrunk], InverseRootMeanSquare, &[Int(reduced.count as i64), eps])
    }

    /// Reads a few plain sums of squares, and tells whether none has overflowed or may have vanished.
    pub(super) fn are_squares_in_range(&self) -> Result<bool> {
        let least = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal / limits.epsilon.powi(2));
        let safe_range = least..f64::INFINITY;
        Ok(self.numbers()?.into_iter().all(|sum| safe_range.contains(&sum.as_f64())))
    }

    /// The largest finite magnitude of floats along some axes, rounded down to a normal power of two.
    pub(super) fn power_of_two_scale(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        let largest = self.stop_gradient()?.unary_op(PowerOfTwoBelow)?.max_or_zero(options)?;
        let smallest_normal = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal);
        largest.scalar_op(Maximum, Float(smallest_normal))
    }
}

/// The square of each value's magnitude, after an optional op that scales the value.
fn squared_magnitudes(values: &Rc<Array>, scaling: Option<ElementwiseOp>) -> Result<Rc<Array>> {
    if let Some([re, im]) = values.parts() {
        return squared_magnitudes(&re, scaling)?.plus(&squared_magnitudes(&im, scaling)?);
    }
    match scaling {
        Some(scaling) => values.unary_op(scaling)?.unary_op(Square),
        None => values.unary_op(Square),
    }
}
