//! What a device cannot run, and so leaves to the host. Work may have been recorded before the device was opened.

use crate::array::backend::opencl::kernels::is_small_system;
use crate::array::backend::tall::is_worth_reducing;
use crate::array::ir::{Array, ArrayType, Op, Primitive, dtype};
use crate::array::schedule::{Snapshot, Target};
use crate::types::Scalar;
use std::rc::Rc;

impl Target {
    pub fn supports_type(&self, dtype: Scalar) -> bool {
        self.has_doubles || dtype::part_of(dtype) != Scalar::Double
    }
}

pub fn supports_graph(target: &Target, graph: &Snapshot) -> bool {
    graph.vertices.iter().all(|vertex| {
        let fits_kernel = match vertex.op() {
            // Too few long rows make a scan slow, but not wrong.
            Some(Op::Scan { axis, .. }) => target.fuses_scan(usize::MAX, vertex.shape[*axis], true),
            _ => true,
        };
        fits_kernel && target.supports_type(vertex.dtype)
    })
}

pub fn supports_primitive(
    target: &Target,
    primitive: &Primitive,
    operands: &[Rc<Array>],
    results: &[ArrayType],
) -> bool {
    let mut dtypes = operands.iter().map(|operand| operand.dtype).chain(results.iter().map(|result| result.dtype));
    if !dtypes.all(|dtype| target.supports_type(dtype)) {
        return false;
    }
    let first = &operands[0];
    let is_real = !dtype::is_complex(first.dtype);
    let has_panel_kernels = !target.factors_on_host(first.dtype);
    match primitive {
        Primitive::CountTrue { block } | Primitive::ListTrue { block } => {
            *block == target.mask_block_length() || !target.has_large_groups()
        }
        Primitive::Pool { windows, .. } | Primitive::DepthwiseConv { windows, .. } => {
            target.supports_filter(first, windows, results[0].dtype)
        }
        Primitive::Solve => has_panel_kernels || (is_real && is_small_system(first.shape[1], operands[1].shape[2])),
        Primitive::Pivots => has_panel_kernels || (is_real && is_small_system(first.shape[1], 0)),
        Primitive::Cholesky | Primitive::Qr { .. } => has_panel_kernels,
        Primitive::Svd { vectors } => has_panel_kernels && is_worth_reducing(first, *vectors),
        Primitive::Recurrent => target.supports_recurrent(first, operands[1].shape[1]),
        Primitive::Eigen { .. } => false,
        _ => true,
    }
}
