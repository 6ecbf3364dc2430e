//! Finding some of a row's values by their rank, without sorting all of it.

use crate::keys::Keys;
use crate::lane::Integer;
use crate::sort::Matrix;
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part};

/// Writes the `k` largest values of each row, the largest first, and their positions. Of equal values the first wins.
/// It needs 32 bytes for each of one row's `k` values, so they should be few.
pub fn top_k(matrix: Matrix, k: usize, values: &mut [u8], positions: &mut [i64]) -> Result {
    for_size!(matrix.encoding.size, B => top_k_as::<B>(matrix, k, cast_slice_mut(values), positions))
}

fn top_k_as<B: Integer>(matrix: Matrix, k: usize, values: &mut [B], positions: &mut [i64]) -> Result {
    let keys = Keys::<B>::new(matrix.encoding, true);
    let rows = matrix.rows_per_task(1);
    let outputs = values.chunks_mut(rows * k).zip(positions.chunks_mut(rows * k));
    let parts = cast_slice::<u8, B>(matrix.bytes).chunks(rows * matrix.length).zip(outputs);
    for_each_part(parts, |_, (rows, (values, positions))| {
        let mut best = Vec::new();
        for (number, row) in rows.chunks(matrix.length).enumerate() {
            vectorized!(find_best(row, &keys, k, &mut best));
            for (place, (_, position)) in best.iter().enumerate() {
                values[number * k + place] = row[*position];
                positions[number * k + place] = *position as i64;
            }
        }
        Ok(())
    })
}

/// Leaves in `best` the `k` least ranks in order, each with its position.
#[inline(always)]
fn find_best<B: Integer>(row: &[B], keys: &Keys<B>, k: usize, best: &mut Vec<(B, usize)>) {
    const BLOCK: usize = 16;
    /// So few are kept in order all the time.
    const FEW: usize = 32;
    best.clear();
    best.extend(row[..k].iter().map(|value| keys.rank(*value)).zip(0..));
    // Only a rank below this one can still be among the best.
    let mut threshold = keep_best(best, k);
    if k <= FEW {
        best.sort_unstable();
    }
    let mut consider = |value: B, position: usize, threshold: &mut B| {
        let rank = keys.rank(value);
        if rank >= *threshold {
            return;
        }
        if k <= FEW {
            *threshold = replace_worst(best, (rank, position));
        } else {
            best.push((rank, position));
            if best.len() == 2 * k {
                *threshold = keep_best(best, k);
            }
        }
    };
    let (blocks, rest) = row[k..].as_chunks::<BLOCK>();
    for (number, block) in blocks.iter().enumerate() {
        let mut candidates = 0_u32;
        for (lane, value) in block.iter().enumerate() {
            candidates |= u32::from(keys.rank(*value) < threshold) << lane;
        }
        while candidates != 0 {
            let lane = candidates.trailing_zeros() as usize;
            consider(block[lane], k + number * BLOCK + lane, &mut threshold);
            candidates &= candidates - 1;
        }
    }
    for (value, position) in rest.iter().zip(row.len() - rest.len()..) {
        consider(*value, position, &mut threshold);
    }
    best.sort_unstable();
    best.truncate(k);
}

/// Inserts a candidate into a sorted list, whose last one drops out. Returns the rank that is now the worst.
#[inline(always)]
fn replace_worst<B: Integer>(sorted: &mut [(B, usize)], candidate: (B, usize)) -> B {
    let mut place = sorted.len() - 1;
    while place > 0 && sorted[place - 1].0 > candidate.0 {
        sorted[place] = sorted[place - 1];
        place -= 1;
    }
    sorted[place] = candidate;
    sorted[sorted.len() - 1].0
}

/// Drops all but the best `k`, and returns the worst rank among those.
#[inline(never)]
fn keep_best<B: Integer>(candidates: &mut Vec<(B, usize)>, k: usize) -> B {
    let (_, &mut (worst, _), _) = candidates.select_nth_unstable(k - 1);
    candidates.truncate(k);
    worst
}

/// Writes each row so that it agrees with the sorted row at its `positions`, just after each, and at its end. Each row
/// has the same number of positions.
pub fn partition(matrix: Matrix, positions: &[i64], out: &mut [u8]) -> Result {
    for_size!(matrix.encoding.size, B => partition_as::<B>(matrix, positions, cast_slice_mut(out)))
}

fn partition_as<B: Integer>(matrix: Matrix, positions: &[i64], out: &mut [B]) -> Result {
    let keys = Keys::<B>::new(matrix.encoding, false);
    let length = matrix.length;
    let count = positions.len() / matrix.rows();
    let rows = matrix.rows_per_task(5);
    let parts = cast_slice::<u8, B>(matrix.bytes).chunks(rows * length).zip(out.chunks_mut(rows * length));
    for_each_part(parts, |task, (values, out)| {
        vectorized!(for (key, value) in out.iter_mut().zip(values) {
            *key = keys.key(*value);
        });
        let mut wanted = Vec::new();
        for (number, row) in (task * rows..).zip(out.chunks_mut(length)) {
            wanted.clear();
            wanted.push(length - 1);
            for position in &positions[number * count..][..count] {
                let position = (*position).clamp(0, length as i64 - 1) as usize;
                wanted.extend([position, (position + 1).min(length - 1)]);
            }
            wanted.sort_unstable();
            wanted.dedup();
            select_all(row, 0, &wanted);
        }
        vectorized!(for key in out.iter_mut() {
            *key = keys.value(*key);
        });
        Ok(())
    })
}

/// Puts the right key at each of some rising positions. `keys` is the part of a row that begins at `start`.
fn select_all<B: Integer>(keys: &mut [B], start: usize, positions: &[usize]) {
    if positions.is_empty() {
        return;
    }
    let middle = (positions.len() - 1) / 2;
    let (before, _, after) = keys.select_nth_unstable(positions[middle] - start);
    select_all(before, start, &positions[..middle]);
    select_all(after, positions[middle] + 1, &positions[middle + 1..]);
}
