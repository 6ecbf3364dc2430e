//! Contexts, and the memory that they account for.

use super::description::{Device, Feature};
use super::mailbox::{Mailbox, Report};
use super::platform::Platform;
use crate::cl::driver::{
    DEVICE_BYTES, Error, Info, Kind, Live, Owned, Quirks, Raw, Result, finish_raw, sys::*, tables,
};
use crate::os;
use once_cell::unsync::OnceCell;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Context {
    /// A queue of our own, for zeroing new memory without touching the user's queues.
    housekeeping: OnceCell<Owned>,
    shared: ContextHandle,
    pub devices: Vec<Rc<Device>>,
    properties: Vec<Info>,
    mailbox: Option<Mailbox>,
}

/// What any thread can hold of a context.
#[derive(Clone)]
pub struct ContextHandle(Arc<Handle>);

struct Handle {
    owned: Owned,
    /// The address of its first device.
    device: usize,
    allocated: AtomicUsize,
    _live: Live,
}

impl ContextHandle {
    pub fn is_on(&self, device: &Device) -> bool {
        self.0.device == device.raw.addr()
    }
}

thread_local! {
    static MEMORY_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// From now on this thread allocates only while the whole process holds at most `bytes` of device memory.
pub fn limit_memory(bytes: usize) {
    MEMORY_LIMIT.set(bytes);
}

/// Device memory that counts against its context until dropped.
pub(in crate::cl) struct Reservation {
    context: ContextHandle,
    bytes: usize,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.context.0.allocated.fetch_sub(self.bytes, Relaxed);
        DEVICE_BYTES.subtract(self.bytes);
    }
}

impl Context {
    pub fn new(
        devices: Vec<Rc<Device>>,
        platform: Option<Rc<Platform>>,
        user_sync: Option<bool>,
        collect_reports: bool,
    ) -> Result<Rc<Self>> {
        let devices = Device::distinct(devices);
        let first = devices.first().ok_or_else(|| Error::value("device", "must not be empty"))?;
        let home = platform.as_ref().unwrap_or(&first.platform);
        if let Some(stranger) = devices.iter().find(|device| !Rc::ptr_eq(&device.platform, home)) {
            let detail = format!("{} is not on the platform {}", stranger.name, home.name);
            return Err(Error::failed("clCreateContext", CL_INVALID_DEVICE, detail));
        }
        let mut passed = vec![CL_CONTEXT_PLATFORM, home.raw as isize];
        let mut properties = Vec::new();
        if let Some(platform) = platform {
            properties.extend([Info::Int(CL_CONTEXT_PLATFORM as i64), Info::Handle(platform)]);
        }
        if let Some(sync) = user_sync {
            passed.extend([CL_CONTEXT_INTEROP_USER_SYNC, sync.into()]);
            properties.extend([Info::Int(CL_CONTEXT_INTEROP_USER_SYNC as i64), Info::Int(sync.into())]);
        }
        passed.push(0);
        if !properties.is_empty() {
            properties.push(Info::Int(0));
        }
        let mailbox = collect_reports.then(Mailbox::open);
        let number = std::ptr::without_provenance_mut(mailbox.as_ref().map_or(0, |mailbox| mailbox.0));
        let deliver = collect_reports.then_some(Mailbox::deliver as _);
        let raws = Device::raws(&devices);
        // SAFETY: the properties end with a zero, the devices are live, and the new reference is ours.
        let owned = os::isolated(|| unsafe {
            create!(clCreateContext(passed.as_ptr(), raws.len() as u32, raws.as_ptr(), deliver, number))
                .map(|raw| Owned::new(Kind::Context, raw))
        })?;
        let handle = Handle { owned, device: raws[0].addr(), allocated: AtomicUsize::new(0), _live: Live::new() };
        let shared = ContextHandle(Arc::new(handle));
        Ok(Rc::new(Self { housekeeping: OnceCell::new(), shared, devices, properties, mailbox }))
    }

    pub fn share(&self) -> ContextHandle {
        self.shared.clone()
    }

    /// This thread's way to a context that has only `device`.
    pub fn joining(shared: &ContextHandle, device: Rc<Device>) -> Rc<Self> {
        assert!(shared.is_on(&device));
        let (shared, devices) = (shared.clone(), vec![device]);
        Rc::new(Self { housekeeping: OnceCell::new(), shared, devices, properties: Vec::new(), mailbox: None })
    }

    pub(in crate::cl) fn raw(&self) -> Raw {
        self.shared.0.owned.raw()
    }

