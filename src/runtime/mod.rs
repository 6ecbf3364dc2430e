//! What a worker keeps from request to request.

mod log;
mod lru;
mod pool;
mod session;
mod source;
mod workspace;

pub use pool::Storage;
pub use session::{Session, choose_device, end_request, stop};
pub use source::{Definition, Files, Source};
pub use workspace::Remembered;
