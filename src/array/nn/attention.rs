//! Scaled dot-product attention, in one kernel that meets the keys a tile at a time and never holds all scores.

use crate::array::backend::opencl::{Arguments, GROUP, flag, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, View, dtype};
use crate::array::ops::ReduceOptions;
use crate::array::schedule::Hardware;
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// Deeper heads outgrow a work-item's registers.
const MAX_DEPTH: usize = 256;
const MAX_TENSOR_DEPTH: usize = 128;

pub struct AttentionOptions {
    /// Bools that let a key take part, or numbers that are added to its score.
    pub mask: Option<Rc<Array>>,
    pub is_causal: bool,
    pub scale: Option<f64>,
}

/// Each array is `[batch, heads, tokens, depth]`, and the mask `[batch, heads, queries, keys]`. Several heads of the
/// queries may share one of the keys and the values.
struct Job {
    operands: [Rc<Array>; 3],
    mask: Option<Rc<Array>>,
    is_causal: bool,
    scale: f64,
}

impl Array {
    /// This array has the queries.
    pub fn attention(self: &Rc<Self>, keys: &Rc<Self>, values: &Rc<Self>, how: AttentionOptions) -> Result<Rc<Self>> {
        let (batch, shared) = self.attention_batches(keys, values)?;
        let ([queries, depth], [count, width]) = (self.matrix_size()?, values.matrix_size()?);
        let (scores, shape) = ([&batch[..], &[queries, count]].concat(), [&batch[..], &[queries, width]].concat());
        shape::check("", &shape).and(shape::check("", &scores))?;
        let result = self.session.supported(dtype::elementwise_float(&[self.dtype, keys.dtype, values.dtype]));
        if dtype::is_complex(result) {
            return Err(dtype::unsupported("attention()", result, ""));
        }
        let scale = how.scale.unwrap_or((depth.max(1) as f64).powf(-0.5));
        if !scale.is_finite() {
            return Err(Error::value("scale", format!("must be finite, {scale:?} given")));
        }
        if let Some(mask) = &how.mask {
            self.check_same_context(mask)?;
            if mask.dtype != Scalar::Bool && !dtype::is_float(mask.dtype) {
                let given = dtype::name(mask.dtype);
                return Err(Error::value(
                    "mask",
                    format!("must hold bools or floats, {given} given; use ne(0) for one of 0 and 1"),
                ));
            } else if !shape::broadcast(&mask.shape, &scores).is_ok_and(|both| both[..] == scores[..]) {
                let (scores, given) = (describe(&scores), describe(&mask.shape));
                return Err(Error::value(
                    "mask",
                    format!("must broadcast to the scores' shape {scores}, {given} given"),
                ));
            }
        }
        if shape.contains(&0) || count == 0 {
            return Self::constant(&self.session, result, &shape, Int(0));
        }
        // A CPU would convert each short float once for every few queries.
        let given = if target_of(&self.session).is_gpu { result } else { dtype::computed_as(result) };
        let arranged = |array: Rc<Self>, batch: &[usize], size: [usize; 2]| {
            let (heads, outer) = batch.split_last().unwrap_or((&1, &[]));
            // Queries, keys and values are often the parts of one product.
            array.viewed_whole().iter().chain([&array]).try_for_each(|pending| pending.evaluate())?;
            array.broadcast_to(&[batch, &size].concat())?.reshaped(&[outer.iter().product(), *heads, size[0], size[1]])
        };
        let operands = [
            arranged(self.astype(given)?, &batch, [queries, depth])?,
            arranged(keys.astype(given)?, &shared, [count, depth])?,
            arranged(values.astype(given)?, &shared, [count, width])?,
        ];
        let mask = how.mask.map(|mask| arranged(mask, &batch, [queries, count])).transpose()?;
        let job = Job { operands, mask, is_causal: how.is_causal, scale };
        Self::with_retry(&self.session, || job.run())?.reshaped(&shape)?.astype(result)
    }

