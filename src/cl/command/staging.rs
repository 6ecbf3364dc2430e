//! Large uploads through pinned memory. A driver copies pageable memory there with one thread, and that copy is
//! several times slower than the bus; here several threads fill one block while the other is on its way.

use super::mapping::Mapping;
use super::window::TransferRegion;
use crate::cl::device::Device;
use crate::cl::driver::{Result, sys::*};
use crate::cl::memory::{HostAccess, Mem};
use crate::cl::queue::{EnqueueOptions, Event, HostMemory, Queue};
use crate::os;
use std::rc::Rc;
use std::thread;

/// The bytes in each pinned block.
const BLOCK_SIZE: usize = 32 << 20;
const MAX_THREADS: usize = 8;

/// Two blocks of pinned memory, which uploads use in turn.
pub struct Staging([Rc<Block>; 2]);

/// A block of pinned host memory: a `CL_MEM_ALLOC_HOST_PTR` buffer that stays mapped.
struct Block {
    _mapping: Mapping,
    start: *mut u8,
}

// SAFETY: the mapping keeps `BLOCK_SIZE` bytes at `start`.
unsafe impl HostMemory for Block {
    fn start(&self) -> *mut u8 {
        self.start
    }

    fn size(&self) -> usize {
        BLOCK_SIZE
    }
}

impl Block {
    /// Allocates a block, and maps it.
    fn new(queue: &Rc<Queue>) -> Result<Rc<Self>> {
        let mem = Mem::uninitialized(&queue.context, CL_MEM_ALLOC_HOST_PTR, BLOCK_SIZE)?;
        let mapping = queue.map_buffer(mem, CL_MAP_WRITE, 0, None, EnqueueOptions::BLOCKING)?;
        let mut start = std::ptr::null_mut();
        mapping.runs(0, BLOCK_SIZE, true, &mut |run, _| start = run)?;
        Ok(Rc::new(Self { _mapping: mapping, start }))
    }
}

impl Staging {
    /// Returns whether an upload of so many bytes is faster through pinned memory.
    pub fn is_worth(device: &Device, bytes: usize) -> bool {
        bytes >= 4 * BLOCK_SIZE && device.is_discrete_gpu()
    }

    pub fn new(queue: &Rc<Queue>) -> Result<Self> {
        Ok(Self([Block::new(queue)?, Block::new(queue)?]))
    }

    /// Writes `bytes` to the start of `mem`, and waits.
    pub fn upload(&self, queue: &Rc<Queue>, mem: &Rc<Mem>, bytes: &[u8]) -> Result<()> {
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        // The blocks must be free, and a wait behind a user event must fail before anything is sent.
        queue.finish()?;
        // The copying threads must not take PHP's signals either.
        let sent = os::with_signals_protected(|| self.send_chunks(queue, mem, bytes, threads));
        let finished = queue.finish();
        sent.and(finished)
    }

    /// Copies each chunk of `bytes` to a block once that is free, and enqueues its write.
    fn send_chunks(&self, queue: &Rc<Queue>, mem: &Rc<Mem>, bytes: &[u8], threads: usize) -> Result<()> {
        let mut last_writes: [Option<Rc<Event>>; 2] = [None, None];
        for (index, chunk) in bytes.chunks(BLOCK_SIZE).enumerate() {
            let block = &self.0[index % 2];
            let last_write = &mut last_writes[index % 2];
            if let Some(event) = last_write.take() {
                event.wait()?;
            }
            // SAFETY: the block is mapped, is at least this long, and no command is using it.
            let pinned = unsafe { std::slice::from_raw_parts_mut(block.start, chunk.len()) };
            parallel_copy(chunk, pinned, threads);
            let window = TransferRegion::linear(mem, index * BLOCK_SIZE, Some(chunk.len()), "bytes")?;
            *last_write = queue.write(
                window,
                block.clone(),
                EnqueueOptions { wants_event: true, ..EnqueueOptions::default() },
            )?;
            queue.flush()?;
        }
        Ok(())
    }
}

/// Copies a slice with up to so many threads, which take its parts one by one.
fn parallel_copy(from: &[u8], to: &mut [u8], threads: usize) {
    let part_size = from.len().div_ceil(4 * threads);
    let parts = std::sync::Mutex::new(from.chunks(part_size).zip(to.chunks_mut(part_size)));
    let next_part = || parts.lock().ok()?.next();
    let work = || {
        while let Some((from, to)) = next_part() {
            to.copy_from_slice(from);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // Where no thread can be started, this one does it all.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_is_copied_by_any_number_of_threads() {
        let from: Vec<u8> = (0..1001_u32).map(|n| (n % 251) as u8 + 1).collect();
        for threads in [1, 3, 8] {
            let mut to = vec![0; from.len()];
            super::parallel_copy(&from, &mut to, threads);
            assert_eq!(to, from);
        }
    }
}
