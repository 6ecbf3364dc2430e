//! Launching a kernel.

use super::profile::Profile;
use super::range::{LAUNCH, NdRange};
use crate::cl::device::Device;
use crate::cl::driver::{Error, KERNELS_LAUNCHED, Result, restore_cache_folder, sys::*, wait_raw};
use crate::cl::memory::Triple;
use crate::cl::program::{Argument, Bindings, Kernel, Limits};
use crate::cl::queue::{Command, EnqueueArgs, EnqueueOptions, EnqueueResult, Queue};
use crate::os;
use std::ptr::null;
use std::rc::{Rc, Weak};

impl Kernel {
    /// Checks that every argument is set, and that the local memory fits.
    ///
    /// Returns whether something of ours must be kept alive until the launch ends. The driver keeps plain memory
    /// objects by itself.
    #[inline]
    fn check_bindings(&self, bindings: &Bindings, limits: &Limits) -> Result<bool> {
        let mut must_keep = !bindings.indirect.is_empty();
        let mut has_local_memory = limits.own_local_memory > 0;
        for (index, argument) in bindings.arguments.iter().enumerate() {
            match argument {
                None => {
                    let detail = format!("{} is not set", self.describe(index));
                    return Err(Error::failed(LAUNCH, CL_INVALID_KERNEL_ARGS, detail));
                }
                Some(Argument::Local(_)) => has_local_memory = true,
                Some(Argument::Memory(mem)) => {
                    mem.check_file(LAUNCH)?;
                    // A weak reference means that someone waits to hear that the memory is gone.
                    let is_watched = Rc::weak_count(mem) > 0;
                    must_keep |= mem.parent.is_some() || mem.has_host_pointer || is_watched;
                }
                Some(Argument::Bytes(_) | Argument::Null) => {}
                Some(_) => must_keep = true,
            }
        }
        if has_local_memory && let Some(detail) = self.local_memory_error(limits, limits.device.usable_local_memory()) {
            return Err(Error::failed(LAUNCH, CL_OUT_OF_RESOURCES, detail));
        }
        Ok(must_keep)
    }

    /// Returns a message if the launch needs more local memory than is `available`.
    fn local_memory_error(&self, limits: &Limits, available: usize) -> Option<String> {
        /// Drivers align each local array, to this at most.
        const ALIGNMENT: usize = 128;
        let mut needed = limits.own_local_memory;
        for argument in &self.bindings.borrow().arguments {
            if let Some(Argument::Local(size)) = argument {
                needed += size.next_multiple_of(ALIGNMENT);
            }
        }
        if needed <= available {
            return None;
        }
        let reported = limits.device.local_memory;
        Some(format!("{}() needs {needed} bytes of local memory, and the device has {reported}", self.name))
    }

    /// Adds the likely cause to a driver's refusal.
    #[cold]
    fn explain(&self, error: Error, range: &NdRange, device: &Rc<Device>) -> Error {
        let Ok(limits) = self.limits_on(LAUNCH, Some(device)) else { return error };
        let cause = match error.code() {
            CL_INVALID_WORK_GROUP_SIZE => range.likely_error(limits, &self.name),
            CL_OUT_OF_RESOURCES => {
                let shortage = self.local_memory_error(limits, device.local_memory);
                if limits.own_local_memory <= device.local_memory {
                    shortage.or_else(|| range.likely_error(limits, &self.name))
                } else {
                    // The kernel's own arrays were accepted by the build, so they are the last suspect.
                    range.likely_error(limits, &self.name).or(shortage)
                }
            }
            _ => None,
        };
        match cause {
            Some(cause) => error.map_failure(|failure| failure.detail = cause),
            None => error,
        }
    }

