//! What a session keeps for its arrays: memory, our own kernels, and their tables.

use super::lru::Lru;
use super::pool::Pool;
use crate::cl::{Device, Kernel, Staging, sys::*};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The memory and the caches that a session keeps for its arrays.
#[derive(Default)]
pub(super) struct Workspace {
    pub pool: Rc<Pool>,
    /// The kernels that arrays have built, by a key that describes each.
    pub kernels: RefCell<Lru<Vec<u8>, Rc<Kernel>>>,
    /// The scripts' expressions that are known to build.
    pub expressions: RefCell<Lru<Vec<u8>, ()>>,
    /// Constants that take long to compute, such as an FFT's roots of unity.
    pub tables: RefCell<Lru<Vec<u8>, Rc<dyn Any>>>,
    /// The pinned memory for large uploads, once one has needed it.
    pub staging: RefCell<Option<Staging>>,
    pub capabilities: Cell<Option<DeviceCapabilities>>,
}

/// What array kernels need to know of the device.
#[derive(Clone, Copy, PartialEq)]
pub struct DeviceCapabilities {
    /// The most work-items in a work-group.
    pub largest_group: usize,
    pub compute_units: usize,
    /// The most bytes that a kernel's arguments may have together.
    pub parameter_space: usize,
    pub has_doubles: bool,
    /// Whether `float` division and square roots can be correctly rounded.
    pub divides_exactly: bool,
    /// The number of `float`s in a vector register.
    pub vector_width: usize,
    /// NVIDIA's compute capability, major and minor. It is `None` unless kernels may hold PTX.
    pub compute_capability: Option<[u64; 2]>,
}

impl DeviceCapabilities {
    /// Asks the driver.
    pub(super) fn query(device: &Device) -> Self {
        let compute_capability = device.quirks.takes_ptx.then(|| {
            let major = device.number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
            let minor = device.number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
            [major, minor]
        });
        Self {
            largest_group: device.max_work_group_size,
            compute_units: device.number(CL_DEVICE_MAX_COMPUTE_UNITS) as usize,
            parameter_space: device.number(CL_DEVICE_MAX_PARAMETER_SIZE) as usize,
            has_doubles: device.supports(b"cl_khr_fp64"),
            divides_exactly: device.number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            vector_width: device.number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) as usize,
            compute_capability,
        }
    }
}

impl Workspace {
    /// Frees all memory that no array uses, except for the tables.
    pub fn trim(&self) {
        self.pool.empty();
        self.staging.take();
    }
}
