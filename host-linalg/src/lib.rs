//! faer's factorizations of one matrix, in doubles and on one thread.
//!
//! This is a crate of its own, with nothing generic in its interface, so that faer's code is compiled once and not with
//! each build of the extension. All matrices are complex, and one that is marked real takes the quicker real code.

use faer::linalg::solvers::Solve;
use faer::traits::ComplexField;
use faer::{Mat, MatRef, Side};

pub use faer::c64 as Complex;

pub struct Matrix {
    pub size: [usize; 2],
    /// Row by row.
    pub values: Vec<Complex>,
}

/// The iteration did not converge.
#[derive(Debug)]
pub struct Diverged;

/// The values, and the matrices of vectors that were asked for.
pub type Spectrum = Result<(Vec<Complex>, Vec<Matrix>), Diverged>;

/// How many orthonormal vectors a factorization gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Vectors {
    None,
    /// As many as the shorter side is long.
    Reduced,
    All,
}

impl Vectors {
    /// For a side of that `length`.
    pub fn count(self, length: usize, other: usize) -> usize {
        if self == Self::All { length } else { length.min(other) }
    }
}

trait Element: ComplexField<Real = f64, Canonical = Self> + Copy + Into<Complex> {}
impl Element for f64 {}
impl Element for Complex {}

/// The pivots of an LU factorization.
pub struct Pivots {
    /// Their product is the determinant.
    pub values: Vec<Complex>,
    /// For each, the smaller of its row's and its column's largest magnitude.
    pub scales: Vec<f64>,
}

impl Matrix {
    fn of<T: Element>(matrix: MatRef<T>) -> Self {
        let values = matrix.row_iter().flat_map(|row| row.iter()).map(|value| (*value).into()).collect();
        Self { size: [matrix.nrows(), matrix.ncols()], values }
    }

    fn view(&self) -> MatRef<'_, Complex> {
        MatRef::from_row_major_slice(&self.values, self.size[0], self.size[1])
    }

    /// Runs an iteration on this matrix over a power of two, so that its squares stay in range.
    fn iterate(
        &self,
        is_real: bool,
        real: impl FnOnce(Mat<f64>) -> Spectrum,
        complex: impl FnOnce(Mat<Complex>) -> Spectrum,
    ) -> Spectrum {
        let (given, [rows, columns]) = (self.view(), self.size);
        let scale = given.norm_max().max(f64::MIN_POSITIVE).log2().floor().min(1023.0).exp2();
        let (values, vectors) = match is_real {
            true => real(Mat::from_fn(rows, columns, |row, column| given[(row, column)].re / scale)),
            false => complex(Mat::from_fn(rows, columns, |row, column| given[(row, column)] / scale)),
        }?;
        Ok((values.into_iter().map(|value| value * scale).collect(), vectors))
    }

    /// The singular values in falling order, with U and V.
    pub fn svd(&self, is_real: bool, vectors: Vectors) -> Spectrum {
        fn of<T: Element>(matrix: Mat<T>, vectors: Vectors) -> Spectrum {
            if vectors == Vectors::None {
                return Ok((listed(&matrix.singular_values().or(Err(Diverged))?), Vec::new()));
            }
            let factors = if vectors == Vectors::All { matrix.svd() } else { matrix.thin_svd() }.or(Err(Diverged))?;
            Ok((listed(factors.S().column_vector().iter()), vec![Matrix::of(factors.U()), Matrix::of(factors.V())]))
        }
        self.iterate(is_real, |matrix| of(matrix, vectors), |matrix| of(matrix, vectors))
    }

    /// For a Hermitian matrix. The values rise.
    pub fn eigh(&self, is_real: bool, has_vectors: bool) -> Spectrum {
        fn of<T: Element>(matrix: Mat<T>, has_vectors: bool) -> Spectrum {
            if !has_vectors {
                return Ok((listed(&matrix.self_adjoint_eigenvalues(Side::Lower).or(Err(Diverged))?), Vec::new()));
            }
            let factors = matrix.self_adjoint_eigen(Side::Lower).or(Err(Diverged))?;
            Ok((listed(factors.S().column_vector().iter()), vec![Matrix::of(factors.U())]))
        }
        self.iterate(is_real, |matrix| of(matrix, has_vectors), |matrix| of(matrix, has_vectors))
    }

    /// The vectors have a length of 1.
    pub fn eig(&self, is_real: bool, has_vectors: bool) -> Spectrum {
        fn of<T: Element>(matrix: Mat<T>, has_vectors: bool) -> Spectrum {
            if !has_vectors {
                return Ok((matrix.eigenvalues().or(Err(Diverged))?, Vec::new()));
            }
            let factors = matrix.eigen().or(Err(Diverged))?;
            let (mut vectors, lengths) =
                (Matrix::of(factors.U()), Vec::from_iter(factors.U().col_iter().map(|vector| vector.norm_l2())));
            vectors.values.iter_mut().zip(lengths.iter().cycle()).for_each(|(value, length)| *value /= length);
            Ok((listed(factors.S().column_vector().iter()), vec![vectors]))
        }
        self.iterate(is_real, |matrix| of(matrix, has_vectors), |matrix| of(matrix, has_vectors))
    }

    /// The solutions mean nothing if a pivot is 0.
    pub fn solve(&self, sides: &Self) -> (Self, Pivots) {
        let (matrix, factors) = (self.view(), self.view().partial_piv_lu());
        let (order, mut values) = (factors.P().arrays().0, listed(factors.U().diagonal().column_vector().iter()));
        // What follows a pivot of 0 is NaN.
        values.iter_mut().skip_while(|pivot| pivot.norm() != 0.0).for_each(|pivot| *pivot = Complex::ZERO);
        for (at, pivot) in values.iter_mut().enumerate() {
            let inversions = order[..at].iter().filter(|row| **row > order[at]).count();
            *pivot = if inversions % 2 == 1 { -*pivot } else { *pivot };
        }
        let scales =
            (0..order.len()).map(|at| matrix.row(order[at]).norm_max().min(matrix.col(at).norm_max())).collect();
        (Self::of(factors.solve(sides.view()).as_ref()), Pivots { values, scales })
    }

    /// From the lower triangle. `None` if the matrix is not positive definite.
    pub fn cholesky(&self) -> Option<Self> {
        self.view().llt(Side::Lower).ok().map(|factors| Self::of(factors.L()))
    }

    /// Q if it is wanted, and R.
    pub fn qr(&self, vectors: Vectors) -> (Option<Self>, Self) {
        let (factors, [rows, columns]) = (self.view().qr(), self.size);
        let (mut values, kept) = (Self::of(factors.thin_R()).values, vectors.count(rows, columns));
        values.resize(kept * columns, Complex::ZERO);
        let q = match vectors {
            Vectors::None => None,
            Vectors::Reduced => Some(factors.compute_thin_Q()),
            Vectors::All => Some(factors.compute_Q()),
        };
        (q.map(|q| Self::of(q.as_ref())), Self { size: [kept, columns], values })
    }
}

fn listed<'a, T: Element + 'a>(values: impl IntoIterator<Item = &'a T>) -> Vec<Complex> {
    values.into_iter().map(|value| (*value).into()).collect()
}
