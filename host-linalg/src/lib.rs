//! faer's factorizations of one matrix, in doubles and on one thread.
//!
//! This is a crate of its own, with nothing generic in its interface, so that faer's code is compiled once and not with
//! each build of the extension. All matrices are complex, and one that is marked real takes the quicker real code.

mod svd;

use faer::linalg::solvers::Solve;
use faer::traits::ComplexField;
use faer::{Mat, MatRef, Side};
use svd::checked_svd;

pub use faer::c64 as Complex;

/// A dense matrix.
pub struct Matrix {
    /// The numbers of rows and columns.
    pub size: [usize; 2],
    /// The elements in row-major order.
    pub values: Vec<Complex>,
}

/// The error for an iteration that did not converge.
#[derive(Debug)]
pub struct Diverged;

/// The eigenvalues or singular values, and the matrices of vectors that were asked for.
pub type Spectrum = Result<(Vec<Complex>, Vec<Matrix>), Diverged>;

/// How many orthonormal vectors a factorization gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Vectors {
    None,
    /// As many as the matrix's shorter side is long.
    Reduced,
    All,
}

impl Vectors {
    /// Returns the number of vectors for a side of this `length`, when the matrix's other side has the length `other`.
    pub fn count(self, length: usize, other: usize) -> usize {
        if self == Self::All { length } else { length.min(other) }
    }
}

/// The types that faer computes in here: real or complex doubles.
trait Element: ComplexField<Real = f64, Canonical = Self> + Copy + Into<Complex> {}
impl Element for f64 {}
impl Element for Complex {}

/// The pivots of an LU factorization.
pub struct Pivots {
    /// The pivots, with their signs changed so that their product is the determinant.
    pub values: Vec<Complex>,
    /// For each pivot, the smaller of its row's and its column's largest magnitude.
    pub scales: Vec<f64>,
}

impl Matrix {
    /// Copies one of faer's matrices.
    fn from_faer<T: Element>(matrix: MatRef<T>) -> Self {
        let values = matrix.row_iter().flat_map(|row| row.iter()).map(|value| (*value).into()).collect();
        Self { size: [matrix.nrows(), matrix.ncols()], values }
    }

