//! The usual LSTM and GRU, as one primitive.

use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, ArrayType, Primitive};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// The operands of `Primitive::Recurrent`. All but the first two are broadcast to their shapes.
pub struct Recurrence {
    pub shares: Rc<Array>,
    pub weights: Rc<Array>,
    pub biases: Rc<Array>,
    pub hidden: Rc<Array>,
    pub memory: Rc<Array>,
    pub lengths: Rc<Array>,
}

impl Recurrence {
    /// Gives the primitive's results, or `None` where the caller had better record the steps one by one.
    pub fn run(&self) -> Result<Option<[Rc<Array>; 3]>> {
        let Self { shares, weights, .. } = self;
        let (&[times, batch, directions @ (1 | 2), width], &[_, size, _]) = (&shares.shape[..], &weights.shape[..])
        else {
            return Ok(None);
        };
        let has_known_cell = shares.size() > 0 && [3 * size, 4 * size].contains(&width);
        let is_traced =
            [shares, weights, &self.biases, &self.hidden, &self.memory].iter().any(|array| array.is_traced());
        let suits_side = shares.is_likely_on_host()? || target_of(&shares.session).supports_recurrent(shares, size);
        if !has_known_cell || is_traced || !suits_side || !matches!(shares.dtype, Scalar::Float | Scalar::Double) {
            return Ok(None);
        }
        let state = ArrayType::new(shares.dtype, &[directions, batch, size]);
        let fitted = |array: &Rc<Array>, shape: &[usize]| array.astype(shares.dtype)?.broadcast_to(shape);
        let operands = [
            shares,
            &fitted(weights, &[directions, size, width])?,
            &fitted(&self.biases, &[directions, 1, width])?,
            &fitted(&self.hidden, &state.shape)?,
            &fitted(&self.memory, &state.shape)?,
            &self.lengths.astype(Scalar::Int)?.broadcast_to(&[batch])?,
        ];
        let all_hidden = ArrayType::new(shares.dtype, &[times, batch, directions, size]);
        Array::call(Primitive::Recurrent, &operands, [all_hidden, state.clone(), state]).map(Some)
    }
}
