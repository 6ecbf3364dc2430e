//! The gradients of convolutions and pools.

use super::moves::of_window;
use super::rule::{Cotangents, Rule};
use crate::array::ir::{Array, ArrayType, Op, Pool, Primitive, ViewMap, Windows};
use crate::array::ops::ReduceOptions;
use crate::array::ops::nn::{AxisSliding, MemoryFormat};
use crate::cl::Result;
use crate::types::Number;
use smallvec::smallvec;
use std::rc::Rc;

pub fn of_conv(rule: &Rule, windows: &Windows, groups: usize) -> Result<Cotangents> {
    let as_batch = |x: &Rc<Array>| if x.shape.len() == 3 { x.with_axis(0) } else { Ok(x.clone()) };
    let (images, weight, g) = (as_batch(rule.operand(0))?, rule.operand(1), as_batch(rule.cotangent)?);
    // Each of the three reads it.
    g.evaluate()?;
    rule.each(|position| match position {
        0 => {
            let sliding = |side: usize| AxisSliding {
                stride: windows.stride[side],
                dilation: windows.dilation[side],
                padding: windows.padding[side],
            };
            g.conv_transpose(weight, None, &[sliding(0), sliding(1)], &images.shape[2..], groups)
        }
        1 => of_weights(&images, &g, windows, groups)?.reshaped(&weight.shape),
        _ => g.sum(ReduceOptions::along(&[0, 2, 3])),
    })
}

/// Each weight's cotangent is a sum over all windows of all images.
fn of_weights(images: &Rc<Array>, g: &Rc<Array>, windows: &Windows, groups: usize) -> Result<Rc<Array>> {
    let [batch, outputs, rows, columns] = g.dims();
    let [height, width] = windows.size;
    let is_mostly_results = height * windows.dilation[0] <= rows && width * windows.dilation[1] <= columns;
    if windows.stride == [1, 1] && windows.taps() > 1 && is_mostly_results && g.is_likely_on_host()? {
        return of_weights_in_runs(images, g, windows, groups);
    }
    let patches = images.unfold(windows, Number::Int(0), MemoryFormat::ChannelsFirst)?;
    let patches = patches.reshaped(&[batch, groups, 1, images.shape[1] / groups, rows, columns, height, width])?;
    let g = g.reshaped(&[batch, groups, outputs / groups, 1, rows, columns, 1, 1])?;
    let order = [1, 2, 3, 6, 7, 0, 4, 5];
    g.permuted(&order)?.dot(&patches.permuted(&order)?, 3, g.dtype, false)
}

/// As `of_weights` for a stride of 1, where the host's matmul can copy long runs and not the short rows of each window.
///
/// All padded images of a channel become one run, and the cotangents get zeros to match. Each tap then meets that run at a
/// fixed offset.
fn of_weights_in_runs(images: &Rc<Array>, g: &Rc<Array>, windows: &Windows, groups: usize) -> Result<Rc<Array>> {
    let [batch, _, rows, columns] = g.dims();
    let reach = [0, 1].map(|side| (windows.size[side] - 1) * windows.dilation[side]);
    let (height, pitch) = (rows + reach[0], columns + reach[1]);
    let runs_of = |x: &Rc<Array>, [top, left]: [usize; 2]| {
        let planes = x.swapped(0, 1)?;
        let mut place = ViewMap::from(4, 2, top);
        place.0[3].start = left;
        let canvas = x.zeros_of(&[x.shape[1], batch, height, pitch])?;
        canvas.updated(place, planes.shape.clone(), planes)?.reshaped(&[
            groups,
            x.shape[1] / groups,
            batch * height * pitch,
        ])
    };
    let length = batch * height * pitch - reach[0] * pitch - reach[1];
    let mut patches = runs_of(images, windows.padding.map(|[before, _]| before))?;
    for (side, step) in [pitch, 1].into_iter().enumerate() {
        let mut shape = patches.resized(2, patches.shape[2] - reach[side] * step);
        shape.push(windows.size[side]);
        let window = Op::Window { axis: 2, stride: 1, dilation: windows.dilation[side] * step };
        patches = Array::record(window, patches.dtype, shape, smallvec![patches])?;
    }
    let g = runs_of(g, [0; 2])?.sliced(2, 0..length)?.expand_dims(&[2, 3, 4])?;
    g.dot(&patches.permuted(&[0, 1, 3, 4, 2])?.with_axis(1)?, 1, g.dtype, false)
}

/// The cotangent of a maximum goes to the first of its window's largest values.
pub fn of_pool(rule: &Rule, pool: Pool, windows: &Windows) -> Result<Rc<Array>> {
    let (x, g) = (rule.operand(0), rule.cotangent);
    if pool == Pool::Average {
        let shares = g.div(windows.taps() as f64)?.with_trailing_axes(2)?;
        return folded(&shares.broadcast_to(&[&g.shape[..], &windows.size].concat())?, windows, x);
    }
    // The primitive has no gradient itself.
    if x.is_likely_on_host()? && x.suits_host_max_pool(windows) && !g.is_traced() {
        return Array::call_one(
            Primitive::Unpool { windows: *windows },
            &[&x.stop_gradient()?, g],
            ArrayType::new(x.dtype, &x.shape),
        );
    }
    x.unpool_by_windows(g, windows)
}

impl Array {
    /// `Primitive::Unpool`, as ordinary ops over a view of the windows.
    pub(in crate::array) fn unpool_by_windows(self: &Rc<Self>, g: &Rc<Self>, windows: &Windows) -> Result<Rc<Self>> {
        let patches = self.unfold(windows, Number::Float(f64::NEG_INFINITY), MemoryFormat::ChannelsFirst)?;
        let winners = patches.argmax(ReduceOptions::along(&[-2, -1]).keepdims())?;
        let taps = Self::iota(&self.session, &windows.size, &[windows.size[1] as isize, 1]);
        folded(&taps.equal(winners)?.if_else(g.with_trailing_axes(2)?, 0)?, windows, self)
    }
}

/// Adds the elements of all windows to their places in `x`.
fn folded(patches: &Rc<Array>, windows: &Windows, x: &Array) -> Result<Rc<Array>> {
    let mut sums = patches.clone();
    for side in [1, 0] {
        let axis = x.shape.len() - 2 + side;
        let [before, after] = windows.padding[side];
        let steps = [windows.stride[side], windows.dilation[side]];
        sums = of_window(&sums, axis, steps, before + x.shape[axis] + after)?
            .sliced(axis, before..before + x.shape[axis])?;
    }
    Ok(sums)
}
