//! Writing to elements by their positions.

use super::gathering::{addressed_rows, from_start};
use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("Scatter", 3..=3, 1, scatter_elements),
    Operator("ScatterElements", 3..=3, 1, scatter_elements),
    Operator("ScatterND", 3..=3, 1, scatter_nd),
    Operator("TensorScatter", 2..=3, 1, tensor_scatter),
];

/// How an update meets the value that is there.
#[derive(Clone, Copy)]
enum Merge {
    Replace,
    Add,
    Max,
    Min,
}

impl Merge {
    fn of(node: &Node) -> Result<Self> {
        node.choice("reduction", &[("none", Self::Replace), ("add", Self::Add), ("max", Self::Max), ("min", Self::Min)])
    }

    /// `updates` has a row for each of the positions, which may have any shape.
    fn apply(self, rows: &Tensor, positions: &Tensor, updates: &Tensor) -> Result<Tensor> {
        let updates = updates.reshape_to(&rows.resized(0, positions.size()))?;
        let positions = positions.flatten()?;
        let with_old_rows = |extreme: fn(&Tensor, &Tensor, Option<usize>, bool) -> crate::cl::Result<Tensor>| {
            let labels = Array::concat(&[rows.arange_like(rows.shape[0]), positions.clone()], 0)?;
            extreme(&Array::concat(&[rows.clone(), updates.clone()], 0)?, &labels, Some(rows.shape[0]), false)
        };
        Ok(match self {
            Self::Replace => rows.with_picked(&positions, &(&updates).into())?,
            Self::Add => rows.add_at(&positions, &(&updates).into())?,
            Self::Max => with_old_rows(Array::max_by)?,
            Self::Min => with_old_rows(Array::min_by)?,
        })
    }
}

fn scatter_nd(node: &Node) -> Result<Function> {
    let merge = Merge::of(node)?;
    like_first(move |x, inputs| {
        let (rows, positions) = addressed_rows(x, inputs.tensor(1)?, 0)?;
        Ok(merge.apply(&rows, &positions, inputs.tensor(2)?)?.reshape_to(&x.shape)?)
    })
}

fn scatter_elements(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    let merge = Merge::of(node)?;
    like_first(move |x, inputs| scatter_along(x, inputs.tensor(1)?, inputs.tensor(2)?, axis, merge))
}

fn scatter_along(x: &Tensor, indices: &Tensor, updates: &Tensor, axis: i64, merge: Merge) -> Result<Tensor> {
    ensure!(indices.shape.len() == x.shape.len(), "its data and its indices differ in their number of axes");
    let axis = x.axis(axis)?;
    let mut positions = x.create_options(Scalar::Long).full(&indices.shape, Number::Int(0))?;
    for (other, length) in x.shape.iter().enumerate() {
        let places = match other == axis {
            true => indices.clone(),
            false => along_axis(&x.arange_like(indices.shape[other]), x, other as i64)?,
        };
        positions = positions.mul(*length as i64)?.add(from_start(&places, *length)?)?;
    }
    Ok(merge.apply(&x.flatten()?, &positions, updates)?.reshape_to(&x.shape)?)
}

/// Writes new tokens into a cache, from each sample's own position on.
fn tensor_scatter(node: &Node) -> Result<Function> {
    let axis = node.int("axis", -2)?;
    let is_circular = node.choice("mode", &[("linear", false), ("circular", true)])?;
    like_first(move |cache, inputs| {
        let update = inputs.tensor(1)?;
        let mut places = along_axis(&cache.arange_like(update.shape[update.axis(axis)?]), update, axis)?;
        if let Some(starts) = inputs.optional(2)? {
            places = places.add(along_axis(starts, update, 0)?)?;
        }
        if is_circular {
            places = places.combined(ElementwiseOp::Mod, (cache.shape[cache.axis(axis)?] as i64).into())?;
        }
        scatter_along(cache, &places.broadcast_to(&update.shape)?, update, axis, Merge::Replace)
    })
}
