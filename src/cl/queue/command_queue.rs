//! Command queues: creating them, sending commands to the driver, and waiting for those.

use super::backlog::Backlog;
use super::callbacks::{note_progress, refuse_stall};
use super::enqueue::{Enqueue, EnqueueArgs};
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{
    Error, FAULTS, Info, Kind, LiveHandle, Owned, Raw, Result, error_name, finish_raw, poll_before_blocking, remote,
    sys::*, tables, wait_raw,
};
use crate::os;
use std::cell::{Cell, RefCell};
use std::ptr::{null, null_mut};
use std::rc::{Rc, Weak};

/// An OpenCL command queue.
pub struct Queue {
    owned: Owned,
    pub context: Rc<Context>,
    pub device: Rc<Device>,
    /// The `CL_QUEUE_*` bits.
    flags: u64,
    /// The property list that the driver was given. It is empty if the queue was created from flags alone.
    properties: Vec<u64>,
    pub(super) backlog: Backlog,
    /// How many of this queue's commands are held back behind user events.
    pub(in crate::cl) held: Cell<usize>,
    /// Whether this is the default on-device queue of its context and device.
    is_device_default: Cell<bool>,
    /// See `is_lost`.
    lost: Cell<bool>,
    /// The value of `FAULTS` when the queue was last known to work.
    faults_seen: Cell<usize>,
    _live: LiveHandle,
}

