//! Collects the errors that a driver reports through a context's callback, `pfn_notify`.

use crate::os;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A driver's error text and its private data.
pub type Report = (Vec<u8>, Vec<u8>);

/// The unread reports of one context. They arrive on any thread, even after the context is gone, so the driver's user
/// data is an id and not a pointer.
pub(super) struct Mailbox {
    pub id: usize,
}

/// Locks the reports of all mailboxes, by their ids.
fn mailboxes() -> MutexGuard<'static, BTreeMap<usize, Vec<Report>>> {
    static MAILBOXES: Mutex<BTreeMap<usize, Vec<Report>>> = Mutex::new(BTreeMap::new());
    MAILBOXES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mailbox {
    /// Creates an empty mailbox with a new id.
    pub fn open() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let id = NEXT.fetch_add(1, Relaxed);
        mailboxes().insert(id, Vec::new());
        Self { id }
    }

    /// Removes and returns the unread reports.
    pub fn take(&self) -> Vec<Report> {
        // A driver's thread may have held the lock when the process forked.
        if os::is_forked() {
            return Vec::new();
        }
        mailboxes().get_mut(&self.id).map(std::mem::take).unwrap_or_default()
    }

    /// The callback that the driver gets. It stores a report in the mailbox whose id is `user_data`.
    ///
    /// # Safety
    /// `text` is null or a C string. Unless `user_data` is null, `private` is null or has `length` bytes.
    pub unsafe extern "C" fn deliver(
        text: *const c_char,
        mut private: *const c_void,
        length: usize,
        user_data: *mut c_void,
    ) {
        const MAX_UNREAD: usize = 256;
        let mut id = user_data.addr();
        if user_data.is_null() {
            // Oclgrind passes the user data where the private data belongs.
            id = private.addr();
            private = std::ptr::null();
        }
        let mut mailboxes = mailboxes();
        let Some(reports) = mailboxes.get_mut(&id) else { return };
        if reports.len() >= MAX_UNREAD || text.is_null() {
            return;
        }
        // SAFETY: the driver passes a C string.
        let text = unsafe { CStr::from_ptr(text) };
        let mut private_data = Vec::new();
        if !private.is_null() {
            // SAFETY: the driver passes `length` bytes.
            private_data = unsafe { std::slice::from_raw_parts(private.cast::<u8>(), length) }.to_vec();
        }
        reports.push((text.to_bytes().into(), private_data));
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        // A driver's thread may have held the lock when the process forked.
        if !os::is_forked() {
            mailboxes().remove(&self.id);
        }
    }
}
