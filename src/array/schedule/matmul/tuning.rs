//! The table of the tiles that a GPU computes matmuls in, and a model of their speed.
//!
//! A device may use the tiles for its own hardware, those for its vendor, and those for any GPU.

use super::tile::Tile;
use crate::array::ir::{Summand, dtype};
use crate::array::schedule::target::{Hardware, Target};
use crate::types::Scalar;

/// The driver reports 48 KB of local memory on an H100, but accepts up to 224 KB.
const HOPPER_LOCAL_MEMORY: usize = 224 << 10;
/// The bytes of registers that a work-item may fill with sums and operands, in a tile for any GPU.
const MAX_REGISTER_BYTES: usize = 256;
/// The same limit in a tile for NVIDIA.
const MAX_NVIDIA_REGISTER_BYTES: usize = 512;

/// The multiplications of doubles that a compute unit's tensor cores do in a nanosecond.
const TENSOR_DOUBLE_RATE: f64 = 300.0;
/// The same rate for other types, times the bytes of an operand's element.
const TENSOR_BYTE_RATE: f64 = 3600.0;
/// The same rate without tensor cores, times the bytes of a sum.
const PLAIN_BYTE_RATE: f64 = 720.0;
/// The nanoseconds for each operand element that reaches tensor cores by way of registers.
const INDIRECT_ELEMENT_NS: f64 = 0.1;
/// The nanoseconds for each result, if only one group is resident.
const RESULT_NS: f64 = 0.3;
/// The fixed latency of a group, in nanoseconds.
const GROUP_LATENCY_NS: usize = 1000;
/// The latency of fetching a K tile from the cache, and from memory.
const CACHE_LATENCY_NS: usize = 300;
const MEMORY_LATENCY_NS: usize = 900;

/// A tile with its measurements.
pub struct TunedTile {
    /// The devices that may use it.
    hardware: Hardware,
    /// Its speed in a large matmul, relative to that of the best tile.
    speed: f64,
    /// How many groups a compute unit runs at once.
    resident_groups: usize,
    pub tile: Tile,
}

/// In the table, this stands for every NVIDIA GPU from compute capability 8.0 on.
const NVIDIA: Hardware = Hardware::Nvidia { multiplies_doubles: false };

