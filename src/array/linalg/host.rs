//! Batches of matrices on their way to the host's factorizations, and back.

use super::singular::{Eliminated, INDEFINITE, matrix_error, tolerance};
use crate::array::ir::{Array, dtype};
use crate::array::ops::CreateOptions;
use crate::cl::{Error, Result};
use crate::types::Scalar;
use host_linalg::{Complex, Matrix, Spectrum, Vectors};
use std::rc::Rc;

/// The matrices of a batch, one at a time.
fn download(array: &Rc<Array>) -> Result<impl Iterator<Item = Matrix> + use<>> {
    /// About so many copies of a matrix are needed. faer aborts the process where it gets no memory.
    const COPIES: usize = 8;
    let (size @ [rows, columns], values) = (array.matrix_size()?, array.inexact()?);
    if (rows * columns).saturating_mul(COPIES * size_of::<Complex>()) > crate::os::memory_room() {
        return Err(Error::value("", format!("a matrix of {rows} by {columns} is too large for the host's memory")));
    }
    let (bytes, dtype, part) = (values.download()?, values.dtype, dtype::part_of(values.dtype).size());
    let real = |bytes: &[u8]| match bytes.len() {
        0 => 0.0,
        4 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        _ => bytemuck::pod_read_unaligned::<f64>(bytes),
    };
    let each = rows * columns * dtype.size();
    Ok((0..array.batch().iter().product()).map(move |number: usize| {
        let elements = bytes[number * each..][..each].chunks_exact(dtype.size());
        Matrix {
            size,
            values: elements.map(|bytes| Complex::new(real(&bytes[..part]), real(&bytes[part..]))).collect(),
        }
    }))
}

