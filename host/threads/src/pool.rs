//! The threads themselves. The process has one pool, which runs one job at a time.
//!
//! A model's steps are jobs of some 100 microseconds, and waking a thread takes half of that. So a thread watches for
//! the next job for a moment before it sleeps, and a job never waits for a thread that has not joined it.

use crate::{HOOKS, IS_JOB_STOPPED, IS_OUR_THREAD, check_time};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// How long a thread watches for more work before it sleeps.
const WATCH_TIME: Duration = Duration::from_micros(300);

type Job<'a> = &'a (dyn Fn() + Sync);

struct Pool {
    /// The process that has these threads. A forked child has none of them, and makes a pool of its own.
    process: u32,
    /// The most threads besides the caller's. It follows the process's CPU quota and affinity.
    max_helpers: usize,
    /// The threads so far. Whoever runs a job holds this lock.
    helpers: Mutex<Vec<Thread>>,
    /// The job that threads may join, or null.
    job: AtomicPtr<Job<'static>>,
    /// How many jobs there have been.
    jobs_started: AtomicUsize,
    /// How many helpers may be using `job`.
    working: AtomicUsize,
    /// What a helper's task has panicked with.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Runs `job` on the calling thread, and at the same time on as many others as are free, up to `most` in all.
pub fn run_on_threads(most: usize, job: Job) {
    if most < 2 {
        return job();
    }
    let pool = Pool::of_process();
    // The pool is taken if this is a task of another job, or if another of a server's threads is computing.
    let Ok(mut helpers) = pool.helpers.try_lock() else { return job() };
    let wanted = pool.max_helpers.min(most - 1);
    pool.start_helpers(&mut helpers, wanted);

    IS_JOB_STOPPED.store(false, SeqCst);
    pool.job.store(std::ptr::from_ref(&job).cast_mut().cast(), SeqCst);
    pool.jobs_started.fetch_add(1, SeqCst);
    for helper in helpers.iter().take(wanted) {
        helper.unpark();
    }
    let outcome = catch_unwind(AssertUnwindSafe(job));
    pool.job.store(std::ptr::null_mut(), SeqCst);
    pool.wait_for_helpers();

    let panic = pool.panic().take();
    drop(helpers);
    if let Some(panic) = outcome.err().or(panic) {
        resume_unwind(panic);
    }
}

impl Pool {
    fn of_process() -> &'static Self {
        static POOL: AtomicPtr<Pool> = AtomicPtr::new(std::ptr::null_mut());
        loop {
            let known = POOL.load(SeqCst);
            // SAFETY: a pool is never freed.
            if let Some(pool) = unsafe { known.as_ref() }
                && pool.process == std::process::id()
            {
                return pool;
            }
            let new = Box::leak(Box::new(Self::new()));
            // If another thread was quicker, its pool is found in the next turn.
            let _ = POOL.compare_exchange(known, new, SeqCst, SeqCst);
        }
    }

    fn new() -> Self {
        Self {
            process: std::process::id(),
            max_helpers: thread::available_parallelism().map_or(0, |count| count.get() - 1),
            helpers: Mutex::default(),
            job: AtomicPtr::default(),
            jobs_started: AtomicUsize::new(0),
            working: AtomicUsize::new(0),
            panic: Mutex::default(),
        }
    }

    fn panic(&self) -> MutexGuard<'_, Option<Box<dyn Any + Send>>> {
        self.panic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts threads until there are `wanted`. If the system refuses one, the others do its share.
    fn start_helpers(&'static self, helpers: &mut Vec<Thread>, wanted: usize) {
        if helpers.len() >= wanted {
            return;
        }
        let mut start = || {
            while helpers.len() < wanted {
                let builder = thread::Builder::new().name("opencl-host".into());
                let Ok(handle) = builder.spawn(|| self.help()) else { return };
                helpers.push(handle.thread().clone());
            }
        };
        match HOOKS.get() {
            Some(hooks) => (hooks.without_signals)(&mut start),
            None => start(),
        }
    }

    /// The life of a helper: it joins each job that it finds still open.
    fn help(&self) {
        IS_OUR_THREAD.set(true);
        let mut jobs_seen = 0;
        loop {
            jobs_seen = self.wait_for_job(jobs_seen);
            self.working.fetch_add(1, SeqCst);
            // SAFETY: the caller clears the pointer and then waits until nobody is working. We were counted before we
            // read it, so the job outlives this call.
            if let Some(job) = unsafe { self.job.load(SeqCst).as_ref() }
                && let Err(panic) = catch_unwind(AssertUnwindSafe(job))
            {
                *self.panic() = Some(panic);
            }
            self.working.fetch_sub(1, SeqCst);
        }
    }

    /// Waits until more than `jobs_seen` jobs have started, and returns how many have.
    fn wait_for_job(&self, jobs_seen: usize) -> usize {
        let start = Instant::now();
        loop {
            let started = self.jobs_started.load(SeqCst);
            if started != jobs_seen {
                return started;
            }
            if start.elapsed() < WATCH_TIME {
                pause_until(|| self.jobs_started.load(SeqCst) != jobs_seen)
            } else {
                thread::park()
            }
        }
    }

    /// Waits for the tasks that helpers are still in, and tells them if the time limit passes meanwhile.
    fn wait_for_helpers(&self) {
        let start = Instant::now();
        while self.working.load(SeqCst) > 0 {
            if check_time().is_err() {
                IS_JOB_STOPPED.store(true, SeqCst);
            }
            if start.elapsed() < 10 * WATCH_TIME {
                pause_until(|| self.working.load(SeqCst) == 0)
            } else {
                thread::sleep(WATCH_TIME)
            }
        }
    }
}

/// Spins for some microseconds until `is_ready`, and then leaves the core to any other process that wants it.
fn pause_until(is_ready: impl Fn() -> bool) {
    const SPINS: usize = 500;
    for _ in 0..SPINS {
        if is_ready() {
            return;
        }
        std::hint::spin_loop();
    }
    thread::yield_now();
}
