//! Rounding to decimals, and replacing what is not finite.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Halves go to the even neighbour.
    pub fn round_to(self: &Rc<Self>, decimals: i64) -> Result<Rc<Self>> {
        if decimals == 0 || decimals > 0 && !dtype::is_inexact(self.dtype) {
            return self.unary(Round);
        } else if !dtype::is_inexact(self.dtype) {
            let wide = self.astype(if self.dtype == Scalar::ULong { Scalar::ULong } else { Scalar::Long })?;
            let Some(unit) = 10_i64.checked_pow(decimals.unsigned_abs().min(99) as u32) else {
                return self.filled_like(&self.shape, Int(0));
            };
            let (units, rest) = (wide.scalar_op(FloorDivide, Int(unit))?, wide.scalar_op(Mod, Int(unit))?);
            let goes_up = rest.plus(&units.scalar_op(BitwiseAnd, Int(1))?)?.scalar_op(Greater, Int(unit / 2))?;
            return units.plus(&goes_up.astype(wide.dtype)?)?.scalar_op(Multiply, Int(unit))?.astype(self.dtype);
        }
        self.by_parts(|part| {
            let (values, scale) = (part.inexact()?, Float(10_f64.powi(decimals.unsigned_abs().min(400) as i32)));
            let [there, back] = if decimals > 0 { [Multiply, Divide] } else { [Divide, Multiply] };
            let whole = values.scalar_op(there, scale)?.unary_op(Round)?;
            // A scale past the type's range leaves either all digits or none.
            let rounded = whole.scalar_op(Equal, Int(0))?.select(&whole, &whole.scalar_op(back, scale)?)?;
            whole.unary_op(IsFinite)?.select(&rounded, &values)?.astype(part.dtype)
        })
    }

    /// By default the infinities become the greatest and the least finite value.
    pub fn nan_to_num(self: &Rc<Self>, nan: f64, infinities: [Option<f64>; 2]) -> Result<Rc<Self>> {
        self.by_parts(|part| {
            let Some(limits) = dtype::FloatLimits::of(part.dtype) else { return Ok(part.clone()) };
            let mut signed = [1.0, -1.0].into_iter().zip(infinities);
            signed.try_fold(part.unary_op(IsNan)?.select(&part.scalar(Float(nan))?, part)?, |values, (sign, given)| {
                let replacement = part.scalar(Float(given.unwrap_or(sign * limits.max)))?;
                part.scalar_op(Equal, Float(sign * f64::INFINITY))?.select(&replacement, &values)
            })
        })
    }
}
