//! Events: of commands, and the user's own.

use super::driver::Raw;
use super::handle::Owned;
use super::info::{self, tables};
use super::queue::note_progress;
use super::stats::Live;
use super::sys::*;
use super::{Context, Error, HostMemory, Info, Queue, Result, error_name, held, process};
use once_cell::unsync::OnceCell;
use std::cell::RefCell;
use std::ptr::null_mut;
use std::rc::Rc;

pub struct Event {
    state: RefCell<State>,
    pub(super) queue: Option<Rc<Queue>>,
    pub(super) context: Rc<Context>,
    pub(super) kind: u32,
    /// Where a read puts its bytes.
    pub(super) data: OnceCell<Rc<dyn HostMemory>>,
    _live: Live,
}

pub(super) enum State {
    /// A user event that is not set, or a command held back behind one.
    Pending,
    Sent(Owned),
    /// Ended without reaching the driver.
    Ended(i32),
}

/// A live event's execution status. If the driver cannot say, its error stands for the command's.
pub(super) fn status_of(raw: Raw) -> i32 {
    let mut status = 0_i32;
    let out = (&raw mut status).cast();
    // SAFETY: the answer is one `cl_int`.
    let asked = unsafe { call!(clGetEventInfo(raw, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, out, null_mut())) };
    asked.map_or_else(|error| error.code(), |()| status)
}

pub(super) fn wait_raw(raw: Raw) -> Result<()> {
    // SAFETY: a list of one live event.
    unsafe { call!(clWaitForEvents(1, &raw)) }
}

impl Event {
    fn new(context: &Rc<Context>, queue: Option<Rc<Queue>>, kind: u32, state: State) -> Rc<Self> {
        let (state, context) = (RefCell::new(state), context.clone());
        Rc::new(Self { state, queue, context, kind, data: OnceCell::new(), _live: Live::new() })
    }

    pub(super) fn of_command(queue: &Rc<Queue>, kind: u32, state: State) -> Rc<Self> {
        Self::new(&queue.context, Some(queue.clone()), kind, state)
    }

    pub fn user(context: &Rc<Context>) -> Result<Rc<Self>> {
        process::refuse_after_fork("clCreateUserEvent")?;
        Ok(Self::new(context, None, CL_COMMAND_USER, State::Pending))
    }

    pub fn set_user_status(&self, status: i64) -> Result<()> {
        const CALL: &str = "clSetUserEventStatus";
        let Ok(status @ ..=CL_COMPLETE) = i32::try_from(status) else {
            let message = format!("must be CL_COMPLETE or a negative 32-bit error code, {status} given");
            return Err(Error::value("execution_status", message));
        };
        if self.kind != CL_COMMAND_USER {
            return Err(Error::failed(CALL, CL_INVALID_EVENT, "it is not a user event"));
        }
        if !self.is_pending() {
            return Err(Error::failed(CALL, CL_INVALID_OPERATION, "its status has been set already"));
        }
        self.advance(State::Ended(status));
        held::release_ready();
        Ok(())
    }

    pub fn is_unset_user_event(&self) -> bool {
        self.kind == CL_COMMAND_USER && self.is_pending()
    }

    /// Fails a user event that its script can no longer set, so that nothing waits for it for good.
    pub fn abandon(&self) {
        if self.is_unset_user_event() {
            self.advance(State::Ended(CL_INVALID_EVENT));
            held::release_ready();
        }
    }

    pub(super) fn advance(&self, state: State) {
        self.state.replace(state);
    }

    /// Whether only a call to `set_user_status` can move this event on.
    pub fn is_pending(&self) -> bool {
        matches!(*self.state.borrow(), State::Pending)
    }

    fn raw(&self) -> Option<Raw> {
        if let State::Sent(sent) = &*self.state.borrow() { Some(sent.raw()) } else { None }
    }

    /// The driver's event, while there is something to wait for.
    pub(super) fn unfinished(&self) -> Option<Raw> {
        self.raw().filter(|raw| status_of(*raw) > CL_COMPLETE)
    }

    pub fn status(&self) -> i32 {
        match &*self.state.borrow() {
            State::Pending if self.kind == CL_COMMAND_USER => CL_SUBMITTED,
            State::Pending => CL_QUEUED,
            State::Sent(sent) => status_of(sent.raw()),
            State::Ended(status) => *status,
        }
    }

