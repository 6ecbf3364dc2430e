//! Programs: where they come from, and what they can tell.

use super::binary::{self, Envelope};
use super::device::Feature;
use super::driver::Raw;
use super::handle::{Kind, Owned};
use super::info::{self, tables};
use super::preprocessor::without_bom;
use super::signature::{self, Signatures};
use super::stats::Live;
use super::sys::*;
use super::{Context, Device, Error, Info, Kernel, Options, Result, process};
use crate::types::excerpt;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr::null_mut;
use std::rc::Rc;

pub struct Program {
    pub(super) state: RefCell<State>,
    pub context: Rc<Context>,
    pub(super) devices: Vec<Rc<Device>>,
    pub(super) origin: Origin,
    pub(super) specializations: RefCell<BTreeMap<u32, Vec<u8>>>,
    /// Each kernel holds a clone, so the count tells whether any is alive.
    pub(super) kernel_tie: Rc<()>,
    pub(super) frozen: Cell<bool>,
    _live: Live,
}

pub(super) enum Origin {
    Source(CString),
    Binaries { binaries: Vec<Vec<u8>>, binary_type: Option<u32>, signatures: Signatures },
    Il(Vec<u8>),
    BuiltIn(CString),
    Linked,
}

pub(super) struct State {
    pub owned: Owned,
    /// `CL_BUILD_NONE`, `CL_BUILD_ERROR` or `CL_BUILD_SUCCESS`.
    pub status: i32,
    pub binary_type: u32,
    /// The devices of the last build.
    pub devices: Vec<Rc<Device>>,
    pub options: Options,
    /// The name and source of each header that it was compiled with.
    pub headers: Vec<(CString, CString)>,
    /// For kernels whose parameters the driver may not know.
    pub signatures: Signatures,
}

impl State {
    pub fn unbuilt(owned: Owned, binary_type: u32) -> Self {
        Self {
            owned,
            status: CL_BUILD_NONE,
            binary_type,
            devices: Vec::new(),
            options: Options::default(),
            headers: Vec::new(),
            signatures: Signatures::new(),
        }
    }
}

impl Origin {
    /// A new, unbuilt program in the driver.
    pub fn load(&self, context: &Context, devices: &[Rc<Device>]) -> Result<State> {
        let (context, count, raws) = (context.raw(), devices.len() as u32, Device::raws(devices));
        // SAFETY: each pointer comes with its length or is a C string, and there is one binary for each device.
        let owned = process::shielded(|| unsafe {
            match self {
                Self::Source(source) => {
                    create!(clCreateProgramWithSource(context, 1, &source.as_ptr(), std::ptr::null()))
                }
                Self::Il(il) => create!(clCreateProgramWithIL(context, il.as_ptr().cast(), il.len())),
                Self::BuiltIn(names) => {
                    create!(clCreateProgramWithBuiltInKernels(context, count, raws.as_ptr(), names.as_ptr()))
                }
                Self::Binaries { binaries, .. } => {
                    let (starts, sizes): (Vec<_>, Vec<_>) = binaries.iter().map(|b| (b.as_ptr(), b.len())).unzip();
                    let mut statuses = vec![0; binaries.len()];
                    create!(clCreateProgramWithBinary(
                        context,
                        count,
                        raws.as_ptr(),
                        sizes.as_ptr(),
                        starts.as_ptr(),
                        statuses.as_mut_ptr()
                    ))
                }
                Self::Linked => Err(Error::failed("clBuildProgram", CL_INVALID_OPERATION, "a linked program is final")),
            }
            .map(|raw| Owned::new(Kind::Program, raw))
        })?;
        let binary_type = match self {
            Self::Binaries { binary_type: Some(known), .. } => *known,
            Self::Binaries { .. } => {
                let asked = info::number(ask!(clGetProgramBuildInfo(owned.raw(), raws[0])), CL_PROGRAM_BINARY_TYPE);
                asked.ok().filter(|known| *known != 0).map_or(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, |known| known as u32)
            }
            _ => CL_PROGRAM_BINARY_TYPE_NONE,
        };
        let signatures =
            if let Self::Binaries { signatures, .. } = self { signatures.clone() } else { Signatures::new() };
        Ok(State { signatures, ..State::unbuilt(owned, binary_type) })
    }
}

