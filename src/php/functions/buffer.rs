//! The functions that create buffers, and read, write, fill and copy them.

use super::memory::{ReadResult, read, write};
use crate::cl::{Context, Mem, Pitches, Queue, Svm, TransferRegion};
use crate::php::bridge::{Arg, Class, FromArg, OutParam, PhpType, Result, ZendString};
use crate::php::convert::{Origin, Region, WaitList, enqueue, with_errcode};
use crate::runtime::retry_after_freeing;
use std::rc::Rc;

/// The `$data` of `cl_create_buffer()`, which C calls `host_ptr`: bytes to copy, or shared memory to use.
enum HostPointer<'a> {
    Bytes(&'a [u8]),
    Shared(Rc<Svm>),
}

impl<'a> FromArg<'a> for HostPointer<'a> {
    const TYPE: PhpType = PhpType::class(Svm::NAME).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        match arg.value().payload::<Svm>() {
            Some(svm) => Ok(Self::Shared(svm?)),
            None => Ok(Self::Bytes(<&[u8]>::from_arg(arg)?)),
        }
    }
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_buffer(
        context: Rc<Context>,
        flags: u64,
        size: usize,
        data: Option<HostPointer> = null,
        errcode: OutParam = null,
    ) -> Rc<Mem> {
        let buffer = match data {
            Some(HostPointer::Shared(svm)) => Mem::over_shared_memory(&context, flags, size, &svm),
            Some(HostPointer::Bytes(bytes)) => retry_after_freeing(|| Mem::buffer(&context, flags, size, Some(bytes))),
            None => retry_after_freeing(|| Mem::buffer(&context, flags, size, None)),
        };
        with_errcode(errcode, buffer)
    }

    fn cl_create_sub_buffer(
        buffer: Rc<Mem>,
        flags: u64,
        origin: usize,
        size: usize,
        errcode: OutParam = null,
    ) -> Rc<Mem> {
        with_errcode(errcode, buffer.sub_buffer(flags, origin, size))
    }

    fn cl_enqueue_read_buffer(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        size: Option<usize> = null,
        offset: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> ReadResult {
        let window = TransferRegion::linear(&buffer, offset, size, "size")?;
        read(&command_queue, window, blocking, wait_for, event)
    }

    fn cl_enqueue_write_buffer(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        data: ZendString,
        offset: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let window = TransferRegion::linear(&buffer, offset, Some(data.bytes().len()), "data")?;
        write(&command_queue, window, data, blocking, wait_for, event)
    }

    fn cl_enqueue_read_buffer_rect(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        buffer_origin: Origin,
        host_origin: Origin,
        region: Region,
        buffer_row_pitch: usize = 0,
        buffer_slice_pitch: usize = 0,
        host_row_pitch: usize = 0,
        host_slice_pitch: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> ReadResult {
        let device = Pitches { row: buffer_row_pitch, slice: buffer_slice_pitch };
        let host = Pitches { row: host_row_pitch, slice: host_slice_pitch };
        let window = TransferRegion::rect(&buffer, [buffer_origin.0, host_origin.0], region.0, [device, host])?;
        read(&command_queue, window, blocking, wait_for, event)
    }

    fn cl_enqueue_write_buffer_rect(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        data: ZendString,
        buffer_origin: Origin,
        host_origin: Origin,
        region: Region,
        buffer_row_pitch: usize = 0,
        buffer_slice_pitch: usize = 0,
        host_row_pitch: usize = 0,
        host_slice_pitch: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let device = Pitches { row: buffer_row_pitch, slice: buffer_slice_pitch };
        let host = Pitches { row: host_row_pitch, slice: host_slice_pitch };
        let window = TransferRegion::rect(&buffer, [buffer_origin.0, host_origin.0], region.0, [device, host])?;
        write(&command_queue, window, data, blocking, wait_for, event)
    }

    fn cl_enqueue_fill_buffer(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        pattern: &[u8],
        offset: usize = 0,
        size: Option<usize> = null,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.fill(buffer, pattern, offset, size, order))
    }

    fn cl_enqueue_copy_buffer(
        command_queue: Rc<Queue>,
        src_buffer: Rc<Mem>,
        dst_buffer: Rc<Mem>,
        src_offset: usize = 0,
        dst_offset: usize = 0,
        size: Option<usize> = null,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let buffers = [src_buffer, dst_buffer];
        let offsets = [src_offset, dst_offset];
        enqueue(false, wait_for, event, |order| command_queue.copy(buffers, offsets, size, order))
    }

    fn cl_enqueue_copy_buffer_rect(
        command_queue: Rc<Queue>,
        src_buffer: Rc<Mem>,
        dst_buffer: Rc<Mem>,
        src_origin: Origin,
        dst_origin: Origin,
        region: Region,
        src_row_pitch: usize = 0,
        src_slice_pitch: usize = 0,
        dst_row_pitch: usize = 0,
        dst_slice_pitch: usize = 0,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let buffers = [src_buffer, dst_buffer];
        let origins = [src_origin.0, dst_origin.0];
        let src = Pitches { row: src_row_pitch, slice: src_slice_pitch };
        let dst = Pitches { row: dst_row_pitch, slice: dst_slice_pitch };
        enqueue(false, wait_for, event, |order| command_queue.copy_rect(buffers, origins, region.0, [src, dst], order))
    }
}