thread_local! {
    /// Every live queue of this thread.
    static QUEUES: RefCell<Vec<Weak<Queue>>> = const { RefCell::new(Vec::new()) };
    static ANY_LOST: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether any queue of this thread has ever been lost. See `Queue::is_lost`.
pub fn has_lost_a_queue() -> bool {
    ANY_LOST.get()
}

/// Returns this thread's queues.
pub(super) fn live_queues() -> Vec<Rc<Queue>> {
    QUEUES.with_borrow(|queues| queues.iter().filter_map(Weak::upgrade).collect())
}

impl Queue {
    /// Creates a queue on `device`, or on the context's first device. `extra` holds the names and values of properties
    /// other than `CL_QUEUE_PROPERTIES`.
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
        // A property list needs OpenCL 2.0, so the older call is used wherever it will do.
        let needs_list = flags & CL_QUEUE_ON_DEVICE != 0 || !extra.is_empty();
        let mut properties = Vec::new();
        if needs_list {
            properties.extend([CL_QUEUE_PROPERTIES.into(), flags]);
            properties.extend_from_slice(extra.as_flattened());
            properties.push(0);
        }
        // SAFETY: the device is the context's, the properties end with a zero, and the new reference is ours.
        let owned = os::on_large_stack(|| unsafe {
            let created = if needs_list {
                create!(clCreateCommandQueueWithProperties(context.raw(), device.raw, properties.as_ptr()))
            } else {
                create!(clCreateCommandQueue(context.raw(), device.raw, flags))
            };
            created.map(|raw| Owned::new(Kind::Queue, raw))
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
            _live: LiveHandle::new(),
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

    /// Returns whether the driver has failed a wait for the whole queue, as it does after a kernel's fault.
    ///
    /// Any call may be the first to hear of a fault. So if any call has failed suspiciously since the last check, this
    /// tries such a wait.
    pub fn is_lost(&self) -> bool {
        let faults = FAULTS.get();
        let has_new_faults = self.faults_seen.replace(faults) != faults;
        if has_new_faults && !self.lost.get() {
            let _ = self.wait_until_idle();
        }
        self.lost.get()
    }

    /// Implements `clGetCommandQueueInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::QUEUE.query(name, self.raw(), info_getter!(clGetCommandQueueInfo(self.raw())), |id| match id {
            CL_QUEUE_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_QUEUE_DEVICE => Some(Info::Handle(self.device.clone())),
            CL_QUEUE_DEVICE_DEFAULT => Some(Info::Handle(Self::device_default(&self.context, &self.device)?)),
            CL_QUEUE_PROPERTIES_ARRAY => Some(Info::numbers(self.properties.iter().map(|number| *number as i64))),
            CL_QUEUE_SIZE if !self.is_on_device() => Some(Info::Null),
            _ => None,
        })
    }

    /// Returns the default on-device queue of a context and device, if there is one.
    fn device_default(context: &Context, device: &Rc<Device>) -> Option<Rc<Self>> {
        live_queues().into_iter().find(|queue| {
            queue.is_device_default.get() && std::ptr::eq(&*queue.context, context) && queue.device == *device
        })
    }

    /// Records that this queue replaces the default on-device queue.
    fn note_device_default(&self) {
        if let Some(earlier) = Self::device_default(&self.context, &self.device) {
            earlier.is_device_default.set(false);
        }
        self.is_device_default.set(true);
    }

    /// Implements `clSetDefaultDeviceCommandQueue`.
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

    /// Fails for an on-device queue, which the host cannot use.
    #[inline]
    pub(in crate::cl) fn check_on_host(&self, call: &'static str) -> Result<()> {
        if self.is_on_device() {
            return Err(Error::failed(call, CL_INVALID_COMMAND_QUEUE, "only kernels can use an on-device queue"));
        }
        Ok(())
    }

    /// Hands a command of the `CL_COMMAND_*` type `kind` to the driver, and tracks it until it ends. Returns its event
    /// if `wants_event`.
    pub(in crate::cl) fn send(
        &self,
        kind: u32,
        wait_for: &[Raw],
        blocking: bool,
        wants_event: bool,
        enqueue: Enqueue,
    ) -> Result<Option<Owned>> {
        if blocking {
            poll_before_blocking(self.raw(), wait_for);
        }
        let mut raw = null_mut();
        let args = EnqueueArgs {
            queue: self.raw(),
            blocking: blocking.into(),
            wait_count: wait_for.len() as u32,
            wait_list: if wait_for.is_empty() { null() } else { wait_for.as_ptr() },
            event: &mut raw,
        };
        if let Err(error) = enqueue(&args) {
            if blocking && !remote::is_lost() {
                // An earlier command's failure is the likelier cause, and says more.
                self.report_failure("clFinish")?;
            }
            return Err(error);
        }
        // SAFETY: a successful enqueue leaves us one reference to its event.
        let tracked = unsafe { Owned::new(Kind::Event, raw) };
        let mut for_caller = None;
        // SAFETY: the event is live.
        if wants_event && unsafe { call!(clRetainEvent(raw)) }.is_ok() {
            // SAFETY: this is the reference that was just retained.
            for_caller = Some(unsafe { Owned::new(Kind::Event, raw) });
        }
        if !blocking {
            self.backlog.track(tracked, kind, Some(enqueue));
            return Ok(for_caller);
        }

        let waited = wait_raw(raw);
        if waited.is_ok() && self.device.quirks.retires_commands_late && self.is_in_order() {
            self.backlog.wait_for_oldest(usize::MAX);
        }
        self.backlog.track(tracked, kind, Some(enqueue));
        self.report_failure("clWaitForEvents")?;
        waited?;
        Ok(for_caller)
    }

    /// The fast path for a launch that waits for nothing and needs nothing kept alive. Where it can, it asks for no
    /// event: that costs a GPU's launch a fifth more, and on a GPU a wait reports faults anyway.
    #[inline]
    pub(in crate::cl) fn send_plain(&self, enqueue: impl FnOnce(&EnqueueArgs) -> Result<()>) -> Result<()> {
        if !self.device.quirks.hides_failures_in_events && !self.backlog.needs_checkpoint() {
            enqueue(&EnqueueArgs::plain(self.raw(), null_mut()))?;
            self.backlog.count_untracked();
            return Ok(());
        }
        let mut raw = null_mut();
        enqueue(&EnqueueArgs::plain(self.raw(), &mut raw))?;
        // SAFETY: a successful enqueue leaves us one reference to its event.
        let event = unsafe { Owned::new(Kind::Event, raw) };
        self.backlog.track(event, CL_COMMAND_NDRANGE_KERNEL, None);
        Ok(())
    }

    /// Frees what ended commands still hold, on every queue, and flushes the queues that have other commands left.
    pub fn reap_all() {
        for queue in live_queues() {
            queue.backlog.reap();
            if !queue.backlog.is_empty() {
                // Some drivers start nothing until it is flushed, and the script may have let go of the queue.
                // SAFETY: it is a live host queue.
                let _ = unsafe { call!(clFlush(queue.raw())) };
            }
        }
    }

    /// Waits for every command that the driver has in a context. Failures stay for the next wait to report.
    pub(in crate::cl) fn wait_for_context(context: &Rc<Context>) {
        for queue in live_queues() {
            if Rc::ptr_eq(&queue.context, context) {
                let _ = queue.wait_until_idle();
            }
        }
    }

    /// Fails if a command has failed since the last wait. Every wait ends with this, and each failure is reported once.
    pub(in crate::cl) fn report_failure(&self, call: &'static str) -> Result<()> {
        note_progress();
        self.backlog.reap();
        let Some((kind, status)) = self.backlog.take_failure() else { return Ok(()) };
        let detail = format!("{} ended with status {status} [{}]", command_type_text(kind), error_name(status));
        Err(Error::failed(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, detail))
    }

    /// Implements `clFlush`.
    pub fn flush(&self) -> Result<()> {
        self.check_on_host("clFlush")?;
        note_progress();
        // SAFETY: a live host queue.
        unsafe { call!(clFlush(self.raw())) }
    }

    /// Implements `clFinish`. It also reports the failure of any command since the last wait.
    pub fn finish(&self) -> Result<()> {
        const CALL: &str = "clFinish";
        refuse_stall(CALL, || self.held.get() > 0)?;
        let finished = self.wait_until_idle();
        let reported = self.report_failure(CALL);
        finished.and(reported)
    }

    /// Waits for the commands that the driver has, and leaves a command's failure for the next wait to report.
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

/// Checks the flags and the further properties of a new queue.
fn check_properties(device: &Device, flags: u64, extra: &[[u64; 2]]) -> Result<()> {
    const CALL: &str = "clCreateCommandQueue";
    const OUT_OF_ORDER: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let invalid = |detail: String| Err(Error::failed(CALL, CL_INVALID_VALUE, detail));
    let on_device = flags & CL_QUEUE_ON_DEVICE != 0;
    let has_unknown_bits = flags >= CL_QUEUE_ON_DEVICE_DEFAULT << 1;
    let is_default = flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0;
    if has_unknown_bits || (is_default && !on_device) {
        return invalid(format!("{flags:#x} is no valid set of CL_QUEUE_* flags"));
    }
    if on_device {
        device.require(CALL, Feature::DeviceQueues)?;
    } else if flags & OUT_OF_ORDER & !device.number(CL_DEVICE_QUEUE_PROPERTIES) != 0 {
        let error = device.unsupported(CALL, "out-of-order queues");
        return Err(error.map_failure(|failure| failure.code = CL_INVALID_QUEUE_PROPERTIES));
    }
    for &[name, value] in extra {
        if name == u64::from(CL_QUEUE_SIZE) && on_device && value <= device.number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) {
            continue;
        }
        let extension = match name {
            CL_QUEUE_PRIORITY_KHR => "cl_khr_priority_hints",
            CL_QUEUE_THROTTLE_KHR => "cl_khr_throttle_hints",
            _ => return invalid(format!("this queue cannot have the property {name:#x} with the value {value}")),
        };
        if !device.supports(extension.as_bytes()) {
            return Err(device.unsupported(CALL, extension));
        }
    }
    Ok(())
}
