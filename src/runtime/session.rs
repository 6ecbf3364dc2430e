//! A context with its queue and its caches: what `OpenCL\Context` stands for.

use super::Source;
use super::lru::Lru;
use super::workspace::Workspace;
use crate::cl::{self, Context, Device, Error, Options, Program, Queue, Result, sys::*};
use crate::types::excerpt;
use std::cell::RefCell;
use std::rc::Rc;

/// Each cached program counts as its source's length, and as no less than `MIN_PROGRAM_WEIGHT`.
const PROGRAM_CACHE_WEIGHT: usize = 16 << 20;
const MIN_PROGRAM_WEIGHT: usize = PROGRAM_CACHE_WEIGHT / 128;

/// A program's whole source, and its options.
type ProgramKey = (Vec<u8>, Vec<String>);

pub struct Session {
    programs: RefCell<Lru<ProgramKey, (Rc<Program>, String)>>,
    pub(super) workspace: Workspace,
    pub queue: Rc<Queue>,
}

thread_local! {
    /// One for each device that a request has had as its default.
    static DEFAULTS: RefCell<Vec<Rc<Session>>> = const { RefCell::new(Vec::new()) };
}

/// The first device whose kind is `wanted` or whose name contains it, or for no wish the best.
pub fn choose_device(wanted: &[u8]) -> Result<Rc<Device>> {
    Device::of_type(None, CL_DEVICE_TYPE_ALL)?;
    let devices = Device::all()?;
    let text = String::from_utf8_lossy(wanted).trim().to_lowercase();
    let chosen = match text.as_str() {
        "" => devices.iter().min_by_key(|device| device.rank()),
        "gpu" | "cpu" | "accelerator" => devices.iter().find(|device| device.kind_name() == text),
        _ => devices.iter().find(|device| device.name.to_lowercase().contains(&text)),
    };
    chosen.cloned().ok_or_else(|| {
        let known: Vec<_> = devices.iter().map(|device| format!("{} ({})", device.name, device.kind_name())).collect();
        let detail = format!(
            "opencl.device or OPENCL_DEVICE asks for {}; the devices are {}",
            excerpt(wanted),
            known.join(", ")
        );
        Error::failed("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, detail)
    })
}

impl Session {
    pub fn new(device: Rc<Device>, profiling: bool) -> Result<Rc<Self>> {
        let context = Context::new(vec![device], None, None, false)?;
        let queue = Queue::new(&context, None, if profiling { CL_QUEUE_PROFILING_ENABLE } else { 0 }, &[])?;
        Ok(Rc::new(Self { programs: RefCell::default(), workspace: Workspace::default(), queue }))
    }

    /// The session that this worker keeps for `device`.
    pub fn kept(device: Rc<Device>) -> Result<Rc<Self>> {
        let is_usable = |session: &&Rc<Self>| *session.device() == device && !session.queue.is_lost();
        if let Some(session) = DEFAULTS.with_borrow(|all| all.iter().find(is_usable).cloned()) {
            return Ok(session);
        }
        drop_lost();
        let session = Self::new(device, false).map_err(|error| match cl::has_lost_a_queue() {
            true => error.amend(|failure| {
                failure.detail =
                    "a kernel's fault has stopped the device, and its driver recovers only in a new process".into();
            }),
            false => error,
        })?;
        DEFAULTS.with_borrow_mut(|all| all.push(session.clone()));
        Ok(session)
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.queue.context
    }

    pub fn device(&self) -> &Rc<Device> {
        &self.queue.device
    }

    /// The built program and its log, from the cache where all that went into it is the same.
    pub fn build(&self, source: Source, options: Options) -> Result<(Rc<Program>, String)> {
        cl::process::refuse_after_fork("clBuildProgram")?;
        let key = (source.text, options.words().to_vec());
        if let Some(built) = self.programs.borrow_mut().get(&key) {
            return Ok(built);
        }
        let program = Program::from_source(self.context(), &[&key.0]).map_err(|e| e.map_invalid(|i| i.of("source")))?;
        let relocate = |log: &str| super::log::relocate(log, &key.0);
        program
            .build(None, options)
            .map_err(|error| error.amend(|f| f.build_log = f.build_log.as_deref().map(relocate)))?;
        let log = relocate(&program.log());
        program.freeze();
        if cl::preprocessor::is_self_contained(&key.0) && !program.has_global_variables() {
            let weight = key.0.len().max(MIN_PROGRAM_WEIGHT);
            self.programs.borrow_mut().insert(key, (program.clone(), log.clone()), weight, PROGRAM_CACHE_WEIGHT);
        }
        Ok((program, log))
    }
}

fn drop_lost() {
    DEFAULTS.with_borrow_mut(|all| all.retain(|session| !session.queue.is_lost()));
}

/// Leaves nothing of the request running, and nothing broken for the next.
pub fn end_request() {
    DEFAULTS.with_borrow(|all| all.iter().for_each(|session| session.workspace.trim()));
    cl::drain_all();
    drop_lost();
}

pub fn stop() {
    DEFAULTS.take();
}
