//! Concatenation: a step that fuses for a few parts, a copy for many, and amortized growth for repeated appends.

use crate::array::backend::opencl::{PartInRuns, target_of};
use crate::array::ir::{Array, Op, Shape, View, ViewMap, dtype, shape};
use crate::cl::Result;
use crate::runtime::Storage;
use std::rc::Rc;

const MAX_FUSED: usize = 4;

impl Array {
    /// The parts have one type, none is empty, and together they have `shape`.
    pub(in crate::array) fn join(parts: &[Rc<Self>], axis: usize, shape: Shape) -> Result<Rc<Self>> {
        let first = &parts[0];
        if dtype::is_complex(first.dtype) {
            let each = |own| parts.iter().map(|part| part.part(own)).collect::<Result<Vec<_>>>();
            return Self::of_parts(|own| Self::join(&each(own)?, axis, shape.clone()));
        }
        let is_append = first.joined_along.get() == Some(axis as u8) && 2 * first.shape[axis] >= shape[axis];
        let joined = if parts.len() == 1 {
            return Ok(first.clone());
        } else if !is_append && parts.len() <= MAX_FUSED {
            Self::record(Op::Concat { axis }, first.dtype, shape, parts.into())?
        } else if is_append || parts.len() == shape[axis] {
            // With that axis outermost in memory, each part is one run, and there is room for more at the end.
            let order: Shape = [axis].into_iter().chain((0..shape.len()).filter(|other| *other != axis)).collect();
            let turned = parts.iter().map(|part| part.permuted(&order)).collect::<Result<Vec<_>>>()?;
            let turned_shape: Shape = order.iter().map(|axis| shape[*axis]).collect();
            let joined = if is_append {
                Self::append(&turned, &turned_shape)
            } else {
                Self::copy_parts(&turned, 0, &turned_shape)
            };
            joined?.permuted(&(1..=axis).chain([0]).chain(axis + 1..shape.len()).collect::<Shape>())?
        } else {
            Self::copy_parts(parts, axis, &shape)?
        };
        joined.joined_along.set(Some(axis as u8));
        Ok(joined)
    }

    fn copy_parts(parts: &[Rc<Self>], axis: usize, shape: &[usize]) -> Result<Rc<Self>> {
        let (joined, storage) = Self::allocate(&parts[0].session, parts[0].dtype, shape)?;
        joined.fill(&storage, parts, axis, 0).map(|()| joined)
    }

    /// Writes past the end of the first part if nothing else has, which no view of that part can see.
    fn append(parts: &[Rc<Self>], shape: &[usize]) -> Result<Rc<Self>> {
        let (first, session) = (&parts[0], &parts[0].session);
        let bytes = shape.iter().product::<usize>() * first.dtype.size();
        let has_room = |View { storage, layout }: &View| {
            let is_all = layout.offset == 0
                && layout.is_in_order(&first.shape)
                && storage.filled.get() == Some(first.byte_size());
            is_all && bytes + Storage::SLACK <= storage.mem.size
        };
        let grown = || session.allocate(bytes + bytes / 2).or_else(|_| session.allocate(bytes));
        let (storage, rest, start) = match first.stored().filter(has_room) {
            Some(view) => (view.storage, &parts[1..], first.shape[0]),
            None => (Self::with_retry(session, grown)?, parts, 0),
        };
        let joined = Self::of_storage(session, first.dtype, shape, storage.clone());
        joined.fill(&storage, rest, 0, start)?;
        storage.read_cache.take();
        storage.is_written.set(false);
        storage.filled.set(Some(bytes));
        Ok(joined)
    }

    /// Writes the parts into this array's dense memory, from `start` on.
    fn fill(&self, storage: &Rc<Storage>, parts: &[Rc<Self>], axis: usize, mut start: usize) -> Result<()> {
        let (whole, rank) = (View::dense(storage.clone(), &self.shape).layout, self.shape.len());
        let (most, mut small) = (target_of(&self.session).gpu_or_cpu(1 << 22, 1 << 14), Vec::new());
        for part in parts {
            // A primitive writes to memory of its own, from which the part is copied together with others.
            Self::with_retry(&self.session, || part.run_unfused())?;
            // The other parts of a product are likely to be wanted next.
            if let Some(whole) =
                part.viewed_whole().filter(|whole| whole.size() > part.size() && whole.awaits_reduction())
            {
                whole.evaluate()?;
            }
            let layout = whole.moved(&ViewMap::from(rank, axis, start), rank);
            let (size, run) = (part.size(), part.shape[axis..].iter().product::<usize>());
            // A part that goes into one run may still come from many.
            let [run, pitch] = match run == size {
                true if part.stored().is_some_and(|view| !view.layout.is_in_order(&part.shape)) => {
                    [part.shape[rank - 1]; 2]
                }
                _ => [run, self.shape[axis..].iter().product()],
            };
            let in_runs = |view: View| {
                let strides = shape::restride(&part.shape, &view.layout.strides, &[size / run, run])?;
                // A large part that is read across its memory needs a kernel that tiles it.
                let is_small = size <= if strides[1].abs() <= 2 { most } else { most / 16 };
                let in_runs = PartInRuns {
                    source: view.storage,
                    source_offset: view.layout.offset,
                    source_strides: [strides[0], strides[1]],
                    offset: layout.offset,
                    size,
                    run,
                    pitch,
                };
                (parts.len() > 1 && is_small).then_some(in_runs)
            };
            match part.stored().and_then(in_runs) {
                Some(part) => small.push(part),
                None => part.store(&View { storage: storage.clone(), layout })?,
            }
            start += part.shape[axis];
        }
        Self::with_retry(&self.session, || PartInRuns::copy_all(&small, self, storage))
    }
}
