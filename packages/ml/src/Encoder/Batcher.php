<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use Closure;
use Generator;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use OpenCL\Tokenizer;
use Stringable;
use TypeError;
use ValueError;

/** Feeds any number of texts to an encoder, as batches of tokens. */
final class Batcher
{
    /** The most texts that are in memory at once, and the most tokens that they may come to. */
    private const GROUP = 2048;
    private const GROUP_TOKENS = 1 << 20;
    /** The most tokens in a batch, padding included. */
    private const BATCH_TOKENS = 4096;
    /** The most tokens of a text where the model sets no limit. transformers writes a huge number for that. */
    private const DEFAULT_TOKENS = 512;
    private const NO_LIMIT = 1e9;

    public readonly Tokenizer $tokenizer;
    private readonly int $maxTokens;
    private readonly bool $hasTokenTypes;
    private readonly bool $lowercases;

    /** @param array<mixed> $module the model's sentence_bert_config.json */
    public function __construct(ModelFiles $files, private readonly InputForm $form, array $module = [])
    {
        $config = $files->optionalJson('tokenizer_config.json');
        if (($config['padding_side'] ?? 'right') !== 'right') {
            throw new ModelException("$files->name sets padding_side to left, which is not supported");
        }
        $isTokenList = !$files->has('tokenizer.json') && $files->has('vocab.txt');
        $this->tokenizer = Tokenizer::load($files->path($isTokenList ? 'vocab.txt' : 'tokenizer.json'));
        $limit = min($module['max_seq_length'] ?? $config['model_max_length'] ?? INF, $form->maxTokens ?? INF);
        $this->maxTokens = $limit < self::NO_LIMIT ? (int) $limit : self::DEFAULT_TOKENS;
        $this->lowercases = $module['do_lower_case'] ?? false;

        // A model that takes the types of tokens does not get them from every tokenizer.
        $inputs = $config['model_input_names'] ?? ['token_type_ids'];
        $this->hasTokenTypes = $form->hasTokenTypes && in_array('token_type_ids', $inputs, true);
    }

    /**
     * @param iterable<string|Stringable> $texts
     * @param Closure(array<string, NDArray>): NDArray $model gives a row for each text of a batch
     * @param string $prompt goes before each text
     * @param string|null $query makes a pair with each text, as the first of the two
     * @return NDArray|null the rows in the order of the texts, or null if there are none
     */
    public function run(iterable $texts, Closure $model, string $prompt = '', ?string $query = null): ?NDArray
    {
        $query = $query === null ? null : $this->prepare($query, $prompt, 'The query');
        $results = [];
        foreach ($this->groups($texts, $query === null ? $prompt : '') as $group) {
            $results[] = $this->runGroup($group, $model, $query);
        }
        return $results ? NDArray::concat($results) : null;
    }

    /**
     * @param iterable<mixed> $texts
     * @return Generator<non-empty-list<string>>
     */
    private function groups(iterable $texts, string $prompt): Generator
    {
        $size = min(self::GROUP, max(1, intdiv(self::GROUP_TOKENS, $this->maxTokens)));
        $group = [];
        foreach ($texts as $key => $text) {
            $group[] = $this->prepare($text, $prompt, 'The text ' . json_encode($key));
            if (count($group) === $size) {
                yield array_splice($group, 0);
            }
        }
        if ($group) {
            yield $group;
        }
    }

    /** @param string $subject names the text in an error */
    private function prepare(mixed $text, string $prompt, string $subject): string
    {
        if (!is_string($text) && !$text instanceof Stringable) {
            throw new TypeError("$subject must be a string, " . get_debug_type($text) . ' given');
        }
        $text = $prompt . $text;
        if (!preg_match('//u', $text)) {
            throw new ValueError("$subject is not valid UTF-8");
        }
        return $this->lowercases ? mb_strtolower($text, 'UTF-8') : $text;
    }

    /**
     * @param non-empty-list<string> $texts
     * @param Closure(array<string, NDArray>): NDArray $model
     */
    private function runGroup(array $texts, Closure $model, ?string $query): NDArray
    {
        $tokens = $this->encode($texts, $query);
        // Texts of like length share a batch, so that little work goes into padding.
        $lengths = $tokens['attention_mask']->sum(axis: 1)->toArray();
        arsort($lengths);
        $order = array_keys($lengths);

        $results = [];
        for ($done = 0; $done < count($order); $done += count($batch)) {
            $longest = $lengths[$order[$done]];
            $batch = array_slice($order, $done, max(1, intdiv(self::BATCH_TOKENS, max(1, $longest))));
            if (!$this->form->allowsPadding) {
                $batch = array_filter($batch, fn (int $row): bool => $lengths[$row] === $longest);
            }
            $pick = fn (NDArray $all): NDArray => $all[":, :$longest"]->take($batch, axis: 0)->eval();
            $results[] = $model(array_map($pick, $tokens))->eval();
        }
        $rows = array_flip($order);
        ksort($rows);
        return NDArray::concat($results)->take($rows, axis: 0)->eval();
    }

    /**
     * @param non-empty-list<string> $texts
     * @return array<string, NDArray>
     */
    private function encode(array $texts, ?string $query): array
    {
        $pairs = $query === null ? [$texts] : [array_fill(0, count($texts), $query), $texts];
        $tokens = $this->tokenizer->encodeBatch(...$pairs, maxLength: $this->maxTokens);
        if (!$this->hasTokenTypes) {
            unset($tokens['token_type_ids']);
        }
        return $tokens;
    }
}
