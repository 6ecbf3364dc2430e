//! Launching a kernel.

use super::kernel::{Bindings, Limits};
use super::queue::Slot;
use super::stats::KERNELS_LAUNCHED;
use super::sys::*;
use super::{Argument, Device, Error, Kernel, Order, Queue, Result, Submitted, Triple, event, process};
use std::ptr::null;
use std::rc::Rc;

const CALL: &str = "clEnqueueNDRangeKernel";
/// Drivers count work-items in 32 bits somewhere, and crash or run nothing past that.
const MAX_ITEMS: usize = u32::MAX as usize;

/// The work-items of a launch. Unused axes hold 1, or 0 in the offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    axes: usize,
    global: Triple,
    local: Option<Triple>,
    offset: Option<Triple>,
}

impl Range {
    /// `names` are those of the three arguments.
    #[inline]
    pub fn new(
        names: [&'static str; 3],
        global: &[usize],
        local: Option<&[usize]>,
        offset: Option<&[usize]>,
    ) -> Result<Self> {
        let axes = global.len();
        let padded = |name, given: &[usize], spare| match given.len() {
            1..=3 if given.len() == axes => Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(spare))),
            count if count == axes => Err(Error::value(name, format!("must have 1 to 3 dimensions, {count} given"))),
            count => {
                Err(Error::value(name, format!("must have {axes} dimensions as ${} has, {count} given", names[0])))
            }
        };
        let range = Self {
            axes,
            global: padded(names[0], global, 1)?,
            local: local.map(|local| padded(names[1], local, 1)).transpose()?,
            offset: offset.map(|offset| padded(names[2], offset, 0)).transpose()?,
        };
        if product(range.global) > MAX_ITEMS {
            return Err(Error::value(names[0], format!("must hold at most {MAX_ITEMS} work-items, {global:?} given")));
        }
        if let Some(local) = local.filter(|local| local.contains(&0)) {
            return Err(Error::value(names[1], format!("must be greater than 0 in each dimension, {local:?} given")));
        }
        if let Some(offset) =
            offset.filter(|offset| offset.iter().zip(global).any(|(o, g)| o.saturating_add(*g) > MAX_ITEMS + 1))
        {
            return Err(Error::value(names[2], format!("must keep every id at most {MAX_ITEMS}, {offset:?} given")));
        }
        Ok(range)
    }

    #[inline]
    fn check(&self, limits: &Limits, kernel: &str) -> Result<()> {
        let Some(local) = self.local else { return Ok(()) };
        let (device, shown) = (&limits.device, &local[..self.axes]);
        if product(local) > limits.work_group_size {
            let detail = format!("{kernel}() allows {} work-items in a group, {shown:?} given", limits.work_group_size);
            return Err(Error::failed(CALL, CL_INVALID_WORK_GROUP_SIZE, detail));
        }
        if local.iter().zip(device.max_work_item_sizes).any(|(size, most)| *size > most) {
            let detail = format!("the device allows groups up to {:?}, {shown:?} given", device.max_work_item_sizes);
            return Err(Error::failed(CALL, CL_INVALID_WORK_ITEM_SIZE, detail));
        }
        let uneven = self.global.iter().zip(local).any(|(global, local)| global % local != 0);
        if uneven && device.version.0 != 2 && device.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == 0 {
            let detail =
                format!("the local size {shown:?} must divide the global size {:?}", &self.global[..self.axes]);
            return Err(Error::failed(CALL, CL_INVALID_WORK_GROUP_SIZE, detail));
        }
        Ok(())
    }
}

#[inline]
fn product(sizes: Triple) -> usize {
    sizes[0].saturating_mul(sizes[1]).saturating_mul(sizes[2])
}

