//! The class `OpenCL\Tokenizer`.

use super::ndarray::int64_matrix;
use super::tokenizer_files;
use crate::php::bridge::*;
use crate::text;
use crate::types::{Input, Invalid, Number};
use minijinja::Value as TemplateValue;
use std::rc::Rc;
use std::sync::Arc;

/// How deep the arrays of a chat's messages may nest, and how many values they may hold.
const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 1_000_000;

/// The payload of an `OpenCL\Tokenizer`.
pub struct Tokenizer(Arc<text::Tokenizer>);

impl Class for Tokenizer {
    class!("Tokenizer", made by "OpenCL\\Tokenizer::load()");
}

pub fn register(startup: &Startup) {
    startup.class::<Tokenizer>(&[METHODS], &[], &[]);
}

/// Words an error of `text` as an exception. `action` completes "Cannot".
fn cannot(action: &str, error: anyhow::Error) -> Failure {
    Failure::Exception(format!("Cannot {action}: {error:#}"))
}

fn utf8<'a>(argument: &'static str, bytes: &'a [u8]) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let message = format!("must be valid UTF-8, and byte {} is not", error.valid_up_to());
        Invalid::value(argument, message).into()
    })
}

fn strings<'a>(argument: &'static str, array: Array<'a>) -> Result<Vec<&'a str>> {
    array.convert(argument, |_, value| utf8("", value.expect_bytes()?))
}

impl Tokenizer {
    fn encode(
        &self,
        text: &str,
        pair: Option<&str>,
        special: bool,
        max_length: Option<usize>,
    ) -> Result<tokenizers::Encoding> {
        let special_count = if special { self.0.special_count(pair.is_some()) } else { 0 };
        if max_length.is_some_and(|max_length| max_length <= special_count) {
            let message = format!("must be greater than {special_count}, to leave room for text");
            return Err(Invalid::value("maxLength", message).into());
        }
        self.0.encode(text, pair, special, max_length).map_err(|error| cannot("encode the text", error))
    }

    /// Converts a part of a message for the chat template. `count` is the number of values so far.
    fn template_value(&self, value: ValueRef, depth: usize, count: &mut usize) -> Result<TemplateValue> {
        *count += 1;
        if depth > MAX_DEPTH || *count > MAX_VALUES {
            let message = format!("must not nest deeper than {MAX_DEPTH} levels, or pass {MAX_VALUES} values");
            return Err(Invalid::value("", message).into());
        }
        let plain_text = |bytes| Ok(TemplateValue::from(self.0.as_plain_text(utf8("", bytes)?)));
        if let Some(bytes) = value.bytes() {
            return plain_text(bytes);
        }
        let Some(array) = value.array() else {
            return match value.number() {
                Some(Number::Bool(truth)) => Ok(truth.into()),
                Some(Number::Int(int)) => Ok(int.into()),
                Some(Number::Float(float)) => Ok(float.into()),
                None if value.is_null() => Ok(().into()),
                None => Err(value.type_error("array|string|int|float|bool|null")),
            };
        };
        if array.is_list() {
            return array.convert("", |_, item| self.template_value(item, depth + 1, count));
        }
        let entries: Vec<_> = array.convert("", |key, item| {
            let key = match key {
                Key::Int(int) => int.into(),
                Key::Text(name) => plain_text(name)?,
            };
            Ok((key, self.template_value(item, depth + 1, count)?))
        })?;
        Ok(TemplateValue::from_pairs(entries))
    }

    fn chat_prompt(&self, messages: Array, add_generation_prompt: bool) -> Result<String> {
        if messages.len() == 0 {
            return Err(Invalid::value("messages", "must not be empty").into());
        }
        let mut count = 0;
        let messages = messages.convert("messages", |_, message| {
            // A template prints what is missing as nothing, so a misspelled key would drop the message in silence.
            let fields = message.expect_array()?;
            let has_role = fields.get("role").and_then(ValueRef::bytes).is_some();
            let has_content = fields.get("content").or(fields.get("tool_calls")).is_some();
            if !has_role || !has_content {
                return Err(Invalid::value("", "must have the keys \"role\" and \"content\"").into());
            }
            self.template_value(message, 1, &mut count)
        })?;
        self.0.chat_prompt(messages, add_generation_prompt).map_err(|error| cannot("apply the chat template", error))
    }
}

