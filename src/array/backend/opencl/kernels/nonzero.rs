//! Listing the true values of a mask. A work-group takes one block: first to count, and then to write the positions.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// Each of a GPU's work-items takes 16 values, as in nonzero.cl. The CPU's kernels take blocks of this length too.
const GPU_BLOCK: usize = 16 * GROUP;

impl Target {
    /// The length of the blocks to ask `Primitive::CountTrue` and `Primitive::ListTrue` for.
    pub fn mask_block_length(&self) -> usize {
        self.gpu_or_cpu(GPU_BLOCK, 16 << 10)
    }
}

/// See `Primitive::CountTrue`.
pub fn count_true(mask: &Array, block: usize) -> Result<Rc<Array>> {
    let mask_memory = mask.dense()?;
    let (counts, out) = Array::allocate(&mask.session, Scalar::UInt, &[mask.size().div_ceil(block)])?;
    KernelLaunch::new(&spec("count_true", mask, block))
        .buffer("counts", &out)
        .buffer("mask", &mask_memory)
        .index("size", mask.size())
        .run(mask, work_items(mask, block))?;
    // The host reads the last of them, and `list_true` all.
    let ends = counts.running_sum(0, Scalar::Long)?;
    ends.dense()?;
    Ok(ends)
}

/// See `Primitive::ListTrue`.
pub fn list_true(mask: &Array, ends: &Array, block: usize, result: &ArrayType) -> Result<Rc<Array>> {
    let mask_memory = mask.dense()?;
    let end_memory = ends.dense()?;
    let (positions, out) = Array::allocate(&mask.session, result.dtype, &result.shape)?;
    KernelLaunch::new(&spec("list_true", mask, block))
        .buffer("positions", &out)
        .buffer("mask", &mask_memory)
        .buffer("ends", &end_memory)
        .index("size", mask.size())
        .run(mask, work_items(mask, block))?;
    Ok(positions)
}

fn spec(name: &'static str, mask: &Array, block: usize) -> KernelSpec<'static> {
    let target = target_of(&mask.session);
    assert!(block == GPU_BLOCK || !target.has_large_groups(), "the blocks were chosen for another device");
    let mut spec = KernelSpec::new(name, WorkGroup::large(&target), mask.size());
    spec.define_number("TILE", block);
    spec.add_file(include_str!("group_scan.cl"));
    spec.add_file(include_str!("nonzero.cl"));
    spec
}

/// Enough work-items for one work-group to take each block.
fn work_items(mask: &Array, block: usize) -> usize {
    mask.size().div_ceil(block) * target_of(&mask.session).gpu_or_cpu(GROUP, 1)
}
