<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use LengthException;
use OpenCL\ML\Decoder\Writer;
use OpenCL\ML\Hub\ModelFiles;
use PHPUnit\Framework\TestCase;
use ValueError;

final class WriterTest extends TestCase
{
    private const PROMPT = [5, 80, 13, 200];

    public function testStopsAtAnEndTokenOrAtMaxTokens(): void
    {
        // The penalty makes all tokens differ.
        $settings = ['repetition_penalty' => 100];
        $cut = self::writer(['generation_config.json' => $settings])->write(self::PROMPT, 6);
        $ids = iterator_to_array($cut);
        $this->assertCount(6, array_unique($ids));
        $this->assertFalse($cut->getReturn());

        $settings['eos_token_id'] = [259, $ids[3]];
        $ended = self::writer(['generation_config.json' => $settings])->write(self::PROMPT, 6);
        $this->assertSame(array_slice($ids, 0, 3), iterator_to_array($ended));
        $this->assertTrue($ended->getReturn());
    }

    public function testStopsWhereTheContextIsFull(): void
    {
        $writer = self::writer(['config.json' => ['max_position_embeddings' => 7]]);
        $this->assertCount(3, iterator_to_array($writer->write(self::PROMPT, PHP_INT_MAX)));
    }

    public function testRefusesAPromptThatLeavesNoRoom(): void
    {
        $writer = self::writer(['config.json' => ['max_position_embeddings' => 4]]);
        $this->expectException(LengthException::class);
        $this->expectExceptionMessageMatches('/^The prompt has 4 tokens, but .* holds 4, with the reply$/');
        $writer->write(self::PROMPT, 1);
    }

    public function testKeepsRepliesApartThatAreReadInTurns(): void
    {
        $prompts = [self::PROMPT, [5, 80, 99]];
        $writer = self::writer();
        $replies = array_map(fn (array $prompt) => $writer->write($prompt, 5), $prompts);
        $found = [];
        foreach ([0, 1, 0, 1, 1, 0, 0, 1, 0, 1] as $turn) {
            $found[$turn][] = $replies[$turn]->current();
            $replies[$turn]->next();
        }
        $alone = array_map(fn (array $prompt) => iterator_to_array(self::writer()->write($prompt, 5)), $prompts);
        $this->assertSame($alone, $found);
    }

    /** @return list<array{string, mixed}> */
    public static function badArguments(): array
    {
        return [
            ['prompt', []],
            ['maxTokens', 0],
            ['temperature', -0.1],
            ['temperature', NAN],
            ['topP', 0.0],
            ['topP', 1.1],
            ['topP', NAN],
        ];
    }

    /** @dataProvider badArguments */
    public function testRefusesAnArgumentBeforeTheFirstToken(string $name, mixed $value): void
    {
        $this->expectException(ValueError::class);
        $this->expectExceptionMessage($name);
        self::writer()->write(...[$name => $value] + ['prompt' => self::PROMPT, 'maxTokens' => 1]);
    }

    /** @param array<string, array<mixed>> $changes */
    private static function writer(array $changes = []): Writer
    {
        return Writer::load(ModelFiles::open(TinyModels::changed($changes)));
    }
}
