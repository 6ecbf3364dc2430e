//! Copying many small parts of a concatenation with few launches.

use crate::array::backend::PartInRuns;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use std::array::from_fn;

/// The parts of one launch, as in concat.cl.
const BATCH: usize = 16;
/// The kernel's parameter for the memory of each part.
const SOURCES: [&str; BATCH] = [
    "from0", "from1", "from2", "from3", "from4", "from5", "from6", "from7", "from8", "from9", "froma", "fromb",
    "fromc", "fromd", "frome", "fromf",
];
/// The elements that each of a GPU's work-items copies.
const TURNS: usize = 8;

/// Copies the parts into `storage`, which is the dense memory of `result`.
pub fn copy_parts(parts: &[PartInRuns], result: &Array, storage: &Storage) -> Result<()> {
    parts.chunks(BATCH).try_for_each(|batch| copy_batch(batch, result, storage))
}

fn copy_batch(batch: &[PartInRuns], result: &Array, storage: &Storage) -> Result<()> {
    let target = target_of(&result.session);
    let element_size = result.dtype.size();
    let largest = batch.iter().map(|part| part.size).max().unwrap_or(1);
    let groups_each = target.gpu_or_cpu(largest.div_ceil(TURNS * GROUP), 1);
    let reach = batch.iter().map(|part| part.source.size / element_size).fold(result.size(), usize::max);

    let mut spec = KernelSpec::new("concat", WorkGroup::large(&target), reach);
    spec.define_type("TYPE", dtype::unsigned(element_size));
    spec.define_number("TURNS", TURNS);
    spec.add_file(include_str!("concat.cl"));

    // A short batch repeats its parts, so that every parameter has a value.
    let parts: [&PartInRuns; BATCH] = from_fn(|place| &batch[place % batch.len()]);
    let source_offsets = parts.map(|part| part.source_offset as u64);
    let offsets = parts.map(|part| part.offset as u64);
    let sizes = parts.map(|part| part.size as u64);
    let runs = parts.map(|part| part.run as u64);
    let run_strides = parts.map(|part| part.source_strides[0] as u64);
    let strides = parts.map(|part| part.source_strides[1] as u64);
    let pitches = parts.map(|part| part.pitch as u64);
    let mut launch = KernelLaunch::new(&spec);
    launch
        .buffer("out", storage)
        .index("groups", groups_each)
        .index_vector("offsets", &source_offsets)
        .index_vector("starts", &offsets)
        .index_vector("sizes", &sizes)
        .index_vector("runs", &runs)
        .index_vector("aparts", &run_strides)
        .index_vector("strides", &strides)
        .index_vector("pitches", &pitches);
    for (name, part) in SOURCES.into_iter().zip(parts) {
        launch.buffer(name, &part.source);
    }
    launch.run(result, batch.len() * groups_each * target.gpu_or_cpu(GROUP, 1))
}
