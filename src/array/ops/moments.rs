//! Means and variances. Those of integers are computed wide, and rounded once.

use super::along::Along;
use super::gather::READ_WHOLE;
use super::reduce::{ReduceOptions, Reduction};
use crate::array::ir::{Array, AxisMap, ElementwiseOp::*, ReduceOp, ViewMap, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar::{self, Double, Long, ULong};
use smallvec::smallvec;
use std::rc::Rc;

/// A sum of squares, of values that were divided by `unit` to keep it in range.
struct ScaledSquares {
    sum: Rc<Array>,
    unit: Rc<Array>,
}

impl Array {
    /// The type of a mean, and the one to compute it in.
    pub(in crate::array) fn statistic_types(&self, asked: Option<Scalar>) -> Result<[Scalar; 2]> {
        let result = asked.unwrap_or(self.statistic_type());
        if !dtype::is_float(result) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(result))));
        }
        self.session.check_supports(result)?;
        let own = if dtype::is_float(self.dtype) { self.dtype } else { self.widest_float() };
        Ok([result, dtype::computed_as(dtype::promote(own, result))])
    }

    /// The difference of two integers as a float, with no wrapping and no digits lost before the subtraction.
    pub(in crate::array) fn distance_from(self: &Rc<Self>, origin: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        if float == Double && self.dtype.size() < 8 || self.dtype.size() < 4 {
            return self.astype(float)?.binary_op(Subtract, &origin.astype(float)?);
        }
        let gap = self.binary_op(Maximum, origin)?.binary_op(Subtract, &self.binary_op(Minimum, origin)?)?;
        let gap = gap.astype(dtype::unsigned(self.dtype.size()))?.astype(float)?;
        self.binary_op(Less, origin)?.select(&gap.unary(Negative)?, &gap)
    }

    /// `sum` adds up `count` values as `Int64`.
    pub(in crate::array) fn mean_of_integers(
        self: &Rc<Self>,
        sum: impl Fn(&Rc<Self>) -> Result<Rc<Self>>,
        count: &Rc<Self>,
        float: Scalar,
    ) -> Result<Rc<Self>> {
        let total = sum(self)?;
        let mean = total.exact_quotient(count, float)?;
        if self.dtype.size() < 8 {
            return Ok(mean);
        }
        // That sum may have wrapped. The sum of the upper halves has not, and gives the carry out of the lower ones.
        let upper = sum(&self.scalar_op(ShiftRight, Int(32))?)?;
        let lower = total.binary_op(Subtract, &upper.scalar_op(Multiply, Int(1 << 32))?)?.astype(ULong)?;
        let upper = upper.binary_op(Add, &lower.scalar_op(ShiftRight, Int(32))?.astype(Long)?)?;
        let scaled = upper.astype(float)?.scalar_op(Multiply, Int(1 << 32))?;
        let huge = scaled.binary_op(Add, &total.scalar_op(BitwiseAnd, Int(u32::MAX.into()))?.astype(float)?)?;
        upper
            .binary_op(Equal, &total.scalar_op(ShiftRight, Int(32))?)?
            .select(&mean, &huge.binary_op(Divide, &count.astype(float)?)?)
    }

    /// An exact sum of integers over their count.
    fn exact_quotient(self: &Rc<Self>, count: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        let divisor = count.astype(float)?;
        let plain = self.astype(float)?.binary_op(Divide, &divisor)?;
        if float == Double {
            return Ok(plain);
        }
        let rest = self.binary_op(Mod, count)?.astype(float)?.binary_op(Divide, &divisor)?;
        let is_rounded = self.unary(Absolute)?.binary_op(Greater, &count.scalar_op(Maximum, Int(1 << 24))?)?;
        is_rounded.select(&self.binary_op(FloorDivide, count)?.astype(float)?.binary_op(Add, &rest)?, &plain)
    }
}

