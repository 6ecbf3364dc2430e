//! Turns a body and its tiling into a launch. `lowering` translates the single values, and `matmul/lower.rs` is this
//! file's counterpart for matmuls.

use super::body::Body;
use super::concat_index::widen_clamps;
use super::kernel::{Form, Kernel, Launch};
use super::lowering::{Counters, Lowering, Views};
use super::target::{Target, needs_wide_index};
use super::value::{Access, Id};
use crate::array::schedule::tiling::Tiling;

/// Lowers a body. If it is the first half of a split reduction, `part` is the counter of the parts.
pub fn lower(mut body: Body, tiling: &Tiling, part: Option<Id>, target: Target, views: Views) -> Launch {
    body.is_wide |= needs_wide_index(tiling.x.length * tiling.y.length * tiling.z.length);
    // A GPU does not need this. Its lanes are few and aligned, so they mostly share their column.
    if !target.is_gpu {
        widen_clamps(&mut body, &tiling.x.loops);
    }
    let [x, y, z] = body.flatten([&tiling.x.loops, &tiling.y.loops, &tiling.z.loops]);
    let part = part.unwrap_or_else(|| body.add_loop(1));
    let counters = Counters { x, y, z, part };
    let sizes = tiling.sizes(body.is_wide);

    let lower_with = |is_spaced: bool| {
        let mut lowering = Lowering::new(&body, counters, views, target, tiling.form, tiling.width);
        lowering.kernel.group = tiling.group;
        lowering.kernel.is_spaced = is_spaced;
        lowering.finish(&sizes, tiling.groups())
    };
    let packed = lower_with(false);
    // A scan along a row needs each work-item to have neighbouring elements.
    let scans_rows = tiling.form == Form::RowReduce && body.has_scan();
    let may_be_spaced = target.is_gpu && tiling.width > 1 && !scans_rows;
    if may_be_spaced && !suits_packed_lanes(&packed.kernel) { lower_with(true) } else { packed }
}

/// Whether a GPU's kernel gains from contiguous lanes. If its lanes are scattered in memory anyway, it is better that
/// neighbouring work-items have neighbouring elements.
fn suits_packed_lanes(kernel: &Kernel) -> bool {
    let are_stores_packed = kernel.outputs.iter().all(|output| output.access.is_single());
    let has_packed_load = kernel.load_accesses().any(|access| access == Access::Packed);
    let has_scattered_load = kernel.load_accesses().any(|access| !access.is_single());
    are_stores_packed && (has_packed_load || !has_scattered_load)
}
