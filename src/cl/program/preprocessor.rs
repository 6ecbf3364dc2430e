//! Reads source as the compiler's preprocessor does, as far as lines and directives.

use std::borrow::Cow;

/// Whether the text alone decides what is built: the compiler will look at no file, and not at the clock.
pub fn is_self_contained(text: &[u8]) -> bool {
    Lines::new(&without_lone_returns(text))
        .all(|(_, code)| !reads_a_file(directive(&code).0) && !looks_for_a_file(&code) && !reads_the_clock(&code))
}

fn mentions(code: &[u8], names: [&str; 2]) -> bool {
    code.contains(&b'_') && names.iter().any(|name| String::from_utf8_lossy(code).contains(name))
}

pub fn looks_for_a_file(code: &[u8]) -> bool {
    mentions(code, ["__has_include", "__has_embed"])
}

pub fn reads_the_clock(code: &[u8]) -> bool {
    mentions(code, ["__TIME", "__DATE__"])
}

pub fn reads_a_file(directive: &[u8]) -> bool {
    matches!(directive, b"include" | b"import" | b"embed")
}

/// A line's directive and what follows it; both are empty for other code.
pub fn directive(code: &[u8]) -> (&[u8], &[u8]) {
    let text = [&b"#"[..], b"%:", b"??="].into_iter().find_map(|mark| code.trim_ascii().strip_prefix(mark));
    let text = text.unwrap_or_default().trim_ascii();
    let (word, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    (word, rest.trim_ascii())
}

/// Without a byte order mark, and without the NULs that end a string that comes from C.
pub fn bare(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    &text[..text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)]
}

/// A carriage return ends a line by itself too.
pub fn without_lone_returns(text: &[u8]) -> Cow<'_, [u8]> {
    let is_lone = |index: usize| text[index] == b'\r' && text.get(index + 1) != Some(&b'\n');
    if !text.contains(&b'\r') {
        return text.into();
    }
    (0..text.len()).map(|index| if is_lone(index) { b'\n' } else { text[index] }).collect()
}

/// The preprocessor's lines: one runs on through a backslash at its end, and through a comment.
pub struct Lines<'a> {
    rest: &'a [u8],
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text }
    }
}

impl<'a> Iterator for Lines<'a> {
    /// A line as written, and without its comments and continuations.
    type Item = (&'a [u8], Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        #[derive(PartialEq)]
        enum Within {
            Code,
            Quote(u8),
            LineComment,
            BlockComment,
        }
        let (mut code, mut within, mut end) = (Vec::new(), Within::Code, 0);
        while end < self.rest.len() {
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
            code.extend(&self.rest[end..][..if is_code { length } else { 0 }]);
            end += length;
        }
        let written = self.rest.split_off(..end).filter(|written| !written.is_empty())?;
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
