//! The losses of classifiers.

use super::prelude::*;
use crate::array::Reduction;

pub const OPERATORS: &[Operator] = &[
    Operator("NegativeLogLikelihoodLoss", 2..=3, 1, |node| loss(node, false)),
    Operator("SoftmaxCrossEntropyLoss", 2..=3, 2, |node| loss(node, true)),
];

fn loss(node: &Node, takes_logits: bool) -> Result<Function> {
    let ignored = node.optional_int("ignore_index")?;
    let reduction = node.choice("reduction", &Reduction::NAMED)?;
    tensors(move |inputs| {
        let given = inputs.tensor(0)?;
        let logarithms = if takes_logits { given.widened()?.softmax(1, true)? } else { given.widened()? };
        let loss = logarithms.negative_log_likelihood(inputs.tensor(1)?, inputs.optional(2)?, ignored, reduction)?;
        Ok(vec![loss.astype(given.dtype)?, logarithms.astype(given.dtype)?])
    })
}
