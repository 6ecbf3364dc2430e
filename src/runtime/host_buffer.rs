//! The memory of arrays on the host. Large blocks are pooled, since fresh pages cost more than filling them does.

use super::pool::{SLACK, padded_size};
use crate::cl::{Error, HostReservation, Result, check_unchanged, stats, sys::CL_OUT_OF_HOST_MEMORY};
use crate::os::{self, FilePages, MappedFile, Pages};
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// The bytes that can be read past a buffer's end. The host's loops work on whole chunks.
const OVERRUN: usize = host_kernels::CHUNK * size_of::<f64>();
/// Smaller buffers come straight from `malloc()`, which keeps a pool of its own.
const MIN_POOLED: usize = 32 << 10;
const MAX_POOLED_BLOCKS: usize = 64;
/// What a limit on the process must still leave for PHP and for our own small allocations, which cannot fail softly.
const SPARE: usize = 16 << 20;

/// The free blocks of the whole process, with the oldest first. It is never waited for, so a fork cannot leave it stuck.
static POOL: Mutex<Vec<Block>> = Mutex::new(Vec::new());

/// An allocation that counts against `opencl.memory_limit`.
struct Block {
    pages: Pages,
    reservation: HostReservation,
}

enum Backing {
    /// It is `None` only while the buffer is dropped.
    Block(Option<Block>),
    File {
        file: Arc<MappedFile>,
        _pages: FilePages,
    },
}

/// Bytes on the host, aligned for any number. A new buffer holds whatever was there before, so its maker must write all
/// that a script could read.
pub struct HostBuffer {
    start: *mut u8,
    size: usize,
    backing: Backing,
}

// SAFETY: it owns its bytes, and writing through a shared reference takes unsafe code.
unsafe impl Send for HostBuffer {}
// SAFETY: as above.
unsafe impl Sync for HostBuffer {}

impl HostBuffer {
    /// Allocates exactly `size` bytes, or takes a free block of that size.
    #[inline]
    pub(super) fn new(size: usize) -> Result<Self> {
        let block = Block::new(size + OVERRUN)?;
        Ok(Self { start: block.pages.start().cast(), size, backing: Backing::Block(Some(block)) })
    }

    /// Maps a range of a file, with the slack that a device's kernels need after it. It counts against no limit,
    /// and the slack ends at `largest_buffer`.
    pub fn of_file(file: &Arc<MappedFile>, bytes: Range<usize>, largest_buffer: usize) -> Result<Self> {
        let size = (bytes.len() + SLACK).min(largest_buffer).max(bytes.len());
        let pages = file.map(bytes, SLACK + OVERRUN).map_err(|error| {
            Error::failed("mmap", CL_OUT_OF_HOST_MEMORY, format!("{}: {error}", file.path.display()))
        })?;
        Ok(Self { start: pages.start().cast(), size, backing: Backing::File { file: file.clone(), _pages: pages } })
    }

    /// Returns the size to allocate for at least `bytes`, so that the block can serve other sizes later.
    pub(super) fn size_class(bytes: usize) -> usize {
        padded_size(bytes, usize::MAX)
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        self.start
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes are ours. They come from C, so they have some value even before they are written.
        unsafe { std::slice::from_raw_parts(self.start, self.size) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the reference is the only one.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.size) }
    }

    #[inline]
    pub fn file(&self) -> Option<&Arc<MappedFile>> {
        match &self.backing {
            Backing::File { file, .. } => Some(file),
            Backing::Block(_) => None,
        }
    }

    /// Fails if it maps a file that has been written to.
    #[inline]
    pub(super) fn check_file(&self) -> Result<()> {
        self.file().map_or(Ok(()), |file| check_unchanged("mmap", file))
    }

    /// Frees the blocks that no array uses.
    pub(super) fn empty_pool() {
        if let Ok(mut pool) = POOL.try_lock() {
            pool.clear();
        }
    }
}

impl Drop for HostBuffer {
    #[inline]
    fn drop(&mut self) {
        if self.size >= MIN_POOLED
            && let Backing::Block(block) = &mut self.backing
            && let Some(block) = block.take()
        {
            block.return_to_pool();
        }
    }
}

impl Block {
    #[inline]
    fn new(size: usize) -> Result<Self> {
        let is_large = size >= MIN_POOLED;
        if is_large {
            if let Some(block) = Self::from_pool(size) {
                return Ok(block);
            }
            check_room(size)?;
        }
        let reservation = HostReservation::new(size)?;
        match if is_large { Pages::unfilled(size) } else { Pages::small(size) } {
            Some(pages) => Ok(Self { pages, reservation }),
            None => Err(Error::failed("malloc", CL_OUT_OF_HOST_MEMORY, format!("{size} bytes were asked for"))),
        }
    }

    /// Takes the free block of this size that was used last, and so is likeliest to be in a cache.
    fn from_pool(size: usize) -> Option<Self> {
        let mut pool = POOL.try_lock().ok()?;
        let position = pool.iter().rposition(|block| block.reservation.bytes() == size)?;
        Some(pool.remove(position))
    }

    /// Adds the block to the pool, and frees the oldest ones if there are too many.
    fn return_to_pool(self) {
        let Ok(mut pool) = POOL.try_lock() else { return };
        pool.push(self);
        let mut held: usize = pool.iter().map(|block| block.reservation.bytes()).sum();
        let in_use = stats::HOST_BYTES.get().saturating_sub(held);
        // A server has many workers, so each keeps little beyond what its current work needs.
        let allowance = (os::memory_size() / 128).max(2 * in_use).min(os::memory_size() / 8);
        while held > allowance || pool.len() > MAX_POOLED_BLOCKS {
            held -= pool.remove(0).reservation.bytes();
        }
    }
}

/// Fails if `size` more bytes would not fit the machine, its container, or the process's `ulimit`.
pub fn check_room(size: usize) -> Result<()> {
    let total = stats::HOST_BYTES.get().saturating_add(size);
    let detail = match os::tightest_memory_limit() {
        _ if total > os::memory_size() => {
            format!("{total} bytes would be in use, and the machine has {}", os::memory_size())
        }
        Some(os::MemoryLimit { name, limit, used }) if used + size + SPARE.min(limit / 4) > limit => {
            format!("{size} bytes more would leave too little of {name}, which is {limit} with {used} in use")
        }
        _ => return Ok(()),
    };
    Err(Error::failed("malloc", CL_OUT_OF_HOST_MEMORY, detail))
}
