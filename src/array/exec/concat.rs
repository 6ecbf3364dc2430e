//! Concatenation. A few parts become an op that fuses, many are copied, and repeated appends grow a buffer in amortized
//! constant time.

use super::placement::{Side, side_of_write};
use super::tape::{Step, is_recording};
use crate::array::backend::opencl::target_of;
use crate::array::backend::{PartInRuns, host, opencl};
use crate::array::ir::{Array, ArrayInternals, Layout, Op, Shape, View, ViewMap, dtype, shape};
use crate::cl::{self, Result};
use crate::runtime::{Session, Storage};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// More parts than this are copied at once, and not recorded as an op.
const MAX_FUSED_PARTS: usize = 4;

impl Array {
    /// Concatenates parts that have one type, of which none is empty, and which together have `shape`.
    pub(in crate::array) fn concat_parts(parts: &[Rc<Self>], axis: usize, shape: Shape) -> Result<Rc<Self>> {
        let first = &parts[0];
        if dtype::is_complex(first.dtype) {
            return Self::of_parts(|component| {
                let components = parts.iter().map(|part| part.part(component)).collect::<Result<Vec<_>>>()?;
                Self::concat_parts(&components, axis, shape.clone())
            });
        }
        if parts.len() == 1 {
            return Ok(first.clone());
        }
        if is_recording() {
            let concat = || Self::concat_parts(parts, axis, shape);
            return Self::as_step(|| Step::Op(Op::Concat { axis }), &parts.iter().collect::<Vec<_>>(), concat);
        }
        let is_append = first.concat_axis().get() == Some(axis as u8) && 2 * first.shape[axis] >= shape[axis];
        let is_stack = parts.len() == shape[axis];
        let result = if !is_append && parts.len() <= MAX_FUSED_PARTS && !are_better_apart(parts, axis)? {
            Self::record(Op::Concat { axis }, first.dtype, shape, parts.into())?
        } else if is_append || (is_stack && parts.len() > MAX_FUSED_PARTS) {
            Self::concat_with_axis_outermost(parts, axis, &shape, is_append)?
        } else {
            Self::copy_parts(parts, axis, &shape)?
        };
        result.concat_axis().set(Some(axis as u8));
        Ok(result)
    }

    /// Concatenates with `axis` outermost in memory. Each part is then one run, and there is room for more at the end.
    fn concat_with_axis_outermost(
        parts: &[Rc<Self>],
        axis: usize,
        shape: &[usize],
        is_append: bool,
    ) -> Result<Rc<Self>> {
        let mut order: Shape = (0..shape.len()).collect();
        order[..=axis].rotate_right(1);
        let mut inverse_order: Shape = (0..shape.len()).collect();
        inverse_order[..=axis].rotate_left(1);

        let permuted_parts = parts.iter().map(|part| part.permuted(&order)).collect::<Result<Vec<_>>>()?;
        let permuted_shape: Shape = order.iter().map(|axis| shape[*axis]).collect();
        let result = if is_append {
            Self::append(&permuted_parts, &permuted_shape)?
        } else {
            Self::copy_parts(&permuted_parts, 0, &permuted_shape)?
        };
        result.permuted(&inverse_order)
    }

    /// Concatenates by copying all parts to new memory.
    fn copy_parts(parts: &[Rc<Self>], axis: usize, shape: &[usize]) -> Result<Rc<Self>> {
        let (result, storage) = Self::allocate(Self::session_of(parts), parts[0].dtype, shape)?;
        result.write_parts(&storage, parts, axis, 0)?;
        Ok(result)
    }

    /// Concatenates along the first axis. If it can, it writes past the end of the first part, which no view of that
    /// part can see.
    fn append(parts: &[Rc<Self>], shape: &[usize]) -> Result<Rc<Self>> {
        let first = &parts[0];
        let session = Self::session_of(parts);
        let bytes = shape.iter().product::<usize>() * first.dtype.size();
        let (storage, parts_to_write, start) = match first.storage_to_extend(bytes) {
            Some(storage) => (storage, &parts[1..], first.shape[0]),
            None => (allocate_with_room(session, bytes), parts, 0),
        };
        let result = Self::of_storage(session, first.dtype, shape, storage.clone());
        result.write_parts(&storage, parts_to_write, 0, start)?;
        storage.forget_contents();
        storage.filled.set(Some(bytes));
        Ok(result)
    }

