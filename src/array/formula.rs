//! An expression flattened for one kernel: its steps, its leaves, and the loops that walk them.

use super::dtype;
use super::launch::{Arguments, Style, needs_wide_index};
use super::node::{Array, Source, State, View};
use super::op::Op;
use super::shape::{self, Shape};
use crate::types::Scalar;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

#[derive(Hash)]
pub(super) enum Step {
    Leaf(usize),
    Apply(Op, SmallVec<[usize; 3]>),
}

pub(super) struct Leaf {
    pub dtype: Scalar,
    /// With a stride for each loop.
    pub view: View,
}

/// How a leaf's elements are spaced along the innermost loop.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Spacing {
    Adjacent,
    Repeated,
    Strided,
}

pub(super) struct Formula {
    /// Each with its result's type. The last is the whole expression.
    pub steps: SmallVec<[(Step, Scalar); 8]>,
    pub leaves: SmallVec<[Leaf; 4]>,
    /// The length of each loop, outermost first. A kernel folds all but the last one or two into a row number.
    pub loops: Shape,
    /// Whether the loop before the last is left to the kernel, as `mid`.
    pub has_mid: bool,
    /// Whether the last leaf is where the result goes.
    pub has_target: bool,
    pub style: Style,
    pub width: usize,
    trusts_vectors: bool,
    /// Whether an index needs 64 bits.
    pub wide: bool,
}

impl Leaf {
    pub fn spacing(&self) -> Spacing {
        match self.view.strides.last() {
            Some(1) => Spacing::Adjacent,
            Some(0) | None => Spacing::Repeated,
            _ => Spacing::Strided,
        }
    }

    /// The strides that the kernel is told.
    pub fn passed_strides(&self) -> &[isize] {
        &self.view.strides[..self.view.strides.len() - usize::from(self.spacing() != Spacing::Strided)]
    }
}

impl Formula {
    /// `array` broadcast to `shape`, with a loop for each axis.
    pub fn new(array: &Array, shape: &[usize], target: Option<&View>) -> Self {
        let mut formula = Self {
            steps: SmallVec::new(),
            leaves: SmallVec::new(),
            loops: shape.into(),
            has_mid: false,
            has_target: target.is_some(),
            style: Style::of(&array.session),
            width: 1,
            trusts_vectors: !array.session.device().quirks.miscompiles_vector_selects,
            wide: false,
        };
        formula.add(array, &mut SmallVec::new());
        formula.leaves.extend(target.map(|view| Leaf { dtype: array.dtype, view: view.clone() }));
        formula
    }

    /// `seen` holds each step's array, so that one used twice is computed once.
    fn add(&mut self, array: &Array, seen: &mut SmallVec<[*const Array; 16]>) -> usize {
        if let Some(step) = seen.iter().position(|known| std::ptr::eq(*known, array)) {
            return step;
        }
        let step = match &*array.state.borrow() {
            State::Pending(expression) => {
                Step::Apply(expression.op.clone(), expression.operands.iter().map(|o| self.add(o, seen)).collect())
            }
            State::View(View { source, offset, strides }) => {
                let mut strides = shape::stretch(&array.shape, strides, self.loops.len());
                // An array of one element runs the same kernel as a longer one.
                if let (Some(last), Some(1), Some(1)) = (strides.last_mut(), array.shape.last(), self.loops.last()) {
                    *last = 1;
                }
                let view = View { source: source.clone(), offset: *offset, strides };
                self.leaves.push(Leaf { dtype: array.dtype, view });
                Step::Leaf(self.leaves.len() - 1)
            }
        };
        seen.push(array);
        self.steps.push((step, array.dtype));
        self.steps.len() - 1
    }

    /// Whether memory is laid out along `axis` sooner than along any other.
    pub fn runs_along(&self, axis: usize) -> bool {
        let in_memory = self.leaves.iter().filter(|leaf| matches!(leaf.view.source, Source::Memory(_)));
        let moving = |leaf: &&Leaf| leaf.view.strides.iter().filter(|stride| **stride != 0).count();
        in_memory.max_by_key(moving).map_or(axis + 1 == self.loops.len(), |leaf| leaf.view.strides[axis].abs() == 1)
    }

    /// Takes one loop out, to be put back by `insert`.
    pub fn remove(&mut self, axis: usize) -> (usize, SmallVec<[isize; 4]>) {
        (self.loops.remove(axis), self.leaves.iter_mut().map(|leaf| leaf.view.strides.remove(axis)).collect())
    }

