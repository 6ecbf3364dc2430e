//! Command queues, and the commands in flight on them.

use super::device::Feature;
use super::driver::Raw;
use super::event::{self, State};
use super::handle::{Kind, Owned};
use super::info::tables;
use super::stats::Live;
use super::sys::*;
use super::{CONSTANTS, Context, Device, Error, Event, Info, Result, error_name, held, process};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ptr::{null, null_mut};
use std::rc::{Rc, Weak};

pub struct Queue {
    owned: Owned,
    pub context: Rc<Context>,
    pub device: Rc<Device>,
    pub(super) flags: u64,
    properties: Vec<u64>,
    in_flight: RefCell<VecDeque<InFlight>>,
    /// The first command that failed since the last wait: its type and status.
    failure: Cell<Option<(u32, i32)>>,
    /// How many of this queue's commands are held back behind user events.
    pub(super) held: Cell<usize>,
    lost: Cell<bool>,
    _live: Live,
}

/// What the caller asks of one command's timing.
#[derive(Clone, Copy, Default)]
pub struct Order<'a> {
    pub wait_for: &'a [Rc<Event>],
    pub wants_event: bool,
    pub blocking: bool,
}

impl Order<'_> {
    pub const BLOCKING: Self = Self { wait_for: &[], wants_event: false, blocking: true };
}

/// The command's event, if the order asked for one.
pub type Submitted = Result<Option<Rc<Event>>>;

/// The parts of a `clEnqueue*` call that every command shares.
pub(super) struct Slot {
    pub queue: Raw,
    pub blocking: u32,
    pub wait_count: u32,
    pub wait_list: *const Raw,
    pub event: *mut Raw,
}

