//! Runs a driver's compiler once, with the checks and workarounds that this needs.

use super::invocation::{Invocation, is_plain};
use super::object::{Origin, Program, State};
use super::options::Options;
use crate::cl::device::{Device, Feature};
use crate::cl::driver::{Error, PROGRAMS_BUILT, Raw, Result, info, restore_cache_folder, sys::*};
use crate::os;
use crate::types::excerpt;
use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

impl State {
    /// Records the logs and the status of a build that has ended with `outcome`, and returns that with its log.
    /// `source` is the text that followed the invocation's prelude.
    pub(super) fn record_outcome(
        &mut self,
        outcome: Result<()>,
        binary_type: u32,
        invocation: &Invocation,
        source: &[u8],
    ) -> Result<()> {
        self.logs.clear();
        for device in &self.devices {
            let log = build_log(self.owned.raw(), device).unwrap_or_default();
            self.logs.push(invocation.rewrite_log(&log, source));
        }
        if let Err(error) = outcome {
            self.status = CL_BUILD_ERROR;
            return Err(error.map_failure(|failure| failure.build_log = Some(self.log())));
        }
        self.status = CL_BUILD_SUCCESS;
        self.binary_type = binary_type;
        if !self.options.is_internal {
            PROGRAMS_BUILT.add(1);
        }
        Ok(())
    }
}

/// Asks the driver for a live program's build log.
fn build_log(program: Raw, device: &Device) -> Result<String> {
    info::text(info_getter!(clGetProgramBuildInfo(program, device.raw)), CL_PROGRAM_BUILD_LOG)
}

impl Program {
    /// Builds the program, without the second try that `build` may make.
    pub(in crate::cl) fn build_once(&self, devices: Option<Vec<Rc<Device>>>, options: Options) -> Result<()> {
        const CALL: &str = "clBuildProgram";
        let binary_type = self.state.borrow().binary_type;
        if matches!(self.origin, Origin::Binaries { .. }) && binary_type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE {
            return Err(Error::failed(CALL, CL_INVALID_BINARY, "the binary is no executable; link it instead"));
        }
        self.run_compiler(CALL, devices, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, |program, devices, options| {
            // SAFETY: live handles, and a C string. With no callback the call returns when the build is over.
            unsafe { call!(clBuildProgram(program, devices.len() as u32, devices.as_ptr(), options, None, null_mut())) }
        })
    }

