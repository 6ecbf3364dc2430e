//! Shared virtual memory.

use super::context::Reservation;
use super::device::Feature;
use super::extent::span;
use super::mapping::{check_map_flags, check_writable};
use super::memory::KERNEL_ACCESS;
use super::queue::Slot;
use super::stats::Live;
use super::sys::*;
use super::transfer::{check_migration_flags, check_pattern};
use super::{Context, Error, Event, HostAccess, Order, Queue, Result, Submitted, driver};
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// Freed when the last kernel and command let go of it.
pub(super) struct Allocation {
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
        let _ = unsafe { driver::table("clSVMFree").map(|table| table.clSVMFree(self.context.raw(), self.at(0))) };
    }
}

/// A script's view of an allocation.
pub struct Svm {
    pub(super) allocation: Rc<Allocation>,
    size: usize,
    fine_grained: bool,
    mapped: RefCell<Option<Mapped>>,
}

#[derive(Clone)]
struct Mapped {
    range: std::ops::Range<usize>,
    flags: u64,
    ready: Rc<Event>,
}

impl Svm {
    pub fn new(context: &Rc<Context>, flags: u64, size: usize, alignment: usize) -> Result<Self> {
        const CALL: &str = "clSVMAlloc";
        /// That of the widest type. It meets any smaller wish, and a kernel's vector loads may fault with less.
        const ALIGNMENT: u32 = 128;
        if alignment != 0 && (!alignment.is_power_of_two() || alignment > ALIGNMENT as usize) {
            return Err(Error::value("alignment", format!("must be 0 or a power of two up to 128, {alignment} given")));
        }
        super::memory::check_flags(CALL, flags, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)?;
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
        let start = unsafe { driver::table(CALL)?.clSVMAlloc(context.raw(), flags, size, ALIGNMENT) };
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
        super::process::refuse_after_fork(call)?;
        let mapped = self.mapped.borrow().clone();
        match mapped.filter(|mapped| mapped.range.start <= offset && offset + length <= mapped.range.end) {
            Some(mapped) => {
                check_writable(mapped.flags, writing && !self.fine_grained).and_then(|()| mapped.ready.wait())?
            }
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

fn unmapping(memory: Rc<Allocation>, offset: usize) -> impl Fn(&Slot) -> Result<()> {
    // SAFETY: it is sent only after the map of this same pointer.
    move |slot| unsafe { enqueue!(slot, clEnqueueSVMUnmap(memory.at(offset))) }
}

impl Queue {
    fn allocation_of(&self, call: &'static str, svm: &Svm) -> Result<Rc<Allocation>> {
        self.context.check_owns(call, &svm.allocation.context, "shared memory")?;
        Ok(svm.allocation.clone())
    }

    pub fn svm_map(
        self: &Rc<Self>,
        svm: &Svm,
        flags: u64,
        offset: usize,
        size: Option<usize>,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueSVMMap", CL_COMMAND_SVM_MAP);
        let flags = check_map_flags(flags)?;
        let size @ 1.. = span(["offset", "size"], offset, size, svm.size)? else {
            return Err(Error::value("size", "must be greater than 0"));
        };
        let memory = self.allocation_of(command.0, svm)?;
        if svm.mapped.borrow().as_ref().is_some_and(|mapped| mapped.ready.status() >= 0) {
            return Err(Error::failed(command.0, CL_INVALID_OPERATION, "the memory is mapped already"));
        }
        let undo = (CL_COMMAND_SVM_UNMAP, unmapping(memory.clone(), offset));
        // SAFETY: the range is checked.
        let map = move |slot: &Slot| unsafe {
            enqueue!(slot, clEnqueueSVMMap(slot.blocking, flags, memory.at(offset), size))
        };
        let ready = self.submit_map(command, order, map, undo)?;
        svm.mapped.replace(Some(Mapped { range: offset..offset + size, flags, ready: ready.clone() }));
        Ok(Some(ready))
    }

    pub fn svm_unmap(self: &Rc<Self>, svm: &Svm, order: Order) -> Submitted {
        let command = ("clEnqueueSVMUnmap", CL_COMMAND_SVM_UNMAP);
        let memory = self.allocation_of(command.0, svm)?;
        let Some(Mapped { range, ready, .. }) = svm.mapped.borrow().clone() else {
            return Err(Error::failed(command.0, CL_INVALID_OPERATION, "the memory is not mapped"));
        };
        let wait_for = [order.wait_for, &[ready]].concat();
        let event = self.submit(command, Order { wait_for: &wait_for, ..order }, unmapping(memory, range.start))?;
        svm.mapped.take();
        Ok(event)
    }

    pub fn svm_fill(
        self: &Rc<Self>,
        svm: &Svm,
        pattern: &[u8],
        offset: usize,
        size: Option<usize>,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueSVMMemFill", CL_COMMAND_SVM_MEMFILL);
        let size = span(["offset", "size"], offset, size, svm.size)?;
        check_pattern(pattern, offset, size)?;
        let (memory, pattern) = (self.allocation_of(command.0, svm)?, pattern.to_vec());
        if size == 0 {
            return self.no_op(command, order);
        }
        // SAFETY: the range and the pattern are checked.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueSVMMemFill(memory.at(offset), pattern.as_ptr().cast(), pattern.len(), size))
        })
    }

    /// Each array holds the destination's part, then the source's, as C's memcpy does.
    pub fn svm_copy(
        self: &Rc<Self>,
        svms: [&Svm; 2],
        offsets: [usize; 2],
        size: Option<usize>,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueSVMMemcpy", CL_COMMAND_SVM_MEMCPY);
        let size = span(["src_offset", "size"], offsets[1], size, svms[1].size)?;
        span(["dst_offset", "size"], offsets[0], Some(size), svms[0].size)?;
        let (dst, src) = (self.allocation_of(command.0, svms[0])?, self.allocation_of(command.0, svms[1])?);
        if size == 0 {
            return self.no_op(command, order);
        }
        if Rc::ptr_eq(&dst, &src) && offsets[0].abs_diff(offsets[1]) < size {
            return Err(Error::failed(command.0, CL_MEM_COPY_OVERLAP, ""));
        }
        // SAFETY: both ranges are checked, and apart.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueSVMMemcpy(slot.blocking, dst.at(offsets[0]), src.at(offsets[1]), size))
        })
    }

    pub fn svm_migrate(self: &Rc<Self>, svms: &[Rc<Svm>], flags: u64, order: Order) -> Submitted {
        let command = ("clEnqueueSVMMigrateMem", CL_COMMAND_SVM_MIGRATE_MEM);
        let flags = check_migration_flags(flags)?;
        let memories = self.allocations_of(command.0, svms)?;
        if self.device.version < (2, 1) {
            return Err(self.device.lacks(command.0, "migration of shared virtual memory"));
        }
        let sizes: Vec<_> = svms.iter().map(|svm| svm.size).collect();
        // SAFETY: whole allocations of this context.
        self.submit(command, order, move |slot| unsafe {
            let starts: Vec<_> = memories.iter().map(|memory| memory.at(0).cast_const()).collect();
            enqueue!(slot, clEnqueueSVMMigrateMem(starts.len() as u32, starts.as_ptr(), sizes.as_ptr(), flags))
        })
    }

    /// Keeps the allocations until the queue gets here. The caller then drops its own hold.
    pub fn svm_free(self: &Rc<Self>, svms: &[Rc<Svm>], order: Order) -> Submitted {
        let command = ("clEnqueueSVMFree", CL_COMMAND_SVM_FREE);
        let memories = self.allocations_of(command.0, svms)?;
        self.submit(command, order, move |slot| {
            let _kept = &memories;
            // SAFETY: the slot is valid.
            unsafe { enqueue!(slot, clEnqueueMarkerWithWaitList()) }
        })
    }

    fn allocations_of(&self, call: &'static str, svms: &[Rc<Svm>]) -> Result<Vec<Rc<Allocation>>> {
        if svms.is_empty() {
            return Err(Error::value("svm_pointers", "must not be empty"));
        }
        svms.iter().map(|svm| self.allocation_of(call, svm)).collect()
    }
}
