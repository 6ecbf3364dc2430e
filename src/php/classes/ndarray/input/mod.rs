//! Arrays from PHP's own data: lists, rows with keys, and iterables.

mod columns;
mod guess;
mod packer;
mod rows;

use super::NDArray;
use crate::array::{CreateOptions, Operand, dtype};
use crate::cl::zeroed;
use crate::php::bridge::*;
use crate::runtime::Session;
use crate::types::Invalid;
pub use guess::Guess;
use packer::{Packer, Stop};
use rows::Rows;
use std::rc::Rc;

/// `None` if there are objects among the values.
fn from_lists(
    creation: &CreateOptions,
    values: Val,
    guess: Guess,
    columns: Option<&[OwnedKey]>,
) -> Result<Option<Rc<NDArray>>> {
    let mut packer = Packer::new(creation.dtype, guess);
    let shape = match packer.measure(values, true, columns) {
        Ok(shape) => shape,
        Err(Stop::Invalid(invalid)) => return Err(invalid.into()),
        Err(_) => return Ok(None),
    };
    loop {
        let typed = CreateOptions { session: creation.session.clone(), dtype: Some(packer.dtype) };
        // Rows can be shared, so a small PHP value can describe a huge array.
        let mut bytes = zeroed(typed.check_fits(&shape)?)?;
        match packer.pack(values, &mut bytes) {
            Ok(()) => {
                packer.finish()?;
                return Ok(Some(typed.of_bytes(&shape, &bytes)?));
            }
            Err(Stop::Raised) => {}
            Err(Stop::Object) => return Ok(None),
            Err(Stop::Invalid(invalid)) => return Err(invalid.into()),
        }
    }
}

/// A complex element is the pair of its parts.
fn from_pairs(pairs: &Rc<NDArray>) -> Result<Rc<NDArray>> {
    let parts = match pairs.shape.last() {
        Some(2) => pairs.unstack(-1)?,
        _ if pairs.size() == 0 => vec![pairs.clone(); 2],
        _ => {
            return Err(Invalid::value(
                "",
                "must hold pairs [re, im] for a complex type; for real values use astype()",
            )
            .into());
        }
    };
    Ok(NDArray::complex(&Operand::Array(parts[0].clone()), &Operand::Array(parts[1].clone()), &pairs.session)?)
}

fn convert(
    creation: &CreateOptions,
    values: Val,
    guess: Guess,
    columns: Option<&[OwnedKey]>,
    runs_iterators: bool,
) -> Result<Rc<NDArray>> {
    if let Some(array) = values.payload::<NDArray>().transpose()?.filter(|_| columns.is_none()) {
        return Ok(array.to(&creation.session)?.astype(creation.dtype.unwrap_or(array.dtype))?);
    }
    if let Some(complex) = creation.dtype.filter(|dtype| dtype::is_complex(*dtype)) {
        let parts = CreateOptions { session: creation.session.clone(), dtype: Some(dtype::part_of(complex)) };
        return from_pairs(&convert(&parts, values, guess, columns, runs_iterators)?);
    }
    let mut rows = Rows::new(creation, guess, columns);
    rows.runs_iterators = runs_iterators;
    if let Some(list) = values.array() {
        if let Some(array) = from_lists(creation, values, guess, columns)? {
            return Ok(array);
        }
        rows.foresee(list);
        for (key, row) in list.to_owned_entries() {
            rows.push(row, || Ok(key.clone()))?;
        }
    } else if let Some(mut iteration) = Iteration::of(&values.to_value())? {
        while let Some(row) = iteration.advance()? {
            let position = OwnedKey::Int(rows.count() as i64);
            rows.push(row, || Ok(iteration.key()?.and_then(|key| key.as_val().to_key()).unwrap_or(position.clone())))?;
        }
    }
    rows.finish()
}

pub fn from(creation: &CreateOptions, values: Val, columns: Option<&[OwnedKey]>) -> Result<Rc<NDArray>> {
    let converted = convert(creation, values, Guess::plain(&creation.session), columns, true);
    let array = converted.map_err(|failure| failure.map_invalid(|invalid| invalid.of("values")))?;
    if array.size() == 0 && array.shape[0] == 0 && creation.dtype.is_none() && values.payload::<NDArray>().is_none() {
        array.is_untyped.set(true);
    }
    Ok(array)
}

/// A list that is given where an array is expected.
pub fn on(session: &Rc<Session>, values: Val, guess: Guess, argument: &'static str) -> Result<Rc<NDArray>> {
    let converted = convert(&CreateOptions { session: session.clone(), dtype: None }, values, guess, None, false);
    converted.map_err(|failure| failure.map_invalid(|invalid| invalid.of(argument)))
}
