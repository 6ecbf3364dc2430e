//! A caller's mistake, which every layer reports in the same shape.

/// Becomes PHP's `TypeError` or `ValueError`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// The parameter at fault, as PHP names it. Empty where the message stands alone.
    pub argument: &'static str,
    pub wrong_type: bool,
    /// Continues "Argument #1 ($name) ".
    pub message: String,
}

impl Invalid {
    #[cold]
    pub fn value(argument: &'static str, message: impl Into<String>) -> Self {
        Self { argument, wrong_type: false, message: message.into() }
    }

    #[cold]
    pub fn wrong_type(argument: &'static str, expected: &str, given: &str) -> Self {
        Self { argument, wrong_type: true, message: format!("must be of type {expected}, {given} given") }
    }

    /// Lays the fault at another parameter.
    pub fn of(self, argument: &'static str) -> Self {
        Self { argument, ..self }
    }

    /// Says where in the argument the fault lies.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        let gap = if self.message.starts_with('[') && place.to_string().ends_with(']') { "" } else { " " };
        Self { message: format!("{place}{gap}{}", self.message), ..self }
    }
}

/// Quotes a user's text for a message, cut to a readable length.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    const LIMIT: usize = 120;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(LIMIT)]).replace('\0', "\\0");
    format!("\"{shown}{}\"", if text.len() > LIMIT { "..." } else { "" })
}
