//! Factorizations by the faer crate: on the host, on one thread, and in doubles.

use super::elimination::{Eliminated, tolerance};
use super::spectra::Vectors;
use super::{INDEFINITE, matrix_error};
use crate::array::api::Maker;
use crate::array::graph::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use faer::linalg::solvers::Solve;
use faer::traits::ComplexField;
use faer::{Mat, MatRef, Side, c64};
use std::rc::Rc;

trait Element: ComplexField<Real = f64, Canonical = Self> + Copy {
    fn of(value: c64) -> Self;
    fn to_complex(self) -> c64;
}

impl Element for f64 {
    fn of(value: c64) -> Self {
        value.re
    }

    fn to_complex(self) -> c64 {
        self.into()
    }
}

impl Element for c64 {
    fn of(value: c64) -> Self {
        value
    }

    fn to_complex(self) -> c64 {
        self
    }
}

/// A batch of matrices that has come from the device.
struct Given {
    bytes: Vec<u8>,
    dtype: Scalar,
    size: [usize; 2],
    count: usize,
}

impl Given {
    fn of(array: &Rc<Array>) -> Result<Self> {
        let (size, values) = (array.matrix_size()?, array.inexact()?);
        // faer would abort the process, where it cannot have its workspace.
        if size[0].saturating_mul(size[1]).saturating_mul(8 * size_of::<c64>()) > crate::os::physical_memory() {
            return Err(Error::value(
                "",
                format!("a matrix of {} by {} is too large for the host's memory", size[0], size[1]),
            ));
        }
        Ok(Self { bytes: values.download()?, dtype: values.dtype, size, count: array.batch().iter().product() })
    }

    fn matrix<T: Element>(&self, number: usize) -> Mat<T> {
        let ([rows, columns], part) = (self.size, dtype::part_of(self.dtype).size());
        let real = |at: usize| match part {
            4 => bytemuck::pod_read_unaligned::<f32>(&self.bytes[at..at + 4]).into(),
            _ => bytemuck::pod_read_unaligned::<f64>(&self.bytes[at..at + 8]),
        };
        Mat::from_fn(rows, columns, |row, column| {
            let at = ((number * rows + row) * columns + column) * self.dtype.size();
            T::of(c64::new(real(at), if dtype::is_complex(self.dtype) { real(at + part) } else { 0.0 }))
        })
    }

    /// A matrix for an iteration, divided by a power of two so that its squares stay in range, and that power.
    fn scaled<T: Element>(&self, number: usize, is_lower: bool) -> Result<(Mat<T>, f64)> {
        let whole = self.matrix::<c64>(number);
        let at = |row, column| match is_lower {
            true if row < column => whole[(column, row)].conj(),
            true if row == column => whole[(row, column)].re.into(),
            _ => whole[(row, column)],
        };
        let read = Mat::from_fn(self.size[0], self.size[1], at);
        if !read.is_all_finite() {
            return Err(self.failure(number, "holds NaN or an infinity"));
        }
        let scale = read.norm_max().max(f64::MIN_POSITIVE).log2().floor().exp2();
        Ok((Mat::from_fn(self.size[0], self.size[1], |row, column| T::of(read[(row, column)] / scale)), scale))
    }

    fn failure(&self, number: usize, problem: &str) -> Error {
        matrix_error(number, &[self.count][..usize::from(self.count > 1)], problem)
    }
}

