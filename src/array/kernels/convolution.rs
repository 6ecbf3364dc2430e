//! Convolution and pooling: products and reductions over a view of an array's windows, which is never stored.
//! Small windows over single planes have the kernel of `filter` instead.

use super::filter::{Filter, Windows};
use crate::array::backend::opencl::target_of;
use crate::array::ir::dtype::{self, is_float, is_signed};
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, ElementwiseOp, Op, ReduceOp, ViewMap};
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
    /// As much as keeps the size.
    Same,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pool {
    Max,
    Average,
}

/// Where a filter must overlap an array: anywhere, with its middle, or whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Full,
    Same,
    Valid,
}

impl Sliding {
    /// The elements to add before and after each axis, for windows of `size`.
    fn margins(&self, size: [usize; 2]) -> Result<[[usize; 2]; 2]> {
        match self.padding {
            Padding::EachSide(each) => Ok(each.map(|margin| [margin; 2])),
            Padding::Same if self.stride != [1, 1] => Err(Error::value(
                "padding",
                format!("must not be \"same\" with a stride of {}", describe(&self.stride)),
            )),
            Padding::Same => Ok([0, 1].map(|axis| {
                let both = size[axis].saturating_sub(1).saturating_mul(self.dilation[axis]);
                [both / 2, both - both / 2]
            })),
        }
    }
}

impl Array {
    /// As in PyTorch: `[batch, channels, height, width]` or one such image, and `[outputs, channels / groups, …]`.
    pub fn conv2d(
        self: &Rc<Self>,
        weight: &Rc<Self>,
        bias: Option<&Rc<Self>>,
        sliding: &Sliding,
        groups: usize,
    ) -> Result<Rc<Self>> {
        let (batch, channels) = self.images()?;
        [weight].into_iter().chain(bias).try_for_each(|other| self.check_same_context(other))?;
        let given = describe(&weight.shape);
        let [outputs, inputs, height @ (1..), width @ (1..)] = weight.shape[..] else {
            return Err(Error::value(
                "weight",
                format!("must have the shape [outputs, channels, height, width], {given} given"),
            ));
        };
        if groups == 0 || channels % groups != 0 || outputs % groups != 0 {
            let message = format!("must divide the {channels} channels and the {outputs} outputs, {groups} given");
            return Err(Error::value("groups", message));
        }
        if inputs != channels / groups {
            let (each, own) = (channels / groups, describe(&self.shape));
            return Err(Error::value(
                "weight",
                format!("must have {each} channels for an input of {own}, {given} given"),
            ));
        }
        if let Some(bias) = bias.filter(|bias| bias.shape[..] != [outputs]) {
            return Err(Error::value(
                "bias",
                format!("must have the shape [{outputs}], {} given", describe(&bias.shape)),
            ));
        }
        let dtype = self.weighted_type(weight, bias, inputs.saturating_mul(height).saturating_mul(width));
        let (size, each) = ([height, width], outputs / groups);
        let windows = self.windows(size, sliding.margins(size)?, sliding)?;
        let ([rows, columns], count) = (windows.counts, batch.iter().product::<usize>());
        let shape = [batch, &[outputs, rows, columns]].concat();
        shape::check("", &shape)?;
        let factor = self.factor_type(dtype);
        let filter = Filter::Weighted { weights: weight, bias, each };
        if inputs == 1
            && each <= 4
            && let Some(filtered) = self.filtered(&windows, &filter, factor, &shape)?
        {
            return filtered.astype(dtype);
        }
        // A CPU reads windows quickly only as whole vectors, which the channels of a pixel can be. The weights are then
        // read across their memory, so they had better be few.
        let has_few_weights = each <= 128 && count * rows * columns >= 2 * each;
        let is_by_pixel = !target_of(&self.session).is_gpu
            && inputs % 16 == 0
            && has_few_weights
            && (size != [1, 1] || sliding.stride != [1, 1]);
        let depth = if is_by_pixel { [6, 7, 3] } else { [3, 6, 7] };
        let view = self.viewed(&windows, Number::Int(0), is_by_pixel)?;
        let view = view.reshaped(&[count, groups, 1, inputs, rows, columns, height, width])?;
        let weight = weight.reshaped(&[1, groups, each, inputs, 1, 1, height, width])?;
        let order = [[0, 1, 2, 4, 5].as_slice(), &depth].concat();
        let mut sums = weight.permuted(&order)?.dot(&view.permuted(&order)?, 3, factor, false)?;
        if let Some(bias) = bias {
            sums = sums.binary_op(ElementwiseOp::Add, &bias.astype(sums.dtype)?.reshaped(&[groups, each, 1, 1])?)?;
        }
        sums.astype(dtype)?.reshaped(&shape)
    }

