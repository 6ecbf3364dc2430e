//! Macros that the caller defines.

use crate::types::{Invalid, Number, check_identifier, excerpt};

/// One `#define` line.
pub struct Definition(pub(super) String);

impl Definition {
    /// Defines the macro `name` as a text, which must stay on its line.
    pub fn text(name: &[u8], value: &[u8]) -> std::result::Result<Self, Invalid> {
        let name = check_macro_name(name).map_err(|invalid| invalid.within("key"))?;
        match std::str::from_utf8(value) {
            Ok(text) if stays_on_one_line(text) => Ok(Self(format!("#define {name} {text}\n"))),
            _ => {
                let given = excerpt(value);
                let message = format!("must be one line of text, with no \"/*\" or closing backslash, {given} given");
                Err(Invalid::value("", message))
            }
        }
    }

    /// Defines the macro `name` as a number. A negative one is put in parentheses.
    pub fn number(name: &[u8], number: Number) -> std::result::Result<Self, Invalid> {
        let mut value = match number {
            Number::Bool(truth) => u8::from(truth).to_string(),
            Number::Int(i64::MIN) => "LONG_MIN".into(),
            Number::Float(float) if float.is_nan() => "NAN".into(),
            _ => number.to_string().replace("inf", "INFINITY"),
        };
        if value.starts_with('-') {
            value = format!("({value})");
        }
        Self::text(name, value.as_bytes())
    }
}

/// Returns whether a macro's value neither ends its line nor swallows the next. `??/` is the trigraph of a backslash.
fn stays_on_one_line(value: &str) -> bool {
    let ends_line = value.contains(['\n', '\r', '\0']);
    let continues = value.contains("/*") || value.contains("??/") || value.trim_end().ends_with('\\');
    !ends_line && !continues
}

/// Returns `text` if it is a macro's name: an identifier, with or without a list of parameters.
pub(super) fn check_macro_name(text: &[u8]) -> std::result::Result<String, Invalid> {
    let name_length = text.iter().position(|byte| *byte == b'(').unwrap_or(text.len());
    let (name, list) = text.split_at(name_length);
    let name = check_identifier("", name)?;
    if !list.is_empty() && !is_parameter_list(list) {
        return Err(Invalid::value("", format!("must list its parameters as in \"F(a, b)\", {} given", excerpt(text))));
    }
    Ok(name + &String::from_utf8_lossy(list))
}

/// Returns whether `list` has the form `()`, `(a, b)`, `(a, ...)` or `(rest...)`.
fn is_parameter_list(list: &[u8]) -> bool {
    let [b'(', inner @ .., b')'] = list else { return false };
    if inner.iter().any(u8::is_ascii_control) {
        return false;
    }
    inner.trim_ascii().is_empty() || inner.split(|byte| *byte == b',').all(is_parameter)
}

/// Returns whether `word` is an identifier, `...`, or an identifier followed by `...`.
fn is_parameter(word: &[u8]) -> bool {
    let word = word.trim_ascii();
    let name = word.strip_suffix(b"...").unwrap_or(word);
    word == b"..." || check_identifier("", name).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_stays_on_its_line() {
        for value in ["1\n#error", "1 /*", "1 \\", "1 \\ ", "1\r2"] {
            assert!(Definition::text(b"A", value.as_bytes()).is_err(), "{value:?}");
        }
        assert_eq!(Definition::number(b"A", Number::Float(-1e300)).unwrap().0, "#define A (-1e300)\n");
    }

    #[test]
    fn a_name_may_have_parameters_and_nothing_else() {
        for name in ["A", "F()", "F(x)", "F(a, b)", "F(a, ...)", "F(rest...)"] {
            assert_eq!(check_macro_name(name.as_bytes()).as_deref(), Ok(name));
        }
        for name in ["", "F (x)", "F(x", "F(x) y", "F(1)", "F(a,)", "F(a\n)", "F(a)(b)", "(x)"] {
            assert!(check_macro_name(name.as_bytes()).is_err(), "{name}");
        }
    }
}
