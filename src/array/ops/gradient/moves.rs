//! The gradients of the ops that move elements. Each sends the cotangents back, and adds up those that meet.

use super::rule::{Cotangents, Rule};
use crate::array::ir::{Array, AxisMap, ReduceOp, Shape, Update, ViewMap, shape};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// A cotangent that is zero but for a box.
#[derive(Clone)]
pub struct Patch {
    pub values: Rc<Array>,
    /// Where the box starts along each axis.
    pub corner: Vec<usize>,
}

impl Patch {
    /// The axes along which the box does not fill `shape`.
    pub fn cut_axes(&self, shape: &[usize]) -> impl Iterator<Item = usize> {
        (0..shape.len()).filter(|axis| self.values.shape[*axis] != shape[*axis])
    }

    /// The values with the zeros around them. That fuses, where an update would not.
    pub fn surrounded(self, shape: &[usize]) -> Result<Rc<Array>> {
        let mut whole = self.values;
        for (axis, start) in self.corner.into_iter().enumerate() {
            whole = whole.pad_with_zeros(axis, [start, shape[axis] - start - whole.shape[axis]])?;
        }
        Ok(whole)
    }
}

/// `source` is the shape of the array that `map` shows.
pub fn of_view(cotangent: &Rc<Array>, map: &ViewMap, source: &[usize]) -> Result<Patch> {
    let moves = |axis_map: &&AxisMap| axis_map.step != 0 && cotangent.shape[axis_map.along] > 1;
    let readers_of = |axis: usize| map.0.iter().filter(moves).filter(|axis_map| axis_map.along == axis).count();
    let rank = cotangent.shape.len();
    let repeated = (0..rank).filter(|axis| cotangent.shape[*axis] > 1 && readers_of(*axis) == 0);
    let sums = cotangent.sum_keeping(&repeated.map(|axis| axis as i64).collect::<Vec<_>>())?;

    let is_box = (0..rank).all(|axis| readers_of(axis) <= 1)
        && map.0.iter().filter(moves).all(|axis_map| axis_map.step.abs() == 1);
    if !is_box {
        let values = sums.zeros_of(source)?.updated(map.clone(), sums.shape.clone(), sums)?;
        return Ok(Patch { values, corner: vec![0; source.len()] });
    }
    // A box is turned back to the source's axes.
    let mut inverse = vec![AxisMap::at(0); rank];
    let mut box_shape = Shape::new();
    let mut corner = Vec::new();
    for (axis, axis_map) in map.0.iter().enumerate() {
        let length = if moves(&axis_map) { sums.shape[axis_map.along] } else { 1 };
        let reversal = if axis_map.step < 0 { length - 1 } else { 0 };
        if length > 1 {
            inverse[axis_map.along] = AxisMap { start: reversal, along: axis, step: axis_map.step };
        }
        box_shape.push(length);
        corner.push(axis_map.start - reversal);
    }
    Ok(Patch { values: sums.viewed_through(ViewMap(inverse), box_shape)?, corner })
}

/// Undoes `Op::Window` along an axis that had `length`. The steps are its stride and its dilation.
pub fn of_window(
    cotangent: &Rc<Array>,
    axis: usize,
    [stride, dilation]: [usize; 2],
    length: usize,
) -> Result<Rc<Array>> {
    let windows = cotangent.move_axes(&[-1], &[axis as i64 + 1])?;
    let (count, size) = (windows.shape[axis], windows.shape[axis + 1]);
    let mut shape = windows.shape.clone();
    shape.remove(axis + 1);
    if dilation == 1 && stride == size {
        shape[axis] = count * size;
        return windows.reshaped(&shape)?.pad_with_zeros(axis, [0, length - count * size]);
    }
    shape[axis] = length;
    let positions = Array::iota(&cotangent.session, &[count, size], &[stride as isize, dilation as isize]);
    of_gather(&windows, &positions.with_bounds(Some([0, length as i64 - 1])), axis, false, &shape)
}

/// Undoes `Op::Gather` from an array of the shape `source`.
pub fn of_gather(
    cotangent: &Rc<Array>,
    positions: &Rc<Array>,
    axis: usize,
    is_along: bool,
    source: &[usize],
) -> Result<Rc<Array>> {
    let length = source[axis];
    let positions = within(positions, length)?;
    if is_along {
        return of_gather_along(cotangent, &positions, axis, source);
    }
    let (outer, inner) = (source[..axis].iter().product(), source[axis + 1..].iter().product());
    let rows = cotangent.reshaped(&[outer, positions.size(), inner])?.swapped(0, 1)?;
    let sums = rows.fold_groups(&positions.flatten()?, length, ReduceOp::Sum)?;
    sums.astype(cotangent.dtype)?.swapped(0, 1)?.reshaped(source)
}

fn of_gather_along(cotangent: &Rc<Array>, positions: &Rc<Array>, axis: usize, source: &[usize]) -> Result<Rc<Array>> {
    if positions.shape[axis] == 1 && *positions.resized(axis, source[axis]) == *source {
        let places = positions.arange_like(source[axis]).with_trailing_axes(source.len() - 1 - axis)?;
        return places.equal(positions)?.if_else(cotangent, 0);
    }
    let mut strides = shape::contiguous(source);
    let stride = std::mem::take(&mut strides[axis]);
    let size: usize = source.iter().product();
    let flat = positions.astype(Scalar::Long)?.mul(stride as i64)?.add(Array::iota(
        &positions.session,
        &positions.shape,
        &strides,
    ))?;
    let labels = flat.flatten()?.with_bounds(Some([0, size as i64 - 1]));
    cotangent.flatten()?.fold_groups(&labels, size, ReduceOp::Sum)?.astype(cotangent.dtype)?.reshaped(source)
}

/// The positions that a gather really reads: from the start, and with any that is out of range at the nearest end.
fn within(positions: &Rc<Array>, length: usize) -> Result<Rc<Array>> {
    if positions.known_range().is_some_and(|[least, most]| least >= 0 && most < length as i128) {
        return Ok(positions.clone());
    }
    let positions = positions.astype(Scalar::Long)?;
    positions.less(0)?.if_else(positions.add(length as i64)?, &positions)?.maximum(0)?.minimum(length as i64 - 1)
}

pub fn of_concat(rule: &Rule, axis: usize) -> Result<Cotangents> {
    let mut starts = vec![0];
    for part in &rule.entry.operands {
        starts.push(starts[starts.len() - 1] + part.shape[axis]);
    }
    rule.each(|position| rule.cotangent.sliced(axis, starts[position]..starts[position + 1]))
}

/// The first operand is the old array, and the second has the new values.
pub fn of_update(rule: &Rule, update: &Update) -> Result<Cotangents> {
    let g = rule.cotangent;
    rule.each(|position| match (update, position) {
        (Update::Part { part, shape }, 0) => g.updated(part.clone(), shape.clone(), g.zeros_of(&[])?),
        (Update::Part { part, shape }, _) => g.viewed_through(part.clone(), shape.clone()),
        (Update::Rows, 0) => g.with_rows(Update::Rows, rule.operand(2), &g.zeros_of(&rule.operand(1).shape)?),
        (Update::Rows, _) => {
            let is_written = rule.operand(2).at_least(0)?.with_trailing_axes(g.shape.len() - 1)?;
            is_written.if_else(g.gathered(0, rule.operand(2))?, 0)
        }
        (Update::AddedRows, 0) => Ok(g.clone()),
        (Update::AddedRows, _) => g.gathered(0, rule.operand(2)),
    })
}
