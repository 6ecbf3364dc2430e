//! Buffers.

use super::memory::{Bytes, read, write};
use crate::cl::{Context, Mem, Pitches, Queue, Svm, Window};
use crate::php::bridge::{Arg, Class, FromArg, Out, PhpType, Result, Str};
use crate::php::convert::{Origin, Region, WaitList, created, enqueue};
use crate::runtime::reclaiming;
use std::rc::Rc;

enum HostPointer<'a> {
    Bytes(&'a [u8]),
    Shared(Rc<Svm>),
}

impl<'a> FromArg<'a> for HostPointer<'a> {
    const TYPE: PhpType = PhpType::class(Svm::NAME).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        arg.val().payload().map_or_else(|| FromArg::from_arg(arg).map(Self::Bytes), |svm| svm.map(Self::Shared))
    }
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_buffer(
        context: Rc<Context>, flags: u64, size: usize, data: Option<HostPointer> = null, errcode: Out = null,
    ) -> Rc<Mem> {
        created(errcode, match data {
            Some(HostPointer::Shared(svm)) => Mem::over_shared_memory(&context, flags, size, &svm),
            Some(HostPointer::Bytes(bytes)) => reclaiming(|| Mem::buffer(&context, flags, size, Some(bytes))),
            None => reclaiming(|| Mem::buffer(&context, flags, size, None)),
        })
    }

    fn cl_create_sub_buffer(buffer: Rc<Mem>, flags: u64, origin: usize, size: usize, errcode: Out = null) -> Rc<Mem> {
        created(errcode, buffer.sub_buffer(flags, origin, size))
    }

    fn cl_enqueue_read_buffer(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, size: Option<usize> = null, offset: usize = 0, blocking: bool = true,
        wait_for: WaitList = null, event: Out = null,
    ) -> Bytes {
        read(&command_queue, Window::linear(&buffer, offset, size, "size")?, blocking, wait_for, event)
    }

    fn cl_enqueue_write_buffer(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, data: Str, offset: usize = 0, blocking: bool = true,
        wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let window = Window::linear(&buffer, offset, Some(data.bytes().len()), "data")?;
        write(&command_queue, window, data, blocking, wait_for, event)
    }

    fn cl_enqueue_read_buffer_rect(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, buffer_origin: Origin, host_origin: Origin, region: Region,
        buffer_row_pitch: usize = 0, buffer_slice_pitch: usize = 0, host_row_pitch: usize = 0,
        host_slice_pitch: usize = 0, blocking: bool = true, wait_for: WaitList = null, event: Out = null,
    ) -> Bytes {
        let device = Pitches { row: buffer_row_pitch, slice: buffer_slice_pitch };
        let host = Pitches { row: host_row_pitch, slice: host_slice_pitch };
        let window = Window::rect(&buffer, [buffer_origin.0, host_origin.0], region.0, [device, host])?;
        read(&command_queue, window, blocking, wait_for, event)
    }

    fn cl_enqueue_write_buffer_rect(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, data: Str, buffer_origin: Origin, host_origin: Origin,
        region: Region, buffer_row_pitch: usize = 0, buffer_slice_pitch: usize = 0, host_row_pitch: usize = 0,
        host_slice_pitch: usize = 0, blocking: bool = true, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let device = Pitches { row: buffer_row_pitch, slice: buffer_slice_pitch };
        let host = Pitches { row: host_row_pitch, slice: host_slice_pitch };
        let window = Window::rect(&buffer, [buffer_origin.0, host_origin.0], region.0, [device, host])?;
        write(&command_queue, window, data, blocking, wait_for, event)
    }

    fn cl_enqueue_fill_buffer(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, pattern: &[u8], offset: usize = 0, size: Option<usize> = null,
        wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.fill(buffer, pattern, offset, size, order))
    }

    fn cl_enqueue_copy_buffer(
        command_queue: Rc<Queue>, src_buffer: Rc<Mem>, dst_buffer: Rc<Mem>, src_offset: usize = 0,
        dst_offset: usize = 0, size: Option<usize> = null, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let (buffers, offsets) = ([src_buffer, dst_buffer], [src_offset, dst_offset]);
        enqueue(false, wait_for, event, |order| command_queue.copy(buffers, offsets, size, order))
    }

    fn cl_enqueue_copy_buffer_rect(
        command_queue: Rc<Queue>, src_buffer: Rc<Mem>, dst_buffer: Rc<Mem>, src_origin: Origin, dst_origin: Origin,
        region: Region, src_row_pitch: usize = 0, src_slice_pitch: usize = 0, dst_row_pitch: usize = 0,
        dst_slice_pitch: usize = 0, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let (buffers, origins) = ([src_buffer, dst_buffer], [src_origin.0, dst_origin.0]);
        let src = Pitches { row: src_row_pitch, slice: src_slice_pitch };
        let dst = Pitches { row: dst_row_pitch, slice: dst_slice_pitch };
        enqueue(false, wait_for, event, |order| command_queue.copy_rect(buffers, origins, region.0, [src, dst], order))
    }
}
