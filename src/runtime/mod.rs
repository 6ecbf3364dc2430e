//! What a worker keeps from request to request: the default context, its programs and its memory. It may use `cl`.

mod claim;
mod lru;
mod pasting;
mod pool;
mod region;
mod remembered;
mod services;
mod session;
mod shared;
mod source;
mod workspace;

pub use lru::Lru;
pub use pool::Storage;
pub use region::{Region, TemporaryCopies};
pub use remembered::{OneOrSet, Remembered};
pub use services::KernelSource;
pub use session::{Session, end_request, retry_after_freeing, stop};
pub use source::{Files, Source};
pub use workspace::DeviceCapabilities;
