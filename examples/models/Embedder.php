<?php

declare(strict_types=1);

namespace Models;

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;

require_once __DIR__ . '/Bert.php';
require_once __DIR__ . '/Hub.php';
require_once __DIR__ . '/WordPiece.php';

/** Turns texts into vectors, with a BERT-shaped model of sentence-transformers. */
final class Embedder
{
    private const FILES = [
        'config.json', 'sentence_bert_config.json', 'tokenizer_config.json', 'vocab.txt', 'model.safetensors',
    ];
    private const BATCH = 32;

    public function __construct(public readonly WordPiece $tokenizer, public readonly Bert $bert)
    {
    }

    /** The weights and the vocabulary stay on the device for the worker's later requests. */
    public static function load(string $model, DType $dtype = DType::Float32): self
    {
        $folder = realpath(Hub::folder($model, self::FILES));
        $key = "$folder as $dtype->name at " . filemtime("$folder/model.safetensors");
        $weights = Context::default()->remember("weights of $key", fn (): array => array_map(
            fn (NDArray $weight): NDArray => $weight->astype($dtype),
            NDArray::loadAll("$folder/model.safetensors", map: true),
        ));
        $vocabulary = Context::default()->remember("vocabulary of $key", function () use ($folder): NDArray {
            $table = Vocabulary::of(file("$folder/vocab.txt", FILE_IGNORE_NEW_LINES))->table;
            return NDArray::fromBytes($table, DType::UInt8, [strlen($table)]);
        });
        $tokenizer = new WordPiece(
            new Vocabulary($vocabulary->toBytes()),
            maxTokens: Hub::json("$folder/sentence_bert_config.json")['max_seq_length'],
            uncased: Hub::json("$folder/tokenizer_config.json")['do_lower_case'] ?? true,
        );
        return new self($tokenizer, new Bert(Hub::json("$folder/config.json"), $weights, $dtype));
    }

    /**
     * @param non-empty-list<string> $texts
     * @param (callable(int): void)|null $progress hears how many texts each batch has finished
     * @return NDArray a row of length 1 for each text
     */
    public function embed(array $texts, ?callable $progress = null): NDArray
    {
        // Texts of like length share a batch, so that little work goes into padding.
        $tokens = array_map($this->tokenizer->encode(...), $texts);
        uasort($tokens, fn (array $a, array $b): int => count($a) <=> count($b));
        $batches = [];
        foreach (array_chunk($tokens, self::BATCH) as $batch) {
            $batches[] = $this->bert->embed($batch)->eval();
            if ($progress) {
                Context::default()->finish();
                $progress(count($batch));
            }
        }
        $places = array_flip(array_keys($tokens));
        ksort($places);
        return NDArray::concat($batches)->take($places, axis: 0);
    }
}
