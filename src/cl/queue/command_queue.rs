//! Command queues: making them, sending commands to the driver, and waiting for them.

use super::backlog::Backlog;
use super::callbacks::{note_progress, refuse_stall};
use super::slot::{Enqueue, Slot};
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{
    Error, FAULTS, Info, Kind, Live, Owned, Raw, Result, clear_the_way, error_name, finish_raw, remote, sys::*, tables,
    wait_raw,
};
use crate::os;
use std::cell::{Cell, RefCell};
use std::ptr::{null, null_mut};
use std::rc::{Rc, Weak};

pub struct Queue {
    owned: Owned,
    pub context: Rc<Context>,
    pub device: Rc<Device>,
    flags: u64,
    properties: Vec<u64>,
    pub(super) backlog: Backlog,
    /// How many of this queue's commands are held back behind user events.
    pub(in crate::cl) held: Cell<usize>,
    is_device_default: Cell<bool>,
    lost: Cell<bool>,
    /// `FAULTS`, when the queue was last known to work.
    faults_seen: Cell<usize>,
    _live: Live,
}

thread_local! {
    static QUEUES: RefCell<Vec<Weak<Queue>>> = const { RefCell::new(Vec::new()) };
    static ANY_LOST: Cell<bool> = const { Cell::new(false) };
}

/// Whether any queue of this thread has ever been lost. See `Queue::is_lost`.
pub fn has_lost_a_queue() -> bool {
    ANY_LOST.get()
}

pub(super) fn live_queues() -> Vec<Rc<Queue>> {
    QUEUES.with_borrow(|queues| queues.iter().filter_map(Weak::upgrade).collect())
}

