//! Argument types of `NDArray`'s methods.

use super::{DType, NDArray, lists};
use crate::array::{Index, MAX_DIMENSIONS, Maker, Operand, Shape};
use crate::php::bridge::*;
use crate::php::classes::context::default_session;
use crate::runtime::Session;
use crate::types::{Input, Invalid, Number, excerpt};
use std::rc::Rc;

pub fn maker(dtype: Option<DType>, context: Option<Instance<Session>>) -> Result<Maker> {
    let session = context.map_or_else(default_session, |context| Ok(context.0))?;
    Ok(Maker { session, dtype: dtype.map(|case| case.0) })
}

fn axes<T, C: FromIterator<T>>(arg: Arg, each: impl Fn(Val) -> Result<T>) -> Result<C> {
    let list = Array::from_arg(arg)?;
    if list.len() > MAX_DIMENSIONS {
        return Err(
            Invalid::value("", format!("must have at most {MAX_DIMENSIONS} dimensions, {} given", list.len())).into()
        );
    }
    list.convert("", |_, value| each(value))
}

pub struct Lengths(pub Shape);

impl FromArg<'_> for Lengths {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        axes(arg, |value| value.expect_size()).map(Self)
    }
}

/// One int for each axis, of either sign.
pub struct Ints(pub Vec<i64>);

impl FromArg<'_> for Ints {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        axes(arg, |value| value.expect_int()).map(Self)
    }
}

/// An array, nested lists, or a number.
pub struct ArrayLike<'a>(pub Val<'a>);

impl<'a> FromArg<'a> for ArrayLike<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY).or(PhpType::NUMBER_OR_BOOL);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if !Self::accepts(arg.val()) {
            // A numeric string becomes a number in its slot.
            Number::from_arg(arg)?;
        }
        Ok(Self(arg.val()))
    }
}

impl ArrayLike<'_> {
    pub fn accepts(value: Val) -> bool {
        value.payload::<NDArray>().is_some() || value.number().is_some() || value.array().is_some()
    }

    /// Lists go to the device of `beside`, and keep their precision beside Float64.
    pub fn operand(&self, beside: &NDArray, argument: &'static str) -> Result<Operand> {
        match (self.0.number(), self.0.array()) {
            (Some(number), _) => Ok(Operand::Number(number)),
            (_, Some(values)) => lists::beside(beside, values, argument).map(Operand::Array),
            _ => self.0.expect_object().map(Operand::Array),
        }
    }

    pub fn array(&self, beside: &NDArray, argument: &'static str) -> Result<Rc<NDArray>> {
        match self.operand(beside, argument)? {
            Operand::Array(array) => Ok(array),
            Operand::Number(number) => Ok(Maker { session: beside.session.clone(), dtype: None }.full(&[], number)?),
        }
    }
}

/// `2` or `'1:3, ::2'`. `None` for a value of another type.
pub fn index_of(value: Val) -> Option<Result<Index>> {
    value
        .int()
        .map(|position| Ok(Index::at(position)))
        .or_else(|| Some(Index::parse(value.bytes()?).map_err(Failure::from)))
}

impl FromArg<'_> for Index {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.coerce_to_string_or_int()? {
            Some(position) => Ok(Self::at(position)),
            None => index_of(arg.val()).ok_or(Failure::Mismatch)?,
        }
    }
}

/// The name of one of a few choices.
pub struct Word<'a>(&'a [u8]);

impl From<&'static str> for Word<'_> {
    fn from(default: &'static str) -> Self {
        Self(default.as_bytes())
    }
}

impl<'a> FromArg<'a> for Word<'a> {
    const TYPE: PhpType = PhpType::STRING;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        FromArg::from_arg(arg).map(Self)
    }
}

impl Word<'_> {
    pub fn among<T: Copy, const N: usize>(&self, argument: &'static str, choices: [(&str, T); N]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| name.as_bytes() == self.0);
        chosen.map(|(_, choice)| *choice).ok_or_else(|| {
            let names = choices.map(|(name, _)| format!("\"{name}\"")).join(", ");
            Invalid::value(argument, format!("must be one of {names}, {} given", excerpt(self.0))).into()
        })
    }
}
