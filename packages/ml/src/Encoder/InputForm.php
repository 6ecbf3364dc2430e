<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

/** What an encoder can take in a batch of tokens. */
final class InputForm
{
    /**
     * @param int|null $maxTokens the most tokens that the model has positions for, if it has such a limit
     * @param bool $hasTokenTypes whether it learned which text of a pair a token belongs to
     * @param bool $allowsPadding whether it can be told to ignore the padding of a short text
     */
    public function __construct(
        public readonly ?int $maxTokens,
        public readonly bool $hasTokenTypes,
        public readonly bool $allowsPadding = true,
    ) {
    }
}
