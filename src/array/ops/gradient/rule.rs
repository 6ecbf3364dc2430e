//! What a rule is given, and the helpers that several rules use.

use crate::array::exec::tape::Entry;
use crate::array::ir::{Array, Axes};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Number;
use std::rc::Rc;

/// A cotangent for each operand, or `None` where it is zero or not wanted. One may still have the shape that its operand
/// was broadcast to, and any float type.
pub type Cotangents = Vec<Option<Rc<Array>>>;

pub struct Rule<'a> {
    pub entry: &'a Entry,
    /// That of the result, in its shape and type.
    pub cotangent: &'a Rc<Array>,
}

impl Rule<'_> {
    pub fn operand(&self, position: usize) -> &Rc<Array> {
        &self.entry.operands[position]
    }

    pub fn result(&self) -> &Rc<Array> {
        &self.entry.results[0]
    }

    pub fn is_wanted(&self, position: usize) -> bool {
        self.entry.operand_numbers.get(position).is_some_and(Option::is_some)
    }

    /// Calls `cotangent_of` with the position of each operand that is traced.
    pub fn each(&self, mut cotangent_of: impl FnMut(usize) -> Result<Rc<Array>>) -> Result<Cotangents> {
        let positions = 0..self.entry.operands.len();
        positions.map(|position| self.is_wanted(position).then(|| cotangent_of(position)).transpose()).collect()
    }
}

/// The cotangents of a step in which only the first operand has one.
pub fn only(cotangent: Result<Rc<Array>>) -> Result<Cotangents> {
    Ok(vec![Some(cotangent?)])
}

/// The numbers of the axes that a reduction of `x` runs over.
pub fn listed(axes: Axes, x: &Array) -> Vec<i64> {
    (0..x.shape.len()).filter(|axis| axes.has(*axis)).map(|axis| axis as i64).collect()
}

impl Array {
    pub(super) fn zeros_of(&self, shape: &[usize]) -> Result<Rc<Self>> {
        self.filled_like(shape, Number::Int(0))
    }

    /// Sums along some axes, which stay with a length of 1.
    pub(super) fn sum_keeping(self: &Rc<Self>, axes: &[i64]) -> Result<Rc<Self>> {
        if axes.is_empty() { Ok(self.clone()) } else { self.sum(ReduceOptions::along(axes).keepdims()) }
    }

    /// Undoes a broadcast from `shape`, by adding up the copies. An array that is smaller is broadcast instead.
    pub(super) fn summed_to(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        let added_axes = self.shape.len().saturating_sub(shape.len());
        let is_copied = |axis: usize| axis < added_axes || shape[shape.len() + axis - self.shape.len()] == 1;
        let axes = (0..self.shape.len()).filter(|axis| self.shape[*axis] != 1 && is_copied(*axis));
        let sums = self.sum_keeping(&axes.map(|axis| axis as i64).collect::<Vec<_>>())?;
        sums.reshaped(&sums.shape[added_axes..])?.broadcast_to(shape)
    }

    /// Gives the result of a reduction of `x` the axes that it may have dropped.
    pub(super) fn with_reduced_axes(self: &Rc<Self>, axes: Axes, x: &Self) -> Result<Rc<Self>> {
        let shape: Vec<usize> = (0..x.shape.len()).map(|axis| if axes.has(axis) { 1 } else { x.shape[axis] }).collect();
        self.reshaped(&shape)
    }

    /// Divides by lengths, and gives 0 where a length is.
    pub(super) fn over_lengths(self: &Rc<Self>, lengths: &Rc<Self>) -> Result<Rc<Self>> {
        let is_zero = lengths.equal(0)?;
        is_zero.if_else(0, self.div(is_zero.if_else(1, lengths)?)?)
    }
}
