//! Tracks the commands that a driver has been given and that have not yet been seen to end.

use super::enqueue::Enqueue;
use crate::cl::driver::{Owned, remote, status_of, sys::*, wait_raw};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// The most commands in flight, since a driver's queue has no bound of its own. The next one waits for the older half.
const MAX_LENGTH: u64 = 1024;
/// One in this many commands gets an event even if it needs none, so that `MAX_LENGTH` has something to wait for.
const CHECKPOINT_EVERY: u64 = 256;
/// Ended commands are looked for whenever the tracked ones number a multiple of this.
const REAP_EVERY: usize = 16;

/// The commands in flight on one queue.
#[derive(Default)]
pub(super) struct Backlog {
    /// The commands that have an event, oldest first.
    tracked: RefCell<VecDeque<InFlight>>,
    /// How many commands have been sent, tracked or not.
    sent: Cell<u64>,
    /// The first command that failed since the last wait: its type and status.
    failure: Cell<Option<(u32, i32)>>,
}

/// A command in flight that has an event.
struct InFlight {
    event: Owned,
    /// Its `CL_COMMAND_*` type.
    kind: u32,
    /// Its position among all commands that the queue has sent.
    number: u64,
    /// The closure that enqueued it, which keeps alive the memory that the command uses.
    _captured: Option<Enqueue>,
}

impl Backlog {
    /// Returns whether the next command must have an event.
    #[inline]
    pub fn needs_checkpoint(&self) -> bool {
        self.sent.get().is_multiple_of(CHECKPOINT_EVERY)
    }

    /// Counts a command that was sent without an event.
    #[inline]
    pub fn count_untracked(&self) {
        self.sent.update(|sent| sent + 1);
    }

    /// Tracks a command that was sent, and keeps `captured` until it ends. Waits if the backlog has grown too long. No
    /// user event ever reaches the driver, so that wait ends when the kernels do.
    pub fn track(&self, event: Owned, kind: u32, captured: Option<Enqueue>) {
        let number = self.sent.get();
        self.sent.set(number + 1);
        let mut tracked = self.tracked.borrow_mut();
        let is_full = tracked.front().is_some_and(|oldest| number - oldest.number >= MAX_LENGTH);
        let mut older_half = 0;
        if is_full {
            older_half = tracked.partition_point(|command| number - command.number >= MAX_LENGTH / 2);
        }
        tracked.push_back(InFlight { event, kind, number, _captured: captured });
        let should_reap = is_full || tracked.len().is_multiple_of(REAP_EVERY);
        drop(tracked);
        if should_reap {
            self.wait_for_oldest(older_half);
            self.reap();
        }
    }

    /// Waits for the `count` oldest tracked commands, and leaves their failures for `reap` to note. The newest of them
    /// goes first, so that an in-order queue needs only one wait.
    pub fn wait_for_oldest(&self, count: usize) {
        for command in self.tracked.borrow().iter().take(count).rev() {
            if status_of(command.event.raw()) > CL_COMPLETE {
                let _ = wait_raw(command.event.raw());
            }
        }
    }

    /// Releases the oldest commands, up to the first that has not ended.
    pub fn reap(&self) {
        self.retire(false);
    }

    /// Releases all commands, after a wait for the whole queue.
    pub fn reap_idle(&self) {
        self.retire(true);
    }

    /// Releases commands from the oldest on, and notes the first failure among them.
    fn retire(&self, is_idle: bool) {
        let mut tracked = self.tracked.borrow_mut();
        while let Some(command) = tracked.front() {
            let mut status = status_of(command.event.raw());
            if status > CL_COMPLETE && !is_idle {
                break;
            }
            // The command's memory is about to go, so the driver's word that the queue is idle is not enough.
            if status > CL_COMPLETE && wait_raw(command.event.raw()).is_err() {
                status = status_of(command.event.raw());
            }
            if status < 0 {
                self.note_failure(command.kind, status);
            }
            let command = tracked.pop_front();
            if remote::is_lost() {
                // It may still be running, so its memory has to stay.
                std::mem::forget(command);
            }
        }
    }

    /// Returns whether no command is being tracked.
    pub fn is_empty(&self) -> bool {
        self.tracked.borrow().is_empty()
    }

    /// Records a command's failure, unless an earlier one has not been reported yet.
    pub fn note_failure(&self, kind: u32, status: i32) {
        self.failure.update(|first| first.or(Some((kind, status))));
    }

    /// Removes and returns the recorded failure: the command's type and its status.
    pub fn take_failure(&self) -> Option<(u32, i32)> {
        self.failure.take()
    }
}
