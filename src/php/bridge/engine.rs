//! Declarations of the engine functions that ext-php-rs does not bind, and the guard against the engine's `longjmp`.

use super::{Failure, Result};
pub use ext_php_rs::ffi::*;
use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

unsafe extern "C" {
    pub static spl_ce_RuntimeException: *mut zend_class_entry;
    pub static php_json_serializable_ce: *mut zend_class_entry;

    pub fn zend_parse_arg_bool_slow(arg: *mut zval, dest: *mut bool, number: u32) -> bool;
    pub fn zend_parse_arg_long_slow(arg: *mut zval, dest: *mut i64, number: u32) -> bool;
    pub fn zend_parse_arg_double_slow(arg: *mut zval, dest: *mut f64, number: u32) -> bool;
    pub fn zend_parse_arg_number_slow(arg: *mut zval, dest: *mut *mut zval, number: u32) -> bool;
    pub fn zend_parse_arg_str_slow(arg: *mut zval, dest: *mut *mut zend_string, number: u32) -> bool;
    pub fn zend_parse_arg_str_or_long_slow(
        arg: *mut zval,
        text: *mut *mut zend_string,
        int: *mut i64,
        number: u32,
    ) -> bool;
    #[cfg_attr(not(php83), link_name = "zend_zval_type_name")]
    pub fn zend_zval_value_name(value: *const zval) -> *const c_char;
    pub fn zend_try_assign_typed_ref_zval(reference: *mut zend_reference, value: *mut zval) -> c_int;
    pub fn zend_is_unwind_exit(exception: *const zend_object) -> bool;
    pub fn zend_is_graceful_exit(exception: *const zend_object) -> bool;
    pub fn zend_clear_exception();
    pub fn zend_ulong_to_str(value: u64) -> *mut zend_string;
    pub fn zend_hash_real_init_packed(table: *mut HashTable);
    pub fn zend_memory_usage(real: bool) -> usize;
    pub fn zend_mm_get_heap() -> *mut c_void;
    pub fn zend_mm_gc(heap: *mut c_void) -> usize;

    pub fn zend_register_list_destructors_ex(
        destructor: Option<unsafe extern "C" fn(*mut zend_resource)>,
        persistent_destructor: Option<unsafe extern "C" fn(*mut zend_resource)>,
        name: *const c_char,
        module: c_int,
    ) -> c_int;
    pub fn zend_register_resource(pointer: *mut c_void, kind: c_int) -> *mut zend_resource;
    pub fn zend_rsrc_list_get_rsrc_type(resource: *mut zend_resource) -> *const c_char;
    pub fn zend_list_close(resource: *mut zend_resource);

    pub fn zend_declare_typed_property(
        class: *mut zend_class_entry,
        name: *mut zend_string,
        default: *mut zval,
        flags: c_int,
        doc_comment: *mut zend_string,
        ty: zend_type,
    ) -> *mut c_void;
    pub fn zend_update_property(
        scope: *mut zend_class_entry,
        object: *mut zend_object,
        name: *const c_char,
        length: usize,
        value: *mut zval,
    );
    pub fn zend_std_read_dimension(
        object: *mut zend_object,
        offset: *mut zval,
        intent: c_int,
        out: *mut zval,
    ) -> *mut zval;
    pub fn zend_std_cast_object_tostring(object: *mut zend_object, out: *mut zval, kind: c_int) -> c_int;
    pub fn zend_std_get_properties_for(object: *mut zend_object, purpose: u32) -> *mut HashTable;
    pub fn _is_numeric_string_ex(
        text: *const c_char,
        length: usize,
        int: *mut i64,
        float: *mut f64,
        allows_errors: bool,
        overflow: *mut c_int,
        has_trailing_data: *mut bool,
    ) -> u8;
    pub fn zend_get_gc_buffer_create() -> *mut GcBuffer;
    pub fn zend_get_gc_buffer_grow(buffer: *mut GcBuffer);

    pub fn php_check_open_basedir_ex(path: *const c_char, warn: c_int) -> c_int;
    pub fn expand_filepath(path: *const c_char, resolved: *mut c_char) -> *mut c_char;
    pub fn zend_ini_string(name: *const c_char, length: usize, original: c_int) -> *const c_char;
    pub fn zend_unregister_ini_entries(module: c_int);
    pub fn display_ini_entries(module: *mut zend_module_entry);
}

