//! Samplers.

use crate::cl::device::{Context, Feature};
use crate::cl::driver::{Error, Info, Kind, Live, Owned, Result, sys::*, tables};
use std::ops::RangeInclusive;
use std::rc::Rc;

pub struct Sampler {
    pub(in crate::cl) owned: Owned,
    pub(in crate::cl) context: Rc<Context>,
    _live: Live,
}

impl Sampler {
    pub fn new(context: &Rc<Context>, normalized: bool, addressing: i64, filter: i64) -> Result<Rc<Self>> {
        let mode = |argument, given: i64, family: &str, modes: RangeInclusive<u32>| {
            let known = u32::try_from(given).ok().filter(|mode| modes.contains(mode));
            known.ok_or_else(|| Error::value(argument, format!("must be a {family} constant, {given} given")))
        };
        let addressing =
            mode("addressing_mode", addressing, "CL_ADDRESS_*", CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT)?;
        let filter = mode("filter_mode", filter, "CL_FILTER_*", CL_FILTER_NEAREST..=CL_FILTER_LINEAR)?;
        context.require("clCreateSampler", Feature::Images)?;
        // SAFETY: a live context, known modes, and the new reference is ours.
        let owned = unsafe {
            Owned::new(Kind::Sampler, create!(clCreateSampler(context.raw(), normalized.into(), addressing, filter))?)
        };
        Ok(Rc::new(Self { owned, context: context.clone(), _live: Live::new() }))
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let raw = self.owned.raw();
        tables::SAMPLER.answer(name, raw, ask!(clGetSamplerInfo(raw)), |id| {
            (id == CL_SAMPLER_CONTEXT).then(|| Info::Handle(self.context.clone()))
        })
    }
}
