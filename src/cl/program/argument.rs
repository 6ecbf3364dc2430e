//! The values that a kernel's parameters can be set to.

use super::signature::ParameterKind;
use crate::cl::driver::{Error, Result};
use crate::cl::memory::{Allocation, HostAccess, Mem, Sampler, Svm, image_type_name};
use crate::cl::queue::Queue;
use crate::types::Invalid;
use smallvec::SmallVec;
use std::rc::Rc;

/// The value of one kernel argument.
#[derive(Clone)]
pub enum Argument {
    /// The packed bytes of a scalar, vector or struct.
    Bytes(SmallVec<[u8; 16]>),
    /// The size in bytes of a local memory array.
    Local(usize),
    /// A null pointer.
    Null,
    Memory(Rc<Mem>),
    Shared(SharedPointer),
    Sampler(Rc<Sampler>),
    Queue(Rc<Queue>),
}

/// A pointer into shared virtual memory: the allocation, and an offset in it.
#[derive(Clone)]
pub struct SharedPointer(pub(super) Rc<Allocation>, pub(super) usize);

impl Argument {
    /// Creates a pointer to the byte at `offset` of shared virtual memory.
    pub fn shared(svm: &Svm, offset: usize) -> Result<Self> {
        if offset >= svm.size() {
            return Err(Error::value("offset", format!("must be less than {}, {offset} given", svm.size())));
        }
        Ok(Self::Shared(SharedPointer(svm.allocation.clone(), offset)))
    }

    /// Returns whether the two are known to be the same, so that the driver need not be told again. Only the common
    /// kinds are compared.
    #[inline]
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Memory(a), Self::Memory(b)) => Rc::ptr_eq(a, b),
            (Self::Local(a), Self::Local(b)) => a == b,
            _ => false,
        }
    }

    /// Describes the argument for an error message.
    pub(super) fn description(&self) -> String {
        match self {
            Self::Bytes(bytes) => format!("{} bytes", bytes.len()),
            Self::Local(_) => "a size".into(),
            Self::Null => "null".into(),
            Self::Memory(mem) => mem.description(),
            Self::Shared(_) => "shared memory".into(),
            Self::Sampler(_) => "a sampler".into(),
            Self::Queue(queue) if queue.is_on_device() => "an on-device queue".into(),
            Self::Queue(_) => "a host queue".into(),
        }
    }
}

impl ParameterKind {
    /// Describes what a script must pass, for an error message.
    pub fn wanted(&self) -> String {
        match self {
            Self::Value(ty) => format!("a {ty}"),
            Self::Pointer(_) => "a buffer, shared memory or null".into(),
            Self::Local => "a LocalMemory, or an int for its size in bytes".into(),
            Self::Image(kind) => format!("an {}", image_type_name(*kind)),
            Self::Sampler => "a sampler".into(),
            Self::Pipe => "a pipe".into(),
            Self::Queue => "an on-device queue".into(),
            Self::Unknown => "given with its type".into(),
        }
    }

    /// Returns the type error for an argument, described by `given`, that does not suit this role.
    pub fn refuse(&self, given: &str) -> Invalid {
        Invalid { argument: "value", wrong_type: true, message: format!("must be {}, {given} given", self.wanted()) }
    }
}
