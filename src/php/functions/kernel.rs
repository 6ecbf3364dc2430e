//! The functions that create, query and launch kernels.

use crate::cl::{Argument, Device, Info, Kernel, NdRange, ParameterKind, Program, Queue, Svm, sys::*};
use crate::php::bridge::{Failure, Instance, OutParam, ValueRef};
use crate::php::classes::kernel_arguments;
use crate::php::convert::{Sizes, StatedType, WaitList, WorkSizes, enqueue, nd_range, with_errcode};
use crate::types::{Input, Invalid};
use std::rc::Rc;

/// The names of the parameters that give a launch's sizes, for error messages.
const RANGE_NAMES: [&str; 3] = ["global_size", "local_size", "global_offset"];

callables! {
    FUNCTIONS, Warn;

    fn cl_create_kernel(program: Rc<Program>, name: &[u8], errcode: OutParam = null) -> Rc<Kernel> {
        with_errcode(errcode, Kernel::new(&program, name))
    }

    fn cl_create_kernels_in_program(program: Rc<Program>, errcode: OutParam = null) -> Vec<Rc<Kernel>> {
        with_errcode(errcode, Kernel::all(&program))
    }

    fn cl_clone_kernel(kernel: Rc<Kernel>, errcode: OutParam = null) -> Rc<Kernel> {
        with_errcode(errcode, kernel.duplicate())
    }

    fn cl_get_kernel_info(kernel: Rc<Kernel>, name: Option<i64> = null) -> Info {
        Ok(kernel.info(name)?)
    }

    fn cl_get_kernel_arg_info(kernel: Rc<Kernel>, index: usize, name: Option<i64> = null) -> Info {
        Ok(kernel.argument_info(index, name)?)
    }

    fn cl_get_kernel_work_group_info(
        kernel: Rc<Kernel>,
        device: Option<Rc<Device>> = null,
        name: Option<i64> = null,
    ) -> Info {
        Ok(kernel.work_group_info(device.as_ref(), name)?)
    }

    fn cl_get_kernel_sub_group_info(
        kernel: Rc<Kernel>,
        device: Option<Rc<Device>> = null,
        name: Option<i64> = null,
        input: Option<Sizes> = null,
    ) -> Info {
        let input = input.map(|sizes| sizes.0).unwrap_or_default();
        Ok(kernel.sub_group_info(device.as_ref(), name, &input)?)
    }

    fn cl_set_kernel_arg(kernel: Rc<Kernel>, index: usize, value: ValueRef, r#type: Option<StatedType> = null) -> bool {
        let parameter = kernel.parameter(index)?;
        // The script's own type comes first. Without one, a type that the driver does not resolve is probed for.
        let resolved = match r#type {
            Some(stated) => Some(kernel.role_stated(index, stated.0, value.int().is_some())?),
            None if matches!(parameter.role, ParameterKind::Unknown) => Some(kernel.role(index, &Default::default())?),
            None => None,
        };
        let role = resolved.as_ref().unwrap_or(&parameter.role);
        kernel_arguments::set(&kernel, index, role, value, None)?;
        Ok(true)
    }

    fn cl_set_kernel_arg_svm_pointer(
        kernel: Rc<Kernel>,
        index: usize,
        svm_pointer: Instance<Svm>,
        offset: usize = 0,
    ) -> bool {
        let parameter = kernel.parameter(index)?;
        let role = kernel.role_stated(index, ParameterKind::Pointer(None), false).unwrap_or_else(|_| parameter.role.clone());
        let argument = Argument::shared(&svm_pointer, offset)?;
        if let Err(error) = kernel.set(index, &role, argument) {
            let failure = kernel_arguments::name_parameter(Failure::from(error), &kernel, index);
            return Err(failure.for_argument("svm_pointer"));
        }
        Ok(true)
    }

    fn cl_set_kernel_exec_info(kernel: Rc<Kernel>, name: i64, value: ValueRef) -> bool {
        let wrong_type = |expected| value.type_error(expected).for_argument("value");
        match u32::try_from(name) {
            Ok(CL_KERNEL_EXEC_INFO_SVM_PTRS) => {
                let pointers = value.array().ok_or_else(|| wrong_type("array"))?;
                let memories = super::svm::shared_memories("value", pointers)?;
                kernel.set_indirect(&memories)?;
            }
            Ok(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) => {
                let flag = value.number().ok_or_else(|| wrong_type("bool"))?;
                kernel.set_uses_system_memory(flag.as_f64() != 0.0)?;
            }
            _ => {
                let message = format!("must be a CL_KERNEL_EXEC_INFO_* constant, {name} given");
                return Err(Invalid::value("name", message).into());
            }
        }
        Ok(true)
    }

    fn cl_enqueue_nd_range_kernel(
        command_queue: Rc<Queue>,
        kernel: Rc<Kernel>,
        global_size: WorkSizes,
        local_size: Option<WorkSizes> = null,
        global_offset: Option<WorkSizes> = null,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let range = nd_range(RANGE_NAMES, global_size, local_size, global_offset)?;
        enqueue(false, wait_for, event, |order| command_queue.launch(&kernel, &range, order))
    }

    fn cl_enqueue_task(
        command_queue: Rc<Queue>,
        kernel: Rc<Kernel>,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let range = NdRange::new(RANGE_NAMES, &[1], Some(&[1]), None)?;
        enqueue(false, wait_for, event, |order| command_queue.launch(&kernel, &range, order))
    }
}
