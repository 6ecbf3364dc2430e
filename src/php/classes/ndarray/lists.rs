//! Arrays from and to nested PHP lists.

use super::NDArray;
use crate::array::{MAX_DIMENSIONS, Maker, Shape, dtype};
use crate::cl::zeroed;
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Lane, Number, Scalar, Type, with_lane};
use std::rc::Rc;

type Outcome<T> = std::result::Result<T, Invalid>;

/// The lengths along the first elements. The rest are held to them later.
fn shape_of(values: Array) -> Outcome<(Shape, Option<Number>)> {
    let (mut shape, mut level) = (Shape::new(), values);
    loop {
        shape.push(level.len());
        let first = level.values().next();
        match first.and_then(Val::array) {
            Some(_) if shape.len() == MAX_DIMENSIONS => {
                return Err(Invalid::value("", format!("must nest at most {MAX_DIMENSIONS} levels deep")));
            }
            Some(inner) => level = inner,
            None => return Ok((shape, first.and_then(Val::number))),
        }
    }
}

/// Why packing stopped.
enum Stop {
    /// A value is of a higher kind than the guessed type.
    Needs(Scalar),
    Invalid(Invalid),
}

fn pack<L: Lane>(
    values: Array,
    shape: &[usize],
    out: &mut [u8],
    dtype: Scalar,
    guessed: bool,
) -> std::result::Result<(), Stop> {
    let ragged =
        |problem: String| Stop::Invalid(Invalid::value("", format!("{problem}: the rows must all have one shape")));
    if values.len() != shape[0] {
        return Err(ragged(format!("has {} elements where {} were expected", values.len(), shape[0])));
    }
    let at = |index: usize, stop| match stop {
        Stop::Invalid(invalid) => Stop::Invalid(invalid.within(format_args!("[{index}]"))),
        other => other,
    };
    if shape.len() > 1 {
        let size = out.len() / shape[0];
        return values.values().enumerate().try_for_each(|(index, row)| {
            let row = row.array().ok_or_else(|| at(index, ragged("is no list".into())))?;
            pack::<L>(row, &shape[1..], &mut out[index * size..][..size], dtype, guessed)
                .map_err(|stop| at(index, stop))
        });
    }
    for (index, (value, slot)) in values.values().zip(out.chunks_exact_mut(size_of::<L>())).enumerate() {
        let Some(number) = value.number() else {
            let wrong = Stop::Invalid(Invalid::wrong_type("", "int|float|bool", &value.type_name()));
            return Err(at(
                index,
                if value.array().is_some() { ragged("is a list where a number was expected".into()) } else { wrong },
            ));
        };
        if guessed && dtype::promote_weak(dtype, number) != dtype {
            return Err(Stop::Needs(dtype::of_number(number)));
        }
        let Some(lane) = L::encode(dtype::coerce(dtype, number)) else {
            let message = format!("must be {} for {}, {number} given", dtype.range(), dtype::name(dtype));
            return Err(at(index, Stop::Invalid(Invalid::value("", message))));
        };
        slot.copy_from_slice(bytemuck::bytes_of(&lane));
    }
    Ok(())
}

/// With no type asked for, the first value's is tried, and a higher one if a later value needs it.
fn convert(maker: &Maker, values: Array, float: Scalar) -> Result<Rc<NDArray>> {
    let (shape, first) = shape_of(values)?;
    let mut guess = first.map_or(Scalar::Float, dtype::of_number);
    loop {
        let dtype = maker.dtype.unwrap_or(if guess == Scalar::Float { float } else { guess });
        let typed = Maker { session: maker.session.clone(), dtype: Some(dtype) };
        // Rows can be shared, so a small PHP value can describe a huge array.
        let mut bytes = zeroed(typed.check_fits(&shape)?)?;
        match with_lane!(dtype, L => pack::<L>(values, &shape, &mut bytes, dtype, maker.dtype.is_none())) {
            Ok(()) => return Ok(typed.of_bytes(&shape, &bytes)?),
            Err(Stop::Needs(higher)) => guess = higher,
            Err(Stop::Invalid(invalid)) => return Err(invalid.into()),
        }
    }
}

pub fn from(maker: &Maker, values: Array) -> Result<Rc<NDArray>> {
    convert(maker, values, Scalar::Float).map_err(|failure| failure.map_invalid(|invalid| invalid.of("values")))
}

pub fn beside(other: &NDArray, values: Array, argument: &'static str) -> Result<Rc<NDArray>> {
    let float = if other.dtype == Scalar::Double { Scalar::Double } else { Scalar::Float };
    let converted = convert(&Maker { session: other.session.clone(), dtype: None }, values, float);
    converted.map_err(|failure| failure.map_invalid(|invalid| invalid.of(argument)))
}

/// Nested lists, or a number for an array without axes.
pub fn to(array: &NDArray) -> Result<Value> {
    let Some((length, inner)) = array.shape.split_first() else { return array.item()?.into_value() };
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
