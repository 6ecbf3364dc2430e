//! Bringing a value to a type that the script did not name, and refusing where that would change it.

use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::{Array, ElementwiseOp, dtype};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Operand {
    /// As values to write into an array of `dtype`. Integers take no fraction, and no number that would wrap.
    pub fn written_as(&self, session: &Rc<Session>, dtype: Scalar, argument: &'static str) -> Result<Rc<Array>> {
        let refuse = |given: String| {
            let (range, name) = (dtype.range(), dtype::name(dtype));
            Error::value(argument, format!("must be {range} for an array of {name}, {given} given"))
        };
        match self {
            _ if !dtype::is_integer(dtype) => self.typed(session, dtype),
            Self::Number(number @ Number::Float(float)) if float.fract() != 0.0 => Err(refuse(number.to_string())),
            Self::Number(_) => self.typed(session, dtype),
            Self::Array(array) => match array.first_changed_as(dtype)? {
                Some(changed) => Err(refuse(changed)),
                None => array.astype(dtype),
            },
        }
    }
}

impl Array {
    /// The text of the first value that the integer type `dtype` cannot hold, if there is one.
    pub(in crate::array) fn first_changed_as(self: &Rc<Self>, dtype: Scalar) -> Result<Option<String>> {
        if self.is_known_to_fit(dtype) {
            return Ok(None);
        }
        let (converted, given) = (Operand::Array(self.astype(dtype)?), Operand::Array(self.clone()));
        let is_kept = Self::binary(ElementwiseOp::Equal, &converted, &given)?;
        self.first_where_not(&is_kept)?.map(|changed| changed.to_text_of_one()).transpose()
    }

    fn is_known_to_fit(&self, dtype: Scalar) -> bool {
        let is_inside = |(bounds, limits): ([i64; 2], [i128; 2])| {
            limits[0] <= i128::from(bounds[0]) && i128::from(bounds[1]) <= limits[1]
        };
        dtype::can_cast(self.dtype, dtype) || self.bounds.get().zip(dtype::integer_limits(dtype)).is_some_and(is_inside)
    }

    /// The first element whose place in the mask is false. It waits for the device.
    fn first_where_not(self: &Rc<Self>, mask: &Rc<Self>) -> Result<Option<Rc<Self>>> {
        if mask.is_all_true()? {
            return Ok(None);
        }
        let position = mask.argmin(ReduceOptions::ALL_AXES)?;
        self.take(&position, None).map(Some)
    }

    fn to_text_of_one(&self) -> Result<String> {
        Ok(match self.item()? {
            Number::Int(bits) if self.dtype == Scalar::ULong => (bits as u64).to_string(),
            number => number.to_string(),
        })
    }

    /// Floats as those that C code declares, `float` or `double`. As for a PHP float, one that is too large is refused.
    pub fn as_c_floats(self: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        let dtype = if dtype::is_complex(self.dtype) { dtype::complex(float) } else { float };
        let converted = self.astype(dtype)?;
        if dtype::can_cast(self.dtype, dtype) {
            return Ok(converted);
        }
        converted.evaluate()?;
        for part in 0..1 + usize::from(dtype::is_complex(dtype)) {
            let (given, narrow) = (self.part(part)?, converted.part(part)?);
            let fits = given
                .unary_op(ElementwiseOp::IsInf)?
                .binary_op(ElementwiseOp::Equal, &narrow.unary_op(ElementwiseOp::IsInf)?)?;
            if let Some(large) = given.first_where_not(&fits)? {
                let (range, given) = (float.range(), large.to_text_of_one()?);
                return Err(Error::value("", format!("must hold values {range} for {}, {given} given", float.name())));
            }
        }
        Ok(converted)
    }
}
