//! The functions for shared virtual memory.

use crate::cl::{Context, Queue, Svm, sys::CL_MAP_READ};
use crate::php::bridge::{Array, Instance, Object, OutParam, Result};
use crate::php::convert::{WaitList, enqueue, order, set_event, with_errcode};
use crate::runtime::retry_after_freeing;
use std::rc::Rc;

/// Reads a list of `OpenCL\SharedMemory` objects. `argument` names the parameter, for error messages.
pub fn shared_memories(argument: &'static str, memories: Array) -> Result<Vec<Rc<Svm>>> {
    memories.convert(argument, |_, value| value.expect_object())
}

callables! {
    FUNCTIONS, Warn;

    fn cl_svm_alloc(
        context: Rc<Context>,
        flags: u64,
        size: usize,
        alignment: usize = 0,
        errcode: OutParam = null,
    ) -> Object<Svm> {
        let memory = with_errcode(errcode, retry_after_freeing(|| Svm::new(&context, flags, size, alignment)))?;
        Ok(Object::of(memory))
    }

    fn cl_svm_free(context: Rc<Context>, svm_pointer: Instance<Svm>) -> bool {
        context.check_owns("clSVMFree", svm_pointer.context(), "shared memory")?;
        svm_pointer.object.close()?;
        Ok(true)
    }

    fn cl_enqueue_svm_free(
        command_queue: Rc<Queue>,
        svm_pointers: Array,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let memories = shared_memories("svm_pointers", svm_pointers)?;
        let new_event = command_queue.svm_free(&memories, order(false, &wait_for, event))?;
        // The list must not keep the memories alive past the closing of their objects.
        drop(memories);
        for object in svm_pointers.values() {
            // An object that is listed twice is already closed the second time.
            let is_open = object.expect_object::<Svm>().is_ok();
            if is_open {
                object.close()?;
            }
        }
        set_event(event, new_event)?;
        Ok(true)
    }

    fn cl_enqueue_svm_map(
        command_queue: Rc<Queue>,
        svm_pointer: Instance<Svm>,
        flags: u64 = CL_MAP_READ,
        offset: usize = 0,
        size: Option<usize> = null,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(blocking, wait_for, event, |order| command_queue.svm_map(&svm_pointer, flags, offset, size, order))
    }

    fn cl_enqueue_svm_unmap(
        command_queue: Rc<Queue>,
        svm_pointer: Instance<Svm>,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.svm_unmap(&svm_pointer, order))
    }

    fn cl_enqueue_svm_memcpy(
        command_queue: Rc<Queue>,
        dst_pointer: Instance<Svm>,
        src_pointer: Instance<Svm>,
        dst_offset: usize = 0,
        src_offset: usize = 0,
        size: Option<usize> = null,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(blocking, wait_for, event, |order| {
            command_queue.svm_copy([&dst_pointer, &src_pointer], [dst_offset, src_offset], size, order)
        })
    }

    fn cl_enqueue_svm_mem_fill(
        command_queue: Rc<Queue>,
        svm_pointer: Instance<Svm>,
        pattern: &[u8],
        offset: usize = 0,
        size: Option<usize> = null,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.svm_fill(&svm_pointer, pattern, offset, size, order))
    }

    fn cl_enqueue_svm_migrate_mem(
        command_queue: Rc<Queue>,
        svm_pointers: Array,
        flags: u64 = 0,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let memories = shared_memories("svm_pointers", svm_pointers)?;
        enqueue(false, wait_for, event, |order| command_queue.svm_migrate(&memories, flags, order))
    }
}
