<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use ValueError;

/**
 * The tables of an index, and the settings that it was made with.
 *
 * Each vector has a slot: its segment's number times $segmentRows, plus its row in that segment.
 *
 * @internal
 */
final class Format
{
    public const VERSION = 1;
    /** "CLVI", which marks an SQLite file as an index. */
    private const APPLICATION_ID = 0x434C5649;
    private const SMALLEST_DATABASE = 512;
    private const SEGMENT_BYTES = 16 << 20;
    private const MOST_SEGMENT_ROWS = 65_536;
    private const MOST_DIMENSIONS = 65_536;

    private const TABLES = [
        'CREATE TABLE settings (dimensions INTEGER NOT NULL, metric TEXT NOT NULL, segment_rows INTEGER NOT NULL,
            attributes TEXT NOT NULL)',
        'CREATE TABLE segments (number INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, live INTEGER NOT NULL,
            size_stamp INTEGER NOT NULL, live_stamp INTEGER NOT NULL)',
        'CREATE TABLE records (slot INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, id_is_int INTEGER NOT NULL,
            metadata TEXT NOT NULL)',
        'CREATE TABLE fields (key TEXT NOT NULL, value NOT NULL, slot INTEGER NOT NULL,
            PRIMARY KEY (key, value, slot)) WITHOUT ROWID',
    ];

    private function __construct(
        public readonly Database $database,
        public readonly int $dimensions,
        public readonly Metric $metric,
        public readonly int $segmentRows,
    ) {
    }

    /** Opens an index, or makes one if there is none and $dimensions is given. Any other file stays as it is. */
    public static function open(string $path, ?int $dimensions, ?Metric $metric): self
    {
        if ($dimensions !== null && ($dimensions < 1 || $dimensions > self::MOST_DIMENSIONS)) {
            throw new ValueError('$dimensions must be from 1 to ' . self::MOST_DIMENSIONS . ", $dimensions given");
        }
        $database = new Database(self::locate($path, mayCreate: $dimensions !== null));
        if ($dimensions !== null && self::isBlank($database)) {
            self::create($database, $dimensions, $metric ?? Metric::Cosine);
        }
        $format = $database->read(fn (): self => self::load($database));
        if ($dimensions !== null && $dimensions !== $format->dimensions) {
            throw new ValueError("\$dimensions must be $format->dimensions for the index $path, $dimensions given");
        }
        if ($metric !== null && $metric !== $format->metric) {
            $stored = $format->metric->value;
            throw new ValueError("\$metric must be \"$stored\" for the index $path, \"$metric->value\" given");
        }
        return $format;
    }

    /** The absolute path with no links, so that all processes agree on where the vectors are. */
    private static function locate(string $path, bool $mayCreate): string
    {
        if ($path === '' || str_contains($path, "\0")) {
            throw new ValueError('$path must be the name of a file');
        }
        clearstatcache();
        if (file_exists($path)) {
            // SQLite would take a file of one byte for an empty one, and write over it.
            if (!is_file($path) || (filesize($path) > 0 && filesize($path) < self::SMALLEST_DATABASE)) {
                throw new IndexException("$path is not a vector index", Connection::SQLITE_NOTADB);
            }
            return realpath($path) ?: throw new IndexException("$path is not a local file");
        }
        if (!$mayCreate) {
            throw new IndexException("There is no index at $path. To make one, give its dimensions");
        }
        $folder = realpath(dirname($path));
        if ($folder === false) {
            throw new IndexException("Cannot make the index $path: its folder does not exist");
        }
        return $folder . '/' . basename($path);
    }

    private static function isBlank(Database $database): bool
    {
        return $database->value('PRAGMA application_id') === 0
            && $database->value('SELECT count(*) FROM sqlite_master') === 0;
    }

    private static function create(Database $database, int $dimensions, Metric $metric): void
    {
        $database->prepareBlankFile();
        $database->write(function () use ($database, $dimensions, $metric): void {
            // Another process may have been first.
            if (!self::isBlank($database)) {
                return;
            }
            foreach (self::TABLES as $table) {
                $database->run($table);
            }
            $rows = min(intdiv(self::SEGMENT_BYTES, 4 * $dimensions), self::MOST_SEGMENT_ROWS);
            $database->run("INSERT INTO settings VALUES (?, ?, ?, '[]')", [$dimensions, $metric->value, $rows]);
            $database->run('PRAGMA application_id = ' . self::APPLICATION_ID);
            $database->run('PRAGMA user_version = ' . self::VERSION);
        });
    }

    private static function load(Database $database): self
    {
        if ($database->value('PRAGMA application_id') !== self::APPLICATION_ID) {
            throw new IndexException("$database->path is not a vector index");
        }
        $version = $database->value('PRAGMA user_version');
        if ($version !== self::VERSION) {
            $known = self::VERSION;
            throw new IndexException("$database->path has format $version, and this package reads format $known");
        }
        [[$dimensions, $metric, $rows]] = $database->run('SELECT dimensions, metric, segment_rows FROM settings');
        return new self($database, $dimensions, Metric::from($metric), $rows);
    }
}
