//! The hand-written kernels, each beside the code that plans its launches.
//!
//! That code may prepare and finish the work with ordinary ops, such as a cast before a kernel or a sum after it.

mod attention;
mod bincount;
mod concat;
mod fft;
mod filter;
mod groups;
mod linalg;
mod nonzero;
mod recurrent;
mod scan;
mod scatter;
mod search;
mod sort;
mod trees;

pub use concat::copy_parts;
pub(super) use linalg::is_small_system;
pub use scatter::{add_rows, scatter_rows};

use crate::array::ir::{Array, ArrayType, Operands, Primitive};
use crate::cl::Result;
use smallvec::smallvec;
use std::rc::Rc;

/// Launches a primitive's kernels, and gives arrays of the `results`' types.
///
/// It is called only if some result has elements, and `supports_primitive` agrees. An operand may still be empty.
pub fn run_primitive(primitive: &Primitive, operands: &[Rc<Array>], results: &[ArrayType]) -> Result<Operands> {
    Ok(match primitive {
        Primitive::Scan { combine } => smallvec![scan::scan(&operands[0], combine, results[0].dtype)?],
        Primitive::ReduceInOrder { combine } => smallvec![scan::reduce_in_order(&operands[0], combine)?],
        Primitive::ReduceByGroup { op } => smallvec![groups::reduce(&operands[0], &operands[1], *op, &results[0])?],
        Primitive::Permute => smallvec![groups::permute(&operands[0], &operands[1])?],
        Primitive::Sort { is_descending } => smallvec![sort::sort(&operands[0], *is_descending)?],
        Primitive::ArgSort { is_descending } => smallvec![sort::argsort(&operands[0], *is_descending)?],
        Primitive::TopK => sort::topk(&operands[0], results[0].shape[1])?,
        Primitive::Partition => smallvec![sort::partition(&operands[0], &operands[1])?],
        Primitive::SearchSorted { is_right } => {
            smallvec![search::search_sorted(&operands[0], &operands[1], *is_right)?]
        }
        Primitive::Bincount => smallvec![bincount::bincount(&operands[0], results[0].shape[0])?],
        Primitive::CountTrue { block } => smallvec![nonzero::count_true(&operands[0], *block)?],
        Primitive::ListTrue { block } => {
            smallvec![nonzero::list_true(&operands[0], &operands[1], *block, &results[0])?]
        }
        Primitive::FindLeaves => smallvec![trees::find_leaves(operands, &results[0])?],
        Primitive::Pool { pool, windows } => smallvec![filter::pool(&operands[0], *pool, windows, &results[0])?],
        Primitive::Unpool { windows } => smallvec![operands[0].unpool_by_windows(&operands[1], windows)?],
        Primitive::DepthwiseConv { windows, multiplier } => {
            smallvec![filter::depthwise_conv(operands, windows, *multiplier, &results[0])?]
        }
        Primitive::Conv { windows, groups } => {
            let sums = operands[0].conv_as_matmul(&operands[1], operands.get(2), windows, *groups, results[0].dtype)?;
            smallvec![sums.astype(results[0].dtype)?]
        }
        Primitive::Attention { is_causal, scale } => {
            smallvec![attention::attention(operands, *is_causal, *scale, &results[0])?]
        }
        Primitive::Recurrent => recurrent::run(operands, results)?,
        Primitive::Fft { axis, scale } => {
            smallvec![fft::transform(&operands[0], *axis, results[0].shape[*axis], *scale)?]
        }
        Primitive::Solve => linalg::solve(&operands[0], &operands[1], results[0].dtype)?,
        Primitive::Pivots => smallvec![linalg::pivots(&operands[0])?],
        Primitive::Cholesky => linalg::cholesky(&operands[0])?,
        Primitive::Qr { vectors } => linalg::qr(&operands[0], *vectors)?.into_results(),
        Primitive::Svd { vectors } => linalg::svd(&operands[0], *vectors, results)?,
        Primitive::Eigen { .. } => unreachable!("the host finds eigenvalues"),
    })
}
