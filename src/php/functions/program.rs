//! Programs.

use crate::cl::{self, Context, Device, Info, Options, Program};
use crate::php::bridge::{Array, Callback, Key, LocalFiles, Out, Result, Val, Watched};
use crate::php::convert::{Devices, Handle, StatedType, Texts, created};
use crate::runtime::Files;
use crate::types::{Invalid, pack_one};
use std::rc::Rc;

fn parsed(options: Option<&[u8]>) -> cl::Result<Options> {
    Options::parse(options.unwrap_or_default())
}

fn for_compiler(options: Option<&[u8]>) -> cl::Result<Options> {
    parsed(options).map(|options| options.starting_from(LocalFiles.working_folder()))
}

/// Ends a build or a compile. As in C, the callback hears of one that failed too, but not of one that never began.
fn notify(outcome: cl::Result<()>, program: Val, callback: Option<Callback>, user_data: Val) -> Result<bool> {
    let began =
        outcome.as_ref().err().is_none_or(|error| matches!(error, cl::Error::Failed(f) if f.build_log.is_some()));
    if let Some(callback) = callback.filter(|_| began) {
        callback.soon(vec![program.to_value(), user_data.to_value()]);
    }
    Ok(outcome.map(|()| true)?)
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_program_with_source(context: Rc<Context>, string: Texts, errcode: Out = null) -> Rc<Program> {
        created(errcode, Program::from_source(&context, &string.slices()))
    }

    fn cl_create_program_with_binary(
        context: Rc<Context>, devices: Option<Devices>, binaries: Texts, allow_raw: bool = false, errcode: Out = null,
    ) -> Rc<Program> {
        created(errcode, Program::from_binaries(&context, Devices::list(devices), &binaries.slices(), allow_raw))
    }

    fn cl_create_program_with_il(context: Rc<Context>, il: &[u8], errcode: Out = null) -> Rc<Program> {
        created(errcode, Program::from_il(&context, il))
    }

    fn cl_create_program_with_built_in_kernels(
        context: Rc<Context>, devices: Option<Devices>, kernel_names: Texts, errcode: Out = null,
    ) -> Rc<Program> {
        created(errcode, Program::from_built_ins(&context, Devices::list(devices), &kernel_names.slices().join(&b';')))
    }

    fn cl_build_program(
        program: Watched<Program>, devices: Option<Devices> = null, options: Option<&[u8]> = null,
        callback: Option<Callback> = null, userdata: Val = null,
    ) -> bool {
        notify(program.0.build(Devices::list(devices), for_compiler(options)?), program.1, callback, userdata)
    }

    fn cl_compile_program(
        program: Watched<Program>, devices: Option<Devices> = null, options: Option<&[u8]> = null, headers: Array = [],
        callback: Option<Callback> = null, user_data: Val = null,
    ) -> bool {
        let headers: Vec<_> = headers.convert("headers", |key, value| match key {
            Key::Text(name) => Ok((name, Program::expect(value)?)),
            Key::Int(_) => Err(Invalid::value("", "must have the name that it is included by for its key").into()),
        })?;
        notify(program.0.compile(Devices::list(devices), for_compiler(options)?, &headers), program.1, callback, user_data)
    }

    fn cl_link_program(
        context: Rc<Context>, programs: Vec<Rc<Program>>, devices: Option<Devices> = null,
        options: Option<&[u8]> = null, callback: Option<Callback> = null, user_data: Val = null, errcode: Out = null,
    ) -> Rc<Program> {
        let linked = parsed(options).and_then(|all| Program::link(&context, Devices::list(devices), all, &programs));
        let program = created(errcode, linked)?;
        notify(Ok(()), program.clone().into_value()?.as_val(), callback, user_data).map(|_| program)
    }

    fn cl_get_program_info(program: Rc<Program>, name: Option<i64> = null) -> Info {
        Ok(program.info(name)?)
    }

    fn cl_get_program_build_info(
        program: Rc<Program>, device: Option<Rc<Device>> = null, name: Option<i64> = null,
    ) -> Info {
        Ok(program.build_info(device, name)?)
    }

    fn cl_set_program_specialization_constant(
        program: Rc<Program>, spec_id: usize, value: Val, r#type: StatedType,
    ) -> bool {
        let id = u32::try_from(spec_id).map_err(|_| Invalid::value("spec_id", "must fit 32 bits"))?;
        let (ty, mut bytes) = (r#type.data()?, [0; 8]);
        let bytes = bytes.get_mut(..ty.size()).ok_or_else(|| Invalid::value("type", "must be a scalar type"))?;
        pack_one(&ty, value, bytes).map_err(|invalid| invalid.of("value"))?;
        Ok(program.set_specialization(id, bytes).map(|()| true)?)
    }

    fn cl_set_program_release_callback(program: Watched<Program>, callback: Callback, user_data: Val = null) -> bool {
        callback.on_drop(program, user_data);
        Ok(true)
    }
}
