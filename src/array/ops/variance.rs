//! Variances and standard deviations, which neither overflow nor lose digits to a large mean.

use super::gather::READ_WHOLE;
use super::reduce::ReduceOptions;
use super::reduced_axes::ReducedAxes;
use crate::array::ir::{Array, AxisMap, Composite, ElementwiseOp::*, ReduceOp, ViewMap, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Double};
use smallvec::smallvec;
use std::rc::Rc;

/// A run of this many values is still in the cache for a second pass.
const SHORT_RUN: usize = 4096;

/// A variance or a sum of squares, of values that were divided by `unit` to keep it in range.
struct Scaled {
    value: Rc<Array>,
    unit: Rc<Array>,
}

impl Array {
    pub fn var(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        if self.has_complex_statistic(options) {
            let re = self.statistic_of_part(0, options, Self::var)?;
            let im = self.statistic_of_part(1, options, Self::var)?;
            return re.plus(&im);
        }
        self.spread(options, false)
    }

    pub fn std(self: &Rc<Self>, options: ReduceOptions) -> Result<Rc<Self>> {
        if self.has_complex_statistic(options) {
            let re = self.statistic_of_part(0, options, Self::std)?;
            let im = self.statistic_of_part(1, options, Self::std)?;
            return re.binary_op(Hypot, &im);
        }
        self.spread(options, true)
    }

    /// The variance of real values, or its root.
    fn spread(self: &Rc<Self>, options: ReduceOptions, is_root: bool) -> Result<Rc<Self>> {
        let compute = || {
            let (Scaled { value, unit }, result) = self.scaled_variance(options)?;
            let scaled_once = match is_root {
                // The root's slope at 0 must not reach the values.
                true if value.is_traced() => value.equal(0)?.if_else(0, &value)?.sqrt()?,
                true => value.sqrt()?,
                false => value.times(&unit)?,
            };
            scaled_once.times(&unit)?.astype(result)
        };
        if options.skips_nan_in(self) {
            return compute();
        }
        let reduced = options.axes_of(self)?;
        let degrees = (reduced.count as f64 - options.ddof).max(0.0);
        Self::composite(Composite::Variance { axes: reduced.axes, degrees, is_root }, &[self], compute)
    }

    /// The variance of real values in the working type, and the type that the result must have.
    fn scaled_variance(self: &Rc<Self>, options: ReduceOptions) -> Result<(Scaled, Scalar)> {
        let reduced = options.axes_of(self)?;
        let [result, working] = self.statistic_types(options.dtype)?;
        if !options.ddof.is_finite() {
            return Err(Error::value("ddof", format!("must be finite, {:?} given", options.ddof)));
        }
        if options.skips_nan_in(self) {
            return Ok((self.variance_skipping_nan(&reduced, options, working)?, result));
        }
        let squares = self.squared_deviations(&reduced, working)?;
        let degrees_of_freedom = (reduced.count as f64 - options.ddof).max(0.0);
        let value = squares.value.scalar_op(Divide, Float(degrees_of_freedom))?;
        Ok((Scaled { value, unit: squares.unit }, result))
    }

    /// Takes the mean first, and then the deviations from it.
    fn variance_skipping_nan(
        self: &Rc<Self>,
        reduced: &ReducedAxes,
        options: ReduceOptions,
        working: Scalar,
    ) -> Result<Scaled> {
        let is_nan = self.unary(IsNan)?;
        let count = reduced.count_false(&is_nan, working)?;
        let mean = self.mean(ReduceOptions { dtype: Some(working), ..options.keepdims() })?;
        let values = self.astype(working)?;
        let unit = values.unit_along(reduced)?;
        let scale = unit.unary_op(Reciprocal)?;
        let deviations = values.times(&scale)?.minus(&mean.times(&scale)?)?.zeroed_where(&is_nan)?;
        let squares = reduced.reduce(ReduceOp::Sum, &deviations.unary_op(Square)?)?;

        let degrees_of_freedom = count.scalar_op(Subtract, Float(options.ddof))?;
        let is_defined = degrees_of_freedom.scalar_op(Greater, Int(0))?;
        let divisor = is_defined.select(&degrees_of_freedom, &count.scalar(Float(f64::NAN))?)?;
        Ok(Scaled { value: squares.divided_by(&divisor)?, unit: unit.reshaped(&reduced.result_shape)? })
    }

