//! Platforms, devices and contexts. It may use `driver`.

mod context;
mod description;
mod discovery;
mod mailbox;
mod platform;

pub(super) use context::Reservation;
pub use context::{Context, ContextHandle};
pub use description::Device;
pub(super) use description::Feature;
pub use platform::Platform;
