//! The factorizations that run on the host, one matrix at a time and in doubles.

use super::panels::{Eliminated, QrFactors};
use super::transfer::{ResultStack, download};
use crate::array::ir::{Array, Operands, Vectors, dtype, matrix_error, pivot_tolerance};
use crate::cl::Result;
use crate::types::Scalar;
use host_linalg::{Complex, Matrix, Spectrum};
use smallvec::smallvec;
use std::rc::Rc;

pub fn eliminate(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Eliminated> {
    let [count, n, width] = rhs.dims();
    let working = matrices.factorization_type();
    let tolerance = pivot_tolerance(Scalar::Double, n);
    let counts_as_zero = |(pivot, scale): (&Complex, &f64)| scale.is_finite() && pivot.norm() <= tolerance * scale;
    let mut all_solutions = ResultStack::new(matrices, working, &[n, width]);
    let mut all_pivots = ResultStack::new(matrices, working, &[n]);
    let mut flags = Vec::new();
    for (a, b) in download(matrices)?.zip(download(rhs)?) {
        let (solutions, pivots) = a.solve(&b);
        let is_singular = pivots.values.iter().zip(&pivots.scales).any(counts_as_zero);
        all_solutions.push(&solutions.values);
        all_pivots.push(&pivots.values);
        flags.push(u8::from(is_singular));
    }
    let is_singular = matrices.upload(Scalar::Bool, &[count], &flags)?;
    Ok(Eliminated { solutions: all_solutions.upload()?, pivots: all_pivots.upload()?, is_singular })
}

/// See `Primitive::Cholesky`.
pub fn cholesky(matrices: &Rc<Array>) -> Result<Operands> {
    let mut factors = ResultStack::new(matrices, matrices.factorization_type(), &matrices.shape[1..]);
    let mut flags = Vec::new();
    for matrix in download(matrices)? {
        let factor = matrix.cholesky();
        flags.push(u8::from(factor.is_none()));
        // Any values will do for a matrix that has no factor.
        factors.push(&factor.unwrap_or(matrix).values);
    }
    let is_indefinite = matrices.upload(Scalar::Bool, &[flags.len()], &flags)?;
    Ok(smallvec![factors.upload()?, is_indefinite])
}

pub fn qr(matrices: &Rc<Array>, vectors: Vectors) -> Result<QrFactors> {
    let [_, rows, columns] = matrices.dims();
    let working = matrices.factorization_type();
    let mut all_q = ResultStack::new(matrices, working, &[rows, vectors.count(rows, columns)]);
    let mut all_r = ResultStack::new(matrices, working, &[vectors.count(rows, columns), columns]);
    for matrix in download(matrices)? {
        let (q, r) = matrix.qr(host_vectors(vectors));
        if let Some(q) = q {
            all_q.push(&q.values);
        }
        all_r.push(&r.values);
    }
    let q = if vectors == Vectors::None { None } else { Some(all_q.upload()?) };
    Ok(QrFactors { q, r: all_r.upload()? })
}

/// See `Primitive::Svd`.
pub fn svd(matrices: &Rc<Array>, vectors: Vectors) -> Result<Operands> {
    let [_, rows, columns] = matrices.dims();
    let working = matrices.factorization_type();
    let is_real = !dtype::is_complex(matrices.dtype);
    let mut all_values = ResultStack::new(matrices, dtype::part_of(working), &[columns]);
    let mut all_u = ResultStack::new(matrices, working, &[rows, vectors.count(rows, columns)]);
    let mut all_v = ResultStack::new(matrices, working, &[columns, columns]);
    for (number, matrix) in download(matrices)?.enumerate() {
        let (values, factors) = iterate(matrices, number, &matrix, || matrix.svd(is_real, host_vectors(vectors)))?;
        all_values.push(&values);
        if let [u, v] = &factors[..] {
            all_u.push(&u.values);
            all_v.push(&v.values);
        }
    }
    if vectors == Vectors::None {
        return Ok(smallvec![all_values.upload()?]);
    }
    Ok(smallvec![all_u.upload()?, all_values.upload()?, all_v.upload()?.adjoint()?])
}

/// See `Primitive::Eigen`.
pub fn eigen(matrices: &Rc<Array>, is_hermitian: bool, has_vectors: bool) -> Result<Operands> {
    let n = matrices.shape[1];
    let working = matrices.factorization_type();
    let is_real = !dtype::is_complex(matrices.dtype);
    let value_type = if is_hermitian { dtype::part_of(working) } else { dtype::complex(working) };
    let vector_type = if is_hermitian { working } else { dtype::complex(working) };
    let mut all_values = ResultStack::new(matrices, value_type, &[n]);
    let mut all_vectors = ResultStack::new(matrices, vector_type, &[n, n]);
    for (number, mut matrix) in download(matrices)?.enumerate() {
        if is_hermitian {
            mirror_lower_triangle(&mut matrix);
        }
        let factor = || if is_hermitian { matrix.eigh(is_real, has_vectors) } else { matrix.eig(is_real, has_vectors) };
        let (values, vectors) = iterate(matrices, number, &matrix, factor)?;
        all_values.push(&values);
        if let [vectors] = &vectors[..] {
            all_vectors.push(&vectors.values);
        }
    }
    let mut results: Operands = smallvec![all_values.upload()?];
    if has_vectors {
        results.push(all_vectors.upload()?);
    }
    Ok(results)
}

/// Runs an iterative factorization on the matrix with this number in the stack, which must be finite.
fn iterate(
    stack: &Array,
    number: usize,
    matrix: &Matrix,
    factor: impl FnOnce() -> Spectrum,
) -> Result<(Vec<Complex>, Vec<Matrix>)> {
    // An error names no place for a lone matrix.
    let batch = if stack.shape[0] > 1 { &stack.shape[..1] } else { &[] };
    if !matrix.values.iter().all(|value| value.is_finite()) {
        return Err(matrix_error(number, batch, "holds NaN or an infinity"));
    }
    factor().map_err(|_| matrix_error(number, batch, "could not be factored: the iteration did not converge"))
}

/// Makes a matrix Hermitian, from its lower triangle.
fn mirror_lower_triangle(matrix: &mut Matrix) {
    let [n, _] = matrix.size;
    for row in 0..n {
        matrix.values[row * n + row].im = 0.0;
        for column in 0..row {
            matrix.values[column * n + row] = matrix.values[row * n + column].conj();
        }
    }
}

fn host_vectors(vectors: Vectors) -> host_linalg::Vectors {
    match vectors {
        Vectors::None => host_linalg::Vectors::None,
        Vectors::Reduced => host_linalg::Vectors::Reduced,
        Vectors::All => host_linalg::Vectors::All,
    }
}
