//! Building and linking, with the second try that some programs need.

use super::object::{Origin, Program};
use super::options::Options;
use super::parameterless;
use crate::cl::device::{Context, Device};
use crate::cl::driver::{Error, Result, sys::*};
use crate::types::excerpt;
use std::ffi::CString;
use std::rc::Rc;

impl Program {
    /// Implements `clBuildProgram`, for `devices` or all of the program's.
    pub fn build(self: &Rc<Self>, devices: Option<Vec<Rc<Device>>>, options: Options) -> Result<()> {
        self.build_once(devices.clone(), options.clone())
            .or_else(|error| parameterless::build(self, devices, options, error))
    }

    /// Implements `clLinkProgram`.
    pub fn link(
        context: &Rc<Context>,
        devices: Option<Vec<Rc<Device>>>,
        options: Options,
        inputs: &[Rc<Self>],
    ) -> Result<Rc<Self>> {
        Self::link_once(context, devices.clone(), options.clone(), inputs)
            .or_else(|error| parameterless::link(context, devices, options, inputs, error))
    }

    /// Implements `clCreateProgramWithBuiltInKernels`. `names` is a list separated by semicolons.
    pub fn from_built_ins(context: &Rc<Context>, devices: Option<Vec<Rc<Device>>>, names: &[u8]) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateProgramWithBuiltInKernels";
        let devices = context.choose(CALL, devices)?;
        let mut wanted: Vec<_> = names.split(|byte| *byte == b';').map(<[u8]>::trim_ascii).collect();
        wanted.sort_unstable();
        wanted.dedup();
        for device in &devices {
            let offered = device.text(CL_DEVICE_BUILT_IN_KERNELS);
            if offered.trim().is_empty() {
                return Err(device.unsupported(CALL, "built-in kernels"));
            }
            for name in &wanted {
                let is_offered = offered.split(';').any(|known| known.as_bytes() == *name);
                if name.is_empty() || !is_offered {
                    let detail = format!("{} is not among the built-in kernels {offered}", excerpt(name));
                    return Err(Error::failed(CALL, CL_INVALID_VALUE, detail));
                }
            }
        }
        let names = CString::new(wanted.join(&b';')).expect("the names are the driver's");
        let program = Self::load(context, devices, Origin::BuiltIn(names))?;
        // The specification needs no build here, but PoCL does.
        if let Err(error) = program.build(None, Options::default()) {
            let detail = format!("the driver lists these built-in kernels but cannot build them\n{}", program.log());
            return Err(error.map_failure(|failure| {
                failure.detail = detail;
                failure.build_log = None;
            }));
        }
        Ok(program)
    }
}
