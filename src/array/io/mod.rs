//! Arrays to and from the host: bytes, buffers, text and files; and arrays that outlive a request.

mod buffers;
mod display;
pub mod files;
mod remember;
mod transfer;
