//! The time of day.

use std::ffi::CString;

/// Formats the local time as C's `strftime()` does. A format with a NUL, or a result past 255 bytes, gives nothing.
pub fn format_local_time(format: &str) -> String {
    let Ok(format) = CString::new(format) else { return String::new() };
    let mut text = [0_u8; 256];
    // SAFETY: zeros are a valid `tm`, the format is a C string, and `strftime()` is told the room that it has.
    let length = unsafe {
        let now = libc::time(std::ptr::null_mut());
        let mut parts = std::mem::zeroed();
        libc::localtime_r(&now, &mut parts);
        libc::strftime(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), &parts)
    };
    String::from_utf8_lossy(&text[..length]).into_owned()
}
