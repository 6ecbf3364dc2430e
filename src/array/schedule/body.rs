//! A body is the work of one kernel: loops, the values that are computed in them, and stores. It has no views any
//! more, since those have become arithmetic in the indexes of the loads.

use super::affine::{Affine, Index};
use super::value::{Id, Value};
use crate::array::ir::{Function, ReduceOp, Summand};
use crate::types::Scalar;
use smallvec::{SmallVec, smallvec};
use std::cmp::Reverse;

#[derive(Clone, Default)]
pub struct Body {
    /// Each value comes after those that it needs, except that loops and their quotients may be added later.
    pub values: Vec<Value<Affine>>,
    /// The type of each value.
    pub dtypes: Vec<Scalar>,
    /// The loops that tell results apart. None has a length of 1.
    pub kept: Vec<Id>,
    /// The loops that all reductions and scans of the body run over. None has a length of 1.
    pub reduced: Vec<Id>,
    pub stores: Vec<Store>,
    /// Whether indexes need 64 bits.
    pub is_wide: bool,
}

/// A write of a value to a slot of memory.
#[derive(Clone)]
pub struct Store {
    pub slot: usize,
    /// The address within the slot.
    pub at: Affine,
    pub value: Id,
    /// Whether it happens in each iteration of the reduced loops, and not once after them.
    pub is_inner: bool,
}

/// The matmul among a body's values.
pub struct MatmulValue {
    /// The `Value::Reduce` itself.
    pub id: Id,
    pub summand: Summand,
    pub operands: [Id; 2],
}

impl Body {
    pub fn push(&mut self, value: Value<Affine>, dtype: Scalar) -> Id {
        self.values.push(value);
        self.dtypes.push(dtype);
        self.values.len() - 1
    }

    /// Adds a loop's counter. The caller decides whether the loop is kept or reduced.
    pub fn add_loop(&mut self, length: usize) -> Id {
        self.push(Value::Loop(length), Scalar::Long)
    }

    /// Adds an index value, unless an equal one exists already.
    pub fn add_variable(&mut self, value: Value<Affine>) -> Id {
        match self.values.iter().position(|known| *known == value) {
            Some(id) => id,
            None => self.push(value, Scalar::Long),
        }
    }

    /// Returns the number that an index stays below. A quotient has none, since it moves together with other variables.
    fn bound(&self, id: Id) -> Option<usize> {
        match self.values[id] {
            Value::Loop(length) | Value::Position(_, length) => Some(length),
            Value::Bounded(_, last, _) => Some(last + 1),
            _ => None,
        }
    }

    /// Returns the length of a loop.
    pub fn length(&self, id: Id) -> usize {
        self.bound(id).expect("it is a loop")
    }

    /// Returns the number of iterations of a nest of loops.
    pub fn iterations(&self, loops: &[Id]) -> usize {
        loops.iter().map(|id| self.length(*id)).product()
    }

    /// Returns the kept loops and then the reduced ones.
    pub fn all_loops(&self) -> Vec<Id> {
        [&self.kept[..], &self.reduced].concat()
    }

    /// Returns the loop whose counter `at` is, if that loop runs over exactly `length` positions.
    pub fn loop_over(&self, at: &Affine, length: usize) -> Option<Id> {
        let mut loops = self.kept.iter().chain(&self.reduced).copied();
        loops.find(|id| *at == Affine::variable(*id) && self.length(*id) == length)
    }

    /// Whether two nested loops step through `at` as evenly as one long loop would.
    pub fn is_contiguous(&self, at: &Affine, outer: Id, inner: Id) -> bool {
        let inner_length = self.length(inner) as i64;
        at.coefficient(outer) == at.coefficient(inner).wrapping_mul(inner_length)
    }

    /// Returns the index in `shape` of the element that is number `flat` in C order.
    pub fn unflatten(&mut self, flat: &Affine, shape: &[usize]) -> Index {
        let mut index = Index::new();
        let mut stride: usize = shape.iter().product();
        let mut outer_quotient = Affine::default();
        for &length in shape {
            if length == 1 {
                index.push(Affine::default());
                continue;
            }
            stride /= length;
            let quotient = self.quotient(flat, stride);
            // This is `quotient % length`, since the outer quotient is `quotient / length`.
            let position = quotient.clone().plus(&outer_quotient, -(length as i64));
            index.push(position);
            outer_quotient = quotient;
        }
        index
    }

    /// Returns `dividend / divisor`, and adds a `Value::Quotient` for the part that does not simplify.
    fn quotient(&mut self, dividend: &Affine, divisor: usize) -> Affine {
        if divisor == 1 {
            return dividend.clone();
        }
        let division = dividend.divided(divisor as i64, |id| self.bound(id));
        let Some(rest) = division.rest else { return division.whole };
        let variable = self.add_variable(Value::Quotient(rest, divisor));
        division.whole.plus(&Affine::variable(variable), 1)
    }

    /// Marks the values that `roots` need, themselves included.
    pub fn needed(&self, roots: impl IntoIterator<Item = Id>) -> Vec<bool> {
        self.mark_needed(roots, true)
    }

    /// Marks the values that `roots` need, but does not look at the operands of reductions.
    pub fn needed_after_reductions(&self, roots: impl IntoIterator<Item = Id>) -> Vec<bool> {
        self.mark_needed(roots, false)
    }

