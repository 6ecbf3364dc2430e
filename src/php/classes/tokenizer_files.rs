//! Loads tokenizers from their files, and keeps them for the worker's later requests.

use super::file_version::FileVersion;
use crate::runtime::Lru;
use crate::text::{self, Tokenizer};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{fs, io};

/// The size of the largest file that is read, and of all files whose tokenizers are kept.
const MAX_BYTES: usize = 128 << 20;

/// The files that a tokenizer is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sources {
    vocabulary: FileVersion,
    config: Option<FileVersion>,
    chat_template: Option<FileVersion>,
}

static KEPT: LazyLock<Mutex<Lru<Sources, Arc<Tokenizer>>>> = LazyLock::new(Mutex::default);

impl FileVersion {
    /// Finds the file `name` in the folder of `path`, if there is one.
    fn beside(path: &Path, name: &str) -> Result<Option<Self>> {
        match Self::of(&path.with_file_name(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            found => Ok(Some(found.context(name.to_owned())?)),
        }
    }

    fn read(&self) -> Result<String> {
        let name = self.path.file_name().unwrap_or_default().display();
        ensure!(self.stamp.size <= MAX_BYTES, "{name} is larger than {} MB", MAX_BYTES >> 20);
        let text = fs::read_to_string(&self.path).context(name.to_string())?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }
}

/// Returns the tokenizer of a `tokenizer.json` or a `vocab.txt`, with the settings that lie beside it.
pub fn load(path: &Path) -> Result<Arc<Tokenizer>> {
    let sources = Sources {
        vocabulary: FileVersion::of(path)?,
        config: FileVersion::beside(path, "tokenizer_config.json")?,
        chat_template: FileVersion::beside(path, "chat_template.jinja")?,
    };
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(tokenizer) = kept().get(&sources) {
        return Ok(tokenizer);
    }
    let tokenizer = Arc::new(Tokenizer::new(&text::Files {
        vocabulary: sources.vocabulary.read()?,
        is_token_list: path.extension().is_some_and(|extension| extension == "txt"),
        config: sources.config.as_ref().map(FileVersion::read).transpose()?,
        chat_template: sources.chat_template.as_ref().map(FileVersion::read).transpose()?,
    })?);
    // Even a small file's tokenizer has caches of its own.
    let weight = sources.vocabulary.stamp.size.max(4 << 20);
    kept().insert(sources, tokenizer.clone(), weight, MAX_BYTES);
    Ok(tokenizer)
}
