//! Building, compiling and linking programs.

use super::device::Feature;
use super::driver::{self, Raw};
use super::handle::{Kind, Owned};
use super::options::is_plain;
use super::preprocessor::is_self_contained;
use super::program::{Origin, State};
use super::stats::PROGRAMS_BUILT;
use super::sys::*;
use super::{Context, Device, Error, Options, Program, Result, parameterless, process};
use crate::types::excerpt;
use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::time::UNIX_EPOCH;

impl State {
    fn conclude(&mut self, outcome: Result<()>, binary_type: u32) -> Result<()> {
        if let Err(error) = outcome {
            self.status = CL_BUILD_ERROR;
            return Err(error.amend(|failure| failure.build_log = Some(self.log())));
        }
        (self.status, self.binary_type) = (CL_BUILD_SUCCESS, binary_type);
        PROGRAMS_BUILT.add(usize::from(!self.options.is_internal));
        Ok(())
    }
}

impl Program {
    pub fn build(self: &Rc<Self>, devices: Option<Vec<Rc<Device>>>, options: Options) -> Result<()> {
        self.build_once(devices.clone(), options.clone())
            .or_else(|error| parameterless::build(self, devices, options, error))
    }

    pub(super) fn build_once(&self, devices: Option<Vec<Rc<Device>>>, options: Options) -> Result<()> {
        const CALL: &str = "clBuildProgram";
        let binary_type = self.state.borrow().binary_type;
        if matches!(self.origin, Origin::Binaries { .. }) && binary_type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE {
            return Err(Error::failed(CALL, CL_INVALID_BINARY, "the binary is no executable; link it instead"));
        }
        self.translate(CALL, devices, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, |program, devices, options| {
            // SAFETY: live handles, and a C string. With no callback the call returns when the build is over.
            unsafe { call!(clBuildProgram(program, devices.len() as u32, devices.as_ptr(), options, None, null_mut())) }
        })
    }

    pub fn compile(
        &self,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        headers: &[(&[u8], Rc<Self>)],
    ) -> Result<()> {
        const CALL: &str = "clCompileProgram";
        self.context.require(CALL, Feature::Linker)?;
        if !matches!(self.origin, Origin::Source(_) | Origin::Il(_)) {
            return Err(Error::failed(CALL, CL_INVALID_OPERATION, "only source and SPIR-V can be compiled"));
        }
        let mut texts = Vec::new();
        for (name, header) in headers {
            let name = check_header_name(name)?;
            self.context.check_owns(CALL, &header.context, "header")?;
            match &header.origin {
                Origin::Source(source) if !std::ptr::eq(self, &**header) => texts.push((name, source.clone())),
                _ => return Err(Error::value("headers", "must hold other programs, made from source")),
            }
        }
        let names: Vec<_> = texts.iter().map(|(name, _)| name.as_ptr()).collect();
        let raws: Vec<_> = headers.iter().map(|(_, header)| header.raw()).collect();
        let count = raws.len() as u32;
        let (raws, names) = if count == 0 { (null(), null()) } else { (raws.as_ptr(), names.as_ptr()) };
        self.translate(CALL, devices, options, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, |program, devices, options| {
            let (device_count, devices) = (devices.len() as u32, devices.as_ptr());
            // SAFETY: live handles, and as many C strings as headers.
            unsafe {
                call!(clCompileProgram(program, device_count, devices, options, count, raws, names, None, null_mut()))
            }
        })?;
        self.state.borrow_mut().headers = texts;
        Ok(())
    }

    fn translate(
        &self,
        call: &'static str,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        binary_type: u32,
        run: impl FnOnce(Raw, &[Raw], *const c_char) -> Result<()>,
    ) -> Result<()> {
        let mut devices = self.context.choose(call, devices.or_else(|| Some(self.devices.clone())))?;
        devices.iter().try_for_each(|device| self.check_has(call, device))?;
        self.check_changeable(call)?;
        if let Some(word) = ["-create-library", "-enable-link-options"].into_iter().find(|word| options.has(word)) {
            return Err(Error::failed(call, CL_INVALID_BUILD_OPTIONS, format!("{word} is an option for linking")));
        }
        // It compiles this version without offering it, and aborts at a variable of program scope.
        if let Some(device) = devices.iter().find(|device| options.has("-cl-std=CL2.0") && device.is_early_rusticl()) {
            return Err(device.lacks(call, "OpenCL C 2.0").amend(|failure| failure.code = CL_INVALID_BUILD_OPTIONS));
        }
        let mut sent = options.clone();
        // Mesa's disk cache knows a program by its source and options alone, and misses a change to an included file.
        if devices.iter().any(|device| device.platform.is_rusticl())
            && matches!(&self.origin, Origin::Source(source) if !is_self_contained(source.to_bytes()))
        {
            sent.words.push(format!("-DOPENCL_BUILD_{}", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()));
        }
        let (text, _open_folders) = sent.render(call, true)?;
        let mut state = self.state.borrow_mut();
        if state.status != CL_BUILD_NONE {
            // Drivers trip over what an earlier build left, so each build gets a new program. The same
            // build for more devices keeps the earlier ones.
            if (state.status, state.binary_type) == (CL_BUILD_SUCCESS, binary_type)
                && state.options.given == options.given
            {
                devices = Device::distinct(state.devices.iter().cloned().chain(devices));
            }
            *state = self.origin.load(&self.context, &self.devices)?;
            self.specializations.borrow().iter().try_for_each(|(id, value)| specialize(&state, *id, value))?;
        }
        let outcome = process::shielded(|| run(state.owned.raw(), &Device::raws(&devices), text.as_ptr()));
        (state.devices, state.options) = (devices, options);
        state.conclude(outcome, binary_type)
    }

