//! Runs driver calls on a large stack, which their compilers need.

use super::signals::with_signals_protected;
use std::{panic, thread};

/// The stack sizes to try, in order. A compiler recurses by some kilobytes for each level of an expression. Only the
/// pages that it touches cost memory; the smaller sizes are for a process whose address space is limited.
const STACK_SIZES: [usize; 3] = [1 << 30, 128 << 20, 16 << 20];

/// A closure to run on another thread, and then its result.
struct Job<F, T> {
    work: Option<F>,
    result: Option<T>,
}

// SAFETY: the calling thread waits meanwhile, so nothing that the job reaches is in use on two threads.
unsafe impl<F, T> Send for Job<F, T> {}

impl<F: FnOnce() -> T, T> Job<F, T> {
    fn run(&mut self) {
        if let Some(work) = self.work.take() {
            self.result = Some(work());
        }
    }

    /// Runs the job on a new thread with the largest stack that is to be had, and waits. The error is its panic.
    fn run_on_large_stack(&mut self) -> thread::Result<()> {
        for size in STACK_SIZES {
            let builder = thread::Builder::new().name("opencl-driver".into()).stack_size(size);
            let joined = thread::scope(|scope| {
                let thread = builder.spawn_scoped(scope, || self.run()).ok()?;
                Some(thread.join())
            });
            if let Some(outcome) = joined {
                return outcome;
            }
        }
        // Where no thread can be started, this one's stack has to do.
        panic::catch_unwind(panic::AssertUnwindSafe(|| self.run()))
    }
}

/// Runs a driver call that may compile or start up, under `with_signals_protected`, on a thread with a large stack:
/// PHP's own may be a fiber's, of 2 MB or less. `work` must use no thread-local state.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    let mut job = Job { work: Some(work), result: None };
    if let Err(payload) = with_signals_protected(|| job.run_on_large_stack()) {
        panic::resume_unwind(payload);
    }
    job.result.expect("the job has run")
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn a_hundred_megabytes_of_recursion_fit() {
        fn descend(levels: usize) -> usize {
            let frame = black_box([1_u8; 1 << 20]);
            if levels == 0 { 0 } else { descend(levels - 1) + usize::from(frame[levels]) }
        }
        assert_eq!(super::on_large_stack(|| descend(100)), 100);
    }
}
