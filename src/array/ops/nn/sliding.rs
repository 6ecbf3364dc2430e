//! The windows that convolutions and pools slide over an image, as a view that is never stored.

use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, Op, ViewMap, Windows};
use crate::cl::{Error, Result};
use crate::types::Number;
use smallvec::smallvec;
use std::rc::Rc;

/// How a window goes over the height and the width of an image.
#[derive(Clone, Copy)]
pub struct Sliding {
    pub stride: [usize; 2],
    pub padding: Padding,
    pub dilation: [usize; 2],
}

#[derive(Clone, Copy)]
pub enum Padding {
    EachSide([usize; 2]),
    /// What goes before and after each axis.
    Uneven([[usize; 2]; 2]),
    /// As much as keeps the size.
    Same,
}

/// The order of an image's values in memory.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::array) enum MemoryFormat {
    ChannelsFirst,
    /// The channels of a pixel lie side by side.
    ChannelsLast,
}

impl Sliding {
    /// The elements to add before and after each axis, for windows of `size`.
    pub fn padding_for(&self, size: [usize; 2]) -> Result<[[usize; 2]; 2]> {
        match self.padding {
            Padding::EachSide([rows, columns]) => return Ok([[rows; 2], [columns; 2]]),
            Padding::Uneven(padding) => return Ok(padding),
            Padding::Same => {}
        }
        if self.stride != [1, 1] {
            let message = format!("must not be \"same\" with a stride of {}", describe(&self.stride));
            return Err(Error::value("padding", message));
        }
        Ok([0, 1].map(|axis| {
            let total = size[axis].saturating_sub(1).saturating_mul(self.dilation[axis]);
            [total / 2, total - total / 2]
        }))
    }
}

impl Array {
    /// Checks that this is an image or a batch of them. Gives the batch's axis, if there is one, and the channels.
    pub(super) fn batch_and_channels(&self) -> Result<(&[usize], usize)> {
        match &self.shape[..] {
            [batch @ .., channels, _, _] if batch.len() <= 1 => Ok((batch, *channels)),
            shape => {
                let wanted = "[batch, channels, height, width] or [channels, height, width]";
                Err(Error::value("x", format!("must have the shape {wanted}, {} given", describe(shape))))
            }
        }
    }

    /// Checks that a window fits the last two axes once they are padded, and counts the windows.
    pub(super) fn windows(
        &self,
        size: [usize; 2],
        padding: [[usize; 2]; 2],
        stride: [usize; 2],
        dilation: [usize; 2],
    ) -> Result<Windows> {
        let padded_shape = self.padded_shape(padding);
        shape::check("", &padded_shape)?;
        let image = &padded_shape[padded_shape.len() - 2..];
        let extent = [0, 1].map(|axis| (size[axis] - 1).saturating_mul(dilation[axis]).saturating_add(1));
        if extent[0] > image[0] || extent[1] > image[1] {
            let extent = describe(&extent);
            let image = describe(image);
            let message = format!("a window that covers {extent} does not fit an image of {image}, padding included");
            return Err(Error::value("", message));
        }
        // Neither matters past the image's length, where it could overflow.
        let stride = [0, 1].map(|axis| stride[axis].min(image[axis]));
        let dilation = [0, 1].map(|axis| dilation[axis].min(image[axis]));
        let counts = [0, 1].map(|axis| (image[axis] - extent[axis]) / stride[axis] + 1);
        Ok(Windows { size, stride, dilation, padding, counts })
    }

    /// A view in which the last two axes count the windows, and two further ones run through each. The padding holds
    /// `fill`.
    pub(in crate::array) fn unfold(
        self: &Rc<Self>,
        windows: &Windows,
        fill: Number,
        format: MemoryFormat,
    ) -> Result<Rc<Self>> {
        let height_axis = self.shape.len() - 2;
        let mut view = self.padded_image(windows.padding, fill, format)?;
        for side in 0..2 {
            let axis = height_axis + side;
            let mut shape = view.resized(axis, windows.counts[side]);
            shape.push(windows.size[side]);
            shape::check("", &shape)?;
            let op = Op::Window { axis, stride: windows.stride[side], dilation: windows.dilation[side] };
            view = Self::record(op, self.dtype, shape, smallvec![view])?;
        }
        Ok(view)
    }

    /// A copy in that format with padding around the last two axes, unless the image will do as it is.
    fn padded_image(self: &Rc<Self>, padding: [[usize; 2]; 2], fill: Number, format: MemoryFormat) -> Result<Rc<Self>> {
        let padded_shape = self.padded_shape(padding);
        if padded_shape == self.shape && format == MemoryFormat::ChannelsFirst {
            return Ok(self.clone());
        }
        let rank = self.shape.len();
        let height_axis = rank - 2;
        let mut memory_order: Shape = (0..rank).collect();
        let mut inverse_order = memory_order.clone();
        if format == MemoryFormat::ChannelsLast {
            memory_order[height_axis - 1..].rotate_left(1);
            inverse_order[height_axis - 1..].rotate_right(1);
        }
        let mut memory_shape = Shape::new();
        let mut interior = Vec::new();
        for (along, &axis) in memory_order.iter().enumerate() {
            let start = if axis < height_axis { 0 } else { padding[axis - height_axis][0] };
            memory_shape.push(padded_shape[axis]);
            interior.push(AxisMap { start, along, step: 1 });
        }
        let image = self.permuted(&memory_order)?;
        let canvas = Self::constant(&self.session, self.dtype, &memory_shape, fill)?;
        canvas.updated(ViewMap(interior), image.shape.clone(), image)?.permuted(&inverse_order)
    }

    fn padded_shape(&self, padding: [[usize; 2]; 2]) -> Shape {
        let mut shape = self.shape.clone();
        for (length, [before, after]) in shape[self.shape.len() - 2..].iter_mut().zip(padding) {
            *length = length.saturating_add(before).saturating_add(after);
        }
        shape
    }
}
