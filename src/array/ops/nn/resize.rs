//! Resizing signals, images and volumes, one axis after the other, as weighted sums of gathered pixels.

use crate::array::ir::{Array, shape::describe};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// The taps are worked out on the host, which limits the length of an axis.
const MAX_LENGTH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Nearest,
    Linear,
    Cubic,
}

/// One term of a resized pixel.
struct Tap {
    position: i64,
    weight: f64,
}

/// How the pixels around a place are weighted.
#[derive(Clone, Copy)]
pub struct Filter {
    /// The parameter of Keys's cubic filter, or `None` for a linear one.
    pub cubic: Option<f64>,
    /// Against aliasing, the filter is stretched by this much, to cover all that a new pixel does.
    pub stretch: f64,
    /// Whether the filter is cut at the edges. Otherwise the last pixel is repeated.
    pub is_cut: bool,
}

impl Filter {
    fn of_pytorch(mode: Interpolation, ratio: f64, is_antialiased: bool) -> Self {
        let parameter = if is_antialiased { -0.5 } else { -0.75 };
        let stretch = if is_antialiased { ratio.max(1.0) } else { 1.0 };
        Self { cubic: (mode == Interpolation::Cubic).then_some(parameter), stretch, is_cut: is_antialiased }
    }

    /// The weight of a pixel at a distance.
    fn weight(self, distance: f64) -> f64 {
        match (self.cubic, distance / self.stretch) {
            (None, x) => (1.0 - x).max(0.0),
            (Some(a), x @ ..1.0) => ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0,
            (Some(a), x @ ..2.0) => a * (((x - 5.0) * x + 8.0) * x - 4.0),
            _ => 0.0,
        }
    }

    fn radius(self) -> f64 {
        if self.cubic.is_some() { 2.0 * self.stretch } else { self.stretch }
    }

    /// The taps of each new pixel, one pixel after the other. All have the same number.
    fn taps(self, old_length: usize, centres: &[f64]) -> Vec<Tap> {
        let last = old_length as i64 - 1;
        let count = (2.0 * self.radius()).ceil() as i64;
        let mut taps = Vec::new();
        for centre in centres {
            let first = (centre - self.radius()).floor() as i32 as i64 + 1;
            let start = taps.len();
            for position in first..first + count {
                let is_cut = self.is_cut && !(0..=last).contains(&position);
                let weight = if is_cut { 0.0 } else { self.weight((position as f64 - centre).abs()) };
                taps.push(Tap { position: position.clamp(0, last), weight });
            }
            let total: f64 = taps[start..].iter().map(|tap| tap.weight).sum();
            for tap in &mut taps[start..] {
                tap.weight /= total;
            }
        }
        taps
    }
}

impl Array {
    /// Gives the last axes the lengths of `size`.
    pub fn interpolate(self: &Rc<Self>, size: &[usize], mode: Interpolation, is_antialiased: bool) -> Result<Rc<Self>> {
        self.need_axes(size.len())?;
        let (leading, old_size) = self.shape.split_at(self.shape.len() - size.len());
        check_lengths("x", old_size)?;
        check_lengths("size", size)?;
        let is_nearest = mode == Interpolation::Nearest;
        if is_nearest && is_antialiased {
            return Err(Error::value("antialias", "must be false for the mode \"nearest\""));
        }
        let (result, mut resized) =
            if is_nearest { (self.dtype, self.clone()) } else { self.layer_input("interpolate()", None)? };
        self.create_options(result).check(&[leading, size].concat(), result)?;
        for (axis, &length) in (leading.len()..).zip(size) {
            if self.shape[axis] == length {
                continue;
            }
            resized = if is_nearest {
                resized.resize_to_nearest(axis, length)?
            } else {
                let ratio = self.shape[axis] as f64 / length as f64;
                let centres: Vec<f64> = (0..length).map(|pixel| (pixel as f64 + 0.5) * ratio - 0.5).collect();
                resized.resampled(axis, &centres, Filter::of_pytorch(mode, ratio, is_antialiased))?
            };
        }
        resized.astype(result)
    }

    fn resize_to_nearest(self: &Rc<Self>, axis: usize, length: usize) -> Result<Rc<Self>> {
        let old_length = self.shape[axis];
        // This is computed in floats, since PyTorch rounds so.
        let ratio = old_length as f32 / length as f32;
        let nearest = |pixel| Int(((pixel as f32 * ratio) as i64).min(old_length as i64 - 1));
        self.gathered(axis, &self.listing(Scalar::Int, (0..length).map(nearest))?)
    }

    /// Interpolates floats along a valid axis, at places that count in pixels.
    pub fn resampled(self: &Rc<Self>, axis: usize, centres: &[f64], filter: Filter) -> Result<Rc<Self>> {
        check_lengths("x", &[self.shape[axis], filter.stretch as usize])?;
        check_lengths("size", &[centres.len()])?;
        let taps = filter.taps(self.shape[axis], centres);
        let mut shape = vec![centres.len(), taps.len() / centres.len()];
        let positions = self.listing(Scalar::Int, taps.iter().map(|tap| Int(tap.position)))?.reshaped(&shape)?;
        // The weights broadcast over the later axes.
        shape.resize(self.shape.len() + 1 - axis, 1);
        let weights = self.listing(self.dtype, taps.iter().map(|tap| Float(tap.weight)))?.reshaped(&shape)?;
        self.gathered(axis, &positions)?.times(&weights)?.sum_as(axis + 1, self.dtype)
    }
}

fn check_lengths(argument: &'static str, lengths: &[usize]) -> Result<()> {
    if lengths.iter().all(|length| (1..=MAX_LENGTH).contains(length)) {
        return Ok(());
    }
    Err(Error::value(
        argument,
        format!("must have lengths of 1 to {MAX_LENGTH} to resize, {} given", describe(lengths)),
    ))
}
