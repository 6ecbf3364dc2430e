//! Singular values and eigenvalues, with their vectors. The vectors are left out where their slice is empty.

use crate::svd::{Vectors, checked_svd};
use crate::{Diverged, Element, Matrix, room, with_view, write};
use bytemuck::cast_slice_mut;
use faer::traits::math_utils::{as_real, conj, mul_real, real};
use faer::{Mat, MatRef, Side, c64};

type Result = std::result::Result<(), Diverged>;

impl Matrix<'_> {
    /// Writes U, the singular values in descending order, and the adjoint of V. The matrix has no more columns than rows,
    /// and U has as many columns as there is room for.
    pub fn svd(&self, u: &mut [f64], values: &mut [f64], v_adjoint: &mut [f64]) -> Result {
        with_view!(svd(self, u, values, v_adjoint))
    }

    /// Writes the real eigenvalues in ascending order, of the Hermitian matrix that has this lower triangle.
    pub fn eigh(&self, values: &mut [f64], vectors: &mut [f64]) -> Result {
        with_view!(eigh(self, values, vectors))
    }

    /// Writes the complex eigenvalues of any square matrix, and complex eigenvectors of length 1.
    pub fn eig(&self, values: &mut [f64], vectors: &mut [f64]) -> Result {
        with_view!(eig(self, values, vectors))
    }
}

/// Divides a matrix by a power of two, which keeps the squares of its elements in range. Returns that power too.
fn scaled<T: Element>(matrix: MatRef<T>) -> (Mat<T>, f64) {
    let largest = matrix.norm_max().max(f64::MIN_POSITIVE);
    let scale = largest.log2().floor().min(1022.0).exp2();
    let inverse = scale.recip();
    (Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| mul_real(&matrix[(row, column)], &inverse)), scale)
}

fn write_real<'a, T: Element>(values: impl Iterator<Item = &'a T>, scale: f64, out: &mut [f64]) {
    for (result, value) in out.iter_mut().zip(values) {
        *result = real(value) * scale;
    }
}

fn svd<T: Element>(matrix: MatRef<T>, u: &mut [f64], values: &mut [f64], v_adjoint: &mut [f64]) -> Result {
    let vectors = match room::<T>(u) {
        0 => Vectors::None,
        room if room == matrix.nrows() * matrix.ncols() => Vectors::Reduced,
        _ => Vectors::All,
    };
    let (matrix, scale) = scaled(matrix);
    let factors = checked_svd(&matrix, vectors)?;
    write_real(factors.values.column_vector().iter(), scale, values);
    if vectors != Vectors::None {
        let side = factors.v.nrows();
        write(factors.u.as_ref(), u);
        write(Mat::from_fn(side, side, |row, column| conj(&factors.v[(column, row)])).as_ref(), v_adjoint);
    }
    Ok(())
}

fn eigh<T: Element>(matrix: MatRef<T>, values: &mut [f64], vectors: &mut [f64]) -> Result {
    let n = matrix.nrows();
    let lower = Mat::from_fn(n, n, |row, column| match row.cmp(&column) {
        std::cmp::Ordering::Less => T::zeroed(),
        std::cmp::Ordering::Equal => as_real(&matrix[(row, column)]),
        std::cmp::Ordering::Greater => matrix[(row, column)],
    });
    let (lower, scale) = scaled(lower.as_ref());
    if vectors.is_empty() {
        let found = lower.self_adjoint_eigenvalues(Side::Lower).or(Err(Diverged))?;
        write_real(found.iter(), scale, values);
        return Ok(());
    }
    let factors = lower.self_adjoint_eigen(Side::Lower).or(Err(Diverged))?;
    write_real(factors.S().column_vector().iter(), scale, values);
    write(factors.U(), vectors);
    Ok(())
}

fn eig<T: Element>(matrix: MatRef<T>, values: &mut [f64], vectors: &mut [f64]) -> Result {
    let (matrix, scale) = scaled(matrix);
    let found: Vec<c64> = if vectors.is_empty() {
        matrix.eigenvalues().or(Err(Diverged))?
    } else {
        let factors = matrix.eigen().or(Err(Diverged))?;
        let lengths: Vec<f64> = factors.U().col_iter().map(|vector| vector.norm_l2()).collect();
        write(factors.U(), vectors);
        // The vectors are the columns, so their lengths repeat for each row.
        for (element, length) in cast_slice_mut::<f64, c64>(vectors).iter_mut().zip(lengths.iter().cycle()) {
            *element /= length;
        }
        factors.S().column_vector().iter().copied().collect()
    };
    for (result, value) in cast_slice_mut::<f64, c64>(values).iter_mut().zip(found) {
        *result = value * scale;
    }
    Ok(())
}
