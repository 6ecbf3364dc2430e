//! The singular value decomposition, with a check of faer's result.

use crate::{Diverged, Element};
use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::{ComputeSvdVectors, SvdParams, svd, svd_scratch};
use faer::{Auto, Mat, MatRef, Par};

/// How many singular vectors are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Vectors {
    None,
    /// As many as the matrix's shorter side is long.
    Reduced,
    All,
}

impl Vectors {
    /// Returns the number of vectors for a side of this `length`, when the matrix's other side has the length `other`.
    fn count(self, length: usize, other: usize) -> usize {
        if self == Self::All { length } else { length.min(other) }
    }
}

/// Factors a matrix.
///
/// faer 0.24's SVD loses digits on a few matrices, and most digits on about one in a hundred that lack rank. So the
/// factors are multiplied out again, and if the error is too large the matrix is tried with its rows and columns in
/// another order.
pub(crate) fn checked_svd<T: Element>(matrix: &Mat<T>, vectors: Vectors) -> Result<Svd<T>, Diverged> {
    const ATTEMPTS: usize = 4;
    if vectors == Vectors::None {
        return Svd::new(matrix.as_ref(), vectors, false);
    }
    let shorter_side = matrix.nrows().min(matrix.ncols());
    let good_error = 8.0 * (shorter_side as f64).sqrt() * f64::EPSILON;
    // If no attempt is good, the best one counts, provided that it has half of its digits.
    let mut best_error = f64::EPSILON.sqrt();
    let mut best = Err(Diverged);
    for attempt in 0..ATTEMPTS {
        let divide_and_conquer = attempt + 1 < ATTEMPTS;
        let Ok(factors) = Svd::of_rotated(matrix.as_ref(), attempt, vectors, divide_and_conquer) else { continue };
        let error = factors.relative_error(matrix);
        if error <= good_error {
            return Ok(factors);
        }
        if error < best_error {
            best_error = error;
            best = Ok(factors);
        }
    }
    best
}

/// The factors of a singular value decomposition.
pub(crate) struct Svd<T> {
    pub u: Mat<T>,
    pub values: Diag<T>,
    pub v: Mat<T>,
}

impl<T: Element> Svd<T> {
    /// Runs faer's SVD once. To divide and conquer is quicker for the vectors, and less reliable.
    fn new(matrix: MatRef<T>, vectors: Vectors, divide_and_conquer: bool) -> Result<Self, Diverged> {
        let (rows, columns) = matrix.shape();
        let has_vectors = vectors != Vectors::None;
        let u_columns = if has_vectors { vectors.count(rows, columns) } else { 0 };
        let v_columns = if has_vectors { vectors.count(columns, rows) } else { 0 };
        let mut u = Mat::zeros(rows, u_columns);
        let mut values = Diag::zeros(rows.min(columns));
        let mut v = Mat::zeros(columns, v_columns);

        let mut options = <SvdParams as Auto<T>>::auto();
        if !divide_and_conquer {
            options.recursion_threshold = usize::MAX;
        }
        let which = match vectors {
            Vectors::None => ComputeSvdVectors::No,
            Vectors::Reduced => ComputeSvdVectors::Thin,
            Vectors::All => ComputeSvdVectors::Full,
        };
        let mut scratch = MemBuffer::new(svd_scratch::<T>(rows, columns, which, which, Par::Seq, options.into()));
        let stack = MemStack::new(&mut scratch);
        let u_out = has_vectors.then(|| u.as_mut());
        let v_out = has_vectors.then(|| v.as_mut());
        svd(matrix, values.as_mut(), u_out, v_out, Par::Seq, stack, options.into()).or(Err(Diverged))?;
        Ok(Self { u, values, v })
    }

    /// Factorizes the matrix with its rows and columns rotated by `shift`, and rotates U and V back.
    fn of_rotated(
        matrix: MatRef<T>,
        shift: usize,
        vectors: Vectors,
        divide_and_conquer: bool,
    ) -> Result<Self, Diverged> {
        let (rows, columns) = matrix.shape();
        let transposed = rotate_rows(rotate_rows(matrix, shift).transpose(), shift);
        let factors = Self::new(transposed.transpose(), vectors, divide_and_conquer)?;
        let u = rotate_rows(factors.u.as_ref(), rows - shift % rows);
        let v = rotate_rows(factors.v.as_ref(), columns - shift % columns);
        Ok(Self { u, values: factors.values, v })
    }

    /// Returns how far the product of the factors is from `matrix`, relative to that matrix's norm.
    fn relative_error(&self, matrix: &Mat<T>) -> f64 {
        let shorter_side = matrix.nrows().min(matrix.ncols());
        let u = self.u.subcols(0, shorter_side);
        let v = self.v.subcols(0, shorter_side);
        let product = u * &self.values * v.adjoint();
        (product - matrix).norm_l2() / matrix.norm_l2().max(f64::MIN_POSITIVE)
    }
}

/// Returns the matrix with its first `count` rows moved to the end.
fn rotate_rows<T: Element>(matrix: MatRef<T>, count: usize) -> Mat<T> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[((row + count) % matrix.nrows(), column)])
}
