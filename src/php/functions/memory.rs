//! The functions that all memory objects share: info, transfers, mapping and migration.
//!
//! Those for pipes are here too, since pipes have few of their own.

use crate::cl::{Context, Info, Mapping, Mem, Queue, TransferRegion, Triple, sys::CL_MAP_READ};
use crate::php::bridge::*;
use crate::php::convert::{Origin, Region, WaitList, enqueue, order, set_event, with_errcode};
use crate::runtime::retry_after_freeing;
use std::rc::Rc;

/// What a read returns: its bytes, or `true` if it does not block.
pub enum ReadResult {
    Bytes(ZendString),
    Enqueued,
}

impl IntoValue for ReadResult {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::BOOL);

    fn into_value(self) -> Result<Value> {
        match self {
            Self::Bytes(bytes) => bytes.into_value(),
            Self::Enqueued => true.into_value(),
        }
    }
}

/// Returns the region that the script gave, or else the rest of the image from `origin` on.
pub fn region_or_rest(image: &Mem, origin: &Origin, region: Option<Region>) -> Result<Triple> {
    match region {
        Some(region) => Ok(region.0),
        None => Ok(image.region_from(origin.0)?),
    }
}

/// Enqueues a read from a part of a buffer or an image into a new string.
pub fn read(
    queue: &Rc<Queue>,
    window: TransferRegion,
    blocking: bool,
    wait_for: WaitList,
    event: OutParam,
) -> Result<ReadResult> {
    let host = Rc::new(UninitString::new(window.host_size)?);
    enqueue(blocking, wait_for, event, |order| queue.read(window, host.clone(), order))?;
    if blocking { Ok(ReadResult::Bytes(host.assume_filled())) } else { Ok(ReadResult::Enqueued) }
}

/// Enqueues a write of a string to a part of a buffer or an image.
pub fn write(
    queue: &Rc<Queue>,
    window: TransferRegion,
    data: ZendString,
    blocking: bool,
    wait_for: WaitList,
    event: OutParam,
) -> Result<bool> {
    enqueue(blocking, wait_for, event, |order| queue.write(window, Rc::new(data), order))
}

callables! {
    FUNCTIONS, Warn;

    fn cl_get_mem_object_info(memobj: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(memobj.info(name)?)
    }

    fn cl_set_mem_object_destructor_callback(
        memobj: CallbackTarget<Mem>,
        callback: Callback,
        user_data: ValueRef = null,
    ) -> bool {
        callback.on_drop(memobj, user_data);
        Ok(true)
    }

    fn cl_enqueue_map_buffer(
        command_queue: Rc<Queue>,
        buffer: Rc<Mem>,
        flags: u64 = CL_MAP_READ,
        offset: usize = 0,
        size: Option<usize> = null,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> Object<Mapping> {
        let order = order(blocking, &wait_for, event);
        let mapping = command_queue.map_buffer(buffer, flags, offset, size, order)?;
        event.set(mapping.ready.clone())?;
        Ok(Object::of(mapping))
    }

    fn cl_enqueue_map_image(
        command_queue: Rc<Queue>,
        image: Rc<Mem>,
        flags: u64 = CL_MAP_READ,
        origin: Origin = [],
        region: Option<Region> = null,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> Object<Mapping> {
        let region = region_or_rest(&image, &origin, region)?;
        let order = order(blocking, &wait_for, event);
        let mapping = command_queue.map_image(image, flags, origin.0, region, order)?;
        event.set(mapping.ready.clone())?;
        Ok(Object::of(mapping))
    }

    fn cl_enqueue_unmap_mem_object(
        command_queue: Rc<Queue>,
        memobj: Rc<Mem>,
        mapped: Instance<Mapping>,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let new_event = command_queue.unmap(&memobj, &mapped, order(false, &wait_for, event))?;
        mapped.object.close()?;
        set_event(event, new_event)?;
        Ok(true)
    }

    fn cl_enqueue_migrate_mem_objects(
        command_queue: Rc<Queue>,
        mem_objects: Vec<Rc<Mem>>,
        flags: u64 = 0,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.migrate(mem_objects, flags, order))
    }

    fn cl_create_pipe(
        context: Rc<Context>,
        flags: u64,
        packet_size: usize,
        max_packets: usize,
        errcode: OutParam = null,
    ) -> Rc<Mem> {
        with_errcode(errcode, retry_after_freeing(|| Mem::pipe(&context, flags, packet_size, max_packets)))
    }

    fn cl_get_pipe_info(pipe: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(pipe.pipe_info(name)?)
    }
}
