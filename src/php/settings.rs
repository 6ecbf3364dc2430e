//! INI settings.

use super::bridge::module::{Setting, define_setting, setting};
use crate::array::{Style, force_style, set_fusion};
use ext_php_rs::flags::IniEntryPermission;
use ext_php_rs::zend::{IniEntryDef, IniEntryDefs};
use std::ffi::CStr;
use std::os::unix::ffi::OsStringExt;

pub static ALL: IniEntryDefs<7> = IniEntryDefs::new([
    define_setting::<Device>(c"", IniEntryPermission::All),
    define_setting::<PersistentMemory>(c"2G", IniEntryPermission::All),
    define_setting::<MemoryLimit>(c"-1", IniEntryPermission::All),
    define_setting::<Profiling>(c"0", IniEntryPermission::All),
    define_setting::<ArrayKernels>(c"auto", IniEntryPermission::System),
    define_setting::<ArrayFusion>(c"1", IniEntryPermission::All),
    IniEntryDef::end(),
]);

struct Device;

impl Setting for Device {
    const NAME: &'static CStr = c"opencl.device";

    fn accept(_: &[u8]) -> bool {
        true
    }
}

/// The name or kind of the device to use by default; empty for the best.
pub fn wanted_device() -> Vec<u8> {
    let from_variable = || std::env::var_os("OPENCL_DEVICE").unwrap_or_default().into_vec();
    Some(setting(Device::NAME)).filter(|wanted| !wanted.is_empty()).unwrap_or_else(from_variable)
}

struct PersistentMemory;

impl Setting for PersistentMemory {
    const NAME: &'static CStr = c"opencl.persistent_memory";

    fn accept(value: &[u8]) -> bool {
        parse_size(value).is_some()
    }
}

/// The most bytes of arrays that a context remembers.
pub fn persistent_memory() -> usize {
    parse_size(&setting(PersistentMemory::NAME)).unwrap_or(0)
}

struct MemoryLimit;

impl Setting for MemoryLimit {
    const NAME: &'static CStr = c"opencl.memory_limit";

    fn accept(value: &[u8]) -> bool {
        parse_size(value).map(crate::cl::limit_memory).is_some()
    }
}

struct Profiling;

impl Setting for Profiling {
    const NAME: &'static CStr = c"opencl.profiling";

    fn accept(value: &[u8]) -> bool {
        parse_switch(value).is_some()
    }
}

/// Whether the default context has a profiling queue.
pub fn profiling() -> bool {
    parse_switch(&setting(Profiling::NAME)) == Some(true)
}

fn parse_switch(text: &[u8]) -> Option<bool> {
    match &text.trim_ascii().to_ascii_lowercase()[..] {
        b"1" | b"on" | b"yes" | b"true" => Some(true),
        b"" | b"0" | b"off" | b"no" | b"false" => Some(false),
        _ => None,
    }
}

/// Bytes as `memory_limit` writes them: `512M`, or -1 for no limit.
fn parse_size(text: &[u8]) -> Option<usize> {
    let text = std::str::from_utf8(text).ok()?.trim().to_ascii_lowercase();
    let unit =
        [("k", 10), ("m", 20), ("g", 30)].into_iter().find_map(|(unit, bits)| Some((text.strip_suffix(unit)?, bits)));
    let (digits, bits) = unit.unwrap_or((&text, 0));
    if text == "-1" { Some(usize::MAX) } else { digits.parse::<usize>().ok()?.checked_mul(1 << bits) }
}

/// Runs the other kind of device's kernels, which is how a machine without a GPU tests them.
struct ArrayKernels;

impl Setting for ArrayKernels {
    const NAME: &'static CStr = c"opencl.array_kernels";

    fn accept(value: &[u8]) -> bool {
        match value {
            b"gpu" => force_style(Style::Gpu),
            b"cpu" => force_style(Style::Cpu),
            b"narrow-cpu" => force_style(Style::NarrowCpu),
            b"small-gpu" => force_style(Style::SmallGpu),
            other => return other == b"auto",
        }
        true
    }
}

struct ArrayFusion;

impl Setting for ArrayFusion {
    const NAME: &'static CStr = c"opencl.array_fusion";

    fn accept(value: &[u8]) -> bool {
        parse_switch(value).map(set_fusion).is_some()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_parse_as_memory_limit_does() {
        let sizes =
            ["0", "2G", " 3k", "-1", "", "1.5G", "-2", "99999999999G"].map(|text| super::parse_size(text.as_bytes()));
        assert_eq!(sizes, [Some(0), Some(2 << 30), Some(3072), Some(usize::MAX), None, None, None, None]);
    }
}
