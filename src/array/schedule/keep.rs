//! Decides whether an array that will be wanted again is stored now or computed again then.
//!
//! The decision compares costs for each element and not total sizes, so that a new size does not need a new kernel.

use super::snapshot::{Cost, Hold, Snapshot, VertexSet};
use crate::array::ir::Op;
use crate::types::Scalar;

/// A value that two kernels need is stored if computing it costs more than this many reads.
const SHARING_COST: f64 = 3.0;
/// A held array that is computed for the first time is stored if it costs more than this many reads. The threshold is
/// high because most variables are never used again.
const FIRST_USE_COST: f64 = 4.0;
/// The same threshold for a held array that has been computed before.
const REPEATED_USE_COST: f64 = 1.3;
/// A reduction counts as small if its user has at least this many times as many elements.
const SMALL_REDUCTION_RATIO: usize = 8;

/// The vertices to store beside the graph's result.
#[derive(Clone, Copy, Default)]
pub struct Keep {
    /// These are stored by a kernel that computes all of their elements anyway.
    pub if_free: VertexSet,
    /// Those of `if_free` that get a kernel of their own if there is no such kernel.
    pub always: VertexSet,
}

impl Snapshot {
    /// Returns how many times as much it costs to compute a vertex as to read it.
    fn recompute_cost(&self, number: usize, stored: VertexSet) -> f64 {
        let cost = self.cost(number, stored);
        let dtype = self.vertices[number].dtype;
        // Doubles take twice as long to compute, as they do to read.
        let arithmetic = if dtype == Scalar::Double { 2 * cost.arithmetic } else { cost.arithmetic };
        let read_cost = dtype.size().max(4) * Cost::BYTE;
        (arithmetic + cost.traffic) as f64 / read_cost as f64
    }

    /// Chooses which to store of the arrays that something outside this graph holds.
    pub(super) fn worth_keeping(&self) -> Keep {
        let mut keep = Keep::default();
        for number in 0..self.last() {
            let hold = self.vertices[number].hold;
            let threshold = match hold {
                Hold::None | Hold::Dropped => continue,
                Hold::Held => FIRST_USE_COST,
                Hold::Repeated | Hold::Overdue => REPEATED_USE_COST,
            };
            let is_expensive = self.recompute_cost(number, keep.if_free) > threshold;
            // The graph of a variable that a script's loop updates would grow, and need a new kernel in each iteration.
            let reachable = self.reachable(number, keep.if_free);
            let is_loop_variable = reachable.iter().any(|other| self.vertices[other].hold == Hold::Dropped);

            if is_loop_variable || is_expensive {
                keep.if_free.insert(number);
            }
            if is_loop_variable || (is_expensive && hold == Hold::Overdue) {
                keep.always.insert(number);
            }
        }
        keep
    }

    /// Chooses what else the kernel for `cut` should store: the vertices that the rest of the graph needs too, and that
    /// cost more than a write and a read.
    pub(super) fn worth_sharing(&self, cut: usize, stored: VertexSet) -> VertexSet {
        let mut worth_storing = VertexSet::default();
        for number in self.shared_with_rest(cut, stored).iter() {
            if self.recompute_cost(number, stored) > SHARING_COST {
                // Values minus their row's maximum, for example, are cheap to recompute once the few maxima are stored.
                let reductions = self.small_reductions_below(number, stored);
                if self.recompute_cost(number, stored.union(reductions)) <= SHARING_COST {
                    worth_storing = worth_storing.union(reductions);
                } else {
                    worth_storing.insert(number);
                }
            }
        }
        worth_storing
    }

    /// Returns the pending vertices that `cut` needs, and that are also operands in the rest of the graph.
    fn shared_with_rest(&self, cut: usize, stored: VertexSet) -> VertexSet {
        let below_cut = self.reachable(cut, stored);
        let rest = self.reachable(self.last(), stored.with(cut));
        let mut shared = VertexSet::default();
        for user in rest.iter() {
            if below_cut.contains(user) || stored.contains(user) {
                continue;
            }
            for operand in self.vertices[user].operands() {
                if operand != cut && below_cut.contains(operand) && self.is_pending(operand, stored) {
                    shared.insert(operand);
                }
            }
        }
        shared
    }

    /// Returns the pending reductions that a vertex needs, and that have far fewer elements than it.
    fn small_reductions_below(&self, number: usize, stored: VertexSet) -> VertexSet {
        let max_size = self.vertices[number].size() / SMALL_REDUCTION_RATIO;
        let mut reductions = VertexSet::default();
        for other in self.reachable(number, stored).iter() {
            let is_reduction = matches!(self.pending_op(other, stored), Some(Op::Reduce { .. }));
            if is_reduction && self.vertices[other].size() <= max_size {
                reductions.insert(other);
            }
        }
        reductions
    }
}
