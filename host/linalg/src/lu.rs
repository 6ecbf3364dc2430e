//! Gaussian elimination with partial pivoting.

use crate::{Element, Matrix, with_view, write};
use bytemuck::{cast_slice, cast_slice_mut};
use faer::linalg::solvers::Solve;
use faer::{MatRef, c64};

/// Up to this size a plain loop is quicker than faer, which allocates.
const MAX_SMALL_SIZE: usize = 16;

/// Where the results of an elimination go.
pub struct Eliminated<'a> {
    /// They mean nothing if the matrix is singular.
    pub solutions: &'a mut [f64],
    /// Their signs are changed so that their product is the determinant.
    pub pivots: &'a mut [f64],
}

impl Matrix<'_> {
    /// Solves `self * X = right_sides`, and tells whether the matrix is singular: whether a pivot is at most `tolerance`
    /// times the largest magnitudes of both its row and its column.
    pub fn eliminate(&self, right_sides: &[f64], tolerance: f64, out: Eliminated) -> bool {
        if !self.is_complex && self.size[0] <= MAX_SMALL_SIZE {
            return eliminate_small(self.values, self.size[0], right_sides, tolerance, out);
        }
        with_view!(eliminate(self, right_sides, tolerance, out))
    }
}

fn counts_as_zero(pivot: f64, row_largest: f64, column_largest: f64, tolerance: f64) -> bool {
    let scale = row_largest.min(column_largest);
    pivot == 0.0 || (scale.is_finite() && pivot <= tolerance * scale)
}

fn eliminate<T: Element>(matrix: MatRef<T>, right_sides: &[f64], tolerance: f64, out: Eliminated) -> bool {
    let n = matrix.nrows();
    let lu = matrix.partial_piv_lu();
    let (row_order, _) = lu.P().arrays();
    let mut column_largest = vec![0.0_f64; n];
    for row in matrix.row_iter() {
        for (largest, value) in column_largest.iter_mut().zip(row.iter()) {
            let value: c64 = (*value).into();
            *largest = largest.max(value.re.abs()).max(value.im.abs());
        }
    }

    let pivots = cast_slice_mut::<f64, T>(out.pivots);
    let mut is_singular = false;
    let mut has_met_zero = false;
    for (column, &row) in row_order.iter().enumerate() {
        // The pivots after one of 0 are NaN.
        let pivot = if has_met_zero { T::zeroed() } else { lu.U()[(column, column)] };
        let magnitude = pivot.into().norm();
        has_met_zero = magnitude == 0.0;
        is_singular |= counts_as_zero(magnitude, matrix.row(row).norm_max(), column_largest[column], tolerance);
        // Each inversion in the order of the rows changes the determinant's sign.
        let inversions = row_order[..column].iter().filter(|earlier| **earlier > row).count();
        pivots[column] = if inversions % 2 == 1 { -pivot } else { pivot };
    }

    let right_sides = cast_slice::<f64, T>(right_sides);
    if !right_sides.is_empty() {
        let solutions = lu.solve(MatRef::from_row_major_slice(right_sides, n, right_sides.len() / n));
        write(solutions.as_ref(), out.solutions);
    }
    is_singular
}

fn eliminate_small(values: &[f64], n: usize, right_sides: &[f64], tolerance: f64, out: Eliminated) -> bool {
    let Eliminated { solutions, pivots } = out;
    let width = right_sides.len() / n;
    let mut space = [0.0; MAX_SMALL_SIZE * MAX_SMALL_SIZE];
    let matrix = &mut space[..n * n];
    matrix.copy_from_slice(values);
    solutions.copy_from_slice(right_sides);

    let mut row_largest = [0.0_f64; MAX_SMALL_SIZE];
    let mut column_largest = [0.0_f64; MAX_SMALL_SIZE];
    for (row, row_largest) in values.chunks(n).zip(&mut row_largest) {
        for (value, column_largest) in row.iter().zip(&mut column_largest) {
            *row_largest = row_largest.max(value.abs());
            *column_largest = column_largest.max(value.abs());
        }
    }

    let mut is_singular = false;
    for step in 0..n {
        let magnitude_in = |row: usize| matrix[row * n + step].abs();
        let best = (step..n).fold(step, |best, row| if magnitude_in(row) > magnitude_in(best) { row } else { best });
        swap_rows(matrix, n, step, best);
        swap_rows(solutions, width, step, best);
        row_largest.swap(step, best);

        let pivot = matrix[step * n + step];
        pivots[step] = if best == step { pivot } else { -pivot };
        is_singular |= counts_as_zero(pivot.abs(), row_largest[step], column_largest[step], tolerance);
        for row in step + 1..n {
            let factor = if pivot == 0.0 { 0.0 } else { matrix[row * n + step] / pivot };
            subtract_row(matrix, n, step + 1, row, step, factor);
            subtract_row(solutions, width, 0, row, step, factor);
        }
    }

    for step in (0..n).rev() {
        for later in step + 1..n {
            subtract_row(solutions, width, 0, step, later, matrix[step * n + later]);
        }
        for solution in &mut solutions[step * width..][..width] {
            *solution /= matrix[step * n + step];
        }
    }
    is_singular
}

fn swap_rows(matrix: &mut [f64], width: usize, a: usize, b: usize) {
    for column in 0..width {
        matrix.swap(a * width + column, b * width + column);
    }
}

/// Subtracts a multiple of the row `other` from `row`, in the columns from `first` on.
fn subtract_row(matrix: &mut [f64], width: usize, first: usize, row: usize, other: usize, factor: f64) {
    for column in first..width {
        matrix[row * width + column] -= factor * matrix[other * width + column];
    }
}