/// A batch of results on its way to the device.
struct Found {
    maker: Maker,
    dtype: Scalar,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Found {
    fn new(beside: &Array, is_complex: bool, shape: &[usize]) -> Self {
        let real = dtype::part_of(beside.working_type());
        let dtype = if is_complex { dtype::complex(real) } else { real };
        let shape = [&[beside.batch().iter().product()], shape].concat();
        Self { maker: Maker { session: beside.session.clone(), dtype: Some(dtype) }, dtype, shape, bytes: Vec::new() }
    }

    fn like(beside: &Array, shape: &[usize]) -> Self {
        Self::new(beside, dtype::is_complex(beside.dtype), shape)
    }

    fn extend(&mut self, values: impl Iterator<Item = c64>) {
        let parts = 1 + usize::from(dtype::is_complex(self.dtype));
        for part in values.flat_map(|value| [value.re, value.im].into_iter().take(parts)) {
            match dtype::part_of(self.dtype) {
                Scalar::Double => self.bytes.extend(part.to_le_bytes()),
                _ => self.bytes.extend((part as f32).to_le_bytes()),
            }
        }
    }

    fn push<T: Element>(&mut self, matrix: MatRef<T>) {
        self.extend(matrix.row_iter().flat_map(|row| row.iter()).map(|value| value.to_complex()));
    }

    fn upload(self) -> Result<Rc<Array>> {
        self.maker.of_bytes(&self.shape, &self.bytes)
    }
}

const DIVERGED: &str = "could not be factored: the iteration did not converge";

pub(super) fn svd(array: &Rc<Array>, vectors: Vectors) -> Result<Vec<Rc<Array>>> {
    fn each<T: Element>(array: &Rc<Array>, vectors: Vectors) -> Result<Vec<Rc<Array>>> {
        let given = Given::of(array)?;
        let [rows, columns] = given.size;
        let (mut u, mut v) =
            (Found::like(array, &[rows, vectors.count(rows, columns)]), Found::like(array, &[columns, columns]));
        let mut values = Found::new(array, false, &[columns]);
        for number in 0..given.count {
            let ((matrix, scale), diverged) = (given.scaled::<T>(number, false)?, |_| given.failure(number, DIVERGED));
            if columns == 0 {
                u.push(Mat::<T>::identity(rows, vectors.count(rows, 0)).as_ref());
            } else if vectors == Vectors::None {
                values.extend(
                    matrix.singular_values().map_err(diverged)?.into_iter().map(|value| (value * scale).into()),
                );
            } else {
                let factors =
                    if vectors == Vectors::All { matrix.svd() } else { matrix.thin_svd() }.map_err(diverged)?;
                values.extend(factors.S().column_vector().iter().map(|value| value.to_complex() * scale));
                u.push(factors.U());
                v.push(factors.V());
            }
        }
        if vectors == Vectors::None {
            Ok(vec![values.upload()?])
        } else {
            Ok(vec![u.upload()?, values.upload()?, v.upload()?.adjoint()?])
        }
    }
    if dtype::is_complex(array.dtype) { each::<c64>(array, vectors) } else { each::<f64>(array, vectors) }
}

pub(super) fn eigh(array: &Rc<Array>, has_vectors: bool) -> Result<Vec<Rc<Array>>> {
    fn each<T: Element>(array: &Rc<Array>, has_vectors: bool) -> Result<Vec<Rc<Array>>> {
        let given = Given::of(array)?;
        let (mut values, mut vectors) = (Found::new(array, false, &given.size[..1]), Found::like(array, &given.size));
        for number in (0..given.count).filter(|_| array.size() > 0) {
            let ((matrix, scale), diverged) = (given.scaled::<T>(number, true)?, |_| given.failure(number, DIVERGED));
            if has_vectors {
                let factors = matrix.self_adjoint_eigen(Side::Lower).map_err(diverged)?;
                values.extend(factors.S().column_vector().iter().map(|value| value.to_complex() * scale));
                vectors.push(factors.U());
            } else {
                values.extend(
                    matrix
                        .self_adjoint_eigenvalues(Side::Lower)
                        .map_err(diverged)?
                        .into_iter()
                        .map(|value| (value * scale).into()),
                );
            }
        }
        [values].into_iter().chain(has_vectors.then_some(vectors)).map(Found::upload).collect()
    }
    if dtype::is_complex(array.dtype) { each::<c64>(array, has_vectors) } else { each::<f64>(array, has_vectors) }
}

pub(super) fn eig(array: &Rc<Array>, has_vectors: bool) -> Result<Vec<Rc<Array>>> {
    fn each<T: Element>(array: &Rc<Array>, has_vectors: bool) -> Result<Vec<Rc<Array>>> {
        let given = Given::of(array)?;
        let (mut values, mut vectors) =
            (Found::new(array, true, &given.size[..1]), Found::new(array, true, &given.size));
        for number in (0..given.count).filter(|_| array.size() > 0) {
            let ((matrix, scale), diverged) = (given.scaled::<T>(number, false)?, |_| given.failure(number, DIVERGED));
            if has_vectors {
                let factors = matrix.eigen().map_err(diverged)?;
                values.extend(factors.S().column_vector().iter().map(|value| value * scale));
                let lengths: Vec<f64> = factors.U().col_iter().map(|vector| vector.norm_l2()).collect();
                vectors.extend(
                    factors
                        .U()
                        .row_iter()
                        .flat_map(|row| row.iter().zip(&lengths).map(|(value, length)| value / length)),
                );
            } else {
                values.extend(matrix.eigenvalues().map_err(diverged)?.into_iter().map(|value| value * scale));
            }
        }
        [values].into_iter().chain(has_vectors.then_some(vectors)).map(Found::upload).collect()
    }
    if dtype::is_complex(array.dtype) { each::<c64>(array, has_vectors) } else { each::<f64>(array, has_vectors) }
}

pub(super) fn eliminate(array: &Rc<Array>, sides: &Rc<Array>) -> Result<Eliminated> {
    let (given, others, n) = (Given::of(array)?, Given::of(sides)?, array.shape[1]);
    let (mut solutions, mut pivots, mut flags) =
        (Found::like(array, &others.size), Found::like(array, &[n]), Vec::new());
    for number in 0..given.count {
        let matrix = given.matrix::<c64>(number);
        let factors = matrix.partial_piv_lu();
        let (order, mut diagonal) = (factors.P().arrays().0, factors.U().diagonal().column_vector().to_owned());
        let limit =
            |at: usize| tolerance(Scalar::Double, n) * matrix.row(order[at]).norm_max().min(matrix.col(at).norm_max());
        flags.push(u8::from((0..n).any(|at| diagonal[at].norm() <= limit(at) && limit(at).is_finite())));
        // What follows a pivot of 0 is NaN.
        if let Some(zero) = (0..n).find(|at| diagonal[*at].norm() == 0.0) {
            diagonal.subrows_mut(zero, n - zero).fill(c64::ZERO);
        }
        let inversions = (0..n).map(|at| order[..at].iter().filter(|row| **row > order[at]).count());
        pivots
            .extend(diagonal.iter().zip(inversions).map(|(pivot, count)| if count % 2 == 1 { -pivot } else { *pivot }));
        solutions.push(factors.solve(others.matrix::<c64>(number)).as_ref());
    }
    let is_singular =
        Maker { session: array.session.clone(), dtype: Some(Scalar::Bool) }.of_bytes(&[given.count], &flags)?;
    Ok(Eliminated { solutions: solutions.upload()?, pivots: pivots.upload()?, is_singular })
}

pub(super) fn cholesky(array: &Rc<Array>) -> Result<Rc<Array>> {
    let given = Given::of(array)?;
    let mut factors = Found::like(array, &given.size);
    for number in 0..given.count {
        factors.push(
            given
                .matrix::<c64>(number)
                .llt(Side::Lower)
                .map_err(|_| matrix_error(number, array.batch(), INDEFINITE))?
                .L(),
        );
    }
    factors.upload()?.astype(array.factor_type())?.unstacked(array.batch())
}

pub(super) fn qr(array: &Rc<Array>, vectors: Vectors) -> Result<(Option<Rc<Array>>, Rc<Array>)> {
    let given = Given::of(array)?;
    let ([rows, columns], kept) = (given.size, vectors.count(given.size[0], given.size[1]));
    let (mut q, mut r) = (Found::like(array, &[rows, kept]), Found::like(array, &[kept, columns]));
    for number in 0..given.count {
        let factors = given.matrix::<c64>(number).qr();
        let upper = factors.thin_R();
        r.push(
            Mat::from_fn(
                kept,
                columns,
                |row, column| if row < upper.nrows() { upper[(row, column)] } else { c64::ZERO },
            )
            .as_ref(),
        );
        match vectors {
            Vectors::None => {}
            Vectors::Reduced => q.push(factors.compute_thin_Q().as_ref()),
            Vectors::All => q.push(factors.compute_Q().as_ref()),
        }
    }
    Ok(((vectors != Vectors::None).then(|| q.upload()).transpose()?, r.upload()?))
}
