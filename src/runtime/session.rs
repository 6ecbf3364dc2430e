//! What `OpenCL\Context` stands for: the host, and a device that is opened when some work first needs it.

use super::claim::Claim;
use super::device_session::{self, DeviceSession};
use super::host_buffer::HostBuffer;
use super::ledger::Ledger;
use super::pool::padded_size;
use super::profiling::SessionProfile;
use super::remembered::RememberedCache;
use super::shared::locked;
use super::storage::Storage;
use crate::cl::{Device, Error, Result, refuse_after_fork, sys::CL_DEVICE_NOT_AVAILABLE};
use crate::os;
use once_cell::unsync::OnceCell;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The values of `opencl.array_backend`.
#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Auto,
    Host,
    Device,
}

/// One thread's use of a context. Arrays that were made with `context:` have a pinned twin of the context's session.
pub struct Session {
    state: Rc<State>,
    /// Whether the session's arrays stay on the device.
    is_pinned: bool,
    /// For a pinned twin, the session that scripts see.
    original: Option<Rc<Session>>,
}

/// What a session shares with its twins.
struct State {
    choice: DeviceChoice,
    device: OnceCell<Rc<DeviceSession>>,
    /// Whether arrays have given up on the device, since there is none or it does not work.
    is_host_only: Cell<bool>,
    remembered: Arc<RememberedCache>,
    ledger: Ledger,
    profiles: RefCell<Vec<Weak<SessionProfile>>>,
}

/// The settings that choose a default context.
#[derive(Clone, PartialEq)]
pub struct DeviceChoice {
    /// A device's name or kind, or nothing for the best one.
    pub selector: Vec<u8>,
    pub is_profiling: bool,
}

thread_local! {
    static BACKEND: Cell<Backend> = const { Cell::new(Backend::Auto) };
    /// The default sessions, which outlive requests: one for each choice that a request has made.
    static DEFAULTS: RefCell<Vec<Rc<Session>>> = const { RefCell::new(Vec::new()) };
}

/// The arrays that the default sessions of all threads remember.
static DEFAULT_CACHES: Mutex<Vec<(DeviceChoice, Arc<RememberedCache>)>> = Mutex::new(Vec::new());

/// Sets `opencl.array_backend` for this thread.
pub fn set_backend(backend: Backend) {
    BACKEND.set(backend);
}

/// Making and telling apart.
impl Session {
    fn of(choice: DeviceChoice, device: OnceCell<Rc<DeviceSession>>, remembered: Arc<RememberedCache>) -> Rc<Self> {
        let is_pinned = device.get().is_some();
        let state = State {
            choice,
            device,
            is_host_only: Cell::new(false),
            remembered,
            ledger: Ledger::default(),
            profiles: RefCell::default(),
        };
        Rc::new(Self { state: Rc::new(state), is_pinned, original: None })
    }

    /// Creates a pinned session with a new context of its own.
    pub fn new(device: Rc<Device>, is_profiling: bool) -> Result<Rc<Self>> {
        let device = DeviceSession::new(device, is_profiling)?;
        Ok(Self::of(DeviceChoice { selector: Vec::new(), is_profiling }, device.into(), Arc::default()))
    }

    /// Returns this thread's default session. It opens no driver.
    pub fn default_for(choice: DeviceChoice) -> Rc<Self> {
        let is_usable = |session: &&Rc<Self>| session.state.choice == choice && !session.is_lost();
        if let Some(session) = DEFAULTS.with_borrow(|all| all.iter().find(is_usable).cloned()) {
            return session;
        }
        drop_lost();
        let mut caches = locked(&DEFAULT_CACHES);
        let position = caches.iter().position(|(other, _)| *other == choice).unwrap_or_else(|| {
            caches.push((choice.clone(), Arc::default()));
            caches.len() - 1
        });
        let session = Self::of(choice, OnceCell::new(), caches[position].1.clone());
        DEFAULTS.with_borrow_mut(|all| all.push(session.clone()));
        session
    }

    /// Returns the session for arrays that a script has put in this context by name.
    pub fn pinned(self: &Rc<Self>) -> Rc<Self> {
        if self.is_pinned {
            return self.clone();
        }
        Rc::new(Self { state: self.state.clone(), is_pinned: true, original: Some(self.clone()) })
    }

