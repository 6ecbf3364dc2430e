//! The functions for command queues, and for the commands that only order others.

use crate::cl::{Context, Device, EnqueueOptions, Event, Info, Queue, sys::CL_QUEUE_PROPERTIES};
use crate::php::bridge::{Arg, FromArg, OutParam, PhpType, Result};
use crate::php::convert::{WaitList, enqueue, property_list, with_errcode};
use crate::types::Invalid;
use std::rc::Rc;

/// The `$properties` of a queue: `CL_QUEUE_*` flags, or a property list.
#[derive(Default)]
struct Properties {
    flags: u64,
    /// The properties other than `CL_QUEUE_PROPERTIES`, each as its name and its value.
    others: Vec<[u64; 2]>,
}

impl FromArg<'_> for Properties {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        let mut properties = Self::default();
        let Some(list) = arg.value().array() else {
            properties.flags = u64::from_arg(arg)?;
            return Ok(properties);
        };
        for (name, value) in property_list(list)? {
            let value = value.expect_int().map_err(|failure| failure.within(format_args!("[{name}]")))?;
            if name == i64::from(CL_QUEUE_PROPERTIES) {
                properties.flags = value as u64;
            } else {
                properties.others.push([name as u64, value as u64]);
            }
        }
        Ok(properties)
    }
}

/// Fails if the argument `$events` is empty.
pub fn check_not_empty(events: &[Rc<Event>]) -> Result<()> {
    if events.is_empty() {
        return Err(Invalid::value("events", "must not be empty").into());
    }
    Ok(())
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_command_queue(
        context: Rc<Context>,
        device: Option<Rc<Device>> = null,
        properties: Option<Properties> = null,
        errcode: OutParam = null,
    ) -> Rc<Queue> {
        let Properties { flags, others } = properties.unwrap_or_default();
        with_errcode(errcode, Queue::new(&context, device, flags, &others))
    }

    fn cl_get_command_queue_info(command_queue: Rc<Queue>, name: Option<i64> = null) -> Info {
        Ok(command_queue.info(name)?)
    }

    fn cl_set_default_device_command_queue(context: Rc<Context>, device: Rc<Device>, command_queue: Rc<Queue>) -> bool {
        command_queue.make_device_default(&context, &device)?;
        Ok(true)
    }

    fn cl_flush(command_queue: Rc<Queue>) -> bool {
        command_queue.flush()?;
        Ok(true)
    }

    fn cl_finish(command_queue: Rc<Queue>) -> bool {
        command_queue.finish()?;
        Ok(true)
    }

    fn cl_enqueue_marker(command_queue: Rc<Queue>, wait_for: WaitList = null, event: OutParam = null) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.marker(order))
    }

    fn cl_enqueue_barrier(command_queue: Rc<Queue>, wait_for: WaitList = null, event: OutParam = null) -> bool {
        enqueue(false, wait_for, event, |order| command_queue.barrier(order))
    }

    fn cl_enqueue_wait_for_events(command_queue: Rc<Queue>, events: Vec<Rc<Event>>) -> bool {
        check_not_empty(&events)?;
        command_queue.barrier(EnqueueOptions { wait_for: &events, ..EnqueueOptions::default() })?;
        Ok(true)
    }
}
