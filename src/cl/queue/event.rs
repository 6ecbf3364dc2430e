//! Events, and waiting for them.

use super::callbacks::{note_progress, refuse_stall};
use super::command_queue::Queue;
use crate::cl::device::Context;
use crate::cl::driver::{
    Error, Info, LiveHandle, Owned, Raw, Result, error_name, info, refuse_after_fork, status_of, sys::*, tables,
    wait_raw,
};
use once_cell::unsync::OnceCell;
use smallvec::SmallVec;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// Host memory that a command may use until it ends.
///
/// # Safety
/// `start` points to `size` bytes that stay in place while the value lives.
pub unsafe trait HostMemory: Any {
    fn start(&self) -> *mut u8;
    fn size(&self) -> usize;
}

/// The event of a command, or a user event. Only a command that has reached the driver has a `cl_event` behind it.
pub struct Event {
    state: RefCell<EventState>,
    /// The command's queue. A user event has none.
    pub(in crate::cl) queue: Option<Rc<Queue>>,
    pub(in crate::cl) context: Rc<Context>,
    /// The `CL_COMMAND_*` type.
    pub(in crate::cl) kind: u32,
    /// Where a read puts its bytes.
    pub(in crate::cl) data: OnceCell<Rc<dyn HostMemory>>,
    _live: LiveHandle,
}

/// How far an event has come.
pub(super) enum EventState {
    /// A user event whose status is not set.
    Unset,
    /// A command that is held back on the host, behind a user event.
    Held,
    /// A command that the driver has, with the driver's event.
    Sent(Owned),
    /// A user event that was set, or a command that failed before it reached the driver. It holds the final status.
    Ended(i32),
}

impl Event {
    pub(super) fn new(context: &Rc<Context>, queue: Option<Rc<Queue>>, kind: u32, state: EventState) -> Rc<Self> {
        Rc::new(Self {
            state: RefCell::new(state),
            queue,
            context: context.clone(),
            kind,
            data: OnceCell::new(),
            _live: LiveHandle::new(),
        })
    }

    /// Creates the event of a command on `queue`.
    pub(super) fn of_command(queue: &Rc<Queue>, kind: u32, state: EventState) -> Rc<Self> {
        Self::new(&queue.context, Some(queue.clone()), kind, state)
    }

    pub(super) fn set_state(&self, state: EventState) {
        self.state.replace(state);
    }

    pub fn is_unset_user_event(&self) -> bool {
        matches!(*self.state.borrow(), EventState::Unset)
    }

    /// Returns whether this event cannot progress until some user event is set.
    pub(in crate::cl) fn is_behind_user_event(&self) -> bool {
        matches!(*self.state.borrow(), EventState::Unset | EventState::Held)
    }

    /// Returns the driver's events that a command for `queue` must still wait for, and flushes the other queues that
    /// they are on. None of `events` may be waiting for a user event.
    pub(super) fn wait_list(events: &[Rc<Self>], queue: &Queue) -> Result<SmallVec<[Raw; 4]>> {
        let mut raws = SmallVec::new();
        for event in events {
            let Some(raw) = event.unfinished() else { continue };
            if let Some(other) = &event.queue
                && other.raw() != queue.raw()
            {
                other.flush()?;
            }
            raws.push(raw);
        }
        Ok(raws)
    }

    /// Returns the driver's event, if the command has reached the driver.
    fn raw(&self) -> Option<Raw> {
        if let EventState::Sent(sent) = &*self.state.borrow() { Some(sent.raw()) } else { None }
    }

    /// Returns the driver's event, while there is something to wait for.
    pub(in crate::cl) fn unfinished(&self) -> Option<Raw> {
        self.raw().filter(|raw| status_of(*raw) > CL_COMPLETE)
    }

    /// Returns the execution status: `CL_QUEUED` to `CL_COMPLETE`, or a negative error code.
    pub fn status(&self) -> i32 {
        match &*self.state.borrow() {
            EventState::Unset => CL_SUBMITTED,
            EventState::Held => CL_QUEUED,
            EventState::Sent(sent) => status_of(sent.raw()),
            EventState::Ended(status) => *status,
        }
    }

    /// Fails if the event has ended with an error status.
    pub(in crate::cl) fn check_not_failed(&self, call: &'static str) -> Result<()> {
        let status = self.status();
        if status >= 0 {
            return Ok(());
        }
        let detail = format!("an event ended with status {status} [{}]", error_name(status));
        Err(Error::failed(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, detail))
    }

