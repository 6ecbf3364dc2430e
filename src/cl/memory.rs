//! Memory objects, and the making of buffers and pipes. New memory always reads as zeros.

use super::context::Reservation;
use super::device::Feature;
use super::driver::Raw;
use super::extent::span;
use super::handle::{Kind, Owned};
use super::image::ImageShape;
use super::info::tables;
use super::stats::Live;
use super::sys::*;
use super::{Context, Error, Info, Queue, Result, process};
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{NonNull, null, null_mut};
use std::rc::{Rc, Weak};

pub struct Mem {
    owned: Owned,
    pub context: Rc<Context>,
    pub size: usize,
    pub(super) shape: Shape,
    /// The buffer that a sub-buffer or an image is a view of.
    pub(super) parent: Option<Rc<Mem>>,
    /// Where a sub-buffer starts in its parent.
    pub(super) origin: usize,
    /// Its sub-buffers and the flags that they were made with, where they must be kept apart.
    parts: RefCell<Vec<(Weak<Mem>, u64)>>,
    /// Whether it lives in a `HostBlock`, which rusticl frees without waiting for a kernel that uses it.
    pub(super) in_host_block: bool,
    /// Flags that we added to the caller's, and hide again.
    added_flags: u64,
    /// Flags of the caller's that the driver did not get.
    pub(super) withheld_flags: u64,
    _reservation: Option<Reservation>,
    _live: Live,
}

pub(super) enum Shape {
    Buffer,
    Image(ImageShape),
    Pipe,
}

/// Where a new memory object's bytes live.
pub(super) enum Backing {
    Own(Reservation),
    View(Rc<Mem>),
}

pub(super) const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
pub(super) const HOST_POINTER: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub(super) fn check_flags(call: &'static str, flags: u64, also_allowed: u64) -> Result<()> {
    let exclusive =
        [KERNEL_ACCESS, HOST_ACCESS, HOST_POINTER & !CL_MEM_ALLOC_HOST_PTR, HOST_POINTER & !CL_MEM_COPY_HOST_PTR];
    let clash = exclusive.iter().any(|group| (flags & group).count_ones() > 1);
    if clash || flags & !(KERNEL_ACCESS | HOST_ACCESS | also_allowed) != 0 {
        return Err(Error::failed(
            call,
            CL_INVALID_VALUE,
            format!("{flags:#x} is no valid set of CL_MEM_* flags here"),
        ));
    }
    Ok(())
}

/// Page-aligned host memory from C's allocator, which a driver's thread may free.
struct HostBlock(NonNull<c_void>);

impl HostBlock {
    fn new(call: &'static str, size: usize, data: Option<&[u8]>) -> Result<Self> {
        const PAGE: usize = 4096;
        // SAFETY: the size is a multiple of the alignment.
        let block = NonNull::new(unsafe { libc::aligned_alloc(PAGE, size.next_multiple_of(PAGE)) })
            .ok_or_else(|| Error::failed(call, CL_OUT_OF_HOST_MEMORY, format!("{size} bytes were asked for")))?;
        let start = block.as_ptr().cast::<u8>();
        process::prefer_huge_pages(start, size);
        // SAFETY: the block has `size` bytes, and so has the slice.
        unsafe {
            match data {
                Some(data) => start.copy_from_nonoverlapping(data[..size].as_ptr(), size),
                None => start.write_bytes(0, size),
            }
        }
        Ok(Self(block))
    }

    /// Leaves the block for the driver to free with `mem`, since only it knows when the last use has ended.
    fn give_to(self, mem: &Owned) -> Result<()> {
        unsafe extern "C" fn free(_: Raw, block: *mut c_void) {
            // SAFETY: the block came from `aligned_alloc`, and the driver calls once.
            unsafe { libc::free(block) }
        }
        let block = std::mem::ManuallyDrop::new(self);
        // SAFETY: a live object, and a callback in a library that is never unloaded.
        unsafe { call!(clSetMemObjectDestructorCallback(mem.raw(), Some(free), block.0.as_ptr())) }
    }
}

impl Drop for HostBlock {
    fn drop(&mut self) {
        // SAFETY: the block came from `aligned_alloc`, and no driver has it.
        unsafe { libc::free(self.0.as_ptr()) }
    }
}

