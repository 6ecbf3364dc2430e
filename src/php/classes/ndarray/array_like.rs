//! The parameters that NumPy calls `array_like`: an `NDArray`, nested lists, or a number.
//!
//! A list has no context and no dtype of its own. It takes them from a `peer`, which is the array that it is used with.

use super::arguments::create_options;
use super::class::NDArray;
use super::input::{self, DefaultTypes};
use crate::array::Operand;
use crate::php::bridge::*;
use crate::types::{Input, Number};
use std::rc::Rc;

/// A parameter that takes an `NDArray`, nested lists, or a number.
pub struct ArrayLike<'a>(pub ValueRef<'a>);

impl<'a> FromArg<'a> for ArrayLike<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY).or(PhpType::NUMBER_OR_BOOL);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if arg.value().is_null() {
            // PHP would coerce null to 0, with a deprecation that is mostly hidden.
            return Err(Failure::TypeMismatch);
        }
        if !Self::accepts(arg.value()) {
            // This coerces a numeric string to a number in its slot, and refuses anything else.
            Number::from_arg(arg)?;
        }
        Ok(Self(arg.value()))
    }
}

impl ArrayLike<'_> {
    /// Returns whether a value is array-like without any coercion.
    pub fn accepts(value: ValueRef) -> bool {
        value.number().is_some() || Self::is_array(value)
    }

    /// Returns whether a value is an `NDArray` or a PHP array.
    pub fn is_array(value: ValueRef) -> bool {
        value.is_instance_of::<NDArray>() || value.array().is_some()
    }

    /// Converts to an operand. A list goes to the context of `peer`, and its numbers take the given default types.
    fn convert(&self, peer: &NDArray, defaults: DefaultTypes, argument: &'static str) -> Result<Operand> {
        let value = self.0;
        if let Some(number) = value.number().or_else(|| value.numeric_string()) {
            return Ok(Operand::Number(number));
        }
        let array = match value.array() {
            Some(_) => input::from_operand(&peer.session, value, defaults, argument)?,
            None => value.expect_object()?,
        };
        Ok(Operand::Array(array))
    }

    /// Converts to an operand of element-wise arithmetic with `peer`.
    pub fn to_arithmetic_operand(&self, peer: &NDArray, argument: &'static str) -> Result<Operand> {
        self.convert(peer, DefaultTypes::for_arithmetic_with(peer), argument)
    }

    /// Converts to an operand for a comparison with `peer`, or for any other use together with its values.
    pub fn to_operand(&self, peer: &NDArray, argument: &'static str) -> Result<Operand> {
        self.convert(peer, DefaultTypes::like(peer), argument)
    }

    /// Converts as `to_operand` does, but turns a number into an array without axes.
    pub fn to_array_like(&self, peer: &NDArray, argument: &'static str) -> Result<Rc<NDArray>> {
        let operand = self.to_operand(peer, argument)?;
        DefaultTypes::like(peer).array_of(&peer.session, operand)
    }

    /// Converts to an array in the context of `peer`, with a dtype that does not depend on it.
    ///
    /// This is for positions, masks and counts.
    pub fn to_array_on(&self, peer: &NDArray, argument: &'static str) -> Result<Rc<NDArray>> {
        let defaults = DefaultTypes::standard();
        let operand = self.convert(peer, defaults, argument)?;
        defaults.array_of(&peer.session, operand)
    }

    /// Converts to an array where there is no peer. A list or a number goes to the default context.
    pub fn to_array(&self, argument: &'static str) -> Result<Rc<NDArray>> {
        if let Some(array) = self.0.payload() {
            return array;
        }
        let peer = create_options(None, None)?.full(&[], Number::Int(0))?;
        self.to_array_on(&peer, argument)
    }

    /// Converts to an array, with the first `NDArray` among the call's other arguments as the peer, if there is one.
    pub fn to_array_among<'b>(
        &self,
        others: impl IntoIterator<Item = &'b ArrayLike<'b>>,
        argument: &'static str,
    ) -> Result<Rc<NDArray>> {
        for other in others {
            if let Some(peer) = other.0.payload::<NDArray>() {
                return self.to_array_like(&*peer?, argument);
            }
        }
        self.to_array(argument)
    }
}

/// Converts an optional argument with `ArrayLike::to_array_like`.
pub fn optional_array(given: Option<ArrayLike>, peer: &NDArray, argument: &'static str) -> Result<Option<Rc<NDArray>>> {
    given.map(|given| given.to_array_like(peer, argument)).transpose()
}
