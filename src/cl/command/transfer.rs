//! Reads and writes, which move bytes between the host and a memory object.

use super::window::{Part, TransferRegion};
use crate::cl::driver::{Error, Result, sys::*, zeroed};
use crate::cl::memory::{Mem, Triple};
use crate::cl::queue::{EnqueueOptions, EnqueueResult, HostMemory, Queue};
use std::rc::Rc;

/// A caller's slice, borrowed for the duration of one blocking command.
struct Borrowed {
    start: *mut u8,
    size: usize,
}

// SAFETY: only `read_now` and `write_now` make one, and their command has ended or never began when they return.
unsafe impl HostMemory for Borrowed {
    fn start(&self) -> *mut u8 {
        self.start
    }

    fn size(&self) -> usize {
        self.size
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

impl Queue {
    /// Fails unless all the memory objects belong to this queue's context.
    pub(in crate::cl) fn check_owns_all(&self, call: &'static str, mems: &[&Rc<Mem>]) -> Result<()> {
        mems.iter().try_for_each(|mem| self.context.check_owns(call, &mem.context, "memory object"))
    }

    /// Enqueues a read that fills all of `host`, with zeros in any gaps. Nothing else may use `host` until the command
    /// has succeeded.
    pub fn read(
        self: &Rc<Self>,
        window: TransferRegion,
        host: Rc<dyn HostMemory>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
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

    /// Enqueues a write from `host`, which is kept alive until the command ends.
    pub fn write(
        self: &Rc<Self>,
        window: TransferRegion,
        host: Rc<dyn HostMemory>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        // The caller may leave out the padding after an image's last row. The driver then gets a padded copy.
        let optional = if let Part::Image { last_padding, .. } = window.part { last_padding } else { 0 };
        let needed = window.host_size - optional;
        let given = host.size();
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

    /// Reads into a slice, and waits.
    pub fn read_now(self: &Rc<Self>, window: TransferRegion, out: &mut [u8]) -> Result<()> {
        let host = Rc::new(Borrowed { start: out.as_mut_ptr(), size: out.len() });
        self.read(window, host, EnqueueOptions::BLOCKING)?;
        Ok(())
    }

    /// Writes from a slice, and waits.
    pub fn write_now(self: &Rc<Self>, window: TransferRegion, data: &[u8]) -> Result<()> {
        let host = Rc::new(Borrowed { start: data.as_ptr().cast_mut(), size: data.len() });
        self.write(window, host, EnqueueOptions::BLOCKING)?;
        Ok(())
    }

    /// Enqueues a read or a write whose host memory has been checked.
    fn transfer(
        self: &Rc<Self>,
        mut window: TransferRegion,
        writing: bool,
        host: Rc<dyn HostMemory>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = window.command(writing);
        self.check_owns_all(command.call, &[&window.mem])?;
        if window.host_size == 0 {
            return self.submit_no_op(command, order);
        }
        if let Part::Image { origin, tight_size, .. } = window.part
            && let Some((mem, offset)) = self.backing_buffer(&window.mem, origin)
        {
            window = TransferRegion { mem, part: Part::Linear { offset }, host_size: tight_size };
        }
        // SAFETY: `read` and `write` checked the size, and the closure keeps the memory.
        self.submit(command, order, move |args| unsafe { window.enqueue(args, writing, host.start()) })
    }

    /// Returns the buffer behind a 1D image and the offset of the pixel at `origin`, if the command must address that
    /// buffer instead of the image. See `Quirks::misplaces_views`.
    pub(in crate::cl) fn backing_buffer(&self, image: &Mem, origin: Triple) -> Option<(Rc<Mem>, usize)> {
        let buffer = image.parent.as_ref()?;
        let shape = image.image_shape("image").ok()?;
        if shape.kind != CL_MEM_OBJECT_IMAGE1D_BUFFER || !self.device.quirks.misplaces_views {
            return None;
        }
        Some((buffer.clone(), origin[0] * shape.pixel_size))
    }
}
