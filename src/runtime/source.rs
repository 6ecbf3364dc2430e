//! A program's source together with the files that it includes.
//!
//! Each file that a plain `#include` names is read once, under the caller's rules, and the compiler gets that snapshot.
//! So the texts alone tell whether a cached program is still right, while guards, `#pragma once`, recursion and
//! conditions are all the compiler's own work. Where only the compiler can know a file's name, it reads all the
//! files itself.

use crate::cl::preprocessor::*;
use crate::cl::{Error, Options, Result, Snapshot, sys::CL_INVALID_VALUE};
use crate::os::path_from_bytes;
use crate::types::excerpt;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

/// The most bytes that a source may have, with all its includes.
pub(super) const MAX_LENGTH: usize = 16 << 20;
/// The most included files that are read ahead. Each takes a file descriptor during the build.
const MAX_SNAPSHOTS: usize = 512;

/// Everything that goes into a build. It is the key of the program caches.
#[derive(PartialEq, Eq, Hash)]
pub struct Source {
    pub text: Vec<u8>,
    pub options: Options,
    /// Whether the text and the options alone decide what is built, so that the program can be cached.
    pub is_self_contained: bool,
}

/// Access to files under the caller's rules, such as PHP's `open_basedir`.
pub trait Files {
    /// Returns the real path of a regular file that may be read.
    fn locate(&self, path: &Path) -> io::Result<PathBuf>;
    /// Reads up to `limit` bytes of a file that `locate` has found.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;
    /// Returns whether some files are off limits, so that the compiler must open none by itself.
    fn are_restricted(&self) -> bool;
    /// Returns the caller's working directory, where that is not the process's.
    fn working_folder(&self) -> Option<PathBuf> {
        None
    }
}

/// The two paths of a file, which differ where there are links.
#[derive(Clone)]
struct FilePaths {
    /// The path as the caller or an `#include` spelled it.
    spelled: PathBuf,
    real: PathBuf,
}

/// Reads the files that a source includes, whichever conditional branches the compiler will take.
struct IncludeScanner<'a> {
    files: &'a dyn Files,
    /// The folders of the `-I` options.
    include_folders: &'a [PathBuf],
    /// The PHP parameter that errors name.
    argument: &'static str,
    /// The included files, in the order of their snapshots.
    found: Vec<FilePaths>,
    /// The index in `found` of each real path.
    indices: HashMap<PathBuf, usize>,
    /// The bytes of all texts so far.
    total_length: usize,
    /// Whether only the compiler can know which files are needed.
    needs_compiler: bool,
    /// See `Source::is_self_contained`.
    is_self_contained: bool,
}

impl Source {
    /// Creates a source from a script's string, and reads the files that it includes.
    pub fn of_text(text: &[u8], options: Options, files: &dyn Files) -> Result<Self> {
        Self::scan("source", None, text, options, files)
    }

    /// Reads a source from a file, and the files that it includes.
    pub fn of_file(path: &Path, options: Options, files: &dyn Files) -> Result<Self> {
        let unreadable = |error: io::Error| {
            let error = anyhow::Error::new(error).context(path.display().to_string());
            Error::failed("open", CL_INVALID_VALUE, format!("{error:#}"))
        };
        let real = files.locate(path).map_err(unreadable)?;
        let text = files.read(&real, MAX_LENGTH + 1).map_err(unreadable)?;
        Self::scan("path", Some(FilePaths { spelled: path.into(), real }), &text, options, files)
    }

    /// Takes a snapshot of each file that `text` includes. `paths` are those of the file that the text came from.
    fn scan(
        argument: &'static str,
        paths: Option<FilePaths>,
        text: &[u8],
        mut options: Options,
        files: &dyn Files,
    ) -> Result<Self> {
        if let Some(word) = options.word_that_may_read_files()
            && files.are_restricted()
        {
            let message =
                format!("must hold no option that may read a file under open_basedir, {} given", excerpt(word));
            return Err(Error::value("options", message));
        }
        let mut forced_includes = std::mem::take(&mut options.forced_includes);
        let mut scanner = IncludeScanner {
            files,
            include_folders: &options.include_folders,
            argument,
            found: Vec::new(),
            indices: HashMap::new(),
            total_length: 0,
            needs_compiler: options.word_that_may_read_files().is_some() || options.look_for_a_file(),
            is_self_contained: options.are_self_contained(),
        };

        // Each `-include` option becomes a directive before the source.
        let mut output = Vec::new();
        for file in &forced_includes {
            let line = scanner.resolve_include("include", file, &[Path::new("")], true).unwrap_or_default();
            output.extend(line.as_bytes());
            output.push(b'\n');
        }
        let main_text = scanner.rewrite(text, paths.as_ref(), true)?;
        let snapshots = scanner.take_snapshots()?;

        if scanner.needs_compiler && !files.are_restricted() {
            // The snapshots are dropped, and the compiler reads every file itself, the main one too.
            let text = match paths {
                Some(paths) => {
                    forced_includes.push(paths.real);
                    Vec::new()
                }
                None => [b"#line 1 \"source\"\n", bare(text)].concat(),
            };
            options.forced_includes = forced_includes;
            let options = options.starting_from(files.working_folder());
            return Ok(Self { text, options, is_self_contained: false });
        }

        if let Some(paths) = &paths
            && let Some(index) = scanner.indices.get(&paths.real)
        {
            // The main file is included as well. Both uses must be the same file to `#pragma once`.
            output.extend(format!("#include {}\n", Snapshot::macro_name(*index)).bytes());
        } else {
            let name = paths.map_or("source".into(), |paths| quotable(&paths.real));
            output.extend(format!("#line 1 \"{name}\"\n").bytes());
            output.extend(main_text);
        }
        let is_self_contained = scanner.is_self_contained;
        options.snapshots = snapshots.into();
        Ok(Self { text: output, options, is_self_contained })
    }
}

