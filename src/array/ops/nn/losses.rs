//! The losses that training makes small.

use crate::array::ir::{Array, ElementwiseOp, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// What becomes of the losses of the single samples.
#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Mean,
    Sum,
    None,
}

impl Reduction {
    pub const NAMED: [(&str, Self); 3] = [("mean", Self::Mean), ("sum", Self::Sum), ("none", Self::None)];

    fn apply(self, losses: &Rc<Array>) -> Result<Rc<Array>> {
        match self {
            Self::Mean => losses.mean(ReduceOptions::ALL_AXES),
            Self::Sum => losses.sum(ReduceOptions::ALL_AXES),
            Self::None => Ok(losses.clone()),
        }
    }
}

impl Array {
    /// The axis of the classes: the second, or the only one.
    pub fn class_axis(&self) -> i64 {
        i64::from(self.shape.len() > 1)
    }

    /// The loss of these logarithms of probabilities, where `targets` holds each sample's class. Each class may have a
    /// weight, and a sample whose class is `ignored` has none. A mean is over the weights.
    pub fn negative_log_likelihood(
        self: &Rc<Self>,
        targets: &Rc<Self>,
        weight: Option<&Rc<Self>>,
        ignored: Option<i64>,
        reduction: Reduction,
    ) -> Result<Rc<Self>> {
        let axis = self.class_axis();
        let classes = self.shape[self.axis(axis)?];
        let mut samples = self.shape.clone();
        samples.remove(axis as usize);
        targets.check_shape("targets", &samples)?;

        let may_ignore = |ignored: &i64| {
            targets.known_range().is_none_or(|[least, most]| (least..=most).contains(&i128::from(*ignored)))
        };
        let counts = ignored.filter(may_ignore).map(|ignored| targets.not_equal(ignored)).transpose()?;
        let targets = match &counts {
            Some(counts) => counts.if_else(targets, 0)?,
            None => targets.clone(),
        };
        targets.check_classes(classes)?;
        let mut losses = self.take_along_axis(&targets.expand_dims(&[axis])?, axis)?.at(axis, 0)?.neg()?;
        let mut shares = None;
        if let Some(weight) = weight {
            weight.check_shape("weight", &[classes])?;
            let weights = weight.astype(self.dtype)?.take(&targets, Some(0))?;
            losses = losses.mul(&weights)?;
            shares = Some(weights);
        }
        if let Some(counts) = counts {
            losses = counts.if_else(losses, 0)?;
            shares = Some(counts.if_else(shares.map_or_else(|| counts.astype(self.dtype), Ok)?, 0)?);
        }
        match (reduction, shares) {
            (Reduction::Mean, Some(shares)) => Reduction::Sum.apply(&losses)?.div(Reduction::Sum.apply(&shares)?),
            _ => reduction.apply(&losses),
        }
    }

    /// The loss of these logits. `targets` holds each sample's class, or its probability of each class.
    pub fn cross_entropy(
        self: &Rc<Self>,
        targets: &Rc<Self>,
        weight: Option<&Rc<Self>>,
        ignored: i64,
        reduction: Reduction,
    ) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let (result, logits) = self.layer_input("a loss", None)?;
        let axis = self.class_axis();
        let logarithms = logits.softmax(axis, true)?;
        if !dtype::is_float(targets.dtype) || targets.shape.len() < self.shape.len() {
            return logarithms.negative_log_likelihood(targets, weight, Some(ignored), reduction)?.astype(result);
        }
        targets.check_shape("targets", &self.shape)?;
        let mut shares = targets.astype(logits.dtype)?;
        if let Some(weight) = weight {
            weight.check_shape("weight", &[self.shape[axis as usize]])?;
            shares =
                shares.mul(weight.astype(logits.dtype)?.with_trailing_axes(self.shape.len() - 1 - axis as usize)?)?;
        }
        // A class that is ruled out by a logit of -INF costs nothing unless it has a share.
        let is_ruled_out = shares.equal(0)?.and(logarithms.equal(f64::NEG_INFINITY)?)?;
        let terms = is_ruled_out.if_else(0, logarithms)?.mul(shares)?;
        reduction.apply(&terms.sum(ReduceOptions::along(&[axis]))?.neg()?)?.astype(result)
    }

    /// The loss of these logits, where `targets` holds the probability of a yes for each.
    pub fn binary_cross_entropy(self: &Rc<Self>, targets: &Rc<Self>, reduction: Reduction) -> Result<Rc<Self>> {
        let (result, logits, targets) = self.paired_with(targets)?;
        let softplus = |x: &Rc<Self>| x.combined(ElementwiseOp::LogAddExp, 0.into());
        let if_yes = softplus(&logits.neg()?)?.mul(&targets)?;
        let if_no = softplus(&logits)?.mul(targets.neg()?.add(1)?)?;
        reduction.apply(&if_yes.add(if_no)?)?.astype(result)
    }

    pub fn squared_error(self: &Rc<Self>, targets: &Rc<Self>, reduction: Reduction) -> Result<Rc<Self>> {
        let (result, predictions, targets) = self.paired_with(targets)?;
        reduction.apply(&predictions.sub(targets)?.square()?)?.astype(result)
    }

    /// Gives a loss's type, and both sides in the type to compute it in. They must have one shape, since a column that is
    /// broadcast against a list gives a loss that looks right and is not.
    fn paired_with(self: &Rc<Self>, targets: &Rc<Self>) -> Result<(Scalar, Rc<Self>, Rc<Self>)> {
        targets.check_shape("targets", &self.shape)?;
        targets.check_real("a loss")?;
        let (result, predictions) = self.layer_input("a loss", None)?;
        let targets = targets.astype(predictions.dtype)?;
        Ok((result, predictions, targets))
    }

    /// Checks that all values are classes. Unlike a position, a class does not count from the end.
    fn check_classes(self: &Rc<Self>, classes: usize) -> Result<()> {
        let fits = |[least, most]: [i128; 2]| least >= 0 && most < classes as i128;
        if self.size() == 0 || self.known_range().is_some_and(fits) {
            return Ok(());
        }
        let [least, most] = self.read_min_max()?;
        match (least, most) {
            (Number::Int(least), Number::Int(most)) if fits([least.into(), most.into()]) => {
                self.bounds.set(Some([least, most]));
                Ok(())
            }
            _ => {
                let message = format!("must be integers from 0 to {}, {least} to {most} given", classes as i64 - 1);
                Err(Error::value("targets", message))
            }
        }
    }
}