/// The engine's `zend_get_gc_buffer`, in which a `get_gc` handler lists the values that an object holds.
#[repr(C)]
pub struct GcBuffer {
    pub cursor: *mut zval,
    pub end: *mut zval,
    pub start: *mut zval,
}

thread_local! {
    /// Whether `guard` has caught a bailout that is yet to be resumed.
    static BAILING_OUT: Cell<bool> = const { Cell::new(false) };
}

/// Runs engine code that may allocate or call a script, as `zend_try` does.
///
/// A fatal error there bails out with `longjmp`, which would skip Rust's destructors. So the bailout is caught here and
/// returned as an error, and `resume_bailout` resumes it later. `work` itself must own nothing that needs dropping.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T> {
    let try_catch = |callback, state| {
        // SAFETY: `call_through_c` passes a callback together with the state that it expects.
        unsafe { ext_php_rs_zend_try_catch(callback, state, &mut std::ptr::null_mut()) };
    };
    match call_through_c(try_catch, work) {
        Some(result) => Ok(result),
        None => {
            BAILING_OUT.set(true);
            Err(Failure::Pending)
        }
    }
}

/// A C callback that takes a pointer to its state.
type CCallback = unsafe extern "C" fn(*const c_void) -> *const c_void;

/// Runs the closure `work` as the callback of a C function, which `call` invokes. Returns `None` if C jumped out of it.
///
/// A panic cannot unwind through C's frames, so it is caught below them and resumed above them.
#[inline]
fn call_through_c<T, F: FnOnce() -> T>(call: impl FnOnce(CCallback, *const c_void), work: F) -> Option<T> {
    struct State<F, T> {
        work: Option<F>,
        result: Option<std::thread::Result<T>>,
    }

    unsafe extern "C" fn trampoline<T, F: FnOnce() -> T>(state: *const c_void) -> *const c_void {
        // SAFETY: `call_through_c` passes its own state, which outlives this call.
        let state = unsafe { &mut *state.cast_mut().cast::<State<F, T>>() };
        if let Some(work) = state.work.take() {
            state.result = Some(catch_unwind(AssertUnwindSafe(work)));
        }
        std::ptr::null()
    }

    let mut state = State { work: Some(work), result: None };
    call(trampoline::<T, F>, (&raw mut state).cast());
    match state.result? {
        Ok(result) => Some(result),
        Err(panic) => resume_unwind(panic),
    }
}

/// Runs engine code as `guard` does, and also fails if that code throws an exception.
pub fn guard_script<T>(work: impl FnOnce() -> T) -> Result<T> {
    let result = guard(work)?;
    check_pending_error()?;
    Ok(result)
}

/// Fails if an exception or a fatal error is pending.
pub fn check_pending_error() -> Result<()> {
    if has_pending_error() { Err(Failure::Pending) } else { Ok(()) }
}

/// Returns whether an exception or a fatal error is pending.
pub fn has_pending_error() -> bool {
    // SAFETY: the globals exist throughout a request.
    BAILING_OUT.get() || unsafe { !(*ext_php_rs_executor_globals()).exception.is_null() }
}

/// Returns whether `max_execution_time` has passed, in which case the script's next step will end it.
pub fn has_timed_out() -> bool {
    // SAFETY: the globals exist throughout a request, and the flag is one byte that a signal handler sets.
    unsafe { (&raw const (*ext_php_rs_executor_globals()).timed_out).cast::<u8>().read_volatile() != 0 }
}

/// Returns the status that the script has given to `exit()`, or that a fatal error has set.
pub fn exit_status() -> i32 {
    // SAFETY: the globals exist throughout a request.
    unsafe { (*ext_php_rs_executor_globals()).exit_status }
}

