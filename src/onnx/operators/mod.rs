//! The table of operators, with a file for each family.

mod activations;
mod attention;
mod categories;
mod classifier;
mod control;
mod convolution;
mod creation;
mod detection;
mod gathering;
mod linear_models;
mod losses;
mod math;
mod normalization;
mod pooling;
mod prelude;
mod preprocessing;
mod products;
mod quantization;
mod recurrent;
mod reductions;
mod resize;
mod sampling;
mod scattering;
mod sequences;
mod shapes;
mod signals;
mod trees;
mod windows;

pub use prelude::Operator;

use crate::onnx::tensors::unsupported;
use crate::types::excerpt;
use anyhow::Result;

pub struct Domain {
    pub name: &'static str,
    /// A later opset might give an operator another meaning.
    pub newest_opset: i64,
    families: &'static [&'static [Operator]],
}

const DOMAINS: [Domain; 2] = [
    Domain {
        name: "ai.onnx",
        newest_opset: 29,
        families: &[
            activations::OPERATORS,
            attention::OPERATORS,
            control::OPERATORS,
            convolution::OPERATORS,
            creation::OPERATORS,
            detection::OPERATORS,
            gathering::OPERATORS,
            losses::OPERATORS,
            math::OPERATORS,
            normalization::OPERATORS,
            pooling::OPERATORS,
            products::OPERATORS,
            quantization::OPERATORS,
            recurrent::OPERATORS,
            reductions::OPERATORS,
            resize::OPERATORS,
            sampling::OPERATORS,
            scattering::OPERATORS,
            sequences::OPERATORS,
            shapes::OPERATORS,
            signals::OPERATORS,
        ],
    },
    Domain {
        name: "ai.onnx.ml",
        newest_opset: 5,
        families: &[categories::OPERATORS, linear_models::OPERATORS, preprocessing::OPERATORS, trees::OPERATORS],
    },
];

impl Domain {
    /// The standard domain mostly goes by an empty name.
    pub fn is_named(&self, name: &str) -> bool {
        name == self.name || (name.is_empty() && self.name == "ai.onnx")
    }

    fn operators(&self) -> impl Iterator<Item = &'static Operator> {
        self.families.iter().copied().flatten()
    }
}

pub fn find(domain_name: &str, name: &str) -> Result<(&'static Domain, &'static Operator)> {
    let domain = DOMAINS.iter().find(|domain| domain.is_named(domain_name));
    let found = domain.and_then(|domain| Some((domain, domain.operators().find(|operator| operator.0 == name)?)));
    found.ok_or_else(|| match domain_name {
        "" => unsupported(format!("the operator {}", excerpt(name))),
        _ => unsupported(format!("the operator {} of {}", excerpt(name), excerpt(domain_name))),
    })
}

/// The names of all operators, in alphabetical order.
pub fn names() -> Vec<String> {
    let mut names: Vec<String> = DOMAINS.iter().flat_map(Domain::operators).map(|operator| operator.0.into()).collect();
    names.sort();
    names
}

/// Whether an operator gives other values each time, so that they must not be kept.
pub fn is_random(name: &str) -> bool {
    name.starts_with("Random")
}
