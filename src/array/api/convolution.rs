//! Convolution and pooling: products and reductions over a view of an array's windows, which is never stored.

use crate::array::graph::dtype::{self, is_float, is_signed};
use crate::array::graph::shape::{self, Shape, describe};
use crate::array::graph::{Array, Fold, Move, Operation, Pick, Step};
use crate::cl::{Error, Result};
use crate::types::Number;
use smallvec::smallvec;
use std::rc::Rc;

/// How a window goes over the height and the width of an image.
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
        let dtype = dtype::promote_all([self, weight].into_iter().chain(bias).map(|array| array.dtype));
        let (size, each) = ([height, width], outputs / groups);
        let windows = self.windows(size, sliding.margins(size)?, sliding, Number::Int(0))?;
        let [rows, columns] = [windows.shape[batch.len() + 1], windows.shape[batch.len() + 2]];
        let windows = windows.reshaped(&[batch.iter().product(), groups, 1, inputs, rows, columns, height, width])?;
        let weight = weight.reshaped(&[groups, each, 1, 1, inputs, height, width])?;
        let mut sums = weight.dot(&windows.permuted(&[0, 1, 2, 4, 5, 3, 6, 7])?, 3, dtype, false)?;
        if let Some(bias) = bias {
            sums = sums.step(Operation::Add, &bias.astype(sums.dtype)?.reshaped(&[groups, each, 1, 1])?)?;
        }
        sums.astype(dtype)?.reshaped(&[batch, &[outputs, rows, columns]].concat())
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
        let (windows, quotient) = (self.windows(size, margins, sliding, fill)?, dtype::quotient(self.dtype));
        if pool == Pool::Max {
            return windows.fold_from(self.shape.len(), Fold::Max);
        }
        let sums = windows.astype(dtype::computed_as(quotient))?.fold_from(self.shape.len(), Fold::Sum)?;
        sums.step_by(Operation::Divide, Number::Int((size[0] * size[1]) as i64))?.astype(quotient)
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
        let flip = Move((0..2).map(|along| Pick { start: size[along] - 1, along, step: -1 }).collect());
        let sliding = Sliding { stride: [1; 2], padding: Padding::Same, dilation: [1; 2] };
        let (windows, dtype) =
            (image.windows(size, margins, &sliding, Number::Int(0))?, dtype::promote(self.dtype, filter.dtype));
        let sums = windows.dot(&filter.moved(flip, filter.shape.clone())?, 2, dtype, false)?.astype(dtype)?;
        sums.reshaped(&[&sums.shape[..leading], &sums.shape[sums.shape.len() - axes..]].concat())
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

    /// Windows over the last two axes, after padding them. Two further axes run through each window.
    fn windows(
        self: &Rc<Self>,
        size: [usize; 2],
        margins: [[usize; 2]; 2],
        sliding: &Sliding,
        fill: Number,
    ) -> Result<Rc<Self>> {
        let (first, mut padded) = (self.shape.len() - 2, self.shape.clone());
        let mut inside = Move::from(padded.len(), 0, 0);
        for (axis, [before, after]) in (first..).zip(margins) {
            padded[axis] = padded[axis].saturating_add(before).saturating_add(after);
            inside.0[axis].start = before;
        }
        shape::check("", &padded)?;
        let reach = [0, 1].map(|axis| (size[axis] - 1).saturating_mul(sliding.dilation[axis]).saturating_add(1));
        if (0..2).any(|axis| reach[axis] > padded[first + axis]) {
            let (reach, image) = (describe(&reach), describe(&padded[first..]));
            return Err(Error::value(
                "",
                format!("a window that covers {reach} does not fit an image of {image}, padding included"),
            ));
        }
        let mut windows = self.clone();
        if padded != self.shape {
            windows = Self::constant(&self.session, self.dtype, &padded, fill)?.updated(
                inside,
                self.shape.clone(),
                windows,
            )?;
        }
        for axis in 0..2 {
            let mut shape: Shape = windows.shape.iter().copied().chain([size[axis]]).collect();
            shape[first + axis] = (padded[first + axis] - reach[axis]) / sliding.stride[axis] + 1;
            shape::check("", &shape)?;
            // Neither matters past the image's length, where it could overflow.
            let [stride, dilation] =
                [sliding.stride, sliding.dilation].map(|step| step[axis].min(padded[first + axis]));
            windows = Self::record(
                Step::Window { axis: first + axis, stride, dilation },
                self.dtype,
                shape,
                smallvec![windows],
            )?;
        }
        Ok(windows)
    }
}