    /// The bytes of device memory that all threads hold in it.
    pub fn allocated(&self) -> usize {
        self.shared.0.allocated.load(Relaxed)
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::CONTEXT.answer(name, self.raw(), ask!(clGetContextInfo(self.raw())), |id| match id {
            CL_CONTEXT_DEVICES => Some(Device::infos(&self.devices)),
            CL_CONTEXT_NUM_DEVICES => Some(Info::Int(self.devices.len() as i64)),
            CL_CONTEXT_PROPERTIES => Some(Info::List(self.properties.clone())),
            _ => None,
        })
    }

    pub fn take_reports(&self) -> Vec<Report> {
        self.mailbox.as_ref().map(Mailbox::take).unwrap_or_default()
    }

    pub(in crate::cl) fn require(&self, call: &'static str, feature: Feature) -> Result<()> {
        self.devices.iter().try_for_each(|device| device.require(call, feature))
    }

    /// Drivers compare contexts unevenly, and read a handle from another driver as their own.
    #[inline]
    pub fn check_owns(&self, call: &'static str, owner: &Context, what: &str) -> Result<()> {
        if std::ptr::eq(self, owner) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_CONTEXT, format!("the {what} belongs to another context")))
    }

    pub(in crate::cl) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
        if self.devices.contains(device) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_DEVICE, format!("{} is not one of the context's devices", device.name)))
    }

    /// `devices`, checked and without repeats, or all of the context's.
    pub(in crate::cl) fn choose(
        &self,
        call: &'static str,
        devices: Option<Vec<Rc<Device>>>,
    ) -> Result<Vec<Rc<Device>>> {
        let Some(devices) = devices else { return Ok(self.devices.clone()) };
        if devices.is_empty() {
            return Err(Error::value("devices", "must not be empty"));
        }
        devices.iter().try_for_each(|device| self.check_has(call, device))?;
        Ok(Device::distinct(devices))
    }

    pub(in crate::cl) fn reserve(self: &Rc<Self>, call: &'static str, bytes: usize) -> Result<Reservation> {
        let largest = self.devices.iter().map(|device| device.max_allocation).max().unwrap_or(0);
        if bytes > largest {
            let detail = format!("{bytes} bytes were asked for, and the device allows {largest} in one allocation");
            return Err(Error::failed(call, CL_INVALID_BUFFER_SIZE, detail));
        }
        let (device, total) = (&self.devices[0], self.allocated() + bytes);
        if device.quirks.overcommits_memory && total > device.global_memory {
            let detail = format!("{total} bytes would be in use, and the device has {}", device.global_memory);
            return Err(Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
        }
        if let Some(os::MemoryLimit { name, limit, used }) = self.process_limit() {
            /// The driver aborts where it gets no memory, and its compiler needs this much.
            const SPARE: usize = 128 << 20;
            if used + bytes + SPARE.min(limit / 4) > limit {
                let detail =
                    format!("{bytes} bytes more would leave too little of {name}, which is {limit} with {used} in use");
                return Err(Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
            }
        }
        let limit = MEMORY_LIMIT.get();
        DEVICE_BYTES.add_within(bytes, limit).map_err(|total| {
            let detail = format!("{bytes} bytes more would make {total} in use, and opencl.memory_limit is {limit}");
            Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail)
        })?;
        self.shared.0.allocated.fetch_add(bytes, Relaxed);
        Ok(Reservation { context: self.share(), bytes })
    }

    /// A limit on the process that the device's memory counts against.
    pub(in crate::cl) fn process_limit(&self) -> Option<os::MemoryLimit> {
        self.quirks().overcommits_memory.then(os::tightest_memory_limit).flatten()
    }

    /// Those of its driver, which all its devices share.
    #[inline]
    pub(in crate::cl) fn quirks(&self) -> &Quirks {
        &self.devices[0].quirks
    }

    /// Runs `enqueue` on the context's own queue, and waits for it.
    pub(in crate::cl) fn keep_house(&self, enqueue: impl FnOnce(Raw) -> Result<()>) -> Result<()> {
        let queue = self.housekeeping.get_or_try_init(|| {
            // SAFETY: the device is one of this context's, and the new reference is ours.
            os::isolated(|| unsafe {
                create!(clCreateCommandQueue(self.raw(), self.devices[0].raw, 0)).map(|q| Owned::new(Kind::Queue, q))
            })
        })?;
        enqueue(queue.raw())?;
        finish_raw(queue.raw())
    }
}
