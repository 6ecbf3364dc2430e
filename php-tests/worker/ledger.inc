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

    /** @param bool $areThreads whether requests overlap in one process, so that each sees the others' handles */
    public function __construct(private readonly bool $areThreads = false)
    {
    }

    /** @return array<string, string> for a server */
    public static function pages(): array
    {
        return ['work' => substr(file_get_contents(__DIR__ . '/requests.inc'), strlen('<?php'))];
    }

    /**
     * One request in twenty dies; the slow time limit is one death in fifty.
     *
     * @return iterable<array{n: int, die?: string}>
     */
    public static function queries(int $count): iterable
    {
        $quickDeaths = array_values(array_diff(array_keys(self::DEATHS), ['time']));
        for ($n = 0; $n < $count; $n++) {
            $death = intdiv($n, 20);
            $how = $death % 50 === 7 ? 'time' : $quickDeaths[$death % count($quickDeaths)];
            yield ['n' => $n] + ($n % 20 === 10 ? ['die' => $how] : []);
        }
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
            $isRight = $this->areThreads || $counts === ($this->firstCounts[$state['pid']] ??= $counts);
        }
        if (!$isRight) {
            $this->problems[] = json_encode($query) . " gave: $answer";
        }
    }

    /** Prints each worker's memory over time, and the problems, of which growth is one. Gives the exit status. */
    public function report(float $mostGrowthMegabytes): int
    {
        echo "| worker | requests | mean resident MB: first quarter | second | third | last |\n";
        echo "| --- | --- | --- | --- | --- | --- |\n";
        $mean = fn (array $kilobytes): float => round(array_sum($kilobytes) / count($kilobytes) / 1024, 1);
        foreach ($this->kilobytes as $pid => $kilobytes) {
            $means = array_map($mean, array_chunk($kilobytes, (int) ceil(count($kilobytes) / 4)));
            echo '| ', implode(' | ', [$pid, count($kilobytes), ...$means]), " |\n";
            if (count($means) === 4 && $means[3] - $means[1] > $mostGrowthMegabytes) {
                $this->problems[] = "worker $pid grew from the second quarter to the last";
            }
        }
        foreach (array_slice($this->problems, 0, 10) as $problem) {
            echo "$problem\n";
        }
        echo count($this->problems), " problems\n";
        return $this->problems ? 1 : 0;
    }
}