    /// The padding never wins a maximum, and counts as zeros in an average.
    pub fn pool2d(self: &Rc<Self>, pool: Pool, size: [usize; 2], sliding: &Sliding) -> Result<Rc<Self>> {
        self.images()?;
        let margins = sliding.margins(size)?;
        if (0..2).any(|axis| margins[axis][0] > size[axis] / 2) {
            let (size, given) = (describe(&size), describe(&margins.map(|margin| margin[0])));
            return Err(Error::value("padding", format!("must be at most half of the size {size}, {given} given")));
        }
        let fill = match self.dtype {
            _ if pool == Pool::Average => Number::Int(0),
            dtype if is_float(dtype) => Number::Float(f64::NEG_INFINITY),
            dtype => Number::Int(if is_signed(dtype) { -1 << (8 * dtype.size() - 1) } else { 0 }),
        };
        let (windows, quotient) =
            (self.windows(size, margins, sliding)?, self.session.supported(dtype::elementwise_float(&[self.dtype])));
        let (filter, dtype) = if pool == Pool::Max { (Filter::Max, self.dtype) } else { (Filter::Average, quotient) };
        let shape = [&self.shape[..self.shape.len() - 2], &windows.counts].concat();
        if let Some(filtered) = self.filtered(&windows, &filter, dtype, &shape)? {
            return Ok(filtered);
        }
        // Down first, and then across what is left.
        let (fold, working) =
            if pool == Pool::Max { (ReduceOp::Max, dtype) } else { (ReduceOp::Sum, dtype::computed_as(dtype)) };
        // A power of two keeps the sums of floats in range, and changes none of their digits.
        let count = size[0] as f64 * size[1] as f64;
        let is_scaled = pool == Pool::Average && is_float(self.dtype);
        let scale = if is_scaled { count.log2().ceil().exp2().recip() } else { 1.0 };
        let mut pooled = match is_scaled {
            true => self.astype(working)?.scalar_op(ElementwiseOp::Multiply, Number::Float(scale))?,
            false => self.clone(),
        };
        for other in [1, 0] {
            let (mut size, mut margins, mut sliding) = (size, margins, *sliding);
            (size[other], margins[other], sliding.stride[other]) = (1, [0; 2], 1);
            let view = pooled.viewed(&pooled.windows(size, margins, &sliding)?, fill, false)?;
            pooled = view.astype(working)?.fold_from(self.shape.len(), fold)?;
        }
        match pool {
            Pool::Max => Ok(pooled),
            Pool::Average => pooled.scalar_op(ElementwiseOp::Divide, Number::Float(count * scale))?.astype(dtype),
        }
    }

    /// Over as many of the last axes as the filter has, which is flipped.
    pub fn convolve(self: &Rc<Self>, filter: &Rc<Self>, mode: Mode) -> Result<Rc<Self>> {
        self.check_same_context(filter)?;
        let (axes, own, given) = (filter.shape.len(), describe(&self.shape), describe(&filter.shape));
        if !(1..=2).contains(&axes) || filter.size() == 0 {
            return Err(Error::value("filter", format!("must have one or two axes and not be empty, {given} given")));
        }
        let Some(leading) = self.shape.len().checked_sub(axes).filter(|at| !self.shape[*at..].contains(&0)) else {
            return Err(Error::value(
                "filter",
                format!("must meet elements along each of its axes, {given} given for {own}"),
            ));
        };
        // As in NumPy and SciPy, the smaller of the two is the one that slides.
        let is_larger =
            leading == 0 && filter.shape != self.shape && (0..axes).all(|at| filter.shape[at] >= self.shape[at]);
        if is_larger && (axes == 1 || mode != Mode::Same) {
            return filter.convolve(self, mode);
        }
        let (image, filter) = match axes {
            1 => (self.with_axis(leading)?, filter.with_axis(0)?),
            _ => (self.clone(), filter.clone()),
        };
        let size = [filter.shape[0], filter.shape[1]];
        let margins = size.map(|length| match mode {
            Mode::Full => [length - 1; 2],
            Mode::Same => [length / 2, (length - 1) / 2],
            Mode::Valid => [0; 2],
        });
        let flip = ViewMap((0..2).map(|along| AxisMap { start: size[along] - 1, along, step: -1 }).collect());
        let sliding = Sliding { stride: [1; 2], padding: Padding::Same, dilation: [1; 2] };
        let (windows, dtype) = (image.windows(size, margins, &sliding)?, self.product_type(&filter, filter.size()));
        let (weights, shape) =
            (filter.moved(flip, filter.shape.clone())?, [&self.shape[..leading], &windows.counts[2 - axes..]].concat());
        match image.filtered(&windows, &Filter::Weighted { weights: &weights, bias: None, each: 1 }, dtype, &shape)? {
            Some(filtered) => Ok(filtered),
            None => image
                .viewed(&windows, Number::Int(0), false)?
                .dot(&weights, 2, dtype, false)?
                .astype(dtype)?
                .reshaped(&shape),
        }
    }

