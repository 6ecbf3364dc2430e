//! Lists of tensors, and optional values.

use super::prelude::*;
use super::shapes::split_into;

pub const OPERATORS: &[Operator] = &[
    Operator("ConcatFromSequence", 1..=1, 1, concat),
    Operator("Optional", 0..=1, 1, optional),
    Operator("OptionalGetElement", 1..=1, 1, |_| value(|inputs| inputs.value(0).cloned())),
    Operator("OptionalHasElement", 0..=1, 1, |_| {
        tensor(|inputs| scalar(inputs, Number::Bool(inputs.given(0).is_some())))
    }),
    Operator("SequenceAt", 2..=2, 1, |_| value(at)),
    Operator("SequenceConstruct", 1..=MANY, 1, |_| value(|inputs| sequence(inputs.values.to_vec()))),
    Operator("SequenceEmpty", 0..=0, 1, |node| node.dtype("dtype").and_then(|_| value(|_| sequence(Vec::new())))),
    Operator("SequenceErase", 1..=2, 1, |_| value(erase)),
    Operator("SequenceInsert", 2..=3, 1, |_| value(insert)),
    Operator("SequenceLength", 1..=1, 1, |_| tensor(|inputs| scalar(inputs, Number::Int(items(inputs)?.len() as i64)))),
    Operator("SequenceMap", 1..=MANY, MANY, map),
    Operator("SplitToSequence", 1..=2, 1, split),
];

/// The most items of a sequence.
const MAX_ITEMS: usize = 1 << 20;

fn scalar(inputs: &Inputs, number: Number) -> Result<Tensor> {
    Ok(CreateOptions { session: inputs.session.clone(), dtype: None }.full(&[], number)?)
}

fn sequence(items: Vec<Value>) -> Result<Value> {
    ensure!(items.iter().all(|item| item.elements().is_ok()), "a sequence must hold tensors");
    Ok(Value::Sequence(Rc::new(items)))
}

fn items<'a>(inputs: &Inputs<'a>) -> Result<&'a [Value]> {
    inputs.value(0)?.sequence()
}

/// Checks a position that counts from the end of `length` items if it is negative. It must be less than `end`.
fn position(given: i64, length: usize, end: usize) -> Result<usize> {
    let position = if given < 0 { given + length as i64 } else { given };
    ensure!((0..end as i64).contains(&position), "the position {given} is not within {length} items");
    Ok(position as usize)
}

fn optional(node: &Node) -> Result<Function> {
    // An absent value needs no type.
    node.allow(&["type"]);
    value(|inputs| Ok(inputs.given(0).cloned().unwrap_or_default()))
}

fn at(inputs: &Inputs) -> Result<Value> {
    let items = items(inputs)?;
    Ok(items[position(inputs.int(1)?, items.len(), items.len())?].clone())
}

fn erase(inputs: &Inputs) -> Result<Value> {
    let mut items = items(inputs)?.to_vec();
    items.remove(position(inputs.optional_int(1)?.unwrap_or(-1), items.len(), items.len())?);
    sequence(items)
}

fn insert(inputs: &Inputs) -> Result<Value> {
    let mut items = items(inputs)?.to_vec();
    let given = inputs.optional_int(2)?.unwrap_or(items.len() as i64);
    items.insert(position(given, items.len(), items.len() + 1)?, inputs.value(1)?.clone());
    sequence(items)
}

fn concat(node: &Node) -> Result<Function> {
    let axis = node.required_int("axis")?;
    let join = if node.flag("new_axis", false)? { Array::stack } else { Array::concat };
    tensor(move |inputs| {
        let parts = items(inputs)?.iter().map(|item| item.tensor().cloned()).collect::<Result<Vec<_>>>()?;
        Ok(join(&parts, axis)?)
    })
}

fn split(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    let keepdims = node.flag("keepdims", true)?;
    value(move |inputs| {
        let x = inputs.tensor(0)?;
        let length = x.shape[x.axis(axis)?];
        let parts = match inputs.optional(1)? {
            Some(sizes) if !sizes.shape.is_empty() => split_into(x, axis, &lengths(&inputs.ints(1)?)?)?,
            given => {
                let size = lengths(&[inputs.optional_int(1)?.unwrap_or(1)])?[0];
                ensure!(
                    size > 0 && length / size <= MAX_ITEMS,
                    "it cannot split {length} elements into parts of {size}"
                );
                let part = |start: usize| match keepdims || given.is_some() {
                    true => x.narrow(axis, start, start + size),
                    false => x.at(axis, start as i64),
                };
                (0..length).step_by(size).map(part).collect::<Result<_, _>>()?
            }
        };
        sequence(parts.into_iter().map(Value::from).collect())
    })
}

fn map(node: &Node) -> Result<Function> {
    let body = node.graph("body")?;
    outputs(move |inputs| {
        let mut results = vec![Vec::new(); body.outputs.len()];
        for number in 0..items(inputs)?.len() {
            let item_of = |value: &Value| match value {
                Value::Sequence(items) => items.get(number).cloned().context("its sequences differ in length"),
                other => Ok(other.clone()),
            };
            let given = inputs.values.iter().map(item_of).collect::<Result<_>>()?;
            for (list, result) in results.iter_mut().zip(body.run(inputs.session, given, inputs.captured)?) {
                list.push(result);
            }
        }
        results.into_iter().map(sequence).collect()
    })
}
