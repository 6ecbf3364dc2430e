//! Means and variances. Those of integers are computed wide, and rounded once.

use super::along::Along;
use super::reduce::{Reducing, Reduction};
use crate::array::graph::{Array, Fold, Move, Operation::*, Pick, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar::{self, Double, Long, ULong};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// The type of a mean, and the one to compute it in.
    pub(in crate::array) fn statistic_types(&self, asked: Option<Scalar>) -> Result<[Scalar; 2]> {
        let result = asked.unwrap_or(dtype::quotient(self.dtype));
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
            return self.astype(float)?.step(Subtract, &origin.astype(float)?);
        }
        let gap = self.step(Maximum, origin)?.step(Subtract, &self.step(Minimum, origin)?)?;
        let gap = gap.astype(dtype::unsigned(self.dtype.size()))?.astype(float)?;
        self.step(Less, origin)?.select(&gap.unary(Negative)?, &gap)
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
        let upper = sum(&self.step_by(ShiftRight, Int(32))?)?;
        let lower = total.step(Subtract, &upper.step_by(Multiply, Int(1 << 32))?)?.astype(ULong)?;
        let upper = upper.step(Add, &lower.step_by(ShiftRight, Int(32))?.astype(Long)?)?;
        let scaled = upper.astype(float)?.step_by(Multiply, Int(1 << 32))?;
        let huge = scaled.step(Add, &total.step_by(BitwiseAnd, Int(u32::MAX.into()))?.astype(float)?)?;
        upper
            .step(Equal, &total.step_by(ShiftRight, Int(32))?)?
            .select(&mean, &huge.step(Divide, &count.astype(float)?)?)
    }

    /// An exact sum of integers over their count.
    fn exact_quotient(self: &Rc<Self>, count: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        let divisor = count.astype(float)?;
        let plain = self.astype(float)?.step(Divide, &divisor)?;
        if float == Double {
            return Ok(plain);
        }
        let rest = self.step(Mod, count)?.astype(float)?.step(Divide, &divisor)?;
        let is_rounded = self.unary(Absolute)?.step(Greater, &count.step_by(Maximum, Int(1 << 24))?)?;
        is_rounded.select(&self.step(FloorDivide, count)?.astype(float)?.step(Add, &rest)?, &plain)
    }
}

impl Along {
    pub fn statistic(&self, array: &Rc<Array>, reduction: Reduction, how: Reducing) -> Result<Rc<Array>> {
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
            Some(is_missing) => self.total(&is_missing.unary(LogicalNot)?, Fold::Sum, Long)?.astype(working)?,
            None => constant(Int(self.count as i64))?,
        };
        if reduction == Reduction::Mean {
            let total = || self.fold(Fold::Sum, smallvec![present(array.astype(working)?)?]);
            return if is_float {
                total()?.step(Divide, &count)
            } else {
                array.mean_of_integers(
                    |values| self.total(values, Fold::Sum, Long),
                    &Array::constant(&array.session, Long, &[], Int(self.count as i64))?,
                    working,
                )
            }?
            .astype(result);
        }
        // The squares of 64-bit integers would overflow a float.
        let unit = if !is_float && array.dtype.size() == 8 && working != Double { 2_f64.powi(24) } else { 1.0 };
        let squares = if is_missing.is_some() {
            let kept = Reducing { keepdims: true, dtype: Some(working), ..how };
            let mean = self.keeping_axes(array).statistic(array, Reduction::Mean, kept)?;
            self.fold(Fold::Sum, smallvec![present(array.astype(working)?.step(Subtract, &mean)?.unary(Square)?)?])?
        } else {
            self.squared_deviations(array, working, unit)?
        };
        let freedom = match is_missing {
            Some(_) => {
                let freedom = count.step_by(Subtract, Float(how.ddof))?;
                freedom.step_by(Greater, Int(0))?.select(&freedom, &constant(Float(f64::NAN))?)?
            }
            None => constant(Float((self.count as f64 - how.ddof).max(0.0)))?,
        };
        let mut variance = squares.step(Divide, &freedom)?;
        if unit > 1.0 {
            variance = variance.step_by(Multiply, Float(unit * unit))?;
        }
        if reduction == Reduction::Deviation { variance.unary(Sqrt)? } else { variance }.astype(result)
    }

    /// In one pass. The values are measured from the first, so that a large mean costs no digits.
    fn squared_deviations(&self, array: &Rc<Array>, float: Scalar, unit: f64) -> Result<Rc<Array>> {
        let mut shifted = array.astype(float)?;
        if array.size() > 0 {
            let picks =
                (0..array.shape.len()).map(|axis| if self.axes.has(axis) { Pick::at(0) } else { Pick::all(axis) });
            let first = |values: &Rc<Array>| values.moved(Move(picks.collect()), self.keeping_axes(array).shape);
            shifted = match dtype::is_float(array.dtype) {
                true => shifted.step(Subtract, &first(&shifted)?)?,
                false => array.distance_from(&first(array)?, float)?.step_by(Multiply, Float(unit.recip()))?,
            };
        }
        // One value's own deviation is 0, or NaN if it is not finite.
        let (own, one) = (shifted.step(Subtract, &shifted)?, shifted.scalar(Int(1))?);
        self.fold(Fold::Moments, smallvec![shifted, one, own])
    }
}