    /// The leading axes of the result, and those of the keys and the values.
    fn attention_batches(&self, keys: &Self, values: &Self) -> Result<(Shape, Shape)> {
        for (argument, array) in [("q", self), ("k", keys), ("v", values)] {
            self.check_same_context(array)?;
            if array.shape.len() < 2 {
                let message = format!("must have the shape [..., tokens, depth], {} given", describe(&array.shape));
                return Err(Error::value(argument, message));
            }
        }
        let refuse = |why: &str| {
            let [q, k, v] = [self, keys, values].map(|array| describe(&array.shape));
            Error::value("", format!("queries of {q}, keys of {k} and values of {v} do not fit: {why}"))
        };
        if self.matrix_size()?[1] != keys.matrix_size()?[1] {
            return Err(refuse("queries and keys must have one depth"));
        } else if keys.matrix_size()?[0] != values.matrix_size()?[0] {
            return Err(refuse("each key must have a value"));
        }
        let apart = |_| refuse("their leading axes do not broadcast");
        let mut shared = shape::broadcast(keys.batch(), values.batch()).map_err(apart)?;
        let heads = shared.last().copied().unwrap_or(1);
        if let (Some(own), Some(all)) = (shared.last_mut(), self.batch().last())
            && *all > 0
            && all.is_multiple_of(*own)
        {
            *own = *all;
        }
        let batch = shape::broadcast(self.batch(), &shared).map_err(apart)?;
        let shared = batch.split_last().map_or(Shape::new(), |(_, outer)| [outer, &[heads]].concat().into());
        Ok((batch, shared))
    }
}

