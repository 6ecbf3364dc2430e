<?php

declare(strict_types=1);

namespace Models;

use RuntimeException;

require_once __DIR__ . '/Hub.php';

/** GPT-2's tokenizer: byte-level byte-pair encoding. */
final class BytePairs
{
    private const END = '<|endoftext|>';
    private const WORD = "/'(?:s|t|re|ve|m|ll|d)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+/u";

    /** @var array<string, string> the printable character that stands for each byte */
    private array $letters = [];
    /** @var array<string, int> */
    private array $ranks;
    /** @var array<int, string|int> */
    private array $pieces;

    /**
     * @param array<string, int> $ids
     * @param list<string> $merges pairs of pieces with a space between, the most frequent first
     */
    public function __construct(private readonly array $ids, array $merges)
    {
        extension_loaded('mbstring') || throw new RuntimeException('BytePairs needs the mbstring extension');
        [$this->pieces, $this->ranks] = [array_flip($ids), array_flip($merges)];
        for ($byte = 0, $spare = 256; $byte < 256; $byte++) {
            $printable = $byte > 32 && $byte < 127 || $byte > 160 && $byte !== 173;
            $this->letters[chr($byte)] = mb_chr($printable ? $byte : $spare++, 'UTF-8');
        }
    }

    public static function load(string $model): self
    {
        $folder = Hub::folder($model, ['vocab.json', 'merges.txt']);
        return new self(Hub::json("$folder/vocab.json"), file("$folder/merges.txt", FILE_IGNORE_NEW_LINES));
    }

    /** @return list<int> */
    public function encode(string $text): array
    {
        $ids = [];
        foreach (explode(self::END, mb_scrub($text, 'UTF-8')) as $part) {
            preg_match_all(self::WORD, $part, $words);
            foreach ([...array_merge(...array_map($this->split(...), $words[0])), self::END] as $piece) {
                $ids[] = $this->ids[$piece];
            }
        }
        return array_slice($ids, 0, -1);
    }

    /**
     * A character may span tokens, so only the whole of a text is sure to be valid UTF-8.
     *
     * @param list<int> $ids
     */
    public function decode(array $ids): string
    {
        return strtr(implode(array_map(fn (int $id) => $this->pieces[$id], $ids)), array_flip($this->letters));
    }

    /** @return list<string> the word's bytes, with neighbours joined in the order of the merges */
    private function split(string $word): array
    {
        $parts = mb_str_split(strtr($word, $this->letters), encoding: 'UTF-8');
        while (true) {
            [$best, $lowest] = [null, PHP_INT_MAX];
            for ($i = 0; $i < count($parts) - 1; $i++) {
                $rank = $this->ranks["$parts[$i] {$parts[$i + 1]}"] ?? PHP_INT_MAX;
                if ($rank < $lowest) {
                    [$best, $lowest] = [$i, $rank];
                }
            }
            if ($best === null) {
                return $parts;
            }
            array_splice($parts, $best, 2, $parts[$best] . $parts[$best + 1]);
        }
    }
}
