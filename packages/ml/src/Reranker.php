<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Closure;
use OpenCL\DType;
use OpenCL\ML\Embedding\Recipe;
use OpenCL\ML\Encoder\SequenceClassifier;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use Stringable;

/** Scores how well texts answer a query. It reads each together with the query, so it is slower than an embedder. */
final class Reranker
{
    /** @param Closure(NDArray): NDArray $activate */
    private function __construct(
        private readonly SequenceClassifier $classifier,
        private readonly Closure $activate,
        private readonly string $prompt,
    ) {
    }

    /** The arguments are those of `Embedder::load()`. */
    public static function load(string $model, ?string $revision = null, ?DType $dtype = null): self
    {
        $files = ModelFiles::open($model, $revision);
        $recipe = new Recipe($files);
        $classifier = new SequenceClassifier($files, $dtype, $recipe->transformer);
        if ($recipe->modules) {
            throw new ModelException("$model has the module {$recipe->modules[0][0]}, which is not supported");
        }
        if ($classifier->labelCount !== 1) {
            throw new ModelException("$model has $classifier->labelCount labels, and a reranker has one");
        }

        // Each generation of sentence-transformers has stored this setting in another place.
        $config = $files->optionalJson('config.json');
        $activation = $recipe->general['activation_fn']
            ?? $config['sentence_transformers']['activation_fn']
            ?? $config['sbert_ce_default_activation_function']
            ?? 'sigmoid';
        return new self($classifier, Activation::named($activation, $model), $recipe->prompt());
    }

    /**
     * @param array<string|Stringable> $texts
     * @return list<float> in the order of the texts; a better answer has a higher score
     */
    public function score(string $query, array $texts): array
    {
        $logits = $this->classifier->logits($texts, $this->prompt, $query);
        return ($this->activate)($logits[':, 0'])->toArray();
    }
}
