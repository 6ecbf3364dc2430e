//! The part of a buffer or an image that a read or a write covers.

use crate::cl::driver::{Result, sys::*};
use crate::cl::memory::{Mem, Pitches, Rect, Triple, span};
use crate::cl::queue::{Command, EnqueueArgs};
use std::rc::Rc;

/// A checked part of a memory object to read or write, and its layout in host memory.
pub struct TransferRegion {
    pub(super) mem: Rc<Mem>,
    pub(super) part: Part,
    /// The bytes that it spans in host memory, with any padding.
    pub host_size: usize,
}

/// The three ways to address a part of a memory object.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Linear {
        offset: usize,
    },
    Rect {
        device: Rect,
        host: Rect,
        region: Triple,
    },
    Image {
        origin: Triple,
        region: Triple,
        pitches: Pitches,
        /// The bytes of the pixels alone.
        tight_size: usize,
        /// The bytes of padding after the last row.
        last_padding: usize,
    },
}

impl TransferRegion {
    /// Describes a range of a buffer. `size_name` is the parameter that the size came from.
    pub fn linear(mem: &Rc<Mem>, offset: usize, size: Option<usize>, size_name: &'static str) -> Result<Self> {
        mem.check_buffer("buffer")?;
        mem.check_file("clEnqueueReadBuffer")?;
        let host_size = span(["offset", size_name], offset, size, mem.size)?;
        Ok(Self { mem: mem.clone(), part: Part::Linear { offset }, host_size })
    }

    /// Describes a block of rows in a buffer. Each array holds the buffer's value, then the host's.
    pub fn rect(mem: &Rc<Mem>, origins: [Triple; 2], region: Triple, pitches: [Pitches; 2]) -> Result<Self> {
        mem.check_buffer("buffer")?;
        let buffer_names = ["buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"];
        let host_names = ["host_origin", "host_row_pitch", "host_slice_pitch"];
        let device = Rect::new(buffer_names, origins[0], region, pitches[0])?;
        let host = Rect::new(host_names, origins[1], region, pitches[1])?;
        device.check_within(mem.size)?;
        Ok(Self { mem: mem.clone(), part: Part::Rect { device, host, region }, host_size: host.end })
    }

    /// Describes a region of an image. `pitches` are those of the host's memory.
    pub fn image(mem: &Rc<Mem>, origin: Triple, region: Triple, pitches: Pitches) -> Result<Self> {
        let shape = mem.image_shape("image")?;
        shape.check_region("origin", origin, region)?;
        let (host, pitches) = shape.host_layout(["row_pitch", "slice_pitch"], region, pitches)?;
        // The host's memory must have whole rows, since a driver may touch the padding after the last one.
        let last_padding = host.row - region[0] * shape.pixel_size;
        let part = Part::Image { origin, region, pitches, tight_size: shape.bytes_in(region), last_padding };
        let host_size = host.end + last_padding;
        Ok(Self { mem: mem.clone(), part, host_size })
    }

    /// Returns whether the host's memory has bytes that the transfer skips.
    pub(super) fn has_gaps(&self) -> bool {
        match self.part {
            Part::Linear { .. } => false,
            Part::Rect { region, .. } => region.iter().product::<usize>() != self.host_size,
            Part::Image { tight_size, .. } => tight_size != self.host_size,
        }
    }

    /// Returns the command that reads or writes this part.
    pub(super) fn command(&self, writing: bool) -> Command {
        match (self.part, writing) {
            (Part::Linear { .. }, false) => Command { call: "clEnqueueReadBuffer", kind: CL_COMMAND_READ_BUFFER },
            (Part::Linear { .. }, true) => Command { call: "clEnqueueWriteBuffer", kind: CL_COMMAND_WRITE_BUFFER },
            (Part::Rect { .. }, false) => {
                Command { call: "clEnqueueReadBufferRect", kind: CL_COMMAND_READ_BUFFER_RECT }
            }
            (Part::Rect { .. }, true) => {
                Command { call: "clEnqueueWriteBufferRect", kind: CL_COMMAND_WRITE_BUFFER_RECT }
            }
            (Part::Image { .. }, false) => Command { call: "clEnqueueReadImage", kind: CL_COMMAND_READ_IMAGE },
            (Part::Image { .. }, true) => Command { call: "clEnqueueWriteImage", kind: CL_COMMAND_WRITE_IMAGE },
        }
    }

    /// Makes the driver's call that reads or writes this part.
    ///
    /// # Safety
    /// `start` has `host_size` bytes that last as long as the command.
    pub(super) unsafe fn enqueue(&self, args: &EnqueueArgs, writing: bool, start: *mut u8) -> Result<()> {
        let mem = self.mem.raw();
        let blocking = args.blocking;
        let start = start.cast::<std::ffi::c_void>();
        // Each read function has the same parameters as its write function.
        macro_rules! read_or_write {
            ($read:ident, $write:ident, $($argument:expr),*) => {
                // SAFETY: the constructors checked the device side, and the caller vouches for the host's.
                unsafe {
                    if writing {
                        enqueue!(args, $write(mem, blocking, $($argument,)* start))
                    } else {
                        enqueue!(args, $read(mem, blocking, $($argument,)* start))
                    }
                }
            };
        }
        match self.part {
            Part::Linear { offset } => {
                read_or_write!(clEnqueueReadBuffer, clEnqueueWriteBuffer, offset, self.host_size)
            }
            Part::Rect { device, host, region } => read_or_write!(
                clEnqueueReadBufferRect,
                clEnqueueWriteBufferRect,
                device.origin.as_ptr(),
                host.origin.as_ptr(),
                region.as_ptr(),
                device.row,
                device.slice,
                host.row,
                host.slice
            ),
            Part::Image { origin, region, pitches, .. } => read_or_write!(
                clEnqueueReadImage,
                clEnqueueWriteImage,
                origin.as_ptr(),
                region.as_ptr(),
                pitches.row,
                pitches.slice
            ),
        }
    }
}
