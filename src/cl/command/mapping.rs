//! Memory objects mapped into the host's address space.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{HostAccess, Mem, Triple, check_map_flags, check_writable, span};
use crate::cl::queue::{Command, Event, Order, Queue, Slot, Submitted};
use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

/// What the driver answers, which for a held command is known only later.
#[derive(Clone, Copy)]
struct Placement {
    start: *mut u8,
    /// Bytes after `start` that come before the part that was asked for.
    skipped: usize,
    row_pitch: usize,
    slice_pitch: usize,
}

/// Offsets count the mapped bytes alone: the driver's padding between an image's rows is skipped.
pub struct Mapping {
    queue: Rc<Queue>,
    mem: Rc<Mem>,
    /// What the driver mapped: `mem`, or the buffer behind it.
    target: Rc<Mem>,
    placement: Rc<Cell<Placement>>,
    pub ready: Rc<Event>,
    /// Bytes in a row, rows in a slice, and slices.
    pub extent: Triple,
    flags: u64,
    mapped: Cell<bool>,
}

impl Queue {
    pub fn map_buffer(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        flags: u64,
        offset: usize,
        size: Option<usize>,
        order: Order,
    ) -> Result<Mapping> {
        mem.check_buffer("buffer")?;
        let flags = check_map_flags(flags)?;
        let size @ 1.. = span(["offset", "size"], offset, size, mem.size)? else {
            return Err(Error::value("size", "must be greater than 0"));
        };
        let command = ("clEnqueueMapBuffer", CL_COMMAND_MAP_BUFFER);
        self.map(command, mem, flags, [size, 1, 1], order, move |s, mem| {
            // SAFETY: the range is checked.
            let start = unsafe {
                create!(clEnqueueMapBuffer(
                    s.queue,
                    mem.raw(),
                    s.blocking,
                    flags,
                    offset,
                    size,
                    s.wait_count,
                    s.wait_list,
                    s.event
                ))
            }?;
            Ok(Placement { start: start.cast(), skipped: 0, row_pitch: 0, slice_pitch: 0 })
        })
    }

    pub fn map_image(
        self: &Rc<Self>,
        mem: Rc<Mem>,
        flags: u64,
        mut origin: Triple,
        mut region: Triple,
        order: Order,
    ) -> Result<Mapping> {
        let shape = mem.image_shape("image")?;
        let flags = check_map_flags(flags)?;
        shape.check_region("origin", origin, region)?;
        let extent = [region[0] * shape.pixel_size, region[1], region[2]];
        if let Some((buffer, offset)) = self.buffer_behind(&mem, origin) {
            let mut mapping = self.map_buffer(buffer, flags, offset, Some(extent[0]), order)?;
            mapping.mem = mem;
            return Ok(mapping);
        }
        let from_first = shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && self.device.quirks.misplaces_1d_layers;
        let early_layers = if from_first { origin[1] } else { 0 };
        origin[1] -= early_layers;
        region[1] += early_layers;
        self.map(("clEnqueueMapImage", CL_COMMAND_MAP_IMAGE), mem, flags, extent, order, move |s, mem| {
            let (mut row, mut slice) = (0, 0);
            let (origin, region) = (origin.as_ptr(), region.as_ptr());
            // SAFETY: the region is checked.
            let start = unsafe {
                create!(clEnqueueMapImage(
                    s.queue,
                    mem.raw(),
                    s.blocking,
                    flags,
                    origin,
                    region,
                    &mut row,
                    &mut slice,
                    s.wait_count,
                    s.wait_list,
                    s.event
                ))
            }?;
            let row_pitch = if shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice != 0 { slice } else { row };
            Ok(Placement { start: start.cast(), skipped: early_layers * row_pitch, row_pitch, slice_pitch: slice })
        })
    }

    fn map(
        self: &Rc<Self>,
        command: Command,
        mem: Rc<Mem>,
        flags: u64,
        extent: Triple,
        order: Order,
        map: impl Fn(&Slot, &Mem) -> Result<Placement> + 'static,
    ) -> Result<Mapping> {
        self.check_owns_all(command.0, &[&mem])?;
        let placement = Rc::new(Cell::new(Placement { start: null_mut(), skipped: 0, row_pitch: 0, slice_pitch: 0 }));
        let (answer, target) = (placement.clone(), mem.clone());
        let enqueue = move |slot: &Slot| map(slot, &target).map(|placed| answer.set(placed));
        let undo = (CL_COMMAND_UNMAP_MEM_OBJECT, unmapping(mem.clone(), placement.clone()));
        let ready = self.submit_map(command, order, enqueue, undo)?;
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

    /// A blocking map can fail with an earlier command's error once the driver has mapped. The script then has nothing
    /// to unmap, so `undo`, a command's type and its enqueue, does it.
    pub(in crate::cl) fn submit_map(
        self: &Rc<Self>,
        command: Command,
        order: Order,
        map: impl Fn(&Slot) -> Result<()> + 'static,
        undo: (u32, impl Fn(&Slot) -> Result<()> + 'static),
    ) -> Result<Rc<Event>> {
        let mapped = Rc::new(Cell::new(false));
        let note = mapped.clone();
        let enqueue = move |slot: &Slot| map(slot).map(|()| note.set(true));
        let submitted = self.submit(command, Order { wants_event: true, ..order }, enqueue);
        if submitted.is_err() && mapped.get() {
            // The first error says more.
            let _ = self.send(undo.0, &[], false, false, Box::new(undo.1));
        }
        submitted?.ok_or_else(|| Error::failed(command.0, CL_MAP_FAILURE, ""))
    }

    pub fn unmap(self: &Rc<Self>, mem: &Rc<Mem>, mapping: &Mapping, order: Order) -> Submitted {
        let command = ("clEnqueueUnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT);
        if !Rc::ptr_eq(mem, &mapping.mem) {
            return Err(Error::value("mapped", "must be a mapping of that memory object"));
        }
        self.check_owns_all(command.0, &[mem])?;
        mapping.check_mapped(command.0)?;
        let wait_for = [order.wait_for, std::slice::from_ref(&mapping.ready)].concat();
        let enqueue = unmapping(mapping.target.clone(), mapping.placement.clone());
        let event = self.submit(command, Order { wait_for: &wait_for, ..order }, enqueue)?;
        mapping.mapped.set(false);
        Ok(event)
    }
}

fn unmapping(mem: Rc<Mem>, placement: Rc<Cell<Placement>>) -> impl Fn(&Slot) -> Result<()> {
    // SAFETY: it is sent once, and only after a map that the driver took, so the pointer is the driver's.
    move |slot| unsafe {
        // The list holds the map's event while that is unfinished. A failure shows when its command is reaped.
        if mem.context.quirks().refuses_early_unmaps && slot.wait_count > 0 {
            let _ = call!(clWaitForEvents(slot.wait_count, slot.wait_list));
        }
        enqueue!(slot, clEnqueueUnmapMemObject(mem.raw(), placement.get().start.cast()))
    }
}

impl Mapping {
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
        let (start, [width, height, _]) = (start.wrapping_add(skipped), self.extent);
        let mut position = offset;
        while position < offset + length {
            let (row, column) = (position / width, position % width);
            let run = (width - column).min(offset + length - position);
            visit(start.wrapping_add(row / height * slice_pitch + row % height * row_pitch + column), run);
            position += run;
        }
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.mapped.get() {
            // This fails only where the map did, or the device is lost.
            let _ = self.queue.unmap(&self.mem, self, Order::default());
        }
    }
}
