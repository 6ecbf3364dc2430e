//! Unrolling of short axes, such as the coordinates of points or the channels of pixels.
//!
//! A kernel has only one set of reduced loops. A sum over three coordinates would take it, and the sum over all pairs
//! of points around it would then need the distances in memory. Unrolled into two additions, it needs no loop at all.

use super::affine::{Affine, Index};
use super::snapshot::{Snapshot, VertexSet};
use crate::array::ir::{ElementwiseOp, Op, ReduceOp};

/// The longest axis that is unrolled.
pub const SHORT_AXIS: usize = 4;
/// Each length of a short axis needs a kernel of its own, which pays only where there are this many results.
pub const FEWEST_UNROLLED: usize = 4096;

/// Returns the element-wise op that merges two partial results, for the reductions that have one.
pub fn combining_op(op: ReduceOp) -> Option<ElementwiseOp> {
    match op {
        ReduceOp::Sum | ReduceOp::Sums { .. } => Some(ElementwiseOp::Add),
        ReduceOp::Product => Some(ElementwiseOp::Multiply),
        ReduceOp::Min => Some(ElementwiseOp::Minimum),
        ReduceOp::Max => Some(ElementwiseOp::Maximum),
        _ => None,
    }
}

/// Returns copies of `index`, one for each combination of positions along `axes` of `shape`.
pub fn each_index(index: &[Affine], shape: &[usize], axes: &[usize]) -> Vec<Index> {
    let mut all = vec![Index::from(index)];
    for &axis in axes {
        for partial in std::mem::take(&mut all) {
            for position in 0..shape[axis] {
                let mut index = partial.clone();
                index[axis] = Affine::number(position as i64);
                all.push(index);
            }
        }
    }
    all
}

fn is_short(length: usize) -> bool {
    (2..=SHORT_AXIS).contains(&length)
}

impl Snapshot {
    /// Whether a vertex is a reduction that can be unrolled.
    pub(super) fn is_short_reduction(&self, number: usize) -> bool {
        let vertex = &self.vertices[number];
        let Some(Op::Reduce { op, .. }) = vertex.op() else { return false };
        let reduced_length = self.first_operand(number).size() / vertex.size();
        is_short(reduced_length) && vertex.size() >= FEWEST_UNROLLED && combining_op(*op).is_some()
    }

    /// Returns a short axis of a kernel's result that is worth unrolling, so that a short reduction is computed once for
    /// all of its positions. The force on a body, for example, needs each distance for all three coordinates.
    pub(super) fn axis_to_unroll(&self, root: usize, stored: VertexSet) -> Option<usize> {
        let axis = self.vertices[root].shape.iter().rposition(|length| is_short(*length))?;
        for number in self.reachable(root, stored).iter() {
            if !stored.contains(number) && self.is_short_reduction(number) {
                return Some(axis);
            }
        }
        None
    }
}
