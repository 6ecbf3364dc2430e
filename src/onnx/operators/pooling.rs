//! Pools.

use super::prelude::*;
use super::windows::{AutoPad, Windows};
use crate::array::{AxisSliding, Pool};

pub const OPERATORS: &[Operator] = &[
    Operator("AveragePool", 1..=1, 1, average_pool),
    Operator("GlobalAveragePool", 1..=1, 1, |_| global(|x, along| Ok(x.mean(along)?))),
    Operator("GlobalLpPool", 1..=1, 1, global_lp_pool),
    Operator("GlobalMaxPool", 1..=1, 1, |_| global(|x, along| Ok(x.max(along)?))),
    Operator("LpPool", 1..=1, 1, lp_pool),
    Operator("MaxPool", 1..=1, 1, max_pool),
];

/// The longest axis of an average whose windows differ in size, since those sizes are worked out on the host.
const MAX_PADDED_LENGTH: usize = 1 << 24;

struct Pooling {
    windows: Windows,
    size: Vec<usize>,
    /// Whether a last window may hang over the end of the padding.
    rounds_up: bool,
}

impl Pooling {
    fn of(node: &Node) -> Result<Self> {
        let windows = Windows::of(node)?;
        let rounds_up = node.flag("ceil_mode", false)? && !matches!(windows.auto_pad, AutoPad::Same { .. });
        Ok(Self { size: required("kernel_shape", windows.size.clone())?, windows, rounds_up })
    }

    fn apply(&self, pool: Pool, x: &Tensor) -> Result<Tensor> {
        let mut axes = self.windows.axes(x, &self.size)?;
        for ((axis, length), size) in axes.iter_mut().zip(&x.shape[2..]).zip(&self.size) {
            let padded = length + axis.padding[0] + axis.padding[1];
            let last_start = padded.saturating_sub(axis.extent(*size)).next_multiple_of(axis.stride);
            // No window starts in the padding at the end.
            if self.rounds_up && last_start < length + axis.padding[0] {
                axis.padding[1] += last_start + axis.extent(*size) - padded;
            }
        }
        Ok(x.pool(pool, &self.size, &axes)?)
    }
}

fn max_pool(node: &Node) -> Result<Function> {
    let pooling = Pooling::of(node)?;
    // It matters only for the second output, which we lack.
    node.allow(&["storage_order"]);
    like_first(move |x, _| pooling.apply(Pool::Max, x))
}

fn average_pool(node: &Node) -> Result<Function> {
    let pooling = Pooling::of(node)?;
    let counts_padding = node.flag("count_include_pad", false)?;
    if counts_padding && pooling.rounds_up && pooling.windows.is_dilated() {
        // ONNX's own answers count what hangs over the end here, and onnxruntime's do not.
        return Err(node.lacking("dilations, ceil_mode and count_include_pad together"));
    }
    formula(move |x, inputs| {
        // This has taken all that lies outside as zeros.
        let mut means = pooling.apply(Pool::Average, x)?;
        for (number, axis) in pooling.windows.axes(x, &pooling.size)?.into_iter().enumerate() {
            let (length, size) = (x.shape[2 + number], pooling.size[number]);
            if !pooling.rounds_up && (counts_padding || axis.padding == [0; 2]) {
                continue;
            }
            ensure!(length <= MAX_PADDED_LENGTH, "an axis with padding must have at most {MAX_PADDED_LENGTH} elements");
            let start = if counts_padding { 0 } else { axis.padding[0] };
            let end = axis.padding[0] + length + if counts_padding { axis.padding[1] } else { 0 };
            let taps = |window| taps_within(axis, size, window, start..end);
            let corrections: Vec<f64> =
                (0..means.shape[2 + number]).map(|window| size as f64 / taps(window) as f64).collect();
            if corrections.iter().any(|correction| *correction != 1.0) {
                let corrections = list_of(inputs.session, &corrections)?.astype(means.dtype)?;
                means = means.mul(along_axis(&corrections, x, 2 + number as i64)?)?;
            }
        }
        Ok(means)
    })
}

/// Counts the elements of one window that lie within a range of the padded axis.
fn taps_within(axis: AxisSliding, size: usize, window: usize, range: std::ops::Range<usize>) -> usize {
    let taps_before = |place: usize| place.saturating_sub(window * axis.stride).div_ceil(axis.dilation).min(size);
    taps_before(range.end) - taps_before(range.start)
}

fn lp_pool(node: &Node) -> Result<Function> {
    let pooling = Pooling::of(node)?;
    let order = node.count("p", Some(2))? as f64;
    formula(move |x, _| {
        let taps: f64 = pooling.size.iter().map(|size| *size as f64).product();
        Ok(pooling.apply(Pool::Average, &x.abs()?.pow(order)?)?.mul(taps)?.pow(order.recip())?)
    })
}

fn global(reduce: impl Fn(&Tensor, ReduceOptions) -> Result<Tensor> + 'static) -> Result<Function> {
    formula(move |x, _| reduce(x, ReduceOptions::along(&axes_from(2, x)).keepdims()))
}

fn global_lp_pool(node: &Node) -> Result<Function> {
    let order = node.count("p", Some(2))? as f64;
    global(move |x, along| Ok(x.vector_norm(along.axes, true, order)?))
}
