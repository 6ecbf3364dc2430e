//! The way in for a command: its wait list is checked, and it is sent or held back.

use super::callbacks::refuse_stall;
use super::command_queue::{Queue, live_queues};
use super::event::{Event, Phase};
use super::held;
use super::slot::{Command, Slot};
use crate::cl::driver::{Result, refuse_after_fork, sys::*};
use crate::os;
use std::rc::Rc;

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

/// Cancels what waits for user events and finishes the rest, so that no command outlives its request.
pub fn drain_all() {
    os::skip_exit_handlers_after_fork();
    held::cancel_all();
    for queue in live_queues() {
        // There is no caller left to tell; a lost device is remembered by the queue.
        let _ = queue.finish();
    }
}

impl Queue {
    pub(in crate::cl) fn submit(
        self: &Rc<Self>,
        command: Command,
        order: Order,
        enqueue: impl Fn(&Slot) -> Result<()> + 'static,
    ) -> Submitted {
        let (call, kind) = command;
        refuse_after_fork(call)?;
        self.check_on_host(call)?;
        order.wait_for.iter().try_for_each(|event| self.context.check_owns(call, &event.context, "event"))?;
        let check_none_failed = || order.wait_for.iter().try_for_each(|event| event.check_not_failed(call));
        check_none_failed()?;
        if let Some(after) = held::obstacles(self, kind, order.wait_for) {
            if !order.blocking {
                let event = held::hold(self, kind, order.wait_for, after, Box::new(enqueue));
                return Ok(order.wants_event.then_some(event));
            }
            refuse_stall(call, || held::obstacles(self, kind, order.wait_for).is_some())?;
            check_none_failed()?;
        }
        let wait_for = Event::wait_list(order.wait_for, self)?;
        let sent = self.send(kind, &wait_for, order.blocking, order.wants_event, Box::new(enqueue))?;
        Ok(sent.map(|sent| Event::of_command(self, kind, Phase::Sent(sent))))
    }

    /// A command that does nothing but wait: for its list, or with none for all before it.
    pub fn marker(self: &Rc<Self>, order: Order) -> Submitted {
        self.no_op(("clEnqueueMarker", CL_COMMAND_MARKER), order)
    }

    pub(in crate::cl) fn no_op(self: &Rc<Self>, command: Command, order: Order) -> Submitted {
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
