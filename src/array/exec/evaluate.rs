//! Putting an array's values in memory.
//!
//! The methods whose names start with `try_` make one attempt. The others run such attempts under `with_retry`.

use super::capture::{CapturedGraph, MustRunFirst};
use super::pending::{run_all_pending_reductions, while_running_unfusible};
use super::placement::{Side, required_side};
use super::run::{Goal, Run};
use super::tape::unrecorded;
use crate::array::backend::host::compute_directly;
use crate::array::ir::{Array, ArrayInternals, Node, View};
use crate::cl::Result;
use crate::runtime::{Session, Storage};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Runs `work`, and runs it again after a failure that can be cured: a kernel was refused and now has a plainer
    /// form, or memory ran out and computing the pending reductions may have freed some.
    pub(in crate::array) fn with_retry<T>(session: &Session, work: impl Fn() -> Result<T>) -> Result<T> {
        let capabilities = || session.if_open().map(|device| device.capabilities());
        let mut original_capabilities = None;
        loop {
            let tried_capabilities = capabilities();
            let error = match unrecorded(&work) {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            original_capabilities = original_capabilities.or(tried_capabilities);
            if capabilities() != tried_capabilities {
                continue;
            }
            if error.is_out_of_memory() && run_all_pending_reductions() {
                continue;
            }
            // The plainest form has failed too, so the tuned ones were not at fault.
            if let Some(original) = original_capabilities {
                session.opencl().set_capabilities(original);
            }
            return Err(error);
        }
    }

    /// Returns a new array and its memory. The caller has a kernel or a transfer write all of it.
    pub(in crate::array) fn allocate(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
    ) -> Result<(Rc<Self>, Rc<Storage>)> {
        let bytes = shape.iter().product::<usize>() * dtype.size();
        let storage = session.allocate(bytes);
        let array = Self::of_storage(session, dtype, shape, storage.clone());
        Ok((array, storage))
    }

    /// Enqueues whatever work puts the values in memory, in any layout.
    pub fn evaluate(&self) -> Result<()> {
        if let Some([real, imaginary]) = self.parts() {
            real.evaluate()?;
            return imaginary.evaluate();
        }
        Self::with_retry(&self.session, || self.try_evaluate())
    }

    /// As `evaluate`, but the values end up in C order at the start of their memory.
    pub(in crate::array) fn evaluate_dense(&self) -> Result<()> {
        self.dense()?;
        Ok(())
    }

    /// Makes the graph smaller by running the first half of its kernels. The last ops stay pending, since they may be
    /// the start of something that fuses, such as a norm.
    pub(super) fn evaluate_first_half(&self) -> Result<()> {
        Self::with_retry(&self.session, || self.try_evaluate_first_half())
    }

    /// Evaluates a real array, and returns where its values are.
    pub(in crate::array) fn view(&self) -> Result<View> {
        self.evaluate()?;
        Ok(self.stored().expect("it was evaluated"))
    }

    /// Writes the values to a view of this array's shape.
    pub(in crate::array) fn store(&self, destination: &View) -> Result<()> {
        Self::with_retry(&self.session, || self.try_compute(Some(destination)))
    }

    /// Returns new memory with the values in C order.
    pub(in crate::array) fn copy(&self) -> Result<Rc<Storage>> {
        if let Some(pairs) = self.interleaved() {
            return pairs?.copy();
        }
        let view = Self::with_retry(&self.session, || self.try_copy())?;
        Ok(view.storage)
    }

    /// Returns memory with the values in C order, and the element that they start at. If that takes a copy, the array
    /// keeps the copy from now on.
    pub(in crate::array) fn in_order(&self) -> Result<(Rc<Storage>, usize)> {
        if let Some(pairs) = self.interleaved() {
            let pairs = pairs?;
            return self.in_order_interleaved(&pairs);
        }
        Self::with_retry(&self.session, || self.try_run_unfusible())?;
        if let Some(view) = self.stored()
            && view.layout.is_in_order(&self.shape)
        {
            return Ok((view.storage, view.layout.offset as usize));
        }
        Ok((self.switch_to_copy()?, 0))
    }

    /// Returns memory with the values in C order from its start, and copies them there if need be.
    pub(in crate::array) fn dense(&self) -> Result<Rc<Storage>> {
        let (storage, offset) = self.in_order()?;
        if offset == 0 { Ok(storage) } else { self.switch_to_copy() }
    }

    /// Copies the values to new memory, which the array keeps from now on.
    fn switch_to_copy(&self) -> Result<Rc<Storage>> {
        let storage = self.copy()?;
        self.set_dense_storage(storage.clone());
        Ok(storage)
    }

    /// Makes this array a view of `storage`, which has its values in C order.
    pub(super) fn set_dense_storage(&self, storage: Rc<Storage>) {
        self.set_stored_node(Node::dense(&self.session, self.dtype, &self.shape, storage));
    }

    /// Takes a node with the same values in memory. A complex array keeps its parts if a tape knows them.
    pub(super) fn set_stored_node(&self, node: Node) {
        if !matches!(node, Node::Complex(_)) || !self.is_on_a_tape() {
            self.set_node(node);
        }
    }

    /// Follows pending view ops to the array that this one shows. It stops before a source of which it shows little.
    pub(in crate::array) fn pending_view_source(&self) -> Option<Rc<Self>> {
        let max_size = 16 * self.size();
        let mut source = self.view_source_up_to(max_size)?;
        while let Some(earlier) = source.view_source_up_to(max_size) {
            source = earlier;
        }
        Some(source)
    }

    fn view_source_up_to(&self, max_size: usize) -> Option<Rc<Self>> {
        self.node().view_source().filter(|source| source.size() <= max_size).cloned()
    }

    pub(super) fn try_evaluate(&self) -> Result<()> {
        self.try_run_unfusible()?;
        if self.stored().is_some() {
            return Ok(());
        }
        if required_side(&self.session)? != Some(Side::Device)
            && let Some(view) = compute_directly(self)?
        {
            self.set_node(Node::Buffer(view));
            return Ok(());
        }
        if self.is_pending() {
            return self.try_compute(None);
        }
        // A constant or an iota has no memory yet.
        let copy = self.try_copy()?;
        self.set_dense_storage(copy.storage);
        Ok(())
    }

    fn try_evaluate_first_half(&self) -> Result<()> {
        self.try_run_unfusible()?;
        self.fold_views();
        if !self.is_pending() {
            return Ok(());
        }
        match CapturedGraph::of(self, None) {
            Ok(graph) => Run::new(&graph, self, Goal::FirstHalf).start(|| self.try_evaluate_first_half()),
            Err(MustRunFirst(array)) => array.try_run_unfusible(),
        }
    }

    pub(super) fn try_copy(&self) -> Result<View> {
        let storage = self.session.allocate(self.byte_size());
        let view = View::dense(storage, &self.shape);
        self.try_compute(Some(&view))?;
        Ok(view)
    }

    /// Runs this array's graph. The values go to `destination`, or without one to memory that the array keeps.
    pub(super) fn try_compute(&self, destination: Option<&View>) -> Result<()> {
        if self.size() == 0 {
            return Ok(());
        }
        self.try_run_unfusible()?;
        let again = || if destination.is_some() { self.try_compute(destination) } else { self.try_evaluate() };
        loop {
            self.fold_views();
            match CapturedGraph::of(self, destination) {
                Ok(graph) => return Run::new(&graph, self, Goal::Whole(destination)).start(again),
                Err(MustRunFirst(array)) => array.try_run_unfusible()?,
            }
        }
    }

    /// Runs the update or the primitive that this array waits for, directly or through view ops, if there is one.
    pub(super) fn try_run_unfusible(&self) -> Result<()> {
        // The node must not stay borrowed, since work on the way may turn this array into a plain view.
        let source = self.node().view_source().cloned();
        if let Some(source) = source {
            return source.try_run_unfusible();
        }
        if !self.is_unfusible() {
            return Ok(());
        }
        // Running replaces the node, so this works on a clone. `run_update` counts on the clone's references.
        let node = self.node().clone();
        while_running_unfusible(|| match node {
            Node::Update(update, operands) => self.run_update(&update, &operands),
            Node::Call(call, operands) => call.run(&self.session, &operands),
            _ => unreachable!("nothing else is unfusible"),
        })
    }
}
