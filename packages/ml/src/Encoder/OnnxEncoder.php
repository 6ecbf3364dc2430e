<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use OpenCL\OnnxModel;

/** A model of any architecture that reads tokens, run from its ONNX file for one of its outputs. */
final class OnnxEncoder
{
    /** The outputs that can serve, best first, each with its number of axes. */
    public const TOKEN_VECTORS = ['last_hidden_state' => 3, 'token_embeddings' => 3];
    public const TEXT_VECTORS = ['sentence_embedding' => 2];
    public const LOGITS = ['logits' => 2];

    private const INPUTS = ['input_ids', 'attention_mask', 'token_type_ids', 'position_ids'];

    /** The length of the output's last axis. */
    public readonly int $width;
    public readonly InputForm $inputForm;

    private readonly OnnxModel $model;
    private readonly string $output;
    private readonly int $firstPosition;

    /** @param non-empty-array<string, int> $outputs made of this class's constants */
    public function __construct(ModelFiles $files, string $file, ?DType $dtype, array $outputs)
    {
        $subject = "The $file of $files->name";
        if ($dtype !== null && $dtype !== DType::Float32) {
            throw new ModelException("$subject has its own types, so the dtype $dtype->name is not supported");
        }
        $this->model = OnnxFile::load($files, $file);
        $this->checkInputs($subject);
        $this->output = $this->chooseOutput($outputs, $subject);

        $config = $files->optionalJson('config.json');
        $countsFromPadding = Family::tryFrom($config['model_type'] ?? '')?->countsFromPadding();
        $this->firstPosition = $countsFromPadding ? ($config['pad_token_id'] ?? 1) + 1 : 0;
        // XLNet writes -1 for no limit.
        $positions = $config['max_position_embeddings'] ?? $config['n_positions'] ?? -1;
        $this->inputForm = new InputForm(
            maxTokens: $positions > 0 ? $positions - $this->firstPosition : null,
            hasTokenTypes: isset($this->model->inputs['token_type_ids']) && ($config['type_vocab_size'] ?? 2) > 1,
            allowsPadding: isset($this->model->inputs['attention_mask']),
        );

        $shape = $this->outputShape();
        if (count($shape) !== $outputs[$this->output]) {
            $axes = count($shape);
            throw new ModelException("$subject gives $this->output with $axes axes, not {$outputs[$this->output]}");
        }
        $this->width = end($shape);
    }

    /**
     * The model's ONNX file, or null where `Encoder` runs the model or there is no such file.
     *
     * @param non-empty-array<string, int> $outputs
     */
    public static function loadIfNeeded(ModelFiles $files, ?DType $dtype, array $outputs): ?self
    {
        $file = Encoder::supports($files) ? null : OnnxFile::find($files);
        return $file === null ? null : new self($files, $file, $dtype, $outputs);
    }

    /** @param array{input_ids: NDArray, attention_mask: NDArray, token_type_ids?: NDArray} $tokens */
    public function forward(array $tokens): NDArray
    {
        $ids = $tokens['input_ids'];
        $inputs = [];
        foreach ($this->model->inputs as $name => ['dtype' => $dtype]) {
            $input = match ($name) {
                'position_ids' => (NDArray::arange($ids->shape[1]) + $this->firstPosition)->broadcastTo($ids->shape),
                'token_type_ids' => $tokens[$name] ?? $ids->zerosLike(),
                default => $tokens[$name],
            };
            $inputs[$name] = $input->astype($dtype);
        }
        return $this->model->run($inputs, [$this->output])[$this->output];
    }

    private function checkInputs(string $subject): void
    {
        foreach ($this->model->inputs as $name => ['dtype' => $dtype, 'shape' => $shape]) {
            if (!in_array($name, self::INPUTS, true) || !$dtype instanceof DType) {
                $known = implode(', ', self::INPUTS);
                throw new ModelException("$subject has the input $name. Supported are arrays named $known");
            }
            if (array_filter($shape ?? [], is_int(...))) {
                $fixed = json_encode($shape);
                throw new ModelException("$subject fixes the shape of $name at $fixed. Export it with dynamic axes");
            }
        }
        if (!isset($this->model->inputs['input_ids'])) {
            throw new ModelException("$subject has no input named input_ids");
        }
    }

    /** @param array<string, int> $outputs */
    private function chooseOutput(array $outputs, string $subject): string
    {
        $wanted = implode(' or ', array_keys($outputs));
        $present = implode(', ', array_keys($this->model->outputs));
        return array_key_first(array_intersect_key($outputs, $this->model->outputs))
            ?? throw new ModelException("$subject has no output named $wanted. It has $present");
    }

    /**
     * A short text shows the width where the file does not declare it.
     *
     * @return list<int|string|null>
     */
    private function outputShape(): array
    {
        $declared = $this->model->outputs[$this->output]['shape'] ?? [];
        if (is_int(end($declared))) {
            return $declared;
        }
        $ones = NDArray::ones([1, 2], DType::Int64);
        return $this->forward(['input_ids' => $ones, 'attention_mask' => $ones])->shape;
    }
}
