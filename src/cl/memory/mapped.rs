//! Buffers over memory-mapped files.

use super::object::{Backing, Mem, MemKind, drop_on_release};
use crate::cl::device::Context;
use crate::cl::driver::{Error, Result, sys::*};
use crate::os::{self, MappedFile};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

impl Context {
    /// Returns the number of bytes that a mapped buffer's offset in its file must be a multiple of. Returns `None` if
    /// the device would need a copy anyway.
    pub fn mapping_alignment(&self) -> Option<usize> {
        let device = &self.devices[0];
        let alignment = if device.is_cpu() { self.sub_buffer_alignment() } else { os::page_size() };
        let can_map = device.shares_host_memory && os::page_size().is_multiple_of(alignment);
        can_map.then_some(alignment)
    }
}

impl Mem {
    /// Creates a read-only buffer over a range of a file, and up to `slack` bytes more. It counts against no memory
    /// limit.
    pub fn of_file(
        context: &Rc<Context>,
        file: &Arc<MappedFile>,
        bytes: Range<usize>,
        slack: usize,
    ) -> Result<Rc<Self>> {
        let padded = bytes.len() + slack;
        let size = padded.min(context.devices[0].max_allocation).max(bytes.len());
        let pages = file.map(bytes, slack).map_err(|error| {
            Error::failed("mmap", CL_OUT_OF_HOST_MEMORY, format!("{}: {error}", file.path.display()))
        })?;
        // SAFETY: the pages hold `size` bytes, and stay until the driver has done with them.
        let mem = unsafe {
            let flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
            let raw = create!(clCreateBuffer(context.raw(), flags, size, pages.start()))?;
            Self::from_raw(context, raw, size, MemKind::Buffer, Backing::File(file.clone()))
        };
        drop_on_release(&mem, pages)?;
        Ok(Rc::new(mem))
    }

    /// Fails if this buffer maps a file that has been written to. Its values may have changed, and reading a page that
    /// the file has lost would end the process.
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
