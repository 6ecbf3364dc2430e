//! Compiler options, checked and rewritten so that every driver splits them as the caller meant.
//!
//! Drivers hand options to their compiler's command line, crash on a dangling one, and disagree about quotes.
//! So the result has known options only, and no quote or space inside one.

use super::sys::CL_INVALID_BUILD_OPTIONS;
use super::{Error, Result};
use crate::types::{check_identifier, excerpt};
use std::ffi::{CString, OsStr};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

const MAX_LENGTH: usize = 32 << 10;
/// PoCL copies each option into a fixed buffer.
const MAX_OPTION_LENGTH: usize = 1000;
const MAX_OPTIONS: usize = 250;

/// Without it no argument could be checked.
const ARGUMENT_INFO: &str = "-cl-kernel-arg-info";

#[derive(Clone, Default)]
pub struct Options {
    /// As the caller wrote them.
    pub given: Vec<u8>,
    pub(super) words: Vec<String>,
    pub include_folders: Vec<PathBuf>,
    /// Leaves out `ARGUMENT_INFO`, even if the caller gave it.
    pub(super) without_argument_info: bool,
    /// For a build of our own, which the statistics do not count.
    pub(super) is_internal: bool,
}

fn refuse(problem: impl AsRef<str>) -> Error {
    Error::value("options", problem.as_ref())
}

impl Options {
    /// Splits at spaces, except within single or double quotes.
    pub fn parse(text: &[u8]) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(refuse(format!("must be at most {MAX_LENGTH} bytes long, {} given", text.len())));
        }
        let (mut items, mut item, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
        for &byte in text {
            match quote {
                Some(open) if byte == open => quote = None,
                None if byte == b'"' || byte == b'\'' => quote = Some(byte),
                None if byte.is_ascii_whitespace() => items.extend(item.take()),
                _ => item.get_or_insert_default().push(byte),
            }
        }
        if quote.is_some() {
            return Err(refuse(format!("must close its quotes, {} given", excerpt(text))));
        }
        items.extend(item);
        Ok(Self { given: text.into(), ..Self::from_items(&items)? })
    }

    pub fn from_items(items: &[impl AsRef<[u8]>]) -> Result<Self> {
        if items.len() > MAX_OPTIONS || items.iter().map(|item| item.as_ref().len()).sum::<usize>() > MAX_LENGTH {
            return Err(refuse(format!("must hold at most {MAX_OPTIONS} arguments and {MAX_LENGTH} bytes")));
        }
        let items: Vec<&[u8]> = items.iter().map(AsRef::as_ref).collect();
        let mut options = Self { given: items.join(&b' '), ..Self::default() };
        if options.given.contains(&0) {
            return Err(refuse("must not contain any null bytes"));
        }
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            if let Some((flag @ (b"-D" | b"-I"), joined)) = item.split_at_checked(2) {
                let value = if joined.is_empty() { items.next().unwrap_or_default() } else { joined };
                match (flag, value) {
                    (_, []) => return Err(refuse(format!("must give {} a value", excerpt(flag)))),
                    (b"-I", _) => options.include_folders.push(OsStr::from_bytes(value).into()),
                    _ => options.words.push(definition(value)?),
                }
            } else {
                options.words.push(switch(item)?);
            }
        }
        match options.words.iter().find(|word| word.len() > MAX_OPTION_LENGTH) {
            Some(long) => Err(refuse(format!("must keep each to {MAX_OPTION_LENGTH} bytes, {} given", excerpt(long)))),
            None => Ok(options),
        }
    }

    /// Every option but the include folders, one an item.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.words().iter().any(|known| known == word)
    }

    /// The driver's option string. It is good while the returned folders stay open.
    pub(super) fn render(&self, call: &'static str, with_argument_info: bool) -> Result<(CString, Vec<File>)> {
        let mut words = self.words.clone();
        let mut open_folders = Vec::new();
        for folder in &self.include_folders {
            let plain = folder.to_str().filter(|path| path.len() < MAX_OPTION_LENGTH && path.bytes().all(is_plain));
            let open = || File::options().read(true).custom_flags(libc::O_DIRECTORY).open(folder);
            // A folder with an awkward name goes by its descriptor. One that does not exist has nothing to include.
            if let Some(path) = plain {
                words.push(format!("-I{path}"));
            } else if let Ok(open) = open() {
                words.push(format!("-I/proc/self/fd/{}", open.as_raw_fd()));
                open_folders.push(open);
            }
        }
        if self.without_argument_info {
            words.retain(|word| word != ARGUMENT_INFO);
        } else if with_argument_info && !self.has(ARGUMENT_INFO) {
            words.push(ARGUMENT_INFO.into());
        }
        let text = CString::new(words.join(" ")).map_err(|_| Error::failed(call, CL_INVALID_BUILD_OPTIONS, ""))?;
        Ok((text, open_folders))
    }
}

pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/._-+".contains(&byte)
}

fn switch(item: &[u8]) -> Result<String> {
    const EXACT: [&str; 10] =
        ["-w", "-Werror", "-g", "-O0", "-O1", "-O2", "-O3", "-create-library", "-enable-link-options", "-nv-line-info"];
    let known = std::str::from_utf8(item).ok().filter(|word| {
        let plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=.+".contains(&byte));
        EXACT.contains(word) || (plain && word.starts_with("-cl-") && !word.ends_with(['=', '-']))
    });
    known.map(str::to_owned).ok_or_else(|| {
        let detail = format!("{} is none of -D, -I, -cl-*, {}", excerpt(item), EXACT.join(", "));
        Error::failed("clBuildProgram", CL_INVALID_BUILD_OPTIONS, detail)
    })
}

/// `-DNAME=value`, with each space in the value written as a comment, which the preprocessor reads the same way.
fn definition(item: &[u8]) -> Result<String> {
    let name_end = item.iter().position(|byte| b"=(".contains(byte)).unwrap_or(item.len());
    check_identifier("options", &item[..name_end]).map_err(|invalid| invalid.within("macro name"))?;
    if !item.iter().all(|byte| (b' '..=b'~').contains(byte) && !b"\"'\\".contains(byte)) {
        let allowed = "printable ASCII without quotes or backslashes; define others in the source";
        return Err(refuse(format!("must keep a -D value to {allowed}, {} given", excerpt(item))));
    }
    let mut word = String::from("-D");
    for (index, part) in String::from_utf8_lossy(item).split_whitespace().enumerate() {
        // After a slash a comment would open with two, and no space is needed there unless an operator follows.
        match (index, word.ends_with('/')) {
            (_, true) if part.starts_with(['*', '/', '=']) => {
                return Err(refuse(format!("must not part two operators after a slash, {} given", excerpt(item))));
            }
            (0, _) | (_, true) => {}
            _ => word += "/**/",
        }
        word += part;
    }
    Ok(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rendered(text: &str) -> Result<String> {
        Ok(Options::parse(text.as_bytes())?.render("", false)?.0.into_string().unwrap())
    }

    #[test]
    fn values_join_their_flags_and_lose_their_spaces() {
        assert_eq!(rendered(" -D A=1\t-I /tmp -w").unwrap(), "-DA=1 -w -I/tmp");
        assert_eq!(rendered("-DT='unsigned int' -D \"H=(a / 2)\"").unwrap(), "-DT=unsigned/**/int -DH=(a/**//2)");
    }

    #[test]
    fn dangling_and_foreign_options_are_refused() {
        for text in ["-I", "-w -D", "-D \"A", "-D 1A", "-load x.so", "x", "-DA=\0", "-cl-std=", "-D'A=b / *c'"] {
            assert!(rendered(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_driver_sees_only_whole_options(text in r#"(-D|-I|-w|-cl-x|A|=|/|[ "'\\]| ){0,10}"#) {
            for word in rendered(&text).unwrap_or_default().split_terminator(' ') {
                prop_assert!(word.starts_with('-') && word != "-D" && word != "-I" && !word.contains(['"', '\'']));
            }
        }
    }
}
