//! The module entry, its lifecycle hooks such as MINIT and RSHUTDOWN, and its INI settings.

use super::engine::*;
use super::failure::LAST_ERROR;
use super::{FunctionDef, Startup, callbacks, function, resource};
use ext_php_rs::builders::ModuleBuilder;
use ext_php_rs::flags::IniEntryPermission;
use ext_php_rs::zend::{IniEntryDef, ModuleEntry, StaticModuleEntry};
use once_cell::sync::OnceCell;
use std::ffi::{CStr, c_void};

/// The description of the extension, from which the engine's module entry is built.
pub struct Module {
    pub name: &'static str,
    pub version: &'static str,
    pub functions: &'static [&'static [FunctionDef]],
    pub settings: &'static [IniEntryDef],
    /// Registers constants and classes, during MINIT.
    pub start: fn(&Startup),
    /// Frees what a request leaves behind.
    ///
    /// It runs twice: before PHP frees the request's resources and objects, and after.
    pub end_request: fn(),
    /// Frees what outlives requests, during MSHUTDOWN.
    pub stop: fn(),
}

// SAFETY: the settings' pointers are to constant strings.
unsafe impl Sync for Module {}

/// The description of the extension, for the hooks, to which the engine passes no pointer of ours.
static MODULE: OnceCell<&'static Module> = OnceCell::new();

fn module() -> &'static Module {
    MODULE.wait()
}

impl Module {
    /// Returns the module entry, for `get_module()`.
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

/// The MINIT hook.
extern "C" fn start(_: i32, number: i32) -> i32 {
    let started = std::panic::catch_unwind(|| {
        IniEntryDef::register(module().settings, number);
        resource::register_all(number);
        crate::cl::on_stall(callbacks::run_when_settled);
        let startup = Startup { module: number };
        startup.exceptions();
        (module().start)(&startup);
    });
    if started.is_ok() { SUCCESS } else { FAILURE }
}

/// The RSHUTDOWN hook.
extern "C" fn end_request(_: i32, _: i32) -> i32 {
    ignore_panic(callbacks::drop_all);
    ignore_panic(module().end_request);
    SUCCESS
}

/// The post-deactivate hook, which runs after PHP has freed the request's resources and objects.
extern "C" fn after_request() -> i32 {
    ignore_panic(callbacks::forget_all);
    ignore_panic(module().end_request);
    // The request is over, so a fatal error caught on the way here has nothing left to end.
    take_bailout();
    LAST_ERROR.set(0);
    SUCCESS
}

/// The MSHUTDOWN hook.
extern "C" fn stop(_: i32, number: i32) -> i32 {
    ignore_panic(module().stop);
    // SAFETY: the module is stopping.
    unsafe { zend_unregister_ini_entries(number) };
    SUCCESS
}

/// The MINFO hook. It opens no driver, since `phpinfo()` in a parent process must not spoil its later forks.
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

/// An INI setting.
pub trait Setting {
    const NAME: &'static CStr;
    /// Receives each new value, and returns whether it is valid.
    fn accept(value: &[u8]) -> bool;
}

/// Builds the INI entry of a setting, with an `on_modify` handler that calls `T::accept`.
pub const fn define_setting<T: Setting>(default: &'static CStr, permission: IniEntryPermission) -> IniEntryDef {
    /// The `on_modify` handler.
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
        if T::accept(value) { SUCCESS } else { FAILURE }
    }
    IniEntryDef { on_modify: Some(modify::<T>), ..IniEntryDef::new(T::NAME, default, permission) }
}

/// Returns the current value of an INI setting.
pub fn setting(name: &CStr) -> Vec<u8> {
    // SAFETY: the engine gives null or a C string, which is copied at once.
    unsafe {
        let value = zend_ini_string(name.as_ptr(), name.count_bytes(), 0);
        if value.is_null() { Vec::new() } else { CStr::from_ptr(value).to_bytes().into() }
    }
}
