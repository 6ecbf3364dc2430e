//! Writing out short axes, such as the coordinates of points or the channels of pixels.
//!
//! A kernel has only one set of reduced loops. A sum over three coordinates would take it, and the sum over all pairs
//! of points around it would then need the distances in memory. Written out as two additions, it needs no loop at all.

use super::affine::Affine;
use super::snapshot::{Kind, Set, Snapshot};
use crate::array::ir::{ElementwiseOp, Op, ReduceOp};
use smallvec::SmallVec;

/// The most indexes that are written out.
pub const SHORT_AXIS: usize = 4;
/// Each length of a short axis needs a kernel of its own, which pays only where there are this many results.
pub const FEWEST_UNROLLED: usize = 4096;

/// The element-wise op that merges two partial results, for the reductions that have one.
pub(super) fn combining_op(op: ReduceOp) -> Option<ElementwiseOp> {
    match op {
        ReduceOp::Sum | ReduceOp::Sums { .. } => Some(ElementwiseOp::Add),
        ReduceOp::Product => Some(ElementwiseOp::Multiply),
        ReduceOp::Min => Some(ElementwiseOp::Minimum),
        ReduceOp::Max => Some(ElementwiseOp::Maximum),
        _ => None,
    }
}

/// Copies of `index`, one for each combination of positions along `axes` of `shape`.
pub(super) fn each_index(index: &[Affine], shape: &[usize], axes: &[usize]) -> Vec<SmallVec<[Affine; 4]>> {
    let mut all = vec![SmallVec::from(index)];
    for &axis in axes {
        for partial in std::mem::take(&mut all) {
            for position in 0..shape[axis] {
                let mut index: SmallVec<[Affine; 4]> = partial.clone();
                index[axis] = Affine::number(position as i64);
                all.push(index);
            }
        }
    }
    all
}

impl Snapshot {
    /// Whether a vertex is a reduction that can be written out.
    pub(super) fn is_short_reduction(&self, number: usize) -> bool {
        let vertex = &self.vertices[number];
        let Kind::Op(Op::Reduce { fold, .. }) = vertex.kind else { return false };
        let count = self.vertices[usize::from(vertex.operands[0])].size() / vertex.size();
        (2..=SHORT_AXIS).contains(&count) && vertex.size() >= FEWEST_UNROLLED && combining_op(fold).is_some()
    }

    /// A short axis of a kernel's result that is worth writing out, so that a short reduction is computed once for all
    /// of its indexes. The force on a body, for one, needs each distance for all three coordinates.
    pub(super) fn axis_to_unroll(&self, root: usize, stored: Set) -> Option<usize> {
        let axis = self.vertices[root].shape.iter().rposition(|length| (2..=SHORT_AXIS).contains(length))?;
        let mut pending = self.reach(root, stored).iter().filter(|vertex| !stored.has(*vertex));
        pending.any(|vertex| self.is_short_reduction(vertex)).then_some(axis)
    }
}
