//! Finds the run of a nest of loops: its innermost loops, as far as they step through memory like a single loop.

use crate::array::schedule::affine::Affine;
use crate::array::schedule::body::Body;
use crate::array::schedule::value::Id;

/// On a CPU, a run that is shorter than this wastes more lanes than it costs to fill them from several runs.
pub const SHORT_RUN: usize = 12;

/// Splits `loops`, given outermost first, into the outer ones and the run.
///
/// The run has the innermost loop, and each further one that is contiguous with it in every index of the body. While it
/// has fewer than `min_length` iterations, it also takes loops that are not contiguous.
pub fn split_off_run<'a>(body: &Body, loops: &'a [Id], min_length: usize) -> (&'a [Id], &'a [Id]) {
    let mut indexes: Vec<&Affine> = body.live().filter_map(|(_, value)| value.index()).collect();
    indexes.extend(body.stores.iter().map(|store| &store.at));

    let mut start = loops.len().saturating_sub(1);
    while start > 0 {
        let is_too_short = body.iterations(&loops[start..]) < min_length;
        let is_contiguous = indexes.iter().all(|at| body.is_contiguous(at, loops[start - 1], loops[start]));
        if !is_too_short && !is_contiguous {
            break;
        }
        start -= 1;
    }
    loops.split_at(start)
}

/// Returns the number of iterations of the innermost loops that are contiguous in every index.
pub fn contiguous_length(body: &Body, loops: &[Id]) -> usize {
    let (_, run) = split_off_run(body, loops, 0);
    body.iterations(run)
}
