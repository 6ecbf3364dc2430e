//! Shared virtual memory.

use crate::cl::{Context, Queue, Svm, sys::CL_MAP_READ};
use crate::php::bridge::{Array, Instance, New, Out, Result, Val};
use crate::php::convert::{WaitList, created, enqueue, order};
use crate::runtime::reclaiming;
use std::rc::Rc;

pub fn list(argument: &'static str, memories: Array) -> Result<Vec<Rc<Svm>>> {
    memories.convert(argument, |_, value| value.expect_object())
}

callables! {
    FUNCTIONS, Warn;

    fn cl_svm_alloc(context: Rc<Context>, flags: u64, size: usize, alignment: usize = 0, errcode: Out = null) -> New<Svm> {
        created(errcode, reclaiming(|| Svm::new(&context, flags, size, alignment))).map(New::of)
    }

    fn cl_svm_free(context: Rc<Context>, svm_pointer: Instance<Svm>) -> bool {
        context.check_owns("clSVMFree", svm_pointer.context(), "shared memory")?;
        svm_pointer.1.close().map(|()| true)
    }

    fn cl_enqueue_svm_free(
        command_queue: Rc<Queue>, svm_pointers: Array, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let made = command_queue.svm_free(&list("svm_pointers", svm_pointers)?, order(false, &wait_for, event))?;
        // One that is listed twice is closed by then.
        svm_pointers.values().filter(|value| value.expect_object::<Svm>().is_ok()).try_for_each(Val::close)?;
        made.map_or(Ok(()), |made| event.set(made)).map(|()| true)
    }

    fn cl_enqueue_svm_map(
        command_queue: Rc<Queue>, svm_pointer: Instance<Svm>, flags: u64 = CL_MAP_READ, offset: usize = 0,
        size: Option<usize> = null, blocking: bool = true, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(blocking, wait_for, event, |order| command_queue.svm_map(&svm_pointer, flags, offset, size, order))
    }

    fn cl_enqueue_svm_unmap(
        command_queue: Rc<Queue>, svm_pointer: Instance<Svm>, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.svm_unmap(&svm_pointer, order))
    }

    fn cl_enqueue_svm_memcpy(
        command_queue: Rc<Queue>, dst_pointer: Instance<Svm>, src_pointer: Instance<Svm>, dst_offset: usize = 0,
        src_offset: usize = 0, size: Option<usize> = null, blocking: bool = true, wait_for: WaitList = null,
        event: Out = null,
    ) -> bool {
        enqueue(blocking, wait_for, event, |order| {
            command_queue.svm_copy([&dst_pointer, &src_pointer], [dst_offset, src_offset], size, order)
        })
    }

    fn cl_enqueue_svm_mem_fill(
        command_queue: Rc<Queue>, svm_pointer: Instance<Svm>, pattern: &[u8], offset: usize = 0,
        size: Option<usize> = null, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.svm_fill(&svm_pointer, pattern, offset, size, order))
    }

    fn cl_enqueue_svm_migrate_mem(
        command_queue: Rc<Queue>, svm_pointers: Array, flags: u64 = 0, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let memories = list("svm_pointers", svm_pointers)?;
        enqueue(false, wait_for, event, |order| command_queue.svm_migrate(&memories, flags, order))
    }
}