impl Mem {
    /// # Safety
    /// `raw` is a new memory object of that context, size and shape.
    pub(super) unsafe fn adopt(context: &Rc<Context>, raw: Raw, size: usize, shape: Shape, backing: Backing) -> Self {
        let (_reservation, parent) = match backing {
            Backing::Own(reservation) => (Some(reservation), None),
            Backing::View(parent) => (None, Some(parent)),
        };
        // SAFETY: the caller hands over the reference.
        let owned = unsafe { Owned::new(Kind::Mem, raw) };
        let added_flags = parent.as_ref().map_or(0, |parent| parent.added_flags);
        Self {
            owned,
            context: context.clone(),
            size,
            shape,
            parent,
            origin: 0,
            parts: RefCell::default(),
            in_host_block: false,
            withheld_flags: 0,
            added_flags,
            _reservation,
            _live: Live::new(),
        }
    }

    /// Makes an object that starts as the `size` bytes of `data`, or as zeros. `create` gets flags and a host pointer.
    pub(super) fn with_contents(
        call: &'static str,
        flags: u64,
        size: usize,
        data: Option<&[u8]>,
        create: impl FnOnce(u64, *mut c_void) -> Result<Self>,
    ) -> Result<Rc<Self>> {
        let shared = flags & CL_MEM_USE_HOST_PTR != 0;
        let added_flags = if shared { 0 } else { CL_MEM_COPY_HOST_PTR & !flags };
        // A script's string can be neither written nor kept, so the driver gets a copy to use.
        let block = (shared || data.is_none()).then(|| HostBlock::new(call, size, data)).transpose()?;
        let start = block
            .as_ref()
            .map_or_else(|| data.unwrap_or_default()[..size].as_ptr().cast_mut().cast(), |b| b.0.as_ptr());
        let mut mem = create(flags | added_flags, start)?;
        (mem.added_flags, mem.in_host_block) = (added_flags, shared);
        block.filter(|_| shared).map_or(Ok(()), |block| block.give_to(&mem.owned))?;
        Ok(Rc::new(mem))
    }

