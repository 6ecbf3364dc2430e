//! Building arrays from PHP's own data: nested lists, rows with keys, and iterables.
//!
//! Plain nested arrays are packed in one go by a `Packer`. Anything with objects in it goes row by row through a
//! `RowBuilder`.

mod columns;
mod default_types;
mod fetch_both;
mod packer;
mod rows;

pub use default_types::DefaultTypes;

use super::class::NDArray;
use crate::array::{CreateOptions, Operand, dtype};
use crate::cl::zeroed;
use crate::php::bridge::*;
use crate::runtime::Session;
use crate::types::Invalid;
use packer::{Packer, Stop};
use rows::{RowBuilder, with_dtype};
use std::rc::Rc;

/// What a conversion is asked to do, beside its `CreateOptions`.
#[derive(Clone, Copy)]
struct Conversion<'a> {
    defaults: DefaultTypes,
    /// The keys of the columns to pick from each row.
    columns: Option<&'a [OwnedKey]>,
    /// Whether a `Traversable` among the values may be iterated, which runs a script.
    runs_iterators: bool,
}

/// Converts the `$values` of `NDArray::from()`.
pub fn from_values(options: &CreateOptions, values: ValueRef, columns: Option<&[OwnedKey]>) -> Result<Rc<NDArray>> {
    let conversion = Conversion { defaults: DefaultTypes::standard(), columns, runs_iterators: true };
    let array = convert(options, values, conversion).map_err(|failure| failure.for_argument("values"))?;
    // An empty list says nothing about its dtype, so it should have no say in that of a concatenation.
    let has_no_rows = array.size() == 0 && array.shape[0] == 0;
    if has_no_rows && options.dtype.is_none() && !values.is_instance_of::<NDArray>() {
        array.is_untyped.set(true);
    }
    Ok(array)
}

/// Converts a list that is given where an array is expected. `argument` names the parameter, for error messages.
pub fn from_operand(
    session: &Rc<Session>,
    values: ValueRef,
    defaults: DefaultTypes,
    argument: &'static str,
) -> Result<Rc<NDArray>> {
    let options = CreateOptions { session: session.clone(), dtype: None };
    let conversion = Conversion { defaults, columns: None, runs_iterators: false };
    convert(&options, values, conversion).map_err(|failure| failure.for_argument(argument))
}

/// Converts an `NDArray`, a PHP array or a `Traversable`.
fn convert(options: &CreateOptions, values: ValueRef, conversion: Conversion) -> Result<Rc<NDArray>> {
    if let Some(array) = values.payload::<NDArray>().transpose()?
        && conversion.columns.is_none()
    {
        let dtype = options.dtype.unwrap_or(array.dtype);
        return Ok(array.to(&options.session)?.astype(dtype)?);
    }
    if let Some(complex) = options.dtype
        && dtype::is_complex(complex)
    {
        let real_options = with_dtype(options, dtype::part_of(complex));
        let pairs = convert(&real_options, values, conversion)?;
        return complex_from_pairs(&pairs);
    }
    if values.array().is_some()
        && let Some(array) = from_plain_lists(options, values, conversion)?
    {
        return Ok(array);
    }
    from_rows(options, values, conversion)
}

/// Packs nested PHP arrays in one go. Returns `None` if there are objects among the values.
fn from_plain_lists(options: &CreateOptions, values: ValueRef, conversion: Conversion) -> Result<Option<Rc<NDArray>>> {
    let mut packer = Packer::new(options.dtype, conversion.defaults);
    let shape = match packer.measure(values, 0, conversion.columns) {
        Ok(shape) => shape,
        Err(Stop::Invalid(invalid)) => return Err(invalid.into()),
        Err(_) => return Ok(None),
    };
    // Packing starts again each time that a value promotes the inferred dtype.
    loop {
        let typed = with_dtype(options, packer.dtype);
        // Rows can be shared, so a small PHP value can describe a huge array.
        let byte_size = typed.check_fits(&shape)?;
        let mut bytes = zeroed(byte_size)?;
        match packer.pack(values, &mut bytes) {
            Ok(()) => {
                packer.finish()?;
                return Ok(Some(typed.of_bytes(&shape, &bytes)?));
            }
            Err(Stop::Promoted) => {}
            Err(Stop::Object) => return Ok(None),
            Err(Stop::Invalid(invalid)) => return Err(invalid.into()),
        }
    }
}

/// Builds an array row by row, from a PHP array or a `Traversable`.
fn from_rows(options: &CreateOptions, values: ValueRef, conversion: Conversion) -> Result<Rc<NDArray>> {
    let mut rows = RowBuilder::new(options, conversion.defaults, conversion.columns, conversion.runs_iterators);
    if let Some(list) = values.array() {
        rows.note_dtypes_of(list);
        for (key, row) in list.to_owned_entries() {
            rows.push(row, || Ok(key.clone()))?;
        }
    } else if let Some(mut iteration) = Iteration::of(&values.to_value())? {
        while let Some(row) = iteration.advance()? {
            let position = rows.count();
            rows.push(row, || current_key(&iteration, position))?;
        }
    }
    rows.finish()
}

/// Returns the key of an iteration's current value, or its position if the key is missing or cannot be an array's.
fn current_key(iteration: &Iteration, position: usize) -> Result<OwnedKey> {
    let key = iteration.key()?.and_then(|key| key.as_value_ref().to_key());
    Ok(key.unwrap_or(OwnedKey::Int(position as i64)))
}

/// Makes a complex array from a real one whose last axis holds the real and the imaginary parts.
fn complex_from_pairs(pairs: &Rc<NDArray>) -> Result<Rc<NDArray>> {
    let parts = match pairs.shape.last() {
        Some(2) => pairs.unstack(-1)?,
        _ if pairs.size() == 0 => vec![pairs.clone(); 2],
        _ => {
            let message = "must hold pairs [re, im] for a complex type; for real values use astype()";
            return Err(Invalid::value("", message).into());
        }
    };
    let real = Operand::Array(parts[0].clone());
    let imaginary = Operand::Array(parts[1].clone());
    Ok(NDArray::complex(&real, &imaginary, &pairs.session)?)
}