    /// Flushes the command's queue. A user event has none.
    fn flush_queue(&self) -> Result<()> {
        match &self.queue {
            Some(queue) => queue.flush(),
            None => Ok(()),
        }
    }

    /// Returns whether the command has completed, and fails if it has failed. It flushes the queue, so that a loop that
    /// polls does end.
    pub fn is_complete(&self) -> Result<bool> {
        self.flush_queue()?;
        self.check_not_failed("clGetEventInfo")?;
        Ok(self.status() == CL_COMPLETE)
    }

    /// Implements `clWaitForEvents`. It waits for all events even if one fails, and returns the first error.
    pub fn wait_all(events: &[Rc<Self>]) -> Result<()> {
        const CALL: &str = "clWaitForEvents";
        refuse_after_fork(CALL)?;
        refuse_stall(CALL, || events.iter().any(|event| event.is_behind_user_event()))?;
        note_progress();
        let mut outcome = Ok(());
        for event in events {
            let waited = event.wait_quietly();
            let queue_outcome = match &event.queue {
                Some(queue) => queue.report_failure(CALL),
                None => Ok(()),
            };
            let event_outcome = event.check_not_failed(CALL);
            // The queue's first failure says more than this event's status, and that says more than a failed wait.
            outcome = outcome.and(queue_outcome).and(event_outcome).and(waited);
        }
        outcome
    }

    pub fn wait(self: &Rc<Self>) -> Result<()> {
        Self::wait_all(std::slice::from_ref(self))
    }

    /// Waits until the driver is done with the command, and leaves its failure for a later wait to report.
    pub fn wait_quietly(&self) -> Result<()> {
        let Some(raw) = self.unfinished() else { return Ok(()) };
        self.flush_queue()?;
        wait_raw(raw)
    }

    /// Waits for a read, and returns its bytes.
    pub fn data(self: &Rc<Self>) -> Result<Rc<dyn HostMemory>> {
        let data = self.data.get().ok_or_else(|| Error::value("event", "must be the event of a read"))?;
        self.wait()?;
        Ok(data.clone())
    }

    /// Implements `clGetEventInfo`. Only the reference count comes from the driver.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let raw = self.raw();
        note_progress();
        let no_driver: info::Getter = &|_, _| Ok(0);
        tables::EVENT.query(name, std::ptr::from_ref(self).cast(), no_driver, |id| match id {
            CL_EVENT_COMMAND_QUEUE => Some(Info::Handle(self.queue.clone()?)),
            CL_EVENT_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_EVENT_COMMAND_TYPE => Some(Info::Int(self.kind.into())),
            CL_EVENT_COMMAND_EXECUTION_STATUS => Some(Info::Int(self.status().into())),
            _ => {
                let Some(raw) = raw else { return Some(Info::Int(1)) };
                let count = info::number(info_getter!(clGetEventInfo(raw)), CL_EVENT_REFERENCE_COUNT).ok()?;
                Some(Info::Int(count as i64))
            }
        })
    }

    /// Implements `clGetEventProfilingInfo`.
    pub fn profiling_info(&self, name: Option<i64>) -> Result<Info> {
        const CALL: &str = "clGetEventProfilingInfo";
        let unavailable = |detail| Err(Error::failed(CALL, CL_PROFILING_INFO_NOT_AVAILABLE, detail));
        refuse_after_fork(CALL)?;
        if !self.queue.as_ref().is_some_and(|queue| queue.is_profiling()) {
            return unavailable("the event is not from a queue with profiling enabled");
        }
        let Some(raw) = self.raw().filter(|raw| status_of(*raw) == CL_COMPLETE) else {
            return unavailable("the command has not completed");
        };
        tables::PROFILING.query(
            name,
            std::ptr::from_ref(self).cast(),
            info_getter!(clGetEventProfilingInfo(raw)),
            |_| None,
        )
    }

    /// Waits for the command, and returns the seconds that it ran.
    pub fn duration(self: &Rc<Self>) -> Result<f64> {
        self.wait()?;
        let start = self.profiling_info(Some(CL_PROFILING_COMMAND_START.into()))?;
        let end = self.profiling_info(Some(CL_PROFILING_COMMAND_END.into()))?;
        match (start, end) {
            (Info::Int(start), Info::Int(end)) => Ok(end.wrapping_sub(start) as f64 / 1e9),
            _ => Err(Error::failed("clGetEventProfilingInfo", CL_PROFILING_INFO_NOT_AVAILABLE, "")),
        }
    }
}