    fn view(&self) -> MatRef<'_, Complex> {
        MatRef::from_row_major_slice(&self.values, self.size[0], self.size[1])
    }

    /// Runs the `real` or the `complex` factorization on this matrix divided by a power of two, and scales the values
    /// back. That keeps the squares of its elements in range.
    fn factorize_scaled(
        &self,
        is_real: bool,
        real: impl FnOnce(Mat<f64>) -> Spectrum,
        complex: impl FnOnce(Mat<Complex>) -> Spectrum,
    ) -> Spectrum {
        let matrix = self.view();
        let [rows, columns] = self.size;
        let largest = matrix.norm_max().max(f64::MIN_POSITIVE);
        let exponent = largest.log2().floor().min(1023.0);
        let scale = exponent.exp2();
        let (mut values, vectors) = if is_real {
            real(Mat::from_fn(rows, columns, |row, column| matrix[(row, column)].re / scale))?
        } else {
            complex(Mat::from_fn(rows, columns, |row, column| matrix[(row, column)] / scale))?
        };
        for value in &mut values {
            *value *= scale;
        }
        Ok((values, vectors))
    }

    /// Returns the singular values in descending order, with U and V if they are wanted.
    pub fn svd(&self, is_real: bool, vectors: Vectors) -> Spectrum {
        self.factorize_scaled(is_real, |matrix| checked_svd(matrix, vectors), |matrix| checked_svd(matrix, vectors))
    }

    /// Returns the eigenvalues of a Hermitian matrix in ascending order, with the eigenvectors if they are wanted.
    pub fn eigh(&self, is_real: bool, has_vectors: bool) -> Spectrum {
        self.factorize_scaled(is_real, |matrix| eigh(matrix, has_vectors), |matrix| eigh(matrix, has_vectors))
    }

    /// Returns the eigenvalues of any square matrix, with eigenvectors of length 1 if they are wanted.
    pub fn eig(&self, is_real: bool, has_vectors: bool) -> Spectrum {
        self.factorize_scaled(is_real, |matrix| eig(matrix, has_vectors), |matrix| eig(matrix, has_vectors))
    }

    /// Solves `self * X = right_sides` by LU factorization. The solutions mean nothing if a pivot is 0.
    pub fn solve(&self, right_sides: &Self) -> (Self, Pivots) {
        let matrix = self.view();
        let lu = matrix.partial_piv_lu();
        let (row_order, _) = lu.P().arrays();
        let mut values = to_complex(lu.U().diagonal().column_vector().iter());
        // The pivots after one of 0 are NaN.
        if let Some(first_zero) = values.iter().position(|pivot| pivot.norm() == 0.0) {
            values[first_zero..].fill(Complex::ZERO);
        }
        // Each inversion in the order of the rows changes the determinant's sign.
        for (index, pivot) in values.iter_mut().enumerate() {
            let inversions = row_order[..index].iter().filter(|row| **row > row_order[index]).count();
            if inversions % 2 == 1 {
                *pivot = -*pivot;
            }
        }
        let mut scales = Vec::with_capacity(row_order.len());
        for (column, &row) in row_order.iter().enumerate() {
            let row_largest = matrix.row(row).norm_max();
            let column_largest = matrix.col(column).norm_max();
            scales.push(row_largest.min(column_largest));
        }
        let solutions = lu.solve(right_sides.view());
        (Self::from_faer(solutions.as_ref()), Pivots { values, scales })
    }

    /// Returns the Cholesky factor L, from the lower triangle. Returns `None` if the matrix is not positive definite.
    pub fn cholesky(&self) -> Option<Self> {
        let factors = self.view().llt(Side::Lower).ok()?;
        Some(Self::from_faer(factors.L()))
    }

    /// Returns Q if it is wanted, and R.
    pub fn qr(&self, vectors: Vectors) -> (Option<Self>, Self) {
        let [rows, columns] = self.size;
        let factors = self.view().qr();
        // Beside a full Q, R has further rows of zeros.
        let r_rows = vectors.count(rows, columns);
        let mut values = Self::from_faer(factors.thin_R()).values;
        values.resize(r_rows * columns, Complex::ZERO);
        let r = Self { size: [r_rows, columns], values };
        let q = match vectors {
            Vectors::None => None,
            Vectors::Reduced => Some(Self::from_faer(factors.compute_thin_Q().as_ref())),
            Vectors::All => Some(Self::from_faer(factors.compute_Q().as_ref())),
        };
        (q, r)
    }
}

/// Does the work of `Matrix::eigh` for one element type.
fn eigh<T: Element>(matrix: Mat<T>, has_vectors: bool) -> Spectrum {
    if !has_vectors {
        let values = matrix.self_adjoint_eigenvalues(Side::Lower).or(Err(Diverged))?;
        return Ok((to_complex(&values), Vec::new()));
    }
    let factors = matrix.self_adjoint_eigen(Side::Lower).or(Err(Diverged))?;
    let values = to_complex(factors.S().column_vector().iter());
    Ok((values, vec![Matrix::from_faer(factors.U())]))
}

/// Does the work of `Matrix::eig` for one element type.
fn eig<T: Element>(matrix: Mat<T>, has_vectors: bool) -> Spectrum {
    if !has_vectors {
        let values = matrix.eigenvalues().or(Err(Diverged))?;
        return Ok((values, Vec::new()));
    }
    let factors = matrix.eigen().or(Err(Diverged))?;
    let values = to_complex(factors.S().column_vector().iter());
    let lengths: Vec<f64> = factors.U().col_iter().map(|vector| vector.norm_l2()).collect();
    let mut vectors = Matrix::from_faer(factors.U());
    // The vectors are the columns, so their lengths repeat for each row.
    for (element, length) in vectors.values.iter_mut().zip(lengths.iter().cycle()) {
        *element /= length;
    }
    Ok((values, vec![vectors]))
}

fn to_complex<'a, T: Element + 'a>(values: impl IntoIterator<Item = &'a T>) -> Vec<Complex> {
    values.into_iter().map(|value| (*value).into()).collect()
}
