//! Programs and kernels: options, builds, binaries, signatures and arguments.
//! It may use `memory` and what lies below that.

mod argument;
mod binary;
mod build;
mod compiler;
mod definition;
mod invocation;
mod kernel;
mod kernel_info;
mod linker;
mod log;
mod object;
mod options;
mod parameterless;
pub mod preprocessor;
mod probe;
mod probe_source;
mod program_info;
mod samples;
mod shared;
mod signature;
mod typing;

pub use argument::Argument;
pub use definition::Definition;
pub use kernel::Kernel;
pub(super) use kernel::{Bindings, Limits};
pub use object::{Program, SharedProgram};
pub use options::{Options, Snapshot};
pub use signature::{Parameter, ParameterKind, without_tag};
pub use typing::StatedTypes;
