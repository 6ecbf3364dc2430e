//! The entry point for commands: each has its wait list checked, and is then sent to the driver or held back.

use super::callbacks::refuse_stall;
use super::command_queue::{Queue, live_queues};
use super::enqueue::{Command, EnqueueArgs};
use super::event::{Event, EventState};
use super::held;
use crate::cl::driver::{Result, refuse_after_fork, sys::*};
use std::rc::Rc;

/// How a caller wants a command enqueued: what it waits for, and whether it has an event or blocks.
#[derive(Clone, Copy, Default)]
pub struct EnqueueOptions<'a> {
    pub wait_for: &'a [Rc<Event>],
    pub wants_event: bool,
    pub blocking: bool,
}

impl EnqueueOptions<'_> {
    pub const BLOCKING: Self = Self { wait_for: &[], wants_event: false, blocking: true };
}

/// The result of enqueueing a command: its event, if `EnqueueOptions::wants_event` was set.
pub type EnqueueResult = Result<Option<Rc<Event>>>;

/// Cancels what waits for user events and finishes the rest, so that no command outlives its request.
pub fn drain_all() {
    held::cancel_all();
    for queue in live_queues() {
        // There is no caller left to tell; a lost device is remembered by the queue.
        let _ = queue.finish();
    }
}

impl Queue {
    /// Enqueues a command. `enqueue` makes the driver's call, either now or once the user events that the command waits
    /// for are set. It is kept until the command ends.
    pub(in crate::cl) fn submit(
        self: &Rc<Self>,
        command: Command,
        order: EnqueueOptions,
        enqueue: impl Fn(&EnqueueArgs) -> Result<()> + 'static,
    ) -> EnqueueResult {
        let Command { call, kind } = command;
        refuse_after_fork(call)?;
        self.check_on_host(call)?;
        for event in order.wait_for {
            self.context.check_owns(call, &event.context, "event")?;
        }
        let check_none_failed = || order.wait_for.iter().try_for_each(|event| event.check_not_failed(call));
        check_none_failed()?;
        if let Some(after) = held::blockers(self, kind, order.wait_for) {
            if !order.blocking {
                let event = held::hold(self, kind, order.wait_for, after, Box::new(enqueue));
                return Ok(order.wants_event.then_some(event));
            }
            // A blocking command cannot be held, so callbacks have to clear its way.
            refuse_stall(call, || held::blockers(self, kind, order.wait_for).is_some())?;
            check_none_failed()?;
        }
        let wait_for = Event::wait_list(order.wait_for, self)?;
        let sent = self.send(kind, &wait_for, order.blocking, order.wants_event, Box::new(enqueue))?;
        Ok(sent.map(|sent| Event::of_command(self, kind, EventState::Sent(sent))))
    }

    /// Enqueues a marker, which completes after its wait list, or with an empty list after all earlier commands.
    pub fn marker(self: &Rc<Self>, order: EnqueueOptions) -> EnqueueResult {
        self.submit_no_op(Command { call: "clEnqueueMarker", kind: CL_COMMAND_MARKER }, order)
    }

    /// Enqueues a marker in the place of a command that has nothing to do, so that its order and its event still hold.
    pub(in crate::cl) fn submit_no_op(self: &Rc<Self>, command: Command, order: EnqueueOptions) -> EnqueueResult {
        // SAFETY: the queue, the wait list and the event pointer in `args` are valid.
        self.submit(command, order, |args| unsafe { enqueue!(args, clEnqueueMarkerWithWaitList()) })
    }

    /// Enqueues a barrier: a marker that later commands wait for.
    pub fn barrier(self: &Rc<Self>, order: EnqueueOptions) -> EnqueueResult {
        // SAFETY: the queue, the wait list and the event pointer in `args` are valid.
        self.submit(Command { call: "clEnqueueBarrier", kind: CL_COMMAND_BARRIER }, order, |args| unsafe {
            enqueue!(args, clEnqueueBarrierWithWaitList())
        })
    }
}
