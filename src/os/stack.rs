//! Room on the stack for a driver's compiler.

use super::signals::shielded;
use std::thread;

/// A compiler recurses by some kilobytes for each level of an expression. Only the pages that it touches cost memory;
/// the smaller sizes are for a process whose address space is limited.
const STACK_SIZES: [usize; 3] = [1 << 30, 128 << 20, 16 << 20];

/// Runs a driver call that may compile or start up, `shielded`, on a thread with a large stack: PHP's own may be a
/// fiber's, of 2 MB or less. `work` must use no thread-local state.
pub fn isolated<T>(work: impl FnOnce() -> T) -> T {
    struct Job<F, T>(Option<F>, Option<T>);
    // SAFETY: the calling thread waits meanwhile, so nothing that the job reaches is in use on two threads.
    unsafe impl<F, T> Send for Job<F, T> {}
    impl<F: FnOnce() -> T, T> Job<F, T> {
        fn run(&mut self) {
            if let Some(work) = self.0.take() {
                self.1 = Some(work());
            }
        }
    }
    let mut job = Job(Some(work), None);
    shielded(|| {
        let ran = STACK_SIZES.into_iter().find_map(|size| {
            let builder = thread::Builder::new().name("opencl-driver".into()).stack_size(size);
            thread::scope(|scope| builder.spawn_scoped(scope, || job.run()).ok().map(|thread| thread.join()))
        });
        // Where no thread can be started, this one's stack has to do.
        ran.unwrap_or_else(|| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job.run())))
    })
    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    job.1.expect("the job has run")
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
        assert_eq!(super::isolated(|| descend(100)), 100);
    }
}
