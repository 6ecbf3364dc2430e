//! The threads that share large work on the host.
//!
//! Work is cut into tasks by its size alone, so the results do not depend on how many threads there are. The calling
//! thread takes tasks too, and the others start only when there is first more than one task.

mod pool;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// What the program around us decides.
pub struct Hooks {
    /// Runs a function that starts threads, so that those threads receive no signals.
    pub without_signals: fn(&mut dyn FnMut()),
    /// Tells whether the calling thread's work should end. It is never called on one of our threads.
    pub is_out_of_time: fn() -> bool,
}

static HOOKS: OnceLock<Hooks> = OnceLock::new();

/// Sets the hooks. Only the first call counts.
pub fn set_hooks(hooks: Hooks) {
    HOOKS.get_or_init(|| hooks);
}

/// The error for work that was ended by the time limit. Its results are incomplete.
#[derive(Debug, PartialEq)]
pub struct OutOfTime;

pub type Result<T = ()> = std::result::Result<T, OutOfTime>;

/// Whether the job that has the pool has run out of time. This is how our own threads learn of it.
static IS_JOB_STOPPED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_OUR_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Fails if the time limit has passed. A task that may run long calls this now and then.
pub fn check_time() -> Result {
    let is_over = if IS_OUR_THREAD.get() {
        IS_JOB_STOPPED.load(Relaxed)
    } else {
        HOOKS.get().is_some_and(|hooks| (hooks.is_out_of_time)())
    };
    if is_over { Err(OutOfTime) } else { Ok(()) }
}

/// Calls `task` with each number below `count`, in any order and on any threads.
pub fn for_each(count: usize, task: &(dyn Fn(usize) -> Result + Sync)) -> Result {
    if count == 1 {
        return task(0);
    }
    let next = AtomicUsize::new(0);
    let has_failed = AtomicBool::new(false);
    let take_tasks = || {
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= count || has_failed.load(Relaxed) {
                return;
            }
            if check_time().and_then(|()| task(number)).is_err() {
                has_failed.store(true, Relaxed);
            }
        }
    };
    pool::run_on_threads(count, &take_tasks);
    if has_failed.into_inner() { Err(OutOfTime) } else { Ok(()) }
}

/// Calls `task` with the number of each part and the part itself, such as a chunk of a slice to write.
pub fn for_each_part<T: Send>(parts: impl Iterator<Item = T>, task: impl Fn(usize, T) -> Result + Sync) -> Result {
    let parts: Vec<_> = parts.map(|part| Mutex::new(Some(part))).collect();
    for_each(parts.len(), &|number| {
        let part = parts[number].lock().unwrap_or_else(PoisonError::into_inner).take();
        task(number, part.expect("each part is taken once"))
    })
}

/// Returns how many items make a task, if each takes about `nanoseconds`. A task must take long enough to pay for
/// handing it to another thread.
pub fn items_per_task(nanoseconds: usize) -> usize {
    const TASK_NANOSECONDS: usize = 20_000;
    (TASK_NANOSECONDS / nanoseconds.max(1)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_runs_once_also_in_nested_jobs() {
        for count in [0, 1, 2, 7, 1000] {
            let mut runs = vec![0; count];
            let run = |_, runs: &mut usize| {
                let inner = AtomicUsize::new(0);
                for_each(3, &|number| {
                    inner.fetch_add(number + 1, Relaxed);
                    Ok(())
                })?;
                *runs += inner.into_inner();
                Ok(())
            };
            assert_eq!(for_each_part(runs.iter_mut(), run), Ok(()));
            assert_eq!(runs, vec![6; count]);
        }
    }

    #[test]
    fn a_failure_or_a_panic_reaches_the_caller() {
        assert_eq!(for_each(100, &|number| if number == 50 { Err(OutOfTime) } else { Ok(()) }), Err(OutOfTime));
        let panics = || for_each(100, &|number| if number == 50 { panic!("in a task") } else { Ok(()) });
        assert!(std::panic::catch_unwind(panics).is_err());
        assert_eq!(for_each(100, &|_| Ok(())), Ok(()));
    }
}
