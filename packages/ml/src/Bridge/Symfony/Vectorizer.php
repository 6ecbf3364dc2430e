<?php

declare(strict_types=1);

namespace OpenCL\ML\Bridge\Symfony;

use OpenCL\ML\Embedder;
use Stringable;
use Symfony\AI\Platform\Vector\Vector;
use Symfony\AI\Store\Document\EmbeddableDocumentInterface;
use Symfony\AI\Store\Document\Metadata;
use Symfony\AI\Store\Document\VectorDocument;
use Symfony\AI\Store\Document\VectorizerInterface;
use Symfony\AI\Store\Exception\InvalidArgumentException;

/** An Embedder for Symfony AI. */
final class Vectorizer implements VectorizerInterface
{
    /** @param bool $includeText whether a document's text goes into its metadata, where rerankers look for it */
    public function __construct(private readonly Embedder $embedder, private readonly bool $includeText = false)
    {
    }

    /**
     * Symfony's retriever passes a question as a single string, so that gets the model's prompt for queries.
     *
     * @param string|Stringable|EmbeddableDocumentInterface|array<string|Stringable|EmbeddableDocumentInterface> $values
     * @param array<string, mixed> $options there are none
     * @return Vector|VectorDocument|list<Vector|VectorDocument>
     */
    public function vectorize(
        string|Stringable|EmbeddableDocumentInterface|array $values,
        array $options = [],
    ): Vector|VectorDocument|array {
        if ($options !== []) {
            throw new InvalidArgumentException('The vectorizer has no options, "' . key($options) . '" given');
        }
        if ($values instanceof EmbeddableDocumentInterface) {
            return $this->vectorize([$values])[0];
        }
        if (!is_array($values)) {
            return new Vector($this->embedder->embedQuery((string) $values)->toArray());
        }
        $values = array_values($values);
        $vectors = $this->embedder->embed(array_map(self::textOf(...), $values))->toArray();
        return array_map($this->result(...), $values, $vectors);
    }

    private static function textOf(mixed $value): string
    {
        $content = $value instanceof EmbeddableDocumentInterface ? $value->getContent() : $value;
        if (!is_string($content) && !$content instanceof Stringable) {
            throw new InvalidArgumentException('Only text can be vectorized, ' . get_debug_type($content) . ' given');
        }
        return (string) $content;
    }

    /** @param list<float> $vector */
    private function result(string|Stringable|EmbeddableDocumentInterface $value, array $vector): Vector|VectorDocument
    {
        if (!$value instanceof EmbeddableDocumentInterface) {
            return new Vector($vector);
        }
        $metadata = new Metadata($value->getMetadata()->getArrayCopy());
        if ($this->includeText && !$metadata->hasText()) {
            $metadata->setText(self::textOf($value));
        }
        return new VectorDocument($value->getId(), new Vector($vector), $metadata);
    }
}
