//! Splits a reduction that is too long for one group into two kernels. The first reduces each part and leaves its state
//! in scratch memory. The second reduces those states, and computes what follows from the result.

use super::affine::Affine;
use super::body::{Body, Store};
use super::value::{Access, Id, Value};
use crate::array::ir::ReduceOp;
use crate::types::Scalar;
use smallvec::SmallVec;

/// The type and the length of each slot of scratch memory.
pub type Scratch = Vec<(Scalar, usize)>;

/// How to split a body's reductions.
///
/// The partial states form an array, whose axes are the `outer` loops, then the parts, and then the `inner` loops.
pub struct Split {
    /// The number of parts that the reduced loop is divided into.
    pub parts: usize,
    pub outer: Vec<Id>,
    pub inner: Vec<Id>,
    /// The reduced loops that the first kernel runs as if they were kept, and that the second one reduces.
    pub deferred: Vec<Id>,
}

/// The two bodies that replace one.
pub struct Halves {
    pub first: Body,
    pub second: Body,
    /// The counter of the parts, in both bodies.
    pub part: Id,
    /// The memory for the partial states.
    pub scratch: Scratch,
}

impl Body {
    /// Returns a reduction whose result is needed within the reduced loops. Such a body cannot be split, since one group
    /// has to see all of those loops.
    pub fn reduction_used_within(&self) -> Option<Id> {
        let mut inner_values = Vec::new();
        for (id, value) in self.live() {
            if self.is_reduction(id) {
                inner_values.extend(value.operands());
            }
        }
        for store in &self.stores {
            if store.is_inner {
                inner_values.push(store.value);
            }
        }
        self.first_reduction(&self.needed(inner_values))
    }

    /// Returns the work that follows the reductions for each result, where an addition is 1.
    pub fn epilogue_cost(&self) -> usize {
        let results = self.stores.iter().filter(|store| !store.is_inner).map(|store| store.value);
        let is_needed = self.needed_after_reductions(results);
        let mut cost = 0;
        for (id, value) in self.live() {
            if let Value::Map(function, _) = value
                && is_needed[id]
            {
                cost += function.cost();
            }
        }
        cost
    }

    /// Splits the body in two. The slots of scratch memory are numbered from `first_slot` on.
    pub fn split(&self, split: Split, first_slot: usize) -> Halves {
        let mut first = self.clone();
        let part = first.add_loop(split.parts);
        let mut second = first.clone();
        first.stores.retain(|store| store.is_inner);
        second.stores.retain(|store| !store.is_inner);

        let state_loops = [&split.outer[..], &[part], &split.inner].concat();
        let state_count = first.iterations(&state_loops);
        let mut address = first.dense_address(&state_loops);
        second.reduced = split.deferred;
        if split.parts > 1 {
            second.reduced.push(part);
        } else {
            address = address.substituted(&[(part, Affine::default())]);
        }

        let mut scratch = Scratch::new();
        for (id, value) in self.live() {
            let (op, state) = match value {
                // A matmul's state is just its sum, and the second kernel adds those up.
                Value::Reduce(ReduceOp::Matmul(_), _) => (ReduceOp::Sum, &[id][..]),
                Value::Reduce(op, operands) => (*op, &operands[..]),
                _ => continue,
            };
            let mut loads = SmallVec::new();
            for (position, operand) in state.iter().enumerate() {
                let dtype = self.dtypes[*operand];
                let slot = first_slot + scratch.len();
                scratch.push((dtype, state_count));

                let partial = first.push(Value::State(id, position), dtype);
                first.stores.push(Store { slot, at: address.clone(), value: partial, is_inner: false });
                let load = second.push(Value::Load(slot, address.clone(), Access::Uniform), dtype);
                loads.push(load);
            }
            second.values[id] = Value::Reduce(op, loads);
        }
        if second.reduced.is_empty() {
            second.replace_states_by_loads();
        }
        Halves { first, second, part, scratch }
    }

    /// Returns the address in a C-ordered array that has an axis for each of these loops.
    fn dense_address(&self, loops: &[Id]) -> Affine {
        let mut address = Affine::default();
        for &id in loops {
            address = Affine::variable(id).plus(&address, self.length(id) as i64);
        }
        address
    }

    /// Simplifies a second kernel that has nothing left to reduce: each final state is just the one that it loads.
    fn replace_states_by_loads(&mut self) {
        for id in 0..self.values.len() {
            if let Value::State(reduction, position) = self.values[id] {
                let load = self.values[reduction].operands()[position];
                self.values[id] = self.values[load].clone();
            }
        }
    }
}
