//! The methods of `Session` that arrays use: memory, built-in kernels, uploads and caches.

use super::claim::Claim;
use super::pool::{Pool, Storage};
use super::remembered::{OneOrSet, Remembered};
use super::session::{Session, retry_after_freeing};
use super::source::Source;
use super::workspace::DeviceCapabilities;
use crate::cl::{EnqueueOptions, Kernel, Mem, NdRange, Options, Result, Staging, TransferRegion, sys::*};
use crate::types::Scalar;
use std::rc::Rc;
use std::sync::Arc;

/// The most array kernels that a session caches.
const MAX_KERNELS: usize = 512;
/// The most bytes of constant tables that a session caches.
const MAX_TABLE_BYTES: usize = 256 << 20;

/// The OpenCL C of an array kernel.
pub struct KernelSource {
    pub text: String,
    /// Declarations of all the built-in functions that the text calls. With them, the compiler's own header is skipped.
    pub declarations: Option<String>,
}

impl Session {
    /// Fails if the device cannot compute with this type.
    pub fn check_supports(&self, scalar: Scalar) -> Result<()> {
        if matches!(scalar, Scalar::Double | Scalar::ComplexDouble) && !self.capabilities().has_doubles {
            return Err(self.device().unsupported("clBuildProgram", "Float64 (cl_khr_fp64)"));
        }
        Ok(())
    }

    /// Returns `scalar`, or its single-precision form on a device without doubles. This is for a type that the script
    /// did not name itself.
    pub fn supported(&self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Double if !self.capabilities().has_doubles => Scalar::Float,
            Scalar::ComplexDouble if !self.capabilities().has_doubles => Scalar::ComplexFloat,
            _ => scalar,
        }
    }

    /// Returns at least `bytes` of device memory, from the pool if possible. Its contents are arbitrary.
    pub fn allocate(&self, bytes: usize) -> Result<Rc<Storage>> {
        let pool = &self.workspace.pool;
        let device = self.device();
        let padded = Pool::bin_size(bytes) + Storage::SLACK;
        let size = padded.min(device.max_allocation).max(bytes);
        if let Some(mem) = pool.take(size) {
            return Ok(pool.lend(mem));
        }
        // Sizes that are no longer asked for would pile up.
        if pool.held() > Pool::allowance(device).max(4 * size) {
            self.workspace.trim();
        }
        let mem = retry_after_freeing(|| Mem::uninitialized(self.context(), CL_MEM_READ_WRITE, size))?;
        Ok(pool.lend(mem))
    }

    /// Returns the array kernel that is cached under `key`, and builds it first if need be.
    ///
    /// A new kernel is cached only if it passes `check`.
    pub fn cached_kernel(
        &self,
        key: &[u8],
        name: &str,
        source: impl FnOnce() -> KernelSource,
        check: impl FnOnce(&Kernel) -> Result<()>,
    ) -> Result<Rc<Kernel>> {
        if let Some(kernel) = self.workspace.kernels.borrow_mut().get(key) {
            return Ok(kernel);
        }
        // Some compilers print warnings, so those are turned off.
        let mut options = String::from("-w");
        if self.capabilities().divides_exactly {
            // This gives the same division and square root as NumPy's.
            options += " -cl-fp32-correctly-rounded-divide-sqrt";
        }
        let KernelSource { mut text, declarations } = source();
        if let Some(declarations) = declarations {
            text = declarations + &text;
            options += " -D_OPENCL_H_";
        }
        let text = text.into_bytes();
        let options = Options::parse(options.as_bytes())?;
        let source = Arc::new(Source { text, options, is_self_contained: true });
        let program = self.shared.program(self.context(), &source)?;
        let kernel = Kernel::new(&program, name.as_bytes())?;
        check(&kernel)?;
        self.workspace.kernels.borrow_mut().insert(key.into(), kernel.clone(), 1, MAX_KERNELS);
        Ok(kernel)
    }

    /// Returns what array kernels may assume of the device. The driver is asked only once.
    #[inline]
    pub fn capabilities(&self) -> DeviceCapabilities {
        if let Some(capabilities) = self.workspace.capabilities.get() {
            return capabilities;
        }
        let capabilities = DeviceCapabilities::query(self.device());
        self.workspace.capabilities.set(Some(capabilities));
        capabilities
    }

    /// Replaces the capabilities, for a device that turns out to run less than it claims.
    pub fn set_capabilities(&self, capabilities: DeviceCapabilities) {
        self.workspace.capabilities.set(Some(capabilities));
    }

    /// Launches an array kernel, after `bind` has set its arguments. A GPU's driver may find room for a buffer only at
    /// its first use, so after a lack of memory `bind` runs a second time.
    pub fn launch(&self, kernel: &Rc<Kernel>, range: &NdRange, bind: impl Fn() -> Result<()>) -> Result<()> {
        let launched = retry_after_freeing(|| {
            bind()?;
            self.queue.launch(kernel, range, EnqueueOptions::default())
        });
        // The kernel is cached, and would otherwise keep its buffers alive until its next launch.
        kernel.release_memory(|_| true);
        launched.map(drop)
    }

    /// Writes `bytes` to the start of `mem`, and returns when they may be freed.
    pub fn upload(&self, mem: &Rc<Mem>, bytes: &[u8]) -> Result<()> {
        retry_after_freeing(|| {
            if !Staging::is_worth(self.device(), bytes.len()) {
                let window = TransferRegion::linear(mem, 0, Some(bytes.len()), "bytes")?;
                return self.queue.write_now(window, bytes);
            }
            let staging = match self.workspace.staging.take() {
                Some(staging) => staging,
                None => Staging::new(&self.queue)?,
            };
            staging.upload(&self.queue, mem, bytes)?;
            self.workspace.staging.replace(Some(staging));
            Ok(())
        })
    }

    /// Returns the constant table that is cached under `key`, and calls `make` first if there is none.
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

    /// Returns the arrays that are remembered under `key`.
    pub fn recall(&self, key: &[u8]) -> Option<Arc<OneOrSet<Remembered>>> {
        self.shared.remembered().get(key)
    }

    /// Claims the right to compute the value for `key`. Waits while another thread does so, or until the caller
    /// `gives_up`.
    pub fn claim(&self, key: &[u8], gives_up: impl Fn() -> bool) -> Claim {
        self.shared.claim(key, gives_up)
    }

    /// Caches arrays for later requests, within a total of `limit` bytes. Every command that writes them must have
    /// ended.
    pub fn remember(&self, key: &[u8], arrays: OneOrSet<Remembered>, limit: usize) {
        let weight = arrays.weight();
        self.shared.remembered().insert(key.into(), Arc::new(arrays), weight, limit);
    }

    /// Removes what is remembered under `key`, and returns whether there was anything.
    pub fn forget(&self, key: &[u8]) -> bool {
        let known = self.shared.remembered().remove(key);
        self.workspace.trim();
        known
    }
}
