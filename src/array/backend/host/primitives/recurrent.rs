//! Recurrent layers. A task takes some samples of one direction through all steps.

use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, Operands};
use crate::cl::Result;
use crate::types::Scalar;
use bytemuck::Pod;
use host_kernels::cells::Cells;
use host_linalg::{Multiply, Strided};
use host_threads::{check_time, for_each_part};
use std::rc::Rc;

/// So many samples share each read of the weights.
const MAX_SAMPLES: usize = 16;
/// faer goes down all rows of the weights for a few columns at a time, and a cache can prefetch only so many rows.
const ROWS_AT_ONCE: usize = 32;

struct Layer<'a, T> {
    shares: &'a [T],
    weights: &'a [T],
    biases: &'a [T],
    lengths: &'a [i32],
    /// The times, the batch, the directions, and the width of all gates.
    shape: [usize; 4],
    size: usize,
}

struct Task<'a, T> {
    direction: usize,
    first_sample: usize,
    hidden: &'a mut [T],
    memory: &'a mut [T],
    /// Where each hidden state goes, by its time and then its sample.
    out: Vec<&'a mut [T]>,
}

/// See `Primitive::Recurrent`.
pub fn run(operands: &[Rc<Array>], results: &[ArrayType]) -> Result<Operands> {
    let inputs = operands.iter().map(|operand| Input::of(operand)).collect::<Result<Vec<_>>>()?;
    let mut outputs = [Output::new(&results[0])?, Output::new(&results[1])?, Output::new(&results[2])?];
    outputs[1].values::<u8>().copy_from_slice(inputs[3].values());
    outputs[2].values::<u8>().copy_from_slice(inputs[4].values());
    let (shape, size) = (operands[0].dims(), operands[1].shape[1]);
    match results[0].dtype {
        Scalar::Double => Layer::<f64>::new(&inputs, shape, size).run(&mut outputs)?,
        _ => Layer::<f32>::new(&inputs, shape, size).run(&mut outputs)?,
    }
    Ok(outputs.into_iter().zip(results).map(|(out, result)| out.into_array(&operands[0].session, result)).collect())
}

impl<'a, T: Pod + Send + Sync + Multiply + Cells> Layer<'a, T> {
    fn new(inputs: &'a [Input], shape: [usize; 4], size: usize) -> Self {
        let [shares, weights, biases] = [0, 1, 2].map(|position| inputs[position].values());
        Self { shares, weights, biases, lengths: inputs[5].values(), shape, size }
    }

    fn run(&self, [all_hidden, hidden, memory]: &mut [Output; 3]) -> Result<()> {
        let [_, batch, directions, _] = self.shape;
        let block = if directions == 1 { batch.div_ceil(2) } else { batch }.min(MAX_SAMPLES);
        let mut tasks = Vec::new();
        let states =
            hidden.values::<T>().chunks_mut(batch * self.size).zip(memory.values::<T>().chunks_mut(batch * self.size));
        for (direction, (hidden, memory)) in states.enumerate() {
            for (number, (hidden, memory)) in
                hidden.chunks_mut(block * self.size).zip(memory.chunks_mut(block * self.size)).enumerate()
            {
                tasks.push(Task { direction, first_sample: number * block, hidden, memory, out: Vec::new() });
            }
        }
        for (row, out) in all_hidden.values::<T>().chunks_mut(self.size).enumerate() {
            let (sample, direction) = (row / directions % batch, row % directions);
            tasks[direction * batch.div_ceil(block) + sample / block].out.push(out);
        }
        Ok(for_each_part(tasks.into_iter(), |_, task| self.run_task(task))?)
    }

    fn run_task(&self, mut task: Task<T>) -> host_threads::Result {
        let ([times, batch, directions, width], size) = (self.shape, self.size);
        let samples = task.hidden.len() / size;
        let mut sums = vec![T::zeroed(); samples * width];
        for step in 0..times {
            let time = if task.direction == 0 { step } else { times - 1 - step };
            for row in sums.chunks_mut(width) {
                row.copy_from_slice(&self.biases[task.direction * width..][..width]);
            }
            for first in (0..size).step_by(ROWS_AT_ONCE) {
                let rows = ROWS_AT_ONCE.min(size - first);
                let hidden = Strided { values: &task.hidden[first..], size: [samples, rows], strides: [size, 1] };
                let weights = &self.weights[(task.direction * size + first) * width..];
                T::multiply(
                    hidden,
                    Strided { values: weights, size: [rows, width], strides: [width, 1] },
                    &mut sums,
                    width,
                    true,
                );
            }
            let states = task.hidden.chunks_mut(size).zip(task.memory.chunks_mut(size));
            for (number, ((hidden, memory), sums)) in states.zip(sums.chunks(width)).enumerate() {
                let sample = task.first_sample + number;
                let out = &mut task.out[time * samples + number];
                if time as i64 >= self.lengths[sample].into() {
                    out.fill(T::zeroed());
                    continue;
                }
                let shares = &self.shares[((time * batch + sample) * directions + task.direction) * width..];
                if width == 4 * size {
                    T::lstm(shares, sums, hidden, memory)
                } else {
                    T::gru(shares, sums, hidden)
                }
                out.copy_from_slice(hidden);
            }
            check_time()?;
        }
        Ok(())
    }
}
