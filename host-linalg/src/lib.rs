//! faer's factorizations of one matrix, in doubles and on one thread.
//!
//! This is a crate of its own, with nothing generic in its interface, so that faer's code is compiled once and not with
//! each build of the extension. All matrices are complex, and one that is marked real takes the quicker real code.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::solvers::Solve;
use faer::linalg::svd::{ComputeSvdVectors, SvdParams, svd, svd_scratch};
use faer::traits::ComplexField;
use faer::{Auto, Mat, MatRef, Par, Side};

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
            let ((rows, columns), least) = (matrix.shape(), matrix.nrows().min(matrix.ncols()));
            if vectors == Vectors::None {
                return Ok((listed(singular(matrix.as_ref(), vectors, false)?.1.column_vector().iter()), Vec::new()));
            }
            most_exact(least, |attempt| {
                let turned = rolled(rolled(matrix.as_ref(), attempt).transpose(), attempt);
                let (u, values, v) = singular(turned.transpose(), vectors, attempt + 1 < ATTEMPTS)?;
                let (u, v) =
                    (rolled(u.as_ref(), rows - attempt % rows), rolled(v.as_ref(), columns - attempt % columns));
                let again = u.subcols(0, least) * &values * v.subcols(0, least).adjoint();
                let spectrum =
                    (listed(values.column_vector().iter()), vec![Matrix::of(u.as_ref()), Matrix::of(v.as_ref())]);
                Ok(((again - &matrix).norm_l2() / matrix.norm_l2().max(f64::MIN_POSITIVE), spectrum))
            })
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

const ATTEMPTS: usize = 4;

/// faer 0.24's SVD loses digits on a few matrices, and most of them on about one in a hundred that lack rank. So a result
/// is checked by the relative error that `attempt` gives with it, and the matrix is tried again in another order.
fn most_exact<T>(size: usize, attempt: impl Fn(usize) -> Result<(f64, T), Diverged>) -> Result<T, Diverged> {
    let mut best = Err(Diverged);
    for (error, result) in (0..ATTEMPTS).flat_map(attempt) {
        if error <= 8.0 * (size as f64).sqrt() * f64::EPSILON {
            return Ok(result);
        } else if error < best.as_ref().map_or(f64::EPSILON.sqrt(), |(least, _)| *least) {
            best = Ok((error, result));
        }
    }
    best.map(|(_, result)| result)
}

/// With the first `count` rows moved to the end.
fn rolled<T: Element>(matrix: MatRef<T>, count: usize) -> Mat<T> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[((row + count) % matrix.nrows(), column)])
}

/// U, the singular values, and V.
type Singular<T> = (Mat<T>, Diag<T>, Mat<T>);

/// To divide and conquer is quicker for the vectors, and less reliable.
fn singular<T: Element>(matrix: MatRef<T>, vectors: Vectors, divides: bool) -> Result<Singular<T>, Diverged> {
    let ((rows, columns), is_wanted) = (matrix.shape(), vectors != Vectors::None);
    let side = |length: usize, other| Mat::zeros(length, if is_wanted { vectors.count(length, other) } else { 0 });
    let (mut u, mut values, mut v) = (side(rows, columns), Diag::zeros(rows.min(columns)), side(columns, rows));
    let mut options = <SvdParams as Auto<T>>::auto();
    if !divides {
        options.recursion_threshold = usize::MAX;
    }
    let which = [ComputeSvdVectors::No, ComputeSvdVectors::Thin, ComputeSvdVectors::Full][vectors as usize];
    let mut scratch = MemBuffer::new(svd_scratch::<T>(rows, columns, which, which, Par::Seq, options.into()));
    let (left, right) = (is_wanted.then(|| u.as_mut()), is_wanted.then(|| v.as_mut()));
    svd(matrix, values.as_mut(), left, right, Par::Seq, MemStack::new(&mut scratch), options.into())
        .or(Err(Diverged))?;
    Ok((u, values, v))
}

fn listed<'a, T: Element + 'a>(values: impl IntoIterator<Item = &'a T>) -> Vec<Complex> {
    values.into_iter().map(|value| (*value).into()).collect()
}
