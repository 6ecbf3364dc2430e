//! The form in which a command reaches the driver.

use crate::cl::driver::{Kind, Owned, Raw, Result, sys::*};
use std::ptr::{null, null_mut};

/// The arguments that every `clEnqueue*` call has.
pub(in crate::cl) struct EnqueueArgs {
    pub queue: Raw,
    /// `CL_BLOCKING` or `CL_NON_BLOCKING`, for the calls that take it.
    pub blocking: u32,
    pub wait_count: u32,
    pub wait_list: *const Raw,
    /// Where the driver writes the command's event.
    pub event: *mut Raw,
}

impl EnqueueArgs {
    /// Returns the arguments of a command that neither blocks nor waits for any other. `event` may be null.
    #[inline]
    pub fn plain(queue: Raw, event: *mut Raw) -> Self {
        Self { queue, blocking: CL_NON_BLOCKING, wait_count: 0, wait_list: null(), event }
    }

    /// Enqueues steps as one command: each waits for the one before it, and the last has the command's event.
    pub fn chain<T>(&self, steps: &[T], enqueue: impl Fn(&Self, &T) -> Result<()>) -> Result<()> {
        let mut previous: Option<Owned> = None;
        for (index, step) in steps.iter().enumerate() {
            let mut step_args = Self { ..*self };
            let previous_event = previous.as_ref().map(Owned::raw);
            if let Some(event) = &previous_event {
                step_args.wait_count = 1;
                step_args.wait_list = event;
            }
            let mut step_event = null_mut();
            if index + 1 < steps.len() {
                step_args.event = &raw mut step_event;
            }
            enqueue(&step_args, step)?;
            // SAFETY: a successful enqueue leaves us one reference to its event.
            previous = if step_event.is_null() { None } else { Some(unsafe { Owned::new(Kind::Event, step_event) }) };
        }
        Ok(())
    }
}

/// A closure that enqueues one command. It is kept until that command ends, and with it all the memory that it
/// captured.
pub(in crate::cl) type Enqueue = Box<dyn Fn(&EnqueueArgs) -> Result<()>>;

/// The names of a kind of command.
#[derive(Clone, Copy)]
pub(in crate::cl) struct Command {
    /// The C function, for error messages.
    pub call: &'static str,
    /// The `CL_COMMAND_*` type.
    pub kind: u32,
}
