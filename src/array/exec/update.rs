//! Arrays that differ from another in a part. They are written in place where nothing else can see the old values.
//!
//! Reference counts tell whether anything can, so a clone of an `Rc` here may turn a write in place into a copy.

use super::placement::{Side, side_of_write};
use super::tape::Step;
use crate::array::backend::{host, opencl};
use crate::array::ir::{Array, ArrayInternals, Node, Op, Operands, Shape, Update, View, ViewMap, Walk};
use crate::cl::Result;
use std::ops::Range;
use std::rc::Rc;

/// The references that a running update has to each operand: one in its node, and one in the clone of that node.
const UPDATE_REFERENCES: usize = 2;
/// Below this many elements, a stencil's second pass costs less than a kernel with more branches takes to compile.
const MIN_STENCIL_SIZE: usize = 1 << 14;

/// Recording updates.
impl Array {
    /// Records a copy of this array in which a part, which has `shape`, is replaced. `value` broadcasts to the part.
    pub(in crate::array) fn updated(self: &Rc<Self>, part: ViewMap, shape: Shape, value: Rc<Self>) -> Result<Rc<Self>> {
        if shape.contains(&0) {
            return Ok(self.clone());
        }
        if let Some(components) = self.parts() {
            return Self::of_parts(|component| {
                components[component].updated(part.clone(), shape.clone(), value.part(component)?)
            });
        }
        if self.is_stencil_update(&part, &shape, &value) {
            return self.concat_with_margins(&part, &value);
        }
        self.record_update(Update::Part { part, shape }, &[self, &value])
    }

    fn record_update(&self, update: Update, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let update = Rc::new(update);
        let node = Node::Update(update.clone(), operands.iter().copied().cloned().collect());
        Self::as_step(
            || Step::Update((*update).clone()),
            operands,
            || Self::pending(self.dtype, self.shape.clone(), node),
        )
    }

    /// Whether an update replaces a box that is nearly all of this array by values that are made from it. Such an
    /// update cannot write in place.
    fn is_stencil_update(&self, part: &ViewMap, shape: &[usize], value: &Self) -> bool {
        let keeps_axes = part.0.iter().enumerate().all(|(axis, map)| map.along == axis && map.step == 1);
        let is_box = keeps_axes && shape.len() == self.shape.len();
        let is_nearly_all = value.size() >= MIN_STENCIL_SIZE.max(self.size() / 4 * 3) && *value.shape == *shape;
        is_box && is_nearly_all && value.is_pending() && value.keeps_alive(self)
    }

    /// Surrounds the new values of a box with this array's margins. That takes one pass, where a copy and an update
    /// would take two.
    fn concat_with_margins(self: &Rc<Self>, part: &ViewMap, value: &Rc<Self>) -> Result<Rc<Self>> {
        let range_on = |axis: usize| -> Range<usize> {
            let start = part.0[axis].start;
            start..start + value.shape[axis]
        };
        let mut result = value.clone();
        for axis in (0..self.shape.len()).rev() {
            // These are the old values that lie within the box on all axes before this one.
            let mut old = self.clone();
            for outer in 0..axis {
                old = old.sliced(outer, range_on(outer))?;
            }
            let before = old.sliced(axis, 0..range_on(axis).start)?;
            let after = old.sliced(axis, range_on(axis).end..self.shape[axis])?;
            let pieces: Operands = [before, result, after].into_iter().filter(|piece| piece.size() > 0).collect();
            result = match &pieces[..] {
                [only] => only.clone(),
                _ => Self::record(Op::Concat { axis }, self.dtype, old.shape.clone(), pieces)?,
            };
        }
        Ok(result)
    }

    /// Records an update of this array's rows at `positions`, as `update` describes them.
    pub(in crate::array) fn with_rows(
        self: &Rc<Self>,
        update: Update,
        positions: &Rc<Self>,
        rows: &Rc<Self>,
    ) -> Result<Rc<Self>> {
        if let Some(parts) = self.parts() {
            return Self::of_parts(|part| parts[part].with_rows(update.clone(), positions, &rows.part(part)?));
        }
        self.record_update(update, &[self, rows, positions])
    }
}

