<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;

/**
 * Turns the search index of release 356782b into a VectorIndex. That index is a safetensors file of four arrays:
 * `about` (JSON), `vectors`, `passages` (JSON, one after the other) and `offsets` (where each passage starts and ends).
 *
 * @internal
 */
final class Migration
{
    private const VERSION = 1;
    /** How many passages are in PHP's memory at once. */
    private const GROUP = 2048;

    /** Does nothing unless the file is such an index. The old file stays, with ".old" added to its name. */
    public static function run(string $path): void
    {
        if (!self::isSafetensors($path)) {
            return;
        }
        $path = realpath($path);
        // A second process waits here, and then finds the new index. Returning frees the lock.
        $lock = fopen($path, 'r');
        flock($lock, LOCK_EX);
        $arrays = self::isSafetensors($path) ? NDArray::loadAll($path, map: true) : [];
        if (!isset($arrays['about'], $arrays['vectors'], $arrays['passages'], $arrays['offsets'])) {
            return;
        }
        $about = json_decode($arrays['about']->toBytes(), true);
        if (($about['version'] ?? null) !== self::VERSION) {
            throw new IndexException("$path is not a search index of version " . self::VERSION);
        }
        if (!is_writable(dirname($path))) {
            throw new IndexException("$path has an older format. Open it once as a user who may write to its folder");
        }

        $draft = "$path.migrating";
        self::remove($draft);
        self::copy($arrays, $about, $draft);
        self::replace($path, $draft);
    }

    /** Such a file has eight bytes of a length, and then JSON. */
    private static function isSafetensors(string $path): bool
    {
        return is_file($path) && @file_get_contents($path, offset: 4, length: 5) === "\0\0\0\0{";
    }

    /**
     * Each passage's id is its row, and its metadata is `file`, `line` and `text`.
     *
     * @param array<string, NDArray> $arrays
     * @param array<string, mixed> $about
     */
    private static function copy(array $arrays, array $about, string $draft): void
    {
        [$count, $dimensions] = $arrays['vectors']->shape;
        $index = VectorIndex::open($draft, $dimensions);
        $index->setAttributes(['model' => $about['model'], 'question_prefix' => $about['question_prefix']]);
        for ($first = 0; $first < $count; $first = $end) {
            $end = min($first + self::GROUP, $count);
            $offsets = $arrays['offsets']["$first:" . ($end + 1)]->toArray();
            $passage = fn (int $from, int $to): array => Json::decode($arrays['passages']["$from:$to"]->toBytes());
            $passages = array_map($passage, array_slice($offsets, 0, -1), array_slice($offsets, 1));
            $index->upsert(range($first, $end - 1), $arrays['vectors']["$first:$end"], $passages);
        }
    }

    /** The last step puts the new file in place, so a crash before it leaves the old index whole. */
    private static function replace(string $path, string $draft): void
    {
        // The log is emptied into the file when the draft is closed.
        gc_collect_cycles();
        clearstatcache();
        self::removeFolder("$path.vectors");
        $isDone = !@filesize("$draft-wal")
            && @copy($path, "$path.old")
            && @rename("$draft.vectors", "$path.vectors")
            && @rename($draft, $path);
        if (!$isDone) {
            throw new IndexException("Cannot put the new form of $path in its place. The old file is unchanged");
        }
        self::remove($draft);
    }

    /** Removes what a migration has left. */
    private static function remove(string $draft): void
    {
        array_map(unlink(...), array_filter([$draft, "$draft-wal", "$draft-shm"], is_file(...)));
        self::removeFolder("$draft.vectors");
    }

    private static function removeFolder(string $folder): void
    {
        if (is_dir($folder)) {
            array_map(fn (string $name): bool => unlink("$folder/$name"), array_diff(scandir($folder), ['.', '..']));
            rmdir($folder);
        }
    }
}
