//! The tiles that products are computed in. A device takes its own rows, its vendor's and those of its kind.

use super::target::{Hardware, Target};
use crate::array::ir::{Summand, dtype};
use crate::types::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Core {
    Gpu(Tile),
    Cpu(Registers),
}

/// The sums that a CPU keeps in registers.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Registers {
    pub rows: usize,
    /// Of 16 columns each.
    pub vectors: usize,
}

/// The results that a GPU's group computes. Its work-items go in warps of 32.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Tile {
    pub has_tensor_cores: bool,
    /// A warp's share, in blocks of 16 rows and of `block_columns`.
    pub blocks: [usize; 2],
    /// Along the rows, the columns and the depth.
    pub warps: [usize; 3],
    /// A warp's steps through one k_tile of the depth, and the slabs that local memory holds.
    pub steps: usize,
    pub stages: usize,
}

pub(super) struct Row {
    hardware: Hardware,
    pub tile: Tile,
    /// Beside that of the best tile, in a large product.
    pub speed: f64,
    /// How many groups a compute unit runs at once.
    pub resident: usize,
}

impl Row {
    /// The nanoseconds that an H100 takes for `groups` tiles, each over a depth of `span`. Other GPUs are taken to
    /// differ by one factor in all.
    pub fn estimate(&self, target: &Target, groups: usize, span: usize, work: &Work) -> f64 {
        let Work { factor, sum, .. } = *work;
        let Self { tile, speed, resident, .. } = *self;
        // A compute unit's multiplications in a nanosecond.
        let rate = match (tile.has_tensor_cores, factor.size()) {
            (true, 8) => 300.0,
            (true, size) => 3600.0 / size as f64,
            (false, _) => 720.0 / sum.size() as f64,
        };
        let (each, [rows, columns]) = (groups.div_ceil(target.compute_units), tile.edges());
        let step = (rows * columns) as f64 / (rate * speed) + 0.1 * tile.passing(work) as f64;
        let busy = each as f64 * (span as f64 * step + 0.3 * (rows * columns) as f64 / resident as f64);
        let latency = 1000 + if work.is_cached { 300 } else { 900 } * span / tile.k_tile(factor) / (tile.stages - 1);
        busy.hypot((each.div_ceil(resident) * latency) as f64)
    }
}

const NVIDIA: Hardware = Hardware::Nvidia { multiplies_doubles: false };
const PLAIN: bool = false;
const TENSOR: bool = true;

const fn row(hardware: Hardware, has_tensor_cores: bool, sizes: [usize; 7], speed: f64, resident: usize) -> Row {
    let [rows, columns, down, across, deep, steps, stages] = sizes;
    let tile = Tile { has_tensor_cores, blocks: [rows, columns], warps: [down, across, deep], steps, stages };
    Row { hardware, tile, speed, resident }
}

