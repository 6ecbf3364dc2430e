//! Creates buffers, sub-buffers and pipes.

use super::extent::span;
use super::host_access::HostAccess;
use super::object::{Backing, HOST_POINTER, Mem, MemKind, check_flags};
use super::svm::Svm;
use crate::cl::device::{Context, Feature};
use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::queue::Queue;
use std::ptr::{null, null_mut};
use std::rc::Rc;

impl Context {
    /// Returns the number of bytes that the origin of a sub-buffer must be a multiple of.
    pub fn sub_buffer_alignment(&self) -> usize {
        let bits = self.devices.iter().map(|device| device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)).max();
        (bits.unwrap_or(0) as usize / 8).max(1)
    }
}

impl Mem {
    /// Implements `clCreateBuffer`. The buffer starts as a copy of `data`, or as zeros.
    pub fn buffer(context: &Rc<Context>, flags: u64, size: usize, data: Option<&[u8]>) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateBuffer";
        /// The largest buffer that is zeroed by a copy from the host. Above this, a fill on the device is faster.
        const LARGEST_COPY: usize = 256 << 10;
        if let Some(data) = data
            && data.len() != size
        {
            return Err(Error::value("data", format!("must be {size} bytes long, {} given", data.len())));
        }
        check_flags(CALL, flags, HOST_POINTER)?;
        if size == 0 {
            return Err(Error::failed(CALL, CL_INVALID_BUFFER_SIZE, "the size must be greater than 0"));
        }
        if data.is_none() && size > LARGEST_COPY && flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0 {
            let mem = Self::uninitialized(context, flags, size)?;
            mem.zero_prefix(size)?;
            return Ok(mem);
        }
        let backing = Backing::Own(context.reserve(CALL, size)?);
        // SAFETY: `with_contents` passes `size` readable bytes.
        Self::with_contents(CALL, flags, size, data, |flags, start| unsafe {
            let raw = create!(clCreateBuffer(context.raw(), flags, size, start))?;
            Ok(Self::from_raw(context, raw, size, MemKind::Buffer, backing))
        })
    }

    /// Creates a buffer whose storage is the first `size` bytes of shared virtual memory.
    pub fn over_shared_memory(context: &Rc<Context>, flags: u64, size: usize, svm: &Svm) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateBuffer";
        check_flags(CALL, flags, HOST_POINTER)?;
        context.check_owns(CALL, svm.context(), "shared memory")?;
        if flags & CL_MEM_USE_HOST_PTR == 0 {
            return Err(Error::value("flags", "must include CL_MEM_USE_HOST_PTR for a buffer over shared memory"));
        }
        if !(1..=svm.size()).contains(&size) {
            let message = format!("must be between 1 and the shared memory's {} bytes, {size} given", svm.size());
            return Err(Error::value("size", message));
        }
        // SAFETY: the allocation has `size` bytes, and the buffer keeps it.
        unsafe {
            let raw = create!(clCreateBuffer(context.raw(), flags, size, svm.allocation.at(0)))?;
            let backing = Backing::Shared(svm.allocation.clone());
            Ok(Rc::new(Self::from_raw(context, raw, size, MemKind::Buffer, backing)))
        }
    }

    /// Creates a buffer with whatever the driver left in it. The caller must write all that a script could read.
    pub fn uninitialized(context: &Rc<Context>, flags: u64, size: usize) -> Result<Rc<Self>> {
        let backing = Backing::Own(context.reserve("clCreateBuffer", size)?);
        // SAFETY: with a null host pointer the driver reads nothing.
        let mem = unsafe {
            let raw = create!(clCreateBuffer(context.raw(), flags, size, null_mut()))?;
            Rc::new(Self::from_raw(context, raw, size, MemKind::Buffer, backing))
        };
        // A driver takes the memory at its first use. Until then it would not count in the next allocation's check.
        if context.process_limit().is_some() {
            mem.zero_prefix(1)?;
        }
        Ok(mem)
    }

    /// Sets the first `size` bytes of a new buffer to 0, and waits for that.
    fn zero_prefix(&self, size: usize) -> Result<()> {
        assert!(size <= self.size);
        let zeros = [0_u8; 16];
        // The pattern is the largest power of two, up to 16, that divides the size.
        let pattern_size = 1 << size.trailing_zeros().min(4);
        let pattern = zeros.as_ptr().cast();
        // SAFETY: the pattern's size divides that of the range, which lies in the buffer, and `run_internally` waits.
        self.context.run_internally(|queue| unsafe {
            call!(clEnqueueFillBuffer(queue, self.raw(), pattern, pattern_size, 0, size, 0, null(), null_mut()))
        })
    }

    /// Implements `clCreateSubBuffer`.
    pub fn sub_buffer(self: &Rc<Self>, flags: u64, origin: usize, size: usize) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateSubBuffer";
        self.check_buffer("buffer")?;
        span(["origin", "size"], origin, Some(size), self.size)?;
        check_flags(CALL, flags, 0)?;
        if self.parent.is_some() {
            return Err(Error::failed(CALL, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be divided again"));
        }
        if size == 0 {
            return Err(Error::failed(CALL, CL_INVALID_BUFFER_SIZE, "the size must be greater than 0"));
        }
        let alignment = self.context.sub_buffer_alignment();
        if !origin.is_multiple_of(alignment) {
            let detail = format!("the origin must be a multiple of {alignment} on this device, {origin} given");
            return Err(Error::failed(CALL, CL_MISALIGNED_SUB_BUFFER_OFFSET, detail));
        }
        let region = cl_buffer_region { origin, size };
        let forbids_overlap = self.context.quirks().crashes_on_overlapping_sub_buffers;
        let identical = if forbids_overlap { self.check_no_overlap(CALL, region, flags)? } else { None };
        // SAFETY: the region lies inside this buffer, and either way the reference is a new one.
        let mut sub_buffer = unsafe {
            let raw = match identical {
                Some(identical) => {
                    call!(clRetainMemObject(identical.raw()))?;
                    identical.raw()
                }
                None => {
                    let region = (&raw const region).cast();
                    create!(clCreateSubBuffer(self.raw(), flags, CL_BUFFER_CREATE_TYPE_REGION, region))?
                }
            };
            Self::from_raw(&self.context, raw, size, MemKind::Buffer, Backing::View(self.clone()))
        };
        sub_buffer.origin = origin;
        let sub_buffer = Rc::new(sub_buffer);
        if forbids_overlap {
            self.sub_buffers.borrow_mut().push((Rc::downgrade(&sub_buffer), flags));
        }
        Ok(sub_buffer)
    }

    /// Fails if a new sub-buffer would overlap a live one. The exception is one with the same region and flags: that
    /// one is returned, and the new one shares its handle.
    fn check_no_overlap(&self, call: &'static str, region: cl_buffer_region, flags: u64) -> Result<Option<Rc<Self>>> {
        match self.overlapping_sub_buffer(region) {
            None => return Ok(None),
            Some((other, other_flags)) => {
                if other.origin == region.origin && other.size == region.size && other_flags == flags {
                    return Ok(Some(other));
                }
            }
        }
        // Commands in flight may be all that keeps the other alive.
        Queue::wait_for_context(&self.context);
        if self.overlapping_sub_buffer(region).is_some() {
            let feature = "sub-buffers that overlap; release the other first, and replace it where a kernel has it";
            return Err(self.context.devices[0].unsupported(call, feature));
        }
        Ok(None)
    }

    /// Returns a live sub-buffer that overlaps `region`, with the flags that it was created with.
    fn overlapping_sub_buffer(&self, region: cl_buffer_region) -> Option<(Rc<Self>, u64)> {
        let mut sub_buffers = self.sub_buffers.borrow_mut();
        sub_buffers.retain(|(other, _)| other.strong_count() > 0);
        for (other, flags) in sub_buffers.iter() {
            if let Some(other) = other.upgrade()
                && other.origin < region.origin + region.size
                && region.origin < other.origin + other.size
            {
                return Some((other, *flags));
            }
        }
        None
    }

    /// Implements `clCreatePipe`.
    pub fn pipe(context: &Rc<Context>, flags: u64, packet_size: usize, max_packets: usize) -> Result<Rc<Self>> {
        const CALL: &str = "clCreatePipe";
        context.require(CALL, Feature::Pipes)?;
        check_flags(CALL, flags, 0)?;
        let largest = context.devices[0].number(CL_DEVICE_PIPE_MAX_PACKET_SIZE) as usize;
        let size = packet_size.saturating_mul(max_packets);
        if size == 0 || size > i32::MAX as usize || packet_size > largest {
            let detail = format!("packets hold 1 to {largest} bytes, and a pipe holds less than 2 GiB of them");
            return Err(Error::failed(CALL, CL_INVALID_PIPE_SIZE, detail));
        }
        let backing = Backing::Own(context.reserve(CALL, size)?);
        // SAFETY: the device has pipes, and both sizes fit 32 bits.
        unsafe {
            let raw = create!(clCreatePipe(context.raw(), flags, packet_size as u32, max_packets as u32, null()))?;
            Ok(Rc::new(Self::from_raw(context, raw, size, MemKind::Pipe, backing)))
        }
    }
}
