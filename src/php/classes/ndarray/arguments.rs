//! The argument types that many of `NDArray`'s methods share: shapes, axes, indices and keywords.

use super::class::{DType, NDArray};
use crate::array::{CreateOptions, Index, MAX_DIMENSIONS, Shape};
use crate::php::bridge::*;
use crate::php::classes::default_context::default_session;
use crate::runtime::Session;
use crate::types::{Invalid, excerpt};
use std::rc::Rc;

/// The parameter `$context` of a method that makes an array. Null stands for the default context.
pub type ContextArg<'a> = Option<Instance<'a, Session>>;

/// Combines the arguments `$dtype` and `$context` of a method that makes an array.
pub fn create_options(dtype: Option<DType>, context: ContextArg) -> Result<CreateOptions> {
    let session = match context {
        Some(context) => context.pinned(),
        None => default_session(),
    };
    Ok(CreateOptions { session, dtype: dtype.map(|case| case.0) })
}

/// Converts a list that has one element for each axis, and refuses one with more than an array can have.
fn per_axis<T, C: FromIterator<T>>(list: Array, convert: impl Fn(ValueRef) -> Result<T>) -> Result<C> {
    if list.len() > MAX_DIMENSIONS {
        let message = format!("must have at most {MAX_DIMENSIONS} dimensions, {} given", list.len());
        return Err(Invalid::value("", message).into());
    }
    list.convert("", |_, value| convert(value))
}

/// A parameter that takes a shape: a list of lengths, none of them negative.
pub struct ShapeArg(pub Shape);

impl FromArg<'_> for ShapeArg {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        Self::of(Array::from_arg(arg)?)
    }
}

impl ShapeArg {
    pub fn of(list: Array) -> Result<Self> {
        per_axis(list, |value| value.expect_size()).map(Self)
    }
}

/// A parameter that takes a list with one int for each axis. The ints may be negative.
pub struct IntList(pub Vec<i64>);

impl FromArg<'_> for IntList {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let list = Array::from_arg(arg)?;
        per_axis(list, |value| value.expect_int()).map(Self)
    }
}

impl IntList {
    pub fn as_slice(&self) -> &[i64] {
        &self.0
    }
}

/// A parameter that takes one int or a list of them, such as `$axis`.
pub struct IntOrList(pub Vec<i64>);

impl From<i64> for IntOrList {
    fn from(one: i64) -> Self {
        Self(vec![one])
    }
}

impl FromArg<'_> for IntOrList {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.value().array() {
            Some(_) => Self::of(arg.value()),
            None => i64::from_arg(arg).map(Self::from),
        }
    }
}

impl IntOrList {
    /// Reads an int or a list of them, with no coercion.
    pub fn of(value: ValueRef) -> Result<Self> {
        match value.array() {
            Some(list) => per_axis(list, |item| item.expect_int()).map(Self),
            None => value.expect_int().map(Self::from),
        }
    }
}

/// Reads the argument `$arrays`, which is a list of `NDArray` objects.
pub fn arrays_of(arrays: Array) -> Result<Vec<Rc<NDArray>>> {
    arrays.convert("arrays", |_, value| value.expect_object())
}

/// Borrows an optional `$axis` in the form that the array layer takes, where `None` stands for all axes.
pub fn axis_list(axes: &Option<IntOrList>) -> Option<&[i64]> {
    axes.as_ref().map(|axes| &axes.0[..])
}

/// Reads an index such as `2` or `'1:3, ::2'`. Returns `None` for a value that is neither an int nor a string.
pub fn index_of(value: ValueRef) -> Option<Result<Index>> {
    if let Some(position) = value.int() {
        return Some(Ok(Index::at(position)));
    }
    let text = value.bytes()?;
    Some(Index::parse(text).map_err(Failure::from))
}

impl FromArg<'_> for Index {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.coerce_to_string_or_int()? {
            Some(position) => Ok(Self::at(position)),
            None => index_of(arg.value()).ok_or(Failure::TypeMismatch)?,
        }
    }
}

/// A string parameter that names one of a few choices, such as `$mode`.
pub struct Keyword<'a>(&'a [u8]);

impl From<&'static str> for Keyword<'_> {
    fn from(default: &'static str) -> Self {
        Self(default.as_bytes())
    }
}

impl<'a> FromArg<'a> for Keyword<'a> {
    const TYPE: PhpType = PhpType::STRING;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        FromArg::from_arg(arg).map(Self)
    }
}

impl Keyword<'_> {
    /// Returns the choice that the keyword names. `argument` is the parameter's name, for the error message.
    pub fn choose<T: Copy, const N: usize>(&self, argument: &'static str, choices: [(&str, T); N]) -> Result<T> {
        for (name, choice) in choices {
            if name.as_bytes() == self.0 {
                return Ok(choice);
            }
        }
        let names = choices.map(|(name, _)| format!("\"{name}\"")).join(", ");
        Err(Invalid::value(argument, format!("must be one of {names}; {} given", excerpt(self.0))).into())
    }
}
