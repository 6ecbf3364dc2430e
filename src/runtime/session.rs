//! A context with its queue and its caches: what `OpenCL\Context` stands for.

use super::claim::Claim;
use super::lru::Lru;
use super::shared::SharedContext;
use super::source::Source;
use super::workspace::Workspace;
use crate::cl::{self, Context, Device, Kernel, Program, Queue, Result, sys::*};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// Each cached program counts as its source's length, and as no less than `MIN_PROGRAM_WEIGHT`.
const PROGRAM_CACHE_WEIGHT: usize = 16 << 20;
const MIN_PROGRAM_WEIGHT: usize = PROGRAM_CACHE_WEIGHT / 128;

pub struct Session {
    programs: RefCell<Lru<Arc<Source>, Rc<Program>>>,
    /// Those of `OpenCL\Kernel` objects, which hold on to the arguments of their last run.
    kernels: RefCell<Vec<Weak<Kernel>>>,
    pub(super) workspace: Workspace,
    pub queue: Rc<Queue>,
    pub(super) shared: Arc<SharedContext>,
}

thread_local! {
    static SESSIONS: RefCell<Vec<Weak<Session>>> = const { RefCell::new(Vec::new()) };
    /// One for each device that a request has had as its default.
    static DEFAULTS: RefCell<Vec<Rc<Session>>> = const { RefCell::new(Vec::new()) };
}

impl Session {
    pub fn new(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        Self::joining(SharedContext::new(&device)?, device, profiling)
    }

    fn joining(shared: Arc<SharedContext>, device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let context = Context::joining(&shared.context, device);
        let queue = Queue::new(&context, None, if profiling { CL_QUEUE_PROFILING_ENABLE } else { 0 }, &[])?;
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

    /// The session that this thread keeps for `device`, in the context that the process keeps.
    pub fn kept(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let is_usable = |session: &&Rc<Self>| {
            *session.device() == device && session.queue.is_profiling() == profiling && !session.is_lost()
        };
        if let Some(session) = DEFAULTS.with_borrow(|all| all.iter().find(is_usable).cloned()) {
            return Ok(session);
        }
        drop_lost();
        let joined = SharedContext::kept(&device, profiling).and_then(|shared| {
            // A context that gives no queue is of no use to the next request either.
            Self::joining(shared.clone(), device, profiling).inspect_err(|_| shared.abandon())
        });
        let session = joined.map_err(|error| match cl::has_lost_a_queue() {
            true => error.amend(|failure| {
                failure.detail =
                    "a kernel's fault has stopped the device, and its driver recovers only in a new process".into();
            }),
            false => error,
        })?;
        DEFAULTS.with_borrow_mut(|all| all.push(session.clone()));
        Ok(session)
    }

    fn is_lost(&self) -> bool {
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

    /// Lets `reclaiming` take buffers from the kernel that nothing else holds.
    pub fn adopt(&self, kernel: &Rc<Kernel>) {
        let mut kernels = self.kernels.borrow_mut();
        if kernels.len() == kernels.capacity() {
            kernels.retain(|kernel| kernel.strong_count() > 0);
        }
        kernels.push(Rc::downgrade(kernel));
    }

    /// The built program, from the cache where all that went into it is the same.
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

/// Runs `allocate` once more if there was no room, after freeing what only pools and ended commands still hold.
pub fn reclaiming<T>(allocate: impl Fn() -> Result<T>) -> Result<T> {
    match allocate() {
        Err(error) if error.is_out_of_memory() => {
            for session in SESSIONS.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect::<Vec<_>>()) {
                session.queue.wait_until_idle()?;
                session.workspace.tables.take();
                session.workspace.trim();
                let kernels: Vec<_> = session.kernels.borrow().iter().filter_map(Weak::upgrade).collect();
                kernels.iter().for_each(|kernel| kernel.release_memory(|mem| Rc::strong_count(mem) == 1));
            }
            allocate()
        }
        outcome => outcome,
    }
}

fn drop_lost() {
    DEFAULTS.with_borrow_mut(|all| all.retain(|session| !session.is_lost()));
}

/// Leaves nothing of the request running, and nothing broken for the next.
pub fn end_request() {
    DEFAULTS.with_borrow(|all| all.iter().for_each(|session| session.workspace.trim()));
    Claim::drop_all_of_this_thread();
    cl::end_profiles();
    cl::drain_all();
    drop_lost();
}

pub fn stop() {
    DEFAULTS.take();
    SharedContext::drop_kept();
}
