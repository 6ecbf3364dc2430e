//! The class `OpenCL\Event`, which tracks a kernel's launch.

use crate::cl::{Event, sys::*};
use crate::php::bridge::*;
use std::rc::Rc;

impl Class for Event {
    class!("Event", made by "OpenCL\\Kernel::run()");
}

pub fn register(startup: &Startup) {
    startup.class::<Event>(&[METHODS], &[], &[]);
}

callables! {
    METHODS, Throw;

    fn wait[this: Rc<Event>]() -> () {
        Ok(this.wait()?)
    }

    fn isComplete[this: Rc<Event>]() -> bool {
        Ok(this.is_complete()?)
    }

    fn duration[this: Rc<Event>]() -> f64 {
        Ok(this.duration()?)
    }

    fn __debugInfo[this: ValueRef]() -> ArrayValue {
        let status = match this.expect_object::<Event>().map(|event| event.status()) {
            Err(_) => "released",
            Ok(CL_QUEUED) => "queued",
            Ok(CL_SUBMITTED) => "submitted",
            Ok(CL_RUNNING) => "running",
            Ok(CL_COMPLETE) => "complete",
            Ok(_) => "failed",
        };
        Value::map([("status", status)]).map(ArrayValue)
    }
}