/// All were measured on an H100. The sizes are those of `Tile`, in its order.
#[rustfmt::skip]
const ROWS: &[Row] = &[
    row(Hardware::Hopper, TENSOR, [4, 4, 2, 4, 1, 4, 3], 0.95, 1),
    row(Hardware::Hopper, TENSOR, [4, 4, 2, 2, 1, 4, 3], 0.85, 2),
    row(Hardware::Hopper, TENSOR, [4, 2, 2, 4, 1, 4, 3], 0.72, 1),
    row(Hardware::Hopper, TENSOR, [4, 2, 1, 4, 1, 4, 3], 0.58, 2),
    row(NVIDIA,           TENSOR, [4, 4, 2, 2, 1, 2, 2], 0.6,  2),
    row(NVIDIA,           TENSOR, [4, 2, 2, 2, 1, 2, 3], 0.5,  3),
    row(NVIDIA,           TENSOR, [4, 2, 2, 4, 1, 2, 2], 0.42, 2),
    row(NVIDIA,           TENSOR, [2, 2, 2, 2, 1, 2, 4], 0.4,  5),
    row(NVIDIA,           TENSOR, [2, 2, 1, 4, 1, 2, 3], 0.33, 5),
    row(NVIDIA,           TENSOR, [1, 1, 1, 4, 1, 4, 3], 0.16, 6),
    row(NVIDIA,           TENSOR, [1, 1, 1, 1, 1, 2, 2], 0.08, 24),
    row(NVIDIA,           PLAIN, [4, 2, 2, 2, 1, 8, 2],  1.0,  2),
    row(Hardware::Gpu,    PLAIN, [2, 2, 4, 2, 1, 8, 2],  0.93, 2),
    row(Hardware::Gpu,    PLAIN, [2, 2, 2, 2, 1, 16, 2], 0.92, 3),
    row(Hardware::Gpu,    PLAIN, [2, 1, 4, 1, 1, 16, 2], 0.78, 5),
    row(Hardware::Gpu,    PLAIN, [2, 2, 2, 1, 2, 8, 2],  0.78, 4),
    row(Hardware::Gpu,    PLAIN, [1, 2, 1, 1, 4, 8, 2],  0.58, 4),
    row(Hardware::Gpu,    PLAIN, [1, 1, 1, 1, 4, 8, 2],  0.47, 8),
    row(Hardware::Gpu,    PLAIN, [1, 1, 1, 1, 1, 8, 2],  0.47, 24),
];

impl Hardware {
    fn takes(self, rows_for: Self) -> bool {
        match rows_for {
            Self::Nvidia { .. } => matches!(self, Self::Hopper | Self::Nvidia { .. }),
            Self::Hopper => self == Self::Hopper,
            _ => true,
        }
    }

    pub(super) fn has_tensor_cores_for(self, factor: Scalar, sum: Scalar, summand: Summand) -> bool {
        match (factor, sum) {
            _ if !summand.is_product() => false,
            _ if !matches!(self, Self::Hopper | Self::Nvidia { .. }) => false,
            (Scalar::Double, _) => self != NVIDIA,
            (Scalar::Float, Scalar::Float) => summand == Summand::FastProduct,
            (Scalar::Char | Scalar::UChar, Scalar::Int | Scalar::UInt) => true,
            _ => dtype::is_short_float(factor) && sum == Scalar::Float,
        }
    }
}

/// What the choice of a tile depends on, beside the sizes.
pub(super) struct Work {
    pub factor: Scalar,
    pub sum: Scalar,
    pub summand: Summand,
    /// For each factor. One that is not passes through registers on its way to local memory.
    pub are_direct: [bool; 2],
    /// Whether the factors are small enough, or are read often enough, to be found in a GPU's cache.
    pub is_cached: bool,
}

/// The rows that fit a GPU.
pub(super) fn rows_for(target: &Target, work: &Work) -> Vec<&'static Row> {
    let Work { factor, sum, summand, .. } = *work;
    let has_tensor_cores = target.hardware.has_tensor_cores_for(factor, sum, summand);
    // An H100 runs what it does not report.
    let local_memory = if target.hardware == Hardware::Hopper { 224 << 10 } else { target.local_memory };
    let fits = |Row { hardware, tile, .. }: &&Row| {
        let [rows, columns] = tile.edges();
        let sums = rows * columns * tile.warps[2] * sum.size() / tile.group();
        let passing = tile.passing(work) * tile.k_tile(factor) / tile.group();
        tile.has_tensor_cores == has_tensor_cores
            && target.hardware.takes(*hardware)
            && tile.group() <= target.group
            && tile.local_memory(factor, sum) <= local_memory
            && sums + 4 * passing <= if *hardware == Hardware::Gpu { 256 } else { 512 }
    };
    ROWS.iter().filter(fits).collect()
}

impl Tile {
    pub fn block_columns(&self) -> usize {
        if self.has_tensor_cores { 16 } else { 32 }
    }

    /// Its rows and columns.
    pub fn edges(&self) -> [usize; 2] {
        [16 * self.blocks[0] * self.warps[0], self.block_columns() * self.blocks[1] * self.warps[1]]
    }

