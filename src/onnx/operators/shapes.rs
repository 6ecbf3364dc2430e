//! Shapes, and operators that only move elements.

use super::prelude::*;
use crate::array::{Margin, broadcast_shapes};
use crate::onnx::value::{Text, with_common_words};

pub const OPERATORS: &[Operator] = &[
    Operator("CenterCropPad", 2..=2, 1, center_crop_pad),
    Operator("Concat", 1..=MANY, 1, concat),
    Operator("DepthToSpace", 1..=1, 1, depth_to_space),
    Operator("Expand", 2..=2, 1, |_| rearrangement(expand)),
    Operator("Flatten", 1..=1, 1, flatten),
    Operator("Identity", 1..=1, 1, |_| value(|inputs| Ok(inputs.values[0].clone()))),
    Operator("Pad", 1..=4, 1, pad),
    Operator("Reshape", 2..=2, 1, reshape),
    Operator("Shape", 1..=1, 1, shape),
    Operator("Size", 1..=1, 1, |_| tensor(size)),
    Operator("Slice", 1..=5, 1, slice),
    Operator("SpaceToDepth", 1..=1, 1, space_to_depth),
    Operator("Split", 1..=2, MANY, split),
    Operator("Squeeze", 1..=2, 1, squeeze),
    Operator("Tile", 2..=2, 1, |_| rearrangement(|x, inputs| Ok(x.tile(&lengths(&inputs.ints(1)?)?)?))),
    Operator("Transpose", 1..=1, 1, transpose),
    Operator("Trilu", 1..=2, 1, triangle),
    Operator("Unsqueeze", 1..=2, 1, unsqueeze),
];

fn shape(node: &Node) -> Result<Function> {
    let start = node.int("start", 0)?;
    let end = node.optional_int("end")?;
    tensor(move |inputs| {
        let shape: Vec<i64> = inputs.value(0)?.elements()?.shape.iter().map(|length| *length as i64).collect();
        Ok(list_of(inputs.session, &shape)?.slice(0, Some(start), end, 1)?)
    })
}

fn size(inputs: &Inputs) -> Result<Tensor> {
    let x = inputs.value(0)?.elements()?;
    Ok(x.create_options(Scalar::Long).full(&[], Number::Int(x.size() as i64))?)
}

fn reshape(node: &Node) -> Result<Function> {
    let zero_keeps_length = !node.flag("allowzero", false)?;
    rearrangement(move |x, inputs| {
        let mut shape = inputs.ints(1)?;
        for (length, old_length) in shape.iter_mut().zip(&x.shape) {
            if *length == 0 && zero_keeps_length {
                *length = *old_length as i64;
            }
        }
        Ok(x.reshape(&shape)?)
    })
}

fn flatten(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 1)?;
    rearrangement(move |x, _| {
        let axis = if axis == x.shape.len() as i64 { x.shape.len() } else { x.axis(axis)? };
        let (rows, columns) = x.shape.split_at(axis);
        Ok(x.reshape_to(&[rows.iter().product(), columns.iter().product()])?)
    })
}

fn squeeze(node: &Node) -> Result<Function> {
    let axes = node.ints_or_input("axes", 1)?;
    rearrangement(move |x, inputs| Ok(x.squeeze(axes.optional(inputs)?.filter(|axes| !axes.is_empty()).as_deref())?))
}

fn unsqueeze(node: &Node) -> Result<Function> {
    let axes = node.ints_or_input("axes", 1)?;
    rearrangement(move |x, inputs| Ok(x.expand_dims(&axes.get(inputs)?)?))
}

fn transpose(node: &Node) -> Result<Function> {
    let order = node.ints("perm")?;
    rearrangement(move |x, _| Ok(x.transpose(order.as_deref())?))
}

fn expand(x: &Tensor, inputs: &Inputs) -> Result<Tensor> {
    let shape = lengths(&inputs.ints(1)?)?;
    Ok(x.broadcast_to(&broadcast_shapes(&x.shape, &shape)?)?)
}

fn slice(node: &Node) -> Result<Function> {
    let starts = node.ints_or_input("starts", 1)?;
    let ends = node.ints_or_input("ends", 2)?;
    let axes = node.ints_or_input("axes", 3)?;
    rearrangement(move |x, inputs| {
        let (starts, ends) = (starts.get(inputs)?, ends.get(inputs)?);
        let axes = axes.optional(inputs)?.unwrap_or_else(|| (0..starts.len() as i64).collect());
        let steps = inputs.optional_ints(4)?.unwrap_or_else(|| vec![1; starts.len()]);
        ensure!([&ends, &axes, &steps].iter().all(|list| list.len() == starts.len()), "its lists differ in length");
        let mut sliced = x.clone();
        for (number, axis) in axes.into_iter().enumerate() {
            // Unlike Python, ONNX takes a start before the axis as its first element even when it steps backwards.
            let start = starts[number].max(-(x.shape[x.axis(axis)?] as i64));
            sliced = sliced.slice(axis, Some(start), Some(ends[number]), steps[number])?;
        }
        Ok(sliced)
    })
}

fn concat(node: &Node) -> Result<Function> {
    let axis = node.required_int("axis")?;
    value(move |inputs| match inputs.value(0)? {
        Value::Text(_) => concat_text(inputs.values, axis),
        _ => Ok(Array::concat(&inputs.tensors()?, axis)?.into()),
    })
}

fn concat_text(parts: &[Value], axis: i64) -> Result<Value> {
    let (words, codes) = with_common_words(parts)?;
    Ok(Value::Text(Rc::new(Text { codes: Array::concat(&codes, axis)?, words: Rc::new(words) })))
}

