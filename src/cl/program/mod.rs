//! Programs and kernels: options, builds, binaries, signatures and arguments.
//! It may use `memory` and what lies below that.

mod argument;
mod binary;
mod build;
mod definition;
mod invocation;
mod kernel;
mod kernel_info;
mod log;
mod object;
mod options;
mod parameterless;
pub mod preprocessor;
mod probe;
mod program_info;
mod questions;
mod samples;
mod shared;
mod signature;
mod translate;
mod typing;

pub use argument::Argument;
pub use definition::Definition;
pub use kernel::Kernel;
pub(super) use kernel::{Bindings, Limits};
pub use object::{Program, SharedProgram};
pub use options::{Options, Snapshot};
pub use signature::{Parameter, Role, without_tag};
pub use typing::StatedTypes;