impl Slot {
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
pub(super) type Enqueue = Box<dyn Fn(&Slot) -> Result<()>>;

/// A command's entry point, for messages, and its `CL_COMMAND_*` type.
pub(super) type Command = (&'static str, u32);

struct InFlight {
    event: Owned,
    kind: u32,
    _captured: Option<Enqueue>,
}

thread_local! {
    static QUEUES: RefCell<Vec<Weak<Queue>>> = const { RefCell::new(Vec::new()) };
    static PROGRESS: Cell<bool> = const { Cell::new(false) };
    static ANY_LOST: Cell<bool> = const { Cell::new(false) };
}

/// Whether any queue of this thread has ever been lost. See `Queue::is_lost`.
pub fn has_lost_a_queue() -> bool {
    ANY_LOST.get()
}

/// Whether this thread has waited or flushed since it last asked, so that callbacks may be due.
#[inline]
pub fn take_progress() -> bool {
    PROGRESS.replace(false)
}

pub fn note_progress() {
    PROGRESS.set(true);
}

fn live_queues() -> Vec<Rc<Queue>> {
    QUEUES.with_borrow(|queues| queues.iter().filter_map(Weak::upgrade).collect())
}

/// Cancels what waits for user events and finishes the rest, so that no command outlives its request.
pub fn drain_all() {
    process::skip_exit_handlers_after_fork();
    held::cancel_all();
    for queue in live_queues() {
        // There is no caller left to tell; a lost device is remembered by the queue.
        let _ = queue.finish();
    }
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
        let owned = process::shielded(|| unsafe {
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
            in_flight: RefCell::default(),
            failure: Cell::new(None),
            held: Cell::new(0),
            lost: Cell::new(false),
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
    pub(super) fn raw(&self) -> Raw {
        self.owned.raw()
    }

    pub fn is_profiling(&self) -> bool {
        self.flags & CL_QUEUE_PROFILING_ENABLE != 0
    }

    pub(super) fn is_on_device(&self) -> bool {
        self.flags & CL_QUEUE_ON_DEVICE != 0
    }

    /// Whether the driver has failed a whole wait, as it does after a kernel's fault.
    pub fn is_lost(&self) -> bool {
        self.lost.get()
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::QUEUE.answer(name, self.raw(), ask!(clGetCommandQueueInfo(self.raw())), |id| match id {
            CL_QUEUE_CONTEXT => Some(Info::Context(self.context.clone())),
            CL_QUEUE_DEVICE => Some(Info::Device(self.device.clone())),
            CL_QUEUE_DEVICE_DEFAULT => Some(Info::Queue(Self::device_default(&self.context, &self.device)?)),
            CL_QUEUE_PROPERTIES_ARRAY => Some(Info::numbers(self.properties.iter().map(|number| *number as i64))),
            CL_QUEUE_SIZE if !self.is_on_device() => Some(Info::Null),
            _ => None,
        })
    }

    fn device_default(context: &Context, device: &Rc<Device>) -> Option<Rc<Self>> {
        context.device_queues.borrow().iter().filter_map(Weak::upgrade).find(|queue| queue.device == *device)
    }

    fn note_device_default(self: &Rc<Self>) {
        let mut defaults = self.context.device_queues.borrow_mut();
        defaults.retain(|queue| queue.upgrade().is_some_and(|queue| queue.device != self.device));
        defaults.push(Rc::downgrade(self));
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
    pub(super) fn check_on_host(&self, call: &'static str) -> Result<()> {
        if self.is_on_device() {
            return Err(Error::failed(call, CL_INVALID_COMMAND_QUEUE, "only kernels can use an on-device queue"));
        }
        Ok(())
    }

    /// The way in for every command: checks the wait list, then enqueues it or holds it back.
    pub(super) fn submit(
        self: &Rc<Self>,
        command: Command,
        order: Order,
        enqueue: impl Fn(&Slot) -> Result<()> + 'static,
    ) -> Submitted {
        let (call, kind) = command;
        process::refuse_after_fork(call)?;
        self.check_on_host(call)?;
        for event in order.wait_for {
            self.context.check_owns(call, &event.context, "event")?;
            event.check_not_failed(call)?;
        }
        if let Some(after) = held::obstacles(self, kind, order.wait_for) {
            if order.blocking {
                return Err(Error::stalled(call));
            }
            let event = held::hold(self, kind, order.wait_for, after, Box::new(enqueue));
            return Ok(order.wants_event.then_some(event));
        }
        let sent = self.send(kind, order, Box::new(enqueue))?;
        Ok(sent.map(|sent| Event::of_command(self, kind, State::Sent(sent))))
    }

    /// Hands a command to the driver. Every event in its wait list has been handed over too, or has ended well.
    pub(super) fn send(&self, kind: u32, order: Order, enqueue: Enqueue) -> Result<Option<Owned>> {
        let mut waits = SmallVec::<[Raw; 4]>::new();
        for event in order.wait_for {
            if let Some(raw) = event.unfinished() {
                event.queue.iter().filter(|other| other.raw() != self.raw()).try_for_each(|other| other.flush())?;
                waits.push(raw);
            }
        }
        let mut raw = null_mut();
        let wait_list = if waits.is_empty() { null() } else { waits.as_ptr() };
        let (blocking, wait_count) = (order.blocking.into(), waits.len() as u32);
        if let Err(error) = enqueue(&Slot { queue: self.raw(), blocking, wait_count, wait_list, event: &mut raw }) {
            // An earlier command's failure is the likelier cause, and says more.
            return if order.blocking { self.report_failure("clFinish").and(Err(error)) } else { Err(error) };
        }
        // SAFETY: a successful enqueue leaves us one reference to its event; a second is retained for the caller.
        let (tracked, shared) = unsafe {
            let shared = order.wants_event && call!(clRetainEvent(raw)).is_ok();
            (Owned::new(Kind::Event, raw), shared.then(|| Owned::new(Kind::Event, raw)))
        };
        let waited = if order.blocking { event::wait_raw(raw) } else { Ok(()) };
        if order.blocking && waited.is_ok() && self.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
            self.wait_for_stragglers();
        }
        self.track(InFlight { event: tracked, kind, _captured: Some(enqueue) });
        if order.blocking {
            self.report_failure("clWaitForEvents").and(waited)?;
        }
        Ok(shared)
    }

    /// The short way for a launch that waits for nothing and needs nothing kept. An event costs a GPU's launch a
    /// fifth more, and there a wait reports faults anyway; a CPU driver may show a failure on the event alone.
    #[inline]
    pub(super) fn send_plain(&self, enqueue: impl FnOnce(&Slot) -> Result<()>) -> Result<()> {
        let mut raw = null_mut();
        let event = if self.device.is_cpu() { &raw mut raw } else { null_mut() };
        enqueue(&Slot { queue: self.raw(), blocking: 0, wait_count: 0, wait_list: null(), event })?;
        if !raw.is_null() {
            // SAFETY: a successful enqueue leaves us one reference to its event.
            let event = unsafe { Owned::new(Kind::Event, raw) };
            self.track(InFlight { event, kind: CL_COMMAND_NDRANGE_KERNEL, _captured: None });
        }
        Ok(())
    }

    fn track(&self, command: InFlight) {
        const REAP_EVERY: usize = 16;
        if self.in_flight.borrow().len() % REAP_EVERY == REAP_EVERY - 1 {
            self.reap(false);
        }
        self.in_flight.borrow_mut().push_back(command);
    }

    /// Lets go of the commands that have ended. With `all`, the queue is known to be idle.
    fn reap(&self, all: bool) {
        let mut in_flight = self.in_flight.borrow_mut();
        while let Some(command) = in_flight.front() {
            match event::status_of(command.event.raw()) {
                status @ ..=-1 => self.note_failure(command.kind, status),
                1.. if !all => break,
                _ => {}
            }
            in_flight.pop_front();
        }
    }

    /// Frees what ended commands still hold, on every queue, and starts the rest.
    pub fn reap_all() {
        for queue in live_queues() {
            queue.reap(false);
            if !queue.in_flight.borrow().is_empty() {
                // SAFETY: a live host queue. Some drivers start nothing unflushed, and its script may have let go of it.
                let _ = unsafe { call!(clFlush(queue.raw())) };
            }
        }
    }

    /// Waits for every command that the driver has in a context. Failures stay for the next wait to report.
    pub(super) fn settle_all(context: &Rc<Context>) {
        let queues = live_queues().into_iter().filter(|queue| Rc::ptr_eq(&queue.context, context));
        queues.for_each(|queue| drop(queue.wait_until_idle()));
    }

    pub(super) fn note_failure(&self, kind: u32, status: i32) {
        self.failure.update(|first| first.or(Some((kind, status))));
    }

    /// Ends a wait: fails, once, if any command has failed since the last.
    pub(super) fn report_failure(&self, call: &'static str) -> Result<()> {
        note_progress();
        self.reap(false);
        let Some((kind, status)) = self.failure.take() else { return Ok(()) };
        let named = CONSTANTS.iter().find(|(name, value)| name.starts_with("CL_COMMAND_") && *value == kind.into());
        let command = named.map_or("a command", |(name, _)| name);
        let detail = format!("{command} ended with status {status} [{}]", error_name(status));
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
        if self.held.get() > 0 {
            return Err(Error::stalled(CALL));
        }
        let finished = self.wait_until_idle();
        finished.and(self.report_failure(CALL))
    }

    /// Waits for what the driver has, and leaves a command's failure for the next wait to report.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.check_on_host("clFinish")?;
        // SAFETY: a live host queue. No user event ever reaches the driver, so this ends when the kernels do.
        let finished = unsafe { call!(clFinish(self.raw())) };
        if finished.is_err() && process::refuse_after_fork("").is_ok() {
            self.lost.set(true);
            ANY_LOST.set(true);
        }
        if finished.is_ok() {
            self.wait_for_stragglers();
        }
        self.reap(true);
        finished
    }

    /// rusticl returns from a wait while commands that came before it still count as running.
    fn wait_for_stragglers(&self) {
        for command in self.in_flight.borrow().iter().rev() {
            if event::status_of(command.event.raw()) > CL_COMPLETE {
                // A failure is noted when the command is reaped.
                let _ = event::wait_raw(command.event.raw());
            }
        }
    }

    /// A command that does nothing but wait: for its list, or with none for all before it.
    pub fn marker(self: &Rc<Self>, order: Order) -> Submitted {
        self.no_op(("clEnqueueMarker", CL_COMMAND_MARKER), order)
    }

    pub(super) fn no_op(self: &Rc<Self>, command: Command, order: Order) -> Submitted {
        // SAFETY: the slot is valid.
        self.submit(command, order, |slot| unsafe { enqueue!(slot, clEnqueueMarkerWithWaitList()) })
    }

    pub fn barrier(self: &Rc<Self>, order: Order) -> Submitted {
        // SAFETY: the slot is valid.
        self.submit(("clEnqueueBarrier", CL_COMMAND_BARRIER), order, |slot| unsafe {
            enqueue!(slot, clEnqueueBarrierWithWaitList())
        })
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
            name if name == CL_QUEUE_SIZE.into()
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
