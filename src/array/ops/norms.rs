//! The lengths of vectors.

use super::along::Along;
use super::reduce::{ReduceOptions, Reduction};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use std::rc::Rc;

impl Array {
    /// As floats of at least 32 bits, or as it is if it is complex.
    pub(in crate::array) fn inexact(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.astype(dtype::computed_as(self.statistic_type()))
    }

    pub fn vector_norm(self: &Rc<Self>, axes: Option<&[i64]>, keepdims: bool, order: f64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let sizes = values.unary(Absolute)?;
        let how = ReduceOptions { axes, keepdims, ..Default::default() };
        let norm = match order {
            _ if order.is_nan() => return Err(Error::value("ord", "must not be NaN")),
            2.0 => Along::given(self, axes, keepdims)?.root_of_squares(&values, Length)?,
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
    fn norm_of_order(self: &Rc<Self>, order: f64, how: ReduceOptions) -> Result<Rc<Self>> {
        let extreme = match order > 0.0 {
            _ if self.size() == 0 => Reduction::Sum,
            true => Reduction::Max,
            false => Reduction::Min,
        };
        let unit = self.reduced(extreme, ReduceOptions { keepdims: true, ..how })?;
        let is_usable = unit.unary_op(IsFinite)?.binary_op(LogicalAnd, &unit.scalar_op(Greater, Int(0))?)?;
        let unit = is_usable.select(&unit, &unit.scalar(Int(1))?)?;
        let sum = self.over(&unit)?.scalar_op(Power, Float(order))?.reduced(Reduction::Sum, how)?;
        sum.scalar_op(Power, Float(order.recip()))?.times(&unit.reshaped(&sum.shape)?)
    }

    /// Scaled to a length of 1 along an axis. Zeros stay zeros.
    pub fn normalize(self: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let divisor = Along::given(self, Some(&[axis]), true)?.root_of_squares(&values, Divisor)?;
        values.by_parts(|part| part.binary_op(OverDivisor, &divisor))?.astype(self.statistic_type())
    }
}