    pub fn insert(&mut self, axis: usize, (length, strides): (usize, SmallVec<[isize; 4]>)) {
        self.loops.insert(axis, length);
        self.leaves.iter_mut().zip(strides).for_each(|(leaf, stride)| leaf.view.strides.insert(axis, stride));
    }

    /// Merges neighbouring loops wherever every leaf allows. At least one is left.
    pub fn merge_loops(&mut self) {
        if self.loops.is_empty() {
            let last = self.leaves.len() - 1;
            self.insert(0, (1, (0..=last).map(|leaf| isize::from(self.has_target && leaf == last)).collect()));
        }
        for inner in (1..self.loops.len()).rev() {
            let (outer_length, length) = (self.loops[inner - 1], self.loops[inner]);
            let follows = |leaf: &Leaf| leaf.view.strides[inner - 1] == leaf.view.strides[inner] * length as isize;
            if outer_length == 1 || self.leaves.iter().all(follows) {
                self.remove(inner - 1);
                self.loops[inner - 1] = outer_length * length;
            } else if length == 1 {
                self.remove(inner);
            }
        }
    }

    /// Chooses the vector width and the index type, once the loops are final.
    pub fn settle(&mut self, allow_vectors: bool) {
        let reach = |leaf: &Leaf| {
            let spans =
                self.loops.iter().zip(&leaf.view.strides).map(|(length, stride)| (length - 1) * stride.unsigned_abs());
            leaf.view.offset.unsigned_abs() + spans.sum::<usize>()
        };
        self.wide = needs_wide_index(self.leaves.iter().map(reach).fold(self.loops.iter().product(), usize::max));
        let width = self.style.vector_width();
        let is_aligned = |leaf: &Leaf| match (&leaf.view.source, leaf.spacing()) {
            (Source::Memory(_), Spacing::Adjacent) => {
                leaf.passed_strides().iter().chain([&leaf.view.offset]).all(|step| step % width as isize == 0)
            }
            (Source::Memory(_), Spacing::Strided) => false,
            _ => true,
        };
        let takes_vectors = |(step, dtype): &(Step, Scalar)| {
            *dtype != Scalar::Half && !matches!(step, Step::Apply(op, _) if !op.takes_vectors())
        };
        let vectors = allow_vectors
            && self.trusts_vectors
            && self.steps.iter().all(takes_vectors)
            && (self.style == Style::Cpu || self.leaves.iter().all(is_aligned))
            && self.target().is_none_or(|target| target.spacing() == Spacing::Adjacent);
        self.width = if vectors { width } else { 1 };
    }

    pub fn target(&self) -> Option<&Leaf> {
        self.leaves.last().filter(|_| self.has_target)
    }

    pub fn dtype(&self) -> Scalar {
        self.steps[self.steps.len() - 1].1
    }

    /// The loops that make up a row number.
    pub fn outer_loops(&self) -> &[usize] {
        &self.loops[..self.loops.len() - 1 - usize::from(self.has_mid)]
    }

    pub fn inner_length(&self) -> usize {
        self.loops[self.loops.len() - 1]
    }

    /// The values for the `PARAMETERS` that `source` declares.
    pub fn pass<'a>(&'a self, arguments: &mut Arguments<'a>) {
        for length in self.outer_loops().iter().skip(1) {
            arguments.index(*length);
        }
        for leaf in &self.leaves {
            match &leaf.view.source {
                Source::Constant(bits) => {
                    arguments.value(dtype::computed_as(leaf.dtype), *bits);
                    continue;
                }
                Source::Memory(storage) => _ = arguments.memory(storage),
                Source::Offsets => {}
            }
            for step in [&leaf.view.offset].into_iter().chain(leaf.passed_strides()) {
                arguments.index(*step as usize);
            }
        }
    }
}

/// Covers all that the source depends on, and no size, offset or constant.
impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.steps, self.loops.len() as u8, self.has_mid, self.has_target, self.width as u8, self.wide).hash(state);
        for leaf in &self.leaves {
            match leaf.view.source {
                Source::Constant(_) => state.write_u8(0),
                Source::Memory(_) => state.write_u8(1 + leaf.spacing() as u8),
                Source::Offsets => state.write_u8(4 + leaf.spacing() as u8),
            }
        }
    }
}
