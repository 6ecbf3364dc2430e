//! A program's whole source: its definitions, its text, and the files that it includes.
//!
//! Includes are inlined here and not left to the driver. So the text alone tells whether a cached program is still
//! right, every file is read under the caller's rules, and paths need no quoting. `#line` keeps the user's numbering.

use crate::cl::preprocessor::{Lines, directive, reads_a_file, without_bom, without_lone_returns};
use crate::cl::{Error, Result};
use crate::types::{Invalid, Number, check_identifier, excerpt};
use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const MAX_LENGTH: usize = 16 << 20;
const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 100_000;
/// Only the first copy of a guarded file that is not in a skipped branch counts. Without a bound, headers that
/// include each other would double the source with each one.
const MAX_GUARDED_COPIES: usize = 16;

pub struct Source {
    pub text: Vec<u8>,
}

pub trait Files {
    /// A regular file's real path and up to `limit` of its bytes.
    fn read(&self, path: &Path, limit: usize) -> io::Result<(PathBuf, Vec<u8>)>;
    /// Whether some files are off limits, so that the compiler must open none by itself.
    fn are_restricted(&self) -> bool;
}

/// One `#define` line.
pub struct Definition(String);

impl Definition {
    pub fn text(name: &[u8], value: &[u8]) -> std::result::Result<Self, Invalid> {
        let name = check_identifier("", name).map_err(|invalid| invalid.within("key"))?;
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

struct Assembly<'a> {
    source: Source,
    files: &'a dyn Files,
    folders: &'a [PathBuf],
    argument: &'static str,
    open: Vec<PathBuf>,
    includes: usize,
    /// Each guarded file's macro, and how many copies of the file are in the source.
    guarded: HashMap<PathBuf, (String, usize)>,
}

impl Source {
    pub fn of_text(text: &[u8], definitions: &[Definition], folders: &[PathBuf], files: &dyn Files) -> Result<Self> {
        Self::assemble("source", None, text, definitions, folders, files)
    }

    pub fn of_file(path: &Path, definitions: &[Definition], folders: &[PathBuf], files: &dyn Files) -> Result<Self> {
        let (real, text) = files.read(path, MAX_LENGTH + 1).map_err(|error| {
            Error::failed("open", crate::cl::sys::CL_INVALID_VALUE, format!("{}: {error}", path.display()))
        })?;
        Self::assemble("path", Some(real), &text, definitions, folders, files)
    }

    fn assemble(
        argument: &'static str,
        path: Option<PathBuf>,
        text: &[u8],
        definitions: &[Definition],
        folders: &[PathBuf],
        files: &dyn Files,
    ) -> Result<Self> {
        let start = definitions.iter().flat_map(|definition| definition.0.bytes()).collect();
        let source = Self { text: start };
        let (open, guarded) = Default::default();
        let mut assembly = Assembly { source, files, folders, argument, open, includes: 0, guarded };
        assembly.add(path, text)?;
        Ok(assembly.source)
    }
}

impl Assembly<'_> {
    fn add(&mut self, path: Option<PathBuf>, text: &[u8]) -> Result<()> {
        if self.source.text.len() + text.len() > MAX_LENGTH
            || self.open.len() > MAX_DEPTH
            || self.includes > MAX_INCLUDES
        {
            let limits = format!("{MAX_LENGTH} bytes, {MAX_INCLUDES} includes and {MAX_DEPTH} levels of them");
            return Err(Error::value(self.argument, format!("must stay within {limits}")));
        }
        let name = path.as_ref().map_or("source".into(), |path| quotable(path.as_os_str().as_bytes()));
        if text.contains(&0) {
            let culprit = path.map(|_| format!(", but {name} does; if it is UTF-16, save it as UTF-8"));
            let message = format!("must not contain any null bytes{}", culprit.unwrap_or_default());
            return Err(Error::value(self.argument, message));
        }
        self.open.extend(path.clone());
        let text = without_lone_returns(without_bom(text));
        let mut lines = Lines::new(&text);
        let (start, mut once, mut guard) = (self.source.text.len(), false, Guard::Unseen);
        self.emit(format_args!("#line 1 \"{name}\"\n"));
        while let Some((written, code)) = lines.next() {
            let (word, rest) = directive(&code);
            if !code.trim_ascii().is_empty() {
                guard = guard.after(word, rest);
            }
            let renumber = match (word, rest) {
                (b"include", [b'"', file @ .., b'"']) => self.include(file, path.as_deref().and_then(Path::parent))?,
                (b"include", [b'<', file @ .., b'>']) => self.include(file, None)?,
                _ if reads_a_file(word) && self.files.are_restricted() => {
                    self.emit(format_args!("#error \"under open_basedir an include must name its file plainly\""));
                    true
                }
                (b"pragma", b"once") if path.is_some() => {
                    once = true;
                    true
                }
                _ => {
                    self.source.text.extend(written);
                    // A `#line` in a skipped branch is skipped with it.
                    self.includes > 0 && matches!(word, b"else" | b"elif" | b"endif")
                }
            };
            if renumber {
                self.emit(format_args!("\n#line {} \"{name}\"\n", lines.number));
            }
        }
        let Some(path) = path.and_then(|_| self.open.pop()) else { return Ok(()) };
        let guard = match guard {
            _ if once => self.guard_from(start, &path),
            Guard::Closed(name) => name,
            _ => return Ok(()),
        };
        self.guarded.entry(path).or_insert((guard, 0)).1 += 1;
        Ok(())
    }

