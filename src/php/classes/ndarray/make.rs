//! The static methods that make an array.

use super::arguments::{Lengths, maker};
use super::{DType, Made, input};
use crate::array::{Maker, Shape};
use crate::php::bridge::*;
use crate::php::classes::Buffer;
use crate::runtime::Session;
use crate::types::{Invalid, Number, Scalar, Type};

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

callables! {
    METHODS, Throw;

    fn from(values: Iterable, dtype: Option<DType> = null, context: Context = null, columns: Option<Array> = null) -> Made {
        let name = |_, name: Val| name.to_key().ok_or_else(|| name.not_a("string|int"));
        let columns: Option<Vec<_>> = columns.map(|names| names.convert("columns", name)).transpose()?;
        input::from(&maker(dtype, context)?, values.0, columns.as_deref()).map(New)
    }

    fn fromBuffer(buffer: Instance<Buffer>, shape: Option<Lengths> = null) -> Made {
        let (own_shape, scalar) = layout(&buffer)?;
        let maker = Maker { session: buffer.session.clone(), dtype: Some(scalar) };
        let shape = shape.map_or(own_shape, |shape| shape.0);
        Ok(New(maker.of_buffer(&shape, &buffer.region)?))
    }

    fn zeros(shape: Lengths, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(maker(dtype, context)?.full(&shape.0, Number::Float(0.0))?))
    }

    fn ones(shape: Lengths, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(maker(dtype, context)?.full(&shape.0, Number::Float(1.0))?))
    }

    fn full(shape: Lengths, value: Number, dtype: Option<DType> = null, context: Context = null) -> Made {
        Ok(New(maker(dtype, context)?.full(&shape.0, value)?))
    }

    fn eye(
        rows: usize, columns: Option<usize> = null, k: i64 = 0, dtype: Option<DType> = null, context: Context = null,
    ) -> Made {
        Ok(New(maker(dtype, context)?.eye(rows, columns.unwrap_or(rows), k)?))
    }

    fn arange(
        start: Real, stop: Option<Real> = null, step: Real = {1}, dtype: Option<DType> = null, context: Context = null,
    ) -> Made {
        let (start, stop) = stop.map_or((Number::Int(0), start.0), |stop| (start.0, stop.0));
        Ok(New(maker(dtype, context)?.arange(start, stop, step.0)?))
    }

    fn linspace(
        start: f64, stop: f64, num: usize = 50, endpoint: bool = true, dtype: Option<DType> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(maker(dtype, context)?.linspace(start, stop, num, endpoint)?))
    }

    fn uniform(
        shape: Lengths, min: f64 = 0.0, max: f64 = 1.0, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(maker(dtype, context)?.uniform(&shape.0, min, max, seed)?))
    }

    fn normal(
        shape: Lengths, mean: f64 = 0.0, std: f64 = 1.0, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(maker(dtype, context)?.normal(&shape.0, mean, std, seed)?))
    }

    fn integers(
        shape: Lengths, min: i64, max: i64, dtype: Option<DType> = null, seed: Option<i64> = null,
        context: Context = null,
    ) -> Made {
        Ok(New(maker(dtype, context)?.integers(&shape.0, min, max, seed)?))
    }
}
