//! INI settings.

use super::bridge::module::setting;
use ext_php_rs::flags::IniEntryPermission;
use ext_php_rs::zend::{IniEntryDef, IniEntryDefs};
use std::ffi::CStr;
use std::os::unix::ffi::OsStringExt;

const DEVICE: &CStr = c"opencl.device";

pub static ALL: IniEntryDefs<2> =
    IniEntryDefs::new([IniEntryDef::new(DEVICE, c"", IniEntryPermission::All), IniEntryDef::end()]);

/// The name or kind of the device to use by default; empty for the best.
pub fn wanted_device() -> Vec<u8> {
    let from_variable = || std::env::var_os("OPENCL_DEVICE").unwrap_or_default().into_vec();
    Some(setting(DEVICE)).filter(|wanted| !wanted.is_empty()).unwrap_or_else(from_variable)
}
