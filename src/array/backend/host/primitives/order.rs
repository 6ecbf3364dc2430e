//! Sorts, selections and searches.

use crate::array::backend::host::functions::encoding_of;
use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, Operands};
use crate::cl::Result;
use crate::types::Scalar;
use host_kernels::sort::{self, Matrix};
use host_kernels::{search, select};
use smallvec::smallvec;
use std::rc::Rc;

/// For more positions in a row than this, a whole sort is as quick as a partition.
const MAX_POSITIONS: usize = 16;
/// The same holds for more of the largest values than this.
const MAX_TOP: usize = 1 << 14;

fn matrix_of<'a>(rows: &Array, input: &'a Input) -> Matrix<'a> {
    Matrix { bytes: input.values(), encoding: encoding_of(rows.dtype), length: rows.shape[1] }
}

/// See `Primitive::Sort`.
pub fn sort(rows: &Array, is_descending: bool) -> Result<Rc<Array>> {
    let input = Input::of(rows)?;
    let result = ArrayType::new(rows.dtype, &rows.shape);
    let mut out = Output::new(&result)?;
    let mut spare = Output::new(&result)?;
    sort::sort(matrix_of(rows, &input), is_descending, out.values(), spare.values())?;
    Ok(out.into_array(&rows.session, &result))
}

/// See `Primitive::ArgSort`.
pub fn argsort(rows: &Array, is_descending: bool) -> Result<Rc<Array>> {
    let input = Input::of(rows)?;
    let matrix = matrix_of(rows, &input);
    let result = ArrayType::new(Scalar::Long, &rows.shape);
    let mut out = Output::new(&result)?;
    let mut spare = Output::of_bytes(sort::spare_for_argsort(&matrix))?;
    sort::argsort(matrix, is_descending, out.values(), spare.values())?;
    Ok(out.into_array(&rows.session, &result))
}

/// See `Primitive::TopK`.
pub fn top_k(rows: &Rc<Array>, results: &[ArrayType]) -> Result<Operands> {
    let k = results[0].shape[1];
    if k == 1 {
        // This reads the rows in whatever layout they have.
        let positions = rows.argmax_along(1)?.reshaped(&results[1].shape)?;
        positions.evaluate()?;
        return Ok(smallvec![rows.gathered_along(1, &positions)?, positions]);
    }
    if k > MAX_TOP {
        let positions = argsort(rows, true)?.sliced(1, 0..k)?;
        return Ok(smallvec![rows.gathered_along(1, &positions)?, positions]);
    }
    let input = Input::of(rows)?;
    let mut values = Output::new(&results[0])?;
    let mut positions = Output::new(&results[1])?;
    select::top_k(matrix_of(rows, &input), k, values.values(), positions.values())?;
    Ok(smallvec![values.into_array(&rows.session, &results[0]), positions.into_array(&rows.session, &results[1])])
}

/// See `Primitive::Partition`.
pub fn partition(rows: &Array, positions: &Rc<Array>, result: &ArrayType) -> Result<Rc<Array>> {
    if positions.shape[1] > MAX_POSITIONS {
        return sort(rows, false);
    }
    let input = Input::of(rows)?;
    let positions = Input::of(&*positions.astype(Scalar::Long)?)?;
    let mut out = Output::new(result)?;
    select::partition(matrix_of(rows, &input), positions.values(), out.values())?;
    Ok(out.into_array(&rows.session, result))
}

/// See `Primitive::SearchSorted`.
pub fn search_sorted(sorted: &Array, queries: &Array, is_right: bool, result: &ArrayType) -> Result<Rc<Array>> {
    let list = Input::of(sorted)?;
    let queries = Input::of(queries)?;
    let mut out = Output::new(result)?;
    search::search_sorted(encoding_of(sorted.dtype), list.values(), queries.values(), is_right, out.values())?;
    Ok(out.into_array(&sorted.session, result))
}
