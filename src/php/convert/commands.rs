//! The last parameters of `cl_create_*()` and `cl_enqueue_*()`: `$errcode`, `$wait_for` and `$event`.

use crate::cl::{self, EnqueueOptions, EnqueueResult, Event};
use crate::php::bridge::*;
use std::rc::Rc;

/// Finishes a `cl_create_*()` call. If the script passed `$errcode`, that receives the status in place of a warning.
pub fn with_errcode<T>(errcode: OutParam, result: cl::Result<T>) -> Result<T> {
    match result {
        Ok(handle) => {
            errcode.set(0_i64)?;
            Ok(handle)
        }
        Err(cl::Error::Failed(failure)) if errcode.is_wanted() => {
            errcode.set(i64::from(failure.code))?;
            Err(Failure::Silenced(failure.code))
        }
        Err(error) => Err(error.into()),
    }
}

/// The parameter `$wait_for`: the events that a command must wait for.
pub type WaitList = Option<Vec<Rc<Event>>>;

/// Combines the last arguments of a `cl_enqueue_*()` call into the command's `EnqueueOptions`.
#[inline]
pub fn order<'a>(blocking: bool, wait_for: &'a WaitList, event: OutParam) -> EnqueueOptions<'a> {
    let wait_for = wait_for.as_deref().unwrap_or_default();
    EnqueueOptions { wait_for, wants_event: event.is_wanted(), blocking }
}

/// Assigns a command's event to `$event`, if the command made one.
#[inline]
pub fn set_event(event: OutParam, new_event: Option<Rc<Event>>) -> Result<()> {
    match new_event {
        Some(new_event) => event.set(new_event),
        None => Ok(()),
    }
}

/// Submits the command of a `cl_enqueue_*()` call, sets `$event`, and returns `true` for the script.
#[inline]
pub fn enqueue(
    blocking: bool,
    wait_for: WaitList,
    event: OutParam,
    submit: impl FnOnce(EnqueueOptions) -> EnqueueResult,
) -> Result<bool> {
    let new_event = submit(order(blocking, &wait_for, event))?;
    set_event(event, new_event)?;
    Ok(true)
}
