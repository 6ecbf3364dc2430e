//! Lists of strings, and paths, as arguments.

use crate::os::path_from_bytes;
use crate::php::bridge::*;
use crate::types::Invalid;
use std::path::Path;

/// A parameter that takes one string, or a list of them.
pub struct StringList(pub Vec<ZendString>);

impl FromArg<'_> for StringList {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        let strings = match arg.value().array() {
            Some(list) => {
                list.convert("", |_, value| ZendString::of(value).ok_or_else(|| value.type_error("string")))?
            }
            None => vec![ZendString::from_arg(arg)?],
        };
        Ok(Self(strings))
    }
}

impl StringList {
    pub fn slices(&self) -> Vec<&[u8]> {
        self.0.iter().map(ZendString::bytes).collect()
    }
}

/// Checks the argument `$path` as PHP's file functions do, and returns it as a path.
pub fn check_path(path: &[u8]) -> Result<&Path> {
    if path.is_empty() {
        return Err(Invalid::value("path", "must not be empty").into());
    }
    if path.contains(&0) {
        return Err(Invalid::value("path", "must not contain any null bytes").into());
    }
    Ok(path_from_bytes(path))
}
