<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use Closure;
use OpenCL\ML\ModelException;

/**
 * Decides whether a failed request is made again, and waits until then.
 *
 * @internal
 */
final class Retry
{
    public const TRIES = 6;
    private const FIRST_WAIT = 0.5;
    private const LONGEST_WAIT = 300;

    private int $failures = 0;

    /** @param (Closure(float): void)|null $sleep waits for so many seconds */
    public function __construct(
        private readonly string $url,
        private readonly int $tries = self::TRIES,
        private readonly ?Closure $sleep = null,
    ) {
    }

    public function waitOrThrow(Response $response): void
    {
        $this->failures++;
        if (!$response->isTemporary()) {
            throw $this->failure($response->problem());
        }
        if ($this->failures >= $this->tries) {
            throw $this->failure("{$response->problem()}, after $this->failures tries");
        }
        $seconds = $response->requestedWait() ?? self::FIRST_WAIT * 2 ** ($this->failures - 1);
        if ($seconds > self::LONGEST_WAIT) {
            throw $this->failure("{$response->problem()}. Try again in $seconds seconds");
        }
        if ($this->sleep !== null) {
            ($this->sleep)($seconds);
        } else {
            usleep((int) ($seconds * 1_000_000));
        }
    }

    public function reset(): void
    {
        $this->failures = 0;
    }

    public function failure(string $reason): ModelException
    {
        $urlWithoutPassword = preg_replace('~://[^/]*@~', '://', $this->url);
        return new ModelException("Cannot download $urlWithoutPassword: $reason");
    }
}
