//! Factorizations of tall matrices, by way of smaller ones. Each backend brings its own way to factor those.

use crate::array::ir::{Array, ArrayType, Operands, Vectors};
use crate::cl::Result;
use std::rc::Rc;

pub struct QrFactors {
    /// It is there if any vectors are wanted.
    pub q: Option<Rc<Array>>,
    pub r: Rc<Array>,
}

impl QrFactors {
    /// In the order of `Primitive::Qr`.
    pub fn into_results(self) -> Operands {
        self.q.into_iter().chain([self.r]).collect()
    }
}

/// A backend's QR factorization of a stack of matrices.
type Qr = fn(&Rc<Array>, Vectors) -> Result<QrFactors>;

/// Factors the pieces of a tall matrix side by side, and then their stacked triangles. This is known as TSQR.
pub fn factor_tall(matrices: &Rc<Array>, vectors: Vectors, factor: Qr) -> Result<QrFactors> {
    let [count, rows, columns] = matrices.dims();
    let wanted_pieces = rows.div_ceil(1024.max(8 * columns));
    if wanted_pieces < 4 || vectors == Vectors::All {
        return factor(matrices, vectors);
    }
    let height = rows.div_ceil(wanted_pieces).next_multiple_of(16);
    let pieces = rows.div_ceil(height);
    let padded = matrices.pad_with_zeros(1, [0, pieces * height - rows])?;
    let of_pieces = factor(&padded.reshaped(&[count * pieces, height, columns])?, vectors)?;
    let of_triangles = factor_tall(&of_pieces.r.reshaped(&[count, pieces * columns, columns])?, vectors, factor)?;
    let r = of_triangles.r;
    let (Some(piece_q), Some(triangle_q)) = (of_pieces.q, of_triangles.q) else { return Ok(QrFactors { q: None, r }) };

    triangle_q.dense()?;
    let q = piece_q.matmul_plain(&triangle_q.reshaped(&[count * pieces, columns, columns])?)?;
    q.dense()?;
    let q = q.reshaped(&[count, pieces * height, columns])?.sliced(1, 0..rows)?;
    Ok(QrFactors { q: Some(q), r })
}

/// Whether a singular value decomposition is best found from R, which is much smaller than the matrix.
pub fn is_worth_reducing(matrices: &Array, vectors: Vectors) -> bool {
    let [_, rows, columns] = matrices.dims();
    rows >= 2 * columns && rows * columns >= 1 << 16 && vectors != Vectors::All
}

/// Gives the results of `Primitive::Svd` from a matrix's QR factors. `svd` decomposes R into results of the given types.
pub fn svd_from_qr(
    QrFactors { q, r }: QrFactors,
    results: &[ArrayType],
    svd: impl FnOnce(Rc<Array>, &[ArrayType]) -> Result<Operands>,
) -> Result<Operands> {
    let mut results_of_r = results.to_vec();
    if q.is_some() {
        results_of_r[0].shape = r.shape.clone();
    }
    let mut factors = svd(r, &results_of_r)?;
    if let Some(q) = q {
        let u_of_r = factors[0].astype(q.dtype)?;
        factors[0] = q.matmul_plain(&u_of_r)?.astype(results[0].dtype)?;
    }
    Ok(factors)
}
