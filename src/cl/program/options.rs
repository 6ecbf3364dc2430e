//! Compiler options, parsed so that every driver gets them as the caller meant.
//!
//! Drivers crash on a dangling option, and no two treat quotes alike. So the words that reach one have no quote or
//! space, and the preprocessor's options that need any become directives before the source. Whether any other option
//! exists is the driver's to say.

use super::definition::{Definition, check_macro_name};
use super::preprocessor::{is_self_contained, looks_for_a_file};
use crate::cl::driver::{Error, Result};
use crate::types::excerpt;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

const MAX_LENGTH: usize = 1 << 20;
const MAX_WORDS: usize = 250;
/// A longer macro, or one that comes after this many words, becomes a directive too.
const MAX_PLAIN_MACRO: usize = 200;

/// The compilers' options whose value is the next word.
const WITH_VALUE: [&str; 8] =
    ["-x", "-mllvm", "-Xclang", "-isystem", "-iquote", "-idirafter", "-imacros", "-target-feature"];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// As the caller wrote them.
    pub given: Vec<u8>,
    pub(super) words: Vec<String>,
    /// `#define` and `#undef` lines.
    pub(super) directives: String,
    pub include_folders: Vec<PathBuf>,
    /// Those of `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// Files that the source includes by `Snapshot::macro_name`.
    pub snapshots: Arc<[Snapshot]>,
    /// Leaves out `-cl-kernel-arg-info`, even if the caller gave it.
    pub(super) without_argument_info: bool,
    /// For a build of our own, which the statistics do not count.
    pub(super) is_internal: bool,
    /// Makes the program unlike all others of its source. See `Quirks::shares_program_variables`.
    pub(super) instance: Option<usize>,
}

/// A file as it was read. The compiler gets this text, and never opens the file itself.
#[derive(PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub name: String,
    pub text: Vec<u8>,
}

impl Snapshot {
    pub fn macro_name(index: usize) -> String {
        format!("OPENCL_INCLUDED_FILE_{index}")
    }
}

fn refuse(problem: impl AsRef<str>) -> Error {
    Error::value("options", problem.as_ref())
}

impl Options {
    pub fn parse(text: &[u8]) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(refuse(format!("must be at most {MAX_LENGTH} bytes long, {} given", text.len())));
        }
        let items = split(text).ok_or_else(|| refuse(format!("must close its quotes, {} given", excerpt(text))))?;
        Ok(Self { given: text.into(), ..Self::from_items(&items)? })
    }

    pub fn from_items(items: &[impl AsRef<[u8]>]) -> Result<Self> {
        if items.iter().map(|item| item.as_ref().len() + 1).sum::<usize>() > MAX_LENGTH + 1 {
            return Err(refuse(format!("must hold at most {MAX_LENGTH} bytes")));
        }
        let items: Vec<&[u8]> = items.iter().map(AsRef::as_ref).collect();
        let mut options = Self { given: items.join(&b' '), ..Self::default() };
        if options.given.contains(&0) {
            return Err(refuse("must not contain any null bytes"));
        }
        let mut items = items.into_iter().filter(|item| !item.is_empty());
        while let Some(item) = items.next() {
            let (flag, joined) = match item.split_at_checked(2) {
                Some(parts @ (b"-D" | b"-I" | b"-U", _)) => parts,
                _ => (item, &[][..]),
            };
            let mut value = || match joined {
                [] => items.next().ok_or_else(|| refuse(format!("must give {} a value", excerpt(flag)))),
                _ => Ok(joined.trim_ascii_start()),
            };
            match flag {
                b"-D" => options.add_macro(value()?)?,
                b"-U" => options.directives += &format!("#undef {}\n", macro_name(value()?)?),
                b"-I" => options.include_folders.push(OsStr::from_bytes(value()?).into()),
                b"-include" => options.forced_includes.push(OsStr::from_bytes(value()?).into()),
                _ if WITH_VALUE.iter().any(|known| known.as_bytes() == flag) => {
                    options.words.extend([word(flag)?, word(value()?)?]);
                }
                _ => options.words.push(word(item)?),
            }
        }
        if options.words.len() + options.include_folders.len() > MAX_WORDS {
            return Err(refuse(format!("must hold at most {MAX_WORDS} arguments, macros aside")));
        }
        Ok(options)
    }

    fn add_macro(&mut self, item: &[u8]) -> Result<()> {
        let mut parts = item.splitn(2, |byte| *byte == b'=');
        let (name, value) = (macro_name(parts.next().unwrap_or_default())?, parts.next().unwrap_or(b"1"));
        // Directives come after all words, so once there is one the rest must follow it.
        let is_plain = self.directives.is_empty() && item.len().max(self.words.len()) < MAX_PLAIN_MACRO;
        match word(item) {
            Ok(word) if is_plain => self.words.push(format!("-D{word}")),
            _ => self.define(&Definition::text(name.as_bytes(), value).map_err(|i| i.within("macro").of("options"))?),
        }
        Ok(())
    }

    pub fn define(&mut self, definition: &Definition) {
        self.directives += &definition.0;
    }

    /// Has the compiler look for files as if it ran in `folder`, if there is one.
    pub fn starting_from(mut self, folder: Option<PathBuf>) -> Self {
        if let Some(folder) = folder {
            self.include_folders.iter_mut().for_each(|path| *path = folder.join(&*path));
            self.include_folders.insert(0, folder);
        }
        self
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.words.iter().any(|known| known == word)
    }

    /// A word that is neither an option nor a known option's value.
    pub(super) fn stray_word(&self) -> Option<&str> {
        let mut words = self.words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if WITH_VALUE.contains(&word) {
                words.next();
            } else if word.len() < 2 || !word.starts_with('-') || word == "--" {
                return Some(word);
            }
        }
        None
    }

    /// An option that may make the compiler open a file, as any may that is not known here.
    pub fn word_that_may_read_files(&self) -> Option<&str> {
        const EXACT: [&str; 6] = ["-w", "-g", "-x", "spir", "-create-library", "-enable-link-options"];
        let is_harmless = |word: &str| {
            let is_tuning =
                ["-cl-", "-ze-", "-nv-", "-spir-std=", "-O", "-W"].iter().any(|start| word.starts_with(start));
            EXACT.contains(&word) || word.starts_with("-D") || is_tuning && !word.starts_with("-Wp,")
        };
        self.words.iter().map(String::as_str).find(|word| !is_harmless(word))
    }

    /// Whether the build depends on no file and no clock through these options.
    pub fn are_self_contained(&self) -> bool {
        self.word_that_may_read_files().is_none()
            && self.forced_includes.is_empty()
            && is_self_contained(self.macros().as_bytes())
    }

    pub fn look_for_a_file(&self) -> bool {
        looks_for_a_file(self.macros().as_bytes())
    }

    fn macros(&self) -> String {
        format!("{}\n{}", self.words.join(" "), self.directives)
    }

    /// The bytes of text that these hold.
    pub fn weight(&self) -> usize {
        self.given.len() + self.directives.len() + self.snapshots.iter().map(|file| file.text.len()).sum::<usize>()
    }
}

