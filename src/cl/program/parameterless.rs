//! The workaround for `Quirks::fails_parameterless_kernels`.
//!
//! A program that has a kernel without parameters is built without argument info. Its signatures come from a second
//! build, in which a macro gives each such kernel a parameter.

use super::kernel::Kernel;
use super::object::{Origin, Program};
use super::options::Options;
use crate::cl::device::{Context, Device};
use crate::cl::driver::{Error, Result, sys::*};
use std::rc::Rc;

/// The devices to build for, or `None` for all.
type Devices = Option<Vec<Rc<Device>>>;

/// Tries a build again if it failed with `error` because of that bug. Otherwise returns `error`.
pub(in crate::cl) fn build(program: &Rc<Program>, devices: Devices, options: Options, error: Error) -> Result<()> {
    let log = if let Error::Failed(failure) = &error { failure.build_log.as_deref() } else { None };
    let is_that_bug = program.context.quirks().fails_parameterless_kernels
        && log.is_some_and(|log| log.contains("Parsing error near '}'"));
    let source = match program.origin.source() {
        Some(source) if is_that_bug => source,
        _ => return Err(error),
    };
    program.build_once(devices.clone(), Options { without_argument_info: true, ..options.clone() })?;
    adopt_signatures(program, |macros| {
        let copy = Program::from_source(&program.context, &[macros, source])?;
        copy.build_once(devices, Options { is_internal: true, ..options })?;
        Ok(copy)
    });
    Ok(())
}

/// Tries a link again if it failed with `error` on a driver that has the bug. A link's log need not say why it failed.
pub(in crate::cl) fn link(
    context: &Rc<Context>,
    devices: Devices,
    options: Options,
    inputs: &[Rc<Program>],
    error: Error,
) -> Result<Rc<Program>> {
    let linker_ran = matches!(error.code(), CL_LINK_PROGRAM_FAILURE | CL_BUILD_PROGRAM_FAILURE);
    if !linker_ran || !context.quirks().fails_parameterless_kernels {
        return Err(error);
    }
    let relink = |macros: Option<&[u8]>| {
        let mut objects = Vec::new();
        for input in inputs {
            objects.push(recompiled(input, macros)?);
        }
        let options = Options { is_internal: macros.is_some(), ..options.clone() };
        Program::link_once(context, devices.clone(), options, &objects)
    };
    let Ok(program) = relink(None) else { return Err(error) };
    adopt_signatures(&program, |macros| relink(Some(macros)));
    Ok(program)
}

/// Compiles an input of a link again: with `macros` before its source, or else without argument info. An input that has
/// no source stays as it is.
fn recompiled(input: &Rc<Program>, macros: Option<&[u8]>) -> Result<Rc<Program>> {
    let Origin::Source(source) = &input.origin else { return Ok(input.clone()) };
    let state = input.state.borrow();
    let mut headers = Vec::new();
    for (name, text) in &state.headers {
        headers.push((name.as_bytes(), Program::from_source(&input.context, &[text.as_bytes()])?));
    }
    let options = Options { without_argument_info: macros.is_none(), is_internal: true, ..state.options.clone() };
    let copy = Program::from_source(&input.context, &[macros.unwrap_or_default(), source.as_bytes()])?;
    copy.compile(Some(state.devices.clone()), options, &headers)?;
    Ok(copy)
}

/// Gives `program` the signatures of a copy that `build_copy` builds with the macros that it is passed.
///
/// If the copy does not build, as when a kernel calls one without parameters, the script has to state its arguments'
/// types.
fn adopt_signatures(program: &Rc<Program>, build_copy: impl FnOnce(&[u8]) -> Result<Rc<Program>>) {
    let kernels = Kernel::all(program).unwrap_or_default();
    if kernels.iter().all(|kernel| kernel.parameters.is_empty()) {
        return;
    }
    let mut macros = String::new();
    for kernel in &kernels {
        if kernel.parameters.is_empty() {
            macros += &format!("#define {0}(none) {0}(int unused)\n", kernel.name);
        }
    }
    let described = build_copy(macros.as_bytes()).and_then(|copy| Kernel::all(&copy)).unwrap_or_default();
    let signatures = described.iter().map(|kernel| (kernel.name.clone(), kernel.parameters.clone()));
    program.state.borrow_mut().signatures = signatures.collect();
}
