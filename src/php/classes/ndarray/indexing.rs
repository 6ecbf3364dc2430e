//! Picking and placing values by position or by mask.

use super::arguments::{ArrayLike, index_of};
use super::{Made, NDArray};
use crate::array::Index;
use crate::php::bridge::*;
use crate::types::Input;
use std::rc::Rc;

/// An index of ints and slices, or else a mask or a list of positions.
enum Selection<'a> {
    Parts(Index),
    Chosen(ArrayLike<'a>),
}

impl<'a> FromArg<'a> for Selection<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY).or(Index::TYPE);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if is_array(arg.val()) { Ok(Self::Chosen(ArrayLike(arg.val()))) } else { Index::from_arg(arg).map(Self::Parts) }
    }
}

fn is_array(value: Val) -> bool {
    value.number().is_none() && ArrayLike::accepts(value)
}

pub fn select(array: &Rc<NDArray>, offset: Val) -> Result<Rc<NDArray>> {
    match index_of(offset) {
        Some(index) => Ok(array.index(&index?)?),
        None if is_array(offset) => Ok(array.pick(&ArrayLike(offset).array(array, "offset")?)?),
        None => Err(offset.not_a("OpenCL\\NDArray|array|string|int").map_invalid(|invalid| invalid.of("offset"))),
    }
}

callables! {
    METHODS, Throw;

    fn take[this: Rc<NDArray>](indices: ArrayLike, axis: Option<i64> = null) -> Made {
        Ok(New(this.take(&indices.array(&this, "indices")?, axis)?))
    }

    fn takeAlongAxis[this: Rc<NDArray>](indices: ArrayLike, axis: i64 = (-1)) -> Made {
        Ok(New(this.take_along_axis(&indices.array(&this, "indices")?, axis)?))
    }

    fn with[this: Rc<NDArray>](index: Selection, value: ArrayLike) -> Made {
        let value = value.operand(&this, "value")?;
        Ok(New(match index {
            Selection::Parts(index) => this.with(&index, &value),
            Selection::Chosen(chosen) => this.with_picked(&chosen.array(&this, "index")?, &value),
        }?))
    }

    fn addAt[this: Rc<NDArray>](indices: ArrayLike, values: ArrayLike) -> Made {
        Ok(New(this.add_at(&indices.array(&this, "indices")?, &values.operand(&this, "values")?)?))
    }

    fn nonzero[this: Rc<NDArray>]() -> Vec<Made> {
        Ok(super::list(this.nonzero()?))
    }
}
