<?php

declare(strict_types=1);

namespace Worker;

/** Checks the answers of the page in requests.inc, and keeps each worker's record. */
final class Ledger
{
    /** Each way to die, and what PHP prints for it. */
    public const DEATHS = [
        'exit' => '/^Exiting$/',
        'exception' => '/Uncaught LogicException: thrown/',
        'fatal' => '/Cannot redeclare (function )?strlen/',
        'callback' => '/Cannot redeclare (function )?strlen/',
        'memory' => '/Allowed memory size/',
        'time' => '/Maximum execution time of 1 second exceeded/',
    ];
    private const ITEMS = 1024;

    /** @var list<string> */
    public array $problems = [];
    /** @var array<int, list<int>> each worker's resident kilobytes, request by request */
    public array $kilobytes = [];
    /** @var array<int, list<int>> */
    private array $firstCounts = [];

    /** @return array<string, string> for a server */
    public static function pages(): array
    {
        return ['work' => substr(file_get_contents(__DIR__ . '/requests.inc'), strlen('<?php'))];
    }

    /** @param array{n: int, die?: string} $query */
    public function enter(array $query, string $answer): void
    {
        [$first, $rest] = explode("\n", $answer, 2) + [1 => ''];
        $state = json_decode($first, true);
        $ending = isset($query['die']) ? self::DEATHS[$query['die']] : '/^$/D';
        $sum = self::ITEMS * $query['n'] + self::ITEMS * (self::ITEMS - 1) / 2;
        $isRight = ($state['sum'] ?? null) === $sum && preg_match($ending, $rest) && !str_contains($rest, 'stale');
        if ($isRight) {
            $this->kilobytes[$state['pid']][] = $state['kilobytes'];
            $counts = [$state['live_handles'], $state['device_bytes'], $state['programs_built']];
            $isRight = $counts === ($this->firstCounts[$state['pid']] ??= $counts);
        }
        if (!$isRight) {
            $this->problems[] = json_encode($query) . " gave: $answer";
        }
    }
}
