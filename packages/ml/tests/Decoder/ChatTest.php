<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use LengthException;
use OpenCL\Context;
use OpenCL\ML\Chat;
use OpenCL\ML\Decoder\Writer;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class ChatTest extends TestCase
{
    private const MESSAGES = [['role' => 'user', 'content' => 'Hello']];
    private const TEMPLATE = '{% for m in messages %}{{ m.role }}:{{ m.content }}<end>{% endfor %}'
        . '{% if add_generation_prompt %}assistant:{% endif %}';
    private const END = 256;

    public function testRepliesWithTheModelsTokensAfterItsTemplate(): void
    {
        $folder = self::folder();
        $prompt = [...unpack('C*', 'user:Hello'), self::END, ...unpack('C*', 'assistant:')];
        $ids = iterator_to_array(Writer::load(ModelFiles::open($folder))->write($prompt, 12));
        $this->assertCount(12, $ids);
        $this->assertSame(implode(array_map(self::text(...), $ids)), Chat::load($folder)->reply(self::MESSAGES, 12));
    }

    public function testStreamsWhatItReplies(): void
    {
        $chat = Chat::load(self::folder());
        $options = ['maxTokens' => 20, 'temperature' => 0.8, 'topP' => 0.9, 'seed' => 3];
        $stream = $chat->stream(self::MESSAGES, ...$options);
        $pieces = iterator_to_array($stream);

        $this->assertGreaterThan(10, count($pieces));
        $this->assertFalse($stream->getReturn());
        $this->assertSame(implode($pieces), $chat->reply(self::MESSAGES, ...$options));
        $this->assertNotSame(implode($pieces), $chat->reply(self::MESSAGES, ...['seed' => 4] + $options));
    }

    public function testReadsOnlyWhatIsNewInTheNextTurn(): void
    {
        $folder = self::folder();
        $first = [['role' => 'user', 'content' => str_repeat('a', 900)]];
        $next = [...$first, ['role' => 'assistant', 'content' => 'Yes'], ...self::MESSAGES];
        $launches = fn (Chat $chat): int => array_sum(array_column(
            Context::default()->profile(fn () => $chat->reply($next, 1)),
            'launches',
        ));
        $warm = Chat::load($folder);
        $warm->reply($first, 3);

        // The whole conversation takes two passes, and its new part one.
        $this->assertLessThan(0.75 * $launches(Chat::load($folder)), $launches($warm));
        $this->assertSame(Chat::load($folder)->reply($next, 8), $warm->reply($next, 8));
    }

    public function testRepliesTheSameFromShardedWeights(): void
    {
        $folder = self::folder();
        $places = [];
        foreach (array_chunk(NDArray::loadAll("$folder/model.safetensors"), 5, preserve_keys: true) as $n => $arrays) {
            NDArray::saveAll("$folder/model-$n.safetensors", $arrays);
            $places += array_fill_keys(array_keys($arrays), "model-$n.safetensors");
        }
        file_put_contents("$folder/model.safetensors.index.json", json_encode(['weight_map' => $places]));
        unlink("$folder/model.safetensors");

        $whole = Chat::load(self::folder())->reply(self::MESSAGES, 12);
        $this->assertNotSame('', $whole);
        $this->assertSame($whole, Chat::load($folder)->reply(self::MESSAGES, 12));

        unlink("$folder/model-1.safetensors");
        $this->expectExceptionMessage('lacks model-1.safetensors');
        Chat::load($folder);
    }

    public function testRefusesALongConversationBeforeTheFirstPiece(): void
    {
        $chat = Chat::load(self::folder());
        $this->expectException(LengthException::class);
        $chat->stream([['role' => 'user', 'content' => str_repeat('a', 1024)]]);
    }

    /** The first 128 ids are ASCII, and the others characters of several bytes. */
    private static function text(int $id): string
    {
        return $id < 128 ? chr($id) : json_decode(sprintf('"\u%04x"', 0x4E00 + $id));
    }

    /** A tiny model, with a token for each character. */
    private static function folder(): string
    {
        $vocabulary = array_flip(array_replace(array_map(self::text(...), range(0, 259)), [self::END => '<end>']));
        $end = ['id' => self::END, 'content' => '<end>', 'special' => true];
        $end += ['single_word' => false, 'lstrip' => false, 'rstrip' => false, 'normalized' => false];
        return TinyModels::changed([
            'generation_config.json' => ['eos_token_id' => self::END, 'repetition_penalty' => 1.5],
            'tokenizer_config.json' => ['chat_template' => self::TEMPLATE],
            'tokenizer.json' => [
                'version' => '1.0',
                'added_tokens' => [$end],
                'model' => ['type' => 'BPE', 'vocab' => $vocabulary, 'merges' => []],
                'decoder' => ['type' => 'Fuse'],
            ],
        ]);
    }
}
