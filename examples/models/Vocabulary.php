<?php

declare(strict_types=1);

namespace Models;

/** Numbers a model's pieces of words. It is one string, so a web worker can keep it, and need not build it again. */
final class Vocabulary
{
    private const HASH_BYTES = 8;
    private const ENTRY_BYTES = self::HASH_BYTES + 4;

    /** @param string $table each piece's hash and number, sorted */
    public function __construct(public readonly string $table)
    {
    }

    /** @param list<string> $pieces */
    public static function of(array $pieces): self
    {
        $entries = [];
        foreach (array_flip($pieces) as $piece => $id) {
            $entries[] = hash('xxh3', (string) $piece, binary: true) . pack('V', $id);
        }
        sort($entries, SORT_STRING);
        return new self(implode($entries));
    }

    public function id(string $piece): ?int
    {
        $hash = hash('xxh3', $piece, binary: true);
        for ($low = 0, $high = intdiv(strlen($this->table), self::ENTRY_BYTES); $low < $high;) {
            $middle = ($low + $high) >> 1;
            $order = substr_compare($this->table, $hash, $middle * self::ENTRY_BYTES, self::HASH_BYTES);
            if ($order === 0) {
                return unpack('V', $this->table, $middle * self::ENTRY_BYTES + self::HASH_BYTES)[1];
            }
            $order < 0 ? $low = $middle + 1 : $high = $middle;
        }
        return null;
    }
}
