//! Timing each kernel that a queue launches, whether or not it is a profiling queue.
//!
//! Each launch waits for the work before it, runs on a profiling queue of our own, and is waited for. So the times are
//! each kernel's alone, and the work as a whole is slower than without a profile.

use crate::cl::driver::{Result, finish_raw, info, sys::*, wait_raw};
use crate::cl::program::{Kernel, Program};
use crate::cl::queue::{EnqueueArgs, Queue};
use std::cell::RefCell;
use std::ptr::null_mut;
use std::rc::{Rc, Weak};
use std::time::Instant;

/// A running profile of one queue. It ends when it is dropped.
pub struct Profile {
    /// The queue whose launches are timed.
    watched: Rc<Queue>,
    /// The profiling queue that they really run on.
    timer: Rc<Queue>,
    start: Instant,
    /// A row for each kernel, with the program that it belongs to.
    rows: RefCell<Vec<(Rc<Program>, KernelTimes)>>,
}

/// The totals of one kernel in a profile.
pub struct KernelTimes {
    pub name: String,
    /// Where it ran: `device` or `host`.
    pub backend: &'static str,
    pub launches: usize,
    pub seconds: f64,
    /// The time to build its program. It is zero if that was before the profile began, and a program's first kernel has
    /// all of it.
    pub compile_seconds: f64,
    pub source: Vec<u8>,
}

thread_local! {
    /// The running profiles of this thread, outermost first.
    static PROFILES: RefCell<Vec<Weak<Profile>>> = const { RefCell::new(Vec::new()) };
}

/// Stops all profiles. A request can end while a suspended fiber is within one.
pub fn end_profiles() {
    PROFILES.take();
}

/// Returns the seconds from one of a device's timestamps to a later one.
fn seconds_between(start: u64, end: u64) -> f64 {
    end.saturating_sub(start) as f64 / 1e9
}

impl Profile {
    /// Starts to time the launches on `queue`.
    pub fn start(queue: &Rc<Queue>) -> Result<Rc<Self>> {
        let timer = Queue::new(&queue.context, Some(queue.device.clone()), CL_QUEUE_PROFILING_ENABLE, &[])?;
        let profile = Rc::new(Self { watched: queue.clone(), timer, start: Instant::now(), rows: RefCell::default() });
        PROFILES.with_borrow_mut(|all| {
            all.retain(|profile| profile.strong_count() > 0);
            all.push(Rc::downgrade(&profile));
        });
        Ok(profile)
    }

    /// Returns the running profiles of a queue. There are several if they are nested.
    fn all_of(queue: &Rc<Queue>) -> Vec<Rc<Self>> {
        let mut profiles: Vec<_> = PROFILES.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
        profiles.retain(|profile| Rc::ptr_eq(&profile.watched, queue));
        profiles
    }

    /// Returns whether the queue has a running profile.
    #[inline]
    pub fn is_watching(queue: &Rc<Queue>) -> bool {
        Self::of(queue).is_some()
    }

    /// Returns the outermost running profile of a queue.
    #[inline]
    pub(super) fn of(queue: &Rc<Queue>) -> Option<Weak<Self>> {
        if PROFILES.with_borrow(Vec::is_empty) { None } else { Self::all_of(queue).first().map(Rc::downgrade) }
    }

    /// Runs `launch` on the profiling queue, waits for it, and records its time. `args` are the arguments that it would
    /// have had, and must ask for an event.
    pub(super) fn time(
        &self,
        kernel: &Kernel,
        args: &EnqueueArgs,
        launch: impl FnOnce(&EnqueueArgs) -> Result<()>,
    ) -> Result<()> {
        // A marker takes over the launch's wait list, and all earlier work ends first.
        let marker_args = EnqueueArgs { event: null_mut(), ..*args };
        // SAFETY: the queue, the wait list and the event pointer in `args` are valid.
        unsafe { enqueue!(marker_args, clEnqueueMarkerWithWaitList()) }?;
        finish_raw(args.queue)?;
        let start = Instant::now();
        launch(&EnqueueArgs::plain(self.timer.raw(), args.event))?;
        // SAFETY: a successful enqueue has written the event.
        let event = unsafe { *args.event };
        // A failure is found when the event is reaped.
        let _ = wait_raw(event);
        let (seconds, delay) = if self.timer.device.quirks.has_false_timestamps {
            (start.elapsed().as_secs_f64(), 0.0)
        } else {
            let timestamp = |id| info::number(info_getter!(clGetEventProfilingInfo(event)), id).unwrap_or(0);
            let queued = timestamp(CL_PROFILING_COMMAND_QUEUED);
            let started = timestamp(CL_PROFILING_COMMAND_START);
            let ended = timestamp(CL_PROFILING_COMMAND_END);
            (seconds_between(started, ended), seconds_between(queued, started))
        };
        for profile in Self::all_of(&self.watched) {
            profile.record(kernel, seconds, delay);
        }
        Ok(())
    }

    /// Adds one launch to its kernel's row. `delay` is the time before the kernel started, in which some drivers finish
    /// compiling it.
    fn record(&self, kernel: &Kernel, seconds: f64, delay: f64) {
        let mut rows = self.rows.borrow_mut();
        let program = &kernel.program;
        let name = kernel.label.borrow().clone().unwrap_or_else(|| kernel.name.clone());
        let known = rows.iter_mut().find(|(other, row)| Rc::ptr_eq(other, program) && row.name == name);
        if let Some((_, row)) = known {
            row.launches += 1;
            row.seconds += seconds;
            return;
        }
        let mut compile_seconds = 0.0;
        if let Some((build_start, build_time)) = program.state.borrow().timing
            && build_start >= self.start
        {
            compile_seconds = delay;
            let is_first_of_program = !rows.iter().any(|(other, _)| Rc::ptr_eq(other, program));
            if is_first_of_program {
                compile_seconds += build_time.as_secs_f64();
            }
        }
        let source = program.origin.source().unwrap_or_default().into();
        rows.push((
            program.clone(),
            KernelTimes { name, backend: "device", launches: 1, seconds, compile_seconds, source },
        ));
    }

    /// Removes and returns the rows.
    pub fn take_rows(&self) -> Vec<KernelTimes> {
        self.rows.take().into_iter().map(|(_, row)| row).collect()
    }
}
