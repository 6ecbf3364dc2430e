//! The caches of scheduled programs.

use crate::array::backend::Key;
use crate::array::backend::host::{HostCode, HostLowerer};
use crate::array::backend::opencl::fused_key;
use crate::array::schedule::{Launch, Program, Snapshot, Target};
use crate::runtime::Lru;
use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

const MAX_CACHED_PROGRAMS: usize = 256;

pub struct DeviceProgram {
    pub program: Program<Vec<Launch>>,
    /// For each stage, the cache key of each launch's kernel.
    pub kernel_keys: Vec<Vec<Key>>,
}

type Cache<T> = RefCell<Lru<Vec<u8>, Rc<T>>>;

thread_local! {
    static HOST_PROGRAMS: Cache<Program<HostCode>> = RefCell::default();
    static DEVICE_PROGRAMS: Cache<DeviceProgram> = RefCell::default();
}

fn cached<T>(cache: &'static LocalKey<Cache<T>>, key: &Key, make: impl FnOnce() -> T) -> Rc<T> {
    if let Some(known) = cache.with_borrow_mut(|programs| programs.get(key.bytes())) {
        return known;
    }
    let made = Rc::new(make());
    cache.with_borrow_mut(|programs| programs.insert(key.bytes().to_vec(), made.clone(), 1, MAX_CACHED_PROGRAMS));
    made
}

/// Returns a graph's program for the host, and schedules it first if need be.
pub fn host_program(graph: &Snapshot) -> Rc<Program<HostCode>> {
    cached(&HOST_PROGRAMS, &Key::of(graph), || Program::of(graph, &HostLowerer))
}

/// As `host_program`, for a device.
pub fn device_program(graph: &Snapshot, target: Target) -> Rc<DeviceProgram> {
    cached(&DEVICE_PROGRAMS, &Key::of((graph, target)), || {
        let program = Program::of(graph, &target);
        let kernel_keys = program.stages.iter().map(|stage| stage.code.iter().map(fused_key).collect()).collect();
        DeviceProgram { program, kernel_keys }
    })
}
