//! What an operation takes: an array, or a script's number.

use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::{Number, Scalar};
use std::rc::Rc;

#[derive(Clone)]
pub enum Operand {
    Array(Rc<Array>),
    /// A number has no type of its own, and takes that of the arrays beside it. See `dtype::promote_weak`.
    Number(Number),
}

impl Operand {
    pub fn array(&self) -> Option<&Rc<Array>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// Casts an array to `dtype`, or makes a scalar of that type from a number, which must fit it.
    pub(in crate::array) fn typed(&self, session: &Rc<Session>, dtype: Scalar) -> Result<Rc<Array>> {
        match *self {
            Self::Array(ref array) => array.astype(dtype),
            Self::Number(number) if is_negative_for_uint64(number, dtype) => Err(dtype::out_of_range(dtype, number)),
            Self::Number(number) => Array::constant(session, dtype, &[], number),
        }
    }

    /// Its type in a comparison, which has an answer even for an integer that the `common` type cannot hold.
    pub(super) fn compared_as(&self, common: Scalar) -> Scalar {
        match *self {
            Self::Array(ref array) => array.dtype,
            Self::Number(number) if is_negative_for_uint64(number, common) => Scalar::Long,
            Self::Number(number) if dtype::constant_bits(common, number).is_none() => Scalar::Long,
            Self::Number(_) => common,
        }
    }
}

/// A constant would take a negative integer for the bits of a large `UInt64`, which an operand does not mean.
fn is_negative_for_uint64(number: Number, dtype: Scalar) -> bool {
    dtype == Scalar::ULong && matches!(number, Number::Int(..0))
}

impl From<&Rc<Array>> for Operand {
    fn from(array: &Rc<Array>) -> Self {
        Self::Array(array.clone())
    }
}

impl From<Rc<Array>> for Operand {
    fn from(array: Rc<Array>) -> Self {
        Self::Array(array)
    }
}

impl From<f64> for Operand {
    fn from(float: f64) -> Self {
        Self::Number(Number::Float(float))
    }
}

impl From<i64> for Operand {
    fn from(int: i64) -> Self {
        Self::Number(Number::Int(int))
    }
}
