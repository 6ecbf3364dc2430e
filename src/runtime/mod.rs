//! What a worker keeps from request to request: the default context, its programs and its memory. It may use `cl`.

mod claim;
mod device_session;
mod host_buffer;
mod ledger;
mod lru;
mod pasting;
mod pool;
mod profiling;
mod region;
mod remembered;
mod services;
mod session;
mod shared;
mod source;
mod storage;
mod workspace;

pub use device_session::{DeviceSession, retry_after_freeing};
pub use host_buffer::{HostBuffer, check_room};
pub use lru::Lru;
pub use region::{Region, TemporaryCopies};
pub use remembered::{OneOrSet, Remembered};
pub use services::KernelSource;
pub use session::{Backend, DeviceChoice, Session, end_request, set_backend, stop};
pub use source::{Files, Source};
pub use storage::{Access, Storage};
pub use workspace::DeviceCapabilities;