/// One result for each matrix of a batch.
struct Found {
    creation: CreateOptions,
    dtype: Scalar,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Found {
    fn new(given: &Array, is_complex: bool, shape: &[usize]) -> Self {
        let real = dtype::part_of(given.working_type());
        let dtype = if is_complex { dtype::complex(real) } else { real };
        let shape = [&[given.batch().iter().product()], shape].concat();
        Self {
            creation: CreateOptions { session: given.session.clone(), dtype: Some(dtype) },
            dtype,
            shape,
            bytes: Vec::new(),
        }
    }

    fn like(given: &Array, shape: &[usize]) -> Self {
        Self::new(given, dtype::is_complex(given.dtype), shape)
    }

    fn push(&mut self, values: &[Complex]) {
        let parts = 1 + usize::from(dtype::is_complex(self.dtype));
        for part in values.iter().flat_map(|value| [value.re, value.im].into_iter().take(parts)) {
            match dtype::part_of(self.dtype) {
                Scalar::Double => self.bytes.extend(part.to_le_bytes()),
                _ => self.bytes.extend((part as f32).to_le_bytes()),
            }
        }
    }

    /// Empty matrices are not factored: the identity does for them.
    fn upload(self) -> Result<Rc<Array>> {
        match self.shape[..] {
            [_, rows, columns] if self.bytes.is_empty() => {
                self.creation.eye(rows, columns, 0)?.broadcast_to(&self.shape)
            }
            _ => self.creation.of_bytes(&self.shape, &self.bytes),
        }
    }
}

/// Makes a matrix Hermitian, from its lower triangle.
fn mirror(Matrix { size: [n, _], values }: &mut Matrix) {
    for row in 0..*n {
        values[row * *n + row].im = 0.0;
        (0..row).for_each(|column| values[column * *n + row] = values[row * *n + column].conj());
    }
}

/// `found` gets the values, and then each matrix of vectors.
fn iterate(
    array: &Rc<Array>,
    is_lower: bool,
    mut found: Vec<Found>,
    factor: impl Fn(&Matrix, bool) -> Spectrum,
) -> Result<Vec<Rc<Array>>> {
    for (number, mut matrix) in download(array)?.enumerate().take(array.size()) {
        if is_lower {
            mirror(&mut matrix);
        }
        let refuse = |problem| matrix_error(number, &array.shape[..usize::from(array.shape[0] > 1)], problem);
        if !matrix.values.iter().all(|value| value.is_finite()) {
            return Err(refuse("holds NaN or an infinity"));
        }
        let (values, vectors) = factor(&matrix, !dtype::is_complex(array.dtype))
            .map_err(|_| refuse("could not be factored: the iteration did not converge"))?;
        let results = [values].into_iter().chain(vectors.into_iter().map(|vectors| vectors.values));
        found.iter_mut().zip(results).for_each(|(found, values)| found.push(&values));
    }
    found.into_iter().map(Found::upload).collect()
}

/// For matrices that are not wide: U if it is wanted, the singular values, and then the adjoint of V.
pub(super) fn svd(array: &Rc<Array>, vectors: Vectors) -> Result<Vec<Rc<Array>>> {
    let [rows, columns] = array.matrix_size()?;
    let shapes = [[rows, vectors.count(rows, columns)], [columns; 2]].into_iter().filter(|_| vectors != Vectors::None);
    let found =
        [Found::new(array, false, &[columns])].into_iter().chain(shapes.map(|shape| Found::like(array, &shape)));
    match &iterate(array, false, found.collect(), |matrix, is_real| matrix.svd(is_real, vectors))?[..] {
        [values, u, v] => Ok(vec![u.clone(), values.clone(), v.adjoint()?]),
        values => Ok(values.into()),
    }
}

pub(super) fn eigen(array: &Rc<Array>, is_hermitian: bool, has_vectors: bool) -> Result<Vec<Rc<Array>>> {
    let (n, is_complex) = (array.square_size()?, !is_hermitian || dtype::is_complex(array.dtype));
    let found = [Found::new(array, !is_hermitian, &[n])]
        .into_iter()
        .chain(has_vectors.then(|| Found::new(array, is_complex, &[n, n])));
    iterate(array, is_hermitian, found.collect(), |matrix, is_real| {
        if is_hermitian { matrix.eigh(is_real, has_vectors) } else { matrix.eig(is_real, has_vectors) }
    })
}

pub(super) fn eliminate(array: &Rc<Array>, sides: &Rc<Array>) -> Result<Eliminated> {
    let (n, mut flags) = (array.square_size()?, Vec::new());
    let (mut solutions, mut pivots) = (Found::like(array, &sides.shape[1..]), Found::like(array, &[n]));
    for (matrix, sides) in download(array)?.zip(download(sides)?) {
        let (solution, own) = matrix.solve(&sides);
        let is_weak = |(pivot, scale): (&Complex, &f64)| {
            scale.is_finite() && pivot.norm() <= tolerance(Scalar::Double, n) * scale
        };
        flags.push(u8::from(own.values.iter().zip(&own.scales).any(is_weak)));
        solutions.push(&solution.values);
        pivots.push(&own.values);
    }
    let is_singular =
        CreateOptions { session: array.session.clone(), dtype: Some(Scalar::Bool) }.of_bytes(&[flags.len()], &flags)?;
    Ok(Eliminated { solutions: solutions.upload()?, pivots: pivots.upload()?, is_singular })
}

pub(super) fn cholesky(array: &Rc<Array>) -> Result<Rc<Array>> {
    let mut factors = Found::like(array, &array.matrix_size()?);
    for (number, matrix) in download(array)?.enumerate() {
        factors.push(&matrix.cholesky().ok_or_else(|| matrix_error(number, array.batch(), INDEFINITE))?.values);
    }
    factors.upload()?.astype(array.statistic_type())?.unstacked(array.batch())
}

pub(super) fn qr(array: &Rc<Array>, vectors: Vectors) -> Result<(Option<Rc<Array>>, Rc<Array>)> {
    let [rows, columns] = array.matrix_size()?;
    let kept = vectors.count(rows, columns);
    let (mut q, mut r) = (Found::like(array, &[rows, kept]), Found::like(array, &[kept, columns]));
    for (own_q, own_r) in download(array)?.map(|matrix| matrix.qr(vectors)) {
        own_q.inspect(|own| q.push(&own.values));
        r.push(&own_r.values);
    }
    Ok(((vectors != Vectors::None).then(|| q.upload()).transpose()?, r.upload()?))
}
