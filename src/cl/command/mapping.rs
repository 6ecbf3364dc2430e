//! Memory objects mapped into the host's address space.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{HostAccess, Mem, Triple, check_map_flags, check_writable, span};
use crate::cl::queue::{Command, EnqueueArgs, EnqueueOptions, EnqueueResult, Event, Queue};
use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

/// Where the driver has mapped the memory. For a held command this is known only later.
#[derive(Clone, Copy)]
struct Placement {
    /// The pointer that the driver returned.
    start: *mut u8,
    /// The bytes after `start` that come before the part that was asked for.
    skipped: usize,
    row_pitch: usize,
    slice_pitch: usize,
}

impl Placement {
    /// Returns the placement of memory that has no rows.
    fn linear(start: *mut u8) -> Self {
        Self { start, skipped: 0, row_pitch: 0, slice_pitch: 0 }
    }
}

/// A mapped part of a buffer or an image, which is unmapped on drop. Its offsets count the mapped bytes alone: the
/// driver's padding between an image's rows is skipped.
pub struct Mapping {
    queue: Rc<Queue>,
    /// The object that the script mapped.
    mem: Rc<Mem>,
    /// The object that the driver mapped: `mem`, or the buffer behind it.
    target: Rc<Mem>,
    placement: Rc<Cell<Placement>>,
    /// The event of the map command.
    pub ready: Rc<Event>,
    /// The bytes in a row, the rows in a slice, and the number of slices.
    pub extent: Triple,
    /// The `CL_MAP_*` flags.
    flags: u64,
    /// False once an unmap has been enqueued.
    mapped: Cell<bool>,
}

