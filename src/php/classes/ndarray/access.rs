//! Getting values out of an array: whole, by index, or row by row.

use super::arguments::index_of;
use super::indexing::select;
use super::iterator::Rows;
use super::{Made, NDArray, lists};
use crate::array::{Index, dtype};
use crate::php::bridge::*;
use crate::php::classes::Buffer;
use crate::php::classes::buffer::read_string;
use crate::runtime::Session;
use crate::types::Invalid;
use std::rc::Rc;

/// `toArray()`'s result.
struct Nested(Value);

impl IntoValue for Nested {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::NUMBER_OR_BOOL);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

fn length(array: &NDArray) -> Result<usize> {
    let message = "an array with no axes has no rows; use item()".into();
    Ok(*array.shape.first().ok_or(Invalid { argument: "", wrong_type: true, message })?)
}

callables! {
    METHODS, Throw;

    fn toArray[this: Rc<NDArray>]() -> Nested {
        lists::to(&this).map(Nested)
    }

    fn toBytes[this: Rc<NDArray>]() -> Str {
        let bytes = read_string(&this.session.queue, this.window(0, this.byte_size())?);
        bytes.map_err(|failure| failure.advising("save() streams an array of any size"))
    }

    fn toBuffer[this: Rc<NDArray>]() -> New<Buffer> {
        let (mem, ty) = (this.to_buffer()?, dtype::in_kernels(this.dtype));
        Ok(New::of(Buffer::of(this.session.clone(), mem, ty, this.size())))
    }

    fn to[this: Rc<NDArray>](context: Instance<Session>) -> Made {
        Ok(New(this.to(&context)?))
    }

    fn item[this: Rc<NDArray>]() -> Nested {
        match this.size() == 1 && dtype::is_complex(this.dtype) {
            true => lists::to(&*this.squeeze(None)?),
            false => this.item()?.into_value(),
        }
        .map(Nested)
    }

    fn context[this: Rc<NDArray>]() -> New<Session> {
        Ok(New(this.session.clone()))
    }

    fn eval[this: Val]() -> Same<NDArray> {
        let array = this.expect_object::<NDArray>()?;
        array.evaluate()?;
        // Some drivers start nothing until they are told to.
        array.session.queue.flush()?;
        Ok(Same::new(this))
    }

    fn count[this: Rc<NDArray>]() -> usize {
        length(&this)
    }

    fn getIterator[this: Rc<NDArray>]() -> New<Rows> {
        length(&this).map(|_| New::of(Rows::of(this)))
    }

    fn offsetGet[this: Rc<NDArray>](offset: Val) -> Made {
        select(&this, offset).map(New)
    }

    fn offsetExists[this: Rc<NDArray>](offset: Val) -> bool {
        let fits = |index: Result<Index>| index.is_ok_and(|index| index.fits(&this.shape));
        Ok(index_of(offset).map_or_else(|| select(&this, offset).is_ok(), fits))
    }

    fn offsetSet[_this: Val](offset: Val, value: Val) -> () {
        let _ = (offset, value);
        Err(Failure::Misuse(NDArray::NO_WRITING.into()))
    }

    fn offsetUnset[_this: Val](offset: Val) -> () {
        let _ = offset;
        Err(Failure::Misuse(NDArray::NO_WRITING.into()))
    }

    fn __toString[this: Rc<NDArray>]() -> String {
        Ok(this.to_text()?)
    }
}
