//! A user's expression as a step.

use super::library::{Library, vector};
use crate::array::ir::Custom;
use crate::types::Scalar::{self, *};

pub const EXPRESSION_MARK: &str = "#line 1 \"expression\"";

/// Those that take one float, and mean the same for a vector.
pub const FUNCTIONS: [&str; 27] = [
    "sqrt", "rsqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "asin",
    "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "fabs", "floor", "ceil",
];

impl Library {
    /// Lane by lane, unless it is plain arithmetic.
    pub fn call(&mut self, custom: &Custom, operands: &[(String, Scalar)], width: usize) -> String {
        if let Some(text) = for_vectors(custom, operands).filter(|_| width > 1) {
            return self.expand(&text, custom.result, width);
        }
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

/// The expression with the library's placeholders, if it has only arithmetic and `FUNCTIONS` in one type of float.
fn for_vectors(custom: &Custom, operands: &[(String, Scalar)]) -> Option<String> {
    let is_one_type =
        matches!(custom.result, Float | Double) && operands.iter().all(|(_, dtype)| *dtype == custom.result);
    let (mut text, mut closers) = (String::from("($T)("), Vec::new());
    for piece in custom.expression.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)) {
        let (word, mark) = piece.split_at(
            piece.trim_end_matches(|c: char| c.is_ascii_punctuation() && !"_.".contains(c) || c == ' ').len(),
        );
        let is_literal = word.parse::<u16>().is_ok()
            || match custom.result {
                Float => word.strip_suffix('f').unwrap_or_default(),
                _ => word,
            }
            .split_once('.')
            .is_some_and(|(whole, part)| format!("{whole}{part}").parse::<u128>().is_ok());
        let is_call = mark == "(" && FUNCTIONS.contains(&word);
        match custom.parameters.iter().position(|(name, _)| name == word) {
            Some(number) => text += &operands[number].0,
            None if is_call => text += &format!("@{word}(($T)"),
            None if is_literal || word.is_empty() => text += word,
            None => return None,
        }
        match mark {
            "(" => closers.push(if is_call { "))" } else { ")" }),
            ")" | "" | " " | "+" | "-" | "*" | "/" => {}
            _ => return None,
        }
        text += if mark == ")" { closers.pop()? } else { mark };
    }
    // These would change an operand.
    (is_one_type && !text.contains("++") && !text.contains("--")).then(|| text + ")")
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
    format!("{hide}{result} {name}({parameters}) {{ return (\n{EXPRESSION_MARK}\n{expression}\n){test}; }}\n{restore}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_arithmetic_takes_vectors() {
        let rewrite = |expression: &str| {
            let custom = Custom { expression: expression.into(), parameters: vec![("x".into(), Float)], result: Float };
            for_vectors(&custom, &[("v1".into(), Float)])
        };
        assert_eq!(rewrite("2 * erf((x + 1.5f) / 3)").unwrap(), "($T)(2 * @erf(($T)((v1 + 1.5f) / 3)))");
        for text in ["x > 0", "x * 0.5", "x++", "pow(x, 2)", "(int)x", "x * M_PI", "x * 1e-3f"] {
            assert_eq!(rewrite(text), None, "{text}");
        }
    }
}
