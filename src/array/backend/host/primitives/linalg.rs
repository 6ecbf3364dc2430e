//! The factorizations of a stack of matrices, in doubles. Threads share the matrices, and each is factored on one.

use crate::array::backend::host::memory::{Input, Output};
use crate::array::backend::tall::{QrFactors, factor_tall, is_worth_reducing, svd_from_qr};
use crate::array::ir::{Array, ArrayType, Operands, Vectors, dtype, matrix_error, pivot_tolerance};
use crate::cl::{Error, Result};
use crate::runtime::check_room;
use crate::types::Scalar;
use host_linalg::{Diverged, Eliminated, Matrix};
use host_threads::{for_each_part, items_per_task};
use smallvec::smallvec;
use std::rc::Rc;

/// A factorization needs about so many copies of a matrix. faer aborts the process where it gets no memory.
const COPIES: usize = 8;
/// For a smaller matrix, asking for the memory would take longer than the work.
const MIN_CHECKED_BYTES: usize = 1 << 16;

/// Returns the type of doubles that is real or complex as `dtype` is.
fn in_doubles(dtype: Scalar) -> Scalar {
    if dtype::is_complex(dtype) { Scalar::ComplexDouble } else { Scalar::Double }
}

/// A stack of matrices as doubles.
struct Stack<'a> {
    array: &'a Array,
    input: Input,
}

impl<'a> Stack<'a> {
    fn of(matrices: &'a Rc<Array>) -> Result<Self> {
        let [_, rows, columns] = matrices.dims();
        let dtype = in_doubles(matrices.dtype);
        let bytes = rows * columns * dtype.size();
        if bytes >= MIN_CHECKED_BYTES && check_room(bytes.saturating_mul(COPIES)).is_err() {
            return Err(Error::value(
                "",
                format!("a matrix of {rows} by {columns} is too large for the host's memory"),
            ));
        }
        Ok(Self { array: matrices, input: Input::of(&*matrices.astype(dtype)?)? })
    }

    /// Calls `factor` with each matrix's number, the matrix, and its room in each result. A result that is `None` has no
    /// room. Returns the others, and then for each matrix the bool that `factor` has returned.
    fn factor_each<const N: usize>(
        &self,
        results: [Option<&ArrayType>; N],
        factor: impl Fn(usize, Matrix, [&mut [f64]; N]) -> bool + Sync,
    ) -> Result<(Operands, Rc<Array>)> {
        let [count, rows, columns] = self.array.dims();
        let types = results.map(|result| result.map(|result| ArrayType::new(in_doubles(result.dtype), &result.shape)));
        let mut outputs = Vec::new();
        for result in &types {
            outputs.push(result.as_ref().map_or_else(|| Output::of_bytes(0), Output::new)?);
        }
        let flag_type = ArrayType::new(Scalar::Bool, &[count]);
        let mut flags = Output::new(&flag_type)?;

        let values = self.input.values::<f64>();
        let is_complex = dtype::is_complex(self.array.dtype);
        let matrix_length = values.len() / count;
        let matrix = |number: usize| Matrix {
            size: [rows, columns],
            values: &values[number * matrix_length..][..matrix_length],
            is_complex,
        };
        let share = items_per_task(100 + rows * columns * rows.min(columns));
        let mut rooms = Rooms::<N>::of(outputs.iter_mut().map(Output::values), count);
        let tasks = flags.values::<u8>().chunks_mut(share).map(|flags| (rooms.split_off(flags.len()), flags));
        for_each_part(tasks, |task, (mut rooms, flags)| {
            for (number, flag) in (task * share..).zip(flags) {
                *flag = factor(number, matrix(number), rooms.split_off(1).slices).into();
            }
            Ok(())
        })?;

        let session = &self.array.session;
        let mut arrays = Operands::new();
        for ((output, computed), wanted) in outputs.into_iter().zip(types).zip(results) {
            if let (Some(computed), Some(wanted)) = (computed, wanted) {
                arrays.push(output.into_array(session, &computed).astype(wanted.dtype)?);
            }
        }
        Ok((arrays, flags.into_array(session, &flag_type)))
    }

    /// As `factor_each`, for an iteration that fails for the whole stack if it does for one matrix.
    fn iterate<const N: usize>(
        &self,
        results: [Option<&ArrayType>; N],
        reads_lower_triangle: bool,
        factor: impl Fn(Matrix, [&mut [f64]; N]) -> std::result::Result<(), Diverged> + Sync,
    ) -> Result<Operands> {
        let is_finite = |matrix: Matrix| matrix.is_finite(reads_lower_triangle);
        let (arrays, failures) =
            self.factor_each(results, |_, matrix, rooms| !is_finite(matrix) || factor(matrix, rooms).is_err())?;
        let Some(number) = failures.download()?.iter().position(|has_failed| *has_failed != 0) else {
            return Ok(arrays);
        };

        let [count, rows, columns] = self.array.dims();
        let values = self.input.values::<f64>();
        let values = values.chunks(values.len() / count).nth(number).expect("it is one of the matrices");
        let problem = if is_finite(Matrix { size: [rows, columns], values, is_complex: values.len() > rows * columns })
        {
            "could not be factored: the iteration did not converge"
        } else {
            "holds NaN or an infinity"
        };
        // An error names no place for a lone matrix.
        Err(matrix_error(number, if count > 1 { &self.array.shape[..1] } else { &[] }, problem))
    }
}

