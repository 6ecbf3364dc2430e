<?php

declare(strict_types=1);

namespace OpenCL\ML\Bridge\LLPhant;

use LLPhant\Embeddings\Document;
use LLPhant\Embeddings\DocumentStore\DocumentStore;
use LLPhant\Embeddings\VectorStores\VectorStoreBase;
use OpenCL\ML\Hit;
use OpenCL\ML\VectorIndex;
use ValueError;

/** A VectorIndex for LLPhant. A document's public properties are its metadata. */
final class VectorStore extends VectorStoreBase implements DocumentStore
{
    /** @param class-string<Document> $documentClass what searches return */
    public function __construct(
        private readonly VectorIndex $index,
        private readonly string $documentClass = Document::class,
    ) {
    }

    public function addDocument(Document $document): void
    {
        $this->addDocuments([$document]);
    }

    /** @param array<Document> $documents */
    public function addDocuments(array $documents): void
    {
        $vectors = [];
        $metadata = [];
        foreach ($documents as $key => $document) {
            $id = self::idOf($document);
            $vectors[$id] = $document->embedding ?? throw new ValueError("\$documents[$key] has no embedding");
            $metadata[$id] = array_diff_key(get_object_vars($document), ['embedding' => true]);
        }
        $this->index->upsert(array_keys($vectors), array_values($vectors), array_values($metadata));
    }

    /**
     * @param list<float> $embedding
     * @param array<mixed> $additionalArguments a filter, as VectorIndex::search() takes it
     * @return list<Document> nearest first, with no embeddings
     */
    public function similaritySearch(array $embedding, int $k = 4, array $additionalArguments = []): array
    {
        $hits = $this->index->search($embedding, $k, $additionalArguments);
        return array_map(fn (Hit $hit): Document => $this->document($hit->metadata), $hits);
    }

    /** @return list<Document> in the order of their chunks */
    public function fetchDocumentsByChunkRange(
        string $sourceType,
        string $sourceName,
        int $leftIndex,
        int $rightIndex,
    ): array {
        $ids = $this->index->ids([
            'sourceName' => $sourceName,
            'sourceType' => $sourceType,
            'chunkNumber' => ['>=' => $leftIndex, '<=' => $rightIndex],
        ]);
        $documents = array_map($this->document(...), $this->index->get($ids));
        usort($documents, fn (Document $a, Document $b): int => $a->chunkNumber <=> $b->chunkNumber);
        return $documents;
    }

    /** Documents made by hand all have the same source and chunk number, so the content is part of a made-up id. */
    private static function idOf(Document $document): int|string
    {
        $parts = [$document->sourceType, $document->sourceName, $document->chunkNumber, $document->content];
        return $document->id ?? hash('sha256', serialize($parts));
    }

    /** @param array<string, mixed> $metadata */
    private function document(array $metadata): Document
    {
        $document = new $this->documentClass();
        foreach ($metadata as $property => $value) {
            if (property_exists($document, (string) $property)) {
                $document->$property = $value;
            }
        }
        return $document;
    }
}
