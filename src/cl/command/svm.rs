//! Commands on shared virtual memory.

use super::buffer::{check_migration_flags, check_pattern};
use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{Allocation, HostAccess, MappedRange, Svm, check_map_flags, span};
use crate::cl::queue::{Command, EnqueueArgs, EnqueueOptions, EnqueueResult, Queue};
use std::rc::Rc;

/// Returns the closure that enqueues an unmap.
fn unmap_command(memory: Rc<Allocation>, offset: usize) -> impl Fn(&EnqueueArgs) -> Result<()> {
    // SAFETY: it is sent only after the map of this same pointer.
    move |args| unsafe { enqueue!(args, clEnqueueSVMUnmap(memory.at(offset))) }
}

impl Queue {
    /// Returns the allocation behind `svm`, and fails if it belongs to another context.
    fn allocation_of(&self, call: &'static str, svm: &Svm) -> Result<Rc<Allocation>> {
        self.context.check_owns(call, &svm.allocation.context, "shared memory")?;
        Ok(svm.allocation.clone())
    }

    /// Implements `clEnqueueSVMMap`. It always returns an event.
    pub fn svm_map(
        self: &Rc<Self>,
        svm: &Svm,
        flags: u64,
        offset: usize,
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMMap", kind: CL_COMMAND_SVM_MAP };
        let flags = check_map_flags(flags)?;
        let size = span(["offset", "size"], offset, size, svm.size())?;
        if size == 0 {
            return Err(Error::value("size", "must be greater than 0"));
        }
        let memory = self.allocation_of(command.call, svm)?;
        // A map that has failed does not count.
        if svm.mapped.borrow().as_ref().is_some_and(|mapped| mapped.ready.status() >= 0) {
            return Err(Error::failed(command.call, CL_INVALID_OPERATION, "the memory is mapped already"));
        }
        let unmap = unmap_command(memory.clone(), offset);
        // SAFETY: the range is checked.
        let map = move |args: &EnqueueArgs| unsafe {
            enqueue!(args, clEnqueueSVMMap(args.blocking, flags, memory.at(offset), size))
        };
        let ready = self.submit_map(command, order, map, CL_COMMAND_SVM_UNMAP, unmap)?;
        svm.mapped.replace(Some(MappedRange { range: offset..offset + size, flags, ready: ready.clone() }));
        Ok(Some(ready))
    }

    /// Implements `clEnqueueSVMUnmap`. The unmap waits for its map too.
    pub fn svm_unmap(self: &Rc<Self>, svm: &Svm, order: EnqueueOptions) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMUnmap", kind: CL_COMMAND_SVM_UNMAP };
        let memory = self.allocation_of(command.call, svm)?;
        let Some(MappedRange { range, ready, .. }) = svm.mapped.borrow().clone() else {
            return Err(Error::failed(command.call, CL_INVALID_OPERATION, "the memory is not mapped"));
        };
        let wait_for = [order.wait_for, &[ready]].concat();
        let event =
            self.submit(command, EnqueueOptions { wait_for: &wait_for, ..order }, unmap_command(memory, range.start))?;
        svm.mapped.take();
        Ok(event)
    }

    /// Implements `clEnqueueSVMMemFill`.
    pub fn svm_fill(
        self: &Rc<Self>,
        svm: &Svm,
        pattern: &[u8],
        offset: usize,
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMMemFill", kind: CL_COMMAND_SVM_MEMFILL };
        let size = span(["offset", "size"], offset, size, svm.size())?;
        check_pattern(pattern, offset, size)?;
        let memory = self.allocation_of(command.call, svm)?;
        let pattern = pattern.to_vec();
        if size == 0 {
            return self.submit_no_op(command, order);
        }
        // SAFETY: the range and the pattern are checked.
        self.submit(command, order, move |args| unsafe {
            enqueue!(args, clEnqueueSVMMemFill(memory.at(offset), pattern.as_ptr().cast(), pattern.len(), size))
        })
    }

    /// Implements `clEnqueueSVMMemcpy`. Each array holds the destination's value, then the source's, as in C's
    /// `memcpy`.
    pub fn svm_copy(
        self: &Rc<Self>,
        svms: [&Svm; 2],
        offsets: [usize; 2],
        size: Option<usize>,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMMemcpy", kind: CL_COMMAND_SVM_MEMCPY };
        let [dst_svm, src_svm] = svms;
        let [dst_offset, src_offset] = offsets;
        let size = span(["src_offset", "size"], src_offset, size, src_svm.size())?;
        span(["dst_offset", "size"], dst_offset, Some(size), dst_svm.size())?;
        let dst = self.allocation_of(command.call, dst_svm)?;
        let src = self.allocation_of(command.call, src_svm)?;
        if size == 0 {
            return self.submit_no_op(command, order);
        }
        if Rc::ptr_eq(&dst, &src) && dst_offset.abs_diff(src_offset) < size {
            return Err(Error::failed(command.call, CL_MEM_COPY_OVERLAP, ""));
        }
        // SAFETY: both ranges are checked, and apart.
        self.submit(command, order, move |args| unsafe {
            enqueue!(args, clEnqueueSVMMemcpy(args.blocking, dst.at(dst_offset), src.at(src_offset), size))
        })
    }

    /// Implements `clEnqueueSVMMigrateMem`, for whole allocations.
    pub fn svm_migrate(self: &Rc<Self>, svms: &[Rc<Svm>], flags: u64, order: EnqueueOptions) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMMigrateMem", kind: CL_COMMAND_SVM_MIGRATE_MEM };
        let flags = check_migration_flags(flags)?;
        let memories = self.allocations_of(command.call, svms)?;
        if self.device.version < (2, 1) {
            return Err(self.device.unsupported(command.call, "migration of shared virtual memory"));
        }
        let sizes: Vec<_> = svms.iter().map(|svm| svm.size()).collect();
        // SAFETY: whole allocations of this context.
        self.submit(command, order, move |args| unsafe {
            let starts: Vec<_> = memories.iter().map(|memory| memory.at(0).cast_const()).collect();
            enqueue!(args, clEnqueueSVMMigrateMem(starts.len() as u32, starts.as_ptr(), sizes.as_ptr(), flags))
        })
    }

    /// Implements `clEnqueueSVMFree` as a marker that keeps the allocations alive until the queue reaches it. The
    /// caller then drops its own references.
    pub fn svm_free(self: &Rc<Self>, svms: &[Rc<Svm>], order: EnqueueOptions) -> EnqueueResult {
        let command = Command { call: "clEnqueueSVMFree", kind: CL_COMMAND_SVM_FREE };
        let memories = self.allocations_of(command.call, svms)?;
        self.submit(command, order, move |args| {
            let _kept = &memories;
            // SAFETY: the queue, the wait list and the event pointer in `args` are valid.
            unsafe { enqueue!(args, clEnqueueMarkerWithWaitList()) }
        })
    }

    /// Returns the allocations behind a list that must not be empty.
    fn allocations_of(&self, call: &'static str, svms: &[Rc<Svm>]) -> Result<Vec<Rc<Allocation>>> {
        if svms.is_empty() {
            return Err(Error::value("svm_pointers", "must not be empty"));
        }
        svms.iter().map(|svm| self.allocation_of(call, svm)).collect()
    }
}