    /// The axis of the batch, if there is one, and the number of channels.
    fn images(&self) -> Result<(&[usize], usize)> {
        match &self.shape[..] {
            [batch @ .., channels, _, _] if batch.len() <= 1 => Ok((batch, *channels)),
            shape => {
                let wanted = "[batch, channels, height, width] or [channels, height, width]";
                Err(Error::value("x", format!("must have the shape {wanted}, {} given", describe(shape))))
            }
        }
    }

    fn padded_shape(&self, margins: [[usize; 2]; 2]) -> Shape {
        let mut padded = self.shape.clone();
        for (length, [before, after]) in padded[self.shape.len() - 2..].iter_mut().zip(margins) {
            *length = length.saturating_add(before).saturating_add(after);
        }
        padded
    }

    fn windows(&self, size: [usize; 2], margins: [[usize; 2]; 2], sliding: &Sliding) -> Result<Windows> {
        let padded = self.padded_shape(margins);
        shape::check("", &padded)?;
        let image = &padded[padded.len() - 2..];
        let reach = [0, 1].map(|axis| (size[axis] - 1).saturating_mul(sliding.dilation[axis]).saturating_add(1));
        if (0..2).any(|axis| reach[axis] > image[axis]) {
            let (reach, image) = (describe(&reach), describe(image));
            return Err(Error::value(
                "",
                format!("a window that covers {reach} does not fit an image of {image}, padding included"),
            ));
        }
        // Neither matters past the image's length, where it could overflow.
        let [stride, dilation] =
            [sliding.stride, sliding.dilation].map(|step| [0, 1].map(|axis| step[axis].min(image[axis])));
        let counts = [0, 1].map(|axis| (image[axis] - reach[axis]) / stride[axis] + 1);
        Ok(Windows { size, stride, dilation, margins, counts })
    }

    /// With two further axes, which run through each window. `is_by_pixel` lays the channels side by side in memory.
    fn viewed(self: &Rc<Self>, windows: &Windows, fill: Number, is_by_pixel: bool) -> Result<Rc<Self>> {
        let (first, padded, mut view) = (self.shape.len() - 2, self.padded_shape(windows.margins), self.clone());
        if padded != self.shape || is_by_pixel {
            let (mut order, mut back): (Shape, Shape) = ((0..padded.len()).collect(), (0..padded.len()).collect());
            if is_by_pixel {
                order[first - 1..].rotate_left(1);
                back[first - 1..].rotate_right(1);
            }
            let start = |axis: usize| axis.checked_sub(first).map_or(0, |axis| windows.margins[axis][0]);
            let inside = order.iter().enumerate().map(|(along, axis)| AxisMap { start: start(*axis), along, step: 1 });
            let (whole, part): (Shape, _) = (order.iter().map(|axis| padded[*axis]).collect(), self.permuted(&order)?);
            let filled = Self::constant(&self.session, self.dtype, &whole, fill)?;
            view = filled.updated(ViewMap(inside.collect()), part.shape.clone(), part)?.permuted(&back)?;
        }
        for axis in 0..2 {
            let mut shape: Shape = view.shape.iter().copied().chain([windows.size[axis]]).collect();
            shape[first + axis] = windows.counts[axis];
            shape::check("", &shape)?;
            let step =
                Op::Window { axis: first + axis, stride: windows.stride[axis], dilation: windows.dilation[axis] };
            view = Self::record(step, self.dtype, shape, smallvec![view])?;
        }
        Ok(view)
    }
}
