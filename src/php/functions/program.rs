//! The functions that create, build and query programs.

use crate::cl::{self, Context, Device, Info, Options, Program};
use crate::php::bridge::{Array, Callback, CallbackTarget, Key, LocalFiles, OutParam, Result, ValueRef};
use crate::php::convert::{Devices, Handle, StatedType, StringList, with_errcode};
use crate::runtime::Files;
use crate::types::{Invalid, pack_one};
use std::rc::Rc;

fn parse_options(options: Option<&[u8]>) -> cl::Result<Options> {
    Options::parse(options.unwrap_or_default())
}

/// Parses the options of a build or a compile, whose relative paths start from the request's working directory.
fn compiler_options(options: Option<&[u8]>) -> cl::Result<Options> {
    let options = parse_options(options)?;
    Ok(options.starting_from(LocalFiles.working_folder()))
}

/// Finishes a build, a compile or a link: schedules the callback, and returns the outcome to the script.
///
/// As in C, the callback is also called for a build that failed, but not for one that never began.
fn notify(outcome: cl::Result<()>, program: ValueRef, callback: Option<Callback>, user_data: ValueRef) -> Result<bool> {
    let has_begun = match &outcome {
        Ok(()) => true,
        Err(cl::Error::Failed(failure)) => failure.build_log.is_some(),
        Err(_) => false,
    };
    if has_begun && let Some(callback) = callback {
        callback.run_after_call(vec![program.to_value(), user_data.to_value()]);
    }
    outcome?;
    Ok(true)
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_program_with_source(
        context: Rc<Context>,
        string: StringList,
        errcode: OutParam = null,
    ) -> Rc<Program> {
        with_errcode(errcode, Program::from_source(&context, &string.slices()))
    }

    fn cl_create_program_with_binary(
        context: Rc<Context>,
        devices: Option<Devices>,
        binaries: StringList,
        allow_raw: bool = false,
        errcode: OutParam = null,
    ) -> Rc<Program> {
        let program = Program::from_binaries(&context, Devices::list(devices), &binaries.slices(), allow_raw);
        with_errcode(errcode, program)
    }

    fn cl_create_program_with_il(context: Rc<Context>, il: &[u8], errcode: OutParam = null) -> Rc<Program> {
        with_errcode(errcode, Program::from_il(&context, il))
    }

    fn cl_create_program_with_built_in_kernels(
        context: Rc<Context>,
        devices: Option<Devices>,
        kernel_names: StringList,
        errcode: OutParam = null,
    ) -> Rc<Program> {
        let names = kernel_names.slices().join(&b';');
        with_errcode(errcode, Program::from_built_ins(&context, Devices::list(devices), &names))
    }

    fn cl_build_program(
        program: CallbackTarget<Program>,
        devices: Option<Devices> = null,
        options: Option<&[u8]> = null,
        callback: Option<Callback> = null,
        userdata: ValueRef = null,
    ) -> bool {
        let options = compiler_options(options)?;
        let outcome = program.handle.build(Devices::list(devices), options);
        notify(outcome, program.value, callback, userdata)
    }

    fn cl_compile_program(
        program: CallbackTarget<Program>,
        devices: Option<Devices> = null,
        options: Option<&[u8]> = null,
        headers: Array = [],
        callback: Option<Callback> = null,
        user_data: ValueRef = null,
    ) -> bool {
        let headers: Vec<_> = headers.convert("headers", |key, value| match key {
            Key::Text(name) => Ok((name, Program::expect(value)?)),
            Key::Int(_) => Err(Invalid::value("", "must have the name that it is included by for its key").into()),
        })?;
        let options = compiler_options(options)?;
        let outcome = program.handle.compile(Devices::list(devices), options, &headers);
        notify(outcome, program.value, callback, user_data)
    }

    fn cl_link_program(
        context: Rc<Context>,
        programs: Vec<Rc<Program>>,
        devices: Option<Devices> = null,
        options: Option<&[u8]> = null,
        callback: Option<Callback> = null,
        user_data: ValueRef = null,
        errcode: OutParam = null,
    ) -> Rc<Program> {
        let devices = Devices::list(devices);
        let linked = parse_options(options).and_then(|options| Program::link(&context, devices, options, &programs));
        let program = with_errcode(errcode, linked)?;
        let resource = program.clone().into_value()?;
        notify(Ok(()), resource.as_value_ref(), callback, user_data)?;
        Ok(program)
    }

    fn cl_get_program_info(program: Rc<Program>, name: Option<i64> = null) -> Info {
        Ok(program.info(name)?)
    }

    fn cl_get_program_build_info(
        program: Rc<Program>,
        device: Option<Rc<Device>> = null,
        name: Option<i64> = null,
    ) -> Info {
        Ok(program.build_info(device, name)?)
    }

    fn cl_set_program_specialization_constant(
        program: Rc<Program>,
        spec_id: usize,
        value: ValueRef,
        r#type: StatedType,
    ) -> bool {
        let id = u32::try_from(spec_id).map_err(|_| Invalid::value("spec_id", "must fit 32 bits"))?;
        let ty = r#type.data_type()?;
        let mut storage = [0; 8];
        let bytes = storage.get_mut(..ty.size()).ok_or_else(|| Invalid::value("type", "must be a scalar type"))?;
        pack_one(&ty, value, bytes).map_err(|invalid| invalid.of("value"))?;
        program.set_specialization(id, bytes)?;
        Ok(true)
    }

    fn cl_set_program_release_callback(
        program: CallbackTarget<Program>,
        callback: Callback,
        user_data: ValueRef = null,
    ) -> bool {
        callback.on_drop(program, user_data);
        Ok(true)
    }
}
