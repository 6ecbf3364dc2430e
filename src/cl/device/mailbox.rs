//! The errors that a driver reports to a context.

use crate::os;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A driver's error text and its private data.
pub type Report = (Vec<u8>, Vec<u8>);

/// Reports arrive on any thread, even after the context is gone, so the driver gets a number and not a pointer.
pub(super) struct Mailbox(pub usize);

fn mailboxes() -> MutexGuard<'static, BTreeMap<usize, Vec<Report>>> {
    static MAILBOXES: Mutex<BTreeMap<usize, Vec<Report>>> = Mutex::new(BTreeMap::new());
    MAILBOXES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mailbox {
    pub fn open() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let number = NEXT.fetch_add(1, Relaxed);
        mailboxes().insert(number, Vec::new());
        Self(number)
    }

    pub fn take(&self) -> Vec<Report> {
        if os::is_forked() { Vec::new() } else { mailboxes().get_mut(&self.0).map(std::mem::take).unwrap_or_default() }
    }

    pub unsafe extern "C" fn deliver(text: *const c_char, private: *const c_void, length: usize, number: *mut c_void) {
        const MAX_UNREAD: usize = 256;
        // Oclgrind passes the user data where the private data belongs.
        let (private, number) =
            if number.is_null() { (std::ptr::null(), private.addr()) } else { (private, number.addr()) };
        if let Some(reports) = mailboxes().get_mut(&number).filter(|r| r.len() < MAX_UNREAD && !text.is_null()) {
            // SAFETY: the driver passes a C string, and `length` bytes or null.
            reports.push(unsafe {
                let private = if private.is_null() { &[] } else { std::slice::from_raw_parts(private.cast(), length) };
                (CStr::from_ptr(text).to_bytes().into(), private.into())
            });
        }
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        // A driver's thread may have held the lock when the process forked.
        if !os::is_forked() {
            mailboxes().remove(&self.0);
        }
    }
}
