//! Putting an array's values in memory, and reading them.

use super::capture::{Blocked, CapturedGraph};
use super::pending::run_all_pending_reductions;
use crate::array::ir::{Array, Node, View, dtype, shape::describe};
use crate::cl::{Error, Result, Window, zeroed};
use crate::runtime::{Session, Storage};
use crate::types::{Lane, Number, Scalar, with_lane};
use std::rc::Rc;

impl Array {
    /// Runs `work` again if it failed for a kernel that now has a plainer form, or for memory that was hoarded.
    pub(in crate::array) fn with_retry<T>(session: &Session, work: impl Fn() -> Result<T>) -> Result<T> {
        let at_first = session.capabilities();
        loop {
            let assumed = session.capabilities();
            match work() {
                Ok(result) => return Ok(result),
                Err(_) if session.capabilities() != assumed => {}
                Err(error) if error.is_out_of_memory() && run_all_pending_reductions() => {}
                Err(error) => {
                    // The plainest form has failed too, so the tuned ones were not at fault.
                    session.assume(at_first);
                    return Err(error);
                }
            }
        }
    }

    /// New memory for an array. The caller has a kernel or a transfer write all of it.
    pub(in crate::array) fn allocate(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
    ) -> Result<(Rc<Self>, Rc<Storage>)> {
        let storage = Self::with_retry(session, || session.allocate(shape.iter().product::<usize>() * dtype.size()))?;
        Ok((Self::of_storage(session, dtype, shape, storage.clone()), storage))
    }

    /// Enqueues whatever work puts the values in device memory, in any layout.
    pub fn evaluate(&self) -> Result<()> {
        match self.parts() {
            Some(parts) => parts.iter().try_for_each(|part| part.evaluate()),
            None => Self::with_retry(&self.session, || self.try_evaluate()),
        }
    }

    /// The pending array that this is a view of, if it shows much of it.
    pub(in crate::array) fn viewed_whole(&self) -> Option<Rc<Self>> {
        let viewed =
            |array: &Self| array.node.borrow().viewed().cloned().filter(|source| source.size() <= 16 * self.size());
        std::iter::successors(viewed(self), |source| viewed(source)).last()
    }

    /// Makes the graph smaller, by the first half of its kernels. The last steps stay pending, since they may be the
    /// start of something that fuses, such as a norm.
    pub(super) fn evaluate_earliest(&self) -> Result<()> {
        Self::with_retry(&self.session, || {
            self.run_unfused()?;
            self.settle();
            match self.is_pending().then(|| CapturedGraph::of(self, None)) {
                Some(Ok(taken)) => taken.run_earliest(self),
                Some(Err(Blocked(first))) => first.run_unfused(),
                None => Ok(()),
            }
        })
    }

    pub(in crate::array) fn view(&self) -> Result<View> {
        self.evaluate().map(|()| self.stored().expect("it was evaluated"))
    }

    /// Writes the values to a view of this array's shape.
    pub(in crate::array) fn store(&self, destination: &View) -> Result<()> {
        Self::with_retry(&self.session, || self.compute(Some(destination)))
    }

    /// New memory with the values, in C order.
    pub(in crate::array) fn copy(&self) -> Result<Rc<Storage>> {
        if let Some(pairs) = self.interleaved() {
            return pairs?.copy();
        }
        Self::with_retry(&self.session, || self.try_copy().map(|view| view.storage))
    }

    /// Memory with the values in C order, and the element that they start at. The array keeps it from now on.
    pub(in crate::array) fn in_order(&self) -> Result<(Rc<Storage>, usize)> {
        if let Some(pairs) = self.interleaved() {
            return self.in_order_interleaved(&*pairs?);
        }
        Self::with_retry(&self.session, || self.run_unfused())?;
        if let Some(view) = self.stored().filter(|view| view.layout.is_in_order(&self.shape)) {
            return Ok((view.storage, view.layout.offset as usize));
        }
        Ok((self.move_to(self.copy()?), 0))
    }

    /// `in_order`, from the start of the memory.
    pub(in crate::array) fn dense(&self) -> Result<Rc<Storage>> {
        match self.in_order()? {
            (storage, 0) => Ok(storage),
            _ => Ok(self.move_to(self.copy()?)),
        }
    }

