//! Convolutions and pools of `[batch, channels, ...]` with any number of further axes, made of those for images.

use super::sliding::{Padding, Sliding};
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, Pool};
use crate::cl::{Error, Result};
use std::rc::Rc;

/// How a window goes along one axis. The stride and the dilation are at least 1.
#[derive(Clone, Copy)]
pub struct AxisSliding {
    pub stride: usize,
    pub dilation: usize,
    /// What goes before and after the axis.
    pub padding: [usize; 2],
}

impl AxisSliding {
    pub const PLAIN: Self = Self { stride: 1, dilation: 1, padding: [0; 2] };

    fn of_image(rows: Self, columns: Self) -> Sliding {
        Sliding {
            stride: [rows.stride, columns.stride],
            dilation: [rows.dilation, columns.dilation],
            padding: Padding::Uneven([rows.padding, columns.padding]),
        }
    }

    /// The length that a window of `size` elements covers.
    pub fn extent(&self, size: usize) -> usize {
        size.saturating_sub(1).saturating_mul(self.dilation).saturating_add(1)
    }
}

impl Array {
    /// The weights are `[outputs, channels / groups, ...]`.
    pub fn conv(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        axes: &[AxisSliding],
        groups: usize,
    ) -> Result<Rc<Self>> {
        self.check_spatial_axes("x", axes.len())?;
        weight.check_spatial_axes("weight", axes.len())?;
        match *axes {
            [columns] => {
                let sliding = AxisSliding::of_image(AxisSliding::PLAIN, columns);
                self.with_axis(2)?.conv2d(&weight.with_axis(2)?, bias, &sliding, groups)?.at(2, 0)
            }
            [rows, columns] => self.conv2d(weight, bias, &AxisSliding::of_image(rows, columns), groups),
            _ => self.conv_by_slices(weight, bias, axes, groups),
        }
    }

    /// Each slice of a volume joins the batch, and the taps along that axis join the channels.
    fn conv_by_slices(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        axes: &[AxisSliding],
        groups: usize,
    ) -> Result<Rc<Self>> {
        let depth = axes[0];
        let taps = weight.shape[2];
        let windows =
            self.pad_with_zeros(2, depth.padding)?.sliding_window(&[depth.extent(taps) as i64], Some(&[2]))?;
        let windows =
            windows.slice(2, None, None, depth.stride as i64)?.slice(-1, None, None, depth.dilation as i64)?;
        let (batch, slices) = (windows.shape[0], windows.shape[2]);
        let stacked = windows.move_axes(&[2, -1], &[1, 3])?;
        let images = stacked.reshaped(&[&[batch * slices, self.shape[1] * taps], &self.shape[3..]].concat())?;
        let filters = weight.reshaped(&[&[weight.shape[0], weight.shape[1] * taps], &weight.shape[3..]].concat())?;
        let sums = images.conv(&filters, bias, &axes[1..], groups)?;
        sums.reshaped(&[&[batch, slices], &sums.shape[1..]].concat())?.swapped(1, 2)
    }

    /// The padding never wins a maximum, and counts as zeros in an average. Each size is at least 1.
    pub fn pool(self: &Rc<Self>, pool: Pool, sizes: &[usize], axes: &[AxisSliding]) -> Result<Rc<Self>> {
        self.check_spatial_axes("x", axes.len())?;
        if let [rows, columns] = *axes {
            return self.pool_planes(pool, [sizes[0], sizes[1]], &AxisSliding::of_image(rows, columns));
        }
        // A pool can take one axis after the other.
        let mut pooled = self.clone();
        for (axis, (size, sliding)) in (2..).zip(sizes.iter().zip(axes)) {
            let last = self.shape.len() - 1;
            let lines = pooled.swapped(axis, last)?;
            let sliding = AxisSliding::of_image(AxisSliding::PLAIN, *sliding);
            pooled = lines.pool_planes(pool, [1, *size], &sliding)?.swapped(axis, last)?;
        }
        Ok(pooled)
    }

    /// Checks that two axes are followed by `count` more, and that there are any.
    pub(super) fn check_spatial_axes(&self, argument: &'static str, count: usize) -> Result<()> {
        if count > 0 && self.shape.len() == 2 + count {
            return Ok(());
        }
        Err(Error::value(argument, format!("must have {} axes, {} given", 2 + count.max(1), describe(&self.shape))))
    }
}
