//! What a worker keeps from request to request.

mod lru;
mod session;
mod source;

pub use session::{Session, choose_device, end_request, stop};
pub use source::{Definition, Files, Source};