    /// The sum of the squared deviations from the mean. The values are measured from the first, so that a large mean
    /// costs no digits.
    fn squared_deviations(self: &Rc<Self>, reduced: &ReducedAxes, float: Scalar) -> Result<Scaled> {
        // Integers are shifted before they become floats, which would round them.
        let is_shifted = !dtype::is_float(self.dtype) && self.size() > 0;
        let values =
            if is_shifted { self.distance_from(&self.first_along(reduced)?, float)? } else { self.astype(float)? };

        // Doubles hold the squares of all other types. For long runs, to find the scale would take a second pass over
        // memory, and it is quicker to see that none is needed.
        let cannot_overflow = float == Double && self.dtype != Double;
        if cannot_overflow || has_few_long_runs(reduced) {
            let sum = values.merge_moments(reduced, is_shifted)?;
            if cannot_overflow || sum.are_squares_in_range()? {
                return Ok(Scaled { unit: sum.scalar(Int(1))?, value: sum });
            }
        }
        let unit = values.unit_along(reduced)?;
        let scale = unit.unary_op(Reciprocal)?;
        let sum = match reduced.count {
            2..=SHORT_RUN => values.corrected_squares(reduced, &scale)?,
            _ => values.times(&scale)?.merge_moments(reduced, is_shifted)?,
        };
        Ok(Scaled { unit: unit.reshaped(&sum.shape)?, value: sum })
    }

    /// The sum of the squared deviations of the values times `scale`, by the corrected two-pass method. The pass that
    /// finds the scale finds the mean too, so the second needs no division for each value, as merging moments does.
    fn corrected_squares(self: &Rc<Self>, reduced: &ReducedAxes, scale: &Rc<Self>) -> Result<Rc<Self>> {
        let axes: Vec<i64> = reduced.list(self).iter().map(|axis| *axis as i64).collect();
        let mean = self.mean(ReduceOptions::along(&axes).keepdims())?;
        let deviations = self.times(scale)?.minus(&mean.times(scale)?)?;
        let squares = reduced.reduce(ReduceOp::Sum, &deviations.unary_op(Square)?)?;
        // The deviations would add up to 0 if the mean had not been rounded.
        let excess = reduced.reduce(ReduceOp::Sum, &deviations)?;
        let correction = excess.scalar_op(Divide, Float(reduced.count as f64))?.times(&excess)?;
        squares.minus(&correction)?.scalar_op(Maximum, Int(0))
    }

    /// Records `ReduceOp::Moments` on floats, which are first shifted by their first value unless they already are.
    fn merge_moments(self: &Rc<Self>, reduced: &ReducedAxes, is_shifted: bool) -> Result<Rc<Self>> {
        let shifted =
            if is_shifted || self.size() == 0 { self.clone() } else { self.minus(&self.first_along(reduced)?)? };
        let count = shifted.scalar(Int(1))?;
        // One value's own deviation is 0, or NaN if it is not finite.
        let deviation = shifted.minus(&shifted)?;
        reduced.reduce_state(ReduceOp::Moments, smallvec![shifted, count, deviation])
    }

    /// The first value that goes into each result. The axes stay.
    fn first_along(self: &Rc<Self>, reduced: &ReducedAxes) -> Result<Rc<Self>> {
        let map_axis = |axis| if reduced.axes.has(axis) { AxisMap::at(0) } else { AxisMap::all(axis) };
        let view = ViewMap((0..self.shape.len()).map(map_axis).collect());
        self.viewed_through(view, reduced.with_keepdims(self).result_shape)
    }

    /// For each result, a power of two near its largest value. The axes stay.
    fn unit_along(self: &Rc<Self>, reduced: &ReducedAxes) -> Result<Rc<Self>> {
        let axes: Vec<i64> = reduced.list(self).iter().map(|axis| *axis as i64).collect();
        self.power_of_two_scale(ReduceOptions::along(&axes).keepdims())
    }

    /// The difference of two integers as a float, with no wrapping and no digits lost before the subtraction.
    pub(super) fn distance_from(self: &Rc<Self>, origin: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        let converts_exactly = self.dtype.size() < if float == Double { 8 } else { 4 };
        if converts_exactly {
            return self.astype(float)?.minus(&origin.astype(float)?);
        }
        let larger = self.binary_op(Maximum, origin)?;
        let smaller = self.binary_op(Minimum, origin)?;
        let gap = larger.minus(&smaller)?.astype(dtype::unsigned(self.dtype.size()))?.astype(float)?;
        self.binary_op(Less, origin)?.select(&gap.unary(Negative)?, &gap)
    }
}

/// Whether a few results are made from much memory, in runs that no cache keeps for a second look.
fn has_few_long_runs(reduced: &ReducedAxes) -> bool {
    let results: usize = reduced.result_shape.iter().product();
    results <= READ_WHOLE && results * reduced.count >= 1 << 20
}
