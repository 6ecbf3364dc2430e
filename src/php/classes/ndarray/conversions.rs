//! How an array is cast to a scalar, and what `var_dump()`, `(array)` and `var_export()` show of it.

use super::class::{NDArray, PROPERTIES};
use super::lists;
use crate::array::dtype;
use crate::php::bridge::*;
use crate::types::{Invalid, Number, Scalar};
use std::rc::Rc;

/// The most elements that a dump shows as lists. It shows a larger array as it is printed.
const MAX_DUMPED: usize = 1000;
/// The most elements that `(array)` gives as lists. It gives a larger array as it is printed, with a checksum.
const MAX_CAST: usize = 1 << 20;

/// Returns the array's one element, for a cast to the type `target`.
fn only_number(array: &NDArray, target: &str) -> Result<Number> {
    if array.size() != 1 {
        let shape = &array.shape;
        let message =
            format!("An {} must have one element to be cast to {target}, but its shape is {shape:?}", NDArray::NAME);
        return Err(Invalid::value("", message).into());
    }
    Ok(array.item()?)
}

/// Returns whether the element of an array without axes is not zero.
fn is_nonzero(array: &Rc<NDArray>) -> Result<bool> {
    let real = array.part(0)?.item()?;
    if real.as_f64() != 0.0 {
        return Ok(true);
    }
    if !dtype::is_complex(array.dtype) {
        return Ok(false);
    }
    let imaginary = array.part(1)?.item()?;
    Ok(imaginary.as_f64() != 0.0)
}

/// Returns the array's values as lists, or `None` if there are too many to show. An export must have them all.
fn values_to_show(array: &NDArray, purpose: PropertyPurpose) -> Result<Option<Value>> {
    let limit = match purpose {
        PropertyPurpose::Export => return lists::to_lists(array).map(Some),
        PropertyPurpose::Dump => MAX_DUMPED,
        PropertyPurpose::Cast => MAX_CAST,
    };
    if array.size() > limit {
        return Ok(None);
    }
    match lists::to_lists(array) {
        Ok(values) => Ok(Some(values)),
        Err(Failure::TooLarge(_)) => Ok(None),
        Err(failure) => Err(failure),
    }
}

impl Conversions for NDArray {
    fn to_int(&self) -> Result<i64> {
        match only_number(self, "int")? {
            Number::Int(int) => Ok(int),
            Number::Bool(truth) => Ok(truth.into()),
            Number::Float(float) if (i64::MIN as f64..i64::MAX as f64).contains(&float) => Ok(float as i64),
            other => Err(Invalid::value("", format!("{other} is out of range for int")).into()),
        }
    }

    fn to_float(&self) -> Result<f64> {
        match only_number(self, "float")? {
            Number::Int(bits) if self.dtype == Scalar::ULong => Ok(bits as u64 as f64),
            number => Ok(number.as_f64()),
        }
    }

    fn to_number(&self) -> Result<Number> {
        match only_number(self, "a number")? {
            Number::Bool(truth) => Ok(Number::Int(truth.into())),
            Number::Int(..0) if self.dtype == Scalar::ULong => self.to_float().map(Number::Float),
            number => Ok(number),
        }
    }

    /// An array without axes is true unless it is zero.
    ///
    /// A mask with axes has no one truth value, so it throws. Any other array is true as an object is, which tells it
    /// from null.
    fn to_bool(self: Rc<Self>) -> Result<bool> {
        if self.shape.is_empty() {
            return is_nonzero(&self);
        }
        if self.dtype == Scalar::Bool {
            let name = Self::NAME;
            let shape = &self.shape;
            let message =
                format!("An {name} of Bool with the shape {shape:?} is neither true nor false; use any() or all()");
            return Err(Invalid::value("", message).into());
        }
        Ok(true)
    }

    fn contents(self: Rc<Self>, purpose: PropertyPurpose) -> Result<Vec<(&'static str, Value)>> {
        let names = PROPERTIES.iter().map(|(name, _)| *name);
        let mut contents: Vec<_> = names.zip(self.properties()?).collect();
        if let Some(values) = values_to_show(&self, purpose)? {
            contents.push(("values", values));
            return Ok(contents);
        }
        contents.push(("values", self.to_text()?.into_value()?));
        if purpose == PropertyPurpose::Cast {
            // Casts are compared, and the printed text leaves elements out.
            let checksum = format!("{:016x}", self.checksum()?);
            contents.push(("checksum", checksum.into_value()?));
        }
        Ok(contents)
    }
}
