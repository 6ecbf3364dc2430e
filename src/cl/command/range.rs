//! The NDRange of a launch: its global size, local size and offset.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::Triple;
use crate::cl::program::{Kernel, Limits};

pub(super) const LAUNCH: &str = "clEnqueueNDRangeKernel";
/// The most work-items in a launch. Drivers count them in 32 bits somewhere, and crash or run nothing past that.
const MAX_ITEMS: usize = u32::MAX as usize;

/// A checked NDRange. Unused axes hold 1 in the sizes, and 0 in the offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NdRange {
    /// The number of dimensions, `work_dim` in C.
    pub(super) axes: usize,
    pub(super) global: Triple,
    pub(super) local: Option<Triple>,
    pub(super) offset: Option<Triple>,
}

impl NdRange {
    /// Checks a script's sizes. `names` are those of the parameters for the global size, the local size and the offset.
    #[inline]
    pub fn new(
        names: [&'static str; 3],
        global: &[usize],
        local: Option<&[usize]>,
        offset: Option<&[usize]>,
    ) -> Result<Self> {
        let [global_name, local_name, offset_name] = names;
        let axes = global.len();
        if !(1..=3).contains(&axes) {
            return Err(Error::value(global_name, format!("must have 1 to 3 dimensions, {axes} given")));
        }
        let check_axes = |name, given: &[usize]| {
            if given.len() == axes {
                return Ok(());
            }
            Err(Error::value(name, format!("must have {axes} dimensions as ${global_name} has, {} given", given.len())))
        };
        let mut range = Self { axes, global: padded(global, 1), local: None, offset: None };
        if let Some(local) = local {
            check_axes(local_name, local)?;
            range.local = Some(padded(local, 1));
        }
        if let Some(offset) = offset {
            check_axes(offset_name, offset)?;
            range.offset = Some(padded(offset, 0));
        }
        if let Some(local) = local
            && local.contains(&0)
        {
            return Err(Error::value(local_name, format!("must be greater than 0 in each dimension, {local:?} given")));
        }
        range.check_32_bit(names)
    }

    /// Returns `self` if the number of work-items and every global id fit 32 bits.
    #[inline]
    fn check_32_bit(self, names: [&'static str; 3]) -> Result<Self> {
        let [global_name, _, offset_name] = names;
        if product(self.global) > MAX_ITEMS {
            let message = format!("must hold at most {MAX_ITEMS} work-items, {:?} given", &self.global[..self.axes]);
            return Err(Error::value(global_name, message));
        }
        if let Some(offset) = self.offset
            && (0..3).any(|axis| offset[axis].saturating_add(self.global[axis]) > MAX_ITEMS + 1)
        {
            let message = format!("must keep every id at most {MAX_ITEMS}, {:?} given", &offset[..self.axes]);
            return Err(Error::value(offset_name, message));
        }
        Ok(self)
    }

    /// Returns the range with the local size that the kernel's source requires, if none was given.
    #[inline]
    pub(super) fn for_kernel(self, limits: &Limits) -> Self {
        Self { local: self.local.or(limits.required_size), ..self }
    }

    /// Returns the range with its global size rounded up to whole work-groups.
    pub fn rounded_up(self, names: [&'static str; 3], kernel: &Kernel) -> Result<Self> {
        let local = self.for_kernel(&kernel.limits[0]).local.unwrap_or([1; 3]);
        let mut global = self.global;
        for axis in 0..self.axes {
            global[axis] = global[axis].next_multiple_of(local[axis]);
        }
        Self { global, ..self }.check_32_bit(names)
    }

    /// Refuses a local size that no kernel can run on the device, or that this kernel's source forbids. Whether the
    /// kernel has the resources for it is the driver's to say.
    #[inline]
    pub(super) fn check(&self, limits: &Limits, kernel: &str) -> Result<()> {
        let Some(local) = self.local else { return Ok(()) };
        let device = &limits.device;
        let shown = &local[..self.axes];
        let refuse = |detail| Err(Error::failed(LAUNCH, CL_INVALID_WORK_GROUP_SIZE, detail));
        if product(local) > device.max_work_group_size {
            let limit = device.max_work_group_size;
            return refuse(format!("the device allows {limit} work-items in a group, {shown:?} given"));
        }
        if local.iter().zip(device.max_work_item_sizes).any(|(size, most)| *size > most) {
            let detail = format!("the device allows groups up to {:?}, {shown:?} given", device.max_work_item_sizes);
            return Err(Error::failed(LAUNCH, CL_INVALID_WORK_ITEM_SIZE, detail));
        }
        if let Some(required) = limits.required_size {
            // A required size may have more dimensions than the launch.
            let needs_more_axes = product(local) != shown.iter().product::<usize>();
            if required != local || needs_more_axes {
                return refuse(format!("{kernel}() requires groups of {required:?}, {shown:?} given"));
            }
        }
        if let Some(detail) = self.divisibility_error() {
            // Non-uniform work-groups are part of OpenCL 2, and optional in 3.
            let is_allowed = device.version.0 == 2 || device.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0;
            if !is_allowed {
                return refuse(detail);
            }
        }
        Ok(())
    }

    /// Returns a message if the local size does not divide the global size.
    #[inline]
    fn divisibility_error(&self) -> Option<String> {
        let local = self.local?;
        if (0..3).all(|axis| self.global[axis].is_multiple_of(local[axis])) {
            return None;
        }
        let local = &local[..self.axes];
        let global = &self.global[..self.axes];
        Some(format!("the local size {local:?} must divide the global size {global:?}"))
    }

    /// Returns what in this range may have made the driver refuse it.
    pub(super) fn likely_error(&self, limits: &Limits, kernel: &str) -> Option<String> {
        if let Some(detail) = self.divisibility_error() {
            return Some(detail);
        }
        let local = self.local?;
        let limit = limits.work_group_size;
        if product(local) <= limit {
            return None;
        }
        Some(format!("{kernel}() allows {limit} work-items in a group, {:?} given", &local[..self.axes]))
    }
}

/// Extends up to three values to a triple, with `filler` on the unused axes.
#[inline]
fn padded(values: &[usize], filler: usize) -> Triple {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(filler))
}

/// Returns the number of work-items in these sizes, or `usize::MAX` if it overflows.
#[inline]
fn product(sizes: Triple) -> usize {
    sizes[0].saturating_mul(sizes[1]).saturating_mul(sizes[2])
}
