//! What all factorizations share: batches as stacks of matrices, the type to compute in, and their checks.

use crate::array::backend::opencl::target_of;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, Vectors, dtype, matrix_error};
use crate::array::ops::{READ_WHOLE, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

/// A GPU factors floats as doubles only if the matrices have a side of at most this length.
const MAX_WIDENED_SIDE: usize = 1024;

impl Array {
    /// Checks that the matrices are square, and gives the length of their sides.
    pub(super) fn square_size(&self) -> Result<usize> {
        let [rows, columns] = self.matrix_size()?;
        if rows != columns {
            return Err(Error::value(
                "",
                format!("the matrix must be square, but its shape is {}", describe(&self.shape)),
            ));
        }
        Ok(rows)
    }

    /// Merges the axes of the batch into one.
    pub(super) fn stacked(self: &Rc<Self>) -> Result<Rc<Self>> {
        let [rows, columns] = self.matrix_size()?;
        self.reshaped(&[self.batch().iter().product(), rows, columns])
    }

    /// Gives a result's first axis the shape of a batch again.
    pub(super) fn unstacked(self: &Rc<Self>, batch: &[usize]) -> Result<Rc<Self>> {
        self.reshaped(&[batch, &self.shape[1..]].concat())
    }

    /// The conjugate transpose.
    pub(in crate::array) fn adjoint(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.conj()?.matrix_transpose()
    }

    /// The type that these matrices are factored in. As in NumPy, floats are factored as doubles, except where a GPU
    /// would take long over that.
    pub(in crate::array) fn factorization_type(&self) -> Scalar {
        let unwidened = dtype::computed_as(self.statistic_type());
        let is_large = self.shape.iter().rev().take(2).all(|length| *length > MAX_WIDENED_SIDE);
        if is_large && target_of(&self.session).is_gpu {
            unwidened
        } else {
            dtype::promote(unwidened, self.widest_float())
        }
    }

    /// For a stack: checks that a square factor with all of its vectors would fit in memory, if that is wanted.
    pub(super) fn check_room_for(&self, vectors: Vectors) -> Result<()> {
        if vectors != Vectors::All {
            return Ok(());
        }
        let [count, rows, _] = self.dims();
        let fits_host = rows.saturating_mul(rows).saturating_mul(64) <= crate::os::memory_room();
        if fits_host && self.create_options(self.factorization_type()).check_fits(&[count, rows, rows]).is_ok() {
            return Ok(());
        }
        let advice = "pass fullMatrices: false to svd(), or the mode \"reduced\" to qr()";
        Err(Error::value("", format!("a full factor of {rows} by {rows} does not fit in memory; {advice}")))
    }

    /// Computes a result of this stack's factorization now if that is left to the host, which may lack the memory.
    pub(super) fn run_if_on_host(&self, result: &Self) -> Result<()> {
        if target_of(&self.session).factors_on_host(self.dtype) { result.evaluate() } else { Ok(()) }
    }
}

/// Reads a bool for each matrix of a batch, and reports the `problem` of the first that has failed.
pub(super) fn check_each(has_failed: &Rc<Array>, batch: &[usize], problem: &str) -> Result<()> {
    let first_failed = if has_failed.size() <= READ_WHOLE {
        has_failed.integers()?.iter().position(|flag| *flag != 0)
    } else if has_failed.any(ReduceOptions::ALL_AXES)?.only_integer()? != 0 {
        Some(has_failed.argmax(ReduceOptions::ALL_AXES)?.only_integer()? as usize)
    } else {
        None
    };
    match first_failed {
        Some(number) => Err(matrix_error(number, batch, problem)),
        None => Ok(()),
    }
}
