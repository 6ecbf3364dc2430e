//! Tiles a body that reduces nothing. Vectors run along the memory of its result.

use super::grid::Tiling;
use super::runs::{SHORT_RUN, split_off_run};
use crate::array::schedule::affine::Affine;
use crate::array::schedule::body::{Body, in_memory_order};
use crate::array::schedule::kernel::Form;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::{Id, Value};

/// A GPU's group has at least this many work-items side by side along `x`.
const MIN_GPU_GROUP_X: usize = 8;
/// A CPU's tile is made narrow enough for at most this many rows of a transposed load.
const MAX_CPU_TILE_HEIGHT: usize = 128;

/// Chooses the tiling. `loads` are the addresses of the body's main loads.
pub fn tile(body: &Body, target: &Target, width: usize, loads: &[Affine]) -> Tiling {
    let mut order = in_memory_order(&body.kept, &body.stores[0].at);
    // Channels that come from different parts of a concatenation are written one by one, so that all lanes of a vector
    // have the same part.
    let has_concat_channels = !target.is_gpu && ends_in_short_concat_axis(body, &order);
    let channel = if has_concat_channels { order.pop() } else { None };
    let (outer, run) = split_off_run(body, &order, SHORT_RUN);

    // A tile should have many iterations of this loop, so it becomes the innermost of `y`.
    let tiled_loop = channel.or_else(|| transposed_loop(loads, &order, outer));
    let mut rows: Vec<_> = outer.iter().copied().filter(|id| Some(*id) != tiled_loop).collect();
    rows.extend(tiled_loop);

    let mut tiling = if target.is_gpu && tiled_loop.is_none() {
        Tiling::new(body, target, Form::Elementwise, width, &order, &[])
    } else {
        Tiling::new(body, target, Form::Elementwise, width, run, &rows)
    };
    let height = tiled_loop.map_or(1, |id| body.length(id));
    if target.is_gpu {
        size_gpu_tile(&mut tiling, height);
    } else {
        size_cpu_tile(&mut tiling, height);
    }

    let growth = tiling.growth_for_fewer_groups(target);
    if tiling.y.tiles() > tiling.x.tiles() {
        tiling.y.span *= growth;
    } else {
        tiling.x.span *= growth;
    }
    tiling
}

/// Gives each work-item one vector, in a tile that has `height` rows if the group is large enough.
fn size_gpu_tile(tiling: &mut Tiling, height: usize) {
    let max_group_y = tiling.group.div_ceil(MIN_GPU_GROUP_X);
    let group_y = height.next_power_of_two().min(max_group_y);
    tiling.group_x = tiling.group / group_y;
    tiling.x.span = tiling.group_x * tiling.width;
    tiling.y.span = tiling.group / tiling.group_x;
}

/// Gives the one work-item a tile that is worth its start, and narrow enough to have about `height` rows.
fn size_cpu_tile(tiling: &mut Tiling, height: usize) {
    let elements = tiling.cpu_tile_elements();
    let widest = (elements / height.min(MAX_CPU_TILE_HEIGHT)).next_multiple_of(tiling.width);
    let whole_row = tiling.vectors() * tiling.width;
    tiling.x.span = widest.min(whole_row);
    tiling.y.span = (elements / tiling.x.span).max(1);
}

/// Finds a load that is transposed against the result, and returns the one of the `outer` loops that runs along its
/// memory. Such a load is read in tiles, so that each cache line is fetched once. `order` has all loops.
fn transposed_loop(loads: &[Affine], order: &[Id], outer: &[Id]) -> Option<Id> {
    let result_innermost = *order.last()?;
    for at in loads {
        if !at.uses(result_innermost) {
            continue;
        }
        let load_innermost = in_memory_order(order, at).into_iter().rfind(|id| at.uses(*id))?;
        if outer.contains(&load_innermost) {
            return Some(load_innermost);
        }
    }
    None
}

/// Whether a concatenation runs along the last of the loops, and that loop is short beside the others.
fn ends_in_short_concat_axis(body: &Body, loops: &[Id]) -> bool {
    let Some((&last, others)) = loops.split_last() else { return false };
    if body.length(last) >= SHORT_RUN || body.iterations(others) < SHORT_RUN {
        return false;
    }
    body.live().any(|(_, value)| matches!(value, Value::Bounded(concat_index, ..) if concat_index.uses(last)))
}
