//! Resizing signals, images and volumes, one axis after the other, as weighted sums of gathered pixels.

use crate::array::ir::{Array, shape::describe};
use crate::array::ops::CreateOptions;
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Nearest,
    Linear,
    Cubic,
}

impl Interpolation {
    /// For each of `to` pixels, the same number of positions among `from` and their weights.
    fn taps(self, from: usize, to: usize, is_smoothed: bool) -> Vec<(i64, f64)> {
        let (ratio, last) = (from as f64 / to as f64, from as i64 - 1);
        let width = if is_smoothed { ratio.max(1.0) } else { 1.0 };
        let (radius, sharpness) = (if self == Self::Cubic { 2.0 } else { 1.0 }, if is_smoothed { -0.5 } else { -0.75 });
        let weight = |distance: f64| match distance.abs() / width {
            x if self == Self::Linear => (1.0 - x).max(0.0),
            x @ ..1.0 => ((sharpness + 2.0) * x - (sharpness + 3.0)) * x * x + 1.0,
            x @ ..2.0 => sharpness * (((x - 5.0) * x + 8.0) * x - 4.0),
            _ => 0.0,
        };
        let of_pixel = |pixel: usize| {
            let centre = (pixel as f64 + 0.5) * ratio - 0.5;
            let first = (centre - radius * width).floor() as i64 + 1;
            let places = first..first + (2.0 * radius * width).ceil() as i64;
            // Past an edge a plain filter repeats the last pixel, and a smoothing one is cut.
            let own =
                move |at: i64| if is_smoothed && !(0..=last).contains(&at) { 0.0 } else { weight(at as f64 - centre) };
            let total: f64 = places.clone().map(own).sum();
            places.map(move |at| (at.clamp(0, last), own(at) / total))
        };
        (0..to).flat_map(of_pixel).collect()
    }
}

impl Array {
    /// The last axes get the lengths of `size`.
    pub fn interpolate(self: &Rc<Self>, size: &[usize], how: Interpolation, is_smoothed: bool) -> Result<Rc<Self>> {
        /// The taps are worked out on the host.
        const MAX_LENGTH: usize = 1 << 20;
        self.need_axes(size.len())?;
        let (leading, image) = self.shape.split_at(self.shape.len() - size.len());
        for (argument, lengths) in [("x", image), ("size", size)] {
            if !lengths.iter().all(|length| (1..=MAX_LENGTH).contains(length)) {
                let message = format!("must have lengths of 1 to {MAX_LENGTH} to resize, {} given", describe(lengths));
                return Err(Error::value(argument, message));
            }
        }
        if how == Interpolation::Nearest && is_smoothed {
            return Err(Error::value("antialias", "must be false for the mode \"nearest\""));
        }
        let (result, mut resized) = if how == Interpolation::Nearest {
            (self.dtype, self.clone())
        } else {
            self.widened("interpolate()", None)?
        };
        CreateOptions { session: self.session.clone(), dtype: Some(result) }
            .check(&[leading, size].concat(), result)?;
        for (axis, to) in (leading.len()..).zip(size.iter().copied()).filter(|(axis, to)| self.shape[*axis] != *to) {
            let from = self.shape[axis];
            if how == Interpolation::Nearest {
                // In floats, as PyTorch rounds.
                let nearest = |pixel| Int(((pixel as f32 * (from as f32 / to as f32)) as i64).min(from as i64 - 1));
                resized = resized.gathered(axis, &self.listing(Scalar::Int, (0..to).map(nearest))?)?;
                continue;
            }
            let taps = how.taps(from, to, is_smoothed);
            let mut shape = vec![to, taps.len() / to];
            let places = self.listing(Scalar::Int, taps.iter().map(|tap| Int(tap.0)))?.reshaped(&shape)?;
            let weights = self.listing(resized.dtype, taps.iter().map(|tap| Float(tap.1)))?;
            shape.resize(self.shape.len() + 1 - axis, 1);
            let weights = weights.reshaped(&shape)?;
            resized = resized.gathered(axis, &places)?.times(&weights)?.sum_as(axis + 1, resized.dtype)?;
        }
        resized.astype(result)
    }
}
