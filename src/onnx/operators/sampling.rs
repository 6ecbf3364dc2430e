//! Reading an image at the places that a grid names.

use super::prelude::*;

pub const OPERATORS: &[Operator] =
    &[Operator("AffineGrid", 2..=2, 1, affine_grid), Operator("GridSample", 2..=2, 1, grid_sample)];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Nearest,
    Linear,
    Cubic,
}

/// What lies outside the image.
#[derive(Clone, Copy, PartialEq)]
enum Outside {
    Zeros,
    Border,
    Reflection,
}

#[derive(Clone, Copy)]
struct Sampler {
    mode: Mode,
    outside: Outside,
    /// Whether -1 and 1 are the centres of the outer pixels, and not their edges.
    aligns_corners: bool,
}

fn affine_grid(node: &Node) -> Result<Function> {
    let aligns_corners = node.flag("align_corners", false)?;
    formula(move |theta, inputs| {
        let size = lengths(&inputs.ints(1)?)?;
        let size = size.get(2..).context("its size must have a batch and channels")?;
        let column = |number: usize| -> Result<Tensor> {
            let shape = [&theta.shape[..1], &vec![1; size.len()], &[size.len()]].concat();
            Ok(theta.at(2, number as i64)?.reshape_to(&shape)?)
        };
        dims::<3>(theta)?;
        let mut grid = column(size.len())?;
        for (axis, length) in size.iter().enumerate() {
            let end = if aligns_corners { 1.0 } else { 1.0 - 1.0 / *length as f64 };
            let places = theta.create_options(theta.dtype).linspace(-end, end, *length, true)?;
            grid = grid.add(places.with_trailing_axes(size.len() - axis)?.mul(column(size.len() - 1 - axis)?)?)?;
        }
        Ok(grid)
    })
}

fn grid_sample(node: &Node) -> Result<Function> {
    let modes = [
        ("linear", Mode::Linear),
        ("bilinear", Mode::Linear),
        ("nearest", Mode::Nearest),
        ("cubic", Mode::Cubic),
        ("bicubic", Mode::Cubic),
    ];
    let outsides = [("zeros", Outside::Zeros), ("border", Outside::Border), ("reflection", Outside::Reflection)];
    let sampler = Sampler {
        mode: node.choice("mode", &modes)?,
        outside: node.choice("padding_mode", &outsides)?,
        aligns_corners: node.flag("align_corners", false)?,
    };
    formula(move |image, inputs| sampler.sample(image, &inputs.tensor(1)?.widened()?))
}

impl Sampler {
    fn sample(self, image: &Tensor, grid: &Tensor) -> Result<Tensor> {
        let rank = image.shape.len();
        ensure!(
            (3..=5).contains(&rank) && grid.shape.len() == rank && grid.shape[rank - 1] == rank - 2,
            "its grid does not fit its image"
        );
        let (batch, channels) = (image.shape[0], image.shape[1]);
        let grid_shape = &grid.shape[1..rank - 1];
        let points = grid.reshape_to(&[batch, 1, 1, grid_shape.iter().product(), rank - 2])?;

        // These are `[batch, 1, taps, points]`, and each axis multiplies the taps.
        let mut positions = image.create_options(Scalar::Long).full(&[1, 1, 1, 1], Number::Int(0))?;
        let mut weights = grid.filled_like(&[1, 1, 1, 1], Number::Int(1))?;
        for (axis, length) in image.shape[2..].iter().enumerate() {
            let (pixels, shares) = self.taps(&points.at(4, -1 - axis as i64)?, *length)?;
            let shape = [batch, 1, positions.shape[2] * pixels.shape[2], pixels.shape[3]];
            positions =
                positions.mul(*length as i64)?.expand_dims(&[3])?.add(pixels.expand_dims(&[2])?)?.reshape_to(&shape)?;
            weights = weights.expand_dims(&[3])?.mul(shares.expand_dims(&[2])?)?.reshape_to(&shape)?;
        }
        let planes = image.reshape_to(&[batch, channels, 1, image.shape[2..].iter().product()])?;
        let sums = planes.take_along_axis(&positions, 3)?.mul(weights)?.sum(ReduceOptions::along(&[2]))?;
        Ok(sums.reshape_to(&[&[batch, channels], grid_shape].concat())?)
    }

    /// The pixels of one axis that count for each point, and their weights.
    fn taps(self, coordinates: &Tensor, length: usize) -> Result<(Tensor, Tensor)> {
        let last = length as f64 - 1.0;
        let span = if self.aligns_corners { last } else { last + 1.0 };
        let places = coordinates.mul(span / 2.0)?.add(last / 2.0)?;
        let places = if self.mode == Mode::Cubic { places } else { self.brought_inside(&places, last)? };
        let offsets = |first: i64, count: usize| {
            places.arange_like(count).add(first)?.astype(places.dtype)?.with_trailing_axes(1)
        };
        let pixels = match self.mode {
            Mode::Nearest => places.unary(ElementwiseOp::Round)?,
            Mode::Linear => places.unary(ElementwiseOp::Floor)?.add(offsets(0, 2)?)?,
            Mode::Cubic => places.unary(ElementwiseOp::Floor)?.add(offsets(-1, 4)?)?,
        };
        // Unlike `abs()`, this has a slope at a pixel's centre.
        let distances = pixels.greater(&places)?.if_else(pixels.sub(&places)?, places.sub(&pixels)?)?;
        let mut weights = match self.mode {
            Mode::Nearest => pixels.filled_like(&pixels.shape, Number::Int(1))?,
            Mode::Linear => distances.neg()?.add(1)?,
            Mode::Cubic => cubic_weights(&distances)?,
        };
        if self.outside == Outside::Zeros {
            weights = pixels.at_least(0)?.and(pixels.at_most(last)?)?.if_else(weights, 0)?;
        }
        let positions = self.brought_inside(&pixels, last)?.unary(ElementwiseOp::Round)?.astype(Scalar::Long)?;
        Ok((clamp(&positions, 0, last as i64)?, weights))
    }

    fn brought_inside(self, places: &Tensor, last: f64) -> Result<Tensor> {
        let margin = if self.aligns_corners { 0.0 } else { 0.5 };
        let span = last + 2.0 * margin;
        match self.outside {
            Outside::Zeros => Ok(places.clone()),
            Outside::Reflection if span > 0.0 => {
                let within_period = places.add(margin)?.combined(ElementwiseOp::Mod, (2.0 * span).into())?;
                clamp(&within_period.sub(span)?.abs()?.neg()?.add(span - margin)?, 0, last)
            }
            _ => clamp(places, 0, last),
        }
    }
}

/// Keys's filter with the parameter -0.75, for distances up to 2.
fn cubic_weights(distances: &Tensor) -> Result<Tensor> {
    let near = distances.mul(1.25)?.sub(2.25)?.mul(distances.square()?)?.add(1)?;
    let far = distances.sub(5)?.mul(distances)?.add(8)?.mul(distances)?.sub(4)?.mul(-0.75)?;
    Ok(distances.at_most(1)?.if_else(near, far)?)
}
