//! The process's variables.

use std::ffi::{CStr, CString, c_char};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{process, ptr, time::SystemTime};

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

/// `setenv()` may free the list while another thread reads it. This swaps in a new list and frees nothing, so it is
/// for a few calls in a process's life.
pub fn set_variable(name: &str, value: &Path) {
    let start = [name.as_bytes(), b"="].concat();
    let Some((environ, entry)) = environ().zip(CString::new([&start, value.as_os_str().as_bytes()].concat()).ok())
    else {
        return;
    };
    let (mut list, mut next) = (Vec::new(), environ.load(Ordering::Acquire));
    // SAFETY: the list is null, or holds C strings up to a null. Only a script's own putenv() could change it now.
    unsafe {
        while let Some(&old) = next.as_ref().filter(|old| !old.is_null()) {
            list.extend((!CStr::from_ptr(old).to_bytes().starts_with(&start)).then_some(old));
            next = next.add(1);
        }
    }
    list.extend([entry.into_raw(), ptr::null_mut()]);
    environ.store(list.leak().as_mut_ptr(), Ordering::Release);
}

/// Unpredictable, and different in every process and call.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one((process::id(), SystemTime::now()))
}

#[cfg(test)]
mod tests {
    use std::env;

    #[test]
    fn a_variable_is_replaced_and_the_others_stay() {
        let before = env::vars_os().count();
        ["first", "second"].iter().for_each(|value| super::set_variable("OPENCL_TEST_VARIABLE", value.as_ref()));
        assert_eq!((env::var("OPENCL_TEST_VARIABLE").unwrap(), env::vars_os().count()), ("second".into(), before + 1));
    }
}
