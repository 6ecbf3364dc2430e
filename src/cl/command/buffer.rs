//! Commands that fill, copy and migrate buffers on the device.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{Mem, Pitches, Rect, Triple, span};
use crate::cl::queue::{Command, EnqueueOptions, EnqueueResult, Queue};
use std::rc::Rc;

/// Checks a fill's pattern against its range.
pub(in crate::cl) fn check_pattern(pattern: &[u8], offset: usize, size: usize) -> Result<()> {
    let length = pattern.len();
    if !length.is_power_of_two() || length > 128 {
        let message = format!("must be 1, 2, 4, 8, 16, 32, 64 or 128 bytes long, {length} given");
        return Err(Error::value("pattern", message));
    }
    for (name, value) in [("offset", offset), ("size", size)] {
        if !value.is_multiple_of(length) {
            let message = format!("must be a multiple of the pattern's {length} bytes, {value} given");
            return Err(Error::value(name, message));
        }
    }
    Ok(())
}

/// Checks the flags of a migration, and returns those to give the driver.
pub(in crate::cl) fn check_migration_flags(flags: u64) -> Result<u64> {
    if flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 {
        return Err(Error::value("flags", format!("must be a set of CL_MIGRATE_MEM_OBJECT_* flags, {flags:#x} given")));
    }
    // Undefined contents could be someone else's. Keeping them is a valid way to leave them undefined.
    Ok(flags & CL_MIGRATE_MEM_OBJECT_HOST)
}

impl Queue {
    /// Implements `clEnqueueFillBuffer`.
    pub fn fill(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        pattern: &[u8],
        offset: usize,
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueFillBuffer", kind: CL_COMMAND_FILL_BUFFER };
        mem.check_buffer("buffer")?;
        let size = span(["offset", "size"], offset, size, mem.size)?;
        check_pattern(pattern, offset, size)?;
        self.check_owns_all(command.call, &[&mem])?;
        if size == 0 {
            return self.submit_no_op(command, order);
        }
        let pattern = pattern.to_vec();
        // SAFETY: the range and the pattern are checked.
        self.submit(command, order, move |args| unsafe {
            enqueue!(args, clEnqueueFillBuffer(mem.raw(), pattern.as_ptr().cast(), pattern.len(), offset, size))
        })
    }

    /// Implements `clEnqueueCopyBuffer`. Each array holds the source's value, then the destination's.
    pub fn copy(
        self: &Rc<Self>,
        mems: [Rc<Mem>; 2],
        offsets: [usize; 2],
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueCopyBuffer", kind: CL_COMMAND_COPY_BUFFER };
        let [src, dst] = self.check_buffer_pair(command.call, mems)?;
        src.check_file(command.call)?;
        let [src_offset, dst_offset] = offsets;
        let size = span(["src_offset", "size"], src_offset, size, src.size)?;
        span(["dst_offset", "size"], dst_offset, Some(size), dst.size)?;
        if size == 0 {
            return self.submit_no_op(command, order);
        }
        // SAFETY: both ranges are checked.
        self.submit(command, order, move |args| unsafe {
            enqueue!(args, clEnqueueCopyBuffer(src.raw(), dst.raw(), src_offset, dst_offset, size))
        })
    }

    /// Implements `clEnqueueCopyBufferRect`. Each array holds the source's value, then the destination's.
    pub fn copy_rect(
        self: &Rc<Self>,
        mems: [Rc<Mem>; 2],
        origins: [Triple; 2],
        region: Triple,
        pitches: [Pitches; 2],
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueCopyBufferRect", kind: CL_COMMAND_COPY_BUFFER_RECT };
        let [src, dst] = self.check_buffer_pair(command.call, mems)?;
        let mut from = Rect::new(["src_origin", "src_row_pitch", "src_slice_pitch"], origins[0], region, pitches[0])?;
        let mut to = Rect::new(["dst_origin", "dst_row_pitch", "dst_slice_pitch"], origins[1], region, pitches[1])?;
        from.check_within(src.size)?;
        to.check_within(dst.size)?;
        let (src, src_start) = self.copy_target(src);
        let (dst, dst_start) = self.copy_target(dst);
        from.origin[0] += src_start;
        to.origin[0] += dst_start;
        // SAFETY: both rectangles are checked.
        self.submit(command, order, move |args| unsafe {
            enqueue!(
                args,
                clEnqueueCopyBufferRect(
                    src.raw(),
                    dst.raw(),
                    from.origin.as_ptr(),
                    to.origin.as_ptr(),
                    region.as_ptr(),
                    from.row,
                    from.slice,
                    to.row,
                    to.slice
                )
            )
        })
    }

    /// Returns the buffer to name in a copy of rows, and the offset of `buffer` in it. That is a sub-buffer's parent
    /// under `Quirks::misplaces_views`, and otherwise `buffer` itself.
    pub(in crate::cl) fn copy_target(&self, buffer: Rc<Mem>) -> (Rc<Mem>, usize) {
        match &buffer.parent {
            Some(parent) if self.device.quirks.misplaces_views => (parent.clone(), buffer.origin),
            _ => (buffer, 0),
        }
    }

    /// Checks that the source and the destination of a copy are buffers of this context, and returns them.
    fn check_buffer_pair(&self, call: &'static str, mems: [Rc<Mem>; 2]) -> Result<[Rc<Mem>; 2]> {
        mems[0].check_buffer("src_buffer")?;
        mems[1].check_buffer("dst_buffer")?;
        self.check_owns_all(call, &mems.each_ref())?;
        Ok(mems)
    }

    /// Implements `clEnqueueMigrateMemObjects`.
    pub fn migrate(self: &Rc<Self>, mut mems: Vec<Rc<Mem>>, flags: u64, order: EnqueueOptions) -> EnqueueResult {
        let command = Command { call: "clEnqueueMigrateMemObjects", kind: CL_COMMAND_MIGRATE_MEM_OBJECTS };
        let flags = check_migration_flags(flags)?;
        self.check_owns_all(command.call, &mems.iter().collect::<Vec<_>>())?;
        mems.sort_by_key(Rc::as_ptr);
        mems.dedup_by(|a, b| Rc::ptr_eq(a, b));
        if mems.is_empty() {
            return Err(Error::value("mem_objects", "must not be empty"));
        }
        // Leaving the migration out is harmless, since memory moves when it is used anyway.
        if self.device.quirks.crashes_after_migration {
            return self.submit_no_op(command, order);
        }
        // SAFETY: live objects of this queue's context.
        self.submit(command, order, move |args| unsafe {
            let raws: Vec<_> = mems.iter().map(|mem| mem.raw()).collect();
            enqueue!(args, clEnqueueMigrateMemObjects(raws.len() as u32, raws.as_ptr(), flags))
        })
    }
}