fn macro_name(text: &[u8]) -> Result<String> {
    Ok(check_macro_name(text).map_err(|invalid| invalid.within("macro name").of("options"))?)
}

/// Passes what every driver takes as one word.
fn word(item: &[u8]) -> Result<String> {
    if item.iter().all(|byte| byte.is_ascii_graphic() && !b"\"'\\".contains(byte)) {
        return Ok(String::from_utf8_lossy(item).into_owned());
    }
    Err(refuse(format!("must keep spaces and quotes to the values of -D, -I and -include, {} given", excerpt(item))))
}

/// Splits at spaces, except within quotes, which are dropped. `\"` is a quote that stays, and so are those of a
/// character constant in a macro's value. `None` if a quote is left open.
fn split(mut text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut items, mut item, mut quote) = (Vec::<Vec<u8>>::new(), Vec::new(), None);
    while let Some(&byte) = text.first() {
        let in_macro =
            || (item.starts_with(b"-D") || items.last().is_some_and(|last| last == b"-D")) && item.contains(&b'=');
        let mut length = 1;
        match (quote, text) {
            (None | Some(b'"'), [b'\\', b'"', ..]) => {
                item.push(b'"');
                length = 2;
            }
            (Some(open), _) if byte == open => quote = None,
            (None, [b'\'' | b'"', ..]) => match character_constant(text).filter(|_| in_macro()) {
                Some(constant) => {
                    item.extend(constant);
                    length = constant.len();
                }
                None => quote = Some(byte),
            },
            (None, _) if byte.is_ascii_whitespace() => {
                items.extend((!item.is_empty()).then(|| std::mem::take(&mut item)))
            }
            _ => item.push(byte),
        }
        text = &text[length..];
    }
    items.extend((!item.is_empty()).then_some(item));
    quote.is_none().then_some(items)
}

/// The `'a'`, `'\n'` or `'\x41'` that the text starts with.
fn character_constant(text: &[u8]) -> Option<&[u8]> {
    let end = match text {
        [b'\'', b'\\', _, digits @ ..] => 3 + digits.iter().take_while(|byte| byte.is_ascii_hexdigit()).count(),
        [b'\'', single, ..] if *single != b'\'' => 2,
        _ => return None,
    };
    (text.get(end) == Some(&b'\'')).then(|| &text[..=end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn parsed(text: &str) -> (String, String) {
        let options = Options::parse(text.as_bytes()).unwrap();
        (options.words.join(" "), options.directives)
    }

    #[test]
    fn what_needs_quotes_becomes_a_directive() {
        assert_eq!(parsed(" -D A=1\t-I /tmp -Wall -x spir"), ("-DA=1 -Wall -x spir".into(), String::new()));
        let (words, directives) =
            parsed(r#"-DA -DT='unsigned int' -DC='a' -D D=' ' -DE='\'' -DS=\"s\" -U A -DF='float'"#);
        assert_eq!(words, "-DA");
        let lines =
            ["define T unsigned int", "define C 'a'", "define D ' '", r"define E '\''", "define S \"s\"", "undef A"];
        assert_eq!(directives, format!("#{}\n#define F float\n", lines.join("\n#")));
    }

    #[test]
    fn dangling_options_are_refused() {
        for text in ["-I", "-w -D", "-U", "-include", "-x", "-D \"A", "-D 1A", "-DA=\0", "'-w -g'", "-D'A=b /*c'"] {
            assert!(Options::parse(text.as_bytes()).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_driver_sees_only_whole_words_and_lines(text in r#"(-D|-I|-U|-w|-cl-x|A|=|/|\n|[ "'\\]| ){0,10}"#) {
            let options = Options::parse(text.as_bytes()).unwrap_or_default();
            for word in &options.words {
                prop_assert!(!["-D", "-I", "-U", ""].contains(&word.as_str()) && !word.contains(['"', '\'', ' ', '\n']));
            }
            prop_assert!(options.directives.lines().all(|line| line.starts_with('#') && !line.ends_with('\\')));
        }
    }
}
