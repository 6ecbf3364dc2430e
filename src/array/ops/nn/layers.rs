//! The linear layer, dropout, and the types that all layers compute in.

use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Computes `x @ weightᵀ + bias`, where `weight` is `[outputs, inputs]`.
    pub fn linear(self: &Rc<Self>, weight: &Rc<Self>, bias: Option<&Rc<Self>>) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        self.check_same_context(weight)?;
        let last_axis = self.shape.len() - 1;
        let inputs = self.shape[last_axis];
        if weight.shape.len() != 2 || weight.shape[1] != inputs {
            let input = describe(&self.shape);
            let given = describe(&weight.shape);
            let message = format!("must have the shape [outputs, {inputs}] for an input of {input}, {given} given");
            return Err(Error::value("weight", message));
        }
        if let Some(bias) = bias {
            bias.check_shape("bias", &weight.shape[..1])?;
        }
        shape::check("", &[&self.shape[..last_axis], &weight.shape].concat())?;
        let dtype = self.weighted_type(weight, bias, inputs);
        let mut sums = self.with_axis(last_axis)?.dot(weight, 1, self.layer_operand_type(dtype), false)?;
        if let Some(bias) = bias {
            sums = sums.plus(&bias.astype(sums.dtype)?)?;
        }
        sums.astype(dtype)
    }

    /// Zeroes each value with this probability, and scales the others so that the mean stays.
    pub fn dropout(self: &Rc<Self>, probability: f64, seed: Option<i64>) -> Result<Rc<Self>> {
        if !(0.0..=1.0).contains(&probability) {
            return Err(Error::value("p", format!("must be between 0 and 1, {probability:?} given")));
        }
        let (result, x) = self.layer_input("dropout()", None)?;
        if probability == 0.0 {
            return x.astype(result);
        }
        let is_kept = self.create_options(Scalar::Float).uniform(&self.shape, 0.0, 1.0, seed)?.at_least(probability)?;
        let scale = if probability < 1.0 { (1.0 - probability).recip() } else { 0.0 };
        is_kept.if_else(x.mul(scale)?, 0)?.astype(result)
    }

    /// The type of a layer that adds up `count` products with weights. Weights of floats give it their own.
    pub(super) fn weighted_type(&self, weight: &Self, bias: Option<&Rc<Self>>, count: usize) -> Scalar {
        if dtype::is_float(weight.dtype) && !dtype::is_complex(self.dtype) {
            return weight.dtype;
        }
        let mut dtype = self.dot_type(weight, count);
        if let Some(bias) = bias {
            dtype = dtype::promote(dtype, bias.dtype);
        }
        dtype
    }

    /// The type that a layer of `dtype` takes this input as. A `Float16` layer's sums may fit where its input does not.
    pub(super) fn layer_operand_type(&self, dtype: Scalar) -> Scalar {
        if dtype == Scalar::Half && !dtype::can_cast(self.dtype, dtype) { Scalar::Float } else { dtype }
    }

    /// The type of a layer's result, and this input in the type to compute it in. `weight` decides the former, if it
    /// holds floats. `layer` names the layer in an error.
    pub(super) fn layer_input(self: &Rc<Self>, layer: &str, weight: Option<&Rc<Self>>) -> Result<(Scalar, Rc<Self>)> {
        if let Some(weight) = weight {
            weight.check_real(layer)?;
        }
        self.check_real(layer)?;
        let input_type = dtype::elementwise_float(&[self.dtype]);
        let result = match weight {
            Some(weight) if dtype::is_float(weight.dtype) => weight.dtype,
            _ => input_type,
        };
        // A wider input keeps its digits until the end, since a norm may subtract most of them.
        let working = dtype::computed_as(dtype::promote(input_type, result));
        Ok((result, self.astype(working)?))
    }
}