    /// Does the work of `#pragma once` for the text from `start` on, and gives the guard's macro.
    fn guard_from(&mut self, start: usize, path: &Path) -> String {
        let digits: String = path.as_os_str().as_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        let name = format!("ONCE_{digits}");
        self.source.text.splice(start..start, format!("#ifndef {name}\n#define {name}\n").bytes());
        self.emit(format_args!("\n#endif\n"));
        name
    }

    /// A file that cannot be had becomes an `#error`, since the include may sit in a branch that is skipped.
    fn include(&mut self, file: &[u8], beside: Option<&Path>) -> Result<bool> {
        self.includes += 1;
        let relative = Path::new(OsStr::from_bytes(file));
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let candidates = folders.chain(relative.is_absolute().then_some(Path::new("")));
        let mut reads = candidates.map(|folder| self.files.read(&folder.join(relative), MAX_LENGTH + 1));
        match reads.find(|read| !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)) {
            // A file that includes itself relies on its guard to add nothing.
            Some(Ok((path, _))) if self.open.contains(&path) => {}
            Some(Ok((path, text))) => match self.guarded.get(&path).cloned() {
                Some((guard, MAX_GUARDED_COPIES..)) => self.emit(format_args!(
                    "#ifndef {guard}\n#error \"{}: first needed after {MAX_GUARDED_COPIES} includes that were \
                    skipped; include it earlier\"\n#endif",
                    quotable(file)
                )),
                _ => self.add(Some(path), &text)?,
            },
            Some(Err(error)) => self.emit(format_args!("#error \"{}: {error}\"", quotable(file))),
            None => self.emit(format_args!("#error \"{}: file not found\"", quotable(file))),
        }
        Ok(true)
    }

    fn emit(&mut self, text: std::fmt::Arguments) {
        self.source.text.write_fmt(text).expect("a vector takes any write");
    }
}

/// Follows a file's lines, to tell whether all of it lies within `#ifndef NAME`, `#define NAME` and `#endif`.
enum Guard {
    Unseen,
    Tested(String),
    /// With the number of conditionals that are open inside it.
    Open(String, usize),
    Closed(String),
    Absent,
}

impl Guard {
    fn after(self, word: &[u8], rest: &[u8]) -> Self {
        let first = || String::from_utf8_lossy(rest.split(u8::is_ascii_whitespace).next().unwrap_or_default());
        match (self, word) {
            (Self::Unseen, b"ifndef") => Self::Tested(first().into()),
            (Self::Tested(name), b"define") if first() == name => Self::Open(name, 0),
            (Self::Open(name, depth), b"if" | b"ifdef" | b"ifndef") => Self::Open(name, depth + 1),
            (Self::Open(name, 0), b"endif") => Self::Closed(name),
            (Self::Open(name, depth), b"endif") => Self::Open(name, depth - 1),
            (Self::Open(_, 0), b"else" | b"elif") => Self::Absent,
            (open @ Self::Open(..), _) => open,
            _ => Self::Absent,
        }
    }
}

/// The text with nothing that would end or escape a C string.
fn quotable(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace(|c: char| c.is_control() || "\"\\?".contains(c), "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    impl<const N: usize> Files for [(&str, &str); N] {
        fn read(&self, path: &Path, _: usize) -> io::Result<(PathBuf, Vec<u8>)> {
            let found = self.iter().find(|(name, _)| Path::new(name) == path).ok_or(io::ErrorKind::NotFound)?;
            Ok((path.into(), found.1.into()))
        }

        fn are_restricted(&self) -> bool {
            false
        }
    }

    fn assembled(main: &str) -> String {
        let files = [("/k/main.cl", main), ("/k/a.h", "\u{feff}A\r\n#include \"a.h\"")];
        let source = Source::of_file(Path::new("/k/main.cl"), &[], &[], &files).unwrap();
        String::from_utf8(source.text).unwrap()
    }

    #[test]
    fn an_include_is_inlined_once_and_numbering_resumes() {
        let text = assembled("x\n # /* c\n */ inc\\\nlude \"a.h\" // why\ny\n");
        assert!(!text.contains("lude") && text.matches("A\r\n").count() == 1, "{text}");
        assert!(text.ends_with("#line 5 \"/k/main.cl\"\ny\n"), "{text}");
    }

    #[test]
    fn comments_and_strings_hide_and_open_nothing() {
        assert!(!assembled("/*\n#include \"a.h\"\n*/").contains('A'));
        assert!(assembled("s = \"/*\";\n#include \"a.h\"\n").contains('A'));
    }

    #[test]
    fn a_definition_stays_on_its_line() {
        for value in ["1\n#error", "1 /*", "1 \\", "1 \\ ", "1\r2"] {
            assert!(Definition::text(b"A", value.as_bytes()).is_err(), "{value:?}");
        }
        assert_eq!(Definition::number(b"A", Number::Float(-1e300)).unwrap().0, "#define A (-1e300)\n");
    }
}
