//! The info queries of kernels.

use super::kernel::Kernel;
use super::object::Origin;
use crate::cl::device::{Device, Feature};
use crate::cl::driver::{Error, Info, Result, info, sys::*, tables};
use std::ptr::{null, null_mut};
use std::rc::Rc;

impl Kernel {
    /// Implements `clGetKernelInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::KERNEL.query(name, self.raw(), info_getter!(clGetKernelInfo(self.raw())), |id| match id {
            CL_KERNEL_CONTEXT => Some(Info::Handle(self.program.context.clone())),
            CL_KERNEL_PROGRAM => Some(Info::Handle(self.program.clone())),
            _ => None,
        })
    }

    /// Implements `clGetKernelArgInfo`, from the parameters that were read when the kernel was created.
    pub fn argument_info(&self, index: usize, name: Option<i64>) -> Result<Info> {
        let parameter = self.parameter(index)?;
        let known = |id| {
            if parameter.type_name.is_empty() {
                return None;
            }
            Some(match id {
                CL_KERNEL_ARG_NAME => Info::Text(parameter.name.clone().into()),
                CL_KERNEL_ARG_TYPE_NAME => Info::Text(parameter.type_name.clone().into()),
                CL_KERNEL_ARG_ADDRESS_QUALIFIER => Info::Int(parameter.address.into()),
                CL_KERNEL_ARG_ACCESS_QUALIFIER => Info::Int(parameter.access.into()),
                _ => Info::Int(parameter.qualifiers.into()),
            })
        };
        let no_driver: info::Getter = &|_, _| Ok(0);
        tables::KERNEL_ARG.query(name, self.raw(), no_driver, known)
    }

    /// Implements `clGetKernelWorkGroupInfo`.
    pub fn work_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>) -> Result<Info> {
        let device = &self.limits_on("clGetKernelWorkGroupInfo", device)?.device;
        let built_in = matches!(self.program.origin, Origin::BuiltIn(_));
        tables::WORK_GROUP.query(
            name,
            self.raw(),
            info_getter!(clGetKernelWorkGroupInfo(self.raw(), device.raw)),
            |id| (id == CL_KERNEL_GLOBAL_WORK_SIZE && !built_in).then_some(Info::Null),
        )
    }

    /// Implements `clGetKernelSubGroupInfo`. `input` is a local size or a count of sub-groups, as the query needs.
    pub fn sub_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>, input: &[usize]) -> Result<Info> {
        const CALL: &str = "clGetKernelSubGroupInfo";
        let limits = self.limits_on(CALL, device)?;
        limits.device.require(CALL, Feature::SubGroups)?;
        let work_items = input.iter().fold(1_usize, |product, size| product.saturating_mul(*size));
        let limit = limits.device.max_work_group_size;
        if !(1..=limit).contains(&work_items) {
            let message = format!("must describe 1 to {limit} work-items, {input:?} given");
            return Err(Error::value("input", message));
        }
        let getter = |id: u32, value: &mut [u8]| {
            // Each query has its own input, and gives a known number of sizes.
            let (input, result_count) = match id {
                CL_KERNEL_MAX_NUM_SUB_GROUPS | CL_KERNEL_COMPILE_NUM_SUB_GROUPS => (&[][..], 1),
                CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT if input.len() == 1 => (input, 3),
                _ if !input.is_empty() && id != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => (input, 1),
                _ => return Err(Error::failed(CALL, CL_INVALID_VALUE, "")),
            };
            if !value.is_empty() {
                let start = if input.is_empty() { null() } else { input.as_ptr().cast() };
                let out = value.as_mut_ptr().cast();
                // SAFETY: each pointer comes with its size.
                unsafe {
                    call!(clGetKernelSubGroupInfo(
                        self.raw(),
                        limits.device.raw,
                        id,
                        size_of_val(input),
                        start,
                        value.len(),
                        out,
                        null_mut()
                    ))
                }?;
            }
            Ok(result_count * size_of::<usize>())
        };
        tables::SUB_GROUP.query(name, self.raw(), &getter, |_| None)
    }
}
