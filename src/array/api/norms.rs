//! The lengths of vectors.

use super::range::ScaledSquares;
use super::reduce::{Reducing, Reduction};
use crate::array::graph::Operation::*;
use crate::array::graph::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use std::rc::Rc;

impl Array {
    /// As floats of at least 32 bits, or as it is if it is complex.
    pub(in crate::array) fn inexact(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.astype(dtype::computed_as(self.statistic_type()))
    }

    /// The sum of the squared magnitudes of an `inexact` array.
    fn squares(self: &Rc<Self>, how: Reducing) -> Result<ScaledSquares> {
        ScaledSquares::of(|scale| {
            let square = |part: &Rc<Self>| scale(part)?.applied(Square);
            let squares = match self.parts() {
                Some([re, im]) => square(&re)?.plus(&square(&im)?)?,
                None => square(self)?,
            };
            squares.reduced(Reduction::Sum, how)
        })
    }

    pub fn vector_norm(self: &Rc<Self>, axes: Option<&[i64]>, keepdims: bool, order: f64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let sizes = values.unary(Absolute)?;
        let how = Reducing { axes, keepdims, ..Default::default() };
        let norm = match order {
            _ if order.is_nan() => return Err(Error::value("ord", "must not be NaN")),
            2.0 => {
                let ScaledSquares { sum, unit } = values.squares(how)?;
                sum.applied(Sqrt)?.times(&unit)?
            }
            1.0 => sizes.reduced(Reduction::Sum, how)?,
            0.0 => values.reduced(Reduction::Count, how)?,
            f64::INFINITY if self.size() == 0 => sizes.reduced(Reduction::Sum, how)?,
            f64::INFINITY => sizes.reduced(Reduction::Max, how)?,
            f64::NEG_INFINITY => sizes.reduced(Reduction::Min, how)?,
            _ => sizes.norm_of_order(order, how)?,
        };
        norm.astype(dtype::part_of(self.statistic_type()))
    }

    /// For magnitudes. They are measured by the one that counts most, so that their powers stay in range.
    fn norm_of_order(self: &Rc<Self>, order: f64, how: Reducing) -> Result<Rc<Self>> {
        let extreme = match order > 0.0 {
            _ if self.size() == 0 => Reduction::Sum,
            true => Reduction::Max,
            false => Reduction::Min,
        };
        let unit = self.reduced(extreme, Reducing { keepdims: true, ..how })?;
        let is_usable = unit.applied(IsFinite)?.step(LogicalAnd, &unit.step_by(Greater, Int(0))?)?;
        let unit = is_usable.select(&unit, &unit.scalar(Int(1))?)?;
        let sum = self.over(&unit)?.step_by(Power, Float(order))?.reduced(Reduction::Sum, how)?;
        sum.step_by(Power, Float(order.recip()))?.times(&unit.reshaped(&sum.shape)?)
    }

    /// Scaled to a length of 1 along an axis. Zeros stay zeros.
    pub fn normalize(self: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let how = Reducing { axes: Some(&[axis]), keepdims: true, ..Default::default() };
        let ScaledSquares { sum, unit } = values.squares(how)?;
        let length = sum.step_by(Equal, Int(0))?.select(&sum.scalar(Int(1))?, &sum.applied(Sqrt)?)?;
        // The length times its unit may not fit the type.
        let scale = unit.applied(Reciprocal)?;
        values.by_parts(|part| part.times(&scale)?.over(&length))?.astype(self.statistic_type())
    }
}
