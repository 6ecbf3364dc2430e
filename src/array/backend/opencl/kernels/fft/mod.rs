//! The forward Fourier transform: in Stockham's passes where the length has only small prime factors, and otherwise
//! as Bluestein's convolution.

mod bluestein;
mod butterfly;
mod plan;
mod stockham;
mod tables;

use crate::array::ir::Array;
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::Fft`. The result has the first `keep` values along the axis.
pub fn transform(values: &Rc<Array>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Array>> {
    if plan::pass_lengths(values, axis).is_some() {
        stockham::transform(values, axis, keep, scale)
    } else {
        bluestein::transform(values, axis, keep, scale)
    }
}