impl Queue {
    /// Implements `clEnqueueMapBuffer`.
    pub fn map_buffer(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        flags: u64,
        offset: usize,
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> Result<Mapping> {
        mem.check_buffer("buffer")?;
        let flags = check_map_flags(flags)?;
        let size = span(["offset", "size"], offset, size, mem.size)?;
        if size == 0 {
            return Err(Error::value("size", "must be greater than 0"));
        }
        let command = Command { call: "clEnqueueMapBuffer", kind: CL_COMMAND_MAP_BUFFER };
        self.map(command, mem, flags, [size, 1, 1], order, move |args, mem| {
            // SAFETY: the range is checked.
            let start = unsafe {
                create!(clEnqueueMapBuffer(
                    args.queue,
                    mem.raw(),
                    args.blocking,
                    flags,
                    offset,
                    size,
                    args.wait_count,
                    args.wait_list,
                    args.event
                ))
            }?;
            Ok(Placement::linear(start.cast()))
        })
    }

    /// Implements `clEnqueueMapImage`.
    pub fn map_image(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        flags: u64,
        mut origin: Triple,
        mut region: Triple,
        order: EnqueueOptions,
    ) -> Result<Mapping> {
        let shape = mem.image_shape("image")?;
        let flags = check_map_flags(flags)?;
        shape.check_region("origin", origin, region)?;
        let extent = [region[0] * shape.pixel_size, region[1], region[2]];
        if let Some((buffer, offset)) = self.backing_buffer(&mem, origin) {
            let mut mapping = self.map_buffer(buffer, flags, offset, Some(extent[0]), order)?;
            mapping.mem = mem;
            return Ok(mapping);
        }
        // A driver that always maps from the first layer is asked for the earlier layers too, and we skip them.
        let is_1d_array = shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        let early_layers = if is_1d_array && self.device.quirks.misplaces_1d_layers { origin[1] } else { 0 };
        origin[1] -= early_layers;
        region[1] += early_layers;
        let command = Command { call: "clEnqueueMapImage", kind: CL_COMMAND_MAP_IMAGE };
        self.map(command, mem, flags, extent, order, move |args, mem| {
            let mut row_pitch = 0;
            let mut slice_pitch = 0;
            // SAFETY: the region is checked.
            let start = unsafe {
                create!(clEnqueueMapImage(
                    args.queue,
                    mem.raw(),
                    args.blocking,
                    flags,
                    origin.as_ptr(),
                    region.as_ptr(),
                    &mut row_pitch,
                    &mut slice_pitch,
                    args.wait_count,
                    args.wait_list,
                    args.event
                ))
            }?;
            // The layers of a 1D array are our rows.
            if is_1d_array && slice_pitch != 0 {
                row_pitch = slice_pitch;
            }
            Ok(Placement { start: start.cast(), skipped: early_layers * row_pitch, row_pitch, slice_pitch })
        })
    }

    /// Enqueues a map of a buffer or an image. `map` makes the driver's call.
    fn map(
        self: &Rc<Self>,
        command: Command,
        mem: Rc<Mem>,
        flags: u64,
        extent: Triple,
        order: EnqueueOptions,
        map: impl Fn(&EnqueueArgs, &Mem) -> Result<Placement> + 'static,
    ) -> Result<Mapping> {
        self.check_owns_all(command.call, &[&mem])?;
        let placement = Rc::new(Cell::new(Placement::linear(null_mut())));
        let enqueue = {
            let placement = placement.clone();
            let mem = mem.clone();
            move |args: &EnqueueArgs| {
                placement.set(map(args, &mem)?);
                Ok(())
            }
        };
        let unmap = unmap_command(mem.clone(), placement.clone());
        let ready = self.submit_map(command, order, enqueue, CL_COMMAND_UNMAP_MEM_OBJECT, unmap)?;
        Ok(Mapping {
            queue: self.clone(),
            target: mem.clone(),
            mem,
            placement,
            ready,
            extent,
            flags,
            mapped: Cell::new(true),
        })
    }

    /// Submits any map command, and returns its event.
    ///
    /// A blocking map can fail with an earlier command's error after the driver has mapped. The script then has nothing
    /// to unmap, so this sends `unmap` itself, as a command of the type `unmap_kind`.
    pub(in crate::cl) fn submit_map(
        self: &Rc<Self>,
        command: Command,
        order: EnqueueOptions,
        map: impl Fn(&EnqueueArgs) -> Result<()> + 'static,
        unmap_kind: u32,
        unmap: impl Fn(&EnqueueArgs) -> Result<()> + 'static,
    ) -> Result<Rc<Event>> {
        let has_mapped = Rc::new(Cell::new(false));
        let enqueue = {
            let has_mapped = has_mapped.clone();
            move |args: &EnqueueArgs| {
                map(args)?;
                has_mapped.set(true);
                Ok(())
            }
        };
        let submitted = self.submit(command, EnqueueOptions { wants_event: true, ..order }, enqueue);
        if submitted.is_err() && has_mapped.get() {
            // If this fails too, the first error says more.
            let _ = self.send(unmap_kind, &[], false, false, Box::new(unmap));
        }
        submitted?.ok_or_else(|| Error::failed(command.call, CL_MAP_FAILURE, ""))
    }

    /// Implements `clEnqueueUnmapMemObject`. The unmap waits for its map too.
    pub fn unmap(self: &Rc<Self>, mem: &Rc<Mem>, mapping: &Mapping, order: EnqueueOptions) -> EnqueueResult {
        let command = Command { call: "clEnqueueUnmapMemObject", kind: CL_COMMAND_UNMAP_MEM_OBJECT };
        if !Rc::ptr_eq(mem, &mapping.mem) {
            return Err(Error::value("mapped", "must be a mapping of that memory object"));
        }
        self.check_owns_all(command.call, &[mem])?;
        mapping.check_mapped(command.call)?;
        let wait_for = [order.wait_for, std::slice::from_ref(&mapping.ready)].concat();
        let enqueue = unmap_command(mapping.target.clone(), mapping.placement.clone());
        let event = self.submit(command, EnqueueOptions { wait_for: &wait_for, ..order }, enqueue)?;
        mapping.mapped.set(false);
        Ok(event)
    }
}

/// Returns the closure that enqueues an unmap.
fn unmap_command(mem: Rc<Mem>, placement: Rc<Cell<Placement>>) -> impl Fn(&EnqueueArgs) -> Result<()> {
    // SAFETY: it is sent once, and only after a map that the driver took, so the pointer is the driver's.
    move |args| unsafe {
        // The list holds the map's event while that is unfinished. A failure shows when its command is reaped.
        if mem.context.quirks().refuses_early_unmaps && args.wait_count > 0 {
            let _ = call!(clWaitForEvents(args.wait_count, args.wait_list));
        }
        enqueue!(args, clEnqueueUnmapMemObject(mem.raw(), placement.get().start.cast()))
    }
}

impl Mapping {
    /// Fails if the memory has been unmapped.
    fn check_mapped(&self, call: &'static str) -> Result<()> {
        if self.mapped.get() {
            Ok(())
        } else {
            Err(Error::failed(call, CL_INVALID_OPERATION, "the memory is not mapped"))
        }
    }
}

impl HostAccess for Mapping {
    fn size(&self) -> usize {
        self.extent.iter().product()
    }

    fn runs(&self, offset: usize, length: usize, writing: bool, visit: &mut dyn FnMut(*mut u8, usize)) -> Result<()> {
        check_writable(self.flags, writing)?;
        // The wait can run callbacks, which may unmap.
        self.ready.wait()?;
        self.check_mapped(if writing { "write" } else { "read" })?;
        let Placement { start, skipped, row_pitch, slice_pitch } = self.placement.get();
        let start = start.wrapping_add(skipped);
        let [width, height, _] = self.extent;
        let end = offset + length;
        let mut position = offset;
        while position < end {
            let column = position % width;
            let row = position / width % height;
            let slice = position / width / height;
            let run_length = (width - column).min(end - position);
            visit(start.wrapping_add(slice * slice_pitch + row * row_pitch + column), run_length);
            position += run_length;
        }
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.mapped.get() {
            // This fails only where the map did, or the device is lost.
            let _ = self.queue.unmap(&self.mem, self, EnqueueOptions::default());
        }
    }
}
