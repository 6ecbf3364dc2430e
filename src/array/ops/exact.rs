//! Bringing a value to a type that the script did not name, and refusing where that would change it.

use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::{Equal, IsInf};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Operand {
    /// Converts values that are to be written into an array of `dtype`. Integers take no fraction, and no number that
    /// would wrap.
    pub fn written_as(&self, session: &Rc<Session>, dtype: Scalar, argument: &'static str) -> Result<Rc<Array>> {
        let changed = match self {
            _ if !dtype::is_integer(dtype) => None,
            Self::Number(number @ Number::Float(float)) if float.fract() != 0.0 => Some(number.to_string()),
            Self::Number(_) => None,
            Self::Array(array) => array.first_changed_as(dtype)?,
        };
        if let Some(given) = changed {
            let message = format!("must be {} for an array of {}, {given} given", dtype.range(), dtype::name(dtype));
            return Err(Error::value(argument, message));
        }
        self.typed(session, dtype)
    }
}

impl Array {
    /// The text of the first value that the integer type `dtype` cannot hold, if there is one.
    pub(in crate::array) fn first_changed_as(self: &Rc<Self>, dtype: Scalar) -> Result<Option<String>> {
        if self.is_known_to_fit(dtype) {
            return Ok(None);
        }
        let converted = Operand::Array(self.astype(dtype)?);
        let is_unchanged = Self::binary(Equal, &converted, &Operand::Array(self.clone()))?;
        self.describe_first_where_not(&is_unchanged)
    }

    /// Converts floats to those that C code declares, `float` or `double`. As for a PHP float, a value that is too
    /// large is refused.
    pub fn as_c_floats(self: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        let is_complex = dtype::is_complex(self.dtype);
        let dtype = if is_complex { dtype::complex(float) } else { float };
        let converted = self.astype(dtype)?;
        if dtype::can_cast(self.dtype, dtype) {
            return Ok(converted);
        }
        converted.evaluate()?;
        let part_count = if is_complex { 2 } else { 1 };
        for part in 0..part_count {
            let wide = self.part(part)?;
            let narrow = converted.part(part)?;
            let fits = wide.unary_op(IsInf)?.binary_op(Equal, &narrow.unary_op(IsInf)?)?;
            if let Some(given) = wide.describe_first_where_not(&fits)? {
                let message = format!("must hold values {} for {}, {given} given", float.range(), float.name());
                return Err(Error::value("", message));
            }
        }
        Ok(converted)
    }

    fn is_known_to_fit(&self, dtype: Scalar) -> bool {
        if dtype::can_cast(self.dtype, dtype) {
            return true;
        }
        let Some([least, greatest]) = self.bounds.get() else { return false };
        let Some([lowest, highest]) = dtype::integer_limits(dtype) else { return false };
        lowest <= i128::from(least) && i128::from(greatest) <= highest
    }

    /// The text of the first element whose place in the mask is false. It waits for the device.
    fn describe_first_where_not(self: &Rc<Self>, mask: &Rc<Self>) -> Result<Option<String>> {
        if mask.is_all_true()? {
            return Ok(None);
        }
        let position = mask.argmin(ReduceOptions::ALL_AXES)?;
        let text = match self.take(&position, None)?.item()? {
            Number::Int(bits) if self.dtype == Scalar::ULong => (bits as u64).to_string(),
            number => number.to_string(),
        };
        Ok(Some(text))
    }
}
