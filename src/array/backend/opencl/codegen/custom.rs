//! Writes a user's own OpenCL C expression as an element-wise op.

use super::library::{Library, vector};
use crate::array::ir::Custom;
use crate::types::Scalar::{self, *};

/// The line before a user's expression. It makes the compiler's errors refer to the expression's own lines.
pub const EXPRESSION_MARK: &str = "#line 1 \"expression\"";

/// The built-in functions that take one float, and mean the same for a vector.
pub const FUNCTIONS: [&str; 27] = [
    "sqrt", "rsqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "asin",
    "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "fabs", "floor", "ceil",
];

impl Library {
    /// Returns an expression that applies the user's expression. Unless that is plain arithmetic, it runs lane by lane.
    pub fn call(&mut self, custom: &Custom, operands: &[(String, Scalar)], width: usize) -> String {
        if width > 1
            && let Some(text) = for_vectors(custom, operands)
        {
            return self.expand(&text, custom.result, width);
        }
        // The length of the source so far makes the name unique.
        let name = format!("map{}", self.source.len());
        let erf = self.own_erf(custom);
        self.source += &custom_function(custom, &name, erf.as_deref());

        let arguments: Vec<_> = operands.iter().map(|(text, _)| text.as_str()).collect();
        let arguments = arguments.join(", ");
        if width == 1 {
            return format!("{name}({arguments})");
        }
        let wrapper = self.expand(&lane_by_lane(&name, operands, width), custom.result, width);
        self.source += &wrapper;
        format!("{name}_lanes({arguments})")
    }

    /// Returns the name of the library's `erf()`, if the expression may need it. A driver's own can be far slower.
    fn own_erf(&mut self, custom: &Custom) -> Option<String> {
        if !custom.expression.contains("erf") {
            return None;
        }
        let name = self.expand("@erf", Float, 1);
        (name != "erf").then_some(name)
    }
}

/// Returns the function `{name}_lanes`, which calls the scalar function `name` for each lane of its vectors.
fn lane_by_lane(name: &str, operands: &[(String, Scalar)], width: usize) -> String {
    let mut parameters = Vec::new();
    let mut arguments = Vec::new();
    let mut body = String::new();
    for (n, (_, dtype)) in operands.iter().enumerate() {
        parameters.push(format!("{} v{n}", vector(*dtype, width)));
        arguments.push(format!("a{n}[lane]"));
        body += &format!("    {} a{n}[$N];\n", vector(*dtype, 1));
        body += &format!("    vstore$W(v{n}, 0, a{n});\n");
    }
    body += "    $S results[$N];\n";
    body += &format!("    for (int lane = 0; lane < $N; lane++) results[lane] = {name}({});\n", arguments.join(", "));
    body += "    return vload$W(0, results);\n";
    format!("INLINE $T {name}_lanes({}) {{\n{body}}}\n\n", parameters.join(", "))
}

/// Rewrites the expression for vectors, with the library's placeholders. Returns `None` unless it has only arithmetic
/// and `FUNCTIONS`, in one type of float.
fn for_vectors(custom: &Custom, operands: &[(String, Scalar)]) -> Option<String> {
    let has_one_type = operands.iter().all(|(_, dtype)| *dtype == custom.result);
    if !has_one_type || !matches!(custom.result, Float | Double) {
        return None;
    }
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let mut text = String::from("($T)(");
    // This holds the text that closes each open parenthesis.
    let mut closers = Vec::new();
    // Each piece is a name or a number, which may be empty, and the one character after it.
    for piece in custom.expression.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let delimiter = &piece[word.len()..];
        let is_call = delimiter == "(" && FUNCTIONS.contains(&word);
        match custom.parameters.iter().position(|(name, _)| name == word) {
            Some(number) => text += &operands[number].0,
            None if is_call => text += &format!("@{word}(($T)"),
            None if word.is_empty() || is_plain_literal(word, custom.result) => text += word,
            None => return None,
        }
        match delimiter {
            "(" => {
                text += "(";
                closers.push(if is_call { "))" } else { ")" });
            }
            ")" => text += closers.pop()?,
            "" | " " | "+" | "-" | "*" | "/" => text += delimiter,
            _ => return None,
        }
    }
    let changes_an_operand = text.contains("++") || text.contains("--");
    if changes_an_operand { None } else { Some(text + ")") }
}

/// Whether a word is a small integer, or a decimal fraction of that type such as `1.5f`.
fn is_plain_literal(word: &str, dtype: Scalar) -> bool {
    if word.parse::<u16>().is_ok() {
        return true;
    }
    let number = if dtype == Float { word.strip_suffix('f').unwrap_or_default() } else { word };
    let Some((whole, fraction)) = number.split_once('.') else { return false };
    format!("{whole}{fraction}").parse::<u128>().is_ok()
}

/// Returns the expression as a function, so that it sees its operands and nothing else of the kernel. `erf_of_floats`
/// names a function to call in the place of the driver's `erf()`.
pub fn custom_function(custom: &Custom, name: &str, erf_of_floats: Option<&str>) -> String {
    let mut parameters = Vec::new();
    let mut before = String::new();
    let mut after = String::new();
    for (parameter, dtype) in &custom.parameters {
        parameters.push(format!("{} {parameter}", vector(*dtype, 1)));
        // The kernel's own macros must not rewrite the user's names.
        before += &format!("#pragma push_macro(\"{parameter}\")\n#undef {parameter}\n");
        after += &format!("#pragma pop_macro(\"{parameter}\")\n");
    }

    let mut expression = custom.expression.clone();
    if let Some(own) = erf_of_floats {
        let words = expression.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        expression = words.map(|word| if word == "erf(" { "ERF(" } else { word }).collect();
        before += &format!(
            "#define ERF(x) _Generic((x), float: {own}(_Generic((x), float: (x), default: 0)), default: erf(x))\n"
        );
    }
    let signature = format!("{} {name}({})", vector(custom.result, 1), parameters.join(", "));
    let test = if custom.result == Bool { " != 0" } else { "" };
    format!("{before}{signature} {{ return (\n{EXPRESSION_MARK}\n{expression}\n){test}; }}\n{after}")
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
