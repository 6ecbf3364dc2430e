//! Arrays to and from a script's own buffers and kernels.

use crate::array::ir::{Array, dtype};
use crate::array::ops::CreateOptions;
use crate::cl::{EnqueueOptions, Mem, Result, sys::CL_MEM_READ_WRITE};
use crate::runtime::{Access, Region, retry_after_freeing};
use crate::types::Scalar;
use std::rc::Rc;

impl CreateOptions {
    /// Copies a buffer's contents into a new array, since a buffer can change and an array cannot.
    pub fn of_buffer(&self, shape: &[usize], buffer: &Region) -> Result<Rc<Array>> {
        self.check_byte_count(shape, "buffer", buffer.size)?;
        let device = self.session.open()?;
        self.filled(shape, |storage| {
            let memories = [buffer.whole.clone(), storage.on_device(device, Access::Write)?];
            device.queue.copy(memories, [buffer.offset, 0], Some(buffer.size), EnqueueOptions::default())?;
            Ok(())
        })
    }
}

impl Array {
    /// Copies the values into a buffer for a script to own.
    pub fn to_buffer(&self) -> Result<Rc<Mem>> {
        self.refuse_gradient("toBuffer()")?;
        let device = self.session.open()?;
        let (storage, offset) = self.in_order()?;
        let size = self.byte_size();
        // OpenCL has no empty buffers.
        let buffer_size = size.max(self.dtype.size());
        let buffer = retry_after_freeing(|| Mem::buffer(device.context(), CL_MEM_READ_WRITE, buffer_size, None))?;
        let memories = [storage.on_device(device, Access::Read)?, buffer.clone()];
        device.queue.copy(memories, [offset * self.dtype.size(), 0], Some(size), EnqueueOptions::default())?;
        Ok(buffer)
    }

    /// The values as `float` or `double`, for a script's kernel. A loop gives one array to a kernel again and again, so
    /// the array keeps its last copy.
    pub fn for_kernels_of(self: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        self.refuse_gradient("a kernel")?;
        if dtype::part_of(self.dtype) == float {
            return Ok(self.clone());
        }
        let kept = self.converted.take().filter(|copy| dtype::part_of(copy.dtype) == float);
        let copy = match kept {
            Some(copy) => copy,
            None => self.as_c_floats(float)?,
        };
        copy.dense()?;
        self.converted.set(Some(copy.clone()));
        Ok(copy)
    }

    /// Gives the array's own memory, for a script's kernel to read on any queue.
    pub fn lend(&self) -> Result<Rc<Mem>> {
        self.refuse_gradient("a kernel")?;
        let device = self.session.open()?;
        let storage = self.dense()?;
        let mem = storage.on_device(device, Access::Read)?;
        storage.make_public();
        if !storage.is_written.get() {
            device.queue.wait_until_idle()?;
            storage.is_written.set(true);
        }
        Ok(mem)
    }
}
