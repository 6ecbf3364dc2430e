//! Buffers whose memory is a file's own pages.

use super::object::{Backing, Mem, Shape, free_with};
use crate::cl::device::Context;
use crate::cl::driver::{Error, Result, sys::*};
use crate::os::{self, MappedFile};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

impl Context {
    /// What a mapped buffer's place in its file must be a multiple of. `None` if the device would need a copy anyway.
    pub fn mapping_alignment(&self) -> Option<usize> {
        let device = &self.devices[0];
        let alignment = if device.is_cpu() { self.sub_buffer_alignment() } else { os::page_size() };
        (device.shares_host_memory && os::page_size().is_multiple_of(alignment)).then_some(alignment)
    }
}

impl Mem {
    /// A buffer for kernels to read, of those bytes and up to `slack` more. It counts against no limit.
    pub fn of_file(
        context: &Rc<Context>,
        file: &Arc<MappedFile>,
        bytes: Range<usize>,
        slack: usize,
    ) -> Result<Rc<Self>> {
        let size = (bytes.len() + slack).min(context.devices[0].max_allocation).max(bytes.len());
        let refused = |error| Error::failed("mmap", CL_OUT_OF_HOST_MEMORY, format!("{}: {error}", file.path.display()));
        let pages = file.map(bytes, slack).map_err(refused)?;
        // SAFETY: the pages hold `size` bytes, and stay until the driver has done with them.
        let mem = unsafe {
            let flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
            let raw = create!(clCreateBuffer(context.raw(), flags, size, pages.start()))?;
            Self::adopt(context, raw, size, Shape::Buffer, Backing::File(file.clone()))
        };
        free_with(&mem, pages).map(|()| Rc::new(mem))
    }

    /// Refuses a mapped buffer whose file was written to: its values are others now, and a lost page ends the process.
    #[inline]
    pub fn check_file(&self, call: &'static str) -> Result<()> {
        let Some(file) = self.file().filter(|file| file.has_changed()) else { return Ok(()) };
        let detail = format!(
            "{} was changed in place while it was mapped; load it again, and replace such a file by renaming a new one",
            file.path.display()
        );
        Err(Error::failed(call, CL_INVALID_MEM_OBJECT, detail))
    }
}
