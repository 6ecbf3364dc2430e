//! The singular value decomposition of a large, tall matrix. The device finds its R, and the host iterates on that.

use super::householder::qr;
use crate::array::backend::host;
use crate::array::backend::tall::svd_from_qr;
use crate::array::ir::{Array, ArrayType, Operands, Primitive, Vectors};
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::Svd`.
pub fn svd(matrices: &Rc<Array>, vectors: Vectors, results: &[ArrayType]) -> Result<Operands> {
    let on_host = |r, results: &[ArrayType]| host::run_primitive(&Primitive::Svd { vectors }, &[r], results);
    svd_from_qr(qr(matrices, vectors)?, results, on_host)
}
