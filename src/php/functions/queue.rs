//! Command queues, and commands that only order others.

use crate::cl::{Context, Device, Event, Info, Order, Queue, sys::CL_QUEUE_PROPERTIES};
use crate::php::bridge::{Arg, FromArg, Out, PhpType, Result};
use crate::php::convert::{self, WaitList, created, enqueue};
use crate::types::Invalid;
use std::rc::Rc;

/// `CL_QUEUE_*` flags, or a property list.
#[derive(Default)]
struct Properties {
    flags: u64,
    others: Vec<[u64; 2]>,
}

impl FromArg<'_> for Properties {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        let mut properties = Self::default();
        let Some(list) = arg.val().array() else { return Ok(Self { flags: u64::from_arg(arg)?, ..properties }) };
        for (name, value) in convert::properties(list)? {
            let value = value.expect_int().map_err(|f| f.map_invalid(|i| i.within(format_args!("[{name}]"))))? as u64;
            match name == i64::from(CL_QUEUE_PROPERTIES) {
                true => properties.flags = value,
                false => properties.others.push([name as u64, value]),
            }
        }
        Ok(properties)
    }
}

pub fn check_not_empty(events: &[Rc<Event>]) -> Result<()> {
    if events.is_empty() { Err(Invalid::value("events", "must not be empty").into()) } else { Ok(()) }
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_command_queue(
        context: Rc<Context>, device: Option<Rc<Device>> = null, properties: Option<Properties> = null,
        errcode: Out = null,
    ) -> Rc<Queue> {
        let Properties { flags, others } = properties.unwrap_or_default();
        created(errcode, Queue::new(&context, device, flags, &others))
    }

    fn cl_get_command_queue_info(command_queue: Rc<Queue>, name: Option<i64> = null) -> Info {
        Ok(command_queue.info(name)?)
    }

    fn cl_set_default_device_command_queue(context: Rc<Context>, device: Rc<Device>, command_queue: Rc<Queue>) -> bool {
        Ok(command_queue.make_device_default(&context, &device).map(|()| true)?)
    }

    fn cl_flush(command_queue: Rc<Queue>) -> bool {
        Ok(command_queue.flush().map(|()| true)?)
    }

    fn cl_finish(command_queue: Rc<Queue>) -> bool {
        Ok(command_queue.finish().map(|()| true)?)
    }

    fn cl_enqueue_marker(command_queue: Rc<Queue>, wait_for: WaitList = null, event: Out = null) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.marker(order))
    }

    fn cl_enqueue_barrier(command_queue: Rc<Queue>, wait_for: WaitList = null, event: Out = null) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.barrier(order))
    }

    fn cl_enqueue_wait_for_events(command_queue: Rc<Queue>, events: Vec<Rc<Event>>) -> bool {
        check_not_empty(&events)?;
        Ok(command_queue.barrier(Order { wait_for: &events, ..Order::default() }).map(|_| true)?)
    }
}
