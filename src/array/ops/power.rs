//! Powers. A small constant exponent takes a few multiplications, where `pow()` takes a hundred steps.

use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::dtype::{self, is_inexact, is_signed};
use crate::array::ir::{Array, ElementwiseOp::*};
use crate::cl::{Error, Result};
use crate::types::Number;
use std::rc::Rc;

/// Up to here the products' rounding errors stay within those that OpenCL allows `pow()`.
const MAX_MULTIPLIED: f64 = 16.0;

impl Array {
    /// This array has the result's type.
    pub(super) fn power(self: &Rc<Self>, exponent: &Operand) -> Result<Rc<Self>> {
        let least = match exponent {
            // As in NumPy.
            Operand::Number(number) if number.as_f64() == 0.5 => return self.unary(Sqrt),
            Operand::Number(number) => *number,
            Operand::Array(array) if !is_inexact(self.dtype) && is_signed(array.dtype) && array.size() > 0 => {
                array.min(ReduceOptions::ALL_AXES)?.item()?
            }
            Operand::Array(_) => Number::Int(0),
        };
        if !is_inexact(self.dtype) && least.as_f64() < 0.0 && self.size() > 0 {
            return Err(Error::value(
                "",
                format!("an integer cannot be raised to the power {least}; use astype() first"),
            ));
        }
        let (typed, constant) = (exponent.typed(&self.session, self.dtype)?, least.as_f64());
        if exponent.array().is_some()
            || self.size() == 0
            || constant.abs() > MAX_MULTIPLIED
            || (2.0 * constant).fract() != 0.0
            || dtype::is_complex(self.dtype) && constant.fract() != 0.0
        {
            return self.binary_op(Power, &typed);
        }
        // A half is rounded once, at the end.
        let working = if is_inexact(self.dtype) { dtype::computed_as(self.dtype) } else { self.dtype };
        self.astype(working)?.multiplied(constant)?.astype(self.dtype)
    }

    /// To a multiple of a half.
    fn multiplied(self: &Rc<Self>, exponent: f64) -> Result<Rc<Self>> {
        let whole = exponent.abs().trunc();
        if exponent < 0.0 {
            return self.scalar(Number::Int(1))?.binary_op(Divide, &self.multiplied(-exponent)?);
        }
        if exponent > whole {
            // pow() takes -0 and -INF as their magnitudes.
            let is_least = self.scalar_op(Equal, Number::Float(f64::NEG_INFINITY))?;
            let base = is_least.select(&self.unary(Negative)?, &self.scalar_op(Add, Number::Int(0))?)?;
            return if whole == 0.0 {
                base.unary(Sqrt)
            } else {
                base.multiplied(whole)?.binary_op(Multiply, &base.unary(Sqrt)?)
            };
        }
        match whole as u32 {
            0 => Self::constant(&self.session, self.dtype, &self.shape, Number::Int(1)),
            1 => Ok(self.clone()),
            odd if odd % 2 == 1 => self.multiplied(whole - 1.0)?.binary_op(Multiply, self),
            _ => self.multiplied(whole / 2.0)?.unary(Square),
        }
    }
}
