//! The memory of an array, which may be on the host, on the device, or on both.
//!
//! Each side gets its copy when it first needs one. Arrays do not change, so the copies agree without bookkeeping. The
//! few writes to memory that is in use drop the other side's copy.

use super::device_session::{DeviceSession, retry_after_freeing};
use super::host_buffer::HostBuffer;
use super::pool::{self, PooledMem};
use super::shared::{SharedContext, locked};
use crate::cl::{Mem, Queue, Result, SharedMem, TransferRegion};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex, Weak};

/// After an upload the host keeps its copy only up to this size.
const MAX_KEPT_COPY: usize = 16 << 20;

pub struct Storage {
    /// The bytes of each copy, which are mostly a few more than were asked for.
    pub size: usize,
    host: RefCell<Option<Arc<HostBuffer>>>,
    device: RefCell<Option<DeviceCopy>>,
    /// Where other requests and threads find the copies, if the array is remembered.
    shared: RefCell<Option<Arc<SharedStorage>>>,
    /// Whether only this thread's arrays can see the memory, so that the last of them may overwrite it.
    is_private: Cell<bool>,
    /// The bytes in use, if the rest is reserved for appends.
    pub filled: Cell<Option<usize>>,
    /// The time that work on the host has lost, in seconds, because this memory was not on the device.
    pub rent: Cell<f32>,
    /// A few bytes of the device's copy, and the offset where they start. Whoever writes to memory in use must drop it.
    pub read_cache: RefCell<Option<(Vec<u8>, usize)>>,
    /// Whether all commands that write it are known to have ended, so that any queue may read it.
    pub is_written: Cell<bool>,
}

struct DeviceCopy {
    buffer: PooledMem,
    queue: Rc<Queue>,
}

/// What a user of a copy does to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// It may write a part, and keep the rest.
    Write,
}

/// The copies of a remembered array.
pub struct SharedStorage {
    size: usize,
    pub(super) is_mapped: bool,
    host: Mutex<Option<Arc<HostBuffer>>>,
    device: Mutex<Option<(SharedMem, Weak<SharedContext>)>>,
}

impl Storage {
    pub const SMALLEST: usize = pool::SMALLEST;
    pub const SLACK: usize = pool::SLACK;
    /// The size of the read cache. Reading so many bytes takes hardly longer than reading one.
    pub const READ_CACHE_SIZE: usize = 32 << 10;

    /// Makes memory of `size` bytes that is on neither side yet.
    #[inline]
    pub(super) fn new(size: usize) -> Rc<Self> {
        Rc::new(Self {
            size,
            host: RefCell::new(None),
            device: RefCell::new(None),
            shared: RefCell::new(None),
            is_private: Cell::new(true),
            filled: Cell::new(None),
            rent: Cell::new(0.0),
            read_cache: RefCell::new(None),
            is_written: Cell::new(false),
        })
    }

    /// Allocates at least `bytes` on the host, for the caller to fill before it calls `of_host`.
    #[inline]
    pub fn host_buffer(bytes: usize) -> Result<HostBuffer> {
        retry_after_freeing(|| HostBuffer::new(HostBuffer::size_class(bytes)))
    }

    #[inline]
    pub fn of_host(buffer: HostBuffer) -> Rc<Self> {
        let storage = Self::new(buffer.size());
        storage.is_private.set(buffer.file().is_none());
        storage.host.replace(Some(Arc::new(buffer)));
        storage
    }

    #[inline]
    pub fn is_on_host(&self) -> bool {
        self.host.borrow().is_some()
    }

    #[inline]
    pub fn is_on_device(&self) -> bool {
        self.device.borrow().is_some()
    }

    pub fn is_private(&self) -> bool {
        self.is_private.get()
    }

    pub fn is_remembered(&self) -> bool {
        self.shared.borrow().is_some()
    }

    pub fn is_mapped(&self) -> bool {
        self.host.borrow().as_ref().is_some_and(|buffer| buffer.file().is_some())
    }

    /// Returns the host's copy. It is allocated if need be, and filled from the device's if there is one.
    pub fn on_host(&self, access: Access) -> Result<Arc<HostBuffer>> {
        let known = self.host.borrow().clone();
        let buffer = match known {
            Some(buffer) => buffer,
            None => self.download()?,
        };
        buffer.check_file()?;
        if access == Access::Write {
            self.drop_device_copy()?;
        }
        Ok(buffer)
    }

