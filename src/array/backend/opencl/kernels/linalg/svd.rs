//! The singular value decomposition. The host does the iteration, on only the R of a large, tall matrix.

use super::host;
use super::householder::qr;
use super::panels::QrFactors;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, Operands, Vectors};
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::Svd`.
pub fn svd(matrices: &Rc<Array>, vectors: Vectors) -> Result<Operands> {
    let [_, rows, columns] = matrices.dims();
    let is_large_and_tall = rows >= 2 * columns && rows * columns >= 1 << 16;
    if !is_large_and_tall || vectors == Vectors::All || target_of(&matrices.session).factors_on_host(matrices.dtype) {
        return host::svd(matrices, vectors);
    }
    let QrFactors { q, r } = qr(matrices, vectors)?;
    let mut factors = host::svd(&r, vectors)?;
    if let Some(q) = q {
        let u_of_r = factors[0].astype(q.dtype)?;
        factors[0] = q.matmul_plain(&u_of_r)?;
    }
    Ok(factors)
}
