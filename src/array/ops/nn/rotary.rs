//! Rotary position embeddings, which turn pairs of features by angles that grow with a token's position.

use crate::array::ir::shape::describe;
use crate::array::ir::{Array, ElementwiseOp, dtype};
use crate::cl::{Error, Result};
use std::rc::Rc;

impl Array {
    /// Turns the first `features` of `[..., tokens, depth]`. The first token has the position `offset`.
    pub fn rope(
        self: &Rc<Self>,
        offset: usize,
        base: f64,
        is_interleaved: bool,
        features: Option<usize>,
    ) -> Result<Rc<Self>> {
        let [tokens, depth] = self.matrix_size()?;
        let features = features.unwrap_or(depth);
        if features > depth || !features.is_multiple_of(2) {
            return Err(Error::value("dims", format!("must be even and at most {depth}, {features} given")));
        }
        if !(base > 0.0 && base.is_finite()) {
            return Err(Error::value("base", format!("must be positive and finite, {base:?} given")));
        }
        // The angles are doubles, since floats would lose the phase of a late token.
        let exponents = self.arange_like(features / 2).mul(-2.0 * base.ln() / features as f64)?;
        let angles = self.arange_like(tokens).add(offset as f64)?.with_axis(1)?.mul(exponents.exp()?)?;
        let table = |op| angles.unary(op)?.astype(dtype::computed_as(dtype::elementwise_float(&[self.dtype])));
        self.rotated(&table(ElementwiseOp::Cos)?, &table(ElementwiseOp::Sin)?, is_interleaved)
    }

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
