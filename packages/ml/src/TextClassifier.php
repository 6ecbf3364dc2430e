<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Closure;
use OpenCL\DType;
use OpenCL\ML\Encoder\SequenceClassifier;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use OpenCL\NN;
use Stringable;

/** Gives a text the probability of each label that a model knows, such as POSITIVE and NEGATIVE. */
final class TextClassifier
{
    /**
     * @param list<string> $labels
     * @param Closure(NDArray): NDArray $activate
     */
    private function __construct(
        public readonly array $labels,
        private readonly SequenceClassifier $classifier,
        private readonly Closure $activate,
    ) {
    }

    /** The arguments are those of `Embedder::load()`. */
    public static function load(string $model, ?string $revision = null, ?DType $dtype = null): self
    {
        $files = ModelFiles::open($model, $revision);
        $classifier = new SequenceClassifier($files, $dtype);
        $config = $files->optionalJson('config.json');
        $label = fn (int $id): string => (string) ($config['id2label'][$id] ?? "LABEL_$id");
        $labels = array_map($label, range(0, $classifier->labelCount - 1));
        if (array_unique($labels) !== $labels) {
            throw new ModelException("The id2label of $model gives two labels the same name");
        }

        $problem = $config['problem_type'] ?? null;
        $activate = match (true) {
            $problem === 'regression' => Activation::named('identity', $model),
            $problem === 'multi_label_classification', count($labels) === 1 => Activation::named('sigmoid', $model),
            default => NN::softmax(...),
        };
        return new self($labels, $classifier, $activate);
    }

    /**
     * @param array<string|Stringable> $texts
     * @return list<array<string, float>> for each text, label => probability, with the likeliest first
     */
    public function classify(array $texts): array
    {
        $results = [];
        foreach (($this->activate)($this->classifier->logits($texts))->toArray() as $probabilities) {
            $result = array_combine($this->labels, $probabilities);
            arsort($result);
            $results[] = $result;
        }
        return $results;
    }
}
