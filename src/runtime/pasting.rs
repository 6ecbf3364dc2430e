//! Pastes included files into a source, for a compiler that runs on another host and cannot open them.

use super::source::{MAX_LENGTH, Source};
use crate::cl::preprocessor::{Lines, directive};
use crate::cl::{Error, Result, Snapshot};

/// How deeply includes may nest.
const MAX_DEPTH: usize = 200;

/// The state of pasting one source's includes.
struct Pasting<'a> {
    snapshots: &'a [Snapshot],
    /// The output so far.
    text: Vec<u8>,
    /// The indices of the snapshots that are being pasted, outermost first.
    open: Vec<usize>,
}

impl Source {
    /// Returns this source as a single text, with each `#include` of a snapshot replaced by that file.
    pub(super) fn with_includes_pasted(&self) -> Result<Self> {
        let mut pasting = Pasting { snapshots: &self.options.snapshots, text: Vec::new(), open: Vec::new() };
        pasting.paste(&self.text, "\"source\"".into())?;
        let mut options = self.options.clone();
        options.snapshots = Default::default();
        Ok(Self { text: pasting.text, options, is_self_contained: self.is_self_contained })
    }
}

/// Parses the operands of a `#line` directive into the line number and the quoted file name.
fn parse_line_directive(operands: &[u8]) -> Option<(usize, String)> {
    let (number, name) = std::str::from_utf8(operands).ok()?.split_once(' ')?;
    Some((number.parse().ok()?, name.into()))
}

impl Pasting<'_> {
    fn write_line(&mut self, line: String) {
        self.text.extend(line.as_bytes());
        self.text.push(b'\n');
    }

    /// Returns the index of the snapshot that a directive includes, if it includes one.
    fn included_snapshot(&self, word: &[u8], operands: &[u8]) -> Option<usize> {
        if !matches!(word, b"include" | b"import") {
            return None;
        }
        (0..self.snapshots.len()).find(|index| operands == Snapshot::macro_name(*index).as_bytes())
    }

    /// Appends one file's text, with its includes pasted in. `name` is the file's name in quotes, for `#line`.
    fn paste(&mut self, text: &[u8], mut name: String) -> Result<()> {
        let mut next_line = 1_usize;
        for (written, code) in Lines::new(text) {
            let line_breaks = written.iter().filter(|byte| **byte == b'\n').count();
            next_line = next_line.saturating_add(line_breaks);
            let (word, operands) = directive(&code);
            let is_pragma_once = word == b"pragma" && operands == b"once";
            if let Some(index) = self.included_snapshot(word, operands) {
                self.include(index, word == b"import")?;
            } else if is_pragma_once && let Some(index) = self.open.last() {
                self.write_line(format!("#define {}_ONCE", Snapshot::macro_name(*index)));
            } else {
                self.text.extend(written.strip_suffix(b"\n").unwrap_or(written));
                self.text.push(b'\n');
            }
            match word {
                b"line" => {
                    if let Some((new_line, new_name)) = parse_line_directive(operands) {
                        next_line = new_line;
                        name = new_name;
                    }
                }
                // A branch that is skipped may hold pasted lines, and its `#line` is skipped too.
                b"include" | b"import" | b"else" | b"elif" | b"endif" => {
                    self.write_line(format!("#line {next_line} {name}"))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Appends a snapshot inside an include guard, which `#pragma once` or `#import` defines.
    fn include(&mut self, number: usize, is_import: bool) -> Result<()> {
        if self.text.len() > MAX_LENGTH || self.open.len() > MAX_DEPTH {
            let limits = format!("{MAX_LENGTH} bytes and {MAX_DEPTH} levels");
            return Err(Error::value("source", format!("must stay within {limits} once its includes are pasted in")));
        }
        // A file that includes itself has a guard, which would leave nothing of it.
        if self.open.contains(&number) {
            return Ok(());
        }
        let Snapshot { name, text } = &self.snapshots[number];
        let guard = Snapshot::macro_name(number) + "_ONCE";
        self.write_line(format!("#ifndef {guard}"));
        if is_import {
            self.write_line(format!("#define {guard}"));
        }
        self.write_line(format!("#line 1 \"{name}\""));
        self.open.push(number);
        self.paste(text, format!("\"{name}\""))?;
        self.open.pop();
        self.write_line("#endif".into());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::Options;

    #[test]
    fn a_file_is_pasted_behind_its_guard_and_lines_keep_their_numbers() {
        let header = b"#pragma once\n#include OPENCL_INCLUDED_FILE_0\nA".to_vec();
        let mut options = Options::default();
        options.snapshots = vec![Snapshot { name: "a.h".into(), text: header }].into();
        let text = b"#line 1 \"main\"\nx\n#include OPENCL_INCLUDED_FILE_0\ny".to_vec();
        let pasted = Source { text, options, is_self_contained: true }.with_includes_pasted().unwrap();
        let expected = [
            "#line 1 \"main\"\nx\n#ifndef OPENCL_INCLUDED_FILE_0_ONCE\n#line 1 \"a.h\"\n",
            "#define OPENCL_INCLUDED_FILE_0_ONCE\n#line 3 \"a.h\"\nA\n#endif\n#line 3 \"main\"\ny\n",
        ];
        assert_eq!(String::from_utf8(pasted.text).unwrap(), expected.concat());
        assert!(pasted.options.snapshots.is_empty());
    }
}