impl IncludeScanner<'_> {
    /// Reads each file that has been found, and those that it includes in turn.
    fn take_snapshots(&mut self) -> Result<Vec<Snapshot>> {
        let mut snapshots = Vec::new();
        while let Some(paths) = self.found.get(snapshots.len()).cloned() {
            if snapshots.len() == MAX_SNAPSHOTS {
                if self.files.are_restricted() {
                    let message = format!("must include at most {MAX_SNAPSHOTS} files under open_basedir");
                    return Err(Error::value(self.argument, message));
                }
                self.needs_compiler = true;
                break;
            }
            let name = quotable(&paths.real);
            let text = match self.files.read(&paths.real, MAX_LENGTH + 1) {
                Ok(text) => self.rewrite(&text, Some(&paths), false)?,
                // The include may sit in a branch that is skipped, so the error is left for the compiler to meet.
                Err(error) => format!("#error \"{name}: {error}\"\n").into(),
            };
            snapshots.push(Snapshot { name, text });
        }
        Ok(snapshots)
    }

    /// Returns the text with each include changed to name a snapshot. Every line keeps its number.
    fn rewrite(&mut self, text: &[u8], paths: Option<&FilePaths>, is_main: bool) -> Result<Vec<u8>> {
        self.total_length += text.len();
        if self.total_length > MAX_LENGTH {
            let message = format!("must stay within {MAX_LENGTH} bytes, its includes counted");
            return Err(Error::value(self.argument, message));
        }
        let text = without_lone_returns(bare(text));
        if text.contains(&0) {
            let mut message = String::from("must not contain any null bytes");
            if let Some(paths) = paths {
                message += &format!(", but {} does; if it is UTF-16, save it as UTF-8", paths.real.display());
            }
            return Err(Error::value(self.argument, message));
        }
        let mut own_folders = Vec::new();
        if let Some(paths) = paths {
            own_folders.extend(paths.spelled.parent());
            own_folders.extend(paths.real.parent());
        }

        let mut rewritten = Vec::with_capacity(text.len());
        for (written, code) in Lines::new(&text) {
            if looks_for_a_file(&code) {
                self.needs_compiler = true;
                self.is_self_contained = false;
            }
            if reads_the_clock(&code) {
                self.is_self_contained = false;
            }
            match self.replacement_for(&code, &own_folders, is_main) {
                Some(line) => {
                    let line_breaks = written.iter().filter(|byte| **byte == b'\n');
                    rewritten.extend(line.as_bytes());
                    rewritten.extend(line_breaks);
                }
                None => rewritten.extend(written),
            }
        }
        Ok(rewritten)
    }

    /// Returns what to write instead of one line of code, or `None` if the line stays. `own_folders` are those of the
    /// file that the line is in.
    fn replacement_for(&mut self, code: &[u8], own_folders: &[&Path], is_main: bool) -> Option<String> {
        let (word, operands) = directive(code);
        if matches!(word, b"include" | b"import")
            && let [b'"', name @ .., b'"'] | [b'<', name @ .., b'>'] = operands
        {
            let first_folders = if operands[0] == b'"' { own_folders } else { &[] };
            let name = path_from_bytes(name);
            let must_exist = self.files.are_restricted();
            return self.resolve_include(&String::from_utf8_lossy(word), name, first_folders, must_exist);
        }
        if reads_a_file(word) {
            self.needs_compiler = true;
            return Some("#error \"under open_basedir an include must name its file plainly\"".into());
        }
        if is_main && word == b"pragma" && operands == b"once" {
            // In the main file it would only earn a warning.
            return Some(String::new());
        }
        None
    }

    /// Looks for an included file, and returns a directive that names its snapshot, or else an `#error`.
    ///
    /// Unless the file `must_exist`, one that is not found gives `None`. It is then left to the compiler, which has
    /// headers of its own.
    fn resolve_include(
        &mut self,
        word: &str,
        name: &Path,
        first_folders: &[&Path],
        must_exist: bool,
    ) -> Option<String> {
        let mut folders = first_folders.to_vec();
        folders.extend(self.include_folders.iter().map(PathBuf::as_path));
        // Drivers look in the working directory last.
        folders.push(Path::new(""));

        for folder in folders {
            let spelled = folder.join(name);
            match self.files.locate(&spelled) {
                Ok(real) => {
                    let index = self.index_of(FilePaths { spelled, real });
                    return Some(format!("#{word} {}", Snapshot::macro_name(index)));
                }
                Err(error) if is_absent(&error) => {}
                Err(error) => return Some(format!("#error \"{}: {error}\"", quotable(name))),
            }
        }
        must_exist.then(|| format!("#error \"{}: file not found\"", quotable(name)))
    }

    /// Returns the index of a file's snapshot, and adds the file to `found` if it is new.
    fn index_of(&mut self, paths: FilePaths) -> usize {
        if let Some(index) = self.indices.get(&paths.real) {
            return *index;
        }
        let index = self.found.len();
        self.indices.insert(paths.real.clone(), index);
        self.found.push(paths);
        index
    }
}

/// Returns whether an error only says that there is no such file, so that the search goes on.
fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory)
}

/// Returns the path with `_` for each character that would end or escape a C string.
fn quotable(path: &Path) -> String {
    path.to_string_lossy().replace(|c: char| c.is_control() || "\"\\?".contains(c), "_")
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
