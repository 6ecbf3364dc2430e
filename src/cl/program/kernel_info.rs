//! What a kernel can tell.

use super::kernel::Kernel;
use super::object::Origin;
use crate::cl::device::{Device, Feature};
use crate::cl::driver::{Error, Info, Result, sys::*, tables};
use std::ptr::{null, null_mut};
use std::rc::Rc;

impl Kernel {
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::KERNEL.answer(name, self.raw(), ask!(clGetKernelInfo(self.raw())), |id| match id {
            CL_KERNEL_CONTEXT => Some(Info::Handle(self.program.context.clone())),
            CL_KERNEL_PROGRAM => Some(Info::Handle(self.program.clone())),
            _ => None,
        })
    }

    pub fn argument_info(&self, index: usize, name: Option<i64>) -> Result<Info> {
        let parameter = self.parameter(index)?;
        tables::KERNEL_ARG.answer(name, self.raw(), &|_, _| Ok(0), |id| match id {
            _ if parameter.type_name.is_empty() => None,
            CL_KERNEL_ARG_NAME => Some(Info::Text(parameter.name.clone().into())),
            CL_KERNEL_ARG_TYPE_NAME => Some(Info::Text(parameter.type_name.clone().into())),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => Some(Info::Int(parameter.address.into())),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => Some(Info::Int(parameter.access.into())),
            _ => Some(Info::Int(parameter.qualifiers.into())),
        })
    }

    pub fn work_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>) -> Result<Info> {
        let device = &self.limits_on("clGetKernelWorkGroupInfo", device)?.device;
        let built_in = matches!(self.program.origin, Origin::BuiltIn(_));
        tables::WORK_GROUP.answer(name, self.raw(), ask!(clGetKernelWorkGroupInfo(self.raw(), device.raw)), |id| {
            (id == CL_KERNEL_GLOBAL_WORK_SIZE && !built_in).then_some(Info::Null)
        })
    }

    /// `input` is a local size or a count of sub-groups, as the query needs.
    pub fn sub_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>, input: &[usize]) -> Result<Info> {
        const CALL: &str = "clGetKernelSubGroupInfo";
        let limits = self.limits_on(CALL, device)?;
        limits.device.require(CALL, Feature::SubGroups)?;
        let items = input.iter().fold(1_usize, |product, size| product.saturating_mul(*size));
        if !(1..=limits.device.max_work_group_size).contains(&items) {
            let message =
                format!("must describe 1 to {} work-items, {input:?} given", limits.device.max_work_group_size);
            return Err(Error::value("input", message));
        }
        let ask = |id: u32, value: &mut [u8]| {
            let (input, answers) = match id {
                CL_KERNEL_MAX_NUM_SUB_GROUPS | CL_KERNEL_COMPILE_NUM_SUB_GROUPS => (&[][..], 1),
                CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT if input.len() == 1 => (input, 3),
                _ if !input.is_empty() && id != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => (input, 1),
                _ => return Err(Error::failed(CALL, CL_INVALID_VALUE, "")),
            };
            if !value.is_empty() {
                let (start, out) =
                    (if input.is_empty() { null() } else { input.as_ptr().cast() }, value.as_mut_ptr().cast());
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
            Ok(answers * size_of::<usize>())
        };
        tables::SUB_GROUP.answer(name, self.raw(), &ask, |_| None)
    }
}
