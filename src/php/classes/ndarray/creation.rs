//! The methods that create an array, such as `from()`, `zeros()` and `arange()`.

use super::arguments::{ContextArg, Keyword, ShapeArg, arrays_of, create_options};
use super::array_like::ArrayLike;
use super::class::{DType, NDArray, object_list};
use super::input;
use crate::array::{CreateOptions, Operand, Shape};
use crate::php::bridge::*;
use crate::php::classes::buffer::Buffer;
use crate::types::{Invalid, Number, Scalar, Type};
use std::rc::Rc;

/// Makes an `Int64` array on the default context, from its rows one after the other.
pub fn int64_matrix(shape: [usize; 2], values: &[i64]) -> Result<Object<NDArray>> {
    let options = create_options(Some(EnumCase(Scalar::Long)), None)?;
    Ok(Object(options.of_bytes(&shape, bytemuck::cast_slice(values))?))
}

/// Returns the shape and the dtype of a buffer's elements.
///
/// Beside the buffer's own axis there is one for each dimension of a C array, and one for a vector's components.
fn layout(buffer: &Buffer) -> Result<(Shape, Scalar)> {
    let mut shape = Shape::from_elem(buffer.count, 1);
    let mut ty = &buffer.ty;
    while let Type::Array(array) = ty {
        shape.push(array.length);
        ty = &array.element;
    }
    match *ty {
        // A vector of three is padded to four.
        Type::Number(scalar, lanes) if lanes != 3 => {
            if lanes > 1 {
                shape.push(usize::from(lanes));
            }
            Ok((shape, scalar))
        }
        _ => Err(Invalid::value("buffer", format!("must hold numbers with no padding, {} given", buffer.ty)).into()),
    }
}

/// Makes an array that is filled with `value`, with the shape, the context and by default the dtype of `array`.
fn full_like(array: &NDArray, dtype: Option<DType>, value: Number) -> Result<Object<NDArray>> {
    let dtype = dtype.map_or(array.dtype, |case| case.0);
    let options = CreateOptions { session: array.session.clone(), dtype: Some(dtype) };
    Ok(Object(options.full(&array.shape, value)?))
}

/// Reads one element of `from()`'s `$columns`.
fn column_key(name: ValueRef) -> Result<OwnedKey> {
    name.to_key().ok_or_else(|| name.type_error("string|int"))
}

callables! {
    METHODS, Throw;

    fn from(
        values: Iterable,
        dtype: Option<DType> = null,
        context: ContextArg = null,
        columns: Option<Array> = null,
    ) -> Object<NDArray> {
        let columns: Option<Vec<_>> = match columns {
            Some(names) => Some(names.convert("columns", |_, name| column_key(name))?),
            None => None,
        };
        let options = create_options(dtype, context)?;
        input::from_values(&options, values.0, columns.as_deref()).map(Object)
    }

    fn fromBuffer(buffer: Instance<Buffer>, shape: Option<ShapeArg> = null) -> Object<NDArray> {
        let (own_shape, scalar) = layout(&buffer)?;
        let options = CreateOptions { session: buffer.session.pinned(), dtype: Some(scalar) };
        let shape = shape.map_or(own_shape, |shape| shape.0);
        Ok(Object(options.of_buffer(&shape, &buffer.region)?))
    }

    fn zeros(shape: ShapeArg, dtype: Option<DType> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.full(&shape.0, Number::Float(0.0))?))
    }

    fn ones(shape: ShapeArg, dtype: Option<DType> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.full(&shape.0, Number::Float(1.0))?))
    }

    fn full(
        shape: ShapeArg,
        value: Number,
        dtype: Option<DType> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.full(&shape.0, value)?))
    }

    fn empty(shape: ShapeArg, dtype: Option<DType> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.full(&shape.0, Number::Float(0.0))?))
    }

    fn zerosLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Object<NDArray> {
        full_like(&this, dtype, Number::Int(0))
    }

    fn onesLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Object<NDArray> {
        full_like(&this, dtype, Number::Int(1))
    }

    fn emptyLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Object<NDArray> {
        full_like(&this, dtype, Number::Int(0))
    }

    fn fullLike[this: Rc<NDArray>](fillValue: Number, dtype: Option<DType> = null) -> Object<NDArray> {
        if dtype.is_none() {
            // This refuses a value that the array's own dtype cannot hold.
            Operand::Number(fillValue).written_as(&this.session, this.dtype, "fillValue")?;
        }
        full_like(&this, dtype, fillValue)
    }

    fn complex(re: ArrayLike, im: ArrayLike) -> Object<NDArray> {
        let peer = if im.0.is_instance_of::<NDArray>() { im.to_array("im")? } else { re.to_array("re")? };
        let real = re.to_arithmetic_operand(&peer, "re")?;
        let imaginary = im.to_arithmetic_operand(&peer, "im")?;
        Ok(Object(NDArray::complex(&real, &imaginary, &peer.session)?))
    }

    fn meshgrid(arrays: Array, indexing: Keyword = {"xy"}) -> Vec<Object<NDArray>> {
        let arrays = arrays_of(arrays)?;
        let is_cartesian = indexing.choose("indexing", [("xy", true), ("ij", false)])?;
        Ok(object_list(NDArray::meshgrid(&arrays, is_cartesian)?))
    }

    fn permutation(n: usize, seed: Option<i64> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(None, context)?;
        let random_keys = options.shuffling_keys(n, seed)?;
        let descending = false;
        Ok(Object(random_keys.argsort(0, descending)?))
    }

    fn eye(
        rows: usize,
        columns: Option<usize> = null,
        k: i64 = 0,
        dtype: Option<DType> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.eye(rows, columns.unwrap_or(rows), k)?))
    }

    fn arange(
        start: IntOrFloat,
        stop: Option<IntOrFloat> = null,
        step: IntOrFloat = {1},
        dtype: Option<DType> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let (start, stop) = match stop {
            Some(stop) => (start.0, stop.0),
            None => (Number::Int(0), start.0),
        };
        let options = create_options(dtype, context)?;
        Ok(Object(options.arange(start, stop, step.0)?))
    }

    fn linspace(
        start: f64,
        stop: f64,
        num: usize = 50,
        endpoint: bool = true,
        dtype: Option<DType> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.linspace(start, stop, num, endpoint)?))
    }

    fn uniform(
        shape: ShapeArg,
        min: f64 = 0.0,
        max: f64 = 1.0,
        dtype: Option<DType> = null,
        seed: Option<i64> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.uniform(&shape.0, min, max, seed)?))
    }

    fn normal(
        shape: ShapeArg,
        mean: f64 = 0.0,
        std: f64 = 1.0,
        dtype: Option<DType> = null,
        seed: Option<i64> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.normal(&shape.0, mean, std, seed)?))
    }

    fn integers(
        shape: ShapeArg,
        min: i64,
        max: i64,
        dtype: Option<DType> = null,
        seed: Option<i64> = null,
        context: ContextArg = null,
    ) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        Ok(Object(options.integers(&shape.0, min, max, seed)?))
    }
}
