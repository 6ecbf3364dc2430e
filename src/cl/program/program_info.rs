//! The info queries of programs, which include their binaries.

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
    /// Returns a binary in our envelope for each of the program's devices. It is empty where there is none yet.
    fn binaries(self: &Rc<Self>) -> Result<Vec<Vec<u8>>> {
        let state = self.state.borrow();
        let mut binaries = match &self.origin {
            Origin::Binaries { binaries, .. } => binaries.clone(),
            Origin::BuiltIn(_) => vec![Vec::new(); self.devices.len()],
            _ if state.status != CL_BUILD_SUCCESS => vec![Vec::new(); self.devices.len()],
            _ => os::on_large_stack(|| self.driver_binaries(&state))?,
        };
        let kernels = if self.is_executable() { Kernel::all(self)? } else { Vec::new() };
        let mut signatures = state.signatures.clone();
        for kernel in &kernels {
            signatures.insert(kernel.name.clone(), kernel.parameters.clone());
        }
        let signatures = encode_signatures(&signatures);
        for (device, binary) in self.devices.iter().zip(&mut binaries) {
            if binary.is_empty() {
                continue;
            }
            let envelope = Envelope { binary_type: state.binary_type, signatures: signatures.as_bytes(), binary };
            *binary = envelope.seal(&device_tag(device));
        }
        Ok(binaries)
    }

    /// Returns the driver's own binary for each of the program's devices. It is empty for a device that was not built
    /// for.
    fn driver_binaries(&self, state: &State) -> Result<Vec<Vec<u8>>> {
        if self.context.quirks().needs_cache_folder {
            restore_cache_folder("clGetProgramInfo")?;
        }
        let raw = state.owned.raw();
        let sizes = info::numbers(info_getter!(clGetProgramInfo(raw)), CL_PROGRAM_BINARY_SIZES)?;
        // rusticl 22.3 makes no binary of an empty source, and aborts when asked for it.
        if sizes.iter().all(|size| *size == 0) {
            return Ok(vec![Vec::new(); self.devices.len()]);
        }
        let owners = info::numbers(info_getter!(clGetProgramInfo(raw)), CL_PROGRAM_DEVICES)?;
        let mut binaries: Vec<_> = sizes.iter().map(|size| vec![0_u8; *size]).collect();
        let mut starts = Vec::with_capacity(binaries.len());
        for binary in &mut binaries {
            starts.push(if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() });
        }
        let size = size_of_val(&starts[..]);
        // SAFETY: each pointer has the room that the driver asked for.
        unsafe { call!(clGetProgramInfo(raw, CL_PROGRAM_BINARIES, size, starts.as_mut_ptr().cast(), null_mut())) }?;

        let mut by_device = Vec::with_capacity(self.devices.len());
        for device in &self.devices {
            let mut index = owners.iter().position(|owner| *owner == device.raw.addr());
            if index.is_none() && binaries.len() == 1 {
                // PoCL keeps one binary for all the sub-devices of a device.
                index = Some(0);
            }
            let binary = match index {
                Some(index) if state.devices.contains(device) => binaries.get(index).cloned(),
                _ => None,
            };
            by_device.push(binary.unwrap_or_default());
        }
        Ok(by_device)
    }

    /// Returns whether the program has variables at program scope, which keep their values from launch to launch.
    pub fn has_global_variables(&self) -> bool {
        let state = self.state.borrow();
        if state.options.instance.is_some() {
            return true;
        }
        // OpenCL C 1.x allows only constant tables there. The driver is not asked then: Intel's counts those too.
        let selects_later_version = |word: &String| word.starts_with("-cl-std=") && !word.starts_with("-cl-std=CL1.");
        if !state.options.words.iter().any(selects_later_version) {
            return false;
        }
        if self.context.quirks().hides_program_variables {
            let Ok(binaries) = os::on_large_stack(|| self.driver_binaries(&state)) else { return true };
            return binaries.iter().any(|ptx| declares_global_variable(ptx));
        }
        let getter: info::Getter = info_getter!(clGetProgramBuildInfo(self.raw(), self.devices[0].raw));
        info::number(getter, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).is_ok_and(|size| size > 0)
    }

    /// Implements `clGetProgramInfo`.
    pub fn info(self: &Rc<Self>, name: Option<i64>) -> Result<Info> {
        let raw = self.raw();
        let binaries = once_cell::unsync::Lazy::new(|| self.binaries().ok());
        tables::PROGRAM.query(name, raw, info_getter!(clGetProgramInfo(raw)), |id| match (id, &self.origin) {
            (CL_PROGRAM_CONTEXT, _) => Some(Info::Handle(self.context.clone())),
            (CL_PROGRAM_NUM_DEVICES, _) => Some(Info::Int(self.devices.len() as i64)),
            (CL_PROGRAM_DEVICES, _) => Some(Device::infos(&self.devices)),
            (CL_PROGRAM_SOURCE, Origin::Source(source)) => Some(Info::Text(source.as_bytes().into())),
            (CL_PROGRAM_IL, Origin::Il(il)) => Some(Info::Text(il.clone())),
            (CL_PROGRAM_SOURCE | CL_PROGRAM_IL, _) => Some(Info::Text(Vec::new())),
            (CL_PROGRAM_BINARY_SIZES, _) => {
                let sizes = binaries.as_ref()?.iter().map(|binary| binary.len() as i64);
                Some(Info::numbers(sizes))
            }
            (CL_PROGRAM_BINARIES, _) => {
                let texts = binaries.as_ref()?.iter().cloned().map(Info::Text);
                Some(Info::List(texts.collect()))
            }
            (CL_PROGRAM_KERNEL_NAMES, _) if self.is_executable() => {
                Some(Info::Text(self.kernel_names().join(";").into()))
            }
            (CL_PROGRAM_REFERENCE_COUNT, _) => None,
            // The other queries are valid only for a built program.
            _ if !self.is_executable() => Some(Info::Null),
            _ => None,
        })
    }

    /// Implements `clGetProgramBuildInfo`, for `device` or the first that the program was built for.
    pub fn build_info(&self, device: Option<Rc<Device>>, name: Option<i64>) -> Result<Info> {
        let state = self.state.borrow();
        let device = device.unwrap_or_else(|| state.devices.first().unwrap_or(&self.devices[0]).clone());
        self.check_has("clGetProgramBuildInfo", &device)?;
        let raw = state.owned.raw();
        let was_built = state.devices.contains(&device);
        let has_binary = was_built || matches!(self.origin, Origin::Binaries { .. });
        tables::BUILD.query(name, raw, info_getter!(clGetProgramBuildInfo(raw, device.raw)), |id| match id {
            CL_PROGRAM_BUILD_STATUS if was_built => Some(Info::Int(state.status.into())),
            CL_PROGRAM_BUILD_STATUS => Some(Info::Int(CL_BUILD_NONE.into())),
            CL_PROGRAM_BINARY_TYPE if has_binary => Some(Info::Int(state.binary_type.into())),
            CL_PROGRAM_BINARY_TYPE => Some(Info::Int(CL_PROGRAM_BINARY_TYPE_NONE.into())),
            CL_PROGRAM_BUILD_OPTIONS if was_built => Some(Info::Text(state.options.given.clone())),
            CL_PROGRAM_BUILD_LOG if was_built => Some(Info::Text(state.log_for(&device).into())),
            CL_PROGRAM_BUILD_OPTIONS | CL_PROGRAM_BUILD_LOG => Some(Info::Text(Vec::new())),
            // The other queries are valid only after a successful build.
            _ if !was_built || !self.is_executable() => Some(Info::Null),
            _ => None,
        })
    }
}

/// Returns whether PTX has a line such as `.visible .global .align 4 .u32 counter;`.
fn declares_global_variable(ptx: &[u8]) -> bool {
    let text = String::from_utf8_lossy(ptx);
    text.lines().any(|line| line.split_whitespace().take(2).any(|word| word == ".global"))
}
