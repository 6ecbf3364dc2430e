//! Sorts the loops of a matmul into M, N, K and the batch, and decides which of its operands is A and which is B.

use super::blocking::{Blocking, Operand, Problem};
use super::cpu_blocking;
use super::gpu_blocking;
use crate::array::schedule::body::{Body, in_memory_order};
use crate::array::schedule::dimension::Dimension;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::Id;

/// A side of the result that is no longer than this fills a GPU's vectors too poorly to be N.
const SHORT_GPU_SIDE: usize = 16;
/// The same limit for a CPU.
const SHORT_CPU_SIDE: usize = 11;
/// A CPU streams the longer side's operand only if the shorter side is at most this long.
const MAX_STREAMED_N: usize = 32;
/// The longer side and K must also be at least this long.
const MIN_STREAMED_LENGTH: usize = 64;
/// An operand is worth reading along K if its runs have this many elements.
const MIN_K_RUN: usize = 8;

/// An operand with its side of the result, which becomes M or N.
struct Candidate {
    operand: Operand,
    side: Dimension,
}

impl Blocking {
    /// Returns `None` if the body has no matmul, or one that is better computed as an ordinary reduction.
    pub fn of(body: &Body, target: &Target) -> Option<Self> {
        if !target.has_vectors || !target.has_long_loops {
            return None;
        }
        let problem = classify(body, target)?;
        if target.is_gpu { gpu_blocking::choose(problem, body, target) } else { cpu_blocking::choose(problem, target) }
    }
}

/// Sorts the loops. Returns `None` if the body has no matmul, or if one operand is just a vector.
fn classify(body: &Body, target: &Target) -> Option<Problem> {
    let matmul = body.matmul()?;
    let [first, second] = matmul.operands;
    let first_needs = body.needed([first]);
    let second_needs = body.needed([second]);

    let mut first_loops = Vec::new();
    let mut second_loops = Vec::new();
    let mut batch_loops = Vec::new();
    let mut is_first_innermost = false;
    for id in in_memory_order(&body.kept, &body.stores[0].at) {
        if !second_needs[id] {
            first_loops.push(id);
            is_first_innermost = true;
        } else if !first_needs[id] {
            second_loops.push(id);
            is_first_innermost = false;
        } else {
            batch_loops.push(id);
        }
    }
    let first = Candidate::new(body, first, &first_loops);
    let second = Candidate::new(body, second, &second_loops);
    if first.side.length == 1 || second.side.length == 1 {
        return None;
    }

    let k = Dimension::new(body, &body.reduced);
    let streams_rows = !target.is_gpu && suits_streaming(&first, &second, k.length);
    // The inner side is the one that runs along the result's memory. It becomes N, unless the matmul is transposed.
    let (outer, inner) = if is_first_innermost { (second, first) } else { (first, second) };
    let is_transposed = if streams_rows {
        outer.side.length < inner.side.length
    } else {
        let short_side = if target.is_gpu { SHORT_GPU_SIDE } else { SHORT_CPU_SIDE };
        inner.side.length < outer.side.length && inner.side.length <= short_side
    };
    let (a, b) = if is_transposed { (inner, outer) } else { (outer, inner) };

    Some(Problem {
        m: a.side,
        n: b.side,
        k,
        batch: Dimension::new(body, &batch_loops),
        a: a.operand,
        b: b.operand,
        operand_type: body.dtypes[a.operand.value],
        sum_type: body.dtypes[matmul.id],
        summand: matmul.summand,
        is_transposed,
        streams_rows,
    })
}

impl Candidate {
    fn new(body: &Body, value: Id, loops: &[Id]) -> Self {
        let operand = Operand { value, is_k_major: is_k_major(body, value, loops) };
        Self { operand, side: Dimension::new(body, loops) }
    }
}

/// Whether a CPU should make the longer side M, whatever the result's layout. As B, a long K-major operand would have to
/// be transposed, and that takes longer than its few multiplications with a short side.
fn suits_streaming(first: &Candidate, second: &Candidate, k: usize) -> bool {
    let (long, short) = if first.side.length > second.side.length { (first, second) } else { (second, first) };
    short.side.length <= MAX_STREAMED_N && long.side.length.min(k) >= MIN_STREAMED_LENGTH && long.operand.is_k_major
}

/// Whether an operand's memory runs along K and not along `side_loops`, in runs that are worth reading that way.
fn is_k_major(body: &Body, operand: Id, side_loops: &[Id]) -> bool {
    let loads = body.main_loads([operand]);
    let Some(at) = loads.first() else { return false };
    let Some(&k_loop) = body.reduced.last() else { return false };

    // A loop that the address does not use counts as having the largest stride.
    let stride = |id: Id| if at.uses(id) { at.coefficient(id).unsigned_abs() } else { u64::MAX };
    let has_smallest_stride = side_loops.iter().all(|id| stride(k_loop) < stride(*id));
    let is_k_contiguous = body.reduced.windows(2).all(|pair| body.is_contiguous(at, pair[0], pair[1]));
    has_smallest_stride && (body.length(k_loop) >= MIN_K_RUN || is_k_contiguous)
}
