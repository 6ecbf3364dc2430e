//! Decision trees.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType};
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::FindLeaves`.
pub fn find_leaves(operands: &[Rc<Array>], result: &ArrayType) -> Result<Rc<Array>> {
    let rows = &operands[0];
    let memory = operands.iter().map(|operand| operand.dense()).collect::<Result<Vec<_>>>()?;
    let (leaves, out) = Array::allocate(&rows.session, result.dtype, &result.shape)?;

    let group = WorkGroup::large(&target_of(&rows.session));
    let mut spec = KernelSpec::new("find_leaves", group, rows.size().max(leaves.size()));
    spec.define_type("TYPE", rows.dtype);
    spec.add_file(include_str!("trees.cl"));
    KernelLaunch::new(&spec)
        .buffer("out", &out)
        .buffer("rows", &memory[0])
        .buffer("nodes", &memory[1])
        .buffer("thresholds", &memory[2])
        .buffer("roots", &memory[3])
        .index("features", rows.shape[1])
        .index("trees", leaves.shape[1])
        .index("count", leaves.size())
        .run(rows, leaves.size())?;
    Ok(leaves)
}
