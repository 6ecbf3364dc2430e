//! Storing an array that will be wanted again, or computing it again then. Sizes have no say, so that they bring no
//! new kernels.

use super::snapshot::{Cost, Hold, Kind, Set, Snapshot};
use crate::array::ir::Op;
use crate::types::Scalar;

/// A value that two kernels need is stored if computing it costs more than this many reads.
const SHARING_COST: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Keep {
    /// Stored by a kernel that computes all of it anyway.
    pub if_free: Set,
    /// Those among them that otherwise get a kernel of their own.
    pub always: Set,
}

impl Snapshot {
    /// How many times as much it costs to compute a vertex as to read it.
    fn recompute_cost(&self, vertex: usize, leaves: Set) -> f64 {
        let Cost { arithmetic, traffic, .. } = self.cost(vertex, leaves);
        let dtype = self.vertices[vertex].dtype;
        // Doubles take twice as long to compute, as they do to read.
        let arithmetic = if dtype == Scalar::Double { 2 * arithmetic } else { arithmetic };
        (arithmetic + traffic) as f64 / (dtype.size().max(4) * Cost::BYTE) as f64
    }

    /// Among the arrays that something outside this graph holds.
    pub(super) fn worth_keeping(&self) -> Keep {
        let mut keep = Keep::default();
        let below_root = self.vertices[..self.vertices.len() - 1].iter().enumerate();
        for (number, vertex) in below_root.filter(|(_, vertex)| !matches!(vertex.hold, Hold::None | Hold::Dropped)) {
            let recompute_cost = self.recompute_cost(number, keep.if_free);
            // A loop's variable, whose graph would be longer and so need a new kernel at each turn.
            let grows = self.reach(number, keep.if_free).iter().any(|other| self.vertices[other].hold == Hold::Dropped);
            // Most variables are never used again, so the first time only the dearest are worth the write.
            if grows || recompute_cost > if vertex.hold == Hold::Held { 4.0 } else { 1.3 } {
                keep.if_free = keep.if_free.with(number);
                if grows || vertex.hold == Hold::Overdue {
                    keep.always = keep.always.with(number);
                }
            }
        }
        keep
    }

    /// Those below `part` that the rest of the graph needs too, and that cost more than a write and a read.
    pub(super) fn worth_sharing(&self, part: usize, stored: Set) -> Set {
        let (inside, rest) = (self.reach(part, stored), self.reach(self.vertices.len() - 1, stored.with(part)));
        let users = rest.iter().filter(|vertex| !inside.has(*vertex) && !stored.has(*vertex));
        let shared = users.flat_map(|user| self.vertices[user].operands()).filter(|vertex| inside.has(*vertex));
        let pending = shared.filter(|vertex| *vertex != part && self.vertices[*vertex].is_op() && !stored.has(*vertex));
        let mut worth_storing = Set::default();
        for vertex in pending.filter(|vertex| self.recompute_cost(*vertex, stored) > SHARING_COST) {
            // Values less their row's maximum are cheap to compute again once the few maxima are stored.
            let reductions = self.small_reductions_below(vertex, stored);
            let is_cheap_after = self.recompute_cost(vertex, stored.union(reductions)) <= SHARING_COST;
            worth_storing = if is_cheap_after { worth_storing.union(reductions) } else { worth_storing.with(vertex) };
        }
        worth_storing
    }

    /// The pending reductions that a vertex needs, and that have far fewer elements than it.
    fn small_reductions_below(&self, vertex: usize, stored: Set) -> Set {
        let is_small_reduction = |other: &usize| {
            let is_reduction = matches!(self.vertices[*other].kind, Kind::Op(Op::Reduce { .. }));
            is_reduction && !stored.has(*other) && self.vertices[*other].size() <= self.vertices[vertex].size() / 8
        };
        self.reach(vertex, stored).iter().filter(is_small_reduction).fold(Set::default(), Set::with)
    }
}
