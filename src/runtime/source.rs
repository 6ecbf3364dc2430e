//! A program's source together with the files that it includes.
//!
//! Each file that a plain `#include` names is read once, under the caller's rules, and the compiler gets that snapshot.
//! So the texts alone tell whether a cached program is still right, while guards, `#pragma once`, recursion and
//! conditions are all the compiler's own work. Where only the compiler can know a file's name, it reads them all itself.

use crate::cl::preprocessor::*;
use crate::cl::{Error, Options, Result, Snapshot, sys::CL_INVALID_VALUE};
use crate::types::excerpt;
use anyhow::Context;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub(super) const MAX_LENGTH: usize = 16 << 20;
/// Each snapshot takes a file descriptor during the build.
const MAX_SNAPSHOTS: usize = 512;

/// All that goes into a build.
#[derive(PartialEq, Eq, Hash)]
pub struct Source {
    pub text: Vec<u8>,
    pub options: Options,
    /// Whether these two alone decide what is built.
    pub is_self_contained: bool,
}

pub trait Files {
    /// The real path of a regular file that may be read.
    fn locate(&self, path: &Path) -> io::Result<PathBuf>;
    /// Up to `limit` bytes of a located file.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;
    /// Whether some files are off limits, so that the compiler must open none by itself.
    fn are_restricted(&self) -> bool;
    /// The caller's, where that is not the process's.
    fn working_folder(&self) -> Option<PathBuf> {
        None
    }
}

/// Reads the files that a source reaches, whichever branches the compiler will take.
struct Scan<'a> {
    files: &'a dyn Files,
    folders: &'a [PathBuf],
    argument: &'static str,
    /// Each file's path as it was spelled, and its real path, in the order of their snapshots.
    found: Vec<[PathBuf; 2]>,
    numbers: HashMap<PathBuf, usize>,
    length: usize,
    needs_compiler: bool,
    is_self_contained: bool,
}

impl Source {
    pub fn of_text(text: &[u8], options: Options, files: &dyn Files) -> Result<Self> {
        Self::scan("source", None, text, options, files)
    }

    pub fn of_file(path: &Path, options: Options, files: &dyn Files) -> Result<Self> {
        let read = || files.locate(path).and_then(|real| Ok((files.read(&real, MAX_LENGTH + 1)?, real)));
        let (text, real) = read().with_context(|| path.display().to_string()).map_err(unreadable)?;
        Self::scan("path", Some([path.into(), real]), &text, options, files)
    }

    fn scan(
        argument: &'static str,
        paths: Option<[PathBuf; 2]>,
        text: &[u8],
        mut options: Options,
        files: &dyn Files,
    ) -> Result<Self> {
        if let Some(word) = options.word_that_may_read_files().filter(|_| files.are_restricted()) {
            let message =
                format!("must hold no option that may read a file under open_basedir, {} given", excerpt(word));
            return Err(Error::value("options", message));
        }
        let mut forced = std::mem::take(&mut options.forced_includes);
        let mut scan = Scan {
            files,
            folders: &options.include_folders,
            argument,
            found: Vec::new(),
            numbers: HashMap::new(),
            length: 0,
            needs_compiler: options.word_that_may_read_files().is_some() || options.look_for_a_file(),
            is_self_contained: options.are_self_contained(),
        };
        let name = paths.as_ref().map_or("source".into(), |[_, real]| quotable(real.as_os_str().as_bytes()));
        let mut whole = Vec::new();
        for file in &forced {
            whole.extend(
                scan.include("include", file, &[Path::new("")], true).unwrap_or_default().bytes().chain(*b"\n"),
            );
        }
        let main = scan.rewrite(text, paths.as_ref(), true)?;
        let snapshots = scan.snapshots()?;
        if scan.needs_compiler && !files.are_restricted() {
            let text = if paths.is_some() { Vec::new() } else { [b"#line 1 \"source\"\n", bare(text)].concat() };
            forced.extend(paths.map(|[_, real]| real));
            options.forced_includes = forced;
            return Ok(Self { text, options: options.starting_from(files.working_folder()), is_self_contained: false });
        }
        // A file that is included as well must be one file to `#pragma once`.
        match paths.and_then(|[_, real]| scan.numbers.get(&real)) {
            Some(number) => whole.extend(format!("#include {}\n", Snapshot::macro_name(*number)).bytes()),
            None => whole.extend(format!("#line 1 \"{name}\"\n").bytes().chain(main)),
        }
        let is_self_contained = scan.is_self_contained;
        options.snapshots = snapshots.into();
        Ok(Self { text: whole, options, is_self_contained })
    }
}

fn unreadable(error: anyhow::Error) -> Error {
    Error::failed("open", CL_INVALID_VALUE, format!("{error:#}"))
}

