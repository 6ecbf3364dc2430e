//! Attention in one kernel, which meets the keys a tile at a time and never holds all scores.

use super::key_parts::KeyParts;
use crate::array::backend::attention_job::Job;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::long_work::in_short_launches;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, Layout, View, dtype};
use crate::array::schedule::{Hardware, Target};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// Deeper heads outgrow a work-item's registers.
const MAX_DEPTH: usize = 256;
const MAX_TENSOR_CORE_DEPTH: usize = 128;

const SHARED_SOURCE: &str = include_str!("attention.cl");
const JOIN_SOURCE: &str = include_str!("attention_parts.cl");

/// One of the kernels, with the sizes that it is built for.
struct Variant {
    name: &'static str,
    files: &'static [&'static str],
    /// The queries that a work-group takes.
    rows: usize,
    /// The depths of the keys and the values are padded to a multiple of this.
    depth_multiple: usize,
    has_ptx: bool,
}

const TENSOR_CORES: Variant = Variant {
    name: "attend_on_tensor_cores",
    files: &[SHARED_SOURCE, include_str!("../../codegen/ptx.cl"), include_str!("attention_tensor.cl"), JOIN_SOURCE],
    rows: 128,
    depth_multiple: 16,
    has_ptx: true,
};

const GPU: Variant = Variant {
    name: "attend_in_tiles",
    files: &[SHARED_SOURCE, include_str!("attention_gpu.cl"), JOIN_SOURCE],
    rows: 64,
    depth_multiple: 32,
    has_ptx: false,
};

const CPU: Variant = Variant {
    name: "attend_in_lanes",
    files: &[SHARED_SOURCE, include_str!("attention_cpu.cl")],
    rows: 16,
    depth_multiple: MAX_DEPTH,
    has_ptx: false,
};

/// Whether there is a kernel for this device, type and depth.
pub fn supports(job: &Job) -> bool {
    let target = target_of(&job.q.session);
    let suits_device =
        target.has_long_loops && if target.is_gpu { target.has_large_groups() } else { target.has_vectors };
    let depth = job.q.shape[3];
    let width = job.v.shape[3];
    suits_device && job.q.dtype != Scalar::Double && depth > 0 && depth.max(width) <= MAX_DEPTH
}

/// Gives `[batch, heads, queries, width]`.
pub fn attend(job: &Job) -> Result<Rc<Array>> {
    let Job { q, k, v, mask, .. } = job;
    let target = target_of(&q.session);
    let [batch, heads, queries, depth] = q.dims();
    let [_, key_heads, keys, width] = v.dims();
    // Without a mask the queries stand in for it, and are not read.
    let operands = [q, k, v, mask.as_ref().unwrap_or(q)];
    let views = [q.view()?, k.view()?, v.view()?, operands[3].view()?];
    let variant = choose_variant(&target, job, &views);
    // The heads of a token lie side by side, which is how the next layer wants them.
    let (result, out) = Array::allocate(&q.session, q.dtype, &[batch, queries, heads, width])?;

    let whole_groups = batch * heads * queries.div_ceil(variant.rows);
    // Under a causal mask, few queries see only a few keys.
    let may_cut = target.is_gpu && !job.is_causal;
    let parts =
        if may_cut { KeyParts::to_fill(target.compute_units, whole_groups, keys) } else { KeyParts::whole(keys) };
    let partial_size = if parts.count > 1 { batch * queries * heads * parts.count * (width + 2) } else { 0 };
    // Keys that are not cut leave no partial sums. The result then stands in for those, and is not written as such.
    let partial =
        if parts.count > 1 { Array::allocate(&q.session, Scalar::Float, &[partial_size])?.1 } else { out.clone() };

    let mut reach = result.size().max(partial_size).max(parts.count * parts.length);
    for (operand, view) in operands.iter().zip(&views) {
        reach = reach.max(view.storage.size / operand.dtype.size());
    }
    let layouts = views.each_ref().map(|view| layout_vector(&view.layout));
    let spec = describe(variant.name, &variant, job, &target, reach);

    let groups = whole_groups * parts.count;
    let multiplications = result.size() as f64 / width as f64 * keys as f64 * (depth + width) as f64;
    let groups_at_once = target.groups_at_once(groups, target.matmul_work(multiplications, Scalar::Float));
    in_short_launches(&q.session, groups, groups_at_once, |first_group, groups| {
        let sizes = [heads, heads / key_heads, queries, keys, depth, width, job.is_causal.into(), first_group];
        let sizes = sizes.map(|size| size as u64);
        KernelLaunch::new(&spec)
            .buffer("out", &out)
            .buffer("partial", &partial)
            .index_vector("sizes", &sizes)
            .index("parts", parts.count)
            .index("part_length", parts.length)
            .scalar("scale", Scalar::Float, (job.scale as f32).to_bits().into())
            .buffer("q", &views[0].storage)
            .index_vector("q_at", &layouts[0])
            .buffer("k", &views[1].storage)
            .index_vector("k_at", &layouts[1])
            .buffer("v", &views[2].storage)
            .index_vector("v_at", &layouts[2])
            .buffer("mask", &views[3].storage)
            .index_vector("mask_at", &layouts[3])
            .run(q, groups * target.gpu_or_cpu(GROUP, 1))
    })?;
    if parts.count > 1 {
        KernelLaunch::new(&describe("join_parts", &variant, job, &target, reach))
            .buffer("out", &out)
            .buffer("partial", &partial)
            .index("size", result.size())
            .index("width", width)
            .index("parts", parts.count)
            .run(q, result.size())?;
    }
    result.swapped(1, 2)
}

