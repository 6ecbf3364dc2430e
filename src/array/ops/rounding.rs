//! Rounding to decimals, and replacing what is not finite.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Rounds to `decimals` places after the point, or before it if that is negative. Halves go to the even neighbour.
    pub fn round_to(self: &Rc<Self>, decimals: i64) -> Result<Rc<Self>> {
        if dtype::is_inexact(self.dtype) && decimals != 0 {
            self.by_parts(|part| round_floats(part, decimals))
        } else if decimals < 0 {
            round_integers(self, decimals.unsigned_abs())
        } else {
            self.unary(Round)
        }
    }

    /// Replaces NaN, and the positive and the negative infinity. By default those become the greatest and the least
    /// finite value.
    pub fn nan_to_num(self: &Rc<Self>, nan: f64, [positive, negative]: [Option<f64>; 2]) -> Result<Rc<Self>> {
        let Some(limits) = dtype::FloatLimits::of(self.dtype) else { return Ok(self.clone()) };
        let replacements =
            [(f64::INFINITY, positive.unwrap_or(limits.max)), (f64::NEG_INFINITY, negative.unwrap_or(-limits.max))];
        self.by_parts(|part| {
            let mut values = part.replace_nan_if(true, nan)?;
            for (infinity, replacement) in replacements {
                let is_infinity = part.scalar_op(Equal, Float(infinity))?;
                values = is_infinity.select(&part.scalar(Float(replacement))?, &values)?;
            }
            Ok(values)
        })
    }
}

fn round_floats(floats: &Rc<Array>, decimals: i64) -> Result<Rc<Array>> {
    let values = floats.inexact()?;
    let scale = Float(10_f64.powi(decimals.unsigned_abs().min(400) as i32));
    let [scaling, unscaling] = if decimals > 0 { [Multiply, Divide] } else { [Divide, Multiply] };
    let whole = values.scalar_op(scaling, scale)?.unary_op(Round)?;
    // A scale past the type's range leaves either no digits or all of them.
    let is_zero = whole.scalar_op(Equal, Int(0))?;
    let rounded = is_zero.select(&whole, &whole.scalar_op(unscaling, scale)?)?;
    whole.unary_op(IsFinite)?.select(&rounded, &values)?.astype(floats.dtype)
}

/// Rounds to a multiple of ten to the power of `digits`.
fn round_integers(integers: &Rc<Array>, digits: u64) -> Result<Rc<Array>> {
    let Some(unit) = 10_i64.checked_pow(digits.min(99) as u32) else {
        return integers.filled_like(&integers.shape, Int(0));
    };
    let wide_type = if integers.dtype == Scalar::ULong { Scalar::ULong } else { Scalar::Long };
    let wide = integers.astype(wide_type)?;
    let quotient = wide.scalar_op(FloorDivide, Int(unit))?;
    let remainder = wide.scalar_op(Mod, Int(unit))?;
    // An odd quotient tips an exact half upwards.
    let parity = quotient.scalar_op(BitwiseAnd, Int(1))?;
    let goes_up = remainder.plus(&parity)?.scalar_op(Greater, Int(unit / 2))?;
    let rounded_quotient = quotient.plus(&goes_up.astype(wide_type)?)?;
    rounded_quotient.scalar_op(Multiply, Int(unit))?.astype(integers.dtype)
}
