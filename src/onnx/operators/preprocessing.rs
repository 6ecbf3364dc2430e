//! What a pipeline does to numbers before its model sees them.

use super::classifier::feature_rows;
use super::gathering::take;
use super::normalization::over_unless_zero;
use super::prelude::*;
use super::shapes::pad_or_cut;
use crate::array::Margin;

pub const OPERATORS: &[Operator] = &[
    Operator("ArrayFeatureExtractor", 2..=2, 1, |_| rearrangement(extract_features)),
    Operator("Binarizer", 1..=1, 1, binarizer),
    Operator("FeatureVectorizer", 1..=MANY, 1, feature_vectorizer),
    Operator("Imputer", 1..=1, 1, imputer),
    Operator("Normalizer", 1..=1, 1, normalizer),
    Operator("Scaler", 1..=1, 1, scaler),
];

fn extract_features(x: &Tensor, inputs: &Inputs) -> Result<Tensor> {
    let picked = take(x, &inputs.tensor(1)?.flatten()?, -1)?;
    Ok(if x.shape.len() == 1 { picked.expand_dims(&[0])? } else { picked })
}

fn binarizer(node: &Node) -> Result<Function> {
    let threshold = node.float("threshold", 0.0)?;
    like_first(move |x, _| Ok(x.greater(threshold)?))
}

fn feature_vectorizer(node: &Node) -> Result<Function> {
    let widths = required("inputdimensions", node.lengths("inputdimensions")?)?;
    ensure!(widths.len() == node.input_count, "it needs a width for each input");
    tensor(move |inputs| {
        let mut parts = Vec::new();
        for (x, width) in inputs.tensors()?.iter().zip(&widths) {
            let rows = feature_rows(x)?.astype(Scalar::Float)?;
            parts.push(pad_or_cut(
                &rows,
                1,
                [0, *width as i64 - rows.shape[1] as i64],
                Margin::Constant(Number::Int(0)),
            )?);
        }
        Ok(Array::concat(&parts, 1)?)
    })
}

fn imputer(node: &Node) -> Result<Function> {
    let missing_float = node.float("replaced_value_float", 0.0)?;
    let missing_int = node.int("replaced_value_int64", 0)?;
    let floats = node.floats("imputed_value_floats")?.unwrap_or_default();
    let ints = node.ints("imputed_value_int64s")?.unwrap_or_default();
    let fillers = if ints.is_empty() { list_of(node.session(), floats)? } else { list_of(node.session(), &ints)? };
    like_first(move |x, _| {
        let is_missing = match fillers.dtype {
            Scalar::Long => x.equal(missing_int)?,
            _ if missing_float.is_nan() => x.not_equal(x)?,
            _ => x.equal(missing_float)?,
        };
        Ok(is_missing.if_else(&fillers, x)?)
    })
}

fn normalizer(node: &Node) -> Result<Function> {
    let order = node.choice("norm", &[("MAX", f64::INFINITY), ("L1", 1.0), ("L2", 2.0)])?;
    tensor(move |inputs| {
        let x = inputs.tensor(0)?.astype(Scalar::Float)?;
        over_unless_zero(&x, &x.vector_norm(Some(&[-1]), true, order)?)
    })
}

fn scaler(node: &Node) -> Result<Function> {
    let offsets = list_of(node.session(), node.floats("offset")?.unwrap_or(&[0.0]))?;
    let scales = list_of(node.session(), node.floats("scale")?.unwrap_or(&[1.0]))?;
    tensor(move |inputs| Ok(inputs.tensor(0)?.sub(&offsets)?.mul(&scales)?.astype(Scalar::Float)?))
}
