//! Converting arrays to nested PHP lists.

use super::class::NDArray;
use crate::php::bridge::*;
use crate::types::Type;

/// A function that turns bytes into a list of values.
type Unpack = fn(&Type, &[u8]) -> Result<ArrayValue>;

/// Returns the array as nested lists, or as a number if it has no axes.
pub fn to_lists(array: &NDArray) -> Result<Value> {
    nested(array, unpack)
}

/// Returns what `to_lists` does, in a form that JSON can hold.
///
/// NaN and the infinities become null, and an integer that an int cannot hold becomes a string of digits.
pub fn to_json_lists(array: &NDArray) -> Result<Value> {
    nested(array, unpack_for_json)
}

/// Downloads the array, and has `unpack` turn its bytes into nested lists.
fn nested(array: &NDArray, unpack: Unpack) -> Result<Value> {
    // A complex array becomes a real one whose last axis holds the two parts.
    if let Some(pairs) = array.interleaved() {
        return nested(&*pairs?, unpack);
    }
    let Some(&row_count) = array.shape.first() else { return only_element(array, unpack) };
    let advise = |failure: Failure| failure.with_advice("use toBytes() or save() for an array this large");
    let row_type = row_type(array).map_err(advise)?;
    check_list_fits(&row_type, row_count).map_err(advise)?;
    if array.size() == 0 {
        return empty_lists(&array.shape);
    }
    let bytes = array.download()?;
    Ok(unpack(&row_type, &bytes)?.0)
}

/// Returns the element of an array without axes.
fn only_element(array: &NDArray, unpack: Unpack) -> Result<Value> {
    let bytes = array.download()?;
    let ArrayValue(list) = unpack(&Type::scalar(array.dtype), &bytes)?;
    let element = list.as_value_ref().expect_array()?.values().next();
    Ok(element.unwrap_or_default().to_value())
}

/// Returns the C array type of one row, such as `float[3][4]` for the shape `[2, 3, 4]`.
///
/// An empty array still has lists up to its first empty axis, so its type has the axes before that one.
fn row_type(array: &NDArray) -> Result<Type> {
    let end = array.shape.iter().position(|length| *length == 0).unwrap_or(array.shape.len());
    let mut ty = Type::scalar(array.dtype);
    for axis in (1..end).rev() {
        ty = Type::array(ty, array.shape[axis]).map_err(|_| Failure::TooLarge("the lists are too long".into()))?;
    }
    Ok(ty)
}

/// Returns the nested lists of an array with no elements, such as `[[], []]` for the shape `[2, 0]`.
fn empty_lists(shape: &[usize]) -> Result<Value> {
    let outer_axes = shape.iter().take_while(|length| **length > 0).count();
    let mut lists = Value::list::<Value>([])?;
    for &length in shape[..outer_axes].iter().rev() {
        lists = Value::list(std::iter::repeat_n(lists, length))?;
    }
    Ok(lists)
}