/// The results' memory for some matrices.
struct Rooms<'a, const N: usize> {
    slices: [&'a mut [f64]; N],
    /// The length that one matrix has in each.
    lengths: [usize; N],
}

impl<'a, const N: usize> Rooms<'a, N> {
    fn of(mut slices: impl Iterator<Item = &'a mut [f64]>, count: usize) -> Self {
        let slices: [_; N] = std::array::from_fn(|_| slices.next().expect("each result has memory"));
        Self { lengths: slices.each_ref().map(|slice| slice.len() / count), slices }
    }

    /// Removes and returns the memory of the first few matrices.
    fn split_off(&mut self, count: usize) -> Self {
        let first =
            |which: usize| self.slices[which].split_off_mut(..count * self.lengths[which]).expect("it has room");
        Self { slices: std::array::from_fn(first), lengths: self.lengths }
    }
}

/// See `Primitive::Solve`.
pub fn solve(matrices: &Rc<Array>, right_sides: &Rc<Array>, results: &[ArrayType]) -> Result<Operands> {
    let [count, n, _] = right_sides.dims();
    let dtype = in_doubles(results[0].dtype);
    let matrices = matrices.astype(dtype)?;
    let right_sides = Input::of(&*right_sides.astype(dtype)?)?;
    let right_sides = right_sides.values::<f64>();
    let length = right_sides.len() / count;
    let tolerance = pivot_tolerance(Scalar::Double, n);
    let pivots = ArrayType::new(dtype, &[count, n]);
    let eliminate = |number: usize, matrix: Matrix, [solutions, pivots]: [&mut [f64]; 2]| {
        matrix.eliminate(&right_sides[number * length..][..length], tolerance, Eliminated { solutions, pivots })
    };
    let (arrays, is_singular) = Stack::of(&matrices)?.factor_each([Some(&results[0]), Some(&pivots)], eliminate)?;
    Ok(smallvec![arrays[0].clone(), is_singular])
}

/// See `Primitive::Pivots`.
pub fn pivots(matrices: &Rc<Array>, result: &ArrayType) -> Result<Rc<Array>> {
    let eliminate = |_, matrix: Matrix, [pivots]: [&mut [f64]; 1]| {
        matrix.eliminate(&[], 0.0, Eliminated { solutions: &mut [], pivots })
    };
    let (arrays, _) = Stack::of(matrices)?.factor_each([Some(result)], eliminate)?;
    Ok(arrays[0].clone())
}

/// See `Primitive::Cholesky`.
pub fn cholesky(matrices: &Rc<Array>, results: &[ArrayType]) -> Result<Operands> {
    let (mut arrays, is_indefinite) =
        Stack::of(matrices)?.factor_each([Some(&results[0])], |_, matrix, [factor]| !matrix.cholesky(factor))?;
    arrays.push(is_indefinite);
    Ok(arrays)
}

/// See `Primitive::Qr`.
pub fn qr(matrices: &Rc<Array>, vectors: Vectors, results: &[ArrayType]) -> Result<Operands> {
    let factors = factor_tall(matrices, vectors, qr_of_each)?.into_results();
    factors.iter().zip(results).map(|(factor, result)| factor.astype(result.dtype)).collect()
}

fn qr_of_each(matrices: &Rc<Array>, vectors: Vectors) -> Result<QrFactors> {
    let [count, rows, columns] = matrices.dims();
    let dtype = in_doubles(matrices.dtype);
    let q = ArrayType::new(dtype, &[count, rows, vectors.count(rows, columns)]);
    let r = ArrayType::new(dtype, &[count, vectors.count(rows, columns), columns]);
    let factor = |_, matrix: Matrix, [q, r]: [&mut [f64]; 2]| {
        matrix.qr(q, r);
        false
    };
    let results = [(vectors != Vectors::None).then_some(&q), Some(&r)];
    let (mut factors, _) = Stack::of(matrices)?.factor_each(results, factor)?;
    let r = factors.pop().expect("there is always R");
    Ok(QrFactors { q: factors.pop(), r })
}

/// See `Primitive::Svd`.
pub fn svd(matrices: &Rc<Array>, vectors: Vectors, results: &[ArrayType]) -> Result<Operands> {
    if !is_worth_reducing(matrices, vectors) {
        return svd_of_each(matrices, results);
    }
    svd_from_qr(factor_tall(matrices, vectors, qr_of_each)?, results, |r, results| svd_of_each(&r, results))
}

fn svd_of_each(matrices: &Rc<Array>, results: &[ArrayType]) -> Result<Operands> {
    let results = match results {
        [u, values, v] => [Some(u), Some(values), Some(v)],
        _ => [None, results.first(), None],
    };
    Stack::of(matrices)?.iterate(results, false, |matrix, [u, values, v]| matrix.svd(u, values, v))
}

/// See `Primitive::Eigen`.
pub fn eigen(matrices: &Rc<Array>, is_hermitian: bool, results: &[ArrayType]) -> Result<Operands> {
    Stack::of(matrices)?.iterate([results.first(), results.get(1)], is_hermitian, |matrix, [values, vectors]| {
        if is_hermitian { matrix.eigh(values, vectors) } else { matrix.eig(values, vectors) }
    })
}
