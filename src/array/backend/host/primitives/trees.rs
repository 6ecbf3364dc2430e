//! Decision trees.

use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType};
use crate::cl::Result;
use crate::types::Scalar;
use bytemuck::Pod;
use host_kernels::trees::Trees;
use std::rc::Rc;

/// See `Primitive::FindLeaves`.
pub fn find_leaves(operands: &[Rc<Array>], result: &ArrayType) -> Result<Rc<Array>> {
    let rows = &operands[0];
    let inputs = operands.iter().map(|operand| Input::of(operand)).collect::<Result<Vec<_>>>()?;
    let mut out = Output::new(result)?;
    match rows.dtype {
        Scalar::Double => walk::<f64>(&inputs, rows.shape[1], out.values())?,
        _ => walk::<f32>(&inputs, rows.shape[1], out.values())?,
    }
    Ok(out.into_array(&rows.session, result))
}

fn walk<T: Pod + PartialOrd + Sync>(inputs: &[Input], features: usize, leaves: &mut [u32]) -> Result<()> {
    let trees = Trees::<T> { nodes: inputs[1].values(), thresholds: inputs[2].values(), roots: inputs[3].values() };
    Ok(trees.find_leaves(inputs[0].values(), features, leaves)?)
}
