//! One run of a driver's compiler: its option string, the lines before the source, and the files that it may open.

use super::log::{follow_line_directives, rename};
use super::options::{Options, Snapshot};
use super::preprocessor::is_self_contained;
use crate::cl::driver::{Error, Quirks, Result, sys::*};
use crate::os;
use crate::types::excerpt;
use std::ffi::CString;
use std::path::{self, Path};
use std::time::UNIX_EPOCH;

/// Without it no argument could be checked.
const ARGUMENT_INFO: &str = "-cl-kernel-arg-info";
const MAX_WORD_LENGTH: usize = 1000;

#[derive(Default)]
pub(super) struct Invocation {
    pub options: CString,
    /// Goes before the source.
    pub prelude: String,
    /// What stands for a file or a folder, and the name that the user knows it by.
    stand_ins: Vec<(os::Descriptor, String)>,
}

impl Invocation {
    /// `source` is `None` for a link, and for a program that has none.
    pub fn new(
        call: &'static str,
        options: &Options,
        quirks: &Quirks,
        source: Option<&[u8]>,
        with_argument_info: bool,
    ) -> Result<Self> {
        let refuse = |detail: String| Error::failed(call, CL_INVALID_BUILD_OPTIONS, detail);
        if let Some(word) = options.stray_word().filter(|_| quirks.crashes_on_stray_words) {
            return Err(refuse(format!("{} is no option", excerpt(word))));
        }
        if let Some(word) =
            options.words.iter().find(|word| quirks.overruns_on_long_options && word.len() > MAX_WORD_LENGTH)
        {
            return Err(refuse(format!(
                "this driver takes {MAX_WORD_LENGTH} bytes in an option, {} given",
                excerpt(word)
            )));
        }
        let mut invocation = Self::default();
        // Ours go first, where no option of the caller's can take them for its value.
        let mut words =
            Vec::from_iter((with_argument_info && !options.without_argument_info).then(|| ARGUMENT_INFO.into()));
        let is_fixed = || options.snapshots.is_empty() && options.are_self_contained();
        if quirks.caches_stale_includes && source.is_some_and(|source| !is_self_contained(source) || !is_fixed()) {
            words.push(format!("-DOPENCL_BUILD_{}", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()));
        }
        // A folder that does not exist has nothing to include.
        words.extend(
            options.include_folders.iter().filter_map(|folder| Some(format!("-I{}", invocation.folder(folder)?))),
        );
        words.extend(options.words.iter().filter(|word| *word != ARGUMENT_INFO).cloned());
        invocation.options = CString::new(words.join(" ")).expect("options have no NUL");
        if source.is_some() {
            invocation.write_prelude(options).map_err(|error| refuse(format!("{error:#}")))?;
        }
        Ok(invocation)
    }

    /// The folder's path, or that of its descriptor if the name is awkward.
    fn folder(&mut self, folder: &Path) -> Option<String> {
        let plain = folder.to_str().filter(|path| path.len() < MAX_WORD_LENGTH && path.bytes().all(is_plain));
        plain
            .map(str::to_owned)
            .or_else(|| Some(self.stand_in(os::Descriptor::of_folder(folder).ok()?, folder.display())))
    }

    fn stand_in(&mut self, descriptor: os::Descriptor, name: impl ToString) -> String {
        let path = descriptor.path();
        self.stand_ins.push((descriptor, name.to_string()));
        path
    }

    fn write_prelude(&mut self, options: &Options) -> anyhow::Result<()> {
        use anyhow::Context as _;
        let mut lines =
            options.instance.map_or(String::new(), |number| format!("__constant char opencl_instance_{number} = 0;\n"));
        lines += &options.directives;
        for (index, Snapshot { name, text }) in options.snapshots.iter().enumerate() {
            let file =
                os::Descriptor::of_bytes(text).with_context(|| format!("{name} cannot be passed to the compiler"))?;
            lines += &format!("#define {} \"{}\"\n", Snapshot::macro_name(index), self.stand_in(file, name));
        }
        for file in &options.forced_includes {
            // As for a compiler's own -include, the working directory comes before the -I folders.
            let here = path::absolute(file).ok().filter(|path| path.exists());
            let here = here.and_then(|path| Some(Path::new(&self.folder(path.parent()?)?).join(path.file_name()?)));
            let name = here.as_ref().unwrap_or(file).to_str().filter(|name| !name.contains(['"', '\n', '\r']));
            lines += &format!("#include \"{}\"\n", name.with_context(|| format!("no #include can name {file:?}"))?);
        }
        self.prelude = if lines.is_empty() { lines } else { lines + "#line 1\n" };
        Ok(())
    }

    /// The log in the user's own files and lines.
    pub fn relocate(&self, log: &str, source: &[u8]) -> String {
        if log.is_empty() {
            return String::new();
        }
        let log = follow_line_directives(log, &[self.prelude.as_bytes(), source].concat());
        self.stand_ins.iter().fold(log, |log, (descriptor, name)| rename(&log, &descriptor.path(), name))
    }
}

pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/._-+".contains(&byte)
}
