//! What runs a graph: the host, or an OpenCL device. The files beside the two folders hold what both need.

mod attention_job;
mod binding;
pub mod host;
mod key;
pub mod opencl;
mod tall;

pub use binding::{Binding, PartInRuns};
pub use key::Key;