    pub fn buffer(context: &Rc<Context>, flags: u64, size: usize, data: Option<&[u8]>) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateBuffer";
        /// Above this, a fill on the device beats a copy of zeros.
        const LARGEST_COPY: usize = 256 << 10;
        if let Some(data) = data.filter(|data| data.len() != size) {
            return Err(Error::value("data", format!("must be {size} bytes long, {} given", data.len())));
        }
        check_flags(CALL, flags, HOST_POINTER)?;
        if size == 0 {
            return Err(Error::failed(CALL, CL_INVALID_BUFFER_SIZE, "the size must be greater than 0"));
        }
        if data.is_none() && size > LARGEST_COPY && flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0 {
            let mem = Self::unwritten(context, flags, size)?;
            let zeros = [0_u8; 16];
            let pattern = 1 << size.trailing_zeros().min(4);
            // SAFETY: the pattern's size divides the buffer's, and `keep_house` waits.
            context.keep_house(|queue| unsafe {
                call!(clEnqueueFillBuffer(
                    queue,
                    mem.raw(),
                    zeros.as_ptr().cast(),
                    pattern,
                    0,
                    size,
                    0,
                    null(),
                    null_mut()
                ))
            })?;
            return Ok(mem);
        }
        let backing = Backing::Own(context.reserve(CALL, size)?);
        // SAFETY: `with_contents` passes `size` readable bytes.
        Self::with_contents(CALL, flags, size, data, |flags, start| unsafe {
            let raw = create!(clCreateBuffer(context.raw(), flags, size, start))?;
            Ok(Self::adopt(context, raw, size, Shape::Buffer, backing))
        })
    }

    /// A buffer with whatever the driver left in it. The caller must write all that a script could read.
    pub fn unwritten(context: &Rc<Context>, flags: u64, size: usize) -> Result<Rc<Self>> {
        let backing = Backing::Own(context.reserve("clCreateBuffer", size)?);
        // SAFETY: with a null host pointer the driver reads nothing.
        unsafe {
            let raw = create!(clCreateBuffer(context.raw(), flags, size, null_mut()))?;
            Ok(Rc::new(Self::adopt(context, raw, size, Shape::Buffer, backing)))
        }
    }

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
        let bits = self.context.devices.iter().map(|device| device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)).max();
        let alignment = (bits.unwrap_or(0) as usize / 8).max(1);
        if !origin.is_multiple_of(alignment) {
            let detail = format!("the origin must be a multiple of {alignment} on this device, {origin} given");
            return Err(Error::failed(CALL, CL_MISALIGNED_SUB_BUFFER_OFFSET, detail));
        }
        let region = cl_buffer_region { origin, size };
        let keeps_apart = self.context.devices[0].platform.is_nvidia();
        let twin = if keeps_apart { self.twin_of(CALL, region, flags)? } else { None };
        // SAFETY: the region lies inside this buffer, and either way the reference is a new one.
        let part = unsafe {
            let kind = CL_BUFFER_CREATE_TYPE_REGION;
            let raw = match twin {
                Some(twin) => call!(clRetainMemObject(twin.raw())).map(|()| twin.raw()),
                None => create!(clCreateSubBuffer(self.raw(), flags, kind, (&raw const region).cast())),
            }?;
            Rc::new(Self {
                origin,
                ..Self::adopt(&self.context, raw, size, Shape::Buffer, Backing::View(self.clone()))
            })
        };
        self.parts.borrow_mut().extend(keeps_apart.then(|| (Rc::downgrade(&part), flags)));
        Ok(part)
    }

    /// NVIDIA crashes on releasing a sub-buffer after another that overlaps it was written. So a new one must overlap
    /// none that is alive, unless it is the same in all, and can share that one's handle.
    fn twin_of(&self, call: &'static str, region: cl_buffer_region, flags: u64) -> Result<Option<Rc<Self>>> {
        let overlapping = || {
            let mut parts = self.parts.borrow_mut();
            parts.retain(|(part, _)| part.strong_count() > 0);
            let mut alive = parts.iter().filter_map(|(part, flags)| Some((part.upgrade()?, *flags)));
            alive.find(|(part, _)| part.origin < region.origin + region.size && region.origin < part.origin + part.size)
        };
        match overlapping() {
            None => return Ok(None),
            Some((part, own)) if (part.origin, part.size, own) == (region.origin, region.size, flags) => {
                return Ok(Some(part));
            }
            Some(_) => {}
        }
        // Commands in flight may be all that keeps the other alive.
        Queue::settle_all(&self.context);
        let feature = "sub-buffers that overlap; release the other first, and replace it where a kernel has it";
        overlapping().map_or(Ok(None), |_| Err(self.context.devices[0].lacks(call, feature)))
    }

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
            Ok(Rc::new(Self::adopt(context, raw, size, Shape::Pipe, backing)))
        }
    }

    #[inline]
    pub(super) fn raw(&self) -> Raw {
        self.owned.raw()
    }

    /// "a buffer", "an image2d_t" or "a pipe".
    pub(super) fn description(&self) -> String {
        match &self.shape {
            Shape::Buffer => "a buffer".into(),
            Shape::Image(image) => format!("an {}", super::image::type_name(image.kind)),
            Shape::Pipe => "a pipe".into(),
        }
    }

    pub(super) fn not_a(&self, argument: &'static str, wanted: &str) -> Error {
        Error::value(argument, format!("must be {wanted}, {} given", self.description()))
    }

    pub(super) fn check_buffer(&self, argument: &'static str) -> Result<()> {
        if matches!(self.shape, Shape::Buffer) { Ok(()) } else { Err(self.not_a(argument, "a buffer")) }
    }

    pub(super) fn parent_info(&self) -> Option<Info> {
        self.parent.clone().map(Info::Mem)
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let ask: super::info::Ask = ask!(clGetMemObjectInfo(self.raw()));
        tables::MEM.answer(name, self.raw(), ask, |id| match id {
            CL_MEM_CONTEXT => Some(Info::Context(self.context.clone())),
            CL_MEM_ASSOCIATED_MEMOBJECT => self.parent_info(),
            CL_MEM_FLAGS => {
                Some(Info::Int((super::info::number(ask, id).ok()? & !self.added_flags | self.withheld_flags) as i64))
            }
            _ => None,
        })
    }

    pub fn pipe_info(&self, name: Option<i64>) -> Result<Info> {
        if !matches!(self.shape, Shape::Pipe) {
            return Err(self.not_a("pipe", "a pipe"));
        }
        tables::PIPE.answer(name, self.raw(), ask!(clGetPipeInfo(self.raw())), |_| None)
    }
}