impl Program {
    pub(super) fn new(context: &Rc<Context>, devices: Vec<Rc<Device>>, origin: Origin, state: State) -> Rc<Self> {
        Rc::new(Self {
            state: RefCell::new(state),
            context: context.clone(),
            devices,
            origin,
            specializations: RefCell::default(),
            kernel_tie: Rc::new(()),
            frozen: Cell::new(false),
            _live: Live::new(),
        })
    }

    fn load(context: &Rc<Context>, devices: Vec<Rc<Device>>, origin: Origin) -> Result<Rc<Self>> {
        let state = origin.load(context, &devices)?;
        Ok(Self::new(context, devices, origin, state))
    }

    /// The parts are joined, each without its byte order mark.
    pub fn from_source(context: &Rc<Context>, parts: &[&[u8]]) -> Result<Rc<Self>> {
        const MAX_LENGTH: usize = 64 << 20;
        if !(1..=MAX_LENGTH).contains(&parts.iter().map(|part| part.len()).sum()) {
            return Err(Error::value("string", format!("must be between 1 and {MAX_LENGTH} bytes long")));
        }
        let parts: Vec<_> = parts.iter().map(|part| without_bom(part)).collect();
        let source =
            CString::new(parts.concat()).map_err(|_| Error::value("string", "must not contain any null bytes"))?;
        Self::load(context, context.devices.clone(), Origin::Source(source))
    }

    pub fn from_binaries(
        context: &Rc<Context>,
        devices: Option<Vec<Rc<Device>>>,
        given: &[&[u8]],
        allow_raw: bool,
    ) -> Result<Rc<Self>> {
        let devices = context.choose("clCreateProgramWithBinary", devices)?;
        if given.len() != devices.len() || given.iter().any(|binary| binary.is_empty()) {
            let message = format!("must hold one non-empty binary for each of the {} devices", devices.len());
            return Err(Error::value("binaries", message));
        }
        let (mut binaries, mut binary_type, mut signatures) = (Vec::new(), None, Signatures::new());
        for (device, bytes) in devices.iter().zip(given) {
            if allow_raw && !binary::is_sealed(bytes) {
                binaries.push(bytes.to_vec());
                continue;
            }
            let envelope = Envelope::open(bytes, &binary::device_tag(device))?;
            binaries.push(envelope.binary.to_vec());
            signatures = signature::decode(envelope.signatures);
            if binary_type.replace(envelope.binary_type).is_some_and(|other| other != envelope.binary_type) {
                return Err(Error::value("binaries", "must all be of one binary type"));
            }
        }
        Self::load(context, devices, Origin::Binaries { binaries, binary_type, signatures })
    }

    pub fn from_il(context: &Rc<Context>, il: &[u8]) -> Result<Rc<Self>> {
        const HEADER_SIZE: usize = 20;
        context.require("clCreateProgramWithIL", Feature::IntermediateLanguage)?;
        if il.len() < HEADER_SIZE || !il.len().is_multiple_of(4) || !il.starts_with(&0x0723_0203_u32.to_le_bytes()) {
            return Err(Error::value("il", "must be a SPIR-V module"));
        }
        Self::load(context, context.devices.clone(), Origin::Il(il.into()))
    }

