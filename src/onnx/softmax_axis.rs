//! What the attribute `axis` of a softmax means, which changed with opset 13.

use super::value::Tensor;
use anyhow::Result;

#[derive(Clone, Copy)]
pub enum SoftmaxAxis {
    One(i64),
    /// That axis and all after it count as one.
    From(i64),
}

impl SoftmaxAxis {
    pub fn new(attribute: Option<i64>, opset: i64) -> Self {
        if opset < 13 { Self::From(attribute.unwrap_or(1)) } else { Self::One(attribute.unwrap_or(-1)) }
    }

    pub fn number(self) -> i64 {
        let (Self::One(axis) | Self::From(axis)) = self;
        axis
    }

    /// Applies a function along one axis, which keeps its operand's shape.
    pub fn apply(self, x: &Tensor, along: impl Fn(&Tensor, i64) -> Result<Tensor>) -> Result<Tensor> {
        let axis = x.axis(self.number())?;
        if matches!(self, Self::One(_)) {
            return along(x, axis as i64);
        }
        let rows = x.reshape_to(&[&x.shape[..axis], &[x.shape[axis..].iter().product()]].concat())?;
        Ok(along(&rows, -1)?.reshape_to(&x.shape)?)
    }
}
