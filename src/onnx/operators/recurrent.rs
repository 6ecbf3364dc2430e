//! Recurrent layers. The two directions of a layer run together, as a further axis of its batch.

use super::prelude::*;
use crate::array::Recurrence;

pub const OPERATORS: &[Operator] = &[
    Operator("GRU", 3..=6, 2, |node| {
        layer(node, Cell::Gru { resets_after_product: node.flag("linear_before_reset", false)? })
    }),
    Operator("LSTM", 3..=8, 3, |node| node.only_int("input_forget", 0).and_then(|()| layer(node, Cell::Lstm))),
    Operator("RNN", 3..=6, 2, |node| layer(node, Cell::Plain)),
];

type Activation = fn(&Tensor) -> crate::cl::Result<Tensor>;

const ACTIVATIONS: [(&str, Activation); 3] =
    [("Sigmoid", Array::sigmoid), ("Tanh", Array::tanh), ("Relu", Array::relu)];

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Plain,
    Gru { resets_after_product: bool },
    Lstm,
}

struct Layer {
    cell: Cell,
    /// For each direction, 1 or -1.
    steps: &'static [i64],
    activations: Vec<Activation>,
    /// Whether it is an LSTM or a GRU as PyTorch has them, for which there is a primitive.
    is_usual: bool,
    clip: Option<f64>,
    has_batch_first: bool,
    hidden_size: Option<i64>,
}

/// What all steps share. Each has an axis for the directions first.
struct Weights {
    /// `[directions, hidden, gates × hidden]`.
    recurrent: Tensor,
    /// The bias that follows the recurrent product, where it cannot be added to the inputs' share beforehand.
    late_bias: Option<Tensor>,
    peepholes: Option<Tensor>,
}

fn layer(node: &Node, cell: Cell) -> Result<Function> {
    let steps =
        node.choice::<&[i64]>("direction", &[("forward", &[1]), ("reverse", &[-1]), ("bidirectional", &[1, -1])])?;
    let mut activations: Vec<Activation> = match cell {
        Cell::Plain => vec![Array::tanh],
        Cell::Gru { .. } => vec![Array::sigmoid, Array::tanh],
        Cell::Lstm => vec![Array::sigmoid, Array::tanh, Array::tanh],
    };
    let mut is_usual = matches!(cell, Cell::Lstm | Cell::Gru { resets_after_product: true }) && steps[0] == 1;
    if let Some(names) = node.strings("activations")? {
        let first = names.get(..activations.len()).context("it has too few activations")?;
        if names.chunks(first.len()).any(|others| others != first) {
            return Err(node.lacking("other activations for each direction"));
        }
        is_usual &= first[0] == b"Sigmoid" && first[1..].iter().all(|name| name == b"Tanh");
        activations = first.iter().map(|name| node.choose("activations", name, &ACTIVATIONS)).collect::<Result<_>>()?;
    }
    let clip = node.optional_float("clip")?;
    is_usual &= clip.is_none();
    let hidden_size = node.optional_int("hidden_size")?;
    let layer =
        Layer { cell, steps, activations, is_usual, clip, has_batch_first: node.flag("layout", false)?, hidden_size };
    tensors(move |inputs| layer.run(inputs))
}

impl Layer {
    fn run(&self, inputs: &Inputs) -> Result<Vec<Tensor>> {
        let x = self.with_batch_second(inputs.tensor(0)?)?;
        let [times, batch, _] = dims(&x)?;
        let [directions, width, hidden] = dims(inputs.tensor(2)?)?;
        let gates = match self.cell {
            Cell::Plain => 1,
            Cell::Gru { .. } => 3,
            Cell::Lstm => 4,
        };
        let fits = directions == self.steps.len() && width == gates * hidden && times > 0;
        ensure!(
            fits && self.hidden_size.is_none_or(|size| size == hidden as i64),
            "its weights do not fit its attributes"
        );
        let (shares, weights) = self.prepare(&x, inputs)?;
        let initial = |position: usize| -> Result<Tensor> {
            let shape = [directions, batch, hidden];
            Ok(match inputs.optional(position)? {
                Some(state) => self.with_batch_second(state)?.broadcast_to(&shape)?,
                None => x.filled_like(&shape, Number::Int(0))?,
            })
        };
        let states = (5..if self.cell == Cell::Lstm { 7 } else { 6 }).map(initial).collect::<Result<Vec<_>>>()?;
        let results = match self.all_at_once(&shares, &states, &weights, inputs.optional(4)?)? {
            Some(results) => results,
            None => self.step_by_step(&shares, states, &weights, inputs.optional(4)?)?,
        };
        let order = if self.has_batch_first { [1, 0, 2, 3] } else { [0, 2, 1, 3] };
        let mut outputs = vec![results[0].transpose(Some(&order))?];
        for state in &results[1..] {
            // A sample with no steps has no last state.
            let has_steps = inputs.optional(4)?.map(|lengths| lengths.greater(0)?.with_trailing_axes(1)).transpose()?;
            outputs.push(
                self.with_batch_second(&has_steps.map_or(Ok(state.clone()), |has_steps| has_steps.if_else(state, 0))?)?,
            );
        }
        Ok(outputs)
    }

