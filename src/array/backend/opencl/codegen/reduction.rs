//! The state of a reduction: what it starts from, and how two states are merged.

use super::library::{Library, vector};
use crate::array::ir::dtype::{computed_as, is_float, is_signed};
use crate::array::ir::{ElementwiseOp, ReduceOp};
use crate::array::schedule::Id;
use crate::types::Scalar;

/// One reduction of a kernel. Its state has one or more parts, and each part has a variable of its own.
pub struct State {
    pub line: Id,
    pub op: ReduceOp,
    /// For each part, the line that gives its value for one element.
    pub operands: Vec<Id>,
    /// The type of each part.
    pub types: Vec<Scalar>,
}

/// Names one of the copies that a kernel keeps of a state. The total of part 0 of line 5 is `total5_0`, for example.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    pub name: &'a str,
    /// What follows the variable, such as `[column]` or `.lo`.
    subscript: &'a str,
}

impl<'a> Role<'a> {
    /// The state of the current iteration's elements.
    pub const NEXT: Self = Self::named("next");
    /// The state of a short block of iterations.
    pub const BLOCK: Self = Self::named("block");
    /// The state of a row so far, separately for each lane.
    pub const LANES: Self = Self::named("lanes");
    /// The state that becomes the result.
    pub const TOTAL: Self = Self::named("total");
    /// The array in local memory that has a state for each of a group's work-items.
    pub const SHARED: Self = Self::named("space");

    pub const fn named(name: &'a str) -> Self {
        Self { name, subscript: "" }
    }

    pub fn at(self, subscript: &'a str) -> Self {
        Self { name: self.name, subscript }
    }
}

impl State {
    /// Returns each part's variable in a role.
    pub fn names(&self, role: Role) -> Vec<String> {
        let Role { name, subscript } = role;
        (0..self.types.len()).map(|part| format!("{name}{}_{part}{subscript}", self.line)).collect()
    }

    /// Returns each part's value in the state of no elements.
    pub fn identity(&self, width: usize) -> Vec<String> {
        let mut values = Vec::new();
        for (part, &dtype) in self.types.iter().enumerate() {
            let value = match (self.op, part) {
                (ReduceOp::Product, _) => "1".into(),
                (ReduceOp::Min | ReduceOp::ArgMin, 0) if is_float(dtype) => "INFINITY".into(),
                (ReduceOp::Max | ReduceOp::ArgMax, 0) if is_float(dtype) => "-INFINITY".into(),
                (ReduceOp::Max | ReduceOp::ArgMax, 0) if is_signed(dtype) => limit_macro(dtype, "MIN"),
                (ReduceOp::Min | ReduceOp::ArgMin, _) | (ReduceOp::ArgMax, 1) => limit_macro(dtype, "MAX"),
                _ => "0".into(),
            };
            values.push(format!("({})({})({value})", vector(dtype, width), vector(dtype, 1)));
        }
        values
    }

    /// Returns statements that declare a variable for each part, and give it a value.
    pub fn declare(&self, names: &[String], values: &[String], width: usize) -> String {
        let mut statements = Vec::new();
        for (part, dtype) in self.types.iter().enumerate() {
            statements.push(format!("{} {} = {};", vector(*dtype, width), names[part], values[part]));
        }
        statements.join(" ")
    }

    /// Returns statements that merge the state in the variables `from` into that in `into`.
    pub fn merge(&self, library: &mut Library, into: &[String], from: &[String], width: usize) -> String {
        let dtype = self.types[0];
        let operation = match self.op {
            ReduceOp::Sum | ReduceOp::Sums { .. } | ReduceOp::Matmul(_) => ElementwiseOp::Add,
            ReduceOp::Product => ElementwiseOp::Multiply,
            ReduceOp::Min => ElementwiseOp::Minimum,
            ReduceOp::Max => ElementwiseOp::Maximum,
            ReduceOp::ArgMin | ReduceOp::ArgMax => {
                return library.expand(&self.merge_extremes(into, from, width), dtype, width);
            }
            ReduceOp::Moments => return library.expand(&merge_moments(into, from), dtype, width),
        };
        let mut merged = Vec::new();
        for (own, other) in into.iter().zip(from) {
            merged.push(library.operate(operation, &[(own.clone(), dtype), (other.clone(), dtype)], width));
        }
        assign(into, &merged)
    }

    /// Merges two pairs of a value and its position. NaN wins, and of two equal values the earlier one.
    fn merge_extremes(&self, into: &[String], from: &[String], width: usize) -> String {
        let [a, a_position] = into else { unreachable!("the state has two parts") };
        let [b, b_position] = from else { unreachable!("the state has two parts") };
        let beats = if self.op == ReduceOp::ArgMin { '<' } else { '>' };
        let mask = vector(self.types[1], width);
        let wins = format!("({b} {beats} {a}) | (({b} != {b}) & ({a} == {a}))");
        let ties = format!("({b} == {a}) | (({b} != {b}) & ({a} != {a}))");
        let takes_position = format!("convert_{mask}(wins) | (convert_{mask}(ties) & ({b_position} < {a_position}))");
        format!(
            "{{ $I wins = {wins}, ties = {ties}; \
            {a_position} = {takes_position} ? {b_position} : {a_position}; \
            {a} = wins ? {b} : {a}; }}"
        )
    }
}

/// Merges two states of `ReduceOp::Moments`, by the update of Chan, Golub and LeVeque (1979).
fn merge_moments(into: &[String], from: &[String]) -> String {
    let [mean, count, squares] = into else { unreachable!("the state has three parts") };
    let [other_mean, other_count, other_squares] = from else { unreachable!("the state has three parts") };
    format!(
        "{{ $T both = {count} + {other_count}, \
        apart = {other_mean} - {mean}, \
        pull = apart * @share({other_count}, both == 0 ? ($T)1 : both); \
        {squares} += {other_squares} + apart * {count} * pull; \
        {mean} += pull; \
        {count} = both; }}"
    )
}

/// Returns the name of C's macro for the `MIN` or the `MAX` of an integer type.
fn limit_macro(dtype: Scalar, end: &str) -> String {
    let type_name = computed_as(dtype).name().to_uppercase().replace("SHORT", "SHRT");
    format!("{type_name}_{end}")
}

/// Returns statements that assign each value to its variable.
pub fn assign(names: &[String], values: &[String]) -> String {
    let statements: Vec<_> = names.iter().zip(values).map(|(name, value)| format!("{name} = {value};")).collect();
    statements.join(" ")
}
