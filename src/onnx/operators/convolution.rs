//! Convolutions.

use super::prelude::*;
use super::windows::{AutoPad, Windows};
use crate::array::{Activation, AxisSliding};

pub const OPERATORS: &[Operator] = &[
    Operator("CausalConvWithState", 2..=4, 2, causal_conv),
    Operator("Conv", 2..=3, 1, conv),
    Operator("ConvTranspose", 2..=3, 1, conv_transpose),
];

pub struct Convolution {
    windows: Windows,
    groups: usize,
}

impl Convolution {
    pub fn of(node: &Node) -> Result<Self> {
        Ok(Self { windows: Windows::of(node)?, groups: node.count("group", Some(1))? })
    }

    pub fn apply(&self, x: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        weight.need_axes(3)?;
        Ok(x.conv(weight, bias, &self.windows.axes(x, &weight.shape[2..])?, self.groups)?)
    }
}

fn conv(node: &Node) -> Result<Function> {
    let convolution = Convolution::of(node)?;
    like_first(move |x, inputs| convolution.apply(x, inputs.tensor(1)?, inputs.optional(2)?))
}

fn conv_transpose(node: &Node) -> Result<Function> {
    let Convolution { windows, groups } = Convolution::of(node)?;
    let extras = node.lengths("output_padding")?.unwrap_or_default();
    let wanted_lengths = node.lengths("output_shape")?;
    like_first(move |x, inputs| {
        let weight = inputs.tensor(1)?;
        weight.need_axes(3)?;
        let mut axes = windows.given_axes(x, &weight.shape[2..])?;
        let count = axes.len();
        ensure!(extras.is_empty() || extras.len() == count, "its output_padding does not fit {count} axes");
        ensure!(wanted_lengths.as_ref().is_none_or(|all| all.len() >= count), "its output_shape lacks an axis");
        let mut lengths = Vec::new();
        for (number, axis) in axes.iter_mut().enumerate() {
            let length = x.shape[2 + number];
            let extra = extras.get(number).unwrap_or(&0);
            let full = length.saturating_sub(1) * axis.stride + axis.extent(weight.shape[2 + number]) + extra;
            let wanted = match (&wanted_lengths, windows.auto_pad) {
                (Some(all), _) => Some(all[all.len() - count + number]),
                (None, AutoPad::Same { .. }) => Some(length * axis.stride),
                (None, _) => None,
            };
            if let Some(wanted) = wanted {
                axis.padding = windows.auto_pad.split(full.saturating_sub(wanted));
            }
            lengths.push(wanted.unwrap_or(full.saturating_sub(axis.padding[0] + axis.padding[1])));
        }
        Ok(x.conv_transpose(weight, inputs.optional(2)?, &axes, &lengths, groups)?)
    })
}

/// Filters each channel of `[batch, channels, time]`, and hands on the last steps that the next call needs.
fn causal_conv(node: &Node) -> Result<Function> {
    let has_silu = node.choice("activation", &[("none", false), ("silu", true), ("swish", true)])?;
    let sliding = AxisSliding { dilation: node.count("dilation", Some(1))?, ..AxisSliding::PLAIN };
    tensors(move |inputs| {
        let (x, weight) = (inputs.tensor(0)?, inputs.tensor(1)?);
        let [batch, channels, length] = dims(x)?;
        let [_, _, taps] = dims(weight)?;
        let history = sliding.extent(taps) - 1;
        let past = match inputs.optional(3)? {
            Some(past) => past.clone(),
            None => x.filled_like(&[batch, channels, history], Number::Int(0))?,
        };
        let all = Array::concat(&[past, x.clone()], 2)?;
        let filtered =
            if length == 0 { x.clone() } else { all.conv(weight, inputs.optional(2)?, &[sliding], channels)? };
        let output = if has_silu { filtered.activated(Activation::Silu)? } else { filtered };
        Ok(vec![output, all.narrow(2, length, length + history)?])
    })
}