impl Queue {
    /// `extra` holds properties other than `CL_QUEUE_PROPERTIES`.
    pub fn new(context: &Rc<Context>, device: Option<Rc<Device>>, flags: u64, extra: &[[u64; 2]]) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateCommandQueue";
        let device = device.unwrap_or_else(|| context.devices[0].clone());
        context.check_has(CALL, &device)?;
        check_properties(&device, flags, extra)?;
        if flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0
            && let Some(existing) = Self::device_default(context, &device)
        {
            return Ok(existing);
        }
        let listed = flags & CL_QUEUE_ON_DEVICE != 0 || !extra.is_empty();
        let properties = match listed {
            true => [&[CL_QUEUE_PROPERTIES.into(), flags], extra.as_flattened(), &[0]].concat(),
            false => Vec::new(),
        };
        // SAFETY: the device is the context's, the properties end with a zero, and the new reference is ours.
        let owned = os::isolated(|| unsafe {
            match listed {
                true => create!(clCreateCommandQueueWithProperties(context.raw(), device.raw, properties.as_ptr())),
                false => create!(clCreateCommandQueue(context.raw(), device.raw, flags)),
            }
            .map(|raw| Owned::new(Kind::Queue, raw))
        })?;
        let queue = Rc::new(Self {
            owned,
            context: context.clone(),
            device,
            flags,
            properties,
            backlog: Backlog::default(),
            is_device_default: Cell::new(false),
            held: Cell::new(0),
            lost: Cell::new(false),
            faults_seen: Cell::new(FAULTS.get()),
            _live: Live::new(),
        });
        QUEUES.with_borrow_mut(|queues| {
            queues.retain(|queue| queue.strong_count() > 0);
            queues.push(Rc::downgrade(&queue));
        });
        if flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0 {
            queue.note_device_default();
        }
        Ok(queue)
    }

    #[inline]
    pub(in crate::cl) fn raw(&self) -> Raw {
        self.owned.raw()
    }

    pub fn is_profiling(&self) -> bool {
        self.flags & CL_QUEUE_PROFILING_ENABLE != 0
    }

    pub(super) fn is_in_order(&self) -> bool {
        self.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0
    }

    pub(in crate::cl) fn is_on_device(&self) -> bool {
        self.flags & CL_QUEUE_ON_DEVICE != 0
    }

    /// Whether the driver has failed a whole wait, as it does after a kernel's fault. Any call may be the first to
    /// hear of one, so a suspicious failure anywhere makes this try a wait.
    pub fn is_lost(&self) -> bool {
        let faults = FAULTS.get();
        if self.faults_seen.replace(faults) != faults && !self.lost.get() {
            let _ = self.wait_until_idle();
        }
        self.lost.get()
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::QUEUE.answer(name, self.raw(), ask!(clGetCommandQueueInfo(self.raw())), |id| match id {
            CL_QUEUE_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_QUEUE_DEVICE => Some(Info::Handle(self.device.clone())),
            CL_QUEUE_DEVICE_DEFAULT => Some(Info::Handle(Self::device_default(&self.context, &self.device)?)),
            CL_QUEUE_PROPERTIES_ARRAY => Some(Info::numbers(self.properties.iter().map(|number| *number as i64))),
            CL_QUEUE_SIZE if !self.is_on_device() => Some(Info::Null),
            _ => None,
        })
    }

    fn device_default(context: &Context, device: &Rc<Device>) -> Option<Rc<Self>> {
        let is_default = |queue: &Rc<Self>| queue.is_device_default.get() && std::ptr::eq(&*queue.context, context);
        live_queues().into_iter().find(|queue| is_default(queue) && queue.device == *device)
    }

    fn note_device_default(&self) {
        Self::device_default(&self.context, &self.device).inspect(|earlier| earlier.is_device_default.set(false));
        self.is_device_default.set(true);
    }

    pub fn make_device_default(self: &Rc<Self>, context: &Context, device: &Rc<Device>) -> Result<()> {
        const CALL: &str = "clSetDefaultDeviceCommandQueue";
        device.require(CALL, Feature::DeviceQueues)?;
        context.check_owns(CALL, &self.context, "queue")?;
        if !self.is_on_device() || self.device != *device {
            return Err(Error::failed(CALL, CL_INVALID_COMMAND_QUEUE, "it is not an on-device queue of that device"));
        }
        // SAFETY: three live handles that belong together.
        unsafe { call!(clSetDefaultDeviceCommandQueue(context.raw(), device.raw, self.raw())) }?;
        self.note_device_default();
        Ok(())
    }

    #[inline]
    pub(in crate::cl) fn check_on_host(&self, call: &'static str) -> Result<()> {
        if self.is_on_device() {
            return Err(Error::failed(call, CL_INVALID_COMMAND_QUEUE, "only kernels can use an on-device queue"));
        }
        Ok(())
    }

    /// Hands a command to the driver, and gives its event if that is wanted.
    pub(in crate::cl) fn send(
        &self,
        kind: u32,
        wait_for: &[Raw],
        blocking: bool,
        wants_event: bool,
        enqueue: Enqueue,
    ) -> Result<Option<Owned>> {
        if blocking {
            clear_the_way(self.raw(), wait_for);
        }
        let mut raw = null_mut();
        let (wait_count, wait_list) = (wait_for.len() as u32, wait_for.first().map_or(null(), |_| wait_for.as_ptr()));
        let slot = Slot { queue: self.raw(), blocking: blocking.into(), wait_count, wait_list, event: &mut raw };
        if let Err(error) = enqueue(&slot) {
            // An earlier command's failure is the likelier cause, and says more.
            return if blocking && !remote::is_lost() {
                self.report_failure("clFinish").and(Err(error))
            } else {
                Err(error)
            };
        }
        // SAFETY: a successful enqueue leaves us one reference to its event; a second is retained for the caller.
        let (tracked, shared) = unsafe {
            let shared = wants_event && call!(clRetainEvent(raw)).is_ok();
            (Owned::new(Kind::Event, raw), shared.then(|| Owned::new(Kind::Event, raw)))
        };
        let waited = if blocking { wait_raw(raw) } else { Ok(()) };
        if blocking && waited.is_ok() && self.device.quirks.retires_commands_late && self.is_in_order() {
            self.backlog.wait_for_oldest(usize::MAX);
        }
        self.backlog.track(tracked, kind, Some(enqueue));
        if blocking {
            self.report_failure("clWaitForEvents").and(waited)?;
        }
        Ok(shared)
    }

    /// The short way for a launch that waits for nothing and needs nothing kept. An event costs a GPU's launch a
    /// fifth more, and there a wait reports faults anyway.
    #[inline]
    pub(in crate::cl) fn send_plain(&self, enqueue: impl FnOnce(&Slot) -> Result<()>) -> Result<()> {
        if !self.device.quirks.hides_failures_in_events && !self.backlog.needs_checkpoint() {
            return enqueue(&Slot::plain(self.raw(), null_mut())).map(|()| self.backlog.count_untracked());
        }
        let mut raw = null_mut();
        enqueue(&Slot::plain(self.raw(), &mut raw))?;
        // SAFETY: a successful enqueue leaves us one reference to its event.
        self.backlog.track(unsafe { Owned::new(Kind::Event, raw) }, CL_COMMAND_NDRANGE_KERNEL, None);
        Ok(())
    }

    /// Frees what ended commands still hold, on every queue, and starts the rest.
    pub fn reap_all() {
        for queue in live_queues() {
            queue.backlog.reap();
            if !queue.backlog.is_empty() {
                // SAFETY: a live host queue. Some drivers start nothing unflushed, and its script may have let go of it.
                let _ = unsafe { call!(clFlush(queue.raw())) };
            }
        }
    }

    /// Waits for every command that the driver has in a context. Failures stay for the next wait to report.
    pub(in crate::cl) fn settle_all(context: &Rc<Context>) {
        let queues = live_queues().into_iter().filter(|queue| Rc::ptr_eq(&queue.context, context));
        queues.for_each(|queue| drop(queue.wait_until_idle()));
    }

    /// Ends a wait: fails, once, if any command has failed since the last.
    pub(in crate::cl) fn report_failure(&self, call: &'static str) -> Result<()> {
        note_progress();
        self.backlog.reap();
        let Some((kind, status)) = self.backlog.take_failure() else { return Ok(()) };
        let detail = format!("{} ended with status {status} [{}]", command_type_text(kind), error_name(status));
        Err(Error::failed(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, detail))
    }

    pub fn flush(&self) -> Result<()> {
        self.check_on_host("clFlush")?;
        note_progress();
        // SAFETY: a live host queue.
        unsafe { call!(clFlush(self.raw())) }
    }

    pub fn finish(&self) -> Result<()> {
        const CALL: &str = "clFinish";
        refuse_stall(CALL, || self.held.get() > 0)?;
        let finished = self.wait_until_idle();
        finished.and(self.report_failure(CALL))
    }

    /// Waits for what the driver has, and leaves a command's failure for the next wait to report.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.check_on_host("clFinish")?;
        let finished = finish_raw(self.raw());
        if finished.is_err() && !os::is_forked() {
            self.lost.set(true);
            ANY_LOST.set(true);
        }
        self.backlog.reap_idle();
        finished
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Commands in flight still use the memory that is about to be dropped.
        let _ = self.wait_until_idle();
    }
}