    /// As `step_by_step`, if the primitive suits this layer.
    fn all_at_once(
        &self,
        shares: &Tensor,
        states: &[Tensor],
        weights: &Weights,
        lengths: Option<&Tensor>,
    ) -> Result<Option<Vec<Tensor>>> {
        if !self.is_usual || weights.peepholes.is_some() {
            return Ok(None);
        }
        let zero = shares.filled_like(&[], Number::Int(0))?;
        let whole_length = shares.create_options(Scalar::Int).full(&[], Number::Int(shares.shape[0] as i64))?;
        let recurrence = Recurrence {
            shares: shares.clone(),
            weights: weights.recurrent.clone(),
            biases: weights.late_bias.as_ref().unwrap_or(&zero).clone(),
            hidden: states[0].clone(),
            memory: states.get(1).unwrap_or(&zero).clone(),
            lengths: lengths.cloned().unwrap_or(whole_length),
        };
        Ok(recurrence.run()?.map(Vec::from))
    }

    /// Gives the hidden states as `[times, batch, directions, hidden]`, and then the last states.
    fn step_by_step(
        &self,
        shares: &Tensor,
        mut states: Vec<Tensor>,
        weights: &Weights,
        lengths: Option<&Tensor>,
    ) -> Result<Vec<Tensor>> {
        let times = shares.shape[0];
        let shares = self.in_order_of_steps(&shares.transpose(Some(&[2, 0, 1, 3]))?)?;
        shares.evaluate()?;
        let is_active = lengths.map(|lengths| self.active_steps(lengths, times)).transpose()?;
        let mut all_hidden = Vec::new();
        for time in 0..times as i64 {
            let mut next = self.step(&shares.at(1, time)?, &states, weights)?;
            if let Some(is_active) = &is_active {
                for (next, state) in next.iter_mut().zip(&states) {
                    *next = is_active.at(1, time)?.if_else(&*next, state)?;
                }
            }
            states = next;
            states.iter().try_for_each(|state| state.evaluate())?;
            all_hidden.push(states[0].clone());
        }
        let mut all_hidden = Array::stack(&all_hidden, 1)?;
        if let Some(is_active) = &is_active {
            all_hidden = is_active.if_else(all_hidden, 0)?;
        }
        states.insert(0, self.in_order_of_steps(&all_hidden)?.transpose(Some(&[1, 2, 0, 3]))?);
        Ok(states)
    }

    /// Exchanges the first two axes if the layout has the batch first.
    fn with_batch_second(&self, x: &Tensor) -> Result<Tensor> {
        Ok(if self.has_batch_first { x.transpose(Some(&[1, 0, 2]))? } else { x.clone() })
    }

    /// Reverses the times of `[directions, times, ...]` for a direction that goes backwards.
    fn in_order_of_steps(&self, x: &Tensor) -> Result<Tensor> {
        let ordered =
            |(direction, step): (usize, &i64)| x.narrow(0, direction, direction + 1)?.slice(1, None, None, *step);
        Ok(Array::concat(&self.steps.iter().enumerate().map(ordered).collect::<Result<Vec<_>, _>>()?, 0)?)
    }

    /// For each direction, step and sample, whether that lies within the sample's sequence.
    fn active_steps(&self, lengths: &Tensor, times: usize) -> Result<Tensor> {
        let is_active = lengths.arange_like(times).with_trailing_axes(2)?.less(lengths.with_trailing_axes(1)?)?;
        self.in_order_of_steps(&is_active.broadcast_to(&[self.steps.len(), times, lengths.size(), 1])?)
    }

