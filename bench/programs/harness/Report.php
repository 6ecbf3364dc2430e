<?php

declare(strict_types=1);

namespace Programs;

/** Prints the table as the programs end. A ratio is our time over the peer's better one, so below 1 is a win. */
final class Report
{
    private const LINE = "%-22s %9s %8s %9s %9s %6s";

    /** @var array<string, float> */
    private array $ratios = [];
    private int $timed = 0;
    private int $failed = 0;

    public function __construct(private readonly bool $showKernels)
    {
    }

    public function heading(): void
    {
        printf(self::LINE . "\n", 'program, ms', 'ours', 'launches', 'eager', 'compiled', 'ratio');
    }

    /**
     * @param array{seconds: float, kernels: list<array{name: string, launches: int, seconds: float}>} $ours
     * @param array{eager: float, compiled: ?float, note: ?string}|null $theirs
     */
    public function line(string $name, array $ours, ?array $theirs): void
    {
        $this->timed++;
        $ratio = '-';
        if ($theirs !== null) {
            $this->ratios[$name] = $ours['seconds'] / min($theirs['eager'], $theirs['compiled'] ?? INF);
            $ratio = sprintf('%.2f', $this->ratios[$name]);
        }
        $launches = array_sum(array_column($ours['kernels'], 'launches'));
        $eager = self::milliseconds($theirs['eager'] ?? null);
        $compiled = self::milliseconds($theirs['compiled'] ?? null);
        printf(self::LINE, $name, self::milliseconds($ours['seconds']), $launches, $eager, $compiled, $ratio);
        echo isset($theirs['note']) ? "  $theirs[note]\n" : "\n";
        foreach ($this->showKernels ? array_slice($ours['kernels'], 0, 6) : [] as $kernel) {
            printf("%32s %8d  %s\n", self::milliseconds($kernel['seconds']), $kernel['launches'], $kernel['name']);
        }
    }

    public function failure(string $name, string $why): void
    {
        $this->failed++;
        printf("%-22s FAILED  %s\n", $name, $why);
    }

    /** @return int the exit status */
    public function summary(): int
    {
        echo "\n$this->timed timed, $this->failed failed\n";
        if ($this->ratios) {
            $mean = exp(array_sum(array_map(log(...), $this->ratios)) / count($this->ratios));
            $worst = max($this->ratios);
            $name = array_search($worst, $this->ratios, true);
            printf("geometric mean %.2f of %d ratios, worst %.2f (%s)\n", $mean, count($this->ratios), $worst, $name);
        }
        return $this->failed ? 1 : 0;
    }

    private static function milliseconds(?float $seconds): string
    {
        return $seconds === null ? '-' : sprintf('%.*f', $seconds < 0.01 ? 3 : 1, $seconds * 1e3);
    }
}