fn split(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    let sizes = node.ints_or_input("split", 1)?;
    let count = node.count("num_outputs", Some(node.output_count as i64))?;
    ensure!(count == node.output_count, "it has {} outputs, and num_outputs is {count}", node.output_count);
    tensors(move |inputs| {
        let x = inputs.tensor(0)?;
        match sizes.optional(inputs)? {
            Some(sizes) => split_into(x, axis, &lengths(&sizes)?),
            None => {
                let size = x.shape[x.axis(axis)?].div_ceil(count);
                (0..count).map(|part| Ok(x.narrow(axis, part * size, (part + 1) * size)?)).collect()
            }
        }
    })
}

/// Cuts an axis into parts of these sizes.
pub fn split_into(x: &Tensor, axis: i64, sizes: &[usize]) -> Result<Vec<Tensor>> {
    let length = x.shape[x.axis(axis)?];
    ensure!(sizes.iter().sum::<usize>() == length, "its parts must add up to the length {length}");
    let mut parts = Vec::new();
    let mut start = 0;
    for size in sizes {
        parts.push(x.narrow(axis, start, start + size)?);
        start += size;
    }
    Ok(parts)
}

fn pad(node: &Node) -> Result<Function> {
    let zero = Margin::Constant(Number::Int(0));
    let modes = [("constant", zero), ("edge", Margin::Edge), ("reflect", Margin::Reflect), ("wrap", Margin::Wrap)];
    let mode = node.choice("mode", &modes)?;
    let widths = node.ints_or_input("pads", 1)?;
    let old_filler = node.optional_float("value")?.map(Number::Float);
    like_first(move |x, inputs| {
        inputs.optional(2)?.map_or(Ok(()), |filler| filler.refuse_gradient("the value of a padding"))?;
        let filler = inputs.optional(2)?.map(|filler| filler.item()).transpose()?.or(old_filler);
        let margin = filler.filter(|_| mode == zero).map_or(mode, Margin::Constant);
        let axes = inputs.optional_ints(3)?.unwrap_or_else(|| axes_from(0, x));
        let widths = widths.get(inputs)?;
        ensure!(widths.len() == 2 * axes.len(), "it needs two pads for each of {} axes", axes.len());
        let mut padded = x.clone();
        for (number, axis) in axes.iter().enumerate() {
            padded = pad_or_cut(&padded, *axis, [widths[number], widths[axes.len() + number]], margin)?;
        }
        Ok(padded)
    })
}

/// Adds to the ends of an axis, or cuts from them where a width is negative.
pub fn pad_or_cut(x: &Tensor, axis: i64, [before, after]: [i64; 2], margin: Margin) -> Result<Tensor> {
    let cut = |x: &Tensor| x.slice(axis, Some(before.min(0).saturating_neg()), (after < 0).then_some(after), 1);
    let mut widths = vec![[0; 2]; x.shape.len()];
    widths[x.axis(axis)?] = [before, after].map(|width| width.max(0) as usize);
    // A cut may reach into the constants at the other end. The other margins repeat only what is left.
    Ok(if let Margin::Constant(_) = margin { cut(&x.pad(&widths, margin)?)? } else { cut(x)?.pad(&widths, margin)? })
}

fn center_crop_pad(node: &Node) -> Result<Function> {
    let axes = node.ints("axes")?;
    like_first(move |x, inputs| {
        let axes = axes.clone().unwrap_or_else(|| axes_from(0, x));
        let shape = lengths(&inputs.ints(1)?)?;
        ensure!(shape.len() == axes.len(), "it needs a length for each of {} axes", axes.len());
        let mut result = x.clone();
        for (axis, length) in axes.into_iter().zip(shape) {
            let growth = length as i64 - x.shape[x.axis(axis)?] as i64;
            result = pad_or_cut(&result, axis, [growth / 2, growth - growth / 2], Margin::Constant(Number::Int(0)))?;
        }
        Ok(result)
    })
}

/// The side of a block, and whether the channels of one block's pixel lie side by side.
fn blocks_of(node: &Node) -> Result<(usize, bool)> {
    Ok((node.count("blocksize", None)?, node.choice("mode", &[("DCR", true), ("CRD", false)])?))
}

fn depth_to_space(node: &Node) -> Result<Function> {
    let (side, has_channels_last) = blocks_of(node)?;
    rearrangement(move |x, _| {
        let [batch, depth, height, width] = dims(x)?;
        let channels = depth / (side * side);
        let blocks = match has_channels_last {
            true => {
                x.reshape_to(&[batch, side, side, channels, height, width])?.transpose(Some(&[0, 3, 4, 1, 5, 2]))?
            }
            false => {
                x.reshape_to(&[batch, channels, side, side, height, width])?.transpose(Some(&[0, 1, 4, 2, 5, 3]))?
            }
        };
        Ok(blocks.reshape_to(&[batch, channels, height * side, width * side])?)
    })
}

fn space_to_depth(node: &Node) -> Result<Function> {
    let (side, has_channels_last) = blocks_of(node)?;
    rearrangement(move |x, _| {
        let [batch, channels, height, width] = dims(x)?;
        let blocks = x.reshape_to(&[batch, channels, height / side, side, width / side, side])?;
        let order = if has_channels_last { [0, 3, 5, 1, 2, 4] } else { [0, 1, 3, 5, 2, 4] };
        Ok(blocks.transpose(Some(&order))?.reshape_to(&[batch, channels * side * side, height / side, width / side])?)
    })
}

fn triangle(node: &Node) -> Result<Function> {
    let is_upper = node.flag("upper", true)?;
    like_first(move |x, inputs| Ok(x.triangle(inputs.optional_int(1)?.unwrap_or(0), is_upper)?))
}
