<?php

declare(strict_types=1);

namespace OpenCL\ML\Bridge\Symfony;

use OpenCL\ML\Hit;
use OpenCL\ML\VectorIndex;
use Symfony\AI\Platform\Vector\NullVector;
use Symfony\AI\Store\Document\Metadata;
use Symfony\AI\Store\Document\VectorDocument;
use Symfony\AI\Store\Exception\InvalidArgumentException;
use Symfony\AI\Store\Exception\UnsupportedQueryTypeException;
use Symfony\AI\Store\Query\QueryInterface;
use Symfony\AI\Store\Query\VectorQuery;
use Symfony\AI\Store\StoreInterface;

/** A VectorIndex for Symfony AI. */
final class Store implements StoreInterface
{
    public function __construct(private readonly VectorIndex $index)
    {
    }

    /** @param VectorDocument|array<VectorDocument> $documents */
    public function add(VectorDocument|array $documents): void
    {
        $documents = is_array($documents) ? array_values($documents) : [$documents];
        $this->index->upsert(
            array_map(fn (VectorDocument $document): int|string => $document->getId(), $documents),
            array_map(fn (VectorDocument $document): array => $document->getVector()->getData(), $documents),
            array_map(fn (VectorDocument $document): array => $document->getMetadata()->getArrayCopy(), $documents),
        );
    }

    /**
     * @param string|array<string> $ids
     * @param array<string, mixed> $options there are none
     */
    public function remove(string|array $ids, array $options = []): void
    {
        self::allowOnly([], $options);
        $this->index->delete((array) $ids);
    }

    /** @param array<string, mixed> $options there are none */
    public function clear(array $options = []): void
    {
        self::allowOnly([], $options);
        $this->index->transaction(fn (VectorIndex $index) => $index->delete($index->ids()));
    }

    /**
     * @param array{maxItems?: int, limit?: int, where?: array<mixed>} $options
     * @return list<VectorDocument> nearest first, with the index's scores and no vectors
     */
    public function query(QueryInterface $query, array $options = []): array
    {
        if (!$query instanceof VectorQuery) {
            throw new UnsupportedQueryTypeException($query::class, $this);
        }
        // Symfony's stores differ in what they call the number of results.
        self::allowOnly(['maxItems', 'limit', 'where'], $options);
        $k = $options['maxItems'] ?? $options['limit'] ?? 10;
        $hits = $this->index->search($query->getVector()->getData(), $k, $options['where'] ?? []);
        return array_map(self::document(...), $hits);
    }

    public function supports(string $queryClass): bool
    {
        return $queryClass === VectorQuery::class;
    }

    private static function document(Hit $hit): VectorDocument
    {
        return new VectorDocument($hit->id, new NullVector(), new Metadata($hit->metadata), $hit->score);
    }

    /**
     * @param list<string> $names
     * @param array<string, mixed> $options
     */
    private static function allowOnly(array $names, array $options): void
    {
        foreach (array_diff(array_keys($options), $names) as $name) {
            $allowed = implode(', ', $names) ?: 'none';
            throw new InvalidArgumentException("The option \"$name\" is not supported. Allowed here: $allowed");
        }
    }
}
