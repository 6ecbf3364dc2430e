//! What the factorizations of matrices mean, on every backend.

use super::dtype;
use super::shape::{contiguous, describe};
use crate::cl::Error;
use crate::types::Scalar;

/// How many orthonormal vectors a factorization gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vectors {
    None,
    /// As many as the shorter side is long.
    Reduced,
    All,
}

impl Vectors {
    /// The columns of Q or U for a matrix of this size, were they wanted. They are the rows of R too.
    pub fn count(self, rows: usize, columns: usize) -> usize {
        if self == Self::All { rows } else { rows.min(columns) }
    }
}

/// A pivot counts as 0 if it is at most this share of the largest magnitudes of both its row and its column, since it
/// is then all rounding error. `n` is the matrix's size.
pub fn pivot_tolerance(working: Scalar, n: usize) -> f64 {
    match dtype::part_of(working) {
        Scalar::Double => f64::EPSILON * n as f64,
        _ => f64::from(f32::EPSILON) * (n as f64).sqrt(),
    }
}

/// The error for one matrix of a batch. `number` counts through the batch in C order.
pub fn matrix_error(number: usize, batch: &[usize], problem: &str) -> Error {
    let mut index = Vec::new();
    for (length, stride) in batch.iter().zip(contiguous(batch)) {
        index.push(number / stride as usize % length);
    }
    let place = if batch.is_empty() { String::new() } else { format!(" at {}", describe(&index)) };
    Error::value("", format!("the matrix{place} {problem}"))
}
