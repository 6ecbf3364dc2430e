<?php

declare(strict_types=1);

namespace OpenCL\ML\Bridge\LLPhant;

use LLPhant\Embeddings\Document;
use LLPhant\Embeddings\EmbeddingGenerator\EmbeddingGeneratorInterface;
use OpenCL\ML\Embedder;

/** An Embedder for LLPhant. */
final class EmbeddingGenerator implements EmbeddingGeneratorInterface
{
    public function __construct(private readonly Embedder $embedder)
    {
    }

    /**
     * LLPhant calls this for questions, so the text gets the model's prompt for queries.
     *
     * @return list<float>
     */
    public function embedText(string $text): array
    {
        return $this->embedder->embedQuery($text)->toArray();
    }

    public function embedDocument(Document $document): Document
    {
        return $this->embedDocuments([$document])[0];
    }

    /**
     * @param array<Document> $documents
     * @return list<Document> the same documents, each with its embedding
     */
    public function embedDocuments(array $documents): array
    {
        $documents = array_values($documents);
        $textOf = fn (Document $document): string => $document->formattedContent ?? $document->content;
        foreach ($this->embedder->embed(array_map($textOf, $documents)) as $row => $vector) {
            $documents[$row]->embedding = $vector->toArray();
        }
        return $documents;
    }

    public function getEmbeddingLength(): int
    {
        return $this->embedder->dimensions;
    }
}
