//! A reduction that is too long for one group, as two kernels: the first leaves each part's state in memory, and the
//! second folds those.

use super::affine::Affine;
use super::body::{Access, Body, Id, Store, Value};
use crate::array::ir::ReduceOp;
use crate::types::Scalar;

/// The type and the length of each new slot.
pub type Scratch = Vec<(Scalar, usize)>;

pub(super) struct Halves {
    pub first: Body,
    /// The counter of the parts, in both bodies.
    pub part: Id,
    pub second: Body,
    pub scratch: Scratch,
}

impl Body {
    /// A reduction whose result is needed within the reduced loops, which takes a group that sees all of them.
    pub fn reduction_used_within(&self) -> Option<Id> {
        let states = self.live().filter(|(id, ..)| self.is_reduction(*id)).flat_map(|(_, value, _)| value.operands());
        let inner = self.stores.iter().filter(|store| store.is_inner).map(|store| store.value);
        let needed = self.needed(states.copied().chain(inner), |_| false);
        (0..needed.len()).find(|id| needed[*id] && self.is_reduction(*id))
    }

    /// The work that follows the reductions for each result, where an addition is 1.
    pub fn epilogue_cost(&self) -> usize {
        let outer = self.stores.iter().filter(|store| !store.is_inner).map(|store| store.value);
        let is_needed = self.needed(outer, |id| self.is_reduction(id));
        let mut cost = 0;
        for (id, value, _) in self.live() {
            if let Value::Map(function, _) = value
                && is_needed[id]
            {
                cost += function.cost();
            }
        }
        cost
    }

    /// In a second kernel that has nothing left to reduce, each state is simply the one that it loads.
    fn take_states_from_memory(&mut self) {
        for id in 0..self.values.len() {
            if let Value::State(reduction, part) = self.values[id].0 {
                let load = self.values[reduction].0.operands()[part];
                self.values[id].0 = self.values[load].0.clone();
            }
        }
    }

    /// The states lie in the order of the loops `around` the counter of the parts. The second kernel folds the
    /// `deferred` loops too. New slots are numbered from `slot` on.
    pub fn split(&self, parts: usize, around: [Vec<Id>; 2], deferred: Vec<Id>, slot: usize) -> Halves {
        let mut first = self.clone();
        let part = first.add_loop(parts);
        let order = around.join(&part);
        let at = order
            .iter()
            .fold(Affine::default(), |outer, id| Affine::variable(*id).plus(&outer, first.length(*id) as i64));
        let (length, mut second, mut scratch) = (first.turns(&order), first.clone(), Vec::new());
        second.reduced = deferred.into_iter().chain((parts > 1).then_some(part)).collect();
        let at = if parts > 1 { at } else { at.substituted(&[(part, Affine::default())]) };
        first.stores.retain(|store| store.is_inner);
        second.stores.retain(|store| !store.is_inner);
        for (id, value, _) in self.live() {
            let Value::Reduce(fold, state) = value else { continue };
            let (fold, state) = match fold {
                ReduceOp::Dot(_) => (ReduceOp::Sum, &[id][..]),
                _ => (*fold, &state[..]),
            };
            let carry = |(number, operand): (usize, &Id)| {
                let (dtype, slot) = (self.values[*operand].1, slot + scratch.len());
                let value = first.push(Value::State(id, number), dtype);
                first.stores.push(Store { slot, at: at.clone(), value, is_inner: false });
                scratch.push((dtype, length));
                second.push(Value::Load(slot, at.clone(), Access::Uniform), dtype)
            };
            let loads = state.iter().enumerate().map(carry).collect();
            second.values[id].0 = Value::Reduce(fold, loads);
        }
        if second.reduced.is_empty() {
            second.take_states_from_memory();
        }
        Halves { first, part, second, scratch }
    }
}
