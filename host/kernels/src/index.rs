//! Arithmetic on indexes, which wraps around.
//!
//! Along a row, most indexes rise evenly for long stretches. They are kept as a few `Run`s, so that the work does not
//! grow with the row, and a load can copy whole stretches. Other indexes are lists with a value for each element.

use crate::vectors::vectorized;

/// The indexes `start`, `start + step` and so on, `length` in all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub start: i64,
    pub step: i64,
    pub length: usize,
}

/// A function of one index.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    /// The quotient by a positive number, rounded down.
    Divide(i64),
    /// The nearest index from 0 to this last one.
    Clamp(i64),
    /// An index past this last one starts again from 0.
    Wrap(i64),
    /// 1 from 0 to this last index, and otherwise 0.
    IsWithin(i64),
    /// A position in an axis with this last index. It counts from the end if it is negative, and is clamped.
    Position(i64),
}

impl Run {
    #[inline(always)]
    pub fn at(&self, position: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }

    /// Removes the first `length` indexes.
    fn skip(&mut self, length: usize) {
        self.start = self.at(length);
        self.length -= length;
    }

    /// Returns how many of the first indexes lie from `least` to `greatest`. The very first does.
    fn length_within(&self, least: i64, greatest: i64) -> usize {
        let room = match self.step {
            0 => return self.length,
            1.. => greatest.abs_diff(self.start),
            _ => self.start.abs_diff(least),
        };
        let steps = if self.step == 1 { room } else { room / self.step.unsigned_abs() };
        self.length.min(steps.saturating_add(1) as usize)
    }
}

impl Function {
    #[inline(always)]
    pub fn of(self, index: i64) -> i64 {
        match self {
            Self::Divide(divisor) => index.div_euclid(divisor),
            Self::Clamp(last) => index.max(0).min(last),
            Self::Wrap(last) => index - if index > last { last + 1 } else { 0 },
            Self::IsWithin(last) => i64::from((index >= 0) & (index <= last)),
            Self::Position(last) => (index + if index < 0 { last + 1 } else { 0 }).max(0).min(last),
        }
    }

    /// Replaces each index of a list by its function.
    pub fn apply_to_list(self, indexes: &mut [i64]) {
        #[inline(always)]
        fn apply(function: Function, indexes: &mut [i64]) {
            for index in indexes {
                *index = function.of(*index);
            }
        }
        // Each arm gets a loop of its own, without a branch in it.
        vectorized!(match self {
            Self::Divide(divisor) => divide_list(indexes, divisor),
            Self::Clamp(last) => apply(Self::Clamp(last), indexes),
            Self::Wrap(last) => apply(Self::Wrap(last), indexes),
            Self::IsWithin(last) => apply(Self::IsWithin(last), indexes),
            Self::Position(last) => apply(Self::Position(last), indexes),
        })
    }

    /// Puts the function of some runs into `result`. A run is cut wherever the function bends.
    pub fn apply_to_runs(self, runs: &[Run], result: &mut Vec<Run>) {
        result.clear();
        for mut run in runs.iter().copied() {
            while run.length > 0 {
                let start = self.of(run.start);
                let ([least, greatest], is_constant) = self.straight_piece(run.start, start);
                let length = run.length_within(least, greatest);
                result.push(Run { start, step: if is_constant { 0 } else { run.step }, length });
                run.skip(length);
            }
        }
    }

    /// Returns the indexes around `index` over which the function is straight, and whether it is constant there.
    fn straight_piece(self, index: i64, value: i64) -> ([i64; 2], bool) {
        match self {
            Self::Divide(divisor) => ([value * divisor, value * divisor + (divisor - 1)], true),
            Self::Wrap(last) if index > last => ([last + 1, i64::MAX], false),
            Self::Wrap(last) => ([i64::MIN, last], false),
            Self::Clamp(_) | Self::IsWithin(_) if index < 0 => ([i64::MIN, -1], true),
            Self::Clamp(last) | Self::IsWithin(last) if index > last => ([last + 1, i64::MAX], true),
            Self::Clamp(last) => ([0, last], false),
            Self::IsWithin(last) => ([0, last], true),
            Self::Position(_) => ([index; 2], true),
        }
    }
}

