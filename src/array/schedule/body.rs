//! One kernel's work as loops over values. Moves are gone: they have sunk into the indexes of the loads.

use super::affine::Affine;
use crate::array::ir::{Function, ReduceOp, Summand};
use crate::types::Scalar;
use smallvec::{SmallVec, smallvec};

/// A value's place in its list.
pub type Id = usize;

/// `At` is an index's arithmetic and `N` a size. In a body they are numbers, and in a kernel its parameters.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Value<At, N> {
    /// A loop's counter. This and the next three are indexes.
    Loop(N),
    Quotient(At, N),
    /// An index that is brought between 0 and the last one given.
    Bounded(At, N, Boundary),
    /// An integer as a position in that length, counted from the end if negative, and clamped.
    Position(Id, N),
    /// That of a vertex, or of a parameter.
    Const(usize),
    Iota(At),
    /// From a slot of memory, or from a parameter.
    Load(usize, At, Access),
    Map(Function, SmallVec<[Id; 3]>),
    /// Pairs of a clamp and a value; the value of the clamp that changes nothing.
    Choose(SmallVec<[[Id; 2]; 4]>),
    /// Over all reduced loops.
    Reduce(ReduceOp, SmallVec<[Id; 3]>),
    /// The running result of a function of a value, along the one reduced loop, which the index names.
    Scan(Function, Id, At),
    /// One part of a reduction's state.
    State(Id, usize),
}

/// What becomes of an index that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Boundary {
    /// It takes the nearest end.
    Clamp,
    /// It starts again from 0. It is never negative, and less than twice the length.
    Wrap,
}

/// How a vector's lanes lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Access {
    /// All in one place.
    Uniform,
    /// Side by side, and on a GPU aligned.
    Packed,
    Strided,
    /// Side by side, except where a clamp bites.
    Clamped,
    Scattered,
}

impl<At, N> Value<At, N> {
    pub fn index(&self) -> Option<&At> {
        match self {
            Self::Quotient(at, _) | Self::Bounded(at, ..) | Self::Iota(at) | Self::Load(_, at, _) => Some(at),
            Self::Scan(.., at) => Some(at),
            _ => None,
        }
    }

    /// The values that it needs, beside the variables of its index.
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Position(id, _) | Self::State(id, _) | Self::Scan(_, id, _) => std::slice::from_ref(id),
            Self::Map(_, operands) | Self::Reduce(_, operands) => operands,
            Self::Choose(parts) => parts.as_flattened(),
            _ => &[],
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Body {
    /// Each after those that it needs, except for loops and their quotients.
    pub values: Vec<(Value<Affine, usize>, Scalar)>,
    /// The loops that tell results apart, and those that reductions fold. None has a length of 1.
    pub kept: Vec<Id>,
    pub reduced: Vec<Id>,
    pub stores: Vec<Store>,
    pub is_wide: bool,
}

#[derive(Clone)]
pub(super) struct Store {
    pub slot: usize,
    pub at: Affine,
    pub value: Id,
    /// Whether there is one for each turn of the reduced loops.
    pub is_inner: bool,
}

impl Body {
    pub fn push(&mut self, value: Value<Affine, usize>, dtype: Scalar) -> Id {
        self.values.push((value, dtype));
        self.values.len() - 1
    }

    pub fn add_loop(&mut self, length: usize) -> Id {
        self.push(Value::Loop(length), Scalar::Long)
    }

    /// An index, shared with an equal one.
    pub fn variable(&mut self, value: Value<Affine, usize>) -> Id {
        let known = self.values.iter().position(|(known, _)| *known == value);
        known.unwrap_or_else(|| self.push(value, Scalar::Long))
    }

    /// The number that an index stays below. Not for quotients, which move together with other variables.
    fn bound(&self, id: Id) -> Option<usize> {
        match self.values[id].0 {
            Value::Loop(length) | Value::Position(_, length) => Some(length),
            Value::Bounded(_, last, _) => Some(last + 1),
            _ => None,
        }
    }

    pub fn length(&self, id: Id) -> usize {
        self.bound(id).expect("it is a loop")
    }

    pub fn turns(&self, loops: &[Id]) -> usize {
        loops.iter().map(|id| self.length(*id)).product()
    }

    /// The index in `shape` of the element that is number `flat` in C order.
    pub fn unflatten(&mut self, flat: &Affine, shape: &[usize]) -> SmallVec<[Affine; 4]> {
        let (mut outer, mut inner) = (Affine::default(), shape.iter().product::<usize>());
        let axis = |length: &usize| {
            if *length == 1 {
                return Affine::default();
            }
            inner /= length;
            let (mut quotient, rest) = flat.divided(inner as i64, |id| self.bound(id));
            match rest {
                _ if inner == 1 => quotient = flat.clone(),
                Some(rest) => {
                    quotient = quotient.plus(&Affine::variable(self.variable(Value::Quotient(rest, inner))), 1)
                }
                None => {}
            }
            let before = std::mem::replace(&mut outer, quotient.clone());
            quotient.plus(&before, -(*length as i64))
        };
        shape.iter().map(axis).collect()
    }

