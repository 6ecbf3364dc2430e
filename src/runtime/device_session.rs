//! An open device: a context with its queue and its caches.

use super::host_buffer::HostBuffer;
use super::lru::Lru;
use super::shared::SharedContext;
use super::source::Source;
use super::workspace::Workspace;
use crate::cl::{self, Context, Device, Kernel, Program, Queue, Result, sys::*};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// The limit of the program cache. Each program counts as its source's length, and as no less than
/// `MIN_PROGRAM_WEIGHT`.
const PROGRAM_CACHE_WEIGHT: usize = 16 << 20;
const MIN_PROGRAM_WEIGHT: usize = PROGRAM_CACHE_WEIGHT / 128;

/// One thread's use of a context that has a single device.
pub struct DeviceSession {
    /// The programs that scripts have built, by their source and options.
    programs: RefCell<Lru<Arc<Source>, Rc<Program>>>,
    /// The kernels of `OpenCL\Kernel` objects, which hold on to the arguments of their last run.
    kernels: RefCell<Vec<Weak<Kernel>>>,
    pub(super) workspace: Workspace,
    /// The session's only queue, which runs in order.
    pub queue: Rc<Queue>,
    pub(super) shared: Arc<SharedContext>,
}

thread_local! {
    /// Every live session of this thread.
    static SESSIONS: RefCell<Vec<Weak<DeviceSession>>> = const { RefCell::new(Vec::new()) };
    /// The default sessions, which outlive requests: one for each device that a request has had as its default.
    static DEFAULTS: RefCell<Vec<Rc<DeviceSession>>> = const { RefCell::new(Vec::new()) };
}

impl DeviceSession {
    /// Creates a session with a new context of its own.
    pub fn new(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        Self::from_shared(SharedContext::new(&device)?, device, profiling)
    }

    /// Creates a session, with a new queue, in an existing context.
    fn from_shared(shared: Arc<SharedContext>, device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let context = Context::from_shared(&shared.context, device);
        let flags = if profiling { CL_QUEUE_PROFILING_ENABLE } else { 0 };
        let queue = Queue::new(&context, None, flags, &[])?;
        let session = Rc::new(Self {
            programs: RefCell::default(),
            kernels: RefCell::default(),
            workspace: Workspace::default(),
            queue,
            shared,
        });
        SESSIONS.with_borrow_mut(|all| {
            all.retain(|session| session.strong_count() > 0);
            all.push(Rc::downgrade(&session));
        });
        Ok(session)
    }

    /// Returns this thread's default session for `device`. It lives in the default context that all threads share.
    pub fn default_for(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let is_usable = |session: &&Rc<Self>| {
            *session.device() == device && session.queue.is_profiling() == profiling && !session.is_lost()
        };
        if let Some(session) = DEFAULTS.with_borrow(|all| all.iter().find(is_usable).cloned()) {
            return Ok(session);
        }
        drop_lost();
        let session = Self::join_default_context(device, profiling).map_err(explain_lost_device)?;
        DEFAULTS.with_borrow_mut(|all| all.push(session.clone()));
        Ok(session)
    }

    /// Creates a session in the process's default context for `device`.
    fn join_default_context(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let shared = SharedContext::default_for(&device, profiling)?;
        let session = Self::from_shared(shared.clone(), device, profiling);
        if session.is_err() {
            // A context that gives no queue is of no use to the next request either.
            shared.abandon();
        }
        session
    }

    /// Returns whether a fault has made the context unusable. If it was on this session's queue, tells the other
    /// threads.
    pub(super) fn is_lost(&self) -> bool {
        if self.queue.is_lost() {
            self.shared.abandon();
        }
        self.shared.is_lost()
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.queue.context
    }

    pub fn device(&self) -> &Rc<Device> {
        &self.queue.device
    }

    /// Registers a script's kernel, so that `retry_after_freeing` can free the buffers that only its arguments still
    /// hold.
    pub fn register_kernel(&self, kernel: &Rc<Kernel>) {
        let mut kernels = self.kernels.borrow_mut();
        // Dead entries are removed only when the list would otherwise grow.
        if kernels.len() == kernels.capacity() {
            kernels.retain(|kernel| kernel.strong_count() > 0);
        }
        kernels.push(Rc::downgrade(kernel));
    }

    /// Builds a program, or returns the cached one if its source, includes and options are all the same.
    pub fn build(&self, source: Source) -> Result<Rc<Program>> {
        cl::refuse_after_fork("clBuildProgram")?;
        let must_paste = self.device().quirks.compiles_elsewhere && !source.options.snapshots.is_empty();
        let source = if must_paste { source.with_includes_pasted()? } else { source };
        if let Some(program) = self.programs.borrow_mut().get(&source) {
            return Ok(program);
        }
        let source = Arc::new(source);
        let program = self.shared.program(self.context(), &source)?;
        if program.is_shared() {
            let weight = (source.text.len() + source.options.weight()).max(MIN_PROGRAM_WEIGHT);
            self.programs.borrow_mut().insert(source, program.clone(), weight, PROGRAM_CACHE_WEIGHT);
        }
        Ok(program)
    }
}

/// Adds the cause to the error of a failed session, if a kernel's fault has stopped the device earlier.
fn explain_lost_device(error: cl::Error) -> cl::Error {
    if !cl::has_lost_a_queue() {
        return error;
    }
    let detail = "a kernel's fault has stopped the device, and its driver recovers only in a new process";
    error.map_failure(|failure| failure.detail = detail.into())
}

/// Runs `allocate`. If there was no room, frees what only pools and ended commands still hold, and runs it again.
pub fn retry_after_freeing<T>(allocate: impl Fn() -> Result<T>) -> Result<T> {
    match allocate() {
        Err(error) if error.is_out_of_memory() => {
            free_unused_memory()?;
            allocate()
        }
        outcome => outcome,
    }
}

/// Frees the memory that no script can reach any more, on the host and in every session of this thread.
fn free_unused_memory() -> Result<()> {
    let sessions: Vec<_> = SESSIONS.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
    // A forked child cannot call the drivers that its parent has opened.
    for session in sessions.iter().filter(|_| !crate::os::is_forked()) {
        session.queue.wait_until_idle()?;
        session.workspace.tables.take();
        session.workspace.trim();
        let kernels: Vec<_> = session.kernels.borrow().iter().filter_map(Weak::upgrade).collect();
        for kernel in &kernels {
            kernel.release_memory(|mem| Rc::strong_count(mem) == 1);
        }
    }
    HostBuffer::empty_pool();
    Ok(())
}

/// Drops the default sessions whose context is lost.
fn drop_lost() {
    DEFAULTS.with_borrow_mut(|all| all.retain(|session| !session.is_lost()));
}

/// Cleans up at the end of a request, so that nothing of it keeps running and nothing is broken for the next.
pub(super) fn end_request() {
    DEFAULTS.with_borrow(|sessions| {
        for session in sessions {
            session.workspace.trim();
        }
    });
    cl::end_profiles();
    cl::drain_all();
    drop_lost();
}

/// Releases the default sessions and contexts, when the module shuts down.
pub(super) fn stop() {
    DEFAULTS.take();
    SharedContext::drop_kept();
}
