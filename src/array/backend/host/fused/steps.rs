//! A plan: what a machine does for each tile.

use host_kernels::Kernel;
use host_kernels::index::Function;
use host_kernels::reduce::{DotRows, Reducer};
use host_kernels::scan::Scanner;
use smallvec::SmallVec;

/// The number of a register, which holds one value for a tile.
pub type Register = usize;
/// The registers of the parts of a reduction's state.
pub type State = SmallVec<[Register; 3]>;

/// The counters of a plan, as positions in its arrays. A tile's rows run along `X`, and follow each other along `Y`.
pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;
/// The part of a split reduction.
pub const PART: usize = 3;

/// The directions in which a value changes within a tile. A register holds no more than that: a whole tile, one row, one
/// column or one value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub along_x: bool,
    pub along_y: bool,
}

impl Extent {
    pub const UNIFORM: Self = Self { along_x: false, along_y: false };
    pub const ROW: Self = Self { along_x: true, along_y: false };
    pub const COLUMN: Self = Self { along_x: false, along_y: true };

    pub fn union(self, other: Self) -> Self {
        Self { along_x: self.along_x || other.along_x, along_y: self.along_y || other.along_y }
    }

    /// Returns the width and the height of such a value, in a tile of this size.
    #[inline]
    pub fn size(self, [width, height]: [usize; 2]) -> [usize; 2] {
        [if self.along_x { width } else { 1 }, if self.along_y { height } else { 1 }]
    }

    #[inline]
    pub fn count(self, tile: [usize; 2]) -> usize {
        let [width, height] = self.size(tile);
        width * height
    }
}

/// An index expression, with its terms sorted by how they are kept. Each term has a coefficient.
#[derive(Clone, Default)]
pub struct Address {
    pub extent: Extent,
    pub offset: i64,
    /// The coefficient of each counter.
    pub counters: [i64; 4],
    /// Registers with one index.
    pub uniform: Vec<(Register, i64)>,
    /// Registers with an index for each row.
    pub columns: Vec<(Register, i64)>,
    /// Lists of runs, which serve every row.
    pub runs: Vec<(usize, i64)>,
    /// Registers with an index for each element of a row, or of the tile.
    pub lists: Vec<(Register, Extent, i64)>,
}

impl Address {
    fn registers(&self) -> impl Iterator<Item = Register> {
        let short = self.uniform.iter().chain(&self.columns).map(|(register, _)| *register);
        short.chain(self.lists.iter().map(|(register, ..)| *register))
    }
}

/// The states of a reduction that runs over many tiles.
#[derive(Clone)]
pub struct Accumulator {
    pub number: usize,
    pub reducer: Reducer,
    pub extent: Extent,
    /// The bytes of each part.
    pub sizes: SmallVec<[usize; 3]>,
    /// Each level collects a few of the level before it, so that a long sum of floats rounds little.
    pub levels: Vec<State>,
}

#[derive(Clone)]
pub enum Step {
    /// Fills a chunk with a slot's constant.
    Constant {
        out: Register,
        slot: usize,
        size: usize,
    },
    /// Where the elements are contiguous, this only points the register at them.
    Load {
        out: Register,
        slot: usize,
        at: Address,
    },
    /// Points a register at the place where it will be stored, if the next step can write there directly.
    Aim {
        register: Register,
        slot: usize,
        at: Address,
    },
    Store {
        from: Register,
        slot: usize,
        at: Address,
    },
    /// Lists an address's indexes, or a function of each.
    Index {
        out: Register,
        at: Address,
        function: Option<Function>,
    },
    /// Computes a function of an address that is only runs, into the list of runs with the number `out`.
    IndexRuns {
        out: usize,
        at: Address,
        function: Function,
    },
    /// Writes out a list of runs of 0 and 1 as bools.
    Mask {
        out: Register,
        runs: usize,
    },
    /// Repeats a value to fill a larger extent. If both are uniform, it fills a chunk.
    Spread {
        out: Register,
        from: Register,
        size: usize,
        extents: [Extent; 2],
    },
    /// Each operand tells whether it is uniform.
    Map {
        out: Register,
        kernel: Kernel,
        operands: SmallVec<[(Register, bool); 4]>,
        extent: Extent,
    },
    ReduceRows {
        out: State,
        from: State,
        reducer: Reducer,
    },
    /// Sums the products along each row. Each factor tells whether it is a single row that serves for all.
    DotRows {
        out: Register,
        factors: [(Register, bool); 2],
        kernel: DotRows,
    },
    Accumulate {
        from: State,
        into: Accumulator,
    },
    /// Merges all of an accumulator into the first row of its first level, and leaves it empty.
    Finish(Accumulator),
    Scan {
        out: Register,
        from: Register,
        carries: Register,
        scanner: Scanner,
    },
    /// Runs some steps for each tile along the reduced counter.
    Pass(Vec<Step>),
}

impl Step {
    /// Returns the registers that it reads or writes, apart from those of a pass's own steps.
    pub fn registers(&self) -> Vec<Register> {
        match self {
            Self::Constant { out, .. } | Self::Mask { out, .. } => vec![*out],
            Self::Load { out: register, at, .. }
            | Self::Aim { register, at, .. }
            | Self::Store { from: register, at, .. }
            | Self::Index { out: register, at, .. } => at.registers().chain([*register]).collect(),
            Self::IndexRuns { at, .. } => at.registers().collect(),
            Self::Spread { out, from, .. } => vec![*out, *from],
            Self::Map { out, operands, .. } => operands.iter().map(|(register, _)| *register).chain([*out]).collect(),
            Self::ReduceRows { out, from, .. } => [&out[..], from].concat(),
            Self::DotRows { out, factors: [(a, _), (b, _)], .. } => vec![*out, *a, *b],
            Self::Accumulate { from, into } => into.levels.iter().flatten().chain(from).copied().collect(),
            Self::Finish(accumulator) => accumulator.levels.iter().flatten().copied().collect(),
            Self::Scan { out, from, carries, .. } => vec![*out, *from, *carries],
            Self::Pass(_) => Vec::new(),
        }
    }
}

/// How a plan's counters are divided into tiles.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The length of each counter.
    pub lengths: [usize; 4],
    /// The width and the height of a whole tile.
    pub tile: [usize; 2],
    /// The counter that reductions and scans run along, which is `X` or `Y`.
    pub reduced: Option<usize>,
}

impl Grid {
    /// Returns the number of tiles along a counter.
    pub fn tiles(&self, counter: usize) -> usize {
        self.lengths[counter].div_ceil(self.tile.get(counter).copied().unwrap_or(1))
    }

    /// Returns the number of tiles in one pass of one part.
    pub fn tiles_in_pass(&self) -> usize {
        self.reduced.map_or(1, |counter| self.tiles(counter).div_ceil(self.lengths[PART]))
    }

    /// Returns for each counter how many tiles there are outside of the passes.
    pub fn outer_tiles(&self) -> [usize; 4] {
        [X, Y, Z, PART].map(|counter| if self.reduced == Some(counter) { 1 } else { self.tiles(counter) })
    }
}

pub struct Plan {
    pub grid: Grid,
    /// The steps that give the same for every tile. A machine runs them once.
    pub setup: Vec<Step>,
    pub steps: Vec<Step>,
    /// Where each register starts in a machine's memory, and the size of that.
    pub offsets: Vec<usize>,
    pub bytes: usize,
    pub run_lists: usize,
    pub accumulators: usize,
    /// About how long one outer tile takes, with its passes.
    pub nanoseconds: usize,
}
