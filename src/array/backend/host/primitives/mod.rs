//! The primitives on the host. As on a device, each may prepare and finish its work with ordinary ops.

mod attention;
mod fft;
mod filter;
mod groups;
mod linalg;
mod order;
mod recurrent;
mod scans;
mod trees;
mod writes;

pub use writes::{add_rows, copy_parts, scatter_rows};

use crate::array::ir::{Array, ArrayType, Operands, Primitive};
use crate::cl::Result;
use smallvec::smallvec;
use std::rc::Rc;

/// Computes a primitive, and gives arrays of the `results`' types.
///
/// It is called only if some result has elements. An operand may still be empty.
pub fn run_primitive(primitive: &Primitive, operands: &[Rc<Array>], results: &[ArrayType]) -> Result<Operands> {
    let first = &operands[0];
    let result = &results[0];
    Ok(match primitive {
        Primitive::Scan { combine } => smallvec![scans::scan(first, combine, result)?],
        Primitive::ReduceInOrder { combine } => smallvec![scans::reduce_in_order(first, combine, result)?],
        Primitive::ReduceByGroup { op } => smallvec![groups::reduce(first, &operands[1], *op, result)?],
        Primitive::Permute => smallvec![groups::permute(first, &operands[1], result)?],
        Primitive::Bincount => smallvec![groups::bincount(first, result)?],
        Primitive::CountTrue { block } => smallvec![groups::count_true(first, *block, result)?],
        Primitive::ListTrue { block } => smallvec![groups::list_true(first, &operands[1], *block, result)?],
        Primitive::Sort { is_descending } => smallvec![order::sort(first, *is_descending)?],
        Primitive::ArgSort { is_descending } => smallvec![order::argsort(first, *is_descending)?],
        Primitive::TopK => order::top_k(first, results)?,
        Primitive::Partition => smallvec![order::partition(first, &operands[1], result)?],
        Primitive::SearchSorted { is_right } => {
            smallvec![order::search_sorted(first, &operands[1], *is_right, result)?]
        }
        Primitive::FindLeaves => smallvec![trees::find_leaves(operands, result)?],
        Primitive::Pool { pool, windows } => smallvec![filter::pool(first, *pool, windows, result)?],
        Primitive::Unpool { windows } => smallvec![filter::max_pool(operands, windows, result)?],
        Primitive::DepthwiseConv { windows, multiplier } => {
            smallvec![filter::depthwise_conv(operands, windows, *multiplier, result)?]
        }
        Primitive::Conv { windows, groups } => smallvec![filter::conv(operands, windows, *groups, result)?],
        Primitive::Attention { is_causal, scale } => {
            smallvec![attention::attention(operands, *is_causal, *scale, result)?]
        }
        Primitive::Recurrent => recurrent::run(operands, results)?,
        Primitive::Fft { axis, scale } => smallvec![fft::transform(first, *axis, *scale, result)?],
        Primitive::Solve => linalg::solve(first, &operands[1], results)?,
        Primitive::Pivots => smallvec![linalg::pivots(first, result)?],
        Primitive::Cholesky => linalg::cholesky(first, results)?,
        Primitive::Qr { vectors } => linalg::qr(first, *vectors, results)?,
        Primitive::Svd { vectors } => linalg::svd(first, *vectors, results)?,
        Primitive::Eigen { is_hermitian } => linalg::eigen(first, *is_hermitian, results)?,
    })
}
