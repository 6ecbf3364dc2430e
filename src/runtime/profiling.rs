//! A profile of a session, with the work of both the host and the device.

use super::device_session::DeviceSession;
use crate::cl::{KernelTimes, Profile, Result};
use std::cell::RefCell;
use std::rc::Rc;

/// A running profile. It ends when it is dropped.
#[derive(Default)]
pub struct SessionProfile {
    /// The profile of the device's queue, from when that is open.
    device: RefCell<Option<Rc<Profile>>>,
    host_rows: RefCell<Vec<KernelTimes>>,
}

impl SessionProfile {
    pub(super) fn watch(&self, device: &DeviceSession) -> Result<()> {
        self.device.replace(Some(Profile::start(&device.queue)?));
        Ok(())
    }

    /// Adds one piece of the host's work to the row of its name.
    pub(super) fn record(&self, name: &str, seconds: f64) {
        let mut rows = self.host_rows.borrow_mut();
        if let Some(row) = rows.iter_mut().find(|row| row.name == name) {
            row.launches += 1;
            row.seconds += seconds;
            return;
        }
        let name = name.into();
        rows.push(KernelTimes {
            name,
            backend: "host",
            launches: 1,
            seconds,
            compile_seconds: 0.0,
            source: Vec::new(),
        });
    }

    /// Removes and returns the rows, slowest first.
    pub fn take_rows(&self) -> Vec<KernelTimes> {
        let mut rows = self.host_rows.take();
        if let Some(device) = &*self.device.borrow() {
            rows.extend(device.take_rows());
        }
        rows.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        rows
    }
}
