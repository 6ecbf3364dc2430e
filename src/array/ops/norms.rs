//! The norms of vectors.

use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, Composite, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use std::rc::Rc;

impl Array {
    pub fn vector_norm(self: &Rc<Self>, axes: Option<&[i64]>, keepdims: bool, order: f64) -> Result<Rc<Self>> {
        if order.is_nan() {
            return Err(Error::value("ord", "must not be NaN"));
        }
        let values = self.inexact()?;
        let magnitudes = values.unary(Absolute)?;
        let options = ReduceOptions { axes, keepdims, ..ReduceOptions::ALL_AXES };
        let norm = match order {
            2.0 => {
                let reduced = options.axes_of(self)?;
                Self::composite(Composite::Length { axes: reduced.axes }, &[&values], || {
                    reduced.root_of_squares(&values, Length)
                })?
            }
            1.0 => magnitudes.sum(options)?,
            0.0 => values.count_nonzero(options)?,
            f64::INFINITY => magnitudes.max_or_zero(options)?,
            f64::NEG_INFINITY => magnitudes.min(options)?,
            _ => p_norm(&magnitudes, order, options)?,
        };
        norm.astype(dtype::part_of(self.statistic_type()))
    }

    /// Scales the vectors along an axis to a length of 1. Zeros stay zeros.
    pub fn normalize(self: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let reduced = ReduceOptions::along(&[axis]).keepdims().axes_of(self)?;
        let normalized = Self::composite(Composite::Normalize { axis }, &[&values], || {
            let divisor = reduced.root_of_squares(&values, Divisor)?;
            values.by_parts(|part| part.binary_op(OverDivisor, &divisor))
        })?;
        normalized.astype(self.statistic_type())
    }
}

/// The norm of any order. The magnitudes are divided by the one that counts most, so that their powers stay in range.
fn p_norm(magnitudes: &Rc<Array>, order: f64, options: ReduceOptions) -> Result<Rc<Array>> {
    let dominant = if order > 0.0 || magnitudes.size() == 0 {
        magnitudes.max_or_zero(options.keepdims())?
    } else {
        magnitudes.min(options.keepdims())?
    };
    // The unit cancels.
    let dominant = dominant.stop_gradient()?;
    let is_finite = dominant.unary_op(IsFinite)?;
    let is_usable = is_finite.binary_op(LogicalAnd, &dominant.scalar_op(Greater, Int(0))?)?;
    let unit = is_usable.select(&dominant, &dominant.scalar(Int(1))?)?;
    let sum = magnitudes.divided_by(&unit)?.scalar_op(Power, Float(order))?.sum(options)?;
    let root = sum.scalar_op(Power, Float(order.recip()))?;
    root.times(&unit.reshaped(&sum.shape)?)
}
