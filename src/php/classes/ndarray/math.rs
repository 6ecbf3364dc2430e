//! The methods for element-wise arithmetic and comparisons.

use super::array_like::ArrayLike;
use super::class::{DType, NDArray};
use crate::array::{ElementwiseOp, Operand, operations};
use crate::php::bridge::*;
use crate::types::{Input, Invalid};
use std::rc::Rc;

/// Implements a method with two operands, such as `add()` or `eq()`.
#[inline]
fn binary(operation: ElementwiseOp, array: Rc<NDArray>, other: ArrayLike) -> Result<Object<NDArray>> {
    let other = if operation.is_test() {
        other.to_operand(&array, "other")?
    } else {
        other.to_arithmetic_operand(&array, "other")?
    };
    Ok(Object(NDArray::binary(operation, &Operand::Array(array), &other)?))
}

/// Converts one entry of the `$operands` of `map()` to its name and its value.
fn named_operand<'a>(key: Key<'a>, value: ValueRef<'a>) -> Result<(&'a [u8], Operand)> {
    let Key::Text(name) = key else {
        return Err(Invalid::value("", "must have its name in the expression for its key").into());
    };
    let operand = match value.number() {
        Some(number) => Operand::Number(number),
        None => Operand::Array(value.expect_object()?),
    };
    Ok((name, operand))
}

/// Declares a method for each row of the array layer's table of element-wise operations.
macro_rules! elementwise {
    (
        unary { $($unary:ident $unary_name:ident: $($_unary:expr),*;)* }
        binary { $($binary:ident $binary_name:ident: $($_binary:expr),*;)* }
        internal $_internal:tt
    ) => {
        callables! {
            ELEMENTWISE, Throw;
            $(fn $unary_name[this: Rc<NDArray>]() -> Object<NDArray> {
                Ok(Object(this.unary(ElementwiseOp::$unary)?))
            })*
            $(fn $binary_name[this: Rc<NDArray>](other: ArrayLike) -> Object<NDArray> {
                binary(ElementwiseOp::$binary, this, other)
            })*
        }
    };
}
operations!(elementwise);

callables! {
    EQUALITY, Throw;

    fn equals[this: Rc<NDArray>](other: ArrayLike) -> bool {
        let other = other.to_operand(&this, "other")?;
        let other_shape: &[usize] = match other.array() {
            Some(array) => &array.shape,
            None => &[],
        };
        if *this.shape != *other_shape {
            return Ok(false);
        }
        let this = Operand::Array(this);
        let is_equal = NDArray::binary(ElementwiseOp::Equal, &this, &other)?;
        Ok(is_equal.is_all_true()?)
    }

    fn allclose[this: Rc<NDArray>](other: ArrayLike, rtol: f64 = 1e-5, atol: f64 = 1e-8) -> bool {
        let other = other.to_operand(&this, "other")?;
        let is_close = this.is_close(&other, [rtol, atol], false)?;
        Ok(is_close.is_all_true()?)
    }
}

callables! {
    METHODS, Throw;

    fn r#where[this: Rc<NDArray>](then: ArrayLike, otherwise: ArrayLike) -> Object<NDArray> {
        // A list takes its precision from the other branch.
        let peer = match then.0.payload().or_else(|| otherwise.0.payload()) {
            Some(branch) => branch?,
            None => this.clone(),
        };
        let then = then.to_arithmetic_operand(&peer, "then")?;
        let otherwise = otherwise.to_arithmetic_operand(&peer, "otherwise")?;
        Ok(Object(this.choose(&then, &otherwise)?))
    }

    fn clip[this: Rc<NDArray>](min: Option<ArrayLike> = null, max: Option<ArrayLike> = null) -> Object<NDArray> {
        let min = min.map(|min| min.to_arithmetic_operand(&this, "min")).transpose()?;
        let max = max.map(|max| max.to_arithmetic_operand(&this, "max")).transpose()?;
        Ok(Object(this.clip(min, max)?))
    }

    fn isclose[this: Rc<NDArray>](
        other: ArrayLike,
        rtol: f64 = 1e-5,
        atol: f64 = 1e-8,
        equalNan: bool = false,
    ) -> Object<NDArray> {
        let other = other.to_operand(&this, "other")?;
        Ok(Object(this.is_close(&other, [rtol, atol], equalNan)?))
    }

    fn map(expression: &[u8], operands: Array, dtype: Option<DType> = null) -> Object<NDArray> {
        let operands: Vec<_> = operands.convert("operands", named_operand)?;
        let dtype = dtype.map(|case| case.0);
        Ok(Object(NDArray::map(expression, &operands, dtype)?))
    }

    fn positive[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this))
    }

    fn round[this: Rc<NDArray>](decimals: i64 = 0) -> Object<NDArray> {
        Ok(Object(this.round_to(decimals)?))
    }

    fn nanToNum[this: Rc<NDArray>](
        nan: f64 = 0.0,
        posinf: Option<f64> = null,
        neginf: Option<f64> = null,
    ) -> Object<NDArray> {
        Ok(Object(this.nan_to_num(nan, [posinf, neginf])?))
    }

    fn real[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.part(0)?))
    }

    fn imag[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.part(1)?))
    }

    fn conj[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.conj()?))
    }
}
