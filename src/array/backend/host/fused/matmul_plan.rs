//! Plans a body with a matmul, which multiplies A, of M by K, with B, of K by N.
//!
//! The result is cut into blocks. An operand that lies evenly in memory is read from there, and any other is first
//! computed into a block of its own. A last plan, the epilogue, computes all that follows from a block of sums.

use super::matmul_type::{float_for, push_factor, suits_shorts};
use super::planner::Planner;
use super::slots::SlotTable;
use super::steps::{Grid, Plan};
use super::tiling::tile_elements;
use crate::array::ir::{Function, Summand};
use crate::array::schedule::{Access, Affine, Body, Id, Split, Store, Value, in_memory_order};
use crate::types::Scalar;
use smallvec::smallvec;

/// The slots of a task's own blocks, which no program has.
pub const BLOCK_SLOTS: [usize; 3] = [usize::MAX, usize::MAX - 1, usize::MAX - 2];

/// With no more multiplications in each product than this, an ordinary reduction is quicker.
const TINY_PRODUCT: usize = 512;
/// The longest sides of a block, and the most of K that is packed at once.
const MAX_BLOCK: [usize; 3] = [256, 512, 512];
/// Blocks are made smaller until there are this many tasks, unless a task would have fewer multiplications than this.
const WANTED_TASKS: usize = 8;
const MIN_TASK: usize = 1 << 19;
/// The shortest sides to make a block for the sake of more tasks.
const MIN_SIDE: usize = 64;
/// So few rows of one operand meet the other as it streams by.
const FEW_ROWS: usize = 64;
/// The shortest part of a split K.
const MIN_PART: usize = 2048;

/// The positions of the sizes in the arrays here.
pub const M: usize = 0;
pub const N: usize = 1;
pub const K: usize = 2;
pub const BATCH: usize = 3;

/// A matmul's loops, and how its work is divided.
pub struct Blocking {
    /// The loops of M, N, K and the batch.
    loops: [Vec<Id>; 4],
    operands: [Id; 2],
    sum: Id,
    pub summand: Summand,
    /// The type that is multiplied: floats or doubles, by faer, or shorts.
    pub dtype: Scalar,
    pub lengths: [usize; 4],
    /// The sides of a block along M, N and K.
    pub block: [usize; 3],
    /// The number of parts of K.
    pub parts: usize,
}

pub enum Factor {
    /// It is read where it is. `strides` are those of its side, M or N, and of K.
    Direct { slot: usize, offset: i64, strides: [usize; 2], batch: Vec<(usize, i64)> },
    /// A plan writes a block of it, whose rows run along K if `is_k_major`.
    Packed { plan: Plan, slot: usize, is_k_major: bool },
}

pub struct MatmulPlan {
    pub blocking: Blocking,
    /// A and B.
    pub factors: [Factor; 2],
    pub epilogue: Plan,
    /// The slot from which the epilogue reads the sums.
    pub sums_slot: usize,
}

impl Blocking {
    /// Returns `None` if the body has no matmul, or one that is better computed as an ordinary reduction.
    pub fn of(body: &Body) -> Option<Self> {
        let matmul = body.matmul()?;
        let mut operands = matmul.operands;
        let needs = operands.map(|operand| body.needed([operand]));
        let mut loops = [Vec::new(), Vec::new(), body.reduced.clone(), Vec::new()];
        let mut innermost = N;
        for id in in_memory_order(&body.kept, &body.stores[0].at) {
            let side = (0..2).find(|side| !needs[1 - side][id]).unwrap_or(BATCH);
            loops[side].push(id);
            innermost = if side == BATCH { innermost } else { side };
        }
        // The rows of a block run along the result's memory, unless that makes faer transpose a long operand for only a
        // few rows of the other.
        let outer = 1 - innermost;
        let [short, long] = [outer, innermost].map(|side| body.iterations(&loops[side]));
        let is_streamed =
            short <= FEW_ROWS && long >= 4 * short && is_k_major(body, operands[innermost], &loops[innermost]);
        if (innermost == M) != is_streamed {
            loops.swap(M, N);
            operands.swap(M, N);
        }

        let lengths = loops.each_ref().map(|loops| body.iterations(loops));
        let [m, n, k, _] = lengths;
        if m == 1 || n == 1 || m.saturating_mul(n).saturating_mul(k) <= TINY_PRODUCT {
            return None;
        }
        let dtype = if matmul.summand.is_product() && suits_shorts(body, operands, lengths) {
            Scalar::Short
        } else {
            float_for(body.dtypes[matmul.operands[0]], body.dtypes[matmul.id], k)?
        };
        let mut blocking = Self {
            loops,
            operands,
            sum: matmul.id,
            summand: matmul.summand,
            dtype,
            lengths,
            block: [m, n, k],
            parts: 1,
        };
        blocking.divide();
        Some(blocking)
    }

