//! Programs: where they come from, and what state they are in.

use super::binary::{Envelope, device_tag, is_sealed};
use super::options::Options;
use super::preprocessor::bare;
use super::questions::Probed;
use super::signature::{Signatures, decode_signatures};
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{Error, Kind, Live, Owned, Raw, Result, info, sys::*};
use crate::os;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Program {
    pub(in crate::cl) state: RefCell<State>,
    pub context: Rc<Context>,
    pub(in crate::cl) devices: Vec<Rc<Device>>,
    pub(in crate::cl) origin: Origin,
    pub(in crate::cl) specializations: RefCell<BTreeMap<u32, Vec<u8>>>,
    /// Each kernel holds a clone, so the count tells whether any is alive.
    pub(in crate::cl) kernel_tie: Rc<()>,
    pub(in crate::cl) frozen: Cell<bool>,
    pub(super) shared: OnceCell<Arc<SharedProgram>>,
    _live: Live,
}

/// What any thread can hold of a built program.
pub struct SharedProgram {
    pub(super) owned: Arc<Owned>,
    pub(super) source: CString,
    pub(super) options: Options,
    /// Encoded.
    pub(super) signatures: String,
    pub(super) logs: Vec<String>,
}

pub(in crate::cl) enum Origin {
    Source(CString),
    Binaries { binaries: Vec<Vec<u8>>, binary_type: Option<u32>, signatures: Signatures },
    Il(Vec<u8>),
    BuiltIn(CString),
    Linked,
}

pub(in crate::cl) struct State {
    pub owned: Arc<Owned>,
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
    /// One for each of `devices`.
    pub logs: Vec<String>,
    /// When the last build began, and how long it took.
    pub timing: Option<(Instant, Duration)>,
    pub probed: Probed,
}

impl State {
    pub fn unbuilt(owned: impl Into<Arc<Owned>>, binary_type: u32) -> Self {
        Self {
            owned: owned.into(),
            status: CL_BUILD_NONE,
            binary_type,
            devices: Vec::new(),
            options: Options::default(),
            headers: Vec::new(),
            signatures: Signatures::new(),
            logs: Vec::new(),
            timing: None,
            probed: Probed::default(),
        }
    }
}

impl Origin {
    pub fn source(&self) -> Option<&[u8]> {
        if let Self::Source(source) = self { Some(source.to_bytes()) } else { None }
    }

    /// A new, unbuilt program in the driver. `prelude` goes before a source.
    pub fn load(&self, context: &Context, devices: &[Rc<Device>], prelude: &str) -> Result<State> {
        let (context, count, raws) = (context.raw(), devices.len() as u32, Device::raws(devices));
        // SAFETY: each pointer comes with its length or is a C string, and there is one binary for each device.
        let owned = os::isolated(|| unsafe {
            match self {
                Self::Source(source) => {
                    let text = [prelude.as_bytes(), source.to_bytes_with_nul()].concat();
                    create!(clCreateProgramWithSource(context, 1, &text.as_ptr().cast(), std::ptr::null()))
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
    pub(in crate::cl) fn new(
        context: &Rc<Context>,
        devices: Vec<Rc<Device>>,
        origin: Origin,
        state: State,
    ) -> Rc<Self> {
        Rc::new(Self {
            state: RefCell::new(state),
            context: context.clone(),
            devices,
            origin,
            specializations: RefCell::default(),
            kernel_tie: Rc::new(()),
            frozen: Cell::new(false),
            shared: OnceCell::new(),
            _live: Live::new(),
        })
    }

    pub(super) fn load(context: &Rc<Context>, devices: Vec<Rc<Device>>, origin: Origin) -> Result<Rc<Self>> {
        let state = origin.load(context, &devices, "")?;
        Ok(Self::new(context, devices, origin, state))
    }

    /// The parts are joined, each without its byte order mark and closing NUL.
    pub fn from_source(context: &Rc<Context>, parts: &[&[u8]]) -> Result<Rc<Self>> {
        const MAX_LENGTH: usize = 64 << 20;
        if parts.iter().map(|part| part.len()).sum::<usize>() > MAX_LENGTH {
            return Err(Error::value("string", format!("must be at most {MAX_LENGTH} bytes long")));
        }
        let parts: Vec<_> = parts.iter().map(|part| bare(part)).collect();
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
            if allow_raw && !is_sealed(bytes) {
                binaries.push(bytes.to_vec());
                continue;
            }
            let envelope = Envelope::open(bytes, &device_tag(device))?;
            binaries.push(envelope.binary.to_vec());
            signatures = decode_signatures(envelope.signatures);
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

    pub(in crate::cl) fn raw(&self) -> Raw {
        self.state.borrow().owned.raw()
    }

    /// Refuses any further build, for a program that many share.
    pub fn freeze(&self) {
        self.frozen.set(true);
    }

    pub fn is_shared(&self) -> bool {
        self.shared.get().is_some()
    }

    pub(in crate::cl) fn is_executable(&self) -> bool {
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

    pub(in crate::cl) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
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
        let mut logs = self.logs.clone();
        logs.dedup();
        logs.join("\n").trim().to_owned()
    }

    pub fn log_for(&self, device: &Rc<Device>) -> &str {
        self.devices.iter().zip(&self.logs).find(|(built_for, _)| *built_for == device).map_or("", |(_, log)| log)
    }
}
