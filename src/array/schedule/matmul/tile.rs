//! The geometry of a matmul's innermost loops: a GPU's tile with its layout in local memory, and a CPU's registers.
//! Both the scheduler and the code generator take their numbers from here.

use crate::array::ir::dtype;
use crate::array::schedule::target::{Hardware, Target};
use crate::types::Scalar;

/// The work-items in a warp.
const WARP: usize = 32;
/// The rows in one of a warp's blocks.
const BLOCK_ROWS: usize = 16;
/// The bytes along K that tensor cores take in one step.
const TENSOR_STEP_BYTES: usize = 32;

/// The code that multiplies one block of a matmul.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Core {
    Gpu(Tile),
    Cpu(Registers),
}

/// One of a matmul's operands. A is M by K, and B is K by N.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    A,
    B,
}

/// The results that a GPU's group computes. The group is divided into warps, and a warp's share into blocks.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Tile {
    pub has_tensor_cores: bool,
    /// The blocks of one warp along M and along N. A block has 16 rows and `block_columns` columns.
    pub blocks_m: usize,
    pub blocks_n: usize,
    /// The warps of the group along M, N and K.
    pub warps_m: usize,
    pub warps_n: usize,
    pub warps_k: usize,
    /// The steps that a warp takes through one K tile.
    pub steps: usize,
    /// The number of K tiles that local memory holds at once.
    pub stages: usize,
}

/// How one K tile of an operand lies in local memory, counted in elements. Its padding sends the work-items of a warp to
/// different banks.
pub struct Staging {
    /// The distance from one line to the next.
    pub pitch: usize,
    /// A further gap after every four lines.
    pub skew: usize,
    /// The size of the whole tile.
    pub size: usize,
}

/// How the finished sums lie in local memory, on their way to the epilogue.
pub struct Spilling {
    /// The distance from one row to the next, in elements.
    pub pitch: usize,
    /// The bytes for one row of blocks from every warp.
    pub block_bytes: usize,
}

impl Tile {
    pub fn block_columns(&self) -> usize {
        if self.has_tensor_cores { 16 } else { 32 }
    }

    /// Returns the tile's rows.
    pub fn m(&self) -> usize {
        BLOCK_ROWS * self.blocks_m * self.warps_m
    }

    /// Returns the tile's columns.
    pub fn n(&self) -> usize {
        self.block_columns() * self.blocks_n * self.warps_n
    }

    /// Returns the tile's extent in an operand: M for A, and N for B.
    pub fn extent(&self, side: Side) -> usize {
        match side {
            Side::A => self.m(),
            Side::B => self.n(),
        }
    }

    /// Returns the number of work-items in the group.
    pub fn group(&self) -> usize {
        WARP * self.warps_m * self.warps_n * self.warps_k
    }

    /// Returns the elements along K that a warp multiplies in one step.
    pub fn k_step(&self, operand_type: Scalar) -> usize {
        if self.has_tensor_cores { TENSOR_STEP_BYTES / operand_type.size() } else { 1 }
    }

    /// Returns the elements along K that go through local memory at once.
    pub fn k_tile(&self, operand_type: Scalar) -> usize {
        self.k_step(operand_type) * self.steps * self.warps_k
    }

    /// Lays out one K tile of an operand. Only tensor cores keep a K-major operand that way; in all other cases a line
    /// runs along M or N.
    pub fn staging(&self, side: Side, operand_type: Scalar, is_k_major: bool, is_packed: bool) -> Staging {
        let extent = self.extent(side);
        let k_tile = self.k_tile(operand_type);
        if self.has_tensor_cores && is_k_major {
            let padding = (16 / operand_type.size()).max(4);
            return Staging::new(extent, k_tile + padding, 0);
        }
        if self.has_tensor_cores {
            let padding = match operand_type.size() {
                1 => 16,
                2 | 4 => 8,
                _ => 4,
            };
            return Staging::new(k_tile, extent + padding, 0);
        }
        if is_k_major && is_packed {
            let skew = (128 / k_tile).clamp(4, 16);
            return Staging::new(k_tile, extent, skew);
        }
        let padding = if is_k_major { 4 } else { 0 };
        Staging::new(k_tile, extent + padding, 0)
    }

    /// Lays out the finished sums.
    pub fn spilling(&self, sum_type: Scalar) -> Spilling {
        let padding = if self.has_tensor_cores { 8 } else { 4 };
        let pitch = self.n() + padding;
        let rows = BLOCK_ROWS * self.warps_m * self.warps_k;
        Spilling { pitch, block_bytes: rows * pitch * sum_type.size() }
    }

    /// Returns the most bytes of local memory that the tile needs, whichever way its operands lie.
    pub fn local_memory(&self, operand_type: Scalar, sum_type: Scalar) -> usize {
        let mut stage_elements = 0;
        for side in [Side::A, Side::B] {
            let k_major = self.staging(side, operand_type, true, true);
            let other = self.staging(side, operand_type, false, true);
            stage_elements += k_major.size.max(other.size);
        }
        let staged_type = if self.has_tensor_cores { operand_type } else { sum_type };
        let operand_bytes = self.stages * stage_elements * staged_type.size();
        // The sums reuse the operands' memory.
        operand_bytes.max(self.spilling(sum_type).block_bytes)
    }
}

impl Staging {
    fn new(lines: usize, pitch: usize, skew: usize) -> Self {
        Self { pitch, skew, size: lines * pitch + lines / 4 * skew }
    }
}

/// The block of sums that a CPU keeps in registers.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Registers {
    pub rows: usize,
    /// The vectors in each row.
    pub vectors: usize,
}

impl Registers {
    /// The lanes of a CPU's vectors in a matmul.
    pub const LANES: usize = 16;
    /// The longest K tile that a CPU copies at once.
    const MAX_K_TILE: usize = 384;

    /// Chooses a block that fills about half of the registers. `n` is the matmul's N.
    pub(super) fn of(target: &Target, n: usize, element_size: usize) -> Self {
        if target.hardware == Hardware::WideCpu {
            let vectors = if element_size == 4 && n > Self::LANES { 2 } else { 1 };
            return Self { rows: 8, vectors };
        }
        let rows = if element_size == 8 { 2 } else { 6 };
        Self { rows, vectors: 1 }
    }

    pub fn columns(&self) -> usize {
        Self::LANES * self.vectors
    }

    /// Returns the rows of A that are copied at once. They make both whole vectors and whole blocks.
    pub fn strip(&self) -> usize {
        if Self::LANES.is_multiple_of(self.rows) { Self::LANES } else { 3 * Self::LANES }
    }

    /// Returns the type that a CPU multiplies in.
    pub fn working_type(operand_type: Scalar, sum_type: Scalar) -> Scalar {
        if dtype::is_float(sum_type) {
            sum_type
        } else if operand_type.size() == 1 {
            // A float holds the sum of one K tile of bytes exactly, and is quicker than an integer.
            Scalar::Float
        } else {
            dtype::unsigned(sum_type.size())
        }
    }

    /// Returns the longest K tile for which a strip of A fits in a quarter of local memory. Each of its rows is whole
    /// vectors, and is padded by one more.
    pub fn max_k_tile(&self, target: &Target, element_size: usize) -> usize {
        let row_elements = target.local_memory / 4 / element_size / self.strip();
        let row_vectors = row_elements / Self::LANES;
        (row_vectors.saturating_sub(1) * Self::LANES).min(Self::MAX_K_TILE)
    }
}
