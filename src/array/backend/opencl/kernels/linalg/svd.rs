//! The singular value decomposition of a large, tall matrix. The device finds its R, and the host iterates on that.

use super::householder::qr;
use super::panels::QrFactors;
use crate::array::backend::host;
use crate::array::ir::{Array, ArrayType, Operands, Primitive, Vectors};
use crate::cl::Result;
use std::rc::Rc;

/// Whether R is much smaller than the matrix, and has all that is wanted.
pub fn is_worth_reducing(matrices: &Array, vectors: Vectors) -> bool {
    let [_, rows, columns] = matrices.dims();
    rows >= 2 * columns && rows * columns >= 1 << 16 && vectors != Vectors::All
}

/// See `Primitive::Svd`.
pub fn svd(matrices: &Rc<Array>, vectors: Vectors, results: &[ArrayType]) -> Result<Operands> {
    let QrFactors { q, r } = qr(matrices, vectors)?;
    let mut results_of_r = results.to_vec();
    if q.is_some() {
        results_of_r[0].shape = r.shape.clone();
    }
    let mut factors = host::run_primitive(&Primitive::Svd { vectors }, &[r], &results_of_r)?;
    if let Some(q) = q {
        let u_of_r = factors[0].astype(q.dtype)?;
        factors[0] = q.matmul_plain(&u_of_r)?;
    }
    Ok(factors)
}
