//! Chooses a GPU's tile, and the number of parts that K is split into, by estimating the time of each candidate.

use super::blocking::{Blocking, MAX_K_SPAN, Problem};
use super::tile::{Core, Tile};
use super::tuning::{TunedTile, Workload, tiles_for};
use crate::array::schedule::body::Body;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::{Access, Id, Value};

/// Operands with fewer bytes than this together are taken to stay in the GPU's cache.
const CACHE_BYTES: usize = 40 << 20;
/// If M and N are both at least this long, each element is read so often that it is mostly found in the cache.
const CACHED_SIDE: usize = 512;
/// Every split of K into at most this many parts is tried.
const FEW_PARTS: usize = 4;
/// The splits that give each compute unit up to this many groups are tried too.
const MAX_GROUPS_PER_UNIT: usize = 8;
/// The kernel that adds up the parts takes this many nanoseconds, and one more for every `MERGED_BYTES_PER_NS`.
const MERGE_LATENCY_NS: usize = 10_000;
const MERGED_BYTES_PER_NS: usize = 1000;
/// The bytes that are copied to local memory at once, for an operand that is direct.
const COPY_BYTES: i64 = 16;

/// A tile and a span along K, with their estimated time.
struct Choice {
    tile: Tile,
    k_span: usize,
    nanoseconds: f64,
}

/// Returns the blocking that is likely to be quickest, or `None` if no tile fits the device.
pub fn choose(mut problem: Problem, body: &Body, target: &Target) -> Option<Blocking> {
    let workload = workload_of(&problem, body);
    let mut choices = Vec::new();
    for tuned in tiles_for(target, &workload) {
        let tiles = result_tiles(&problem, &tuned.tile);
        let filling_parts = (1..=MAX_GROUPS_PER_UNIT).map(|groups| groups * target.compute_units / tiles);
        for parts in (1..=FEW_PARTS).chain(filling_parts) {
            choices.push(estimate(&problem, target, &workload, tuned, parts));
        }
    }
    let best = choices.into_iter().min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))?;

    problem.m.span = best.tile.m();
    problem.n.span = best.tile.n();
    problem.k.span = best.k_span;
    let k_tile = best.tile.k_tile(problem.operand_type);
    Some(Blocking { problem, k_tile, core: Core::Gpu(best.tile) })
}

/// Returns the number of tiles that cover the result.
fn result_tiles(problem: &Problem, tile: &Tile) -> usize {
    problem.m.length.div_ceil(tile.m()) * problem.n.length.div_ceil(tile.n()) * problem.batch.length
}

/// Estimates the time with one tile, where K is split into about `wanted_parts`.
fn estimate(problem: &Problem, target: &Target, workload: &Workload, tuned: &TunedTile, wanted_parts: usize) -> Choice {
    let tile = tuned.tile;
    let k = problem.k.length;
    let fewest_parts = k.div_ceil(MAX_K_SPAN);
    let k_span = k.div_ceil(wanted_parts.max(fewest_parts)).next_multiple_of(tile.k_tile(problem.operand_type));
    let parts = k.div_ceil(k_span);

    let groups = result_tiles(problem, &tile) * parts;
    let mut nanoseconds = tuned.estimate(target, groups, k_span, workload);
    if parts > 1 {
        let results = problem.batch.length * problem.m.length * problem.n.length;
        let partial_bytes = parts * results * problem.sum_type.size();
        nanoseconds += (MERGE_LATENCY_NS + partial_bytes / MERGED_BYTES_PER_NS) as f64;
    }
    Choice { tile, k_span, nanoseconds }
}

fn workload_of(problem: &Problem, body: &Body) -> Workload {
    let Problem { m, n, k, batch, .. } = problem;
    let operand_elements = batch.length.saturating_mul(k.length).saturating_mul(m.length + n.length);
    let fits_cache = operand_elements < CACHE_BYTES / problem.operand_type.size();
    Workload {
        operand_type: problem.operand_type,
        sum_type: problem.sum_type,
        summand: problem.summand,
        is_a_direct: seems_direct(body, problem.a.value),
        is_b_direct: seems_direct(body, problem.b.value),
        is_cached: fits_cache || m.length.min(n.length) >= CACHED_SIDE,
    }
}

/// Predicts `MatmulOperand::is_direct`, which is only known after lowering. The operand must be a load with one stride
/// of 1, and all of its other strides must keep the alignment.
fn seems_direct(body: &Body, operand: Id) -> bool {
    let Value::Load(_, at, Access::Uniform) = &body.values[operand] else { return false };
    let element_bytes = body.dtypes[operand].size() as i64;
    let strides = at.terms.iter().map(|term| term.coefficient);
    let unaligned: Vec<_> = strides.filter(|stride| stride * element_bytes % COPY_BYTES != 0).collect();
    unaligned == [1]
}
