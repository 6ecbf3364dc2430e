//! Large uploads through pinned memory. A driver copies pageable memory there with one thread, and that copy is
//! several times slower than the bus; here several threads fill one block while the other is on its way.

use super::mapping::Mapping;
use super::transfer::Window;
use crate::cl::device::Device;
use crate::cl::driver::{Result, sys::*};
use crate::cl::memory::{HostAccess, Mem};
use crate::cl::queue::{Event, HostMemory, Order, Queue};
use crate::os;
use std::rc::Rc;
use std::thread;

const BLOCK: usize = 32 << 20;
const MAX_THREADS: usize = 8;

pub struct Staging([Rc<Block>; 2]);

struct Block {
    _mapping: Mapping,
    start: *mut u8,
}

// SAFETY: the mapping keeps `BLOCK` bytes at `start`.
unsafe impl HostMemory for Block {
    fn start(&self) -> *mut u8 {
        self.start
    }

    fn size(&self) -> usize {
        BLOCK
    }
}

impl Block {
    fn new(queue: &Rc<Queue>) -> Result<Rc<Self>> {
        let mem = Mem::unwritten(&queue.context, CL_MEM_ALLOC_HOST_PTR, BLOCK)?;
        let mapping = queue.map_buffer(mem, CL_MAP_WRITE, 0, None, Order::BLOCKING)?;
        let mut start = std::ptr::null_mut();
        mapping.runs(0, BLOCK, true, &mut |run, _| start = run)?;
        Ok(Rc::new(Self { _mapping: mapping, start }))
    }
}

impl Staging {
    pub fn is_worth(device: &Device, bytes: usize) -> bool {
        bytes >= 4 * BLOCK && device.is_discrete_gpu()
    }

    pub fn new(queue: &Rc<Queue>) -> Result<Self> {
        Ok(Self([Block::new(queue)?, Block::new(queue)?]))
    }

    /// Writes `bytes` to the start of `mem`, and waits.
    pub fn upload(&self, queue: &Rc<Queue>, mem: &Rc<Mem>, bytes: &[u8]) -> Result<()> {
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        let mut in_flight: [Option<Rc<Event>>; 2] = [None, None];
        // The blocks must be free, and a wait behind a user event must fail before anything is sent.
        queue.finish()?;
        // The copying threads must not take PHP's signals either.
        let sent = os::shielded(|| {
            bytes.chunks(BLOCK).enumerate().try_for_each(|(number, chunk)| {
                let (block, previous) = (&self.0[number % 2], &mut in_flight[number % 2]);
                previous.take().map_or(Ok(()), |event| event.wait())?;
                // SAFETY: the block is mapped, is at least this long, and no command is using it.
                copy(chunk, unsafe { std::slice::from_raw_parts_mut(block.start, chunk.len()) }, threads);
                let window = Window::linear(mem, number * BLOCK, Some(chunk.len()), "bytes")?;
                *previous = queue.write(window, block.clone(), Order { wants_event: true, ..Order::default() })?;
                queue.flush()
            })
        });
        sent.and(queue.finish())
    }
}

fn copy(from: &[u8], to: &mut [u8], threads: usize) {
    let share = from.len().div_ceil(4 * threads);
    let parts = std::sync::Mutex::new(from.chunks(share).zip(to.chunks_mut(share)));
    let work = || {
        while let Some((from, to)) = parts.lock().ok().and_then(|mut parts| parts.next()) {
            to.copy_from_slice(from);
        }
    };
    thread::scope(|scope| {
        // Where no thread can be started, this one does it all.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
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
            super::copy(&from, &mut to, threads);
            assert_eq!(to, from);
        }
    }
}
