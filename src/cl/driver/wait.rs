//! Waiting for events and queues. A remote device may never answer, so if the process has one these functions poll,
//! and each poll can notice that its server is lost.

use super::error::Result;
use super::handle::{Kind, Owned};
use super::info;
use super::loader::Raw;
use super::remote;
use super::sys::*;
use std::ptr::{null, null_mut};
use std::thread;
use std::time::{Duration, Instant};

/// Returns a live event's execution status. If the query fails, its error code stands for the command's.
pub(in crate::cl) fn status_of(event: Raw) -> i32 {
    let mut status = 0_i32;
    let out = (&raw mut status).cast();
    // SAFETY: the answer is one `cl_int`.
    let queried = unsafe { call!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, out, null_mut())) };
    match queried {
        Ok(()) => status,
        Err(error) => error.code(),
    }
}

/// Waits for a live event.
pub(in crate::cl) fn wait_raw(event: Raw) -> Result<()> {
    if remote::is_in_use() {
        let queue = info::number(info_getter!(clGetEventInfo(event)), CL_EVENT_COMMAND_QUEUE)? as Raw;
        // Another driver in this process may start nothing until it is flushed.
        // SAFETY: it is the queue of a live event.
        unsafe { call!(clFlush(queue)) }?;
        let start = Instant::now();
        while status_of(event) > CL_COMPLETE {
            let pause = (start.elapsed() / 16).min(Duration::from_millis(10));
            thread::sleep(pause);
        }
    }
    // SAFETY: a list of one live event.
    unsafe { call!(clWaitForEvents(1, &event)) }
}

/// Polls for everything that a blocking command on a live host queue would wait for, so that the command blocks in the
/// driver only for its own work. Without a remote device this does nothing.
#[inline]
pub(in crate::cl) fn poll_before_blocking(queue: Raw, wait_for: &[Raw]) {
    if !remote::is_in_use() {
        return;
    }
    let mut marker = null_mut();
    let list = if wait_for.is_empty() { null() } else { wait_for.as_ptr() };
    // SAFETY: the handles are live, and a successful enqueue leaves us one reference to its event.
    unsafe {
        if call!(clEnqueueMarkerWithWaitList(queue, wait_for.len() as u32, list, &mut marker)).is_ok() {
            let marker = Owned::new(Kind::Event, marker);
            // The command itself reports any failure.
            let _ = wait_raw(marker.raw());
        }
    }
}

/// Waits for all commands of a live host queue. No user event ever reaches the driver, so this ends when the kernels
/// do.
pub(in crate::cl) fn finish_raw(queue: Raw) -> Result<()> {
    poll_before_blocking(queue, &[]);
    // SAFETY: the queue is live.
    unsafe { call!(clFinish(queue)) }
}
