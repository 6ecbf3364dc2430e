//! Comparisons with a tolerance.

use super::elementwise::Operand;
use super::reduce::Reduction;
use crate::array::graph::{Array, Operation::*, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    /// Whether the distance is at most the absolute tolerance plus the relative one of `other`.
    pub fn is_close(self: &Rc<Self>, other: &Operand, tolerances: [f64; 2], nan_is_equal: bool) -> Result<Rc<Self>> {
        if let Some((name, given)) =
            ["rtol", "atol"].into_iter().zip(tolerances).find(|(_, given)| given.is_nan() || *given < 0.0)
        {
            return Err(Error::value(name, format!("must be greater than or equal to 0, {given:?} given")));
        }
        let own = Operand::Array(self.clone());
        let has_integers =
            [&own, other].iter().any(|side| side.array().is_some_and(|side| dtype::is_integer(side.dtype)));
        let widest = dtype::promote(self.widest_float(), Operand::common_type(&[&own, other]));
        let common = if has_integers { widest } else { dtype::quotient(Operand::common_type(&[&own, other])) };
        let wide = |side: &Operand| side.typed(&self.session, common)?.astype(dtype::computed_as(common));
        let (a, b, [relative, absolute]) = (wide(&own)?, wide(other)?, tolerances.map(Number::Float));
        let allowed = b.unary(Absolute)?.step_by(Multiply, relative)?.step_by(Add, absolute)?;
        let is_near = a.step(Subtract, &b)?.unary(Absolute)?.step(LessOrEqual, &allowed)?;
        let is_close = is_near.step(LogicalAnd, &b.unary(IsFinite)?)?.step(LogicalOr, &a.step(Equal, &b)?)?;
        if !nan_is_equal {
            return Ok(is_close);
        }
        is_close.step(LogicalOr, &a.unary(IsNan)?.step(LogicalAnd, &b.unary(IsNan)?)?)
    }

    pub fn is_all_true(self: &Rc<Self>) -> Result<bool> {
        Ok(self.reduce(Reduction::All, None, false)?.item()? == Number::Bool(true))
    }

    /// `Float64`, where the device has it.
    pub(in crate::array) fn widest_float(&self) -> Scalar {
        if self.session.abilities().has_doubles { Scalar::Double } else { Scalar::Float }
    }
}
