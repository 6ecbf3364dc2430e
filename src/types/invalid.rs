//! The error for an invalid argument, which every layer reports in the same shape.

/// An invalid argument. It becomes PHP's `TypeError` or `ValueError`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// The name of the parameter at fault, as PHP has it. It is empty where the message stands alone.
    pub argument: &'static str,
    /// True for a `TypeError`, and false for a `ValueError`.
    pub wrong_type: bool,
    /// The text that follows "Argument #1 ($name) ", such as "must not be empty".
    pub message: String,
}

impl Invalid {
    /// Creates a `ValueError`.
    #[cold]
    pub fn value(argument: &'static str, message: impl Into<String>) -> Self {
        Self { argument, wrong_type: false, message: message.into() }
    }

    /// Creates a `TypeError`, in PHP's own wording.
    #[cold]
    pub fn wrong_type(argument: &'static str, expected: &str, given: &str) -> Self {
        Self { argument, wrong_type: true, message: format!("must be of type {expected}, {given} given") }
    }

    /// Returns the same error for another parameter.
    pub fn of(self, argument: &'static str) -> Self {
        Self { argument, ..self }
    }

    /// Puts the position within the argument, such as `[3]` or `key`, before the message.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        // Nested subscripts are written without a space between them, as in `[3]["x"]`.
        let joins_subscripts = self.message.starts_with('[') && place.to_string().ends_with(']');
        let separator = if joins_subscripts { "" } else { " " };
        Self { message: format!("{place}{separator}{}", self.message), ..self }
    }
}

/// Quotes a user's text for a message, cut to a readable length.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    const LIMIT: usize = 120;
    let text = text.as_ref();
    let start = &text[..text.len().min(LIMIT)];
    let shown = String::from_utf8_lossy(start).replace('\0', "\\0");
    let ellipsis = if text.len() > LIMIT { "..." } else { "" };
    format!("\"{shown}{ellipsis}\"")
}
