//! Cholesky's factorization, looking left: a matmul brings each panel up to date, and a kernel factors it.

use super::panels::{panel_items, panel_spec};
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::ElementwiseOp::{Greater, LogicalNot};
use crate::array::ir::{Array, Operands, ReduceOp};
use crate::cl::Result;
use crate::types::Number::Int;
use smallvec::smallvec;
use std::rc::Rc;

/// See `Primitive::Cholesky`.
pub fn cholesky(matrices: &Rc<Array>) -> Result<Operands> {
    let factors = factor_in_panels(&matrices.astype(matrices.factorization_type())?)?;
    let is_positive = factors.diagonal(0)?.scalar_op(Greater, Int(0))?;
    let is_indefinite = is_positive.reduce_axis(ReduceOp::Min, 1)?.unary_op(LogicalNot)?;
    Ok(smallvec![factors, is_indefinite])
}

fn factor_in_panels(matrices: &Rc<Array>) -> Result<Rc<Array>> {
    let [count, n, _] = matrices.dims();
    let out = matrices.filled_like(&matrices.shape, Int(0))?.copy()?;
    let factors = Array::of_storage(&matrices.session, matrices.dtype, &matrices.shape, out.clone());
    // A cast is cheap to fuse into each panel, but a pending matmul would be computed each time.
    if matrices.pending_matmul_size().is_some() {
        matrices.evaluate()?;
    }
    let target = target_of(&matrices.session);
    let panel_width: usize = target.gpu_or_cpu(64, 32);
    // A work-group takes a strip of so many of the rows below the panel's diagonal block.
    let strip_height: usize = target.gpu_or_cpu(32, 128);
    let mut spec = panel_spec("cholesky_panel", matrices);
    spec.define_number("PANEL", panel_width);
    spec.define_number("ROWS", strip_height);
    spec.add_file(include_str!("cholesky.cl"));

    for first in (0..n).step_by(panel_width) {
        let end = n.min(first + panel_width);
        let mut panel = matrices.block(first..n, first..end)?;
        if first > 0 {
            let left = factors.block(first..n, 0..first)?;
            let left_of_diagonal = factors.block(first..end, 0..first)?;
            panel = panel.minus(&left.matmul_plain(&left_of_diagonal.swapped(1, 2)?)?)?;
        }
        let panel_memory = panel.copy()?;
        let strips = (n - end).div_ceil(strip_height).max(1);
        KernelLaunch::new(&spec)
            .buffer("factors", &out)
            .buffer("panels", &panel_memory)
            .index("n", n)
            .index("first", first)
            .index("count", end - first)
            .index("strips", strips)
            .run(matrices, panel_items(matrices, count * strips))?;
    }
    Ok(factors)
}
