//! What an operation takes: an array, or a script's number.

use crate::array::ir::Array;
use crate::array::ir::dtype::{self, out_of_range};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, Long, ULong};
use std::rc::Rc;

#[derive(Clone)]
pub enum Operand {
    Array(Rc<Array>),
    Number(Number),
}

impl Operand {
    pub fn array(&self) -> Option<&Rc<Array>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub(in crate::array) fn typed(&self, session: &Rc<Session>, dtype: Scalar) -> Result<Rc<Array>> {
        match *self {
            Self::Array(ref array) => array.astype(dtype),
            Self::Number(number @ Number::Int(..0)) if dtype == ULong => Err(out_of_range(dtype, number)),
            Self::Number(number) => Array::constant(session, dtype, &[], number),
        }
    }

    /// A comparison has an answer even for an integer that the other side's type cannot hold.
    pub(super) fn compared_as(&self, common: Scalar) -> Scalar {
        match *self {
            Self::Array(ref array) => array.dtype,
            Self::Number(Number::Int(..0)) if common == ULong => Long,
            Self::Number(number) => {
                if dtype::constant_bits(common, number).is_some() {
                    common
                } else {
                    Long
                }
            }
        }
    }
}