impl Job {
    fn run(&self) -> Result<Rc<Array>> {
        let [q, k, v] = &self.operands;
        let (target, [batch, heads, queries, depth]) = (target_of(&q.session), [0, 1, 2, 3].map(|axis| q.shape[axis]));
        let (keys, width) = (k.shape[2], v.shape[3]);
        let suits = target.has_long_loops && if target.is_gpu { target.has_large_groups() } else { target.has_vectors };
        if !suits || q.dtype == Scalar::Double || depth == 0 || depth.max(width) > MAX_DEPTH {
            return self.composed();
        }
        let views = [q.view()?, k.view()?, v.view()?, self.mask.as_ref().unwrap_or(q).view()?];
        let is_aligned = |(View { layout, .. }, array): (&View, &Rc<Array>)| {
            let steps = (0..3).filter(|axis| array.shape[*axis] > 1).map(|axis| layout.strides[axis]);
            layout.strides[3] == 1 && steps.chain([layout.offset, array.shape[3] as isize]).all(|step| step % 8 == 0)
        };
        let has_tensor_cores = matches!(target.hardware, Hardware::Hopper | Hardware::Nvidia { .. })
            && dtype::is_short_float(q.dtype)
            && depth.max(width) <= MAX_TENSOR_DEPTH
            && views.iter().zip(&self.operands).all(is_aligned);
        let (name, files, rows, unit): (_, &[&'static str], _, _) = match (has_tensor_cores, target.is_gpu) {
            (true, _) => (
                "attend_on_tensor_cores",
                &[include_str!("../backend/opencl/codegen/ptx.cl"), include_str!("attention_tensor.cl")],
                128,
                16,
            ),
            (_, true) => ("attend_in_tiles", &[include_str!("attention_gpu.cl")], 64, 32),
            _ => (
                "attend_in_lanes",
                &[include_str!("attention_cpu.cl")],
                if queries > 16 && target.hardware == Hardware::WideCpu { 32 } else { 16 },
                MAX_DEPTH,
            ),
        };
        // The heads of a token lie side by side, which is how the next layer wants them.
        let (result, out) = Array::allocate(&q.session, q.dtype, &[batch, queries, heads, width])?;
        let layouts = views.each_ref().map(|View { layout, .. }| {
            std::array::from_fn::<_, 8, _>(|at| *layout.strides.get(at).unwrap_or(&layout.offset) as u64)
        });
        let sizes =
            [heads, heads / k.shape[1], queries, keys, depth, width, self.is_causal.into(), 0].map(|size| size as u64);
        let arrays = self.operands.iter().chain(&self.mask);
        let reach = views.iter().zip(arrays).map(|(view, array)| view.storage.mem.size / array.dtype.size());
        let mut arguments = Arguments::counting(reach.fold(result.size().max(keys), usize::max));
        arguments.memory(&out).bundle(&sizes).value(Scalar::Float, (self.scale as f32).to_bits().into());
        views.iter().zip(&layouts).fold(&mut arguments, |all, (view, layout)| all.memory(&view.storage).bundle(layout));
        if has_tensor_cores {
            arguments.with_ptx();
        }
        let mask = self.mask.as_ref().map_or(Scalar::Bool, |mask| mask.dtype);
        let defines = [
            ("GIVEN", dtype::name(q.dtype)),
            ("MASK", dtype::name(mask)),
            ("HAS_MASK", flag(self.mask.is_some())),
            ("MASK_IS_BOOL", flag(mask == Scalar::Bool)),
            ("ROWS", &rows.to_string()),
            ("DEPTH", &depth.next_multiple_of(unit).to_string()),
            ("WIDTH", &width.next_multiple_of(unit).to_string()),
        ];
        let (files, groups) =
            ([&[include_str!("attention.cl")], files].concat(), batch * heads * queries.div_ceil(rows));
        arguments.run(q, name, &files, &defines, groups * target.pick(GROUP, 1))?;
        result.swapped(1, 2)
    }

    /// From products and a softmax, for so many queries at a time that their scores stay small.
    fn composed(&self) -> Result<Rc<Array>> {
        const MOST_SCORES: usize = 1 << 24;
        let ([q, k, v], working) = (&self.operands, dtype::computed_as(self.operands[0].dtype));
        let ([batch, heads, queries], [shared, keys]) = ([0, 1, 2].map(|axis| q.shape[axis]), [k.shape[1], k.shape[2]]);
        let grouped =
            |array: Rc<Array>| array.reshaped(&[batch, shared, heads / shared, array.shape[2], array.shape[3]]);
        let rows = (MOST_SCORES / (batch * heads * keys)).max(1);
        let block = |first: usize| {
            let own = first..queries.min(first + rows);
            let products =
                grouped(q.sliced(2, own.clone())?)?.matmul(&k.with_axis(2)?.swapped(3, 4)?, Some(working), false);
            let mut scores = products?.scalar_op(Multiply, Float(self.scale))?;
            let barred = scores.scalar(Float(f64::NEG_INFINITY))?;
            if let Some(mask) = &self.mask {
                let mask = grouped(mask.sliced(2, own.clone())?)?;
                scores = if mask.dtype == Scalar::Bool {
                    mask.select(&scores, &barred)?
                } else {
                    scores.plus(&mask.astype(working)?)?
                };
            }
            if self.is_causal {
                let is_seen =
                    q.counting(keys).binary_op(LessOrEqual, &q.counting(queries).sliced(0, own)?.with_axis(1)?)?;
                scores = is_seen.select(&scores, &barred)?;
            }
            scores.evaluate()?;
            let is_blind = scores.max(ReduceOptions::along(&[-1]).keepdims())?.binary_op(Equal, &barred)?;
            let weights = is_blind.select(&scores.scalar(Int(0))?, &scores.softmax(-1, false)?)?;
            weights.evaluate()?;
            let mixed = weights.matmul(&v.with_axis(2)?, Some(working), false)?;
            mixed.evaluate().map(|()| mixed)
        };
        Array::concat(&(0..queries).step_by(rows).map(block).collect::<Result<Vec<_>>>()?, 3)
    }
}
