<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Generator;
use LengthException;
use OpenCL\DType;
use OpenCL\ML\Decoder\TextStream;
use OpenCL\ML\Decoder\Writer;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\Tokenizer;

/** Answers a conversation with a model of the Llama family: Llama, Mistral, Qwen or SmolLM. */
final class Chat
{
    private function __construct(private readonly Tokenizer $tokenizer, private readonly Writer $writer)
    {
    }

    /**
     * @param string $model a folder, or a name on Hugging Face
     * @param DType|null $dtype the type of weights and arithmetic; null keeps the weights and computes in Float32
     * @throws ModelException if the model cannot be read, or has a setting that is not supported
     */
    public static function load(string $model, ?string $revision = null, ?DType $dtype = null): self
    {
        $files = ModelFiles::open($model, $revision);
        $writer = Writer::load($files, $dtype);
        // The tokenizer looks for these beside its own file, so they are fetched first.
        foreach (['tokenizer_config.json', 'chat_template.jinja'] as $file) {
            if ($files->has($file)) {
                $files->path($file);
            }
        }
        return new self(Tokenizer::load($files->path('tokenizer.json')), $writer);
    }

    /**
     * Gives the reply in pieces of whole UTF-8, each as soon as it is known.
     *
     * @param list<array{role: string, content: string}> $messages the whole conversation so far
     * @param float $temperature 0 always takes the likeliest token, and more gives the others a chance
     * @param float $topP samples among the likeliest tokens that together have this probability
     * @return Generator<int, string, mixed, bool> returns false if the reply was cut short
     * @throws LengthException if the messages leave the model no room for a reply
     */
    public function stream(
        array $messages,
        int $maxTokens = 256,
        float $temperature = 0.0,
        float $topP = 1.0,
        ?int $seed = null,
    ): Generator {
        $prompt = $this->tokenizer->encodeChat($messages);
        $ids = $this->writer->write($prompt, $maxTokens, $temperature, $topP, $seed);
        return (new TextStream($this->tokenizer->decode(...)))->pieces($ids);
    }

    /**
     * Gives all of `stream()` as one text.
     *
     * @param list<array{role: string, content: string}> $messages
     * @throws LengthException
     */
    public function reply(
        array $messages,
        int $maxTokens = 256,
        float $temperature = 0.0,
        float $topP = 1.0,
        ?int $seed = null,
    ): string {
        return implode(iterator_to_array($this->stream($messages, $maxTokens, $temperature, $topP, $seed)));
    }
}
