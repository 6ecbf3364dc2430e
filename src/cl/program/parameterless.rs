//! Programs that have a kernel without parameters, where `Quirks::fails_parameterless_kernels`.
//!
//! Such a program is built without argument info, and its signatures come from a twin in which a macro gives each
//! such kernel a parameter.

use super::kernel::Kernel;
use super::object::{Origin, Program};
use super::options::Options;
use crate::cl::device::{Context, Device};
use crate::cl::driver::{Error, Result, sys::*};
use std::rc::Rc;

type Devices = Option<Vec<Rc<Device>>>;

/// Tries again after a build that failed with `error`.
pub(in crate::cl) fn build(program: &Rc<Program>, devices: Devices, options: Options, error: Error) -> Result<()> {
    let log = if let Error::Failed(failure) = &error { failure.build_log.as_deref() } else { None };
    let is_that_fault = program.context.quirks().fails_parameterless_kernels
        && log.is_some_and(|log| log.contains("Parsing error near '}'"));
    let Some(source) = program.origin.source().filter(|_| is_that_fault) else {
        return Err(error);
    };
    program.build_once(devices.clone(), Options { without_argument_info: true, ..options.clone() })?;
    adopt_signatures(program, |macros| {
        let twin = Program::from_source(&program.context, &[macros, source])?;
        twin.build_once(devices, Options { is_internal: true, ..options }).map(|()| twin)
    });
    Ok(())
}

/// Tries again after a link that failed with `error`, whose log need not say why.
pub(in crate::cl) fn link(
    context: &Rc<Context>,
    devices: Devices,
    options: Options,
    inputs: &[Rc<Program>],
    error: Error,
) -> Result<Rc<Program>> {
    let began = matches!(error.code(), CL_LINK_PROGRAM_FAILURE | CL_BUILD_PROGRAM_FAILURE);
    if !began || !context.quirks().fails_parameterless_kernels {
        return Err(error);
    }
    let relink = |macros: Option<&[u8]>| {
        let inputs = inputs.iter().map(|input| recompiled(input, macros)).collect::<Result<Vec<_>>>()?;
        Program::link_once(
            context,
            devices.clone(),
            Options { is_internal: macros.is_some(), ..options.clone() },
            &inputs,
        )
    };
    let program = relink(None).map_err(|_| error)?;
    adopt_signatures(&program, |macros| relink(Some(macros)));
    Ok(program)
}

/// A compiled object again: after `macros`, or else without argument info.
fn recompiled(input: &Rc<Program>, macros: Option<&[u8]>) -> Result<Rc<Program>> {
    let Origin::Source(source) = &input.origin else { return Ok(input.clone()) };
    let state = input.state.borrow();
    let mut headers = Vec::new();
    for (name, text) in &state.headers {
        headers.push((name.as_bytes(), Program::from_source(&input.context, &[text.as_bytes()])?));
    }
    let options = Options { without_argument_info: macros.is_none(), is_internal: true, ..state.options.clone() };
    let copy = Program::from_source(&input.context, &[macros.unwrap_or_default(), source.as_bytes()])?;
    copy.compile(Some(state.devices.clone()), options, &headers).map(|()| copy)
}

/// Where the twin does not build, as when a kernel calls one without parameters, arguments need their types stated.
fn adopt_signatures(program: &Rc<Program>, twin: impl FnOnce(&[u8]) -> Result<Rc<Program>>) {
    let kernels = Kernel::all(program).unwrap_or_default();
    let (bare, others): (Vec<_>, Vec<_>) = kernels.iter().partition(|kernel| kernel.parameters.is_empty());
    if others.is_empty() {
        return;
    }
    let macros: String =
        bare.iter().map(|kernel| format!("#define {0}(none) {0}(int unused)\n", kernel.name)).collect();
    let described = twin(macros.as_bytes()).and_then(|twin| Kernel::all(&twin)).unwrap_or_default();
    let signatures = described.iter().map(|kernel| (kernel.name.clone(), kernel.parameters.clone()));
    program.state.borrow_mut().signatures = signatures.collect();
}
