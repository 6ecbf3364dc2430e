//! Waits. A remote device may never answer, so with one about they poll, and each poll can notice its loss.

use super::error::Result;
use super::handle::{Kind, Owned};
use super::info;
use super::loader::Raw;
use super::remote;
use super::sys::*;
use std::ptr::{null, null_mut};
use std::thread;
use std::time::{Duration, Instant};

/// A live event's execution status. If the driver cannot say, its error stands for the command's.
pub(in crate::cl) fn status_of(event: Raw) -> i32 {
    let mut status = 0_i32;
    let out = (&raw mut status).cast();
    // SAFETY: the answer is one `cl_int`.
    let asked = unsafe { call!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, out, null_mut())) };
    asked.map_or_else(|error| error.code(), |()| status)
}

pub(in crate::cl) fn wait_raw(event: Raw) -> Result<()> {
    if remote::is_in_use() {
        let queue = info::number(ask!(clGetEventInfo(event)), CL_EVENT_COMMAND_QUEUE)? as Raw;
        // SAFETY: a live event's queue. Another driver in this process may start nothing unflushed.
        unsafe { call!(clFlush(queue)) }?;
        let start = Instant::now();
        while status_of(event) > CL_COMPLETE {
            thread::sleep((start.elapsed() / 16).min(Duration::from_millis(10)));
        }
    }
    // SAFETY: a list of one live event.
    unsafe { call!(clWaitForEvents(1, &event)) }
}

/// Sees out what a blocking command on a live host queue would wait for, so that it blocks only for its own work.
#[inline]
pub(in crate::cl) fn clear_the_way(queue: Raw, wait_for: &[Raw]) {
    if !remote::is_in_use() {
        return;
    }
    let (mut marker, list) = (null_mut(), wait_for.first().map_or(null(), |_| wait_for.as_ptr()));
    // SAFETY: the handles are live, and a successful enqueue leaves us one reference to its event.
    unsafe {
        if call!(clEnqueueMarkerWithWaitList(queue, wait_for.len() as u32, list, &mut marker)).is_ok() {
            // The command itself reports any failure.
            let _ = wait_raw(Owned::new(Kind::Event, marker).raw());
        }
    }
}

/// `queue` is a live host queue. No user event ever reaches the driver, so this ends when the kernels do.
pub(in crate::cl) fn finish_raw(queue: Raw) -> Result<()> {
    clear_the_way(queue, &[]);
    // SAFETY: as above.
    unsafe { call!(clFinish(queue)) }
}
