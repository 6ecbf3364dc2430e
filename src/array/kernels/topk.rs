//! The largest few of each row, with no kernel of its own.
//!
//! A row is cut into chunks. Its k largest values lie in the k chunks with the largest maxima, so one pass over memory
//! leaves two far shorter problems of the same kind.

use crate::array::api::Reduction;
use crate::array::graph::{Array, Operation};
use crate::cl::{Error, Result};
use crate::types::Number;
use std::rc::Rc;

impl Array {
    /// The `k` largest values, largest first, and their positions. NaN counts as the largest.
    pub fn topk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        let axis = self.sorted_axis(axis)?;
        if k > self.shape[axis] {
            return Err(Error::value("k", format!("must be between 0 and {}, {k} given", self.shape[axis])));
        }
        self.by_rows(axis, |rows| {
            let positions = rows.largest(k)?;
            // The values get memory of their own, so that they keep no long row alive.
            let values = rows.picked(&positions)?;
            values.evaluate().map(|()| [values, positions])
        })
    }

    /// The positions in each row of a matrix. Of equal values the first comes first.
    fn largest(self: &Rc<Self>, k: usize) -> Result<Rc<Self>> {
        /// So little is sorted in about the time of the further launches.
        const FEW: usize = 4096;
        let (session, [rows, length]) = (&self.session, [self.shape[0], self.shape[1]]);
        if k == 1 {
            let position = self.reduce(Reduction::ArgMax, Some(1), true)?;
            return position.evaluate().map(|()| position);
        }
        if k == 0 || self.size() <= FEW || length < 12 * k {
            return self.order(true, k);
        }
        self.evaluate()?;
        let chunk = ((length / k).isqrt() * 3 / 2).next_power_of_two() / 2;
        let (chunk, whole) = (chunk.max(4), length / chunk.max(4));
        let chunks = self.sliced(1, 0..whole * chunk)?.reshaped(&[rows, whole, chunk])?;
        let best = chunks.reduce(Reduction::Max, Some(2), false)?.largest(k)?.sort(1, false)?;
        // The candidates keep their order, and the row's last few, which fill no chunk, are always among them.
        let position = |candidate: &Rc<Self>, shape: &[usize]| {
            let slot = candidate.step_by(Operation::ShiftRight, Number::Int(chunk.ilog2().into()))?;
            let own = best.picked(&slot.step_by(Operation::Minimum, Number::Int(k as i64 - 1))?.broadcast(shape))?;
            let is_listed = slot.step_by(Operation::Less, Number::Int(k as i64))?;
            let start = is_listed.select(&own, &own.scalar(Number::Int(whole as i64))?)?;
            start
                .step(Operation::Subtract, &slot)?
                .step_by(Operation::Multiply, Number::Int(chunk as i64))?
                .step(Operation::Add, candidate)
        };
        let shape = [rows, k * chunk + length % chunk];
        let candidates = self.picked(&position(&Self::iota(session, &shape[1..], &[1]), &shape)?)?;
        Ok(position(&candidates.largest(k)?, &[rows, k])?.within(Some([0, length as i64 - 1])))
    }
}
