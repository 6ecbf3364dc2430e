//! Queues and events: the order of commands, what is in flight, and what is held back behind a user event.
//! It knows a command only as a closure, and may use `device` and `driver`.

mod backlog;
mod callbacks;
mod command_queue;
mod enqueue;
mod event;
mod held;
mod submit;
mod user_event;

pub use callbacks::{note_progress, on_stall, take_progress};
pub use command_queue::{Queue, has_lost_a_queue};
pub(super) use enqueue::{Command, EnqueueArgs};
pub use event::{Event, HostMemory};
pub use submit::{EnqueueOptions, EnqueueResult, drain_all};
