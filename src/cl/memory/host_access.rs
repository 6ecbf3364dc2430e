//! Reading and writing memory that a device shares with the host.

use super::extent::span;
use crate::cl::driver::{Error, Result, sys::*};
use std::mem::MaybeUninit;

/// Memory that a device shares with the host. It is only ever copied, never borrowed, since a kernel may write it at
/// any time.
pub trait HostAccess {
    /// Returns the number of bytes that offsets can address.
    fn size(&self) -> usize;

    /// Checks that the range may be read, or written if `writing`. Then calls `visit` with the address and length of
    /// each contiguous run in it, in order.
    fn runs(&self, offset: usize, length: usize, writing: bool, visit: &mut dyn FnMut(*mut u8, usize)) -> Result<()>;

    /// Checks the range of a read, and returns its length.
    fn read_length(&self, offset: usize, size: Option<usize>) -> Result<usize> {
        span(["offset", "size"], offset, size, self.size())
    }

    /// Copies the bytes at `offset` to `out`. On success all of `out` has been written.
    fn read(&self, offset: usize, mut out: &mut [MaybeUninit<u8>]) -> Result<()> {
        let length = self.read_length(offset, Some(out.len()))?;
        self.runs(offset, length, false, &mut |start, length| {
            let part = out.split_off_mut(..length).expect("the runs add up to the range");
            // SAFETY: the run is mapped, and `part` is as long.
            unsafe { start.copy_to_nonoverlapping(part.as_mut_ptr().cast(), length) };
        })
    }

    /// Copies `data` to `offset`.
    fn write(&self, offset: usize, mut data: &[u8]) -> Result<()> {
        let length = span(["offset", "data"], offset, Some(data.len()), self.size())?;
        self.runs(offset, length, true, &mut |start, length| {
            let part = data.split_off(..length).expect("the runs add up to the range");
            // SAFETY: the run is mapped for writing, and `part` is as long.
            unsafe { start.copy_from_nonoverlapping(part.as_ptr(), length) };
        })
    }
}

/// Checks the flags of a map, and returns those to give the driver. An invalidated region could show someone else's
/// bytes, so it is mapped with its contents.
pub(in crate::cl) fn check_map_flags(flags: u64) -> Result<u64> {
    if flags == CL_MAP_WRITE_INVALIDATE_REGION {
        return Ok(CL_MAP_WRITE);
    }
    if flags == 0 || flags & !(CL_MAP_READ | CL_MAP_WRITE) != 0 {
        let allowed = "CL_MAP_READ, CL_MAP_WRITE, both, or CL_MAP_WRITE_INVALIDATE_REGION";
        return Err(Error::value("flags", format!("must be {allowed}, {flags:#x} given")));
    }
    Ok(flags)
}

/// Fails for a write to memory that was mapped without `CL_MAP_WRITE`.
pub(in crate::cl) fn check_writable(flags: u64, writing: bool) -> Result<()> {
    if writing && flags & CL_MAP_WRITE == 0 {
        return Err(Error::failed("write", CL_INVALID_OPERATION, "the memory is mapped for reading only"));
    }
    Ok(())
}
