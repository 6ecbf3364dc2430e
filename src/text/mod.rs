//! Turns text into a model's tokens and back, as Hugging Face's transformers does. It may use `os`.

mod chat_template;
mod definition;
mod tokenizer;

pub use definition::Files;
pub use tokenizer::Tokenizer;
