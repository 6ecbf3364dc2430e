//! Convolutions and pools.

use crate::array::backend::host::functions::lane_of;
use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, Pool, Windows, dtype};
use crate::cl::Result;
use host_kernels::Geometry;
use host_kernels::convolution::Convolution;
use host_kernels::filter::Filtering;
use host_kernels::pooling::MaxPool;
use std::rc::Rc;

/// See `Primitive::DepthwiseConv`.
pub fn depthwise_conv(
    operands: &[Rc<Array>],
    windows: &Windows,
    multiplier: usize,
    result: &ArrayType,
) -> Result<Rc<Array>> {
    let (inputs, working) = working_inputs(operands, result)?;
    let filtering = Filtering {
        lane: lane_of(working.dtype),
        geometry: geometry_of(&operands[0], windows)?,
        planes: inputs[0].values(),
        filters: inputs[1].values(),
        biases: inputs.get(2).map(Input::values),
        multiplier,
    };
    let mut out = Output::new(&working)?;
    filtering.run(out.values())?;
    out.into_array(&operands[0].session, &working).astype(result.dtype)
}

/// See `Primitive::Conv`.
pub fn conv(operands: &[Rc<Array>], windows: &Windows, groups: usize, result: &ArrayType) -> Result<Rc<Array>> {
    let (image, weight) = (&operands[0], &operands[1]);
    let (inputs, working) = working_inputs(operands, result)?;
    let convolution = Convolution {
        lane: lane_of(working.dtype),
        geometry: geometry_of(image, windows)?,
        images: inputs[0].values(),
        weights: inputs[1].values(),
        biases: inputs.get(2).map(Input::values),
        groups,
        channels: weight.shape[1],
        filters: weight.shape[0] / groups,
    };
    let images = image.shape[..image.shape.len() - 3].iter().product();
    let mut scratch = Output::of_bytes(convolution.scratch_length(images) * working.dtype.size())?;
    let mut out = Output::new(&working)?;
    convolution.run(scratch.values(), out.values())?;
    out.into_array(&image.session, &working).astype(result.dtype)
}

/// See `Primitive::Pool`.
pub fn pool(image: &Rc<Array>, pool: Pool, windows: &Windows, result: &ArrayType) -> Result<Rc<Array>> {
    if pool == Pool::Max && image.suits_host_max_pool(windows) {
        return max_pool(std::slice::from_ref(image), windows, result);
    }
    image.pool_by_windows(pool, windows, result.dtype)
}

/// With cotangents for a second operand, this is `Primitive::Unpool`.
pub fn max_pool(operands: &[Rc<Array>], windows: &Windows, result: &ArrayType) -> Result<Rc<Array>> {
    let (inputs, working) = working_inputs(operands, result)?;
    let geometry = geometry_of(&operands[0], windows)?;
    let pool = MaxPool { lane: lane_of(working.dtype), geometry, planes: inputs[0].values() };
    let mut out = Output::new(&working)?;
    match inputs.get(1) {
        Some(cotangents) => pool.run_backwards(cotangents.values(), out.values())?,
        None => pool.run(out.values())?,
    }
    out.into_array(&operands[0].session, &working).astype(result.dtype)
}

/// Gives the operands in the type that the result is computed in, and the result's type until it is rounded.
fn working_inputs(operands: &[Rc<Array>], result: &ArrayType) -> Result<(Vec<Input>, ArrayType)> {
    let working = ArrayType::new(dtype::computed_as(result.dtype), &result.shape);
    let input_of = |operand: &Rc<Array>| Input::of(&*operand.astype(result.dtype)?.astype(working.dtype)?);
    Ok((operands.iter().map(input_of).collect::<Result<_>>()?, working))
}

fn geometry_of(image: &Array, windows: &Windows) -> Result<Geometry> {
    Ok(Geometry {
        plane_size: image.matrix_size()?,
        filter_size: windows.size,
        stride: windows.stride,
        dilation: windows.dilation,
        padding: windows.padding.map(|[before, _]| before),
        result_size: windows.counts,
    })
}
