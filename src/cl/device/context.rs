//! Contexts, and the memory that they account for.

use super::description::{Device, Feature};
use super::mailbox::{Mailbox, Report};
use super::platform::Platform;
use crate::cl::driver::{
    DEVICE_BYTES, Error, Info, Kind, LiveHandle, Owned, Quirks, Raw, Result, count_device_bytes, finish_raw, sys::*,
    tables,
};
use crate::os;
use once_cell::unsync::OnceCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One thread's handle to an OpenCL context.
pub struct Context {
    /// A queue of our own, for zeroing new memory without touching the user's queues.
    internal_queue: OnceCell<Owned>,
    shared: ContextHandle,
    pub devices: Vec<Rc<Device>>,
    /// The property list, as `CL_CONTEXT_PROPERTIES` reports it.
    properties: Vec<Info>,
    /// Where the driver's error reports arrive, if the script asked for them.
    mailbox: Option<Mailbox>,
}

/// A reference to a context that can be passed to other threads. `Context::from_shared` makes it usable there.
#[derive(Clone)]
pub struct ContextHandle(Arc<Handle>);

/// The part of a context that all threads share.
struct Handle {
    owned: Owned,
    /// The address of its first device.
    device: usize,
    /// The bytes of device memory that are reserved in the context.
    allocated: AtomicUsize,
    _live: LiveHandle,
}

impl ContextHandle {
    /// Returns whether `device` is the context's first device.
    pub fn is_on(&self, device: &Device) -> bool {
        self.0.device == device.raw.addr()
    }
}

