//! Sizes the tiles of a reduction on a CPU, where a group is a single work-item.
//!
//! Both functions take the kept and the reduced loops in the order of the memory that is read, outermost first.

use super::grid::Tiling;
use super::runs::{SHORT_RUN, contiguous_length, split_off_run};
use crate::array::schedule::body::Body;
use crate::array::schedule::dimension::{Dimension, even_piece};
use crate::array::schedule::kernel::{Form, Kernel};
use crate::array::schedule::target::Target;
use crate::array::schedule::value::Id;

/// A row takes in further reduced loops, contiguous or not, until it has this many elements.
const MIN_ROW_LENGTH: usize = 32;
/// With this many rows for each compute unit, the rows alone keep the device busy.
const ROWS_PER_COMPUTE_UNIT: usize = 4;
/// A row is not split if it has at most this many times the elements of a usual tile.
const MAX_ROW_TILES: usize = 2;
/// The same limit where the rows alone keep the device busy.
const MAX_ROW_TILES_IF_MANY_ROWS: usize = 8;
/// The vectors in each part of a row that is split.
const PART_VECTORS: usize = 1024;
/// The same number for rows that interleave in memory.
const INTERLEAVED_PART_VECTORS: usize = 512;

/// The most vectors in the tile of a column reduction.
const MAX_COLUMN_TILE_VECTORS: usize = 128 * Kernel::STRIP;
/// The most rows in the tile of a column reduction.
const MAX_COLUMN_TILE_HEIGHT: usize = 2048;
/// The most rows for scans and sliding windows, to which the two limits above do not apply.
const MAX_UNSPLIT_HEIGHT: usize = 1 << 16;

/// Tiles a row reduction. A work-item takes several short rows, or one long row, or a part of a very long one.
pub fn tile_rows(
    body: &Body,
    target: &Target,
    width: usize,
    kept: &[Id],
    reduced: &[Id],
    reduces_along_memory: bool,
) -> Tiling {
    // The reduced loops outside the run are treated as further rows, and a second kernel reduces those.
    let (deferred, run) = split_off_run(body, reduced, MIN_ROW_LENGTH);
    let rows = [kept, deferred].concat();
    let mut tiling = Tiling::new(body, target, Form::RowReduce, width, run, &rows);

    // Rows that interleave in memory go to one work-item, which then finds them in its cache.
    let interleaved_rows = if reduces_along_memory { 1 } else { contiguous_length(body, kept) };
    let is_interleaved = interleaved_rows != 1;
    let has_many_rows = tiling.y.length >= ROWS_PER_COMPUTE_UNIT * target.compute_units;
    let allows_long_rows = has_many_rows && !is_interleaved && width > 1;
    let max_tiles = if allows_long_rows { MAX_ROW_TILES_IF_MANY_ROWS } else { MAX_ROW_TILES };

    let tile_elements = tiling.cpu_tile_elements();
    let row_length = tiling.vectors() * width;
    tiling.x.span = if row_length <= max_tiles * tile_elements || body.has_scan() {
        row_length
    } else if is_interleaved {
        INTERLEAVED_PART_VECTORS * width
    } else {
        PART_VECTORS * width
    };
    tiling.y.span = (tile_elements / tiling.x.span).max(1).next_multiple_of(interleaved_rows);
    tiling.y.span *= tiling.growth_for_fewer_groups(target);
    tiling
}

/// Tiles a column reduction. A work-item takes a strip of neighbouring columns, and keeps a total for each.
pub fn tile_columns(
    body: &Body,
    target: &Target,
    width: usize,
    kept: &[Id],
    reduced: &[Id],
    is_windowed: bool,
) -> Tiling {
    let (mut outer, mut columns) = split_off_run(body, kept, 0);
    if body.iterations(columns) < SHORT_RUN {
        outer = &[];
        columns = kept;
    }
    let mut tiling = Tiling::new(body, target, Form::ColumnReduce, width, columns, reduced);
    tiling.z = Dimension::new(body, outer);

    let strip_vectors = even_piece(tiling.vectors(), Kernel::STRIP);
    let max_height = if (is_windowed && target.has_long_loops) || body.has_scan() {
        MAX_UNSPLIT_HEIGHT
    } else {
        (MAX_COLUMN_TILE_VECTORS / strip_vectors).min(MAX_COLUMN_TILE_HEIGHT)
    };
    tiling.x.span = strip_vectors * width;
    tiling.y.span = even_piece(tiling.y.length, max_height);

    // A small strip is not worth a work-item, which then takes several along `z`.
    let strip_elements = tiling.x.span * tiling.y.span;
    tiling.z.span = (2 * tiling.cpu_tile_elements() / strip_elements).max(1);
    if target.has_long_loops && tiling.z.length > 1 {
        tiling.z.span *= tiling.growth_for_fewer_groups(target);
    }
    tiling
}
