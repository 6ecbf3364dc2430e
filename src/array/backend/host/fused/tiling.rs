//! Chooses which of a body's loops run along a tile's rows, which across them, and how large a tile is.

use super::steps::{Grid, X, Y};
use crate::array::ir::{ElementwiseOp, Function, dtype};
use crate::array::schedule::{Affine, Body, Id, Split, Value, in_memory_order};

/// The bytes of a tile in the body's widest type. A few such registers fit the first cache.
const TILE_BYTES: usize = 4096;
/// A reduced row of up to this many tiles stays in one piece, so that nothing in it is computed twice.
const MAX_WHOLE_ROW: usize = 4;
/// A sum of products of loads reads its tile in place, and fills no register. So that tile can be this much larger.
const PRODUCT_TILES: usize = 4;
/// With fewer elements than this, a tile's steps take longer to start than to run.
const SMALL_TILE: usize = 128;
/// The width of a tile that transposes.
const TRANSPOSING_WIDTH: usize = 32;
/// Reductions are split so that there are about this many tasks, however many threads there are.
const WANTED_TASKS: usize = 32;
/// The fewest elements in a part of a split reduction.
const MIN_PART: usize = 1 << 16;

pub struct Tiling {
    /// The loops that are merged into each of `X`, `Y` and `Z`, outermost first.
    pub loops: [Vec<Id>; 3],
    pub grid: Grid,
}

impl Tiling {
    pub fn of(body: &Body) -> Self {
        let elements = tile_elements(body);
        let loads = body.main_loads(body.stored_values());
        let is_reducing = body.live().any(|(_, value)| matches!(value, Value::Reduce(..) | Value::Scan(..)));
        if is_reducing { Self::of_reduction(body, &loads, elements) } else { Self::of_map(body, &loads, elements) }
    }

    /// Makes a tiling whose tiles have about `elements`, and are no wider than `max_width`.
    fn new(body: &Body, loops: [Vec<Id>; 3], reduced: Option<usize>, elements: usize, max_width: usize) -> Self {
        let [x, y, z] = loops.each_ref().map(|loops| body.iterations(loops));
        let width = if x <= max_width { x } else { max_width.min(elements) };
        // A row that is reduced in pieces has one state, so it is alone in its tile.
        let height = if reduced == Some(X) && width < x { 1 } else { (elements / width).clamp(1, y) };
        Self { loops, grid: Grid { lengths: [x, y, z, 1], tile: [width, height], reduced } }
    }

    fn of_map(body: &Body, loads: &[Affine], elements: usize) -> Self {
        let mut rest = in_memory_order(&body.all_loops(), &body.stores[0].at);
        let x = take_contiguous(body, &mut rest);
        let width = body.iterations(&x);

        // If a load runs along another loop than the store does, a tile takes a square of both.
        let across =
            loads.iter().filter_map(|at| innermost(at, &[&rest[..], &x].concat())).find(|id| rest.contains(id));
        let is_read_across = |at: &Affine| x.last().is_some_and(|id| at.coefficient(*id).abs() > 4);
        if let Some(across) = across
            && loads.iter().any(is_read_across)
            && width.min(TRANSPOSING_WIDTH) * body.length(across) >= SMALL_TILE
        {
            rest.retain(|id| *id != across);
            let max_width = TRANSPOSING_WIDTH.max(elements / body.length(across));
            return Self::new(body, [x, vec![across], rest], None, elements, max_width);
        }

        let mut y = take_contiguous(body, &mut rest);
        if width * body.iterations(&y) < SMALL_TILE {
            y.splice(0..0, rest.drain(..));
        }
        Self::new(body, [x, y, rest], None, elements, elements)
    }

