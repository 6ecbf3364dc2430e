//! Arrays as nested PHP lists.

use super::NDArray;
use crate::php::bridge::*;
use crate::types::Type;

/// Nested lists, or a number for an array without axes.
pub fn to(array: &NDArray) -> Result<Value> {
    nested(array, unpack)
}

/// With null for NaN and the infinities, and a string of digits for what an int cannot hold.
pub fn for_json(array: &NDArray) -> Result<Value> {
    nested(array, unpack_for_json)
}

fn nested(array: &NDArray, unpack: fn(&Type, &[u8]) -> Result<ArrayValue>) -> Result<Value> {
    if let Some(pairs) = array.interleaved() {
        return nested(&*pairs?, unpack);
    }
    let Some((length, inner)) = array.shape.split_first() else {
        let list = unpack(&Type::scalar(array.dtype), &array.download()?)?.0;
        return Ok(list.as_val().expect_array()?.values().next().unwrap_or_default().to_value());
    };
    let advise = |failure: Failure| failure.advising("use toBytes() or save() for an array this large");
    // Up to its first empty axis an array still has lists, each holding the next level.
    let depth = array.shape.iter().position(|length| *length == 0).map_or(inner.len(), |axis| axis.saturating_sub(1));
    let nest = |element, length: &usize| {
        Type::array(element, *length).map_err(|_| Failure::TooLarge("the lists are too long".into()))
    };
    let element = inner[..depth].iter().rev().try_fold(Type::scalar(array.dtype), nest).map_err(advise)?;
    check_list_fits(&element, *length).map_err(advise)?;
    if array.size() == 0 {
        let outer = array.shape.iter().take_while(|length| **length > 0).collect::<Vec<_>>();
        return outer
            .into_iter()
            .rev()
            .try_fold(Value::list::<Value>([])?, |inner, length| Value::list(std::iter::repeat_n(inner, *length)));
    }
    Ok(unpack(&element, &array.download()?)?.0)
}
