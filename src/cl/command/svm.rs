//! Commands on shared virtual memory.

use super::transfer::{check_migration_flags, check_pattern};
use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{Allocation, HostAccess, Mapped, Svm, check_map_flags, span};
use crate::cl::queue::{Order, Queue, Slot, Submitted};
use std::rc::Rc;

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
        let size @ 1.. = span(["offset", "size"], offset, size, svm.size())? else {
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
        let size = span(["offset", "size"], offset, size, svm.size())?;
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
        let size = span(["src_offset", "size"], offsets[1], size, svms[1].size())?;
        span(["dst_offset", "size"], offsets[0], Some(size), svms[0].size())?;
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
        let sizes: Vec<_> = svms.iter().map(|svm| svm.size()).collect();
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
