//! Writes one element-wise op as an expression. Each operand is the text of a vector, with the type of its lanes.

use super::library::{Library, vector};
use crate::array::ir::dtype::{is_float, is_short_float};
use crate::array::ir::{ElementwiseOp, Function, Rule};
use crate::types::Scalar::{self, *};

impl Library {
    /// Returns an expression that applies a function to vectors of `width`, and whose result has the type `to`.
    pub fn apply(&mut self, function: &Function, operands: &[(String, Scalar)], to: Scalar, width: usize) -> String {
        let first = &operands[0].0;
        let from = operand_type(operands);
        let casts_double = *function == Function::Cast && from == Double;
        let unrounded = match function {
            // A double is rounded straight to a short float below, and not by way of `float`.
            Function::Cast if casts_double && is_short_float(to) => first.clone(),
            Function::Cast => cast(first, from, to, width),
            Function::Table(operation) => self.operate(*operation, operands, width),
            Function::Part { operation, is_imaginary } => {
                let name = self.expand(&format!("@complex_{}", operation.row().name), to, width);
                let arguments: Vec<_> = operands.iter().map(|(text, _)| text.as_str()).collect();
                let part = if *is_imaginary { "im" } else { "re" };
                format!("{name}({}).{part}", arguments.join(", "))
            }
            Function::Custom(custom) => self.call(custom, operands, width),
        };
        if !is_short_float(to) || function.never_rounds() {
            return unrounded;
        }

        // Short floats are computed as `float`, so each result is rounded to the short type and widened again.
        let source = if casts_double { ":double" } else { "" };
        let widen = self.expand(&format!("@from_{}", to.name()), Float, width);
        let narrow = self.expand(&format!("@to_{}{source}", to.name()), Float, width);
        format!("{widen}({narrow}({unrounded}))")
    }

    /// Returns an expression for one row of the table of element-wise ops.
    pub fn operate(&mut self, operation: ElementwiseOp, operands: &[(String, Scalar)], width: usize) -> String {
        let row = operation.row();
        let dtype = operand_type(operands);
        let mut text = String::from(if is_float(dtype) { row.for_floats } else { row.for_integers });
        for (placeholder, (operand, _)) in ["$a", "$b", "$c", "$d"].into_iter().zip(operands) {
            text = text.replace(placeholder, operand);
        }
        if row.rule == Rule::Test {
            // A comparison of vectors gives -1 for true.
            text = format!("convert_uchar$W({text}) & (uchar$W)TRUE");
        }
        self.expand(&text, dtype, width)
    }
}

/// Returns the type that an op computes in. It is that of the last operand, since the first of `Where` is a condition.
fn operand_type(operands: &[(String, Scalar)]) -> Scalar {
    operands[operands.len() - 1].1
}

/// Returns an expression that converts a value to another type.
fn cast(value: &str, from: Scalar, to: Scalar, width: usize) -> String {
    let result = vector(to, width);
    let source = vector(from, width);
    let saturated = |dtype| format!("convert_{}_sat({value})", vector(dtype, width));
    match to {
        Bool => format!("convert_{result}({value} != ({source})0) & ({result})TRUE"),
        _ if is_float(to) || !is_float(from) => format!("convert_{result}({value})"),
        // C leaves a float past the range undefined. This gives the same on every device, and wraps as NumPy does.
        ULong => {
            format!("{} + convert_{result}(min({}, ({})0))", saturated(ULong), saturated(Long), vector(Long, width))
        }
        Long | UInt => format!("convert_{result}({})", saturated(Long)),
        _ => format!("convert_{result}({})", saturated(Int)),
    }
}
