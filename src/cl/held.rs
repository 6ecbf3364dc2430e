//! Commands that wait for a user event.
//!
//! They stay here until it is set, and only then reach the driver. Drivers hang or abort when a user event is
//! never set or is set to an error; this way no driver sees one, and a wait that could never end is plain to see.

use super::event::State;
use super::queue::{Enqueue, note_progress};
use super::sys::*;
use super::{Event, Order, Queue};
use std::cell::RefCell;
use std::rc::Rc;

struct Held {
    queue: Rc<Queue>,
    event: Rc<Event>,
    wait_for: Vec<Rc<Event>>,
    /// Held commands that go first by the queue's order. Their failure is not this command's.
    after: Vec<Rc<Event>>,
    enqueue: Enqueue,
}

thread_local! {
    static HELD: RefCell<Vec<Held>> = const { RefCell::new(Vec::new()) };
}

/// `None` if a new command can go to the driver now; else the held commands of its queue that it must follow.
pub(super) fn obstacles(queue: &Rc<Queue>, kind: u32, wait_for: &[Rc<Event>]) -> Option<Vec<Rc<Event>>> {
    let mut after = Vec::new();
    if queue.held.get() > 0 {
        HELD.with_borrow(|held| {
            let earlier = held.iter().rev().filter(|other| Rc::ptr_eq(&other.queue, queue));
            let mut earlier = earlier.map(|other| other.event.clone());
            if queue.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
                after.extend(earlier.next());
            } else if wait_for.is_empty() && matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER) {
                after.extend(earlier);
            } else {
                after.extend(earlier.find(|event| event.kind == CL_COMMAND_BARRIER));
            }
        });
    }
    (!after.is_empty() || wait_for.iter().any(|event| event.is_pending())).then_some(after)
}

/// For an unmap, the event of its map, which ends its wait list.
fn undone_map(kind: u32, wait_for: &[Rc<Event>]) -> Option<&Rc<Event>> {
    wait_for.last().filter(|_| matches!(kind, CL_COMMAND_UNMAP_MEM_OBJECT | CL_COMMAND_SVM_UNMAP))
}

pub(super) fn hold(
    queue: &Rc<Queue>,
    kind: u32,
    wait_for: &[Rc<Event>],
    mut after: Vec<Rc<Event>>,
    enqueue: Enqueue,
) -> Rc<Event> {
    after.extend(undone_map(kind, wait_for).cloned());
    let event = Event::of_command(queue, kind, State::Pending);
    queue.held.update(|count| count + 1);
    let command = Held { queue: queue.clone(), event: event.clone(), wait_for: wait_for.into(), after, enqueue };
    HELD.with_borrow_mut(|held| held.push(command));
    event
}

/// Sends on, or fails, every command that no longer waits. One pass will do: each depends only on earlier ones.
pub(super) fn release_ready() {
    note_progress();
    let mut still_held = Vec::new();
    for command in HELD.take() {
        let pending = |events: &[Rc<Event>]| events.iter().any(|event| event.is_pending());
        let doomed = command.wait_for.iter().any(|event| event.status() < 0);
        if pending(&command.after) || (!doomed && pending(&command.wait_for)) {
            still_held.push(command);
        } else {
            command.release(doomed);
        }
    }
    HELD.set(still_held);
}

pub(super) fn cancel_all() {
    HELD.take().into_iter().for_each(|command| command.release(true));
}

impl Held {
    fn release(self, cancelled: bool) {
        let Self { queue, event, wait_for, enqueue, .. } = self;
        queue.held.update(|count| count - 1);
        let order = Order { wait_for: &wait_for, wants_event: true, blocking: false };
        // The script cannot unmap twice, and a driver never frees what stays mapped: a cancelled unmap still runs.
        let runs = !cancelled || undone_map(event.kind, &wait_for).is_some_and(|map| map.status() >= 0);
        let sent = if runs { queue.send(event.kind, order, enqueue) } else { Ok(None) };
        event.advance(match sent {
            Ok(Some(sent)) if !cancelled => {
                // In C the command would start now. A failed flush shows at the next wait.
                let _ = queue.flush();
                State::Sent(sent)
            }
            unsent => {
                let status = unsent.err().map_or(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, |error| error.code());
                queue.note_failure(event.kind, status);
                State::Ended(status)
            }
        });
    }
}
