//! Attention. A task takes a block of one head's queries, whose scores stay in the cache between the two products.

use crate::array::backend::attention_job::Job;
use crate::array::backend::host::memory::Output;
use crate::array::ir::{Array, ArrayType, Layout, dtype};
use crate::cl::Result;
use crate::runtime::{Access, HostBuffer, check_room};
use crate::types::Scalar;
use bytemuck::Pod;
use host_kernels::softmax::{Mask, Softmax};
use host_linalg::{Multiply, Strided};
use host_threads::{for_each_part, items_per_task};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// The queries of a block, and the most scores that it may have if that leaves it at least one.
const MAX_QUERIES: usize = 128;
const MAX_SCORES: usize = 1 << 18;

/// An operand with four axes, none of which runs backwards.
struct Operand {
    buffer: Arc<HostBuffer>,
    layout: Layout,
    shape: [usize; 4],
}

impl Operand {
    fn of(array: &Array) -> Result<Self> {
        let mut view = array.view()?;
        if view.layout.strides.iter().any(|stride| *stride < 0) {
            array.evaluate_dense()?;
            view = array.view()?;
        }
        Ok(Self { buffer: view.storage.on_host(Access::Read)?, layout: view.layout, shape: array.dims() })
    }

    /// Returns some rows of one head's matrix.
    fn rows<T: Pod>(&self, batch: usize, head: usize, rows: Range<usize>) -> Strided<'_, T> {
        let strides: [usize; 4] = std::array::from_fn(|axis| self.layout.strides[axis] as usize);
        let first = self.layout.offset as usize + batch * strides[0] + head * strides[1] + rows.start * strides[2];
        let bytes = self.buffer.bytes();
        let values: &[T] = bytemuck::cast_slice(&bytes[..bytes.len() - bytes.len() % size_of::<T>()]);
        Strided { values: &values[first..], size: [rows.len(), self.shape[3]], strides: [strides[2], strides[3]] }
    }
}

struct Attention {
    q: Operand,
    k: Operand,
    v: Operand,
    /// The mask, and whether it holds bools.
    mask: Option<(Operand, bool)>,
    is_causal: bool,
    scale: f64,
}

/// See `Primitive::Attention`.
pub fn attention(operands: &[Rc<Array>], is_causal: bool, scale: f64, result: &ArrayType) -> Result<Rc<Array>> {
    let working = dtype::computed_as(result.dtype);
    let mut operands = operands.to_vec();
    if let Some(mask) = operands.get_mut(3).filter(|mask| mask.dtype != Scalar::Bool) {
        *mask = mask.astype(working)?;
    }
    let Job { q, k, v, mask, .. } = Job::new(&operands, is_causal, scale, working, &result.shape)?;
    let mask = match mask {
        Some(mask) => Some((Operand::of(&mask)?, mask.dtype == Scalar::Bool)),
        None => None,
    };
    let attention = Attention { q: Operand::of(&q)?, k: Operand::of(&k)?, v: Operand::of(&v)?, mask, is_causal, scale };

    let attended = ArrayType::new(working, &result.shape);
    let mut out = Output::new(&attended)?;
    match working {
        Scalar::Double => attention.run::<f64>(out.values())?,
        _ => attention.run::<f32>(out.values())?,
    }
    out.into_array(&q.session, &attended).astype(result.dtype)
}

impl Attention {
    fn run<T: Pod + Send + Multiply + Softmax>(&self, out: &mut [T]) -> Result<()> {
        let [_, _, queries, depth] = self.q.shape;
        let [_, _, keys, width] = self.v.shape;
        if keys > MAX_SCORES {
            check_room(2 * keys * size_of::<T>())?;
        }
        let block = (MAX_SCORES / keys).clamp(1, MAX_QUERIES).min(queries);
        let mut blocks = Vec::new();
        for (head, out) in out.chunks_mut(queries * width).enumerate() {
            blocks.extend(out.chunks_mut(block * width).enumerate().map(|(number, out)| (head, number * block, out)));
        }
        let share = items_per_task(500 + block * keys * (depth + width + 32) / 32);
        for_each_part(blocks.chunks_mut(share), |_, blocks| {
            let mut scores = vec![T::zeroed(); block * keys];
            for (head, first_query, out) in blocks {
                self.attend(*head, *first_query..*first_query + out.len() / width, &mut scores, out);
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Computes some queries of one head. `number` counts through the heads of the whole batch.
    fn attend<T: Pod + Multiply + Softmax>(
        &self,
        number: usize,
        queries: Range<usize>,
        scores: &mut [T],
        out: &mut [T],
    ) {
        let heads = self.q.shape[1];
        let [_, key_heads, all_keys, width] = self.v.shape;
        let (batch, head) = (number / heads, number % heads);
        let key_head = head / (heads / key_heads);
        let keys_seen_by = |query: usize| if self.is_causal { all_keys.min(query + 1) } else { all_keys };
        let keys = keys_seen_by(queries.end - 1);

        let k = self.k.rows(batch, key_head, 0..keys).transposed();
        T::multiply(self.q.rows(batch, head, queries.clone()), k, scores, keys, false);

        let mut bools = Vec::new();
        let mut added = Vec::new();
        for (query, row) in queries.clone().zip(scores.chunks_mut(keys)) {
            let (seen, unseen) = row.split_at_mut(keys_seen_by(query));
            let mask = match &self.mask {
                None => Mask::All,
                Some((mask, true)) => Mask::Bools(row_of(mask.rows(batch, head, query..query + 1), &mut bools)),
                Some((mask, false)) => Mask::Added(row_of(mask.rows(batch, head, query..query + 1), &mut added)),
            };
            T::softmax(seen, self.scale, mask);
            unseen.fill(T::zeroed());
        }

        let weights = Strided { values: &*scores, size: [queries.len(), keys], strides: [keys, 1] };
        T::multiply(weights, self.v.rows(batch, key_head, 0..keys), out, width, false);
    }
}

/// Returns a matrix's only row. It is copied to `spare` unless it is contiguous.
fn row_of<'a, T: Copy>(row: Strided<'a, T>, spare: &'a mut Vec<T>) -> &'a [T] {
    let Strided { values, size: [_, length], strides: [_, stride] } = row;
    if stride == 1 {
        return &values[..length];
    }
    spare.clear();
    spare.extend((0..length).map(|position| values[position * stride]));
    spare
}