    /// Returns the address of the host's copy, if there is one that can be read with no further check.
    #[inline]
    pub fn host_address(&self) -> Option<*mut u8> {
        let host = self.host.borrow();
        host.as_ref().filter(|buffer| buffer.file().is_none()).map(|buffer| buffer.start())
    }

    fn download(&self) -> Result<Arc<HostBuffer>> {
        let mut buffer = retry_after_freeing(|| HostBuffer::new(self.size))?;
        let shares_memory = self.device.borrow().as_ref().map(|copy| copy.queue.device.shares_host_memory);
        if shares_memory.is_some() {
            self.read(0, buffer.bytes_mut())?;
        }
        let buffer = Arc::new(buffer);
        self.host.replace(Some(buffer.clone()));
        if let Some(shared) = &*self.shared.borrow() {
            *locked(&shared.host) = Some(buffer.clone());
        } else if shares_memory == Some(true) {
            // Such a device can use the host's copy from now on.
            self.drop_device_copy()?;
        }
        Ok(buffer)
    }

    fn drop_device_copy(&self) -> Result<()> {
        // A kernel may still be reading the host's bytes through it.
        if let Some(copy) = &*self.device.borrow()
            && copy.buffer.mem.is_on_host()
            && !crate::os::is_forked()
        {
            copy.queue.wait_until_idle()?;
        }
        self.device.take();
        self.read_cache.take();
        Ok(())
    }

    /// Returns the device's copy. It is allocated if need be, and filled from the host's if there is one.
    #[inline]
    pub fn on_device(&self, session: &DeviceSession, access: Access) -> Result<Rc<Mem>> {
        if !self.is_on_device() {
            self.upload(session)?;
        }
        // Only private memory is ever written, whatever a kernel declares.
        if access == Access::Write && self.is_private() {
            self.host.take();
        }
        Ok(self.device.borrow().as_ref().expect("it was uploaded").buffer.mem.clone())
    }

    fn upload(&self, session: &DeviceSession) -> Result<()> {
        let shared = self.shared.borrow().clone();
        let known = shared.as_ref().and_then(|shared| shared.mem_in(session));
        let buffer = match known {
            Some(mem) => PooledMem::outside_pool(mem),
            None => self.new_device_buffer(session)?,
        };
        let is_copy = !buffer.mem.is_on_host();
        self.device.replace(Some(DeviceCopy { buffer, queue: session.queue.clone() }));
        self.is_written.set(false);
        if is_copy && self.size > MAX_KEPT_COPY && !self.is_mapped() {
            self.host.take();
        }
        if let Some(shared) = shared {
            // Other queues will read it.
            session.queue.finish()?;
            self.publish(&shared, Some(session));
        }
        Ok(())
    }

    /// Makes a buffer with the host's bytes, if there are any. A device that shares the host's memory needs no copy.
    fn new_device_buffer(&self, session: &DeviceSession) -> Result<PooledMem> {
        let Some(host) = self.host.borrow().clone() else { return session.pooled_buffer(self.size) };
        host.check_file()?;
        let context = session.context();
        let is_aligned = context.mapping_alignment().is_some_and(|bytes| host.start().addr().is_multiple_of(bytes));
        if is_aligned && self.size >= Self::READ_CACHE_SIZE && self.size <= session.device().max_allocation {
            // SAFETY: the buffer owns the bytes.
            let mem =
                unsafe { Mem::on_host(context, host.start().cast(), self.size, host.file().cloned(), host.clone()) };
            return mem.map(PooledMem::outside_pool);
        }
        let buffer = session.pooled_buffer(self.size)?;
        session.upload(&buffer.mem, host.bytes())?;
        Ok(buffer)
    }

    /// Copies bytes from offset `start` on, from whichever side has them. It waits for the device.
    pub fn read(&self, start: usize, out: &mut [u8]) -> Result<()> {
        if let Some(host) = &*self.host.borrow() {
            host.check_file()?;
            out.copy_from_slice(&host.bytes()[start..][..out.len()]);
        } else if let Some(copy) = &*self.device.borrow() {
            let region = TransferRegion::linear(&copy.buffer.mem, start, Some(out.len()), "size")?;
            copy.queue.read_now(region, out)?;
        } else {
            assert!(out.is_empty(), "memory is read before it is written");
        }
        Ok(())
    }

