<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Generator;
use LengthException;
use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use ValueError;

/** Continues a prompt token by token. It keeps its cache, so a prompt that begins like the last costs only the rest. */
final class Writer
{
    private readonly Cache $cache;

    public function __construct(private readonly Model $model, private readonly GenerationSettings $generation)
    {
        $this->cache = new Cache();
    }

    public static function load(ModelFiles $files, ?DType $dtype = null): self
    {
        // The settings come first, so that a model is refused before its weights are fetched.
        $settings = new Settings($files->json('config.json'), $files->name);
        $generation = GenerationSettings::load($files);
        return new self(Model::load($files, $settings, $dtype), $generation);
    }

    /**
     * Checks its arguments at once, and computes each token when it is asked for.
     *
     * @param list<int> $prompt
     * @return Generator<int, int, mixed, bool> the new ids; returns whether the model ended the text itself
     */
    public function write(
        array $prompt,
        int $maxTokens,
        float $temperature = 0.0,
        float $topP = 1.0,
        ?int $seed = null,
    ): Generator {
        if ($maxTokens < 1) {
            throw new ValueError("maxTokens must be at least 1, $maxTokens given");
        }
        if ($prompt === []) {
            throw new ValueError('The prompt has no tokens');
        }
        $settings = $this->model->settings;
        $length = count($prompt);
        $room = $settings->contextLength - $length;
        if ($room < 1) {
            throw new LengthException(
                "The prompt has $length tokens, but $settings->model holds $settings->contextLength, with the reply",
            );
        }
        $sampler = new Sampler($this->generation, $temperature, $topP, $seed);
        return $this->tokens($prompt, min($maxTokens, $room), $sampler);
    }

    /**
     * @param non-empty-list<int> $ids
     * @return Generator<int, int, mixed, bool>
     */
    private function tokens(array $ids, int $count, Sampler $sampler): Generator
    {
        for ($step = 0; $step < $count; $step++) {
            // Each step passes all ids, since another reply may have used the cache in between.
            $id = $sampler->choose($this->model->logits($ids, $this->cache), $ids);
            if (in_array($id, $this->generation->endIds, true)) {
                return true;
            }
            $ids[] = $id;
            yield $id;
        }
        return false;
    }
}
