//! Reads a tokenizer's files into the one JSON text that the `tokenizers` crate takes.

use anyhow::{Context, Result, bail};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// The contents of a tokenizer's files.
pub struct Files {
    /// `tokenizer.json`, or BERT's `vocab.txt`.
    pub vocabulary: String,
    /// Whether `vocabulary` is a `vocab.txt`, with one token on each line.
    pub is_token_list: bool,
    /// `tokenizer_config.json`.
    pub config: Option<String>,
    /// `chat_template.jinja`.
    pub chat_template: Option<String>,
}

/// The settings of `tokenizer_config.json`.
pub(super) struct Config(pub Map<String, Value>);

impl Config {
    pub fn parse(text: Option<&str>) -> Result<Self> {
        let settings = serde_json::from_str(text.unwrap_or("{}"));
        Ok(Self(settings.context("its tokenizer_config.json holds no JSON object")?))
    }

    /// Returns the text of the token that has a role, such as `eos_token`.
    pub fn token(&self, role: &str) -> Option<&str> {
        let token = self.0.get(role)?;
        token.get("content").unwrap_or(token).as_str()
    }

    pub fn is(&self, setting: &str, value: &str) -> bool {
        self.0.get(setting).is_some_and(|set| set == value)
    }
}

/// The settings that transformers writes over those of `tokenizer.json`: the stage, its type, the setting's name in
/// `tokenizer_config.json`, and its name in the stage.
const OVERRIDES: [(&str, &str, &str, &str); 4] = [
    ("normalizer", "BertNormalizer", "do_lower_case", "lowercase"),
    ("normalizer", "BertNormalizer", "strip_accents", "strip_accents"),
    ("normalizer", "BertNormalizer", "tokenize_chinese_chars", "handle_chinese_chars"),
    ("pre_tokenizer", "ByteLevel", "add_prefix_space", "add_prefix_space"),
];

/// Returns the text of a `tokenizer.json` that has the settings of `config`.
pub(super) fn definition(files: &Files, config: &Config) -> Result<String> {
    if files.is_token_list {
        let word_piece = word_piece(&files.vocabulary, config)?;
        return with_overrides(&word_piece.to_string(), config);
    }
    with_overrides(&files.vocabulary, config)
}

fn with_overrides(definition: &str, config: &Config) -> Result<String> {
    // The stages stay unparsed, since the model's vocabulary may take many megabytes.
    let mut stages: BTreeMap<String, Box<RawValue>> =
        serde_json::from_str(definition).context("it holds no JSON object")?;
    for (stage_name, stage_type, setting, field) in OVERRIDES {
        let (Some(raw_stage), Some(value)) = (stages.get_mut(stage_name), config.0.get(setting)) else { continue };
        let mut stage: Value = serde_json::from_str(raw_stage.get())?;
        if stage["type"] == stage_type && value.is_boolean() {
            stage[field] = value.clone();
            *raw_stage = to_raw_value(&stage)?;
        }
    }
    Ok(serde_json::to_string(&stages)?)
}

/// Describes BERT's tokenizer for the lines of a `vocab.txt`.
fn word_piece(lines: &str, config: &Config) -> Result<Value> {
    let vocabulary: Map<_, _> = lines.lines().zip(0..).map(|(token, id)| (token.to_owned(), json!(id))).collect();
    let token = |role, usual| config.token(role).unwrap_or(usual);
    let unknown = token("unk_token", "[UNK]");
    let start = token("cls_token", "[CLS]");
    let separator = token("sep_token", "[SEP]");
    for needed in [unknown, start, separator] {
        if !vocabulary.contains_key(needed) {
            bail!("it has no line {needed}, which BERT's vocab.txt must have");
        }
    }

    let mut added_tokens = Vec::new();
    for special in [token("pad_token", "[PAD]"), unknown, start, separator, token("mask_token", "[MASK]")] {
        let Some(id) = vocabulary.get(special) else { continue };
        added_tokens.push(json!({
            "id": id, "content": special, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        }));
    }
    Ok(json!({
        "version": "1.0",
        "added_tokens": added_tokens,
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": [start, vocabulary[start]], "sep": [separator, vocabulary[separator]],
        },
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": true},
        "model": {
            "type": "WordPiece",
            "unk_token": unknown, "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    }))
}
