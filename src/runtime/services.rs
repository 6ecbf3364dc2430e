//! What arrays ask of a session.

use super::pool::{Pool, Storage};
use super::session::{Session, reclaiming};
use super::workspace::Remembered;
use crate::cl::{Kernel, Mem, Options, Order, Program, Range, Result, Staging, Window, sys::*};
use crate::types::Scalar;
use std::rc::Rc;

const MAX_KERNELS: usize = 512;
/// Each remembered array counts as at least this, which bounds their number too.
const MIN_REMEMBERED_WEIGHT: usize = Storage::SMALLEST;

impl Session {
    pub fn check_supports(&self, scalar: Scalar) -> Result<()> {
        if scalar == Scalar::Double && !self.device().supports(b"cl_khr_fp64") {
            return Err(self.device().lacks("clBuildProgram", "Float64 (cl_khr_fp64)"));
        }
        Ok(())
    }

    /// Memory with arbitrary contents.
    pub fn allocate(&self, bytes: usize) -> Result<Rc<Storage>> {
        let (pool, device) = (&self.workspace.pool, self.device());
        let size = Some(Pool::bin_size(bytes)).filter(|size| *size <= device.max_allocation).unwrap_or(bytes);
        if let Some(mem) = pool.take(size) {
            return Ok(pool.lend(mem));
        }
        // Sizes that are no longer asked for would pile up.
        if pool.held() > (device.global_memory / 16).max(4 * size) {
            self.workspace.trim();
        }
        reclaiming(|| Mem::unwritten(self.context(), CL_MEM_READ_WRITE, size)).map(|mem| pool.lend(mem))
    }

    /// The kernel cached under `key`, built first if need be.
    pub fn own_kernel(&self, key: &[u8], name: &str, source: impl FnOnce() -> String) -> Result<Rc<Kernel>> {
        if let Some(kernel) = self.workspace.kernels.borrow_mut().get(key) {
            return Ok(kernel);
        }
        // No warnings, which some compilers print; and NumPy's division and square root, where the device has them.
        let exact = self.device().number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0;
        let options = Options::parse(if exact { b"-w -cl-fp32-correctly-rounded-divide-sqrt" } else { b"-w" })?;
        let program = Program::from_source(self.context(), &[source().as_bytes()])?;
        program.build(None, options)?;
        let kernel = Kernel::new(&program, name.as_bytes())?;
        self.workspace.kernels.borrow_mut().insert(key.into(), kernel.clone(), 1, MAX_KERNELS);
        Ok(kernel)
    }

    /// The work-items that a small kernel may have in a group, which can be far fewer than the device claims.
    pub fn largest_group(&self) -> usize {
        *self.workspace.largest_group.get_or_init(|| {
            let probe =
                self.own_kernel(b"probe", "probe", || "kernel void probe(global int *out) { *out = 0; }".into());
            probe.map_or(1, |kernel| kernel.largest_group())
        })
    }

    /// `bind` sets the arguments. A GPU's driver may find room for a buffer only at its first use, so it may run twice.
    pub fn launch(&self, kernel: &Rc<Kernel>, range: &Range, bind: impl Fn() -> Result<()>) -> Result<()> {
        reclaiming(|| bind().and_then(|()| self.queue.launch(kernel, range, Order::default()))).map(drop)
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

    pub fn recall(&self, key: &[u8]) -> Option<Remembered> {
        self.workspace.remembered.borrow_mut().get(key)
    }

    pub fn remember(&self, key: &[u8], array: Remembered, bytes: usize, limit: usize) {
        array.storage.leave_pool();
        self.workspace.remembered.borrow_mut().insert(key.into(), array, bytes.max(MIN_REMEMBERED_WEIGHT), limit);
    }

    /// Tells whether there was such an array.
    pub fn forget(&self, key: &[u8]) -> bool {
        let known = self.workspace.remembered.borrow_mut().remove(key);
        self.workspace.trim();
        known
    }
}
