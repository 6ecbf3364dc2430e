//! One run of a driver's compiler: its option string, the lines before the source, and the files that it may open.

use super::log::{follow_line_directives, rename};
use super::options::{Options, Snapshot};
use super::preprocessor::is_self_contained;
use crate::cl::driver::{Error, Quirks, Result, sys::*};
use crate::os;
use crate::types::excerpt;
use std::ffi::CString;
use std::path::{self, Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The option that makes the driver report each kernel's parameters. Without it no argument could be checked.
const ARGUMENT_INFO: &str = "-cl-kernel-arg-info";
/// The longest option that every driver takes. See `Quirks::overruns_on_long_options`.
const MAX_WORD_LENGTH: usize = 1000;

/// The inputs of one run of the compiler or linker. It must outlive that run, since it holds the files open.
#[derive(Default)]
pub(super) struct Invocation {
    /// The option string for the driver.
    pub options: CString,
    /// The lines that go before the source.
    pub prelude: String,
    /// The descriptors through which the compiler opens files and folders, each with the name that the user knows.
    descriptors: Vec<(os::Descriptor, String)>,
}

impl Invocation {
    /// Prepares a run with the caller's `options`. `source` is `None` for a link, and for a program that has none.
    pub fn new(
        call: &'static str,
        options: &Options,
        quirks: &Quirks,
        source: Option<&[u8]>,
        with_argument_info: bool,
    ) -> Result<Self> {
        let refuse = |detail: String| Error::failed(call, CL_INVALID_BUILD_OPTIONS, detail);
        if quirks.crashes_on_stray_words
            && let Some(word) = options.stray_word()
        {
            return Err(refuse(format!("{} is no option", excerpt(word))));
        }
        if quirks.overruns_on_long_options
            && let Some(word) = options.words.iter().find(|word| word.len() > MAX_WORD_LENGTH)
        {
            let detail = format!("this driver takes {MAX_WORD_LENGTH} bytes in an option, {} given", excerpt(word));
            return Err(refuse(detail));
        }

        let mut invocation = Self::default();
        // Our own options go first, where none of the caller's can take them for its value.
        let mut words = Vec::new();
        if with_argument_info && !options.without_argument_info {
            words.push(ARGUMENT_INFO.to_owned());
        }
        if quirks.caches_stale_includes && source.is_some_and(|source| has_outside_inputs(source, options)) {
            // A macro that is new each time makes the driver miss its cache.
            let now = UNIX_EPOCH.elapsed().unwrap_or_default();
            words.push(format!("-DOPENCL_BUILD_{}", now.as_nanos()));
        }
        for folder in &options.include_folders {
            // A folder that does not exist has nothing to include.
            if let Some(path) = invocation.folder_path(folder) {
                words.push(format!("-I{path}"));
            }
        }
        words.extend(options.words.iter().filter(|word| *word != ARGUMENT_INFO).cloned());
        invocation.options = CString::new(words.join(" ")).expect("options have no NUL");
        if source.is_some() {
            invocation.write_prelude(options).map_err(|error| refuse(format!("{error:#}")))?;
        }
        Ok(invocation)
    }

    /// Returns a path to `folder` that every driver can take: its own, or that of a descriptor if its name is awkward.
    fn folder_path(&mut self, folder: &Path) -> Option<String> {
        if let Some(path) = folder.to_str()
            && path.len() < MAX_WORD_LENGTH
            && path.bytes().all(is_plain)
        {
            return Some(path.to_owned());
        }
        let descriptor = os::Descriptor::of_folder(folder).ok()?;
        Some(self.keep_open(descriptor, folder.display()))
    }

    /// Keeps a descriptor open for the run, and returns its path. The log will show `name` instead.
    fn keep_open(&mut self, descriptor: os::Descriptor, name: impl ToString) -> String {
        let path = descriptor.path();
        self.descriptors.push((descriptor, name.to_string()));
        path
    }

    /// Returns an absolute path to `file` that every driver can take, if the file exists as seen from the working
    /// directory.
    fn existing_file_path(&mut self, file: &Path) -> Option<PathBuf> {
        let absolute = path::absolute(file).ok()?;
        if !absolute.exists() {
            return None;
        }
        let folder = self.folder_path(absolute.parent()?)?;
        Some(Path::new(&folder).join(absolute.file_name()?))
    }

    /// Writes the lines before the source: macros, the paths of the snapshots, and the forced includes.
    fn write_prelude(&mut self, options: &Options) -> anyhow::Result<()> {
        use anyhow::Context as _;
        let mut lines = String::new();
        if let Some(number) = options.instance {
            lines += &format!("__constant char opencl_instance_{number} = 0;\n");
        }
        lines += &options.directives;
        for (index, Snapshot { name, text }) in options.snapshots.iter().enumerate() {
            let file =
                os::Descriptor::of_bytes(text).with_context(|| format!("{name} cannot be passed to the compiler"))?;
            let path = self.keep_open(file, name);
            lines += &format!("#define {} \"{path}\"\n", Snapshot::macro_name(index));
        }
        for file in &options.forced_includes {
            // As for a compiler's own -include, the working directory comes before the -I folders.
            let existing = self.existing_file_path(file);
            let path = existing.as_ref().unwrap_or(file);
            let Some(name) = path.to_str().filter(|name| !name.contains(['"', '\n', '\r'])) else {
                anyhow::bail!("no #include can name {file:?}");
            };
            lines += &format!("#include \"{name}\"\n");
        }
        if !lines.is_empty() {
            lines += "#line 1\n";
        }
        self.prelude = lines;
        Ok(())
    }

    /// Rewrites a compiler's log so that it names the user's own files and lines.
    pub fn rewrite_log(&self, log: &str, source: &[u8]) -> String {
        if log.is_empty() {
            return String::new();
        }
        let compiled = [self.prelude.as_bytes(), source].concat();
        let mut log = follow_line_directives(log, &compiled);
        for (descriptor, name) in &self.descriptors {
            log = rename(&log, &descriptor.path(), name);
        }
        log
    }
}

/// Returns whether a build depends on more than its source and its option string: on files, or on the clock.
fn has_outside_inputs(source: &[u8], options: &Options) -> bool {
    !is_self_contained(source) || !options.snapshots.is_empty() || !options.are_self_contained()
}

/// Returns whether every driver takes this byte in a path without quoting.
pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/._-+".contains(&byte)
}
