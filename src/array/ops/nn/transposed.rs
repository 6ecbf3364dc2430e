//! Transposed convolutions, which spread each pixel over a window.
//!
//! With a stride of `s`, the results at every `s`-th place are an ordinary convolution with every `s`-th tap. So one
//! convolution computes all of these phases as further channels, which are then woven together. It multiplies no zeros.

use super::spatial::AxisSliding;
use crate::array::ir::Array;
use crate::array::ir::shape::{self, describe};
use crate::cl::{Error, Result};
use std::rc::Rc;

const MAX_STEP: usize = 1 << 20;

impl Array {
    /// The lengths of PyTorch's transposed convolution, which makes each axis longer by its `extra`.
    pub fn transposed_lengths(&self, weight: &Self, axes: &[AxisSliding], extra: &[usize]) -> Result<Vec<usize>> {
        self.check_spatial_axes("x", axes.len())?;
        weight.check_spatial_axes("weight", axes.len())?;
        let mut lengths = Vec::new();
        for (axis, (sliding, extra)) in (2..).zip(axes.iter().zip(extra)) {
            if *extra >= sliding.stride.max(sliding.dilation) {
                return Err(Error::value(
                    "outputPadding",
                    format!("must be less than the stride or the dilation, {extra} given"),
                ));
            }
            let last_start = self.shape[axis].saturating_sub(1).saturating_mul(sliding.stride);
            let full = last_start.saturating_add(sliding.extent(weight.shape[axis])).saturating_add(*extra);
            match full.saturating_sub(sliding.padding[0]).saturating_sub(sliding.padding[1]) {
                0 => return Err(Error::value("padding", "must leave something of the result")),
                length => lengths.push(length),
            }
        }
        Ok(lengths)
    }

    /// The weights are `[channels, outputs / groups, ...]`. The padding before each axis is cut from the result, which
    /// has `lengths`.
    pub fn conv_transpose(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        axes: &[AxisSliding],
        lengths: &[usize],
        groups: usize,
    ) -> Result<Rc<Self>> {
        self.check_spatial_axes("x", axes.len())?;
        weight.check_spatial_axes("weight", axes.len())?;
        let (batch, channels) = (self.shape[0], self.shape[1]);
        if weight.shape[0] != channels || weight.size() == 0 {
            let message = format!("must have the shape [{channels}, outputs, ...], {} given", describe(&weight.shape));
            return Err(Error::value("weight", message));
        }
        if groups == 0 || !channels.is_multiple_of(groups) {
            return Err(Error::value("groups", format!("must divide the {channels} channels, {groups} given")));
        }
        let outputs = weight.shape[1] * groups;
        shape::check("", &[&[batch, outputs], lengths].concat())?;

        if axes.iter().any(|axis| axis.stride.max(axis.dilation).max(axis.padding[0]) > MAX_STEP) {
            return Err(Error::value("", format!("a stride, a dilation or a padding must be at most {MAX_STEP}")));
        }

        let filters = weight.filters_of_phases(axes, groups)?;
        let mut slidings = Vec::new();
        let mut starts = Vec::new();
        for (axis, given) in axes.iter().enumerate() {
            let dilation = if given.stride == 1 { given.dilation } else { 1 };
            let reach = (filters.shape[2 + axis] - 1).saturating_mul(dilation);
            // What would be cut anyway is not computed.
            let skipped = reach.min(given.padding[0] / given.stride);
            let start = given.padding[0] - skipped * given.stride;
            let needed = (start + lengths[axis]).div_ceil(given.stride).max(1);
            let after = (needed + skipped).saturating_sub(self.shape[2 + axis]);
            slidings.push(AxisSliding { stride: 1, dilation, padding: [reach - skipped, after] });
            starts.push(start);
        }
        let mut result = self.conv(&filters, None, &slidings, groups)?.woven(outputs, axes)?;
        for (axis, (start, length)) in (2..).zip(starts.into_iter().zip(lengths)) {
            result = result.sliced(axis, start..start + length)?;
        }
        let Some(bias) = bias else { return Ok(result) };
        bias.check_shape("bias", &[outputs])?;
        result.add(bias.astype(result.dtype)?.with_trailing_axes(axes.len())?)
    }

    /// Turns the weights into those of the ordinary convolution: `[outputs × phases, channels / groups, ...]`.
    fn filters_of_phases(self: &Rc<Self>, axes: &[AxisSliding], groups: usize) -> Result<Rc<Self>> {
        let (inputs, outputs) = (self.shape[0] / groups, self.shape[1]);
        let mut weight = self.clone();
        let mut split_shape = vec![groups, inputs, outputs];
        for (axis, given) in (2..).zip(axes) {
            if given.stride > 1 {
                weight = weight.spread_out(axis, given.dilation)?;
            }
            let taps = weight.shape[axis].div_ceil(given.stride);
            weight = weight.pad_with_zeros(axis, [0, taps * given.stride - weight.shape[axis]])?;
            split_shape.extend([taps, given.stride]);
        }
        let tap_axes: Vec<i64> = (0..axes.len() as i64).map(|axis| 3 + 2 * axis).collect();
        let mut order = vec![0, 2];
        order.extend(tap_axes.iter().map(|axis| axis + 1));
        order.push(1);
        order.extend(&tap_axes);
        let filters = weight.reshape_to(&split_shape)?.flip(Some(&tap_axes))?.transpose(Some(&order))?;
        let filter_shape = &filters.shape[2 + axes.len()..];
        let count = filters.size() / filter_shape.iter().product::<usize>();
        filters.reshaped(&[&[count], filter_shape].concat())
    }

    /// Moves the phases from the channels to their places along each axis.
    fn woven(self: &Rc<Self>, outputs: usize, axes: &[AxisSliding]) -> Result<Rc<Self>> {
        let mut split_shape = vec![self.shape[0], outputs];
        let mut shape = split_shape.clone();
        let mut order = vec![0, 1];
        for (axis, given) in (2..).zip(axes) {
            split_shape.push(given.stride);
            shape.push(self.shape[axis] * given.stride);
            order.extend([axis + axes.len(), axis]);
        }
        split_shape.extend(&self.shape[2..]);
        self.reshape_to(&split_shape)?.permuted(&order)?.reshaped(&shape)
    }

    /// Puts the elements along an axis `step` apart, with zeros between them.
    pub(in crate::array) fn spread_out(self: &Rc<Self>, axis: usize, step: usize) -> Result<Rc<Self>> {
        let length = self.shape[axis];
        if step == 1 || length < 2 {
            return Ok(self.clone());
        }
        let padded = self.expand_dims(&[axis as i64 + 1])?.pad_with_zeros(axis + 1, [0, step - 1])?;
        padded.reshaped(&self.resized(axis, length * step))?.sliced(axis, 0..(length - 1) * step + 1)
    }
}
