//! The kind of kernels that suits a session's device.

use crate::array::schedule::{Hardware, Target};
use crate::runtime::{DeviceCapabilities, Session};
use once_cell::sync::OnceCell;

/// A kind of device to write kernels for, whichever runs them.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Gpu,
    Cpu,
    /// A CPU with registers of four floats, as most Arm ones have.
    NarrowCpu,
    /// A GPU at the least that phones offer: groups of 64, 4 KB of local memory, and inexact division.
    SmallGpu,
}

static FORCED_STYLE: OnceCell<Style> = OnceCell::new();

/// Makes the whole process write kernels in one style. Only the first call counts.
pub fn force_style(style: Style) {
    FORCED_STYLE.get_or_init(|| style);
}

/// Returns the work-group limit that every kernel is taken to report, so that the fallback to smaller groups is tested.
pub(super) fn forced_group_limit() -> usize {
    if FORCED_STYLE.get() == Some(&Style::SmallGpu) { 64 } else { usize::MAX }
}

/// Returns all that the scheduler and the kernels may assume of the session's device. While its arrays have none, that
/// is what holds for the host.
pub fn target_of(session: &Session) -> Target {
    let Some(session) = session.array_device() else { return Target::HOST };
    let device = session.device();
    let capabilities = session.capabilities();
    let native_style = if device.is_cpu() { Style::Cpu } else { Style::Gpu };
    let style = FORCED_STYLE.get().copied().unwrap_or(native_style);
    let is_gpu = matches!(style, Style::Gpu | Style::SmallGpu);
    let floats_per_register = if style == Style::NarrowCpu { 4 } else { capabilities.vector_width };
    let max_local_memory = match style {
        Style::SmallGpu => 4 << 10,
        Style::Gpu => 48 << 10,
        Style::Cpu | Style::NarrowCpu => 1 << 20,
    };
    Target {
        is_gpu,
        group: if is_gpu { 1 << capabilities.largest_group.clamp(1, 256).ilog2() } else { 1 },
        local_memory: device.local_memory.min(max_local_memory),
        hardware: hardware_of(style, &capabilities, floats_per_register),
        parameter_space: capabilities.parameter_space,
        max_allocation: device.max_allocation,
        compute_units: capabilities.compute_units,
        has_vectors: !device.quirks.miscompiles_vector_selects,
        // Two registers' worth keeps a core's units busy, and more would spill.
        lanes: if floats_per_register > 4 { 16 } else { 8 },
        has_long_loops: !device.quirks.cuts_long_loops,
        has_doubles: capabilities.has_doubles,
        divides_exactly: capabilities.divides_exactly && style != Style::SmallGpu,
        has_slow_math: device.quirks.has_slow_math,
    }
}

/// Returns the family of hardware whose tuning suits the device.
fn hardware_of(style: Style, capabilities: &DeviceCapabilities, floats_per_register: usize) -> Hardware {
    match style {
        Style::Cpu | Style::NarrowCpu if floats_per_register >= 16 => Hardware::WideCpu,
        Style::Cpu | Style::NarrowCpu => Hardware::Cpu,
        Style::SmallGpu => Hardware::Gpu,
        Style::Gpu => match capabilities.compute_capability {
            Some([9, 0]) => Hardware::Hopper,
            Some([major, minor]) if major >= 8 => Hardware::Nvidia { multiplies_doubles: minor == 0 && major <= 10 },
            _ => Hardware::Gpu,
        },
    }
}
