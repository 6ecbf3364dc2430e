//! Shared virtual memory.

use super::host_access::{HostAccess, check_writable};
use super::object::{KERNEL_ACCESS, check_flags};
use crate::cl::device::{Context, Feature, Reservation};
use crate::cl::driver::{Error, LiveHandle, Result, loader, refuse_after_fork, sys::*};
use crate::cl::queue::Event;
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// A block from `clSVMAlloc`. It is freed when the script, the last kernel and the last command have let go of it.
pub(in crate::cl) struct Allocation {
    start: *mut u8,
    pub context: Rc<Context>,
    _reservation: Reservation,
    _live: LiveHandle,
}

impl Allocation {
    /// Returns the address of the byte at `offset`.
    pub fn at(&self, offset: usize) -> *mut c_void {
        self.start.wrapping_add(offset).cast()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the pointer is from clSVMAlloc on this context, and no command holds it any more.
        let _ = unsafe { loader::table("clSVMFree").map(|table| table.clSVMFree(self.context.raw(), self.at(0))) };
    }
}

/// A script's handle to an allocation of shared virtual memory.
pub struct Svm {
    pub(in crate::cl) allocation: Rc<Allocation>,
    size: usize,
    /// Whether the host may use it without mapping it first.
    fine_grained: bool,
    /// The current map, if any. Only one range can be mapped at a time.
    pub(in crate::cl) mapped: RefCell<Option<MappedRange>>,
}

/// A mapped range of shared virtual memory.
#[derive(Clone)]
pub(in crate::cl) struct MappedRange {
    pub range: std::ops::Range<usize>,
    /// The `CL_MAP_*` flags.
    pub flags: u64,
    /// The event of the map command.
    pub ready: Rc<Event>,
}

impl Svm {
    /// Implements `clSVMAlloc`. The memory starts as zeros.
    pub fn new(context: &Rc<Context>, flags: u64, size: usize, alignment: usize) -> Result<Self> {
        const CALL: &str = "clSVMAlloc";
        /// The alignment of the widest type. It satisfies any smaller request, and a kernel's vector loads may fault
        /// with less.
        const ALIGNMENT: u32 = 128;
        if alignment != 0 && (!alignment.is_power_of_two() || alignment > ALIGNMENT as usize) {
            return Err(Error::value("alignment", format!("must be 0 or a power of two up to 128, {alignment} given")));
        }
        check_flags(CALL, flags, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)?;
        let fine_grained = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0;
        let feature = if fine_grained { Feature::FineSharedMemory } else { Feature::SharedMemory };
        context.require(CALL, feature)?;
        if flags & CL_MEM_SVM_ATOMICS != 0 {
            context.require(CALL, Feature::SharedAtomics)?;
        }
        if size == 0 {
            return Err(Error::failed(CALL, CL_INVALID_BUFFER_SIZE, "the size must be greater than 0"));
        }
        let flags = if flags & KERNEL_ACCESS == 0 { flags | CL_MEM_READ_WRITE } else { flags };
        let _reservation = context.reserve(CALL, size)?;
        // SAFETY: the devices have this kind of memory.
        let start = unsafe { loader::table(CALL)?.clSVMAlloc(context.raw(), flags, size, ALIGNMENT) };
        let Some(start) = start.filter(|start| !start.is_null()) else {
            let detail = format!("{size} bytes with flags {flags:#x}");
            return Err(Error::failed(CALL, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail));
        };
        let allocation = Rc::new(Allocation {
            start: start.cast(),
            context: context.clone(),
            _reservation,
            _live: LiveHandle::new(),
        });
        let zero = 0_u8;
        // SAFETY: it fills exactly the allocation, and `run_internally` waits.
        context.run_internally(|queue| unsafe {
            call!(clEnqueueSVMMemFill(queue, start, (&raw const zero).cast(), 1, size, 0, null(), null_mut()))
        })?;
        Ok(Self { allocation, size, fine_grained, mapped: RefCell::new(None) })
    }

    pub fn context(&self) -> &Context {
        &self.allocation.context
    }

    /// Returns the pointer as kernels see it, so that a script can build linked structures.
    pub fn address(&self) -> usize {
        self.allocation.start.addr()
    }

    /// Returns the current map, if it covers the whole range.
    fn map_covering(&self, offset: usize, length: usize) -> Option<MappedRange> {
        let mapped = self.mapped.borrow().clone()?;
        let covers = mapped.range.start <= offset && offset + length <= mapped.range.end;
        covers.then_some(mapped)
    }
}

impl HostAccess for Svm {
    fn size(&self) -> usize {
        self.size
    }

    fn runs(&self, offset: usize, length: usize, writing: bool, visit: &mut dyn FnMut(*mut u8, usize)) -> Result<()> {
        let call = if writing { "write" } else { "read" };
        refuse_after_fork(call)?;
        // A wait can run callbacks, which may unmap, or map anew. So wait until the map is still the same afterwards.
        while let Some(MappedRange { ready, .. }) = self.map_covering(offset, length) {
            ready.wait()?;
            if self.map_covering(offset, length).is_some_and(|mapped| Rc::ptr_eq(&mapped.ready, &ready)) {
                break;
            }
        }
        match self.map_covering(offset, length) {
            Some(mapped) => check_writable(mapped.flags, writing && !self.fine_grained)?,
            None if self.fine_grained => {}
            None => {
                let detail = "coarse-grained shared memory must be mapped first, with cl_enqueue_svm_map()";
                return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
            }
        }
        visit(self.allocation.at(offset).cast(), length);
        Ok(())
    }
}
