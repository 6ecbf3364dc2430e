<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\Weights;
use OpenCL\NDArray;

/** A language model of the Llama family: it scores each token as the next of a text. */
final class Model
{
    /** A long prompt is read in pieces of this many tokens, which bounds the memory of a pass. */
    private const PIECE = 512;

    private readonly NDArray $embeddings;
    /** @var list<array{Attention, FeedForward}> */
    private readonly array $layers;
    private readonly Closure $norm;
    private readonly Closure $head;

    /** @param DType $dtype the type to compute in; the weights may be narrower */
    public function __construct(public readonly Settings $settings, Weights $weights, private readonly DType $dtype)
    {
        $parts = new Parts($settings, $weights, $dtype);
        $this->embeddings = $parts->array('model.embed_tokens.weight', [$settings->vocabulary, $settings->width]);
        $layers = [];
        for ($layer = 0; $layer < $settings->layers; $layer++) {
            $layers[] = [new Attention($settings, $parts, $layer), new FeedForward($settings, $parts, $layer)];
        }
        $this->layers = $layers;
        $this->norm = $parts->norm('model.norm', $settings->width);
        // As in transformers, a head that is stored wins over tying.
        $isTied = $settings->tiedEmbeddings && !$weights->has('lm_head.weight');
        $head = $isTied ? 'model.embed_tokens' : 'lm_head';
        $this->head = $parts->linear($head, $settings->width, $settings->vocabulary);
    }

    /** With no `$dtype` the weights stay as they are stored, and all is computed in Float32. */
    public static function load(ModelFiles $files, Settings $settings, ?DType $dtype = null): self
    {
        return new self($settings, Weights::load($files, $dtype), $dtype ?? DType::Float32);
    }

    /**
     * The Float32 scores of the token after `$ids`. Only the ids that the cache lacks are read, and it then has all.
     *
     * @param non-empty-list<int> $ids the whole text so far
     */
    public function logits(array $ids, Cache $cache): NDArray
    {
        $cache->keepPrefixOf($ids);
        foreach (array_chunk(array_slice($ids, $cache->length()), self::PIECE) as $piece) {
            $states = $this->read($piece, $cache);
        }
        $last = ($this->norm)($states['-1:']);
        return ($this->head)($last)->flatten()->astype(DType::Float32);
    }

    /** @param list<int> $ids */
    private function read(array $ids, Cache $cache): NDArray
    {
        $rotate = $this->settings->rotary->at($cache->length(), count($ids));
        $x = $this->embeddings->take($ids, axis: 0)->astype($this->dtype);
        foreach ($this->layers as [$attention, $feedForward]) {
            $x += $attention($x, $rotate, $cache);
            $x += $feedForward($x);
        }
        $x = $x->eval();
        $cache->commit($ids);
        return $x;
    }
}
