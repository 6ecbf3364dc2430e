//! Resizing, one axis after the other.

use super::prelude::*;
use crate::array::Filter;

pub const OPERATORS: &[Operator] = &[Operator("Resize", 1..=4, 1, resize), Operator("Upsample", 2..=2, 1, resize)];

/// The longest axis that is resized, since its taps are worked out on the host.
const MAX_LENGTH: f64 = (1 << 20) as f64;

type Rounding = fn(f64) -> f64;
type ScaleChoice = fn(f64, f64) -> f64;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Nearest,
    Linear,
    Cubic,
}

/// How a new pixel's number maps to a place among the old pixels.
#[derive(Clone, Copy, PartialEq)]
enum Mapping {
    HalfPixel,
    HalfPixelSymmetric,
    PytorchHalfPixel,
    TensorflowHalfPixel,
    AlignCorners,
    Asymmetric,
    Crop,
}

struct Resize {
    mode: Mode,
    mapping: Mapping,
    round: Rounding,
    filter: Filter,
    is_antialiased: bool,
    /// The value of a pixel that a crop takes from outside the image.
    outside: f64,
    axes: Option<Vec<i64>>,
    /// Chooses the one scale that keeps the aspect ratio, if that is to be kept.
    common_scale: Option<ScaleChoice>,
    /// The position of the input with the scales.
    scales_input: usize,
}

/// What becomes of one axis.
struct Change {
    axis: usize,
    scale: f64,
    length: usize,
    /// Whether the scale is just the ratio of the lengths.
    is_ratio: bool,
    /// The part that a crop takes, as shares of the axis.
    region: [f64; 2],
}

fn resize(node: &Node) -> Result<Function> {
    let mode = node.choice("mode", &[("nearest", Mode::Nearest), ("linear", Mode::Linear), ("cubic", Mode::Cubic)])?;
    let mappings = [
        ("half_pixel", Mapping::HalfPixel),
        ("half_pixel_symmetric", Mapping::HalfPixelSymmetric),
        ("pytorch_half_pixel", Mapping::PytorchHalfPixel),
        ("tf_half_pixel_for_nn", Mapping::TensorflowHalfPixel),
        ("align_corners", Mapping::AlignCorners),
        ("asymmetric", Mapping::Asymmetric),
        ("tf_crop_and_resize", Mapping::Crop),
    ];
    let roundings: [(&str, Rounding); 4] = [
        ("round_prefer_floor", |place| (place - 0.5).ceil()),
        ("round_prefer_ceil", |place| (place + 0.5).floor()),
        ("floor", f64::floor),
        ("ceil", f64::ceil),
    ];
    let policies: [(&str, Option<ScaleChoice>); 3] =
        [("stretch", None), ("not_larger", Some(f64::min)), ("not_smaller", Some(f64::max))];
    let cubic = Some(node.float("cubic_coeff_a", -0.75)?).filter(|_| mode == Mode::Cubic);
    let mut resize = Resize {
        mode,
        mapping: node.choice("coordinate_transformation_mode", &mappings)?,
        round: node.choice("nearest_mode", &roundings)?,
        filter: Filter { cubic, stretch: 1.0, is_cut: node.flag("exclude_outside", false)? },
        is_antialiased: node.flag("antialias", false)?,
        outside: node.float("extrapolation_value", 0.0)?,
        axes: node.ints("axes")?,
        common_scale: node.choice("keep_aspect_ratio_policy", &policies)?,
        scales_input: 2,
    };
    if node.operator == "Upsample" {
        resize = Resize { mapping: Mapping::Asymmetric, round: f64::floor, scales_input: 1, ..resize };
    } else if node.opset < 11 {
        return Err(node.lacking("an opset before 11"));
    }
    like_first(move |x, inputs| resize.run(x, inputs))
}

impl Resize {
    fn run(&self, x: &Tensor, inputs: &Inputs) -> Result<Tensor> {
        let is_rounded = self.mode != Mode::Nearest && !dtype::is_float(x.dtype);
        let mut resized = if is_rounded { x.astype(Scalar::Float)? } else { x.widened()? };
        // The last axis goes first, while its scattered reads are few.
        for change in self.changes(x, inputs)?.iter().rev() {
            resized = self.resize_axis(&resized, change)?;
        }
        let Some([least, most]) = dtype::integer_limits(x.dtype).filter(|_| is_rounded) else { return Ok(resized) };
        clamp(&resized.unary(ElementwiseOp::Round)?, least as f64, most as f64)
    }

