//! What the classical models share: their rows of features, their labels, and the last step from scores to probabilities.

use super::normalization::over_unless_zero;
use super::prelude::*;
use crate::onnx::value::Labels;
use smallvec::smallvec;

/// The attribute `post_transform`.
#[derive(Clone, Copy, PartialEq)]
pub enum PostTransform {
    None,
    Softmax,
    Logistic,
    /// A softmax in which scores of 0 stay 0.
    SoftmaxZero,
}

impl PostTransform {
    /// They are in the order of their numbers.
    pub const NAMED: [(&str, Self); 4] = [
        ("NONE", Self::None),
        ("SOFTMAX", Self::Softmax),
        ("LOGISTIC", Self::Logistic),
        ("SOFTMAX_ZERO", Self::SoftmaxZero),
    ];

    pub fn of(node: &Node) -> Result<Self> {
        node.choice("post_transform", &Self::NAMED)
    }

    pub fn apply(self, scores: &Tensor) -> Result<Tensor> {
        Ok(match self {
            Self::None => scores.clone(),
            Self::Softmax => scores.softmax(-1, false)?,
            Self::Logistic => scores.sigmoid()?,
            Self::SoftmaxZero => {
                let shares = scores.equal(0)?.if_else(0, scores.softmax(-1, false)?)?;
                over_unless_zero(&shares, &shares.sum(ReduceOptions::along(&[-1]).keepdims())?)?
            }
        })
    }
}

/// Reads labels from whichever of two attributes has them.
pub fn labels(node: &Node, ints: &str, strings: &str) -> Result<Labels> {
    let ints_given = node.ints(ints)?.unwrap_or_default();
    let strings_given = node.strings(strings)?.unwrap_or_default();
    ensure!(ints_given.is_empty() != strings_given.is_empty(), "it must have one of {ints} and {strings}");
    Ok(if ints_given.is_empty() { Labels::Strings(Rc::new(strings_given.to_vec())) } else { Labels::Ints(ints_given) })
}

/// A matrix of floats or doubles. A list is one row.
pub fn feature_rows(x: &Tensor) -> Result<Tensor> {
    let rows = if x.shape.len() == 1 { x.expand_dims(&[0])? } else { x.clone() };
    dims::<2>(&rows)?;
    Ok(if x.dtype == Scalar::Double { rows } else { rows.astype(Scalar::Float)? })
}

pub struct Classifier {
    pub class_count: usize,
    labels: Value,
    pub transform: PostTransform,
}

impl Classifier {
    pub fn of(node: &Node, int_labels: &str) -> Result<Self> {
        let labels = labels(node, int_labels, "classlabels_strings")?;
        Ok(Self {
            class_count: labels.len(),
            labels: labels.to_value(node.session())?,
            transform: PostTransform::of(node)?,
        })
    }

    /// Gives each row's label and probabilities. Of two classes only the second may have a score, and the first then gets
    /// what is left of `total`.
    pub fn finish(&self, scores: &Tensor, total: f64) -> Result<Outputs> {
        scores.evaluate()?;
        let scores = match scores.shape[1] {
            1 if self.class_count == 2 => Array::concat(&[scores.neg()?.add(total)?, scores.clone()], 1)?,
            _ => scores.clone(),
        };
        ensure!(
            scores.shape[1] == self.class_count,
            "it has {} scores for {} labels",
            scores.shape[1],
            self.class_count
        );
        let best = scores.argmax(ReduceOptions::along(&[1]))?;
        let labels = self.labels.rearranged(|all| Ok(all.take(&best, Some(0))?))?;
        Ok(smallvec![labels, self.transform.apply(&scores)?.astype(Scalar::Float)?.into()])
    }
}
