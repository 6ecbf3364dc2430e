<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use Generator;
use OpenCL\ML\Decoder\TextStream;
use PHPUnit\Framework\TestCase;

final class TextStreamTest extends TestCase
{
    /** @return array<string, array{list<string>, list<string>}> the bytes of each token, and the pieces */
    public static function texts(): array
    {
        return [
            'nothing' => [[], []],
            'spaces between words' => [[' a', ' b', ' ', ' c'], ['a', ' b', ' ', ' c']],
            'a special token, which has no text' => [['a', '', ' b'], ['a', ' b']],
            'a character of several tokens' => [['a', "\xF0\x9F", "\x98", "\x80", '0'], ['a', '😀', '0']],
            'a token that ends one character and begins the next' => [["\xC3", "\xA9\xC3", "\xA8"], ['éè']],
            'an end within a character' => [['a', "\xE2\x82"], ['a', "\u{FFFD}"]],
            'a stray byte' => [['a', "\x80", 'b'], ['a', "\u{FFFD}b"]],
        ];
    }

    /**
     * @dataProvider texts
     * @param list<string> $tokens
     * @param list<string> $pieces
     */
    public function testGivesWholeCharacters(array $tokens, array $pieces): void
    {
        // Like SentencePiece, it drops the space that a text starts with.
        $decode = function (array $ids) use ($tokens): string {
            $bytes = implode(array_map(fn (int $id): string => $tokens[$id], $ids));
            $text = json_decode(json_encode($bytes, JSON_INVALID_UTF8_SUBSTITUTE));
            return preg_replace('/^ /', '', $text);
        };
        $stream = (new TextStream($decode))->pieces(self::ids(count($tokens)));
        $this->assertSame($pieces, iterator_to_array($stream));
        $this->assertTrue($stream->getReturn());
    }

    public function testDoesNotRepeatTextThatALaterByteSpoils(): void
    {
        // A byte fallback decodes a run of bytes whole, or not at all.
        $decode = fn (array $ids): string => match ($ids) {
            [0, 1] => 'é',
            default => str_repeat("\u{FFFD}", count($ids)),
        };
        $this->assertSame(['é', "\u{FFFD}"], iterator_to_array((new TextStream($decode))->pieces(self::ids(3))));
    }

    /** @return Generator<int, int, mixed, bool> */
    private static function ids(int $count): Generator
    {
        for ($id = 0; $id < $count; $id++) {
            yield $id;
        }
        return true;
    }
}
