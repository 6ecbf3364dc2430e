<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\DType;
use OpenCL\ML\Embedding\Head;
use OpenCL\ML\Embedding\Recipe;
use OpenCL\ML\Encoder\Batcher;
use OpenCL\ML\Encoder\Encoder;
use OpenCL\ML\Encoder\OnnxEncoder;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use Stringable;

/** Turns texts into vectors, such that texts of like meaning lie near each other. */
final class Embedder
{
    /** The length of each vector. */
    public readonly int $dimensions;

    private function __construct(
        private readonly Recipe $recipe,
        private readonly Batcher $batcher,
        private readonly Encoder|OnnxEncoder $encoder,
        private readonly Head $head,
    ) {
        $this->dimensions = $head->dimensions;
    }

    /**
     * @param string $model a folder, or a name on Hugging Face
     * @param string|null $revision a branch, tag or commit on the hub
     * @param DType|null $dtype the type that the encoder computes in; `Float32` if null
     */
    public static function load(string $model, ?string $revision = null, ?DType $dtype = null): self
    {
        $files = ModelFiles::open($model, $revision);
        $recipe = new Recipe($files);
        $kind = $recipe->general['model_type'] ?? 'SentenceTransformer';
        if ($kind !== 'SentenceTransformer') {
            throw new ModelException("$model is a $kind, and not a model that gives a text one dense vector");
        }
        // Where the model lists no modules, an export that pools by itself knows best how.
        $outputs = ($recipe->modules ? [] : OnnxEncoder::TEXT_VECTORS) + OnnxEncoder::TOKEN_VECTORS;
        $encoder = OnnxEncoder::loadIfNeeded($files, $dtype, $outputs) ?? Encoder::load($files, $dtype);
        $batcher = new Batcher($files, $encoder->inputForm, $recipe->transformer);
        return new self($recipe, $batcher, $encoder, new Head($files, $recipe, $encoder->width));
    }

    /**
     * Embeds the texts that are searched, after the model's prompt for documents. A long text is cut to fit.
     *
     * @param iterable<string|Stringable> $texts
     * @return NDArray a `Float32` row for each text
     */
    public function embed(iterable $texts): NDArray
    {
        return $this->embedAfter($this->recipe->prompt('document', 'passage', 'corpus'), $texts);
    }

    /** Embeds what is searched for, after the model's prompt for queries. */
    public function embedQuery(string $text): NDArray
    {
        return $this->embedAfter($this->recipe->prompt('query'), [$text])[0];
    }

    /** @param iterable<string|Stringable> $texts */
    private function embedAfter(string $prompt, iterable $texts): NDArray
    {
        // Of the tokens that the prompt has by itself, the last is the one that ends a text.
        $skipsPrompt = $prompt !== '' && !$this->head->pooling->includesPrompt;
        $skipped = $skipsPrompt ? count($this->batcher->tokenizer->encode($prompt)) - 1 : 0;

        $embedBatch = function (array $tokens) use ($skipped): NDArray {
            $tokenVectors = $this->encoder->forward($tokens);
            return $this->head->apply($tokenVectors, $tokens['attention_mask'], $skipped);
        };
        return $this->batcher->run($texts, $embedBatch, $prompt)
            ?? NDArray::zeros([0, $this->dimensions], DType::Float32);
    }
}
