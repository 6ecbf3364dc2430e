//! Programs: where they come from, and what state they are in.

use super::binary::{Envelope, device_tag, is_sealed};
use super::options::Options;
use super::preprocessor::bare;
use super::probe_source::ProbeCache;
use super::signature::{Signatures, decode_signatures};
use crate::cl::device::{Context, Device, Feature};
use crate::cl::driver::{Error, Kind, LiveHandle, Owned, Raw, Result, info, sys::*};
use crate::os;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An OpenCL program. The driver's object is in `state`, and is replaced for each new build.
pub struct Program {
    pub(in crate::cl) state: RefCell<State>,
    pub context: Rc<Context>,
    /// The devices that it can be built for.
    pub(in crate::cl) devices: Vec<Rc<Device>>,
    pub(in crate::cl) origin: Origin,
    /// The SPIR-V specialization constants by their ids, which are set again for each new build.
    pub(in crate::cl) specializations: RefCell<BTreeMap<u32, Vec<u8>>>,
    /// Counts the program's kernels: each holds a clone. A program cannot be built again while any is alive.
    pub(in crate::cl) kernel_counter: Rc<()>,
    /// See `freeze`.
    pub(in crate::cl) frozen: Cell<bool>,
    /// What other threads hold of it, once it has been shared.
    pub(super) shared: OnceCell<Arc<SharedProgram>>,
    _live: LiveHandle,
}

/// A built program that can be passed to other threads. `Program::from_shared` makes it usable there.
pub struct SharedProgram {
    pub(super) owned: Arc<Owned>,
    pub(super) source: CString,
    pub(super) options: Options,
    /// The signatures, as `encode_signatures` writes them.
    pub(super) signatures: String,
    pub(super) logs: Vec<String>,
}

/// What a program was created from. It is kept so that the driver's object can be created again.
pub(in crate::cl) enum Origin {
    Source(CString),
    /// One binary for each device. The type and the signatures come from their envelopes, if they had any.
    Binaries {
        binaries: Vec<Vec<u8>>,
        binary_type: Option<u32>,
        signatures: Signatures,
    },
    /// A SPIR-V module.
    Il(Vec<u8>),
    /// The names of built-in kernels, separated by semicolons.
    BuiltIn(CString),
    Linked,
}

/// The driver's program object, and the outcome of its last build.
pub(in crate::cl) struct State {
    pub owned: Arc<Owned>,
    /// `CL_BUILD_NONE`, `CL_BUILD_ERROR` or `CL_BUILD_SUCCESS`.
    pub status: i32,
    /// The `CL_PROGRAM_BINARY_TYPE_*` value.
    pub binary_type: u32,
    /// The devices of the last build.
    pub devices: Vec<Rc<Device>>,
    pub options: Options,
    /// The name and source of each header that it was compiled with.
    pub headers: Vec<(CString, CString)>,
    /// The parameters of kernels for which the driver may not know them.
    pub signatures: Signatures,
    /// The build log of each of `devices`.
    pub logs: Vec<String>,
    /// When the last build began, and how long it took.
    pub timing: Option<(Instant, Duration)>,
    /// What the compiler has said about the source's types.
    pub probe_cache: ProbeCache,
}

impl State {
    /// Returns the state of a program that the driver has just created.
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
            probe_cache: ProbeCache::default(),
        }
    }
}

impl Origin {
    /// Returns the source text, if the program was created from one.
    pub fn source(&self) -> Option<&[u8]> {
        if let Self::Source(source) = self { Some(source.to_bytes()) } else { None }
    }

