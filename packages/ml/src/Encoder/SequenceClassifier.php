<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use OpenCL\DType;
use OpenCL\ML\Activation;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use OpenCL\NN;

/** An encoder with a head that gives a text, or a pair of texts, one logit for each label. */
final class SequenceClassifier
{
    public readonly int $labelCount;

    private readonly Encoder|OnnxEncoder $encoder;
    private readonly Batcher $batcher;
    /** @var array{string, string, string} the head's first layer, its activation and its last layer */
    private readonly array $head;

    /** @param array<mixed> $module the model's sentence_bert_config.json */
    public function __construct(ModelFiles $files, ?DType $dtype, array $module = [])
    {
        // A model that labels each token has weights of the same names.
        $architecture = $files->optionalJson('config.json')['architectures'][0] ?? 'ForSequenceClassification';
        if (!str_ends_with($architecture, 'ForSequenceClassification')) {
            throw new ModelException("$files->name is a $architecture, and not a model for sequence classification");
        }
        $this->encoder = OnnxEncoder::loadIfNeeded($files, $dtype, OnnxEncoder::LOGITS)
            ?? Encoder::load($files, $dtype);
        $this->batcher = new Batcher($files, $this->encoder->inputForm, $module);
        if ($this->encoder instanceof OnnxEncoder) {
            $this->labelCount = $this->encoder->width;
            return;
        }
        $this->head = match ($this->encoder->settings->family) {
            Family::Bert => ['bert.pooler.dense', 'tanh', 'classifier'],
            Family::DistilBert => ['pre_classifier', 'relu', 'classifier'],
            default => ['classifier.dense', 'tanh', 'classifier.out_proj'],
        };
        $this->labelCount = count($this->encoder->weights->get("{$this->head[2]}.weight"));
    }

    /**
     * @param iterable<string> $texts
     * @return NDArray [texts, labels]
     */
    public function logits(iterable $texts, string $prompt = '', ?string $query = null): NDArray
    {
        return $this->batcher->run($texts, $this->forward(...), $prompt, $query)
            ?? NDArray::zeros([0, $this->labelCount], DType::Float32);
    }

    /** @param array<string, NDArray> $tokens */
    private function forward(array $tokens): NDArray
    {
        // An ONNX file has the head within it.
        if ($this->encoder instanceof OnnxEncoder) {
            return $this->encoder->forward($tokens)->astype(DType::Float32);
        }
        [$first, $activation, $last] = $this->head;
        $firstTokens = $this->encoder->forward($tokens)[':, 0'];
        $hidden = Activation::named($activation, 'The head')($this->linear($firstTokens, $first));
        return $this->linear($hidden, $last)->astype(DType::Float32);
    }

    private function linear(NDArray $x, string $name): NDArray
    {
        $weights = $this->encoder->weights;
        return NN::linear($x, $weights->get("$name.weight"), $weights->get("$name.bias"));
    }
}
