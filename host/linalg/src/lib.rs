//! faer's matrix products and factorizations, each on one thread.
//!
//! This is a crate of its own, with nothing generic in its interface, so that faer's code is compiled once and not with
//! each build of the extension. Matrices are factored in doubles, which are real or come in complex pairs.

mod lu;
mod product;
mod spectra;
mod svd;

pub use lu::Eliminated;
pub use product::{Multiply, Strided};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use faer::traits::ComplexField;
use faer::{MatMut, MatRef, Side, c64};

/// A dense matrix in C order. The results of its methods are written in the same form.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    /// The numbers of rows and columns.
    pub size: [usize; 2],
    pub values: &'a [f64],
    pub is_complex: bool,
}

/// The error for an iteration that did not converge.
#[derive(Debug)]
pub struct Diverged;

/// The types that faer factors in here: real or complex doubles.
trait Element: ComplexField<Real = f64, Canonical = Self> + Pod + Into<c64> {}

impl Element for f64 {}
impl Element for c64 {}

/// Calls a function that is generic over the elements, with a `Matrix` as faer's view for its first argument.
macro_rules! with_view {
    ($function:ident($matrix:expr $(, $argument:expr)*)) => {
        if $matrix.is_complex {
            $function($matrix.view::<faer::c64>() $(, $argument)*)
        } else {
            $function($matrix.view::<f64>() $(, $argument)*)
        }
    };
}
use with_view;

impl Matrix<'_> {
    fn view<T: Element>(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice(cast_slice(self.values), self.size[0], self.size[1])
    }

    /// Whether all values are finite, or only those on and below the diagonal.
    pub fn is_finite(&self, only_lower_triangle: bool) -> bool {
        let parts = if self.is_complex { 2 } else { 1 };
        self.values.chunks(self.size[1] * parts).enumerate().all(|(number, row)| {
            let length = if only_lower_triangle { number * parts + 1 } else { row.len() };
            row[..length].iter().all(|value| value.is_finite())
        })
    }

    /// Writes the Cholesky factor L, from the lower triangle. Returns false if the matrix is not positive definite.
    pub fn cholesky(&self, factor: &mut [f64]) -> bool {
        with_view!(cholesky(self, factor))
    }

    /// Writes the factors Q and R. Q has as many columns as there is room for: none, all, or as many as the shorter side
    /// is long. Beside a full Q, R has further rows of zeros.
    pub fn qr(&self, q: &mut [f64], r: &mut [f64]) {
        with_view!(qr(self, q, r))
    }
}

/// Writes one of faer's matrices in C order, and zeros after it.
fn write<T: Element>(matrix: MatRef<T>, out: &mut [f64]) {
    let (rows, columns) = matrix.shape();
    let (values, rest) = cast_slice_mut::<f64, T>(out).split_at_mut(rows * columns);
    MatMut::from_row_major_slice_mut(values, rows, columns).copy_from(matrix);
    rest.fill(T::zeroed());
}

/// Returns how many elements a result has room for.
fn room<T: Element>(out: &[f64]) -> usize {
    size_of_val(out) / size_of::<T>()
}

fn cholesky<T: Element>(matrix: MatRef<T>, factor: &mut [f64]) -> bool {
    let Ok(factors) = matrix.llt(Side::Lower) else {
        factor.fill(0.0);
        return false;
    };
    write(factors.L(), factor);
    true
}

fn qr<T: Element>(matrix: MatRef<T>, q: &mut [f64], r: &mut [f64]) {
    let factors = matrix.qr();
    write(factors.thin_R(), r);
    if room::<T>(q) == matrix.nrows() * matrix.nrows() {
        write(factors.compute_Q().as_ref(), q);
    } else if !q.is_empty() {
        write(factors.compute_thin_Q().as_ref(), q);
    }
}