/// An amount of device memory that counts against its context and the process until it is dropped.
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
    /// Creates a context for devices of one platform. `user_sync` is `CL_CONTEXT_INTEROP_USER_SYNC`, and
    /// `collect_reports` keeps the driver's error reports for `take_reports`.
    pub fn new(
        devices: Vec<Rc<Device>>,
        platform: Option<Rc<Platform>>,
        user_sync: Option<bool>,
        collect_reports: bool,
    ) -> Result<Rc<Self>> {
        let devices = Device::distinct(devices);
        let first = devices.first().ok_or_else(|| Error::value("device", "must not be empty"))?;
        let expected = platform.as_ref().unwrap_or(&first.platform);
        if let Some(foreign) = devices.iter().find(|device| !Rc::ptr_eq(&device.platform, expected)) {
            let detail = format!("{} is not on the platform {}", foreign.name, expected.name);
            return Err(Error::failed("clCreateContext", CL_INVALID_DEVICE, detail));
        }

        // The driver is always told the platform. `properties` holds only what the script passed.
        let mut raw_properties = vec![CL_CONTEXT_PLATFORM, expected.raw as isize];
        let mut properties = Vec::new();
        if let Some(platform) = platform {
            properties.extend([Info::Int(CL_CONTEXT_PLATFORM as i64), Info::Handle(platform)]);
        }
        if let Some(sync) = user_sync {
            raw_properties.extend([CL_CONTEXT_INTEROP_USER_SYNC, sync.into()]);
            properties.extend([Info::Int(CL_CONTEXT_INTEROP_USER_SYNC as i64), Info::Int(sync.into())]);
        }
        raw_properties.push(0);
        if !properties.is_empty() {
            properties.push(Info::Int(0));
        }

        let mailbox = collect_reports.then(Mailbox::open);
        let mailbox_id = mailbox.as_ref().map_or(0, |mailbox| mailbox.id);
        let user_data = std::ptr::without_provenance_mut(mailbox_id);
        let callback = collect_reports.then_some(Mailbox::deliver as _);
        let raws = Device::raws(&devices);
        let count = raws.len() as u32;
        // SAFETY: the properties end with a zero, the devices are live, and the new reference is ours.
        let owned = os::on_large_stack(|| unsafe {
            create!(clCreateContext(raw_properties.as_ptr(), count, raws.as_ptr(), callback, user_data))
                .map(|raw| Owned::new(Kind::Context, raw))
        })?;
        let handle = Handle { owned, device: raws[0].addr(), allocated: AtomicUsize::new(0), _live: LiveHandle::new() };
        let shared = ContextHandle(Arc::new(handle));
        Ok(Rc::new(Self { internal_queue: OnceCell::new(), shared, devices, properties, mailbox }))
    }

    /// Returns a reference that other threads can hold.
    pub fn share(&self) -> ContextHandle {
        self.shared.clone()
    }

    /// Creates this thread's handle to a shared context, whose only device is `device`.
    pub fn from_shared(shared: &ContextHandle, device: Rc<Device>) -> Rc<Self> {
        assert!(shared.is_on(&device));
        Rc::new(Self {
            internal_queue: OnceCell::new(),
            shared: shared.clone(),
            devices: vec![device],
            properties: Vec::new(),
            mailbox: None,
        })
    }

    pub(in crate::cl) fn raw(&self) -> Raw {
        self.shared.0.owned.raw()
    }

    /// Returns the bytes of device memory that all threads hold in this context.
    pub fn allocated(&self) -> usize {
        self.shared.0.allocated.load(Relaxed)
    }

    /// Implements `clGetContextInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::CONTEXT.query(name, self.raw(), info_getter!(clGetContextInfo(self.raw())), |id| match id {
            CL_CONTEXT_DEVICES => Some(Device::infos(&self.devices)),
            CL_CONTEXT_NUM_DEVICES => Some(Info::Int(self.devices.len() as i64)),
            CL_CONTEXT_PROPERTIES => Some(Info::List(self.properties.clone())),
            _ => None,
        })
    }

    /// Removes and returns the error reports that the driver has sent so far.
    pub fn take_reports(&self) -> Vec<Report> {
        self.mailbox.as_ref().map(Mailbox::take).unwrap_or_default()
    }

    /// Fails unless every device of the context has the feature.
    pub(in crate::cl) fn require(&self, call: &'static str, feature: Feature) -> Result<()> {
        self.devices.iter().try_for_each(|device| device.require(call, feature))
    }

    /// Fails unless `owner`, the context of the object that `what` names, is this one. Drivers check that unevenly, and
    /// read another driver's handle as their own.
    #[inline]
    pub fn check_owns(&self, call: &'static str, owner: &Context, what: &str) -> Result<()> {
        if std::ptr::eq(self, owner) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_CONTEXT, format!("the {what} belongs to another context")))
    }

    /// Fails unless `device` is one of the context's.
    pub(in crate::cl) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
        if self.devices.contains(device) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_DEVICE, format!("{} is not one of the context's devices", device.name)))
    }

    /// Returns `devices`, checked and without repeats, or all of the context's devices for `None`.
    pub(in crate::cl) fn choose(
        &self,
        call: &'static str,
        devices: Option<Vec<Rc<Device>>>,
    ) -> Result<Vec<Rc<Device>>> {
        let Some(devices) = devices else { return Ok(self.devices.clone()) };
        if devices.is_empty() {
            return Err(Error::value("devices", "must not be empty"));
        }
        for device in &devices {
            self.check_has(call, device)?;
        }
        Ok(Device::distinct(devices))
    }

    /// Accounts for an allocation of `bytes`. Fails if it would pass a limit of the device, of the process, or
    /// `opencl.memory_limit`.
    pub(in crate::cl) fn reserve(self: &Rc<Self>, call: &'static str, bytes: usize) -> Result<Reservation> {
        self.check_device_has_room(call, bytes)?;
        self.check_process_has_room(call, bytes)?;
        count_device_bytes(call, bytes)?;
        self.shared.0.allocated.fetch_add(bytes, Relaxed);
        Ok(Reservation { context: self.share(), bytes })
    }

    /// Fails if `bytes` is too much for one allocation, or for a device whose driver would not refuse it itself.
    fn check_device_has_room(&self, call: &'static str, bytes: usize) -> Result<()> {
        let largest = self.devices.iter().map(|device| device.max_allocation).max().unwrap_or(0);
        if bytes > largest {
            let detail = format!("{bytes} bytes were asked for, and the device allows {largest} in one allocation");
            return Err(Error::failed(call, CL_INVALID_BUFFER_SIZE, detail));
        }
        let device = &self.devices[0];
        let total = self.allocated() + bytes;
        if device.quirks.overcommits_memory && total > device.global_memory {
            let detail = format!("{total} bytes would be in use, and the device has {}", device.global_memory);
            return Err(Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
        }
        Ok(())
    }

    /// Fails if `bytes` more would bring the process too close to its `ulimit`.
    fn check_process_has_room(&self, call: &'static str, bytes: usize) -> Result<()> {
        /// The memory to leave for the driver. It aborts if it gets none, and its compiler needs this much.
        const SPARE: usize = 128 << 20;
        let Some(os::MemoryLimit { name, limit, used }) = self.process_limit() else { return Ok(()) };
        if used + bytes + SPARE.min(limit / 4) > limit {
            let detail =
                format!("{bytes} bytes more would leave too little of {name}, which is {limit} with {used} in use");
            return Err(Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
        }
        Ok(())
    }

    /// Returns the process's tightest memory limit, if the device's memory counts against it.
    pub(in crate::cl) fn process_limit(&self) -> Option<os::MemoryLimit> {
        if self.quirks().overcommits_memory { os::tightest_memory_limit() } else { None }
    }

    /// Returns the quirks of the context's driver, which all its devices share.
    #[inline]
    pub(in crate::cl) fn quirks(&self) -> &Quirks {
        &self.devices[0].quirks
    }

    /// Calls `enqueue` with the context's internal queue, and waits for its commands.
    pub(in crate::cl) fn run_internally(&self, enqueue: impl FnOnce(Raw) -> Result<()>) -> Result<()> {
        let queue = self.internal_queue.get_or_try_init(|| self.create_internal_queue())?;
        enqueue(queue.raw())?;
        finish_raw(queue.raw())
    }

    fn create_internal_queue(&self) -> Result<Owned> {
        // SAFETY: the device is one of this context's, and the new reference is ours.
        os::on_large_stack(|| unsafe {
            let raw = create!(clCreateCommandQueue(self.raw(), self.devices[0].raw, 0))?;
            Ok(Owned::new(Kind::Queue, raw))
        })
    }
}
