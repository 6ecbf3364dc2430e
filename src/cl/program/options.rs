//! Compiler options, parsed so that every driver gets them as the caller meant.
//!
//! Drivers crash on a dangling option, and no two treat quotes alike. So the words that reach one have no quote or
//! space, and the preprocessor's options that need any become directives before the source. Whether any other option
//! exists is the driver's to say.

use super::definition::{Definition, check_macro_name};
use super::preprocessor::{is_self_contained, looks_for_a_file};
use crate::cl::driver::{Error, Result};
use crate::os::path_from_bytes;
use crate::types::excerpt;
use std::path::PathBuf;
use std::sync::Arc;

/// The most bytes of options.
const MAX_LENGTH: usize = 1 << 20;
/// The most arguments that reach a driver.
const MAX_WORDS: usize = 250;
/// A macro of this many bytes, or one that comes after this many words, becomes a directive instead of a `-D` option.
const MAX_PLAIN_MACRO: usize = 200;

/// The compilers' options whose value is the next word.
const WITH_VALUE: [&str; 8] =
    ["-x", "-mllvm", "-Xclang", "-isystem", "-iquote", "-idirafter", "-imacros", "-target-feature"];

/// The parsed options of a build, a compilation or a link.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// The options as the caller wrote them.
    pub given: Vec<u8>,
    /// The options that reach the driver as they are. None has a space or a quote.
    pub(super) words: Vec<String>,
    /// The `#define` and `#undef` lines that go before the source.
    pub(super) directives: String,
    /// The folders of the `-I` options.
    pub include_folders: Vec<PathBuf>,
    /// The files of the `-include` options.
    pub forced_includes: Vec<PathBuf>,
    /// The files that the source includes by `Snapshot::macro_name`.
    pub snapshots: Arc<[Snapshot]>,
    /// Whether to leave out `-cl-kernel-arg-info`, even if the caller gave it.
    pub(super) without_argument_info: bool,
    /// Whether this is a build of our own, which the statistics do not count.
    pub(super) is_internal: bool,
    /// A number that makes the program unlike all others of its source. See `Quirks::shares_program_variables`.
    pub(super) instance: Option<usize>,
}

/// An included file as it was read. The compiler gets this text, and never opens the file itself.
#[derive(PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub name: String,
    pub text: Vec<u8>,
}

impl Snapshot {
    /// Returns the macro that expands to the path of the snapshot at `index`.
    pub fn macro_name(index: usize) -> String {
        format!("OPENCL_INCLUDED_FILE_{index}")
    }
}

/// Returns the error for an invalid `$options` argument.
fn refuse(problem: impl AsRef<str>) -> Error {
    Error::value("options", problem.as_ref())
}

impl Options {
    /// Parses an option string, which is split much as a shell would split it.
    pub fn parse(text: &[u8]) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(refuse(format!("must be at most {MAX_LENGTH} bytes long, {} given", text.len())));
        }
        let items = split(text).ok_or_else(|| refuse(format!("must close its quotes, {} given", excerpt(text))))?;
        Ok(Self { given: text.into(), ..Self::from_items(&items)? })
    }

    /// Parses options that are already split into separate arguments.
    pub fn from_items(items: &[impl AsRef<[u8]>]) -> Result<Self> {
        let joined_length: usize = items.iter().map(|item| item.as_ref().len() + 1).sum();
        if joined_length > MAX_LENGTH + 1 {
            return Err(refuse(format!("must hold at most {MAX_LENGTH} bytes")));
        }
        let items: Vec<&[u8]> = items.iter().map(AsRef::as_ref).collect();
        let mut options = Self { given: items.join(&b' '), ..Self::default() };
        if options.given.contains(&0) {
            return Err(refuse("must not contain any null bytes"));
        }
        let mut items = items.into_iter().filter(|item| !item.is_empty());
        while let Some(item) = items.next() {
            // These three may have their value attached, as in `-DNAME`.
            let (flag, attached) = match item.split_at_checked(2) {
                Some(parts @ (b"-D" | b"-I" | b"-U", _)) => parts,
                _ => (item, &[][..]),
            };
            let mut value = || {
                if !attached.is_empty() {
                    return Ok(attached.trim_ascii_start());
                }
                items.next().ok_or_else(|| refuse(format!("must give {} a value", excerpt(flag))))
            };
            match flag {
                b"-D" => options.add_macro(value()?)?,
                b"-U" => {
                    let name = macro_name(value()?)?;
                    options.directives += &format!("#undef {name}\n");
                }
                b"-I" => options.include_folders.push(path_from_bytes(value()?).into()),
                b"-include" => options.forced_includes.push(path_from_bytes(value()?).into()),
                _ if WITH_VALUE.iter().any(|known| known.as_bytes() == flag) => {
                    options.words.push(plain_word(flag)?);
                    options.words.push(plain_word(value()?)?);
                }
                _ => options.words.push(plain_word(item)?),
            }
        }
        if options.words.len() + options.include_folders.len() > MAX_WORDS {
            return Err(refuse(format!("must hold at most {MAX_WORDS} arguments, macros aside")));
        }
        Ok(options)
    }

    /// Adds the value of a `-D` option, `NAME` or `NAME=VALUE`: as a word if it is simple, and else as a directive.
    fn add_macro(&mut self, item: &[u8]) -> Result<()> {
        let mut parts = item.splitn(2, |byte| *byte == b'=');
        let name = macro_name(parts.next().unwrap_or_default())?;
        let value = parts.next().unwrap_or(b"1");
        // Directives come after all words, so once there is one the rest must follow it.
        let can_be_word =
            self.directives.is_empty() && item.len() < MAX_PLAIN_MACRO && self.words.len() < MAX_PLAIN_MACRO;
        if can_be_word && let Ok(word) = plain_word(item) {
            self.words.push(format!("-D{word}"));
            return Ok(());
        }
        let definition =
            Definition::text(name.as_bytes(), value).map_err(|invalid| invalid.within("macro").of("options"))?;
        self.define(&definition);
        Ok(())
    }

    /// Adds a `#define` line.
    pub fn define(&mut self, definition: &Definition) {
        self.directives += &definition.0;
    }

    /// Makes the compiler look for files as if it ran in `folder`, if there is one.
    pub fn starting_from(mut self, folder: Option<PathBuf>) -> Self {
        if let Some(folder) = folder {
            for path in &mut self.include_folders {
                *path = folder.join(&*path);
            }
            self.include_folders.insert(0, folder);
        }
        self
    }

    /// Returns whether this exact option was given.
    pub(super) fn has(&self, word: &str) -> bool {
        self.words.iter().any(|known| known == word)
    }

    /// Returns the first word that is neither an option nor a known option's value.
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

    /// Returns the first option that may make the compiler open a file. Any option that is not known here may.
    pub fn word_that_may_read_files(&self) -> Option<&str> {
        self.words.iter().map(String::as_str).find(|word| !reads_no_file(word))
    }

    /// Returns whether these options make the build depend on no file and not on the clock.
    pub fn are_self_contained(&self) -> bool {
        self.word_that_may_read_files().is_none()
            && self.forced_includes.is_empty()
            && is_self_contained(self.macros().as_bytes())
    }

    /// Returns whether a macro among the options tests for a file, as `__has_include` does.
    pub fn look_for_a_file(&self) -> bool {
        looks_for_a_file(self.macros().as_bytes())
    }

    /// Returns the words and the directives as one text, in which to search the macros' values.
    fn macros(&self) -> String {
        format!("{}\n{}", self.words.join(" "), self.directives)
    }

    /// Returns the bytes of text that the options hold, for the limit of a cache.
    pub fn weight(&self) -> usize {
        let snapshot_bytes: usize = self.snapshots.iter().map(|file| file.text.len()).sum();
        self.given.len() + self.directives.len() + snapshot_bytes
    }
}

