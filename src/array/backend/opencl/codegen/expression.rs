//! One element-wise step as an expression.

use super::library::{Library, vector};
use crate::array::ir::dtype::{is_float, is_short_float};
use crate::array::ir::{ElementwiseOp, Function, Rule};
use crate::types::Scalar::{self, *};

impl Library {
    /// `operands` are vectors of `width`, with their types.
    pub fn apply(&mut self, function: &Function, operands: &[(String, Scalar)], to: Scalar, width: usize) -> String {
        use ElementwiseOp::*;
        let (first, from) = (&operands[0].0, operands[operands.len() - 1].1);
        let exact = match function {
            Function::Cast if from == Double && is_short_float(to) => first.clone(),
            Function::Cast => cast(first, from, to, width),
            Function::Table(operation) => self.operate(*operation, operands, width),
            Function::Part { operation, is_imaginary } => {
                let function = self.expand(&format!("@complex_{}", operation.row().name), to, width);
                let parts: Vec<_> = operands.iter().map(|(text, _)| &text[..]).collect();
                format!("{function}({}).{}", parts.join(", "), if *is_imaginary { "im" } else { "re" })
            }
            Function::Custom(custom) => self.call(custom, operands, width),
        };
        if !is_short_float(to) || matches!(function, Function::Table(Negative | Absolute | Minimum | Maximum | Where)) {
            return exact;
        }
        let (name, source) = (to.name(), if (function, from) == (&Function::Cast, Double) { ":double" } else { "" });
        format!("{}({exact}))", self.expand(&format!("@from_{name}(@to_{name}{source}"), Float, width))
    }

    pub fn operate(&mut self, operation: ElementwiseOp, operands: &[(String, Scalar)], width: usize) -> String {
        let (row, dtype) = (operation.row(), operands[operands.len() - 1].1);
        let mut text = String::from(if is_float(dtype) { row.for_floats } else { row.for_integers });
        for (placeholder, (operand, _)) in ["$a", "$b", "$c", "$d"].into_iter().zip(operands) {
            text = text.replace(placeholder, operand);
        }
        if row.rule == Rule::Test {
            // Between vectors true is -1.
            text = format!("convert_uchar$W({text}) & (uchar$W)TRUE");
        }
        self.expand(&text, dtype, width)
    }
}

fn cast(value: &str, from: Scalar, to: Scalar, width: usize) -> String {
    let (own, source) = (vector(to, width), vector(from, width));
    let saturated = |dtype| format!("convert_{}_sat({value})", vector(dtype, width));
    match to {
        Bool => format!("convert_{own}({value} != ({source})0) & ({own})TRUE"),
        _ if is_float(to) || !is_float(from) => format!("convert_{own}({value})"),
        // C leaves a float past the range undefined. This gives the same on every device, and wraps as NumPy does.
        ULong => format!("{} + convert_{own}(min({}, ({})0))", saturated(ULong), saturated(Long), vector(Long, width)),
        Long | UInt => format!("convert_{own}({})", saturated(Long)),
        _ => format!("convert_{own}({})", saturated(Int)),
    }
}