    /// Computes the inputs' share of the gates for all steps at once, as `[times, batch, directions, gates × hidden]`.
    fn prepare(&self, x: &Tensor, inputs: &Inputs) -> Result<(Tensor, Weights)> {
        let [times, batch, features] = dims(x)?;
        let [directions, width, hidden] = dims(inputs.tensor(2)?)?;
        // Each step reads all of these, so they are copied into the order that a product likes best.
        let recurrent = inputs.tensor(2)?.matrix_transpose()?.flatten()?;
        let rows = x.reshape_to(&[times * batch, features])?;
        recurrent.evaluate()?;
        rows.evaluate()?;
        let recurrent = recurrent.reshape_to(&[directions, hidden, width])?;
        let input_weights = inputs.tensor(1)?.reshape_to(&[directions * width, features])?;
        let mut shares = rows.matmul(&input_weights.matrix_transpose()?, None, false)?;
        let mut late_bias = None;
        if let Some(bias) = inputs.optional(3)? {
            let biases = bias.reshape_to(&[directions, 2, 1, width])?;
            let mut early_bias = biases.at(1, 0)?;
            if self.cell == (Cell::Gru { resets_after_product: true }) {
                late_bias = Some(biases.at(1, 1)?);
            } else {
                early_bias = early_bias.add(biases.at(1, 1)?)?;
            }
            shares = shares.add(early_bias.flatten()?)?;
        }
        shares.evaluate()?;
        let shares = shares.reshape_to(&[times, batch, directions, width])?;
        let peepholes = inputs.optional(7)?.map(|peepholes| peepholes.expand_dims(&[1])).transpose()?;
        Ok((shares, Weights { recurrent, late_bias, peepholes }))
    }

    fn activate(&self, number: usize, x: &Tensor) -> Result<Tensor> {
        let clipped = self.clip.map_or(Ok(x.clone()), |limit| clamp(x, -limit, limit))?;
        Ok(self.activations[number](&clipped)?)
    }

    /// Gives the next states, of which the first is the hidden one.
    fn step(&self, share: &Tensor, states: &[Tensor], weights: &Weights) -> Result<Vec<Tensor>> {
        let hidden = &states[0];
        let size = hidden.shape[2];
        let gate = |all: &Tensor, number: usize| all.narrow(-1, number * size, (number + 1) * size);
        // Each gate takes a part of these, so they are computed once.
        let stored = |sums: Tensor| sums.evaluate().map(|()| sums);
        match self.cell {
            Cell::Plain => Ok(vec![self.activate(0, &hidden.matmul(&weights.recurrent, None, false)?.add(share)?)?]),
            Cell::Gru { resets_after_product } => {
                let columns = if resets_after_product { 3 * size } else { 2 * size };
                let products = hidden.matmul(&weights.recurrent.narrow(-1, 0, columns)?, None, false)?;
                let products =
                    stored(weights.late_bias.as_ref().map_or(Ok(products.clone()), |bias| products.add(bias))?)?;
                let update = self.activate(0, &gate(&products, 0)?.add(gate(share, 0)?)?)?;
                let reset = self.activate(0, &gate(&products, 1)?.add(gate(share, 1)?)?)?;
                let remembered = match resets_after_product {
                    true => reset.mul(gate(&products, 2)?)?,
                    false => reset.mul(hidden)?.matmul(&gate(&weights.recurrent, 2)?, None, false)?,
                };
                let candidate = self.activate(1, &remembered.add(gate(share, 2)?)?)?;
                Ok(vec![hidden.sub(&candidate)?.mul(update)?.add(candidate)?])
            }
            Cell::Lstm => {
                let sums = stored(hidden.matmul(&weights.recurrent, None, false)?.add(share)?)?;
                let opening = |number: usize, memory: &Tensor| match &weights.peepholes {
                    Some(peepholes) => {
                        self.activate(0, &gate(&sums, number)?.add(gate(peepholes, number)?.mul(memory)?)?)
                    }
                    None => self.activate(0, &gate(&sums, number)?),
                };
                // The gates are those for the input, the output and forgetting, and then comes the candidate.
                let written = opening(0, &states[1])?.mul(self.activate(1, &gate(&sums, 3)?)?)?;
                let memory = opening(2, &states[1])?.mul(&states[1])?.add(written)?;
                Ok(vec![opening(1, &memory)?.mul(self.activations[2](&memory)?)?, memory])
            }
        }
    }
}
