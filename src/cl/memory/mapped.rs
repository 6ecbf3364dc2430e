//! Buffers over the host's memory and over mapped files, for the devices that need no copy of them.

use super::object::{Backing, Mem, MemKind, drop_on_release};
use crate::cl::device::Context;
use crate::cl::driver::{Error, Result, sys::*};
use crate::os::{self, MappedFile};
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Arc;

impl Context {
    /// Returns the number of bytes that the address of such a buffer must be a multiple of. Returns `None` if
    /// the device would need a copy anyway.
    pub fn mapping_alignment(&self) -> Option<usize> {
        let device = &self.devices[0];
        let alignment = if device.is_cpu() { self.sub_buffer_alignment() } else { os::page_size() };
        let can_map = device.shares_host_memory && os::page_size().is_multiple_of(alignment);
        can_map.then_some(alignment)
    }
}

impl Mem {
    /// Creates a buffer over `size` bytes of the host's memory, which is read-only if it maps a `file`. It counts against
    /// no memory limit.
    ///
    /// # Safety
    /// The bytes stay valid for as long as `owner` lives.
    pub unsafe fn on_host(
        context: &Rc<Context>,
        start: *mut c_void,
        size: usize,
        file: Option<Arc<MappedFile>>,
        owner: impl Send,
    ) -> Result<Rc<Self>> {
        let access = if file.is_some() { CL_MEM_READ_ONLY } else { CL_MEM_READ_WRITE };
        // SAFETY: the owner stays until the driver has done with the bytes.
        let mem = unsafe {
            let raw = create!(clCreateBuffer(context.raw(), access | CL_MEM_USE_HOST_PTR, size, start))?;
            Self::from_raw(context, raw, size, MemKind::Buffer, Backing::Host(file))
        };
        drop_on_release(&mem, owner)?;
        Ok(Rc::new(mem))
    }

    /// Fails if this buffer maps a file that has been written to.
    #[inline]
    pub fn check_file(&self, call: &'static str) -> Result<()> {
        self.file().map_or(Ok(()), |file| check_unchanged(call, file))
    }
}

/// Fails if a mapped file has been written to. Its values may have changed, and reading a page that the file has lost
/// would end the process.
pub fn check_unchanged(call: &'static str, file: &MappedFile) -> Result<()> {
    if !file.has_changed() {
        return Ok(());
    }
    let detail = format!(
        "{} was changed in place while it was mapped; load it again, and replace such a file by renaming a new one",
        file.path.display()
    );
    Err(Error::failed(call, CL_INVALID_MEM_OBJECT, detail))
}
