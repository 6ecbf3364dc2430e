<?php

namespace OpenCL;

/** Turns text into a model's token ids and back, as Hugging Face's transformers does. All text is UTF-8. */
final class Tokenizer
{
    /**
     * Reads a `tokenizer.json`, or BERT's `vocab.txt`, with the `tokenizer_config.json` and `chat_template.jinja` that
     * lie beside it. A worker keeps the result until one of the files changes.
     */
    public static function load(string $path): Tokenizer
    {
    }

    /**
     * The ids of a text, or of a pair of texts.
     *
     * @param bool $special Whether to add the tokens that the model wants around them, such as `[CLS]`.
     * @param int|null $maxLength Cuts the text to fit, and of a pair the longer one first.
     * @return list<int>
     */
    public function encode(string $text, ?string $pair = null, bool $special = true, ?int $maxLength = null): array
    {
    }

    /**
     * Encodes many texts into `Int64` arrays of `[texts, tokens]`, padded to the longest.
     *
     * @param array<string> $texts
     * @param array<string>|null $pairs
     * @return array{input_ids: NDArray, attention_mask: NDArray, token_type_ids: NDArray}
     */
    public function encodeBatch(array $texts, ?array $pairs = null, ?int $maxLength = null): array
    {
    }

    /**
     * The text of ids. An unfinished character gives U+FFFD, and an id past the vocabulary gives nothing.
     *
     * @param array<int> $ids
     * @param bool $special Whether to keep special tokens.
     */
    public function decode(array $ids, bool $special = false): string
    {
    }

    /**
     * The prompt for a chat, whose messages each have a `role` and a `content`. Where a message spells a special token,
     * an invisible U+2060 keeps it text.
     *
     * @param array<array<string, mixed>> $messages
     * @param bool $addGenerationPrompt Whether to end with the start of the model's answer.
     */
    public function applyChatTemplate(array $messages, bool $addGenerationPrompt = true): string
    {
    }

    /**
     * The ids of what `applyChatTemplate()` gives.
     *
     * @param array<array<string, mixed>> $messages
     * @return list<int>
     */
    public function encodeChat(array $messages, bool $addGenerationPrompt = true): array
    {
    }
}
