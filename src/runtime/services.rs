//! What arrays ask of a session.

use super::claim::Claim;
use super::pool::{Pool, Storage};
use super::remembered::{OneOrSet, Remembered};
use super::session::{Session, reclaiming};
use super::source::Source;
use super::workspace::DeviceCapabilities;
use crate::cl::{Kernel, Mem, Options, Order, Range, Result, Staging, Window, sys::*};
use crate::types::Scalar;
use std::rc::Rc;
use std::sync::Arc;

const MAX_KERNELS: usize = 512;
const MAX_TABLE_BYTES: usize = 256 << 20;

impl Session {
    pub fn check_supports(&self, scalar: Scalar) -> Result<()> {
        if matches!(scalar, Scalar::Double | Scalar::ComplexDouble) && !self.capabilities().has_doubles {
            return Err(self.device().lacks("clBuildProgram", "Float64 (cl_khr_fp64)"));
        }
        Ok(())
    }

    /// For a type that the script did not name: on a device without doubles, floats stand in for them.
    pub fn supported(&self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Double if !self.capabilities().has_doubles => Scalar::Float,
            Scalar::ComplexDouble if !self.capabilities().has_doubles => Scalar::ComplexFloat,
            _ => scalar,
        }
    }

    /// Memory with arbitrary contents.
    pub fn allocate(&self, bytes: usize) -> Result<Rc<Storage>> {
        let (pool, device) = (&self.workspace.pool, self.device());
        let size = (Pool::bin_size(bytes) + Storage::SLACK).min(device.max_allocation).max(bytes);
        if let Some(mem) = pool.take(size) {
            return Ok(pool.lend(mem));
        }
        // Sizes that are no longer asked for would pile up.
        if pool.held() > Pool::allowance(device).max(4 * size) {
            self.workspace.trim();
        }
        reclaiming(|| Mem::unwritten(self.context(), CL_MEM_READ_WRITE, size)).map(|mem| pool.lend(mem))
    }

    /// The kernel cached under `key`, built first if need be. `source` may come with declarations of all the
    /// built-in functions that it calls.
    pub fn own_kernel(
        &self,
        key: &[u8],
        name: &str,
        source: impl FnOnce() -> (String, Option<String>),
    ) -> Result<Rc<Kernel>> {
        if let Some(kernel) = self.workspace.kernels.borrow_mut().get(key) {
            return Ok(kernel);
        }
        // No warnings, which some compilers print; and NumPy's division and square root, where the device has them.
        let options =
            if self.capabilities().divides_exactly { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" };
        let (source, declarations) = source();
        let (prelude, skip) = declarations.map_or((String::new(), ""), |declarations| (declarations, " -D_OPENCL_H_"));
        let (text, options) = ((prelude + &source).into_bytes(), Options::parse([options, skip].concat().as_bytes())?);
        let source = Arc::new(Source { text, options, is_self_contained: true });
        let program = self.shared.program(self.context(), &source)?;
        let kernel = Kernel::new(&program, name.as_bytes())?;
        self.workspace.kernels.borrow_mut().insert(key.into(), kernel.clone(), 1, MAX_KERNELS);
        Ok(kernel)
    }

    #[inline]
    pub fn capabilities(&self) -> DeviceCapabilities {
        self.workspace.capabilities.get().unwrap_or_else(|| {
            let device = self.device();
            let capabilities = DeviceCapabilities {
                largest_group: device.max_work_group_size,
                compute_units: device.number(CL_DEVICE_MAX_COMPUTE_UNITS) as usize,
                parameter_space: device.number(CL_DEVICE_MAX_PARAMETER_SIZE) as usize,
                has_doubles: device.supports(b"cl_khr_fp64"),
                divides_exactly: device.number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
                vector_width: device.number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) as usize,
                compute_capability: device.quirks.takes_ptx.then(|| {
                    [CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV]
                        .map(|name| device.number(name))
                }),
            };
            self.workspace.capabilities.set(Some(capabilities));
            capabilities
        })
    }

    /// For a device that turns out to run less than it claims.
    pub fn assume(&self, capabilities: DeviceCapabilities) {
        self.workspace.capabilities.set(Some(capabilities));
    }

    /// `bind` sets the arguments. A GPU's driver may find room for a buffer only at its first use, so it may run twice.
    pub fn launch(&self, kernel: &Rc<Kernel>, range: &Range, bind: impl Fn() -> Result<()>) -> Result<()> {
        let launched = reclaiming(|| bind().and_then(|()| self.queue.launch(kernel, range, Order::default())));
        // The kernel is cached, and would hold them until its next launch.
        kernel.release_memory(|_| true);
        launched.map(drop)
    }

    /// Writes `bytes` to the start of `mem`, and returns when they may be freed.
    pub fn upload(&self, mem: &Rc<Mem>, bytes: &[u8]) -> Result<()> {
        reclaiming(|| {
            if !Staging::is_worth(self.device(), bytes.len()) {
                return self.queue.write_now(Window::linear(mem, 0, Some(bytes.len()), "bytes")?, bytes);
            }
            let staging = self.workspace.staging.take().map_or_else(|| Staging::new(&self.queue), Ok)?;
            staging.upload(&self.queue, mem, bytes).map(|()| self.workspace.staging.replace(Some(staging))).map(drop)
        })
    }

    /// The table kept under `key`, made first if need be.
    pub fn table(&self, key: &[u8], make: impl FnOnce() -> Result<Rc<Storage>>) -> Result<Rc<Storage>> {
        if let Some(table) = self.workspace.tables.borrow_mut().get(key) {
            return Ok(table);
        }
        let table = make()?;
        // Only values that were really computed may outlive the request.
        self.queue.finish()?;
        self.workspace.tables.borrow_mut().insert(key.into(), table.clone(), table.mem.size, MAX_TABLE_BYTES);
        Ok(table)
    }

    pub fn recall(&self, key: &[u8]) -> Option<Arc<OneOrSet<Remembered>>> {
        self.shared.remembered().get(key)
    }

    /// Waits while another thread makes the value for `key`, or until the caller `gives_up`.
    pub fn claim(&self, key: &[u8], gives_up: impl Fn() -> bool) -> Claim {
        self.shared.claim(key, gives_up)
    }

    /// Every command that writes the arrays must have ended.
    pub fn remember(&self, key: &[u8], arrays: OneOrSet<Remembered>, limit: usize) {
        let weight = arrays.weight();
        self.shared.remembered().insert(key.into(), Arc::new(arrays), weight, limit);
    }

    /// Tells whether there was such an array.
    pub fn forget(&self, key: &[u8]) -> bool {
        let known = self.shared.remembered().remove(key);
        self.workspace.trim();
        known
    }
}
