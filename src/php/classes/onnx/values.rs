//! Converts between PHP's values and those of a model.

use super::super::ndarray::{NDArray, from_values};
use crate::array::{CreateOptions, MAX_DIMENSIONS, Operand, describe_shape, dtype};
use crate::onnx::{self, Labels, Text, ValueType};
use crate::php::bridge::*;
use crate::runtime::Session;
use crate::types::{Input, Invalid, Scalar};
use std::rc::Rc;

/// The most strings of one input. Rows can be shared, so a small PHP value can describe very many.
const MAX_STRINGS: usize = 1 << 24;

/// Converts what a script gives for an input to its declared type.
pub fn input(session: &Rc<Session>, declared: &ValueType, given: ValueRef) -> Result<onnx::Value> {
    match declared {
        ValueType::Tensor(dtype) => Ok(tensor(session, *dtype, given)?.into()),
        ValueType::Text => strings(session, given),
        ValueType::Optional(_) if given.is_null() => Ok(onnx::Value::Absent),
        ValueType::Optional(element) => input(session, element, given),
        ValueType::Sequence(element) => {
            let items = given.expect_array()?.convert("", |_, item| input(session, element, item))?;
            Ok(onnx::Value::Sequence(Rc::new(items)))
        }
        ValueType::Map | ValueType::Undeclared => unreachable!("such a model does not load"),
    }
}

fn tensor(session: &Rc<Session>, dtype: Scalar, given: ValueRef) -> Result<Rc<NDArray>> {
    let operand = if let Some(number) = given.number().or_else(|| given.numeric_string()) {
        Operand::Number(number)
    } else if let Some(array) = given.payload::<NDArray>().transpose()? {
        if dtype::is_complex(array.dtype) {
            return Err(Invalid::value("", "must hold real numbers").into());
        }
        Operand::Array(if array.session.is_same(session) { array } else { array.to(session)? })
    } else if given.array().is_some() {
        // Integers are read as they come, so that a fraction is refused below and not cut off.
        let options = CreateOptions { session: session.clone(), dtype: dtype::is_float(dtype).then_some(dtype) };
        Operand::Array(from_values(&options, given, None).map_err(|failure| failure.map_invalid(unnamed))?)
    } else {
        return Err(given.type_error("OpenCL\\NDArray|array|int|float|bool"));
    };
    Ok(operand.written_as(session, dtype, "")?)
}

fn unnamed(invalid: Invalid) -> Invalid {
    Invalid { argument: "", ..invalid }
}

fn strings(session: &Rc<Session>, given: ValueRef) -> Result<onnx::Value> {
    let mut shape = Vec::new();
    let mut first = Some(given);
    while let Some(list) = first.and_then(ValueRef::array).filter(|_| shape.len() < MAX_DIMENSIONS) {
        shape.push(list.len());
        first = list.values().next();
    }
    if shape
        .iter()
        .try_fold(1_usize, |size, length| size.checked_mul(*length.max(&1)))
        .is_none_or(|size| size > MAX_STRINGS)
    {
        return Err(Invalid::value("", format!("must hold at most {MAX_STRINGS} strings")).into());
    }
    let mut words = Vec::new();
    collect_strings(given, &shape, &mut words)?;
    onnx::Value::strings(session, &shape, Rc::new(words)).map_err(|error| failure("read the strings", error))
}

fn collect_strings(given: ValueRef, shape: &[usize], words: &mut Vec<Vec<u8>>) -> Result<()> {
    let Some((length, row_shape)) = shape.split_first() else {
        // PHP turns a category such as "12" into an int wherever it has been a key.
        words.push(given.int().map_or_else(|| given.expect_bytes().map(Vec::from), |int| Ok(int.to_string().into()))?);
        return Ok(());
    };
    let rows = given.expect_array()?;
    if rows.len() != *length {
        return Err(Invalid::value("", format!("must have the shape {}", describe_shape(shape))).into());
    }
    rows.convert("", |_, row| collect_strings(row, row_shape, words))
}

/// Tensors of numbers become `NDArray`s, and all else becomes PHP's arrays.
pub fn output(value: &onnx::Value) -> Result<Value> {
    match value {
        onnx::Value::Absent => Ok(Value::NULL),
        onnx::Value::Tensor(tensor) => Object(tensor.clone()).into_value(),
        onnx::Value::Text(text) => text_output(text),
        onnx::Value::Sequence(items) => Value::list(items.iter().map(output).collect::<Result<Vec<_>>>()?),
        onnx::Value::Maps(labels, rows) => maps_output(labels, rows),
    }
}

/// What one element of a PHP array takes, at most.
const ELEMENT_BYTES: usize = 40;

fn text_output(text: &Text) -> Result<Value> {
    check_memory_limit(
        text.codes.shape.iter().map(|length| *length.max(&1)).product::<usize>().saturating_mul(ELEMENT_BYTES),
    )?;
    let words = text.words.iter().map(|word| word[..].into_value()).collect::<Result<Vec<_>>>()?;
    let codes = text.codes.integers()?;
    nested(&text.codes.shape, &mut codes.into_iter().map(|code| words[code as usize].clone()))
}

fn nested(shape: &[usize], elements: &mut dyn Iterator<Item = Value>) -> Result<Value> {
    let Some((length, row_shape)) = shape.split_first() else { return Ok(elements.next().unwrap_or(Value::NULL)) };
    Value::list((0..*length).map(|_| nested(row_shape, elements)).collect::<Result<Vec<_>>>()?)
}

fn maps_output(labels: &Labels, rows: &NDArray) -> Result<Value> {
    check_memory_limit(rows.size().saturating_mul(ELEMENT_BYTES))?;
    let keys: Vec<OwnedKey> = match labels {
        Labels::Ints(ints) => ints.iter().copied().map(OwnedKey::Int).collect(),
        Labels::Strings(strings) => strings.iter().map(|string| OwnedKey::parse(string)).collect(),
    };
    let numbers = rows.numbers()?;
    let maps = numbers.chunks(keys.len()).map(|row| Value::keyed(keys.iter().cloned().zip(row.iter().copied())));
    Value::list(maps.collect::<Result<Vec<_>>>()?)
}

/// Words an error of a model as an exception. `action` completes "Cannot". A driver's failure keeps its code.
pub fn failure(action: &str, error: anyhow::Error) -> Failure {
    let message = format!("Cannot {action}: {error:#}");
    match error.downcast::<crate::cl::Error>() {
        Ok(failed @ crate::cl::Error::Failed(_)) => failed.into(),
        _ => Failure::Exception(message),
    }
}
