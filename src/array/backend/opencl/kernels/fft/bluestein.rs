//! A transform of any length as Bluestein's convolution with a chirp, which is done at a power of two.

use super::stockham;
use super::tables::{cached_table, roots_of_unity};
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::Number;
use std::rc::Rc;

/// The first `keep` values of the transform along an axis, times `scale`.
pub fn transform(values: &Rc<Array>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Array>> {
    let length = values.shape[axis];
    let padded_length = (2 * length - 1).next_power_of_two();
    let later_axes = values.shape.len() - axis - 1;
    let chirp = chirp(values, length)?;
    let filter_spectrum = filter_spectrum(&chirp, padded_length)?.with_trailing_axes(later_axes)?;
    let chirp = chirp.with_trailing_axes(later_axes)?;

    let padded = values.astype(chirp.dtype)?.times(&chirp)?.pad_with_zeros(axis, [0, padded_length - length])?;
    let spectrum = stockham::transform(&padded, axis, padded_length, 1.0)?;
    let filtered = spectrum.times(&filter_spectrum)?;
    let convolved = stockham::transform(&filtered.with_parts_swapped()?, axis, keep, scale)?.with_parts_swapped()?;
    convolved.times(&chirp.sliced(0, 0..keep)?)
}

/// The list of `exp(-πi × k² / length)`.
fn chirp(values: &Array, length: usize) -> Result<Rc<Array>> {
    let order = 2 * length;
    let squares = (0..length as u128).map(|k| (k * k % order as u128) as usize);
    let table = cached_table(values, "chirp", length, || roots_of_unity(values, order, squares))?;
    Ok(Array::of_storage(&values.session, dtype::complex(values.dtype), &[length], table))
}

/// The transform of the chirp's conjugate, which is wrapped around both ends. It carries the inverse transform's scale.
fn filter_spectrum(chirp: &Rc<Array>, padded_length: usize) -> Result<Rc<Array>> {
    let length = chirp.size();
    let table = cached_table(chirp, "spectrum", length, || {
        let head = chirp.conj()?;
        let gap = chirp.filled_like(&[padded_length + 1 - 2 * length], Number::Int(0))?;
        let tail = head.sliced(0, 1..length)?.flip(None)?;
        let filter = Array::concat(&[head, gap, tail], 0)?;
        stockham::transform(&filter, 0, padded_length, 1.0 / padded_length as f64)
    })?;
    Ok(Array::of_storage(&chirp.session, chirp.dtype, &[padded_length], table))
}
