//! Commands that move bytes: between host and device, and between buffers.

use crate::cl::driver::{Error, Result, sys::*, zeroed};
use crate::cl::memory::{Mem, Pitches, Rect, Triple, span};
use crate::cl::queue::{Command, HostMemory, Order, Queue, Slot, Submitted};
use std::rc::Rc;

/// A slice, for the length of one blocking command.
struct Borrowed(*mut u8, usize);

// SAFETY: only `read_now` and `write_now` make one, and their command has ended or never began when they return.
unsafe impl HostMemory for Borrowed {
    fn start(&self) -> *mut u8 {
        self.0
    }

    fn size(&self) -> usize {
        self.1
    }
}

/// A copy of data to write, with the padding that its last row lacks.
struct Padded(Vec<u8>);

// SAFETY: the vector never changes.
unsafe impl HostMemory for Padded {
    fn start(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut()
    }

    fn size(&self) -> usize {
        self.0.len()
    }
}

/// A checked part of a memory object, and how it lies in host memory.
pub struct Window {
    mem: Rc<Mem>,
    part: Part,
    pub host_size: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Linear { offset: usize },
    Rect { device: Rect, host: Rect, region: Triple },
    Image { origin: Triple, region: Triple, pitches: Pitches, tight_size: usize, last_padding: usize },
}

impl Window {
    /// `size_name` is the argument that the size came from.
    pub fn linear(mem: &Rc<Mem>, offset: usize, size: Option<usize>, size_name: &'static str) -> Result<Self> {
        mem.check_buffer("buffer")?;
        mem.check_file("clEnqueueReadBuffer")?;
        let host_size = span(["offset", size_name], offset, size, mem.size)?;
        Ok(Self { mem: mem.clone(), part: Part::Linear { offset }, host_size })
    }

    pub fn rect(mem: &Rc<Mem>, origins: [Triple; 2], region: Triple, pitches: [Pitches; 2]) -> Result<Self> {
        mem.check_buffer("buffer")?;
        let names = ["buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"];
        let device = Rect::new(names, origins[0], region, pitches[0])?;
        let host = Rect::new(["host_origin", "host_row_pitch", "host_slice_pitch"], origins[1], region, pitches[1])?;
        device.check_within(mem.size)?;
        Ok(Self { mem: mem.clone(), part: Part::Rect { device, host, region }, host_size: host.end })
    }

    pub fn image(mem: &Rc<Mem>, origin: Triple, region: Triple, pitches: Pitches) -> Result<Self> {
        let shape = mem.image_shape("image")?;
        shape.check_region("origin", origin, region)?;
        let (host, pitches) = shape.host_layout(["row_pitch", "slice_pitch"], region, pitches)?;
        // Whole rows: a driver may touch the padding after the last one.
        let last_padding = host.row - region[0] * shape.pixel_size;
        let part = Part::Image { origin, region, pitches, tight_size: shape.bytes_in(region), last_padding };
        let host_size = host.end + last_padding;
        Ok(Self { mem: mem.clone(), part, host_size })
    }

    fn has_gaps(&self) -> bool {
        match self.part {
            Part::Linear { .. } => false,
            Part::Rect { region, .. } => region.iter().product::<usize>() != self.host_size,
            Part::Image { tight_size, .. } => tight_size != self.host_size,
        }
    }

