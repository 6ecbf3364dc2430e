//! Powers. A small constant exponent takes a few multiplications, where `pow()` takes a hundred instructions.

use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::{Array, Composite, ElementwiseOp::*, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use std::rc::Rc;

/// Up to this exponent the multiplications' rounding errors stay within those that OpenCL allows `pow()`.
const MAX_MULTIPLIED: f64 = 16.0;

impl Array {
    /// This array is the base, and has the result's type already.
    pub(super) fn power(self: &Rc<Self>, exponent: &Operand) -> Result<Rc<Self>> {
        // As in NumPy, this exponent means the square root, which differs from `pow()` for -0 and -INF.
        if let Operand::Number(number) = exponent
            && number.as_f64() == 0.5
        {
            return self.unary(Sqrt);
        }
        if !dtype::is_inexact(self.dtype) && self.size() > 0 {
            check_not_negative(exponent)?;
        }
        let typed_exponent = exponent.typed(&self.session, self.dtype)?;
        match exponent {
            Operand::Number(number) if self.suits_multiplication(number.as_f64()) => {
                // A short float is rounded once, at the end.
                let working = if dtype::is_inexact(self.dtype) { dtype::computed_as(self.dtype) } else { self.dtype };
                let exponent = number.as_f64();
                let multiply = || self.astype(working)?.power_by_multiplication(exponent)?.astype(self.dtype);
                Self::composite(Composite::Power { exponent }, &[self], multiply)
            }
            _ => self.binary_op(Power, &typed_exponent),
        }
    }

    /// Whether the exponent is small and whole, or for real values a multiple of a half.
    fn suits_multiplication(&self, exponent: f64) -> bool {
        let granularity = if dtype::is_complex(self.dtype) { 1.0 } else { 0.5 };
        self.size() > 0 && exponent.abs() <= MAX_MULTIPLIED && (exponent / granularity).fract() == 0.0
    }

    fn power_by_multiplication(self: &Rc<Self>, exponent: f64) -> Result<Rc<Self>> {
        if exponent < 0.0 {
            return self.scalar(Int(1))?.divided_by(&self.power_by_multiplication(-exponent)?);
        }
        let whole = exponent as u32;
        if exponent.fract() == 0.0 {
            return self.whole_power(whole);
        }
        // `pow()` takes -0 and -INF as their magnitudes.
        let is_negative_infinity = self.scalar_op(Equal, Float(f64::NEG_INFINITY))?;
        let base = is_negative_infinity.select(&self.unary(Negative)?, &self.scalar_op(Add, Int(0))?)?;
        let root = base.unary(Sqrt)?;
        if whole == 0 { Ok(root) } else { base.whole_power(whole)?.times(&root) }
    }

    fn whole_power(self: &Rc<Self>, exponent: u32) -> Result<Rc<Self>> {
        match exponent {
            0 => Self::constant(&self.session, self.dtype, &self.shape, Int(1)),
            1 => Ok(self.clone()),
            _ if exponent.is_multiple_of(2) => self.whole_power(exponent / 2)?.unary(Square),
            _ => self.whole_power(exponent - 1)?.times(self),
        }
    }
}

/// Refuses a negative exponent of an integer. For an array of signed exponents it waits for the device.
fn check_not_negative(exponent: &Operand) -> Result<()> {
    let least = match exponent {
        Operand::Number(number) => *number,
        Operand::Array(array) if dtype::is_signed(array.dtype) && array.size() > 0 => {
            array.min(ReduceOptions::ALL_AXES)?.item()?
        }
        Operand::Array(_) => return Ok(()),
    };
    if least.as_f64() < 0.0 {
        return Err(Error::value("", format!("an integer cannot be raised to the power {least}; use astype() first")));
    }
    Ok(())
}