    /// Makes the driver's call for a launch that has been checked, with the workarounds for a driver that links then.
    #[inline]
    fn enqueue(&self, args: &EnqueueArgs, range: &NdRange, device: &Rc<Device>) -> Result<()> {
        let mut may_link = false;
        if device.quirks.links_in_child_process {
            let sizes = [Some(range.global), range.local, range.offset];
            let last_sizes = self.last_range.replace(sizes);
            may_link = sizes != last_sizes;
            if device.quirks.needs_cache_folder && LinkVariant::of(sizes) != LinkVariant::of(last_sizes) {
                restore_cache_folder(LAUNCH)?;
            }
        }
        if may_link && !args.event.is_null() && os::may_lose_children() {
            // The linker's exit status must not get lost, so SIGCHLD stays protected until the launch has ended.
            os::with_signals_protected(|| -> Result<()> {
                self.enqueue_nd_range(args, range, device)?;
                // SAFETY: a successful enqueue has written the event.
                let event = unsafe { *args.event };
                // A failure is found when the event is reaped.
                let _ = wait_raw(event);
                Ok(())
            })?;
        } else {
            self.enqueue_nd_range(args, range, device)?;
        }
        KERNELS_LAUNCHED.add(1);
        Ok(())
    }

    /// Calls `clEnqueueNDRangeKernel`.
    #[inline]
    fn enqueue_nd_range(&self, args: &EnqueueArgs, range: &NdRange, device: &Rc<Device>) -> Result<()> {
        let axes = range.axes as u32;
        let offset = range.offset.as_ref().map_or(null(), |offset| offset.as_ptr());
        let global = range.global.as_ptr();
        let local = range.local.as_ref().map_or(null(), |local| local.as_ptr());
        // SAFETY: the range and every argument are checked.
        let enqueued = unsafe { enqueue!(args, clEnqueueNDRangeKernel(self.raw(), axes, offset, global, local)) };
        enqueued.map_err(|error| self.explain(error, range, device))
    }
}

/// The properties of a launch for which PoCL links a kernel anew.
#[derive(PartialEq)]
struct LinkVariant {
    /// The local size, or else the global size, from which PoCL chooses one.
    group_size: Option<Triple>,
    /// Whether any global size is 65,535 or more. It is `None` before the first launch.
    is_wide: Option<bool>,
    has_offset: bool,
}

impl LinkVariant {
    /// Takes the sizes as `Kernel::last_range` holds them.
    fn of([global, local, offset]: [Option<Triple>; 3]) -> Self {
        Self {
            group_size: local.or(global),
            is_wide: global.map(|sizes| sizes.iter().any(|size| *size >= 65_535)),
            has_offset: offset.is_some_and(|offset| offset != [0; 3]),
        }
    }
}

impl Queue {
    /// Implements `clEnqueueNDRangeKernel`, with the arguments that the kernel has now.
    #[inline]
    pub fn launch(self: &Rc<Self>, kernel: &Rc<Kernel>, range: &NdRange, order: EnqueueOptions) -> EnqueueResult {
        self.check_on_host(LAUNCH)?;
        self.context.check_owns(LAUNCH, &kernel.program.context, "kernel")?;
        let limits = kernel.limits_on(LAUNCH, Some(&self.device))?;
        let command = Command { call: LAUNCH, kind: CL_COMMAND_NDRANGE_KERNEL };
        let range = range.for_kernel(limits);
        range.check(limits, &kernel.name)?;
        let must_keep = kernel.check_bindings(&kernel.bindings.borrow(), limits)?;
        if range.global.contains(&0) {
            return self.submit_no_op(command, order);
        }
        let profile = Profile::of(self);
        let waits_for_nothing = order.wait_for.is_empty() && self.held.get() == 0;
        if waits_for_nothing && !must_keep && !order.wants_event && profile.is_none() {
            self.send_plain(|args| kernel.enqueue(args, &range, &self.device))?;
            return Ok(None);
        }

        let device = self.device.clone();
        // The closure owns this copy, which keeps the arguments alive until the launch ends.
        let bindings = kernel.bindings.borrow().clone();
        let may_be_held = self.held.get() > 0 || order.wait_for.iter().any(|event| event.is_behind_user_event());
        let kernel = kernel.clone();
        self.submit(command, order, move |args| {
            let launch = || match profile.as_ref().and_then(Weak::upgrade) {
                Some(profile) => profile.time(&kernel, args, |args| kernel.enqueue(args, &range, &device)),
                None => kernel.enqueue(args, &range, &device),
            };
            if !may_be_held {
                return launch();
            }
            // The script may have set other arguments since. The launch gets its own, and the script's are put back.
            let launched = kernel.send_all(&bindings).and_then(|()| launch());
            let restored = kernel.send_all(&kernel.bindings.borrow());
            launched.and(restored)
        })
    }
}