    /// `names` is a list parted by semicolons.
    pub fn from_built_ins(context: &Rc<Context>, devices: Option<Vec<Rc<Device>>>, names: &[u8]) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateProgramWithBuiltInKernels";
        let devices = context.choose(CALL, devices)?;
        let mut wanted: Vec<_> = names.split(|byte| *byte == b';').map(<[u8]>::trim_ascii).collect();
        wanted.sort_unstable();
        wanted.dedup();
        for device in &devices {
            let offered = device.text(CL_DEVICE_BUILT_IN_KERNELS);
            if offered.trim().is_empty() {
                return Err(device.lacks(CALL, "built-in kernels"));
            }
            let known = |name: &[u8]| !name.is_empty() && offered.split(';').any(|known| known.as_bytes() == name);
            if let Some(name) = wanted.iter().find(|name| !known(name)) {
                let detail = format!("{} is not among the built-in kernels {offered}", excerpt(name));
                return Err(Error::failed(CALL, CL_INVALID_VALUE, detail));
            }
        }
        let names = CString::new(wanted.join(&b';')).expect("the names are the driver's");
        let program = Self::load(context, devices, Origin::BuiltIn(names))?;
        // The specification needs no build here, but PoCL does.
        program.build(None, Options::default()).map_err(|error| {
            let detail = format!("the driver lists these built-in kernels but cannot build them\n{}", program.log());
            error.amend(|failure| (failure.detail, failure.build_log) = (detail, None))
        })?;
        Ok(program)
    }

    pub(super) fn raw(&self) -> Raw {
        self.state.borrow().owned.raw()
    }

    /// Refuses any further build, for a program that many share.
    pub fn freeze(&self) {
        self.frozen.set(true);
    }

    pub(super) fn is_executable(&self) -> bool {
        let state = self.state.borrow();
        state.status == CL_BUILD_SUCCESS && state.binary_type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
    }

    pub fn kernel_names(&self) -> Vec<String> {
        let ask: info::Ask = ask!(clGetProgramInfo(self.raw()));
        // NVIDIA crashes when asked for the names of no kernels.
        let has_kernels =
            self.is_executable() && info::number(ask, CL_PROGRAM_NUM_KERNELS).is_ok_and(|count| count > 0);
        let names = has_kernels.then(|| info::text(ask, CL_PROGRAM_KERNEL_NAMES));
        let names = names.and_then(Result::ok).unwrap_or_default();
        names.split(';').filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// Whether it has variables at program scope, which keep their values from launch to launch.
    pub fn has_global_variables(&self) -> bool {
        let ask: info::Ask = ask!(clGetProgramBuildInfo(self.raw(), self.devices[0].raw));
        info::number(ask, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).is_ok_and(|size| size > 0)
    }

    /// One for each of the program's devices; empty where there is none yet.
    fn binaries(self: &Rc<Self>) -> Result<Vec<Vec<u8>>> {
        let state = self.state.borrow();
        let mut binaries = match &self.origin {
            Origin::Binaries { binaries, .. } => binaries.clone(),
            Origin::BuiltIn(_) => vec![Vec::new(); self.devices.len()],
            _ if state.status != CL_BUILD_SUCCESS => vec![Vec::new(); self.devices.len()],
            _ => process::shielded(|| self.driver_binaries(&state))?,
        };
        let kernels = if self.is_executable() { Kernel::all(self)? } else { Vec::new() };
        let mut signatures = state.signatures.clone();
        signatures.extend(kernels.iter().map(|kernel| (kernel.name.clone(), kernel.parameters.clone())));
        let signatures = signature::encode(&signatures);
        for (device, binary) in self.devices.iter().zip(&mut binaries).filter(|(_, binary)| !binary.is_empty()) {
            let envelope = Envelope { binary_type: state.binary_type, signatures: signatures.as_bytes(), binary };
            *binary = envelope.seal(&binary::device_tag(device));
        }
        Ok(binaries)
    }

    fn driver_binaries(&self, state: &State) -> Result<Vec<Vec<u8>>> {
        let raw = state.owned.raw();
        let sizes = info::numbers(ask!(clGetProgramInfo(raw)), CL_PROGRAM_BINARY_SIZES)?;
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

    pub fn info(self: &Rc<Self>, name: Option<i64>) -> Result<Info> {
        let raw = self.raw();
        let binaries = once_cell::unsync::Lazy::new(|| self.binaries().ok());
        tables::PROGRAM.answer(name, raw, ask!(clGetProgramInfo(raw)), |id| match (id, &self.origin) {
            (CL_PROGRAM_CONTEXT, _) => Some(Info::Context(self.context.clone())),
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
            CL_PROGRAM_BUILD_LOG => Some(Info::Text(if tried { log_of(raw, &device).into() } else { Vec::new() })),
            _ => (!tried || !self.is_executable()).then_some(Info::Null),
        })
    }

    pub(super) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
        if self.devices.contains(device) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_DEVICE, format!("{} is not one of the program's devices", device.name)))
    }

    /// The last build's logs, each different one once.
    pub fn log(&self) -> String {
        self.state.borrow().log()
    }
}

impl State {
    pub fn log(&self) -> String {
        let mut logs: Vec<_> = self.devices.iter().map(|device| log_of(self.owned.raw(), device)).collect();
        logs.dedup();
        logs.join("\n").trim().to_owned()
    }
}

fn log_of(program: Raw, device: &Device) -> String {
    info::text(ask!(clGetProgramBuildInfo(program, device.raw)), CL_PROGRAM_BUILD_LOG).unwrap_or_default()
}