    /// Returns this array's memory if it has room for `bytes` in all, and nothing has been appended to the array yet.
    fn storage_to_extend(&self, bytes: usize) -> Option<Rc<Storage>> {
        let View { storage, layout } = self.stored()?;
        let is_dense = layout.offset == 0 && layout.is_in_order(&self.shape);
        let is_all_that_is_filled = storage.filled.get() == Some(self.byte_size());
        let has_room = bytes + Storage::SLACK <= storage.size;
        (is_dense && is_all_that_is_filled && has_room).then_some(storage)
    }

    /// Writes the parts into this array's dense memory, from position `start` of `axis` on.
    fn write_parts(&self, storage: &Rc<Storage>, parts: &[Rc<Self>], axis: usize, mut start: usize) -> Result<()> {
        let dense_layout = Layout::dense(&self.shape);
        let rank = self.shape.len();
        let max_batched_size = target_of(&self.session).gpu_or_cpu(1 << 22, 1 << 14);
        // The small parts that are in memory are copied together at the end, with few launches.
        let mut batch = Vec::new();
        for part in parts {
            part.prepare_as_part()?;
            let layout = dense_layout.mapped(&ViewMap::from(rank, axis, start), rank);
            match self.part_in_runs(part, axis, layout.offset) {
                Some(runs) if parts.len() > 1 && is_worth_batching(&runs, max_batched_size) => batch.push(runs),
                _ => part.store(&View { storage: storage.clone(), layout })?,
            }
            start += part.shape[axis];
        }
        if batch.is_empty() {
            return Ok(());
        }
        Self::with_retry(&self.session, || match side_of_write(self, storage, batch.iter().map(|part| &part.source))? {
            Side::Host => host::copy_parts(&batch, self, storage),
            Side::Device => opencl::copy_parts(&batch, self, storage),
        })
    }

    /// Runs the work that should not be fused into the copy of this part.
    fn prepare_as_part(&self) -> Result<()> {
        // A primitive writes to new memory, from which the part is copied together with others.
        Self::with_retry(&self.session, || self.try_run_unfusible())?;
        // The other parts of a matmul or a reduction are likely to be wanted next.
        if let Some(source) = self.pending_view_source()
            && source.size() > self.size()
            && source.awaits_reduction()
        {
            source.evaluate()?;
        }
        Ok(())
    }

    /// Describes the copy of a part to `offset` in this array, if the part is in memory and can be read as even runs.
    fn part_in_runs(&self, part: &Self, axis: usize, offset: isize) -> Option<PartInRuns> {
        let source = part.stored()?;
        let size = part.size();
        let mut run: usize = part.shape[axis..].iter().product();
        let mut pitch: usize = self.shape[axis..].iter().product();
        // A part that goes into one run may still come from many.
        if run == size && !source.layout.is_in_order(&part.shape) {
            run = part.shape[part.shape.len() - 1];
            pitch = run;
        }
        let strides = shape::restride(&part.shape, &source.layout.strides, &[size / run, run])?;
        Some(PartInRuns {
            source: source.storage,
            source_offset: source.layout.offset,
            source_strides: [strides[0], strides[1]],
            offset,
            size,
            run,
            pitch,
        })
    }
}

/// Whether a part is small enough to be copied together with others. A large one that is read across its memory needs
/// a kernel that tiles it, so the limit is lower for that.
fn is_worth_batching(part: &PartInRuns, max_size: usize) -> bool {
    let is_read_across = part.source_strides[1].abs() > 2;
    let limit = if is_read_across { max_size / 16 } else { max_size };
    part.size <= limit
}

/// Allocates half as much again as `bytes`, or just `bytes` where memory is short.
fn allocate_with_room(session: &Session, bytes: usize) -> Rc<Storage> {
    let roomy = bytes + bytes / 2;
    let has_room = roomy <= session.largest_array() && roomy <= cl::memory_left() / 2;
    session.allocate(if has_room { roomy } else { bytes })
}

/// Whether the parts should each be computed straight into their place. Fused on the host, every part would be computed
/// for every element.
fn are_better_apart(parts: &[Rc<Array>], axis: usize) -> Result<bool> {
    const SIZES: RangeInclusive<usize> = 1 << 13..=1 << 22;
    const SHORTEST_RUN: usize = 64;
    let is_worth_a_pass = |part: &&Rc<Array>| {
        let run: usize = part.shape[axis..].iter().product();
        part.is_pending() && SIZES.contains(&part.size()) && run >= SHORTEST_RUN
    };
    let are_all_in_range = parts.iter().all(|part| part.size() <= *SIZES.end());
    Ok(parts.iter().filter(is_worth_a_pass).count() > 1 && are_all_in_range && parts[0].is_likely_on_host()?)
}