    pub fn group(&self) -> usize {
        32 * self.warps.iter().product::<usize>()
    }

    /// The elements of one step of the depth that keep tensor cores waiting, since they are not copied directly.
    fn passing(&self, work: &Work) -> usize {
        (0..2).filter(|side| self.has_tensor_cores && !work.are_direct[*side]).map(|side| self.edges()[side]).sum()
    }

    /// The depth of one step: 32 bytes for tensor cores.
    pub fn stride(&self, factor: Scalar) -> usize {
        if self.has_tensor_cores { 32 / factor.size() } else { 1 }
    }

    pub fn k_tile(&self, factor: Scalar) -> usize {
        self.stride(factor) * self.steps * self.warps[2]
    }

    /// How a factor's k_tile lies in local memory: its pitch, a further gap after each four lines, and its size. The gaps
    /// send the work-items of a warp to different banks.
    pub fn staging(&self, side: usize, factor: Scalar, is_k_major: bool, is_packed: bool) -> [usize; 3] {
        let (edge, k_tile) = (self.edges()[side], self.k_tile(factor));
        let (lines, pitch, skew) = match (self.has_tensor_cores, is_k_major) {
            (true, true) => (edge, k_tile + (16 / factor.size()).max(4), 0),
            (true, false) => (k_tile, edge + [16, 8, 8, 4][factor.size().ilog2() as usize], 0),
            (false, true) if is_packed => (k_tile, edge, (128 / k_tile).clamp(4, 16)),
            (false, _) => (k_tile, edge + if is_k_major { 4 } else { 0 }, 0),
        };
        [pitch, skew, lines * pitch + lines / 4 * skew]
    }

    /// The pitch of the sums on their way out through local memory, and the bytes that one block of each warp takes.
    pub fn spilling(&self, sum: Scalar) -> [usize; 2] {
        let pitch = self.edges()[1] + if self.has_tensor_cores { 8 } else { 4 };
        [pitch, 16 * self.warps[0] * self.warps[2] * pitch * sum.size()]
    }

    /// At most, in bytes.
    pub fn local_memory(&self, factor: Scalar, sum: Scalar) -> usize {
        let most =
            |side| [true, false].map(|is_k_major| self.staging(side, factor, is_k_major, true)[2]).into_iter().max();
        let size = if self.has_tensor_cores { factor.size() } else { sum.size() };
        (self.stages * size * [0, 1].into_iter().filter_map(most).sum::<usize>()).max(self.spilling(sum)[1])
    }
}

impl Registers {
    /// The longest stretch of the depth that a CPU copies at once.
    pub const CHUNK: usize = 384;

    /// They fill about half of the registers.
    pub(super) fn of(target: &Target, columns: usize, size: usize) -> Self {
        match (target.hardware, size) {
            (Hardware::WideCpu, 4) if columns > 16 => Self { rows: 8, vectors: 2 },
            (Hardware::WideCpu, _) => Self { rows: 8, vectors: 1 },
            (_, 8) => Self { rows: 2, vectors: 1 },
            _ => Self { rows: 6, vectors: 1 },
        }
    }

    /// The rows that are copied at once: whole vectors, and whole tiles.
    pub fn strip(&self) -> usize {
        if 16 % self.rows == 0 { 16 } else { 48 }
    }

    /// The type that a CPU multiplies in. A float holds a chunk's sum of bytes exactly, and is quicker than an integer.
    pub fn working(factor: Scalar, sum: Scalar) -> Scalar {
        match sum {
            _ if dtype::is_float(sum) => sum,
            _ if factor.size() == 1 => Scalar::Float,
            _ => dtype::unsigned(sum.size()),
        }
    }

    /// The chunk that local memory has room for.
    pub fn most_depth(&self, target: &Target, size: usize) -> usize {
        (target.local_memory / 4 / size / self.strip() / 16 * 16).saturating_sub(16).min(Self::CHUNK)
    }
}
