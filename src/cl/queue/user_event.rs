//! User events, which only the script can set. No driver sees one.

use super::event::{Event, EventState};
use super::held;
use crate::cl::device::Context;
use crate::cl::driver::{Error, Result, refuse_after_fork, sys::*};
use std::rc::Rc;

impl Event {
    /// Implements `clCreateUserEvent`.
    pub fn user(context: &Rc<Context>) -> Result<Rc<Self>> {
        refuse_after_fork("clCreateUserEvent")?;
        Ok(Self::new(context, None, CL_COMMAND_USER, EventState::Unset))
    }

    /// Implements `clSetUserEventStatus`, and releases the commands that waited for this event.
    pub fn set_user_status(&self, status: i64) -> Result<()> {
        const CALL: &str = "clSetUserEventStatus";
        let status = match i32::try_from(status) {
            Ok(status) if status <= CL_COMPLETE => status,
            _ => {
                let message = format!("must be CL_COMPLETE or a negative 32-bit error code, {status} given");
                return Err(Error::value("execution_status", message));
            }
        };
        if self.kind != CL_COMMAND_USER {
            return Err(Error::failed(CALL, CL_INVALID_EVENT, "it is not a user event"));
        }
        if !self.is_unset_user_event() {
            return Err(Error::failed(CALL, CL_INVALID_OPERATION, "its status has been set already"));
        }
        self.set_state(EventState::Ended(status));
        held::release_ready();
        Ok(())
    }

    /// Fails a user event that its script can no longer set, so that nothing waits for it for ever.
    pub fn abandon(&self) {
        if self.is_unset_user_event() {
            self.set_state(EventState::Ended(CL_INVALID_EVENT));
            held::release_ready();
        }
    }
}
