//! The dtypes that a script's numbers take where it names none.

use super::super::class::NDArray;
use crate::array::{CreateOptions, Operand, dtype};
use crate::php::bridge::Result;
use crate::runtime::Session;
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// The dtypes that ints and floats take where the script names none.
#[derive(Clone, Copy)]
pub struct DefaultTypes {
    /// The dtype of a list of ints. `UInt64` gives way to `Int64` at the first int that is negative.
    pub integer: Scalar,
    /// The dtype of a list with any float or null in it.
    pub float: Scalar,
    /// Whether the types are those of an array that the script chose, so that rounding to them is its own doing.
    pub is_inherited: bool,
}

impl DefaultTypes {
    /// Returns the usual defaults: `Int64` and `Float64`.
    pub fn standard() -> Self {
        Self { integer: Scalar::Long, float: Scalar::Double, is_inherited: false }
    }

    /// Returns the defaults for numbers that are used together with `array`.
    ///
    /// With an array of floats, all numbers take its dtype. With one of `UInt64` ints do, since `Int64` and `UInt64`
    /// would promote to a float.
    pub fn like(array: &NDArray) -> Self {
        match dtype::part_of(array.dtype) {
            float if dtype::is_float(float) => Self { integer: float, float, is_inherited: true },
            Scalar::ULong => Self { integer: Scalar::ULong, ..Self::standard() },
            _ => Self::standard(),
        }
    }

    /// Returns the defaults for element-wise arithmetic with `array`.
    ///
    /// With short integers, such as pixels, a list of floats gives `Float32` just as a single float does.
    pub fn for_arithmetic_with(array: &NDArray) -> Self {
        if dtype::is_short_integer(array.dtype) {
            return Self { integer: Scalar::Long, float: Scalar::Float, is_inherited: true };
        }
        Self::like(array)
    }

    /// Returns the dtype that one number takes.
    pub fn of_number(self, number: Number) -> Scalar {
        match number {
            Number::Bool(_) => Scalar::Bool,
            Number::Int(..0) if self.integer == Scalar::ULong => Scalar::Long,
            Number::Int(_) => self.integer,
            Number::Float(_) => self.float,
        }
    }

    /// Returns an operand as an array. A number becomes one without axes.
    pub fn array_of(self, session: &Rc<Session>, operand: Operand) -> Result<Rc<NDArray>> {
        match operand {
            Operand::Array(array) => Ok(array),
            Operand::Number(number) => {
                let options = CreateOptions { session: session.clone(), dtype: Some(self.of_number(number)) };
                Ok(options.full(&[], number)?)
            }
        }
    }
}