    /// Implements `clCompileProgram`. `headers` are programs that the source can include, each under its name.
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
        // OpenCL wants null for an empty list.
        let raws = if count == 0 { null() } else { raws.as_ptr() };
        let names = if count == 0 { null() } else { names.as_ptr() };
        self.run_compiler(
            CALL,
            devices,
            options,
            CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            |program, devices, options| {
                let device_count = devices.len() as u32;
                let devices = devices.as_ptr();
                // SAFETY: live handles, and as many C strings as headers.
                unsafe {
                    call!(clCompileProgram(
                        program,
                        device_count,
                        devices,
                        options,
                        count,
                        raws,
                        names,
                        None,
                        null_mut()
                    ))
                }
            },
        )?;
        self.state.borrow_mut().headers = texts;
        Ok(())
    }

    /// Does the work that a build and a compilation have in common. `run` makes the driver's call with a program, its
    /// devices and an option string, and yields a binary of `binary_type`.
    fn run_compiler(
        &self,
        call: &'static str,
        devices: Option<Vec<Rc<Device>>>,
        mut options: Options,
        binary_type: u32,
        run: impl Fn(Raw, &[Raw], *const c_char) -> Result<()>,
    ) -> Result<()> {
        let devices = devices.unwrap_or_else(|| self.devices.clone());
        let mut devices = self.context.choose(call, Some(devices))?;
        for device in &devices {
            self.check_has(call, device)?;
        }
        self.check_changeable(call)?;
        for word in ["-create-library", "-enable-link-options"] {
            if options.has(word) {
                return Err(Error::failed(call, CL_INVALID_BUILD_OPTIONS, format!("{word} is an option for linking")));
            }
        }

        let quirks = self.context.quirks();
        let source = self.origin.source();
        if quirks.aborts_on_opencl_c_2 && options.has("-cl-std=CL2.0") {
            let error = devices[0].unsupported(call, "OpenCL C 2.0");
            return Err(error.map_failure(|failure| failure.code = CL_INVALID_BUILD_OPTIONS));
        }
        if quirks.needs_cache_folder {
            restore_cache_folder(call)?;
        }
        if quirks.shares_program_variables && self.declares_variables(call, &devices, &options, &run)? {
            static INSTANCES: AtomicUsize = AtomicUsize::new(0);
            options.instance = Some(INSTANCES.fetch_add(1, Relaxed));
        }

        let invocation = Invocation::new(call, &options, quirks, source, true)?;
        let mut state = self.state.borrow_mut();
        if state.status != CL_BUILD_NONE || !invocation.prelude.is_empty() {
            // Drivers trip over what an earlier build left, so each build gets a new program. The same
            // build for more devices keeps the earlier ones.
            let is_same_build = state.status == CL_BUILD_SUCCESS
                && state.binary_type == binary_type
                && state.options.given == options.given;
            if is_same_build {
                devices = Device::distinct(state.devices.iter().cloned().chain(devices));
            }
            *state = self.origin.load(&self.context, &self.devices, &invocation.prelude)?;
            for (id, value) in self.specializations.borrow().iter() {
                specialize(&state, *id, value)?;
            }
        }

        let start = Instant::now();
        let outcome =
            os::on_large_stack(|| run(state.owned.raw(), &Device::raws(&devices), invocation.options.as_ptr()));
        state.timing = Some((start, start.elapsed()));
        state.devices = devices;
        state.options = options;
        state.record_outcome(outcome, binary_type, &invocation, source.unwrap_or_default())
    }

    /// Returns whether the source declares variables at program scope, on a driver with
    /// `Quirks::shares_program_variables`.
    ///
    /// It finds out by a trial build as OpenCL C 3.0, in which that compiler refuses such variables and says so.
    fn declares_variables(
        &self,
        call: &'static str,
        devices: &[Rc<Device>],
        options: &Options,
        run: &impl Fn(Raw, &[Raw], *const c_char) -> Result<()>,
    ) -> Result<bool> {
        const LENIENT: &str = "-cl-std=CL2.0";
        let source = self.origin.source();
        if source.is_none() || options.is_internal || !options.has(LENIENT) {
            return Ok(false);
        }
        let mut strict = options.clone();
        for word in &mut strict.words {
            if word == LENIENT {
                *word = "-cl-std=CL3.0".into();
            }
        }
        let invocation = Invocation::new(call, &strict, self.context.quirks(), source, false)?;
        let trial = self.origin.load(&self.context, &self.devices, &invocation.prelude)?;
        let outcome =
            os::on_large_stack(|| run(trial.owned.raw(), &Device::raws(devices), invocation.options.as_ptr()));
        if outcome.is_ok() {
            return Ok(false);
        }
        let log = build_log(trial.owned.raw(), &devices[0])?;
        if log.contains("static local variable must reside") {
            // This driver takes such a variable for local memory, which it never initializes.
            let error =
                devices[0].unsupported(call, "static variables within functions; declare them at program scope");
            return Err(error.map_failure(|failure| failure.code = CL_BUILD_PROGRAM_FAILURE));
        }
        Ok(log.contains("must reside in constant address space") || log.contains("too many errors"))
    }

    /// Fails if the program may not be built again.
    fn check_changeable(&self, call: &'static str) -> Result<()> {
        if self.frozen.get() {
            let detail = "Context::build() shares this program, so it cannot be changed";
            return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
        }
        if Rc::strong_count(&self.kernel_counter) > 1 {
            return Err(Error::failed(call, CL_INVALID_OPERATION, "kernels of this program are still alive"));
        }
        Ok(())
    }

    /// Implements `clSetProgramSpecializationConstant`. The value takes effect at the next build.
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

/// Passes one specialization constant to the driver.
fn specialize(state: &State, id: u32, value: &[u8]) -> Result<()> {
    // SAFETY: a live program made from SPIR-V, and a value with its length.
    unsafe { call!(clSetProgramSpecializationConstant(state.owned.raw(), id, value.len(), value.as_ptr().cast())) }
}

/// Checks that a header's name is a plain relative path, since PoCL writes each header to a file of that name.
fn check_header_name(name: &[u8]) -> Result<CString> {
    let has_plain_bytes = name.len() <= 200 && name.iter().all(|byte| is_plain(*byte) || *byte == b' ');
    let stays_inside = name.split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."));
    if has_plain_bytes
        && stays_inside
        && let Ok(name) = CString::new(name)
    {
        return Ok(name);
    }
    let allowed = "relative paths of letters, digits, spaces and ._+- with no \"..\"";
    Err(Error::value("headers", format!("must have keys that are {allowed}, {} given", excerpt(name))))
}