    pub(super) fn check_not_failed(&self, call: &'static str) -> Result<()> {
        let status @ ..0 = self.status() else { return Ok(()) };
        let detail = format!("an event ended with status {status} [{}]", error_name(status));
        Err(Error::failed(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, detail))
    }

    /// Flushes, so that asking again and again does end.
    pub fn is_complete(&self) -> Result<bool> {
        self.queue.iter().try_for_each(|queue| queue.flush())?;
        self.check_not_failed("clGetEventInfo")?;
        Ok(self.status() == CL_COMPLETE)
    }

    pub fn wait_all(events: &[Rc<Self>]) -> Result<()> {
        const CALL: &str = "clWaitForEvents";
        process::refuse_after_fork(CALL)?;
        if events.iter().any(|event| event.is_pending()) {
            return Err(Error::stalled(CALL));
        }
        note_progress();
        let mut outcome = Ok(());
        for event in events {
            let waited = event.settle();
            let earlier = event.queue.as_ref().map_or(Ok(()), |queue| queue.report_failure(CALL));
            outcome = outcome.and(earlier).and(event.check_not_failed(CALL)).and(waited);
        }
        outcome
    }

    pub fn wait(self: &Rc<Self>) -> Result<()> {
        Self::wait_all(std::slice::from_ref(self))
    }

    /// Waits until the driver is done with the command, and leaves its failure for a later wait to report.
    pub fn settle(&self) -> Result<()> {
        let Some(raw) = self.unfinished() else { return Ok(()) };
        self.queue.iter().try_for_each(|queue| queue.flush())?;
        wait_raw(raw)
    }

    /// Waits for a read, and gives its bytes.
    pub fn data(self: &Rc<Self>) -> Result<Rc<dyn HostMemory>> {
        let data = self.data.get().ok_or_else(|| Error::value("event", "must be the event of a read"))?;
        self.wait().map(|()| data.clone())
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let raw = self.raw();
        let count = |raw| info::number(ask!(clGetEventInfo(raw)), CL_EVENT_REFERENCE_COUNT).ok();
        note_progress();
        tables::EVENT.answer(name, std::ptr::from_ref(self).cast(), &|_, _| Ok(0), |id| match id {
            CL_EVENT_COMMAND_QUEUE => Some(Info::Queue(self.queue.clone()?)),
            CL_EVENT_CONTEXT => Some(Info::Context(self.context.clone())),
            CL_EVENT_COMMAND_TYPE => Some(Info::Int(self.kind.into())),
            CL_EVENT_COMMAND_EXECUTION_STATUS => Some(Info::Int(self.status().into())),
            _ => Some(Info::Int(raw.map_or(Some(1), count)? as i64)),
        })
    }

    pub fn profiling_info(&self, name: Option<i64>) -> Result<Info> {
        const CALL: &str = "clGetEventProfilingInfo";
        let unavailable = |detail| Err(Error::failed(CALL, CL_PROFILING_INFO_NOT_AVAILABLE, detail));
        process::refuse_after_fork(CALL)?;
        if !self.queue.as_ref().is_some_and(|queue| queue.is_profiling()) {
            return unavailable("the event is not from a queue with profiling enabled");
        }
        let Some(raw) = self.raw().filter(|raw| status_of(*raw) == CL_COMPLETE) else {
            return unavailable("the command has not completed");
        };
        tables::PROFILING.answer(name, std::ptr::from_ref(self).cast(), ask!(clGetEventProfilingInfo(raw)), |_| None)
    }

    /// Waits for the command, and gives the seconds that it ran.
    pub fn duration(self: &Rc<Self>) -> Result<f64> {
        self.wait()?;
        let time = |id: u32| self.profiling_info(Some(id.into()));
        match (time(CL_PROFILING_COMMAND_START)?, time(CL_PROFILING_COMMAND_END)?) {
            (Info::Int(start), Info::Int(end)) => Ok(end.wrapping_sub(start) as f64 / 1e9),
            _ => Err(Error::failed("clGetEventProfilingInfo", CL_PROFILING_INFO_NOT_AVAILABLE, "")),
        }
    }
}
