//! Work on rows that a list of labels or positions directs: reductions by group, counts, and scattered writes.

use crate::Lane;
use crate::lane::Number;
use crate::reduce::Reduction;
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part};
use num_traits::AsPrimitive;

#[derive(Clone, Copy)]
pub enum Labels<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

impl Labels<'_> {
    fn count(&self) -> usize {
        match self {
            Self::Narrow(labels) => labels.len(),
            Self::Wide(labels) => labels.len(),
        }
    }

    /// Calls `visit` with each row of a range and its label.
    #[inline(always)]
    fn for_each(&self, rows: std::ops::Range<usize>, mut visit: impl FnMut(usize, usize)) {
        match self {
            Self::Narrow(labels) => {
                for (row, label) in rows.clone().zip(&labels[rows]) {
                    visit(row, *label as usize);
                }
            }
            Self::Wide(labels) => {
                for (row, label) in rows.clone().zip(&labels[rows]) {
                    visit(row, *label as usize);
                }
            }
        }
    }

    /// Divides the rows evenly, and returns those of one part.
    fn part(&self, number: usize, parts: usize) -> std::ops::Range<usize> {
        let share = self.count().div_ceil(parts);
        (number * share).min(self.count())..((number + 1) * share).min(self.count())
    }
}

/// The rows of a matrix, each with its group.
#[derive(Clone, Copy)]
pub struct Grouped<'a> {
    pub values: &'a [u8],
    pub lane: Lane,
    pub columns: usize,
    pub labels: Labels<'a>,
}

/// Reduces the rows of each group. The rows are divided among as many `tables` as there are `parts`, which the caller
/// merges. The tables have the values' type, except that floats are added as doubles.
pub fn reduce(rows: Grouped, reduction: Reduction, tables: &mut [u8], parts: usize) -> Result {
    macro_rules! reduce {
        ($T:ty, $Total:ty, $identity:expr, $combine:ident) => {
            reduce_as::<$T, $Total>(rows, cast_slice_mut(tables), parts, $identity, Number::$combine)
        };
    }
    macro_rules! for_wide_numbers {
        ($T:ident => $body:expr) => {
            for_lanes!(rows.lane, [I32 i32, I64 i64, U32 u32, U64 u64, F32 f32, F64 f64], $T => $body)
        };
    }
    let outcome = match (reduction, rows.lane) {
        (Reduction::Sum, Lane::U64) => Some(reduce!(u64, u64, 0, plus)),
        (Reduction::Sum, lane) => for_floats!(lane, T => reduce!(T, f64, 0.0, plus)),
        (Reduction::Min, _) => for_wide_numbers!(T => reduce!(T, T, T::GREATEST, lesser)),
        (Reduction::Max, _) => for_wide_numbers!(T => reduce!(T, T, T::LEAST, greater)),
        _ => None,
    };
    outcome.expect("groups are reduced in a wide type")
}

fn reduce_as<T: Number + AsPrimitive<Total>, Total: Number>(
    rows: Grouped,
    tables: &mut [Total],
    parts: usize,
    identity: Total,
    combine: impl Fn(Total, Total) -> Total + Sync,
) -> Result {
    let Grouped { columns, labels, .. } = rows;
    let values: &[T] = cast_slice(rows.values);
    for_each_part(tables.chunks_mut(tables.len() / parts), |number, table| {
        table.fill(identity);
        let range = labels.part(number, parts);
        if columns == 1 {
            labels.for_each(range, |row, label| table[label] = combine(table[label], values[row].as_()));
            return Ok(());
        }
        vectorized!(labels.for_each(
            range,
            #[inline(always)]
            |row, label| {
                for (total, value) in table[label * columns..][..columns].iter_mut().zip(&values[row * columns..]) {
                    *total = combine(*total, value.as_());
                }
            }
        ));
        Ok(())
    })
}

/// Counts how often each label occurs. The tables are as for `reduce`.
pub fn count(labels: Labels, tables: &mut [i64], parts: usize) -> Result {
    for_each_part(tables.chunks_mut(tables.len() / parts), |number, table| {
        table.fill(0);
        labels.for_each(labels.part(number, parts), |_, label| table[label] += 1);
        Ok(())
    })
}

/// Copies each row to its position in a table, unless that is negative.
pub fn scatter_rows(rows: &[u8], positions: Labels, table: &mut [u8]) {
    let count = positions.count();
    let row_size = rows.len() / count;
    let is_kept = |position: usize| position as isize >= 0;
    if matches!(row_size, 1 | 2 | 4 | 8) {
        for_size!(row_size, T => {
            let (rows, _) = rows.as_chunks::<{ size_of::<T>() }>();
            let (table, _) = table.as_chunks_mut::<{ size_of::<T>() }>();
            positions.for_each(0..count, |row, position| {
                if is_kept(position) {
                    table[position] = rows[row];
                }
            });
        });
        return;
    }
    positions.for_each(0..count, |row, position| {
        if is_kept(position) {
            table[position * row_size..][..row_size].copy_from_slice(&rows[row * row_size..][..row_size]);
        }
    });
}

/// Adds a few rows to those of a table at their labels. The floats for one place are first added up as doubles.
pub fn add_rows(rows: Grouped, table: &mut [u8]) {
    let mut order = Vec::new();
    rows.labels.for_each(0..rows.labels.count(), |row, position| order.push((position, row)));
    order.sort_unstable();
    if for_floats!(rows.lane, T => add_rows_as::<T, f64>(rows, &order, cast_slice_mut(table))).is_none() {
        for_integers!(rows.lane, T => add_rows_as::<T, T>(rows, &order, cast_slice_mut(table)));
    }
}

fn add_rows_as<T: Number + AsPrimitive<Sum>, Sum: Number + AsPrimitive<T>>(
    rows: Grouped,
    order: &[(usize, usize)],
    table: &mut [T],
) {
    let columns = rows.columns;
    let values: &[T] = cast_slice(rows.values);
    for same_place in order.chunk_by(|a, b| a.0 == b.0) {
        let (position, first_row) = same_place[0];
        for (column, total) in table[position * columns..][..columns].iter_mut().enumerate() {
            let mut sum: Sum = values[first_row * columns + column].as_();
            for (_, row) in &same_place[1..] {
                sum = sum.plus(values[row * columns + column].as_());
            }
            *total = total.as_().plus(sum).as_();
        }
    }
}
