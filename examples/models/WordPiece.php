<?php

declare(strict_types=1);

namespace Models;

use Generator;
use Normalizer;
use RuntimeException;

require_once __DIR__ . '/Vocabulary.php';

/** BERT's tokenizer, with the results of Hugging Face's `tokenizers`. */
final class WordPiece
{
    private const LONGEST_WORD = 100;
    private const SPECIAL = '/(\[(?:PAD|UNK|CLS|SEP|MASK)\])/';
    private const INVISIBLE = '/(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\x{FFFD}]/u';
    /** Punctuation and Chinese characters, each of which is a word. */
    private const ALONE = '\p{P}!-\/:-@\[-`{-~\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}'
        . '\x{20000}-\x{2A6DF}\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}';
    private const WORD = '/[' . self::ALONE . ']|[^\s' . self::ALONE . ']+/u';

    /** @param bool $uncased whether the model knows neither capitals nor accents */
    public function __construct(
        private readonly Vocabulary $vocabulary,
        private readonly int $maxTokens = 512,
        private readonly bool $uncased = true,
    ) {
        if (!extension_loaded('intl') || !extension_loaded('mbstring')) {
            throw new RuntimeException('WordPiece needs the intl and mbstring extensions (php-intl, php-mbstring)');
        }
    }

    /** @return list<int> from [CLS] to [SEP]; a text that is too long loses its end */
    public function encode(string $text): array
    {
        $ids = [$this->special('[CLS]')];
        foreach ($this->words(mb_scrub($text, 'UTF-8')) as $word) {
            if (array_push($ids, ...$this->pieces($word)) >= $this->maxTokens) {
                break;
            }
        }
        return [...array_slice($ids, 0, $this->maxTokens - 1), $this->special('[SEP]')];
    }

    /** @return Generator<string> */
    private function words(string $text): Generator
    {
        foreach (preg_split(self::SPECIAL, $text, flags: PREG_SPLIT_DELIM_CAPTURE) as $place => $part) {
            if ($place % 2 === 1) {
                yield $part;
                continue;
            }
            $part = preg_replace(self::INVISIBLE, '', $part);
            if ($this->uncased) {
                $part = preg_replace('/\p{Mn}/u', '', Normalizer::normalize($part, Normalizer::FORM_D));
                $part = mb_convert_case($part, MB_CASE_LOWER_SIMPLE, 'UTF-8');
            }
            for ($at = 0; preg_match(self::WORD, $part, $found, PREG_OFFSET_CAPTURE, $at); $at += strlen($word)) {
                [$word, $at] = $found[0];
                yield $word;
            }
        }
    }

    /** @return list<int> the longest known start of the word, then that of its rest, and so on */
    private function pieces(string $word): array
    {
        if (mb_strlen($word, 'UTF-8') > self::LONGEST_WORD) {
            return [$this->special('[UNK]')];
        }
        for ($ids = []; $word !== ''; $word = substr($word, $length)) {
            $length = strlen($word);
            while (($id = $this->vocabulary->id(($ids ? '##' : '') . substr($word, 0, $length))) === null) {
                if (--$length === 0) {
                    return [$this->special('[UNK]')];
                }
            }
            $ids[] = $id;
        }
        return $ids;
    }

    private function special(string $token): int
    {
        return $this->vocabulary->id($token) ?? throw new RuntimeException("The vocabulary lacks $token");
    }
}
