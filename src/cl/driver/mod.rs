//! The lowest layer over a driver: the loader, errors, owned handles, info queries, and the quirks of particular
//! drivers. It knows OpenCL's objects only as raw handles.

#[macro_use]
pub(super) mod loader;

mod budget;
mod cache_folder;
mod constants;
mod error;
mod handle;
mod host;
pub(super) mod info;
mod quirks;
pub(super) mod remote;
pub mod stats;
pub mod sys;
pub(super) mod tables;
mod wait;

pub(in crate::cl) use budget::count_device_bytes;
pub use budget::{HostReservation, limit_memory, memory_left};
pub(in crate::cl) use cache_folder::restore_cache_folder;
pub use constants::constants;
pub use error::{Error, Result, error_name};
pub(super) use handle::{Kind, Owned};
pub(super) use host::prepare_process;
pub use host::{refuse_after_fork, zeroed};
pub use info::Info;
pub(super) use loader::{Raw, list_handles};
pub(super) use quirks::Quirks;
pub(super) use stats::{DEVICE_BYTES, FAULTS, KERNELS_LAUNCHED, LiveHandle, PROGRAMS_BUILT};
pub(super) use wait::{finish_raw, poll_before_blocking, status_of, wait_raw};
