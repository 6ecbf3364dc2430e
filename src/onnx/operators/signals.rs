//! Fourier transforms and their windows. A complex tensor has a last axis for its two parts.

use super::prelude::*;
use crate::array::{Norm, RealSide, Transform};
use std::f64::consts::TAU;

pub const OPERATORS: &[Operator] = &[
    Operator("BlackmanWindow", 1..=1, 1, |node| window(node, [0.42, -0.5, 0.08])),
    Operator("DFT", 1..=3, 1, dft),
    Operator("HammingWindow", 1..=1, 1, hamming_window),
    Operator("HannWindow", 1..=1, 1, |node| window(node, [0.5, -0.5, 0.0])),
    Operator("STFT", 2..=4, 1, stft),
];

/// A sum of the first three cosines, with these weights.
fn window(node: &Node, weights: [f64; 3]) -> Result<Function> {
    let dtype = node.dtype("output_datatype")?.unwrap_or(Scalar::Float);
    let is_periodic = node.flag("periodic", true)?;
    tensor(move |inputs| {
        let size = lengths(&[inputs.int(0)?])?[0];
        let period = size as f64 - f64::from(!is_periodic);
        let angles = inputs.tensor(0)?.arange_like(size).mul(TAU / period)?;
        let cosine = |order: usize| angles.mul(order as f64)?.unary(ElementwiseOp::Cos)?.mul(weights[order]);
        Ok(cosine(1)?.add(cosine(2)?)?.add(weights[0])?.astype(dtype)?)
    })
}

fn hamming_window(node: &Node) -> Result<Function> {
    let [alpha, beta] = if node.opset < 29 { [25.0 / 46.0, 21.0 / 46.0] } else { [0.54, 0.46] };
    window(node, [node.float("alpha", alpha)?, -node.float("beta", beta)?, 0.0])
}

/// The real or complex values of a tensor whose last axis has one or two parts.
fn values_of(x: &Tensor) -> Result<Tensor> {
    match x.shape.last() {
        Some(1) => Ok(x.at(-1, 0)?),
        Some(2) => Ok(Array::complex(&x.at(-1, 0)?.into(), &x.at(-1, 1)?.into(), &x.session)?),
        _ => bail!("its signal must have a last axis of 1 or 2"),
    }
}

fn transformed(
    values: &Tensor,
    is_inverse: bool,
    is_one_sided: bool,
    length: Option<usize>,
    axis: i64,
) -> Result<Tensor> {
    let real = match (is_one_sided, is_inverse) {
        (false, _) => RealSide::Neither,
        (true, false) => RealSide::Input,
        (true, true) => RealSide::Output,
    };
    let result = values.fft(Transform { is_inverse, real, norm: Norm::Backward }, length, axis)?;
    Ok(match real {
        RealSide::Output => result.expand_dims(&[-1])?,
        _ => Array::stack(&[result.part(0)?, result.part(1)?], -1)?,
    })
}

fn dft(node: &Node) -> Result<Function> {
    let default_axis = if node.opset < 20 { node.int("axis", 1)? } else { -2 };
    let is_inverse = node.flag("inverse", false)?;
    let is_one_sided = node.flag("onesided", false)?;
    formula(move |x, inputs| {
        let axis = x.axis(inputs.optional_int(2)?.unwrap_or(default_axis))?;
        let length = inputs.optional_int(1)?.map(|length| lengths(&[length])).transpose()?;
        transformed(&values_of(x)?, is_inverse, is_one_sided, length.map(|length| length[0]), axis as i64)
    })
}

fn stft(node: &Node) -> Result<Function> {
    let is_one_sided = node.flag("onesided", true)?;
    formula(move |signal, inputs| {
        let values = if signal.shape.len() == 2 { signal.clone() } else { values_of(signal)? };
        let window = inputs.optional(2)?;
        let length = inputs.optional_int(3)?.or(window.map(|window| window.size() as i64));
        let frames = values.sliding_window(&[length.context("it needs a window or a frame_length")?], Some(&[1]))?;
        let frames = frames.slice(1, None, None, inputs.int(1)?)?;
        let frames = window.map_or(Ok(frames.clone()), |window| frames.mul(window))?;
        transformed(&frames, false, is_one_sided, None, -1)
    })
}
