//! Lets one thread create something that all threads need, such as a built program, while the others wait for it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// A thread and a task. The task is a hash: two tasks with the same hash merely wait for each other.
#[derive(Clone, Copy, PartialEq)]
struct Entry {
    task: u64,
    thread: ThreadId,
}

/// The tasks that threads are working on, and those that they are waiting for.
struct Registry {
    working: Vec<Entry>,
    waiting: Vec<Entry>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { working: Vec::new(), waiting: Vec::new() });
/// Notified whenever a claim is released.
static RELEASED: Condvar = Condvar::new();

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    /// Returns the thread that is working on `task`.
    fn owner_of(&self, task: u64) -> Option<ThreadId> {
        let entry = self.working.iter().find(|entry| entry.task == task)?;
        Some(entry.thread)
    }

    /// Returns whether `thread` would wait for itself, directly or through other threads, if it waited for `task`.
    fn would_deadlock(&self, mut task: u64, thread: ThreadId) -> bool {
        for _ in 0..self.working.len() {
            let Some(owner) = self.owner_of(task) else { return false };
            if owner == thread {
                return true;
            }
            let Some(awaited) = self.waiting.iter().find(|entry| entry.thread == owner) else { return false };
            task = awaited.task;
        }
        false
    }
}

/// A lock on a task, which is released on drop. It holds `None` if the thread went ahead without the lock.
pub struct Claim(Option<u64>);

impl Claim {
    /// Claims `task`, after waiting for any other thread that has it. If that wait would deadlock, or once the caller
    /// `gives_up`, this returns without the lock and both threads do the work.
    pub(super) fn take(task: impl Hash, gives_up: impl Fn() -> bool) -> Self {
        const POLL_INTERVAL: Duration = Duration::from_millis(50);
        let task = BuildHasherDefault::<DefaultHasher>::new().hash_one(task);
        let entry = Entry { task, thread: thread::current().id() };
        let mut registry = registry();
        while registry.owner_of(task).is_some() {
            if registry.would_deadlock(task, entry.thread) || gives_up() {
                return Self(None);
            }
            registry.waiting.push(entry);
            (registry, _) = RELEASED.wait_timeout(registry, POLL_INTERVAL).unwrap_or_else(PoisonError::into_inner);
            registry.waiting.retain(|other| *other != entry);
        }
        registry.working.push(entry);
        Self(Some(task))
    }

    /// Releases every claim of this thread. A fiber that is never resumed would otherwise keep its claims.
    pub(super) fn drop_all_of_this_thread() {
        release(|_| true);
    }
}

/// Releases those of this thread's claims whose task `is_chosen`, and wakes the threads that wait.
fn release(is_chosen: impl Fn(u64) -> bool) {
    let this_thread = thread::current().id();
    let is_released = |entry: &mut Entry| entry.thread == this_thread && is_chosen(entry.task);
    let released = registry().working.extract_if(.., is_released).count();
    if released > 0 {
        RELEASED.notify_all();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(own_task) = self.0 {
            release(|task| task == own_task);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    #[test]
    fn one_of_many_threads_does_the_work() {
        let made = AtomicUsize::new(0);
        let work = || {
            let _claim = Claim::take("once", || false);
            if made.load(SeqCst) == 0 {
                thread::sleep(Duration::from_millis(20));
                made.fetch_add(1, SeqCst);
            }
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(work);
            }
        });
        assert_eq!(made.into_inner(), 1);
    }

    #[test]
    fn of_two_threads_that_need_each_other_one_does_not_wait() {
        let both = Barrier::new(2);
        let work = |first: &str, second: &str| {
            let _first = Claim::take(first, || false);
            both.wait();
            Claim::take(second, || false).0.is_some()
        };
        let [one, other] = thread::scope(|scope| {
            [scope.spawn(|| work("a", "b")), scope.spawn(|| work("b", "a"))].map(|thread| thread.join().unwrap())
        });
        assert_ne!(one, other);
    }
}
