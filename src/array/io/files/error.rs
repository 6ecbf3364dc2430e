//! What can go wrong with a file of arrays.

use crate::cl;
use crate::types::excerpt;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Device(#[from] cl::Error),
    #[error(transparent)]
    File(#[from] io::Error),
}

impl Error {
    /// Adds the name of the array at fault.
    pub(super) fn within(self, name: &str) -> Self {
        let Self::File(error) = self else { return self };
        let is_unsupported = error.kind() == io::ErrorKind::Unsupported;
        let advice = if is_unsupported { "; pass names: to load only the other arrays" } else { "" };
        io::Error::new(error.kind(), format!("array {}: {error}{advice}", excerpt(name))).into()
    }
}

/// The error for a file that breaks its format's rules, or one of our limits.
pub(super) fn malformed(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

/// The error for an array that is sound, but of a type that we lack.
pub(super) fn unsupported(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, problem.into())
}

/// The error for a file with fewer bytes of data than its header claims.
pub(super) fn truncated(claimed: usize, held: usize) -> io::Error {
    malformed(format!("the file is cut: its header claims {claimed} bytes of data, and it holds {held}"))
}

/// The error for a file with more. Bytes that were inserted anywhere show only as too many at the end.
pub(super) fn overlong() -> io::Error {
    malformed("the file is damaged: it is longer than its header says")
}