    /// Marks the values that `roots` need, and does not look behind those for which `is_closed`.
    pub fn needed(&self, roots: impl IntoIterator<Item = Id>, is_closed: impl Fn(Id) -> bool) -> Vec<bool> {
        let (mut needed, mut open) = (vec![false; self.values.len()], Vec::from_iter(roots));
        while let Some(id) = open.pop() {
            if !std::mem::replace(&mut needed[id], true) && !is_closed(id) {
                let value = &self.values[id].0;
                open.extend(
                    value.operands().iter().copied().chain(value.index().into_iter().flat_map(Affine::variables)),
                );
            }
        }
        needed
    }

    /// The values that the stores need.
    pub fn live(&self) -> impl Iterator<Item = (Id, &Value<Affine, usize>, Scalar)> {
        let needed = self.needed(self.stores.iter().map(|store| store.value), |_| false);
        self.values
            .iter()
            .enumerate()
            .filter(move |(id, _)| needed[*id])
            .map(|(id, (value, dtype))| (id, value, *dtype))
    }

    pub fn is_reduction(&self, id: Id) -> bool {
        matches!(self.values[id].0, Value::Reduce(..))
    }

    /// Whether a result needs a scan. One work-group must then go through the whole reduced loop, in order.
    pub fn has_scan(&self) -> bool {
        self.live().any(|(_, value, _)| matches!(value, Value::Scan(..)))
    }

    /// The product that is to be computed in tiles, what it adds up, and its two factors.
    pub fn dot(&self) -> Option<(Id, Summand, [Id; 2])> {
        self.live().find_map(|(id, value, _)| match value {
            Value::Reduce(ReduceOp::Dot(summand), factors) => Some((id, *summand, [factors[0], factors[1]])),
            _ => None,
        })
    }

    /// Turns that product into a sum like any other.
    pub fn expand_dot(&mut self) {
        let Some((id, summand, factors)) = self.dot() else { return };
        let dtype = self.values[id].1;
        let mut operands = SmallVec::new();
        for factor in factors {
            operands.push(self.push(Value::Map(Function::Cast, smallvec![factor]), dtype));
        }
        for operation in summand.operations() {
            operands = smallvec![self.push(Value::Map(Function::Table(*operation), operands), dtype)];
        }
        self.values[id].0 = Value::Reduce(ReduceOp::Sum, smallvec![operands[0]]);
    }

    /// Runs each list of loops, outermost first, as one, and gives their counters.
    pub fn flatten<const N: usize>(&mut self, levels: &[Vec<Id>; N]) -> [Id; N] {
        let counters = levels.each_ref().map(|loops| self.add_loop(self.turns(loops)));
        let mut replacements = Vec::new();
        for (loops, counter) in levels.iter().zip(counters) {
            let shape: Vec<_> = loops.iter().map(|id| self.length(*id)).collect();
            replacements.extend(loops.iter().copied().zip(self.unflatten(&Affine::variable(counter), &shape)));
        }
        let indexes = self.values.iter_mut().filter_map(|(value, _)| match value {
            Value::Quotient(at, _) | Value::Bounded(at, ..) | Value::Iota(at) | Value::Load(_, at, _) => Some(at),
            Value::Scan(.., at) => Some(at),
            _ => None,
        });
        for at in indexes.chain(self.stores.iter_mut().map(|store| &mut store.at)) {
            *at = at.substituted(&replacements);
        }
        counters
    }

    /// The loops that an index moves with.
    pub fn loops_of(&self, index: &[Affine]) -> Vec<Id> {
        let needed = self.needed(index.iter().flat_map(Affine::variables), |id| self.is_reduction(id));
        let has_reduction = (0..needed.len()).any(|id| needed[id] && self.is_reduction(id));
        let kept = self.kept.iter().filter(|id| needed[**id] || has_reduction);
        kept.chain(self.reduced.iter().filter(|id| needed[**id])).copied().collect()
    }

    /// An index where none of its clamps bites.
    fn unclamped(&self, at: &Affine) -> Affine {
        let inside = |id: Id| {
            if let Value::Bounded(at, ..) = &self.values[id].0 { Some((id, self.unclamped(at))) } else { None }
        };
        at.substituted(&at.variables().filter_map(inside).collect::<Vec<_>>())
    }

    /// The addresses of the loads that read the most elements.
    pub fn main_loads(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Affine> {
        let needed = self.needed(roots, |_| false);
        let loads = self.values.iter().zip(needed).filter_map(|((value, _), is_needed)| match value {
            Value::Load(_, at, _) if is_needed => Some((at, self.turns(&self.loops_of(std::slice::from_ref(at))))),
            _ => None,
        });
        let loads: Vec<_> = loads.collect();
        let most = loads.iter().map(|(_, count)| *count).max();
        loads.into_iter().filter(|(_, count)| Some(*count) == most).map(|(at, _)| self.unclamped(at)).collect()
    }
}

/// The loops from outermost to innermost, as memory is laid out at `at`. Those that it ignores keep their places.
pub(super) fn in_memory_order(loops: &[Id], at: &Affine) -> Vec<Id> {
    let mut moving: Vec<_> = loops.iter().copied().filter(|id| at.factor(*id) != 0).collect();
    moving.sort_by_key(|id| std::cmp::Reverse(at.factor(*id).unsigned_abs()));
    let mut moving = moving.into_iter();
    loops.iter().map(|id| if at.factor(*id) == 0 { *id } else { moving.next().unwrap_or(*id) }).collect()
}
