//! Linear classifiers and regressors, and the maps in which classifiers hand out their probabilities.

use super::classifier::{Classifier, PostTransform, feature_rows, labels};
use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("LinearClassifier", 1..=1, 2, classifier),
    Operator("LinearRegressor", 1..=1, 1, regressor),
    Operator("ZipMap", 1..=1, 1, zip_map),
];

/// Gives the function from an input to its scores.
fn scoring(node: &Node) -> Result<impl Fn(&Tensor) -> Result<Tensor> + use<>> {
    let coefficients = list_of(node.session(), required("coefficients", node.floats("coefficients")?)?)?;
    let intercepts = node.floats("intercepts")?.filter(|all| !all.is_empty());
    let intercepts = intercepts.map(|all| list_of(node.session(), all)).transpose()?;
    Ok(move |x: &Tensor| {
        let rows = feature_rows(x)?;
        let weight = coefficients.reshape(&[-1, rows.shape[1] as i64])?.astype(rows.dtype)?;
        Ok(rows.linear(&weight, intercepts.as_ref())?)
    })
}

fn classifier(node: &Node) -> Result<Function> {
    let classifier = Classifier::of(node, "classlabels_ints")?;
    let score = scoring(node)?;
    // It only tells how the model was trained.
    node.allow(&["multi_class"]);
    outputs(move |inputs| classifier.finish(&score(inputs.tensor(0)?)?, 0.0))
}

fn regressor(node: &Node) -> Result<Function> {
    let transform = PostTransform::of(node)?;
    let targets = node.count("targets", Some(1))?;
    let score = scoring(node)?;
    tensor(move |inputs| {
        let scores = score(inputs.tensor(0)?)?;
        ensure!(scores.shape[1] == targets, "its coefficients do not fit its input and its {targets} targets");
        Ok(transform.apply(&scores)?.astype(Scalar::Float)?)
    })
}

fn zip_map(node: &Node) -> Result<Function> {
    let labels = Rc::new(labels(node, "classlabels_int64s", "classlabels_strings")?);
    value(move |inputs| {
        let rows = feature_rows(inputs.tensor(0)?)?;
        ensure!(rows.shape[1] == labels.len(), "it has {} values for {} labels", rows.shape[1], labels.len());
        Ok(Value::Maps(labels.clone(), rows))
    })
}