/// Running updates.
impl Array {
    /// Runs this array's update. `operands` is a clone of its node's list.
    pub(super) fn run_update(&self, update: &Update, operands: &[Rc<Self>]) -> Result<()> {
        let base = &operands[0];
        let value = &operands[1];
        let updated = match update {
            Update::Part { part, shape } => self.write_part(base, part, shape, value)?,
            Update::Rows | Update::AddedRows => self.write_rows(update, base, &operands[2], value)?,
        };
        self.set_node(Node::Buffer(updated));
        Ok(())
    }

    /// Returns memory with the values of `base`, but with `value` in one part.
    fn write_part(&self, base: &Rc<Self>, part: &ViewMap, shape: &[usize], value: &Rc<Self>) -> Result<View> {
        // A small value that is made from the old array is stored apart, and so lets go of that array.
        if 2 * value.size() <= self.size() && value.keeps_alive(base) {
            base.try_evaluate()?;
            let copy = value.try_copy()?;
            value.set_dense_storage(copy.storage);
        }
        // Whoever else holds the value would have its matmul computed again.
        if value.is_held_beyond_update() && value.pending_matmul_size().is_some() {
            value.try_evaluate()?;
        }
        let whole = base.memory_to_overwrite(|view| view.layout.is_one_to_one(&self.shape))?;
        let destination = View { storage: whole.storage.clone(), layout: whole.layout.mapped(part, shape.len()) };
        value.broadcast(shape).try_compute(Some(&destination))?;
        Ok(whole)
    }

    /// Returns memory with the values of `base`, but with `rows` written or added at their positions.
    fn write_rows(&self, update: &Update, base: &Rc<Self>, positions: &Rc<Self>, rows: &Self) -> Result<View> {
        // Once they are computed, the positions and the rows no longer hold the old array.
        base.try_evaluate()?;
        positions.in_order()?;
        rows.evaluate_dense()?;
        let whole = base.memory_to_overwrite(|view| view.layout.is_in_order(&self.shape))?;
        match (side_of_write(self, &whole.storage, [rows.dense()?].iter())?, update) {
            (Side::Host, Update::Rows) => host::scatter_rows(&whole, self, positions, rows)?,
            (Side::Host, _) => host::add_rows(&whole, self, positions, rows)?,
            (Side::Device, Update::Rows) => opencl::scatter_rows(&whole, self, positions, rows)?,
            (Side::Device, _) => opencl::add_rows(&whole, self, positions, rows)?,
        }
        Ok(whole)
    }

    /// Returns this array's memory if only the running update still sees it and its layout is suitable, or else a copy.
    fn memory_to_overwrite(self: &Rc<Self>, is_suitable: impl Fn(&View) -> bool) -> Result<View> {
        if self.is_held_beyond_update() && !self.is_pending() {
            self.run_small_gathers();
        }
        if self.is_held_beyond_update() {
            return self.try_copy();
        }
        self.try_evaluate()?;
        let view = self.stored().expect("it was evaluated");
        // One reference is this array's, and another is in `view`.
        let is_only_user = Rc::strong_count(&view.storage) == 2;
        if !is_only_user || !view.storage.is_private() || !is_suitable(&view) {
            return self.try_copy();
        }
        view.storage.forget_contents();
        Ok(view)
    }

    /// Whether anything but the running update refers to this operand of it.
    fn is_held_beyond_update(self: &Rc<Self>) -> bool {
        Rc::strong_count(self) > UPDATE_REFERENCES
    }

    /// Whether this array's graph has `other`, or a view of its memory.
    fn keeps_alive(&self, other: &Self) -> bool {
        let other_storage = other.stored().map(|view| view.storage);
        let mut is_found = false;
        Walk::new().visit(self, &mut |array, node| {
            let shares_memory = match (node.storage(), &other_storage) {
                (Some(storage), Some(other_storage)) => Rc::ptr_eq(storage, other_storage),
                _ => false,
            };
            is_found |= shares_memory || std::ptr::eq(array, other);
        });
        is_found
    }
}
