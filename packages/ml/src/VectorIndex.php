<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Countable;
use OpenCL\ML\Index\Blocks;
use OpenCL\ML\Index\Cache;
use OpenCL\ML\Index\Connection;
use OpenCL\ML\Index\Database;
use OpenCL\ML\Index\Filter;
use OpenCL\ML\Index\Format;
use OpenCL\ML\Index\IndexException;
use OpenCL\ML\Index\Input;
use OpenCL\ML\Index\Json;
use OpenCL\ML\Index\Metric;
use OpenCL\ML\Index\Migration;
use OpenCL\ML\Index\Records;
use OpenCL\ML\Index\Searcher;
use OpenCL\ML\Index\SegmentFiles;
use OpenCL\ML\Index\Segments;
use OpenCL\ML\Index\Selections;
use OpenCL\ML\Index\Writer;
use OpenCL\NDArray;
use ValueError;

/**
 * Exact search among vectors, with filters on their metadata. Many processes may write and search at once.
 *
 * The index is an SQLite file, and a folder of vectors whose name is the file's with ".vectors" added.
 */
final class VectorIndex implements Countable
{
    public readonly int $dimensions;
    /** "cosine", "dot" or "euclidean" */
    public readonly string $metric;

    private readonly Database $database;
    private readonly Records $records;
    private readonly Searcher $searcher;
    private readonly Writer $writer;

    private function __construct(private readonly Format $format)
    {
        $this->dimensions = $format->dimensions;
        $this->metric = $format->metric->value;
        $this->database = $format->database;
        $this->records = new Records($this->database);
        $files = new SegmentFiles($format);
        $segments = new Segments($format, $files);
        $cache = new Cache($this->database->path);
        $blocks = new Blocks($format, $files, $cache);
        $selections = new Selections($this->database, $segments, $this->records, $cache);
        $this->searcher = new Searcher($format, $segments, $this->records, $blocks, $selections);
        $this->writer = new Writer($format, $segments, $files, $this->records, $blocks);
    }

    /**
     * Opens an index, or makes one if there is none and $dimensions is given.
     *
     * @param string|null $metric "cosine", "dot" or "euclidean"; by default the index's own, and "cosine" for a new one
     * @throws ValueError if the index has other dimensions or another metric than those given
     * @throws IndexException if there is no index, or the file is something else
     */
    public static function open(string $path, ?int $dimensions = null, ?string $metric = null): self
    {
        $metric = $metric === null ? null : Metric::named($metric);
        try {
            return new self(Format::open($path, $dimensions, $metric));
        } catch (IndexException $error) {
            // Only SQLite may open a database: closing the file anywhere else drops all of this process's locks on it.
            if ($error->getCode() !== Connection::SQLITE_NOTADB) {
                throw $error;
            }
        }
        Migration::run($path);
        return new self(Format::open($path, $dimensions, $metric));
    }

    /**
     * Adds records, and replaces those whose ids are there already: all of them, or none if it throws.
     *
     * @param array<int|string> $ids as among PHP's keys, 7 and "7" are the same id
     * @param NDArray|array<mixed> $vectors one row for each id
     * @param list<array<mixed>> $metadata one array for each id, or none at all
     */
    public function upsert(array $ids, NDArray|array $vectors, array $metadata = []): void
    {
        $ids = Input::distinctIds($ids);
        $vectors = Input::vectors($vectors, $ids, $this->dimensions);
        $metadata = Input::metadata($metadata, count($ids));
        $this->writer->upsert($ids, $this->format->metric->prepare($vectors), $metadata);
    }

    /** @param array<int|string> $ids those that are not there are skipped */
    public function delete(array $ids): void
    {
        $this->writer->delete(Input::ids($ids));
    }

    /**
     * The $k nearest of the records that match $where, nearest first.
     *
     * @param NDArray|array<int|float> $vector
     * @param array<mixed> $where as in ['shop' => 7, 'category' => ['shoes', 'boots'], 'price' => ['<=' => 50]]
     * @return list<Hit>
     */
    public function search(NDArray|array $vector, int $k = 10, array $where = []): array
    {
        if ($k < 0) {
            throw new ValueError("\$k must be greater than or equal to 0, $k given");
        }
        $query = $this->format->metric->prepare(Input::query($vector, $this->dimensions));
        return $this->searcher->search($query->eval(), $k, new Filter($where));
    }

    /**
     * @param array<mixed> $where as for search()
     * @return list<int|string> the ids of the records that match, in no fixed order
     */
    public function ids(array $where = []): array
    {
        $filter = new Filter($where);
        return $this->database->read(fn (): array => $this->records->idsAt($filter->slots($this->database)));
    }

    /**
     * @param array<int|string> $ids
     * @return array<int|string, array<mixed>> the metadata by id, in the order given, of those that are there
     */
    public function get(array $ids): array
    {
        $ids = Input::ids($ids);
        $found = $this->database->read(fn (): array => array_map($this->records->metadataOf(...), $ids));
        return array_filter(array_combine($ids, $found), is_array(...));
    }

    public function count(): int
    {
        return $this->database->value('SELECT coalesce(sum(live), 0) FROM segments');
    }

    /** @return array<mixed> the notes on the whole index */
    public function attributes(): array
    {
        return Json::decode($this->database->value('SELECT attributes FROM settings'));
    }

    /** @param array<mixed> $attributes notes on the whole index, such as the model's name; they replace all others */
    public function setAttributes(array $attributes): void
    {
        $json = Json::encode($attributes, '$attributes');
        $this->writer->transaction(fn (): array => $this->database->run('UPDATE settings SET attributes = ?', [$json]));
    }

    /**
     * Runs $work, whose changes land together, or not at all if it throws. Other writers wait meanwhile.
     *
     * @template T
     * @param callable(self): T $work
     * @return T
     */
    public function transaction(callable $work): mixed
    {
        return $this->writer->transaction(fn (): mixed => $work($this));
    }
}
