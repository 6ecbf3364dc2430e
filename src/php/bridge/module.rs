//! The module's entry, its settings, and the hooks of its life.

use super::engine::*;
use super::failure::LAST_ERROR;
use super::{Callable, Startup, callbacks, function, resource};
use ext_php_rs::builders::ModuleBuilder;
use ext_php_rs::flags::IniEntryPermission;
use ext_php_rs::zend::{IniEntryDef, ModuleEntry, StaticModuleEntry};
use once_cell::sync::OnceCell;
use std::ffi::{CStr, c_void};

pub struct Module {
    pub name: &'static str,
    pub version: &'static str,
    pub functions: &'static [&'static [Callable]],
    pub settings: &'static [IniEntryDef],
    pub start: fn(&Startup),
    /// Runs twice: before PHP frees the request's resources and objects, and after.
    pub end_request: fn(),
    pub stop: fn(),
}

// SAFETY: the settings' pointers are to constant strings.
unsafe impl Sync for Module {}

static MODULE: OnceCell<&'static Module> = OnceCell::new();

fn module() -> &'static Module {
    MODULE.wait()
}

impl Module {
    /// What `get_module()` returns.
    pub fn entry(&'static self) -> *mut ModuleEntry {
        static ENTRY: StaticModuleEntry = StaticModuleEntry::new();
        MODULE.get_or_init(|| self);
        ENTRY.get_or_init(|| {
            let builder = ModuleBuilder::new(self.name, self.version)
                .startup_function(start)
                .request_shutdown_function(end_request)
                .post_deactivate_function(after_request)
                .shutdown_function(stop)
                .info_function(describe);
            let (mut entry, _, allocations): (ModuleEntry, _, _) = builder.try_into().expect("the name has no NUL");
            entry.functions = function::entries(self.functions.iter().copied().flatten(), false);
            (entry, allocations)
        })
    }
}

extern "C" fn start(_: i32, number: i32) -> i32 {
    let started = std::panic::catch_unwind(|| {
        IniEntryDef::register(module().settings, number);
        resource::register_all(number);
        crate::cl::on_stall(callbacks::run_when_settled);
        let startup = Startup { module: number };
        startup.exceptions();
        (module().start)(&startup);
    });
    if started.is_ok() { 0 } else { -1 }
}

extern "C" fn end_request(_: i32, _: i32) -> i32 {
    contain(callbacks::drop_all);
    contain(module().end_request);
    0
}

extern "C" fn after_request() -> i32 {
    contain(callbacks::forget_all);
    contain(module().end_request);
    // The request is over, so a fatal error caught on the way here has nothing left to end.
    take_bailout();
    LAST_ERROR.set(0);
    0
}

extern "C" fn stop(_: i32, number: i32) -> i32 {
    contain(module().stop);
    // SAFETY: the module is stopping.
    unsafe { zend_unregister_ini_entries(number) };
    0
}

/// Opens no driver: `phpinfo()` in a parent process must not spoil its later forks.
unsafe extern "C" fn describe(entry: *mut ModuleEntry) {
    // SAFETY: each row has as many C strings as it says, and the entry is ours.
    unsafe {
        php_info_print_table_start();
        php_info_print_table_row(2, c"OpenCL support".as_ptr(), c"enabled".as_ptr());
        php_info_print_table_row(2, c"Version".as_ptr(), (*entry).version);
        php_info_print_table_row(2, c"OpenCL API".as_ptr(), c"3.0".as_ptr());
        php_info_print_table_end();
        display_ini_entries(entry);
    }
}

pub trait Setting {
    const NAME: &'static CStr;
    /// Hears of each new value, and tells whether it is valid.
    fn accept(value: &[u8]) -> bool;
}

pub const fn define_setting<T: Setting>(default: &'static CStr, permission: IniEntryPermission) -> IniEntryDef {
    unsafe extern "C" fn modify<T: Setting>(
        _: *mut zend_ini_entry,
        value: *mut zend_string,
        _: *mut c_void,
        _: *mut c_void,
        _: *mut c_void,
        _: i32,
    ) -> i32 {
        // SAFETY: the engine passes null or a live string.
        let value = if value.is_null() { &[] } else { unsafe { super::string::bytes_of(value) } };
        if T::accept(value) { 0 } else { -1 }
    }
    IniEntryDef { on_modify: Some(modify::<T>), ..IniEntryDef::new(T::NAME, default, permission) }
}

/// An INI setting's present value.
pub fn setting(name: &CStr) -> Vec<u8> {
    // SAFETY: the engine gives null or a C string, which is copied at once.
    unsafe {
        let value = zend_ini_string(name.as_ptr(), name.count_bytes(), 0);
        if value.is_null() { Vec::new() } else { CStr::from_ptr(value).to_bytes().into() }
    }
}
