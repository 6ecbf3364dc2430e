//! Sorting long rows by one byte of their keys at a time, from the lowest.
//!
//! A pass counts the digits in each tile of a row, scans those counts, and scatters each tile's keys to their places.

use super::keys::add_keys;
use super::merge;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::ElementwiseOp::{Add, Subtract};
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Number::Int;
use crate::types::Scalar;
use std::rc::Rc;

/// The values that a byte can have.
const DIGITS: usize = 256;

/// Gives the sorted values, or with `gives_positions` the positions that they came from.
pub fn sort(rows: &Rc<Array>, is_descending: bool, gives_positions: bool) -> Result<Rc<Array>> {
    let Some((least, bytes)) = narrow_range(rows)? else {
        return sort_by_bytes(rows, rows.dtype.size(), is_descending, gives_positions);
    };
    let offsets = rows.scalar_op(Subtract, Int(least))?.astype(dtype::unsigned(bytes.next_power_of_two()))?;
    let sorted = sort_by_bytes(&offsets, bytes, is_descending, gives_positions)?;
    if gives_positions { Ok(sorted) } else { sorted.astype(rows.dtype)?.scalar_op(Add, Int(least)) }
}

/// For integers that lie close together, as IDs and timestamps do: the least, and the bytes that their distances from it
/// need. `None` if that would save fewer than two passes.
fn narrow_range(rows: &Rc<Array>) -> Result<Option<(i64, usize)>> {
    /// With fewer keys, the wait for their extremes would cost more than the passes that it saves.
    const MANY: usize = 1 << 16;
    if !matches!(rows.dtype, Scalar::Int | Scalar::Long) {
        return Ok(None);
    }
    let narrowed = |[least, greatest]: [i64; 2]| {
        let bytes = greatest.abs_diff(least).max(1).ilog2() as usize / 8 + 1;
        (bytes + 2 <= rows.dtype.size()).then_some((least, bytes))
    };
    let known = rows.bounds.get().and_then(narrowed);
    if known.is_some() || rows.size() < MANY {
        return Ok(known);
    }
    let [Int(least), Int(greatest)] = rows.read_min_max()? else { unreachable!("they are integers") };
    Ok(narrowed([least, greatest]))
}

/// Sorts by the lowest `passes` bytes of the keys.
fn sort_by_bytes(rows: &Array, passes: usize, is_descending: bool, gives_positions: bool) -> Result<Rc<Array>> {
    let session = &rows.session;
    let target = target_of(session);
    // On a CPU a few passes are quicker than a merge sort, unless the keys are so few that their launches take the time.
    let has_many_passes = passes > 4 || passes > 1 && rows.size() < 1 << 16;
    if !target.is_gpu && target.has_long_loops && has_many_passes {
        return merge::sort(rows, is_descending, gives_positions);
    }
    let keys_per_item = if rows.dtype.size() == 8 { 8 } else { 16 };
    let tile = target.gpu_or_cpu(GROUP * keys_per_item, 16 << 10);
    let job = Job { rows, is_descending, gives_positions, tile, passes };

    let values = rows.dense()?;
    let result_type = if gives_positions { Scalar::Long } else { rows.dtype };
    let (sorted, out) = Array::allocate(session, result_type, &rows.shape)?;
    // The first pass reads no positions, and the last writes only the result.
    let mut source = Buffers { keys: values.clone(), positions: values };
    for pass in 0..passes {
        let mut destination = Buffers { keys: out.clone(), positions: out.clone() };
        if pass + 1 < passes {
            destination.keys = session.allocate(rows.byte_size());
            if gives_positions {
                destination.positions = session.allocate(rows.size() * size_of::<u32>());
            }
        }
        job.run_pass(pass, &source, &destination)?;
        source = destination;
    }
    Ok(sorted)
}

/// What a pass reads or writes: the keys, and the position that each had at the start.
struct Buffers {
    keys: Rc<Storage>,
    positions: Rc<Storage>,
}

/// One sort of a matrix's rows.
struct Job<'a> {
    rows: &'a Array,
    is_descending: bool,
    gives_positions: bool,
    /// The keys that one work-group takes.
    tile: usize,
    passes: usize,
}

impl Job<'_> {
    fn tiles_per_row(&self) -> usize {
        self.rows.shape[1].div_ceil(self.tile)
    }

    fn run_pass(&self, pass: usize, source: &Buffers, destination: &Buffers) -> Result<()> {
        let [row_count, length] = self.rows.dims();
        let tiles = self.tiles_per_row();
        let (counts, count_memory) = Array::allocate(&self.rows.session, Scalar::UInt, &[row_count, DIGITS * tiles])?;
        let reach = self.rows.size().max(counts.size());
        let items = row_count * tiles * target_of(&self.rows.session).gpu_or_cpu(GROUP, 1);

        KernelLaunch::new(&self.spec("count_digits", reach))
            .buffer("counts", &count_memory)
            .buffer("keys", &source.keys)
            .index("length", length)
            .index("tiles", tiles)
            .index("pass", pass)
            .index("passes", self.passes)
            .index("is_descending", self.is_descending.into())
            .run(self.rows, items)?;

        let ends = counts.running_sum(1, Scalar::UInt)?.dense()?;

        KernelLaunch::new(&self.spec("scatter", reach))
            .buffer("sorted", &destination.keys)
            .buffer("moved", &destination.positions)
            .buffer("keys", &source.keys)
            .buffer("origins", &source.positions)
            .buffer("counts", &count_memory)
            .buffer("ends", &ends)
            .index("length", length)
            .index("tiles", tiles)
            .index("pass", pass)
            .index("passes", self.passes)
            .index("is_descending", self.is_descending.into())
            .run(self.rows, items)
    }

    /// Describes one of the kernels, each of which has a work-group for each tile.
    fn spec(&self, name: &'static str, reach: usize) -> KernelSpec<'static> {
        let target = target_of(&self.rows.session);
        let dtype = self.rows.dtype;
        let mut spec = KernelSpec::new(name, WorkGroup::large(&target), reach);
        spec.add_file(include_str!("../group_scan.cl"));
        add_keys(&mut spec, dtype, dtype::unsigned(dtype.size()), self.gives_positions);
        spec.define_number("TILE", self.tile);
        spec.add_file(include_str!("radix.cl"));
        spec
    }
}
