//! The types that a script's numbers take where it names none.

use super::super::NDArray;
use crate::array::{CreateOptions, Operand, dtype};
use crate::php::bridge::Result;
use crate::runtime::Session;
use crate::types::{Number, Scalar};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Guess {
    /// For a list of ints. `UInt64` gives way to `Int64` at the first that is negative.
    pub integer: Scalar,
    /// For a list with any float or null in it.
    pub float: Scalar,
    /// Whether the types are those of an array that the script chose, so that rounding to them is its own doing.
    pub is_inherited: bool,
}

impl Guess {
    pub fn plain(session: &Session) -> Self {
        Self { integer: Scalar::Long, float: session.supported(Scalar::Double), is_inherited: false }
    }

    /// Beside floats, all numbers take their type. Beside `UInt64` ints do, since `Int64` would make both floats.
    pub fn beside(array: &NDArray) -> Self {
        match dtype::part_of(array.dtype) {
            float if dtype::is_float(float) => Self { integer: float, float, is_inherited: true },
            Scalar::ULong => Self { integer: Scalar::ULong, ..Self::plain(&array.session) },
            _ => Self::plain(&array.session),
        }
    }

    /// A list of floats does to pixels what one float does.
    pub fn elementwise_beside(array: &NDArray) -> Self {
        match dtype::is_short_integer(array.dtype) {
            true => Self { integer: Scalar::Long, float: Scalar::Float, is_inherited: true },
            false => Self::beside(array),
        }
    }

    pub fn of_number(self, number: Number) -> Scalar {
        match number {
            Number::Bool(_) => Scalar::Bool,
            Number::Int(..0) if self.integer == Scalar::ULong => Scalar::Long,
            Number::Int(_) => self.integer,
            Number::Float(_) => self.float,
        }
    }

    /// A number becomes an array without axes.
    pub fn array_of(self, session: &Rc<Session>, operand: Operand) -> Result<Rc<NDArray>> {
        match operand {
            Operand::Array(array) => Ok(array),
            Operand::Number(number) => {
                Ok(CreateOptions { session: session.clone(), dtype: Some(self.of_number(number)) }.full(&[], number)?)
            }
        }
    }
}
