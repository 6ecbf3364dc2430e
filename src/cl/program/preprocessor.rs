//! Splits source into lines and directives, as the compiler's preprocessor does. It expands no macros.

use std::borrow::Cow;

/// Returns whether the text alone decides what is built: the compiler will look at no file, and not at the clock.
pub fn is_self_contained(text: &[u8]) -> bool {
    for (_, code) in Lines::new(&without_lone_returns(text)) {
        let (word, _) = directive(&code);
        if reads_a_file(word) || looks_for_a_file(&code) || reads_the_clock(&code) {
            return false;
        }
    }
    true
}

/// Returns whether the code contains either name. Both have an underscore, which is quicker to look for first.
fn mentions(code: &[u8], names: [&str; 2]) -> bool {
    code.contains(&b'_') && names.iter().any(|name| String::from_utf8_lossy(code).contains(name))
}

/// Returns whether the code tests for the existence of a file.
pub fn looks_for_a_file(code: &[u8]) -> bool {
    mentions(code, ["__has_include", "__has_embed"])
}

/// Returns whether the code uses the date or the time of the build.
pub fn reads_the_clock(code: &[u8]) -> bool {
    mentions(code, ["__TIME", "__DATE__"])
}

/// Returns whether the directive of this name makes the compiler read a file.
pub fn reads_a_file(directive: &[u8]) -> bool {
    matches!(directive, b"include" | b"import" | b"embed")
}

/// Splits a line into its directive's name and its operands. Both are empty for a line that is no directive.
pub fn directive(code: &[u8]) -> (&[u8], &[u8]) {
    // `#` can also be written as a digraph or a trigraph.
    const HASH_SIGNS: [&[u8]; 3] = [b"#", b"%:", b"??="];
    let code = code.trim_ascii();
    let after_hash = HASH_SIGNS.into_iter().find_map(|sign| code.strip_prefix(sign));
    let text = after_hash.unwrap_or_default().trim_ascii();
    let name_length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (name, operands) = text.split_at(name_length);
    (name, operands.trim_ascii())
}

/// Returns the text without a byte order mark, and without the NULs that end a string that comes from C.
pub fn bare(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let length = text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    &text[..length]
}

/// Replaces each carriage return that no line feed follows with a line feed, since it ends a line by itself too.
pub fn without_lone_returns(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\r') {
        return text.into();
    }
    let mut converted = text.to_vec();
    for (index, byte) in converted.iter_mut().enumerate() {
        if *byte == b'\r' && text.get(index + 1) != Some(&b'\n') {
            *byte = b'\n';
        }
    }
    converted.into()
}

/// An iterator over logical lines. One continues past a backslash at its end, and through a block comment.
pub struct Lines<'a> {
    rest: &'a [u8],
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text }
    }
}

impl<'a> Iterator for Lines<'a> {
    /// A line as it was written, and its code without comments and continuations.
    type Item = (&'a [u8], Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        #[derive(PartialEq)]
        enum Within {
            Code,
            Quote(u8),
            LineComment,
            BlockComment,
        }
        let mut code = Vec::new();
        let mut within = Within::Code;
        let mut end = 0;
        while end < self.rest.len() {
            // Each arm gives the number of bytes that it consumes, and whether they count as code.
            let (length, is_code) = match (&within, &self.rest[end..]) {
                (_, [b'\\', b'\n', ..]) => (2, false),
                (_, [b'\\', b'\r', b'\n', ..]) => (3, false),
                (Within::BlockComment, [b'*', b'/', ..]) => {
                    within = Within::Code;
                    (2, false)
                }
                (Within::BlockComment, _) => (1, false),
                (_, [b'\n', ..]) => {
                    end += 1;
                    break;
                }
                (Within::LineComment, _) => (1, false),
                (Within::Quote(_), [b'\\', _, ..]) => (2, true),
                (Within::Code, [b'/', second @ (b'*' | b'/'), ..]) => {
                    within = if *second == b'*' { Within::BlockComment } else { Within::LineComment };
                    code.push(b' ');
                    (2, false)
                }
                (_, [quote @ (b'"' | b'\''), ..]) if within == Within::Code || within == Within::Quote(*quote) => {
                    within = if within == Within::Code { Within::Quote(*quote) } else { Within::Code };
                    (1, true)
                }
                _ => (1, true),
            };
            if is_code {
                code.extend(&self.rest[end..end + length]);
            }
            end += length;
        }
        if end == 0 {
            return None;
        }
        let written = self.rest.split_off(..end)?;
        Some((written, code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_compiler_reads_by_itself_is_noticed() {
        let reading =
            ["#include NAME", "#include_next <a.h>", "x\r# imp\\\nort \"a.h\"", "%:embed <a>", "t = __TIME__;"];
        for text in reading {
            assert!(!is_self_contained(text.as_bytes()), "{text}");
        }
        assert!(is_self_contained(b"int included, embedding; /*\n#include <a.h> */ // __DATE__"));
    }
}
