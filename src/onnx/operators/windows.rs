//! The attributes that say how the windows of a convolution or a pool slide.

use super::prelude::*;
use crate::array::AxisSliding;

#[derive(Clone, Copy, PartialEq)]
pub enum AutoPad {
    /// The attribute `pads` counts.
    Explicit,
    Valid,
    /// As much as keeps the size, apart from the stride. An odd element goes to the end if `is_upper`.
    Same {
        is_upper: bool,
    },
}

pub struct Windows {
    pub auto_pad: AutoPad,
    pub size: Option<Vec<usize>>,
    strides: Option<Vec<usize>>,
    dilations: Option<Vec<usize>>,
    pads: Option<Vec<usize>>,
}

impl AutoPad {
    /// Shares some padding between the two ends of an axis.
    pub fn split(self, total: usize) -> [usize; 2] {
        let half = total / 2;
        if self == (Self::Same { is_upper: true }) { [half, total - half] } else { [total - half, half] }
    }
}

impl Windows {
    pub fn of(node: &Node) -> Result<Self> {
        let modes = [
            ("NOTSET", AutoPad::Explicit),
            ("", AutoPad::Explicit),
            ("VALID", AutoPad::Valid),
            ("SAME_UPPER", AutoPad::Same { is_upper: true }),
            ("SAME_LOWER", AutoPad::Same { is_upper: false }),
        ];
        let list = |name: &str, least: usize| {
            let list = node.lengths(name)?;
            ensure!(
                list.iter().flatten().all(|length| (least..1 << 20).contains(length)),
                "its {name} are out of range"
            );
            Ok(list)
        };
        Ok(Self {
            auto_pad: node.choice("auto_pad", &modes)?,
            size: list("kernel_shape", 1)?,
            strides: list("strides", 1)?,
            dilations: list("dilations", 1)?,
            pads: list("pads", 0)?,
        })
    }

    pub fn is_dilated(&self) -> bool {
        self.dilations.iter().flatten().any(|dilation| *dilation > 1)
    }

    /// How windows of `size` slide over `x`, with no automatic padding.
    pub fn given_axes(&self, x: &Tensor, size: &[usize]) -> Result<Vec<AxisSliding>> {
        let count = size.len();
        ensure!(
            x.shape.len() == 2 + count,
            "a window of {} does not fit {}",
            describe_shape(size),
            describe_shape(&x.shape)
        );
        ensure!(
            self.size.as_ref().is_none_or(|declared| declared == size),
            "its kernel_shape is not that of its weights"
        );
        let or_default = |list: &Option<Vec<usize>>, length: usize, default: usize| {
            let list = list.clone().unwrap_or_else(|| vec![default; length]);
            ensure!(list.len() == length, "its strides, dilations or pads do not fit {count} axes");
            Ok(list)
        };
        let strides = or_default(&self.strides, count, 1)?;
        let dilations = or_default(&self.dilations, count, 1)?;
        let pads = or_default(&self.pads, 2 * count, 0)?;
        ensure!(
            self.auto_pad == AutoPad::Explicit || pads.iter().all(|pad| *pad == 0),
            "it has both pads and auto_pad"
        );
        let sliding = |axis: usize| AxisSliding {
            stride: strides[axis],
            dilation: dilations[axis],
            padding: [pads[axis], pads[count + axis]],
        };
        Ok((0..count).map(sliding).collect())
    }

    /// How windows of `size` slide over `x`.
    pub fn axes(&self, x: &Tensor, size: &[usize]) -> Result<Vec<AxisSliding>> {
        let mut axes = self.given_axes(x, size)?;
        if let AutoPad::Same { .. } = self.auto_pad {
            for ((axis, length), size) in axes.iter_mut().zip(&x.shape[2..]).zip(size) {
                let last_start = length.div_ceil(axis.stride).saturating_sub(1) * axis.stride;
                axis.padding = self.auto_pad.split((last_start + axis.extent(*size)).saturating_sub(*length));
            }
        }
        Ok(axes)
    }
}
