//! Branches and loops. Their conditions are read back, and their bodies are recorded as often as they run.

use super::prelude::*;
use crate::onnx::graph::Graph;
use crate::onnx::signature::{Dimension, Port, ValueType};

pub const OPERATORS: &[Operator] = &[
    Operator("If", 1..=1, MANY, branch),
    Operator("Loop", 0..=MANY, MANY, repeat),
    Operator("Scan", 1..=MANY, MANY, scan),
];

/// The most rounds of one loop.
const MAX_ROUNDS: i64 = 1_000_000;

fn is_true(condition: &Value) -> Result<bool> {
    Ok(condition.tensor()?.item()?.as_f64() != 0.0)
}

fn branch(node: &Node) -> Result<Function> {
    let branches = [node.graph("else_branch")?, node.graph("then_branch")?];
    outputs(move |inputs| {
        let chosen = &branches[usize::from(is_true(inputs.value(0)?)?)];
        Ok(chosen.run(inputs.session, Vec::new(), inputs.captured)?.into())
    })
}

/// The values that a loop hands from round to round, and those that it collects.
struct Rounds {
    carried: Vec<Value>,
    collected: Vec<Vec<Tensor>>,
}

impl Rounds {
    fn new(body: &Graph, carried: Vec<Value>) -> Result<Self> {
        let collected = body.outputs.len().checked_sub(carried.len()).context("its body has too few outputs")?;
        Ok(Self { carried, collected: vec![Vec::new(); collected] })
    }

    fn take_outputs(&mut self, mut outputs: Vec<Value>, carried_count: usize) -> Result<()> {
        for (list, value) in self.collected.iter_mut().zip(outputs.drain(carried_count..)) {
            list.push(value.tensor()?.clone());
        }
        self.carried = outputs;
        // Each round is then the same small graph, and needs no kernels of its own.
        let newest = self.collected.iter().filter_map(|list| list.last());
        let tensors = self.carried.iter().filter_map(|value| value.tensor().ok()).chain(newest);
        Ok(tensors.filter(|tensor| tensor.is_pending()).try_for_each(|tensor| tensor.evaluate())?)
    }
}

/// Stacks what a loop has collected. After no round only the body's declaration tells the type and the shape.
fn stacked(inputs: &Inputs, rows: &[Tensor], port: Option<&Port>, axis: i64) -> Result<Tensor> {
    if !rows.is_empty() {
        return Ok(Array::stack(rows, axis)?);
    }
    let Some(Port { value_type: ValueType::Tensor(dtype), shape, .. }) = port else {
        bail!("no round, where its body leaves the type of an output open, is not supported");
    };
    let length = |dimension: &Dimension| if let Dimension::Fixed(length) = dimension { *length } else { 0 };
    let row_shape: Vec<usize> = shape.iter().flatten().map(length).collect();
    let row =
        CreateOptions { session: inputs.session.clone(), dtype: Some(*dtype) }.full(&row_shape, Number::Int(0))?;
    Ok(row.expand_dims(&[axis])?.narrow(axis, 0, 0)?)
}

fn repeat(node: &Node) -> Result<Function> {
    let body = node.graph("body")?;
    outputs(move |inputs| {
        let constant =
            |dtype, number| CreateOptions { session: inputs.session.clone(), dtype: Some(dtype) }.full(&[], number);
        let last_round = inputs.optional_int(0)?.unwrap_or(i64::MAX);
        // The condition is carried too, in the first place.
        let mut carried = vec![inputs.given(1).cloned().unwrap_or(constant(Scalar::Bool, Number::Bool(true))?.into())];
        carried.extend(inputs.values.iter().skip(2).cloned());
        let carried_count = carried.len();
        let mut rounds = Rounds::new(&body, carried)?;
        for round in 0..last_round {
            if !is_true(&rounds.carried[0])? {
                break;
            }
            ensure!(round < MAX_ROUNDS, "it has not ended after {MAX_ROUNDS} rounds");
            let mut given = vec![constant(Scalar::Long, Number::Int(round))?.into()];
            given.append(&mut rounds.carried);
            rounds.take_outputs(body.run(inputs.session, given, inputs.captured)?, carried_count)?;
        }
        let mut outputs: Outputs = rounds.carried.into_iter().skip(1).collect();
        for (list, port) in rounds.collected.iter().zip(&body.output_ports[carried_count..]) {
            outputs.push(stacked(inputs, list, port.as_ref(), 0)?.into());
        }
        Ok(outputs)
    })
}

/// For each tensor that a scan reads or writes, its axis and its direction. The lists may be empty.
struct Courses {
    axes: Vec<i64>,
    is_backwards: Vec<i64>,
}

impl Courses {
    fn of(node: &Node, side: &str) -> Result<Self> {
        let list = |what: &str| node.ints(&format!("scan_{side}_{what}")).map(Option::unwrap_or_default);
        Ok(Self { axes: list("axes")?, is_backwards: list("directions")? })
    }

    fn axis(&self, number: usize) -> i64 {
        self.axes.get(number).copied().unwrap_or(0)
    }

    fn in_order(&self, number: usize, x: &Tensor) -> Result<Tensor> {
        let step = if self.is_backwards.get(number).is_some_and(|flag| *flag != 0) { -1 } else { 1 };
        Ok(x.slice(self.axis(number), None, None, step)?)
    }
}

fn scan(node: &Node) -> Result<Function> {
    if node.opset < 9 {
        return Err(node.lacking("an opset before 9"));
    }
    let body = node.graph("body")?;
    let carried_count =
        node.input_count.checked_sub(node.count("num_scan_inputs", None)?).context("it has too few inputs")?;
    let (reading, writing) = (Courses::of(node, "input")?, Courses::of(node, "output")?);
    outputs(move |inputs| {
        let mut scanned = Vec::new();
        for (number, value) in inputs.values[carried_count..].iter().enumerate() {
            scanned.push(reading.in_order(number, value.tensor()?)?.move_axes(&[reading.axis(number)], &[0])?);
        }
        let length = scanned[0].shape[0];
        ensure!(scanned.iter().all(|x| x.shape[0] == length), "its inputs differ in length");
        ensure!(length <= MAX_ROUNDS as usize, "it has more than {MAX_ROUNDS} rounds");

        let mut rounds = Rounds::new(&body, inputs.values[..carried_count].to_vec())?;
        for round in 0..length as i64 {
            let mut given = std::mem::take(&mut rounds.carried);
            for x in &scanned {
                given.push(x.at(0, round)?.into());
            }
            rounds.take_outputs(body.run(inputs.session, given, inputs.captured)?, carried_count)?;
        }
        let mut outputs: Outputs = rounds.carried.into();
        for (number, (list, port)) in rounds.collected.iter().zip(&body.output_ports[carried_count..]).enumerate() {
            outputs
                .push(writing.in_order(number, &stacked(inputs, list, port.as_ref(), writing.axis(number))?)?.into());
        }
        Ok(outputs)
    })
}