    #[inline]
    pub fn is_pinned(&self) -> bool {
        self.is_pinned
    }

    /// Returns the session that is the payload of the script's `Context`.
    pub fn original(self: &Rc<Self>) -> Rc<Self> {
        self.original.as_ref().unwrap_or(self).clone()
    }

    /// Whether both are of one context.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }

    pub fn is_profiling(&self) -> bool {
        self.state.choice.is_profiling
    }

    fn is_lost(&self) -> bool {
        self.state.device.get().is_some_and(|device| device.is_lost())
    }
}

/// The device.
impl Session {
    /// Returns the device, and opens it first if need be. Where there is none, the error says what to install.
    #[inline]
    pub fn open(&self) -> Result<&Rc<DeviceSession>> {
        self.state.device.get_or_try_init(|| {
            let DeviceChoice { selector, is_profiling } = &self.state.choice;
            let device = DeviceSession::default_for(Device::choose(selector)?, *is_profiling)?;
            for profile in self.profiles() {
                profile.watch(&device)?;
            }
            Ok(device)
        })
    }

    /// As `open`, but a machine without a usable device is no error, unless the settings name one.
    pub fn try_open(&self) -> Result<Option<&Rc<DeviceSession>>> {
        if self.state.is_host_only.get() && self.state.device.get().is_none() {
            return Ok(None);
        }
        match self.open() {
            Ok(device) => Ok(Some(device)),
            Err(error) if !self.state.choice.selector.is_empty() && !os::is_forked() => Err(error),
            Err(_) => {
                self.give_up_on_device();
                Ok(None)
            }
        }
    }

    /// Opens the device, unless that fails or this is a forked child.
    pub fn open_if_allowed(&self) -> Option<&DeviceSession> {
        if os::is_forked() { None } else { self.open().ok().map(Rc::as_ref) }
    }

    /// Returns the device if it is open.
    #[inline]
    pub fn if_open(&self) -> Option<&Rc<DeviceSession>> {
        self.state.device.get()
    }

    /// Returns the device, for work that has been placed on it.
    #[inline]
    pub fn opencl(&self) -> &DeviceSession {
        self.if_open().expect("the device is opened before work is placed on it")
    }

    /// Leaves to the host all work that nobody has asked the device for.
    pub fn give_up_on_device(&self) {
        self.state.is_host_only.set(true);
    }

    /// Returns where this session's arrays run. For `Device` the device is open afterwards.
    #[inline]
    pub fn backend(&self) -> Result<Backend> {
        match BACKEND.get() {
            Backend::Host => Ok(Backend::Host),
            Backend::Device => self.open().map(|_| Backend::Device),
            Backend::Auto if self.is_pinned && self.try_open()?.is_some() => Ok(Backend::Device),
            Backend::Auto if self.state.is_host_only.get() || os::is_forked() => Ok(Backend::Host),
            Backend::Auto => Ok(Backend::Auto),
        }
    }

    /// Opens the device for a script's OpenCL C expression over arrays, which the host cannot run.
    pub fn open_for_expression(&self) -> Result<()> {
        if BACKEND.get() == Backend::Host {
            let detail = "an expression in OpenCL C needs a device, and opencl.array_backend is host";
            return Err(Error::failed("clBuildProgram", CL_DEVICE_NOT_AVAILABLE, detail));
        }
        self.open()?;
        refuse_after_fork("clBuildProgram")
    }

    /// Returns the device if it is open, and arrays may run on it.
    #[inline]
    pub fn array_device(&self) -> Option<&Rc<DeviceSession>> {
        let is_allowed = match BACKEND.get() {
            Backend::Host => false,
            Backend::Auto if !self.is_pinned => !os::is_forked(),
            _ => self.backend().is_ok(),
        };
        self.if_open().filter(|_| is_allowed)
    }

    /// Returns the device if it may have work in its queue.
    #[inline]
    fn busy_device(&self) -> Option<&Rc<DeviceSession>> {
        let is_left_to_parent = os::is_forked() && self.array_device().is_none();
        self.if_open().filter(|_| !is_left_to_parent)
    }

    /// Waits for all work. The host's has always ended.
    pub fn finish(&self) -> Result<()> {
        self.busy_device().map_or(Ok(()), |device| device.queue.finish())
    }

