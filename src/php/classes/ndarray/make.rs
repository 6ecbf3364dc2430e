//! The static methods that make an array.

use super::arguments::{ArrayLike, Lengths, Word, arrays_of, creation};
use super::{DType, Made, NDArray, input, list};
use crate::array::{CreateOptions, Operand, Shape};
use crate::php::bridge::*;
use crate::php::classes::Buffer;
use crate::runtime::Session;
use crate::types::{Invalid, Number, Scalar, Type};
use std::rc::Rc;

type Context<'a> = Option<Instance<'a, Session>>;

/// The buffer's elements, with an axis for each array dimension and one for a vector's lanes.
fn layout(buffer: &Buffer) -> Result<(Shape, Scalar)> {
    let (mut shape, mut ty) = (Shape::from_elem(buffer.count, 1), &buffer.ty);
    while let Type::Array(array) = ty {
        shape.push(array.length);
        ty = &array.element;
    }
    match *ty {
        Type::Number(scalar, lanes) if lanes != 3 => {
            shape.extend((lanes > 1).then_some(usize::from(lanes)));
            Ok((shape, scalar))
        }
        _ => Err(Invalid::value("buffer", format!("must hold numbers with no padding, {} given", buffer.ty)).into()),
    }
}

fn like(array: &NDArray, dtype: Option<DType>, value: Number) -> Result<Made> {
    let creation =
        CreateOptions { session: array.session.clone(), dtype: Some(dtype.map_or(array.dtype, |case| case.0)) };
    Ok(New(creation.full(&array.shape, value)?))
}

callables! {
    METHODS, Throw;

    fn from(values: Iterable, dtype: Option<DType> = null, context: Context = null, columns: Option<Array> = null) -> Made {
        let name = |_, name: Val| name.to_key().ok_or_else(|| name.not_a("string|int"));
        let columns: Option<Vec<_>> = columns.map(|names| names.convert("columns", name)).transpose()?;
        input::from(&creation(dtype, context)?, values.0, columns.as_deref()).map(New)
    }

    fn fromBuffer(buffer: Instance<Buffer>, shape: Option<Lengths> = null) -> Made {
        let (own_shape, scalar) = layout(&buffer)?;
        let creation = CreateOptions { session: buffer.session.clone(), dtype: Some(scalar) };
        let shape = shape.map_or(own_shape, |shape| shape.0);
        Ok(New(creation.of_buffer(&shape, &buffer.region)?))
    }

    fn zeros(shape: Lengths, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(creation(dtype, context)?.full(&shape.0, Number::Float(0.0))?))
    }

    fn ones(shape: Lengths, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(creation(dtype, context)?.full(&shape.0, Number::Float(1.0))?))
    }

    fn full(shape: Lengths, value: Number, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(creation(dtype, context)?.full(&shape.0, value)?))
    }

    fn empty(shape: Lengths, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(creation(dtype, context)?.full(&shape.0, Number::Float(0.0))?))
    }

    fn zerosLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Made {
        like(&this, dtype, Number::Int(0))
    }

    fn onesLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Made {
        like(&this, dtype, Number::Int(1))
    }

    fn emptyLike[this: Rc<NDArray>](dtype: Option<DType> = null) -> Made {
        like(&this, dtype, Number::Int(0))
    }

    fn fullLike[this: Rc<NDArray>](fillValue: Number, dtype: Option<DType> = null) -> Made {
        if dtype.is_none() {
            Operand::Number(fillValue).written_as(&this.session, this.dtype, "fillValue")?;
        }
        like(&this, dtype, fillValue)
    }

    fn complex(re: ArrayLike, im: ArrayLike) -> Made {
        let beside = if im.0.payload::<NDArray>().is_some() { im.alone("im") } else { re.alone("re") }?;
        Ok(New(NDArray::complex(&re.elementwise(&beside, "re")?, &im.elementwise(&beside, "im")?, &beside.session)?))
    }

    fn meshgrid(arrays: Array, indexing: Word = {"xy"}) -> Vec<Made> {
        Ok(list(NDArray::meshgrid(&arrays_of(arrays)?, indexing.among("indexing", [("xy", true), ("ij", false)])?)?))
    }

    fn permutation(n: usize, seed: Option<i64> = null, context: Context = null) -> Made {
        Ok(New(creation(None, context)?.shuffling_keys(n, seed)?.argsort(0, false)?))
    }

    fn eye(
        rows: usize, columns: Option<usize> = null, k: i64 = 0, dtype: Option<DType> = null, context: Context = null,
    ) -> Made {
        Ok(New(creation(dtype, context)?.eye(rows, columns.unwrap_or(rows), k)?))
    }

    fn arange(
        start: Real, stop: Option<Real> = null, step: Real = {1}, dtype: Option<DType> = null, context: Context = null,
    ) -> Made {
        let (start, stop) = stop.map_or((Number::Int(0), start.0), |stop| (start.0, stop.0));
        Ok(New(creation(dtype, context)?.arange(start, stop, step.0)?))
    }

    fn linspace(
        start: f64, stop: f64, num: usize = 50, endpoint: bool = true, dtype: Option<DType> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(creation(dtype, context)?.linspace(start, stop, num, endpoint)?))
    }

    fn uniform(
        shape: Lengths, min: f64 = 0.0, max: f64 = 1.0, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(creation(dtype, context)?.uniform(&shape.0, min, max, seed)?))
    }

    fn normal(
        shape: Lengths, mean: f64 = 0.0, std: f64 = 1.0, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(creation(dtype, context)?.normal(&shape.0, mean, std, seed)?))
    }

    fn integers(
        shape: Lengths, min: i64, max: i64, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(creation(dtype, context)?.integers(&shape.0, min, max, seed)?))
    }
}