    fn changes(&self, x: &Tensor, inputs: &Inputs) -> Result<Vec<Change>> {
        let axes = self.axes.clone().unwrap_or_else(|| axes_from(0, x));
        let axes = axes.iter().map(|axis| x.axis(*axis)).collect::<Result<Vec<_>, _>>()?;
        let has_sizes = inputs.optional(3)?.is_some_and(|sizes| sizes.size() > 0);
        let given = inputs.floats(if has_sizes { 3 } else { self.scales_input })?;
        let regions = if self.mapping == Mapping::Crop { inputs.floats(1)? } else { vec![0.0; 2 * axes.len()] };
        ensure!(
            given.len() == axes.len() && regions.len() == 2 * axes.len(),
            "its inputs do not fit {} axes",
            axes.len()
        );

        let old_lengths = axes.iter().map(|axis| x.shape[*axis] as f64);
        let ratios = given.iter().zip(old_lengths).map(|(size, old_length)| size / old_length);
        let common = self.common_scale.filter(|_| has_sizes).and_then(|choose| ratios.reduce(choose));
        let mut changes = Vec::new();
        for (number, &axis) in axes.iter().enumerate() {
            let old_length = x.shape[axis] as f64;
            let (scale, length) = match common {
                Some(scale) => (scale, (scale * old_length).round()),
                None if has_sizes => (given[number] / old_length, given[number]),
                // Exporters count on this product's being rounded as a float.
                None => (given[number], f64::from((given[number] * old_length) as f32).floor()),
            };
            if length == old_length && (scale == 1.0 || length == 0.0) && self.mapping != Mapping::Crop {
                continue;
            }
            ensure!((1.0..=MAX_LENGTH).contains(&length), "it cannot resize an axis to the length {length}");
            changes.push(Change {
                axis,
                scale,
                length: length as usize,
                is_ratio: has_sizes && common.is_none(),
                region: [regions[number], regions[axes.len() + number]],
            });
        }
        Ok(changes)
    }

    fn place_of(&self, pixel: f64, old_length: f64, change: &Change) -> f64 {
        let (scale, length) = (change.scale, change.length as f64);
        // The nearest pixel hangs on the last digit, and a given scale such as 1/3 is right only as a float.
        let unscaled = |place: f64| match self.mode {
            _ if change.is_ratio => place * old_length / length,
            Mode::Nearest => f64::from((place / scale) as f32),
            _ => place / scale,
        };
        let centre = unscaled(pixel + 0.5) - 0.5;
        let [start, end] = change.region;
        match self.mapping {
            Mapping::PytorchHalfPixel | Mapping::AlignCorners if length == 1.0 => 0.0,
            Mapping::HalfPixel | Mapping::PytorchHalfPixel => centre,
            Mapping::HalfPixelSymmetric => centre + old_length / 2.0 * (1.0 - length / (scale * old_length)),
            Mapping::TensorflowHalfPixel => centre + 0.5,
            Mapping::AlignCorners => pixel * (old_length - 1.0) / (length - 1.0),
            Mapping::Asymmetric => unscaled(pixel),
            Mapping::Crop if length == 1.0 => (start + end) / 2.0 * (old_length - 1.0),
            Mapping::Crop => start * (old_length - 1.0) + pixel * (end - start) * (old_length - 1.0) / (length - 1.0),
        }
    }

    fn resize_axis(&self, x: &Tensor, change: &Change) -> Result<Tensor> {
        let old_length = x.shape[change.axis];
        let last = old_length.saturating_sub(1) as f64;
        let places: Vec<f64> =
            (0..change.length).map(|pixel| self.place_of(pixel as f64, old_length as f64, change)).collect();
        let axis = change.axis as i64;
        let resized = if self.mode == Mode::Nearest {
            let nearest: Vec<i64> = places.iter().map(|place| (self.round)(*place).clamp(0.0, last) as i64).collect();
            pick_pixels(x, axis, &nearest)?
        } else {
            let stretch = if self.is_antialiased { change.scale.recip().max(1.0) } else { 1.0 };
            x.resampled(change.axis, &places, Filter { stretch, ..self.filter })?
        };
        if self.mapping != Mapping::Crop {
            return Ok(resized);
        }
        let is_inside: Vec<i64> = places.iter().map(|place| (0.0..=last).contains(place).into()).collect();
        Ok(along_axis(&list_of(&x.session, &is_inside)?, x, axis)?.if_else(resized, self.outside)?)
    }
}

/// Pixels that each come equally often need no gather.
fn pick_pixels(x: &Tensor, axis: i64, positions: &[i64]) -> Result<Tensor> {
    let old_length = x.shape[x.axis(axis)?];
    let repeats = positions.len() / old_length.max(1);
    let is_even =
        (0..old_length as i64).flat_map(|pixel| std::iter::repeat_n(pixel, repeats)).eq(positions.iter().copied());
    Ok(if is_even {
        x.repeat_each(repeats, Some(axis))?
    } else {
        x.take(&list_of(&x.session, positions)?, Some(axis))?
    })
}
