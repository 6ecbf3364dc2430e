//! A source with its included files pasted in, for a compiler that runs on another host.

use super::source::{MAX_LENGTH, Source};
use crate::cl::preprocessor::{Lines, directive};
use crate::cl::{Error, Result, Snapshot};

const MAX_DEPTH: usize = 200;

struct Pasting<'a> {
    snapshots: &'a [Snapshot],
    text: Vec<u8>,
    /// The files that are being pasted, outermost first.
    open: Vec<usize>,
}

impl Source {
    pub(super) fn with_includes_pasted(&self) -> Result<Self> {
        let mut pasting = Pasting { snapshots: &self.options.snapshots, text: Vec::new(), open: Vec::new() };
        pasting.paste(&self.text, "\"source\"".into())?;
        let mut options = self.options.clone();
        options.snapshots = Default::default();
        Ok(Self { text: pasting.text, options, is_self_contained: self.is_self_contained })
    }
}

/// The line number and the quoted file name of a `#line` directive.
fn place(operands: &[u8]) -> Option<(usize, String)> {
    let (number, name) = std::str::from_utf8(operands).ok()?.split_once(' ')?;
    Some((number.parse().ok()?, name.into()))
}

impl Pasting<'_> {
    fn write_line(&mut self, line: String) {
        self.text.extend(line.bytes().chain(*b"\n"));
    }

    /// `name` is in quotes.
    fn paste(&mut self, text: &[u8], mut name: String) -> Result<()> {
        let mut next_line = 1_usize;
        for (written, code) in Lines::new(text) {
            next_line = next_line.saturating_add(written.iter().filter(|byte| **byte == b'\n').count());
            let (word, operands) = directive(&code);
            let is_named = |number: &usize| operands == Snapshot::macro_name(*number).as_bytes();
            let included = matches!(word, b"include" | b"import").then(|| (0..self.snapshots.len()).find(is_named));
            if let Some(number) = included.flatten() {
                self.include(number, word == b"import")?;
            } else if let (b"pragma", b"once", Some(number)) = (word, operands, self.open.last()) {
                self.write_line(format!("#define {}_ONCE", Snapshot::macro_name(*number)));
            } else {
                self.text.extend(written.strip_suffix(b"\n").unwrap_or(written).iter().chain(b"\n"));
            }
            match word {
                b"line" => (next_line, name) = place(operands).unwrap_or((next_line, name)),
                // A branch that is skipped may hold pasted lines, and its `#line` is skipped too.
                b"include" | b"import" | b"else" | b"elif" | b"endif" => {
                    self.write_line(format!("#line {next_line} {name}"))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn include(&mut self, number: usize, is_import: bool) -> Result<()> {
        if self.text.len() > MAX_LENGTH || self.open.len() > MAX_DEPTH {
            let limits = format!("{MAX_LENGTH} bytes and {MAX_DEPTH} levels");
            return Err(Error::value("source", format!("must stay within {limits} once its includes are pasted in")));
        }
        // A file that includes itself has a guard, which would leave nothing of it.
        if self.open.contains(&number) {
            return Ok(());
        }
        let (Snapshot { name, text }, guard) = (&self.snapshots[number], Snapshot::macro_name(number) + "_ONCE");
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
