//! All that scheduling and code generation know of a device.

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Target {
    /// Many small work-items, with neighbours on neighbouring memory. Otherwise a group is one work-item, which runs
    /// over its own stretch of memory with wide vectors.
    pub is_gpu: bool,
    pub hardware: Hardware,
    /// The most work-items in a group, a power of two.
    pub group: usize,
    /// In bytes, as are the next two.
    pub local_memory: usize,
    pub parameter_space: usize,
    pub max_allocation: usize,
    pub compute_units: usize,
    pub has_vectors: bool,
    /// The lanes of a CPU's vectors, but for those of products.
    pub lanes: usize,
    pub has_long_loops: bool,
    pub has_doubles: bool,
    /// Whether the compiler can be asked to round a `float`'s division and square root correctly.
    pub divides_exactly: bool,
    /// Whether the driver's own `exp()` and its kin lose to those of `codegen/math.cl`.
    pub has_slow_math: bool,
}

/// Which rows of the table in `tuning.rs` suit a device.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Hardware {
    /// NVIDIA's compute capability 9.0, as in an H100.
    Hopper,
    /// Any other from 8.0 on.
    Nvidia {
        multiplies_doubles: bool,
    },
    Gpu,
    /// With 32 registers of 64 bytes.
    WideCpu,
    Cpu,
}

/// Whether 32 bits are too few to count these elements, and a little past them.
pub fn needs_wide_index(elements: usize) -> bool {
    elements > (1 << 31) - (1 << 26)
}

impl Target {
    /// Whether a fused kernel suits so many scans of that length. One work-group goes through each from end to end.
    pub fn fuses_scan(&self, count: usize, length: usize, is_last_axis: bool) -> bool {
        let fills_device = count >= 2 * self.compute_units;
        let longest = if is_last_axis && fills_device { 1 << 15 } else { 1 << 12 };
        self.has_vectors && self.has_long_loops && length <= longest
    }
}
