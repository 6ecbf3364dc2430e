//! What an operator does when a model runs, and its view of its inputs.

use super::value::{Tensor, Value};
use crate::array::dtype;
use crate::runtime::Session;
use anyhow::{Context, Result, ensure};
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

/// The most numbers that an operator reads back from one input, such as a shape or a list of axes.
const MAX_READ: usize = 1 << 20;

pub type Outputs = SmallVec<[Value; 2]>;
pub type Function = Box<dyn Fn(&Inputs) -> Result<Outputs>>;

pub struct Inputs<'a> {
    pub session: &'a Rc<Session>,
    /// The node's own inputs.
    pub values: &'a [Value],
    /// The values of enclosing graphs that the node's subgraphs use.
    pub captured: &'a [Value],
}

impl<'a> Inputs<'a> {
    /// An input that is left out, in the middle or at the end, gives `None`.
    pub fn given(&self, position: usize) -> Option<&'a Value> {
        self.values.get(position).filter(|value| !matches!(value, Value::Absent))
    }

    pub fn value(&self, position: usize) -> Result<&'a Value> {
        self.given(position).with_context(|| format!("its input {position} is missing"))
    }

    pub fn tensor(&self, position: usize) -> Result<&'a Tensor> {
        self.value(position)?.tensor()
    }

    pub fn optional(&self, position: usize) -> Result<Option<&'a Tensor>> {
        self.given(position).map(Value::tensor).transpose()
    }

    pub fn tensors(&self) -> Result<Vec<Tensor>> {
        self.values.iter().map(|value| value.tensor().cloned()).collect()
    }

    pub fn ints(&self, position: usize) -> Result<Vec<i64>> {
        let tensor = self.small_tensor(position)?;
        ensure!(!dtype::is_float(tensor.dtype), "its input {position} must hold integers");
        Ok(tensor.integers()?)
    }

    pub fn optional_ints(&self, position: usize) -> Result<Option<Vec<i64>>> {
        self.given(position).map(|_| self.ints(position)).transpose()
    }

    pub fn floats(&self, position: usize) -> Result<Vec<f64>> {
        Ok(self.small_tensor(position)?.numbers()?.into_iter().map(|number| number.as_f64()).collect())
    }

    pub fn int(&self, position: usize) -> Result<i64> {
        let ints = self.ints(position)?;
        ensure!(ints.len() == 1, "its input {position} must be one integer");
        Ok(ints[0])
    }

    pub fn optional_int(&self, position: usize) -> Result<Option<i64>> {
        self.given(position).map(|_| self.int(position)).transpose()
    }

    pub fn optional_float(&self, position: usize) -> Result<Option<f64>> {
        self.optional(position)?.map(|tensor| Ok(tensor.item()?.as_f64())).transpose()
    }

    fn small_tensor(&self, position: usize) -> Result<&'a Tensor> {
        let tensor = self.tensor(position)?;
        tensor.refuse_gradient("an input that sets a size")?;
        ensure!(tensor.size() <= MAX_READ, "its input {position} has more than {MAX_READ} numbers");
        Ok(tensor)
    }
}

/// An operator with any outputs.
pub fn outputs(compute: impl Fn(&Inputs) -> Result<Outputs> + 'static) -> Result<Function> {
    Ok(Box::new(compute))
}

/// An operator with one output.
pub fn value(compute: impl Fn(&Inputs) -> Result<Value> + 'static) -> Result<Function> {
    outputs(move |inputs| Ok(smallvec![compute(inputs)?]))
}

/// An operator whose outputs are tensors of numbers.
pub fn tensors(compute: impl Fn(&Inputs) -> Result<Vec<Tensor>> + 'static) -> Result<Function> {
    outputs(move |inputs| Ok(compute(inputs)?.into_iter().map(Value::from).collect()))
}

/// An operator whose output is one tensor of numbers.
pub fn tensor(compute: impl Fn(&Inputs) -> Result<Tensor> + 'static) -> Result<Function> {
    value(move |inputs| Ok(compute(inputs)?.into()))
}

/// An operator whose output has the type of its first input.
pub fn like_first(compute: impl Fn(&Tensor, &Inputs) -> Result<Tensor> + 'static) -> Result<Function> {
    tensor(move |inputs| {
        let first = inputs.tensor(0)?;
        Ok(compute(first, inputs)?.astype(first.dtype)?)
    })
}

/// As `like_first`, for a formula of several steps. Short floats are computed as floats, and rounded once.
pub fn formula(compute: impl Fn(&Tensor, &Inputs) -> Result<Tensor> + 'static) -> Result<Function> {
    like_first(move |x, inputs| compute(&x.widened()?, inputs))
}

/// An operator that only moves the elements of its first input, which may be strings.
pub fn rearrangement(arrange: impl Fn(&Tensor, &Inputs) -> Result<Tensor> + 'static) -> Result<Function> {
    value(move |inputs| inputs.value(0)?.rearranged(|x| arrange(x, inputs)))
}
