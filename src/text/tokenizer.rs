//! A loaded tokenizer.

use super::chat_template::ChatTemplate;
use super::definition::{Config, Files, definition};
use anyhow::{Result, anyhow};
use tokenizers::{DecodeOptions, EncodeOptions, Encoding, TruncationDirection, TruncationParams};

/// U+2060, which has no width and no meaning.
const WORD_JOINER: char = '\u{2060}';

pub struct Tokenizer {
    pipeline: tokenizers::Tokenizer,
    /// The texts of the special tokens, such as `[CLS]` or `<|im_start|>`.
    special_tokens: Vec<String>,
    padding_id: u32,
    pads_left: bool,
    truncates_left: bool,
    /// A template that is missing or broken is an error only for those who chat.
    chat_template: Result<ChatTemplate>,
}

/// Encoded texts, padded to one length. Each list holds the rows one after the other.
pub struct Batch {
    pub length: usize,
    pub ids: Vec<i64>,
    pub attention_mask: Vec<i64>,
    pub type_ids: Vec<i64>,
}

impl Tokenizer {
    pub fn new(files: &Files) -> Result<Self> {
        let config = Config::parse(files.config.as_deref())?;
        let pipeline = tokenizers::from_str(&definition(files, &config)?).map_err(|error| anyhow!(error))?;
        let added_tokens = pipeline.get_added_vocabulary().get_added_tokens_decoder();
        let special_tokens = added_tokens.filter(|(_, token)| token.special).map(|(_, token)| token.content).collect();
        let configured_padding = pipeline.token_to_id(config.token("pad_token").unwrap_or("[PAD]"));
        let stored_padding = pipeline.get_padding().map(|padding| padding.pad_id);
        Ok(Self {
            special_tokens,
            padding_id: configured_padding.or(stored_padding).unwrap_or(0),
            pads_left: config.is("padding_side", "left"),
            truncates_left: config.is("truncation_side", "left"),
            chat_template: ChatTemplate::new(files.chat_template.as_deref(), &config),
            pipeline,
        })
    }

    /// Returns how many tokens the model wants around a text, or around a pair.
    pub fn special_count(&self, is_pair: bool) -> usize {
        let processor = self.pipeline.get_post_processor();
        if is_pair { processor.pair().n_special() } else { processor.single().n_special() }
    }

    /// Encodes a text or a pair. As in transformers, the padding and truncation stored in the file do not apply.
    pub fn encode(&self, text: &str, pair: Option<&str>, special: bool, max_length: Option<usize>) -> Result<Encoding> {
        let mut options = EncodeOptions::default().with_add_special_tokens(special);
        options = options.without_padding().without_truncation();
        if let Some(max_length) = max_length {
            let side = if self.truncates_left { TruncationDirection::Left } else { TruncationDirection::Right };
            options = options.with_truncation(TruncationParams::new(max_length).with_direction(side));
        }
        let job = match pair {
            Some(pair) => self.pipeline.encode((text, pair), &options),
            None => self.pipeline.encode(text, &options),
        };
        let mut encodings = job.wait().map_err(|error| anyhow!(error))?;
        Ok(encodings.swap_remove(0))
    }

    /// Pads encodings to the length of the longest.
    pub fn pad(&self, encodings: &[Encoding]) -> Batch {
        let length = encodings.iter().map(Encoding::len).max().unwrap_or(0);
        let size = encodings.len() * length;
        let ids = vec![self.padding_id.into(); size];
        let mut batch = Batch { length, ids, attention_mask: vec![0; size], type_ids: vec![0; size] };
        for (row, encoding) in encodings.iter().enumerate() {
            let left_padding = if self.pads_left { length - encoding.len() } else { 0 };
            for (column, id) in encoding.ids().iter().enumerate() {
                let at = row * length + left_padding + column;
                batch.ids[at] = (*id).into();
                batch.attention_mask[at] = 1;
                batch.type_ids[at] = encoding.type_ids().map_or(0, |type_ids| type_ids[column].into());
            }
        }
        batch
    }

    pub fn decode(&self, ids: &[u32], special: bool) -> Result<String> {
        let options = DecodeOptions::default().with_skip_special_tokens(!special);
        self.pipeline.decode(ids, &options).map_err(|error| anyhow!(error))
    }

    /// Puts an invisible character into each special token that `text` spells, so that it is encoded as text. Without
    /// that, a user could end their own message and begin one from the system.
    pub fn as_plain_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for token in &self.special_tokens {
            let Some((second_character, _)) = token.char_indices().nth(1) else { continue };
            if text.contains(token) {
                let mut broken = token.clone();
                broken.insert(second_character, WORD_JOINER);
                text = text.replace(token, &broken);
            }
        }
        text
    }

    /// Renders the chat template. The strings in `messages` must have passed through `as_plain_text`.
    pub fn chat_prompt(&self, messages: minijinja::Value, add_generation_prompt: bool) -> Result<String> {
        let template = self.chat_template.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        template.render(messages, add_generation_prompt)
    }
}
