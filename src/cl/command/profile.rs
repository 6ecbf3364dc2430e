//! Timing each kernel that a queue launches, whether or not it is a profiling queue.
//!
//! Each launch waits for the work before it, runs on a profiling queue of our own, and is waited for. So the times are
//! each kernel's alone, and the work as a whole is slower than without a profile.

use crate::cl::driver::{Result, finish_raw, info, sys::*, wait_raw};
use crate::cl::program::{Kernel, Program};
use crate::cl::queue::{Queue, Slot};
use std::cell::RefCell;
use std::ptr::null_mut;
use std::rc::{Rc, Weak};
use std::time::Instant;

pub struct Profile {
    watched: Rc<Queue>,
    timer: Rc<Queue>,
    start: Instant,
    rows: RefCell<Vec<(Rc<Program>, KernelTimes)>>,
}

pub struct KernelTimes {
    pub name: String,
    pub launches: usize,
    pub seconds: f64,
    /// Zero for a program that was built before the profile began. A program's first kernel has all of it.
    pub compile_seconds: f64,
    pub source: Vec<u8>,
}

thread_local! {
    static PROFILES: RefCell<Vec<Weak<Profile>>> = const { RefCell::new(Vec::new()) };
}

/// For the end of a request, which can come while a suspended fiber is within a profile.
pub fn end_profiles() {
    PROFILES.take();
}

impl Profile {
    /// It lasts until it is dropped.
    pub fn start(queue: &Rc<Queue>) -> Result<Rc<Self>> {
        let timer = Queue::new(&queue.context, Some(queue.device.clone()), CL_QUEUE_PROFILING_ENABLE, &[])?;
        let profile = Rc::new(Self { watched: queue.clone(), timer, start: Instant::now(), rows: RefCell::default() });
        PROFILES.with_borrow_mut(|all| {
            all.retain(|profile| profile.strong_count() > 0);
            all.push(Rc::downgrade(&profile));
        });
        Ok(profile)
    }

    fn all_of(queue: &Rc<Queue>) -> Vec<Rc<Self>> {
        PROFILES
            .with_borrow(|all| all.iter().filter_map(Weak::upgrade).filter(|p| Rc::ptr_eq(&p.watched, queue)).collect())
    }

    #[inline]
    pub fn is_watching(queue: &Rc<Queue>) -> bool {
        Self::of(queue).is_some()
    }

    #[inline]
    pub(super) fn of(queue: &Rc<Queue>) -> Option<Weak<Self>> {
        if PROFILES.with_borrow(Vec::is_empty) { None } else { Self::all_of(queue).first().map(Rc::downgrade) }
    }

    /// Runs `launch` in the place of `slot`'s command, which must have an event.
    pub(super) fn time(&self, kernel: &Kernel, slot: &Slot, launch: impl FnOnce(&Slot) -> Result<()>) -> Result<()> {
        // SAFETY: the slot is valid.
        unsafe { enqueue!(Slot { event: null_mut(), ..*slot }, clEnqueueMarkerWithWaitList()) }?;
        finish_raw(slot.queue)?;
        let start = Instant::now();
        launch(&Slot::plain(self.timer.raw(), slot.event))?;
        // SAFETY: a successful enqueue has written the event.
        let event = unsafe { *slot.event };
        // A failure is found when the event is reaped.
        let _ = wait_raw(event);
        let time = |id| info::number(ask!(clGetEventProfilingInfo(event)), id).unwrap_or(0);
        let until = |from, to| time(to).saturating_sub(time(from)) as f64 / 1e9;
        let (seconds, delay) = match self.timer.device.quirks.has_false_timestamps {
            true => (start.elapsed().as_secs_f64(), 0.0),
            false => (
                until(CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END),
                until(CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START),
            ),
        };
        Self::all_of(&self.watched).iter().for_each(|profile| profile.record(kernel, seconds, delay));
        Ok(())
    }

    /// `delay` is the time before the kernel started, in which some drivers finish compiling it.
    fn record(&self, kernel: &Kernel, seconds: f64, delay: f64) {
        let (mut rows, program) = (self.rows.borrow_mut(), &kernel.program);
        let name = kernel.label.borrow().clone().unwrap_or_else(|| kernel.name.clone());
        let known = rows.iter_mut().find(|(other, row)| Rc::ptr_eq(other, program) && row.name == name);
        if let Some((_, row)) = known {
            (row.launches, row.seconds) = (row.launches + 1, row.seconds + seconds);
            return;
        }
        let is_first = !rows.iter().any(|(other, _)| Rc::ptr_eq(other, program));
        let build = program.state.borrow().timing.filter(|(began, _)| *began >= self.start);
        let compile_seconds = build.map_or(0.0, |(_, took)| delay + if is_first { took.as_secs_f64() } else { 0.0 });
        let source = program.origin.source().unwrap_or_default().into();
        rows.push((program.clone(), KernelTimes { name, launches: 1, seconds, compile_seconds, source }));
    }

    /// A row for each kernel, slowest first.
    pub fn take_rows(&self) -> Vec<KernelTimes> {
        let mut rows: Vec<_> = self.rows.take().into_iter().map(|(_, row)| row).collect();
        rows.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        rows
    }
}
