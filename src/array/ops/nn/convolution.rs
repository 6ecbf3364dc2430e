//! Convolutions, as matmuls over a view of an image's windows. Small filters over single planes are a primitive, and
//! on the host so are most others.

use super::sliding::{MemoryFormat, Padding, Sliding};
use crate::array::backend::opencl::target_of;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, ArrayType, AxisMap, Composite, Primitive, ViewMap, Windows, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// With more filters than this for each channel, a matmul is quicker than the depthwise primitive.
const MAX_MULTIPLIER: usize = 4;

/// Where a filter must overlap an array: anywhere, with its middle, or whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Full,
    Same,
    Valid,
}

impl Mode {
    /// The zeros before and after an axis, for a filter of this length.
    fn padding(self, filter_length: usize) -> [usize; 2] {
        match self {
            Self::Full => [filter_length - 1; 2],
            Self::Same => [filter_length / 2, (filter_length - 1) / 2],
            Self::Valid => [0; 2],
        }
    }
}

impl Array {
    /// As in PyTorch: this is `[batch, channels, height, width]` or one such image, and the weights are
    /// `[outputs, channels / groups, height, width]`.
    pub fn conv2d(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        sliding: &Sliding,
        groups: usize,
    ) -> Result<Rc<Self>> {
        let (batch, channels) = self.batch_and_channels()?;
        self.check_conv_parameters(weight, bias, channels, groups)?;
        let [outputs, inputs_per_group, height, width] = weight.dims();
        let size = [height, width];
        let windows = self.windows(size, sliding.padding_for(size)?, sliding.stride, sliding.dilation)?;
        let shape = [batch, &[outputs], &windows.counts].concat();
        shape::check("", &shape)?;
        let terms = inputs_per_group.saturating_mul(height).saturating_mul(width);
        let dtype = self.weighted_type(weight, bias, terms);
        let operand_type = self.layer_operand_type(dtype);

        let mut operands = vec![self, weight];
        operands.extend(bias);
        Self::composite(Composite::Conv { windows, groups }, &operands, || {
            let multiplier = outputs / groups;
            let is_depthwise = inputs_per_group == 1 && multiplier <= MAX_MULTIPLIER;
            let primitive = if is_depthwise && target_of(&self.session).supports_filter(self, &windows, operand_type) {
                Primitive::DepthwiseConv { windows, multiplier }
            } else if self.suits_host_conv(&windows, multiplier, operand_type)? {
                Primitive::Conv { windows, groups }
            } else {
                return self.conv_as_matmul(weight, bias, &windows, groups, operand_type)?.astype(dtype);
            };
            Self::call_one(primitive, &operands, ArrayType::new(operand_type, &shape))?.astype(dtype)
        })
    }

    /// Whether the host is likely to run a convolution, and its own loop is then quicker than a matmul. That loop needs
    /// results enough for its vectors, and copies every pixel, even one that no window covers.
    fn suits_host_conv(&self, windows: &Windows, filters: usize, dtype: Scalar) -> Result<bool> {
        let suits_axis = |axis: usize| {
            let reach = (windows.size[axis] - 1) * windows.dilation[axis] / windows.stride[axis];
            windows.stride[axis] <= windows.size[axis] && reach <= windows.counts[axis]
        };
        let is_full =
            windows.taps() > 1 && windows.counts[0] * windows.counts[1] >= 16 && filters > 1 && self.size() > 0;
        Ok(self.is_likely_on_host()? && is_full && suits_axis(0) && suits_axis(1) && dtype::is_float(dtype))
    }

    fn check_conv_parameters(
        &self,
        weight: &Self,
        bias: Option<&Rc<Self>>,
        channels: usize,
        groups: usize,
    ) -> Result<()> {
        self.check_same_context(weight)?;
        if let Some(bias) = bias {
            self.check_same_context(bias)?;
        }
        let [outputs, inputs_per_group, (1..), (1..)] = weight.shape[..] else {
            let given = describe(&weight.shape);
            let message = format!("must have the shape [outputs, channels, height, width], {given} given");
            return Err(Error::value("weight", message));
        };
        if groups == 0 || !channels.is_multiple_of(groups) || !outputs.is_multiple_of(groups) {
            let message = format!("must divide the {channels} channels and the {outputs} outputs, {groups} given");
            return Err(Error::value("groups", message));
        }
        if inputs_per_group != channels / groups {
            let input = describe(&self.shape);
            let given = describe(&weight.shape);
            let message = format!("must have {} channels for an input of {input}, {given} given", channels / groups);
            return Err(Error::value("weight", message));
        }
        match bias {
            Some(bias) => bias.check_shape("bias", &[outputs]),
            None => Ok(()),
        }
    }

