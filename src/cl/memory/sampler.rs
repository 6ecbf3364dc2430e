//! Samplers.

use crate::cl::device::{Context, Feature};
use crate::cl::driver::{Error, Info, Kind, LiveHandle, Owned, Result, sys::*, tables};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// An OpenCL sampler, which tells a kernel how to read an image.
pub struct Sampler {
    pub(in crate::cl) owned: Owned,
    pub(in crate::cl) context: Rc<Context>,
    _live: LiveHandle,
}

/// Returns `given` if it is one of `modes`. `family` names those constants in the error.
fn check_mode(argument: &'static str, given: i64, family: &str, modes: RangeInclusive<u32>) -> Result<u32> {
    match u32::try_from(given) {
        Ok(mode) if modes.contains(&mode) => Ok(mode),
        _ => Err(Error::value(argument, format!("must be a {family} constant, {given} given"))),
    }
}

impl Sampler {
    /// Implements `clCreateSampler`.
    pub fn new(context: &Rc<Context>, normalized: bool, addressing: i64, filter: i64) -> Result<Rc<Self>> {
        let addressing =
            check_mode("addressing_mode", addressing, "CL_ADDRESS_*", CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT)?;
        let filter = check_mode("filter_mode", filter, "CL_FILTER_*", CL_FILTER_NEAREST..=CL_FILTER_LINEAR)?;
        context.require("clCreateSampler", Feature::Images)?;
        // SAFETY: a live context, known modes, and the new reference is ours.
        let owned = unsafe {
            let raw = create!(clCreateSampler(context.raw(), normalized.into(), addressing, filter))?;
            Owned::new(Kind::Sampler, raw)
        };
        Ok(Rc::new(Self { owned, context: context.clone(), _live: LiveHandle::new() }))
    }

    /// Implements `clGetSamplerInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let raw = self.owned.raw();
        tables::SAMPLER.query(name, raw, info_getter!(clGetSamplerInfo(raw)), |id| {
            (id == CL_SAMPLER_CONTEXT).then(|| Info::Handle(self.context.clone()))
        })
    }
}
