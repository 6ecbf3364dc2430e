//! Contexts, the memory that they account for, and the errors that drivers report to them.

use super::device::Feature;
use super::driver::Raw;
use super::handle::{Kind, Owned};
use super::info::tables;
use super::stats::{DEVICE_BYTES, Live};
use super::sys::*;
use super::{Device, Error, Info, Platform, Queue, Result, process};
use once_cell::unsync::OnceCell;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Context {
    /// A queue of our own, for zeroing new memory without touching the user's queues.
    housekeeping: OnceCell<Owned>,
    owned: Owned,
    pub devices: Vec<Rc<Device>>,
    properties: Vec<Info>,
    mailbox: Option<Mailbox>,
    allocated: Cell<usize>,
    pub(super) device_queues: RefCell<Vec<Weak<Queue>>>,
    _live: Live,
}

/// A driver's error text and its private data.
pub type Report = (Vec<u8>, Vec<u8>);

/// Reports arrive on any thread, even after the context is gone, so the driver gets a number and not a pointer.
struct Mailbox(usize);

fn mailboxes() -> MutexGuard<'static, BTreeMap<usize, Vec<Report>>> {
    static MAILBOXES: Mutex<BTreeMap<usize, Vec<Report>>> = Mutex::new(BTreeMap::new());
    MAILBOXES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mailbox {
    fn open() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let number = NEXT.fetch_add(1, Relaxed);
        mailboxes().insert(number, Vec::new());
        Self(number)
    }

    unsafe extern "C" fn deliver(text: *const c_char, private: *const c_void, length: usize, number: *mut c_void) {
        const MAX_UNREAD: usize = 256;
        // Oclgrind passes the user data where the private data belongs.
        let (private, number) =
            if number.is_null() { (std::ptr::null(), private.addr()) } else { (private, number.addr()) };
        if let Some(reports) = mailboxes().get_mut(&number).filter(|r| r.len() < MAX_UNREAD && !text.is_null()) {
            // SAFETY: the driver passes a C string, and `length` bytes or null.
            reports.push(unsafe {
                let private = if private.is_null() { &[] } else { std::slice::from_raw_parts(private.cast(), length) };
                (CStr::from_ptr(text).to_bytes().into(), private.into())
            });
        }
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        // A driver's thread may have held the lock when the process forked.
        if process::refuse_after_fork("").is_ok() {
            mailboxes().remove(&self.0);
        }
    }
}

/// Device memory that counts against its context until dropped.
pub(super) struct Reservation {
    context: Rc<Context>,
    bytes: usize,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.context.allocated.update(|allocated| allocated - self.bytes);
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
            properties.extend([Info::Int(CL_CONTEXT_PLATFORM as i64), Info::Platform(platform)]);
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
        let owned = process::shielded(|| unsafe {
            create!(clCreateContext(passed.as_ptr(), raws.len() as u32, raws.as_ptr(), deliver, number))
                .map(|raw| Owned::new(Kind::Context, raw))
        })?;
        Ok(Rc::new(Self {
            housekeeping: OnceCell::new(),
            owned,
            devices,
            properties,
            mailbox,
            allocated: Cell::new(0),
            device_queues: RefCell::default(),
            _live: Live::new(),
        }))
    }

    pub(super) fn raw(&self) -> Raw {
        self.owned.raw()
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
        let mailbox = self.mailbox.as_ref().filter(|_| process::refuse_after_fork("").is_ok());
        mailbox.and_then(|mailbox| mailboxes().get_mut(&mailbox.0).map(std::mem::take)).unwrap_or_default()
    }

    pub(super) fn require(&self, call: &'static str, feature: Feature) -> Result<()> {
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

    pub(super) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
        if self.devices.contains(device) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_DEVICE, format!("{} is not one of the context's devices", device.name)))
    }

    /// `devices`, checked and without repeats, or all of the context's.
    pub(super) fn choose(&self, call: &'static str, devices: Option<Vec<Rc<Device>>>) -> Result<Vec<Rc<Device>>> {
        let Some(devices) = devices else { return Ok(self.devices.clone()) };
        if devices.is_empty() {
            return Err(Error::value("devices", "must not be empty"));
        }
        devices.iter().try_for_each(|device| self.check_has(call, device))?;
        Ok(Device::distinct(devices))
    }

    pub(super) fn reserve(self: &Rc<Self>, call: &'static str, bytes: usize) -> Result<Reservation> {
        let largest = self.devices.iter().map(|device| device.max_allocation).max().unwrap_or(0);
        if bytes > largest {
            let detail = format!("{bytes} bytes were asked for, and the device allows {largest} in one allocation");
            return Err(Error::failed(call, CL_INVALID_BUFFER_SIZE, detail));
        }
        // A CPU driver never says no: it takes host memory until the system kills the process.
        let (device, total) = (&self.devices[0], self.allocated.get() + bytes);
        if device.is_cpu() && total > device.global_memory {
            let detail = format!("{total} bytes would be in use, and the device has {}", device.global_memory);
            return Err(Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
        }
        self.allocated.set(total);
        DEVICE_BYTES.add(bytes);
        Ok(Reservation { context: self.clone(), bytes })
    }

    /// Runs `enqueue` on the context's own queue, and waits for it.
    pub(super) fn keep_house(&self, enqueue: impl FnOnce(Raw) -> Result<()>) -> Result<()> {
        let queue = self.housekeeping.get_or_try_init(|| {
            // SAFETY: the device is one of this context's, and the new reference is ours.
            process::shielded(|| unsafe {
                create!(clCreateCommandQueue(self.raw(), self.devices[0].raw, 0)).map(|q| Owned::new(Kind::Queue, q))
            })
        })?;
        enqueue(queue.raw())?;
        // SAFETY: a live queue.
        unsafe { call!(clFinish(queue.raw())) }
    }
}
