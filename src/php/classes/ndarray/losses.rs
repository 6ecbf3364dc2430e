//! The losses of `OpenCL\NN`.

use super::arguments::Keyword;
use super::array_like::{ArrayLike, optional_array};
use super::class::NDArray;
use crate::array::Reduction;
use crate::php::bridge::*;

callables! {
    METHODS, Throw;

    fn crossEntropy(
        logits: ArrayLike,
        targets: ArrayLike,
        weight: Option<ArrayLike> = null,
        ignoreIndex: i64 = (-100),
        reduction: Keyword = {"mean"},
    ) -> Object<NDArray> {
        let reduction = reduction.choose("reduction", Reduction::NAMED)?;
        let logits = logits.to_array("logits")?;
        let targets = targets.to_array_on(&logits, "targets")?;
        let weight = optional_array(weight, &logits, "weight")?;
        Ok(Object(logits.cross_entropy(&targets, weight.as_ref(), ignoreIndex, reduction)?))
    }

    fn binaryCrossEntropyWithLogits(
        logits: ArrayLike,
        targets: ArrayLike,
        reduction: Keyword = {"mean"},
    ) -> Object<NDArray> {
        let reduction = reduction.choose("reduction", Reduction::NAMED)?;
        let logits = logits.to_array("logits")?;
        let targets = targets.to_array_on(&logits, "targets")?;
        Ok(Object(logits.binary_cross_entropy(&targets, reduction)?))
    }

    fn mseLoss(predictions: ArrayLike, targets: ArrayLike, reduction: Keyword = {"mean"}) -> Object<NDArray> {
        let reduction = reduction.choose("reduction", Reduction::NAMED)?;
        let predictions = predictions.to_array("predictions")?;
        let targets = targets.to_array_on(&predictions, "targets")?;
        Ok(Object(predictions.squared_error(&targets, reduction)?))
    }
}