/// Returns whether an option is known not to make the compiler open a file.
fn reads_no_file(word: &str) -> bool {
    const WORDS: [&str; 6] = ["-w", "-g", "-x", "spir", "-create-library", "-enable-link-options"];
    const PREFIXES: [&str; 7] = ["-D", "-cl-", "-ze-", "-nv-", "-spir-std=", "-O", "-W"];
    // `-Wp,` is no warning: it passes any option to the preprocessor.
    if word.starts_with("-Wp,") {
        return false;
    }
    WORDS.contains(&word) || PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// Checks the name in a `-D` or `-U` option.
fn macro_name(text: &[u8]) -> Result<String> {
    Ok(check_macro_name(text).map_err(|invalid| invalid.within("macro name").of("options"))?)
}

/// Returns `item` if every driver takes it as one word: it has no space, quote or backslash.
fn plain_word(item: &[u8]) -> Result<String> {
    if item.iter().all(|byte| byte.is_ascii_graphic() && !b"\"'\\".contains(byte)) {
        return Ok(String::from_utf8_lossy(item).into_owned());
    }
    Err(refuse(format!("must keep spaces and quotes to the values of -D, -I and -include, {} given", excerpt(item))))
}

/// Splits an option string at white space, except within quotes, which are dropped. `\"` is a quote that stays, and so
/// are those of a character constant in a macro's value. Returns `None` if a quote is left open.
fn split(mut text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut items: Vec<Vec<u8>> = Vec::new();
    let mut item = Vec::new();
    let mut open_quote = None;
    while let Some(&byte) = text.first() {
        let mut consumed = 1;
        if text.starts_with(b"\\\"") && open_quote != Some(b'\'') {
            item.push(b'"');
            consumed = 2;
        } else if open_quote == Some(byte) {
            open_quote = None;
        } else if open_quote.is_some() {
            item.push(byte);
        } else if let Some(constant) = character_constant(text)
            && is_in_macro_value(&items, &item)
        {
            item.extend(constant);
            consumed = constant.len();
        } else if matches!(byte, b'\'' | b'"') {
            open_quote = Some(byte);
        } else if !byte.is_ascii_whitespace() {
            item.push(byte);
        } else if !item.is_empty() {
            items.push(std::mem::take(&mut item));
        }
        text = &text[consumed..];
    }
    if open_quote.is_some() {
        return None;
    }
    if !item.is_empty() {
        items.push(item);
    }
    Some(items)
}

/// Returns whether the unfinished `item`, which follows `items`, has reached the value of a `-D` option.
fn is_in_macro_value(items: &[Vec<u8>], item: &[u8]) -> bool {
    let is_macro = item.starts_with(b"-D") || items.last().is_some_and(|last| last == b"-D");
    is_macro && item.contains(&b'=')
}

/// Returns the character constant that the text starts with, such as `'a'`, `'\n'` or `'\x41'`.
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
