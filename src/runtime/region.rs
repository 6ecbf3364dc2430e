//! Slices of buffers. Unlike a sub-buffer, a slice can start at any byte.

use super::device_session::DeviceSession;
use super::pool::{PooledMem, padded_size};
use crate::cl::{EnqueueOptions, Error, Mem, Queue, Result, TransferRegion};
use once_cell::unsync::OnceCell;
use std::rc::Rc;

/// A range of bytes in a buffer.
pub struct Region {
    /// The buffer that the range lies in.
    pub whole: Rc<Mem>,
    pub offset: usize,
    pub size: usize,
    /// A memory object for just this range. It is created when it is first needed.
    own: OnceCell<Rc<Mem>>,
}

impl Region {
    /// Creates the region of a buffer's first `size` bytes. The buffer itself serves as its memory object.
    pub fn of(whole: Rc<Mem>, size: usize) -> Rc<Self> {
        Rc::new(Self { own: whole.clone().into(), whole, offset: 0, size })
    }

    /// Returns a range within this region. The caller has checked that it fits.
    pub fn part(self: &Rc<Self>, offset: usize, size: usize) -> Rc<Self> {
        if size == self.size {
            return self.clone();
        }
        Rc::new(Self { whole: self.whole.clone(), offset: self.offset + offset, size, own: OnceCell::new() })
    }

    /// Describes a range within this region for a read or a write.
    pub fn window(&self, offset: usize, size: usize) -> Result<TransferRegion> {
        TransferRegion::linear(&self.whole, self.offset + offset, Some(size), "data")
    }

    /// Returns a memory object for just this region. Fails if the device cannot have a sub-buffer here.
    #[inline]
    pub fn mem(&self) -> Result<Rc<Mem>> {
        self.own.get_or_try_init(|| self.whole.sub_buffer(0, self.offset, self.size)).cloned()
    }

    /// Returns a memory object that starts where the region does and may be longer, which is all that a kernel needs.
    #[inline]
    pub fn start(&self) -> Result<Rc<Mem>> {
        match self.mem() {
            Err(_) if self.offset == 0 || self.size == 0 => Ok(self.whole.clone()),
            outcome => outcome,
        }
    }

    /// Returns whether the two regions have any byte in common.
    fn overlaps(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.whole, &other.whole)
            && self.offset < other.offset + other.size
            && other.offset < self.offset + self.size
    }

    fn has_same_range(&self, other: &Self) -> bool {
        self.offset == other.offset && self.size == other.size
    }
}

/// The temporary copies that one launch uses for regions that cannot have a sub-buffer.
#[derive(Default)]
pub struct TemporaryCopies(Vec<TemporaryCopy>);

/// A temporary copy of one region.
struct TemporaryCopy {
    region: Rc<Region>,
    storage: PooledMem,
    /// Whether the kernel may write to it, so that it must be copied back.
    is_written: bool,
}

impl TemporaryCopies {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns a copy of the region for a kernel to use. Asking again for the same range gives the same copy.
    pub fn copy_of(&mut self, session: &DeviceSession, region: &Rc<Region>, is_written: bool) -> Result<Rc<Mem>> {
        for copy in &mut self.0 {
            if copy.region.overlaps(region) && copy.region.has_same_range(region) {
                copy.is_written |= is_written;
                return Ok(copy.storage.mem.clone());
            }
        }
        let storage = session.pooled_buffer(padded_size(region.size, session.device().max_allocation))?;
        let mem = storage.mem.clone();
        let buffers = [region.whole.clone(), mem.clone()];
        session.queue.copy(buffers, [region.offset, 0], Some(region.size), EnqueueOptions::default())?;
        self.0.push(TemporaryCopy { region: region.clone(), storage, is_written });
        Ok(mem)
    }

    /// Refuses another of the launch's arguments if it and a copy would miss each other's writes.
    pub fn check_no_overlap(&self, other: &Region, is_written: bool) -> Result<()> {
        let clashes = |copy: &TemporaryCopy| {
            let either_is_written = copy.is_written || is_written;
            either_is_written && copy.region.overlaps(other) && !copy.region.has_same_range(other)
        };
        if self.0.iter().any(clashes) {
            let alignment = other.whole.context.sub_buffer_alignment();
            let message = format!(
                "must not let the kernel write to overlapping slices, unless they start at multiples of {alignment} bytes; \
                pass the whole buffer and an offset instead"
            );
            return Err(Error::value("args", message));
        }
        Ok(())
    }

    /// Copies what the kernel wrote back to the regions. Call it after the launch.
    pub fn write_back(self, queue: &Rc<Queue>) -> Result<()> {
        for TemporaryCopy { region, storage, is_written } in self.0 {
            if is_written {
                let buffers = [storage.mem.clone(), region.whole.clone()];
                queue.copy(buffers, [0, region.offset], Some(region.size), EnqueueOptions::default())?;
            }
        }
        Ok(())
    }
}
