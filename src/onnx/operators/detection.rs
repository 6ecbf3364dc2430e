//! What detectors do with boxes. The boxes decide shapes, so they are read back and worked through on the host.

use super::prelude::*;
use crate::cl;

pub const OPERATORS: &[Operator] =
    &[Operator("NonMaxSuppression", 2..=5, 1, non_max_suppression), Operator("RoiAlign", 3..=3, 1, roi_align)];

/// The most samples along one side of a region.
const MAX_SAMPLES: usize = 1 << 16;

fn read_floats(x: &Tensor) -> Result<Vec<f32>> {
    Ok(bytemuck::pod_collect_to_vec(&x.astype(Scalar::Float)?.download()?))
}

/// For each of the two axes, where a box starts and ends.
#[derive(Clone, Copy)]
struct Bounds([[f32; 2]; 2]);

impl Bounds {
    fn of(numbers: &[f32], has_centre: bool) -> Self {
        Self([0, 1].map(|axis| match (numbers[axis], numbers[axis + 2]) {
            (centre, size) if has_centre => [centre - size / 2.0, centre + size / 2.0],
            (a, b) => [a.min(b), a.max(b)],
        }))
    }

    fn area(self) -> f32 {
        self.0.iter().map(|[start, end]| (end - start).max(0.0)).product()
    }

    /// The intersection over the union.
    fn overlap(self, other: Self) -> f32 {
        let common =
            Self([0, 1].map(|axis| [self.0[axis][0].max(other.0[axis][0]), self.0[axis][1].min(other.0[axis][1])]));
        common.area() / (self.area() + other.area() - common.area())
    }
}

fn non_max_suppression(node: &Node) -> Result<Function> {
    let has_centres = node.flag("center_point_box", false)?;
    tensor(move |inputs| {
        let [batch, classes, count] = dims(inputs.tensor(1)?)?;
        ensure!(dims(inputs.tensor(0)?)? == [batch, count, 4], "its boxes do not fit its scores");
        let most = inputs.optional_int(2)?.unwrap_or(0).max(0) as usize;
        let most_overlap = inputs.optional_float(3)?.unwrap_or(0.0) as f32;
        let least_score = inputs.optional_float(4)?.map(|score| score as f32);
        let boxes: Vec<Bounds> =
            read_floats(inputs.tensor(0)?)?.chunks(4).map(|numbers| Bounds::of(numbers, has_centres)).collect();

        let mut selected = Vec::new();
        for (row, scores) in read_floats(inputs.tensor(1)?)?.chunks(count.max(1)).enumerate() {
            let (image, class) = (row / classes, row % classes);
            let mut candidates: Vec<usize> =
                (0..count).filter(|number| least_score.is_none_or(|least| scores[*number] > least)).collect();
            candidates.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
            let mut kept: Vec<Bounds> = Vec::new();
            for candidate in candidates {
                if kept.len() == most {
                    break;
                }
                host_threads::check_time().map_err(cl::Error::from)?;
                let bounds = boxes[image * count + candidate];
                if !kept.iter().any(|other| other.overlap(bounds) > most_overlap) {
                    kept.push(bounds);
                    selected.extend([image, class, candidate].map(|number| number as i64));
                }
            }
        }
        Ok(list_of(inputs.session, &selected)?.reshape_to(&[selected.len() / 3, 3])?)
    })
}

#[derive(Clone, Copy)]
struct RoiAlign {
    /// The samples along each side of a bin, or 0 for about one in each pixel.
    samples: usize,
    scale: f32,
    has_half_pixels: bool,
}

fn roi_align(node: &Node) -> Result<Function> {
    node.choice("mode", &[("avg", ())])?;
    let bins = [node.count("output_height", Some(1))?, node.count("output_width", Some(1))?];
    let mappings = [("half_pixel", node.opset >= 16), ("output_half_pixel", false)];
    let align = RoiAlign {
        samples: lengths(&[node.int("sampling_ratio", 0)?])?[0],
        scale: node.float("spatial_scale", 1.0)? as f32,
        has_half_pixels: node.choice("coordinate_transformation_mode", &mappings)?,
    };
    formula(move |images, inputs| {
        let [_, channels, height, width] = dims(images)?;
        let image_numbers = inputs.ints(2)?;
        ensure!(dims(inputs.tensor(1)?)? == [image_numbers.len(), 4] && height * width > 0, "its inputs do not fit");
        if image_numbers.is_empty() {
            return Ok(images.filled_like(&[0, channels, bins[0], bins[1]], Number::Int(0))?);
        }
        inputs.tensor(1)?.refuse_gradient("the place of a region")?;
        images.evaluate()?;
        // The means of a region's bins are its pixels times one matrix for the rows and one for the columns.
        let mut results = Vec::new();
        for (image, corners) in image_numbers.into_iter().zip(read_floats(inputs.tensor(1)?)?.chunks(4)) {
            let (top, rows) = align.weights(inputs, [corners[1], corners[3]], bins[0], height)?;
            let (left, columns) = align.weights(inputs, [corners[0], corners[2]], bins[1], width)?;
            let region =
                images.at(0, image)?.narrow(1, top, top + rows.shape[1])?.narrow(2, left, left + columns.shape[1])?;
            results.push(rows.matmul(&region, None, false)?.matmul(&columns.matrix_transpose()?, None, false)?);
        }
        Ok(Array::stack(&results, 0)?)
    })
}

impl RoiAlign {
    /// For one side of a region, gives its first pixel, and the weight of each pixel from there on in each bin.
    fn weights(self, inputs: &Inputs, ends: [f32; 2], bins: usize, length: usize) -> Result<(usize, Tensor)> {
        let [start, end] = ends.map(|end| end * self.scale - if self.has_half_pixels { 0.5 } else { 0.0 });
        let bin_size = if self.has_half_pixels { end - start } else { (end - start).max(1.0) } / bins as f32;
        let samples = if self.samples > 0 { self.samples } else { bin_size.ceil() as usize };
        ensure!(bins.saturating_mul(samples.max(1)) <= MAX_SAMPLES, "a region needs more than {MAX_SAMPLES} samples");

        let mut taps = Vec::new();
        for sample in 0..bins * samples {
            let place = start + (sample as f32 + 0.5) * bin_size / samples as f32;
            if (-1.0..=length as f32).contains(&place) {
                let place = place.clamp(0.0, (length - 1) as f32);
                taps.push((sample / samples, place as usize, 1.0 - place.fract()));
                taps.push((sample / samples, (place as usize + 1).min(length - 1), place.fract()));
            }
        }
        let first = taps.iter().map(|(_, pixel, _)| *pixel).min().unwrap_or(0);
        let count = taps.iter().map(|(_, pixel, _)| pixel + 1 - first).max().unwrap_or(1);
        let mut weights = vec![0_f32; bins * count];
        for (bin, pixel, weight) in taps {
            weights[bin * count + pixel - first] += weight / samples as f32;
        }
        Ok((first, list_of(inputs.session, &weights)?.reshape_to(&[bins, count])?))
    }
}