/// Neighbours mostly have the same quotient, which is quicker to check than to compute.
#[inline(always)]
fn divide_list(indexes: &mut [i64], divisor: i64) {
    let mut quotient = 0;
    for index in indexes {
        let rest = index.wrapping_sub(quotient * divisor);
        if rest as u64 >= divisor as u64 {
            quotient = if rest == divisor { quotient + 1 } else { index.div_euclid(divisor) };
        }
        *index = quotient;
    }
}

/// Puts `first + second * times` into `result`. Both have the same total length.
pub fn add_runs(first: &[Run], second: &[Run], times: i64, result: &mut Vec<Run>) {
    result.clear();
    let mut others = second.iter().copied();
    let mut other = Run { start: 0, step: 0, length: 0 };
    for mut run in first.iter().copied() {
        while run.length > 0 {
            if other.length == 0 {
                other = others.next().expect("both are as long");
            }
            let length = run.length.min(other.length);
            let start = run.start.wrapping_add(other.start.wrapping_mul(times));
            let step = run.step.wrapping_add(other.step.wrapping_mul(times));
            match result.last_mut() {
                Some(last) if last.step == step && last.at(last.length) == start => last.length += length,
                _ => result.push(Run { start, step, length }),
            }
            run.skip(length);
            other.skip(length);
        }
    }
}

/// Adds `list * times` to each row of `sums`, whose rows are as long as the list.
pub fn add_list(sums: &mut [i64], list: &[i64], times: i64) {
    vectorized!(for row in sums.chunks_exact_mut(list.len()) {
        if times == 1 {
            for (sum, index) in row.iter_mut().zip(list) {
                *sum = sum.wrapping_add(*index);
            }
        } else {
            for (sum, index) in row.iter_mut().zip(list) {
                *sum = sum.wrapping_add(index.wrapping_mul(times));
            }
        }
    })
}

/// The indexes of a tile: each row's own index, plus the runs.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub rows: Rows<'a>,
    pub runs: &'a [Run],
    /// The total length of the runs.
    pub width: usize,
}

#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Even(Run),
    Listed(&'a [i64]),
}

impl Rows<'_> {
    #[inline(always)]
    pub fn count(&self) -> usize {
        match self {
            Self::Even(run) => run.length,
            Self::Listed(list) => list.len(),
        }
    }

    #[inline(always)]
    pub fn at(&self, row: usize) -> i64 {
        match self {
            Self::Even(run) => run.at(row),
            Self::Listed(list) => list[row],
        }
    }
}

impl Pattern<'_> {
    /// Returns the first index, if all follow each other.
    #[inline]
    pub fn contiguous_start(&self) -> Option<i64> {
        let [run] = self.runs else { return None };
        let is_row_contiguous = run.step == 1 || run.length == 1;
        let are_rows_adjacent = match self.rows {
            Rows::Even(rows) => rows.length == 1 || rows.step == self.width as i64,
            Rows::Listed(list) => list.len() == 1,
        };
        (is_row_contiguous && are_rows_adjacent).then(|| run.start.wrapping_add(self.rows.at(0)))
    }

    /// Writes out all indexes, row by row.
    pub fn list(&self, indexes: &mut [i64]) {
        vectorized!({
            let mut rest = &mut *indexes;
            for row in 0..self.rows.count() {
                for run in self.runs {
                    let mut next = run.start.wrapping_add(self.rows.at(row));
                    for index in rest.split_off_mut(..run.length).expect("there is room for all") {
                        *index = next;
                        next = next.wrapping_add(run.step);
                    }
                }
            }
        })
    }
}
