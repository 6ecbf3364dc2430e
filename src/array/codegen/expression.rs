//! One element-wise step as an expression.

use super::library::{Library, vector};
use crate::array::graph::dtype::is_float;
use crate::array::graph::{Custom, Function, Operation, Rule};
use crate::types::Scalar::{self, *};

impl Library {
    /// `operands` are vectors of `width`, with their types.
    pub fn apply(&mut self, function: &Function, operands: &[(String, Scalar)], to: Scalar, width: usize) -> String {
        use Operation::*;
        let (first, from) = (&operands[0].0, operands[operands.len() - 1].1);
        let exact = match function {
            Function::Cast if (from, to) == (Double, Half) => first.clone(),
            Function::Cast => cast(first, from, to, width),
            Function::Table(operation) => self.operate(*operation, operands, width),
            Function::Custom(custom) => self.call(custom, operands, width),
        };
        // A half is a float that is rounded after each step.
        if to != Half || matches!(function, Function::Table(Negative | Absolute | Minimum | Maximum | Where)) {
            return exact;
        }
        let rounded = if (function, from) == (&Function::Cast, Double) { "@to_half:double" } else { "@to_half" };
        format!("{}({exact}))", self.expand(&format!("@from_half({rounded}"), Float, width))
    }

    pub fn operate(&mut self, operation: Operation, operands: &[(String, Scalar)], width: usize) -> String {
        let (row, dtype) = (operation.row(), operands[operands.len() - 1].1);
        let mut text = String::from(if is_float(dtype) { row.for_floats } else { row.for_integers });
        for (placeholder, (operand, _)) in ["$a", "$b", "$c", "$d"].into_iter().zip(operands) {
            text = text.replace(placeholder, operand);
        }
        if row.rule == Rule::Test {
            // Between vectors true is -1.
            text = format!("convert_uchar$W({text}) & (uchar$W)1");
        }
        self.expand(&text, dtype, width)
    }

    /// The user's expression takes one lane at a time.
    fn call(&mut self, custom: &Custom, operands: &[(String, Scalar)], width: usize) -> String {
        let name = format!("map{}", self.source.len());
        // A driver's own erf() can be far slower than ours.
        let erf = custom.expression.contains("erf").then(|| self.expand("@erf", Float, 1)).filter(|own| own != "erf");
        self.source += &custom_function(custom, &name, erf.as_deref());
        let list = |form: &dyn Fn(usize, &str, Scalar) -> String, gap| {
            operands.iter().enumerate().map(|(n, (text, dtype))| form(n, text, *dtype)).collect::<Vec<_>>().join(gap)
        };
        let arguments = list(&|_, text, _| text.into(), ", ");
        if width == 1 {
            return format!("{name}({arguments})");
        }
        let parameters = list(&|n, _, dtype| format!("{} v{n}", vector(dtype, width)), ", ");
        let spills =
            list(&|n, _, dtype| format!("    {} a{n}[$N];\n    vstore$W(v{n}, 0, a{n});\n", vector(dtype, 1)), "");
        let lanes = list(&|n, _, _| format!("a{n}[lane]"), ", ");
        let wrapper = format!(
            "INLINE $T {name}_lanes({parameters}) {{\n{spills}    $S results[$N];\n    \
            for (int lane = 0; lane < $N; lane++) results[lane] = {name}({lanes});\n    return vload$W(0, results);\n}}\n\n"
        );
        let wrapper = self.expand(&wrapper, custom.result, width);
        self.source += &wrapper;
        format!("{name}_lanes({arguments})")
    }
}

/// A function of its own, so that the expression sees its operands and nothing else of the kernel.
pub fn custom_function(custom: &Custom, name: &str, erf_of_floats: Option<&str>) -> String {
    let parameters: Vec<_> =
        custom.parameters.iter().map(|(name, dtype)| format!("{} {name}", vector(*dtype, 1))).collect();
    // The kernel's own macros must not rewrite the user's names.
    let each = |form: fn(&str) -> String| custom.parameters.iter().map(|(name, _)| form(name)).collect::<String>();
    let mut hide = each(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n"));
    let restore = each(|name| format!("#pragma pop_macro(\"{name}\")\n"));
    let mut expression = custom.expression.clone();
    if let Some(own) = erf_of_floats {
        let is_apart = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let words = expression.split_inclusive(is_apart).map(|word| if word == "erf(" { "ERF(" } else { word });
        expression = words.collect();
        hide += &format!(
            "#define ERF(x) _Generic((x), float: {own}(_Generic((x), float: (x), default: 0)), default: erf(x))\n"
        );
    }
    let (result, test) = (vector(custom.result, 1), if custom.result == Bool { " != 0" } else { "" });
    let parameters = parameters.join(", ");
    format!(
        "{hide}{result} {name}({parameters}) {{ return (\n#line 1 \"expression\"\n{expression}\n){test}; }}\n{restore}"
    )
}

fn cast(value: &str, from: Scalar, to: Scalar, width: usize) -> String {
    let (own, source) = (vector(to, width), vector(from, width));
    let saturated = |dtype| format!("convert_{}_sat({value})", vector(dtype, width));
    match to {
        Bool => format!("convert_{own}({value} != ({source})0) & ({own})1"),
        _ if is_float(to) || !is_float(from) => format!("convert_{own}({value})"),
        // C leaves a float past the range undefined. This gives the same on every device, and wraps as NumPy does.
        ULong => format!("{} + convert_{own}(min({}, ({})0))", saturated(ULong), saturated(Long), vector(Long, width)),
        Long | UInt => format!("convert_{own}({})", saturated(Long)),
        _ => format!("convert_{own}({})", saturated(Int)),
    }
}
