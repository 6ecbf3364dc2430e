//! The methods of `DeviceSession` that arrays use: memory, built-in kernels, uploads and caches.

use super::device_session::{DeviceSession, retry_after_freeing};
use super::pool::{Pool, PooledMem};
use super::source::Source;
use super::workspace::DeviceCapabilities;
use crate::cl::{EnqueueOptions, Kernel, Mem, NdRange, Options, Result, Staging, TransferRegion, sys::*};
use std::any::Any;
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

impl DeviceSession {
    /// Returns a buffer of `size` bytes, from the pool if possible. Its contents are arbitrary.
    pub(super) fn pooled_buffer(&self, size: usize) -> Result<PooledMem> {
        let pool = &self.workspace.pool;
        if let Some(mem) = pool.take(size) {
            return Ok(pool.lend(mem));
        }
        // Sizes that are no longer asked for would pile up.
        if pool.held() > Pool::allowance(self.device()).max(4 * size) {
            self.workspace.trim();
        }
        let mem = retry_after_freeing(|| Mem::uninitialized(self.context(), CL_MEM_READ_WRITE, size))?;
        Ok(pool.lend(mem))
    }

    /// Returns whether a script's expression has been built before.
    pub fn has_accepted(&self, expression: &[u8]) -> bool {
        self.workspace.expressions.borrow_mut().get(expression).is_some()
    }

    /// Notes that a script's expression builds.
    pub fn accept(&self, expression: &[u8]) {
        self.workspace.expressions.borrow_mut().insert(expression.into(), (), 1, MAX_KERNELS);
    }

    /// Returns whether an array kernel is cached under `key`.
    pub fn has_kernel(&self, key: &[u8]) -> bool {
        self.workspace.kernels.borrow_mut().get(key).is_some()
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
    pub(super) fn upload(&self, mem: &Rc<Mem>, bytes: &[u8]) -> Result<()> {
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

    /// Returns the constant table that is cached under `key`.
    pub(super) fn cached_table(&self, key: &[u8]) -> Option<Rc<dyn Any>> {
        self.workspace.tables.borrow_mut().get(key)
    }

    /// Caches a constant table of so many bytes, once the device has computed it.
    pub(super) fn keep_table(&self, key: &[u8], table: Rc<dyn Any>, bytes: usize) -> Result<()> {
        // Only values that were really computed may outlive the request.
        self.queue.finish()?;
        self.workspace.tables.borrow_mut().insert(key.into(), table, bytes, MAX_TABLE_BYTES);
        Ok(())
    }
}
