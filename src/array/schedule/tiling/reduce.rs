//! Tiles a body that has reductions. In a row reduction, vectors run along the reduced loops. In a column reduction they
//! run along the kept loops, so each lane has a result of its own.

use super::cpu_reduce;
use super::gpu_reduce;
use super::grid::Tiling;
use super::runs::{SHORT_RUN, contiguous_length};
use crate::array::schedule::affine::Affine;
use crate::array::schedule::body::{Body, in_memory_order};
use crate::array::schedule::kernel::Form;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::Id;

/// A CPU reduces contiguous rows as rows if they have at least this many elements.
const MIN_CPU_ROW_LENGTH: usize = 8;
/// It does so for shorter rows too, if there are fewer of them than this.
const FEW_CPU_ROWS: usize = 16;

/// A reduction counts as a sliding window only if it has this many results for each reduced element.
const MIN_RESULTS_PER_WINDOW_ELEMENT: usize = 4;
/// A window with gaps has contiguous runs of fewer elements than this.
const SHORT_WINDOW_RUN: usize = 8;
/// Neighbouring windows with gaps start at most this many of their elements apart.
const MAX_WINDOW_STRIDE: u64 = 4;

/// The most partial results that a split reduction should leave in memory.
const MAX_PARTIAL_RESULTS: usize = 1 << 24;
/// A reduction may always have this many parts, however many partial results that makes.
const ALWAYS_ALLOWED_PARTS: usize = 16;

/// Chooses the tiling. `load` is the address of the body's main load, if it has any.
pub fn tile(body: &Body, target: &Target, width: usize, load: Option<&Affine>) -> Tiling {
    let mut order = body.all_loops();
    let mut innermost = order.last().copied();
    if let Some(at) = load {
        order = in_memory_order(&order, at);
        innermost = order.iter().copied().rfind(|id| at.uses(*id));
    }
    let reduces_along_memory = innermost.is_none_or(|id| body.reduced.contains(&id));
    let (kept, reduced): (Vec<Id>, Vec<Id>) = order.iter().partition(|id| body.kept.contains(id));
    let is_windowed = load.is_some_and(|at| is_sliding_window(body, at, &kept, &reduced));

    let is_row_reduce = if is_windowed {
        false
    } else if target.is_gpu {
        reduces_along_memory
    } else {
        cpu_prefers_rows(body, &kept, &reduced, reduces_along_memory)
    };
    let mut tiling = if target.is_gpu && is_row_reduce {
        gpu_reduce::tile_rows(body, target, width, &kept, &reduced)
    } else if target.is_gpu {
        gpu_reduce::tile_columns(body, target, width, &kept, &reduced, is_windowed)
    } else if is_row_reduce {
        cpu_reduce::tile_rows(body, target, width, &kept, &reduced, reduces_along_memory)
    } else {
        cpu_reduce::tile_columns(body, target, width, &kept, &reduced, is_windowed)
    };
    limit_partial_results(&mut tiling, body, target);
    tiling
}

/// Whether a CPU should take a row reduction. Its vectors follow the memory, unless that leaves too many lanes empty.
fn cpu_prefers_rows(body: &Body, kept: &[Id], reduced: &[Id], reduces_along_memory: bool) -> bool {
    let reduced_length = body.iterations(reduced);
    if reduces_along_memory {
        reduced_length >= MIN_CPU_ROW_LENGTH || body.iterations(kept) < FEW_CPU_ROWS
    } else {
        contiguous_length(body, kept) < SHORT_RUN && reduced_length >= SHORT_RUN
    }
}

/// Whether the load at `at` reads windows, as a filter or a pool does. Neighbouring results then read neighbouring
/// memory, while each window has only short runs, so vectors are best laid along the results.
fn is_sliding_window(body: &Body, at: &Affine, kept: &[Id], reduced: &[Id]) -> bool {
    let Some(&result_loop) = kept.last() else { return false };
    let Some(&window_loop) = reduced.last() else { return false };
    let result_stride = at.coefficient(result_loop).unsigned_abs();
    let element_stride = at.coefficient(window_loop).unsigned_abs();
    let window_size = body.iterations(reduced);
    if result_stride == 0 || body.iterations(kept) < MIN_RESULTS_PER_WINDOW_ELEMENT * window_size {
        return false;
    }
    let has_gaps = contiguous_length(body, reduced) < window_size.min(SHORT_WINDOW_RUN);
    result_stride == element_stride || (has_gaps && result_stride <= MAX_WINDOW_STRIDE * element_stride)
}

/// Makes the parts of a split reduction longer where their results would fill much memory, as for all pairs of a
/// million points.
fn limit_partial_results(tiling: &mut Tiling, body: &Body, target: &Target) {
    let max_parts = (MAX_PARTIAL_RESULTS / body.iterations(&body.kept)).max(ALWAYS_ALLOWED_PARTS);
    let growth = tiling.parts().div_ceil(max_parts);
    if growth == 1 || !target.has_long_loops {
        return;
    }
    if tiling.form == Form::RowReduce {
        tiling.x.span *= growth;
        return;
    }
    tiling.y.span *= growth;
    if !target.is_gpu {
        // A narrower strip keeps one work-item's time short.
        tiling.x.span = (tiling.x.span / growth).next_multiple_of(tiling.width).max(tiling.width);
    }
}
