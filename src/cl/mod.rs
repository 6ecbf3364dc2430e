//! The checked core: owned OpenCL handles, and every check between a caller and a driver. It knows no PHP.
//!
//! Its folders use one another one way: `command`, `program`, `memory`, `queue`, `device`, `driver`.

#[macro_use]
mod driver;

mod command;
mod device;
mod memory;
mod program;
mod queue;

pub use command::{KernelTimes, Mapping, NdRange, Profile, Staging, TransferRegion, end_profiles};
pub use device::{Context, ContextHandle, Device, Platform};
pub use driver::{
    Error, HostReservation, Info, Result, constants, error_name, limit_memory, memory_left, refuse_after_fork, stats,
    sys, zeroed,
};
pub use memory::{
    HostAccess, ImageDescription, ImageFormat, Mem, Pitches, Sampler, SharedMem, Svm, Triple, check_unchanged,
};
pub use program::{
    Argument, Definition, Kernel, Options, Parameter, ParameterKind, Program, SharedProgram, Snapshot, StatedTypes,
    preprocessor, without_tag,
};
pub use queue::{
    EnqueueOptions, EnqueueResult, Event, HostMemory, Queue, drain_all, has_lost_a_queue, note_progress, on_stall,
    take_progress,
};
