//! Setting environment variables safely in a process with threads, and random seeds.

use std::ffi::{CStr, CString, c_char};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{process, ptr, time::SystemTime};

/// Returns C's `environ`, the pointer to the process's list of variables.
fn environ() -> Option<&'static AtomicPtr<*mut c_char>> {
    // SAFETY: the variable is an aligned pointer that lasts as long as the process.
    unsafe {
        #[cfg(target_vendor = "apple")]
        let variable = libc::_NSGetEnviron();
        // The program may have its own copy. PHP loads us with RTLD_DEEPBIND, so a plain reference would miss that.
        #[cfg(not(target_vendor = "apple"))]
        let variable = libc::dlsym(libc::dlopen(ptr::null(), libc::RTLD_LAZY), c"environ".as_ptr());
        (!variable.is_null()).then(|| AtomicPtr::from_ptr(variable.cast()))
    }
}

/// Sets an environment variable.
///
/// `setenv()` may free the list while another thread reads it. This swaps in a new list and frees nothing, so call it
/// only a few times in a process's life.
pub fn set_variable(name: &str, value: &Path) {
    let prefix = [name.as_bytes(), b"="].concat();
    let assignment = [&prefix, value.as_os_str().as_bytes()].concat();
    let Some(environ) = environ() else { return };
    let Ok(new_entry) = CString::new(assignment) else { return };

    let mut list = Vec::new();
    let mut cursor = environ.load(Ordering::Acquire);
    // SAFETY: the list is null, or holds C strings up to a null. Only a script's own putenv() could change it now.
    unsafe {
        while let Some(&entry) = cursor.as_ref()
            && !entry.is_null()
        {
            if !CStr::from_ptr(entry).to_bytes().starts_with(&prefix) {
                list.push(entry);
            }
            cursor = cursor.add(1);
        }
    }
    list.push(new_entry.into_raw());
    list.push(ptr::null_mut());
    environ.store(list.leak().as_mut_ptr(), Ordering::Release);
}

/// Returns an unpredictable number, which differs in every process and call.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one((process::id(), SystemTime::now()))
}

#[cfg(test)]
mod tests {
    use std::env;

    #[test]
    fn a_variable_is_replaced_and_the_others_stay() {
        let before = env::vars_os().count();
        super::set_variable("OPENCL_TEST_VARIABLE", "first".as_ref());
        super::set_variable("OPENCL_TEST_VARIABLE", "second".as_ref());
        assert_eq!(env::var("OPENCL_TEST_VARIABLE").unwrap(), "second");
        assert_eq!(env::vars_os().count(), before + 1);
    }
}
