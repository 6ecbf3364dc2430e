//! Picking elements by their positions, or by a mask.

use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("Compress", 2..=2, 1, compress),
    Operator("Gather", 2..=2, 1, gather),
    Operator("GatherElements", 2..=2, 1, gather_elements),
    Operator("GatherND", 2..=2, 1, gather_nd),
    Operator("NonZero", 1..=1, 1, |_| tensor(|inputs| non_zero(inputs.tensor(0)?))),
    Operator("ReverseSequence", 2..=2, 1, reverse_sequence),
];

fn gather(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    rearrangement(move |x, inputs| take(x, inputs.tensor(1)?, axis))
}

/// One constant position needs only a view.
pub fn take(x: &Tensor, positions: &Tensor, axis: i64) -> Result<Tensor> {
    let Some(Number::Int(position)) = positions.constant_value().filter(|_| positions.size() == 1) else {
        return Ok(x.take(positions, Some(axis))?);
    };
    let kept = x.axis(axis)?;
    Ok(x.at(axis, position)?.reshape_to(&[&x.shape[..kept], &positions.shape, &x.shape[kept + 1..]].concat())?)
}

fn gather_elements(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    rearrangement(move |x, inputs| {
        let positions = inputs.tensor(1)?;
        ensure!(positions.shape.len() == x.shape.len(), "its data and its indices differ in their number of axes");
        // The indices may cover only a corner of the data.
        let mut corner = x.clone();
        for (other, length) in positions.shape.iter().enumerate() {
            if other != x.axis(axis)? {
                corner = corner.narrow(other as i64, 0, *length)?;
            }
        }
        Ok(corner.take_along_axis(positions, axis)?)
    })
}

fn gather_nd(node: &Node) -> Result<Function> {
    let batch_axes = lengths(&[node.int("batch_dims", 0)?])?[0];
    rearrangement(move |x, inputs| {
        let (rows, positions) = addressed_rows(x, inputs.tensor(1)?, batch_axes)?;
        Ok(rows.take(&positions, Some(0))?)
    })
}

/// The last axis of `indices` holds places among the first axes of `x`, after the batch's axes that both share. Gives `x`
/// with all of these axes as one, and the positions along that.
pub fn addressed_rows(x: &Tensor, indices: &Tensor, batch_axes: usize) -> Result<(Tensor, Tensor)> {
    indices.need_axes(batch_axes + 1)?;
    let (places_shape, depth) = (&indices.shape[..indices.shape.len() - 1], indices.shape[indices.shape.len() - 1]);
    x.need_axes(batch_axes + depth)?;
    let batch = &x.shape[..batch_axes];
    let mut positions = x.arange_like(batch.iter().product()).reshape_to(batch)?;
    positions = positions.with_trailing_axes(places_shape.len() - batch_axes)?.broadcast_to(places_shape)?;
    for (part, length) in x.shape[batch_axes..batch_axes + depth].iter().enumerate() {
        positions = positions.mul(*length as i64)?.add(from_start(&indices.at(-1, part as i64)?, *length)?)?;
    }
    let (addressed, row_shape) = x.shape.split_at(batch_axes + depth);
    Ok((x.reshape_to(&[&[addressed.iter().product()], row_shape].concat())?, positions))
}

/// Checks positions along an axis of that length, and counts the negative ones from its start.
pub fn from_start(positions: &Tensor, length: usize) -> Result<Tensor> {
    Ok(positions.arange_like(length).take(positions, Some(0))?)
}

fn compress(node: &Node) -> Result<Function> {
    let axis = node.optional_int("axis")?;
    rearrangement(move |x, inputs| {
        let kept = non_zero(inputs.tensor(1)?)?.at(0, 0)?;
        Ok(x.take(&kept, axis)?)
    })
}

fn non_zero(x: &Tensor) -> Result<Tensor> {
    if x.shape.is_empty() {
        return Ok(x.flatten()?.nonzero()?[0].expand_dims(&[0])?.narrow(0, 0, 0)?);
    }
    Ok(Array::stack(&x.nonzero()?, 0)?)
}

fn reverse_sequence(node: &Node) -> Result<Function> {
    let batch_axis = node.int("batch_axis", 1)?;
    let time_axis = node.int("time_axis", 0)?;
    rearrangement(move |x, inputs| {
        let sequence_lengths = along_axis(inputs.tensor(1)?, x, batch_axis)?;
        let times = along_axis(&x.arange_like(x.shape[x.axis(time_axis)?]), x, time_axis)?;
        let sources = times.less(&sequence_lengths)?.if_else(sequence_lengths.sub(&times)?.sub(1)?, &times)?;
        Ok(x.take_along_axis(&sources.broadcast_to(&x.shape)?, time_axis)?)
    })
}
