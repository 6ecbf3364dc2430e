//! The commands that a driver has, and has not been seen to end.

use super::slot::Enqueue;
use crate::cl::driver::{Owned, remote, status_of, sys::*, wait_raw};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// A driver's queue has no bound of its own. Past this many commands, the next waits for the older half.
const MAX_LENGTH: u64 = 1024;
/// Of the commands that need no event, every so many get one all the same, for the bound to wait on.
const CHECKPOINT_EVERY: u64 = 256;
const REAP_EVERY: usize = 16;

#[derive(Default)]
pub(super) struct Backlog {
    /// Those that have an event, oldest first.
    tracked: RefCell<VecDeque<InFlight>>,
    /// How many commands have been sent, tracked or not.
    sent: Cell<u64>,
    /// The first command that failed since the last wait: its type and status.
    failure: Cell<Option<(u32, i32)>>,
}

struct InFlight {
    event: Owned,
    kind: u32,
    number: u64,
    _captured: Option<Enqueue>,
}

impl Backlog {
    /// Whether the next command must have an event.
    #[inline]
    pub fn needs_checkpoint(&self) -> bool {
        self.sent.get().is_multiple_of(CHECKPOINT_EVERY)
    }

    #[inline]
    pub fn count_untracked(&self) {
        self.sent.update(|sent| sent + 1);
    }

    /// Keeps `captured` until the command ends, and waits if the backlog has grown too long. No user event ever
    /// reaches the driver, so that wait ends when the kernels do.
    pub fn track(&self, event: Owned, kind: u32, captured: Option<Enqueue>) {
        let number = self.sent.replace(self.sent.get() + 1);
        let mut tracked = self.tracked.borrow_mut();
        let is_full = tracked.front().is_some_and(|oldest| number - oldest.number >= MAX_LENGTH);
        let older =
            if is_full { tracked.partition_point(|command| number - command.number >= MAX_LENGTH / 2) } else { 0 };
        tracked.push_back(InFlight { event, kind, number, _captured: captured });
        let is_due = is_full || tracked.len().is_multiple_of(REAP_EVERY);
        drop(tracked);
        if is_due {
            self.wait_for_oldest(older);
            self.reap();
        }
    }

    /// The newest goes first, so that an in-order queue needs one wait. Failures are noted by `reap`.
    pub fn wait_for_oldest(&self, count: usize) {
        for command in self.tracked.borrow().iter().take(count).rev() {
            if status_of(command.event.raw()) > CL_COMPLETE {
                let _ = wait_raw(command.event.raw());
            }
        }
    }

    /// Lets go of the oldest commands, as far as they have ended.
    pub fn reap(&self) {
        self.retire(false);
    }

    /// Lets go of all commands, after a wait for the whole queue.
    pub fn reap_idle(&self) {
        self.retire(true);
    }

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

    pub fn is_empty(&self) -> bool {
        self.tracked.borrow().is_empty()
    }

    pub fn note_failure(&self, kind: u32, status: i32) {
        self.failure.update(|first| first.or(Some((kind, status))));
    }

    pub fn take_failure(&self) -> Option<(u32, i32)> {
        self.failure.take()
    }
}
