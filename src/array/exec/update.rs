//! Arrays that differ from another in a part. They are written in place where nothing else can see the old values.

use crate::array::backend::opencl::{add_rows, scatter_rows};
use crate::array::ir::{Array, Node, Op, Operands, Shape, Update, View, ViewMap, Walk};
use crate::cl::Result;
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// `value` broadcasts to the part.
    pub(in crate::array) fn updated(self: &Rc<Self>, part: ViewMap, shape: Shape, value: Rc<Self>) -> Result<Rc<Self>> {
        if shape.contains(&0) {
            return Ok(self.clone());
        } else if let Some(parts) = self.parts() {
            return Self::of_parts(|own| parts[own].updated(part.clone(), shape.clone(), value.part(own)?));
        }
        if let Some(rebuilt) = self.rebuilt_around(&part, &shape, &value)? {
            return Ok(rebuilt);
        }
        let node = Node::Update(Rc::new(Update::Part { part, shape }), smallvec![self.clone(), value]);
        Self::pending(self.dtype, self.shape.clone(), node)
    }

    /// A stencil replaces nearly all of an array by values that are made from it, so it cannot write in place. Joining
    /// those with the old margins takes one pass, where a copy and an update would take two.
    fn rebuilt_around(self: &Rc<Self>, part: &ViewMap, shape: &[usize], value: &Rc<Self>) -> Result<Option<Rc<Self>>> {
        /// Below this many elements the second pass costs less than a kernel with more branches takes to compile.
        const LARGE: usize = 1 << 14;
        let is_box = part.0.iter().enumerate().all(|(axis, own)| own.along == axis && own.step == 1);
        let is_most = value.size() >= LARGE.max(self.size() / 4 * 3) && *value.shape == *shape;
        if !is_box || shape.len() != self.shape.len() || !is_most || !value.is_pending() || !value.reads(self) {
            return Ok(None);
        }
        let range = |axis: usize| part.0[axis].start..part.0[axis].start + shape[axis];
        let mut joined = value.clone();
        for axis in (0..shape.len()).rev() {
            let mut slab = self.clone();
            for outer in 0..axis {
                slab = slab.sliced(outer, range(outer))?;
            }
            let before = slab.sliced(axis, 0..range(axis).start)?;
            let after = slab.sliced(axis, range(axis).end..self.shape[axis])?;
            let parts: Operands = [before, joined, after].into_iter().filter(|part| part.size() > 0).collect();
            joined = match &parts[..] {
                [only] => only.clone(),
                _ => Self::record(Op::Concat { axis }, self.dtype, slab.shape.clone(), parts)?,
            };
        }
        Ok(Some(joined))
    }

    /// Records an update of this array's rows at `positions`, which are valid and not negative.
    pub(in crate::array) fn with_rows(
        self: &Rc<Self>,
        update: Update,
        positions: &Rc<Self>,
        rows: &Rc<Self>,
    ) -> Result<Rc<Self>> {
        if let Some(parts) = self.parts() {
            return Self::of_parts(|own| parts[own].with_rows(update.clone(), positions, &rows.part(own)?));
        }
        let node = Node::Update(Rc::new(update), smallvec![self.clone(), rows.clone(), positions.clone()]);
        Self::pending(self.dtype, self.shape.clone(), node)
    }

    /// Runs this array's update. `operands` is a copy of its node's list.
    pub(super) fn run_update(&self, update: &Update, operands: &[Rc<Self>]) -> Result<()> {
        let (base, value) = (&operands[0], &operands[1]);
        let whole = match update {
            Update::Part { part, shape } => {
                // A small value that is made from the old array gets memory of its own, and lets go of that.
                if 2 * value.size() <= self.size() && value.reads(base) {
                    base.try_evaluate()?;
                    value.move_to(value.try_copy()?.storage);
                }
                // A third reference to the value would have its matmul computed again.
                if Rc::strong_count(value) > 2 && value.pending_matmul_size().is_some() {
                    value.try_evaluate()?;
                }
                let whole = base.memory_to_overwrite(|view| view.layout.is_one_to_one(&self.shape))?;
                let destination =
                    View { storage: whole.storage.clone(), layout: whole.layout.moved(part, shape.len()) };
                value.broadcast(shape).compute(Some(&destination))?;
                whole
            }
            Update::Rows | Update::AddedRows => {
                let positions = &operands[2];
                base.try_evaluate()?;
                positions.in_order()?;
                value.dense()?;
                let whole = base.memory_to_overwrite(|view| view.layout.is_in_order(&self.shape))?;
                let write = if matches!(update, Update::Rows) { scatter_rows } else { add_rows };
                write(&whole, self, positions, value)?;
                whole
            }
        };
        self.node.replace(Node::Buffer(whole));
        Ok(())
    }

    /// This array's own memory, if only an update still sees it and its layout `suits`; or else a copy.
    fn memory_to_overwrite(self: &Rc<Self>, suits: impl Fn(&View) -> bool) -> Result<View> {
        // One reference is the update's, and another is in the copy of its operands.
        let is_shared = || Rc::strong_count(self) > 2;
        if is_shared() && !self.is_pending() {
            self.run_small_gathers();
        }
        if !is_shared() {
            self.try_evaluate()?;
            let view = self.stored().expect("it was evaluated");
            if Rc::strong_count(&view.storage) == 2 && view.storage.is_pooled() && suits(&view) {
                view.storage.read_cache.take();
                view.storage.is_written.set(false);
                return Ok(view);
            }
        }
        self.try_copy()
    }

    /// Whether this array keeps `other` or its memory alive.
    fn reads(&self, other: &Self) -> bool {
        let storage = other.stored().map(|view| view.storage);
        let mut reads = false;
        Walk::new().visit(self, &mut |array, node| {
            let shares_memory = node.storage().zip(storage.as_ref()).is_some_and(|(own, other)| Rc::ptr_eq(own, other));
            reads |= shares_memory || std::ptr::eq(array, other);
        });
        reads
    }
}
