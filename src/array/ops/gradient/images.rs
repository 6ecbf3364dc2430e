//! The gradients of convolutions and pools.

use super::moves::of_window;
use super::rule::{Cotangents, Rule};
use crate::array::ir::{Array, Pool, Windows};
use crate::array::ops::ReduceOptions;
use crate::array::ops::nn::{AxisSliding, MemoryFormat};
use crate::cl::Result;
use crate::types::Number;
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
    let patches = images.unfold(windows, Number::Int(0), MemoryFormat::ChannelsFirst)?;
    let patches = patches.reshaped(&[batch, groups, 1, images.shape[1] / groups, rows, columns, height, width])?;
    let g = g.reshaped(&[batch, groups, outputs / groups, 1, rows, columns, 1, 1])?;
    let order = [1, 2, 3, 6, 7, 0, 4, 5];
    g.permuted(&order)?.dot(&patches.permuted(&order)?, 3, g.dtype, false)
}

/// The cotangent of a maximum goes to the first of its window's largest values.
pub fn of_pool(rule: &Rule, pool: Pool, windows: &Windows) -> Result<Rc<Array>> {
    let (x, g) = (rule.operand(0), rule.cotangent.with_trailing_axes(2)?);
    let mut spread = match pool {
        Pool::Average => {
            g.div(windows.taps() as f64)?.broadcast_to(&[&rule.cotangent.shape[..], &windows.size].concat())?
        }
        Pool::Max => {
            let patches = x.unfold(windows, Number::Float(f64::NEG_INFINITY), MemoryFormat::ChannelsFirst)?;
            let winners = patches.argmax(ReduceOptions::along(&[-2, -1]).keepdims())?;
            let taps = Array::iota(&x.session, &windows.size, &[windows.size[1] as isize, 1]);
            taps.equal(winners)?.if_else(g, 0)?
        }
    };
    for side in [1, 0] {
        let axis = x.shape.len() - 2 + side;
        let [before, after] = windows.padding[side];
        let steps = [windows.stride[side], windows.dilation[side]];
        spread = of_window(&spread, axis, steps, before + x.shape[axis] + after)?
            .sliced(axis, before..before + x.shape[axis])?;
    }
    Ok(spread)
}