fn id_list(encoding: &tokenizers::Encoding) -> Vec<i64> {
    encoding.ids().iter().map(|id| i64::from(*id)).collect()
}

callables! {
    METHODS, Throw;

    fn load(path: &[u8]) -> Object<Tokenizer> {
        let local_path = stream::local_path(path).ok_or_else(|| Invalid::value("path", "must name a local file"))?;
        let action = format!("load {}", String::from_utf8_lossy(path));
        let tokenizer = tokenizer_files::load(local_path).map_err(|error| cannot(&action, error))?;
        Ok(Object::of(Tokenizer(tokenizer)))
    }

    fn encode[this: Rc<Tokenizer>](
        text: &[u8],
        pair: Option<&[u8]> = null,
        special: bool = true,
        maxLength: Option<usize> = null
    ) -> Vec<i64> {
        let text = utf8("text", text)?;
        let pair = pair.map(|pair| utf8("pair", pair)).transpose()?;
        Ok(id_list(&this.encode(text, pair, special, maxLength)?))
    }

    fn encodeBatch[this: Rc<Tokenizer>](
        texts: Array,
        pairs: Option<Array> = null,
        maxLength: Option<usize> = null
    ) -> ArrayValue {
        let texts = strings("texts", texts)?;
        let pairs = pairs.map(|pairs| strings("pairs", pairs)).transpose()?;
        if let Some(pairs) = pairs.as_ref().filter(|pairs| pairs.len() != texts.len()) {
            let message = format!("must have one for each of the {} texts, {} given", texts.len(), pairs.len());
            return Err(Invalid::value("pairs", message).into());
        }
        let mut encodings = Vec::new();
        for (row, text) in texts.iter().enumerate() {
            let pair = pairs.as_ref().map(|pairs| pairs[row]);
            encodings.push(this.encode(text, pair, true, maxLength)?);
        }
        // One long text among many short ones is mostly padding.
        let longest = encodings.iter().map(tokenizers::Encoding::len).max().unwrap_or(0);
        check_memory_limit(texts.len().saturating_mul(longest).saturating_mul(3 * size_of::<i64>()))?;

        let batch = this.0.pad(&encodings);
        let matrix = |values: &[i64]| int64_matrix([texts.len(), batch.length], values);
        let arrays = [
            ("input_ids", matrix(&batch.ids)?),
            ("attention_mask", matrix(&batch.attention_mask)?),
            ("token_type_ids", matrix(&batch.type_ids)?),
        ];
        Value::map(arrays).map(ArrayValue)
    }

    fn decode[this: Rc<Tokenizer>](ids: Array, special: bool = false) -> String {
        let ids: Vec<u32> = ids.convert("ids", |_, id| {
            let id = id.expect_int()?;
            Ok(u32::try_from(id).map_err(|_| Invalid::value("", format!("must be a token's id, {id} given")))?)
        })?;
        this.0.decode(&ids, special).map_err(|error| cannot("decode the ids", error))
    }

    fn applyChatTemplate[this: Rc<Tokenizer>](messages: Array, addGenerationPrompt: bool = true) -> String {
        this.chat_prompt(messages, addGenerationPrompt)
    }

    fn encodeChat[this: Rc<Tokenizer>](messages: Array, addGenerationPrompt: bool = true) -> Vec<i64> {
        let prompt = this.chat_prompt(messages, addGenerationPrompt)?;
        // The template has written the special tokens that the model wants.
        Ok(id_list(&this.encode(&prompt, None, false, None)?))
    }
}
