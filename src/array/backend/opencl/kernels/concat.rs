//! Copying many small parts of a concatenation with few launches.

use crate::array::backend::opencl::launch::{Arguments, GROUP};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use std::array::from_fn;
use std::rc::Rc;

/// The parts of one launch, as in concat.cl.
const BATCH: usize = 16;
/// The elements that each of a GPU's work-items copies.
const TURNS: usize = 8;

/// A part in memory, seen as a matrix of which each row goes to one contiguous run of the result.
pub struct PartInRuns {
    pub source: Rc<Storage>,
    pub source_offset: isize,
    /// From one run to the next, and from one element to the next.
    pub source_strides: [isize; 2],
    /// Where its first run starts in the result.
    pub offset: isize,
    /// The number of its elements.
    pub size: usize,
    /// The length of a run.
    pub run: usize,
    /// The distance between two of its runs in the result.
    pub pitch: usize,
}

impl PartInRuns {
    /// Copies the parts into `storage`, which is the dense memory of `result`.
    pub fn copy_all(parts: &[Self], result: &Array, storage: &Storage) -> Result<()> {
        parts.chunks(BATCH).try_for_each(|batch| Self::copy_batch(batch, result, storage))
    }

    /// In the order of the kernel's parameters.
    fn numbers(&self) -> [isize; 7] {
        let [run_stride, stride] = self.source_strides;
        [self.source_offset, self.offset, self.size as _, self.run as _, run_stride, stride, self.pitch as _]
    }

    fn copy_batch(batch: &[Self], result: &Array, storage: &Storage) -> Result<()> {
        let target = target_of(&result.session);
        let element_size = result.dtype.size();
        let largest = batch.iter().map(|part| part.size).max().unwrap_or(1);
        let groups_each = target.pick(largest.div_ceil(TURNS * GROUP), 1);
        let reach = batch.iter().map(|part| part.source.mem.size / element_size).fold(result.size(), usize::max);

        // A short batch repeats its parts, so that every parameter has a value.
        let part = |place: usize| &batch[place % batch.len()];
        let bundles: [[u64; BATCH]; 7] = from_fn(|number| from_fn(|place| part(place).numbers()[number] as u64));
        let mut arguments = Arguments::counting(reach);
        arguments.memory(storage).index(groups_each);
        for bundle in &bundles {
            arguments.bundle(bundle);
        }
        for place in 0..BATCH {
            arguments.memory(&part(place).source);
        }

        let defines = [("TYPE", dtype::unsigned(element_size).name()), ("TURNS", &TURNS.to_string())];
        let items = batch.len() * groups_each * target.pick(GROUP, 1);
        arguments.run(result, "concat", &[include_str!("concat.cl")], &defines, items)
    }
}
