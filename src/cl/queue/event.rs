//! Events: their phases, and waiting for them.

use super::callbacks::{note_progress, refuse_stall};
use super::command_queue::Queue;
use crate::cl::device::Context;
use crate::cl::driver::{
    Error, Info, Live, Owned, Raw, Result, error_name, info, refuse_after_fork, status_of, sys::*, tables, wait_raw,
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

pub struct Event {
    phase: RefCell<Phase>,
    pub(in crate::cl) queue: Option<Rc<Queue>>,
    pub(in crate::cl) context: Rc<Context>,
    pub(in crate::cl) kind: u32,
    /// Where a read puts its bytes.
    pub(in crate::cl) data: OnceCell<Rc<dyn HostMemory>>,
    _live: Live,
}

pub(super) enum Phase {
    /// A user event whose status is not set.
    Unset,
    /// A command that is held back on the host, behind a user event.
    Held,
    Sent(Owned),
    /// Ended without reaching the driver.
    Ended(i32),
}

impl Event {
    pub(super) fn new(context: &Rc<Context>, queue: Option<Rc<Queue>>, kind: u32, phase: Phase) -> Rc<Self> {
        let (phase, context) = (RefCell::new(phase), context.clone());
        Rc::new(Self { phase, queue, context, kind, data: OnceCell::new(), _live: Live::new() })
    }

    pub(super) fn of_command(queue: &Rc<Queue>, kind: u32, phase: Phase) -> Rc<Self> {
        Self::new(&queue.context, Some(queue.clone()), kind, phase)
    }

    pub(super) fn advance(&self, phase: Phase) {
        self.phase.replace(phase);
    }

    pub fn is_unset_user_event(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Unset)
    }

    /// Whether only the setting of a user event can move this one on.
    pub(in crate::cl) fn awaits_user(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Unset | Phase::Held)
    }

    /// The driver's events that a command for `queue` must still wait for. None of `events` awaits the user.
    pub(super) fn wait_list(events: &[Rc<Self>], queue: &Queue) -> Result<SmallVec<[Raw; 4]>> {
        let mut raws = SmallVec::new();
        for event in events {
            if let Some(raw) = event.unfinished() {
                event.queue.iter().filter(|other| other.raw() != queue.raw()).try_for_each(|other| other.flush())?;
                raws.push(raw);
            }
        }
        Ok(raws)
    }

    fn raw(&self) -> Option<Raw> {
        if let Phase::Sent(sent) = &*self.phase.borrow() { Some(sent.raw()) } else { None }
    }

    /// The driver's event, while there is something to wait for.
    pub(in crate::cl) fn unfinished(&self) -> Option<Raw> {
        self.raw().filter(|raw| status_of(*raw) > CL_COMPLETE)
    }

    pub fn status(&self) -> i32 {
        match &*self.phase.borrow() {
            Phase::Unset => CL_SUBMITTED,
            Phase::Held => CL_QUEUED,
            Phase::Sent(sent) => status_of(sent.raw()),
            Phase::Ended(status) => *status,
        }
    }

    pub(in crate::cl) fn check_not_failed(&self, call: &'static str) -> Result<()> {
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
        refuse_after_fork(CALL)?;
        refuse_stall(CALL, || events.iter().any(|event| event.awaits_user()))?;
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
            CL_EVENT_COMMAND_QUEUE => Some(Info::Handle(self.queue.clone()?)),
            CL_EVENT_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_EVENT_COMMAND_TYPE => Some(Info::Int(self.kind.into())),
            CL_EVENT_COMMAND_EXECUTION_STATUS => Some(Info::Int(self.status().into())),
            _ => Some(Info::Int(raw.map_or(Some(1), count)? as i64)),
        })
    }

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
