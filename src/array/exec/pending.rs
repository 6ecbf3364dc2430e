//! The pending arrays that keep much more memory alive than they would take once computed, such as sums and gathered
//! rows. A script that collects a list of such results must not fill the device with their inputs.

use super::tape::unrecorded;
use crate::array::ir::{Array, Walk};
use crate::runtime::Storage;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// The most arrays on the list. That is more than one graph has, so that a loop's reductions are not computed apart
/// from the ops that follow them.
const MAX_PENDING: usize = 48;
/// Together the arrays may keep this many times their largest input alive.
const MAX_INPUTS: usize = 16;

thread_local! {
    /// The list of such arrays, with the oldest first.
    static PENDING_REDUCTIONS: RefCell<VecDeque<Weak<Array>>> = RefCell::default();
    /// Whether an update or a primitive is running. See `while_running_unfusible`.
    static IS_UNFUSIBLE_RUNNING: Cell<bool> = const { Cell::new(false) };
}

/// Returns the arrays on the list that are still alive and pending, and drops the others from it.
fn pending_reductions() -> Vec<Rc<Array>> {
    PENDING_REDUCTIONS.with_borrow_mut(|list| {
        list.retain(is_alive_and_pending);
        list.iter().filter_map(Weak::upgrade).collect()
    })
}

fn is_alive_and_pending(array: &Weak<Array>) -> bool {
    array.upgrade().is_some_and(|array| array.is_pending())
}

/// Computes the oldest, and tells whether that worked. A failure is not the caller's: it comes again on that array's
/// use.
fn run_oldest() -> bool {
    let Some(oldest) = PENDING_REDUCTIONS.with_borrow_mut(VecDeque::pop_front) else { return false };
    let Some(array) = oldest.upgrade() else { return false };
    array.try_evaluate().is_ok()
}

/// Whether there are too many, or their inputs take too much memory.
fn are_too_many(max_bytes: usize) -> bool {
    let pending = pending_reductions();
    if pending.len() >= MAX_PENDING {
        return true;
    }
    // This quick sum counts an input once for each of its users.
    let upper_bound = pending.iter().map(|array| array.graph_size().bytes).fold(0, usize::saturating_add);
    if pending.len() < MAX_INPUTS && upper_bound <= max_bytes {
        return false;
    }
    let sizes = input_sizes(&pending);
    let total: usize = sizes.iter().sum();
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let has_many_inputs = pending.len() >= MAX_INPUTS && total >= MAX_INPUTS * largest;
    total > max_bytes || has_many_inputs
}

/// Returns the size in bytes of each buffer that any of the arrays reads.
fn input_sizes(arrays: &[Rc<Array>]) -> Vec<usize> {
    let walk = Walk::new();
    let mut inputs = Vec::new();
    for array in arrays {
        walk.visit(array, &mut |_, node| {
            if let Some(storage) = node.storage() {
                inputs.push((Rc::as_ptr(storage), storage.size));
            }
        });
    }
    inputs.sort_unstable();
    inputs.dedup();
    inputs.into_iter().map(|(_, bytes)| bytes).collect()
}

/// Computes all that it can to make room, and tells whether any was computed.
pub(super) fn run_all_pending_reductions() -> bool {
    let mut has_run = false;
    for entry in PENDING_REDUCTIONS.take() {
        let Some(array) = entry.upgrade().filter(|array| array.is_pending()) else { continue };
        if may_run_now(&array) {
            has_run |= array.try_evaluate().is_ok();
        } else {
            PENDING_REDUCTIONS.with_borrow_mut(|list| list.push_back(entry));
        }
    }
    has_run
}

/// Whether an array on the list can be computed without starting again the update or the primitive that is running.
fn may_run_now(array: &Array) -> bool {
    if !IS_UNFUSIBLE_RUNNING.get() {
        return true;
    }
    let mut waits_for_unfusible = false;
    Walk::new().visit(array, &mut |array, _| waits_for_unfusible |= array.is_unfusible());
    !waits_for_unfusible
}

/// Runs an update or a primitive. Meanwhile no new array is tracked, and none is computed that might wait for it.
pub(super) fn while_running_unfusible<T>(work: impl FnOnce() -> T) -> T {
    /// Puts the earlier state back, after a panic too.
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_UNFUSIBLE_RUNNING.set(self.0);
        }
    }
    let _restore = Restore(IS_UNFUSIBLE_RUNNING.replace(true));
    unrecorded(work)
}

impl Array {
    /// Adds this new array to the list if its inputs outweigh it, after computing the oldest ones if there are too
    /// many.
    pub(super) fn track_pending_reduction(self: &Rc<Self>) {
        if IS_UNFUSIBLE_RUNNING.get() {
            return;
        }
        if self.graph_size().bytes <= 2 * self.byte_size().max(Storage::SMALLEST) {
            return;
        }
        let max_bytes = self.session.memory_size() / 16;
        while are_too_many(max_bytes) {
            run_oldest();
        }
        PENDING_REDUCTIONS.with_borrow_mut(|list| list.push_back(Rc::downgrade(self)));
    }

    /// Computes the rows that are still to be gathered from this array, if they are few. They then let go of it, so
    /// that an update can write in place.
    pub(super) fn run_small_gathers(&self) {
        for reader in pending_reductions() {
            let is_few_rows = reader.is_gather_of(self) && reader.size() <= self.size() / 8;
            if is_few_rows && may_run_now(&reader) {
                // After a failure the update only has to copy.
                let _ = reader.try_evaluate();
            }
        }
    }
}