/// Resumes the bailout that `guard` caught, if there is one.
///
/// # Safety
/// No Rust frame between here and the engine owns anything.
#[inline]
pub unsafe fn resume_bailout() {
    if take_bailout() {
        // SAFETY: the caller's promise.
        unsafe { ext_php_rs_zend_bailout() }
    }
}

/// Returns whether `guard` has caught a bailout, and forgets it.
#[inline]
pub fn take_bailout() -> bool {
    BAILING_OUT.replace(false)
}

/// Runs a hook that has no way to report a panic, and swallows any. The panic's message has gone to stderr by then.
pub fn ignore_panic(work: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(work));
}

/// Fails if a result of `bytes` would not fit in `memory_limit`.
///
/// Past the limit PHP would end the request, and far past it the process.
pub fn check_memory_limit(bytes: usize) -> Result<()> {
    /// The size of the chunks in which PHP's heap grows.
    const CHUNK: usize = 2 << 20;
    if bytes < CHUNK / 16 {
        return Ok(());
    }
    let limit = memory_limit();
    if bytes.saturating_add(CHUNK) > free_bytes(limit) {
        // SAFETY: this only releases the cached chunks of the request's heap.
        unsafe { zend_mm_gc(zend_mm_get_heap()) };
    }
    let free = free_bytes(limit);
    // A result smaller than a chunk may fit in the chunks that are already counted as used.
    if bytes > free.max(CHUNK) {
        let message = format!("the result needs {bytes} bytes, and only {free} of memory_limit's {limit} are free");
        return Err(Failure::TooLarge(message));
    }
    Ok(())
}

/// Returns `memory_limit` in bytes, or the machine's memory if that is less or there is no limit.
fn memory_limit() -> usize {
    let physical = crate::os::memory_size();
    // SAFETY: the globals exist throughout a request.
    let setting = unsafe { (*ext_php_rs_process_globals()).memory_limit };
    usize::try_from(setting).unwrap_or(physical).min(physical)
}

/// Returns how much the request's heap can grow before it reaches `limit`.
fn free_bytes(limit: usize) -> usize {
    // SAFETY: this only reads the request's heap.
    let used = unsafe { zend_memory_usage(true) };
    limit.saturating_sub(used)
}

/// Converts text to a C string, and spells any NUL in it as `\0`.
pub fn c_string(text: &str) -> CString {
    match CString::new(text) {
        Ok(string) => string,
        Err(_) => CString::new(text.replace('\0', "\\0")).unwrap_or_default(),
    }
}

/// Returns a C string that is never freed, for the engine to keep.
pub fn leak_c_string(text: &str) -> *const c_char {
    c_string(text).into_raw()
}

/// Returns an interned string that lasts as long as the process.
///
/// # Safety
/// The module must be starting.
pub unsafe fn permanent_string(text: &str) -> *mut zend_string {
    // SAFETY: the engine sets this pointer before any module starts.
    unsafe {
        let intern = zend_string_init_interned.expect("PHP has started");
        intern(text.as_ptr().cast(), text.len(), true)
    }
}

// These are macros of the engine's headers, which ext-php-rs does not bind.
pub const SUCCESS: i32 = 0;
pub const FAILURE: i32 = -1;
pub const ZEND_UNCOMPARABLE: i32 = 1;
pub const E_FATAL_ERRORS: i32 =
    (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR | E_PARSE) as i32;
pub const GC_NOT_COLLECTABLE: u32 = 1 << 4;
pub const ZEND_DO_FCALL: u8 = 60;
pub const ZEND_DO_ICALL: u8 = 129;
pub const ZEND_DO_FCALL_BY_NAME: u8 = 131;
pub const ZEND_ACC_READONLY: u32 = 1 << 7;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_carried_over_c() {
        // SAFETY: the callback matches its state.
        let call = |callback: CCallback, state| _ = unsafe { callback(state) };
        assert_eq!(call_through_c(call, || 7), Some(7));
        let panic = catch_unwind(|| call_through_c(call, || panic!("within"))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"within"));
    }
}
