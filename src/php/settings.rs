//! The extension's INI settings.

use super::bridge::module::{Setting, define_setting, setting};
use crate::array::{Style, force_style, set_fusion};
use crate::os::bytes_of;
use crate::runtime::{Backend, set_backend};
use ext_php_rs::flags::IniEntryPermission;
use ext_php_rs::zend::{IniEntryDef, IniEntryDefs};
use std::ffi::CStr;

/// The table of all settings, with their defaults.
pub static ALL: IniEntryDefs<8> = IniEntryDefs::new([
    define_setting::<Device>(c"", IniEntryPermission::All),
    define_setting::<PersistentMemory>(c"2G", IniEntryPermission::All),
    define_setting::<MemoryLimit>(c"-1", IniEntryPermission::All),
    define_setting::<Profiling>(c"0", IniEntryPermission::All),
    define_setting::<ArrayBackend>(c"auto", IniEntryPermission::All),
    define_setting::<ArrayKernels>(c"auto", IniEntryPermission::System),
    define_setting::<ArrayFusion>(c"1", IniEntryPermission::All),
    IniEntryDef::end(),
]);

/// The setting that chooses the default device.
struct Device;

impl Setting for Device {
    const NAME: &'static CStr = c"opencl.device";

    fn accept(_: &[u8]) -> bool {
        true
    }
}

/// Returns the name or kind of the device to use by default, from the setting or else from `OPENCL_DEVICE`.
///
/// It is empty to choose the best device.
pub fn wanted_device() -> Vec<u8> {
    let configured = setting(Device::NAME);
    if !configured.is_empty() {
        return configured;
    }
    bytes_of(&std::env::var_os("OPENCL_DEVICE").unwrap_or_default()).to_vec()
}

/// The setting that limits the arrays that `Context::remember()` keeps.
struct PersistentMemory;

impl Setting for PersistentMemory {
    const NAME: &'static CStr = c"opencl.persistent_memory";

    fn accept(value: &[u8]) -> bool {
        parse_size(value).is_some()
    }
}

/// Returns the most bytes of arrays that a context may remember.
pub fn persistent_memory() -> usize {
    parse_size(&setting(PersistentMemory::NAME)).unwrap_or(0)
}

/// The setting that limits how much memory devices and arrays take.
struct MemoryLimit;

impl Setting for MemoryLimit {
    const NAME: &'static CStr = c"opencl.memory_limit";

    fn accept(value: &[u8]) -> bool {
        let Some(limit) = parse_size(value) else { return false };
        crate::cl::limit_memory(limit);
        true
    }
}

/// The setting that turns on profiling in the default context.
struct Profiling;

impl Setting for Profiling {
    const NAME: &'static CStr = c"opencl.profiling";

    fn accept(value: &[u8]) -> bool {
        parse_switch(value).is_some()
    }
}

/// Returns whether the default context should have a profiling queue.
pub fn profiling() -> bool {
    parse_switch(&setting(Profiling::NAME)) == Some(true)
}

/// Parses a boolean setting.
fn parse_switch(text: &[u8]) -> Option<bool> {
    match &text.trim_ascii().to_ascii_lowercase()[..] {
        b"1" | b"on" | b"yes" | b"true" => Some(true),
        b"" | b"0" | b"off" | b"no" | b"false" => Some(false),
        _ => None,
    }
}

/// Parses a number of bytes as `memory_limit` writes it: `512M`, or -1 for no limit.
fn parse_size(text: &[u8]) -> Option<usize> {
    let text = std::str::from_utf8(text).ok()?.trim().to_ascii_lowercase();
    if text == "-1" {
        return Some(usize::MAX);
    }
    let unit: usize = match text.chars().last()? {
        'k' => 1 << 10,
        'm' => 1 << 20,
        'g' => 1 << 30,
        _ => return text.parse().ok(),
    };
    let count: usize = text[..text.len() - 1].parse().ok()?;
    count.checked_mul(unit)
}

/// The setting that chooses where arrays run.
struct ArrayBackend;

impl Setting for ArrayBackend {
    const NAME: &'static CStr = c"opencl.array_backend";

    fn accept(value: &[u8]) -> bool {
        match value {
            b"auto" => set_backend(Backend::Auto),
            b"host" => set_backend(Backend::Host),
            b"device" => set_backend(Backend::Device),
            _ => return false,
        }
        true
    }
}

/// The setting that forces the array kernels of another kind of device, which is how a machine without a GPU tests
/// them.
struct ArrayKernels;

impl Setting for ArrayKernels {
    const NAME: &'static CStr = c"opencl.array_kernels";

    fn accept(value: &[u8]) -> bool {
        match value {
            b"gpu" => force_style(Style::Gpu),
            b"cpu" => force_style(Style::Cpu),
            b"narrow-cpu" => force_style(Style::NarrowCpu),
            b"small-gpu" => force_style(Style::SmallGpu),
            b"auto" => {}
            _ => return false,
        }
        true
    }
}

/// The setting that turns the fusion of array operations on or off.
struct ArrayFusion;

impl Setting for ArrayFusion {
    const NAME: &'static CStr = c"opencl.array_fusion";

    fn accept(value: &[u8]) -> bool {
        let Some(is_on) = parse_switch(value) else { return false };
        set_fusion(is_on);
        true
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
