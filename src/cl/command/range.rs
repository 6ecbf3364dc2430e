//! The work-items of a launch.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::Triple;
use crate::cl::program::{Kernel, Limits};

pub(super) const LAUNCH: &str = "clEnqueueNDRangeKernel";
/// Drivers count work-items in 32 bits somewhere, and crash or run nothing past that.
const MAX_ITEMS: usize = u32::MAX as usize;

/// The work-items of a launch. Unused axes hold 1, or 0 in the offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    pub(super) axes: usize,
    pub(super) global: Triple,
    pub(super) local: Option<Triple>,
    pub(super) offset: Option<Triple>,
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
        if let Some(local) = local.filter(|local| local.contains(&0)) {
            return Err(Error::value(names[1], format!("must be greater than 0 in each dimension, {local:?} given")));
        }
        range.bounded(names)
    }

    #[inline]
    fn bounded(self, names: [&'static str; 3]) -> Result<Self> {
        if product(self.global) > MAX_ITEMS {
            let message = format!("must hold at most {MAX_ITEMS} work-items, {:?} given", &self.global[..self.axes]);
            return Err(Error::value(names[0], message));
        }
        let reaches_past =
            |offset: &Triple| offset.iter().zip(self.global).any(|(o, g)| o.saturating_add(g) > MAX_ITEMS + 1);
        if let Some(offset) = self.offset.filter(reaches_past) {
            let message = format!("must keep every id at most {MAX_ITEMS}, {:?} given", &offset[..self.axes]);
            return Err(Error::value(names[2], message));
        }
        Ok(self)
    }

    /// With the local size that the kernel's source requires, if none was given.
    #[inline]
    pub(super) fn for_kernel(self, limits: &Limits) -> Self {
        Self { local: self.local.or(limits.required_size), ..self }
    }

    /// With the global size raised to whole groups.
    pub fn rounded_up(self, names: [&'static str; 3], kernel: &Kernel) -> Result<Self> {
        let local = self.for_kernel(&kernel.limits[0]).local.unwrap_or([1; 3]);
        let round = |axis: usize| self.global[axis].next_multiple_of(if axis < self.axes { local[axis] } else { 1 });
        Self { global: std::array::from_fn(round), ..self }.bounded(names)
    }

    /// Refuses what no kernel can run on the device. Whether this one can is the driver's to say.
    #[inline]
    pub(super) fn check(&self, limits: &Limits, kernel: &str) -> Result<()> {
        let Some(local) = self.local else { return Ok(()) };
        let (device, shown) = (&limits.device, &local[..self.axes]);
        let refuse = |detail| Err(Error::failed(LAUNCH, CL_INVALID_WORK_GROUP_SIZE, detail));
        if product(local) > device.max_work_group_size {
            return refuse(format!(
                "the device allows {} work-items in a group, {shown:?} given",
                device.max_work_group_size
            ));
        }
        if local.iter().zip(device.max_work_item_sizes).any(|(size, most)| *size > most) {
            let detail = format!("the device allows groups up to {:?}, {shown:?} given", device.max_work_item_sizes);
            return Err(Error::failed(LAUNCH, CL_INVALID_WORK_ITEM_SIZE, detail));
        }
        if let Some(required) = limits
            .required_size
            .filter(|required| *required != local || product(local) != shown.iter().product::<usize>())
        {
            return refuse(format!("{kernel}() requires groups of {required:?}, {shown:?} given"));
        }
        match self.unevenness() {
            Some(detail) if device.version.0 != 2 && device.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == 0 => {
                refuse(detail)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn unevenness(&self) -> Option<String> {
        let local =
            self.local.filter(|local| self.global.iter().zip(local).any(|(global, local)| global % local != 0))?;
        Some(format!(
            "the local size {:?} must divide the global size {:?}",
            &local[..self.axes],
            &self.global[..self.axes]
        ))
    }

    /// What in this range may have made the driver refuse it.
    pub(super) fn suspicion(&self, limits: &Limits, kernel: &str) -> Option<String> {
        let large = self.local.filter(|local| product(*local) > limits.work_group_size).map(|local| {
            format!(
                "{kernel}() allows {} work-items in a group, {:?} given",
                limits.work_group_size,
                &local[..self.axes]
            )
        });
        self.unevenness().or(large)
    }
}

#[inline]
fn product(sizes: Triple) -> usize {
    sizes[0].saturating_mul(sizes[1]).saturating_mul(sizes[2])
}
