//! The methods that read and replace values by position or by mask.

use super::arguments::index_of;
use super::array_like::ArrayLike;
use super::class::{NDArray, object_list};
use crate::array::Index;
use crate::php::bridge::*;
use std::rc::Rc;

/// A parameter that selects elements, in either of NumPy's two ways.
enum Selection<'a> {
    /// Basic indexing, by ints and slices.
    Basic(Index),
    /// Advanced indexing, by a mask or a list of positions.
    Advanced(ArrayLike<'a>),
}

impl<'a> FromArg<'a> for Selection<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY).or(Index::TYPE);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if ArrayLike::is_array(arg.value()) {
            return Ok(Self::Advanced(ArrayLike(arg.value())));
        }
        Index::from_arg(arg).map(Self::Basic)
    }
}

/// Implements `$array[$offset]`.
pub fn select(array: &Rc<NDArray>, offset: ValueRef) -> Result<Rc<NDArray>> {
    if let Some(index) = index_of(offset) {
        return Ok(array.index(&index?)?);
    }
    if !ArrayLike::is_array(offset) {
        return Err(offset.type_error("OpenCL\\NDArray|array|string|int").for_argument("offset"));
    }
    let selector = ArrayLike(offset).to_array_on(array, "offset")?;
    Ok(array.pick(&selector)?)
}

callables! {
    METHODS, Throw;

    fn take[this: Rc<NDArray>](indices: ArrayLike, axis: Option<i64> = null) -> Object<NDArray> {
        let indices = indices.to_array_on(&this, "indices")?;
        Ok(Object(this.take(&indices, axis)?))
    }

    fn takeAlongAxis[this: Rc<NDArray>](indices: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let indices = indices.to_array_on(&this, "indices")?;
        Ok(Object(this.take_along_axis(&indices, axis)?))
    }

    fn with[this: Rc<NDArray>](index: Selection, value: ArrayLike) -> Object<NDArray> {
        let value = value.to_operand(&this, "value")?;
        let updated = match index {
            Selection::Basic(index) => this.with(&index, &value)?,
            Selection::Advanced(selector) => {
                let selector = selector.to_array_on(&this, "index")?;
                this.with_picked(&selector, &value)?
            }
        };
        Ok(Object(updated))
    }

    fn addAt[this: Rc<NDArray>](indices: ArrayLike, values: ArrayLike) -> Object<NDArray> {
        let indices = indices.to_array_on(&this, "indices")?;
        let values = values.to_operand(&this, "values")?;
        Ok(Object(this.add_at(&indices, &values)?))
    }

    fn nonzero[this: Rc<NDArray>]() -> Vec<Object<NDArray>> {
        Ok(object_list(this.nonzero()?))
    }
}