    /// Chooses the blocks by the sizes alone, so that the sums are the same on any number of threads.
    fn divide(&mut self) {
        let [m, n, k, _] = self.lengths;
        // A thin product has room for a longer block.
        let longest_m = MAX_BLOCK[M] * (MAX_BLOCK[N] / n.max(k).max(32)).max(1);
        let longest_n = MAX_BLOCK[N] * (MAX_BLOCK[M] / m.max(k).max(32)).max(1);
        self.block = [even_side(m, longest_m), even_side(n, longest_n), k];
        while self.tasks() < WANTED_TASKS && self.block.iter().product::<usize>() >= 2 * MIN_TASK {
            let side = if self.block[M] > self.block[N] { M } else { N };
            if self.block[side] < 2 * MIN_SIDE {
                break;
            }
            self.block[side] = even_side(self.lengths[side], self.block[side].div_ceil(2));
        }
        // A second thread is worth more than long sides.
        if self.tasks() == 1
            && k < 2 * MIN_PART
            && self.block.iter().product::<usize>() >= 2 * MIN_TASK
            && m.max(n) >= MIN_SIDE
        {
            let side = if m > n { M } else { N };
            self.block[side] = self.lengths[side].div_ceil(2).next_multiple_of(8);
        }
        let wanted_parts = (4 * WANTED_TASKS / self.tasks()).min(k / MIN_PART);
        if self.tasks() < WANTED_TASKS && wanted_parts > 1 {
            self.parts = k.div_ceil(k.div_ceil(wanted_parts));
        }
        self.block[K] = self.part_length();
    }

    /// The type of a block's sums.
    pub fn sum_dtype(&self) -> Scalar {
        if self.dtype == Scalar::Short { Scalar::Int } else { self.dtype }
    }

    pub fn part_length(&self) -> usize {
        self.lengths[K].div_ceil(self.parts)
    }

    /// Returns the number of blocks along M or N.
    pub fn blocks(&self, side: usize) -> usize {
        self.lengths[side].div_ceil(self.block[side])
    }

    pub fn tasks(&self) -> usize {
        self.blocks(M) * self.blocks(N) * self.lengths[BATCH] * self.parts
    }

    pub fn split(&self) -> Split {
        let inner = [&self.loops[BATCH][..], &self.loops[M], &self.loops[N]].concat();
        Split { parts: self.parts, outer: Vec::new(), inner, deferred: Vec::new() }
    }

    /// Describes an operand that is a plain load of faer's type, with one stride for its side and one for K.
    fn direct_factor(&self, body: &Body, side: usize, slots: &mut SlotTable) -> Option<Factor> {
        let operand = self.operands[side];
        let Value::Load(slot, at, _) = &body.values[operand] else { return None };
        let has_only_loops = at.variables().all(|id| matches!(body.values[id], Value::Loop(_)));
        let stride_of = |loops: &[Id]| {
            let is_even = loops.windows(2).all(|pair| body.is_contiguous(at, pair[0], pair[1]));
            usize::try_from(at.coefficient(*loops.last()?)).ok().filter(|stride| is_even && *stride > 0)
        };
        let strides = [stride_of(&self.loops[side])?, stride_of(&self.loops[K])?];
        if !has_only_loops || !strides.contains(&1) || body.dtypes[operand] != self.dtype {
            return None;
        }
        let batch = self.loops[BATCH].iter().map(|id| (body.length(*id), at.coefficient(*id))).collect();
        let slot = slots.position(*slot, body.dtypes[operand].size(), false);
        Some(Factor::Direct { slot, offset: at.offset, strides, batch })
    }
}

/// Whether an operand's memory runs along K more closely than along the loops of its side.
fn is_k_major(body: &Body, operand: Id, side: &[Id]) -> bool {
    let loads = body.main_loads([operand]);
    let Some(at) = loads.first() else { return false };
    let stride = |loops: &[Id]| {
        let id = loops.last().filter(|id| at.uses(**id));
        id.map_or(u64::MAX, |id| at.coefficient(*id).unsigned_abs())
    };
    stride(&body.reduced) < stride(side)
}

