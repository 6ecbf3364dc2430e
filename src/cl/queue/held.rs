//! Commands that wait for a user event.
//!
//! They stay here until it is set, and only then reach the driver. Drivers hang or abort when a user event is
//! never set or is set to an error; this way no driver sees one, and a wait that could never end is plain to see.

use super::callbacks::note_progress;
use super::command_queue::Queue;
use super::event::{Event, Phase};
use super::slot::Enqueue;
use crate::cl::driver::sys::*;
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
            if queue.is_in_order() {
                after.extend(earlier.next());
            } else if wait_for.is_empty() && matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER) {
                after.extend(earlier);
            } else {
                after.extend(earlier.find(|event| event.kind == CL_COMMAND_BARRIER));
            }
        });
    }
    (!after.is_empty() || wait_for.iter().any(|event| event.awaits_user())).then_some(after)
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
    let event = Event::of_command(queue, kind, Phase::Held);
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
        let awaits_user = |events: &[Rc<Event>]| events.iter().any(|event| event.awaits_user());
        let doomed = command.wait_for.iter().any(|event| event.status() < 0);
        if awaits_user(&command.after) || (!doomed && awaits_user(&command.wait_for)) {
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
        // The script cannot unmap twice, and a driver never frees what stays mapped: a cancelled unmap still runs.
        let runs = !cancelled || undone_map(event.kind, &wait_for).is_some_and(|map| map.status() >= 0);
        let send = || queue.send(event.kind, &Event::wait_list(&wait_for, &queue)?, false, true, enqueue);
        let sent = if runs { send() } else { Ok(None) };
        event.advance(match sent {
            Ok(Some(sent)) if !cancelled => {
                // In C the command would start now. A failed flush shows at the next wait.
                let _ = queue.flush();
                Phase::Sent(sent)
            }
            unsent => {
                let status = unsent.err().map_or(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, |error| error.code());
                queue.backlog.note_failure(event.kind, status);
                Phase::Ended(status)
            }
        });
    }
}