impl Kernel {
    /// Checks that the launch is whole. True if something of ours must be kept until it ends; the driver
    /// keeps plain memory objects by itself.
    #[inline]
    fn check_bindings(&self, bindings: &Bindings, limits: &Limits) -> Result<bool> {
        /// Drivers align each local array, to this at most.
        const LOCAL_ALIGNMENT: usize = 128;
        let mut keep = !bindings.indirect.is_empty();
        let mut local_memory = limits.own_local_memory;
        for (index, argument) in bindings.arguments.iter().enumerate() {
            match argument {
                None => {
                    return Err(Error::failed(
                        CALL,
                        CL_INVALID_KERNEL_ARGS,
                        format!("{} is not set", self.describe(index)),
                    ));
                }
                Some(Argument::Local(size)) => local_memory += size.next_multiple_of(LOCAL_ALIGNMENT),
                // A weak reference is someone waiting to hear that the memory is gone.
                Some(Argument::Memory(mem)) => {
                    keep |= mem.parent.is_some() || mem.in_host_block || Rc::weak_count(mem) > 0
                }
                Some(Argument::Bytes(_) | Argument::Null) => {}
                Some(_) => keep = true,
            }
        }
        if local_memory > limits.device.local_memory {
            let available = limits.device.local_memory;
            let detail =
                format!("{}() needs {local_memory} bytes of local memory, and the device has {available}", self.name);
            return Err(Error::failed(CALL, CL_OUT_OF_RESOURCES, detail));
        }
        Ok(keep)
    }

    #[inline]
    fn enqueue(&self, slot: &Slot, range: &Range, device: &Device) -> Result<()> {
        let start = |sizes: &Option<Triple>| sizes.as_ref().map_or(null(), |sizes| sizes.as_ptr());
        let (axes, global) = (range.axes as u32, range.global.as_ptr());
        // SAFETY: the range and every argument are checked.
        let enqueue = || unsafe {
            enqueue!(slot, clEnqueueNDRangeKernel(self.raw(), axes, start(&range.offset), global, start(&range.local)))
        };
        // PoCL links a kernel anew for each shape of launch, in a child process that it must be able to wait for.
        let may_link = self.last_range.replace(Some(*range)) != Some(*range) && device.is_cpu();
        if may_link && !slot.event.is_null() && device.platform.is_pocl() && process::may_lose_children() {
            process::shielded(|| {
                // SAFETY: a successful enqueue has written the event. Its failure is found when it is reaped.
                enqueue().map(|()| drop(event::wait_raw(unsafe { *slot.event })))
            })?;
        } else {
            enqueue()?;
        }
        KERNELS_LAUNCHED.add(1);
        Ok(())
    }
}

impl Queue {
    #[inline]
    pub fn launch(self: &Rc<Self>, kernel: &Rc<Kernel>, range: &Range, order: Order) -> Submitted {
        self.check_on_host(CALL)?;
        self.context.check_owns(CALL, &kernel.program.context, "kernel")?;
        let limits = kernel.limits_on(CALL, Some(&self.device))?;
        range.check(limits, &kernel.name)?;
        let keep = kernel.check_bindings(&kernel.bindings.borrow(), limits)?;
        let (command, range) = ((CALL, CL_COMMAND_NDRANGE_KERNEL), *range);
        if range.global.contains(&0) {
            return self.no_op(command, order);
        }
        if !keep && !order.wants_event && order.wait_for.is_empty() && self.held.get() == 0 {
            return self.send_plain(|slot| kernel.enqueue(slot, &range, &self.device)).map(|()| None);
        }
        let (device, bindings) = (self.device.clone(), kernel.bindings.borrow().clone());
        let may_be_held = self.held.get() > 0 || order.wait_for.iter().any(|event| event.is_pending());
        let kernel = kernel.clone();
        self.submit(command, order, move |slot| {
            if !may_be_held {
                return kernel.enqueue(slot, &range, &device);
            }
            // The script may have set other arguments since; both it and this launch keep their own.
            let launched = kernel.send_all(&bindings).and_then(|()| kernel.enqueue(slot, &range, &device));
            launched.and(kernel.send_all(&kernel.bindings.borrow()))
        })
    }
}
