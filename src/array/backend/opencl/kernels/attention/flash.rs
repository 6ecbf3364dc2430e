//! Attention in one kernel, which meets the keys a tile at a time and never holds all scores.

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
    files: &[SHARED_SOURCE, include_str!("../../codegen/ptx.cl"), include_str!("attention_tensor.cl")],
    rows: 128,
    depth_multiple: 16,
    has_ptx: true,
};

const GPU: Variant = Variant {
    name: "attend_in_tiles",
    files: &[SHARED_SOURCE, include_str!("attention_gpu.cl")],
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

    let mut reach = result.size().max(keys);
    for (operand, view) in operands.iter().zip(&views) {
        reach = reach.max(view.storage.size / operand.dtype.size());
    }
    let layouts = views.each_ref().map(|view| layout_vector(&view.layout));

    let mask_type = mask.as_ref().map_or(Scalar::Bool, |mask| mask.dtype);
    let mut spec = KernelSpec::new(variant.name, WorkGroup::large(&target), reach);
    spec.define_text("GIVEN", dtype::name(q.dtype));
    spec.define_text("MASK", dtype::name(mask_type));
    spec.define_flag("HAS_MASK", mask.is_some());
    spec.define_flag("MASK_IS_BOOL", mask_type == Scalar::Bool);
    spec.define_number("ROWS", variant.rows);
    spec.define_number("DEPTH", depth.next_multiple_of(variant.depth_multiple));
    spec.define_number("WIDTH", width.next_multiple_of(variant.depth_multiple));
    for file in variant.files {
        spec.add_file(file);
    }
    if variant.has_ptx {
        spec.require_ptx();
    }

    let groups = batch * heads * queries.div_ceil(variant.rows);
    let multiplications = result.size() as f64 / width as f64 * keys as f64 * (depth + width) as f64;
    let groups_at_once = target.groups_at_once(groups, target.matmul_work(multiplications, Scalar::Float));
    in_short_launches(&q.session, groups, groups_at_once, |first_group, groups| {
        let sizes = [heads, heads / key_heads, queries, keys, depth, width, job.is_causal.into(), first_group];
        let sizes = sizes.map(|size| size as u64);
        KernelLaunch::new(&spec)
            .buffer("out", &out)
            .index_vector("sizes", &sizes)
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
    result.swapped(1, 2)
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
