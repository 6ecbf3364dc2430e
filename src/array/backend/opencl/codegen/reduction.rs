//! A reduction's state: what it starts from, and how two are merged.

use super::library::{Library, vector};
use crate::array::ir::dtype::{computed_as, is_float, is_signed};
use crate::array::ir::{ElementwiseOp, ReduceOp};
use crate::types::Scalar;

/// A reduction among a kernel's lines, with the type of each part of its state.
pub struct State {
    pub line: usize,
    pub fold: ReduceOp,
    pub types: Vec<Scalar>,
}

impl State {
    /// Each part's variable for some role, such as `total`, and then an index or lanes.
    pub fn names(&self, role: &str, suffix: &str) -> Vec<String> {
        (0..self.types.len()).map(|part| format!("{role}{}_{part}{suffix}", self.line)).collect()
    }

    /// The state of no elements.
    pub fn identity(&self, width: usize) -> Vec<String> {
        let each = |(part, dtype): (usize, &Scalar)| {
            let limit = |end| format!("{}_{end}", computed_as(*dtype).name().to_uppercase().replace("SHORT", "SHRT"));
            let value = match (self.fold, part) {
                (ReduceOp::Product, _) => "1".into(),
                (ReduceOp::Min | ReduceOp::ArgMin, 0) if is_float(*dtype) => "INFINITY".into(),
                (ReduceOp::Max | ReduceOp::ArgMax, 0) if is_float(*dtype) => "-INFINITY".into(),
                (ReduceOp::Max | ReduceOp::ArgMax, 0) if is_signed(*dtype) => limit("MIN"),
                (ReduceOp::Min | ReduceOp::ArgMin, _) | (ReduceOp::ArgMax, 1) => limit("MAX"),
                _ => "0".into(),
            };
            format!("({})({})({value})", vector(*dtype, width), vector(*dtype, 1))
        };
        self.types.iter().enumerate().map(each).collect()
    }

    /// Statements that declare variables and give them values.
    pub fn declare(&self, names: &[String], values: &[String], width: usize) -> String {
        let parts = self.types.iter().zip(names).zip(values);
        parts
            .map(|((dtype, name), value)| format!("{} {name} = {value};", vector(*dtype, width)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A statement that merges the state `b` into `a`.
    pub fn merge(&self, library: &mut Library, a: &[String], b: &[String], width: usize) -> String {
        let dtype = self.types[0];
        let operation = match self.fold {
            ReduceOp::Sum | ReduceOp::Sums { .. } | ReduceOp::Dot(_) => ElementwiseOp::Add,
            ReduceOp::Product => ElementwiseOp::Multiply,
            ReduceOp::Min => ElementwiseOp::Minimum,
            ReduceOp::Max => ElementwiseOp::Maximum,
            ReduceOp::ArgMin | ReduceOp::ArgMax => {
                let ([a, at], [b, other]) = ([&a[0], &a[1]], [&b[0], &b[1]]);
                let (sign, mask) =
                    (if self.fold == ReduceOp::ArgMin { '<' } else { '>' }, vector(self.types[1], width));
                let text = format!(
                    "{{ $I wins = ({b} {sign} {a}) | (({b} != {b}) & ({a} == {a})), ties = ({b} == {a}) | (({b} != {b}) & ({a} != {a})); \
                    {at} = convert_{mask}(wins) | (convert_{mask}(ties) & ({other} < {at})) ? {other} : {at}; {a} = wins ? {b} : {a}; }}"
                );
                return library.expand(&text, dtype, width);
            }
            // The update of Chan, Golub and LeVeque (1979).
            ReduceOp::Moments => {
                let ([mean, count, squares], [other, more, rest]) = ([&a[0], &a[1], &a[2]], [&b[0], &b[1], &b[2]]);
                let text = format!(
                    "{{ $T both = {count} + {more}, apart = {other} - {mean}, pull = apart * @share({more}, both == 0 ? ($T)1 : both); \
                    {squares} += {rest} + apart * {count} * pull; {mean} += pull; {count} = both; }}"
                );
                return library.expand(&text, dtype, width);
            }
        };
        let merged =
            a.iter().zip(b).map(|(a, b)| library.operate(operation, &[(a.clone(), dtype), (b.clone(), dtype)], width));
        assign(a, &merged.collect::<Vec<_>>())
    }
}

/// Statements that assign to variables.
pub fn assign(names: &[String], values: &[String]) -> String {
    names.iter().zip(values).map(|(name, value)| format!("{name} = {value};")).collect::<Vec<_>>().join(" ")
}