    /// `conv2d()` of checked operands, in a type that is wide enough to add up those of `dtype`.
    pub(in crate::array) fn conv_as_matmul(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        windows: &Windows,
        groups: usize,
        dtype: Scalar,
    ) -> Result<Rc<Self>> {
        let [all_outputs, inputs, height, width] = weight.dims();
        let outputs = all_outputs / groups;
        let images: usize = self.shape[..self.shape.len() - 3].iter().product();
        let [rows, columns] = windows.counts;

        // A CPU reads windows quickly only as whole vectors, which the channels of a pixel can be. The weights are then
        // read across their memory, so they had better be few.
        let has_few_weights = outputs <= 128 && images * rows * columns >= 2 * outputs;
        let is_pointwise = windows.size == [1, 1] && windows.stride == [1, 1];
        let is_cpu = !target_of(&self.session).is_gpu;
        let is_channels_last = is_cpu && inputs.is_multiple_of(16) && has_few_weights && !is_pointwise;
        let format = if is_channels_last { MemoryFormat::ChannelsLast } else { MemoryFormat::ChannelsFirst };

        let patches = self.unfold(windows, Number::Int(0), format)?;
        let patches = patches.reshaped(&[images, groups, 1, inputs, rows, columns, height, width])?;
        let filters = weight.reshaped(&[1, groups, outputs, inputs, 1, 1, height, width])?;
        // The three axes that are summed go last, in their order in memory.
        let order = if is_channels_last { [0, 1, 2, 4, 5, 6, 7, 3] } else { [0, 1, 2, 4, 5, 3, 6, 7] };
        let mut sums = filters.permuted(&order)?.dot(&patches.permuted(&order)?, 3, dtype, false)?;
        if let Some(bias) = bias {
            sums = sums.plus(&bias.astype(sums.dtype)?.reshaped(&[groups, outputs, 1, 1])?)?;
        }
        sums.reshaped(&[&self.shape[..self.shape.len() - 3], &[all_outputs, rows, columns]].concat())
    }

    /// As in NumPy and SciPy: over as many of the last axes as the filter has, which is flipped.
    pub fn convolve(self: &Rc<Self>, filter: &Rc<Self>, mode: Mode) -> Result<Rc<Self>> {
        self.check_same_context(filter)?;
        let rank = filter.shape.len();
        if !(1..=2).contains(&rank) || filter.size() == 0 {
            let message = format!("must have one or two axes and not be empty, {} given", describe(&filter.shape));
            return Err(Error::value("filter", message));
        }
        if self.shape.len() < rank || self.shape[self.shape.len() - rank..].contains(&0) {
            let given = describe(&filter.shape);
            let message =
                format!("must meet elements along each of its axes, {given} given for {}", describe(&self.shape));
            return Err(Error::value("filter", message));
        }
        let leading = self.shape.len() - rank;
        // The smaller of the two is the one that slides.
        let covers_array = leading == 0 && (0..rank).all(|axis| filter.shape[axis] >= self.shape[axis]);
        if covers_array && filter.shape != self.shape && (rank == 1 || mode != Mode::Same) {
            return filter.convolve(self, mode);
        }
        // A signal is an image of one row.
        let image = if rank == 1 { self.with_axis(leading)? } else { self.clone() };
        let filter = if rank == 1 { filter.with_axis(0)? } else { filter.clone() };
        let size: [usize; 2] = filter.dims();
        let windows = image.windows(size, size.map(|length| mode.padding(length)), [1; 2], [1; 2])?;
        let reversed = |along: usize| AxisMap { start: size[along] - 1, along, step: -1 };
        let flipped = filter.viewed_through(ViewMap(vec![reversed(0), reversed(1)]), filter.shape.clone())?;

        let dtype = self.dot_type(&filter, filter.size());
        let sums = if (self.is_traced() || filter.is_traced()) && !dtype::is_complex(dtype) {
            // As a layer with one channel it has that layer's gradient.
            let planes = image.reshaped(&[&[image.batch().iter().product(), 1], &image.matrix_size()?[..]].concat())?;
            let sliding = Sliding { stride: [1; 2], padding: Padding::Uneven(windows.padding), dilation: [1; 2] };
            planes.conv2d(&flipped.astype(dtype)?.reshaped(&[1, 1, size[0], size[1]])?, None, &sliding, 1)?
        } else if target_of(&self.session).supports_filter(&image, &windows, dtype) {
            let result = ArrayType::new(dtype, &[image.batch(), &windows.counts].concat());
            Self::call_one(Primitive::DepthwiseConv { windows, multiplier: 1 }, &[&image, &flipped], result)?
        } else {
            let patches = image.unfold(&windows, Number::Int(0), MemoryFormat::ChannelsFirst)?;
            patches.dot(&flipped, 2, dtype, false)?.astype(dtype)?
        };
        sums.reshaped(&[&self.shape[..leading], &windows.counts[2 - rank..]].concat())
    }
}
