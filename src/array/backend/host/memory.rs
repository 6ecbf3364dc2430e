//! Arrays as slices of the host's memory.

use crate::array::ir::{Array, ArrayType};
use crate::cl::{Error, Result, sys::CL_INVALID_OPERATION};
use crate::runtime::{Access, HostBuffer, Session, Storage};
use bytemuck::Pod;
use host_threads::OutOfTime;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// An array's values in C order.
pub struct Input {
    buffer: Arc<HostBuffer>,
    range: Range<usize>,
}

impl Input {
    /// Computes the array if need be, and brings it to the host.
    pub fn of(array: &Array) -> Result<Self> {
        let (storage, offset) = array.in_order()?;
        let start = offset * array.dtype.size();
        Ok(Self { buffer: storage.on_host(Access::Read)?, range: start..start + array.byte_size() })
    }

    pub fn values<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.buffer.bytes()[self.range.clone()])
    }
}

/// New memory, all of which is to be written.
pub struct Output {
    buffer: HostBuffer,
    bytes: usize,
}

impl Output {
    pub fn of_bytes(bytes: usize) -> Result<Self> {
        Ok(Self { buffer: Storage::host_buffer(bytes)?, bytes })
    }

    /// Allocates room for an array in C order.
    pub fn new(result: &ArrayType) -> Result<Self> {
        Self::of_bytes(result.shape.iter().product::<usize>() * result.dtype.size())
    }

    pub fn values<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.buffer.bytes_mut()[..self.bytes])
    }

    pub fn into_array(self, session: &Rc<Session>, result: &ArrayType) -> Rc<Array> {
        Array::of_storage(session, result.dtype, &result.shape, Storage::of_host(self.buffer))
    }
}

impl From<OutOfTime> for Error {
    fn from(_: OutOfTime) -> Self {
        Self::failed("compute", CL_INVALID_OPERATION, "the time limit has passed")
    }
}