/// All tiles were measured on an H100.
#[rustfmt::skip]
const TUNED_TILES: &[TunedTile] = &[
    TunedTile { hardware: Hardware::Hopper, speed: 0.95, resident_groups: 1, tile: Tile {
        blocks_m: 4, blocks_n: 4, warps_m: 2, warps_n: 4, warps_k: 1, steps: 4, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: Hardware::Hopper, speed: 0.85, resident_groups: 2, tile: Tile {
        blocks_m: 4, blocks_n: 4, warps_m: 2, warps_n: 2, warps_k: 1, steps: 4, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: Hardware::Hopper, speed: 0.72, resident_groups: 1, tile: Tile {
        blocks_m: 4, blocks_n: 2, warps_m: 2, warps_n: 4, warps_k: 1, steps: 4, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: Hardware::Hopper, speed: 0.58, resident_groups: 2, tile: Tile {
        blocks_m: 4, blocks_n: 2, warps_m: 1, warps_n: 4, warps_k: 1, steps: 4, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.6, resident_groups: 2, tile: Tile {
        blocks_m: 4, blocks_n: 4, warps_m: 2, warps_n: 2, warps_k: 1, steps: 2, stages: 2, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.5, resident_groups: 3, tile: Tile {
        blocks_m: 4, blocks_n: 2, warps_m: 2, warps_n: 2, warps_k: 1, steps: 2, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.42, resident_groups: 2, tile: Tile {
        blocks_m: 4, blocks_n: 2, warps_m: 2, warps_n: 4, warps_k: 1, steps: 2, stages: 2, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.4, resident_groups: 5, tile: Tile {
        blocks_m: 2, blocks_n: 2, warps_m: 2, warps_n: 2, warps_k: 1, steps: 2, stages: 4, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.33, resident_groups: 5, tile: Tile {
        blocks_m: 2, blocks_n: 2, warps_m: 1, warps_n: 4, warps_k: 1, steps: 2, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.16, resident_groups: 6, tile: Tile {
        blocks_m: 1, blocks_n: 1, warps_m: 1, warps_n: 4, warps_k: 1, steps: 4, stages: 3, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 0.08, resident_groups: 24, tile: Tile {
        blocks_m: 1, blocks_n: 1, warps_m: 1, warps_n: 1, warps_k: 1, steps: 2, stages: 2, has_tensor_cores: true } },
    TunedTile { hardware: NVIDIA, speed: 1.0, resident_groups: 2, tile: Tile {
        blocks_m: 4, blocks_n: 2, warps_m: 2, warps_n: 2, warps_k: 1, steps: 8, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.93, resident_groups: 2, tile: Tile {
        blocks_m: 2, blocks_n: 2, warps_m: 4, warps_n: 2, warps_k: 1, steps: 8, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.92, resident_groups: 3, tile: Tile {
        blocks_m: 2, blocks_n: 2, warps_m: 2, warps_n: 2, warps_k: 1, steps: 16, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.78, resident_groups: 5, tile: Tile {
        blocks_m: 2, blocks_n: 1, warps_m: 4, warps_n: 1, warps_k: 1, steps: 16, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.78, resident_groups: 4, tile: Tile {
        blocks_m: 2, blocks_n: 2, warps_m: 2, warps_n: 1, warps_k: 2, steps: 8, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.58, resident_groups: 4, tile: Tile {
        blocks_m: 1, blocks_n: 2, warps_m: 1, warps_n: 1, warps_k: 4, steps: 8, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.47, resident_groups: 8, tile: Tile {
        blocks_m: 1, blocks_n: 1, warps_m: 1, warps_n: 1, warps_k: 4, steps: 8, stages: 2, has_tensor_cores: false } },
    TunedTile { hardware: Hardware::Gpu, speed: 0.47, resident_groups: 24, tile: Tile {
        blocks_m: 1, blocks_n: 1, warps_m: 1, warps_n: 1, warps_k: 1, steps: 8, stages: 2, has_tensor_cores: false } },
];

/// What the choice of a tile depends on, apart from the sizes.
pub struct Workload {
    pub operand_type: Scalar,
    pub sum_type: Scalar,
    pub summand: Summand,
    /// Whether each operand can be copied straight to local memory. Otherwise it passes through registers.
    pub is_a_direct: bool,
    pub is_b_direct: bool,
    /// Whether the operands are small enough, or are read often enough, to be found in the GPU's cache.
    pub is_cached: bool,
}

/// Returns the tiles that a GPU can use for a matmul.
pub fn tiles_for(target: &Target, workload: &Workload) -> impl Iterator<Item = &'static TunedTile> {
    TUNED_TILES.iter().filter(move |tuned| tuned.fits(target, workload))
}

impl TunedTile {
    /// Whether the tile is meant for this device and these types, and stays within the device's limits.
    fn fits(&self, target: &Target, workload: &Workload) -> bool {
        let Workload { operand_type, sum_type, summand, .. } = *workload;
        let tile = &self.tile;
        let has_tensor_cores = target.hardware.has_tensor_cores_for(operand_type, sum_type, summand);
        if tile.has_tensor_cores != has_tensor_cores || !target.hardware.may_use_tiles_for(self.hardware) {
            return false;
        }
        let local_memory = if target.hardware == Hardware::Hopper { HOPPER_LOCAL_MEMORY } else { target.local_memory };
        let register_bytes =
            if self.hardware == Hardware::Gpu { MAX_REGISTER_BYTES } else { MAX_NVIDIA_REGISTER_BYTES };
        tile.group() <= target.group
            && tile.local_memory(operand_type, sum_type) <= local_memory
            && self.register_bytes(workload) <= register_bytes
    }

    /// Returns the bytes of one work-item's sums, and of the operand elements that pass through its registers.
    fn register_bytes(&self, workload: &Workload) -> usize {
        let tile = &self.tile;
        let sum_bytes = tile.m() * tile.n() * tile.warps_k * workload.sum_type.size() / tile.group();
        let operand_elements = self.indirect_elements(workload) * tile.k_tile(workload.operand_type) / tile.group();
        sum_bytes + 4 * operand_elements
    }

    /// Returns the elements at one position along K that keep tensor cores waiting, since they are not copied directly.
    fn indirect_elements(&self, workload: &Workload) -> usize {
        if !self.tile.has_tensor_cores {
            return 0;
        }
        let of_a = if workload.is_a_direct { 0 } else { self.tile.m() };
        let of_b = if workload.is_b_direct { 0 } else { self.tile.n() };
        of_a + of_b
    }

    /// Estimates the nanoseconds that an H100 takes for `groups` tiles, each over `k_span` elements of K. Other GPUs are
    /// taken to differ from it by the same factor for every tile.
    pub fn estimate(&self, target: &Target, groups: usize, k_span: usize, workload: &Workload) -> f64 {
        let tile = &self.tile;
        let groups_per_unit = groups.div_ceil(target.compute_units);

        // The time for which a compute unit is busy.
        let results = (tile.m() * tile.n()) as f64;
        let multiplying = results / (self.peak_rate(workload) * self.speed);
        let copying = INDIRECT_ELEMENT_NS * self.indirect_elements(workload) as f64;
        let finishing = RESULT_NS * results / self.resident_groups as f64;
        let busy = groups_per_unit as f64 * (k_span as f64 * (multiplying + copying) + finishing);

        // The time for which it waits. The fetches of several stages overlap, and so do those of resident groups.
        let fetch_latency = if workload.is_cached { CACHE_LATENCY_NS } else { MEMORY_LATENCY_NS };
        let all_fetches = fetch_latency * k_span / tile.k_tile(workload.operand_type);
        let group_latency = GROUP_LATENCY_NS + all_fetches / (tile.stages - 1);
        let waiting = groups_per_unit.div_ceil(self.resident_groups) * group_latency;

        busy.hypot(waiting as f64)
    }

    /// Returns the multiplications that a compute unit does in a nanosecond with the best tile.
    fn peak_rate(&self, workload: &Workload) -> f64 {
        if !self.tile.has_tensor_cores {
            return PLAIN_BYTE_RATE / workload.sum_type.size() as f64;
        }
        match workload.operand_type.size() {
            8 => TENSOR_DOUBLE_RATE,
            size => TENSOR_BYTE_RATE / size as f64,
        }
    }
}

impl Hardware {
    fn is_recent_nvidia(self) -> bool {
        matches!(self, Self::Hopper | Self::Nvidia { .. })
    }

    fn may_use_tiles_for(self, tuned_for: Self) -> bool {
        match tuned_for {
            Self::Hopper => self == Self::Hopper,
            Self::Nvidia { .. } => self.is_recent_nvidia(),
            _ => true,
        }
    }

    /// Whether a matmul of these types runs on this hardware's tensor cores.
    pub fn has_tensor_cores_for(self, operand_type: Scalar, sum_type: Scalar, summand: Summand) -> bool {
        if !summand.is_product() || !self.is_recent_nvidia() {
            return false;
        }
        match (operand_type, sum_type) {
            (Scalar::Double, _) => self != Self::Nvidia { multiplies_doubles: false },
            (Scalar::Float, Scalar::Float) => summand == Summand::FastProduct,
            (Scalar::Char | Scalar::UChar, Scalar::Int | Scalar::UInt) => true,
            _ => dtype::is_short_float(operand_type) && sum_type == Scalar::Float,
        }
    }
}