/// Divides `length` into as few pieces of about `most` as it can. The pieces fill whole vectors.
fn even_side(length: usize, most: usize) -> usize {
    length.div_ceil(length.div_ceil(most)).next_multiple_of(32).min(length)
}

impl MatmulPlan {
    /// Plans a body. If it is the first half of a split one, `part` is the counter of the parts.
    pub fn new(mut body: Body, mut blocking: Blocking, part: Option<Id>, slots: &mut SlotTable) -> Self {
        let dtype = blocking.sum_dtype();
        // Our own loop for distances takes B only as a block whose rows run along N.
        let is_free = |side: usize| side == M || blocking.summand.is_product();
        let direct = [M, N].map(|side| is_free(side).then(|| blocking.direct_factor(&body, side, slots)).flatten());
        let mut is_k_major =
            [M, N].map(|side| is_free(side) && is_k_major(&body, blocking.operands[side], &blocking.loops[side]));
        // And that for shorts takes A only as a block whose rows run along K.
        is_k_major[M] |= blocking.dtype == Scalar::Short;
        if direct.iter().any(Option::is_none) {
            blocking.block[K] = even_side(blocking.block[K], MAX_BLOCK[K]);
        } else if blocking.lengths[M] <= FEW_ROWS && blocking.block[N] >= MAX_BLOCK[N] / 2 && !is_k_major[N] {
            // faer goes down all rows of B for a few columns at a time, and a cache can prefetch only so many rows.
            blocking.block[K] = blocking.block[K].min(32);
        }
        let counters = body.flatten(blocking.loops.each_ref().map(|loops| &loops[..]));
        let part = part.unwrap_or_else(|| body.add_loop(1));
        let blocks = Blocks { blocking: &blocking, counters, part };

        let mut sides = [M, N].into_iter();
        let factors = direct.map(|factor| {
            let side = sides.next().expect("there are two");
            factor.unwrap_or_else(|| blocks.packed_factor(body.clone(), side, is_k_major[side], slots))
        });

        let mut sums = body.push(Value::Load(BLOCK_SLOTS[K], blocks.address([N, M]), Access::Uniform), dtype);
        if dtype == Scalar::Double && dtype != body.dtypes[blocking.sum] {
            // A narrower sum wraps around, which a cast from floats would not.
            sums = body.push(Value::Map(Function::Cast, smallvec![sums]), Scalar::Long);
        }
        for value in &mut body.values {
            if matches!(value, Value::State(reduction, _) if *reduction == blocking.sum) {
                *value = Value::Map(Function::Cast, smallvec![sums]);
            }
        }
        let epilogue = blocks.plan(&body, [N, M], slots);
        let sums_slot = slots.position(BLOCK_SLOTS[K], dtype.size(), false);
        Self { blocking, factors, epilogue, sums_slot }
    }
}

/// What the plans for a matmul's blocks have in common. `sides` are those along a block's rows, and across them.
struct Blocks<'a> {
    blocking: &'a Blocking,
    /// The counters of M, N, K and the batch.
    counters: [Id; 4],
    part: Id,
}

impl Blocks<'_> {
    /// Returns the address in a block, as if the block began at the matrix's first element.
    fn address(&self, [x, y]: [usize; 2]) -> Affine {
        Affine::variable(self.counters[x]).plus(&Affine::variable(self.counters[y]), self.blocking.block[x] as i64)
    }

    fn plan(&self, body: &Body, [x, y]: [usize; 2], slots: &mut SlotTable) -> Plan {
        let Blocking { lengths, block, parts, .. } = self.blocking;
        let elements = tile_elements(body);
        let width = block[x].min(elements);
        let tile = [width, (elements / width).clamp(1, block[y])];
        let grid = Grid { lengths: [lengths[x], lengths[y], lengths[BATCH], *parts], tile, reduced: None };
        let counters = [self.counters[x], self.counters[y], self.counters[BATCH], self.part];
        Planner::new(body, counters, grid, slots).finish()
    }

    fn packed_factor(&self, mut body: Body, side: usize, is_k_major: bool, slots: &mut SlotTable) -> Factor {
        let sides = if is_k_major { [K, side] } else { [side, K] };
        let dtype = self.blocking.dtype;
        let value = push_factor(&mut body, self.blocking.operands[side], dtype);
        body.stores = vec![Store { slot: BLOCK_SLOTS[side], at: self.address(sides), value, is_inner: false }];
        let plan = self.plan(&body, sides, slots);
        Factor::Packed { plan, slot: slots.position(BLOCK_SLOTS[side], dtype.size(), true), is_k_major }
    }
}
