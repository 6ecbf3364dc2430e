//! The kind of kernels that suits a session's device.

use crate::array::schedule::{Hardware, Target};
use crate::runtime::Session;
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

pub fn force_style(style: Style) {
    FORCED_STYLE.get_or_init(|| style);
}

/// The limit that every kernel is taken to report, so that the way to a smaller group is tested too.
pub(super) fn forced_group() -> usize {
    if FORCED_STYLE.get() == Some(&Style::SmallGpu) { 64 } else { usize::MAX }
}

pub fn target_of(session: &Session) -> Target {
    let (device, capabilities) = (session.device(), session.capabilities());
    let style = FORCED_STYLE.get().copied().unwrap_or(if device.is_cpu() { Style::Cpu } else { Style::Gpu });
    let (is_gpu, is_small) = (matches!(style, Style::Gpu | Style::SmallGpu), style == Style::SmallGpu);
    let register = if style == Style::NarrowCpu { 4 } else { capabilities.vector_width };
    let hardware = match (style, capabilities.compute_capability) {
        _ if !is_gpu && register >= 16 => Hardware::WideCpu,
        _ if !is_gpu => Hardware::Cpu,
        (Style::Gpu, Some([9, 0])) => Hardware::Hopper,
        (Style::Gpu, Some([major @ (8..), minor])) => {
            Hardware::Nvidia { multiplies_doubles: minor == 0 && major <= 10 }
        }
        _ => Hardware::Gpu,
    };
    Target {
        is_gpu,
        group: if is_gpu { 1 << capabilities.largest_group.clamp(1, 256).ilog2() } else { 1 },
        local_memory: device.local_memory.min(match style {
            Style::SmallGpu => 4 << 10,
            Style::Gpu => 48 << 10,
            Style::Cpu | Style::NarrowCpu => 1 << 20,
        }),
        hardware,
        parameter_space: capabilities.parameter_space,
        max_allocation: device.max_allocation,
        compute_units: capabilities.compute_units,
        has_vectors: !device.quirks.miscompiles_vector_selects,
        // Two registers' worth keeps a core's units busy, and more would spill.
        lanes: if register > 4 { 16 } else { 8 },
        has_long_loops: !device.quirks.cuts_long_loops,
        has_doubles: capabilities.has_doubles,
        divides_exactly: capabilities.divides_exactly && !is_small,
        has_slow_math: device.quirks.has_slow_math,
    }
}
