//! Chooses the block of a matmul that one work-item of a CPU computes.
//!
//! The work-item's local memory holds one K tile of a strip of A's rows, one K tile of all of the block's columns of B,
//! and the sums so far. The strip gets a quarter of it, and the other two share the rest.

use super::blocking::{Blocking, MAX_K_SPAN, Problem};
use super::tile::{Core, Registers};
use crate::array::schedule::dimension::{Dimension, MAX_CPU_GROUPS, even_piece};
use crate::array::schedule::target::Target;
use crate::types::Scalar;

const LANES: usize = Registers::LANES;

/// The multiplications that make a work-item worth its start.
const MIN_MULTIPLICATIONS: usize = 1 << 19;
/// The longest K tile where K needs more than one.
const MAX_REPEATED_K_TILE: usize = 256;
/// The longest K tile of unsigned bytes. A `float` holds the sum of that many of their products exactly.
const MAX_UCHAR_K_TILE: usize = 256;
/// The most columns in a block.
const MAX_N_SPAN: usize = 1024;
/// The most rows in a block, where K has only one tile and so local memory sets no limit.
const MAX_M_SPAN: usize = 4096;
/// With this many groups for each compute unit, or this many in all, it does not matter if they divide unevenly.
const MANY_GROUPS_PER_UNIT: usize = 6;
const MANY_GROUPS: usize = 1024;
/// The span along K is shortened before the others only if it is this many times as long.
const K_SPLIT_PENALTY: usize = 32;
/// If K is no longer than this, B is not worth transposing.
const SHORT_K: usize = 4;

/// Returns the blocking, or `None` if local memory is too small for any.
pub fn choose(mut problem: Problem, target: &Target) -> Option<Blocking> {
    let working_size = Registers::working_type(problem.operand_type, problem.sum_type).size();
    let registers = Registers::of(target, problem.n.length, working_size);
    let k_tile = choose_k_tile(&problem, registers.max_k_tile(target, working_size))?;

    // B's tile and the sums of one strip may each take half of the room. A row of sums is padded by one vector.
    let room = target.local_memory / 4 * 3;
    let sum_size = problem.sum_type.size();
    let column_bytes = k_tile * working_size;
    let columns_of_b = room / 2 / column_bytes;
    let columns_of_sums = (room / 2 / (registers.strip() * sum_size)).saturating_sub(LANES);
    let max_n_span = columns_of_b.min(columns_of_sums).min(MAX_N_SPAN);
    if max_n_span < registers.columns() {
        return None;
    }
    problem.n.span = even_span(problem.n.length, max_n_span, registers.columns());

    // With several K tiles, the sums of all the block's rows stay in local memory from one tile to the next.
    let max_m_span = if problem.k.length <= k_tile {
        MAX_M_SPAN
    } else {
        let room_for_sums = room - problem.n.span * column_bytes;
        room_for_sums / ((problem.n.span + LANES) * sum_size)
    };
    problem.m.span = even_span(problem.m.length, max_m_span, registers.strip());
    problem.k.span = even_span(problem.k.length, MAX_K_SPAN, LANES);
    balance_groups(&mut problem, target, registers);

    let worthwhile_matrices = MIN_MULTIPLICATIONS / block_multiplications(&problem);
    let fewest_matrices = problem.groups().div_ceil(MAX_CPU_GROUPS);
    problem.batch.span = worthwhile_matrices.max(fewest_matrices).clamp(1, problem.batch.length);

    if problem.k.length <= SHORT_K {
        problem.b.is_k_major = false;
    }
    Some(Blocking { problem, k_tile, core: Core::Cpu(registers) })
}

/// Chooses the length of a K tile, given the longest that local memory has room for.
fn choose_k_tile(problem: &Problem, mut longest: usize) -> Option<usize> {
    if longest == 0 {
        return None;
    }
    if problem.operand_type == Scalar::UChar {
        longest = longest.min(MAX_UCHAR_K_TILE);
    }
    if problem.k.length > longest {
        longest = longest.min(MAX_REPEATED_K_TILE);
    }
    Some(even_span(problem.k.length, longest, LANES))
}

/// Shortens the block's longest side, until all compute units have the same number of groups, or each has many.
fn balance_groups(problem: &mut Problem, target: &Target, registers: Registers) {
    loop {
        let groups = problem.groups();
        let has_many_groups = groups > MANY_GROUPS || groups >= MANY_GROUPS_PER_UNIT * target.compute_units;
        let is_even = groups.is_multiple_of(target.compute_units);
        if has_many_groups || is_even || block_multiplications(problem) < 2 * MIN_MULTIPLICATIONS {
            return;
        }
        let was_shortened = if problem.k.span / K_SPLIT_PENALTY >= problem.m.span.max(problem.n.span) {
            shorten(&mut problem.k, LANES)
        } else if problem.m.span >= problem.n.span {
            shorten(&mut problem.m, registers.strip())
        } else {
            shorten(&mut problem.n, registers.columns())
        };
        if !was_shortened {
            return;
        }
    }
}

/// Shortens a span by at least one `unit`. Returns false if it has only one.
fn shorten(dimension: &mut Dimension, unit: usize) -> bool {
    if dimension.span == unit {
        return false;
    }
    dimension.span = even_span(dimension.length, dimension.span - unit, unit);
    true
}

/// Returns about how many multiplications one block of one matrix has.
fn block_multiplications(problem: &Problem) -> usize {
    let rows = problem.m.span.min(problem.m.length.next_multiple_of(8));
    let k = problem.k.span.min(problem.k.length);
    rows * problem.n.span * k
}

/// Returns a multiple of `unit`, no more than `most`, that divides `length` into few pieces of about the same size.
fn even_span(length: usize, most: usize, unit: usize) -> usize {
    let most_in_whole_units = most / unit * unit;
    even_piece(length, most_in_whole_units).next_multiple_of(unit)
}