fn check_properties(device: &Device, flags: u64, extra: &[[u64; 2]]) -> Result<()> {
    const CALL: &str = "clCreateCommandQueue";
    const OUT_OF_ORDER: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let invalid = |detail: String| Err(Error::failed(CALL, CL_INVALID_VALUE, detail));
    let on_device = flags & CL_QUEUE_ON_DEVICE != 0;
    if flags >= CL_QUEUE_ON_DEVICE_DEFAULT << 1 || (flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0 && !on_device) {
        return invalid(format!("{flags:#x} is no valid set of CL_QUEUE_* flags"));
    }
    if on_device {
        device.require(CALL, Feature::DeviceQueues)?;
    } else if flags & OUT_OF_ORDER & !device.number(CL_DEVICE_QUEUE_PROPERTIES) != 0 {
        return Err(device.lacks(CALL, "out-of-order queues").amend(|f| f.code = CL_INVALID_QUEUE_PROPERTIES));
    }
    for [name, value] in extra {
        let extension = match *name {
            name if name == u64::from(CL_QUEUE_SIZE)
                && on_device
                && *value <= device.number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) =>
            {
                continue;
            }
            CL_QUEUE_PRIORITY_KHR => "cl_khr_priority_hints",
            CL_QUEUE_THROTTLE_KHR => "cl_khr_throttle_hints",
            _ => return invalid(format!("this queue cannot have the property {name:#x} with the value {value}")),
        };
        if !device.supports(extension.as_bytes()) {
            return Err(device.lacks(CALL, extension));
        }
    }
    Ok(())
}
