//! The functions that wait for events, query them, and set user events and callbacks.

use super::queue::check_not_empty;
use crate::cl::{Context, Event, Info, sys::*};
use crate::php::bridge::{Callback, CallbackTarget, OutParam, UninitString, ValueRef, ZendString};
use crate::php::convert::with_errcode;
use crate::types::Invalid;
use std::any::Any;
use std::rc::Rc;

callables! {
    FUNCTIONS, Warn;

    fn cl_wait_for_events(events: Vec<Rc<Event>>) -> bool {
        check_not_empty(&events)?;
        Event::wait_all(&events)?;
        Ok(true)
    }

    fn cl_get_event_info(event: Rc<Event>, name: Option<i64> = null) -> Info {
        Ok(event.info(name)?)
    }

    fn cl_get_event_profiling_info(event: Rc<Event>, name: Option<i64> = null) -> Info {
        Ok(event.profiling_info(name)?)
    }

    fn cl_get_event_data(event: Rc<Event>) -> ZendString {
        let data: Rc<dyn Any> = event.data()?;
        let string = data.downcast_ref::<UninitString>().expect("a script's read fills a string");
        Ok(string.assume_filled())
    }

    fn cl_create_user_event(context: Rc<Context>, errcode: OutParam = null) -> Rc<Event> {
        with_errcode(errcode, Event::user(&context))
    }

    fn cl_set_user_event_status(event: Rc<Event>, execution_status: i64) -> bool {
        event.set_user_status(execution_status)?;
        Ok(true)
    }

    fn cl_set_event_callback(
        event: CallbackTarget<Event>,
        status: i64,
        callback: Callback,
        user_data: ValueRef = null,
    ) -> bool {
        let Ok(status @ CL_COMPLETE..=CL_SUBMITTED) = i32::try_from(status) else {
            let message = format!("must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, {status} given");
            return Err(Invalid::value("status", message).into());
        };
        callback.on_status(event, status, user_data);
        Ok(true)
    }
}
