//! The best few of a large product, a block at a time, so that all of it is never in memory.

use crate::array::engine::target_of;
use crate::array::graph::{Array, Operation, Walk};
use crate::cl::Result;
use crate::types::Number;
use std::rc::Rc;

pub(in crate::array) struct Blocks<'a> {
    whole: &'a Rc<Array>,
    pub axis: usize,
    pub length: usize,
}

impl<'a> Blocks<'a> {
    /// Along the longest axis, if the array is large and made from a pending product as large.
    pub fn of(whole: &'a Rc<Array>) -> Option<Self> {
        let most = if target_of(&whole.session).is_gpu { 64 << 20 } else { 8 << 20 };
        if whole.byte_size() <= most || whole.pending_product()? < whole.size() {
            return None;
        }
        let (axis, longest) = whole.shape.iter().copied().enumerate().max_by_key(|(_, length)| *length)?;
        // Blocks keep whole tiles, and are not so thin that the other factor is read for little.
        let length = longest.div_ceil(whole.byte_size().div_ceil(most)).next_multiple_of(256).max(1024);
        (length < longest).then_some(Self { whole, axis, length })
    }

    /// `pick` gives the best values along an axis, which it keeps, and their positions. Of equals it takes the first.
    pub fn best(&self, axis: usize, pick: impl Fn(&Rc<Array>) -> Result<[Rc<Array>; 2]>) -> Result<[Rc<Array>; 2]> {
        let (whole, mut found) = (self.whole, [Vec::new(), Vec::new()]);
        for start in (0..whole.shape[self.axis]).step_by(self.length) {
            let mut block = whole.sliced(self.axis, start..whole.shape[self.axis].min(start + self.length))?;
            if Blocks::of(&block).is_none() {
                // With that axis innermost in memory if it is long, as `pick` then reads it best.
                let last = if block.shape[axis] >= 256 { block.shape.len() - 1 } else { axis };
                block = block.swapped(axis, last)?;
                block.evaluate()?;
                block = block.swapped(axis, last)?;
            }
            let [values, positions] = pick(&block)?;
            let positions =
                positions.step_by(Operation::Add, Number::Int(if axis == self.axis { start as i64 } else { 0 }))?;
            positions.evaluate().and(values.evaluate())?;
            found[0].push(values);
            found[1].push(positions);
            // Work on its parts would otherwise count towards storing all of it.
            Walk::new().visit(whole, &mut |array, _| {
                array.spent.update(|spent| if array.size() < whole.size() { spent } else { 0 })
            });
        }
        let [values, positions] = found.map(|parts| Array::concat(&parts, self.axis as i64));
        let (mut values, mut positions) = (values?, positions?);
        if axis == self.axis {
            let [best, places] = pick(&values)?;
            (values, positions) = (best, positions.picked(axis, &places)?);
        }
        Ok([values, positions.within(Some([0, whole.shape[axis] as i64 - 1]))])
    }
}
