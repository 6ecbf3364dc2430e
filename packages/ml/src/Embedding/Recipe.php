<?php

declare(strict_types=1);

namespace OpenCL\ML\Embedding;

use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;

/** What sentence-transformers stores beside an encoder: the modules that follow it, and the prompts. */
final class Recipe
{
    /** Settings of sentence_bert_config.json that change the result in ways that are not written here. */
    private const UNSUPPORTED = [
        'processing_kwargs', 'query_length', 'document_length', 'query_expansion',
        'model_args', 'config_args', 'tokenizer_args',
    ];

    /** @var array<mixed> the model's sentence_bert_config.json */
    public readonly array $transformer;
    /** @var list<array{string, string}> each module after the encoder: its kind, such as "Pooling", and its folder */
    public readonly array $modules;
    /** @var array<mixed> the model's config_sentence_transformers.json */
    public readonly array $general;

    public function __construct(ModelFiles $files)
    {
        $this->transformer = $files->optionalJson('sentence_bert_config.json');
        $this->general = $files->optionalJson('config_sentence_transformers.json');
        foreach (self::UNSUPPORTED as $setting) {
            if (!empty($this->transformer[$setting])) {
                throw new ModelException("$files->name sets $setting, which is not supported");
            }
        }

        $modules = array_map(self::kindAndFolder(...), $files->optionalJson('modules.json'));
        [$kind, $folder] = array_shift($modules) ?? ['Transformer', ''];
        if ($kind !== 'Transformer' || $folder !== '') {
            throw new ModelException("$files->name begins with the module $folder$kind, which is not supported");
        }
        $this->modules = $modules;
    }

    /** The first of these prompts that the model has, or else its default one. */
    public function prompt(string ...$names): string
    {
        foreach ([...$names, $this->general['default_prompt_name'] ?? ''] as $name) {
            if (($this->general['prompts'][$name] ?? '') !== '') {
                return $this->general['prompts'][$name];
            }
        }
        return '';
    }

    /**
     * @param array{type: string, path: string} $module
     * @return array{string, string}
     */
    private static function kindAndFolder(array $module): array
    {
        // Another package's class keeps its whole name, and so is never taken for one of these.
        $kind = preg_replace('/^sentence_transformers\.(\w+\.)*/', '', $module['type']);
        return [$kind, $module['path'] === '' ? '' : "$module[path]/"];
    }
}
