//! What a program can tell, its binaries too.

use super::binary::{Envelope, device_tag};
use super::kernel::Kernel;
use super::object::{Origin, Program, State};
use super::signature::encode_signatures;
use crate::cl::device::Device;
use crate::cl::driver::{Info, Result, info, restore_cache_folder, sys::*, tables};
use crate::os;
use std::ptr::null_mut;
use std::rc::Rc;

impl Program {
    /// One for each of the program's devices; empty where there is none yet.
    fn binaries(self: &Rc<Self>) -> Result<Vec<Vec<u8>>> {
        let state = self.state.borrow();
        let mut binaries = match &self.origin {
            Origin::Binaries { binaries, .. } => binaries.clone(),
            Origin::BuiltIn(_) => vec![Vec::new(); self.devices.len()],
            _ if state.status != CL_BUILD_SUCCESS => vec![Vec::new(); self.devices.len()],
            _ => os::isolated(|| self.driver_binaries(&state))?,
        };
        let kernels = if self.is_executable() { Kernel::all(self)? } else { Vec::new() };
        let mut signatures = state.signatures.clone();
        signatures.extend(kernels.iter().map(|kernel| (kernel.name.clone(), kernel.parameters.clone())));
        let signatures = encode_signatures(&signatures);
        for (device, binary) in self.devices.iter().zip(&mut binaries).filter(|(_, binary)| !binary.is_empty()) {
            let envelope = Envelope { binary_type: state.binary_type, signatures: signatures.as_bytes(), binary };
            *binary = envelope.seal(&device_tag(device));
        }
        Ok(binaries)
    }

    fn driver_binaries(&self, state: &State) -> Result<Vec<Vec<u8>>> {
        if self.context.quirks().needs_cache_folder {
            restore_cache_folder("clGetProgramInfo")?;
        }
        let raw = state.owned.raw();
        let sizes = info::numbers(ask!(clGetProgramInfo(raw)), CL_PROGRAM_BINARY_SIZES)?;
        // rusticl 22.3 makes no binary of an empty source, and aborts when asked for it.
        if sizes.iter().all(|size| *size == 0) {
            return Ok(vec![Vec::new(); self.devices.len()]);
        }
        let owners = info::numbers(ask!(clGetProgramInfo(raw)), CL_PROGRAM_DEVICES)?;
        let mut binaries: Vec<_> = sizes.iter().map(|size| vec![0_u8; *size]).collect();
        let mut starts: Vec<_> =
            binaries.iter_mut().map(|b| if b.is_empty() { null_mut() } else { b.as_mut_ptr() }).collect();
        let size = size_of_val(&starts[..]);
        // SAFETY: each pointer has the room that the driver asked for.
        unsafe { call!(clGetProgramInfo(raw, CL_PROGRAM_BINARIES, size, starts.as_mut_ptr().cast(), null_mut())) }?;
        let of = |device: &Rc<Device>| {
            // PoCL keeps one binary for all the sub-devices of a device.
            let index =
                owners.iter().position(|owner| *owner == device.raw.addr()).or((binaries.len() == 1).then_some(0));
            index.filter(|_| state.devices.contains(device)).and_then(|index| binaries.get(index).cloned())
        };
        Ok(self.devices.iter().map(|device| of(device).unwrap_or_default()).collect())
    }

    /// Whether it has variables at program scope, which keep their values from launch to launch.
    pub fn has_global_variables(&self) -> bool {
        let state = self.state.borrow();
        if state.options.instance.is_some() {
            return true;
        }
        // Intel's runtime counts constant tables too, which are all that OpenCL C 1.x allows.
        let is_later = |word: &String| word.starts_with("-cl-std=") && !word.starts_with("-cl-std=CL1.");
        if !state.options.words.iter().any(is_later) {
            return false;
        }
        if self.context.quirks().hides_program_variables {
            let Ok(binaries) = os::isolated(|| self.driver_binaries(&state)) else { return true };
            return binaries.iter().any(|ptx| declares_global_variable(ptx));
        }
        let ask: info::Ask = ask!(clGetProgramBuildInfo(self.raw(), self.devices[0].raw));
        info::number(ask, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).is_ok_and(|size| size > 0)
    }

    pub fn info(self: &Rc<Self>, name: Option<i64>) -> Result<Info> {
        let raw = self.raw();
        let binaries = once_cell::unsync::Lazy::new(|| self.binaries().ok());
        tables::PROGRAM.answer(name, raw, ask!(clGetProgramInfo(raw)), |id| match (id, &self.origin) {
            (CL_PROGRAM_CONTEXT, _) => Some(Info::Handle(self.context.clone())),
            (CL_PROGRAM_NUM_DEVICES, _) => Some(Info::Int(self.devices.len() as i64)),
            (CL_PROGRAM_DEVICES, _) => Some(Device::infos(&self.devices)),
            (CL_PROGRAM_SOURCE, Origin::Source(source)) => Some(Info::Text(source.as_bytes().into())),
            (CL_PROGRAM_IL, Origin::Il(il)) => Some(Info::Text(il.clone())),
            (CL_PROGRAM_SOURCE | CL_PROGRAM_IL, _) => Some(Info::Text(Vec::new())),
            (CL_PROGRAM_BINARY_SIZES, _) => Some(Info::numbers(binaries.as_ref()?.iter().map(|b| b.len() as i64))),
            (CL_PROGRAM_BINARIES, _) => Some(Info::List(binaries.as_ref()?.iter().cloned().map(Info::Text).collect())),
            (CL_PROGRAM_KERNEL_NAMES, _) if self.is_executable() => {
                Some(Info::Text(self.kernel_names().join(";").into()))
            }
            (CL_PROGRAM_REFERENCE_COUNT, _) => None,
            _ => (!self.is_executable()).then_some(Info::Null),
        })
    }

    pub fn build_info(&self, device: Option<Rc<Device>>, name: Option<i64>) -> Result<Info> {
        let state = self.state.borrow();
        let device = device.unwrap_or_else(|| state.devices.first().unwrap_or(&self.devices[0]).clone());
        self.check_has("clGetProgramBuildInfo", &device)?;
        let (raw, tried) = (state.owned.raw(), state.devices.contains(&device));
        let has_binary = tried || matches!(self.origin, Origin::Binaries { .. });
        tables::BUILD.answer(name, raw, ask!(clGetProgramBuildInfo(raw, device.raw)), |id| match id {
            CL_PROGRAM_BUILD_STATUS => Some(Info::Int(if tried { state.status } else { CL_BUILD_NONE }.into())),
            CL_PROGRAM_BINARY_TYPE => Some(Info::Int(if has_binary { state.binary_type.into() } else { 0 })),
            CL_PROGRAM_BUILD_OPTIONS => Some(Info::Text(if tried { state.options.given.clone() } else { Vec::new() })),
            CL_PROGRAM_BUILD_LOG => Some(Info::Text(if tried { state.log_for(&device).into() } else { Vec::new() })),
            _ => (!tried || !self.is_executable()).then_some(Info::Null),
        })
    }
}

/// Whether PTX has a line such as `.visible .global .align 4 .u32 counter;`.
fn declares_global_variable(ptx: &[u8]) -> bool {
    let text = String::from_utf8_lossy(ptx);
    text.lines().any(|line| line.split_whitespace().take(2).any(|word| word == ".global"))
}