    fn check_changeable(&self, call: &'static str) -> Result<()> {
        let obstacle = match () {
            () if self.frozen.get() => "Context::build() shares this program, so it cannot be changed",
            () if Rc::strong_count(&self.kernel_tie) > 1 => "kernels of this program are still alive",
            () => return Ok(()),
        };
        Err(Error::failed(call, CL_INVALID_OPERATION, obstacle))
    }

    pub fn link(
        context: &Rc<Context>,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        inputs: &[Rc<Self>],
    ) -> Result<Rc<Self>> {
        Self::link_once(context, devices.clone(), options.clone(), inputs)
            .or_else(|error| parameterless::link(context, devices, options, inputs, error))
    }

    pub(super) fn link_once(
        context: &Rc<Context>,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        inputs: &[Rc<Self>],
    ) -> Result<Rc<Self>> {
        const CALL: &str = "clLinkProgram";
        let devices = context.choose(CALL, devices)?;
        context.require(CALL, Feature::Linker)?;
        if inputs.is_empty() {
            return Err(Error::value("programs", "must not be empty"));
        }
        for (index, input) in inputs.iter().enumerate() {
            context.check_owns(CALL, &input.context, "program")?;
            // rusticl locks each input, and so would wait for itself.
            if inputs[..index].iter().any(|earlier| Rc::ptr_eq(earlier, input)) {
                return Err(Error::value("programs", "must not hold the same program twice"));
            }
            if !input.is_linkable_for(&devices) {
                let detail = format!("program {index} is not a compiled object or a library for those devices");
                return Err(Error::failed(CALL, CL_INVALID_OPERATION, detail));
            }
        }
        // PoCL needs to be asked for argument info here too, and Intel refuses that.
        let (text, _open_folders) = options.render(CALL, devices[0].platform.is_pocl())?;
        let (device_raws, raws) = (Device::raws(&devices), inputs.iter().map(|input| input.raw()).collect::<Vec<_>>());
        let mut code = 0;
        // SAFETY: live handles with their counts, and a C string.
        let linked = process::shielded(|| unsafe {
            driver::table(CALL).map(|table| {
                let (devices, count) = (device_raws.as_ptr(), device_raws.len() as u32);
                table.clLinkProgram(
                    context.raw(),
                    count,
                    devices,
                    text.as_ptr(),
                    raws.len() as u32,
                    raws.as_ptr(),
                    None,
                    null_mut(),
                    &mut code,
                )
            })
        })?;
        let outcome = driver::status(CALL, linked.map(|_| code));
        // A failed link still gives a program where it has a log to show.
        let Some(raw) = linked.filter(|raw| !raw.is_null()) else {
            return Err(outcome.err().unwrap_or_else(|| Error::failed(CALL, CL_LINK_PROGRAM_FAILURE, "")));
        };
        let library = options.has("-create-library");
        // SAFETY: the new reference is ours.
        let mut state = State::unbuilt(unsafe { Owned::new(Kind::Program, raw) }, CL_PROGRAM_BINARY_TYPE_NONE);
        (state.devices, state.options) = (devices.clone(), options);
        state.conclude(
            outcome,
            if library { CL_PROGRAM_BINARY_TYPE_LIBRARY } else { CL_PROGRAM_BINARY_TYPE_EXECUTABLE },
        )?;
        Ok(Self::new(context, devices, Origin::Linked, state))
    }

    fn is_linkable_for(&self, devices: &[Rc<Device>]) -> bool {
        let state = self.state.borrow();
        let ready_for = if matches!(self.origin, Origin::Binaries { .. }) { &self.devices } else { &state.devices };
        matches!(state.binary_type, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY)
            && devices.iter().all(|device| ready_for.contains(device))
    }

    /// Takes effect at the next build.
    pub fn set_specialization(&self, id: u32, value: &[u8]) -> Result<()> {
        const CALL: &str = "clSetProgramSpecializationConstant";
        self.context.require(CALL, Feature::IntermediateLanguage)?;
        if !matches!(self.origin, Origin::Il(_)) {
            return Err(Error::failed(CALL, CL_INVALID_PROGRAM, "the program was not made from SPIR-V"));
        }
        if ![1, 2, 4, 8].contains(&value.len()) {
            return Err(Error::value("value", format!("must be 1, 2, 4 or 8 bytes long, {} given", value.len())));
        }
        specialize(&self.state.borrow(), id, value)?;
        self.specializations.borrow_mut().insert(id, value.into());
        Ok(())
    }
}

fn specialize(state: &State, id: u32, value: &[u8]) -> Result<()> {
    // SAFETY: a live program made from SPIR-V, and a value with its length.
    unsafe { call!(clSetProgramSpecializationConstant(state.owned.raw(), id, value.len(), value.as_ptr().cast())) }
}

/// PoCL writes each header to a file of that name.
fn check_header_name(name: &[u8]) -> Result<CString> {
    let plain = name.len() <= 200 && name.iter().all(|byte| is_plain(*byte) || *byte == b' ');
    let inside = name.split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."));
    CString::new(name).ok().filter(|_| plain && inside).ok_or_else(|| {
        let allowed = "relative paths of letters, digits, spaces and ._+- with no \"..\"";
        Error::value("headers", format!("must have keys that are {allowed}, {} given", excerpt(name)))
    })
}
