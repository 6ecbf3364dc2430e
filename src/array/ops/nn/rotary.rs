//! Rotary position embeddings, which turn pairs of features by angles that grow with a token's position.

use crate::array::ir::Array;
use crate::array::ir::shape::describe;
use crate::cl::{Error, Result};
use std::rc::Rc;

impl Array {
    /// The last axes of `cos` and `sin` have one value for each pair, and further features stay as they are. A pair is
    /// two neighbours if `is_interleaved`, and otherwise has one feature from each half.
    pub fn rotated(self: &Rc<Self>, cos: &Rc<Self>, sin: &Rc<Self>, is_interleaved: bool) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        cos.need_axes(1)?;
        let last = self.shape.len() - 1;
        let pairs = cos.shape[cos.shape.len() - 1];
        if 2 * pairs > self.shape[last] {
            let message = format!("{pairs} pairs do not fit the last axis of {}", describe(&self.shape));
            return Err(Error::value("", message));
        }
        let (result, x) = self.layer_input("rope()", None)?;
        let (split, side_axis) = if is_interleaved { ([pairs, 2], -1) } else { ([2, pairs], -2) };
        let turning = x.sliced(last, 0..2 * pairs)?.reshape_to(&[&self.shape[..last], &split].concat())?;
        let for_both_sides = |table: &Rc<Self>| table.astype(x.dtype)?.expand_dims(&[side_axis]);

        // (a, b) becomes (a, b) cos + (-b, a) sin.
        let signs = self.arange_like(2).mul(2)?.sub(1)?.astype(x.dtype)?;
        let signs = if is_interleaved { signs } else { signs.with_axis(1)? };
        let partners = turning.flip(Some(&[side_axis]))?.mul(signs)?;
        let turned = turning.mul(for_both_sides(cos)?)?.add(partners.mul(for_both_sides(sin)?)?)?;
        let turned = turned.reshape_to(&self.resized(last, 2 * pairs))?;
        Self::concat(&[turned, x.sliced(last, 2 * pairs..self.shape[last])?], -1)?.astype(result)
    }
}