    pub(super) fn move_to(&self, storage: Rc<Storage>) -> Rc<Storage> {
        self.node.replace(Node::dense(&self.session, self.dtype, &self.shape, storage.clone()));
        storage
    }

    /// `size` bytes of the values in C order, from byte `start` on. Read it while the array lives.
    pub fn window(&self, start: usize, size: usize) -> Result<Window> {
        assert!(start + size <= self.byte_size());
        let (storage, offset) = self.in_order()?;
        Window::linear(&storage.mem, offset * self.dtype.size() + start, Some(size), "size")
    }

    pub fn download(&self) -> Result<Vec<u8>> {
        let ((storage, offset), size) = (self.in_order()?, self.byte_size());
        let read = |start: usize, size: usize| {
            let (window, mut bytes) = (Window::linear(&storage.mem, start, Some(size), "size")?, zeroed(size)?);
            self.session.queue.read_now(window, &mut bytes).map(|()| bytes)
        };
        let start = offset * self.dtype.size();
        // Where other arrays share the memory, this one is likely a row of a loop, and its neighbours come next.
        if size == 0 || size > Storage::READ_CACHE_SIZE / 2 || Rc::strong_count(&storage) <= 2 {
            return read(start, size);
        }
        storage.mem.check_file("clEnqueueReadBuffer")?;
        let holds = |(bytes, from): &(Vec<u8>, usize)| *from <= start && start + size <= from + bytes.len();
        let (bytes, from) = match storage.read_cache.take().filter(holds) {
            Some(read_cache) => read_cache,
            None => {
                let from = start - start % Storage::READ_CACHE_SIZE;
                (read(from, (from + Storage::READ_CACHE_SIZE).max(start + size).min(storage.mem.size) - from)?, from)
            }
        };
        let own = bytes[start - from..][..size].to_vec();
        storage.read_cache.replace(Some((bytes, from)));
        Ok(own)
    }

    pub fn item(&self) -> Result<Number> {
        if self.size() != 1 {
            let message = format!("the array must have one element, but its shape is {}", describe(&self.shape));
            return Err(Error::value("", message));
        }
        if self.parts().is_some() {
            return Err(dtype::unsupported("a PHP number", self.dtype, "; use real(), imag() or abs()"));
        }
        Ok(self.numbers()?[0])
    }

    /// For a small array of integers or bools.
    pub(in crate::array) fn integers(&self) -> Result<Vec<i64>> {
        let integer = |number| if let Number::Int(integer) = number { integer } else { number.as_f64() as i64 };
        Ok(self.numbers()?.into_iter().map(integer).collect())
    }

    /// The one integer of such an array.
    pub(in crate::array) fn only_integer(&self) -> Result<i64> {
        Ok(self.integers()?[0])
    }

    /// For a small array.
    pub(in crate::array) fn numbers(&self) -> Result<Vec<Number>> {
        let decode = with_lane!(self.dtype, L => L::decode);
        Ok(self.download()?.chunks_exact(self.dtype.size()).map(decode).collect())
    }

    pub(super) fn try_evaluate(&self) -> Result<()> {
        self.run_unfused()?;
        match self.stored() {
            Some(_) => Ok(()),
            None if self.is_pending() => self.compute(None),
            None => self.try_copy().map(|view| drop(self.move_to(view.storage))),
        }
    }

    pub(super) fn try_copy(&self) -> Result<View> {
        let view = View::dense(self.session.allocate(self.byte_size())?, &self.shape);
        self.compute(Some(&view)).map(|()| view)
    }

    pub(super) fn compute(&self, destination: Option<&View>) -> Result<()> {
        if self.size() == 0 {
            return Ok(());
        }
        self.run_unfused()?;
        loop {
            self.settle();
            match CapturedGraph::of(self, destination) {
                Ok(taken) => return taken.run(self, destination),
                Err(Blocked(first)) => first.run_unfused()?,
            }
        }
    }

    /// Runs the update or the primitive that this array is a result of, or a view of such a result.
    pub(super) fn run_unfused(&self) -> Result<()> {
        if let Some(source) = self.node.borrow().viewed() {
            return source.run_unfused();
        } else if !self.runs_alone() {
            return Ok(());
        }
        let node = self.node.borrow().clone();
        match node {
            Node::Update(update, operands) => self.run_update(&update, &operands),
            Node::Call(call, operands) => call.run(&operands),
            _ => unreachable!("nothing else runs alone"),
        }
    }
}
