//! Listing the true values of a mask. A work-group takes one block: first to count, and then to write the positions.

use crate::array::backend::opencl::launch::{Arguments, GROUP};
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
        self.pick(GPU_BLOCK, 16 << 10)
    }
}

/// See `Primitive::CountTrue`.
pub fn count_true(mask: &Array, block: usize) -> Result<Rc<Array>> {
    let mask_memory = mask.dense()?;
    let (counts, out) = Array::allocate(&mask.session, Scalar::UInt, &[mask.size().div_ceil(block)])?;
    let mut arguments = Arguments::counting(mask.size());
    arguments.memory(&out).memory(&mask_memory).index(mask.size());
    run("count_true", &arguments, mask, block)?;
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
    let mut arguments = Arguments::counting(mask.size());
    arguments.memory(&out).memory(&mask_memory).memory(&end_memory).index(mask.size());
    run("list_true", &arguments, mask, block)?;
    Ok(positions)
}

fn run(kernel: &str, arguments: &Arguments, mask: &Array, block: usize) -> Result<()> {
    let target = target_of(&mask.session);
    assert!(block == GPU_BLOCK || !target.has_large_groups(), "the blocks were chosen for another device");
    let files = [include_str!("group_scan.cl"), include_str!("nonzero.cl")];
    let items = mask.size().div_ceil(block) * target.pick(GROUP, 1);
    arguments.run(mask, kernel, &files, &[("TILE", &block.to_string())], items)
}
