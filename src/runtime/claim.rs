//! Lets one thread make what all of them need, while the others wait for it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// Each entry is the hash of a task, with a thread. Two tasks with one hash only wait for each other.
struct Board {
    making: Vec<(u64, ThreadId)>,
    waiting: Vec<(u64, ThreadId)>,
}

static BOARD: Mutex<Board> = Mutex::new(Board { making: Vec::new(), waiting: Vec::new() });
static CHANGED: Condvar = Condvar::new();

fn board() -> MutexGuard<'static, Board> {
    BOARD.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Board {
    fn creation(&self, task: u64) -> Option<ThreadId> {
        self.making.iter().find(|entry| entry.0 == task).map(|entry| entry.1)
    }

    /// Whether `task` can end only after `thread` has gone on.
    fn waits_for(&self, task: u64, thread: ThreadId) -> bool {
        let next = |creation: &ThreadId| self.creation(self.waiting.iter().find(|entry| entry.1 == *creation)?.0);
        std::iter::successors(self.creation(task), next).take(self.making.len()).any(|creation| creation == thread)
    }
}

/// A thread's turn at a task, until it is dropped.
pub struct Claim(Option<u64>);

impl Claim {
    /// Waits for any other thread that is at `task`. Where that wait could never end, or once the caller `gives_up`,
    /// both do the work.
    pub(super) fn take(task: impl Hash, gives_up: impl Fn() -> bool) -> Self {
        const PATIENCE: Duration = Duration::from_millis(50);
        let entry = (BuildHasherDefault::<DefaultHasher>::new().hash_one(task), thread::current().id());
        let (mut board, (task, this)) = (board(), entry);
        while board.creation(task).is_some() {
            if board.waits_for(task, this) || gives_up() {
                return Self(None);
            }
            board.waiting.push(entry);
            board = CHANGED.wait_timeout(board, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
            board.waiting.retain(|other| *other != entry);
        }
        board.making.push(entry);
        Self(Some(task))
    }

    /// For the claims of a fiber that will never go on.
    pub(super) fn drop_all_of_this_thread() {
        release(|_| true);
    }
}

fn release(is_chosen: impl Fn(u64) -> bool) {
    let this = thread::current().id();
    if board().making.extract_if(.., |(task, creation)| *creation == this && is_chosen(*task)).count() > 0 {
        CHANGED.notify_all();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.inspect(|own| release(|task| task == *own));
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
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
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
