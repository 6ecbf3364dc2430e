//! Sorting short rows with a bitonic network in fast memory.

use super::keys::add_keys;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct SortOptions {
    pub is_descending: bool,
    /// At least one of these two is set.
    pub wants_values: bool,
    pub wants_positions: bool,
    /// How many results of each row are wanted, from its start. It is not 0.
    pub keep: usize,
}

/// The results that were wanted, each `[rows, keep]`.
pub struct Sorted {
    pub values: Option<Rc<Array>>,
    pub positions: Option<Rc<Array>>,
}

/// Limits a sort to some chunks of each row, and to the row's last few values, which fill no chunk.
#[derive(Clone, Copy)]
pub struct Chunks<'a> {
    /// For each row, the numbers of its chosen chunks.
    pub chosen: &'a Array,
    /// The length of a chunk, which is a power of two.
    pub length: usize,
}

/// The most keys of this array's type that the network holds at once.
pub fn network_size(values: &Array) -> usize {
    let target = target_of(&values.session);
    if !target.is_gpu {
        return if target.has_long_loops { 2048 } else { 1024 };
    }
    // Each key has a position beside it, and one place in 33 is padding.
    let entry_size = values.dtype.size().max(4) + 4;
    let fitting = target.local_memory * 32 / 33 / entry_size;
    1 << fitting.clamp(4, 4096).ilog2()
}

/// Sorts the rows, or only their chosen chunks. What is sorted must fit the network.
pub fn sort(rows: &Array, chunks: Option<Chunks>, options: SortOptions) -> Result<Sorted> {
    let target = target_of(&rows.session);
    let [row_count, pitch] = rows.dims();
    let source = rows.dense()?;
    let chosen = chunks.map(|chunks| chunks.chosen.dense()).transpose()?;
    let allocate = |dtype| Array::allocate(&rows.session, dtype, &[row_count, options.keep]);
    let (values, value_memory) = options.wants_values.then(|| allocate(rows.dtype)).transpose()?.unzip();
    let (positions, position_memory) = options.wants_positions.then(|| allocate(Scalar::Long)).transpose()?.unzip();

    let chunk_count = chunks.map_or(0, |chunks| chunks.chosen.shape[1]);
    let chunk_length = chunks.map_or(1, |chunks| chunks.length);
    let length = if chunks.is_some() { chunk_count * chunk_length + pitch % chunk_length } else { pitch };
    let padded_length = length.next_power_of_two().max(4);
    let tile = network_size(rows);
    let lanes: usize = if target.has_vectors { 8 } else { 1 };
    let rows_per_group = if target.is_gpu {
        (tile.min(4 * target.group) / padded_length).max(1)
    } else {
        lanes * (1024 / padded_length).max(1)
    };

    // A parameter that the kernel does not use still needs some memory.
    let any_output = value_memory.as_ref().or(position_memory.as_ref()).expect("one is wanted");
    let output_bits = usize::from(options.wants_values) + 2 * usize::from(options.wants_positions);

    let key = dtype::unsigned(rows.dtype.size().max(4));
    let mut spec = KernelSpec::new("sort_rows", WorkGroup::any_size(&target), rows.size());
    add_keys(&mut spec, rows.dtype, key, options.wants_positions || target.is_gpu);
    spec.define_number("TILE", tile);
    spec.define_number("LANES", lanes);
    if lanes > 1 {
        spec.define_number("SUFFIX", lanes);
    } else {
        spec.define_text("SUFFIX", "");
    }
    spec.add_file(include_str!("bitonic.cl"));

    KernelLaunch::new(&spec)
        .buffer("sorted", value_memory.as_ref().unwrap_or(any_output))
        .buffer("positions", position_memory.as_ref().unwrap_or(any_output))
        .buffer("values", &source)
        .buffer("chunks", chosen.as_ref().unwrap_or(&source))
        .index("rows", row_count)
        .index("per_group", rows_per_group)
        .index("pitch", pitch)
        .index("length", length)
        .index("shift", padded_length.ilog2() as usize)
        .index("listed", chunk_count)
        .index("chunk_shift", chunk_length.ilog2() as usize)
        .index("keep", options.keep)
        .index("is_descending", options.is_descending.into())
        .index("wanted", output_bits)
        .run(rows, row_count.div_ceil(rows_per_group) * target.group)?;
    Ok(Sorted { values, positions })
}
