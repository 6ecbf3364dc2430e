//! One call of a driver's compiler or linker.

use super::invocation::{Invocation, is_plain};
use super::object::{Origin, Program, State};
use super::options::Options;
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{Error, Kind, Owned, PROGRAMS_BUILT, Raw, Result, info, loader, restore_cache_folder, sys::*};
use crate::os;
use crate::types::excerpt;
use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

impl State {
    /// `source` is what the invocation's prelude went before.
    fn conclude(
        &mut self,
        outcome: Result<()>,
        binary_type: u32,
        invocation: &Invocation,
        source: &[u8],
    ) -> Result<()> {
        let log = |device: &Rc<Device>| {
            info::text(ask!(clGetProgramBuildInfo(self.owned.raw(), device.raw)), CL_PROGRAM_BUILD_LOG)
        };
        self.logs =
            self.devices.iter().map(|device| invocation.relocate(&log(device).unwrap_or_default(), source)).collect();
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
    pub(in crate::cl) fn build_once(&self, devices: Option<Vec<Rc<Device>>>, options: Options) -> Result<()> {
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
        mut options: Options,
        binary_type: u32,
        run: impl Fn(Raw, &[Raw], *const c_char) -> Result<()>,
    ) -> Result<()> {
        let mut devices = self.context.choose(call, devices.or_else(|| Some(self.devices.clone())))?;
        devices.iter().try_for_each(|device| self.check_has(call, device))?;
        self.check_changeable(call)?;
        if let Some(word) = ["-create-library", "-enable-link-options"].into_iter().find(|word| options.has(word)) {
            return Err(Error::failed(call, CL_INVALID_BUILD_OPTIONS, format!("{word} is an option for linking")));
        }
        let (quirks, source) = (self.context.quirks(), self.origin.source());
        if quirks.aborts_on_opencl_c_2 && options.has("-cl-std=CL2.0") {
            let error = devices[0].lacks(call, "OpenCL C 2.0");
            return Err(error.amend(|failure| failure.code = CL_INVALID_BUILD_OPTIONS));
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
            if (state.status, state.binary_type) == (CL_BUILD_SUCCESS, binary_type)
                && state.options.given == options.given
            {
                devices = Device::distinct(state.devices.iter().cloned().chain(devices));
            }
            *state = self.origin.load(&self.context, &self.devices, &invocation.prelude)?;
            self.specializations.borrow().iter().try_for_each(|(id, value)| specialize(&state, *id, value))?;
        }
        let start = Instant::now();
        let outcome = os::isolated(|| run(state.owned.raw(), &Device::raws(&devices), invocation.options.as_ptr()));
        (state.devices, state.options, state.timing) = (devices, options, Some((start, start.elapsed())));
        state.conclude(outcome, binary_type, &invocation, source.unwrap_or_default())
    }

    /// For a driver with `Quirks::shares_program_variables`. As OpenCL C 3.0 its compiler refuses those, and says so.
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
        strict.words.iter_mut().filter(|word| *word == LENIENT).for_each(|word| *word = "-cl-std=CL3.0".into());
        let invocation = Invocation::new(call, &strict, self.context.quirks(), source, false)?;
        let trial = self.origin.load(&self.context, &self.devices, &invocation.prelude)?;
        if os::isolated(|| run(trial.owned.raw(), &Device::raws(devices), invocation.options.as_ptr())).is_ok() {
            return Ok(false);
        }
        let log = info::text(ask!(clGetProgramBuildInfo(trial.owned.raw(), devices[0].raw)), CL_PROGRAM_BUILD_LOG)?;
        if log.contains("static local variable must reside") {
            // This driver takes such a variable for local memory, which it never initializes.
            let error = devices[0].lacks(call, "static variables within functions; declare them at program scope");
            return Err(error.amend(|failure| failure.code = CL_BUILD_PROGRAM_FAILURE));
        }
        Ok(log.contains("must reside in constant address space") || log.contains("too many errors"))
    }

    fn check_changeable(&self, call: &'static str) -> Result<()> {
        let obstacle = match () {
            () if self.frozen.get() => "Context::build() shares this program, so it cannot be changed",
            () if Rc::strong_count(&self.kernel_tie) > 1 => "kernels of this program are still alive",
            () => return Ok(()),
        };
        Err(Error::failed(call, CL_INVALID_OPERATION, obstacle))
    }

    pub(in crate::cl) fn link_once(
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
        if context.quirks().needs_cache_folder {
            restore_cache_folder(CALL)?;
        }
        let invocation =
            Invocation::new(CALL, &options, context.quirks(), None, context.quirks().links_with_argument_info)?;
        let (device_raws, raws) = (Device::raws(&devices), inputs.iter().map(|input| input.raw()).collect::<Vec<_>>());
        let mut code = 0;
        // SAFETY: live handles with their counts, and a C string.
        let linked = os::isolated(|| unsafe {
            loader::table(CALL).map(|table| {
                let (devices, count) = (device_raws.as_ptr(), device_raws.len() as u32);
                table.clLinkProgram(
                    context.raw(),
                    count,
                    devices,
                    invocation.options.as_ptr(),
                    raws.len() as u32,
                    raws.as_ptr(),
                    None,
                    null_mut(),
                    &mut code,
                )
            })
        })?;
        let outcome = loader::status(CALL, linked.map(|_| code));
        // A failed link still gives a program where it has a log to show.
        let Some(raw) = linked.filter(|raw| !raw.is_null()) else {
            return Err(outcome.err().unwrap_or_else(|| Error::failed(CALL, CL_LINK_PROGRAM_FAILURE, "")));
        };
        let library = options.has("-create-library");
        // SAFETY: the new reference is ours.
        let mut state = State::unbuilt(unsafe { Owned::new(Kind::Program, raw) }, CL_PROGRAM_BINARY_TYPE_NONE);
        (state.devices, state.options) = (devices.clone(), options);
        let binary_type = if library { CL_PROGRAM_BINARY_TYPE_LIBRARY } else { CL_PROGRAM_BINARY_TYPE_EXECUTABLE };
        state.conclude(outcome, binary_type, &invocation, &[])?;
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
