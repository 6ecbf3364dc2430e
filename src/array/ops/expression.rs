//! The text of a script's OpenCL C expression, which is pasted into our kernels.

use crate::cl::{Error, Result};
use crate::types::excerpt;

const MAX_LENGTH: usize = 4096;
const MAX_NESTING: usize = 64;
const ALLOWED_PUNCTUATION: &str = " _.,()+-*/%<>=!&|^~?:";
/// Comments, and the digraphs and trigraphs that spell brackets, braces and `#` with allowed characters.
const FORBIDDEN_SEQUENCES: [&str; 8] = ["/*", "//", "<%", "%>", "%:", "<:", ":>", "??"];
/// These are forbidden with any underscores around them.
const FORBIDDEN_WORDS: [&str; 3] = ["Pragma", "pragma", "asm"];

/// Passes only text that cannot leave its parentheses, and gives it on one line.
pub fn check_expression(text: &[u8]) -> Result<String> {
    let invalid = |rule: &str| Error::value("expression", format!("must {rule}, {} given", excerpt(text)));
    if text.len() > MAX_LENGTH || text.trim_ascii().is_empty() {
        return Err(invalid(&format!("be 1 to {MAX_LENGTH} bytes long")));
    }
    let expression = String::from_utf8_lossy(text).replace(['\r', '\n', '\t'], " ");
    if has_forbidden_text(&expression) {
        return Err(invalid("be one expression, with no statement, comment, string, index or directive"));
    }
    if !has_balanced_parentheses(&expression) {
        return Err(invalid(&format!("balance its parentheses, at most {MAX_NESTING} deep")));
    }
    Ok(expression)
}

fn has_forbidden_text(expression: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || ALLOWED_PUNCTUATION.contains(c);
    let mut words = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    !expression.chars().all(is_allowed)
        || FORBIDDEN_SEQUENCES.iter().any(|sequence| expression.contains(sequence))
        || words.any(|word| FORBIDDEN_WORDS.contains(&word.trim_matches('_')))
}

fn has_balanced_parentheses(expression: &str) -> bool {
    let mut depth = 0;
    for byte in expression.bytes() {
        match byte {
            b'(' if depth == MAX_NESTING => return false,
            b')' if depth == 0 => return false,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// Whether a character can be no part of a name or a number.
pub(super) fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_' && c != '.'
}

/// Turns each literal such as `0.5f` into `0.5`.
pub(super) fn without_float_suffixes(expression: &str) -> String {
    let mut result = String::new();
    for piece in expression.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let separator = &piece[word.len()..];
        result += match word.strip_suffix(['f', 'F']) {
            Some(digits) if !digits.starts_with(char::is_alphabetic) && digits.parse::<f64>().is_ok() => digits,
            _ => word,
        };
        result += separator;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_loses_its_suffix() {
        assert_eq!(without_float_suffixes("max(x2f, .5f)*1e-3F+0x1f+inff"), "max(x2f, .5)*1e-3+0x1f+inff");
    }

    #[test]
    fn nothing_leaves_the_parentheses() {
        for text in
            ["a); b = (1", "a) + (b", "a /* ", "a //", "({a;})", "a\n#error", "a %> <%", "'a'", "a\\", "", "p[1]"]
        {
            assert!(check_expression(text.as_bytes()).is_err(), "{text}");
        }
        for text in ["asm(a)", "__asm__ (a)", "1+__asm(a)", "_Pragma(a)"] {
            assert!(check_expression(text.as_bytes()).is_err(), "{text}");
        }
        assert!(check_expression(b"plasma * spasm_Pragma").is_ok());
        assert!(check_expression(b"a > 0 ? hypot(a, 1.5f) : -(b % 2)").is_ok());
    }
}
