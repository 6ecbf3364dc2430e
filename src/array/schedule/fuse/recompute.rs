//! Decides whether a vertex is better stored than fused. Fusing repeats work if the vertex is broadcast, and it repeats
//! code if the vertex is needed at several indexes.

use super::builder::Builder;
use crate::array::ir::Op;
use crate::array::schedule::affine::Affine;
use crate::array::schedule::unroll::SHORT_AXIS;

/// The most arithmetic and memory traffic of a value that is quicker to recompute than to store, in the units of `Cost`.
/// This is some arithmetic on two `float`s from memory.
const CHEAP_ARITHMETIC: usize = 12;
const CHEAP_TRAFFIC: usize = 40;
/// A vertex counts as recomputed if the body computes more than this many times its elements.
const RECOMPUTED_RATIO: f64 = 1.5;
/// Any vertex's code may occur this often in a body.
const FREE_COPIES: usize = 2;

impl Builder<'_> {
    /// Records how many elements of a vertex the body computes for one more use of it, at `index`.
    pub fn count_elements(&mut self, number: usize, index: &[Affine]) {
        let body = &self.body;
        let mut iterations = body.iterations(&body.kept) as f64;
        // A value that depends on no reduced loop is computed outside of those loops.
        let is_inner = !body.reduced.is_empty() && body.loops_of(index).iter().any(|id| !body.kept.contains(id));
        if is_inner {
            iterations *= body.iterations(&body.reduced) as f64;
        }
        self.computed_elements[number] += self.fraction * iterations;
    }

    /// Whether the body would compute a vertex's elements more than once.
    pub fn is_recomputed(&self, number: usize) -> bool {
        self.computed_elements[number] > RECOMPUTED_RATIO * self.vertex(number).size() as f64
    }

    /// Whether fusing a vertex at `index` would recompute an expensive value, or repeat its code too often.
    pub fn is_better_stored(&self, number: usize, op: &Op, index: &[Affine]) -> bool {
        if matches!(op, Op::View(_) | Op::Window { .. } | Op::Roll { .. } | Op::Scan { .. }) {
            return false;
        }
        let is_recomputed = self.is_recomputed(number);
        let copies = self.copies_of(number, index);
        let has_many_copies = copies > FREE_COPIES;
        if !is_recomputed && !has_many_copies {
            return false;
        }

        let cost = self.context.graph.cost(number, self.context.stored);
        if cost.reductions > 0 {
            // A reduction decides for itself whether it fits, and what follows from it is computed once for a row. But in
            // the operand of a matmul, even one with a vector, each reduction would take a kernel. A softmax or a norm
            // that is stored as a whole takes only one.
            let is_matmul_operand = self.is_in_reduction && (self.matmul.is_some() || is_recomputed);
            return is_matmul_operand && cost.reductions > 1;
        }
        if has_many_copies && matches!(op, Op::Concat { .. }) {
            return true;
        }
        let total_arithmetic = cost.arithmetic * copies.max(FREE_COPIES);
        total_arithmetic > FREE_COPIES * CHEAP_ARITHMETIC || cost.traffic > CHEAP_TRAFFIC
    }

    /// Returns how often the body has a vertex's code, this use included. The copies for an unrolled axis count as one.
    fn copies_of(&self, number: usize, index: &[Affine]) -> usize {
        let shape = &self.vertex(number).shape;
        let mut distinct = vec![index];
        for visit in self.visits.iter().filter(|visit| visit.vertex == number) {
            if !distinct.iter().any(|known| are_same_but_for_unrolling(shape, known, &visit.index)) {
                distinct.push(&visit.index);
            }
        }
        distinct.len()
    }
}

/// Whether two indexes differ at most in constant positions along short axes.
fn are_same_but_for_unrolling(shape: &[usize], a: &[Affine], b: &[Affine]) -> bool {
    (0..shape.len()).all(|axis| {
        let is_unrolled = shape[axis] <= SHORT_AXIS && a[axis].terms.is_empty() && b[axis].terms.is_empty();
        is_unrolled || a[axis] == b[axis]
    })
}
