//! Arrays to and from the host: bytes, buffers, text and files.

mod display;
pub mod files;
mod transfer;
