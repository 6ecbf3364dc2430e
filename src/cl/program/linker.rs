//! Runs a driver's linker once, with the checks and workarounds that this needs.

use super::invocation::Invocation;
use super::object::{Origin, Program, State};
use super::options::Options;
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{Error, Kind, Owned, Raw, Result, loader, restore_cache_folder, sys::*};
use crate::os;
use std::ptr::null_mut;
use std::rc::Rc;

impl Program {
    /// Links programs, without the second try that `link` may make.
    pub(in crate::cl) fn link_once(
        context: &Rc<Context>,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        inputs: &[Rc<Self>],
    ) -> Result<Rc<Self>> {
        const CALL: &str = "clLinkProgram";
        let devices = context.choose(CALL, devices)?;
        context.require(CALL, Feature::Linker)?;
        check_link_inputs(CALL, context, &devices, inputs)?;
        let quirks = context.quirks();
        if quirks.needs_cache_folder {
            restore_cache_folder(CALL)?;
        }
        let invocation = Invocation::new(CALL, &options, quirks, None, quirks.links_with_argument_info)?;
        let raw_devices = Device::raws(&devices);
        let raw_inputs: Vec<_> = inputs.iter().map(|input| input.raw()).collect();
        let mut code = 0;
        // `create!` will not do here: a failed link still gives a program where it has a log to show.
        let linked = os::on_large_stack(|| -> Result<Option<Raw>> {
            // SAFETY: the call gets live handles with their counts, and a C string.
            let table = unsafe { loader::table(CALL) }?;
            Ok(table.clLinkProgram(
                context.raw(),
                raw_devices.len() as u32,
                raw_devices.as_ptr(),
                invocation.options.as_ptr(),
                raw_inputs.len() as u32,
                raw_inputs.as_ptr(),
                None,
                null_mut(),
                &mut code,
            ))
        })?;
        let outcome = loader::status(CALL, linked.map(|_| code));
        let Some(raw) = linked.filter(|raw| !raw.is_null()) else {
            outcome?;
            return Err(Error::failed(CALL, CL_LINK_PROGRAM_FAILURE, ""));
        };
        // SAFETY: the new reference is ours.
        let owned = unsafe { Owned::new(Kind::Program, raw) };
        let is_library = options.has("-create-library");
        let binary_type = if is_library { CL_PROGRAM_BINARY_TYPE_LIBRARY } else { CL_PROGRAM_BINARY_TYPE_EXECUTABLE };
        let mut state = State::unbuilt(owned, CL_PROGRAM_BINARY_TYPE_NONE);
        state.devices = devices.clone();
        state.options = options;
        state.record_outcome(outcome, binary_type, &invocation, &[])?;
        Ok(Self::new(context, devices, Origin::Linked, state))
    }

    /// Returns whether this is a compiled object or a library for all of `devices`.
    fn is_linkable_for(&self, devices: &[Rc<Device>]) -> bool {
        let state = self.state.borrow();
        let ready_for = if matches!(self.origin, Origin::Binaries { .. }) { &self.devices } else { &state.devices };
        matches!(state.binary_type, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY)
            && devices.iter().all(|device| ready_for.contains(device))
    }
}

/// Checks that the inputs of a link are different programs of this context, each linkable for `devices`.
fn check_link_inputs(
    call: &'static str,
    context: &Context,
    devices: &[Rc<Device>],
    inputs: &[Rc<Program>],
) -> Result<()> {
    if inputs.is_empty() {
        return Err(Error::value("programs", "must not be empty"));
    }
    for (index, input) in inputs.iter().enumerate() {
        context.check_owns(call, &input.context, "program")?;
        // rusticl locks each input, and so would wait for itself.
        if inputs[..index].iter().any(|earlier| Rc::ptr_eq(earlier, input)) {
            return Err(Error::value("programs", "must not hold the same program twice"));
        }
        if !input.is_linkable_for(devices) {
            let detail = format!("program {index} is not a compiled object or a library for those devices");
            return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
        }
    }
    Ok(())
}