    /// Starts all work. Some drivers start nothing until they are told to.
    #[inline]
    pub fn flush(&self) -> Result<()> {
        self.busy_device().map_or(Ok(()), |device| device.queue.flush())
    }

    pub fn ledger(&self) -> &Ledger {
        &self.state.ledger
    }
}

/// Memory.
impl Session {
    /// Returns the bytes of the memory that arrays have to share.
    #[inline]
    pub fn memory_size(&self) -> usize {
        self.array_device().map_or_else(os::memory_size, |device| device.device().global_memory)
    }

    /// Returns the bytes of the largest array that there can be.
    pub fn largest_array(&self) -> usize {
        match self.backend() {
            Ok(Backend::Device) => self.opencl().device().max_allocation,
            _ => os::memory_size(),
        }
    }

    /// Returns memory of at least `bytes`, with arbitrary contents. It is taken on the side that uses it first.
    #[inline]
    pub fn allocate(&self, bytes: usize) -> Rc<Storage> {
        Storage::new(padded_size(bytes, self.largest_buffer()))
    }

    /// Returns the bytes that the device allows in one buffer, as far as that is known.
    #[inline]
    pub fn largest_buffer(&self) -> usize {
        self.if_open().map_or(usize::MAX, |device| device.device().max_allocation)
    }

    /// Returns the device's constant table that is cached under `key`, and calls `make` first if there is none.
    pub fn table(&self, key: &[u8], make: impl FnOnce() -> Result<Rc<Storage>>) -> Result<Rc<Storage>> {
        if let Some(table) = self.opencl().cached_table(key).and_then(|table| table.downcast().ok()) {
            return Ok(table);
        }
        let table = make()?;
        self.opencl().keep_table(key, table.clone(), table.size)?;
        Ok(table)
    }

    pub fn remembered(&self) -> &RememberedCache {
        &self.state.remembered
    }

    /// Removes what is remembered under `key`, and returns whether there was anything.
    pub fn forget(&self, key: &[u8]) -> bool {
        let was_known = self.remembered().remove(key);
        if let Some(device) = self.if_open() {
            device.workspace.trim();
        }
        HostBuffer::empty_pool();
        was_known
    }
}

/// Profiles.
impl Session {
    /// Starts to time the session's work.
    pub fn start_profile(&self) -> Result<Rc<SessionProfile>> {
        let profile = Rc::new(SessionProfile::default());
        if let Some(device) = self.busy_device() {
            profile.watch(device)?;
        }
        self.state.profiles.borrow_mut().push(Rc::downgrade(&profile));
        Ok(profile)
    }

    fn profiles(&self) -> Vec<Rc<SessionProfile>> {
        let mut profiles = self.state.profiles.borrow_mut();
        profiles.retain(|profile| profile.strong_count() > 0);
        profiles.iter().filter_map(Weak::upgrade).collect()
    }

    /// Runs work on the host, and adds it to the running profiles under the name that `label` gives.
    #[inline]
    pub fn timed<T>(&self, label: impl FnOnce() -> String, work: impl FnOnce() -> T) -> T {
        if self.state.profiles.borrow().is_empty() {
            return work();
        }
        let start = Instant::now();
        let result = work();
        let seconds = start.elapsed().as_secs_f64();
        let name = label();
        for profile in self.profiles() {
            profile.record(&name, seconds);
        }
        result
    }
}

/// Drops the default sessions whose context is lost, with the arrays that would keep that context alive.
fn drop_lost() {
    let lost: Vec<_> = DEFAULTS.with_borrow_mut(|all| all.extract_if(.., |session| session.is_lost()).collect());
    for session in lost {
        session.remembered().clear();
    }
}

/// Cleans up at the end of a request, so that nothing of it keeps running and nothing is broken for the next.
pub fn end_request() {
    DEFAULTS.with_borrow(|sessions| {
        for session in sessions {
            // A request can end while a suspended fiber is within a profile.
            session.state.profiles.take();
        }
    });
    Claim::drop_all_of_this_thread();
    device_session::end_request();
    HostBuffer::empty_pool();
    drop_lost();
}

/// Releases the default sessions and contexts, when the module shuts down.
pub fn stop() {
    DEFAULTS.take();
    locked(&DEFAULT_CACHES).clear();
    device_session::stop();
    HostBuffer::empty_pool();
}