/// Describes one kernel of a variant. Both have the same source, so a cache that grows long compiles nothing.
fn describe(name: &'static str, variant: &Variant, job: &Job, target: &Target, reach: usize) -> KernelSpec<'static> {
    let mask_type = job.mask.as_ref().map_or(Scalar::Bool, |mask| mask.dtype);
    let mut spec = KernelSpec::new(name, WorkGroup::large(target), reach);
    spec.define_text("GIVEN", dtype::name(job.q.dtype));
    spec.define_text("MASK", dtype::name(mask_type));
    spec.define_flag("HAS_MASK", job.mask.is_some());
    spec.define_flag("MASK_IS_BOOL", mask_type == Scalar::Bool);
    spec.define_number("ROWS", variant.rows);
    spec.define_number("DEPTH", job.q.shape[3].next_multiple_of(variant.depth_multiple));
    spec.define_number("WIDTH", job.v.shape[3].next_multiple_of(variant.depth_multiple));
    for file in variant.files {
        spec.add_file(file);
    }
    if variant.has_ptx {
        spec.require_ptx();
    }
    spec
}

fn choose_variant(target: &Target, job: &Job, views: &[View; 4]) -> Variant {
    let [_, _, queries, depth] = job.q.dims();
    let width = job.v.shape[3];
    let are_aligned =
        [&job.q, &job.k, &job.v].iter().zip(views).all(|(operand, view)| is_aligned(operand, &view.layout));
    let fits_tensor_cores =
        dtype::is_short_float(job.q.dtype) && depth.max(width) <= MAX_TENSOR_CORE_DEPTH && are_aligned;
    match target.hardware {
        Hardware::Hopper | Hardware::Nvidia { .. } if fits_tensor_cores => TENSOR_CORES,
        _ if target.is_gpu => GPU,
        Hardware::WideCpu if queries > 16 => Variant { rows: 32, ..CPU },
        _ => CPU,
    }
}

/// Whether each token's values can be read as aligned vectors of 8.
fn is_aligned(operand: &Array, layout: &Layout) -> bool {
    let are_rows_aligned = (0..3).all(|axis| operand.shape[axis] == 1 || layout.strides[axis] % 8 == 0);
    are_rows_aligned && layout.offset % 8 == 0 && layout.strides[3] == 1 && operand.shape[3].is_multiple_of(8)
}

/// A layout as attention.cl takes it: the four strides, and then the offset.
fn layout_vector(layout: &Layout) -> [u64; 8] {
    let mut vector = [layout.offset as u64; 8];
    for (place, stride) in vector.iter_mut().zip(&layout.strides) {
        *place = *stride as u64;
    }
    vector
}
