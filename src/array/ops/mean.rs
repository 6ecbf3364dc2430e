//! Means. That of integers is computed from an exact sum, and rounded once.

use super::reduce::ReduceOptions;
use super::reduced_axes::ReducedAxes;
use crate::array::ir::{Array, ElementwiseOp::*, ReduceOp, dtype};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Double, Long, ULong};
use std::rc::Rc;

impl Array {
    pub fn mean(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        if self.has_complex_statistic(options) {
            return Self::of_parts(|part| self.statistic_of_part(part, options, Self::mean));
        }
        let reduced = options.axes_of(self)?;
        let [result, working] = self.statistic_types(options.dtype)?;
        let mean = if options.skips_nan_in(self) {
            let is_nan = self.unary(IsNan)?;
            let count = reduced.count_false(&is_nan, working)?;
            let numbers = self.astype(working)?.zeroed_where(&is_nan)?;
            numbers.scaled_means(&count, |values| reduced.reduce(ReduceOp::Sum, values))?
        } else if dtype::is_float(self.dtype) {
            reduced.scaled_mean(&self.astype(working)?)?
        } else {
            let count = Self::constant(&self.session, Long, &[], Int(reduced.count as i64))?;
            self.mean_of_integers(|values| reduced.accumulate(ReduceOp::Sum, values, Long), &count, working)?
        };
        mean.astype(result)
    }

    /// Whether a mean or a variance must be put together from those of the real and the imaginary parts.
    pub(super) fn has_complex_statistic(&self, options: ReduceOptions) -> bool {
        dtype::is_complex(self.dtype) || options.dtype.is_some_and(dtype::is_complex)
    }

    /// Applies a statistic to the real (0) or the imaginary (1) part. A NaN in either part skips the whole value.
    pub(super) fn statistic_of_part(
        self: &Rc<Self>,
        part: usize,
        options: ReduceOptions,
        statistic: fn(&Rc<Self>, ReduceOptions) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        let mut values = self.part(part)?;
        if options.skips_nan_in(self) {
            values = self.unary(IsNan)?.select(&values.scalar(Float(f64::NAN))?, &values)?;
        }
        statistic(&values, ReduceOptions { dtype: options.dtype.map(dtype::part_of), ..options })
    }

    pub(super) fn zeroed_where(self: &Rc<Self>, mask: &Rc<Self>) -> Result<Rc<Self>> {
        mask.select(&self.scalar(Int(0))?, self)
    }

    /// Means of integers as `float`. `sum` adds up the `count` values of each mean as `Int64`.
    pub(super) fn mean_of_integers(
        self: &Rc<Self>,
        sum: impl Fn(&Rc<Self>) -> Result<Rc<Self>>,
        count: &Rc<Self>,
        float: Scalar,
    ) -> Result<Rc<Self>> {
        let total = sum(self)?;
        let mean = exact_quotient(&total, count, float)?;
        if self.dtype.size() < 8 {
            return Ok(mean);
        }
        // That sum may have wrapped. The sum of the upper halves has not, and gives the carry out of the lower ones.
        let upper_sum = sum(&self.scalar_op(ShiftRight, Int(32))?)?;
        let lower_sum = total.minus(&upper_sum.scalar_op(Multiply, Int(1 << 32))?)?.astype(ULong)?;
        let carry = lower_sum.scalar_op(ShiftRight, Int(32))?.astype(Long)?;
        let high_bits = upper_sum.plus(&carry)?;
        let low_bits = total.scalar_op(BitwiseAnd, Int(u32::MAX.into()))?;

        let high_value = high_bits.astype(float)?.scalar_op(Multiply, Int(1 << 32))?;
        let wide_total = high_value.plus(&low_bits.astype(float)?)?;
        let wide_mean = wide_total.divided_by(&count.astype(float)?)?;
        let has_not_wrapped = high_bits.binary_op(Equal, &total.scalar_op(ShiftRight, Int(32))?)?;
        has_not_wrapped.select(&mean, &wide_mean)
    }
}

impl ReducedAxes {
    /// The number of false values that go into each result, as `float`.
    pub fn count_false(&self, mask: &Rc<Array>, float: Scalar) -> Result<Rc<Array>> {
        self.accumulate(ReduceOp::Sum, &mask.unary(LogicalNot)?, Long)?.astype(float)
    }
}

/// Divides an exact sum of integers by their count. A sum that a `float` would round is divided as an integer first.
fn exact_quotient(total: &Rc<Array>, count: &Rc<Array>, float: Scalar) -> Result<Rc<Array>> {
    let divisor = count.astype(float)?;
    let plain = total.astype(float)?.divided_by(&divisor)?;
    if float == Double {
        return Ok(plain);
    }
    let whole = total.binary_op(FloorDivide, count)?.astype(float)?;
    let fraction = total.binary_op(Mod, count)?.astype(float)?.divided_by(&divisor)?;
    let largest_exact = count.scalar_op(Maximum, Int(1 << 24))?;
    let is_rounded = total.unary(Absolute)?.binary_op(Greater, &largest_exact)?;
    is_rounded.select(&whole.plus(&fraction)?, &plain)
}
