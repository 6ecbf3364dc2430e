//! Macros that the caller defines.

use crate::types::{Invalid, Number, check_identifier, excerpt};

/// One `#define` line.
pub struct Definition(pub(super) String);

impl Definition {
    pub fn text(name: &[u8], value: &[u8]) -> std::result::Result<Self, Invalid> {
        let name = check_macro_name(name).map_err(|invalid| invalid.within("key"))?;
        let spills = |text: &&str| {
            text.contains(['\n', '\r', '\0'])
                || text.contains("/*")
                || text.contains("??/")
                || text.trim_end().ends_with('\\')
        };
        let value = std::str::from_utf8(value).ok().filter(|text| !spills(text)).ok_or_else(|| {
            Invalid::value(
                "",
                format!("must be one line of text, with no \"/*\" or closing backslash, {} given", excerpt(value)),
            )
        })?;
        Ok(Self(format!("#define {name} {value}\n")))
    }

    pub fn number(name: &[u8], number: Number) -> std::result::Result<Self, Invalid> {
        let value = match number {
            Number::Bool(truth) => u8::from(truth).to_string(),
            Number::Int(i64::MIN) => "LONG_MIN".into(),
            Number::Float(float) if float.is_nan() => "NAN".into(),
            _ => number.to_string().replace("inf", "INFINITY"),
        };
        Self::text(name, if value.starts_with('-') { format!("({value})") } else { value }.as_bytes())
    }
}

/// Passes an identifier, with or without a list of parameters.
pub(super) fn check_macro_name(text: &[u8]) -> std::result::Result<String, Invalid> {
    let (name, list) = text.split_at(text.iter().position(|byte| *byte == b'(').unwrap_or(text.len()));
    let name = check_identifier("", name)?;
    let is_parameter = |word: &[u8]| {
        let word = word.trim_ascii();
        word == b"..." || check_identifier("", word.strip_suffix(b"...").unwrap_or(word)).is_ok()
    };
    match list {
        [] => Ok(name),
        [b'(', inner @ .., b')']
            if !inner.iter().any(u8::is_ascii_control)
                && (inner.trim_ascii().is_empty() || inner.split(|byte| *byte == b',').all(is_parameter)) =>
        {
            Ok(name + &String::from_utf8_lossy(list))
        }
        _ => Err(Invalid::value("", format!("must list its parameters as in \"F(a, b)\", {} given", excerpt(text)))),
    }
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
