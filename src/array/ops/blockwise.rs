//! The best few of a large product, a block at a time, so that all of it is never in memory.

use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, ElementwiseOp};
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
        if whole.byte_size() <= most || whole.pending_matmul_size()? < whole.size() {
            return None;
        }
        let (axis, longest) = whole.shape.iter().copied().enumerate().max_by_key(|(_, length)| *length)?;
        // Blocks keep whole tiles, and are not so thin that the other factor is read for little.
        let length = longest.div_ceil(whole.byte_size().div_ceil(most)).next_multiple_of(256).max(1024);
        (length < longest).then_some(Self { whole, axis, length })
    }

    /// Each block's result, joined. The work is along `axis`, and is told where its block starts.
    pub fn each<const N: usize>(
        &self,
        axis: usize,
        work: impl Fn(&Rc<Array>, usize) -> Result<[Rc<Array>; N]>,
    ) -> Result<[Rc<Array>; N]> {
        let (whole, mut found) = (self.whole, Vec::new());
        for start in (0..whole.shape[self.axis]).step_by(self.length) {
            let mut block = whole.sliced(self.axis, start..whole.shape[self.axis].min(start + self.length))?;
            if Blocks::of(&block).is_none() {
                // With the axis of the work innermost in memory if it is long, as it is then read best.
                let last = if block.shape[axis] >= 256 { block.shape.len() - 1 } else { axis };
                block = block.swapped(axis, last)?;
                block.evaluate()?;
                block = block.swapped(axis, last)?;
            }
            let results = work(&block, start)?;
            results.iter().try_for_each(|result| result.evaluate())?;
            found.push(results);
            whole.forget_work_spent();
        }
        let mut joined = found[0].clone();
        for (number, all) in joined.iter_mut().enumerate() {
            let parts: Vec<_> = found.iter().map(|results| results[number].clone()).collect();
            *all = Array::concat(&parts, self.axis as i64)?;
        }
        Ok(joined)
    }

    /// `pick` gives the best values along an axis, which it keeps, and their positions. Of equals it takes the first.
    pub fn best(&self, axis: usize, pick: impl Fn(&Rc<Array>) -> Result<[Rc<Array>; 2]>) -> Result<[Rc<Array>; 2]> {
        let [mut values, mut positions] = self.each(axis, |block, start| {
            let ([values, positions], start) = (pick(block)?, if axis == self.axis { start } else { 0 });
            Ok([
                values,
                if start > 0 { positions.scalar_op(ElementwiseOp::Add, Number::Int(start as i64))? } else { positions },
            ])
        })?;
        if axis == self.axis {
            let [best, places] = pick(&values)?;
            (values, positions) = (best, positions.gathered_along(axis, &places)?);
        }
        Ok([values, positions.with_bounds(Some([0, self.whole.shape[axis] as i64 - 1]))])
    }
}
