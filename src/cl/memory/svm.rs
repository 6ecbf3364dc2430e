//! Shared virtual memory.

use super::host_access::{HostAccess, check_writable};
use super::object::{KERNEL_ACCESS, check_flags};
use crate::cl::device::{Context, Feature, Reservation};
use crate::cl::driver::{Error, Live, Result, loader, refuse_after_fork, sys::*};
use crate::cl::queue::Event;
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// Freed when the last kernel and command let go of it.
pub(in crate::cl) struct Allocation {
    start: *mut u8,
    pub context: Rc<Context>,
    _reservation: Reservation,
    _live: Live,
}

impl Allocation {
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

/// A script's view of an allocation.
pub struct Svm {
    pub(in crate::cl) allocation: Rc<Allocation>,
    size: usize,
    fine_grained: bool,
    pub(in crate::cl) mapped: RefCell<Option<Mapped>>,
}

#[derive(Clone)]
pub(in crate::cl) struct Mapped {
    pub range: std::ops::Range<usize>,
    pub flags: u64,
    pub ready: Rc<Event>,
}

impl Svm {
    pub fn new(context: &Rc<Context>, flags: u64, size: usize, alignment: usize) -> Result<Self> {
        const CALL: &str = "clSVMAlloc";
        /// That of the widest type. It meets any smaller wish, and a kernel's vector loads may fault with less.
        const ALIGNMENT: u32 = 128;
        if alignment != 0 && (!alignment.is_power_of_two() || alignment > ALIGNMENT as usize) {
            return Err(Error::value("alignment", format!("must be 0 or a power of two up to 128, {alignment} given")));
        }
        check_flags(CALL, flags, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)?;
        let fine_grained = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0;
        context.require(CALL, if fine_grained { Feature::FineSharedMemory } else { Feature::SharedMemory })?;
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
        let start = start.filter(|start| !start.is_null()).ok_or_else(|| {
            Error::failed(CALL, CL_MEM_OBJECT_ALLOCATION_FAILURE, format!("{size} bytes with flags {flags:#x}"))
        })?;
        let allocation =
            Rc::new(Allocation { start: start.cast(), context: context.clone(), _reservation, _live: Live::new() });
        let zero = 0_u8;
        // SAFETY: it fills exactly the allocation, and `keep_house` waits.
        context.keep_house(|queue| unsafe {
            call!(clEnqueueSVMMemFill(queue, start, (&raw const zero).cast(), 1, size, 0, null(), null_mut()))
        })?;
        Ok(Self { allocation, size, fine_grained, mapped: RefCell::new(None) })
    }

    pub fn context(&self) -> &Context {
        &self.allocation.context
    }

    /// What kernels see as the pointer, for linked structures.
    pub fn address(&self) -> usize {
        self.allocation.start.addr()
    }
}

impl HostAccess for Svm {
    fn size(&self) -> usize {
        self.size
    }

    fn runs(&self, offset: usize, length: usize, writing: bool, visit: &mut dyn FnMut(*mut u8, usize)) -> Result<()> {
        let call = if writing { "write" } else { "read" };
        refuse_after_fork(call)?;
        let covers = |mapped: &Mapped| mapped.range.start <= offset && offset + length <= mapped.range.end;
        let covering = || self.mapped.borrow().clone().filter(covers);
        // A wait can run callbacks, which may unmap, or map anew.
        while let Some(Mapped { ready, .. }) = covering() {
            ready.wait()?;
            if covering().is_some_and(|mapped| Rc::ptr_eq(&mapped.ready, &ready)) {
                break;
            }
        }
        match covering() {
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