impl Along {
    pub fn statistic(&self, array: &Rc<Array>, reduction: Reduction, how: ReduceOptions) -> Result<Rc<Array>> {
        let [result, working] = array.statistic_types(how.dtype)?;
        if !how.ddof.is_finite() {
            return Err(Error::value("ddof", format!("must be finite, {:?} given", how.ddof)));
        }
        let constant = |value: Number| Array::constant(&array.session, working, &[], value);
        let is_float = dtype::is_float(array.dtype);
        let is_missing = how.skips_nan.then(|| array.unary(IsNan)).transpose()?;
        let present = |values: Rc<Array>| match &is_missing {
            Some(is_missing) => is_missing.select(&constant(Int(0))?, &values),
            None => Ok(values),
        };
        let count = match &is_missing {
            Some(is_missing) => self.total(&is_missing.unary(LogicalNot)?, ReduceOp::Sum, Long)?.astype(working)?,
            None => constant(Int(self.count as i64))?,
        };
        let add_up = |values: Rc<Array>| self.fold(ReduceOp::Sum, smallvec![values]);
        if reduction == Reduction::Mean {
            let mean = if is_missing.is_some() {
                present(array.astype(working)?)?.means_in_range(&count, add_up)?
            } else if is_float {
                self.mean(&array.astype(working)?)?
            } else {
                let count = Array::constant(&array.session, Long, &[], Int(self.count as i64))?;
                array.mean_of_integers(|values| self.total(values, ReduceOp::Sum, Long), &count, working)?
            };
            return mean.astype(result);
        }
        let ScaledSquares { sum: squares, unit } = if is_missing.is_some() {
            let kept = ReduceOptions { keepdims: true, dtype: Some(working), ..how };
            let mean = self.keeping_axes(array).statistic(array, Reduction::Mean, kept)?;
            let values = array.astype(working)?;
            let unit = self.unit_of(&values)?;
            let scale = unit.unary_op(Reciprocal)?;
            let deviations = present(values.times(&scale)?.minus(&mean.times(&scale)?)?)?;
            ScaledSquares { sum: add_up(deviations.unary_op(Square)?)?, unit: unit.reshaped(&self.shape)? }
        } else {
            self.squared_deviations(array, working)?
        };
        let freedom = match is_missing {
            Some(_) => {
                let freedom = count.scalar_op(Subtract, Float(how.ddof))?;
                freedom.scalar_op(Greater, Int(0))?.select(&freedom, &constant(Float(f64::NAN))?)?
            }
            None => constant(Float((self.count as f64 - how.ddof).max(0.0)))?,
        };
        let variance = squares.over(&freedom)?;
        let in_units =
            if reduction == Reduction::Deviation { variance.unary_op(Sqrt)? } else { variance.times(&unit)? };
        in_units.times(&unit)?.astype(result)
    }

    /// The values are measured from the first, so that a large mean costs no digits.
    fn squared_deviations(&self, array: &Rc<Array>, float: Scalar) -> Result<ScaledSquares> {
        let first = |values: &Rc<Array>| {
            let picks = (0..array.shape.len())
                .map(|axis| if self.axes.has(axis) { AxisMap::at(0) } else { AxisMap::all(axis) });
            values.moved(ViewMap(picks.collect()), self.keeping_axes(array).shape)
        };
        let is_integer = !dtype::is_float(array.dtype) && array.size() > 0;
        let values = if is_integer { array.distance_from(&first(array)?, float)? } else { array.astype(float)? };
        let moments = |values: Rc<Array>| {
            let shifted = if is_integer || array.size() == 0 { values } else { values.minus(&first(&values)?)? };
            // One value's own deviation is 0, or NaN if it is not finite.
            let (own, one) = (shifted.minus(&shifted)?, shifted.scalar(Int(1))?);
            self.fold(ReduceOp::Moments, smallvec![shifted, one, own])
        };
        let unscaled = |sum: Rc<Array>| Ok(ScaledSquares { unit: sum.scalar(Int(1))?, sum });
        // Doubles hold the squares of all other types.
        if float == Double && array.dtype != Double {
            return unscaled(moments(values)?);
        }
        // To find the scale would take a second pass over memory, and it is quicker to see that none is needed.
        if self.is_long() {
            let sum = moments(values.clone())?;
            if sum.are_squares_in_range()? {
                return unscaled(sum);
            }
        }
        let unit = self.unit_of(&values)?;
        let sum = moments(values.times(&unit.unary_op(Reciprocal)?)?)?;
        Ok(ScaledSquares { unit: unit.reshaped(&sum.shape)?, sum })
    }

    /// For each result, a power of two near its largest value. The axes stay.
    fn unit_of(&self, values: &Rc<Array>) -> Result<Rc<Array>> {
        let axes: Vec<_> =
            (0..values.shape.len()).filter(|axis| self.axes.has(*axis)).map(|axis| axis as i64).collect();
        values.magnitude(ReduceOptions { axes: Some(&axes), keepdims: true, ..Default::default() })
    }

    /// Whether it makes a few results from much memory, in runs that no cache keeps for a second look.
    fn is_long(&self) -> bool {
        let results: usize = self.shape.iter().product();
        results <= READ_WHOLE && results * self.count >= 1 << 20
    }
}
