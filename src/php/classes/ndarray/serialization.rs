//! The methods behind `json_encode()`, `serialize()`, `unserialize()` and `var_export()`.

use super::arguments::{ShapeArg, create_options};
use super::class::NDArray;
use super::input;
use super::lists;
use crate::array::{CreateOptions, Shape, dtype};
use crate::php::bridge::*;
use crate::types::{Invalid, Scalar};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use std::rc::Rc;

/// The version of the serialized form.
const FORMAT_VERSION: i64 = 1;

/// Downloads the array's bytes, and encodes them in Base64.
fn to_base64(array: &NDArray) -> Result<ZendString> {
    let length = 4 * array.byte_size().div_ceil(3);
    check_memory_limit(length).map_err(|failure| failure.with_advice("save() streams an array of any size"))?;
    array.refuse_gradient("serialize()")?;
    let text = BASE64.encode(array.download()?);
    ZendString::new(text.as_bytes())
}

/// Returns a field that a serialized or exported array must have.
fn required_field<'a>(data: Array<'a>, name: &'static str) -> Result<ValueRef<'a>> {
    data.get(name).ok_or_else(|| Invalid::value(name, "is missing").into())
}

/// Reads a stored dtype, which is a case of `DType` in an export and a name in the serialized form.
fn stored_dtype(value: ValueRef) -> Result<Scalar> {
    match EnumCase::of(value) {
        Some(EnumCase(dtype)) => Ok(dtype),
        None => Ok(dtype::named(value.expect_bytes()?)?),
    }
}

/// Reads the shape and the dtype of a serialized or exported array.
fn stored_header(data: Array) -> Result<(Shape, CreateOptions)> {
    let shape = required_field(data, "shape")?;
    let ShapeArg(shape) =
        shape.expect_array().and_then(ShapeArg::of).map_err(|failure| failure.for_argument("shape"))?;
    let dtype = required_field(data, "dtype")?;
    let dtype = stored_dtype(dtype).map_err(|failure| failure.for_argument("dtype"))?;
    let options = create_options(Some(EnumCase(dtype)), None)?;
    Ok((shape, options))
}

/// Rebuilds an array from the data that `__unserialize()` receives.
fn unserialize(data: Array) -> Result<Rc<NDArray>> {
    let invalid = |part, problem: &str| Failure::from(Invalid::value(part, problem));
    match data.get("version").and_then(ValueRef::int) {
        Some(FORMAT_VERSION) => {}
        Some(other) => {
            return Err(invalid("format", &format!("has version {other}, and this release reads {FORMAT_VERSION}")));
        }
        None => return Err(invalid("version", "is missing")),
    }
    let (shape, options) = stored_header(data)?;
    let text = data.get("bytes").and_then(ValueRef::bytes).ok_or_else(|| invalid("bytes", "are missing"))?;
    let bytes = BASE64.decode(text).map_err(|_| invalid("bytes", "are not in Base64"))?;
    Ok(options.of_bytes(&shape, &bytes)?)
}

/// Rewords a failure of `unserialize` as PHP's own classes word theirs.
fn invalid_serialization_data(failure: Failure) -> Failure {
    let Failure::Core(crate::cl::Error::Invalid(invalid)) = failure else { return failure };
    let Invalid { argument, message, .. } = *invalid;
    Failure::Exception(format!("Invalid serialization data for {} object: its {argument} {message}", NDArray::NAME))
}

callables! {
    METHODS, Throw;

    fn jsonSerialize[this: Rc<NDArray>]() -> Value {
        lists::to_json_lists(&this)
    }

    fn __serialize[this: Rc<NDArray>]() -> ArrayValue {
        let data = [
            ("version", FORMAT_VERSION.into_value()?),
            ("dtype", dtype::name(this.dtype).into_value()?),
            ("shape", Value::list(this.shape.iter().copied())?),
            // The bytes are encoded, since queues and text columns would not take them as they are.
            ("bytes", to_base64(&this)?.into_value()?),
        ];
        Value::map(data).map(ArrayValue)
    }

    fn __unserialize[this: Uninitialized<NDArray>](data: Array) -> () {
        let array = unserialize(data).map_err(invalid_serialization_data)?;
        this.initialize(array)
    }

    fn __set_state(properties: Array) -> Object<NDArray> {
        let (shape, options) = stored_header(properties)?;
        // The values go into one more list, since those of an array without axes are a bare number.
        let values = properties.get("values").unwrap_or_default().to_value();
        let wrapped = Value::list([values])?;
        let array = input::from_values(&options, wrapped.as_value_ref(), None)?;
        let lengths: Vec<_> = shape.iter().map(|length| *length as i64).collect();
        Ok(Object(array.reshape(&lengths)?))
    }
}
