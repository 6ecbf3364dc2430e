//! Cholesky's factorization, looking left: a matmul brings each panel up to date, and a kernel factors it.

use super::host;
use super::panels::PanelKernel;
use crate::array::backend::opencl::launch::Arguments;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::ElementwiseOp::{Greater, LogicalNot};
use crate::array::ir::{Array, Operands, ReduceOp};
use crate::cl::Result;
use crate::types::Number::Int;
use smallvec::smallvec;
use std::rc::Rc;

/// See `Primitive::Cholesky`.
pub fn cholesky(matrices: &Rc<Array>) -> Result<Operands> {
    if target_of(&matrices.session).factors_on_host(matrices.dtype) {
        return host::cholesky(matrices);
    }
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
    let panel_width: usize = target.pick(64, 32);
    // A work-group takes a strip of so many of the rows below the panel's diagonal block.
    let strip_height: usize = target.pick(32, 128);
    let defines = [("PANEL", &*panel_width.to_string()), ("ROWS", &strip_height.to_string())];
    let kernel = PanelKernel { name: "cholesky_panel", file: include_str!("cholesky.cl"), defines: &defines };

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
        let mut arguments = Arguments::counting(matrices.size());
        arguments.memory(&out).memory(&panel_memory).indexes([n, first, end - first, strips]);
        kernel.run(matrices, &arguments, count * strips)?;
    }
    Ok(factors)
}
