//! Events.

use super::queue::check_not_empty;
use crate::cl::{Context, Event, Info, sys::*};
use crate::php::bridge::{Callback, Out, Str, UnfilledStr, Val, Watched};
use crate::php::convert::created;
use crate::types::Invalid;
use std::any::Any;
use std::rc::Rc;

callables! {
    FUNCTIONS, Warn;

    fn cl_wait_for_events(events: Vec<Rc<Event>>) -> bool {
        check_not_empty(&events)?;
        Ok(Event::wait_all(&events).map(|()| true)?)
    }

    fn cl_get_event_info(event: Rc<Event>, name: Option<i64> = null) -> Info {
        Ok(event.info(name)?)
    }

    fn cl_get_event_profiling_info(event: Rc<Event>, name: Option<i64> = null) -> Info {
        Ok(event.profiling_info(name)?)
    }

    fn cl_get_event_data(event: Rc<Event>) -> Str {
        let data: Rc<dyn Any> = event.data()?;
        Ok(data.downcast_ref::<UnfilledStr>().expect("a script's read fills a string").filled())
    }

    fn cl_create_user_event(context: Rc<Context>, errcode: Out = null) -> Rc<Event> {
        created(errcode, Event::user(&context))
    }

    fn cl_set_user_event_status(event: Rc<Event>, execution_status: i64) -> bool {
        Ok(event.set_user_status(execution_status).map(|()| true)?)
    }

    fn cl_set_event_callback(event: Watched<Event>, status: i64, callback: Callback, user_data: Val = null) -> bool {
        let Ok(status @ CL_COMPLETE..=CL_SUBMITTED) = i32::try_from(status) else {
            let message = format!("must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, {status} given");
            return Err(Invalid::value("status", message).into());
        };
        callback.on_status(event, status, user_data);
        Ok(true)
    }
}
