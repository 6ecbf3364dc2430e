//! Launching a kernel.

use super::profile::Profile;
use super::range::{LAUNCH, Range};
use crate::cl::device::Device;
use crate::cl::driver::{Error, KERNELS_LAUNCHED, Result, restore_cache_folder, sys::*, wait_raw};
use crate::cl::memory::Triple;
use crate::cl::program::{Argument, Bindings, Kernel, Limits};
use crate::cl::queue::{Order, Queue, Slot, Submitted};
use crate::os;
use std::ptr::null;
use std::rc::{Rc, Weak};

impl Kernel {
    /// Checks that the launch is whole. True if something of ours must be kept until it ends; the driver
    /// keeps plain memory objects by itself.
    #[inline]
    fn check_bindings(&self, bindings: &Bindings, limits: &Limits) -> Result<bool> {
        let mut keep = !bindings.indirect.is_empty();
        let mut has_local_memory = limits.own_local_memory > 0;
        for (index, argument) in bindings.arguments.iter().enumerate() {
            match argument {
                None => {
                    return Err(Error::failed(
                        LAUNCH,
                        CL_INVALID_KERNEL_ARGS,
                        format!("{} is not set", self.describe(index)),
                    ));
                }
                Some(Argument::Local(_)) => has_local_memory = true,
                // A weak reference is someone waiting to hear that the memory is gone.
                Some(Argument::Memory(mem)) => {
                    mem.check_file(LAUNCH)?;
                    keep |= mem.parent.is_some() || mem.has_host_pointer || Rc::weak_count(mem) > 0
                }
                Some(Argument::Bytes(_) | Argument::Null) => {}
                Some(_) => keep = true,
            }
        }
        let shortage = has_local_memory.then(|| self.local_shortage(limits, limits.device.usable_local_memory()));
        shortage.flatten().map_or(Ok(keep), |detail| Err(Error::failed(LAUNCH, CL_OUT_OF_RESOURCES, detail)))
    }

    /// Says so if the launch needs more local memory than `available`.
    fn local_shortage(&self, limits: &Limits, available: usize) -> Option<String> {
        /// Drivers align each local array, to this at most.
        const ALIGNMENT: usize = 128;
        let size = |argument: &Argument| {
            if let Argument::Local(size) = argument { size.next_multiple_of(ALIGNMENT) } else { 0 }
        };
        let needed =
            limits.own_local_memory + self.bindings.borrow().arguments.iter().flatten().map(size).sum::<usize>();
        let (name, reported) = (&self.name, limits.device.local_memory);
        (needed > available)
            .then(|| format!("{name}() needs {needed} bytes of local memory, and the device has {reported}"))
    }

    /// Adds the likely cause to a driver's refusal.
    #[cold]
    fn explain(&self, error: Error, range: &Range, device: &Rc<Device>) -> Error {
        let Ok(limits) = self.limits_on(LAUNCH, Some(device)) else { return error };
        let cause = match error.code() {
            CL_INVALID_WORK_GROUP_SIZE => range.suspicion(limits, &self.name),
            // The kernel's own arrays were accepted by the build, so they are the last suspect.
            CL_OUT_OF_RESOURCES => {
                let shortage = self.local_shortage(limits, device.local_memory);
                let by_arguments = shortage.clone().filter(|_| limits.own_local_memory <= device.local_memory);
                by_arguments.or_else(|| range.suspicion(limits, &self.name)).or(shortage)
            }
            _ => None,
        };
        error.amend(|failure| failure.detail = cause.unwrap_or_else(|| std::mem::take(&mut failure.detail)))
    }

    #[inline]
    fn enqueue(&self, slot: &Slot, range: &Range, device: &Rc<Device>) -> Result<()> {
        let start = |sizes: &Option<Triple>| sizes.as_ref().map_or(null(), |sizes| sizes.as_ptr());
        let (axes, global) = (range.axes as u32, range.global.as_ptr());
        // SAFETY: the range and every argument are checked.
        let enqueue = || unsafe {
            enqueue!(slot, clEnqueueNDRangeKernel(self.raw(), axes, start(&range.offset), global, start(&range.local)))
                .map_err(|error| self.explain(error, range, device))
        };
        let shape = [Some(range.global), range.local, range.offset];
        let last_shape = device.quirks.links_in_child_process.then(|| self.last_range.replace(shape));
        let may_link = last_shape.is_some_and(|last| last != shape);
        if device.quirks.needs_cache_folder && last_shape.is_some_and(|last| variant(last) != variant(shape)) {
            restore_cache_folder(LAUNCH)?;
        }
        if may_link && !slot.event.is_null() && os::may_lose_children() {
            os::shielded(|| {
                // SAFETY: a successful enqueue has written the event. Its failure is found when it is reaped.
                enqueue().map(|()| drop(wait_raw(unsafe { *slot.event })))
            })?;
        } else {
            enqueue()?;
        }
        KERNELS_LAUNCHED.add(1);
        Ok(())
    }
}

/// What PoCL links a kernel anew for, of a launch's global size, local size and offset.
fn variant([global, local, offset]: [Option<Triple>; 3]) -> impl PartialEq {
    let is_wide = global.map(|sizes| sizes.iter().any(|size| *size >= 65_535));
    (local.or(global), is_wide, offset.is_some_and(|offset| offset != [0; 3]))
}

impl Queue {
    #[inline]
    pub fn launch(self: &Rc<Self>, kernel: &Rc<Kernel>, range: &Range, order: Order) -> Submitted {
        self.check_on_host(LAUNCH)?;
        self.context.check_owns(LAUNCH, &kernel.program.context, "kernel")?;
        let limits = kernel.limits_on(LAUNCH, Some(&self.device))?;
        let (command, range) = ((LAUNCH, CL_COMMAND_NDRANGE_KERNEL), range.for_kernel(limits));
        range.check(limits, &kernel.name)?;
        let keep = kernel.check_bindings(&kernel.bindings.borrow(), limits)?;
        if range.global.contains(&0) {
            return self.no_op(command, order);
        }
        let profile = Profile::of(self);
        if !keep && !order.wants_event && order.wait_for.is_empty() && self.held.get() == 0 && profile.is_none() {
            return self.send_plain(|slot| kernel.enqueue(slot, &range, &self.device)).map(|()| None);
        }
        let (device, bindings) = (self.device.clone(), kernel.bindings.borrow().clone());
        let may_be_held = self.held.get() > 0 || order.wait_for.iter().any(|event| event.awaits_user());
        let kernel = kernel.clone();
        self.submit(command, order, move |slot| {
            let launch = || match profile.as_ref().and_then(Weak::upgrade) {
                Some(profile) => profile.time(&kernel, slot, |slot| kernel.enqueue(slot, &range, &device)),
                None => kernel.enqueue(slot, &range, &device),
            };
            if !may_be_held {
                return launch();
            }
            // The script may have set other arguments since; both it and this launch keep their own.
            let launched = kernel.send_all(&bindings).and_then(|()| launch());
            launched.and(kernel.send_all(&kernel.bindings.borrow()))
        })
    }
}
