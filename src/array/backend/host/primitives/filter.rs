//! Depthwise convolutions.

use crate::array::backend::host::functions::lane_of;
use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, Windows, dtype};
use crate::cl::Result;
use host_kernels::filter::Filtering;
use std::rc::Rc;

/// See `Primitive::DepthwiseConv`.
pub fn depthwise_conv(
    operands: &[Rc<Array>],
    windows: &Windows,
    multiplier: usize,
    result: &ArrayType,
) -> Result<Rc<Array>> {
    let image = &operands[0];
    let working = ArrayType::new(dtype::computed_as(result.dtype), &result.shape);
    let input_of = |operand: &Rc<Array>| Input::of(&*operand.astype(result.dtype)?.astype(working.dtype)?);
    let inputs = operands.iter().map(input_of).collect::<Result<Vec<_>>>()?;
    let filtering = Filtering {
        lane: lane_of(working.dtype),
        planes: inputs[0].values(),
        plane_size: image.matrix_size()?,
        filters: inputs[1].values(),
        biases: inputs.get(2).map(Input::values),
        multiplier,
        filter_size: windows.size,
        stride: windows.stride,
        dilation: windows.dilation,
        padding: windows.padding.map(|[before, _]| before),
        result_size: windows.counts,
    };
    let mut out = Output::new(&working)?;
    filtering.run(out.values())?;
    out.into_array(&image.session, &working).astype(result.dtype)
}
