//! The methods that get values out of an array: whole, by index, or row by row.

use super::arguments::index_of;
use super::class::NDArray;
use super::indexing::select;
use super::iterator::RowIterator;
use super::lists;
use crate::array::dtype;
use crate::php::bridge::*;
use crate::php::classes::buffer::Buffer;
use crate::runtime::Session;
use crate::types::Invalid;
use std::rc::Rc;

/// The result of `toArray()` and `item()`: nested lists, or a number.
struct ListsOrNumber(Value);

impl IntoValue for ListsOrNumber {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::NUMBER_OR_BOOL);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

/// Returns the length of the first axis. An array without axes has none, which is a `TypeError`.
fn row_count(array: &NDArray) -> Result<usize> {
    let Some(length) = array.shape.first() else {
        let message = "an array with no axes has no rows; use item()".into();
        return Err(Invalid { argument: "", wrong_type: true, message }.into());
    };
    Ok(*length)
}

callables! {
    METHODS, Throw;

    fn toArray[this: Rc<NDArray>]() -> ListsOrNumber {
        lists::to_lists(&this).map(ListsOrNumber)
    }

    fn toBytes[this: Rc<NDArray>]() -> ZendString {
        this.refuse_gradient("toBytes()")?;
        this.read_into(0, &mut [])?;
        let bytes = ZendString::written(this.byte_size(), |bytes| Ok(this.read_into(0, bytes)?));
        bytes.map_err(|failure| failure.with_advice("save() streams an array of any size"))
    }

    fn toBuffer[this: Rc<NDArray>]() -> Object<Buffer> {
        let mem = this.to_buffer()?;
        let ty = dtype::in_kernels(this.dtype);
        let buffer = Buffer::of(this.session.clone(), mem, ty, this.size());
        Ok(Object::of(buffer))
    }

    fn to[this: Rc<NDArray>](context: Instance<Session>) -> Object<NDArray> {
        Ok(Object(this.to(&context.pinned())?))
    }

    fn item[this: Rc<NDArray>]() -> ListsOrNumber {
        if this.size() == 1 && dtype::is_complex(this.dtype) {
            // PHP has no complex numbers, so the item is the pair of its parts.
            let scalar = this.squeeze(None)?;
            return lists::to_lists(&scalar).map(ListsOrNumber);
        }
        let number = this.item()?;
        number.into_value().map(ListsOrNumber)
    }

    fn context[this: Rc<NDArray>]() -> Object<Session> {
        Ok(Object(this.session.original()))
    }

    fn eval[this: ValueRef]() -> SameObject<NDArray> {
        let array = this.expect_object::<NDArray>()?;
        array.evaluate()?;
        array.session.flush()?;
        Ok(SameObject::new(this))
    }

    fn stopGradient[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.stop_gradient()?))
    }

    fn count[this: Rc<NDArray>]() -> usize {
        row_count(&this)
    }

    fn getIterator[this: Rc<NDArray>]() -> Object<RowIterator> {
        // This refuses an array without axes.
        row_count(&this)?;
        Ok(Object::of(RowIterator::of(this)))
    }

    fn offsetGet[this: Rc<NDArray>](offset: ValueRef) -> Object<NDArray> {
        select(&this, offset).map(Object)
    }

    fn offsetExists[this: Rc<NDArray>](offset: ValueRef) -> bool {
        let exists = match index_of(offset) {
            Some(Ok(index)) => index.fits(&this.shape),
            Some(Err(_)) => false,
            None => select(&this, offset).is_ok(),
        };
        Ok(exists)
    }

    fn offsetSet[_this: ValueRef](offset: ValueRef, value: ValueRef) -> () {
        let _ = (offset, value);
        Err(Failure::PlainError(NDArray::IMMUTABLE_MESSAGE.into()))
    }

    fn offsetUnset[_this: ValueRef](offset: ValueRef) -> () {
        let _ = offset;
        Err(Failure::PlainError(NDArray::IMMUTABLE_MESSAGE.into()))
    }

    fn __toString[this: Rc<NDArray>]() -> String {
        Ok(this.to_text()?)
    }
}