    fn mark_needed(&self, roots: impl IntoIterator<Item = Id>, enters_reductions: bool) -> Vec<bool> {
        let mut is_needed = vec![false; self.values.len()];
        let mut to_visit = Vec::from_iter(roots);
        while let Some(id) = to_visit.pop() {
            if is_needed[id] {
                continue;
            }
            is_needed[id] = true;
            if self.is_reduction(id) && !enters_reductions {
                continue;
            }
            let value = &self.values[id];
            to_visit.extend(value.operands());
            if let Some(at) = value.index() {
                to_visit.extend(at.variables());
            }
        }
        is_needed
    }

    pub fn stored_values(&self) -> impl Iterator<Item = Id> {
        self.stores.iter().map(|store| store.value)
    }

    /// Returns the values that the stores need, in order.
    pub fn live(&self) -> impl Iterator<Item = (Id, &Value<Affine>)> {
        let is_needed = self.needed(self.stored_values());
        self.values.iter().enumerate().filter(move |(id, _)| is_needed[*id])
    }

    pub fn is_reduction(&self, id: Id) -> bool {
        matches!(self.values[id], Value::Reduce(..))
    }

    /// Returns the first reduction among the values that are marked.
    pub fn first_reduction(&self, is_marked: &[bool]) -> Option<Id> {
        (0..is_marked.len()).find(|id| is_marked[*id] && self.is_reduction(*id))
    }

    /// Whether a result needs a scan. One work-group must then go through the whole reduced loop, in order.
    pub fn has_scan(&self) -> bool {
        self.live().any(|(_, value)| matches!(value, Value::Scan(..)))
    }

    /// Returns the matmul that the stores need, if there is one.
    pub fn matmul(&self) -> Option<MatmulValue> {
        for (id, value) in self.live() {
            if let Value::Reduce(ReduceOp::Matmul(summand), operands) = value {
                return Some(MatmulValue { id, summand: *summand, operands: [operands[0], operands[1]] });
            }
        }
        None
    }

    /// Rewrites the matmul, if there is one, as element-wise ops and an ordinary sum.
    pub fn expand_matmul(&mut self) {
        let Some(matmul) = self.matmul() else { return };
        let dtype = self.dtypes[matmul.id];
        let mut operands = SmallVec::new();
        for operand in matmul.operands {
            let converted = self.push(Value::Map(Function::Cast, smallvec![operand]), dtype);
            operands.push(converted);
        }
        for operation in matmul.summand.operations() {
            let result = self.push(Value::Map(Function::Table(*operation), operands), dtype);
            operands = smallvec![result];
        }
        self.values[matmul.id] = Value::Reduce(ReduceOp::Sum, operands);
    }

    /// Merges each nest of loops, given outermost first, into a single loop. Returns the new loops' counters.
    pub fn flatten<const N: usize>(&mut self, nests: [&[Id]; N]) -> [Id; N] {
        let counters = nests.map(|loops| self.add_loop(self.iterations(loops)));

        let mut replacements = Vec::new();
        for (loops, counter) in nests.into_iter().zip(counters) {
            let lengths: Vec<_> = loops.iter().map(|id| self.length(*id)).collect();
            let positions = self.unflatten(&Affine::variable(counter), &lengths);
            replacements.extend(loops.iter().copied().zip(positions));
        }

        for value in &mut self.values {
            if let Some(at) = value.index_mut() {
                *at = at.substituted(&replacements);
            }
        }
        for store in &mut self.stores {
            store.at = store.at.substituted(&replacements);
        }
        counters
    }

    /// Returns the loops that an index depends on, the kept ones first.
    pub fn loops_of(&self, index: &[Affine]) -> Vec<Id> {
        let variables = index.iter().flat_map(Affine::variables);
        let is_needed = self.needed_after_reductions(variables);
        // The result of a reduction depends on all kept loops.
        let needs_reduction = self.first_reduction(&is_needed).is_some();
        let kept = self.kept.iter().filter(|id| is_needed[**id] || needs_reduction);
        let reduced = self.reduced.iter().filter(|id| is_needed[**id]);
        kept.chain(reduced).copied().collect()
    }

    /// Returns what an expression is wherever all of its bounded indexes are in range.
    fn unclamped(&self, at: &Affine) -> Affine {
        let mut replacements = Vec::new();
        for variable in at.variables() {
            if let Value::Bounded(unbounded, ..) = &self.values[variable] {
                replacements.push((variable, self.unclamped(unbounded)));
            }
        }
        at.substituted(&replacements)
    }

    /// Of the loads that `roots` need, returns the addresses of those that read the most elements.
    pub fn main_loads(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Affine> {
        let is_needed = self.needed(roots);
        let mut addresses = Vec::new();
        let mut most_elements = 0;
        for (id, value) in self.values.iter().enumerate() {
            let Value::Load(_, at, _) = value else { continue };
            if !is_needed[id] {
                continue;
            }
            let loops = self.loops_of(std::slice::from_ref(at));
            let elements = self.iterations(&loops);
            if elements > most_elements {
                most_elements = elements;
                addresses.clear();
            }
            if elements == most_elements {
                addresses.push(self.unclamped(at));
            }
        }
        addresses
    }
}

/// Sorts loops by their strides in the address `at`, the largest first. The loops that `at` does not use keep their
/// positions.
pub fn in_memory_order(loops: &[Id], at: &Affine) -> Vec<Id> {
    let mut by_stride: Vec<_> = loops.iter().copied().filter(|id| at.uses(*id)).collect();
    by_stride.sort_by_key(|id| Reverse(at.coefficient(*id).unsigned_abs()));

    let mut order = loops.to_vec();
    let positions = order.iter_mut().filter(|id| at.uses(**id));
    for (position, id) in positions.zip(by_stride) {
        *position = id;
    }
    order
}
