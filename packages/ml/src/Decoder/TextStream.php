<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use Generator;

/** Turns tokens into pieces of whole UTF-8 as they come. One character may take several tokens. */
final class TextStream
{
    /** @param Closure(list<int>): string $decode gives U+FFFD for an unfinished character */
    public function __construct(private readonly Closure $decode)
    {
    }

    /**
     * @template T
     * @param Generator<int, int, mixed, T> $ids
     * @return Generator<int, string, mixed, T> returns what `$ids` returns
     */
    public function pieces(Generator $ids): Generator
    {
        $previous = [];
        $waiting = [];
        foreach ($ids as $id) {
            $waiting[] = $id;
            $piece = $this->textAfter($previous, $waiting);
            if ($piece !== '' && !str_ends_with($piece, "\u{FFFD}")) {
                yield $piece;
                [$previous, $waiting] = [$waiting, []];
            }
        }
        $rest = $this->textAfter($previous, $waiting);
        if ($rest !== '') {
            yield $rest;
        }
        return $ids->getReturn();
    }

    /**
     * Some tokenizers drop the space at the start of a text, so ids are decoded together with those before them.
     *
     * @param list<int> $previous
     * @param list<int> $ids
     */
    private function textAfter(array $previous, array $ids): string
    {
        $before = ($this->decode)($previous);
        $both = ($this->decode)([...$previous, ...$ids]);
        // A stray byte can spoil the text before it, which has already been given out.
        return str_starts_with($both, $before) ? substr($both, strlen($before)) : ($this->decode)($ids);
    }
}
