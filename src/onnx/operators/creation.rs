//! Constants, ranges and random numbers.

use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("Constant", 0..=0, 1, constant),
    Operator("ConstantOfShape", 1..=1, 1, constant_of_shape),
    Operator("EyeLike", 1..=1, 1, eye_like),
    Operator("OneHot", 3..=3, 1, one_hot),
    Operator("RandomNormal", 0..=0, 1, normal),
    Operator("RandomNormalLike", 1..=1, 1, normal),
    Operator("RandomUniform", 0..=0, 1, uniform),
    Operator("RandomUniformLike", 1..=1, 1, uniform),
    Operator("Range", 3..=3, 1, range),
];

type Distribution = fn(&CreateOptions, &[usize], f64, f64, Option<i64>) -> crate::cl::Result<Tensor>;

fn constant(node: &Node) -> Result<Function> {
    let session = node.session();
    let constant: Value = if let Some(tensor) = node.tensor("value")? {
        tensor
    } else if let Some(int) = node.optional_int("value_int")? {
        list_of(session, &[int])?.at(0, 0)?.into()
    } else if let Some(float) = node.optional_float("value_float")? {
        list_of(session, &[float as f32])?.at(0, 0)?.into()
    } else if let Some(ints) = node.ints("value_ints")? {
        list_of(session, &ints)?.into()
    } else if let Some(floats) = node.floats("value_floats")? {
        list_of(session, floats)?.into()
    } else if let Some(string) = node.string("value_string")? {
        Value::strings(session, &[], Rc::new(vec![string.to_vec()]))?
    } else if let Some(strings) = node.strings("value_strings")? {
        Value::strings(session, &[strings.len()], Rc::new(strings.to_vec()))?
    } else {
        return Err(node.lacking("no dense value"));
    };
    value(move |_| Ok(constant.clone()))
}

fn constant_of_shape(node: &Node) -> Result<Function> {
    let filler = match node.tensor("value")? {
        Some(filler) => filler.tensor()?.clone(),
        None => list_of(node.session(), &[0_f32])?,
    };
    let number = filler.item()?;
    tensor(move |inputs| Ok(filler.filled_like(&lengths(&inputs.ints(0)?)?, number)?))
}

fn eye_like(node: &Node) -> Result<Function> {
    let dtype = node.dtype("dtype")?;
    let diagonal = node.int("k", 0)?;
    tensor(move |inputs| {
        let x = inputs.tensor(0)?;
        let [rows, columns] = dims(x)?;
        Ok(x.create_options(dtype.unwrap_or(x.dtype)).eye(rows, columns, diagonal)?)
    })
}

fn range(node: &Node) -> Result<Function> {
    // Floats are always computed as doubles.
    node.allow(&["stash_type"]);
    tensor(|inputs| {
        let start = inputs.tensor(0)?;
        inputs.tensors()?.iter().try_for_each(|input| input.refuse_gradient("a range"))?;
        Ok(start.create_options(start.dtype).arange(
            start.item()?,
            inputs.tensor(1)?.item()?,
            inputs.tensor(2)?.item()?,
        )?)
    })
}

fn one_hot(node: &Node) -> Result<Function> {
    let axis = node.int("axis", -1)?;
    tensor(move |inputs| {
        let depth = inputs.tensor(1)?.item()?.as_f64() as i64;
        let indices = inputs.tensor(0)?.astype(Scalar::Long)?.expand_dims(&[axis])?;
        let classes = along_axis(&indices.arange_like(lengths(&[depth])?[0]), &indices, axis)?;
        let is_hot = indices.less(0)?.if_else(indices.add(depth)?, &indices)?.equal(classes)?;
        let off_and_on = inputs.tensor(2)?;
        Ok(is_hot.if_else(off_and_on.at(0, 1)?, off_and_on.at(0, 0)?)?)
    })
}

fn normal(node: &Node) -> Result<Function> {
    random(node, CreateOptions::normal, [node.float("mean", 0.0)?, node.float("scale", 1.0)?])
}

fn uniform(node: &Node) -> Result<Function> {
    random(node, CreateOptions::uniform, [node.float("low", 0.0)?, node.float("high", 1.0)?])
}

/// ONNX names no generator, so a seed gives other numbers than another runtime's.
fn random(node: &Node, draw: Distribution, parameters: [f64; 2]) -> Result<Function> {
    let dtype = node.dtype("dtype")?;
    let seed = node.optional_float("seed")?.map(|seed| seed.to_bits() as i64);
    let shape = if node.input_count == 0 { required("shape", node.lengths("shape")?)? } else { Vec::new() };
    tensor(move |inputs| {
        let like = inputs.optional(0)?;
        let dtype = dtype.or(like.map(|like| like.dtype)).unwrap_or(Scalar::Float);
        let options = CreateOptions { session: inputs.session.clone(), dtype: Some(dtype) };
        Ok(draw(&options, like.map_or(&shape, |like| &like.shape), parameters[0], parameters[1], seed)?)
    })
}
