//! What the sessions of all threads have in common: a driver's context, built programs and remembered arrays.

use super::claim::Claim;
use super::lru::Lru;
use super::remembered::{OneOrSet, Remembered};
use super::source::Source;
use crate::cl::{Context, ContextHandle, Device, Program, Result, SharedProgram};
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub(super) type Memories = Lru<Vec<u8>, Arc<OneOrSet<Remembered>>>;

pub(super) struct SharedContext {
    pub context: ContextHandle,
    /// A program stays for as long as any thread's cache holds it.
    programs: Mutex<HashMap<Arc<Source>, Weak<SharedProgram>>>,
    remembered: Mutex<Memories>,
    is_lost: AtomicBool,
}

/// Those of the default contexts, each with whether its queues profile.
static DEFAULTS: Mutex<Vec<(bool, Arc<SharedContext>)>> = Mutex::new(Vec::new());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedContext {
    pub fn new(device: &Rc<Device>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            context: Context::new(vec![device.clone()], None, None, false)?.share(),
            programs: Mutex::default(),
            remembered: Mutex::default(),
            is_lost: AtomicBool::new(false),
        }))
    }

    /// The one that this process keeps for `device`.
    pub fn kept(device: &Rc<Device>, profiling: bool) -> Result<Arc<Self>> {
        let mut all = locked(&DEFAULTS);
        if let Some((_, shared)) = all.iter().find(|kept| kept.0 == profiling && kept.1.context.is_on(device)) {
            return Ok(shared.clone());
        }
        let shared = Self::new(device)?;
        all.push((profiling, shared.clone()));
        Ok(shared)
    }

    pub fn drop_kept() {
        locked(&DEFAULTS).clear();
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// Makes every thread start afresh, since a fault on one queue takes the whole context.
    pub fn abandon(&self) {
        self.is_lost.store(true, Relaxed);
        locked(&DEFAULTS).retain(|(_, shared)| !shared.is_lost());
        *self.remembered() = Lru::default();
    }

    pub fn remembered(&self) -> MutexGuard<'_, Memories> {
        locked(&self.remembered)
    }

    pub fn claim(&self, task: impl Hash, gives_up: impl Fn() -> bool) -> Claim {
        Claim::take((std::ptr::from_ref(self), task), gives_up)
    }

    /// A frozen program, built here unless another thread has it.
    pub fn program(&self, context: &Rc<Context>, source: &Arc<Source>) -> Result<Rc<Program>> {
        let _claim = source.is_self_contained.then(|| self.claim(source, || false));
        let known = locked(&self.programs).get(source).and_then(Weak::upgrade);
        if let Some(shared) = known {
            return Ok(Program::joining(context, shared));
        }
        let program = Program::from_source(context, &[&source.text]).map_err(|e| e.map_invalid(|i| i.of("source")))?;
        program.build(None, source.options.clone())?;
        program.freeze();
        if source.is_self_contained && !program.has_global_variables() {
            let mut programs = locked(&self.programs);
            programs.retain(|_, shared| shared.strong_count() > 0);
            programs.insert(source.clone(), Arc::downgrade(program.share()));
        }
        Ok(program)
    }
}
