<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use LengthException;

/**
 * Fetches the bytes that one file still lacks, and checks the whole.
 *
 * @internal
 */
final class Download
{
    private bool $gotWrongBytes = false;

    public function __construct(
        private readonly Http $http,
        private readonly string $url,
        private readonly Checksum $expected,
        private readonly PartFile $part,
        private readonly ProgressBar $bar,
    ) {
    }

    public function run(Retry $retry): void
    {
        // Wrong bytes may be an earlier process's, or a passing fault, so there is one fresh start.
        for ($round = 1; $round <= 2; $round++) {
            $this->gotWrongBytes = false;
            $this->fetchRest($retry);
            if (!$this->gotWrongBytes && $this->expected->matches($this->part->path)) {
                $this->part->sync();
                return;
            }
            $this->part->clear();
        }
        throw $retry->failure('what came has not the size and hash that the hub lists');
    }

    private function fetchRest(Retry $retry): void
    {
        $furthest = $this->part->size();
        while ($this->part->size() < $this->expected->size) {
            $response = $this->request();
            if ($response === null || $response->status === 416) {
                $this->gotWrongBytes = true;
                return;
            }
            if ($response->succeeded()) {
                return;
            }
            // A line that keeps breaking still gets there, as long as each try brings new bytes.
            if ($this->part->size() > $furthest) {
                $furthest = $this->part->size();
                $retry->reset();
            } else {
                $retry->waitOrThrow($response);
            }
        }
    }

    /** Null if the server sent more than the file holds. */
    private function request(): ?Response
    {
        $isFirstPiece = true;
        $receive = function (string $bytes, int $status) use (&$isFirstPiece): void {
            // A server that ignores the range answers 200, and starts at the first byte.
            if ($isFirstPiece && $status === 200) {
                $this->part->clear();
            }
            $isFirstPiece = false;
            $size = $this->part->size() + strlen($bytes);
            if ($size > $this->expected->size) {
                throw new LengthException();
            }
            $this->part->append($bytes);
            $this->bar->show($size);
        };
        try {
            return $this->http->get($this->url, $this->part->size(), $receive);
        } catch (LengthException) {
            return null;
        }
    }
}