    /// Copies bytes to offset `start` of new memory: on the device if it has been put there, and otherwise on the host.
    pub fn write(&self, start: usize, bytes: &[u8]) -> Result<()> {
        if let Some(copy) = &*self.device.borrow() {
            let region = TransferRegion::linear(&copy.buffer.mem, start, Some(bytes.len()), "size")?;
            return copy.queue.write_now(region, bytes);
        }
        let buffer = self.on_host(Access::Write)?;
        assert!(start + bytes.len() <= buffer.size());
        // SAFETY: the range was checked, and no array reads the memory yet.
        unsafe { buffer.start().add(start).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    /// Fills new memory on the device from its start.
    pub fn write_on_device(&self, session: &DeviceSession, bytes: &[u8]) -> Result<()> {
        session.upload(&self.on_device(session, Access::Write)?, bytes)
    }

    /// Fails if the memory maps a file that has been written to.
    pub fn check_file(&self) -> Result<()> {
        self.host.borrow().as_ref().map_or(Ok(()), |buffer| buffer.check_file())
    }

    /// Notes that the memory is about to be written again.
    pub fn forget_contents(&self) {
        self.read_cache.take();
        self.is_written.set(false);
    }

    /// Keeps the memory from being overwritten or reused. Call it before anything but an array gets to hold a copy.
    pub fn make_public(&self) {
        self.is_private.set(false);
        if let Some(copy) = &mut *self.device.borrow_mut() {
            copy.buffer.leave_pool();
        }
    }

    /// Shares the memory with later requests and other threads. `session` is the one that has the device's copy, if any.
    pub fn share(&self, session: Option<&DeviceSession>) -> Arc<SharedStorage> {
        // Other threads read it from now on, so nothing may be appended in place.
        self.filled.take();
        let new = || {
            let is_mapped = self.is_mapped();
            Arc::new(SharedStorage { size: self.size, is_mapped, host: Mutex::default(), device: Mutex::default() })
        };
        let shared = self.shared.borrow_mut().get_or_insert_with(new).clone();
        self.publish(&shared, session);
        shared
    }

    /// Makes the shared copies the same as these.
    fn publish(&self, shared: &SharedStorage, session: Option<&DeviceSession>) {
        self.make_public();
        if let Some(copy) = &*self.device.borrow()
            && let Some(session) = session
        {
            *locked(&shared.device) = Some((copy.buffer.mem.share(), Arc::downgrade(&session.shared)));
        }
        *locked(&shared.host) = self.host.borrow().clone();
    }
}

impl SharedStorage {
    /// Returns the device's copy for this thread, if there is one in the session's context.
    fn mem_in(&self, session: &DeviceSession) -> Option<Rc<Mem>> {
        let device = locked(&self.device);
        let (mem, context) = device.as_ref()?;
        std::ptr::eq(context.as_ptr(), Arc::as_ptr(&session.shared)).then(|| Mem::from_shared(session.context(), mem))
    }

    /// Returns the memory for this thread. `open` gives the thread's device, and is called only if that has a copy.
    ///
    /// It is `None` if the only copy was in a context that has been lost, or is a mapped file that has been written to.
    pub fn recall<'a>(self: &Arc<Self>, open: impl FnOnce() -> Option<&'a DeviceSession>) -> Option<Rc<Storage>> {
        let storage = Storage::new(self.size);
        storage.host.replace(locked(&self.host).clone());
        let has_device_copy = locked(&self.device).is_some();
        if has_device_copy
            && let Some(session) = open()
            && let Some(mem) = self.mem_in(session)
        {
            let copy = DeviceCopy { buffer: PooledMem::outside_pool(mem), queue: session.queue.clone() };
            storage.device.replace(Some(copy));
        }
        storage.is_private.set(false);
        storage.shared.replace(Some(self.clone()));
        storage.check_file().ok()?;
        (storage.is_on_host() || storage.is_on_device()).then_some(storage)
    }
}
