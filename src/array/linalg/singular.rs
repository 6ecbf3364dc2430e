//! How the device's and the host's factorizations tell that a matrix has none, and say so.

use crate::array::ir::shape::{contiguous, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

/// For stacked systems.
pub(super) struct Eliminated {
    pub solutions: Rc<Array>,
    /// Their product is the determinant. They may be missing where there are right-hand sides.
    pub pivots: Rc<Array>,
    pub is_singular: Rc<Array>,
}

/// A pivot this much smaller than both its row and its column is all rounding error.
pub(super) fn tolerance(working: Scalar, n: usize) -> f64 {
    match dtype::part_of(working) {
        Scalar::Double => f64::EPSILON * n as f64,
        _ => f64::from(f32::EPSILON) * (n as f64).sqrt(),
    }
}

/// `failed` has a bool for each matrix.
pub(super) fn check_each(failed: &Rc<Array>, batch: &[usize], problem: &str) -> Result<()> {
    if failed.size() == 0 || failed.any(ReduceOptions::ALL_AXES)?.only_integer()? == 0 {
        return Ok(());
    }
    let first = failed.argmax(ReduceOptions::ALL_AXES)?.only_integer()?;
    Err(matrix_error(first as usize, batch, problem))
}

/// `number` counts through the batch.
pub(super) fn matrix_error(number: usize, batch: &[usize], problem: &str) -> Error {
    let strides = contiguous(batch);
    let index: Vec<_> = batch.iter().zip(strides).map(|(length, stride)| number / stride as usize % length).collect();
    let place = if batch.is_empty() { String::new() } else { format!(" at {}", describe(&index)) };
    Error::value("", format!("the matrix{place} {problem}"))
}

pub(super) const SINGULAR: &str = "is singular, or too near that for its type; lstsq() and pinv() take such a matrix";
pub(super) const INDEFINITE: &str = "is not positive definite";
