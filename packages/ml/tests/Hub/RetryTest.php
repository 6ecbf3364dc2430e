<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use OpenCL\ML\Hub\Response;
use OpenCL\ML\Hub\Retry;
use PHPUnit\Framework\TestCase;

final class RetryTest extends TestCase
{
    /** @var list<float> */
    private array $waits = [];
    private Retry $retry;

    protected function setUp(): void
    {
        $this->retry = new Retry('https://user:password@hub.invalid/file', sleep: function (float $seconds): void {
            $this->waits[] = $seconds;
        });
    }

    public function testWaitsLongerEachTimeAndGivesUp(): void
    {
        foreach ([408, 429, 500, 502, 504] as $status) {
            $this->retry->waitOrThrow(new Response($status));
        }
        $this->assertSame([0.5, 1.0, 2.0, 4.0, 8.0], $this->waits);
        $this->expectExceptionMessage('Cannot download https://hub.invalid/file: HTTP 503, after 6 tries');
        $this->retry->waitOrThrow(new Response(503));
    }

    public function testWaitsAsLongAsTheServerAsks(): void
    {
        $this->retry->waitOrThrow(new Response(429, ['retry-after' => '7']));
        $this->retry->waitOrThrow(new Response(429, ['ratelimit' => '"api";r=0;t=55']));
        $this->retry->waitOrThrow(new Response(503, ['retry-after' => gmdate(DATE_RFC2822, time() + 100)]));
        $this->assertEqualsWithDelta([7, 55, 100], $this->waits, 1);
    }

    public function testDoesNotWaitForAnHour(): void
    {
        $this->expectExceptionMessage('Try again in 3600 seconds');
        $this->retry->waitOrThrow(new Response(429, ['retry-after' => '3600']));
    }
}
