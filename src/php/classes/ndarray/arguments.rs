//! Argument types of `NDArray`'s methods.

use super::input::{self, Guess};
use super::{DType, NDArray};
use crate::array::{CreateOptions, Index, MAX_DIMENSIONS, Operand, Shape};
use crate::php::bridge::*;
use crate::php::classes::context::default_session;
use crate::runtime::Session;
use crate::types::{Input, Invalid, Number, excerpt};
use std::rc::Rc;

pub fn creation(dtype: Option<DType>, context: Option<Instance<Session>>) -> Result<CreateOptions> {
    let session = context.map_or_else(default_session, |context| Ok(context.0))?;
    Ok(CreateOptions { session, dtype: dtype.map(|case| case.0) })
}

fn axes<T, C: FromIterator<T>>(list: Array, each: impl Fn(Val) -> Result<T>) -> Result<C> {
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
        Self::of(Array::from_arg(arg)?)
    }
}

impl Lengths {
    pub fn of(list: Array) -> Result<Self> {
        axes(list, |value| value.expect_size()).map(Self)
    }
}

/// One int for each axis, of either sign.
pub struct Ints(pub Vec<i64>);

impl FromArg<'_> for Ints {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        axes(Array::from_arg(arg)?, |value| value.expect_int()).map(Self)
    }
}

/// One int, or a list of them.
pub struct OneOrMore(pub Vec<i64>);

impl From<i64> for OneOrMore {
    fn from(one: i64) -> Self {
        Self(vec![one])
    }
}

impl FromArg<'_> for OneOrMore {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        if arg.val().array().is_some() {
            Ints::from_arg(arg).map(|all| Self(all.0))
        } else {
            i64::from_arg(arg).map(Self::from)
        }
    }
}

impl OneOrMore {
    pub fn of(value: Val) -> Result<Self> {
        value
            .array()
            .map_or_else(|| value.expect_int().map(Self::from), |list| axes(list, |one| one.expect_int()).map(Self))
    }
}

pub fn arrays_of(arrays: Array) -> Result<Vec<Rc<NDArray>>> {
    arrays.convert("arrays", |_, value| value.expect_object())
}

/// `None` stands for all axes.
pub fn listed(axes: &Option<OneOrMore>) -> Option<&[i64]> {
    axes.as_ref().map(|axes| &axes.0[..])
}

/// An array, nested lists, or a number.
pub struct ArrayLike<'a>(pub Val<'a>);

impl<'a> FromArg<'a> for ArrayLike<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY).or(PhpType::NUMBER_OR_BOOL);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if arg.val().is_null() {
            // PHP would make it 0, with a deprecation that is mostly hidden.
            return Err(Failure::Mismatch);
        } else if !Self::accepts(arg.val()) {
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

    /// A list goes to the device of `beside`, and its numbers take the types of `guess`.
    fn guessed(&self, beside: &NDArray, guess: Guess, argument: &'static str) -> Result<Operand> {
        match (self.0.number().or_else(|| self.0.numeric_string()), self.0.array()) {
            (Some(number), _) => Ok(Operand::Number(number)),
            (_, Some(_)) => input::on(&beside.session, self.0, guess, argument).map(Operand::Array),
            _ => self.0.expect_object().map(Operand::Array),
        }
    }

    /// For arithmetic element by element.
    pub fn elementwise(&self, beside: &NDArray, argument: &'static str) -> Result<Operand> {
        self.guessed(beside, Guess::elementwise_beside(beside), argument)
    }

    /// For a comparison, and any other use of values beside those of an array.
    pub fn operand(&self, beside: &NDArray, argument: &'static str) -> Result<Operand> {
        self.guessed(beside, Guess::beside(beside), argument)
    }

    /// `operand`, with a number as an array without axes.
    pub fn values(&self, beside: &NDArray, argument: &'static str) -> Result<Rc<NDArray>> {
        Guess::beside(beside).array_of(&beside.session, self.operand(beside, argument)?)
    }

    /// For positions, masks and counts, whose type owes nothing to the array beside them.
    pub fn array(&self, beside: &NDArray, argument: &'static str) -> Result<Rc<NDArray>> {
        let guess = Guess::plain(&beside.session);
        guess.array_of(&beside.session, self.guessed(beside, guess, argument)?)
    }

    /// Where no array is at hand, lists go to the default context.
    pub fn alone(&self, argument: &'static str) -> Result<Rc<NDArray>> {
        match self.0.payload() {
            Some(array) => array,
            None => self.array(&*creation(None, None)?.full(&[], Number::Int(0))?, argument),
        }
    }

    /// `values` beside the first of the others that is an array, or else `alone`.
    pub fn among<'b>(
        &self,
        others: impl IntoIterator<Item = &'b ArrayLike<'b>>,
        argument: &'static str,
    ) -> Result<Rc<NDArray>> {
        match others.into_iter().find_map(|other| other.0.payload::<NDArray>()) {
            Some(other) => self.values(&*other?, argument),
            None => self.alone(argument),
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
            Invalid::value(argument, format!("must be one of {names}; {} given", excerpt(self.0))).into()
        })
    }
}
