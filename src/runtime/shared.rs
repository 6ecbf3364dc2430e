//! What the sessions of all threads have in common: a driver's context and its built programs.

use super::claim::Claim;
use super::source::Source;
use crate::cl::{Context, ContextHandle, Device, Program, Result, SharedProgram};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A driver's context, with the caches that all its sessions share.
pub(super) struct SharedContext {
    pub context: ContextHandle,
    /// The built programs. Each stays for as long as any thread's own cache holds it.
    programs: Mutex<HashMap<Arc<Source>, Weak<SharedProgram>>>,
    /// Whether a fault has made the context unusable.
    is_lost: AtomicBool,
}

/// A context that the process keeps from request to request.
struct DefaultContext {
    /// Whether its sessions' queues have profiling enabled.
    profiling: bool,
    shared: Arc<SharedContext>,
}

static DEFAULTS: Mutex<Vec<DefaultContext>> = Mutex::new(Vec::new());

/// Locks a mutex, even if a thread has panicked while it held the lock.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedContext {
    /// Creates a context for `device`, with empty caches.
    pub fn new(device: &Rc<Device>) -> Result<Arc<Self>> {
        let context = Context::new(vec![device.clone()], None, None, false)?;
        Ok(Arc::new(Self { context: context.share(), programs: Mutex::default(), is_lost: AtomicBool::new(false) }))
    }

    /// Returns the process's default context for `device`, and creates it on first use.
    pub fn default_for(device: &Rc<Device>, profiling: bool) -> Result<Arc<Self>> {
        let mut defaults = locked(&DEFAULTS);
        for default in defaults.iter() {
            if default.profiling == profiling && default.shared.context.is_on(device) {
                return Ok(default.shared.clone());
            }
        }
        let shared = Self::new(device)?;
        defaults.push(DefaultContext { profiling, shared: shared.clone() });
        Ok(shared)
    }

    /// Lets go of all default contexts.
    pub fn drop_kept() {
        locked(&DEFAULTS).clear();
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// Marks the context as lost, so that every thread starts with a new one. A fault on one queue breaks the whole
    /// context.
    pub fn abandon(&self) {
        self.is_lost.store(true, Relaxed);
        locked(&DEFAULTS).retain(|default| !default.shared.is_lost());
    }

    /// Returns the built and frozen program for `source`. It is built here unless another thread has it already.
    pub fn program(&self, context: &Rc<Context>, source: &Arc<Source>) -> Result<Rc<Program>> {
        let _claim = source.is_self_contained.then(|| Claim::take((std::ptr::from_ref(self), source), || false));
        let known = locked(&self.programs).get(source).and_then(Weak::upgrade);
        if let Some(shared) = known {
            return Ok(Program::from_shared(context, shared));
        }
        let program = Program::from_source(context, &[&source.text]);
        let program = program.map_err(|error| error.map_invalid(|invalid| invalid.of("source")))?;
        program.build(None, source.options.clone())?;
        program.freeze();
        // A program's variables would carry values from one request to another, so such a program is not shared.
        if source.is_self_contained && !program.has_global_variables() {
            let mut programs = locked(&self.programs);
            programs.retain(|_, shared| shared.strong_count() > 0);
            programs.insert(source.clone(), Arc::downgrade(program.share()));
        }
        Ok(program)
    }
}
