//! All that scheduling and code generation know of a device.

/// A scan of at most this length is fused into other kernels.
const MAX_FUSED_SCAN: usize = 1 << 12;
/// The same limit for scans along the last axis, where there are enough of them to fill the device.
const MAX_FUSED_ROW_SCAN: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Target {
    /// Whether kernels have a GPU's shape: many small work-items, of which neighbours read neighbouring memory.
    /// Otherwise a group is one work-item, which runs over its own stretch of memory with wide vectors.
    pub is_gpu: bool,
    pub hardware: Hardware,
    /// The most work-items in a group. It is a power of two.
    pub group: usize,
    /// The bytes of local memory that a group may use.
    pub local_memory: usize,
    /// The bytes that all arguments of a kernel may take together.
    pub parameter_space: usize,
    /// The bytes of the largest buffer.
    pub max_allocation: usize,
    pub compute_units: usize,
    /// Whether kernels may use vector types.
    pub has_vectors: bool,
    /// The width of a CPU's vectors, in all kernels but matmuls.
    pub lanes: usize,
    /// Whether a work-item may loop for as long as it likes. llvmpipe ends loops after 65,535 iterations.
    pub has_long_loops: bool,
    pub has_doubles: bool,
    /// Whether the compiler can be asked to round a `float`'s division and square root correctly.
    pub divides_exactly: bool,
    /// Whether the driver's own `exp()` and similar functions are slower than those of `codegen/math.cl`.
    pub has_slow_math: bool,
}

/// The family of a device, which selects the matmul tiles of `matmul/tuning.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Hardware {
    /// An NVIDIA GPU of compute capability 9.0, such as an H100.
    Hopper,
    /// Any other NVIDIA GPU of compute capability 8.0 or later.
    Nvidia {
        /// Whether doubles are multiplied on its tensor cores.
        multiplies_doubles: bool,
    },
    /// Any other GPU.
    Gpu,
    /// A CPU with 32 vector registers of 64 bytes.
    WideCpu,
    /// Any other CPU.
    Cpu,
}

/// Whether 32 bits are too few to count these elements, and a little past them.
pub fn needs_wide_index(elements: usize) -> bool {
    const MARGIN: usize = 1 << 26;
    elements > (1 << 31) - MARGIN
}

impl Target {
    /// What is assumed of the host, and of a device that is not open yet.
    pub const HOST: Self = Self {
        is_gpu: false,
        hardware: Hardware::Cpu,
        group: 1,
        local_memory: 0,
        parameter_space: usize::MAX,
        max_allocation: isize::MAX as usize,
        compute_units: 1,
        has_vectors: true,
        lanes: 16,
        has_long_loops: true,
        has_doubles: true,
        divides_exactly: true,
        has_slow_math: false,
    };

    /// Whether a fused kernel suits `count` scans of this length. One work-group goes through each from end to end.
    pub fn fuses_scan(&self, count: usize, length: usize, is_last_axis: bool) -> bool {
        let fills_device = count >= 2 * self.compute_units;
        let longest = if is_last_axis && fills_device { MAX_FUSED_ROW_SCAN } else { MAX_FUSED_SCAN };
        self.has_vectors && self.has_long_loops && length <= longest
    }
}
