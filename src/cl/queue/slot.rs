//! A command as the driver gets it.

use crate::cl::driver::{Kind, Owned, Raw, Result, sys::*};
use std::ptr::{null, null_mut};

/// The parts of a `clEnqueue*` call that every command shares.
pub(in crate::cl) struct Slot {
    pub queue: Raw,
    pub blocking: u32,
    pub wait_count: u32,
    pub wait_list: *const Raw,
    pub event: *mut Raw,
}

impl Slot {
    /// For a command that neither blocks nor waits for any other. `event` may be null.
    #[inline]
    pub fn plain(queue: Raw, event: *mut Raw) -> Self {
        Self { queue, blocking: CL_NON_BLOCKING, wait_count: 0, wait_list: null(), event }
    }

    /// Enqueues steps as one command: each waits for the one before it, and the last has the command's event.
    pub fn chain<T>(&self, steps: &[T], enqueue: impl Fn(&Self, &T) -> Result<()>) -> Result<()> {
        let mut earlier = None::<Owned>;
        for (index, step) in steps.iter().enumerate() {
            let (before, mut made) = (earlier.as_ref().map(Owned::raw), null_mut());
            let (wait_count, wait_list) = before.as_ref().map_or((self.wait_count, self.wait_list), |raw| (1, raw));
            let event = if index + 1 == steps.len() { self.event } else { &raw mut made };
            enqueue(&Self { wait_count, wait_list, event, ..*self }, step)?;
            // SAFETY: a successful enqueue leaves us one reference to its event.
            earlier = (!made.is_null()).then(|| unsafe { Owned::new(Kind::Event, made) });
        }
        Ok(())
    }
}

/// Enqueues one command. It is kept until that command ends, and with it all the memory that it captured.
pub(in crate::cl) type Enqueue = Box<dyn Fn(&Slot) -> Result<()>>;

/// A command's entry point, for messages, and its `CL_COMMAND_*` type.
pub(in crate::cl) type Command = (&'static str, u32);