impl Scan<'_> {
    /// Reads each file that has been found, and those that it includes in turn.
    fn snapshots(&mut self) -> Result<Vec<Snapshot>> {
        let mut snapshots = Vec::new();
        while let Some(paths) = self.found.get(snapshots.len()).cloned() {
            if snapshots.len() == MAX_SNAPSHOTS {
                self.needs_compiler = true;
                let message = format!("must include at most {MAX_SNAPSHOTS} files under open_basedir");
                return if self.files.are_restricted() {
                    Err(Error::value(self.argument, message))
                } else {
                    Ok(snapshots)
                };
            }
            let name = quotable(paths[1].as_os_str().as_bytes());
            // The include may sit in a branch that is skipped, so a fault is for the compiler to meet.
            let text = match self.files.read(&paths[1], MAX_LENGTH + 1) {
                Ok(text) => self.rewrite(&text, Some(&paths), false)?,
                Err(error) => format!("#error \"{name}: {error}\"\n").into(),
            };
            snapshots.push(Snapshot { name, text });
        }
        Ok(snapshots)
    }

    /// The text with each include naming a snapshot. Every line keeps its number.
    fn rewrite(&mut self, text: &[u8], paths: Option<&[PathBuf; 2]>, is_main: bool) -> Result<Vec<u8>> {
        self.length += text.len();
        if self.length > MAX_LENGTH {
            return Err(Error::value(
                self.argument,
                format!("must stay within {MAX_LENGTH} bytes, its includes counted"),
            ));
        }
        let text = without_lone_returns(bare(text));
        if text.contains(&0) {
            let culprit =
                paths.map(|[_, real]| format!(", but {} does; if it is UTF-16, save it as UTF-8", real.display()));
            return Err(Error::value(
                self.argument,
                format!("must not contain any null bytes{}", culprit.unwrap_or_default()),
            ));
        }
        let beside: Vec<_> = paths.into_iter().flatten().filter_map(|path| path.parent()).collect();
        let mut rewritten = Vec::with_capacity(text.len());
        for (written, code) in Lines::new(&text) {
            self.needs_compiler |= looks_for_a_file(&code);
            self.is_self_contained &= !looks_for_a_file(&code) && !reads_the_clock(&code);
            let path = |name| Path::new(OsStr::from_bytes(name));
            let replacement = match directive(&code) {
                (word @ (b"include" | b"import"), [open @ b'"', name @ .., b'"'] | [open @ b'<', name @ .., b'>']) => {
                    let beside = if *open == b'"' { &beside[..] } else { &[] };
                    self.include(&String::from_utf8_lossy(word), path(name), beside, self.files.are_restricted())
                }
                (word, _) if reads_a_file(word) => {
                    self.needs_compiler = true;
                    Some("#error \"under open_basedir an include must name its file plainly\"".into())
                }
                // It would only earn a warning there.
                (b"pragma", b"once") if is_main => Some(String::new()),
                _ => None,
            };
            match replacement {
                Some(line) => {
                    rewritten.extend(line.as_bytes().iter().chain(written.iter().filter(|byte| **byte == b'\n')))
                }
                None => rewritten.extend(written),
            }
        }
        Ok(rewritten)
    }

    /// The directive to put in the place of one that names a file. Unless that `must_exist`, a file that is not found
    /// is left to the compiler, which has headers of its own.
    fn include(&mut self, word: &str, name: &Path, beside: &[&Path], must_exist: bool) -> Option<String> {
        // Drivers look in the working directory last.
        let folders = beside.iter().copied().chain(self.folders.iter().map(PathBuf::as_path)).chain([Path::new("")]);
        let is_absent = |error: &io::Error| {
            matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory)
        };
        let mut located =
            folders.map(|folder| folder.join(name)).map(|path| Ok([path.clone(), self.files.locate(&path)?]));
        let fault = match located.find(|paths| !paths.as_ref().is_err_and(is_absent)) {
            Some(Ok(paths)) => {
                let number = *self.numbers.entry(paths[1].clone()).or_insert(self.found.len());
                self.found.extend((number == self.found.len()).then_some(paths));
                return Some(format!("#{word} {}", Snapshot::macro_name(number)));
            }
            Some(Err(error)) => error.to_string(),
            None => must_exist.then_some("file not found")?.into(),
        };
        Some(format!("#error \"{}: {fault}\"", quotable(name.as_os_str().as_bytes())))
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
        fn locate(&self, path: &Path) -> io::Result<PathBuf> {
            self.read(path, 0).map(|_| path.into())
        }

        fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
            Ok(self.iter().find(|(name, _)| Path::new(name) == path).ok_or(io::ErrorKind::NotFound)?.1.into())
        }

        fn are_restricted(&self) -> bool {
            false
        }
    }

    fn scanned(main: &str) -> Source {
        let files = [("/k/main.cl", main), ("/k/a.h", "\u{feff}A\r\n#include \"a.h\"")];
        Source::of_file(Path::new("/k/main.cl"), Options::default(), &files).unwrap()
    }

    #[test]
    fn a_file_is_read_once_and_lines_keep_their_numbers() {
        let source = scanned("x\n # /* c\n */ inc\\\nlude \"a.h\" // why\ny\n");
        assert_eq!(source.text, b"#line 1 \"/k/main.cl\"\nx\n#include OPENCL_INCLUDED_FILE_0\n\n\ny\n");
        let texts: Vec<_> = source.options.snapshots.iter().map(|file| &file.text).collect();
        assert_eq!(texts, [b"A\r\n#include OPENCL_INCLUDED_FILE_0"]);
        assert!(source.is_self_contained);
    }

    #[test]
    fn comments_and_strings_hide_and_open_nothing() {
        assert!(scanned("/*\n#include \"a.h\"\n*/").options.snapshots.is_empty());
        assert_eq!(scanned("s = \"/*\";\n#include \"a.h\"\n").options.snapshots.len(), 1);
    }

    #[test]
    fn a_computed_include_leaves_all_files_to_the_compiler() {
        let Source { text, options, is_self_contained } = scanned("#include \"a.h\"\n#include NAME");
        assert!(text.is_empty() && options.snapshots.is_empty() && !is_self_contained);
        assert_eq!(options.forced_includes, [Path::new("/k/main.cl")]);
    }
}