    fn of_reduction(body: &Body, loads: &[Affine], elements: usize) -> Self {
        let at = loads.first().unwrap_or(&body.stores[0].at);
        let reduced = in_memory_order(&body.reduced, at);
        let mut kept = in_memory_order(&body.kept, at);

        // The kept loops that lie closer together in memory than any reduced one.
        let stride = |id: &Id| if at.uses(*id) { at.coefficient(*id).unsigned_abs() } else { u64::MAX };
        let least_reduced_stride = reduced.iter().map(stride).min().unwrap_or(u64::MAX);
        let mut inner: Vec<_> = kept.iter().copied().filter(|id| stride(id) < least_reduced_stride).collect();
        let length = body.iterations(&reduced);
        // Across a few values, such as the taps of a window, whole rows are reduced at once.
        if inner.is_empty() && length <= 16 && kept.last().is_some_and(|id| stride(id) <= 2) {
            inner.extend(kept.last());
        }
        // A product of integers may read one operand across its memory, where a kept loop would suit both.
        let suits_all = |id: &Id| loads_in_pass(body).all(|at| at.coefficient(*id).abs() <= 1);
        if inner.is_empty() && !reduced.last().is_some_and(suits_all) {
            inner.extend(kept.iter().rfind(|id| body.length(**id) >= TRANSPOSING_WIDTH && suits_all(id)));
        }
        if body.iterations(&inner) * length < SMALL_TILE || inner.is_empty() {
            let is_product = body.reduction_used_within().is_none() && only_sums_products_of_loads(body);
            let size = if is_product { PRODUCT_TILES * elements } else { elements };
            return Self::new(body, [reduced, kept, Vec::new()], Some(X), size, MAX_WHOLE_ROW * elements);
        }
        kept.retain(|id| !inner.contains(id));
        Self::new(body, [inner, reduced, kept], Some(Y), elements, elements)
    }

    /// Divides a long reduction with few results into parts, which threads can share.
    pub fn split(&self, body: &Body) -> Option<Split> {
        let grid = &self.grid;
        let counter = grid.reduced?;
        let tasks: usize = grid.outer_tiles().iter().product();
        let elements = grid.tiles(counter) * grid.tile[X] * grid.tile[Y];
        let wanted = (WANTED_TASKS / tasks).min(elements / MIN_PART);
        if wanted < 2 || body.has_scan() || (tasks >= 4 && body.reduction_used_within().is_some()) {
            return None;
        }
        // No part may be empty.
        let parts = grid.tiles(counter).div_ceil(grid.tiles(counter).div_ceil(wanted));
        let [x, y, z] = self.loops.clone();
        let (outer, inner) = if counter == X { (y, Vec::new()) } else { (z, x) };
        Some(Split { parts, outer, inner, deferred: Vec::new() })
    }
}

/// Returns how many elements a tile should have.
pub fn tile_elements(body: &Body) -> usize {
    let mut widest = 1;
    for (id, value) in body.live() {
        if !matches!(value, Value::Loop(_) | Value::Quotient(..) | Value::Bounded(..)) {
            widest = widest.max(dtype::computed_as(body.dtypes[id]).size());
        }
    }
    TILE_BYTES / widest
}

/// Whether each of a body's reductions takes the product of two loads, as that of a matrix and a vector does.
fn only_sums_products_of_loads(body: &Body) -> bool {
    let is_load = |id: &Id| match &body.values[*id] {
        Value::Map(Function::Cast, operands) => matches!(body.values[operands[0]], Value::Load(..)),
        value => matches!(value, Value::Load(..)),
    };
    let is_product = |id: Id| match &body.values[id] {
        Value::Map(Function::Table(ElementwiseOp::Multiply), factors) => factors.iter().all(is_load),
        _ => false,
    };
    body.live().all(|(_, value)| match value {
        Value::Reduce(_, operands, ..) => is_product(operands[0]),
        Value::Scan(..) => false,
        _ => true,
    })
}

/// Returns the addresses of the loads that change along a reduced loop.
fn loads_in_pass(body: &Body) -> impl Iterator<Item = &Affine> {
    let loads = body.live().filter_map(|(_, value)| value.index().filter(|_| matches!(value, Value::Load(..))));
    loads.filter(|at| body.reduced.iter().any(|id| at.uses(*id)))
}

/// Returns the loop along which an address moves least.
fn innermost(at: &Affine, loops: &[Id]) -> Option<Id> {
    loops.iter().copied().filter(|id| at.uses(*id)).min_by_key(|id| at.coefficient(*id).unsigned_abs())
}

/// Removes and returns the last loops, as many as all indexes step through evenly.
fn take_contiguous(body: &Body, loops: &mut Vec<Id>) -> Vec<Id> {
    let indexes: Vec<&Affine> = body.live().filter_map(|(_, value)| value.index()).collect();
    let is_contiguous = |pair: &[Id]| {
        let mut all = indexes.iter().copied().chain(body.stores.iter().map(|store| &store.at));
        all.all(|at| body.is_contiguous(at, pair[0], pair[1]))
    };
    let merged = loops.windows(2).rev().take_while(|pair| is_contiguous(pair)).count();
    loops.split_off(loops.len().saturating_sub(merged + 1))
}