    /// Creates a new, unbuilt program in the driver. `prelude` goes before a source.
    pub fn load(&self, context: &Context, devices: &[Rc<Device>], prelude: &str) -> Result<State> {
        let context = context.raw();
        let count = devices.len() as u32;
        let raws = Device::raws(devices);
        // SAFETY: each pointer comes with its length or is a C string, and there is one binary for each device.
        let owned = os::on_large_stack(|| unsafe {
            let created = match self {
                Self::Source(source) => {
                    let text = [prelude.as_bytes(), source.to_bytes_with_nul()].concat();
                    create!(clCreateProgramWithSource(context, 1, &text.as_ptr().cast(), std::ptr::null()))
                }
                Self::Il(il) => create!(clCreateProgramWithIL(context, il.as_ptr().cast(), il.len())),
                Self::BuiltIn(names) => {
                    create!(clCreateProgramWithBuiltInKernels(context, count, raws.as_ptr(), names.as_ptr()))
                }
                Self::Binaries { binaries, .. } => {
                    let starts: Vec<_> = binaries.iter().map(|binary| binary.as_ptr()).collect();
                    let sizes: Vec<_> = binaries.iter().map(Vec::len).collect();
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
            };
            created.map(|raw| Owned::new(Kind::Program, raw))
        })?;
        let Self::Binaries { binary_type, signatures, .. } = self else {
            return Ok(State::unbuilt(owned, CL_PROGRAM_BINARY_TYPE_NONE));
        };
        let binary_type = binary_type.unwrap_or_else(|| query_binary_type(owned.raw(), raws[0]));
        Ok(State { signatures: signatures.clone(), ..State::unbuilt(owned, binary_type) })
    }
}

/// Asks the driver for the type of a binary that had no envelope. If it cannot say, the binary counts as executable.
fn query_binary_type(program: Raw, device: Raw) -> u32 {
    match info::number(info_getter!(clGetProgramBuildInfo(program, device)), CL_PROGRAM_BINARY_TYPE) {
        Ok(0) | Err(_) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        Ok(binary_type) => binary_type as u32,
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
            kernel_counter: Rc::new(()),
            frozen: Cell::new(false),
            shared: OnceCell::new(),
            _live: LiveHandle::new(),
        })
    }

    /// Creates an unbuilt program from its origin.
    pub(super) fn load(context: &Rc<Context>, devices: Vec<Rc<Device>>, origin: Origin) -> Result<Rc<Self>> {
        let state = origin.load(context, &devices, "")?;
        Ok(Self::new(context, devices, origin, state))
    }

    /// Implements `clCreateProgramWithSource`. The parts are joined, each without its byte order mark and closing NUL.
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

    /// Implements `clCreateProgramWithBinary`. Each binary must be in our envelope, unless `allow_raw` is set.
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
        let mut binaries = Vec::new();
        let mut binary_type = None;
        let mut signatures = Signatures::new();
        for (device, bytes) in devices.iter().zip(given) {
            if allow_raw && !is_sealed(bytes) {
                binaries.push(bytes.to_vec());
                continue;
            }
            let envelope = Envelope::open(bytes, &device_tag(device))?;
            binaries.push(envelope.binary.to_vec());
            signatures = decode_signatures(envelope.signatures);
            if binary_type.is_some_and(|earlier| earlier != envelope.binary_type) {
                return Err(Error::value("binaries", "must all be of one binary type"));
            }
            binary_type = Some(envelope.binary_type);
        }
        Self::load(context, devices, Origin::Binaries { binaries, binary_type, signatures })
    }

    /// Implements `clCreateProgramWithIL`.
    pub fn from_il(context: &Rc<Context>, il: &[u8]) -> Result<Rc<Self>> {
        const HEADER_SIZE: usize = 20;
        const SPIRV_MAGIC: u32 = 0x0723_0203;
        context.require("clCreateProgramWithIL", Feature::IntermediateLanguage)?;
        if il.len() < HEADER_SIZE || !il.len().is_multiple_of(4) || !il.starts_with(&SPIRV_MAGIC.to_le_bytes()) {
            return Err(Error::value("il", "must be a SPIR-V module"));
        }
        Self::load(context, context.devices.clone(), Origin::Il(il.into()))
    }

    pub(in crate::cl) fn raw(&self) -> Raw {
        self.state.borrow().owned.raw()
    }

    /// Makes every further build fail. This is for a program that a cache hands to many callers.
    pub fn freeze(&self) {
        self.frozen.set(true);
    }

    /// Returns whether other threads can use the program. See `share`.
    pub fn is_shared(&self) -> bool {
        self.shared.get().is_some()
    }

    /// Returns whether kernels can be created from it.
    pub(in crate::cl) fn is_executable(&self) -> bool {
        let state = self.state.borrow();
        state.status == CL_BUILD_SUCCESS && state.binary_type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
    }

    /// Returns the names of its kernels, of which an unbuilt program has none.
    pub fn kernel_names(&self) -> Vec<String> {
        let getter: info::Getter = info_getter!(clGetProgramInfo(self.raw()));
        // NVIDIA crashes when asked for the names of no kernels.
        let has_kernels =
            self.is_executable() && info::number(getter, CL_PROGRAM_NUM_KERNELS).is_ok_and(|count| count > 0);
        if !has_kernels {
            return Vec::new();
        }
        let names = info::text(getter, CL_PROGRAM_KERNEL_NAMES).unwrap_or_default();
        names.split(';').filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// Fails unless `device` is one of the program's.
    pub(in crate::cl) fn check_has(&self, call: &'static str, device: &Rc<Device>) -> Result<()> {
        if self.devices.contains(device) {
            return Ok(());
        }
        Err(Error::failed(call, CL_INVALID_DEVICE, format!("{} is not one of the program's devices", device.name)))
    }

    /// Returns the last build's log for all devices.
    pub fn log(&self) -> String {
        self.state.borrow().log()
    }
}

impl State {
    /// Joins the devices' logs, and leaves out one that repeats the one before it.
    pub fn log(&self) -> String {
        let mut logs = self.logs.clone();
        logs.dedup();
        logs.join("\n").trim().to_owned()
    }

    /// Returns the log of one device, which is empty if the program was not built for it.
    pub fn log_for(&self, device: &Rc<Device>) -> &str {
        let index = self.devices.iter().position(|built_for| built_for == device);
        index.and_then(|index| self.logs.get(index)).map_or("", String::as_str)
    }
}
