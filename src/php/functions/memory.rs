//! What all memory objects share: info, transfers, mapping and migration. Pipes too, which have little else.

use crate::cl::{Context, Info, Mapping, Mem, Queue, Window, sys::CL_MAP_READ};
use crate::php::bridge::*;
use crate::php::convert::{Origin, Region, WaitList, created, enqueue, order};
use crate::runtime::reclaiming;
use std::rc::Rc;

/// A read's bytes, or true where it does not block.
pub struct Bytes(Option<Str>);

impl IntoValue for Bytes {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::BOOL);

    fn into_value(self) -> Result<Value> {
        self.0.map_or_else(|| true.into_value(), Str::into_value)
    }
}

pub fn read(queue: &Rc<Queue>, window: Window, blocking: bool, wait_for: WaitList, event: Out) -> Result<Bytes> {
    let host = Rc::new(UnfilledStr::new(window.host_size)?);
    enqueue(blocking, wait_for, event, |order| queue.read(window, host.clone(), order))?;
    Ok(Bytes(blocking.then(|| host.filled())))
}

pub fn write(
    queue: &Rc<Queue>,
    window: Window,
    data: Str,
    blocking: bool,
    wait_for: WaitList,
    event: Out,
) -> Result<bool> {
    enqueue(blocking, wait_for, event, |order| queue.write(window, Rc::new(data), order))
}

callables! {
    FUNCTIONS, Warn;

    fn cl_get_mem_object_info(memobj: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(memobj.info(name)?)
    }

    fn cl_set_mem_object_destructor_callback(memobj: Watched<Mem>, callback: Callback, user_data: Val = null) -> bool {
        callback.on_drop(memobj, user_data);
        Ok(true)
    }

    fn cl_enqueue_map_buffer(
        command_queue: Rc<Queue>, buffer: Rc<Mem>, flags: u64 = CL_MAP_READ, offset: usize = 0,
        size: Option<usize> = null, blocking: bool = true, wait_for: WaitList = null, event: Out = null,
    ) -> New<Mapping> {
        let mapping = command_queue.map_buffer(buffer, flags, offset, size, order(blocking, &wait_for, event))?;
        event.set(mapping.ready.clone()).map(|()| New::of(mapping))
    }

    fn cl_enqueue_map_image(
        command_queue: Rc<Queue>, image: Rc<Mem>, flags: u64 = CL_MAP_READ, origin: Origin = [],
        region: Option<Region> = null, blocking: bool = true, wait_for: WaitList = null, event: Out = null,
    ) -> New<Mapping> {
        let region = super::image::region_or_rest(&image, &origin, region)?;
        let mapping = command_queue.map_image(image, flags, origin.0, region, order(blocking, &wait_for, event))?;
        event.set(mapping.ready.clone()).map(|()| New::of(mapping))
    }

    fn cl_enqueue_unmap_mem_object(
        command_queue: Rc<Queue>, memobj: Rc<Mem>, mapped: Instance<Mapping>, wait_for: WaitList = null,
        event: Out = null,
    ) -> bool {
        let made = command_queue.unmap(&memobj, &mapped, order(false, &wait_for, event))?;
        mapped.1.close()?;
        made.map_or(Ok(()), |made| event.set(made)).map(|()| true)
    }

    fn cl_enqueue_migrate_mem_objects(
        command_queue: Rc<Queue>, mem_objects: Vec<Rc<Mem>>, flags: u64 = 0, wait_for: WaitList = null,
        event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.migrate(mem_objects, flags, order))
    }

    fn cl_create_pipe(
        context: Rc<Context>, flags: u64, packet_size: usize, max_packets: usize, errcode: Out = null,
    ) -> Rc<Mem> {
        created(errcode, reclaiming(|| Mem::pipe(&context, flags, packet_size, max_packets)))
    }

    fn cl_get_pipe_info(pipe: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(pipe.pipe_info(name)?)
    }
}
