//! Commands that wait for a user event.
//!
//! They stay here until it is set, and only then reach the driver. Drivers hang or abort when a user event is
//! never set or is set to an error; this way no driver sees one, and a wait that could never end is plain to see.

use super::callbacks::note_progress;
use super::command_queue::Queue;
use super::enqueue::Enqueue;
use super::event::{Event, EventState};
use crate::cl::driver::sys::*;
use std::cell::RefCell;
use std::rc::Rc;

/// A command that has not been given to the driver yet.
struct HeldCommand {
    queue: Rc<Queue>,
    event: Rc<Event>,
    /// The command's wait list. If one of these fails, so does the command.
    wait_for: Vec<Rc<Event>>,
    /// Held commands that must go first because of the queue's order. Their failure is not this command's.
    after: Vec<Rc<Event>>,
    enqueue: Enqueue,
}

thread_local! {
    /// The held commands of all this thread's queues, oldest first.
    static HELD: RefCell<Vec<HeldCommand>> = const { RefCell::new(Vec::new()) };
}

/// Decides whether a new command must be held. Returns `None` if it can go to the driver now, and otherwise the held
/// commands of its queue that it must follow.
pub(super) fn blockers(queue: &Rc<Queue>, kind: u32, wait_for: &[Rc<Event>]) -> Option<Vec<Rc<Event>>> {
    let after = held_predecessors(queue, kind, wait_for);
    if after.is_empty() && !any_behind_user_event(wait_for) {
        return None;
    }
    Some(after)
}

/// Returns the held commands that the queue's order puts before a new command.
fn held_predecessors(queue: &Rc<Queue>, kind: u32, wait_for: &[Rc<Event>]) -> Vec<Rc<Event>> {
    if queue.held.get() == 0 {
        return Vec::new();
    }
    // In an out-of-order queue, only these wait for all earlier commands. Any other waits for the last barrier.
    let follows_all = wait_for.is_empty() && matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER);
    HELD.with_borrow(|held| {
        let mut predecessors = Vec::new();
        for earlier in held.iter().rev() {
            if !Rc::ptr_eq(&earlier.queue, queue) {
                continue;
            }
            if queue.is_in_order() || (!follows_all && earlier.event.kind == CL_COMMAND_BARRIER) {
                return vec![earlier.event.clone()];
            }
            if follows_all {
                predecessors.push(earlier.event.clone());
            }
        }
        predecessors
    })
}

fn any_behind_user_event(events: &[Rc<Event>]) -> bool {
    events.iter().any(|event| event.is_behind_user_event())
}

/// If the command is an unmap, returns the event of its map, which is the last in its wait list.
fn map_event_of_unmap(kind: u32, wait_for: &[Rc<Event>]) -> Option<&Rc<Event>> {
    let is_unmap = matches!(kind, CL_COMMAND_UNMAP_MEM_OBJECT | CL_COMMAND_SVM_UNMAP);
    if is_unmap { wait_for.last() } else { None }
}

/// Holds a command back, and returns its event. `after` comes from `blockers`.
pub(super) fn hold(
    queue: &Rc<Queue>,
    kind: u32,
    wait_for: &[Rc<Event>],
    mut after: Vec<Rc<Event>>,
    enqueue: Enqueue,
) -> Rc<Event> {
    after.extend(map_event_of_unmap(kind, wait_for).cloned());
    let event = Event::of_command(queue, kind, EventState::Held);
    queue.held.update(|count| count + 1);
    let command = HeldCommand { queue: queue.clone(), event: event.clone(), wait_for: wait_for.into(), after, enqueue };
    HELD.with_borrow_mut(|held| held.push(command));
    event
}

/// Sends or fails every held command that no longer waits. One pass will do, since each depends only on earlier ones.
pub(super) fn release_ready() {
    note_progress();
    let mut still_held = Vec::new();
    for command in HELD.take() {
        let is_cancelled = command.wait_for.iter().any(|event| event.status() < 0);
        let must_wait =
            any_behind_user_event(&command.after) || (!is_cancelled && any_behind_user_event(&command.wait_for));
        if must_wait {
            still_held.push(command);
        } else {
            command.release(is_cancelled);
        }
    }
    HELD.set(still_held);
}

/// Fails every held command.
pub(super) fn cancel_all() {
    for command in HELD.take() {
        command.release(true);
    }
}

impl HeldCommand {
    /// Sends the command to the driver, or fails it if it is `cancelled`.
    fn release(self, cancelled: bool) {
        let Self { queue, event, wait_for, enqueue, .. } = self;
        queue.held.update(|count| count - 1);
        // The script cannot unmap twice, and a driver never frees what stays mapped: a cancelled unmap still runs.
        let runs = !cancelled || map_event_of_unmap(event.kind, &wait_for).is_some_and(|map| map.status() >= 0);
        let send = || {
            let wait_list = Event::wait_list(&wait_for, &queue)?;
            queue.send(event.kind, &wait_list, false, true, enqueue)
        };
        let sent = if runs { send() } else { Ok(None) };
        let state = match sent {
            Ok(Some(sent)) if !cancelled => {
                // In C the command would start now. A failed flush shows at the next wait.
                let _ = queue.flush();
                EventState::Sent(sent)
            }
            unsent => {
                let status = unsent.err().map_or(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, |error| error.code());
                queue.backlog.note_failure(event.kind, status);
                EventState::Ended(status)
            }
        };
        event.set_state(state);
    }
}