    fn command(&self, writing: bool) -> Command {
        match (self.part, writing) {
            (Part::Linear { .. }, false) => ("clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER),
            (Part::Linear { .. }, true) => ("clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER),
            (Part::Rect { .. }, false) => ("clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT),
            (Part::Rect { .. }, true) => ("clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT),
            (Part::Image { .. }, false) => ("clEnqueueReadImage", CL_COMMAND_READ_IMAGE),
            (Part::Image { .. }, true) => ("clEnqueueWriteImage", CL_COMMAND_WRITE_IMAGE),
        }
    }

    /// # Safety
    /// `start` has `host_size` bytes that last as long as the command.
    unsafe fn enqueue(&self, slot: &Slot, writing: bool, start: *mut u8) -> Result<()> {
        let (mem, blocking, start) = (self.mem.raw(), slot.blocking, start.cast::<std::ffi::c_void>());
        macro_rules! transfer {
            ($read:ident | $write:ident($($argument:expr),*)) => {
                // SAFETY: the constructors checked the device side, and the caller vouches for the host's.
                unsafe {
                    match writing {
                        false => enqueue!(slot, $read(mem, blocking, $($argument,)* start)),
                        true => enqueue!(slot, $write(mem, blocking, $($argument,)* start)),
                    }
                }
            };
        }
        match self.part {
            Part::Linear { offset } => transfer!(clEnqueueReadBuffer | clEnqueueWriteBuffer(offset, self.host_size)),
            Part::Rect { device, host, region } => transfer!(
                clEnqueueReadBufferRect
                    | clEnqueueWriteBufferRect(
                        device.origin.as_ptr(),
                        host.origin.as_ptr(),
                        region.as_ptr(),
                        device.row,
                        device.slice,
                        host.row,
                        host.slice
                    )
            ),
            Part::Image { origin, region, pitches, .. } => transfer!(
                clEnqueueReadImage | clEnqueueWriteImage(origin.as_ptr(), region.as_ptr(), pitches.row, pitches.slice)
            ),
        }
    }
}

/// Checks a fill's pattern against its range.
pub(in crate::cl) fn check_pattern(pattern: &[u8], offset: usize, size: usize) -> Result<()> {
    let length = pattern.len();
    if !length.is_power_of_two() || length > 128 {
        return Err(Error::value(
            "pattern",
            format!("must be 1, 2, 4, 8, 16, 32, 64 or 128 bytes long, {length} given"),
        ));
    }
    match [("offset", offset), ("size", size)].into_iter().find(|(_, value)| value % length != 0) {
        Some((name, value)) => {
            Err(Error::value(name, format!("must be a multiple of the pattern's {length} bytes, {value} given")))
        }
        None => Ok(()),
    }
}

pub(in crate::cl) fn check_migration_flags(flags: u64) -> Result<u64> {
    if flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 {
        return Err(Error::value("flags", format!("must be a set of CL_MIGRATE_MEM_OBJECT_* flags, {flags:#x} given")));
    }
    // Undefined contents could be someone else's. Keeping them is a valid way to leave them undefined.
    Ok(flags & CL_MIGRATE_MEM_OBJECT_HOST)
}

impl Queue {
    pub(in crate::cl) fn check_owns_all(&self, call: &'static str, mems: &[&Rc<Mem>]) -> Result<()> {
        mems.iter().try_for_each(|mem| self.context.check_owns(call, &mem.context, "memory object"))
    }

    /// Fills all of `host`, which nothing else may use until the command has ended well.
    pub fn read(self: &Rc<Self>, window: Window, host: Rc<dyn HostMemory>, order: Order) -> Submitted {
        assert_eq!(host.size(), window.host_size);
        if window.has_gaps() {
            // SAFETY: the memory is ours alone.
            unsafe { host.start().write_bytes(0, host.size()) };
        }
        let event = self.transfer(window, false, host.clone(), order)?;
        if let Some(event) = &event {
            event.data.get_or_init(|| host);
        }
        Ok(event)
    }

    pub fn write(self: &Rc<Self>, window: Window, host: Rc<dyn HostMemory>, order: Order) -> Submitted {
        let optional = if let Part::Image { last_padding, .. } = window.part { last_padding } else { 0 };
        let (needed, given) = (window.host_size - optional, host.size());
        if given < needed {
            return Err(Error::value("data", format!("must be at least {needed} bytes long, {given} given")));
        }
        if given < window.host_size {
            let mut padded = zeroed(window.host_size)?;
            // SAFETY: the host memory has `given` bytes, and the vector more.
            unsafe { host.start().copy_to_nonoverlapping(padded.as_mut_ptr(), given) };
            return self.transfer(window, true, Rc::new(Padded(padded)), order);
        }
        self.transfer(window, true, host, order)
    }

    pub fn read_now(self: &Rc<Self>, window: Window, out: &mut [u8]) -> Result<()> {
        self.read(window, Rc::new(Borrowed(out.as_mut_ptr(), out.len())), Order::BLOCKING).map(drop)
    }

    pub fn write_now(self: &Rc<Self>, window: Window, data: &[u8]) -> Result<()> {
        self.write(window, Rc::new(Borrowed(data.as_ptr().cast_mut(), data.len())), Order::BLOCKING).map(drop)
    }

    fn transfer(
        self: &Rc<Self>,
        mut window: Window,
        writing: bool,
        host: Rc<dyn HostMemory>,
        order: Order,
    ) -> Submitted {
        let command = window.command(writing);
        self.check_owns_all(command.0, &[&window.mem])?;
        if window.host_size == 0 {
            return self.no_op(command, order);
        }
        if let Part::Image { origin, tight_size, .. } = window.part
            && let Some((mem, offset)) = self.buffer_behind(&window.mem, origin)
        {
            window = Window { mem, part: Part::Linear { offset }, host_size: tight_size };
        }
        // SAFETY: `read` and `write` checked the size, and the closure keeps the memory.
        self.submit(command, order, move |slot| unsafe { window.enqueue(slot, writing, host.start()) })
    }

    pub fn fill(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        pattern: &[u8],
        offset: usize,
        size: Option<usize>,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER);
        mem.check_buffer("buffer")?;
        let size = span(["offset", "size"], offset, size, mem.size)?;
        check_pattern(pattern, offset, size)?;
        self.check_owns_all(command.0, &[&mem])?;
        if size == 0 {
            return self.no_op(command, order);
        }
        let pattern = pattern.to_vec();
        // SAFETY: the range and the pattern are checked.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueFillBuffer(mem.raw(), pattern.as_ptr().cast(), pattern.len(), offset, size))
        })
    }

    /// Each array holds the source's part, then the destination's.
    pub fn copy(
        self: &Rc<Self>,
        mems: [Rc<Mem>; 2],
        offsets: [usize; 2],
        size: Option<usize>,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER);
        let [src, dst] = self.check_buffer_pair(command.0, mems)?;
        src.check_file(command.0)?;
        let size = span(["src_offset", "size"], offsets[0], size, src.size)?;
        span(["dst_offset", "size"], offsets[1], Some(size), dst.size)?;
        if size == 0 {
            return self.no_op(command, order);
        }
        // SAFETY: both ranges are checked.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueCopyBuffer(src.raw(), dst.raw(), offsets[0], offsets[1], size))
        })
    }

    pub fn copy_rect(
        self: &Rc<Self>,
        mems: [Rc<Mem>; 2],
        origins: [Triple; 2],
        region: Triple,
        pitches: [Pitches; 2],
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT);
        let [src, dst] = self.check_buffer_pair(command.0, mems)?;
        let mut from = Rect::new(["src_origin", "src_row_pitch", "src_slice_pitch"], origins[0], region, pitches[0])?;
        let mut to = Rect::new(["dst_origin", "dst_row_pitch", "dst_slice_pitch"], origins[1], region, pitches[1])?;
        from.check_within(src.size)?;
        to.check_within(dst.size)?;
        let [(src, src_start), (dst, dst_start)] = [src, dst].map(|buffer| self.copy_target(buffer));
        from.origin[0] += src_start;
        to.origin[0] += dst_start;
        // SAFETY: both rectangles are checked.
        self.submit(command, order, move |slot| unsafe {
            let (a, b, region) = (from.origin.as_ptr(), to.origin.as_ptr(), region.as_ptr());
            enqueue!(
                slot,
                clEnqueueCopyBufferRect(src.raw(), dst.raw(), a, b, region, from.row, from.slice, to.row, to.slice)
            )
        })
    }

    /// Where a 1D image's pixel lies in its buffer, if the driver cannot be trusted to find it.
    pub(in crate::cl) fn buffer_behind(&self, image: &Mem, origin: Triple) -> Option<(Rc<Mem>, usize)> {
        let (buffer, shape) = (image.parent.as_ref()?, image.image_shape("image").ok()?);
        let detour = shape.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER && self.device.quirks.misplaces_views;
        detour.then(|| (buffer.clone(), origin[0] * shape.pixel_size))
    }

    /// The buffer to name in a copy of rows, and where `buffer` starts in it.
    pub(in crate::cl) fn copy_target(&self, buffer: Rc<Mem>) -> (Rc<Mem>, usize) {
        match &buffer.parent {
            Some(parent) if self.device.quirks.misplaces_views => (parent.clone(), buffer.origin),
            _ => (buffer, 0),
        }
    }

    fn check_buffer_pair(&self, call: &'static str, mems: [Rc<Mem>; 2]) -> Result<[Rc<Mem>; 2]> {
        mems[0].check_buffer("src_buffer")?;
        mems[1].check_buffer("dst_buffer")?;
        self.check_owns_all(call, &mems.each_ref())?;
        Ok(mems)
    }

    pub fn migrate(self: &Rc<Self>, mut mems: Vec<Rc<Mem>>, flags: u64, order: Order) -> Submitted {
        let command = ("clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS);
        let flags = check_migration_flags(flags)?;
        self.check_owns_all(command.0, &mems.iter().collect::<Vec<_>>())?;
        mems.sort_by_key(Rc::as_ptr);
        mems.dedup_by(|a, b| Rc::ptr_eq(a, b));
        if mems.is_empty() {
            return Err(Error::value("mem_objects", "must not be empty"));
        }
        // Memory moves when it is used anyway.
        if self.device.quirks.crashes_after_migration {
            return self.no_op(command, order);
        }
        // SAFETY: live objects of this queue's context.
        self.submit(command, order, move |slot| unsafe {
            let raws: Vec<_> = mems.iter().map(|mem| mem.raw()).collect();
            enqueue!(slot, clEnqueueMigrateMemObjects(raws.len() as u32, raws.as_ptr(), flags))
        })
    }
}
